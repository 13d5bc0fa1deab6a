#include "bundle.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

__asm__(".pushsection .rodata\n"
        "sources_start: .incbin \"" CROC_BUNDLES "/sources.zst\"\n"
        "sources_end:\n"
        "ptx_start: .incbin \"" CROC_BUNDLES "/ptx.zst\"\n"
        "ptx_end:\n"
        ".popsection");

extern __attribute__((visibility("hidden"))) const char sources_start[], sources_end[], ptx_start[], ptx_end[];

const croc_bundle croc_source_bundle = {sources_start, sources_end};
const croc_bundle croc_ptx_bundle = {ptx_start, ptx_end};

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
