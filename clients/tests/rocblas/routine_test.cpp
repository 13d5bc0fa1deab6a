// What holds for every routine of the API table. A new row is tested here with no new code, if its core is known.
#include "routines.h"

namespace {

constexpr rocblas_status success = rocblas_status_success;

// No two agree, so that arguments which change places are noticed.
constexpr Shape tiny = {7, 5, 3};

using Routine = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Routine, testing::ValuesIn(routines_that(is_any)), routine_name);

TEST_P(Routine, EveryEntryPoint) {
    for (const blas_problem &variant : variants) {
        Problem problem = varied(variant, tiny).scalars(two, minus_three).batch(variant.form, 2);
        problem.padding(unaligned, aligned);
        for (const bool on_device : {false, true}) {
            ASSERT_TRUE(is_right(handle, problem.device_scalars(on_device)));
        }
    }
}

// Each combination of options in turn gets the next combination of types. Both lists are used up.
TEST_P(Routine, EveryOption) {
    const std::vector<blas_problem> types = precisions();
    const Shape shape = by_level({0, 300, 0}, {70, 75, 9}, {35, 37, 6});
    for (size_t turn = 0; turn < std::max(every_option(types[0]).size(), types.size()); turn++) {
        const std::vector<blas_problem> options = every_option(types[(turn + turn / 4) % types.size()]);
        Problem problem(options[turn % options.size()], shape);
        ASSERT_TRUE(is_right(handle, problem.scalars(minus_three, two).padding(aligned, unaligned)));
    }
}

// One less and one more than the kernels' tiles and the sizes at which the library changes its method.
TEST_P(Routine, SizesAroundTileEdges) {
    const std::vector<int64_t> edges[] = {{1, 2, 63, 65, 255, 256, 257, 1023, 1025, 2047, 4096, 4099, 16385, 40001},
                                          {1, 2, 15, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257},
                                          {1, 2, 15, 16, 17, 31, 32, 33, 63, 65, 127, 129}};
    const std::vector<int64_t> &sizes = edges[level - 1];
    for (int round = 0; round < std::max(settings.rounds, 1); round++) {
        for (const int64_t size : sizes) {
            const int64_t other = std::min<int64_t>(random.among(sizes), level == 3 ? 33 : 129);
            const int64_t k = std::min<int64_t>(random.among(sizes), level == 3 ? 33 : 257) - (level == 2);
            Problem problem = varied({other, size, k});
            const blas_problem p = problem.spec().problem;
            if (has_argument(p, ROLE_M) && (has_argument(p, ROLE_SIDE) ? p.side == rocblas_side_left : random.coin())) {
                problem.extents({size, other, k});
            }
            ASSERT_TRUE(is_right(handle, problem.batch(p.form, size > 100 ? 1 : p.batch_count)));
        }
    }
}

TEST_P(Routine, EmptyProblems) {
    for (const Shape shape : {Shape{0, 5, 3}, {7, 0, 3}, {7, 5, 0}}) {
        for (const bool on_device : {false, true}) {
            ASSERT_TRUE(is_right(handle, varied(shape).device_scalars(on_device).null_unused()));
        }
    }
    ASSERT_TRUE(is_right(handle, varied(variants.back(), tiny).batch(variants.back().form, 0)));
}

bool takes_alpha(routine_id routine) {
    return entry_find(routine_at(routine)->entries, ROLE_ALPHA, NO_OPERAND) != nullptr;
}

using Scalars = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Scalars, testing::ValuesIn(routines_that(takes_alpha)), routine_name);

// What a scalar of 0 multiplies is NaN or null. The larger size takes the paths of several kernels.
TEST_P(Scalars, ZeroAndOne) {
    const std::vector<number> betas =
        has_argument(variants[0], ROLE_BETA) ? std::vector<number>{zero, one, minus_three} : std::vector<number>{zero};
    for (const number alpha : {zero, one}) {
        for (const number beta : betas) {
            for (const bool on_device : {false, true}) {
                const bool is_large = number_size(beta) == 0;
                Problem problem = varied(is_large ? by_level({0, 2000, 0}, {140, 130, 4}, {36, 40, 5}) : tiny);
                ASSERT_TRUE(is_right(handle, problem.scalars(alpha, beta).device_scalars(on_device)));
                if (number_size(alpha) == 0) {
                    ASSERT_TRUE(is_right(handle, problem.extents(tiny).null_unused()));
                }
            }
        }
    }
}

bool takes_increments(routine_id routine) {
    return takes_a_handle(routine) && entry_find(routine_at(routine)->entries, ROLE_LD_OR_INC, OPERAND_X);
}

using Increments = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Increments, testing::ValuesIn(routines_that(takes_increments)), routine_name);

