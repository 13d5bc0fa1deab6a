// The matrix transform, softmax, layer normalization and amax, against loops in double.
#include <gtest/gtest.h>
#include <hipblaslt/hipblaslt-ext-op.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

extern "C" {
#include "element.h"
#include "gpu.h"
}

namespace {

constexpr hipblasStatus_t success = HIPBLAS_STATUS_SUCCESS, invalid = HIPBLAS_STATUS_INVALID_VALUE,
                          unsupported = HIPBLAS_STATUS_NOT_SUPPORTED;
constexpr double infinity = HUGE_VAL, roundoff = 0x1p-24;

hipDataType code_of(element_type type) {
    static const hipDataType codes[] = {HIP_R_16F, HIP_R_16BF, HIP_R_32F, HIP_R_64F,    HIP_C_32F,
                                        HIP_C_64F, HIP_R_8I,   HIP_R_32I, HIP_R_8F_E4M3};
    return codes[type];
}

// Elements on the device between guards, and their image on the host. All that is not set is poison.
class Guarded {
  public:
    Guarded(element_type of, size_t count, size_t misalignment = 0)
        : type(of), start((guard + misalignment) * elements[of].bytes),
          image(start + ((count + guard) * elements[of].bytes), element_poison(of)),
          memory(gpu_allocate(image.size())) {
        upload();
    }
    Guarded(const Guarded &) = delete;
    Guarded &operator=(const Guarded &) = delete;
    ~Guarded() {
        gpu_free(memory);
    }

    double operator[](size_t i) const {
        return element_read(type, &image[offset_of(i)]).re;
    }
    void set(size_t i, double value) {
        element_write(type, &image[offset_of(i)], {value, 0});
    }
    void *upload() {
        gpu_upload(memory, image.data(), image.size());
        return address();
    }
    void *address() const {
        return static_cast<char *>(memory) + start;
    }

    bool matches_device() const {
        return download() == image;
    }
    // Takes the device's elements, whose guards must be as they were.
    void fetch() {
        std::vector<unsigned char> now = download();
        size_t after = image.size() - (guard * elements[type].bytes);
        EXPECT_EQ(std::memcmp(now.data(), image.data(), start), 0);
        EXPECT_EQ(std::memcmp(&now[after], &image[after], image.size() - after), 0);
        image = now;
    }

  private:
    static constexpr size_t guard = 64;
    element_type type;
    size_t start;
    std::vector<unsigned char> image;
    void *memory;

    size_t offset_of(size_t i) const {
        return start + (i * elements[type].bytes);
    }
    std::vector<unsigned char> download() const {
        std::vector<unsigned char> now(image.size());
        gpu_download(now.data(), memory, now.size());
        return now;
    }
};

struct Shape {
    size_t rows, columns;
    int32_t batches = 1;
};

// Its lines and batches have gaps between them.
struct Matrix {
    Shape shape;
    bool is_row_major;
    size_t ld, batch_stride;
    Guarded data;
    hipblasLtMatrixLayout_t layout = nullptr;

    Matrix(element_type type, Shape size, bool by_rows = false)
        : shape(size), is_row_major(by_rows), ld((by_rows ? size.columns : size.rows) + 3),
          batch_stride((ld * (by_rows ? size.rows : size.columns)) + 5),
          data(type, batch_stride * size_t(size.batches)) {
        EXPECT_EQ(hipblasLtMatrixLayoutCreate(&layout, code_of(type), size.rows, size.columns, int64_t(ld)), success);
        describe(HIPBLASLT_MATRIX_LAYOUT_ORDER, by_rows ? HIPBLASLT_ORDER_ROW : HIPBLASLT_ORDER_COL);
        describe(HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, size.batches);
        describe(HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, batch_stride);
    }
    Matrix(const Matrix &) = delete;
    Matrix &operator=(const Matrix &) = delete;
    ~Matrix() {
        hipblasLtMatrixLayoutDestroy(layout);
    }

    template <typename T> void describe(hipblasLtMatrixLayoutAttribute_t attribute, T value) {
        EXPECT_EQ(hipblasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof value), success);
    }
    size_t index(size_t row, size_t column, size_t batch) const {
        return (batch * batch_stride) + (is_row_major ? (row * ld) + column : (column * ld) + row);
    }
    template <typename Visit> void each(Visit visit) const {
        for (size_t i = 0; i < shape.rows * shape.columns * size_t(shape.batches); i++) {
            visit(i % shape.rows, i / shape.rows % shape.columns, i / shape.rows / shape.columns);
        }
    }
    // Whole numbers that every type holds, so that sums are exact.
    void fill(uint64_t seed) {
        each([&](size_t i, size_t j, size_t batch) {
            data.set(index(i, j, batch), double(random_next(&seed) % 201) - 100);
        });
        data.upload();
    }
};

