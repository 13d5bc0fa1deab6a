#include "reference.h"

#include "minmax.h"

const croc_blas_call reference_blank_call = {.batch_count = 1};

static unsigned flag(unsigned argument, bool is_bad) {
    return (unsigned)is_bad << argument;
}

/* Where the argument is in Fortran's list, from 1, or 0 if none of those in `arguments` is. */
static int first_position(const reference_routine *routine, unsigned arguments) {
    for (int i = 0; i < REFERENCE_MAX_ARGUMENTS && arguments; i++) {
        if (arguments >> routine->arguments[i] & 1) {
            return i + 1;
        }
    }
    return 0;
}

/* The same arguments in the transposed call. CBLAS exchanges the vectors of an update unless it is symmetric. */
static unsigned transposed(const reference_routine *routine, unsigned arguments) {
    croc_blas_routine kind = routine->routine;
    const struct {
        unsigned first, second;
        bool applies;
    } pairs[] = {
        {REFERENCE_M, REFERENCE_N, routine->checked >> REFERENCE_M & 1},
        {REFERENCE_KL, REFERENCE_KU, true},
        {REFERENCE_LD + CROC_A, REFERENCE_LD + CROC_B, kind == CROC_BLAS_GEMM || kind == CROC_BLAS_GEMMT},
        {REFERENCE_LD + CROC_X, REFERENCE_LD + CROC_Y,
         kind == CROC_BLAS_GER || (kind == CROC_BLAS_SYR2 && routine->traits & CROC_HERMITIAN_CALL)},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        unsigned pair = 1U << pairs[i].first | 1U << pairs[i].second;
        if (pairs[i].applies && arguments & pair && ~arguments & pair) {
            arguments ^= pair;
        }
    }
    return arguments;
}

int reference_transposed_position(const reference_routine *routine, int position) {
    unsigned own = position > 0 && position <= REFERENCE_MAX_ARGUMENTS ? 1U << routine->arguments[position - 1] : 0;
    unsigned other = transposed(routine, own);
    return other == own ? position : first_position(routine, other);
}

static bool is_operation(croc_operation operation) {
    return operation >= CROC_NO_TRANS && operation <= CROC_CONJ_TRANS;
}

static unsigned bad_options(const croc_blas_call *call) {
    return flag(REFERENCE_SIDE, call->side != CROC_SIDE_LEFT && call->side != CROC_SIDE_RIGHT) |
           flag(REFERENCE_UPLO, call->uplo != CROC_UPLO_LOWER && call->uplo != CROC_UPLO_UPPER) |
           flag(REFERENCE_TRANS, !is_operation(call->a.operation)) |
           flag(REFERENCE_TRANS_B, !is_operation(call->b.operation)) |
           flag(REFERENCE_DIAG, call->diag != CROC_DIAG_NON_UNIT && call->diag != CROC_DIAG_UNIT);
}

int reference_bad_option(const reference_routine *routine, const croc_blas_call *call) {
    return first_position(routine, bad_options(call) & routine->checked);
}

/* A complex rank-k update takes only its own kind of transpose. Row-major CBLAS passes on neither kind. */
static bool has_wrong_transpose(const croc_blas_call *call) {
    return (call->routine == CROC_BLAS_SYRK || call->routine == CROC_BLAS_SYR2K) &&
           croc_types[call->compute].is_complex && call->order != CROC_ROW_MAJOR &&
           call->a.operation == (call->traits & CROC_HERMITIAN_CALL ? CROC_TRANS : CROC_CONJ_TRANS);
}

static unsigned bad_numbers(const reference_routine *routine, const croc_blas_call *call) {
    unsigned bad = flag(REFERENCE_M, call->m < 0) | flag(REFERENCE_N, call->n < 0) | flag(REFERENCE_K, call->k < 0) |
                   flag(REFERENCE_KL, call->kl < 0) | flag(REFERENCE_KU, call->ku < 0) |
                   flag(REFERENCE_LD + CROC_X, call->x.inc == 0) | flag(REFERENCE_LD + CROC_Y, call->y.inc == 0);
    /* No operand has more rows. Finding its shape would be much of the cost of a small call on the host. */
    int64_t ample =
        croc_max(croc_max(call->m, call->n), call->k + call->kl + call->ku + !!(call->traits & CROC_BAND_CALL));
    for (croc_role role = CROC_A; role <= CROC_C; role++) {
        if (routine->checked >> (REFERENCE_LD + role) & 1 && call->operands[role].ld < croc_max(ample, 1)) {
            const croc_blas_shape shape = croc_blas_shape_of(call, role);
            int64_t ld = call->operands[role].ld;
            bad |=
                flag(REFERENCE_LD + role, ld < 1 || ld < (shape.storage ? shape.below + shape.above + 1 : shape.rows));
        }
    }
    return bad;
}

/* The arguments are tested in their order, and Level 1 tests none. */
int reference_bad_argument(const reference_routine *routine, const croc_blas_call *call) {
    if (call->routine < CROC_BLAS_LEVEL_2) {
        return 0;
    }
    unsigned bad = (bad_options(call) | flag(REFERENCE_TRANS, has_wrong_transpose(call)) | bad_numbers(routine, call)) &
                   routine->checked;
    return first_position(routine, bad && call->order == CROC_ROW_MAJOR ? transposed(routine, bad) : bad);
}

bool reference_changes_nothing(const reference_routine *routine, const croc_blas_call *call) {
    if ((routine->checked >> REFERENCE_M & 1 && call->m == 0) ||
        (routine->checked >> REFERENCE_N & 1 && call->n <= 0)) {
        return true;
    }
    switch (call->routine) {
    case CROC_BLAS_SCAL:
        return call->x.inc <= 0 || croc_value_is_one(&call->alpha, call->compute);
    case CROC_BLAS_ASUM:
    case CROC_BLAS_IAMAX:
    case CROC_BLAS_IAMIN:
        return call->x.inc <= 0;
    case CROC_BLAS_AXPY:
    case CROC_BLAS_GER:
    case CROC_BLAS_SYR:
    case CROC_BLAS_SYR2:
        return croc_value_is_zero(&call->alpha, call->compute);
    default:
        return croc_blas_has_beta(call->routine) && !croc_blas_multiplies(call) &&
               croc_value_is_one(&call->beta, call->compute);
    }
}
