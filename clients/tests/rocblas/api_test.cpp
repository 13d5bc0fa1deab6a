// Statuses, and all that a handle holds. The expected statuses and their order are those of rocBLAS 6's source.
#include "harness.h"

#include <algorithm>
#include <numeric>
#include <thread>

namespace {

constexpr rocblas_status success = rocblas_status_success;
constexpr rocblas_status invalid_handle = rocblas_status_invalid_handle;
constexpr rocblas_status invalid_pointer = rocblas_status_invalid_pointer;
constexpr rocblas_status invalid_size = rocblas_status_invalid_size;
constexpr rocblas_status invalid_value = rocblas_status_invalid_value;

// A valid call, for a test to spoil.
struct Call {
    rocblas_handle handle;
    blas_problem p;
    blas_pointers at;
};

using Change = void (*)(Call &);

struct Fault {
    const char *name;
    Change change;
    rocblas_status status;
};

// An enum's storage takes any int, but C++ lets no such value be cast to it.
template <typename Enum> void spoil(Enum &value) {
    const int nonsense = 999;
    memcpy(&value, &nonsense, sizeof value);
}

const number no_bits = zero;

// In the order of the checks: with any later fault too, each still gives its own status.
constexpr Fault ordered_faults[] = {
    {"a null handle", [](Call &c) { c.handle = nullptr; }, invalid_handle},
    {"a bad transA", [](Call &c) { spoil(c.p.trans_a); }, invalid_value},
    {"a bad transB", [](Call &c) { spoil(c.p.trans_b); }, invalid_value},
    {"a negative k", [](Call &c) { c.p.k = -1; }, invalid_size},
    {"a short lda", [](Call &c) { c.p.operands[OPERAND_A].ld = -1; }, invalid_size},
    {"a short ldb", [](Call &c) { c.p.operands[OPERAND_B].ld = -1; }, invalid_size},
    {"a short ldd", [](Call &c) { c.p.operands[OPERAND_D].ld = -1; }, invalid_size},
    {"n = 0", [](Call &c) { c.p.n = 0; }, success},
    {"a null beta", [](Call &c) { c.at.beta = nullptr; }, invalid_pointer},
    {"a null alpha", [](Call &c) { c.at.alpha = nullptr; }, invalid_pointer},
    {"a null A", [](Call &c) { c.at.operands[OPERAND_A] = nullptr; }, invalid_pointer},
    {"a null B", [](Call &c) { c.at.operands[OPERAND_B] = nullptr; }, invalid_pointer},
    {"a null D", [](Call &c) { c.at.operands[OPERAND_D] = nullptr; }, invalid_pointer},
};

class Status : public DeviceTest {
  protected:
    // Calls `check` with a valid call of each entry point. No operand may be touched: they are one byte long.
    template <typename Check> void for_each_entry_point(Check check) {
        const DeviceMemory memory[] = {make_memory(1), make_memory(1), make_memory(1), make_memory(1)};
        for (const element_type type : {F16, F32, F64, C32, C64, F8}) {
            for (int variant = 0; variant < 6; variant++) {
                Problem problem = Problem(type, {6, 6, 4}, op_n, op_t).separate_d();
                problem.batch(static_cast<batch_form>(variant / 2), 2).api_64(variant % 2 == 1);
                std::vector<Problem> routines = {problem};
                if (type != F8) {
                    routines.push_back(problem.classic());
                }
                if (elements[type].bytes >= 4) {
                    routines.push_back(problem.triangle(rocblas_fill_lower));
                }
                for (const Problem &routine : routines) {
                    const blas_problem p = routine.spec().problem;
                    element_write(p.compute, &one_bits, one);
                    element_write(p.compute, &two_bits, two);
                    SCOPED_TRACE(problem_describe(&p).text);
                    const blas_pointers at = {
                        &two_bits, &two_bits, {memory[0].get(), memory[1].get(), memory[2].get(), memory[3].get()}};
                    check(Call{handle, p, at});
                }
            }
        }
    }