class Ops : public testing::Test {
  protected:
    hipblasLtHandle_t handle = nullptr;
    hipblasLtMatrixTransformDesc_t descriptor = nullptr;
    hipStream_t stream = nullptr;
    uint64_t seed = 1;

    void SetUp() override {
        static const int devices = gpu_open();
        ASSERT_GT(devices, 0);
        ASSERT_EQ(hipblasLtCreate(&handle), success);
        ASSERT_EQ(hipblasLtMatrixTransformDescCreate(&descriptor, HIP_R_32F), success);
    }

    void TearDown() override {
        EXPECT_STREQ(gpu_finish(), nullptr);
        hipblasLtMatrixTransformDescDestroy(descriptor);
        hipblasLtDestroy(handle);
    }

    void describe(hipblasLtMatrixTransformDescAttributes_t attribute, int32_t value) {
        EXPECT_EQ(hipblasLtMatrixTransformDescSetAttribute(descriptor, attribute, &value, sizeof value), success);
    }

    hipblasStatus_t transform(const void *alpha, const Matrix *a, const void *beta, const Matrix *b, const Matrix &c) {
        return hipblasLtMatrixTransform(handle, descriptor, alpha, a ? a->data.address() : nullptr,
                                        a ? a->layout : nullptr, beta, b ? b->data.address() : nullptr,
                                        b ? b->layout : nullptr, c.data.address(), c.layout, stream);
    }

    // The bits of `form` make A, B and C row-major, and then transpose A and B.
    void check_transform(element_type input, element_type output, Shape shape, unsigned form) {
        const float alpha = 1.5F, beta = -0.75F;
        const Shape transposed = {shape.columns, shape.rows, shape.batches};
        Matrix a(input, form & 8 ? transposed : shape, form & 1), b(input, form & 16 ? transposed : shape, form & 2);
        Matrix c(output, shape, form & 4);
        a.fill(seed++);
        b.fill(seed++);
        describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, form & 8 ? HIPBLAS_OP_T : HIPBLAS_OP_N);
        describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, form & 16 ? HIPBLAS_OP_C : HIPBLAS_OP_N);
        ASSERT_EQ(transform(&alpha, &a, &beta, &b, c), success);
        c.each([&](size_t i, size_t j, size_t batch) {
            double sum = (alpha * a.data[form & 8 ? a.index(j, i, batch) : a.index(i, j, batch)]) +
                         (beta * b.data[form & 16 ? b.index(j, i, batch) : b.index(i, j, batch)]);
            sum = output == I8 ? std::clamp(sum, -128.0, 127.0) : sum;
            c.data.set(c.index(i, j, batch), output == I8 || output == I32 ? std::trunc(sum) : sum);
        });
        EXPECT_TRUE(c.data.matches_device()) << elements[input].name << " to " << elements[output].name << ", "
                                             << shape.rows << " by " << shape.columns << ", form " << form;
    }

    void fill(Guarded &values, size_t count, double mean, double deviation) {
        for (size_t i = 0; i < count; i++) {
            values.set(i, mean + (deviation * element_random(F32, DATA_NORMAL, &seed).re));
        }
        values.upload();
    }

    // The result may overwrite the input on the device.
    void check_softmax(const Guarded &input, Guarded &output, uint32_t m, uint32_t n) {
        std::vector<double> expected(size_t{m} * n);
        for (size_t row = 0; row < expected.size(); row += n) {
            double maximum = -infinity, sum = 0;
            for (size_t i = row; i < row + n; i++) {
                maximum = std::fmax(maximum, input[i]);
            }
            for (size_t i = row; i < row + n; i++) {
                sum += expected[i] = std::exp(double(float(input[i] - maximum)));
            }
            for (size_t i = row; i < row + n; i++) {
                expected[i] /= sum;
            }
        }
        ASSERT_EQ(hipblasltExtSoftmax(HIP_R_32F, m, n, 1, output.address(), input.address(), stream), success);
        output.fetch();
        for (size_t i = 0; i < expected.size(); i++) {
            ASSERT_TRUE(is_near(output[i], expected[i], expected[i] + 0x1p-126))
                << "element " << i << " of rows of " << n;
        }
    }

    void check_layer_norm(const Guarded &input, Guarded &output, uint32_t m, uint32_t n, bool has_gamma,
                          bool has_beta) {
        const float epsilon = 1e-5F;
        Guarded gamma(F32, n), beta(F32, n), means(F32, m), factors(F32, m);
        fill(gamma, n, 0, 1);
        fill(beta, n, 0, 1);
        std::vector<double> x(size_t{m} * n);
        for (size_t i = 0; i < x.size(); i++) {
            x[i] = input[i];
        }
        ASSERT_EQ(hipblasltExtLayerNorm(HIP_R_32F, output.address(), means.address(), factors.address(),
                                        input.address(), m, n, epsilon, has_gamma ? gamma.address() : nullptr,
                                        has_beta ? beta.address() : nullptr, stream),
                  success);
        output.fetch();
        means.fetch();
        factors.fetch();
        for (size_t row = 0; row < m; row++) {
            double sum = 0, squares = 0;
            for (size_t j = 0; j < n; j++) {
                sum += x[(row * n) + j];
            }
            double mean = sum / n;
            for (size_t j = 0; j < n; j++) {
                squares += std::pow(x[(row * n) + j] - mean, 2);
            }
            double factor = 1 / std::sqrt((squares / n) + epsilon);
            ASSERT_TRUE(is_near(means[row], mean, std::fabs(mean) + (1 / factor))) << "the mean of " << n;
            ASSERT_TRUE(is_near(factors[row], factor, factor)) << "the inverse deviation of " << n;
            for (size_t j = 0; j < n; j++) {
                double normal = (x[(row * n) + j] - mean) * factor;
                double scale = has_gamma ? gamma[j] : 1, shift = has_beta ? beta[j] : 0;
                ASSERT_TRUE(is_near(output[(row * n) + j], (normal * scale) + shift,
                                    ((1 + std::fabs(normal)) * std::fabs(scale)) + std::fabs(shift)))
                    << "row " << row << ", column " << j << " of " << n;
            }
        }
    }

    double amax(element_type input_type, void *input, element_type output_type, uint32_t m, uint32_t n) {
        Guarded output(output_type, 1);
        EXPECT_EQ(hipblasltExtAMax(code_of(input_type), code_of(output_type), output.address(), input, m, n, stream),
                  success);
        output.fetch();
        return output[0];
    }

    static testing::AssertionResult is_near(double value, double expected, double size) {
        if (value == expected || (std::isnan(value) && std::isnan(expected)) ||
            (std::isfinite(expected) && std::fabs(value - expected) <= 16 * roundoff * size)) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << value << " should be " << expected;
    }
};

