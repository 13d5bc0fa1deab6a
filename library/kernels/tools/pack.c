/* pack TABLE MODULE...: compresses modules of the table's target in place, as library/device/packed_module.h says. */
#include "files.h"
#include "seal.h"
#include "tool.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { LEVEL = 12 };

static void pack(const char *path, uint64_t table_checksum) {
    const char *name = basename(path);
    uint64_t checksum = croc_seal_check(path, name, CROC_NO_TABLE) ? table_checksum : CROC_NO_TABLE;
    const char *fault = croc_seal_check(path, name, checksum);
    if (fault) {
        errx(EXIT_FAILURE, "%s: %s", path, fault);
    }
    file_bytes module = read_whole(path);
    file_bytes packed = compress(module, LEVEL);
    write_sealed(path, packed, checksum);
    free(packed.bytes);
    free(module.bytes);
}

int main(int argc, char **argv) {
    croc_tool_begin();
    if (argc < 3) {
        errx(EXIT_FAILURE, "usage: pack TABLE MODULE...");
    }
    uint64_t table_checksum = read_table_checksum(argv[1]);
    for (int i = 2; i < argc; i++) {
        pack(argv[i], table_checksum);
    }
    return EXIT_SUCCESS;
}
