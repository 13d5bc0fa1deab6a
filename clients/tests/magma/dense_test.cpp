// LU, Cholesky and QR of one matrix, with their solves and inverses, and mixed-precision refinement.
#include "harness.h"
#include "residuals.h"
#include "trials.h"

#include <future>

namespace {

// The identity, but that its first and last rows are nearly equal.
Case nearly_dependent(int n, double corner, double last) {
    Case c = {"two nearly equal rows", identity(n, n)};
    c.a(n - 1, 0) = c.a(0, n - 1) = 1 + corner;
    c.a(n - 1, n - 1) = 1 + last;
    return c;
}

} // namespace

// Panels are 32 wide, and a workgroup holds 256 of their rows. QR blocks by 256, and Cholesky, trsm and row swaps by
// 128.

using Lu = PrecisionTest;
IN_EVERY_PRECISION(Lu);

TEST_P(Lu, EveryKind) {
    int turn = 0;
    for (const Kind kind : general_kinds) {
        try_lu_chain(p, general_case(p, 35, 35, kind), operations[turn++ % 3], 2);
        try_gesv(p, general_case(p, 7, 7, kind), forms[turn % 2], 3);
        try_getrf(p, general_case(p, 19, 6, kind));
        try_getrf(p, general_case(p, 6, 19, kind));
    }
}

TEST_P(Lu, EveryFormAndOperation) {
    for (const Shape shape : {Shape{0, 0}, {0, 3}, {3, 0}, {1, 1}, {1, 5}, {5, 1}, {33, 33}}) {
        const Case c = general_case(p, shape.m, shape.n);
        for (const Form form : forms) {
            try_getrf(p, c, form);
        }
    }
    for (const int n : {0, 1, 2, 20}) {
        const Case c = general_case(p, n, n);
        const LuFactors lu = try_getrf(p, c);
        for (const int count : {0, 1, 5}) {
            for (const magma_trans_t trans : operations) {
                try_getrs(p, c, lu, trans, count);
            }
            try_gesv(p, c, host_form, count);
            try_gesv(p, c, gpu_form, count);
        }
        try_getri(p, c, lu);
    }
}

TEST_P(Lu, ChangesOfMethod) {
    for (const Shape shape : {Shape{31, 31}, {32, 32}, {64, 65}, {256, 5}, {257, 5}, {5, 300}, {260, 34}}) {
        try_getrf(p, general_case(p, shape.m, shape.n));
    }
    for (const Kind kind : {zero_first_column, zero_half, near_underflow, near_overflow}) {
        try_getrf(p, general_case(p, 300, 4, kind));
    }
    try_lu_chain(p, general_case(p, 130, 130), MagmaConjTrans, 2);
}

TEST_P(Lu, TiesGoToTheFirstRow) {
    try_ties(p, {24, 24}, 5);
    try_ties(p, {250, 12}, 11);
    try_ties(p, {1100, 8}, 7);
}

using Cholesky = PrecisionTest;
IN_EVERY_PRECISION(Cholesky);

TEST_P(Cholesky, EveryKind) {
    for (const Kind kind : hermitian_kinds) {
        for (const magma_uplo_t uplo : triangles) {
            try_cholesky_chain(p, hermitian_case(p, 35, kind), uplo, 2);
            try_posv(p, hermitian_case(p, 7, kind), uplo, forms[kind % 2], 3);
        }
    }
}

TEST_P(Cholesky, EveryForm) {
    for (const int n : {0, 1, 2, 32}) {
        const Case c = hermitian_case(p, n);
        for (const magma_uplo_t uplo : triangles) {
            try_potri(p, c, uplo, try_potrf(p, c, uplo, host_form), host_form);
            try_potrs(p, c, uplo, try_potrf(p, c, uplo, native_form), n % 2);
            try_cholesky_chain(p, c, uplo, 5);
            try_posv(p, c, uplo, host_form, n % 2);
            try_posv(p, c, uplo, gpu_form, 1 - n % 2);
        }
    }
}

TEST_P(Cholesky, ChangesOfMethod) {
    try_potrf(p, hermitian_case(p, 128, near_underflow), triangles[p.is_complex]);
    try_cholesky_chain(p, hermitian_case(p, 130), triangles[p.is_single], 2);
    try_potrf(p, hermitian_case(p, 129, zero_last_column), triangles[!p.is_single]);
    try_potrf(p, hermitian_case(p, 140, zero_half), triangles[p.is_single]);
    try_potrf(p, hermitian_case(p, 260), triangles[!p.is_complex]);
}

