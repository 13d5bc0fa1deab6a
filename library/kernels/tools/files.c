#include "files.h"

#include "seal.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zstd.h>

file_bytes read_whole(const char *path) {
    FILE *file = fopen(path, "rb");
    struct stat about;
    char *bytes = file && fstat(fileno(file), &about) == 0 ? malloc((size_t)about.st_size + 1) : NULL;
    if (!bytes || fread(bytes, 1, (size_t)about.st_size, file) != (size_t)about.st_size) {
        err(EXIT_FAILURE, "%s", path);
    }
    fclose(file);
    return (file_bytes){bytes, (size_t)about.st_size};
}

uint64_t read_table_checksum(const char *path) {
    file_bytes table = read_whole(path);
    if (!croc_table_is_whole(table.bytes, table.size)) {
        errx(EXIT_FAILURE, "%s: not a whole solution table", path);
    }
    uint64_t checksum = croc_table_checksum(table.bytes, table.size);
    free(table.bytes);
    return checksum;
}

void write_compressed(const char *path, file_bytes plain, int level) {
    size_t room = ZSTD_compressBound(plain.size);
    char *packed = malloc(room);
    size_t size = packed ? ZSTD_compress(packed, room, plain.bytes, plain.size, level) : 0;
    FILE *out = packed && !ZSTD_isError(size) ? fopen(path, "wb") : NULL;
    if (!out || fwrite(packed, 1, size, out) != size || fclose(out) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    free(packed);
}
