/* Both reductions are blocked as LAPACK's latrd and labrd are, and take the same steps for each reflector. */
#include "hetrd_gebrd.h"

#include "auxiliary.h"
#include "level2.h"
#include "portable.h"
#include "spectral_args.h"

/* Steps start at a multiple of this row, with zeros above the pivot, since gemv is fastest on aligned columns. */
enum { ALIGNED_ROWS = 16 };

/* The columns of the workspace. The partial results of a launch fit in one. */
enum {
    LEFT_PANEL,
    RIGHT_PANEL = LEFT_PANEL + CROC_REDUCTION_TERMS,
    CURRENT = RIGHT_PANEL + CROC_REDUCTION_TERMS,
    W_VECTOR,
    SQUARES,
    DOTS,
    W_DOTS,
    PRODUCT /* and its further parts */
};

/* The matrix whose columns are reflected: A, or for its rows A^H. */
typedef struct {
    croc_matrix a;
    int64_t own, other; /* where its panels are in the workspace */
    int64_t shift;      /* from the diagonal down to the pivot, and so the column of `bands` that gets beta */
    croc_matrix tau;
} side;

typedef struct {
    croc_context *context;
    croc_matrix work, bands;
    croc_scratch scratch;
    croc_reduction_args args;
} reduction;

static uint64_t address_in(const croc_matrix *matrix, int64_t row, int64_t column) {
    croc_view view = croc_matrix_view(matrix);
    croc_view_advance(&view, row, column, 0);
    return view.at.base + (uint64_t)view.at.offset;
}

static int64_t aligned(int64_t row) {
    return row - row % ALIGNED_ROWS;
}

/* The caller returns the scratch, after a failure too. */
static croc_result start(croc_context *context, const croc_matrix *a, const croc_matrix *bands, reduction *r) {
    *r = (reduction){context, .bands = *bands};
    int64_t rows = croc_round_up(a->rows, CROC_REDUCTION_ROWS);
    croc_result result = croc_take_matrix(context, 1, a->view.type, rows, PRODUCT + 1 + rows / CROC_REDUCTION_TERMS,
                                          &r->work, &r->scratch);
    r->args = (croc_reduction_args){.current = address_in(&r->work, 0, CURRENT),
                                    .product = address_in(&r->work, 0, PRODUCT),
                                    .w_vector = address_in(&r->work, 0, W_VECTOR),
                                    .squares = address_in(&r->work, 0, SQUARES),
                                    .dots = address_in(&r->work, 0, DOTS),
                                    .w_dots = address_in(&r->work, 0, W_DOTS),
                                    .panel_ld = r->work.view.at.column_stride / r->work.view.at.row_stride,
                                    .is_hermitian = a->mirror == CROC_HERMITIAN};
    return result;
}

static croc_result launch(reduction *r, const croc_portable *kernel, int64_t first, int64_t end, bool has_tiles) {
    croc_reduction_args *args = &r->args;
    args->top = (int32_t)aligned(first);
    args->first = (int32_t)first;
    args->end = (int32_t)end;
    int64_t items = croc_ceil(end - args->top, CROC_REDUCTION_ROWS);
    int64_t tiles = has_tiles ? items * (items + 1) / 2 * (CROC_REDUCTION_ROWS / CROC_REDUCTION_TERMS) : 0;
    croc_result result =
        croc_portable_launch(&r->context->queue, kernel, args->a.type, &args->grid, sizeof *args, items + tiles, 1);
    args->earlier_items = (uint32_t)items;
    return result;
}

static croc_result update_column(reduction *r, const side *s, int64_t column) {
    static const croc_portable kernel = {"solver_spectral", "croc_update_column", croc_lapack_bundles};
    croc_reduction_args *args = &r->args;
    args->a = croc_matrix_view(&s->a);
    args->own = address_in(&r->work, 0, s->own);
    args->other = address_in(&r->work, 0, s->other);
    args->column = (int32_t)column;
    args->pivot = (int32_t)(column + s->shift);
    args->diagonal = address_in(&r->bands, column, 0);
    args->beta = address_in(&r->bands, column, s->shift);
    args->tau = address_in(&s->tau, args->pivot, 0);
    return launch(r, &kernel, args->is_hermitian ? column : args->pivot, s->a.rows, false);
}

