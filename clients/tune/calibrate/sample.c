#include "sample.h"

#include "csv.h"
#include "support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NUMBER = 1 << 30 };

typedef struct {
    uint32_t version;
    sample timed;
} survey_line;

/* In the order in which they are written. Version 1 had neither of the first two. */
static const croc_field numbers[] = {
    {"version", offsetof(survey_line, version), 1},
    {"triangle", offsetof(survey_line, timed.problem.triangle), 0},
    {"m", offsetof(survey_line, timed.problem.m), 1},
    {"n", offsetof(survey_line, timed.problem.n), 1},
    {"k", offsetof(survey_line, timed.problem.k), 1},
    {"batches", offsetof(survey_line, timed.problem.batches), 1},
    {"lda", offsetof(survey_line, timed.problem.lda), 1},
    {"ldb", offsetof(survey_line, timed.problem.ldb), 1},
    {"ldc", offsetof(survey_line, timed.problem.ldc), 1},
    {"beta", offsetof(survey_line, timed.problem.beta), 0},
    {"units", offsetof(survey_line, timed.problem.units), 1},
    {"splits", offsetof(survey_line, timed.splits), 1},
    {"ns", offsetof(survey_line, timed.nanoseconds), 1},
};

/* The words come before the last two numbers, so that a problem's lines start alike, and compress well. */
enum {
    FIRST_REQUIRED = 2,
    SPLITS = COUNT_OF(numbers) - 2,
    INPUT = COUNT_OF(numbers),
    OUTPUT,
    LAYOUT,
    KERNEL,
    MODE, /* only 8-bit floats have one, so that the other surveys are as they always were */
    COLUMN_COUNT
};

static const char *const word_titles[] = {"input", "output", "layout", "kernel", "mode"};

static const char *const mode_names[CROC_SCALES_BLOCKS + 1] = {
    [0] = "plain", [CROC_SUMS_FAST] = "fast", [CROC_SCALES_BLOCKS] = "scaled"};

static croc_view view_of(uint32_t type, uint32_t ld, uint32_t lines, bool is_transposed) {
    int64_t bytes = croc_types[type].bytes;
    const croc_view view = {{0, 0, bytes, ld * bytes, (int64_t)((uint64_t)(ld * bytes) * lines)},
                            .type = (croc_type)type};
    return is_transposed ? croc_view_transposed(view) : view;
}

croc_problem problem_of(const survey_problem *p) {
    static const croc_block_scales placeholders[2] = {{.line_shift = CROC_SCALED_DEPTH_SHIFT}};
    bool transposes_a = p->layout & CROC_TN;
    bool transposes_b = p->layout & CROC_NT;
    croc_type stored = p->input == CROC_XF32 ? CROC_F32 : (croc_type)p->input;
    const croc_view c = view_of(p->output, p->ldc, p->n, false);
    const croc_value one = croc_value_one(croc_types[p->input].accumulator);
    return (croc_problem){.m = p->m,
                          .n = p->n,
                          .k = p->k,
                          .batches = p->batches,
                          .a = view_of(stored, p->lda, transposes_a ? p->m : p->k, transposes_a),
                          .b = view_of(stored, p->ldb, transposes_b ? p->k : p->n, transposes_b),
                          .c = c,
                          .d = c,
                          .alpha = one,
                          .beta = p->beta ? one : (croc_value){.is_address = false},
                          .triangle = p->triangle ? CROC_LOWER : CROC_WHOLE,
                          .a_rounding = stored,
                          .b_rounding = stored,
                          .allows_xf32 = p->input == CROC_XF32,
                          .allows_fast_sums = p->modes & CROC_SUMS_FAST,
                          .blocks = p->modes & CROC_SCALES_BLOCKS ? placeholders : NULL};
}

croc_shape shape_of(const survey_problem *problem) {
    const croc_problem whole = problem_of(problem);
    croc_shape shape = croc_shape_of(&whole);
    shape.workspace_bytes = SURVEY_WORKSPACE_BYTES;
    return shape;
}

