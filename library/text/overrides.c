#include "overrides.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum {
    VERSION,
    TARGET,
    TRANS_A,
    TRANS_B,
    M,
    N,
    K,
    BATCHES,
    LDA,
    LDB,
    MODE,
    INPUT,
    B_INPUT,
    OUTPUT,
    KERNEL,
    SPLITS
} column;

static const croc_csv_column columns[] = {
    {"version", CROC_CSV_REQUIRED},
    {"target", CROC_CSV_REQUIRED},
    {"transA", CROC_CSV_REQUIRED},
    {"transB", CROC_CSV_REQUIRED},
    {"M", CROC_CSV_REQUIRED},
    {"N", CROC_CSV_REQUIRED},
    {"K", CROC_CSV_REQUIRED},
    {"batch_count", CROC_CSV_OPTIONAL},
    {"lda", CROC_CSV_OPTIONAL},
    {"ldb", CROC_CSV_OPTIONAL},
    {"mode", CROC_CSV_OPTIONAL},
    {"input_type", CROC_CSV_REQUIRED},
    {"b_type", CROC_CSV_OPTIONAL},
    {"output_type", CROC_CSV_REQUIRED},
    {"kernel", CROC_CSV_REQUIRED},
    {"splits", CROC_CSV_OPTIONAL},
    {"us", CROC_CSV_OPTIONAL},
    {"default_us", CROC_CSV_OPTIONAL},
    {0},
};

static const char *const type_names[CROC_TYPE_COUNT] = {
    [CROC_F16] = "f16_r",   [CROC_BF16] = "bf16_r", [CROC_F32] = "f32_r", [CROC_F64] = "f64_r",
    [CROC_C32] = "f32_c",   [CROC_C64] = "f64_c",   [CROC_I8] = "i8_r",   [CROC_I32] = "i32_r",
    [CROC_XF32] = "xf32_r", [CROC_F8] = "f8_r",     [CROC_BF8] = "bf8_r",
};

croc_type croc_override_type(const char *name) {
    croc_type type = CROC_F16;
    while (type < CROC_TYPE_COUNT && !(type_names[type] && strcasecmp(name, type_names[type]) == 0)) {
        type++;
    }
    return type;
}

static bool is_given(const croc_csv *csv, column which) {
    return csv->values[which] && *csv->values[which];
}

/* An optional column that is absent or empty leaves the number as it is. */
static bool read_number(const croc_csv *csv, column which, uint32_t least, uint32_t *number) {
    const char *text = csv->values[which];
    if (columns[which].kind != CROC_CSV_REQUIRED && !is_given(csv, which)) {
        return true;
    }
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || value < least || value > INT32_MAX) {
        return croc_csv_report(csv, "%s must be plain digits, from %u to %d; not '%s'", columns[which].title, least,
                               INT32_MAX, text);
    }
    *number = (uint32_t)value;
    return true;
}

static bool read_transpose(const croc_csv *csv, column which, uint32_t bit, uint32_t *layout) {
    const char *text = csv->values[which];
    if (strlen(text) != 1 || !strchr("NTCntc", *text)) {
        return croc_csv_report(csv, "%s must be N, T or C; not '%s'", columns[which].title, text);
    }
    *layout |= strcasecmp(text, "N") == 0 ? 0 : bit;
    return true;
}

static bool read_type(const croc_csv *csv, column which, uint32_t *type) {
    *type = croc_override_type(csv->values[which]);
    return *type != CROC_TYPE_COUNT ||
           croc_csv_report(csv, "%s must be a type such as f32_r, bf16_r or f64_c; not '%s'", columns[which].title,
                           csv->values[which]);
}

static bool read_mode(const croc_csv *csv, uint32_t *mode) {
    while (*mode < CROC_TUNED_MODE_COUNT && strcasecmp(csv->values[MODE], croc_tuned_mode_names[*mode]) != 0) {
        ++*mode;
    }
    return *mode < CROC_TUNED_MODE_COUNT ||
           croc_csv_report(csv, "mode must be any, plain, fast, scaled, scaled_squares, or mx8x8 to mx4x4; not '%s'",
                           csv->values[MODE]);
}

