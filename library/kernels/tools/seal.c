/* seal MODULE [TABLE]: seals a module of portable kernels, or one of the table's kernels. */
#include "seal.h"

#include "files.h"
#include "tool.h"

#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    croc_tool_begin();
    if (argc < 2 || argc > 3) {
        errx(EXIT_FAILURE, "usage: seal MODULE [TABLE]");
    }
    file_bytes module = read_whole(argv[1]);
    write_sealed(argv[1], module, argc == 3 ? read_table_checksum(argv[2]) : CROC_NO_TABLE);
    free(module.bytes);
    return EXIT_SUCCESS;
}
