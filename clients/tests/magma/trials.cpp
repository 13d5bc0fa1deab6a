#include "trials.h"

#include "checks.h"
#include "residuals.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace {

Place place_of(Form form) {
    return form == host_form ? on_host : on_device;
}

// Calls a routine with a workspace of the size that its query gives. `least` is what MAGMA or LAPACK asks for.
void with_workspace(const Precision &p, int least, int expected,
                    const std::function<int(const Memory &, int, int *)> &call) {
    const Info info;
    const Operand answer = output(p, 1, 1, on_host);
    info.expect(call(answer, -1, info));
    const double size = answer.read()(0, 0).real();
    if (expect_true("the query gives a size", size >= std::max(least, 1) && size < 1e9)) {
        info.expect(call(output(p, static_cast<int>(size), 1, on_host), static_cast<int>(size), info), expected);
    }
}

void expect_solved_or_kept(const Precision &p, const Case &c, const System &system, const Operand &b) {
    if (c.info) {
        expect_equal("B, with no solution,", b.read(), system.b);
    } else {
        expect_solution(p, c.a, system, b.read());
    }
}

// The dT of geqrf_gpu, of the size that MAGMA asks for.
struct Blocks {
    Blocks(const Precision &p, int m, int n)
        : nb(MAGMA_GET_NB(geqrf)(p, m, n)),
          t(p, Matrix(nb, 2 * std::min(m, n) + magma_roundup(n, 32), NAN), on_device, 0) {
    }

    // The work array that goes with it, for a C of this width.
    int on_host(int rows_below, int width) const {
        return (rows_below + nb) * (width + nb) + width * nb;
    }

    int nb;
    Operand t;
};

// Each block's T must do what its reflectors do. R's blocks have inverses up to the first zero column, from 1.
void expect_blocks(const Precision &p, const Blocks &blocks, const Matrix &factors, const Matrix &tau, int zero) {
    const Matrix both = blocks.t.read();
    for (int first = 0; first < tau.rows; first += blocks.nb) {
        const Trace trace("dT's block at %d", first);
        const int width = std::min(blocks.nb, tau.rows - first), rows = factors.rows - first;
        const Matrix panel = factors.block(first, first, rows, width), v = triangle(MagmaLower, panel, MagmaUnit);
        const Matrix x = random_matrix(p, rows, 2), t = both.block(0, first, width, width);
        const Matrix expected = lapack_apply_q(MagmaLeft, MagmaNoTrans, panel, tau.block(first, 0, width, 1), x);
        expect_small(p, "I - V T V^H, less the reflectors,",
                     norm(x - v * (t * product(MagmaConjTrans, v, x)) - expected), rows * norm(x));
        if (!zero || first + width < zero) {
            expect_inverses(p, both.block(0, tau.rows + first, width, width),
                            triangle(MagmaUpper, panel.block(0, 0, width, width)));
        }
    }
}

// dsgesv's dipiv lists, from 0, the rows of A in the factors' order, or for a transposed system where they have gone.
void expect_permutation(const std::vector<int> &found, const std::vector<int> &pivots, magma_trans_t trans) {
    Matrix rows(static_cast<int>(pivots.size()), 1);
    std::iota(rows.values.begin(), rows.values.end(), 0);
    rows = rows_swapped(rows, pivots);
    std::vector<int> expected(pivots.size());
    for (int i = 0; i < rows.rows; i++) {
        const auto source = static_cast<int>(rows(i, 0).real());
        expected[static_cast<size_t>(trans == MagmaNoTrans ? i : source)] = trans == MagmaNoTrans ? source : i;
    }
    expect_equal("dipiv", found, expected);
}

