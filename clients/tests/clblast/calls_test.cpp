// How calls behave: events, queues, threads, caches, workspace, and inputs that have broken CLBlast.
#include "harness.h"

#include <filesystem>
#include <future>
#include <thread>

using namespace clblast;
using std::cref;

namespace {

const Kind &f32 = kind<float>;
constexpr Layout by_columns = Layout::kColMajor;
constexpr Transpose plain = Transpose::kNo;

cl_int state_of(cl_event event) {
    cl_int state = CL_INVALID_EVENT;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state;
}

// Each step needs the one before it. The first copies host arrays that are gone at once, and the last takes workspace.
struct Chain {
    static constexpr size_t n = 15000;
    Queue &on;
    const Operand x{f32, vector(n), nullptr, on}, y{f32, vector(n), nullptr, on}, total{f32, vector(1), nullptr, on};

    void queue_up(cl_event *event) {
        std::vector<size_t> offsets = {y.offset + n / 3, y.offset, y.offset + 2 * n / 3};
        std::vector<float> alphas(3, 2);
        ASSERT_OK(AxpyBatched(n / 3, alphas.data(), x.buffer, offsets.data(), 1, y.buffer, offsets.data(), 1, 3,
                              &on.commands));
        offsets.assign(3, 0);
        alphas.assign(3, NAN);
        ASSERT_OK(Axpy(n, -3.F, ALL(y), ALL(x), &on.commands));
        ASSERT_OK(Sum<float>(n, AT(total), ALL(x), &on.commands, event));
    }

