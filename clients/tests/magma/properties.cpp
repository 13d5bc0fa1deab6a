#include "properties.h"

#include "checks.h"
#include "reference.h"

extern "C" {
#include "netlib_call.h"
}

#include <algorithm>
#include <cstdio>

namespace {

enum Solver { by_lapack, alone, in_a_batch };

struct Problem {
    Precision p;
    Matrix a, b;
    magma_uplo_t uplo; // MagmaFull for a general matrix
    magma_trans_t trans;
};

// Each part has one scale.
struct Outcome {
    int info;
    std::vector<Matrix> parts;
    std::vector<int> pivots;
};

// A problem's arrays, where a solver wants them. They are also a batch of one.
struct Call {
    Call(const Problem &problem, Solver by)
        : p(problem.p), uplo(problem.uplo), trans(problem.trans), solver(by), m(problem.a.rows), n(problem.a.columns),
          k(std::min(m, n)), count(problem.b.columns), a(p, problem.a, by == by_lapack ? on_host : on_device),
          b(p, problem.b, by == by_lapack ? on_host : on_device),
          tau(output(p, k, 1, by == in_a_batch ? on_device : on_host)),
          pivots(k, by == in_a_batch ? on_device : on_host), work(problem.a) {
    }

    template <typename Routine> int batch_info(Routine routine) const {
        const Integers infos(1);
        expect_status(routine(Batch<Operand>({a}), infos));
        return infos.read()[0];
    }

    // Below the diagonal, and the rest.
    std::vector<Matrix> factors() const {
        const Matrix both = a.read(), upper = triangle(MagmaUpper, both);
        return {merged(MagmaUpper, Matrix(m, n), both), upper};
    }

