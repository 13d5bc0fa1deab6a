/* ROCBLAS_LAYER's trace, bench and profile logs, in rocBLAS's formats. */
#ifndef CROC_LOG_H
#define CROC_LOG_H

#include "descriptor.h"

void croc_log_configure(rocblas_handle handle);

/* The handle's device must be current. This waits for the stream if it must read a scalar there. */
void croc_log_call(const croc_entry *entry);

/* Traces an auxiliary function, if the handle asks for a trace. */
__attribute__((format(printf, 2, 3))) void croc_log_trace(rocblas_handle handle, const char *format, ...);

const char *croc_atomics_name(rocblas_atomics_mode mode);

#endif