    template <typename Spoil> static rocblas_status with(Call call, Spoil change) {
        change(call);
        return blas_call(call.handle, &call.p, &call.at);
    }

    static bool has_d(const Call &call) {
        return call.p.routine == GEMM_EX || call.p.routine == GEMM_EX3;
    }

    number one_bits{}, two_bits{};
};

TEST_F(Status, FaultsAreFoundInOrder) {
    for_each_entry_point([](const Call &valid) {
        for (const Fault *first = ordered_faults; first < std::end(ordered_faults); first++) {
            for (const Fault *second = first; second < std::end(ordered_faults); second++) {
                Call call = valid;
                second->change(call);
                EXPECT_EQ(with(call, first->change), first->status) << first->name << " with " << second->name;
            }
        }
    });
}

TEST_F(Status, Sizes) {
    for_each_entry_point([](const Call &call) {
        EXPECT_EQ(with(call, [](Call &c) { c.p.n = -1; }), invalid_size);
        for (int operand = 0; operand < MATRIX_COUNT; operand++) {
            if (operand != OPERAND_C || has_d(call)) {
                EXPECT_EQ(with(call, [=](Call &c) { c.p.operands[operand].ld = 5; }), invalid_size) << operand;
            }
        }
        // With these transposes, k = 4 rows are stored.
        Call turned = call;
        turned.at = {};
        turned.p.trans_a = op_c;
        turned.p.trans_b = op_n;
        for (const int operand : {OPERAND_A, OPERAND_B}) {
            EXPECT_EQ(with(turned, [=](Call &c) { c.p.operands[operand].ld = 3; }), invalid_size);
            EXPECT_EQ(with(turned, [=](Call &c) { c.p.operands[operand].ld = 4; }), invalid_pointer);
        }
        if (call.p.routine == GEMM_TRIANGLE) {
            EXPECT_EQ(with(call, [](Call &c) { c.p.uplo = rocblas_fill_full, c.p.n = -1; }), invalid_value);
        } else {
            EXPECT_EQ(with(call, [](Call &c) { c.p.m = -1; }), invalid_size);
            EXPECT_EQ(with(call, [](Call &c) { c.p.m = 0, c.at = {}; }), success);
        }
        if (call.p.form != FORM_PLAIN) {
            EXPECT_EQ(with(call, [](Call &c) { c.p.batch_count = -1; }), invalid_size);
            EXPECT_EQ(with(call, [](Call &c) { c.p.batch_count = 0, c.at = {}; }), success);
        }
    });
}

TEST_F(Status, PointersThatTheScalarsMakeNeedless) {
    for_each_entry_point([&](const Call &call) {
        Call idle = call;
        idle.at = {&no_bits, &one_bits, {}};
        // Only the routines that work in place have nothing to do when beta is 1.
        const rocblas_status expected = has_d(call) ? invalid_pointer : success;
        EXPECT_EQ(with(idle, [](Call &) {}), expected);
        EXPECT_EQ(with(idle, [](Call &c) { c.p.k = 0, c.at.alpha = nullptr; }), expected);
        EXPECT_EQ(with(idle, [](Call &c) { c.at.alpha = nullptr; }), invalid_pointer);
        EXPECT_EQ(with(idle, [&](Call &c) { c.at.beta = &two_bits; }), invalid_pointer);
        if (has_d(call)) {
            EXPECT_EQ(with(call, [](Call &c) { c.at.operands[OPERAND_C] = nullptr; }), invalid_pointer);
        }
    });
}

TEST_F(Status, CAsDMustMatchIt) {
    for_each_entry_point([](Call call) {
        if (!has_d(call)) {
            return;
        }
        call.at.operands[OPERAND_C] = call.at.operands[OPERAND_D];
        call.p.operands[OPERAND_C].type = I8;
        EXPECT_EQ(with(call, [](Call &) {}), invalid_value);
        EXPECT_EQ(with(call, [](Call &c) { c.p.operands[OPERAND_C].ld++; }), invalid_size);
    });
}

TEST_F(Status, TypesThatDoNotGoTogether) {
    for_each_entry_point([](const Call &call) {
        if (call.p.routine != GEMM_EX) {
            return;
        }
        for (int operand = 0; operand < MATRIX_COUNT; operand++) {
            for (const element_type type : {I8, NO_TYPE}) {
                EXPECT_EQ(with(call, [=](Call &c) { c.p.operands[operand].type = type; }),
                          rocblas_status_not_implemented);
            }
        }
        EXPECT_EQ(with(call, [](Call &c) { c.p.compute = I32; }), rocblas_status_not_implemented);
    });
}

TEST(NoHandle, IsRefused) {
    size_t size = 0;
    hipStream_t stream = nullptr;
    rocblas_pointer_mode mode = rocblas_pointer_mode_host;
    for (const rocblas_status status :
         {rocblas_create_handle(nullptr), rocblas_destroy_handle(nullptr), rocblas_set_stream(nullptr, stream),
          rocblas_get_stream(nullptr, &stream), rocblas_set_pointer_mode(nullptr, mode),
          rocblas_get_pointer_mode(nullptr, &mode), rocblas_set_math_mode(nullptr, rocblas_default_math),
          rocblas_set_atomics_mode(nullptr, rocblas_atomics_allowed), rocblas_set_workspace(nullptr, nullptr, 0),
          rocblas_set_device_memory_size(nullptr, 0), rocblas_get_device_memory_size(nullptr, &size),
          rocblas_start_device_memory_size_query(nullptr), rocblas_stop_device_memory_size_query(nullptr, &size),
          crocblas_pin_kernel(nullptr, 0, 0), crocblas_last_kernel(nullptr, nullptr, nullptr)}) {
        EXPECT_EQ(status, invalid_handle);
    }
    EXPECT_EQ(crocblas_device_name(nullptr), nullptr);
    EXPECT_EQ(crocblas_device_target(nullptr), nullptr);
    EXPECT_STREQ(rocblas_status_to_string(invalid_size), "rocblas_status_invalid_size");
}

using Modes = DeviceTest;

TEST_F(Modes, StartAsInRocblasAndKeepWhatIsSet) {
    rocblas_pointer_mode pointer = rocblas_pointer_mode_device;
    rocblas_atomics_mode atomics = rocblas_atomics_allowed;
    rocblas_math_mode math = rocblas_xf32_xdl_math_op;
    const Stream stream = make_stream();
    auto *found = static_cast<hipStream_t>(stream.get());
    const auto read = [&] {
        EXPECT_EQ(rocblas_get_pointer_mode(handle, &pointer), success);
        EXPECT_EQ(rocblas_get_atomics_mode(handle, &atomics), success);
        EXPECT_EQ(rocblas_get_math_mode(handle, &math), success);
        EXPECT_EQ(rocblas_get_stream(handle, &found), success);
        return std::make_tuple(pointer, atomics, math, static_cast<void *>(found));
    };
    EXPECT_EQ(read(), std::make_tuple(rocblas_pointer_mode_host, rocblas_atomics_not_allowed, rocblas_default_math,
                                      static_cast<void *>(nullptr)));
    EXPECT_EQ(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device), success);
    EXPECT_EQ(rocblas_set_atomics_mode(handle, rocblas_atomics_allowed), success);
    EXPECT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(stream.get())), success);
    EXPECT_EQ(read(), std::make_tuple(rocblas_pointer_mode_device, rocblas_atomics_allowed, rocblas_default_math,
                                      stream.get()));
    EXPECT_EQ(rocblas_get_stream(handle, nullptr), invalid_pointer);
    EXPECT_EQ(rocblas_set_stream(handle, nullptr), success);
}