/* Takes the terms into A, from the current column on. */
static croc_result update_trailing_matrix(reduction *r, const side *s) {
    int64_t first = r->args.column, rows = s->a.rows - first, columns = s->a.columns - first;
    croc_type type = s->a.view.type;
    const croc_matrix other = croc_matrix_block(r->work, first, s->other, columns, r->args.terms);
    const croc_product product = {1,
                                  croc_value_minus_one(type),
                                  croc_value_one(type),
                                  type,
                                  croc_matrix_block(r->work, first, s->own, rows, r->args.terms),
                                  croc_adjoint_of(&other),
                                  .c = croc_matrix_block(s->a, first, first, rows, columns)};
    r->args.terms = 0;
    return croc_dense_product(r->context, &product, r->args.is_hermitian ? CROC_LOWER : CROC_WHOLE);
}

static croc_result multiply_general(const reduction *r, const side *s) {
    const croc_reduction_args *args = &r->args;
    croc_type type = s->a.view.type;
    int64_t top = aligned(args->pivot), left = aligned(args->column + 1);
    const croc_matrix rest = croc_matrix_block(s->a, top, left, s->a.rows - top, s->a.columns - left);
    const croc_matrix adjoint = croc_adjoint_of(&rest);
    const croc_matrix v = croc_matrix_block(r->work, top, s->own + args->terms, rest.rows, 1);
    const croc_matrix product = croc_matrix_block(r->work, left, PRODUCT, rest.columns, 1);
    return croc_gemv(r->context, 1, croc_value_one(type), &adjoint, &v, (croc_value){.type = type}, &product);
}

static croc_result make_w(reduction *r, const side *s) {
    static const croc_portable kernel = {"solver_spectral", "croc_make_w", croc_lapack_bundles};
    croc_reduction_args *args = &r->args;
    croc_result result = args->is_hermitian ? CROC_OK : multiply_general(r, s);

    /* A reflection of one side subtracts v * w^H. One of both sides has two terms, which the next update
     * completes. */
    args->w_vector = address_in(&r->work, 0, args->is_hermitian ? W_VECTOR : s->other + args->terms);
    result = result ? result : launch(r, &kernel, args->column + 1, s->a.columns, false);
    args->terms += args->is_hermitian ? 2 : 1;
    return result;
}

static croc_result reduce_column(reduction *r, const side *s, int64_t column) {
    static const croc_portable make_reflector = {"solver_spectral", "croc_make_reflector", croc_lapack_bundles};
    croc_result result = update_column(r, s, column);
    if (result || r->args.pivot == s->a.rows) {
        return result;
    }
    if (r->args.terms == CROC_REDUCTION_TERMS) {
        result = update_trailing_matrix(r, s);
    }
    result = result ? result : launch(r, &make_reflector, r->args.pivot, s->a.rows, r->args.is_hermitian);
    return result || column + 1 == s->a.columns ? result : make_w(r, s);
}

croc_result croc_hetrd(croc_context *context, const croc_matrix *a, const croc_matrix *bands, const croc_matrix *tau) {
    const side both = {*a, LEFT_PANEL, RIGHT_PANEL, 1, *tau};
    reduction r;
    croc_result result = start(context, a, bands, &r);
    for (int64_t column = 0; column < a->columns && !result; column++) {
        result = reduce_column(&r, &both, column);
    }
    return croc_return_after(&context->queue, &r.scratch, result);
}

/* A column and a row add a term each, so the panels fill up only before a column. */
croc_result croc_gebrd(croc_context *context, const croc_matrix *a, const croc_matrix *bands, const croc_matrix *taus) {
    const side left = {*a, LEFT_PANEL, RIGHT_PANEL, 0, *taus};
    const side right = {croc_adjoint_of(a), RIGHT_PANEL, LEFT_PANEL, 1, croc_matrix_block(*taus, 0, 1, taus->rows, 1)};
    reduction r;
    croc_result result = start(context, a, bands, &r);
    for (int64_t column = 0; column < a->columns && !result; column++) {
        result = reduce_column(&r, &left, column);
        if (!result && column + 1 < a->columns) {
            result = reduce_column(&r, &right, column);
        }
    }
    return croc_return_after(&context->queue, &r.scratch, result);
}
