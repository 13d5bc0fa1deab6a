#include "packed_module.h"

#include <endian.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

enum { MOST_IMAGE_BYTES = 1 << 28 };

/* A zero follows the image, since PTX is a string. */
static const char *expand(const char *packed, size_t size, void **image) {
    unsigned long long bytes = ZSTD_getFrameContentSize(packed, size);
    size_t frame = ZSTD_findFrameCompressedSize(packed, size);
    if (ZSTD_isError(frame) || bytes > MOST_IMAGE_BYTES) {
        return "it is not a zstd frame of at most 256 MiB";
    }
    char *expanded = calloc(bytes + 1, 1);
    if (!expanded || ZSTD_decompress(expanded, bytes, packed, frame) != bytes) {
        free(expanded);
        return "it cannot be unpacked";
    }
    *image = expanded;
    return NULL;
}

static const char *read_and_expand(FILE *file, void **image) {
    struct stat about;
    char *packed = fstat(fileno(file), &about) == 0 ? malloc((size_t)about.st_size) : NULL;
    const char *fault = packed && fseek(file, 0, SEEK_SET) == 0
                            ? expand(packed, fread(packed, 1, (size_t)about.st_size, file), image)
                            : strerror(errno);
    free(packed);
    return fault;
}

const char *croc_module_unpack(const char *path, void **image) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return strerror(errno);
    }
    uint32_t magic = 0;
    const char *fault = fread(&magic, sizeof magic, 1, file) == 1 && le32toh(magic) == ZSTD_MAGICNUMBER
                            ? read_and_expand(file, image)
                            : NULL;
    fclose(file);
    return fault;
}