void try_unmqr(const Precision &p, magma_side_t side, magma_trans_t trans, Shape shape, int k, Form form) {
    const int m = shape.m, n = shape.n, order = side == MagmaLeft ? m : n;
    const Trace trace("unmqr, form %d, side %d, trans %d, %d by %d, %d reflectors", form, side, trans, m, n, k);
    Matrix factors = random_matrix(p, order, k);
    const Matrix scalars = lapack_qr(p, factors), input = random_matrix(p, m, n);
    const Operand a(p, factors, place_of(form)), c(p, input, place_of(form), 1), tau(p, scalars, on_host);
    if (form == native_form) {
        const Operand copy(p, factors, on_host);
        const Info info;
        info.expect(FAMILY(magma_, ormqr2_gpu, unmqr2_gpu)(p, side, trans, m, n, k, a, a.ld, tau, c, c.ld, copy,
                                                           copy.ld, info));
    } else {
        const Blocks blocks(p, order, k);
        const int width = m + n - order, least = form == host_form ? width : blocks.on_host(order - k, width);
        with_workspace(p, least, 0, [&](const Memory &work, int size, int *info) {
            return form == host_form
                       ? FAMILY(magma_, ormqr, unmqr)(p, side, trans, m, n, k, a, a.ld, tau, c, c.ld, work, size, info)
                       : FAMILY(magma_, ormqr_gpu, unmqr_gpu)(p, side, trans, m, n, k, a, a.ld, tau, c, c.ld, work,
                                                              size, blocks.t, blocks.nb, info);
        });
    }
    expect_small(p, "qrt03, the product beside LAPACK's,",
                 norm(c.read() - lapack_apply_q(side, trans, factors, scalars, input)), order * norm(input));
    expect_equal("A", a.read(), factors);
}

} // namespace

LuFactors try_getrf(const Precision &p, const Case &c, Form form) {
    const Trace trace("getrf, form %d, %d by %d, %s", form, c.a.rows, c.a.columns, c.name);
    const std::array getrf = {MAGMA(getrf), MAGMA(getrf_gpu), MAGMA(getrf_native)};
    LuFactors lu = {Operand(p, c.a, place_of(form)), Integers(std::min(c.a.rows, c.a.columns), on_host)};
    const Info info;
    info.expect(getrf[form](p, c.a.rows, c.a.columns, lu.a, lu.a.ld, lu.pivots, info), c.info);
    expect_lu(p, c.a, lu.a.read(), lu.pivots.read());
    return lu;
}

void try_getrs(const Precision &p, const Case &c, const LuFactors &lu, magma_trans_t trans, int count) {
    const Trace trace("getrs, trans %d, order %d, %d right sides, %s", trans, c.a.rows, count, c.name);
    const System system(p, c.a, count, trans);
    const Operand b(p, system.b, on_device, 1);
    const Info info;
    info.expect(MAGMA(getrs_gpu)(p, trans, b.rows, count, lu.a, lu.a.ld, lu.pivots, b, b.ld, info));
    expect_solution(p, c.a, system, b.read());
}

void try_getri(const Precision &p, const Case &c, const LuFactors &lu) {
    const Trace trace("getri, order %d, %s", c.a.rows, c.name);
    const int n = c.a.rows, size = std::max(n * MAGMA_GET_NB(getri)(p, n), 1);
    const Info info;
    info.expect(MAGMA(getri_gpu)(p, n, lu.a, lu.a.ld, lu.pivots, output(p, size, 1), size, info), c.info);
    if (!c.info) {
        expect_inverses(p, lu.a.read(), c.a);
    }
}

void try_gesv(const Precision &p, const Case &c, Form form, int count) {
    const Trace trace("gesv, form %d, order %d, %d right sides, %s", form, c.a.rows, count, c.name);
    const System system(p, c.a, count);
    const Operand a(p, c.a, place_of(form), 0), b(p, system.b, place_of(form));
    const Integers pivots(a.rows, on_host);
    const Info info;
    const auto gesv = form == host_form ? MAGMA(gesv) : MAGMA(gesv_gpu);
    info.expect(gesv(p, a.rows, count, a, a.ld, pivots, b, b.ld, info), c.info);
    if (count) {
        expect_lu(p, c.a, a.read(), pivots.read());
    }
    expect_solved_or_kept(p, c, system, b);
}

