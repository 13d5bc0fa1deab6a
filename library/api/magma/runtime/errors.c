/* Errors in words. */
#include "magma_auxiliary.h"
#include "result.h"

#include <stdbool.h>

static const char *const explanations[] = {
    [-MAGMA_SUCCESS] = "success",
    [-MAGMA_ERR] = "failure",
    [-MAGMA_ERR_NOT_INITIALIZED] = "the library has not started",
    [-MAGMA_ERR_REINITIALIZED] = "the library has already started",
    [-MAGMA_ERR_NOT_SUPPORTED] = "not supported",
    [-MAGMA_ERR_ILLEGAL_VALUE] = "a value is not allowed",
    [-MAGMA_ERR_NOT_FOUND] = "not found",
    [-MAGMA_ERR_ALLOCATION] = "out of memory",
    [-MAGMA_ERR_INTERNAL_LIMIT] = "past a limit of the library",
    [-MAGMA_ERR_UNALLOCATED] = "the memory has not been allocated",
    [-MAGMA_ERR_FILESYSTEM] = "a file cannot be read or written",
    [-MAGMA_ERR_UNEXPECTED] = "an unexpected state",
    [-MAGMA_ERR_SEQUENCE_FLUSHED] = "the sequence was abandoned",
    [-MAGMA_ERR_HOST_ALLOC] = "out of host memory",
    [-MAGMA_ERR_DEVICE_ALLOC] = "out of device memory",
    [-MAGMA_ERR_CUDASTREAM] = "a stream failed",
    [-MAGMA_ERR_INVALID_PTR] = "a pointer is not valid",
    [-MAGMA_ERR_UNKNOWN] = "a failure whose cause went to stderr",
    [-MAGMA_ERR_NOT_IMPLEMENTED] = "not implemented",
    [-MAGMA_ERR_NAN] = "a value is not a number",
    [-MAGMA_SLOW_CONVERGENCE] = "the solver made progress, but did not reach the tolerance",
    [-MAGMA_DIVERGENCE] = "the solver diverged",
    [-MAGMA_NONSPD] = "the matrix is not symmetric and positive definite",
    [-MAGMA_ERR_BADPRECOND] = "the preconditioner is unusable",
    [-MAGMA_NOTCONVERGED] = "the solver did not converge",
};

const char *magma_strerror(magma_int_t error) {
    if (error > 0) {
        return "a numerical failure, which the routine's info locates";
    }
    if (error < 0 && error > MAGMA_ERR) {
        return "an argument is not valid";
    }
    bool is_listed = error > -(magma_int_t)(sizeof explanations / sizeof *explanations) && explanations[-error];
    return is_listed ? explanations[-error] : "not an error code of MAGMA's";
}

void magma_xerbla(const char *routine, magma_int_t minus_info) {
    magma_int_t info = (magma_int_t)(0U - (unsigned)minus_info);
    if (info < 0 && info > MAGMA_ERR) {
        croc_fail(CROC_FAILED, "on entry to %s, parameter %d had an illegal value (info = %d).", routine, minus_info,
                  info);
    } else {
        croc_fail(CROC_FAILED, "%s: %s (info = %d).", routine, magma_strerror(info), info);
    }
}
