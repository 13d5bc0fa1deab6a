// One test for each kernel of the catalog, pinned, on problems that are cut to its tile.
#include "harness.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace {

// A kernel may refuse unaligned inputs, but no other problem of its type and layout.
enum class Refusal { fails, is_allowed };

class PinnedKernel : public DeviceTest {
  public:
    PinnedKernel(int index, const kernel_info &kernel) : index_(index), kernel_(kernel) {
    }

  protected:
    // A kernel for any layout gets the four in turn, and a transposed operand is conjugated on some turns.
    Problem problem(Shape shape) {
        const int turn = turn_++;
        const bool transposes_a = kernel_.any_layout ? turn / 2 % 2 == 1 : kernel_.trans_a != op_n;
        const bool transposes_b = kernel_.any_layout ? turn % 2 == 1 : kernel_.trans_b != op_n;
        const rocblas_operation a = turn % 3 == 1 ? op_c : op_t;
        const rocblas_operation b = turn % 5 > 2 ? op_t : op_c;
        return Problem(kernel_.type, shape, transposes_a ? a : op_n, transposes_b ? b : op_n)
            .xf32(kernel_.xf32)
            .padding(aligned, aligned);
    }

    // A pointer array whose columns are a multiple of 16 bytes apart, though only some of its matrices are aligned.
    static trial_spec scattered(Problem problem, int64_t batches) {
        trial_spec spec = problem.batch(FORM_BATCHED, batches).separate_d().guarded().spec();
        for (int operand = 0; operand < MATRIX_COUNT; operand++) {
            blas_operand &each = spec.problem.operands[operand];
            each.stride -=
                std::max<int64_t>((operand == OPERAND_B ? 4 : 8) / static_cast<int64_t>(elements[each.type].bytes), 1);
        }
        return spec;
    }

    // Returns how many splits ran, or 0.
    int run(trial *prepared, const trial_spec &spec, int splits, Refusal refusal) {
        EXPECT_EQ(crocblas_pin_kernel(handle, index_, splits), rocblas_status_success);
        const rocblas_status status = trial_launch(prepared, handle);
        if (status == rocblas_status_invalid_value && refusal == Refusal::is_allowed) {
            return 0;
        }
        EXPECT_TRUE(judge(handle, spec, status, trial_check(prepared)));
        EXPECT_EQ(last_launch(handle).kernel, index_) << "another kernel ran " << problem_describe(&spec.problem).text;
        return last_launch(handle).splits;
    }

    int run(const Problem &problem, int splits = 1, Refusal refusal = Refusal::fails) {
        const trial_spec spec = problem.spec();
        return run(make_trial(spec).get(), spec, splits, refusal);
    }

    const int index_;
    const kernel_info kernel_;
    const int64_t m_ = kernel_.tile_m, n_ = kernel_.tile_n, k_ = kernel_.tile_k;

  private:
    int turn_ = 0;
};

class EveryKernel : public PinnedKernel {
  public:
    using PinnedKernel::PinnedKernel;

    void TestBody() override {
        run(problem({2 * m_ + 3, 2 * n_ + 1, k_ / 2 + 1}).guarded());
        run(problem({m_, n_, 2 * k_}).scalars(two, minus_three).separate_d());
        // Longer than any pipeline, with a tail.
        const int64_t depth = (gpu_is_simulated() ? 9 : 33) * k_ + k_ / 2 + 1;
        run(problem({m_, n_ / 2 + 1, depth})
                .scalars({0.7, -0.4}, {-1.3, 0.6})
                .real_data()
                .accumulator_output()
                .device_scalars());
        run(problem({m_ / 2 + 1, n_, 3 * k_}).scalars(two, minus_three).padding(aligned, unaligned).real_data());
        run(problem({1, 1, 1}).batch(FORM_STRIDED, 2).accumulator_output().separate_d().null_unused().device_scalars());

        // A tensor map's last box moves back from the edge, by any number of lines.
        for (int64_t short_by = 1; short_by < std::min(m_, n_) / 2 && !gpu_is_simulated(); short_by += 13) {
            run(problem({2 * m_ - short_by, 2 * n_ - short_by, 2 * k_}).guarded());
        }

        const Shape deep = {m_ / 2 + 3, n_ / 2 + 1, 6 * k_ - k_ / 2};
        EXPECT_EQ(run(problem(deep).scalars(two, minus_three).batch(FORM_STRIDED, 2).separate_d(), 3), 3);

        run(problem({m_ + 1, n_ + 1, k_ + 1}).scalars(minus_three, two).padding(unaligned, unaligned), 1,
            Refusal::is_allowed);
        const Shape small = {m_ / 4 + 1, n_ / 4 + 2, k_ + 3};
        run(problem(small).batch(FORM_BATCHED, 2).scalars(two, two).padding(unaligned, aligned).separate_d(), 1,
            Refusal::is_allowed);

        const trial_spec mixed = scattered(problem({m_ / 2 + 8, n_ / 2 + 3, k_ + 5}).scalars(two, minus_three), 3);
        run(make_trial(mixed).get(), mixed, 1, Refusal::fails);

        run(problem({m_ / 2 + 1, 3, k_}).scalars(zero, two).null_unused().device_scalars());
        run(problem({3, n_ / 2 + 1, 0}).scalars(two, minus_three).null_unused().separate_d());
        run_far_batches();
        run_triangles();
        if (elements[kernel_.type].accumulator == kernel_.type && !kernel_.xf32) {
            run_skipping_zeros();
            run_skipping_under_special_alpha();
        }
        run_random();
    }

