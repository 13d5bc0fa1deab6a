/* The system's BLAS, which is loaded on first use. */
#ifndef CROC_NETLIB_HOST_H
#define CROC_NETLIB_HOST_H

#include "call.h"

/* NULL if there is no such BLAS, or it lacks the function. */
netlib_function *netlib_host_function(netlib_symbol *symbol);

/* For a call that the device cannot take. The BLAS has no status to return, so rather than leave a wrong result, this
 * ends the process if there is no such function. */
netlib_function *netlib_host_insist(netlib_symbol *symbol);

/* The file that was loaded, or NULL. */
const char *netlib_host_path(void);

#endif
