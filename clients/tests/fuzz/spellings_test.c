/* Random records come back from each reader with their own values, however the file spells them. */
#include "bench.h"
#include "logic.h"
#include "overrides.h"
#include "spelling.h"
#include "support.h"
#include "target.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROUNDS = 500, NUMBERS = 3 };

/* Every kind of record starts with three numbers and two transposes. */
typedef struct {
    uint32_t numbers[NUMBERS];
    uint32_t layout;
} truth;

static uint64_t random_state;
static truth truths[MOST_RECORDS];

static void set(records *list, size_t row, size_t key, const char *value) {
    snprintf(list->values[row][key], VALUE_BYTES, "%s", value);
}

/* `constants` are the values of the keys after those five. */
static void invent(records *list, const char *const *constants) {
    list->count = 1 + random_next(&random_state) % MOST_RECORDS;
    for (size_t row = 0; row < list->count; row++) {
        for (size_t i = 0; i < NUMBERS; i++) {
            truths[row].numbers[i] = 1 + (uint32_t)(random_next(&random_state) % 4096);
            snprintf(list->values[row][i], VALUE_BYTES, "%u", truths[row].numbers[i]);
        }
        truths[row].layout = (uint32_t)(random_next(&random_state) % CROC_LAYOUT_COUNT);
        set(list, row, NUMBERS, truths[row].layout & CROC_TN ? "T" : "N");
        set(list, row, NUMBERS + 1, truths[row].layout & CROC_NT ? "T" : "N");
        for (size_t i = NUMBERS + 2; list->keys[i]; i++) {
            set(list, row, i, constants[i - NUMBERS - 2]);
        }
    }
}

static bool is_truth(size_t row, truth found) {
    return row < MOST_RECORDS && memcmp(&truths[row], &found, sizeof found) == 0;
}

static void check_jobs(const records *list, const bench_options *options) {
    job_list jobs = bench_read_jobs(options);
    promise(jobs.count == (long)list->count, "a problem for each record");
    for (size_t row = 0; row < list->count; row++) {
        const blas_problem p = case_from_job(&jobs.items[row], false).problem;
        uint32_t layout =
            (p.trans_a == rocblas_operation_none ? 0U : CROC_TN) | (p.trans_b == rocblas_operation_none ? 0U : CROC_NT);
        promise(is_truth(row, (truth){{(uint32_t)p.m, (uint32_t)p.n, (uint32_t)p.k}, layout}) && p.batch_count == 7,
                "a problem's values");
    }
    free(jobs.items);
}

static void check_shapes(bench_options options) {
    records list = {.keys = {"m", "n", "k", "transa", "transb", "batch", "group"}};
    invent(&list, (const char *[]){"7", "some"});
    options.shapes = spell_as_csv(&list, &random_state);
    check_jobs(&list, &options);
}

static void check_bench_yaml(bench_options options) {
    records list = {.keys = {"M", "N", "K", "transA", "transB", "batch_count", "function", "a_type"}};
    invent(&list, (const char *[]){"7", "gemm_batched", "f64_c"});
    options.yaml = spell_as_yaml(&list, random_state % 2 ? "Tests:\n" : "", &random_state);
    check_jobs(&list, &options);
}

static void check_overrides(void) {
    records list = {
        .keys = {"M", "N", "K", "transA", "transB", "version", "target", "input_type", "output_type", "kernel"}};
    invent(&list, (const char *[]){"1", "gfx90a", "bf16_r", "f32_r", "gemm_bf16_TN"});
    const char *path = spell_as_csv(&list, &random_state);
    FILE *file = fopen(path, "rb");
    if (!file) {
        die("cannot open %s", path);
    }
    croc_csv csv;
    croc_override found;
    size_t faults = 0;
    size_t row = 0;
    for (croc_overrides_begin(&csv, file, path, ""); croc_overrides_next(&csv, &found, &faults); row++) {
        const croc_tuned *t = &found.tuned;
        promise(is_truth(row, (truth){{t->m, t->n, t->k}, t->layout}) && t->input == CROC_BF16 &&
                    t->output == CROC_F32 && strcasecmp(found.target, "gfx90a") == 0 &&
                    strcasecmp(found.kernel, "gemm_bf16_TN") == 0,
                "an override's values");
    }
    fclose(file);
    promise(row == list.count && !faults && !csv.has_failed, "an override for each record");
}

static void check_logic(void) {
    records list = {.keys = {"step_cycles", "tile_cycles", "band_height", "layouts", "tile", "waves", "types"}};
    invent(&list, (const char *[]){"2x2", "bf16"});
    for (size_t row = 0; row < list.count; row++) {
        set(&list, row, NUMBERS, croc_layout_names[truths[row].layout]);
        snprintf(list.values[row][NUMBERS + 1], VALUE_BYTES, "%zux64x32", 32 * (row + 1));
    }
    const char *head =
        "version: 1\ntargets: gfx942\nsource: modelled\nmachine: {bytes_per_cycle: 9, launch_cycles: 9}\nkernels:\n";
    logic file;
    promise(logic_read(spell_as_yaml(&list, head, &random_state), "gfx942", &file) && file.kernel_count == list.count,
            "a kernel for each record");
    for (size_t row = 0; row < list.count; row++) {
        const logic_kernel *kernel = &file.kernels[row];
        const croc_kernel_traits *t = &kernel->stated;
        promise(is_truth(row, (truth){{t->step_cycles, t->tile_cycles, t->band_height}, kernel->spec.layout}) &&
                    kernel->spec.type == CROC_BF16 && kernel->spec.tile_m == 32 * (row + 1),
                "a kernel's values");
    }
    logic_free(&file);
}

int main(void) {
    const bench_options defaults = options_from_command_line(1, (char *[]){"bench", NULL});
    for (int round = 0; round < ROUNDS; round++) {
        check_shapes(defaults);
        check_bench_yaml(defaults);
        check_overrides();
        check_logic();
    }
    return EXIT_SUCCESS;
}
