// The C++ functions that pass tuning parameters in a map. As in CLBlast, no exception leaves them.
#include "tuning.h"

#include "parameters.h"

#include <new>
#include <vector>

using clblast::Precision;
using clblast::StatusCode;

static StatusCode add(CLBlastStatusCode status, const face_kernel &kernel, face_parameters &parameters) try {
    for (const auto *each = kernel.parameters; !status && each->name; each++) {
        parameters[each->name] = each->value;
    }
    return static_cast<StatusCode>(status);
} catch (const std::bad_alloc &) {
    return StatusCode::kOpenCLOutOfHostMemory;
}

StatusCode face_tune(const cl_command_queue *queue, std::initializer_list<const char *> kernels, Precision precision,
                     face_parameters &parameters) {
    for (const char *name : kernels) {
        face_kernel kernel{};
        StatusCode status = add(face_retrieve_untuned(queue, name, static_cast<CLBlastPrecision>(precision), &kernel),
                                kernel, parameters);
        if (status != StatusCode::kSuccess) {
            return status;
        }
    }
    return StatusCode::kSuccess;
}

StatusCode clblast::RetrieveParameters(cl_device_id device, const std::string &kernel_name, Precision precision,
                                       face_parameters &parameters) {
    face_kernel kernel{};
    return add(face_retrieve(device, kernel_name.c_str(), static_cast<CLBlastPrecision>(precision), &kernel), kernel,
               parameters);
}

StatusCode clblast::OverrideParameters(cl_device_id device, const std::string &kernel_name, Precision precision,
                                       const face_parameters &parameters) try {
    std::vector<const char *> names;
    std::vector<size_t> values;
    for (const auto &[name, value] : parameters) {
        names.push_back(name.c_str());
        values.push_back(value);
    }
    return static_cast<StatusCode>(CLBlastOverrideParameters(device, kernel_name.c_str(),
                                                             static_cast<CLBlastPrecision>(precision), names.size(),
                                                             names.data(), values.data()));
} catch (const std::bad_alloc &) {
    return StatusCode::kOpenCLOutOfHostMemory;
}
