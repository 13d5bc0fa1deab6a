/* seal MODULE [TABLE]: seals a module of portable kernels, or one of the table's kernels. */
#include "seal.h"

#include "table_format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static char table[CROC_TABLE_MAX_BYTES];
    if (argc < 2 || argc > 3) {
        fputs("usage: seal MODULE [TABLE]\n", stderr);
        return EXIT_FAILURE;
    }
    uint64_t table_checksum = CROC_NO_TABLE;
    if (argc == 3) {
        FILE *file = fopen(argv[2], "rb");
        size_t size = file ? fread(table, 1, sizeof table, file) : 0;
        if (!file || fclose(file) != 0 || !croc_table_is_whole(table, size)) {
            fprintf(stderr, "%s: not a whole solution table\n", argv[2]);
            return EXIT_FAILURE;
        }
        table_checksum = croc_table_checksum(table, size);
    }
    const char *fault = croc_seal_add(argv[1], basename(argv[1]), table_checksum);
    if (fault) {
        fprintf(stderr, "%s: %s\n", argv[1], fault);
    }
    return fault ? EXIT_FAILURE : EXIT_SUCCESS;
}
