/* Attributes that programs and libraries borrow from rocBLAS. Our own declarations deprecate nothing. */
#ifndef ROCBLAS_MACROS_H
#define ROCBLAS_MACROS_H

#include "rocblas-export.h"

#ifndef ROCBLAS_DEPRECATED_MSG
#ifdef ROCBLAS_NO_DEPRECATED_WARNINGS
#define ROCBLAS_DEPRECATED_MSG(message)
#else
#define ROCBLAS_DEPRECATED_MSG(message) __attribute__((__deprecated__(#message)))
#endif
#endif

#define ROCBLAS_INTERNAL_DEPRECATION
#define ROCBLAS_INTERNAL_EXPORT ROCBLAS_EXPORT
#define ROCBLAS_INTERNAL_EXPORT_NOINLINE ROCBLAS_EXPORT __attribute__((__noinline__))
#define ROCBLAS_INTERNAL_ONLY_EXPORT_NOINLINE ROCBLAS_INTERNAL_EXPORT_NOINLINE

/* Clang wants a storage class on the specialisation of a static variable template, and GCC forbids one. */
#ifdef __clang__
#define ROCBLAS_CLANG_STATIC static
#else
#define ROCBLAS_CLANG_STATIC
#endif

/** Runs the statement `call` between two events. */
#define ROCBLAS_INVOKE_START_STOP_EVENTS(handle, startEvent, stopEvent, call)                                          \
    do {                                                                                                               \
        rocblas_handle rocblas_timed_handle = (handle);                                                                \
        rocblas_set_start_stop_events(rocblas_timed_handle, (startEvent), (stopEvent));                                \
        call;                                                                                                          \
        rocblas_set_start_stop_events(rocblas_timed_handle, NULL, NULL);                                               \
    } while (0)

#endif
