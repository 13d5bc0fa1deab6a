/* A survey is refused, or else gives examples that the corrections can be fitted to. */
#include "files.h"
#include "target.h"
#include "training_set.h"

#include <math.h>
#include <stdlib.h>

static void check(const training_set *set) {
    for (const timed_problem *each = set->problems; each < set->problems + set->problem_count; each++) {
        for (const timed_plan *plan = each->first; plan < each->end; plan++) {
            promise(isfinite(croc_total_cycles(plan->terms)) && isfinite(plan->measured), "a time is a number");
        }
        for (size_t i = 0; i < CROC_FEATURES; i++) {
            promise(isfinite(each->features[i]), "a feature is a number");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static croc_catalog *catalog;
    if (!catalog) {
        const file_bytes table = read_whole(TABLE);
        promise(!croc_table_parse(table.bytes, table.size, "gfx942", 0, &catalog) && croc_catalog_vectorize(catalog),
                "the seed table is sound");
        free(table.bytes);
    }
    sample_list samples = {0};
    if (samples_read(&samples, as_file(bytes, size), catalog) && samples.count > 0) {
        training_set set = training_set_of(catalog, &samples, samples.items->problem.input);
        check(&set);
        training_set_free(&set);
    }
    free(samples.items);
    return 0;
}
