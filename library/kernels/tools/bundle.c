/* bundle OUTPUT [NAME FILE]...: packs text files as library/device/bundle.h reads them. */
#include "files.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVEL = 19 };

int main(int argc, char **argv) {
    if (argc % 2) {
        errx(EXIT_FAILURE, "usage: bundle OUTPUT [NAME FILE]...");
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
    write_compressed(argv[1], plain, LEVEL);
    free(plain.bytes);
    return EXIT_SUCCESS;
}