void try_lu_chain(const Precision &p, const Case &c, magma_trans_t trans, int count) {
    const LuFactors lu = try_getrf(p, c);
    if (!c.info) {
        try_getrs(p, c, lu, trans, count);
    }
    try_getri(p, c, lu);
}

void try_ties(const Precision &p, Shape shape, int tied) {
    const Case c = {"tied pivots", tied_matrix(p, shape.m, shape.n, tied)};
    const Trace trace("%d by %d", shape.m, shape.n);
    std::vector<int> found = try_getrf(p, c).pivots.read();
    found.resize(static_cast<size_t>(tied));
    expect_equal("the pivot", found, lapack_pivots(c.a.block(0, 0, shape.m, tied)));
}

Operand try_potrf(const Precision &p, const Case &c, magma_uplo_t uplo, Form form) {
    const Trace trace("potrf, form %d, uplo %d, order %d, %s", form, uplo, c.a.rows, c.name);
    const std::array potrf = {MAGMA(potrf), MAGMA(potrf_gpu), MAGMA(potrf_native)};
    Operand a(p, hermitian_input(p, uplo, c.a), place_of(form));
    const Info info;
    info.expect(potrf[form](p, uplo, a.rows, a, a.ld, info), c.info);
    const Matrix factor = a.read();
    expect_other_triangle_kept(uplo, factor);
    // The minor before the one that fails has been factored.
    const int done = c.info ? c.info - 1 : a.rows;
    expect_cholesky(p, uplo, c.a.block(0, 0, done, done), factor.block(0, 0, done, done));
    const Matrix before = uplo == MagmaLower ? factor.block(0, 0, a.rows, done) : factor.block(0, 0, done, a.rows);
    expect_true("the columns before a failure are finite", std::isfinite(norm(triangle(uplo, before))));
    return a;
}

void try_potrs(const Precision &p, const Case &c, magma_uplo_t uplo, const Operand &factor, int count) {
    const Trace trace("potrs, uplo %d, order %d, %d right sides, %s", uplo, c.a.rows, count, c.name);
    const System system(p, c.a, count);
    const Operand b(p, system.b, on_device, 1);
    const Info info;
    info.expect(MAGMA(potrs_gpu)(p, uplo, b.rows, count, factor, factor.ld, b, b.ld, info));
    expect_solution(p, c.a, system, b.read());
}

void try_potri(const Precision &p, const Case &c, magma_uplo_t uplo, const Operand &factor, Form form) {
    const Trace trace("potri, form %d, uplo %d, order %d, %s", form, uplo, c.a.rows, c.name);
    const Info info;
    info.expect((form == host_form ? MAGMA(potri) : MAGMA(potri_gpu))(p, uplo, factor.rows, factor, factor.ld, info));
    const Matrix inverse = factor.read();
    expect_other_triangle_kept(uplo, inverse);
    expect_inverses(p, hermitian(uplo, inverse), c.a);
}

void try_posv(const Precision &p, const Case &c, magma_uplo_t uplo, Form form, int count) {
    const Trace trace("posv, form %d, uplo %d, order %d, %d right sides, %s", form, uplo, c.a.rows, count, c.name);
    const System system(p, c.a, count);
    const Operand a(p, hermitian_input(p, uplo, c.a), place_of(form), 0), b(p, system.b, place_of(form));
    const Info info;
    const auto posv = form == host_form ? MAGMA(posv) : MAGMA(posv_gpu);
    info.expect(posv(p, uplo, a.rows, count, a, a.ld, b, b.ld, info), c.info);
    const Matrix factor = a.read();
    expect_other_triangle_kept(uplo, factor);
    if (count && !c.info) {
        expect_cholesky(p, uplo, c.a, factor);
    }
    expect_solved_or_kept(p, c, system, b);
}

