#include "checks.h"

#include "errors.h"
#include "operands.h"

/* Where the argument is in Fortran's list, from 1, or 0 if none of those in `arguments` is. */
static int first_position(const netlib_routine *routine, unsigned arguments) {
    for (int i = 0; i < NETLIB_MAX_ARGUMENTS; i++) {
        if (arguments >> routine->arguments[i] & 1) {
            return i + 1;
        }
    }
    return 0;
}

/* The vectors of an update change places in its transpose, which matters unless it is symmetric. */
static bool exchanges_vectors(const netlib_routine *routine) {
    return routine->kind == NETLIB_GER || (routine->kind == NETLIB_SYR2 && routine->traits & CROC_HERMITIAN_CALL);
}

int netlib_row_major_position(const netlib_routine *routine, int position) {
    const struct {
        unsigned first, second;
        bool applies;
    } pairs[] = {
        {NETLIB_M, NETLIB_N, routine->checked >> NETLIB_M & 1},
        {NETLIB_KL, NETLIB_KU, true},
        {NETLIB_STEP + NETLIB_A, NETLIB_STEP + NETLIB_B, routine->kind == NETLIB_GEMM},
        {NETLIB_STEP + NETLIB_X, NETLIB_STEP + NETLIB_Y, exchanges_vectors(routine)},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs && position > 0 && position <= NETLIB_MAX_ARGUMENTS; i++) {
        unsigned pair = 1U << pairs[i].first | 1U << pairs[i].second;
        unsigned own = 1U << routine->arguments[position - 1];
        if (pairs[i].applies && pair & own) {
            return first_position(routine, pair ^ own);
        }
    }
    return position;
}

static char other_of(char letter, char first, char second) {
    return letter == first ? second : first;
}

static void exchange(int *first, int *second) {
    int kept = *first;
    *first = *second;
    *second = kept;
}

static void exchange_arrays(netlib_call *call, netlib_role first, netlib_role second) {
    void *kept = call->arrays[first];
    call->arrays[first] = call->arrays[second];
    call->arrays[second] = kept;
    exchange(&call->steps[first], &call->steps[second]);
}

static void transpose(netlib_call *call) {
    const netlib_routine *routine = call->routine;
    bool is_hermitian = routine->traits & CROC_HERMITIAN_CALL;
    char trans = call->trans;
    if (routine->checked >> NETLIB_M & 1) {
        exchange(&call->m, &call->n);
        exchange(&call->kl, &call->ku);
    }
    if (call->side) {
        call->side = other_of(call->side, 'L', 'R');
    }
    if (call->uplo) {
        call->uplo = other_of(call->uplo, 'L', 'U');
    }
    if (routine->kind == NETLIB_GEMM) {
        exchange_arrays(call, NETLIB_A, NETLIB_B);
        call->trans = call->trans_b;
        call->trans_b = trans;
    } else if (trans && !call->side) {
        call->trans = other_of(trans, 'N', is_hermitian ? 'C' : 'T');
    }
    if (exchanges_vectors(routine)) {
        exchange_arrays(call, NETLIB_X, NETLIB_Y);
    }
    if (routine->kind < NETLIB_LEVEL_3) {
        call->is_conjugated = trans == 'C' || is_hermitian || routine->traits & CROC_CONJUGATE_CALL;
    } else if (routine->kind == NETLIB_SYR2K && is_hermitian) {
        call->alpha = netlib_conjugate(call->alpha, routine->type);
    }
}

static unsigned flag(netlib_argument argument, bool is_bad) {
    return (unsigned)is_bad << argument;
}

static bool is_operation(char trans) {
    return trans == 'N' || trans == 'T' || trans == 'C';
}

static unsigned bad_letters(const netlib_call *call) {
    return flag(NETLIB_SIDE, call->side != 'L' && call->side != 'R') |
           flag(NETLIB_UPLO, call->uplo != 'L' && call->uplo != 'U') | flag(NETLIB_TRANS, !is_operation(call->trans)) |
           flag(NETLIB_TRANS_B, !is_operation(call->trans_b)) |
           flag(NETLIB_DIAG, call->diag != 'N' && call->diag != 'U');
}

/* A complex rank-k update takes only its own kind of transpose. */
static bool has_wrong_transpose(const netlib_call *call) {
    const netlib_routine *routine = call->routine;
    return (routine->kind == NETLIB_SYRK || routine->kind == NETLIB_SYR2K) && croc_types[routine->type].is_complex &&
           call->trans == (routine->traits & CROC_HERMITIAN_CALL ? 'T' : 'C');
}

static unsigned bad_numbers(const netlib_call *call) {
    unsigned bad = flag(NETLIB_M, call->m < 0) | flag(NETLIB_N, call->n < 0) | flag(NETLIB_K, call->k < 0) |
                   flag(NETLIB_KL, call->kl < 0) | flag(NETLIB_KU, call->ku < 0) |
                   flag(NETLIB_STEP + NETLIB_X, call->steps[NETLIB_X] == 0) |
                   flag(NETLIB_STEP + NETLIB_Y, call->steps[NETLIB_Y] == 0);
    for (netlib_role role = NETLIB_A; role <= NETLIB_C; role++) {
        if (call->routine->roles >> role & 1) {
            int step = call->steps[role];
            bad |= flag(NETLIB_STEP + role, step < 1 || step < netlib_extents_of(call, role).rows);
        }
    }
    return bad;
}

/* Netlib tests the arguments in their order, and Level 1 tests none. CBLAS tests its enums itself, and leaves the rest
 * to the Fortran routine that it calls. */
bool netlib_check(netlib_call *call) {
    const netlib_routine *routine = call->routine;
    if (routine->kind < NETLIB_LEVEL_2) {
        return true;
    }
    unsigned bad = bad_letters(call) & routine->checked;
    bool is_row_major = call->layout == NETLIB_ROW_MAJOR;
    bool has_bad_layout = !is_row_major && call->layout != NETLIB_COLUMN_MAJOR;
    if (call->is_cblas && (has_bad_layout || bad)) {
        netlib_report_enum(routine, has_bad_layout ? 1 : first_position(routine, bad) + 1, is_row_major);
        return false;
    }
    if (is_row_major) {
        transpose(call);
    }
    bad |= (flag(NETLIB_TRANS, has_wrong_transpose(call)) | bad_numbers(call)) & routine->checked;
    if (bad) {
        netlib_report(call, first_position(routine, bad));
    }
    return !bad;
}

bool netlib_changes_nothing(const netlib_call *call) {
    const netlib_routine *routine = call->routine;
    if ((routine->checked >> NETLIB_M & 1 && call->m == 0) || (routine->checked >> NETLIB_N & 1 && call->n <= 0)) {
        return true;
    }
    switch (routine->kind) {
    case NETLIB_SCAL:
        return call->steps[NETLIB_X] <= 0 || netlib_is_one(call->alpha, routine->type);
    case NETLIB_ASUM:
    case NETLIB_IAMAX:
        return call->steps[NETLIB_X] <= 0;
    case NETLIB_AXPY:
    case NETLIB_GER:
    case NETLIB_SYR:
    case NETLIB_SYR2:
        return netlib_is_zero(call->alpha, routine->type);
    default:
        return netlib_has_beta(routine) && !netlib_multiplies(call) && netlib_is_one(call->beta, routine->type);
    }
}
