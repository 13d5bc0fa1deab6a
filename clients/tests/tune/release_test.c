/* release_test TARGET TABLE CHOICES LOGIC [CORRECTIONS]: a table that was built from the files of release 0.1.0, with
 * migrated corrections, chooses as that release did, and has its exact rows and the override file's rows. */
#include "../library/check.h"
#include "candidates.h"
#include "draw.h"
#include "files.h"
#include "migrate.h"
#include "tuned.h"

#include <stdlib.h>

enum { UNITS = 132, FRESH_PROBLEMS = 300 };

static croc_catalog *catalog;
static logic old;
static croc_plan plans[MOST_CANDIDATES];

static size_t price(const survey_problem *problem) {
    size_t count = list_candidates(catalog, problem, plans);
    price_as_version1(catalog, &old, problem, plans, count);
    return count;
}

/* 0 for a split that the selector no longer tries. */
static float cycles_of(size_t count, uint32_t kernel, uint32_t splits) {
    for (size_t i = 0; i < count; i++) {
        if (plans[i].kernel == kernel && plans[i].splits == splits) {
            return plans[i].cycles;
        }
    }
    return 0;
}

static void check_recorded_choices(const char *path) {
    sample_list choices = {0};
    CHECK(samples_read(&choices, path, catalog) && choices.count >= 50);
    size_t found = 0;
    for (const sample *choice = choices.items; choice < choices.items + choices.count; choice++) {
        size_t count = price(&choice->problem);
        float cycles = cycles_of(count, choice->kernel, choice->splits);
        found += cycles > 0;
        CHECK(cycles == 0 ||
              (fabsf(cycles / (float)choice->nanoseconds - 1) < 0.002F && cycles == least_cycles(plans, count)));
    }
    CHECK(found * 10 >= choices.count * 9);
    free(choices.items);
}

/* The model alone loses 3 to 9%. */
static void check_fresh_choices(croc_type type) {
    uint64_t random = 2;
    double loss = 0;
    for (size_t i = 0; i < FRESH_PROBLEMS; i++) {
        const survey_problem problem = draw_problem(type, UNITS, &random);
        const croc_shape shape = shape_of(&problem);
        const croc_plan chosen = croc_select(catalog, UNITS, &shape, NULL);
        size_t count = price(&problem);
        loss += logf(cycles_of(count, chosen.kernel, chosen.splits) / least_cycles(plans, count)) / FRESH_PROBLEMS;
    }
    printf("%s loses %.2f%% by the release's own measure\n", croc_types[type].name, 100 * loss);
    CHECK(loss >= 0 && loss < 0.02);
}

static void check_tuned_rows(void) {
    size_t overrides = 0;
    for (const croc_tuned *row = catalog->tuned; row < catalog->tuned + catalog->tuned_count; row++) {
        const survey_problem problem = {row->m,
                                        row->n,
                                        row->k,
                                        row->batches,
                                        .lda = row->layout & CROC_TN ? row->k : row->m,
                                        .ldb = row->layout & CROC_NT ? row->n : row->k,
                                        .ldc = row->m,
                                        .layout = row->layout,
                                        .input = row->input,
                                        .output = row->output};
        const croc_shape shape = shape_of(&problem);
        const croc_plan plan = croc_tuned_plan(catalog, UNITS, &shape);
        CHECK(plan.kernel == row->kernel && plan.splits == row->splits);
        overrides += row->line != 0;
    }
    printf("%zu exact rows and %zu overrides count\n", catalog->tuned_count - overrides, overrides);
}

int main(int argc, char **argv) {
    if (argc < 5 || !logic_read(argv[4], argv[1], &old) || (argv[5] && !logic_read_corrections(argv[5], &old))) {
        return EXIT_FAILURE;
    }
    file_bytes table = read_whole(argv[2]);
    const char *fault = croc_table_parse(table.bytes, table.size, argv[1], 0, &catalog);
    free(table.bytes);
    if (fault || !croc_catalog_vectorize(catalog)) {
        return EXIT_FAILURE;
    }
    check_recorded_choices(argv[3]);
    for (croc_type type = CROC_F16; type <= CROC_F64; type++) {
        if (catalog->layouts[type]) {
            check_fresh_choices(type);
        }
    }
    croc_tuned_prepare(&(croc_device){.target = "sm_90a"}, catalog);
    check_tuned_rows();
    croc_catalog_free(catalog);
    logic_free(&old);
    return failures != 0;
}
