#include "auxiliary.h"
#include "condensed.h"
#include "hetrd_gebrd.h"
#include "qr.h"
#include "spectral.h"

/* A is not wide, and any of the three may be stored by rows. */
typedef struct {
    croc_matrix a, u, vt;
} factors;

/* LAPACK's threshold, from which QR first saves work. */
static bool is_very_tall(const croc_matrix *a) {
    return 5 * a->rows >= 8 * a->columns;
}

/* U's leading square, or nothing if U is not wanted. */
static croc_matrix corner_of(const factors *f) {
    return croc_matrix_block(f->u, 0, 0, f->a.columns, f->u.columns ? f->a.columns : 0);
}

static croc_result reflect_u(croc_context *context, const factors *f, const croc_matrix *taus) {
    const croc_matrix tau = croc_matrix_block(*taus, 0, 0, f->a.columns, 1);
    return f->u.columns ? croc_unmqr(context, 1, &f->a, &tau, false, &f->u) : CROC_OK;
}

/* VT * P^H is the transpose of conj(P) * VT^T, and A's rows hold the conjugates of P's reflectors. */
static croc_result reflect_vt(croc_context *context, const factors *f, const croc_matrix *taus) {
    int64_t count = f->a.columns - 1;
    if (f->vt.rows == 0 || count == 0) {
        return CROC_OK;
    }
    const croc_matrix v = croc_matrix_block(croc_matrix_transposed(f->a), 1, 0, count, count);
    const croc_matrix tau = croc_matrix_conjugated(croc_matrix_block(*taus, 1, 1, count, 1));
    const croc_matrix c = croc_matrix_block(croc_matrix_transposed(f->vt), 1, 0, count, f->vt.rows);
    return croc_unmqr(context, 1, &v, &tau, false, &c);
}

/* Outside its corner, U must be the identity, here and below. */
static croc_result decompose_directly(croc_context *context, const factors *f, croc_spectrum *spectrum) {
    const croc_matrix vectors[2] = {corner_of(f), f->vt};
    croc_condensed form;
    croc_result result = croc_take_condensed(context, spectrum, &form);
    result = result ? result : croc_gebrd(context, &f->a, &form.bands, &form.taus);
    result = result ? result : croc_solve_condensed(context, &form, vectors, spectrum);
    if (!result && !spectrum->info) {
        result = reflect_u(context, f, &form.taus);
        result = result ? result : reflect_vt(context, f, &form.taus);
    }
    return croc_return_after(&context->queue, &form.scratch, result);
}

static croc_result decompose_through_qr(croc_context *context, const factors *f, croc_spectrum *spectrum) {
    int64_t n = f->a.columns;
    croc_matrix work;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, spectrum->type, n, n + 1, &work, &scratch);
    const croc_matrix top = croc_matrix_block(f->a, 0, 0, n, n);
    const croc_matrix r = croc_triangle_of(&top, CROC_UPPER, false);
    const croc_matrix tau = croc_matrix_block(work, 0, n, n, 1);
    const factors of_r = {croc_matrix_block(work, 0, 0, n, n), corner_of(f), f->vt};
    result = result ? result : croc_geqrf(context, 1, &f->a, &tau);
    result = result ? result : croc_lacpy(context, 1, &r, &of_r.a);
    result = result ? result : decompose_directly(context, &of_r, spectrum);
    return croc_return_after(&context->queue, &scratch,
                             result || spectrum->info ? result : reflect_u(context, f, &tau));
}

static croc_result decompose(croc_context *context, const factors *f, croc_spectrum *spectrum) {
    if (spectrum->exponent) {
        croc_result result = croc_lascl(context, spectrum->exponent, &f->a, &f->a);
        if (result) {
            return result;
        }
    }
    return is_very_tall(&f->a) ? decompose_through_qr(context, f, spectrum) : decompose_directly(context, f, spectrum);
}

static croc_result solve_out_of_place(croc_context *context, const croc_matrix *a, const croc_matrix *u,
                                      const croc_matrix *vt, void *values, int32_t *info) {
    croc_type type = a->view.type;
    bool is_wide = a->rows < a->columns;
    const factors f =
        is_wide ? (factors){croc_matrix_transposed(*a), croc_matrix_transposed(*vt), croc_matrix_transposed(*u)}
                : (factors){*a, *u, *vt};
    croc_spectrum spectrum = {CROC_BDSQR, type, f.a.columns, .values = values};
    croc_result result = spectrum.order ? croc_begin_spectrum(context, a, &spectrum) : CROC_OK;
    const croc_matrix longer_vectors = croc_submatrix_as_whole(is_wide ? vt : u);
    result =
        result ? result : croc_laset(context, 1, (croc_value){.type = type}, croc_value_one(type), &longer_vectors);
    if (spectrum.order && !result && !spectrum.info) {
        result = decompose(context, &f, &spectrum);
    }
    *info = spectrum.info;
    return result;
}

/* Vectors that replace A are made in workspace first. */
croc_result croc_gesvd(croc_context *context, const croc_matrix *a, const croc_matrix *u, const croc_matrix *vt,
                       void *values, int32_t *info) {
    int64_t least = croc_min(a->rows, a->columns);
    const croc_matrix replaced = croc_matrix_block(*a, 0, 0, u ? least : a->rows, u ? a->columns : least);
    croc_matrix vectors = {0};
    croc_scratch scratch = {0};
    croc_result result =
        u && vt ? CROC_OK
                : croc_take_matrix(context, 1, a->view.type, replaced.rows, replaced.columns, &vectors, &scratch);
    croc_matrix left = u ? *u : vectors, right = vt ? *vt : vectors;
    left.rows = a->rows;
    right.columns = a->columns;
    result = result ? result : solve_out_of_place(context, a, &left, &right, values, info);
    result = result || *info || (u && vt) ? result : croc_lacpy(context, 1, &vectors, &replaced);
    return croc_return_after(&context->queue, &scratch, result);
}