using Solutions = DeviceTest;

TEST_F(Solutions, EachListedIndexRunsItsKernel) {
    trial_spec spec = Problem(F16, {24, 16, 8}, op_t).spec();
    const DeviceMemory memory = make_memory(4096);
    const auto list = [&](rocblas_int *indices, rocblas_int *count) {
        const float scalar = 1;
        const rocblas_datatype half = rocblas_datatype_f16_r;
        void *x = memory.get();
        return rocblas_gemm_ex_get_solutions(handle, op_t, op_n, 24, 16, 8, &scalar, x, half, 8, x, half, 8, &scalar, x,
                                             half, 24, x, half, 24, rocblas_datatype_f32_r,
                                             rocblas_gemm_algo_solution_index, 0, indices, count);
    };
    rocblas_int count = 0;
    ASSERT_EQ(list(nullptr, &count), success);
    ASSERT_GT(count, 0);
    std::vector<rocblas_int> indices(static_cast<size_t>(count));
    ASSERT_EQ(list(indices.data(), &count), success);
    spec.problem.algo = rocblas_gemm_algo_solution_index;
    for (const rocblas_int index : indices) {
        spec.problem.solution_index = index;
        EXPECT_TRUE(is_right(handle, spec));
        EXPECT_EQ(last_launch(handle).kernel, index);
    }
}

