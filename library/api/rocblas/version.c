/* Built once for each soname, since programs choose their code paths by the leading numbers. */
#include "version.h"

#include <rocblas/rocblas.h>

#include <string.h>

const unsigned croc_soname = CROC_SONAME;
static const char version[] = CROC_VERSION_STRING;

rocblas_status rocblas_get_version_string(char *buf, size_t len) {
    if (!buf) {
        return rocblas_status_invalid_pointer;
    }
    if (len < sizeof version) {
        return rocblas_status_invalid_size;
    }
    memcpy(buf, version, sizeof version);
    return rocblas_status_success;
}

rocblas_status rocblas_get_version_string_size(size_t *len) {
    if (!len) {
        return rocblas_status_invalid_pointer;
    }
    *len = sizeof version;
    return rocblas_status_success;
}
