#include "harness.h"

extern "C" {
#include "tool.h"
}

#include <charconv>
#include <cstdio>
#include <cstring>

Settings settings;

Problem::Problem(element_type type, Shape shape, rocblas_operation trans_a, rocblas_operation trans_b) {
    blas_problem &p = spec_.problem;
    p.routine = elements[type].bytes == 1 && type != I8 ? GEMM_EX3 : GEMM_EX;
    p.trans_a = trans_a;
    p.trans_b = trans_b;
    extents(shape);
    p.operands[OPERAND_A].type = p.operands[OPERAND_B].type = type;
    p.compute = elements[type].accumulator;
    accumulator_output(false);
}

Problem::Problem(const blas_problem &problem, Shape shape) {
    spec_.problem = problem;
    extents(shape).increments(1, 1);
}

Problem &Problem::extents(Shape shape) {
    blas_problem &p = spec_.problem;
    p.m = p.routine == GEMM_TRIANGLE ? shape.n : shape.m;
    p.n = shape.n;
    p.k = p.kl = shape.k;
    p.ku = shape.k / 2;
    return *this;
}

Problem &Problem::increments(int64_t x, int64_t y) {
    spec_.problem.operands[OPERAND_X].ld = x;
    spec_.problem.operands[OPERAND_Y].ld = y;
    return *this;
}

Problem &Problem::scalars(number alpha, number beta) {
    spec_.problem.alpha = alpha;
    spec_.problem.beta = beta;
    return *this;
}

Problem &Problem::options_of(const blas_problem &other) {
    blas_problem &p = spec_.problem;
    p.side = other.side;
    p.uplo = other.uplo;
    p.diag = other.diag;
    p.trans_a = other.trans_a;
    p.trans_b = other.trans_b;
    return separate_d(other.separate_d);
}

Problem &Problem::classic() {
    spec_.problem.routine = GEMM_CLASSIC;
    spec_.problem.compute = spec_.problem.operands[OPERAND_A].type;
    return accumulator_output(false).separate_d(false);
}

Problem &Problem::triangle(rocblas_fill uplo) {
    classic();
    spec_.problem.routine = GEMM_TRIANGLE;
    spec_.problem.uplo = uplo;
    spec_.problem.m = spec_.problem.n;
    return *this;
}

Problem &Problem::batch(batch_form form, int64_t count) {
    spec_.problem.form = form;
    spec_.problem.batch_count = form == FORM_PLAIN ? 1 : count;
    return *this;
}

Problem &Problem::accumulator_output(bool value) {
    blas_operand *operands = spec_.problem.operands;
    const element_info &input = elements[operands[OPERAND_A].type];
    operands[OPERAND_C].type = operands[OPERAND_D].type = value ? input.accumulator : input.output;
    return *this;
}

Problem &Problem::separate_d(bool value) {
    spec_.problem.separate_d = value;
    return *this;
}

Problem &Problem::real_data(bool value) {
    spec_.data = value ? DATA_NORMAL : DATA_INTEGERS;
    return *this;
}

Problem &Problem::device_scalars(bool value) {
    spec_.device_scalars = value;
    return *this;
}

Problem &Problem::api_64(bool value) {
    spec_.problem.is_64 = value && spec_.problem.routine != GEMM_EX3;
    element_type &result = spec_.problem.operands[OPERAND_RESULT].type;
    if (result == I32 || result == I64) {
        result = value ? I64 : I32;
    }
    return *this;
}

Problem &Problem::xf32(bool value) {
    spec_.problem.xf32 = value;
    return *this;
}

Problem &Problem::null_unused() {
    spec_.null_unused = true;
    return *this;
}

Problem &Problem::padding(Padding inputs, Padding outputs) {
    paddings_[0] = inputs;
    paddings_[1] = outputs;
    return *this;
}

Problem &Problem::guarded() {
    is_guarded_ = true;
    return *this;
}

