// Every routine at sizes that only a GPU can run. The simulator runs the same code on small ones.
#include "routines.h"

namespace {

int64_t sized(int64_t on_hardware, int64_t simulated) {
    return gpu_is_simulated() ? simulated : on_hardware;
}

using HardwareRoutine = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, HardwareRoutine, testing::ValuesIn(routines_that(takes_a_handle)), routine_name);

TEST_P(HardwareRoutine, EachTypeInFull) {
    const Shape shape = by_level({0, sized(300007, 50), 0}, {sized(1031, 12), sized(1100, 13), sized(70, 2)},
                                 {sized(530, 9), sized(545, 10), sized(141, 4)});
    for (const blas_problem &variant : precisions()) {
        EXPECT_TRUE(is_right(handle, varied(variant, shape).batch(variant.form, 1).guarded()));
    }
    const blas_problem variant = random.among(variants);
    EXPECT_TRUE(is_right(handle, varied(variant, {33, 31, 5}).batch(variant.form, sized(500, 2)).guarded()));
}

TEST_P(HardwareRoutine, LargeBySamples) {
    const Shape shape = by_level({0, sized(30000001, 700), 0}, {sized(8200, 30), sized(8191, 31), sized(300, 4)},
                                 {sized(4100, 19), sized(4099, 18), sized(1030, 5)});
    for (int round = 0; round < 2; round++) {
        // A long sum of halves would overflow.
        const blas_problem variant = random.among(variants);
        const bool is_narrow = elements[precision_of(variant)].bytes < 4;
        Problem problem = varied(is_narrow ? variants[0] : variant, shape).real_data();
        EXPECT_TRUE(samples_are_right(handle, problem.batch(problem.spec().problem.form, 1)));
    }
}

bool is_sized(routine_id routine) {
    return takes_a_handle(routine) && entry_find(routine_at(routine)->entries, ROLE_N, NO_OPERAND) &&
           routine != GEMM_EX && routine != GEMM_EX3;
}

class HardwareHugeRoutine : public OfRoutine<DeviceTest> {
  protected:
    // Each gives some operand more than 2^31 elements.
    std::vector<Shape> shapes(const blas_problem &p) const {
        const int64_t side = sized(46400, 21);
        const int64_t narrow = sized(512, 5);
        const int64_t length = sized(4200000, 40);
        if (level == 1) {
            return {{0, sized((int64_t{1} << 31) + 77, 500), 0}};
        }
        if (formula_of(&p).shapes[OPERAND_A].storage == STORAGE_PACKED) {
            return {{0, sized(65600, 22), 0}};
        }
        if (level == 3 && has_argument(p, ROLE_SIDE)) {
            return {{side, 16, 0}, {narrow, length, 0}};
        }
        if (level == 3 && has_argument(p, ROLE_K)) {
            return {{side, side, 16}, {narrow, narrow, length}};
        }
        return {{side, side, side - 1}};
    }
};

INSTANTIATE_TEST_SUITE_P(, HardwareHugeRoutine, testing::ValuesIn(routines_that(is_sized)), routine_name);

TEST_P(HardwareHugeRoutine, OperandPastTwoBillionElements) {
    const auto is_single = [](const blas_problem &p) { return precision_of(p) == F32 || precision_of(p) == C32; };
    const blas_problem variant = *std::find_if(variants.begin(), variants.end(), is_single);
    for (const Shape shape : shapes(variant)) {
        blas_problem p = random.among(every_option(variant));
        p.side = rocblas_side_left;
        Problem problem = Problem(p, shape).scalars(two, minus_three).real_data().api_64(level == 1);
        p = problem.spec().problem;
        const auto gibibytes = static_cast<size_t>(workload_footprint(&p) / 0x1p30) + 2;
        if (!has_gibibytes(gibibytes)) {
            GTEST_SKIP() << "needs " << gibibytes << " GiB";
        }
        EXPECT_TRUE(samples_are_right(handle, problem));
    }
}

// Samples of a repeating pool cannot show that a reduction reaches the end, so here only the end counts.
using HardwareHugeVector = DeviceTest;

TEST_F(HardwareHugeVector, ReductionsReachTheLastElements) {
    const int64_t n = sized((int64_t{1} << 31) + 77, 5000);
    const size_t bytes = static_cast<size_t>(n) * sizeof(float);
    if (!has_gibibytes((bytes >> 30) + 1)) {
        GTEST_SKIP() << "needs 9 GiB";
    }
    const DeviceMemory memory = make_memory(bytes);
    auto *x = static_cast<float *>(memory.get());
    const float end[] = {3, -4};
    gpu_fill(x, 0, bytes);
    gpu_upload(x + n - 2, end, sizeof end);
    float found[3] = {};
    int64_t indices[2] = {};
    EXPECT_EQ(rocblas_sasum_64(handle, n, x, 1, &found[0]), rocblas_status_success);
    EXPECT_EQ(rocblas_snrm2_64(handle, n, x, 1, &found[1]), rocblas_status_success);
    EXPECT_EQ(rocblas_sdot_64(handle, n, x, -1, x, -1, &found[2]), rocblas_status_success);
    EXPECT_EQ(rocblas_isamax_64(handle, n, x, 1, &indices[0]), rocblas_status_success);
    // Each element is then about 48.6.
    gpu_fill(x, 0x42, bytes - sizeof end);
    EXPECT_EQ(rocblas_isamin_64(handle, n, x, 1, &indices[1]), rocblas_status_success);
    EXPECT_EQ(found[0], 7);
    EXPECT_FLOAT_EQ(found[1], 5);
    EXPECT_EQ(found[2], 25);
    EXPECT_EQ(indices[0], n);
    EXPECT_EQ(indices[1], n - 1);
}

} // namespace
