// CLBlast's test programs import its routines as C++ functions. Here clblast.h's inline functions, which call our C
// API, are exported under those names. It computes nothing.
#define CLBLAST_INLINE __attribute__((visibility("default")))
#pragma GCC visibility push(default)
#include <clblast.h>

#include <cstdio>

// The programs keep Debian's library for its utilities. It would launch a kernel through this name, while ours takes
// the function from the loader's own handle.
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                                         const size_t *, cl_uint, const cl_event *, cl_event *) {
    fputs("A kernel was launched from outside crocBLAS.\n", stderr);
    _Exit(EXIT_FAILURE);
}
#pragma GCC visibility pop
