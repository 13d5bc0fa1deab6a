#ifndef ROCBLAS_EXPORT_H
#define ROCBLAS_EXPORT_H

#define ROCBLAS_EXPORT __attribute__((visibility("default")))
#define ROCBLAS_NO_EXPORT __attribute__((visibility("hidden")))
#define ROCBLAS_DEPRECATED __attribute__((__deprecated__))
#define ROCBLAS_NORETURN __attribute__((__noreturn__))

#endif