    void check() {
        EXPECT_TRUE(total.is(product(constant(1), scaled(-5, cref(x), -3, cref(y)), n)));
    }
};

// The queue is held up, so a call that waited for it would never return.
void run_behind_a_gate(Queue &on) {
    Chain chain{on};
    cl_event gate = clCreateUserEvent(on.context, nullptr), done = nullptr;
    ASSERT_OK(clEnqueueMarkerWithWaitList(on.commands, 1, &gate, nullptr));
    auto calls = std::async(std::launch::async, [&] { chain.queue_up(&done); });
    bool has_returned = calls.wait_for(std::chrono::minutes(5)) == std::future_status::ready;
    EXPECT_TRUE(has_returned && state_of(done) > CL_COMPLETE);
    ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    calls.get();
    ASSERT_OK(clWaitForEvents(1, &done));
    chain.check();
    ASSERT_OK(clReleaseEvent(done));
    ASSERT_OK(clReleaseEvent(gate));
}

// As in the reference CBLAS, a row-major call skips what its transpose does: here, on the right, the zeros of B.
TEST(Zeros, AreSkippedByRows) {
    for (const size_t n : {16UL, 17UL, 129UL}) {
        const Operand a(f32, square(n, Layout::kRowMajor, Triangle::kUpper),
                        [](size_t i, size_t j) { return i == 0 ? INFINITY : static_cast<float>(i == j); });
        const Operand b(f32, {2, n, Layout::kRowMajor}, [](size_t, size_t j) { return static_cast<double>(j); });
        ASSERT_OK(Trsm(Layout::kRowMajor, Side::kRight, Triangle::kUpper, plain, Diagonal::kNonUnit, 2, n, 1.F, ALL(a),
                       ALL(b), queue()));
        ASSERT_OK(Trmm(Layout::kRowMajor, Side::kRight, Triangle::kUpper, plain, Diagonal::kNonUnit, 2, n, 2.F, ALL(a),
                       ALL(b), queue()));
        EXPECT_TRUE(b.is(scaled(2, cref(b)))) << n;
    }
}

TEST(Queues, CallsDoNotBlock) {
    run_behind_a_gate(common());
}

TEST(Queues, OutOfOrder) {
    cl_command_queue_properties abilities = 0;
    ASSERT_OK(clGetDeviceInfo(device(), CL_DEVICE_QUEUE_PROPERTIES, sizeof abilities, &abilities, nullptr));
    if (!(abilities & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        GTEST_SKIP() << "the device has only queues that keep order";
    }
    Queue unordered(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, common().context);
    for (int round = 0; round < 10; round++) {
        run_behind_a_gate(unordered);
    }
}

TEST(Queues, ThreadsAndContextsWhileTheCacheIsCleared) {
    auto work = [](int number) {
        Queue own(0, number % 2 ? common().context : nullptr);
        for (int round = 0; round < 4; round++) {
            Chain chain{own};
            chain.queue_up(nullptr);
            if (number == round) {
                ASSERT_OK(ClearCache());
            }
            chain.check();
        }
    };
    std::future<void> threads[4];
    for (int i = 0; i < 4; i++) {
        threads[i] = std::async(std::launch::async, work, i);
    }
    for (auto &thread : threads) {
        thread.get();
    }
}

// Programs time a call by its event.
TEST(Queues, TheEventIsAKernels) {
    Queue timed(CL_QUEUE_PROFILING_ENABLE, common().context);
    Chain chain{timed};
    cl_event done = nullptr;
    chain.queue_up(&done);
    ASSERT_OK(clWaitForEvents(1, &done));
    cl_command_type command = 0;
    cl_ulong end = 0;
    ASSERT_OK(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof command, &command, nullptr));
    ASSERT_OK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    EXPECT_EQ(command, cl_command_type{CL_COMMAND_NDRANGE_KERNEL});
    EXPECT_GT(end, 0U);
    ASSERT_OK(clReleaseEvent(done));
}

TEST(Queues, ACallWithNoWorkHasAnEvent) {
    const Operand a(f32, {2, 2});
    cl_event done = nullptr;
    ASSERT_OK(Gemm(by_columns, plain, plain, 2, 2, 2, 0.F, ALL(a), ALL(a), 1.F, ALL(a), queue(), &done));
    ASSERT_OK(clWaitForEvents(1, &done));
    ASSERT_OK(clReleaseEvent(done));
}

TEST(Large, AFilledCacheServesANewContext) {
    std::string folder = testing::TempDir() + "clblast-cache-XXXXXX";
    ASSERT_TRUE(mkdtemp(folder.data()));
    const char *chosen = getenv("CROCBLAS_KERNEL_CACHE");
    const std::string usual = chosen ? chosen : "";
    setenv("CROCBLAS_KERNEL_CACHE", folder.c_str(), 1);
    auto files = [&] { return std::distance(std::filesystem::directory_iterator(folder), {}); };
    EXPECT_EQ(ClearCache(), StatusCode::kSuccess);
    EXPECT_EQ(FillCache(device()), StatusCode::kSuccess);
    const auto filled = files();
    Queue own;
    Chain chain{own};
    chain.queue_up(nullptr);
    chain.check();
    const Operand a(f32, {70, 70}, nullptr, own), c(f32, {70, 70}, nullptr, own);
    EXPECT_EQ(Gemm(by_columns, plain, plain, 70, 70, 70, 1.F, ALL(a), ALL(a), 0.F, ALL(c), &own.commands),
              StatusCode::kSuccess);
    EXPECT_GT(filled, 0);
    EXPECT_EQ(files(), filled);
    setenv("CROCBLAS_KERNEL_CACHE", usual.c_str(), 1);
    std::filesystem::remove_all(folder);
}

TEST(Cache, ClearingLetsAContextGo) {
    Queue own;
    auto holders = [&] {
        cl_uint count = 0;
        clGetContextInfo(own.context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
        return count;
    };
    Chain chain{own};
    const cl_uint before = holders();
    chain.queue_up(nullptr);
    chain.check();
    ASSERT_OK(ClearCache());
    // A driver may drop the references of finished commands a little later.
    for (int tries = 0; tries < 1000 && holders() > before; tries++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(holders(), before);
}

TEST(Buffers, SubBuffers) {
    const size_t skipped = 1024, n = 50;
    const Operand whole(f32, vector(skipped + n));
    const cl_buffer_region region = {skipped * sizeof(float), n * sizeof(float)};
    cl_mem part = clCreateSubBuffer(whole.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    const Operand y(f32, vector(n));
    EXPECT_EQ(Axpy(n, 1.F, part, 1, 1, ALL(y), queue()), StatusCode::kInsufficientMemoryX);
    ASSERT_OK(Axpy(n, 1.F, part, 0, 1, ALL(y), queue()));
    EXPECT_TRUE(y.is([&](size_t i, size_t) { return y(i) + whole(skipped - whole.offset + i); }));
    ASSERT_OK(clReleaseMemObject(part));
}

// A long sum into one small tile is split, and so takes workspace on any device with several compute units.
TEST(Buffers, TempBuffer) {
    const size_t m = 3, n = 2, k = 40000;
    const Operand a(f32, {m, k}), b(f32, {k, n});
    size_t bytes = SIZE_MAX;
    ASSERT_OK(GemmTempBufferSize<float>(by_columns, plain, plain, m, n, k, a.offset, a.step, b.offset, b.step, a.offset,
                                        a.step, queue(), bytes));
    RecordProperty("bytes", static_cast<int>(bytes));
    const Operand temp(f32, vector(bytes / sizeof(float) + 1)), tiny(f32, vector(1));
    for (cl_mem buffer : {temp.buffer, cl_mem{}, tiny.buffer}) {
        const Operand c(f32, {m, n}, constant(NAN));
        bool fits = buffer != tiny.buffer || bytes == 0;
        EXPECT_EQ(Gemm(by_columns, plain, plain, m, n, k, 2.F, ALL(a), ALL(b), 0.F, ALL(c), queue(), nullptr, buffer),
                  fits ? StatusCode::kSuccess : StatusCode::kInsufficientMemoryTemp);
        EXPECT_TRUE(c.is(fits ? scaled(2, product(cref(a), cref(b), k)) : constant(NAN)));
    }
    EXPECT_EQ(static_cast<bool>(temp.is(cref(temp))), bytes == 0) << "the buffer is used if it is asked for";
}

TEST(Reported, TriangularRoutinesTakeAnExactStridedVector) {
    const size_t n = 5;
    const Operand x(f32, vector(n, 3));
    const Triangle lower = Triangle::kLower;
    const Diagonal unit = Diagonal::kUnit;
    const Operand full(f32, square(n, by_columns, lower));
    const Operand band(f32, square(n, by_columns, lower, Storage::kBand, n - 1), cref(full));
    const Operand packed(f32, square(n, by_columns, lower, Storage::kPacked), cref(full));
    const Formula once = product(with_diagonal(full, unit), cref(x), n);
    ASSERT_OK(Trmv<float>(by_columns, lower, plain, unit, n, ALL(full), ALL(x), queue()));
    ASSERT_OK(Tbsv<float>(by_columns, lower, plain, unit, n, n - 1, ALL(band), ALL(x), queue()));
    ASSERT_OK(Tpmv<float>(by_columns, lower, plain, unit, n, AT(packed), ALL(x), queue()));
    EXPECT_TRUE(x.is(once));
    ASSERT_OK(Tbmv<float>(by_columns, lower, plain, unit, n, n - 1, ALL(band), ALL(x), queue()));
    ASSERT_OK(Trsv<float>(by_columns, lower, plain, unit, n, ALL(full), ALL(x), queue()));
    ASSERT_OK(Tpsv<float>(by_columns, lower, plain, unit, n, AT(packed), ALL(x), queue()));
    EXPECT_TRUE(x.is(cref(x)));
}

TEST(Reported, TheFirstOfATieWhateverTheOffsetAndIncrement) {
    const Operand x(f32, vector(4, 2), listed({1, 3, 1, 3})), index(kind<cl_uint>, vector(1));
    ASSERT_OK(Amax<float>(3, AT(index), x.buffer, x.offset + x.step, x.step, queue()));
    EXPECT_TRUE(index.is(constant(0)));
    ASSERT_OK(Amax<float>(4, AT(index), ALL(x), queue()));
    EXPECT_TRUE(index.is(constant(1)));
}

TEST(Reported, NoStaleOutputAndNoOverflow) {
    const Operand a(f32, {9, 7}), x(f32, vector(7)), y(f32, vector(9), constant(NAN));
    ASSERT_OK(Gemv(by_columns, plain, 9, 7, 1.F, ALL(a), ALL(x), 0.F, ALL(y), queue()));
    EXPECT_TRUE(y.is(product(cref(a), cref(x), 7)));
    const Operand large(f32, vector(2), listed({0x3p70, 0x4p70})), length(f32, vector(1));
    ASSERT_OK(Nrm2<float>(2, AT(length), ALL(large), queue()));
    EXPECT_TRUE(length.is(constant(0x5p70)));
}

TEST(Range, ATinyPivotAndAnInfinity) {
    cl_device_fp_config abilities = 0;
    ASSERT_OK(clGetDeviceInfo(device(), CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, nullptr));
    const double pivot = abilities & CL_FP_DENORM ? 0x1p-135 : 0x1p-126;
    const Triangle lower = Triangle::kLower;
    const Formula pivots = [=](size_t i, size_t) { return i == 1 ? pivot : 1; };
    for (size_t n : {2U, 16U, 17U, 33U, 130U}) {
        for (Layout layout : layouts) {
            const Operand a(f32, square(n, layout, lower),
                            [&](size_t i, size_t j) { return i == j ? pivots(i, j) : 0; });
            const Operand b(f32, {n, 3, layout}, pivots);
            ASSERT_OK(Trsm(layout, Side::kLeft, lower, plain, Diagonal::kNonUnit, n, 3, 1.F, ALL(a), ALL(b), queue()));
            EXPECT_TRUE(b.is(constant(1))) << n;
            const Operand ones(f32, square(n, layout, lower), constant(1));
            const Operand c(f32, {n, 3, layout}, [=](size_t i, size_t) { return i < n / 2 ? 1 : INFINITY; });
            ASSERT_OK(
                Trmm(layout, Side::kLeft, lower, plain, Diagonal::kNonUnit, n, 3, 1.F, ALL(ones), ALL(c), queue()));
            EXPECT_TRUE(c.is([=](size_t i, size_t) { return i < n / 2 ? static_cast<float>(i + 1) : INFINITY; })) << n;
        }
    }
}

TEST(Range, ComplexDivision) {
    using c32 = std::complex<float>;
    const Operand a(kind<c32>, {1, 1}, constant({0x3p126, 0x3p126})), x(kind<c32>, vector(1), constant(0x3p126));
    ASSERT_OK(Trsv<c32>(by_columns, Triangle::kLower, plain, Diagonal::kNonUnit, 1, ALL(a), ALL(x), queue()));
    EXPECT_LT(std::abs(x.now() - Number(0.5, -0.5)), 1e-6);
}

// Each of the two products is beyond the range of halves, and their sum is not.
TEST(Range, HalfSyr2kRoundsOnce) {
    if (!device_has("cl_khr_fp16")) {
        GTEST_SKIP() << "the device lacks this precision";
    }
    for (Layout layout : layouts) {
        const Operand a(kind<half>, {2, 2, layout}, [](size_t i, size_t j) { return i == j ? 300 : 0; });
        const Operand b(kind<half>, {2, 2, layout}, [](size_t i, size_t j) { return i == j ? 1 : i ? 301 : -300; });
        const Operand c(kind<half>, square(2, layout, Triangle::kLower), constant(NAN));
        ASSERT_OK(
            Syr2k(layout, Triangle::kLower, plain, 2, 2, to<half>(1), ALL(a), ALL(b), to<half>(0), ALL(c), queue()));
        EXPECT_TRUE(c.is([](size_t i, size_t j) { return i == j ? 600 : 300; }));
    }
}

TEST(Half, ConvertsEveryValueAndRoundsToEven) {
    for (half bits = 0; bits < 0x7c00; bits++) {
        int exponent = bits >> 10, fraction = bits & 0x3ff;
        float unit = std::ldexp(1.F, std::max(exponent, 1) - 25);
        float value = unit * static_cast<float>(exponent ? fraction + 1024 : fraction), tie = value + unit / 2;
        ASSERT_EQ(HalfToFloat(bits), value);
        ASSERT_EQ(HalfToFloat(bits | 0x8000), -value);
        ASSERT_EQ(FloatToHalf(-value), bits | 0x8000);
        ASSERT_EQ(FloatToHalf(std::nextafter(tie, 0.F)), bits);
        ASSERT_EQ(FloatToHalf(tie), bits + bits % 2);
        ASSERT_EQ(FloatToHalf(std::nextafter(tie, INFINITY)), bits + 1);
    }
    EXPECT_EQ(HalfToFloat(FloatToHalf(-1e9F)), -INFINITY);
    EXPECT_TRUE(std::isnan(HalfToFloat(FloatToHalf(NAN))));
}

} // namespace
