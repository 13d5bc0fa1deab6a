/* The first bad argument in the prototype's order is the one reported, as in LAPACK. */
#include "kind.h"

static int64_t vectors_of(int32_t job, int64_t all, int64_t some) {
    return job == MagmaAllVec ? all : job == MagmaSomeVec ? some : 0;
}

int64_t dense_extent_of(const dense_call *call, int extent) {
    const int32_t *numbers = call->numbers;
    if (extent < DENSE_ONE) {
        return numbers[extent];
    }
    int64_t m = numbers[DENSE_M];
    int64_t n = numbers[DENSE_N];
    int64_t k = numbers[DENSE_K];
    int64_t least = m < n ? m : n;
    int64_t swaps = (int64_t)numbers[DENSE_LAST_ROW] - numbers[DENSE_ROW] + 1;
    bool is_a_plain = numbers[DENSE_TRANS] == MagmaNoTrans;
    bool is_b_plain = numbers[DENSE_TRANS_B] == MagmaNoTrans;
    const int64_t derived[] = {[0] = 1,
                               [DENSE_LEAST - DENSE_ONE] = least,
                               [DENSE_ORDER - DENSE_ONE] = numbers[DENSE_SIDE] == MagmaLeft ? m : n,
                               [DENSE_SWAPS - DENSE_ONE] = swaps > 0 ? swaps : 0,
                               [DENSE_A_ROWS - DENSE_ONE] = is_a_plain ? m : k,
                               [DENSE_A_COLUMNS - DENSE_ONE] = is_a_plain ? k : m,
                               [DENSE_B_ROWS - DENSE_ONE] = is_b_plain ? k : n,
                               [DENSE_B_COLUMNS - DENSE_ONE] = is_b_plain ? n : k,
                               [DENSE_U_ROWS - DENSE_ONE] = vectors_of(numbers[DENSE_JOB_U], m, m),
                               [DENSE_U_COLUMNS - DENSE_ONE] = vectors_of(numbers[DENSE_JOB_U], m, least),
                               [DENSE_VT_ROWS - DENSE_ONE] = vectors_of(numbers[DENSE_JOB_VT], n, least),
                               [DENSE_VT_COLUMNS - DENSE_ONE] = vectors_of(numbers[DENSE_JOB_VT], n, n)};
    return derived[extent - DENSE_ONE];
}

int32_t dense_first_position(const dense_routine *routine, uint64_t arguments) {
    for (int32_t i = 0; i < DENSE_MAX_ARGUMENTS; i++) {
        if (routine->arguments[i] && arguments >> routine->arguments[i] & 1) {
            return i + 1;
        }
    }
    return 0;
}

bool dense_is_query(const dense_call *call) {
    const int32_t *lengths = call->numbers + DENSE_LENGTH;
    return lengths[DENSE_WORK] == -1 || lengths[DENSE_REAL_WORK] == -1 || lengths[DENSE_INTEGER_WORK] == -1;
}

bool dense_is_empty(const dense_call *call) {
    return (dense_takes(call, DENSE_M) && call->numbers[DENSE_M] <= 0) ||
           (dense_takes(call, DENSE_N) && call->numbers[DENSE_N] <= 0);
}

static uint64_t bad_options(const dense_call *call) {
    enum { MOST_CHOICES = 4 };
    static const int32_t choices[DENSE_M][MOST_CHOICES] = {
        [DENSE_SIDE] = {MagmaLeft, MagmaRight},
        [DENSE_UPLO] = {MagmaUpper, MagmaLower},
        [DENSE_PART] = {MagmaUpper, MagmaLower, MagmaFull},
        [DENSE_TRANS] = {MagmaNoTrans, MagmaTrans, MagmaConjTrans},
        [DENSE_TRANS_B] = {MagmaNoTrans, MagmaTrans, MagmaConjTrans},
        [DENSE_DIAG] = {MagmaNonUnit, MagmaUnit},
        [DENSE_NORM] = {MagmaMaxNorm, MagmaOneNorm, MagmaInfNorm, MagmaFrobeniusNorm},
        [DENSE_JOB] = {MagmaNoVec, MagmaVec},
        [DENSE_JOB_U] = {MagmaNoVec, MagmaSomeVec, MagmaAllVec, MagmaOverwriteVec},
        [DENSE_JOB_VT] = {MagmaNoVec, MagmaSomeVec, MagmaAllVec, MagmaOverwriteVec}};
    uint64_t bad = 0;
    for (int option = DENSE_SIDE; option < DENSE_M; option++) {
        bool is_known = false;
        for (int i = 0; i < MOST_CHOICES && choices[option][i]; i++) {
            is_known |= call->numbers[option] == choices[option][i];
        }
        bad |= dense_flag(option, !is_known);
    }
    return bad;
}

static bool is_input_unread(const dense_call *call, dense_access access) {
    croc_type type = call->routine->type;
    return call->routine->trait == DENSE_SCALES && access == DENSE_READS &&
           croc_value_is_zero(&(croc_value){call->alpha, .type = type}, type);
}

static uint64_t bad_arrays(const dense_call *call) {
    bool runs = !dense_is_query(call) && (!dense_takes(call, DENSE_BATCHES) || call->numbers[DENSE_BATCHES] > 0);
    bool needs_data = runs && !dense_is_empty(call);
    uint64_t bad =
        dense_flag(DENSE_VALUES, needs_data && !call->values) | dense_flag(DENSE_ITERATIONS, !call->iterations);
    for (int role = DENSE_A; role < DENSE_ROLE_COUNT; role++) {
        const dense_shape *shape = &call->routine->kind->shapes[role];
        int64_t rows = dense_extent_of(call, shape->rows);
        int32_t ld = call->numbers[DENSE_LD + role];
        bool is_needed = (role == DENSE_INFOS ? runs : needs_data) && rows > 0 &&
                         dense_extent_of(call, shape->columns) > 0 && !is_input_unread(call, shape->access);
        bad |= dense_flag(DENSE_LD + role, ld < 1 || ld < rows) |
               dense_flag(DENSE_ARRAY + role, is_needed && !call->arrays[role]);
    }
    for (int size = 0; size < CROC_VBATCHED_COUNT; size++) {
        bad |= dense_flag(DENSE_SIZES + size, runs && !call->sizes[size]);
    }
    return bad;
}

int32_t dense_check(const dense_call *call) {
    const dense_routine *routine = call->routine;
    uint64_t bad = bad_options(call) | bad_arrays(call);
    for (int count = DENSE_M; count <= DENSE_BATCHES; count++) {
        bad |= dense_flag(count, call->numbers[count] < 0);
    }
    for (int length = DENSE_LENGTH; length < DENSE_LD && !dense_is_query(call); length++) {
        bad |= dense_flag(length, call->numbers[length] < (dense_is_empty(call) ? 0 : 1));
    }
    return -dense_first_position(routine, bad | (routine->kind->find_bad ? routine->kind->find_bad(call) : 0));
}