void try_cholesky_chain(const Precision &p, const Case &c, magma_uplo_t uplo, int count) {
    const Operand factor = try_potrf(p, c, uplo);
    if (!c.info) {
        try_potrs(p, c, uplo, factor, count);
        try_potri(p, c, uplo, factor, gpu_form);
    }
}

void try_trtri(const Precision &p, int n, magma_uplo_t uplo, magma_diag_t diag, Form form, int zero) {
    const Trace trace("trtri, form %d, uplo %d, diag %d, order %d, zero at %d", form, uplo, diag, n, zero);
    const bool is_unit = diag == MagmaUnit;
    const Matrix t = latms(p, n, n, {'N', 100, 1, uplo == MagmaUpper ? 0 : -1, uplo == MagmaUpper ? -1 : 0});
    Matrix input = only_triangle(uplo, t);
    if (zero) {
        input(zero - 1, zero - 1) = input(n - 1, n - 1) = 0;
    }
    const Operand a(p, input, place_of(form));
    const Info info;
    const auto trtri = form == host_form ? MAGMA(trtri) : MAGMA(trtri_gpu);
    info.expect(trtri(p, uplo, diag, n, a, a.ld, info), is_unit ? 0 : zero);
    const Matrix found = a.read();
    expect_other_triangle_kept(uplo, found);
    if (is_unit) {
        const auto diagonal_of = [](const Matrix &m) { return triangle(MagmaLower, triangle(MagmaUpper, m)); };
        expect_equal("the unit diagonal's place", diagonal_of(found), diagonal_of(input));
    }
    if (is_unit || !zero) {
        expect_inverses(p, triangle(uplo, t, diag), triangle(uplo, found, diag));
    }
}

void try_geqrf(const Precision &p, const Case &c, Form form) {
    const int m = c.a.rows, n = c.a.columns;
    const Trace trace("geqrf, form %d, %d by %d, %s", form, m, n, c.name);
    const Operand a(p, c.a, place_of(form)), tau = output(p, std::min(m, n), 1, on_host);
    const Blocks blocks(p, m, n);
    const Info info;
    if (form == host_form) {
        with_workspace(p, n * blocks.nb, 0, [&](const Memory &work, int size, int *status) {
            return MAGMA(geqrf)(p, m, n, a, a.ld, tau, work, size, status);
        });
    } else {
        info.expect(form == gpu_form ? MAGMA(geqrf_gpu)(p, m, n, a, a.ld, tau, blocks.t, info)
                                     : MAGMA(geqrf2_gpu)(p, m, n, a, a.ld, tau, info));
    }
    expect_qr(p, c.a, a.read(), tau.read());
    if (form == gpu_form) {
        expect_blocks(p, blocks, a.read(), tau.read(), c.info);
    }
}

void try_ungqr(const Precision &p, Shape shape, int k, Form form) {
    const int m = shape.m, n = shape.n;
    const Trace trace("ungqr, form %d, %d by %d, %d reflectors", form, m, n, k);
    Matrix factors = random_matrix(p, m, k), input(m, n, NAN);
    const Matrix scalars = lapack_qr(p, factors);
    input.set_block(0, 0, factors);
    const Operand a(p, input, form == gpu_form ? on_device : on_host), tau(p, scalars, on_host);
    const Blocks blocks(p, m, n);
    const Info info;
    const auto ungqr = form == host_form ? FAMILY(magma_, orgqr, ungqr) : FAMILY(magma_, orgqr_gpu, ungqr_gpu);
    info.expect(form == native_form ? FAMILY(magma_, orgqr2, ungqr2)(p, m, n, k, a, a.ld, tau, info)
                                    : ungqr(p, m, n, k, a, a.ld, tau, blocks.t, blocks.nb, info));
    const Matrix q = a.read();
    expect_small(p, "qrt02, Q beside LAPACK's,",
                 norm(q - lapack_apply_q(MagmaLeft, MagmaNoTrans, factors, scalars, identity(m, n))), m);
    expect_orthonormal_columns(p, q);
}

