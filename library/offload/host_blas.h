/* The system's BLAS, which is loaded on first use. */
#ifndef CROC_OFFLOAD_HOST_BLAS_H
#define CROC_OFFLOAD_HOST_BLAS_H

#include <stdatomic.h>

typedef void offload_function(void);

/* A function of the system's BLAS, looked up on first use. */
typedef struct {
    const char *name;
    _Atomic(offload_function *) found;
    _Atomic(offload_function *) shortcut; /* the same, once every checked call may go straight to it */
} offload_symbol;

/* NULL if there is no such BLAS, or it lacks the function. */
offload_function *offload_host_function(offload_symbol *symbol);

/* For a call that the device cannot take. The BLAS has no status to return, so rather than leave a wrong result, this
 * ends the process if there is no such function. */
offload_function *offload_host_insist(offload_symbol *symbol);

/* The file that was loaded, or NULL. */
const char *offload_host_path(void);

#endif
