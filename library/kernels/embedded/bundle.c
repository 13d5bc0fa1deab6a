#include "bundle.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

const croc_portable croc_blas_modules[] = {CROC_BLAS_MODULES, {.module = NULL}};
const croc_portable croc_opencl_only_modules[] = {{.module = "extras"}, {.module = NULL}};

char *croc_bundle_unpack(const croc_bundle *bundle) {
    size_t packed = (size_t)(bundle->end - bundle->start);
    size_t size = ZSTD_getFrameContentSize(bundle->start, packed);
    char *strings = malloc(size);
    if (strings && ZSTD_decompress(strings, size, bundle->start, packed) != size) {
        free(strings);
        return NULL;
    }
    return strings;
}

const char *croc_next_string(const char *string) {
    return string + strlen(string) + 1;
}