trial_spec Problem::spec() const {
    trial_spec spec = spec_;
    blas_problem &p = spec.problem;
    const bool is_reversed = p.form == FORM_BATCHED;
    // OpenCL has no arrays of pointers.
    p.form = is_reversed && gpu_is_opencl() ? FORM_STRIDED : p.form;
    const formula f = formula_of(&p);
    for (int operand = 0; operand < OPERAND_RESULT; operand++) {
        operand_shape s = f.shapes[operand];
        s.batches = 1;
        const Padding padding = paddings_[operand == OPERAND_C || has_bit(f.writes, operand)];
        const auto vector = static_cast<int64_t>(16 / elements[s.type].bytes);
        // C's gaps differ from D's, so that neither can stand in for the other.
        const int64_t gaps = operand == OPERAND_C ? 2 : 1;
        const auto pad = [&](int64_t length, int64_t odd_gap) {
            if (padding == aligned) {
                return (length / vector + gaps) * vector;
            }
            return padding == unaligned ? (length + odd_gap) | 1 : length;
        };
        if (s.storage == STORAGE_FULL || s.storage == STORAGE_BAND) {
            s.ld = pad(std::max<int64_t>(s.storage == STORAGE_BAND ? s.below + s.above + 1 : s.rows, 1), 2 * gaps);
        }
        // The problems of a pointer array lie in reverse, so that no usual stride from the first reaches them.
        const int64_t stride = pad(s.storage == STORAGE_FULL ? s.ld * s.columns : shape_extent(&s), 0);
        p.operands[operand].ld = s.ld;
        p.operands[operand].stride = is_reversed ? -stride : stride;
        spec.lead[operand] = padding == aligned ? vector : padding == unaligned;
        if (is_guarded_ && has_bit(f.writes, operand)) {
            spec.tail = std::max<int64_t>(8 * std::abs(s.ld), is_gemm(&p) ? 0 : 1024);
        }
    }
    problem_alias_input(&p);
    spec.seed = settings.seed;
    return spec;
}

Random::Random() : state_(settings.seed) {
    for (const char *letter = testing::UnitTest::GetInstance()->current_test_info()->name(); *letter; letter++) {
        state_ = random_next(&state_) + static_cast<unsigned char>(*letter);
    }
}

int64_t Random::between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random_next(&state_) % static_cast<uint64_t>(most - least + 1));
}

bool Random::coin() {
    return between(0, 1) == 1;
}

void Random::vary(Problem &problem) {
    const auto paddings = {tight, aligned, aligned, unaligned};
    const auto inputs = pick(paddings);
    const auto form = pick({FORM_PLAIN, FORM_BATCHED, FORM_STRIDED});
    const auto alpha = pick<number>({one, {-1, 0}, two, minus_three});
    problem.padding(inputs, pick(paddings));
    problem.batch(form, between(1, 3));
    problem.scalars(alpha, pick<number>({zero, zero, one, minus_three, {0, 3}}));
    for (const auto option : {&Problem::accumulator_output, &Problem::separate_d, &Problem::real_data,
                              &Problem::device_scalars, &Problem::api_64}) {
        (problem.*option)(coin());
    }
}

Trial make_trial(const trial_spec &spec) {
    return {trial_create(&spec), trial_destroy};
}

Trial make_trial(const trial_spec &spec, const Alteration &alter) {
    const auto call = [](const void *function, element_place at, number value) {
        return (*static_cast<const Alteration *>(function))(at, value);
    };
    return {trial_create_altered(&spec, call, &alter), trial_destroy};
}

static void append_output(void *outputs, element_place at, number value) {
    static_cast<Outputs *>(outputs)->emplace_back(at, value);
}

Outputs outputs_of(trial *run) {
    Outputs outputs;
    trial_show_outputs(run, append_output, &outputs);
    return outputs;
}

Outputs netlib_outputs_of(trial *run) {
    Outputs outputs;
    trial_show_netlib_outputs(run, append_output, &outputs);
    return outputs;
}

Handle make_handle() {
    rocblas_handle handle = nullptr;
    EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    return {handle, rocblas_destroy_handle};
}

DeviceMemory make_memory(size_t bytes) {
    return {gpu_allocate(bytes), gpu_free};
}

Stream make_stream() {
    return {gpu_stream_create(), gpu_stream_destroy};
}

bool has_gibibytes(size_t count) {
    return gpu_available_bytes() >= count << 30;
}

Launch last_launch(rocblas_handle handle) {
    Launch launch;
    crocblas_last_kernel(handle, &launch.kernel, &launch.splits);
    return launch;
}

std::vector<kernel_info> catalog_of(rocblas_handle handle) {
    std::vector<kernel_info> catalog;
    for (kernel_info kernel; kernel_at(handle, static_cast<int>(catalog.size()) + 1, &kernel);) {
        catalog.push_back(kernel);
    }
    return catalog;
}