TEST_F(Solutions, BatchedListsRunAndAreAmongThoseOfTheType) {
    const rocblas_datatype f32 = rocblas_datatype_f32_r;
    const rocblas_gemm_algo algo = rocblas_gemm_algo_solution_index;
    const DeviceMemory memory = make_memory(8192);
    void *x = memory.get();
    const float scalar = 1;
    const auto listed = [](const auto &list) {
        rocblas_int count = 0;
        EXPECT_EQ(list(nullptr, &count), success);
        std::vector<rocblas_int> indices(static_cast<size_t>(count));
        EXPECT_EQ(list(indices.data(), &count), success);
        return indices;
    };
    const std::vector<rocblas_int> of_problem[] = {
        listed([&](rocblas_int *indices, rocblas_int *count) {
            return rocblas_gemm_strided_batched_ex_get_solutions(handle, op_n, op_n, 24, 16, 8, &scalar, x, f32, 24,
                                                                 192, x, f32, 8, 128, &scalar, x, f32, 24, 384, x, f32,
                                                                 24, 384, 2, f32, algo, 0, indices, count);
        }),
        listed([&](rocblas_int *indices, rocblas_int *count) {
            return rocblas_gemm_batched_ex_get_solutions(handle, op_n, op_n, 24, 16, 8, &scalar, x, f32, 24, x, f32, 8,
                                                         &scalar, x, f32, 24, x, f32, 24, 2, f32, algo, 0, indices,
                                                         count);
        })};
    for (const bool is_array : {false, true}) {
        const auto by_type =
            is_array ? rocblas_gemm_batched_ex_get_solutions_by_type : rocblas_gemm_ex_get_solutions_by_type;
        const std::vector<rocblas_int> of_type = listed([&](rocblas_int *indices, rocblas_int *count) {
            return by_type(handle, f32, f32, f32, 0, indices, count);
        });
        trial_spec spec = Problem(F32, {24, 16, 8}).batch(is_array ? FORM_BATCHED : FORM_STRIDED, 2).spec();
        spec.problem.algo = algo;
        EXPECT_FALSE(of_problem[is_array].empty());
        for (const rocblas_int index : of_problem[is_array]) {
            EXPECT_EQ(std::count(of_type.begin(), of_type.end(), index), 1) << index;
            spec.problem.solution_index = index;
            EXPECT_TRUE(is_right(handle, spec));
            EXPECT_EQ(last_launch(handle).kernel, index);
        }
    }
}

