// Inputs at the ends of the range, and infinities, whose right results are known. extremes_test.cpp has random ones.
#include "routines.h"

#include <cfloat>

namespace {

constexpr rocblas_status success = rocblas_status_success;

using Entries = std::function<number(int64_t row, int64_t column)>;

bool is_single(element_type type) {
    return elements[type].mantissa_bits < 52;
}

int64_t order_of(const trial_spec &spec) {
    return formula_of(&spec.problem).shapes[OPERAND_A].rows;
}

// Whether op(A) is lower triangular, or from the right its transpose.
bool runs_down(const blas_problem &p) {
    return ((p.uplo == rocblas_fill_lower) == (p.trans_a == op_n)) == (p.side == rocblas_side_left);
}

// Runs a triangular routine as if on a lower triangle from the left: the entries count rows and columns that way.
class RangeEnds : public DeviceTest {
  protected:
    // `bound` is in units of roundoff.
    testing::AssertionResult gives(const trial_spec &spec, const Entries &triangle, const Entries &input,
                                   const Entries &output, double bound = 0) {
        const blas_problem &p = spec.problem;
        const formula f = formula_of(&p);
        const int64_t last = order_of(spec) - 1;
        const auto lower = [&](int64_t index) { return runs_down(p) ? index : last - index; };
        const auto of_square = [&](const Entries &entries, element_place at) {
            const int64_t row = lower(at.row);
            const int64_t column = lower(at.column);
            return entries(std::max(row, column), std::min(row, column));
        };
        const auto of_side = [&](const Entries &entries, element_place at) {
            return p.side == rocblas_side_left ? entries(lower(at.row), at.column) : entries(lower(at.column), at.row);
        };
        const Trial run = make_trial(spec, [&](element_place at, number) {
            if (at.operand != OPERAND_A) {
                return of_side(input, at);
            }
            const number value = of_square(triangle, at);
            return p.trans_a == op_c ? number_conjugate(value) : value;
        });
        const rocblas_status status = trial_launch(run.get(), handle);
        tally results = {};
        for (const auto &[at, found] : outputs_of(run.get())) {
            const bool is_inverse = f.kind == FORMULA_INVERT;
            number right = is_inverse ? of_square(output, at) : of_side(output, at);
            right = is_inverse && lower(at.row) < lower(at.column) ? zero : right;
            if (std::isfinite(right.re)) {
                tally_add(&results, at, found, right, bound * element_roundoff(f.accumulator) * number_size(right));
            } else if (elements[f.accumulator].parts == 1 ? found.re != right.re : std::isfinite(number_size(found))) {
                tally_add(&results, at, found, right, 0);
            }
        }
        return judge(handle, spec, status, tally_verdict(&results));
    }

    // Each type of a routine at each order, with random options.
    std::vector<trial_spec> specs(const char *name, const std::vector<int64_t> &orders, int64_t columns = 3) {
        std::vector<trial_spec> all;
        const std::vector<blas_problem> variants = variants_of(handle, routine_named(name));
        for (const int64_t order : orders) {
            for (const element_type type : {F32, F64, C32, C64}) {
                blas_problem p = random.among(variants);
                while (precision_of(p) != type) {
                    p = random.among(variants);
                }
                p = random.among(every_option(p));
                p.diag = rocblas_diagonal_non_unit;
                const bool is_left = has_argument(p, ROLE_SIDE) && p.side == rocblas_side_left;
                Problem problem(p, is_left ? Shape{order, columns, 0} : Shape{columns, order, order - 1});
                all.push_back(problem.batch(p.form, order > 100 ? 1 : 2).device_scalars(random.coin()).spec());
            }
        }
        return all;
    }

    // One equation reads `pivot * x = right_side`, and the others x = 1.
    void expect_quotient(const trial_spec &spec, number right_side, number pivot, number x) {
        const int64_t place = order_of(spec) / 2;
        const auto one_but = [=](number odd) { return [=](int64_t row, int64_t) { return row == place ? odd : one; }; };
        const auto diagonal = [&](int64_t row, int64_t column) {
            return row == column ? one_but(pivot)(row, 0) : zero;
        };
        EXPECT_TRUE(gives(spec, diagonal, one_but(right_side), one_but(x), 4));
    }

