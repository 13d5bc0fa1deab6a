/* seal MODULE [TABLE]: seals a module of portable kernels, or one of the table's kernels. */
#include "seal.h"

#include "files.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        errx(EXIT_FAILURE, "usage: seal MODULE [TABLE]");
    }
    const char *fault =
        croc_seal_add(argv[1], basename(argv[1]), argc == 3 ? read_table_checksum(argv[2]) : CROC_NO_TABLE);
    if (fault) {
        errx(EXIT_FAILURE, "%s: %s", argv[1], fault);
    }
    return EXIT_SUCCESS;
}