TEST_F(Solutions, AnIndexThatCannotServeIsRefused) {
    const std::vector<kernel_info> catalog = catalog_of(handle);
    const auto other = std::find_if(catalog.begin(), catalog.end(), [](const kernel_info &k) { return k.type == F64; });
    ASSERT_TRUE(other != catalog.end());
    const auto of_doubles = static_cast<rocblas_int>(other - catalog.begin()) + 1;
    const auto past_the_end = static_cast<rocblas_int>(catalog.size()) + 1;
    trial_spec spec = Problem(F32, {8, 8, 8}).spec();
    for (const rocblas_int index : {of_doubles, past_the_end}) {
        spec.problem.solution_index = index;
        spec.problem.algo = rocblas_gemm_algo_solution_index;
        EXPECT_EQ(trial_launch(make_trial(spec).get(), handle), invalid_value) << index;
        spec.problem.algo = rocblas_gemm_algo_standard;
        EXPECT_TRUE(is_right(handle, spec)) << "the standard algorithm ignores the index";
    }
    EXPECT_EQ(crocblas_pin_kernel(handle, past_the_end, 0), invalid_value);
    ASSERT_EQ(crocblas_pin_kernel(handle, of_doubles, 0), success);
    EXPECT_EQ(trial_launch(make_trial(spec).get(), handle), invalid_value);
    ASSERT_EQ(crocblas_pin_kernel(handle, 0, 0), success);
    EXPECT_TRUE(is_right(handle, spec));
}

// So long and narrow that the library uses split-K when it has the workspace.
Problem deep_problem() {
    return Problem(F32, {16, 12, 8192}, op_t).scalars(two, minus_three);
}

using Workspace = DeviceTest;

TEST_F(Workspace, AnySizeAndAlignmentWillDo) {
    for (const size_t bytes : {size_t{1}, size_t{100}, size_t{2000}, size_t{5000}, size_t{1} << 20}) {
        for (const size_t shift : {size_t{0}, size_t{1}}) {
            const DeviceMemory memory = make_memory(bytes + shift);
            ASSERT_EQ(rocblas_set_workspace(handle, static_cast<char *>(memory.get()) + shift, bytes), success);
            EXPECT_FALSE(rocblas_is_managing_device_memory(handle));
            EXPECT_TRUE(is_right(handle, deep_problem())) << bytes << " bytes";
            const auto splits = static_cast<size_t>(last_launch(handle).splits);
            EXPECT_TRUE(splits == 1 || splits * 16 * 12 * sizeof(float) <= bytes) << splits << " splits in " << bytes;
            ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
        }
    }
    EXPECT_TRUE(rocblas_is_managing_device_memory(handle));
}

TEST_F(Workspace, AQueryRunsNothingAndGivesEnough) {
    const Trial run = make_trial(deep_problem().spec());
    size_t bytes = 0;
    EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, &bytes), rocblas_status_size_query_mismatch);
    ASSERT_EQ(rocblas_start_device_memory_size_query(handle), success);
    EXPECT_EQ(rocblas_start_device_memory_size_query(handle), rocblas_status_size_query_mismatch);
    EXPECT_TRUE(rocblas_is_device_memory_size_query(handle));
    EXPECT_EQ(trial_launch(run.get(), handle), rocblas_status_size_increased);
    EXPECT_EQ(trial_launch(run.get(), handle), rocblas_status_size_unchanged);
    EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, nullptr), invalid_pointer);
    ASSERT_EQ(rocblas_stop_device_memory_size_query(handle, &bytes), success);

    // Since beta is not 0, the result is right only if the queries have left D alone.
    ASSERT_EQ(trial_launch(run.get(), handle), success);
    EXPECT_TRUE(trial_check(run.get()).is_right);
    const rocblas_int unlimited = last_launch(handle).splits;
    EXPECT_GT(unlimited, 1);

    ASSERT_EQ(rocblas_set_device_memory_size(handle, bytes), success);
    EXPECT_TRUE(rocblas_is_user_managing_device_memory(handle));
    EXPECT_TRUE(is_right(handle, deep_problem()));
    EXPECT_EQ(last_launch(handle).splits, unlimited);
}

using Streams = DeviceTest;