static bool read_b_type(const croc_csv *csv, croc_tuned *tuned) {
    uint32_t type = 0;
    return read_type(csv, B_INPUT, &type) &&
           (croc_tuned_take_b_input(tuned, (croc_type)type) ||
            croc_csv_report(csv, "b_type must be input_type, or the other 8-bit float; not '%s'",
                            csv->values[B_INPUT]));
}

/* A row of version 1 means what it always did, whatever columns its file has gained. */
static bool read_version_2(const croc_csv *csv, uint32_t version, croc_override *row) {
    if (version == 1) {
        if (is_given(csv, MODE) || is_given(csv, B_INPUT)) {
            croc_csv_report(csv, "ignoring mode and b_type, which need version 2");
        }
        return true;
    }
    row->cancels = !*row->kernel;
    return (!is_given(csv, MODE) || read_mode(csv, &row->tuned.mode)) &&
           (!is_given(csv, B_INPUT) || read_b_type(csv, &row->tuned));
}

static bool read_row(const croc_csv *csv, croc_override *row) {
    *row = (croc_override){csv->values[TARGET], csv->values[KERNEL], .tuned = {.batches = 1}};
    croc_tuned *tuned = &row->tuned;
    uint32_t version = 0;
    if (!read_number(csv, VERSION, 1, &version)) {
        return false;
    }
    if (version > CROC_OVERRIDES_VERSION) {
        return croc_csv_report(csv, "version %u needs a newer crocBLAS; this one reads up to %d", version,
                               CROC_OVERRIDES_VERSION);
    }
    if (!*row->target) {
        return croc_csv_report(csv, "the target is empty; name one, such as gfx942");
    }
    return read_transpose(csv, TRANS_A, CROC_TN, &tuned->layout) &&
           read_transpose(csv, TRANS_B, CROC_NT, &tuned->layout) && read_number(csv, M, 1, &tuned->m) &&
           read_number(csv, N, 1, &tuned->n) && read_number(csv, K, 1, &tuned->k) &&
           read_number(csv, BATCHES, 1, &tuned->batches) && read_number(csv, LDA, 0, &tuned->lda) &&
           read_number(csv, LDB, 0, &tuned->ldb) && read_type(csv, INPUT, &tuned->input) &&
           read_type(csv, OUTPUT, &tuned->output) && read_number(csv, SPLITS, 0, &tuned->splits) &&
           read_version_2(csv, version, row);
}

void croc_overrides_begin(croc_csv *csv, FILE *file, const char *path, const char *prefix) {
    *csv = (croc_csv){file, path, prefix, columns, .line = 0};
}

bool croc_overrides_next(croc_csv *csv, croc_override *row, size_t *faults) {
    enum { MOST_FAULTS = 20 };
    while (croc_csv_next(csv)) {
        if (read_row(csv, row)) {
            return true;
        }
        if (++*faults == MOST_FAULTS) {
            csv->has_failed = true;
            return croc_csv_report(csv, "stopping after %d faulty rows", MOST_FAULTS);
        }
    }
    return false;
}

bool croc_overrides_is_cut_short(const croc_csv *csv) {
    return csv->row_line == csv->line && !*csv->values[KERNEL];
}

croc_override_line croc_overrides_header(void) {
    croc_override_line line = {""};
    char *end = line.text;
    for (const croc_csv_column *next = columns; next->title; next++) {
        end = stpcpy(stpcpy(end, next->title), next[1].title ? "," : "\n");
    }
    return line;
}

croc_override_line croc_overrides_line(const croc_override *row, double us, double default_us) {
    const croc_tuned *tuned = &row->tuned;
    const char *layout = croc_layout_names[tuned->layout];
    croc_override_line line;
    snprintf(line.text, sizeof line.text, "%d,%s,%c,%c,%u,%u,%u,%u,%u,%u,%s,%s,%s,%s,%s,%u,%.2f,%.2f\n",
             CROC_OVERRIDES_VERSION, row->target, layout[0], layout[1], tuned->m, tuned->n, tuned->k, tuned->batches,
             tuned->lda, tuned->ldb, croc_tuned_mode_names[tuned->mode], type_names[tuned->input],
             type_names[croc_tuned_b_input(tuned)], type_names[tuned->output], row->kernel, tuned->splits, us,
             default_us);
    return line;
}