  private:
    // Only the simulator allocates gigabytes in no time.
    void run_far_batches() {
        if (!gpu_is_simulated() || !has_gibibytes(5)) {
            return;
        }
        for (int operand = 0; operand < MATRIX_COUNT; operand++) {
            trial_spec spec = problem({3, 2, 1}).scalars(two, two).batch(FORM_STRIDED, 2).separate_d().spec();
            blas_operand &far = spec.problem.operands[operand];
            far.stride = ((int64_t{1} << 32) + 4096) / static_cast<int64_t>(elements[far.type].bytes);
            run(make_trial(spec).get(), spec, 1, Refusal::fails);
        }
    }

    void run_triangles() {
        if (elements[kernel_.type].bytes < 4) {
            return;
        }
        // The xf32 math mode need not reach gemmt.
        const Refusal refusal = kernel_.xf32 ? Refusal::is_allowed : Refusal::fails;
        const int64_t n = std::max(m_, n_) + 5;
        run(problem({n, n, 3}).triangle(rocblas_fill_lower).scalars(two, minus_three), 1, refusal);
        run(problem({n, n, k_}).triangle(rocblas_fill_upper), 1, refusal);
        // A persistent kernel folds an odd and an even number of tiles differently.
        for (int64_t tiles = 3; tiles <= 6 && !gpu_is_simulated(); tiles++) {
            const Shape shape = {tiles * m_ - 1, tiles * m_ - 1, 5};
            const rocblas_fill uplo = tiles < 5 ? rocblas_fill_lower : rocblas_fill_upper;
            run(problem(shape).triangle(uplo).scalars(two, minus_three), 1, refusal);
        }
    }

    // At the second k, A is all 0 and two columns of B are not finite. At the last, it is the other way round. So each
    // result either is as it would be with finite numbers there, or has met a zero that was not skipped.
    void run_skipping_zeros() {
        const Shape shape = {m_ + 3, n_ + 2, k_ + 3};
        trial_spec spec = problem(shape)
                              .scalars(two, minus_three)
                              .batch(index_ % 2 ? FORM_BATCHED : FORM_STRIDED, gpu_is_simulated() ? 1 : 3)
                              .spec();
        const auto is_odd = [&](int64_t line, int64_t tile) { return line == index_ % tile || line == tile + 1; };
        const auto make = [&](bool is_finite) {
            return make_trial(spec, [&](element_place at, number value) {
                const bool is_a = at.operand == OPERAND_A;
                const bool k_counts_columns = is_a == ((is_a ? spec.problem.trans_a : spec.problem.trans_b) == op_n);
                const int64_t k = k_counts_columns ? at.column : at.row, line = k_counts_columns ? at.row : at.column;
                if (at.operand > OPERAND_B || (k != 1 && k != shape.k - 1)) {
                    return value;
                }
                if (is_a == (k == 1)) {
                    return line % 2 ? zero : number{-0.0, -0.0};
                }
                if (!is_finite && is_odd(line, is_a ? m_ : n_)) {
                    (elements[kernel_.type].parts == 2 && is_a ? value.im : value.re) = line % 2 ? -HUGE_VAL : NAN;
                }
                return value;
            });
        };
        constexpr uint32_t of_a = crocblas_gemm_flags_skip_zeros_of_a, of_b = crocblas_gemm_flags_skip_zeros_of_b;
        spec.problem.flags = of_a | of_b;
        const Trial finite = make(true);
        run(finite.get(), spec, 1, Refusal::fails);
        const Outputs right = outputs_of(finite.get());
        for (const uint32_t flags : {of_a, of_b, of_a | of_b}) {
            if (flags == (of_a | of_b) && gpu_is_simulated() && index_ % 4) {
                continue;
            }
            spec.problem.flags = flags;
            const Trial odd = make(false);
            const int splits = flags == (index_ % 2 ? of_a : of_b) ? 2 : 1;
            ASSERT_EQ(crocblas_pin_kernel(handle, index_, splits), rocblas_status_success);
            ASSERT_EQ(trial_launch(odd.get(), handle), rocblas_status_success);
            ASSERT_EQ(last_launch(handle).kernel, index_);
            const Outputs found = outputs_of(odd.get());
            for (size_t i = 0; i < right.size(); i++) {
                const auto &[at, value] = found[i];
                const bool is_nan =
                    (!(flags & of_a) && is_odd(at.column, n_)) || (!(flags & of_b) && is_odd(at.row, m_));
                if (is_nan ? !std::isnan(value.re) : value.re != right[i].second.re || value.im != right[i].second.im) {
                    FAIL() << "D(" << at.row << ", " << at.column << ") of batch " << at.batch << " is " << value.re
                           << ", " << value.im << ", not " << (is_nan ? NAN : right[i].second.re) << ", in " << splits
                           << " splits of " << problem_describe(&spec.problem).text << " with flags " << flags;
                }
            }
        }
    }