TEST_P(Cholesky, TriangularInverse) {
    for (const magma_uplo_t uplo : triangles) {
        for (const magma_diag_t diag : {MagmaNonUnit, MagmaUnit}) {
            for (const int n : {0, 1, 33}) {
                try_trtri(p, n, uplo, diag, host_form);
                try_trtri(p, n, uplo, diag, gpu_form);
            }
            try_trtri(p, 9, uplo, diag, host_form, 1);
            try_trtri(p, 40, uplo, diag, gpu_form, 35);
        }
    }
}

using Qr = PrecisionTest;
IN_EVERY_PRECISION(Qr);

TEST_P(Qr, EveryKind) {
    for (const Kind kind : general_kinds) {
        try_geqrf(p, general_case(p, 19, 7, kind));
        try_geqrf(p, general_case(p, 7, 19, kind));
        const Case c = general_case(p, 12, 5, kind);
        try_gels(p, c, forms[kind % 2], 2, true);
        if (kind == well_conditioned || kind == near_underflow || kind == near_overflow) {
            try_gels(p, c, gpu_form, 3, false);
        }
    }
}

TEST_P(Qr, EveryFormAndOption) {
    for (const Form form : forms) {
        for (const Shape shape : {Shape{0, 0}, {3, 0}, {1, 1}, {5, 1}, {9, 9}, {14, 6}}) {
            const Case c = general_case(p, shape.m, shape.n);
            try_geqrf(p, c, form);
            try_geqrf(p, general_case(p, shape.n, shape.m), form);
            try_gels(p, c, form, shape.m % 4, false);
            try_ungqr(p, shape, shape.n, form);
            try_ungqr(p, shape, shape.n / 2, form);
            try_every_unmqr(p, shape.m, 3, shape.n, form);
        }
        try_every_unmqr(p, 4, 0, 2, form);
    }
}

TEST_P(Qr, ChangesOfMethod) {
    for (const Shape shape : {Shape{32, 32}, {33, 33}, {34, 70}, {256, 3}, {257, 3}, {520, 34}}) {
        try_geqrf(p, general_case(p, shape.m, shape.n));
    }
    for (const Kind kind : {zero_half, upper_triangular, near_underflow, near_overflow}) {
        try_geqrf(p, general_case(p, 300, 4, kind));
    }
    try_gels(p, general_case(p, 70, 35), gpu_form, 2, false);
    try_ungqr(p, {50, 40}, 35, gpu_form);
    try_every_unmqr(p, 40, 5, 35, gpu_form);
}

using Refinement = PrecisionTest;
IN_PRECISIONS(Refinement, precision_d, precision_z);

TEST_P(Refinement, ReachesDoublePrecision) {
    const Case general = {"a condition of 1000", latms(p, 35, 35, {'N', 1000})};
    for (const magma_trans_t trans : operations) {
        try_refinement(p, general, MagmaFull, System(p, general.a, 3, trans), refined);
    }
    for (const magma_uplo_t uplo : {MagmaFull, MagmaLower, MagmaUpper}) {
        const Case c = {"a condition of 1000", latms(p, 35, 35, {'P', 1000})};
        try_refinement(p, c, uplo, refined, 1);
        // Each column has its own test of convergence, which a zero one passes at once.
        System uneven(p, c.a, 3);
        Matrix scales(3, 3);
        scales(1, 1) = 1;
        scales(2, 2) = 0x1p-30;
        uneven.x = uneven.x * scales;
        uneven.b = uneven.b * scales;
        try_refinement(p, c, uplo, uneven, refined);
        try_refinement(p, hermitian_case(p, 0), uplo, {0, 0});
        try_refinement(p, hermitian_case(p, 4), uplo, {0, 0}, 0);
    }
}

TEST_P(Refinement, FallsBack) {
    for (const magma_uplo_t uplo : {MagmaFull, MagmaLower, MagmaUpper}) {
        const Case plain = hermitian_case(p, 9), huge = {"too large for single precision", 0x1p200 * plain.a};
        System system(p, plain.a, 2);
        system.x = 0x1p-200 * system.x;
        try_refinement(p, huge, uplo, system, overflowed);
        system.x = 0x1p400 * system.x;
        system.b = 0x1p200 * system.b;
        try_refinement(p, plain, uplo, system, overflowed);

        try_refinement(p, nearly_dependent(9, 0, 0x1p-30), uplo, single_failed);
        // Rounding makes the last pivot 64 times too large, so that a step removes only a 64th of the error.
        try_refinement(p, nearly_dependent(9, 0x1p-24 - 0x1p-30, 0x1p-23), uplo, unconverged);
        try_refinement(p, hermitian_case(p, 9, zero_half), uplo, single_failed);
    }
    const Case hopeless = {"a condition of 1e12", latms(p, 12, 12, {'N', 1e12})};
    try_refinement(p, hopeless, MagmaFull, System(p, hopeless.a, 2, MagmaConjTrans), {-31, -2});
}