void try_every_unmqr(const Precision &p, int order, int other, int k, Form form) {
    for (const magma_trans_t trans : {MagmaNoTrans, p.adjoint()}) {
        try_unmqr(p, MagmaLeft, trans, {order, other}, k, form);
        try_unmqr(p, MagmaRight, trans, {other, order}, k, form);
    }
}

void try_gels(const Precision &p, const Case &c, Form form, int count, bool is_consistent) {
    const int m = c.a.rows, n = c.a.columns;
    const Trace trace("gels, form %d, %d by %d, %d right sides, %s", form, m, n, count, c.name);
    const Matrix right =
        is_consistent ? System(p, c.a, count).b : rounded(p, norm(c.a, MagmaMaxNorm) * random_matrix(p, m, count));
    const Operand a(p, c.a, place_of(form)), b(p, right, place_of(form), 1);
    const Blocks blocks(p, m, n);
    const int least = std::max(n + std::max(n, count), form == host_form ? std::max(n, 2 * blocks.nb) * blocks.nb
                                                                         : blocks.on_host(m - n, count));
    if (form == native_form) {
        const Operand tau = output(p, n, 1, on_host);
        const Info factored;
        factored.expect(MAGMA(geqrf_gpu)(p, m, n, a, a.ld, tau, blocks.t, factored));
        with_workspace(p, least, 0, [&](const Memory &work, int size, int *info) {
            return MAGMA(geqrs_gpu)(p, m, n, count, a, a.ld, tau, blocks.t, b, b.ld, work, size, info);
        });
    } else {
        const auto gels = form == host_form ? MAGMA(gels) : MAGMA(gels_gpu);
        with_workspace(p, least, c.info, [&](const Memory &work, int size, int *info) {
            return gels(p, MagmaNoTrans, m, n, count, a, a.ld, b, b.ld, work, size, info);
        });
    }
    if (!c.info) {
        expect_least_squares(p, c.a, right, b.read(), is_consistent);
    }
}

void try_refinement(const Precision &p, const Case &c, magma_uplo_t uplo, const System &system, Steps expected) {
    const int n = c.a.rows, count = system.b.columns;
    const Trace trace("refinement, uplo %d, trans %d, order %d, %d right sides, %s", uplo, system.trans, n, count,
                      c.name);
    const Matrix input = uplo == MagmaFull ? c.a : hermitian_input(p, uplo, c.a);
    const Operand a(p, input), b(p, system.b, on_device, 1), x = output(p, n, count);
    const Operand wide = output(p, n * count, 1), narrow = output(p.single(), n * (n + count), 1);
    const Integers pivots(n, on_host), device_pivots(n);
    const Info info;
    int steps = INT32_MIN;
    if (uplo == MagmaFull) {
        info.expect(mixed_gesv(p, system.trans, n, count, a, a.ld, pivots, device_pivots, b, b.ld, x, x.ld, wide,
                               narrow, &steps, info),
                    c.info);
    } else {
        info.expect(mixed_posv(p, uplo, n, count, a, a.ld, b, b.ld, x, x.ld, wide, narrow, &steps, info), c.info);
    }
    expect_equal("iter", steps, std::clamp(steps, expected.least, expected.most));
    expect_equal("B", b.read(), system.b);
    if (c.info) {
        return;
    }
    expect_solution(p, c.a, system, x.read());
    if (uplo == MagmaFull && expect_pivots_in_range(pivots.read(), n)) {
        expect_permutation(device_pivots.read(), pivots.read(), system.trans);
    }
    if (steps >= 0) {
        expect_equal("A, after refinement,", a.read(), input);
    } else if (uplo == MagmaFull) {
        expect_lu(p, c.a, a.read(), pivots.read());
    } else {
        expect_cholesky(p, uplo, c.a, a.read());
    }
}

void try_refinement(const Precision &p, const Case &c, magma_uplo_t uplo, Steps expected, int count) {
    try_refinement(p, c, uplo, System(p, c.a, count), expected);
}