    // Every third column of B is 0, and leaves its column of D as a finite alpha does.
    void run_skipping_under_special_alpha() {
        trial_spec spec = problem({m_ + 3, n_ + 2, k_ + 3}).scalars(two, minus_three).spec();
        spec.problem.flags = crocblas_gemm_flags_skip_zeros_of_b;
        const auto launch = [&] {
            const Trial made = make_trial(spec, [&](element_place at, number value) {
                const int64_t column = spec.problem.trans_b == op_n ? at.column : at.row;
                return at.operand != OPERAND_B ? value : column % 3 ? one : zero;
            });
            EXPECT_EQ(crocblas_pin_kernel(handle, index_, 1 + index_ % 2), rocblas_status_success);
            EXPECT_EQ(trial_launch(made.get(), handle), rocblas_status_success);
            return outputs_of(made.get());
        };
        const Outputs right = launch();
        const bool is_imaginary = elements[kernel_.type].parts == 2 && index_ / 2 % 2;
        (is_imaginary ? spec.problem.alpha.im : spec.problem.alpha.re) = index_ / 4 % 2 ? NAN : -HUGE_VAL;
        const Outputs found = launch();
        for (size_t i = 0; i < right.size(); i++) {
            const auto &[at, value] = found[i];
            ASSERT_TRUE(at.column % 3 ? !std::isfinite(value.re)
                                      : value.re == right[i].second.re && value.im == right[i].second.im)
                << "D(" << at.row << ", " << at.column << ") is " << value.re << ", " << value.im << " in "
                << problem_describe(&spec.problem).text;
        }
    }

    void run_random() {
        Random random;
        const int rounds = settings.rounds >= 0 ? settings.rounds : (gpu_is_simulated() ? 0 : 2);
        for (int round = 0; round < rounds; round++) {
            Problem varied = problem({random.between(1, 3 * m_), random.between(1, 3 * n_), random.between(1, 8 * k_)});
            random.vary(varied);
            run(varied, static_cast<int>(random.between(1, 3)), Refusal::is_allowed);
        }
    }
};

// Many more tiles than compute units, so that a persistent kernel loops. Kernels of one type and layout run in a row
// and share the problem, whose reference takes far longer than they do.
class EveryKernelAtScale : public PinnedKernel {
  public:
    using PinnedKernel::PinnedKernel;

    static auto key_of(const kernel_info &kernel) {
        return std::make_tuple(kernel.type, kernel.xf32, kernel.trans_a, kernel.trans_b);
    }

    static void TearDownTestSuite() {
        shared() = {};
    }

