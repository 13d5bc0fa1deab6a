#include "spmv.h"

#include "teams.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A part is long enough to repay its search. */
enum { SHORTEST_PART = 2000 };

/* In the exact residual, a team of up to 2^5 threads shares a row, and each has about this many of a usual one. */
enum { ENTRIES_PER_THREAD = 8, MOST_TEAM_BITS = 5, EXACT_GROUPS_PER_UNIT = 16 };

/* The workgroups that a compute unit has registers and shared memory for. */
static const int64_t parts_per_unit[CROC_TYPE_COUNT] = {[CROC_F32] = 5, [CROC_F64] = 3, [CROC_C32] = 3, [CROC_C64] = 3};

/* One round of the device, since each further one waits for its searches. */
static int64_t parts_of(const croc_device *device, const croc_sparse *a) {
    int64_t length = (int64_t)a->rows + a->entries;
    return croc_min(croc_ceil(length, SHORTEST_PART), device->units * parts_per_unit[a->type]);
}

croc_result croc_plain_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                            uint64_t y) {
    static const croc_portable sliced = {"solver_sparse", "croc_sellp_spmv", croc_sparse_bundles};
    static const croc_portable product = {"solver_sparse", "croc_csr_spmv", croc_sparse_bundles};
    static const croc_portable fixup = {"solver_sparse", "croc_csr_fixup", croc_sparse_bundles};
    croc_spmv_args args = {.a = croc_arrays_of(a), x, y, y, .alpha = alpha.bits, beta.bits, (uint32_t)a->rows};
    if (a->slice_rows || a->rows == 0) {
        args.slice_rows = (uint32_t)a->slice_rows;
        return croc_portable_launch(queue, &sliced, a->type, &args.grid, sizeof args,
                                    croc_ceil(a->rows, CROC_PORTABLE_THREADS), 1);
    }
    args.parts = (uint32_t)parts_of(queue->device, a);
    croc_scratch carries = {0};
    croc_result result =
        croc_workspace_insist(queue, args.parts > 1 ? (size_t)args.parts * CROC_CARRY_BYTES : 0, &carries);
    args.carries = carries.address;
    result = result ? result : croc_portable_launch(queue, &product, a->type, &args.grid, sizeof args, args.parts, 1);
    if (!result && args.parts > 1) {
        result = croc_portable_launch(queue, &fixup, a->type, &args.grid, sizeof args,
                                      croc_ceil_u32(args.parts, CROC_CARRIES_PER_GROUP), 1);
    }
    return croc_return_after(queue, &carries, result);
}

croc_result croc_exact_residual(const croc_queue *queue, const croc_sparse *a, croc_exact_args args) {
    static const croc_portable kernel = {"solver_sparse", "croc_exact_residual", croc_sparse_bundles};
    int64_t threads_per_row = a->entries / croc_max(a->rows, 1) / ENTRIES_PER_THREAD;
    args.a = croc_arrays_of(a);
    args.rows = (uint32_t)a->rows;
    args.slice_rows = (uint32_t)a->slice_rows;
    args.team_bits = args.x ? croc_bits_for(threads_per_row, MOST_TEAM_BITS) : 0;
    args.groups = (uint32_t)croc_min(croc_ceil(a->rows, CROC_PORTABLE_THREADS >> args.team_bits),
                                     (int64_t)queue->device->units * EXACT_GROUPS_PER_UNIT);
    return croc_portable_launch(queue, &kernel, a->type, &args.grid, sizeof args, args.groups, 1);
}

typedef union {
    float singles[2];
    double doubles[2];
} scalar_parts;

croc_value croc_sparse_value(croc_type type, double re, double im) {
    const scalar_parts parts =
        croc_is_single(type) ? (scalar_parts){.singles = {(float)re, (float)im}} : (scalar_parts){.doubles = {re, im}};
    croc_value value = {.type = type};
    memcpy(&value.bits, &parts, croc_types[type].bytes);
    return value;
}

/* Where alpha is far from 1, A * x may be out of range though the result is not. So the rows are summed exactly, and
 * take on alpha's exponent before they are rounded. */
croc_result croc_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                      uint64_t y) {
    static const croc_portable finish = {"solver_sparse", "croc_spmv_epilogue", croc_sparse_bundles};
    scalar_parts parts = {.doubles = {0}};
    memcpy(&parts, &alpha.bits, croc_types[a->type].bytes);
    double re = croc_is_single(a->type) ? parts.singles[0] : parts.doubles[0];
    double im = croc_is_single(a->type) ? parts.singles[1] : parts.doubles[1];
    double size = fmax(fabs(re), fabs(im));
    if (!isfinite(re) || !isfinite(im) || (size != 0 && abs(ilogb(size)) <= croc_ordinary_exponent(a->type))) {
        return croc_plain_spmv(queue, alpha, a, x, beta, y);
    }
    croc_spmv_args args = {.y = y, y, .beta = beta.bits, (uint32_t)a->rows};
    croc_scratch sums = {0};
    croc_result result = CROC_OK;
    if (size != 0) {
        int shift = -ilogb(size);
        result = croc_workspace_insist(queue, (size_t)a->rows * croc_types[a->type].bytes, &sums);
        args.x = sums.address;
        args.alpha = croc_sparse_value(a->type, ldexp(-re, shift), ldexp(-im, shift)).bits;
        result = result ? result : croc_exact_residual(queue, a, (croc_exact_args){.x = x, args.x, .shift = shift});
    }
    if (!result) {
        result = croc_portable_launch(queue, &finish, a->type, &args.grid, sizeof args,
                                      croc_ceil(a->rows, CROC_PORTABLE_THREADS), 1);
    }
    return croc_return_after(queue, &sums, result);
}

croc_result croc_sparse_fill(const croc_queue *queue, croc_type type, croc_sparse_fill_args args) {
    static const croc_portable kernel = {"solver_sparse", "croc_sparse_fill", croc_sparse_bundles};
    return croc_portable_launch(queue, &kernel, type, &args.grid, sizeof args,
                                croc_ceil(args.n, CROC_ELEMENTS_PER_GROUP), 1);
}

croc_result croc_sparse_copy(const croc_queue *queue, void *to, const void *from, size_t bytes, bool is_upload) {
    const croc_copy copy = {to, from, .width = bytes, .height = 1, .is_upload = is_upload};
    croc_result result = bytes ? croc_queue_copy(queue, &copy) : CROC_OK;
    return result ? result : croc_queue_wait(queue);
}