static const char *title_of(size_t column) {
    return column < INPUT ? numbers[column].key : word_titles[column - INPUT];
}

void samples_write_header(FILE *out, croc_type input) {
    for (size_t i = 0; i < SPLITS; i++) {
        fprintf(out, "%s,", numbers[i].key);
    }
    fprintf(out, "input,output,layout,%skernel,splits,ns\n", croc_is_fp8(input) ? "mode," : "");
}

void sample_write(FILE *out, const croc_catalog *catalog, const sample *line) {
    const survey_line whole = {SURVEY_VERSION, *line};
    for (size_t i = 0; i < SPLITS; i++) {
        fprintf(out, "%" PRIu32 ",", *(const uint32_t *)((const char *)&whole + numbers[i].offset));
    }
    const survey_problem *p = &line->problem;
    fprintf(out, "%s,%s,%s,", croc_types[p->input].name, croc_types[p->output].name, croc_layout_names[p->layout]);
    if (croc_is_fp8((croc_type)p->input)) {
        fprintf(out, "%s,", mode_names[p->modes]);
    }
    fprintf(out, "%s,%" PRIu32 ",%" PRIu32 "\n", catalog->kernels[line->kernel - 1].name, line->splits,
            line->nanoseconds);
}

void samples_add(sample_list *list, const sample *line) {
    list->items = host_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = *line;
}

static bool read_numbers(const croc_csv *csv, survey_line *line) {
    for (size_t i = 0; i < COUNT_OF(numbers) && line->version <= SURVEY_VERSION; i++) {
        if (i < FIRST_REQUIRED && (!csv->values[i] || !*csv->values[i])) {
            continue;
        }
        char *end = NULL;
        long value = strtol(csv->values[i], &end, 10);
        if (*end || end == csv->values[i] || value < numbers[i].least || value > MOST_NUMBER) {
            return croc_csv_report(csv, "%s is '%s', but must be a number from %" PRIu32 " to 2^30", numbers[i].key,
                                   csv->values[i], numbers[i].least);
        }
        *(uint32_t *)((char *)line + numbers[i].offset) = (uint32_t)value;
    }
    return line->version <= SURVEY_VERSION ||
           croc_csv_report(csv, "version %" PRIu32 " needs a newer crocblas-calibrate; this one reads up to %d",
                           line->version, SURVEY_VERSION);
}

static bool read_mode(const croc_csv *csv, survey_problem *problem) {
    const char *word = csv->values[MODE] && *csv->values[MODE] ? csv->values[MODE] : mode_names[0];
    for (uint32_t modes = 0; modes < COUNT_OF(mode_names); modes++) {
        if (mode_names[modes] && strcasecmp(word, mode_names[modes]) == 0) {
            problem->modes = modes;
            return true;
        }
    }
    return croc_csv_report(csv, "mode is '%s', but must be plain, fast or scaled", word);
}

static bool read_words(const croc_csv *csv, const croc_catalog *catalog, sample *line) {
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
    return read_mode(csv, problem);
}

bool samples_read(sample_list *list, const char *path, const croc_catalog *catalog) {
    croc_csv_column columns[COLUMN_COUNT + 1] = {{0}};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] =
            (croc_csv_column){title_of(i), i < FIRST_REQUIRED || i == MODE ? CROC_CSV_OPTIONAL : CROC_CSV_REQUIRED};
    }
    croc_csv csv = {.file = fopen(path, "rb"), .path = path, .prefix = "", .columns = columns};
    if (!csv.file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    size_t strangers = 0;
    bool is_sound = true;
    while (is_sound && croc_csv_next(&csv)) {
        survey_line line = {0};
        is_sound = read_numbers(&csv, &line) && read_words(&csv, catalog, &line.timed);
        strangers += !line.timed.kernel;
        if (line.timed.kernel) {
            samples_add(list, &line.timed);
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
