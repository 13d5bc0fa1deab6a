#include "tuned.h"

#include "overrides.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static uint32_t kernel_named(const croc_catalog *catalog, const char *name) {
    for (uint32_t i = 0; i < catalog->count; i++) {
        if (strcasecmp(catalog->kernels[i].name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

static bool append(croc_catalog *catalog, croc_tuned tuned) {
    enum { GROWTH = 1024 };
    if (catalog->tuned_count == catalog->tuned_room) {
        croc_tuned *grown = realloc(catalog->tuned, (catalog->tuned_room + GROWTH) * sizeof *grown);
        if (!grown) {
            return false;
        }
        catalog->tuned = grown;
        catalog->tuned_room += GROWTH;
    }
    catalog->tuned[catalog->tuned_count++] = tuned;
    return true;
}

static void read_overrides(const croc_device *device, croc_catalog *catalog, FILE *file, const char *path) {
    croc_csv csv;
    croc_override row;
    size_t faults = 0;
    size_t rows = 0;
    size_t own_rows = 0;
    croc_overrides_begin(&csv, file, path, "crocBLAS: ");
    while (croc_overrides_next(&csv, &row, &faults)) {
        if (++rows > CROC_MOST_OVERRIDES) {
            csv.has_failed = !croc_csv_report(&csv, "a file may have at most %d rows", CROC_MOST_OVERRIDES);
            break;
        }
        if (strcasecmp(row.target, device->target) != 0) {
            continue;
        }
        own_rows++;
        row.tuned.kernel = kernel_named(catalog, row.kernel);
        row.tuned.line = (uint32_t)csv.line;
        if (*row.kernel && !row.tuned.kernel) {
            croc_csv_report(&csv, "ignoring this row, since %s has no kernel %s. Tune it again.", device->target,
                            row.kernel);
        } else if ((row.tuned.kernel || row.cancels) && !append(catalog, row.tuned)) {
            csv.has_failed = !croc_csv_report(&csv, "out of host memory");
        }
    }
    if (csv.has_failed) {
        croc_fail(CROC_FAILED,
                  "ignoring %s from line %ld on. rocblas-gemm-tune writes such files; those of AMD's tuner name other "
                  "kernels.",
                  path, csv.line);
    } else if (own_rows == 0) {
        croc_fail(CROC_FAILED, "%s has no row for %s. Run rocblas-gemm-tune on that GPU.", path, device->target);
    }
}

static int compare_numbers(const uint32_t a[], const uint32_t b[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_extents(const croc_tuned *a, const croc_tuned *b) {
    return compare_numbers((const uint32_t[]){a->m, a->n, a->k, a->batches},
                           (const uint32_t[]){b->m, b->n, b->k, b->batches}, 4);
}

/* Among rows of one size the last line comes first, and the exact rows, which have none, last. Of those, the ones that
 * name their mode or their leading dimensions come first. */
static int compare_rows(const void *left, const void *right) {
    const croc_tuned *a = left;
    const croc_tuned *b = right;
    int order = compare_extents(a, b);
    return order ? order
                 : compare_numbers((const uint32_t[]){b->line, b->mode, b->lda, b->ldb},
                                   (const uint32_t[]){a->line, a->mode, a->lda, a->ldb}, 4);
}

void croc_tuned_prepare(const croc_device *device, croc_catalog *catalog) {
    const char *exact = getenv("CROCBLAS_EXACT_ROWS");
    if (exact && strcmp(exact, "0") == 0) {
        catalog->tuned_count = 0;
    } else if (exact && *exact && strcmp(exact, "1") != 0) {
        croc_fail(CROC_FAILED, "ignoring CROCBLAS_EXACT_ROWS, which is '%s'. Give 0 or 1.", exact);
    }
    const char *path = secure_getenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH");
    FILE *file = path && *path ? fopen(path, "rbe") : NULL;
    if (file) {
        read_overrides(device, catalog, file, path);
        fclose(file);
    } else if (path && *path) {
        croc_fail(CROC_FAILED, "ignoring ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH: %s: %s.", path, strerror(errno));
    }
    for (size_t i = 0; i < catalog->tuned_count; i++) {
        catalog->tuned[i].input = croc_native_fp8(device, (croc_type)catalog->tuned[i].input);
        catalog->tuned[i].output = croc_native_fp8(device, (croc_type)catalog->tuned[i].output);
    }
    if (catalog->tuned_count) {
        qsort(catalog->tuned, catalog->tuned_count, sizeof *catalog->tuned, compare_rows);
    }
}

static bool has_operand(const croc_operand_shape *operand, uint32_t type, uint32_t leading_dimension) {
    return operand->type == type &&
           (!leading_dimension || operand->line_stride == (uint64_t)leading_dimension * croc_types[type].bytes);
}

/* CROC_ANY_MODE if it has no name. */
static croc_tuned_mode mode_of(const croc_shape *shape) {
    if (shape->modes & CROC_SCALES_BLOCKS) {
        return shape->modes & CROC_SCALES_SQUARES ? CROC_SQUARES_MODE : CROC_SCALED_MODE;
    }
    if (shape->modes & CROC_MICROSCALES) {
        uint32_t of_a = shape->modes / CROC_A_HAS_6_BITS % 4, of_b = shape->modes / CROC_B_HAS_6_BITS % 4;
        return (croc_tuned_mode)(CROC_FIRST_MX_MODE + 3 * of_a + of_b);
    }
    if (shape->modes & ~CROC_SUMS_FAST) {
        return CROC_ANY_MODE;
    }
    return shape->modes && croc_is_fp8(shape->operands[0].type) ? CROC_FAST_MODE : CROC_PLAIN_MODE;
}

/* Rows of xf32 are for the f32 calls that allow it, and rows of f32 for the others. An MX kernel takes every format of
 * its bits. */
static bool matches(const croc_catalog *catalog, const croc_tuned *row, const croc_shape *shape) {
    uint32_t type = row->input == CROC_XF32 ? CROC_F32 : row->input;
    bool has_math_mode =
        type != CROC_F32 || !catalog->layouts[CROC_XF32] || shape->allows_xf32 == (row->input == CROC_XF32);
    bool is_mx = row->mode >= CROC_FIRST_MX_MODE;
    uint32_t b_type = row->is_mixed ? croc_tuned_b_input(row) : type;
    return has_math_mode && (row->mode == CROC_ANY_MODE || row->mode == mode_of(shape)) &&
           has_operand(&shape->operands[0], is_mx ? shape->operands[0].type : type, row->lda) &&
           has_operand(&shape->operands[1], is_mx ? shape->operands[1].type : b_type, row->ldb) &&
           shape->output_type == row->output && croc_has_layout(shape, row->layout);
}

croc_plan croc_tuned_plan(const croc_catalog *catalog, uint32_t units, const croc_shape *shape) {
    croc_plan plan = {0};
    if (shape->kernel || shape->splits || shape->is_triangle) {
        return plan;
    }
    const croc_tuned key = {shape->m, shape->n, shape->k, .batches = shape->batches};
    size_t first = 0;
    for (size_t end = catalog->tuned_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        bool is_before = compare_extents(&catalog->tuned[middle], &key) < 0;
        first = is_before ? middle + 1 : first;
        end = is_before ? end : middle;
    }
    bool is_cancelled = false;
    for (size_t i = first; !plan.kernel && i < catalog->tuned_count && !compare_extents(&catalog->tuned[i], &key);
         i++) {
        const croc_tuned *row = &catalog->tuned[i];
        if (!matches(catalog, row, shape)) {
            continue;
        }
        /* An exact row is part of the library's own choice, which such an override asks for. */
        is_cancelled |= !row->kernel;
        if (!is_cancelled || !row->line) {
            croc_shape demanded = *shape;
            demanded.kernel = row->kernel;
            demanded.splits = row->splits;
            plan = croc_select(catalog, units, &demanded, NULL);
            /* With too little workspace for its splits, the row's kernel may be the worst choice. */
            plan.kernel = plan.splits * 2 > row->splits ? plan.kernel : 0;
            plan.row = row;
        }
    }
    return plan;
}