testing::AssertionResult judge(rocblas_handle handle, const trial_spec &spec, rocblas_status status,
                               const trial_verdict &verdict) {
    if (status == rocblas_status_success && verdict.is_right) {
        return testing::AssertionSuccess();
    }
    const Launch launch = last_launch(handle);
    char text[2048];
    snprintf(text, sizeof text, "%s\n  problem: %s, %s data, %s scalars, A starts at element %d\n  %s: %s, %d splits",
             status == rocblas_status_success ? verdict.fault : rocblas_status_to_string(status),
             problem_describe(&spec.problem).text, spec.data == DATA_INTEGERS ? "integer" : "real",
             spec.device_scalars ? "device" : "host", static_cast<int>(spec.lead[OPERAND_A]),
             status == rocblas_status_success && is_gemm(&spec.problem) ? "kernel" : "latest GEMM kernel",
             launch.kernel ? crocblas_kernel_name(handle, launch.kernel) : "none", launch.splits);
    // A fault on the device ends the program at its next call, before Google Test could print this.
    if (gpu_finish()) {
        printf("%s\n", text);
    }
    return testing::AssertionFailure() << text;
}

testing::AssertionResult is_right(rocblas_handle handle, const trial_spec &spec) {
    const Trial run = make_trial(spec);
    const rocblas_status status = trial_launch(run.get(), handle);
    return judge(handle, spec, status, trial_check(run.get()));
}

testing::AssertionResult is_right(rocblas_handle handle, const Problem &problem) {
    return is_right(handle, problem.spec());
}

testing::AssertionResult samples_are_right(rocblas_handle handle, const Problem &problem) {
    const trial_spec spec = problem.spec();
    const formula f = formula_of(&spec.problem);
    const std::unique_ptr<workload, decltype(&workload_destroy)> data(workload_create(), workload_destroy);
    const bool is_exact = spec.data == DATA_INTEGERS && formula_is_exact(&f);
    const workload_spec load = {spec.problem, spec.data, false, 1, 1, is_exact, false, {}};
    workload_load(data.get(), &load);
    workload_reset(data.get(), 0);
    const blas_pointers pointers = workload_pointers(data.get(), 0, 0);
    rocblas_set_pointer_mode(handle, workload_pointer_mode(data.get()));
    const rocblas_status status = blas_call(handle, &spec.problem, &pointers);
    const char *error = gpu_finish();
    trial_verdict verdict = {};
    snprintf(verdict.fault, sizeof verdict.fault, "the device reports %s", error ? error : "");
    return judge(handle, spec, status, error ? verdict : workload_check(data.get(), 0, 1, 0));
}

void DeviceTest::SetUp() {
    // A kernel's own tests bear its name.
    if (kernel_mode_of(testing::UnitTest::GetInstance()->current_test_info()->name()) != KERNEL_PLAIN) {
        GTEST_SKIP() << "only hipBLASLt's API reaches this kernel";
    }
    ASSERT_GT(settings.devices, 0) << "There is no GPU. Try: gfxsim --arch gfx942 -- rocblas-test";
    ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
}

void DeviceTest::TearDown() {
    if (handle) {
        EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    }
}

void HardwareTest::SetUp() {
    if (gpu_is_simulated()) {
        GTEST_SKIP() << "too large to simulate";
    }
    DeviceTest::SetUp();
}

template <typename T> static bool read_flag(const char *argument, const char *flag, T &value) {
    if (strncmp(argument, flag, strlen(flag)) != 0) {
        return false;
    }
    const char *end = argument + strlen(argument);
    const auto result = std::from_chars(argument + strlen(flag), end, value);
    return result.ec == std::errc() && result.ptr == end;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    testing::InitGoogleTest(&argc, argv);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--version") == 0) {
            croc_tool_print_version("rocblas-test");
            return EXIT_SUCCESS;
        }
        if (!read_flag(argv[i], "--seed=", settings.seed) && !read_flag(argv[i], "--rounds=", settings.rounds)) {
            printf("Besides Google Test's options, rocblas-test takes --seed=N, --rounds=N and --version.\n");
            return strcmp(argv[i], "--help") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    settings.devices = gpu_open();
    rocblas_handle handle = nullptr;
    if (settings.devices && rocblas_create_handle(&handle) == rocblas_status_success) {
        const std::vector<kernel_info> catalog = catalog_of(handle);
        fprintf(stderr, "%s, %s: %zu kernels\n", crocblas_device_name(handle), crocblas_device_target(handle),
                catalog.size());
        register_kernel_tests(catalog);
        rocblas_destroy_handle(handle);
    }
    // With one small allocation alive, a real driver serves the others without mapping memory each time.
    const DeviceMemory anchor = make_memory(settings.devices && !gpu_is_simulated() ? 1 : 0);
    const int status = RUN_ALL_TESTS();
    if (!GTEST_FLAG_GET(list_tests) && testing::UnitTest::GetInstance()->test_to_run_count() == 0) {
        printf("The filter matches no test.\n");
        return EXIT_FAILURE;
    }
    return status;
}