// Both sides of each change of team, and of a row that stays in registers.
const uint32_t row_lengths[] = {1, 2, 3, 5, 128, 129, 256, 257, 512, 513, 1024, 1025, 2048, 2049, 4096, 4097, 8200};

// More than one workgroup's, and not a multiple of it.
uint32_t row_count(uint32_t length) {
    return length <= 5 ? 259 : (4096 / length) + 2;
}

TEST_F(Ops, TransformsInEveryOrderAndTransposition) {
    for (unsigned form = 0; form < 32; form++) {
        check_transform(F32, F32, form % 3 ? Shape{67, 5, 2} : Shape{6, 130, 2}, form);
    }
}

TEST_F(Ops, TransformsShapesAroundATile) {
    for (Shape shape : {Shape{0, 3}, {3, 0}, {1, 1, 3}, {1, 70}, {70, 1}, {63, 64}, {64, 64}, {129, 65}}) {
        check_transform(F32, F32, shape, 1);
        check_transform(F32, F32, shape, 6);
    }
}

TEST_F(Ops, TransformsEveryTypeAndConvertsBetweenThem) {
    for (element_type type : {F16, BF16, F64, I8, I32}) {
        check_transform(type, type, {66, 9}, 8);
        check_transform(F32, type, {9, 66}, 2);
        check_transform(type, F32, {9, 7}, 4);
    }
}

TEST_F(Ops, TransformCopiesLargeIntegersAndNegativeZeroExactly) {
    const float one = 1;
    for (element_type type : {I32, F32}) {
        Matrix a(type, {1, 2}), c(type, {1, 2});
        for (Matrix *matrix : {&a, &c}) {
            matrix->data.set(a.index(0, 0, 0), 2147483647);
            matrix->data.set(a.index(0, 1, 0), type == I32 ? -16777217 : -0.0);
        }
        a.data.upload();
        ASSERT_EQ(transform(&one, &a, nullptr, nullptr, c), success);
        EXPECT_TRUE(c.data.matches_device());
    }
}