using Resources = PrecisionTest;
IN_PRECISIONS(Resources, precision_s);

TEST_P(Resources, ThreadsShareADevice) {
    std::vector<std::future<void>> threads;
    for (const int n : {20, 35, 41, 66}) {
        threads.push_back(std::async(std::launch::async, [this, c = hermitian_case(p, n)] {
            for (const Form form : forms) {
                try_getrf(p, c, form);
                try_potrf(p, c, MagmaLower, form);
                try_geqrf(p, c, form);
            }
        }));
    }
    for (std::future<void> &thread : threads) {
        thread.get();
    }
}

TEST_P(Resources, ColumnsPast2To31Elements) {
    constexpr int n = 35, ld = (1 << 26) + 1;
    const size_t column_bytes = ld * p.bytes();
    if (magma_mem_size(queue) < (n + 1) * column_bytes) {
        GTEST_SKIP() << "needs 9 GiB";
    }
    const Memory far(on_device, (n - 1) * column_bytes + n * p.bytes());
    const Info info;
    const auto after = [&](const Matrix &a, const std::function<int()> &call) {
        const Operand near(p, a);
        MAGMABLAS(lacpy)(p, MagmaFull, n, n, near, near.ld, far, ld, queue);
        magma_queue_sync(queue);
        info.expect(call());
        // A transfer finds the columns, so that lacpy cannot hide a mistake by making it twice.
        Matrix result(n, n);
        const Operand column = output(p, n, 1, on_host);
        for (int j = 0; j < n; j++) {
            magma_sgetvector(n, static_cast<float *>(far) + int64_t{ld} * j, 1, column, 1, queue);
            result.set_block(0, j, column.read());
        }
        return result;
    };
    const Matrix general = general_case(p, n, n).a, definite = hermitian_case(p, n).a;
    const Integers pivots(n, on_host);
    const Operand tau = output(p, n, 1, on_host);
    const Matrix lu = after(general, [&] { return magma_sgetrf_gpu(n, n, far, ld, pivots, info); });
    expect_lu(p, general, lu, pivots.read());
    expect_inverses(p,
                    after(lu, [&] { return magma_sgetri_gpu(n, far, ld, pivots, output(p, n, 1024), n * 1024, info); }),
                    general);
    for (const magma_uplo_t uplo : triangles) {
        expect_cholesky(p, uplo, definite, after(definite, [&] { return magma_spotrf_gpu(uplo, n, far, ld, info); }));
    }
    const Matrix qr = after(general, [&] { return magma_sgeqrf2_gpu(n, n, far, ld, tau, info); });
    expect_qr(p, general, qr, tau.read());
}

using Long = PrecisionTest;
IN_EVERY_PRECISION(Long);

TEST_P(Long, Lu) {
    for (const Kind kind : general_kinds) {
        try_lu_chain(p, general_case(p, 70, 70, kind), operations[kind % 3], 1);
    }
    for (const int n : {127, 128, 129, 257, 300}) {
        try_lu_chain(p, general_case(p, n, n, n == 300 ? nearly_singular : well_conditioned), operations[n % 3],
                     n / 2 + 3);
    }
    try_getrf(p, general_case(p, 290, 290, zero_last_column), native_form);
    try_getrf(p, general_case(p, 140, 400, zero_half), host_form);
    try_getrf(p, general_case(p, 1100, 70, ill_conditioned));
    try_ties(p, {4000, 40}, 37);
}

TEST_P(Long, Cholesky) {
    for (const magma_uplo_t uplo : triangles) {
        for (const int n : {127, 128, 129, 257}) {
            try_cholesky_chain(p, hermitian_case(p, n, n == 257 ? nearly_singular : well_conditioned), uplo, n / 2 + 3);
        }
        for (const Kind kind :
             {zero_first_column, zero_half, indefinite, nan_diagonal, near_underflow, near_overflow}) {
            try_posv(p, hermitian_case(p, 180, kind), uplo, gpu_form, 1);
        }
        try_trtri(p, 129, uplo, MagmaUnit, gpu_form);
        try_trtri(p, 260, uplo, MagmaNonUnit, gpu_form);
        try_trtri(p, 300, uplo, MagmaNonUnit, gpu_form, 270);
    }
}

