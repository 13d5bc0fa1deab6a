/* The first bad argument in the prototype's order is the one reported, as in LAPACK. */
#include "call.h"

static uint64_t flag(int argument, bool is_bad) {
    return (uint64_t)is_bad << argument;
}

/* clang-format off */
#define TRANSPOSES {{MagmaNoTrans, CROC_NO_TRANS}, {MagmaTrans, CROC_TRANS}, {MagmaConjTrans, CROC_CONJ_TRANS}}
#define SVD_JOBS {{MagmaNoVec, CROC_NO_VECTORS}, {MagmaSomeVec, CROC_SOME_VECTORS}, {MagmaAllVec, CROC_ALL_VECTORS}, \
                  {MagmaOverwriteVec, CROC_VECTORS_TO_A}}
/* clang-format on */

unsigned dense_option(dense_call *call, dense_argument option, unsigned given) {
    enum { MOST_CHOICES = 4 };
    static const struct {
        unsigned given, lowered;
    } choices[DENSE_M][MOST_CHOICES] = {
        [DENSE_SIDE] = {{MagmaLeft, CROC_SIDE_LEFT}, {MagmaRight, CROC_SIDE_RIGHT}},
        [DENSE_UPLO] = {{MagmaUpper, CROC_UPLO_UPPER}, {MagmaLower, CROC_UPLO_LOWER}},
        [DENSE_PART] = {{MagmaUpper, CROC_UPLO_UPPER}, {MagmaLower, CROC_UPLO_LOWER}, {MagmaFull, CROC_NO_UPLO}},
        [DENSE_TRANS] = TRANSPOSES,
        [DENSE_TRANS_B] = TRANSPOSES,
        [DENSE_DIAG] = {{MagmaNonUnit, CROC_DIAG_NON_UNIT}, {MagmaUnit, CROC_DIAG_UNIT}},
        [DENSE_NORM] = {{MagmaMaxNorm, CROC_LAPACK_MAX},
                        {MagmaOneNorm, CROC_LAPACK_ONE},
                        {MagmaInfNorm, CROC_LAPACK_INFINITY},
                        {MagmaFrobeniusNorm, CROC_LAPACK_FROBENIUS}},
        [DENSE_JOB] = {{MagmaNoVec, CROC_NO_VECTORS}, {MagmaVec, CROC_VECTORS_TO_A}},
        [DENSE_JOB_U] = SVD_JOBS,
        [DENSE_JOB_VT] = SVD_JOBS};
    for (int i = 0; i < MOST_CHOICES && choices[option][i].given; i++) {
        if (choices[option][i].given == given) {
            return choices[option][i].lowered;
        }
    }
    call->bad_options |= flag((int)option, true);
    return 0;
}

int32_t dense_blame(const dense_call *call, uint64_t arguments) {
    for (int32_t i = 0; i < DENSE_MAX_ARGUMENTS; i++) {
        if (call->routine->arguments[i] && arguments >> call->routine->arguments[i] & 1) {
            return -(i + 1);
        }
    }
    return 0;
}

bool dense_is_query(const dense_call *call) {
    const int32_t *lengths = call->lengths;
    return lengths[DENSE_WORK] == -1 || lengths[DENSE_REAL_WORK] == -1 || lengths[DENSE_INTEGER_WORK] == -1;
}

bool dense_is_empty(const dense_call *call) {
    return (dense_takes(call, DENSE_M) && call->lapack.m <= 0) || (dense_takes(call, DENSE_N) && call->lapack.n <= 0);
}

