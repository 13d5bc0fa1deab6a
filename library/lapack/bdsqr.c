/* The tests for splitting and for the zero shift are from J. Demmel and W. Kahan, "Accurate singular values of
 * bidiagonal matrices", SIAM J. Sci. Stat. Comput. 11 (1990), as LAPACK's bdsqr applies them. */
#include "bdsqr.h"

#include "givens_sweeps.h"
#include "secular.h"
#include "stedc.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_SWEEPS_A_VALUE = 30,       /* about 2 are usual */
    SHIFTED_CONDITION_PER_ROW = 100 /* past this, a shift would swamp the least value */
};

/* The change that dropping an off-diagonal element may make in any value, relative to it. */
static const double tolerance = 8 * DBL_EPSILON;

/* A block with no negligible off-diagonal element, from the end at which its sweeps start. Read from its last row back,
 * the transpose is upper bidiagonal too, so one way of sweeping serves both directions, with the sides exchanged. */
typedef struct {
    croc_sweep_range path;
    double *diagonal, *off_diagonals; /* at the start */
    int32_t left, right;              /* sides */
} unreduced_block;

static unreduced_block block_of(const croc_band_problem *problem, int64_t first, int64_t last, bool is_upward) {
    return is_upward
               ? (unreduced_block){{last, last - first + 1, -1},
                                   problem->diagonal + last,
                                   problem->off_diagonals + last - 1,
                                   1,
                                   0}
               : (unreduced_block){
                     {first, last - first + 1, 1}, problem->diagonal + first, problem->off_diagonals + first, 0, 1};
}

static double *diagonal_at(const unreduced_block *c, int64_t i) {
    return c->diagonal + i * c->path.direction;
}

static double *off_diagonal_at(const unreduced_block *c, int64_t i) {
    return c->off_diagonals + i * c->path.direction;
}

static croc_rotation rotation_at_any_scale(double x, double y, double *length) {
    if (y == 0) {
        *length = x;
        return (croc_rotation){.cosine = 1};
    }
    int exponent = ilogb(fmax(fabs(x), fabs(y)));
    x = ldexp(x, -exponent);
    y = ldexp(y, -exponent);
    double scaled = sqrt(x * x + y * y);
    *length = ldexp(scaled, exponent);
    return (croc_rotation){x / scaled, y / scaled};
}

/* The rotation that takes (x, y) to (length, 0). */
static inline croc_rotation rotation_of(double x, double y, double *length) {
    double squares = x * x + y * y;
    if (squares < DBL_MIN / DBL_EPSILON || squares > DBL_MAX) {
        return rotation_at_any_scale(x, y, length);
    }
    double root = sqrt(squares);
    *length = root;
    return (croc_rotation){x / root, y / root};
}

/* It subtracts nothing, so every element keeps its relative accuracy. */
static void sweep_without_shift(const unreduced_block *c, const croc_sweep *sweep) {
    int64_t last = c->path.count - 1;
    croc_rotation right = {.cosine = 1}, left = {.cosine = 1};
    for (int64_t i = 0; i < last; i++) {
        double length = 0;
        right = rotation_of(*diagonal_at(c, i) * right.cosine, *off_diagonal_at(c, i), &length);
        if (i > 0) {
            *off_diagonal_at(c, i - 1) = left.sine * length;
        }
        left = rotation_of(left.cosine * length, *diagonal_at(c, i + 1) * right.sine, diagonal_at(c, i));
        croc_record_rotation(sweep, c->right, i, right);
        croc_record_rotation(sweep, c->left, i, left);
    }
    double rest = *diagonal_at(c, last) * right.cosine;
    *diagonal_at(c, last) = rest * left.cosine;
    *off_diagonal_at(c, last - 1) = rest * left.sine;
}

static void sweep_with_shift(const unreduced_block *c, double shift, const croc_sweep *sweep) {
    int64_t last = c->path.count - 1;
    double diagonal = *c->diagonal, off_diagonal = *c->off_diagonals;
    double head = (fabs(diagonal) - shift) * (copysign(1, diagonal) + shift / diagonal), bulge = off_diagonal;
    double unused = 0;
    for (int64_t i = 0; i < last; i++) {
        double next = *diagonal_at(c, i + 1), beyond = i + 1 < last ? *off_diagonal_at(c, i + 1) : 0;
        const croc_rotation right = rotation_of(head, bulge, i > 0 ? off_diagonal_at(c, i - 1) : &unused);
        const croc_rotation left =
            rotation_of(right.cosine * diagonal + right.sine * off_diagonal, right.sine * next, diagonal_at(c, i));
        double upper = right.cosine * off_diagonal - right.sine * diagonal, lower = right.cosine * next;
        head = left.cosine * upper + left.sine * lower;
        diagonal = left.cosine * lower - left.sine * upper;
        bulge = left.sine * beyond;
        off_diagonal = left.cosine * beyond;
        croc_record_rotation(sweep, c->right, i, right);
        croc_record_rotation(sweep, c->left, i, left);
    }
    *diagonal_at(c, last) = diagonal;
    *off_diagonal_at(c, last - 1) = head;
}

static croc_svd_2x2 last_square_of(const unreduced_block *c) {
    int64_t i = c->path.count - 2;
    return croc_lapack_lasv2(*diagonal_at(c, i), *off_diagonal_at(c, i), *diagonal_at(c, i + 1));
}

static void solve_two_rows(const unreduced_block *c, const croc_sweep *sweep) {
    const croc_svd_2x2 solved = last_square_of(c);
    *diagonal_at(c, 0) = solved.larger;
    *diagonal_at(c, 1) = solved.smaller;
    *c->off_diagonals = 0;
    croc_record_rotation(sweep, c->right, 0, solved.right);
    croc_record_rotation(sweep, c->left, 0, solved.left);
}

