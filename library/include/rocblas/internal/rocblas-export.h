#ifndef ROCBLAS_EXPORT_H
#define ROCBLAS_EXPORT_H

#define ROCBLAS_EXPORT __attribute__((visibility("default")))
#define ROCBLAS_NORETURN __attribute__((__noreturn__))

#endif