static uint64_t bad_arrays(const dense_call *call) {
    const croc_lapack_call *lapack = &call->lapack;
    bool runs = !dense_is_query(call) && lapack->batch_count > 0;
    bool needs_data = runs && !dense_is_empty(call);
    uint64_t bad = flag(DENSE_VALUES, needs_data && !lapack->values) | flag(DENSE_ITERATIONS, !lapack->iterations);
    for (croc_lapack_role role = CROC_LAPACK_A; role < CROC_LAPACK_ROLE_COUNT; role++) {
        const croc_lapack_array *array = &lapack->arrays[role];
        bool is_needed = (role == CROC_LAPACK_INFOS ? runs : needs_data) && croc_lapack_touches(lapack, role);
        bad |= flag(DENSE_LD + (int)role, array->ld < 1 || array->ld < croc_lapack_shape_of(lapack, role).rows) |
               flag(DENSE_ARRAY + (int)role, is_needed && !array->pointer);
    }
    for (int size = 0; size < CROC_VBATCHED_COUNT; size++) {
        bad |= flag(DENSE_SIZES + size, runs && !lapack->sizes[size]);
    }
    return bad;
}

/* A pivot outside the matrix would make the device write outside it. Rows count from 1. */
static uint64_t bad_pivots(const croc_lapack_call *call, int64_t first, int64_t last, int64_t increment, int64_t most) {
    const croc_lapack_array *array = &call->arrays[CROC_LAPACK_PIVOTS];
    const int32_t *pivots = array->place == CROC_ON_HOST ? array->pointer : NULL;
    bool is_bad = false;
    for (int64_t row = first; pivots && increment > 0 && row > 0 && row <= last; row++) {
        is_bad |= pivots[(row - 1) * increment] < 1 || pivots[(row - 1) * increment] > most;
    }
    return flag(DENSE_ARRAY + CROC_LAPACK_PIVOTS, is_bad);
}

/* What the shapes do not show. */
static uint64_t bad_for_routine(const croc_lapack_call *call) {
    switch (call->routine) {
    case CROC_LAPACK_GETRS:
    case CROC_LAPACK_GETRI:
        return bad_pivots(call, 1, call->n, 1, call->n);
    case CROC_LAPACK_GEQRS:
    case CROC_LAPACK_GELS:
    case CROC_LAPACK_UNGQR:
        return flag(DENSE_TRANS, call->trans != CROC_NO_TRANS) | flag(DENSE_N, call->n > call->m) |
               flag(DENSE_K, call->k > call->n);
    case CROC_LAPACK_UNMQR:
        return flag(DENSE_TRANS, call->trans == CROC_TRANS && croc_types[call->type].is_complex) |
               flag(DENSE_K, call->k > croc_lapack_shape_of(call, CROC_LAPACK_A).rows);
    case CROC_LAPACK_GESVD:
        return flag(DENSE_JOB_VT, call->left_vectors == CROC_VECTORS_TO_A && call->right_vectors == CROC_VECTORS_TO_A);
    case CROC_LAPACK_LANHE:
        return flag(DENSE_NORM, call->norm == CROC_LAPACK_FROBENIUS);
    case CROC_LAPACK_LASWP:
        return flag(DENSE_ROW, call->row < 1) | flag(DENSE_LAST_ROW, call->last_row < 1) |
               flag(DENSE_ROW_STRIDE, call->row_stride < 1) | flag(DENSE_COLUMN_STRIDE, call->column_stride < 1) |
               bad_pivots(call, call->row, call->last_row, call->arrays[CROC_LAPACK_PIVOTS].ld, INT32_MAX);
    case CROC_LAPACK_SET_POINTER:
        return flag(DENSE_ARRAY + CROC_LAPACK_B, call->batch_count > 0 && !call->arrays[CROC_LAPACK_B].pointer);
    default:
        return 0;
    }
}

int32_t dense_check(const dense_call *call) {
    const croc_lapack_call *lapack = &call->lapack;
    uint64_t bad = flag(DENSE_M, lapack->m < 0) | flag(DENSE_N, lapack->n < 0) | flag(DENSE_K, lapack->k < 0) |
                   flag(DENSE_NRHS, lapack->nrhs < 0) | flag(DENSE_BATCHES, lapack->batch_count < 0);
    for (int work = DENSE_WORK; work < DENSE_WORK_COUNT && !dense_is_query(call); work++) {
        bad |= flag(DENSE_LENGTH + work, call->lengths[work] < (dense_is_empty(call) ? 0 : 1));
    }
    return dense_blame(call, bad | call->bad_options | bad_arrays(call) | bad_for_routine(lapack));
}