TEST_P(Increments, EitherSignOnExactBuffers) {
    for (const auto &[x, y] : {std::pair{3, 2}, {-1, 1}, {1, -1}, {-2, -3}}) {
        Problem problem = varied(by_level({0, 1100, 0}, {35, 67, 4}, {})).padding(tight, tight);
        ASSERT_TRUE(is_right(handle, problem.increments(x, y)));
    }
    const blas_problem &any = variants[0];
    if (level == 1 && !has_bit(formula_of(&any).writes, OPERAND_X)) {
        ASSERT_TRUE(is_right(handle, varied({0, 300, 0}).increments(0, 1)));
    }
}

using Batches = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Batches, testing::ValuesIn(routines_that(takes_batches)), routine_name);

TEST_P(Batches, SharedInputsAndReversedOutputs) {
    trial_spec spec = varied(random.among(precisions()), {18, 17, 3}).batch(FORM_STRIDED, 3).spec();
    const unsigned writes = formula_of(&spec.problem).writes;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        spec.problem.operands[operand].stride *= has_bit(writes, operand) ? -1 : 0;
    }
    EXPECT_TRUE(is_right(handle, spec));
}

// More than a dimension of the grid holds. On the simulator, CROCBLAS_TEST_LIMIT brings that limit within reach.
TEST_P(Batches, Many) {
    const int64_t count = gpu_is_simulated() ? 37 : 65539;
    for (const batch_form form : {FORM_BATCHED, FORM_STRIDED}) {
        EXPECT_TRUE(is_right(handle, varied(random.among(precisions()), {3, 2, 1}).batch(form, count)));
    }
}

// A problem for which the library would use workspace if it could, and several kernels.
class Resources : public OfRoutine<DeviceTest> {
  protected:
    trial_spec demanding() {
        Problem problem = varied(by_level({0, 9000, 0}, {150, 140, 20}, {40, 45, 70}));
        const batch_form form = problem.spec().problem.form;
        return problem.batch(form, 2).scalars(two, minus_three).real_data().spec();
    }
};

INSTANTIATE_TEST_SUITE_P(, Resources, testing::ValuesIn(routines_that(takes_a_handle)), routine_name);

TEST_P(Resources, NoWorkspaceOrASmallOne) {
    for (const size_t bytes : {size_t{1}, size_t{3000}}) {
        const DeviceMemory memory = make_memory(bytes);
        ASSERT_EQ(rocblas_set_workspace(handle, memory.get(), bytes), success);
        for (const bool on_device : {false, true}) {
            trial_spec spec = demanding();
            spec.device_scalars = on_device;
            EXPECT_TRUE(is_right(handle, spec)) << bytes << " bytes of workspace";
        }
        ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
    }
}

// With what the query asks for, the library takes the same path, and so gives the same bits.
TEST_P(Resources, QueryRunsNothingAndBitsRepeat) {
    const trial_spec spec = demanding();
    const Trial run = make_trial(spec);
    size_t bytes = 0;
    ASSERT_EQ(rocblas_start_device_memory_size_query(handle), success);
    const rocblas_status answer = trial_launch(run.get(), handle);
    ASSERT_EQ(rocblas_stop_device_memory_size_query(handle, &bytes), success);
    EXPECT_EQ(answer, bytes ? rocblas_status_size_increased : rocblas_status_size_unchanged);
    EXPECT_TRUE(trial_is_untouched(run.get()));

    const DeviceMemory memory = make_memory(bytes);
    uint64_t digests[2] = {};
    for (uint64_t &digest : digests) {
        const rocblas_status status = trial_launch(run.get(), handle);
        const trial_verdict verdict = trial_check(run.get());
        EXPECT_TRUE(judge(handle, spec, status, verdict));
        digest = verdict.digest;
        trial_reset(run.get());
        ASSERT_EQ(rocblas_set_workspace(handle, memory.get(), bytes), success);
    }
    EXPECT_EQ(digests[0], digests[1]) << bytes << " bytes for " << problem_describe(&spec.problem).text;
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
}

// A result on the host would have to be waited for, so such routines are captured in device pointer mode.
TEST_P(Resources, GraphReplays) {
    if (gpu_is_opencl()) {
        GTEST_SKIP() << "OpenCL has no graphs";
    }
    trial_spec spec = demanding();
    const formula f = formula_of(&spec.problem);
    spec.device_scalars |= f.shapes[UNKNOWN].residence == BY_POINTER_MODE;
    const Trial run = make_trial(spec);
    const Stream stream = make_stream();
    ASSERT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(stream.get())), success);
    ASSERT_EQ(gpu_finish(), nullptr);
    gpu_capture_begin(stream.get());
    const rocblas_status status = trial_launch(run.get(), handle);
    void *graph = gpu_capture_end(stream.get());
    EXPECT_TRUE(trial_is_untouched(run.get())) << "the call ran while it was captured";
    for (int replay = 0; replay < 2; replay++) {
        gpu_graph_launch(graph, stream.get());
        EXPECT_TRUE(judge(handle, spec, status, trial_check(run.get())));
        trial_reset(run.get());
    }
    gpu_graph_destroy(graph);
    ASSERT_EQ(rocblas_set_stream(handle, nullptr), success);
}