TEST_P(Long, Qr) {
    for (const Kind kind : general_kinds) {
        try_geqrf(p, general_case(p, 70, 40, kind));
    }
    try_geqrf(p, general_case(p, 256, 256));
    try_geqrf(p, general_case(p, 257, 290, nearly_singular), native_form);
    try_geqrf(p, general_case(p, 1100, 35, ill_conditioned), host_form);
    try_gels(p, general_case(p, 300, 260), gpu_form, 3, false);
    try_ungqr(p, {280, 270}, 260, gpu_form);
    try_every_unmqr(p, 270, 9, 260, gpu_form);
}

using Faults = PrecisionTest;
IN_PRECISIONS(Faults, precision_d);

TEST_P(Faults, Gesv) {
    survive_a_failure([&] { try_gesv(p, general_case(p, 34, 34), host_form, 2); });
}

TEST_P(Faults, Getri) {
    survive_a_failure([&] { try_lu_chain(p, general_case(p, 5, 5), MagmaTrans, 2); });
}

TEST_P(Faults, Potri) {
    survive_a_failure([&] { try_cholesky_chain(p, hermitian_case(p, 5), MagmaUpper, 2); });
}

TEST_P(Faults, Gels) {
    survive_a_failure([&] { try_gels(p, general_case(p, 260, 2), host_form, 2, false); });
}

TEST_P(Faults, Refinement) {
    survive_a_failure([&] { try_refinement(p, general_case(p, 5, 5), MagmaFull, refined); });
}

using Hardware = HardwareTest;
IN_EVERY_PRECISION(Hardware);

// The orders are squares, for large_latms.
TEST_P(Hardware, EveryKind) {
    for (const Kind kind : general_kinds) {
        const Case c = general_case(p, 1521, 1521, kind);
        try_lu_chain(p, c, operations[kind % 3], 3);
        try_geqrf(p, c, forms[kind % 3]);
    }
    for (const Kind kind : hermitian_kinds) {
        try_cholesky_chain(p, hermitian_case(p, 1521, kind), triangles[kind % 2], 3);
    }
}

TEST_P(Hardware, TallAndWide) {
    const Case tall = general_case(p, 90000, 100), wide = general_case(p, 100, 90000);
    for (const Case *c : {&tall, &wide}) {
        try_getrf(p, *c);
        try_geqrf(p, *c);
    }
    try_gels(p, tall, gpu_form, 3, false);
    // The most rows whose workgroups join is 32,768.
    for (const int rows : {32768, 32769}) {
        try_ties(p, {rows, 40}, 37);
        try_geqrf(p, general_case(p, rows, 40));
    }
    try_ungqr(p, {1100, 700}, 600, gpu_form);
    try_every_unmqr(p, 1100, 700, 600, gpu_form);
}

TEST_P(Hardware, Order4225) {
    const Case general = general_case(p, 4225, 4225, ill_conditioned),
               definite = hermitian_case(p, 4225, ill_conditioned);
    try_gesv(p, general, host_form, 40);
    try_gels(p, general, gpu_form, 40, true);
    try_posv(p, definite, MagmaUpper, host_form, 40);
    if (!p.is_single) {
        try_refinement(p, general_case(p, 4225, 4225), MagmaFull, refined);
        try_refinement(p, hermitian_case(p, 4225), MagmaLower, refined);
    }
}

// These need about 32 GiB on the host.
using HardwareHuge = HardwareTest;
IN_PRECISIONS(HardwareHuge, precision_d);

constexpr int huge_order = 16384;

TEST_P(HardwareHuge, Lu) {
    const Case c = general_case(p, huge_order, huge_order, nearly_singular);
    try_getrs(p, c, try_getrf(p, c, native_form), MagmaNoTrans, 2);
}

TEST_P(HardwareHuge, SingularLu) {
    try_getrf(p, general_case(p, huge_order, huge_order, zero_half));
}

TEST_P(HardwareHuge, Cholesky) {
    const Case c = hermitian_case(p, huge_order, ill_conditioned);
    try_potrs(p, c, MagmaLower, try_potrf(p, c, MagmaLower, native_form), 2);
}

TEST_P(HardwareHuge, Qr) {
    try_geqrf(p, general_case(p, huge_order, huge_order, nearly_singular));
}
