/* The C++ functions of the library that rocSOLVER calls. They are no stable interface: programs should use rocblas.h.
 */
#ifndef ROCBLAS_EXPORTED_PROTO_HPP
#define ROCBLAS_EXPORTED_PROTO_HPP

#include "rocblas-types.h"

#include <memory>

/* The symbols of the templates spell these names. The caller defines the first, whose `type` is T's real part. */
template <typename T, typename> struct rocblas_real_t_impl;
template <typename T> struct rocblas_index_value_t;

#include "rocblas-exported-templates.hpp"

/** The handle holds one object of the caller's, until it gets another or is destroyed. */
rocblas_status rocblas_internal_set_data_ptr(rocblas_handle handle, std::shared_ptr<void> &data);
rocblas_status rocblas_internal_get_data_ptr(rocblas_handle handle, std::shared_ptr<void> &data);

#ifdef HIP_VERSION_MAJOR /* HIP's header comes first */
/** The properties of the handle's device. They stay valid until the process ends. */
const hipDeviceProp_t *rocblas_internal_get_device_prop(rocblas_handle handle);
#endif

#endif
