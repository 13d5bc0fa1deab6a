/* select_test TABLE TARGET...: the selector, which passes over plans by their bounds, finds the cheapest of them all.
 */
#include "../library/check.h"
#include "candidates.h"
#include "draw.h"
#include "files.h"

#include <stdlib.h>

enum { PROBLEMS = 1500 };

static void check_type(const croc_catalog *catalog, croc_type type) {
    static croc_plan plans[MOST_CANDIDATES];
    uint64_t random = type;
    for (uint32_t i = 0; i < PROBLEMS; i++) {
        const survey_problem problem = draw_problem(type, 1 + i % 304, &random);
        const croc_shape shape = shape_of(&problem);
        const croc_plan chosen = croc_select(catalog, problem.units, &shape, NULL);
        size_t count = list_candidates(catalog, &problem, plans);
        if (CHECK(!chosen.kernel == !count) && count) {
            CHECK(chosen.cycles > 0 && chosen.cycles <= least_cycles(plans, count) * 1.0001F);
            CHECK((uint64_t)chosen.k_per_split * chosen.splits >= shape.k &&
                  (uint64_t)chosen.k_per_split * (chosen.splits - 1) < shape.k);
            CHECK(chosen.packs[0].bytes + chosen.packs[1].bytes + chosen.partials.bytes <= shape.workspace_bytes);
        }
    }
}

/* The host takes longer to launch such a product than the device to run it. */
static void check_tiny_product(const croc_catalog *catalog) {
    for (uint32_t layout = 0; layout < CROC_LAYOUT_COUNT; layout++) {
        const survey_problem tiny = {16, 16, 16, 1, 16, 16, 16, layout, CROC_BF16, CROC_BF16, .units = 132};
        const croc_shape shape = shape_of(&tiny);
        uint32_t chosen = croc_select(catalog, tiny.units, &shape, NULL).kernel;
        CHECK(!chosen || !catalog->kernels[chosen - 1].traits.box_a);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        file_bytes table = read_whole(argv[i]);
        croc_catalog *catalog = NULL;
        const char *fault = croc_table_parse(table.bytes, table.size, argv[i + 1], 0, &catalog);
        free(table.bytes);
        if (fault || !croc_catalog_vectorize(catalog)) {
            return EXIT_FAILURE;
        }
        for (croc_type type = CROC_BF16; type <= CROC_I8; type++) {
            check_type(catalog, type);
        }
        check_tiny_product(catalog);
        croc_catalog_free(catalog);
    }
    return argc < 3 || failures != 0;
}