    std::vector<trial_spec> solves() {
        std::vector<trial_spec> all = specs("trsm", {1, 16, 17, 128, 129});
        for (const char *name : {"trsv", "tpsv", "tbsv"}) {
            const std::vector<trial_spec> more = specs(name, {1, 32, 33, 256, 257});
            all.insert(all.end(), more.begin(), more.end());
        }
        return all;
    }

    void expect_only_later_rows_infinite(const trial_spec &spec, int64_t place) {
        const auto input = [=](int64_t row, int64_t column) {
            return row == place && column == 1 ? number{INFINITY, 0} : one;
        };
        const auto output = [=](int64_t row, int64_t column) {
            return number{row >= place && column == 1 ? INFINITY : static_cast<double>(row + 1), 0};
        };
        EXPECT_TRUE(gives(spec, [](int64_t, int64_t) { return one; }, input, output)) << "Inf in row " << place;
    }

    Random random;
};

TEST_F(RangeEnds, SolvesDivideByTinyAndHugePivots) {
    for (const trial_spec &spec : solves()) {
        const bool is_short = is_single(precision_of(spec.problem));
        for (const double pivot : {is_short ? 1e-39 : 1e-309, is_short ? FLT_MAX : DBL_MAX}) {
            expect_quotient(spec, {pivot, 0}, {pivot, 0}, one);
        }
    }
}

TEST_F(RangeEnds, ComplexQuotients) {
    for (const trial_spec &spec : solves()) {
        const element_type type = precision_of(spec.problem);
        if (elements[type].parts == 2) {
            for (const double size : {type == C32 ? 2e38 : 1e308, type == C32 ? FLT_TRUE_MIN : DBL_TRUE_MIN}) {
                expect_quotient(spec, {size, 0}, {size, size}, {0.5, -0.5});
            }
        }
    }
}

// The terms of the equation with the tiny pivot cancel, and would overflow if they were scaled as the pivot is.
TEST_F(RangeEnds, LargeTermsBesideATinyPivot) {
    for (const trial_spec &spec : solves()) {
        const bool is_short = is_single(precision_of(spec.problem));
        const number large = {is_short ? 0x1p120 : 0x1p1000, 0};
        const number tiny = {is_short ? 0x1p-140 : 0x1p-1060, 0};
        const auto triangle = [&](int64_t row, int64_t column) {
            return row == 1 ? (column == 0 ? large : tiny) : (row == column ? one : zero);
        };
        EXPECT_TRUE(gives(
            spec, triangle, [&](int64_t row, int64_t) { return row == 1 ? large : one; },
            [](int64_t row, int64_t) { return row == 1 ? zero : one; }));
    }
}

// The inverse of the identity with v in its corner has -v there, and nothing else depends on v.
TEST_F(RangeEnds, InversesConfineAnInfinity) {
    for (const trial_spec &spec : specs("trtri", {7, 32, 33, 128, 129})) {
        const int64_t last = spec.problem.n - 1;
        const auto triangle = [=](int64_t row, int64_t column) {
            return row == last && column == 0 ? number{-HUGE_VAL, 0} : (row == column ? one : zero);
        };
        const auto inverse = [=](int64_t row, int64_t column) {
            return row == last && column == 0 ? number{INFINITY, 0} : (row == column ? one : zero);
        };
        EXPECT_TRUE(gives(spec, triangle, {}, inverse));
    }
}

TEST_F(RangeEnds, ProductsLeaveOutTheZerosOfATriangle) {
    const DeviceMemory memory = make_memory(1);
    for (const size_t bytes : {size_t{0}, size_t{1}}) {
        ASSERT_EQ(rocblas_set_workspace(handle, bytes ? memory.get() : nullptr, bytes), success);
        for (const trial_spec &spec : specs("trmm", {2, 32, 33, 129, 513})) {
            const int64_t order = order_of(spec);
            expect_only_later_rows_infinite(spec, random.between(1, order - 1));
        }
    }
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
}

// More columns bring larger tiles, and then GEMM in several strips. A simulated chip needs few compute units for that.
TEST_F(RangeEnds, WideProductsLeaveOutTheZerosOfATriangle) {
    for (const int64_t order :
         gpu_is_simulated() ? std::vector<int64_t>{70, 140} : std::vector<int64_t>{700, 1000, 1500}) {
        for (const trial_spec &spec : specs("trmm", {order}, order + 130)) {
            expect_only_later_rows_infinite(spec, random.between(1, order - 1));
        }
    }
}

// Every other element of x is 0, and A has nothing but Inf and NaN in those columns, or a pivot of 0.
TEST_F(RangeEnds, TrianglesSkipTheZerosOfAVector) {
    const auto triangle = [](int64_t row, int64_t column) {
        const number odd_ones[] = {{row == column ? 0 : HUGE_VAL, 0}, {NAN, 0}};
        return column % 2 == 0 ? odd_ones[column / 2 % 2] : (row == column ? one : zero);
    };
    const auto x = [](int64_t row, int64_t) { return row % 2 ? one : zero; };
    const DeviceMemory memory = make_memory(1);
    for (const char *name : {"trmv", "tpmv", "tbmv", "trsv", "tpsv", "tbsv"}) {
        for (trial_spec spec : specs(name, {1, 32, 33, 65, 256, 257})) {
            const bool is_starved = random.coin();
            ASSERT_EQ(rocblas_set_workspace(handle, is_starved ? memory.get() : nullptr, is_starved), success);
            spec.problem.trans_a = op_n;
            EXPECT_TRUE(gives(spec, triangle, x, x));
        }
    }
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
}

TEST_F(RangeEnds, Rotations) {
    const auto expect_rotation = [&](const char *name, number a, number b, double c, number s) {
        for (const bool on_device : {false, true}) {
            const trial_spec spec = problem_named(name, {}).device_scalars(on_device).spec();
            const Trial run =
                make_trial(spec, [&](element_place at, number) { return at.operand == OPERAND_A ? a : b; });
            const rocblas_status status = trial_launch(run.get(), handle);
            tally results = {};
            for (const auto &[at, found] : outputs_of(run.get())) {
                if (at.operand >= OPERAND_C) {
                    tally_add(&results, at, found, at.operand == OPERAND_C ? number{c, 0} : s,
                              8 * element_roundoff(precision_of(spec.problem)));
                }
            }
            EXPECT_TRUE(judge(handle, spec, status, tally_verdict(&results)));
        }
    };
    expect_rotation("zrotg", {DBL_TRUE_MIN, DBL_TRUE_MIN}, one, 0, {M_SQRT1_2, M_SQRT1_2});
    expect_rotation("crotg", {FLT_TRUE_MIN, FLT_TRUE_MIN}, one, 0, {M_SQRT1_2, M_SQRT1_2});
    for (const double size : {DBL_TRUE_MIN, DBL_MAX}) {
        expect_rotation("zrotg", {size, size}, {size, -size}, M_SQRT1_2, {0, M_SQRT1_2});
        expect_rotation("drotg", {size, 0}, {size, 0}, M_SQRT1_2, {M_SQRT1_2, 0});
    }
    expect_rotation("drotg", {INFINITY, 0}, zero, 1, zero);
    expect_rotation("drotg", zero, {INFINITY, 0}, 0, one);
}

// Both weighted squares are out of range, and the first is the larger by far.
TEST_F(RangeEnds, ModifiedRotations) {
    for (const double size : {0x1p-600, 0x1p600}) {
        double d[] = {1, 1};
        double x = size;
        const double y = size * 0x1p-40;
        double h[5] = {};
        EXPECT_EQ(rocblas_drotmg(handle, &d[0], &d[1], &x, &y, h), success);
        EXPECT_EQ(std::vector<double>({d[0], d[1], x, h[0], h[2], h[3]}),
                  std::vector<double>({1, 1, size, 0, -0x1p-40, 0x1p-40}));
    }
}

} // namespace