/* Drops an off-diagonal element that is negligible beside the block before or after it, and returns whether there was
 * one. Otherwise it estimates the block's condition. `inverse_norm` is the 1-norm of a column of the inverse. */
static bool split(const unreduced_block *c, double *condition) {
    int64_t last = c->path.count - 1;
    if (fabs(*off_diagonal_at(c, last - 1)) <= tolerance * fabs(*diagonal_at(c, last))) {
        *off_diagonal_at(c, last - 1) = 0;
        return true;
    }
    double largest = fabs(*c->diagonal), inverse_norm = 1 / largest, largest_inverse = inverse_norm;
    for (int64_t i = 0; i < last; i++) {
        double off_diagonal = fabs(*off_diagonal_at(c, i)), next = fabs(*diagonal_at(c, i + 1));
        if (off_diagonal * inverse_norm <= tolerance) {
            *off_diagonal_at(c, i) = 0;
            return true;
        }
        inverse_norm = (1 + off_diagonal * inverse_norm) * (1 / next);
        largest_inverse = inverse_norm > largest_inverse ? inverse_norm : largest_inverse;
        double larger = off_diagonal > next ? off_diagonal : next;
        largest = larger > largest ? larger : largest;
    }
    *condition = largest * largest_inverse;
    return false;
}

static croc_result advance(croc_sweeps *sweeps, const unreduced_block *c) {
    double condition = 0;
    if (c->path.count > 2 && split(c, &condition)) {
        return CROC_OK;
    }
    croc_sweep sweep;
    croc_result result = croc_begin_sweep(sweeps, c->path, &sweep);
    double shift = fabs(last_square_of(c).smaller);
    if (c->path.count == 2) {
        solve_two_rows(c, &sweep);
    } else if (condition < SHIFTED_CONDITION_PER_ROW * (double)sweeps->vectors.rows &&
               shift > sqrt(DBL_EPSILON) * fabs(*c->diagonal)) {
        sweep_with_shift(c, shift, &sweep);
    } else {
        sweep_without_shift(c, &sweep);
    }
    return result;
}

/* What is negligible beside the least value, or lost to underflow. */
static double threshold_of(const croc_band_problem *problem) {
    double bound = fabs(*problem->diagonal), least = bound, order = (double)problem->order;
    for (int64_t i = 1; i < problem->order && least > 0; i++) {
        bound = fabs(problem->diagonal[i]) * (bound / (bound + fabs(problem->off_diagonals[i - 1])));
        least = fmin(least, bound);
    }
    return fmax(tolerance * least / sqrt(order), order * order * DBL_MIN);
}

static croc_result diagonalize(croc_sweeps *sweeps, const croc_band_problem *problem, int32_t *info) {
    double threshold = threshold_of(problem);
    int64_t last = problem->order - 1, turned_from = problem->order;
    int64_t rows_left = MOST_SWEEPS_A_VALUE * problem->order * problem->order;
    bool is_upward = false;
    croc_result result = CROC_OK;
    while (last > 0 && rows_left > 0 && !result) {
        int64_t first = last;
        while (first > 0 && fabs(problem->off_diagonals[first - 1]) > threshold) {
            first--;
        }
        if (first == last) {
            last--;
            continue;
        }
        /* A graded block converges if it is swept from its large end. Its parts keep that direction. */
        if (last < turned_from) {
            is_upward = fabs(problem->diagonal[first]) < fabs(problem->diagonal[last]);
        }
        turned_from = first;
        const unreduced_block c = block_of(problem, first, last, is_upward);
        result = advance(sweeps, &c);
        rows_left -= c.path.count;
    }
    *info = last > 0;
    return result;
}

/* Sorts the values and makes them positive, with the right vectors taking their signs. */
static croc_result deliver(const croc_sweeps *sweeps, const croc_band_problem *problem, const croc_matrix vectors[2],
                           croc_merged_column *columns) {
    double *values = problem->diagonal, *keys = problem->off_diagonals;
    for (int64_t i = 0; i < problem->order; i++) {
        keys[i] = -fabs(values[i]);
    }
    croc_sort_columns(keys, (int32_t)problem->order, columns);
    croc_result result = CROC_OK;
    croc_matrix from = sweeps->vectors;
    for (int32_t side = sweeps->first_side; side < sweeps->first_side + sweeps->sides && !result; side++) {
        for (int64_t i = 0; i < problem->order; i++) {
            columns[i].is_negated = side && values[columns[i].source] < 0;
        }
        const croc_matrix to = side ? croc_matrix_transposed(vectors[side]) : vectors[side];
        result = croc_place_columns(sweeps->context, &from, columns, &to);
        croc_view_advance(&from.view, 0, 0, 1);
    }
    for (int64_t i = 0; i < problem->order; i++) {
        values[i] = -columns[i].pole;
    }
    return result;
}

croc_result croc_bdsqr(croc_context *context, const croc_band_problem *problem, const croc_matrix vectors[2],
                       int32_t *info) {
    croc_merged_column *columns = malloc((size_t)problem->order * sizeof *columns);
    if (!columns) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    bool wants_left = vectors[0].columns, wants_right = vectors[1].rows;
    croc_sweeps sweeps;
    croc_result result = croc_open_sweeps(context, problem->order, !wants_left, wants_left + wants_right, &sweeps);
    result = result ? result : diagonalize(&sweeps, problem, info);
    result = result || *info ? result : croc_apply_sweeps(&sweeps);
    result = result || *info ? result : deliver(&sweeps, problem, vectors, columns);
    free(columns);
    return croc_close_sweeps(&sweeps, result);
}