TEST_F(Streams, ChangeBetweenCallsThatUseWorkspace) {
    for (const size_t fixed_bytes : {size_t{0}, size_t{1} << 22}) {
        ASSERT_EQ(rocblas_set_device_memory_size(handle, fixed_bytes), success);
        const Stream streams[] = {make_stream(), make_stream()};
        std::vector<Trial> runs;
        trial_spec spec = deep_problem().spec();
        for (spec.seed = 0; spec.seed < 4; spec.seed++) {
            runs.push_back(make_trial(spec));
        }
        for (size_t i = 0; i < runs.size(); i++) {
            ASSERT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(streams[i % 2].get())), success);
            ASSERT_EQ(trial_launch(runs[i].get(), handle), success);
            EXPECT_GT(last_launch(handle).splits, 1);
        }
        for (const Trial &run : runs) {
            EXPECT_TRUE(judge(handle, spec, success, trial_check(run.get())));
        }
        ASSERT_EQ(rocblas_set_stream(handle, nullptr), success);
    }
}

// The second call reads what the first writes, so a launch that starts early must still wait for it.
TEST_F(Streams, CallsKeepTheirOrder) {
    constexpr int n = 96;
    constexpr int doublings = 8;
    std::vector<float> twice(size_t{n} * n);
    std::vector<float> values(twice.size());
    std::iota(values.begin(), values.end(), 1.0F);
    for (size_t i = 0; i < n; i++) {
        twice[i * (n + 1)] = 2;
    }
    const size_t bytes = values.size() * sizeof(float);
    const DeviceMemory memory[] = {make_memory(bytes), make_memory(bytes), make_memory(bytes)};
    const auto matrix = [&](int index) { return static_cast<float *>(memory[index].get()); };
    gpu_upload(matrix(0), values.data(), bytes);
    gpu_upload(matrix(2), twice.data(), bytes);
    const float alpha = 1;
    const float beta = 0;
    for (int i = 0; i < doublings; i++) {
        ASSERT_EQ(rocblas_sgemm(handle, op_n, op_n, n, n, n, &alpha, matrix(2), n, matrix(i % 2), n, &beta,
                                matrix(1 - i % 2), n),
                  success);
    }
    std::vector<float> found(values.size());
    gpu_download(found.data(), matrix(0), bytes);
    std::transform(values.begin(), values.end(), values.begin(), [](float x) { return x * (1 << doublings); });
    EXPECT_TRUE(found == values);
}

