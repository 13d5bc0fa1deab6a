#include "files.h"

#include "seal.h"
#include "whole_file.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

file_bytes compress(file_bytes plain, int level) {
    size_t room = ZSTD_compressBound(plain.size);
    char *packed = malloc(room);
    size_t size = packed ? ZSTD_compress(packed, room, plain.bytes, plain.size, level) : 0;
    if (!packed || ZSTD_isError(size)) {
        errx(EXIT_FAILURE, "no memory to compress %zu bytes", plain.size);
    }
    return (file_bytes){packed, size};
}

void write_sealed(const char *path, file_bytes module, uint64_t table_checksum) {
    croc_draft draft;
    if (!croc_draft_open(&draft, path)) {
        exit(EXIT_FAILURE);
    }
    bool is_written = fwrite(module.bytes, 1, module.size, draft.file) == module.size && fflush(draft.file) == 0;
    const char *fault = is_written ? croc_seal_add(draft.name, basename(path), table_checksum) : strerror(errno);
    if (fault) {
        croc_draft_discard(&draft);
        errx(EXIT_FAILURE, "cannot write %s: %s", path, fault);
    }
    if (!croc_draft_publish(&draft)) {
        exit(EXIT_FAILURE);
    }
}
