/* bundle OUTPUT [NAME FILE]...: packs text files as embedded/bundle.h reads them. */
#include "files.h"
#include "tool.h"
#include "whole_file.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEVEL = 19 };

static bool is_bundle(const char *path) {
    static const char zstd_magic[] = {'\x28', '\xb5', '\x2f', '\xfd'};
    file_bytes old = read_whole(path);
    bool has_magic = old.size >= sizeof zstd_magic && memcmp(old.bytes, zstd_magic, sizeof zstd_magic) == 0;
    free(old.bytes);
    return has_magic;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    if (argc % 2) {
        errx(EXIT_FAILURE, "usage: bundle OUTPUT [NAME FILE]...");
    }
    if (croc_has_contents(argv[1]) && !is_bundle(argv[1])) {
        errx(EXIT_FAILURE, "%s is not a bundle, and is left as it is", argv[1]);
    }
    file_bytes plain = {0};
    FILE *texts = open_memstream(&plain.bytes, &plain.size);
    for (int i = 2; texts && i < argc; i += 2) {
        file_bytes text = read_whole(argv[i + 1]);
        fprintf(texts, "%s%c%.*s%c", argv[i], '\0', (int)text.size, text.bytes, '\0');
        free(text.bytes);
    }
    if (!texts || fputc('\0', texts) != 0 || fclose(texts) != 0) {
        err(EXIT_FAILURE, "%s", argv[1]);
    }
    file_bytes packed = compress(plain, LEVEL);
    bool is_written = croc_write_whole(argv[1], packed.bytes, packed.size);
    free(packed.bytes);
    free(plain.bytes);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