TEST_F(Streams, ThreadsWithTheirOwnHandles) {
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads) {
        thread = std::thread([] {
            gpu_select(0);
            const Handle own = make_handle();
            for (const element_type type : {F16, F64, C32}) {
                EXPECT_TRUE(is_right(own.get(), Problem(type, {20, 10, 700}).scalars(two, one)));
            }
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

// Run alone, this makes the process's first call, which loads a kernel, under capture.
TEST(Capture, NewHandleAndFirstCall) {
    if (gpu_is_opencl()) {
        GTEST_SKIP() << "OpenCL has no graphs";
    }
    ASSERT_GT(settings.devices, 0);
    const Stream stream = make_stream();
    for (const Problem &problem : {deep_problem(), deep_problem().device_scalars().batch(FORM_BATCHED, 2),
                                   Problem(BF16, {64, 64, 64}).scalars(two, one)}) {
        const trial_spec spec = problem.spec();
        const Trial run = make_trial(spec);
        ASSERT_EQ(gpu_finish(), nullptr);
        gpu_capture_begin(stream.get());
        const Handle handle = make_handle();
        EXPECT_EQ(rocblas_set_stream(handle.get(), static_cast<hipStream_t>(stream.get())), success);
        const rocblas_status status = trial_launch(run.get(), handle.get());
        void *graph = gpu_capture_end(stream.get());
        EXPECT_FALSE(trial_check(run.get()).is_right) << "the call ran while it was captured";
        for (int replay = 0; replay < 2; replay++) {
            gpu_graph_launch(graph, stream.get());
            EXPECT_TRUE(judge(handle.get(), spec, status, trial_check(run.get())));
            trial_reset(run.get());
        }
        gpu_graph_destroy(graph);
    }
}

TEST(Devices, EachInTurn) {
    if (settings.devices < 2) {
        GTEST_SKIP() << "needs two devices";
    }
    std::vector<Handle> handles;
    for (int device = 0; device < settings.devices; device++) {
        gpu_select(device);
        handles.push_back(make_handle());
    }
    for (int turn = 0; turn <= settings.devices; turn++) {
        const int device = turn % settings.devices;
        gpu_select(device);
        rocblas_handle handle = handles[static_cast<size_t>(device)].get();
        EXPECT_TRUE(is_right(handle, Problem(F16, {70, 50, 40}))) << crocblas_device_target(handle);
        EXPECT_TRUE(is_right(handle, deep_problem())) << crocblas_device_target(handle);
    }
}

using Transfer = DeviceTest;

TEST_F(Transfer, MatricesKeepTheirPadding) {
    const DeviceMemory device = make_memory(20);
    const std::vector<int16_t> source = {1, 2, 9, 3, 4, 9, 5, 6};
    std::vector<int16_t> found(10);
    gpu_fill(device.get(), 0xFF, 20);
    ASSERT_EQ(rocblas_set_matrix(2, 3, 2, source.data(), 3, device.get(), 4), success);
    gpu_download(found.data(), device.get(), 20);
    EXPECT_EQ(found, (std::vector<int16_t>{1, 2, -1, -1, 3, 4, -1, -1, 5, 6}));
    found.assign(8, 7);
    ASSERT_EQ(rocblas_get_matrix_64(2, 3, 2, device.get(), 4, found.data(), 3), success);
    EXPECT_EQ(found, (std::vector<int16_t>{1, 2, 7, 3, 4, 7, 5, 6}));

    found.assign(5, 7);
    ASSERT_EQ(rocblas_set_vector(3, 2, &source[1], 3, device.get(), 4), success);
    ASSERT_EQ(rocblas_get_vector(3, 2, device.get(), 4, found.data(), 2), success);
    EXPECT_EQ(found, (std::vector<int16_t>{2, 7, 4, 7, 6}));

    const Stream stream = make_stream();
    auto *queue = static_cast<hipStream_t>(stream.get());
    found.assign(8, 7);
    ASSERT_EQ(rocblas_set_matrix_async(4, 2, 2, source.data(), 4, device.get(), 5, queue), success);
    ASSERT_EQ(rocblas_get_matrix_async(4, 2, 2, device.get(), 5, found.data(), 4, queue), success);
    ASSERT_EQ(gpu_finish(), nullptr);
    EXPECT_EQ(found, source);
}

TEST_F(Transfer, Statuses) {
    char byte = 0;
    for (const auto copy : {rocblas_set_matrix, rocblas_get_matrix}) {
        EXPECT_EQ(copy(0, -1, -1, nullptr, -1, nullptr, -1), success);
        EXPECT_EQ(copy(-1, 1, 1, nullptr, 1, nullptr, 1), invalid_size);
        EXPECT_EQ(copy(1, 1, 0, nullptr, 1, nullptr, 1), invalid_size);
        EXPECT_EQ(copy(2, 1, 1, nullptr, 1, nullptr, 2), invalid_size);
        EXPECT_EQ(copy(2, 1, 1, nullptr, 2, nullptr, 1), invalid_size);
        EXPECT_EQ(copy(1, 1, 1, nullptr, 1, &byte, 1), invalid_pointer);
        EXPECT_EQ(copy(1, 1, 1, &byte, 1, nullptr, 1), invalid_pointer);
    }
    for (const auto copy : {rocblas_set_vector, rocblas_get_vector}) {
        EXPECT_EQ(copy(0, -1, nullptr, -1, nullptr, -1), success);
        EXPECT_EQ(copy(1, 1, nullptr, 0, nullptr, 1), invalid_size);
        EXPECT_EQ(copy(1, 1, nullptr, 1, nullptr, -1), invalid_size);
        EXPECT_EQ(copy(1, 1, nullptr, 1, &byte, 1), invalid_pointer);
    }
}

} // namespace