TEST_P(Resources, StreamChangesWithNoWait) {
    const Stream streams[] = {make_stream(), make_stream()};
    const trial_spec specs[] = {demanding(), demanding()};
    const Trial runs[] = {make_trial(specs[0]), make_trial(specs[1])};
    rocblas_status statuses[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(streams[i].get())), success);
        statuses[i] = trial_launch(runs[i].get(), handle);
    }
    for (int i = 0; i < 2; i++) {
        EXPECT_TRUE(judge(handle, specs[i], statuses[i], trial_check(runs[i].get())));
    }
    ASSERT_EQ(rocblas_set_stream(handle, nullptr), success);
}

// Past 256 rows a solve is a chain of workgroups, or with no workspace a sweep of launches.
using LongSolve = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, LongSolve, testing::Values(routine_named("trsv"), routine_named("tpsv")), routine_name);

TEST_P(LongSolve, EachTypeWithAndWithoutWorkspace) {
    const DeviceMemory memory = make_memory(1);
    for (const size_t bytes : {size_t{0}, size_t{1}}) {
        ASSERT_EQ(rocblas_set_workspace(handle, bytes ? memory.get() : nullptr, bytes), success);
        for (const blas_problem &variant : precisions()) {
            for (const int64_t rows : {288, 305}) {
                EXPECT_TRUE(is_right(handle, varied(variant, {rows, rows, 0}).batch(variant.form, 2)));
            }
        }
    }
}

// Past 256 rows and with no workspace, each side of a mirrored matrix is multiplied as a plain one.
using WideMirror = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, WideMirror, testing::Values(routine_named("symv"), routine_named("hemv")), routine_name);

TEST_P(WideMirror, EachTypeWithoutWorkspace) {
    const DeviceMemory memory = make_memory(1);
    ASSERT_EQ(rocblas_set_workspace(handle, memory.get(), 1), success);
    for (const blas_problem &variant : precisions()) {
        EXPECT_TRUE(is_right(handle, varied(variant, {257, 257, 0}).batch(variant.form, 1)));
    }
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
}

// Each operand in turn is spread over more elements than 32 bits count, or as near to that as memory allows.
class Far : public OfRoutine<DeviceTest> {
  protected:
    // Only the simulator allocates gigabytes in no time.
    static int64_t reach(element_type type) {
        const size_t room = std::min(gpu_available_bytes(), size_t{gpu_is_simulated() ? 36U : 10U} << 30) / 10 * 9;
        int64_t count = int64_t{1} << 32;
        while (static_cast<size_t>(count) * elements[type].bytes > room) {
            count /= 2;
        }
        return count;
    }

    void spread(bool by_stride) {
        const blas_problem variant = precisions().front();
        for (int operand = 0; operand < OPERAND_RESULT; operand++) {
            Problem problem = varied(variant, by_stride ? tiny : by_level({0, 300, 0}, {67, 70, 3}, {34, 36, 35}));
            problem.batch(variant.form, by_stride ? 2 : 1).scalars(two, minus_three).separate_d().device_scalars();
            trial_spec spec = problem.spec();
            const formula f = formula_of(&spec.problem);
            const operand_shape &s = f.shapes[operand];
            const int64_t runs = shape_runs(&s).count;
            if (!formula_owns(&f, operand) || s.residence == ON_HOST || (!by_stride && runs < 2)) {
                continue;
            }
            if (static_cast<size_t>(reach(s.type)) * elements[s.type].bytes < size_t{1} << 32) {
                GTEST_SKIP() << "needs 5 GiB";
            }
            blas_operand &x = spec.problem.operands[operand];
            if (by_stride) {
                x.stride = reach(s.type) + 8;
            } else {
                x.ld = (reach(s.type) / (runs - 2) + 1) * (x.ld < 0 ? -1 : 1);
            }
            EXPECT_TRUE(is_right(handle, spec));
        }
    }
};

INSTANTIATE_TEST_SUITE_P(, Far, testing::ValuesIn(routines_that(is_any)), routine_name);

TEST_P(Far, StepsAndStrides) {
    spread(false);
    if (takes_batches(GetParam())) {
        spread(true);
    }
}

// Few enough launches for compute-sanitizer, and for each simulated family: every type once, with edges.
using SanitizerRoutine = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, SanitizerRoutine, testing::ValuesIn(routines_that(takes_a_handle)), routine_name);

TEST_P(SanitizerRoutine, EachTypeOnExactBuffers) {
    for (const blas_problem &variant : precisions()) {
        Problem problem = varied(variant, by_level({0, 2311, 0}, {67, 73, 5}, {35, 37, 5})).padding(tight, tight);
        EXPECT_TRUE(is_right(handle, problem.batch(variant.form, 1).scalars(two, minus_three)));
    }
}

} // namespace
