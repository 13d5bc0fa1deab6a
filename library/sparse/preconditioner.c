#include "preconditioner.h"

#include "portable.h"

/* Keeps a launch short, for a device that also drives a display. */
enum { MOST_LEVELS_A_LAUNCH = 4096 };

static int32_t width_of(const croc_levels *levels, uint32_t level) {
    return levels->bounds[level + 1] - levels->bounds[level];
}

/* A level that one workgroup holds shares its launch with the like levels after it. `range` is in `grid`'s block. */
static croc_result run_levels(const croc_queue *queue, const croc_portable *kernel, const croc_factor *factor,
                              croc_grid *grid, size_t bytes, croc_level_range *range) {
    const croc_levels *levels = factor->levels;
    *range = (croc_level_range){factor->order, factor->order + (uint64_t)factor->matrix.rows * sizeof(int32_t), 0, 0};
    croc_result result = CROC_OK;
    for (; range->first < (uint32_t)levels->count && !result; range->first = range->end) {
        int64_t groups = croc_ceil(width_of(levels, range->end), CROC_PORTABLE_THREADS);
        range->end++;
        while (groups == 1 && range->end < (uint32_t)levels->count &&
               range->end - range->first < MOST_LEVELS_A_LAUNCH &&
               width_of(levels, range->end) <= CROC_PORTABLE_THREADS) {
            range->end++;
        }
        result = croc_portable_launch(queue, kernel, factor->matrix.type, grid, bytes, groups, 1);
    }
    return result;
}

static croc_result factorize(const croc_queue *queue, const croc_preconditioner *m, croc_factor_args *args) {
    static const croc_portable jacobi = {"solver_sparse", "croc_invert_diagonal", croc_sparse_bundles};
    static const croc_portable ilu = {"solver_sparse", "croc_ilu0_levels", croc_sparse_bundles};
    if (m->kind == CROC_JACOBI) {
        args->upper.values = m->reciprocals;
        args->lower.values = m->diagonal;
        return croc_portable_launch(queue, &jacobi, m->type, &args->grid, sizeof *args,
                                    croc_ceil(m->rows, CROC_PORTABLE_THREADS), 1);
    }
    args->lower = croc_arrays_of(&m->lower.matrix);
    args->upper = croc_arrays_of(&m->upper.matrix);
    return run_levels(queue, &ilu, &m->lower, &args->grid, sizeof *args, &args->levels);
}

croc_result croc_preconditioner_set_up(croc_queue *queue, const croc_preconditioner *m, const croc_sparse *a,
                                       bool *needs_diagonal) {
    *needs_diagonal = false;
    if (m->kind == CROC_UNPRECONDITIONED) {
        return CROC_OK;
    }
    croc_pivot_report report = {.fault = UINT32_MAX};
    croc_scratch scratch = {0};
    croc_result result = croc_workspace_insist(queue, sizeof report, &scratch);
    croc_factor_args args = {.a = croc_arrays_of(a), .report = scratch.address, .rows = (uint32_t)m->rows};
    result = result ? result : croc_sparse_copy(queue, (void *)args.report, &report, sizeof report, true);
    result = result ? result : factorize(queue, m, &args);
    result = result ? result : croc_sparse_copy(queue, &report, (void *)args.report, sizeof report, false);
    result = croc_return_after(queue, &scratch, result);
    *needs_diagonal = report.needs_division;
    uint32_t fault = report.fault;
    if (result || fault == UINT32_MAX) {
        return result;
    }
    bool is_jacobi = m->kind == CROC_JACOBI;
    const char *zero = is_jacobi ? "is zero or missing" : "is zero";
    return croc_fail(CROC_UNSUITED, "%s: the pivot of row %u, counting from 0, %s.", is_jacobi ? "Jacobi" : "ILU(0)",
                     fault / 2, fault % 2 ? "is not finite, or too small to divide by" : zero);
}

static croc_result solve_triangle(const croc_queue *queue, const croc_factor *factor, bool is_upper, uint64_t b,
                                  uint64_t x) {
    static const croc_portable kernel = {"solver_sparse", "croc_sptrsv_levels", croc_sparse_bundles};
    croc_sptrsv_args args = {.factor = croc_arrays_of(&factor->matrix), b, x, is_upper};
    return run_levels(queue, &kernel, factor, &args.grid, sizeof args, &args.levels);
}

croc_result croc_precondition(const croc_queue *queue, const croc_preconditioner *m, croc_factors factors, uint64_t b,
                              uint64_t x) {
    static const croc_portable multiply = {"solver_sparse", "croc_multiply_each", croc_sparse_bundles};
    static const croc_portable divide = {"solver_sparse", "croc_divide_each", croc_sparse_bundles};
    bool has_left = factors & CROC_LEFT_FACTOR;
    if (m->kind == CROC_ILU) {
        croc_result result = has_left ? solve_triangle(queue, &m->lower, false, b, x) : CROC_OK;
        return result || !(factors & CROC_RIGHT_FACTOR) ? result
                                                        : solve_triangle(queue, &m->upper, true, has_left ? x : b, x);
    }
    croc_elementwise_args args = {.n = m->rows, .x = b, .z = x};
    if (m->kind == CROC_JACOBI && has_left) {
        args.y = m->diagonal ? m->diagonal : m->reciprocals;
    }
    return croc_portable_launch(queue, args.y && m->diagonal ? &divide : &multiply, m->type, &args.grid, sizeof args,
                                args.y || b != x ? croc_ceil(args.n, CROC_ELEMENTS_PER_GROUP) : 0, 1);
}
