/* apigen PRODUCT FILE [SONAME] writes one of the files that follow from the API table. */
#include "products.h"
#include "whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*write)(unsigned sonames);
    unsigned sonames; /* unless one is given */
} product;

static const product products[] = {
    {"header", write_header, NEWEST_SO}, {"exports", write_exports, NEWEST_SO},   {"fortran", write_fortran, NEWEST_SO},
    {"cores", write_cores, EVERY_SO},    {"wrappers", write_wrappers, NEWEST_SO},
};

int main(int argc, char **argv) {
    const product *wanted = NULL;
    for (size_t i = 0; argc >= 3 && i < sizeof products / sizeof *products; i++) {
        wanted = strcmp(argv[1], products[i].name) == 0 ? &products[i] : wanted;
    }
    unsigned sonames = argc > 3 ? 1U << (strtoul(argv[3], NULL, 10) % 32) : wanted ? wanted->sonames : 0;
    if (!wanted || !(sonames & EVERY_SO)) {
        fprintf(stderr, "usage: apigen header|exports|fortran|cores|wrappers FILE [0|4|5]\n");
        return EXIT_FAILURE;
    }
    croc_draft draft;
    if (!croc_draft_open(&draft, argv[2])) {
        return EXIT_FAILURE;
    }
    stdout = draft.file;
    wanted->write(sonames);
    return croc_draft_publish(&draft) ? EXIT_SUCCESS : EXIT_FAILURE;
}
