/* Built once for each soname, since programs choose their code paths by the leading numbers. */
#include "version.h"

#include "commit.h"

#include <rocblas/rocblas.h>

#include <string.h>

const unsigned croc_soname = CROC_SONAME;

static rocblas_status copy_text(const char *text, char *buf, size_t len) {
    if (!buf) {
        return rocblas_status_invalid_pointer;
    }
    if (len <= strlen(text)) {
        return rocblas_status_invalid_size;
    }
    memcpy(buf, text, strlen(text) + 1);
    return rocblas_status_success;
}

static rocblas_status measure_text(const char *text, size_t *len) {
    if (!len) {
        return rocblas_status_invalid_pointer;
    }
    *len = strlen(text) + 1;
    return rocblas_status_success;
}

rocblas_status rocblas_get_version_string(char *buf, size_t len) {
    return copy_text(CROC_VERSION_STRING, buf, len);
}

rocblas_status rocblas_get_version_string_size(size_t *len) {
    return measure_text(CROC_VERSION_STRING, len);
}

#if CROC_SONAME >= 5

rocblas_status rocblas_get_commit_hash_string(char *buf, size_t len) {
    return copy_text(CROC_COMMIT, buf, len);
}

rocblas_status rocblas_get_commit_hash_string_size(size_t *len) {
    return measure_text(CROC_COMMIT, len);
}

#endif