    void TestBody() override {
        Shared &cache = shared();
        if (cache.runs.empty() || cache.key != key_of(kernel_)) {
            // The last has a single step, too few for the stores that a kernel defers.
            cache = {key_of(kernel_),
                     {problem({1544, 1800, 328}).batch(FORM_STRIDED, 3).guarded().spec(),
                      problem({1543, 1800, 72}).batch(FORM_STRIDED, 3).scalars(two, minus_three).guarded().spec(),
                      scattered(problem({520, 600, 24}), 25)},
                     {}};
            for (const trial_spec &spec : cache.specs) {
                cache.runs.push_back(make_trial(spec));
            }
        }
        for (size_t i = 0; i < cache.runs.size(); i++) {
            trial_reset(cache.runs[i].get());
            run(cache.runs[i].get(), cache.specs[i], 1, Refusal::fails);
        }
    }

  private:
    struct Shared {
        std::tuple<element_type, bool, rocblas_operation, rocblas_operation> key;
        std::vector<trial_spec> specs;
        std::vector<Trial> runs;
    };

    static Shared &shared() {
        static Shared cache;
        return cache;
    }
};

// For compute-sanitizer, under which a launch is slow: each kernel once, with edges in every direction.
class EveryKernelBriefly : public PinnedKernel {
  public:
    using PinnedKernel::PinnedKernel;

    void TestBody() override {
        run(problem({m_ + 3, n_ + 1, 2 * k_ + 1}).scalars(two, index_ % 2 ? minus_three : zero));
        const trial_spec mixed = scattered(problem({m_ / 2 + 8, 9, k_ + 1}), 3);
        run(make_trial(mixed).get(), mixed, 1, Refusal::fails);
    }
};

using Catalog = DeviceTest;

TEST_F(Catalog, HasKernelsWithDistinctNames) {
    std::vector<std::string> names;
    for (const kernel_info &kernel : catalog_of(handle)) {
        names.emplace_back(kernel.name);
    }
    ASSERT_FALSE(names.empty());
    std::sort(names.begin(), names.end());
    const auto duplicate = std::adjacent_find(names.begin(), names.end());
    EXPECT_TRUE(duplicate == names.end()) << *duplicate;
    EXPECT_EQ(crocblas_kernel_name(handle, 0), nullptr);
    EXPECT_EQ(crocblas_kernel_name(handle, -1), nullptr);
}

template <typename Writer> std::string text_of(Writer write) {
    std::string text(1 << 16, 0);
    FILE *out = fmemopen(text.data(), text.size(), "w");
    write(out);
    fclose(out);
    return text.substr(0, text.find('\0'));
}

TEST_F(Catalog, DescribesItself) {
    const std::string text = text_of([&](FILE *out) { crocblas_describe(handle, out); });
    EXPECT_NE(text.find(crocblas_device_target(handle)), std::string::npos) << text;
    EXPECT_EQ(crocblas_describe(nullptr, stdout), rocblas_status_invalid_handle);
    EXPECT_EQ(crocblas_describe(handle, nullptr), rocblas_status_invalid_pointer);
}

TEST_F(Catalog, ExplainsTheKernelThatRuns) {
    const std::string text = text_of([&](FILE *out) {
        EXPECT_EQ(crocblas_explain(handle, out), rocblas_status_success);
        EXPECT_TRUE(is_right(handle, Problem(F32, {70, 50, 30})));
        EXPECT_EQ(crocblas_explain(handle, nullptr), rocblas_status_success);
    });
    EXPECT_EQ(text.find(crocblas_kernel_name(handle, last_launch(handle).kernel)), text.find("gemm_")) << text;
    EXPECT_NE(text.find("70 x 50 x 30"), std::string::npos) << text;
    EXPECT_EQ(crocblas_explain(nullptr, stdout), rocblas_status_invalid_handle);
}

} // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Test owns the factories that it is given
template <typename Fixture> static void add_test(const char *suite, int index, const kernel_info &kernel) {
    testing::RegisterTest(suite, kernel.name, nullptr, nullptr, __FILE__, __LINE__,
                          [=]() -> Fixture * { return new Fixture(index, kernel); });
}

void register_kernel_tests(const std::vector<kernel_info> &catalog) {
    std::vector<size_t> order(catalog.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](size_t i) { return std::pair(EveryKernelAtScale::key_of(catalog[i]), i); };
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return rank(a) < rank(b); });
    for (const size_t i : order) {
        const int index = static_cast<int>(i) + 1;
        add_test<EveryKernel>("Kernel", index, catalog[i]);
        if (!gpu_is_simulated()) {
            add_test<EveryKernelAtScale>("HardwareKernel", index, catalog[i]);
            add_test<EveryKernelBriefly>("SanitizerKernel", index, catalog[i]);
        }
    }
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