    Precision p;
    magma_uplo_t uplo;
    magma_trans_t trans;
    Solver solver;
    int m, n, k, count;
    Operand a, b, tau;
    Integers pivots;
    LapackWork work;
    mutable int info = 0;
};

bool is_finite(Number value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

int factor(const Call &c) {
    const Precision &p = c.p;
    const bool is_general = c.uplo == MagmaFull;
    if (c.solver == by_lapack) {
        return is_general ? lapack(p, "getrf2", {c.m, c.n, c.a, c.a.ld, c.pivots})
                          : lapack(p, "potrf2", {lapack_uplo_const(c.uplo), c.n, c.a, c.a.ld});
    }
    if (c.solver == alone) {
        return is_general ? MAGMA(getrf_gpu)(p, c.m, c.n, c.a, c.a.ld, c.pivots, &c.info)
                          : MAGMA(potrf_gpu)(p, c.uplo, c.n, c.a, c.a.ld, &c.info);
    }
    return c.batch_info([&](const Memory &as, const Memory &infos) {
        return is_general ? MAGMA(getrf_batched)(p, c.m, c.n, as, c.a.ld, Batch<Integers>({c.pivots}), infos, 1, queue)
                          : MAGMA(potrf_batched)(p, c.uplo, c.n, as, c.a.ld, infos, 1, queue);
    });
}

// Of a Cholesky factorization that fails, only the minor before is defined.
Outcome factored(const Call &c) {
    const int info = factor(c), done = info ? info - 1 : c.n;
    if (c.uplo == MagmaFull) {
        return {info, c.factors(), c.pivots.read()};
    }
    return {info, {triangle(c.uplo, c.a.read().block(0, 0, done, done))}, {}};
}

Outcome solved(const Call &c) {
    const Precision &p = c.p;
    const bool is_general = c.uplo == MagmaFull;
    if (const int info = factor(c)) {
        return {info, {}, {}};
    }
    int info = 0;
    if (c.solver == by_lapack) {
        info = is_general
                   ? lapack(p, "getrs", {lapack_trans_const(c.trans), c.n, c.count, c.a, c.a.ld, c.pivots, c.b, c.b.ld})
                   : lapack(p, "potrs", {lapack_uplo_const(c.uplo), c.n, c.count, c.a, c.a.ld, c.b, c.b.ld});
    } else if (c.solver == alone) {
        info = is_general ? MAGMA(getrs_gpu)(p, c.trans, c.n, c.count, c.a, c.a.ld, c.pivots, c.b, c.b.ld, &c.info)
                          : MAGMA(potrs_gpu)(p, c.uplo, c.n, c.count, c.a, c.a.ld, c.b, c.b.ld, &c.info);
    } else {
        const Batch<Operand> as({c.a}), bs({c.b});
        const Batch<Integers> pivots({c.pivots});
        info = is_general ? MAGMA(getrs_batched)(p, c.trans, c.n, c.count, as, c.a.ld, pivots, bs, c.b.ld, 1, queue)
                          : MAGMA(potrs_batched)(p, c.uplo, c.n, c.count, as, c.a.ld, bs, c.b.ld, 1, queue);
        magma_queue_sync(queue);
    }
    return {info, {c.b.read()}, {}};
}

Outcome lu_inverse(const Call &c) {
    const Precision &p = c.p;
    const Operand inverse = output(p, c.n, c.n);
    int info = factor(c);
    if (info) {
        return {info, {}, {}};
    }
    if (c.solver == in_a_batch) {
        info = c.batch_info([&](const Memory &as, const Memory &infos) {
            return MAGMA(getri_outofplace_batched)(p, c.n, as, c.a.ld, Batch<Integers>({c.pivots}),
                                                   Batch<Operand>({inverse}), inverse.ld, infos, 1, queue);
        });
        return {info, {inverse.read()}, {}};
    }
    info = c.solver == alone ? MAGMA(getri_gpu)(p, c.n, c.a, c.a.ld, c.pivots, inverse, c.n * c.n, &c.info)
                             : lapack(p, "getri", {c.n, c.a, c.a.ld, c.pivots, c.work, c.work.length});
    return {info, {c.a.read()}, {}};
}

Outcome cholesky_inverse(const Call &c) {
    if (const int info = factor(c)) {
        return {info, {}, {}};
    }
    const int info = c.solver == by_lapack ? lapack(c.p, "potri", {lapack_uplo_const(c.uplo), c.n, c.a, c.a.ld})
                                           : MAGMA(potri_gpu)(c.p, c.uplo, c.n, c.a, c.a.ld, &c.info);
    return {info, {triangle(c.uplo, c.a.read())}, {}};
}

Outcome triangle_inverse(const Call &c) {
    const int info = c.solver == by_lapack ? lapack(c.p, "trtri", {lapack_uplo_const(c.uplo), "N", c.n, c.a, c.a.ld})
                                           : MAGMA(trtri_gpu)(c.p, c.uplo, MagmaNonUnit, c.n, c.a, c.a.ld, &c.info);
    return {info, {triangle(c.uplo, c.a.read())}, {}};
}

// LAPACK's has no transposed form. Its fallback is plain LU or Cholesky, whose solution refinement must match.
Outcome refined(const Call &c) {
    if (c.solver == by_lapack) {
        return solved(c);
    }
    const Operand x = output(c.p, c.n, c.count), room = output(c.p, c.n, c.n + c.count);
    int steps = 0;
    const int info = c.uplo == MagmaFull ? mixed_gesv(c.p, c.trans, c.n, c.count, c.a, c.a.ld, c.pivots, Integers(c.n),
                                                      c.b, c.b.ld, x, x.ld, room, room, &steps, &c.info)
                                         : mixed_posv(c.p, c.uplo, c.n, c.count, c.a, c.a.ld, c.b, c.b.ld, x, x.ld,
                                                      room, room, &steps, &c.info);
    return {info, info ? std::vector<Matrix>() : std::vector<Matrix>{x.read()}, {}};
}

Outcome qr(const Call &c) {
    const Precision &p = c.p;
    const auto batched = [&](const Memory &as, const Memory &infos) {
        return MAGMA(geqrf_batched)(p, c.m, c.n, as, c.a.ld, Batch<Operand>({c.tau}), infos, 1, queue);
    };
    const int info = c.solver == by_lapack ? lapack(p, "geqrf", {c.m, c.n, c.a, c.a.ld, c.tau, c.work, c.work.length})
                     : c.solver == alone   ? MAGMA(geqrf2_gpu)(p, c.m, c.n, c.a, c.a.ld, c.tau, &c.info)
                                           : c.batch_info(batched);
    Outcome outcome = {info, c.factors(), {}};
    outcome.parts.push_back(c.tau.read());
    return outcome;
}

// Q or its adjoint times B, and then Q itself.
Outcome uses_of_q(const Call &c) {
    const Precision &p = c.p;
    const magma_trans_t trans = c.trans == MagmaNoTrans ? MagmaNoTrans : p.adjoint();
    const int length = c.work.length;
    int info = qr(c).info;
    if (c.solver == by_lapack) {
        info |= lapack(
            p, p.is_complex ? "unmqr" : "ormqr",
            {"L", lapack_trans_const(trans), c.m, c.count, c.k, c.a, c.a.ld, c.tau, c.b, c.b.ld, c.work, length});
        info |= lapack(p, p.is_complex ? "ungqr" : "orgqr", {c.m, c.n, c.k, c.a, c.a.ld, c.tau, c.work, length});
    } else {
        info |= FAMILY(magma_, ormqr_gpu, unmqr_gpu)(p, MagmaLeft, trans, c.m, c.count, c.k, c.a, c.a.ld, c.tau, c.b,
                                                     c.b.ld, c.work, length, nullptr, 0, &c.info);
        info |= FAMILY(magma_, orgqr_gpu, ungqr_gpu)(p, c.m, c.n, c.k, c.a, c.a.ld, c.tau, nullptr, 0, &c.info);
    }
    // LAPACK passes over the zeros at the end of a reflector, even if its tau is NaN, which leaves meaningless numbers.
    Matrix product = c.b.read(), q = c.a.read();
    const Matrix tau = c.tau.read();
    for (int j = 0; j < c.k && c.solver == by_lapack; j++) {
        if (!is_finite(tau(j, 0))) {
            const int first = trans == MagmaNoTrans ? 0 : j;
            product.set_block(first, 0, Matrix(c.m - first, c.count, NAN));
            q.set_block(0, j, Matrix(c.m, c.n - j, NAN));
        }
    }
    return {info, {product, q}, {}};
}

Outcome least_squares(const Call &c) {
    const int length = c.work.length;
    // LAPACK scales a matrix that holds an Inf by 0, and then finds it singular.
    if (c.solver == by_lapack && std::isinf(norm(c.a.read(), MagmaMaxNorm))) {
        return {0, {Matrix(c.n, c.count, NAN)}, {}};
    }
    const int info =
        c.solver == by_lapack
            ? lapack(c.p, "gels", {"N", c.m, c.n, c.count, c.a, c.a.ld, c.b, c.b.ld, c.work, length})
            : MAGMA(gels_gpu)(c.p, MagmaNoTrans, c.m, c.n, c.count, c.a, c.a.ld, c.b, c.b.ld, c.work, length, &c.info);
    return {info, {c.b.read().block(0, 0, c.n, c.count)}, {}};
}

enum Outline { any_shape, tall, square, definite };

struct Routine {
    const char *name;
    Outcome (*run)(const Call &);
    Outline outline;
    bool has_batches;
    int margin; // in bits below overflow, which a routine that does not scale needs for its sums
};

constexpr Routine routines[] = {{"getrf", factored, any_shape, true, 4},
                                {"getrs", solved, square, true, 4},
                                {"getri", lu_inverse, square, true, 4},
                                {"potrf", factored, definite, true, 1},
                                {"potrs", solved, definite, true, 2},
                                {"potri", cholesky_inverse, definite, false, 1},
                                {"trtri", triangle_inverse, definite, false, 1},
                                {"mixed gesv", refined, square, false, 4},
                                {"mixed posv", refined, definite, false, 2},
                                {"geqrf", qr, any_shape, true, 2},
                                {"unmqr and ungqr", uses_of_q, tall, false, 2},
                                {"gels", least_squares, tall, false, 1}};

double size_of(Number value) {
    return std::max(std::abs(value.real()), std::abs(value.imag()));
}

// By about a unit in the last place.
Matrix jostled(const Precision &p, Matrix a) {
    const Matrix noise = random_matrix(p, a.rows, a.columns);
    for (size_t i = 0; i < a.values.size(); i++) {
        const double size = size_of(a.values[i]);
        a.values[i] +=
            std::isfinite(size) && size > 0 ? noise.values[i] * std::max(4 * p.epsilon() * size, p.least()) : 0;
    }
    return rounded(p, a);
}

// `other` is LAPACK's result for the jostled input.
bool expect_part(const Precision &p, int extent, const Matrix &found, const Matrix &expected, const Matrix &other) {
    // Beside elements that overflow, the order of a sum decides whether one that nearly does is finite.
    const auto is_near_overflow = [&](Number value) { return is_finite(value) && size_of(value) > p.largest() / 16; };
    if (!std::all_of(expected.values.begin(), expected.values.end(), is_finite) &&
        std::any_of(expected.values.begin(), expected.values.end(), is_near_overflow)) {
        return true;
    }
    double largest = 0, sensitivity = 0, error = 0;
    for (int j = 0; j < found.columns; j++) {
        for (int i = 0; i < found.rows; i++) {
            if (!is_finite(expected(i, j)) || !is_finite(other(i, j))) {
                continue;
            }
            if (!is_finite(found(i, j))) {
                const Trace trace("element (%d, %d), where LAPACK has %g", i, j, expected(i, j).real());
                return expect_true("the result is finite", false);
            }
            largest = std::max(largest, size_of(expected(i, j)));
            sensitivity = std::max(sensitivity, size_of(other(i, j) - expected(i, j)));
            error = std::max(error, size_of(found(i, j) - expected(i, j)));
        }
    }
    const double noise = std::max({p.epsilon() * largest, p.least(), sensitivity});
    return expect_small(p, "the distance from LAPACK's result", error / noise * p.epsilon(), std::sqrt(extent));
}

void compare(const Routine &routine, const Problem &problem, Solver solver) {
    const Precision &p = problem.p;
    const Outcome expected = routine.run(Call(problem, by_lapack)), found = routine.run(Call(problem, solver));
    const Outcome other =
        routine.run(Call({p, jostled(p, problem.a), jostled(p, problem.b), problem.uplo, problem.trans}, by_lapack));
    // A rounding error decides these, and so all that follows.
    if (other.info != expected.info || other.pivots != expected.pivots) {
        return;
    }
    if (expect_equal("info", found.info, expected.info) && expect_equal("the pivot", found.pivots, expected.pivots)) {
        for (size_t i = 0; i < expected.parts.size(); i++) {
            const Trace trace("part %zu of the results", i);
            expect_part(p, std::max(problem.a.rows, problem.a.columns), found.parts.at(i), expected.parts[i],
                        other.parts[i]);
        }
    }
}

void try_routine(const Precision &p, const Routine &routine, const std::vector<int> &extents) {
    const int first = random_of(extents), second = routine.outline >= square ? first : random_of(extents);
    const int m = routine.outline == tall ? std::max(first, second) : first, n = first + second - m;
    const bool is_definite = routine.outline == definite, is_odd = random_below(2);
    const Precision range = routine.run == refined && random_below(2) ? p.single() : p;
    const int a_exponent = is_odd ? 0 : random_exponent(range, routine.margin);
    const int b_exponent = is_odd || random_below(2) ? a_exponent : random_exponent(range, routine.margin);
    Problem problem = {p, scaled(p, latms(p, m, n, {is_definite ? 'P' : 'N'}), a_exponent),
                       scaled(p, latms(p, m, 2), b_exponent), is_definite ? random_of(triangles) : MagmaFull,
                       random_of(operations)};
    Matrix &spoiled = random_below(4) ? problem.a : problem.b;
    const int column = random_below(spoiled.columns), row = random_below(3) ? random_below(m) : column % m;
    const double odd = is_odd ? random_odd_number(p) : 0;
    if (is_odd) {
        spoiled(row, column) = odd;
    }
    const Solver solver = routine.has_batches && random_below(2) ? in_a_batch : alone;
    const Trace trace("%s, %d by %d, uplo %d, trans %d, solver %d, 2^%d A, 2^%d B, %g at (%d, %d) of %c", routine.name,
                      m, n, problem.uplo, problem.trans, solver, a_exponent, b_exponent, odd, row, column,
                      &spoiled == &problem.a ? 'A' : 'B');
    if (std::isfinite(odd) || !netlib_is_openblas()) {
        compare(routine, problem, solver);
    }
}

} // namespace

int random_below(int count) {
    return static_cast<int>((random_matrix(precision_d, 1, 1)(0, 0).real() + 1) / 2 * count);
}

Matrix scaled(const Precision &p, Matrix a, int exponent) {
    for (Number &value : a.values) {
        value = {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
    }
    return rounded(p, std::move(a));
}

int random_exponent(const Precision &p, int margin) {
    const int top = std::ilogb(p.largest()) + 1, digits = -std::ilogb(p.epsilon()), near = random_below(digits / 2);
    const int choices[] = {top - margin,       top - margin - near, top / 2 + near - 4, 0,
                           4 - top / 2 - near, near - top,          -near - top};
    return random_of(choices);
}

double random_odd_number(const Precision &p) {
    const double choices[] = {HUGE_VAL, -HUGE_VAL, NAN, p.least(), -0x1p15 * p.least()};
    return random_of(choices);
}

void try_solvers_beside_lapack(const Precision &p, const std::vector<int> &extents, int rounds) {
    if (netlib_is_openblas()) {
        printf("LAPACK is OpenBLAS's, so the inputs with Inf and NaN are left out.\n");
    }
    for (int round = 0; round < rounds; round++) {
        for (const Routine &routine : routines) {
            if (routine.run != refined || !p.is_single) {
                try_routine(p, routine, extents);
            }
        }
    }
}
