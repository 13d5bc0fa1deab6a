#include "sample.h"

#include "csv.h"
#include "support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NUMBER = 1 << 30 };

static const croc_field numbers[] = {
    {"m", offsetof(sample, problem.m), 1},         {"n", offsetof(sample, problem.n), 1},
    {"k", offsetof(sample, problem.k), 1},         {"batches", offsetof(sample, problem.batches), 1},
    {"lda", offsetof(sample, problem.lda), 1},     {"ldb", offsetof(sample, problem.ldb), 1},
    {"ldc", offsetof(sample, problem.ldc), 1},     {"beta", offsetof(sample, problem.beta), 0},
    {"units", offsetof(sample, problem.units), 1}, {"splits", offsetof(sample, splits), 1},
    {"ns", offsetof(sample, nanoseconds), 1},
};

/* The columns that follow the numbers. */
enum { INPUT = COUNT_OF(numbers), OUTPUT, LAYOUT, KERNEL, COLUMN_COUNT };

static const char *const word_titles[] = {"input", "output", "layout", "kernel"};

static croc_view view_of(uint32_t type, uint32_t ld, uint32_t lines, bool is_transposed) {
    int64_t bytes = croc_types[type].bytes;
    const croc_view view = {{0, 0, bytes, ld * bytes, (int64_t)((uint64_t)(ld * bytes) * lines)},
                            .type = (croc_type)type};
    return is_transposed ? croc_view_transposed(view) : view;
}

croc_problem problem_of(const survey_problem *p) {
    bool transposes_a = p->layout & CROC_TN;
    bool transposes_b = p->layout & CROC_NT;
    const croc_view c = view_of(p->output, p->ldc, p->n, false);
    const croc_value one = croc_value_one(croc_types[p->input].sum);
    return (croc_problem){.m = p->m,
                          .n = p->n,
                          .k = p->k,
                          .batches = p->batches,
                          .a = view_of(p->input, p->lda, transposes_a ? p->m : p->k, transposes_a),
                          .b = view_of(p->input, p->ldb, transposes_b ? p->k : p->n, transposes_b),
                          .c = c,
                          .d = c,
                          .alpha = one,
                          .beta = p->beta ? one : (croc_value){.is_address = false},
                          .a_rounding = (croc_type)p->input,
                          .b_rounding = (croc_type)p->input};
}

croc_shape shape_of(const survey_problem *problem) {
    const croc_problem whole = problem_of(problem);
    croc_shape shape = croc_shape_of(&whole);
    shape.room = SURVEY_WORKSPACE_BYTES;
    return shape;
}

static const char *title_of(size_t column) {
    return column < INPUT ? numbers[column].key : word_titles[column - INPUT];
}

void samples_write_header(FILE *out) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        fprintf(out, "%s%c", title_of(i), i + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

void sample_write(FILE *out, const croc_catalog *catalog, const sample *line) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        fprintf(out, "%" PRIu32 ",", *(const uint32_t *)((const char *)line + numbers[i].offset));
    }
    fprintf(out, "%s,%s,%s,%s\n", croc_types[line->problem.input].name, croc_types[line->problem.output].name,
            croc_layout_names[line->problem.layout], catalog->kernels[line->kernel - 1].name);
}

static bool read_line(const croc_csv *csv, const croc_catalog *catalog, sample *line) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end = NULL;
        long value = strtol(csv->values[i], &end, 10);
        if (*end || end == csv->values[i] || value < numbers[i].least || value > MOST_NUMBER) {
            return croc_csv_report(csv, "%s is '%s', but must be a number from %" PRIu32 " to 2^30", numbers[i].key,
                                   csv->values[i], numbers[i].least);
        }
        *(uint32_t *)((char *)line + numbers[i].offset) = (uint32_t)value;
    }
    survey_problem *problem = &line->problem;
    problem->input = croc_type_named(csv->values[INPUT]);
    problem->output = croc_type_named(csv->values[OUTPUT]);
    while (problem->layout < CROC_LAYOUT_COUNT &&
           strcasecmp(csv->values[LAYOUT], croc_layout_names[problem->layout]) != 0) {
        problem->layout++;
    }
    if (problem->input == CROC_TYPE_COUNT || problem->output == CROC_TYPE_COUNT ||
        problem->layout == CROC_LAYOUT_COUNT) {
        return croc_csv_report(csv, "input and output must be types such as bf16, and layout NN, NT, TN or TT");
    }
    for (uint32_t i = 0; i < catalog->count && !line->kernel; i++) {
        bool is_named =
            catalog->kernels[i].type == problem->input && !strcasecmp(catalog->kernels[i].name, csv->values[KERNEL]);
        line->kernel = is_named ? i + 1 : 0;
    }
    return true;
}

bool samples_read(sample_list *list, const char *path, const croc_catalog *catalog) {
    croc_csv_column columns[COLUMN_COUNT + 1] = {{0}};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] = (croc_csv_column){title_of(i), CROC_CSV_REQUIRED};
    }
    croc_csv csv = {.file = fopen(path, "rb"), .path = path, .prefix = "", .columns = columns};
    if (!csv.file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    size_t strangers = 0;
    bool is_sound = true;
    while (is_sound && croc_csv_next(&csv)) {
        sample line = {0};
        is_sound = read_line(&csv, catalog, &line);
        strangers += !line.kernel;
        if (line.kernel) {
            list->items = host_grow(list->items, list->count, sizeof *list->items);
            list->items[list->count++] = line;
        }
    }
    fclose(csv.file);
    if (!is_sound || csv.has_failed) {
        return false;
    }
    if (strangers) {
        fprintf(stderr, "%s: leaving out %zu lines, whose kernels the table lacks.\n", path, strangers);
    }
    return true;
}