TEST_F(Ops, TransformTakesEachTypeOfScalarFromHostAndDeviceAndDoesNotReadWhatZeroScales) {
    const element_type pairs[][2] = {{F32, F32}, {F16, F16}, {F64, F64}, {I32, F32}};
    for (const auto &[type, scale_type] : pairs) {
        for (bool is_on_device : {false, true}) {
            Matrix poison(type, {5, 4}), b(type, {5, 4}), c(type, {5, 4});
            b.fill(seed++);
            Guarded zero(scale_type, 1), three(scale_type, 1);
            zero.set(0, 0);
            three.set(0, 3);
            double on_host[2] = {};
            element_write(scale_type, &on_host[1], {3, 0});
            describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, code_of(scale_type));
            describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, is_on_device);
            ASSERT_EQ(transform(is_on_device ? zero.upload() : &on_host[0], &poison,
                                is_on_device ? three.upload() : &on_host[1], &b, c),
                      success);
            c.each([&](size_t i, size_t j, size_t) { c.data.set(c.index(i, j, 0), 3 * b.data[b.index(i, j, 0)]); });
            EXPECT_TRUE(c.data.matches_device()) << elements[type].name;
        }
    }
}

TEST_F(Ops, TransformsInPlaceOnlyWhereElementsCoincide) {
    const float two = 2;
    Matrix a(F32, {70, 70}), b(F32, {70, 70}, true);
    a.fill(1);
    b.fill(2);
    ASSERT_EQ(transform(&two, &a, &two, &b, a), success);
    a.each([&](size_t i, size_t j, size_t) {
        a.data.set(a.index(i, j, 0), 2 * (a.data[a.index(i, j, 0)] + b.data[b.index(i, j, 0)]));
    });
    describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, HIPBLAS_OP_T);
    EXPECT_EQ(transform(&two, &a, &two, &b, a), invalid);
    EXPECT_TRUE(a.data.matches_device());
}

TEST_F(Ops, TransformRefusesWhatItCannotDo) {
    const float one = 1;
    Matrix a(F32, {4, 3}), c(F32, {4, 3}), wide(F32, {3, 4}), batched(F32, {4, 3, 2}), fp8(F8, {4, 3});
    Matrix half(F16, {4, 3}), integers(I32, {4, 3});
    void *in = a.data.address(), *out = c.data.address();
    EXPECT_EQ(
        hipblasLtMatrixTransform(nullptr, descriptor, &one, in, a.layout, &one, in, a.layout, out, c.layout, stream),
        HIPBLAS_STATUS_NOT_INITIALIZED);
    EXPECT_EQ(hipblasLtMatrixTransform(handle, nullptr, &one, in, a.layout, &one, in, a.layout, out, c.layout, stream),
              invalid);
    EXPECT_EQ(
        hipblasLtMatrixTransform(handle, descriptor, &one, in, nullptr, &one, in, a.layout, out, c.layout, stream),
        invalid);
    EXPECT_EQ(transform(&one, nullptr, &one, nullptr, c), invalid);
    EXPECT_EQ(transform(&one, &wide, &one, &a, c), invalid);
    EXPECT_EQ(transform(&one, &a, &one, &batched, c), invalid);
    EXPECT_EQ(transform(&one, &fp8, &one, &a, c), unsupported);
    EXPECT_EQ(transform(&one, &half, &one, &integers, c), unsupported);
    half.describe(HIPBLASLT_MATRIX_LAYOUT_ORDER, HIPBLASLT_ORDER_COL16_4R8);
    EXPECT_EQ(transform(&one, &half, &one, &a, c), unsupported);
    describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, 7);
    EXPECT_EQ(transform(&one, &a, nullptr, nullptr, c), invalid);
    describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, HIP_R_8I);
    EXPECT_EQ(transform(nullptr, nullptr, &one, &a, c), unsupported);
    EXPECT_TRUE(c.data.matches_device());

    int32_t value = 0;
    size_t written = 0;
    EXPECT_EQ(hipblasLtMatrixTransformDescGetAttribute(descriptor, HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, &value,
                                                       sizeof value, &written),
              success);
    EXPECT_EQ(value, HIPBLAS_OP_N);
    EXPECT_EQ(written, sizeof value);
}

