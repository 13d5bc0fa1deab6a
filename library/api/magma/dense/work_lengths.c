/* Nothing here uses the caller's work arrays. But programs size them by a query and then give them to LAPACK, so a
 * query gives what MAGMA asks for, which is at least LAPACK's minimum. */
#include "call.h"
#include "minmax.h"

#include <math.h>

/* The last length that both a float and an int32_t hold. */
enum { NB = CROC_PANEL_COLUMNS, LONGEST = INT32_MAX - 127 };

/* MAGMA's forms on the device bring the last block of reflectors to the host, with the rows of C that it reaches. */
static int64_t for_last_block(int64_t order, int64_t reflectors, int64_t width) {
    return (order - reflectors + NB) * (width + NB) + width * NB;
}

typedef struct {
    int64_t of[DENSE_WORK_COUNT];
} lengths;

static lengths for_heevd(int64_t n, bool is_complex, bool wants_vectors) {
    int64_t square = croc_min(n * n, LONGEST);
    int64_t for_reduction = (is_complex ? n : 2 * n) + n * NB;
    if (n <= 1) {
        return (lengths){{1, 1, 1}};
    }
    if (!wants_vectors) {
        return (lengths){{for_reduction, n, 1}};
    }
    int64_t for_vectors = is_complex ? 2 * n + square : 1 + 6 * n + 2 * square;
    return (lengths){{croc_max(for_reduction, for_vectors), 1 + 5 * n + 2 * square, 3 + 5 * n}};
}

static lengths lengths_of(const croc_lapack_call *call) {
    int64_t m = call->m, n = call->n;
    int64_t order = call->side == CROC_SIDE_LEFT ? m : n, width = call->side == CROC_SIDE_LEFT ? n : m;
    bool is_on_device = call->arrays[CROC_LAPACK_A].place == CROC_ON_DEVICE;
    switch (call->routine) {
    case CROC_LAPACK_GEQRF:
        return (lengths){{n * NB}};
    case CROC_LAPACK_GEQRS:
    case CROC_LAPACK_GELS:
        return (lengths){{croc_max(n + croc_max(n, call->nrhs) * NB,
                                   is_on_device ? for_last_block(m, n, call->nrhs) : 2L * NB * NB)}};
    case CROC_LAPACK_UNMQR:
        return (lengths){{is_on_device ? for_last_block(order, call->k, width) : width * NB}};
    case CROC_LAPACK_HEEVD:
        return for_heevd(n, croc_types[call->type].is_complex, call->left_vectors != CROC_NO_VECTORS);
    case CROC_LAPACK_GESVD:
        return (lengths){{3 * croc_min(m, n) + (m + n) * NB}};
    default:
        return (lengths){{0}};
    }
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
    const croc_type types[] = {call->lapack.type, croc_real_type(call->lapack.type), CROC_I32};
    for (int work = DENSE_WORK; work < DENSE_WORK_COUNT; work++) {
        if (call->works[work] && dense_takes(call, DENSE_LENGTH + work) &&
            (call->lengths[work] || dense_is_query(call))) {
            int64_t length = croc_max(1, croc_min(lengths_of(&call->lapack).of[work], LONGEST));
            write_length((int32_t)length, types[work], call->works[work]);
        }
    }
}
