/* bundle OUTPUT [NAME FILE]...: packs text files as library/device/bundle.h reads them. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

enum { LEVEL = 19 };

static void add_file(FILE *texts, const char *name, const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    if (!file || getdelim(&text, &room, '\0', file) < 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    fprintf(texts, "%s%c%s%c", name, '\0', text, '\0');
    free(text);
    fclose(file);
}

int main(int argc, char **argv) {
    if (argc % 2) {
        errx(EXIT_FAILURE, "usage: bundle OUTPUT [NAME FILE]...");
    }
    char *plain = NULL;
    size_t size = 0;
    FILE *texts = open_memstream(&plain, &size);
    for (int i = 2; texts && i < argc; i += 2) {
        add_file(texts, argv[i], argv[i + 1]);
    }
    char *packed = texts && fputc('\0', texts) == 0 && fclose(texts) == 0 ? malloc(ZSTD_compressBound(size)) : NULL;
    size = packed ? ZSTD_compress(packed, ZSTD_compressBound(size), plain, size, LEVEL) : 0;
    FILE *out = packed && !ZSTD_isError(size) ? fopen(argv[1], "wb") : NULL;
    if (!out || fwrite(packed, 1, size, out) != size || fclose(out) != 0) {
        err(EXIT_FAILURE, "%s", argv[1]);
    }
    free(packed);
    free(plain);
    return EXIT_SUCCESS;
}