// exp(200) is beyond f32, so the maximum must have been subtracted.
TEST_F(Ops, SoftmaxOfRowsOfEveryLength) {
    for (uint32_t n : row_lengths) {
        uint32_t m = row_count(n);
        Guarded input(F32, size_t{m} * n), output(F32, size_t{m} * n, 1);
        fill(input, size_t{m} * n, 200, 4);
        check_softmax(input, n % 2 ? input : output, m, n);
    }
}

// The mean is so large that a variance from the sum of squares would have no correct digit.
TEST_F(Ops, LayerNormOfRowsOfEveryLength) {
    unsigned turn = 0;
    for (uint32_t n : row_lengths) {
        uint32_t m = row_count(n);
        Guarded input(F32, size_t{m} * n), output(F32, size_t{m} * n, 1);
        fill(input, size_t{m} * n, n > 5 ? 30000 : 0, 2);
        check_layer_norm(input, n % 2 ? input : output, m, n, turn % 3 != 1, turn % 5 != 2);
        turn++;
    }
}

TEST_F(Ops, ValuesThatAreNotFiniteStayInTheirRows) {
    for (uint32_t n : {7U, 600U}) {
        const uint32_t m = 6;
        Guarded input(F32, size_t{m} * n), output(F32, size_t{m} * n);
        fill(input, size_t{m} * n, 0, 1);
        input.set(n - 1, NAN);
        input.set(n + 1, -infinity);
        input.set((3 * n) + 2, infinity);
        for (size_t j = 0; j < n; j++) {
            input.set((size_t{4} * n) + j, 12345.678);
        }
        input.upload();
        check_softmax(input, output, m, n);
        check_layer_norm(input, output, m, n, true, true);
    }
}

// The guards are NaN, which a stray load would bring into the result.
TEST_F(Ops, AmaxFindsAnElementAtEitherEndWhateverTheAlignment) {
    for (element_type type : {F32, F16}) {
        size_t misalignment = 0;
        for (uint32_t n : {1U, 2U, 3U, 4U, 9U, 10U, 1030U, 16384U, 16385U}) {
            Guarded input(type, n, ++misalignment % 4);
            fill(input, n, 0, 1);
            double largest = 10;
            for (size_t place : {0U, n / 2, n - 1}) {
                input.set(place, -++largest);
                EXPECT_EQ(amax(type, input.upload(), n % 2 ? F32 : F16, 1, n), largest) << place << " of " << n;
            }
            input.set(n / 3, NAN);
            EXPECT_TRUE(std::isnan(amax(type, input.upload(), type, n, 1))) << n;
        }
    }
}

// Zeros on the device, with one half-precision -5 among them.
void *zeros_around_five(size_t count, size_t place) {
    const uint16_t minus_five = 0xc500;
    auto *memory = static_cast<uint16_t *>(gpu_allocate(count * sizeof minus_five));
    gpu_fill(memory, 0, count * sizeof minus_five);
    gpu_upload(memory + place, &minus_five, sizeof minus_five);
    return memory;
}

TEST_F(Ops, AmaxOfMoreThanItsWorkgroupsReadAtOnce) {
    const uint32_t m = (8 * uint32_t(gpu_compute_units())) + 3, n = 4096;
    void *input = zeros_around_five(size_t{m} * n, (size_t{m} * n) - 1000);
    EXPECT_EQ(amax(F16, input, F32, m, n), 5);
    gpu_free(input);
}

TEST_F(Ops, ReductionsRefuseAsHipblasltDoes) {
    Guarded memory(F32, 16);
    void *x = memory.address();
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_16F, 2, 2, 1, x, x, stream), unsupported);
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_32F, 2, 2, 0, x, x, stream), unsupported);
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_32F, 2, 2, 1, nullptr, x, stream), invalid);
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_32F, 2, 0, 1, x, x, stream), invalid);
    EXPECT_EQ(hipblasltExtLayerNorm(HIP_R_16BF, x, x, x, x, 2, 2, 0, x, x, stream), unsupported);
    EXPECT_EQ(hipblasltExtLayerNorm(HIP_R_32F, x, nullptr, x, x, 2, 2, 0, x, x, stream), invalid);
    EXPECT_EQ(hipblasltExtLayerNorm(HIP_R_32F, x, x, x, x, 0, 2, 0, x, x, stream), invalid);
    EXPECT_EQ(hipblasltExtAMax(HIP_R_16BF, HIP_R_32F, x, x, 2, 2, stream), unsupported);
    EXPECT_EQ(hipblasltExtAMax(HIP_R_32F, HIP_R_16BF, x, x, 2, 2, stream), unsupported);
    EXPECT_EQ(hipblasltExtAMax(HIP_R_32F, HIP_R_32F, x, nullptr, 2, 2, stream), invalid);
    EXPECT_EQ(hipblasltExtAMax(HIP_R_32F, HIP_R_32F, x, x, UINT32_MAX, UINT32_MAX, stream), invalid);
    EXPECT_TRUE(memory.matches_device());
}

