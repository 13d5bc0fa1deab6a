/* Nothing here uses the caller's work arrays. But programs size them by a query and then give them to LAPACK, so a
 * query gives what MAGMA asks for, which is at least LAPACK's minimum. */
#include "kind.h"
#include "minmax.h"

#include <math.h>

/* The last length that both a float and an int32_t hold. */
enum { NB = CROC_PANEL_COLUMNS, LONGEST = INT32_MAX - 127 };

/* MAGMA's forms on the device bring the last block of reflectors to the host, with the rows of C that it reaches. */
static int64_t for_last_block(int64_t order, int64_t reflectors, int64_t width) {
    return (order - reflectors + NB) * (width + NB) + width * NB;
}

static bool is_on_device(const dense_call *call) {
    return call->routine->places[DENSE_A] == DENSE_ON_DEVICE;
}

dense_lengths dense_geqrf_lengths(const dense_call *call) {
    return (dense_lengths){{dense_extent_of(call, DENSE_N) * NB}};
}

dense_lengths dense_gels_lengths(const dense_call *call) {
    int64_t m = call->numbers[DENSE_M], n = call->numbers[DENSE_N], sides = call->numbers[DENSE_NRHS];
    int64_t for_lapack = n + croc_max(n, sides) * NB;
    return (dense_lengths){{croc_max(for_lapack, is_on_device(call) ? for_last_block(m, n, sides) : 2L * NB * NB)}};
}

dense_lengths dense_unmqr_lengths(const dense_call *call) {
    int64_t order = dense_extent_of(call, DENSE_ORDER);
    int64_t width = call->numbers[call->numbers[DENSE_SIDE] == MagmaLeft ? DENSE_N : DENSE_M];
    return (dense_lengths){{is_on_device(call) ? for_last_block(order, call->numbers[DENSE_K], width) : width * NB}};
}

dense_lengths dense_heevd_lengths(const dense_call *call) {
    int64_t n = call->numbers[DENSE_N], square = croc_min(n * n, LONGEST);
    bool is_complex = croc_types[call->routine->type].is_complex;
    int64_t for_reduction = (is_complex ? n : 2 * n) + n * NB;
    if (n <= 1) {
        return (dense_lengths){{1, 1, 1}};
    }
    if (call->numbers[DENSE_JOB] == MagmaNoVec) {
        return (dense_lengths){{for_reduction, n, 1}};
    }
    int64_t for_vectors = is_complex ? 2 * n + square : 1 + 6 * n + 2 * square;
    return (dense_lengths){{croc_max(for_reduction, for_vectors), 1 + 5 * n + 2 * square, 3 + 5 * n}};
}

dense_lengths dense_gesvd_lengths(const dense_call *call) {
    int64_t m = call->numbers[DENSE_M], n = call->numbers[DENSE_N];
    return (dense_lengths){{3 * croc_min(m, n) + (m + n) * NB}};
}

static void write_length(int32_t length, croc_type type, void *work) {
    bool is_complex = croc_types[type].is_complex;
    if (type == CROC_I32) {
        *(int32_t *)work = length;
    } else if (croc_is_single(type)) {
        float nearest = (float)length, *parts = work;
        parts[is_complex] = 0;
        parts[0] = (int32_t)nearest < length ? nextafterf(nearest, INFINITY) : nearest;
    } else {
        double *parts = work;
        parts[is_complex] = 0;
        parts[0] = length;
    }
}

void dense_answer_lengths(const dense_call *call) {
    const dense_routine *routine = call->routine;
    if (!routine->kind->work_lengths) {
        return;
    }
    const croc_type types[] = {routine->type, croc_real_type(routine->type), CROC_I32};
    const dense_lengths lengths = routine->kind->work_lengths(call);
    for (int work = DENSE_WORK; work < DENSE_WORK_COUNT; work++) {
        int argument = DENSE_LENGTH + work;
        if (call->works[work] && dense_takes(call, argument) && (call->numbers[argument] || dense_is_query(call))) {
            write_length((int32_t)croc_max(1, croc_min(lengths.of[work], LONGEST)), types[work], call->works[work]);
        }
    }
}