// Each call reads what the one before it wrote, and the graph runs on inputs that were not there when it was made.
TEST_F(Ops, AllRunInAGraph) {
    const uint32_t n = 20000;
    const float two = 2;
    Matrix a(F32, {n, 1}), c(F32, {n, 1});
    Guarded mean(F32, 1), factor(F32, 1), largest(F32, 1);
    void *x = c.data.address();
    stream = static_cast<hipStream_t>(gpu_stream_create());
    gpu_capture_begin(stream);
    EXPECT_EQ(transform(&two, &a, nullptr, nullptr, c), success);
    EXPECT_EQ(
        hipblasltExtLayerNorm(HIP_R_32F, x, mean.address(), factor.address(), x, 1, n, 0, nullptr, nullptr, stream),
        success);
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_32F, 1, n, 1, x, x, stream), success);
    EXPECT_EQ(hipblasltExtAMax(HIP_R_32F, HIP_R_32F, largest.address(), x, 1, n, stream), success);
    void *graph = gpu_capture_end(stream);
    EXPECT_TRUE(largest.matches_device());
    for (uint32_t ones : {n / 2, n / 5}) {
        for (size_t i = 0; i < n; i++) {
            a.data.set(i, i < ones);
        }
        a.data.upload();
        gpu_graph_launch(graph, stream);
        largest.fetch();
        double share = double(ones) / n, gap = 1 / std::sqrt(share * (1 - share));
        double expected = 1 / (ones + ((n - ones) * std::exp(-gap)));
        EXPECT_TRUE(is_near(largest[0], expected, expected));
    }
    gpu_graph_destroy(graph);
    gpu_stream_destroy(stream);
}

using HardwareOps = Ops;

TEST_F(HardwareOps, AddressesHave64Bits) {
    const uint32_t m = 65537, n = 65536;
    const size_t count = size_t{m} * n;
    if (gpu_is_simulated() || gpu_available_bytes() < 5 * count) {
        GTEST_SKIP() << "It needs a GPU with 22 GB.";
    }
    auto *halves = static_cast<uint16_t *>(zeros_around_five(count, count - 1000));
    EXPECT_EQ(amax(F16, halves, F32, m, n), 5);

    const float minus_one = -1;
    auto *transposed = static_cast<uint16_t *>(gpu_allocate(2 * count));
    hipblasLtMatrixLayout_t from = nullptr, to = nullptr;
    ASSERT_EQ(hipblasLtMatrixLayoutCreate(&from, HIP_R_16F, n, m, n), success);
    ASSERT_EQ(hipblasLtMatrixLayoutCreate(&to, HIP_R_16F, m, n, m), success);
    describe(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, HIPBLAS_OP_T);
    EXPECT_EQ(hipblasLtMatrixTransform(handle, descriptor, &minus_one, halves, from, nullptr, nullptr, nullptr,
                                       transposed, to, stream),
              success);
    uint16_t moved = 0;
    gpu_download(&moved, transposed + (size_t{n - 1000} * m) + m - 1, sizeof moved);
    EXPECT_EQ(element_read(F16, &moved).re, 5);

    // As f32, all but the last row is zeros.
    auto *rows = reinterpret_cast<float *>(halves);
    const uint32_t length = n / 2;
    Guarded means(F32, m), factors(F32, m);
    float last = 0;
    EXPECT_EQ(hipblasltExtSoftmax(HIP_R_32F, m - 1, length, 1, rows, rows, stream), success);
    EXPECT_EQ(hipblasltExtLayerNorm(HIP_R_32F, transposed, means.address(), factors.address(), rows, m - 1, length, 1,
                                    nullptr, nullptr, stream),
              success);
    gpu_download(&last, rows + (size_t{m - 1} * length) - 1, sizeof last);
    means.fetch();
    EXPECT_EQ(last, 1.0 / length);
    EXPECT_EQ(means[m - 2], 1.0 / length);
    hipblasLtMatrixLayoutDestroy(from);
    hipblasLtMatrixLayoutDestroy(to);
    gpu_free(transposed);
    gpu_free(halves);
}

} // namespace
