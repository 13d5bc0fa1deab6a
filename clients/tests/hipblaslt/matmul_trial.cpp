#include "matmul_trial.h"

#include <hipblaslt/hipblaslt-ext.hpp>

extern "C" {
#include "element.h"
#include "gpu.h"
}

#include <algorithm>
#include <cblas.h>
#include <cmath>
#include <cstring>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, HIPBLAS_STATUS_SUCCESS)

namespace {

constexpr uint32_t relu = 2, bias = 4, bias_gradient = 16, gelu = 32, derivative = 64, aux = 128;
constexpr uint32_t gradient_of_a = 256, gradient_of_b = 512, swish = 65536, clamp = 131072, sigmoid = 262144;
constexpr uint32_t relu_derivative = 8;
constexpr float lower_limit = -1.5F, upper_limit = 2;
constexpr auto e8m0 = static_cast<hipDataType>(30);

struct Format {
    hipDataType type;
    element_type element; // NO_TYPE for the microscaling formats
    int bits, mantissa_bits, bias;
};

const Format formats[] = {{HIP_R_16F, F16, 16, 0, 0},
                          {HIP_R_16BF, BF16, 16, 0, 0},
                          {HIP_R_32F, F32, 32, 0, 0},
                          {HIP_R_64F, F64, 64, 0, 0},
                          {HIP_R_8I, I8, 8, 0, 0},
                          {HIP_R_32I, I32, 32, 0, 0},
                          {HIP_R_8F_E4M3, F8, 8, 0, 0},
                          {HIP_R_8F_E5M2, BF8, 8, 0, 0},
                          {HIP_R_8F_E4M3_FNUZ, F8_FNUZ, 8, 0, 0},
                          {HIP_R_8F_E5M2_FNUZ, BF8_FNUZ, 8, 0, 0},
                          {e2m1, NO_TYPE, 4, 1, 1},
                          {e2m3, NO_TYPE, 6, 3, 1},
                          {e3m2, NO_TYPE, 6, 2, 3},
                          {e8m0, NO_TYPE, 8, 0, 127}};

const Format &format_of(hipDataType type) {
    return *std::find_if(std::begin(formats), std::end(formats), [=](const Format &f) { return f.type == type; });
}

// Integers saturate here.
double rounded(hipDataType type, double value) {
    double most = type == HIP_R_8I ? 127 : type == HIP_R_32I ? INT32_MAX : HUGE_VAL;
    return std::isfinite(most) ? std::clamp(std::nearbyint(value), -most - 1, most)
                               : element_round(format_of(type).element, {value, 0}).re;
}

struct Extents {
    int64_t rows, columns = 1, batches = 1;
};

// Matrices in an allocation of their exact size. Every byte starts as a NaN.
class Array {
  public:
    Array(hipDataType type, Extents size, bool by_rows = false, int64_t gap = 0, int64_t swizzle_run = 0)
        : format(format_of(type)), extents(size), is_by_rows(by_rows), run(swizzle_run),
          ld(run ? (size.rows + 4 * run - 1) / (4 * run) * 4 * run : (by_rows ? size.columns : size.rows) + gap),
          stride(run ? ld * ((size.columns + 15) / 16 * 16) : ld * (by_rows ? size.rows : size.columns) + gap) {
        int64_t count = run ? stride * size.batches : index(size.rows - 1, size.columns - 1, size.batches - 1) + 1;
        bool is_empty = size.rows * size.columns == 0;
        bytes.assign(is_empty ? 1 : size_t(count * format.bits + 7) / 8,
                     format.element == NO_TYPE ? 0xff : element_poison(format.element));
        device = gpu_allocate(bytes.size());
    }
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;
    ~Array() {
        gpu_free(device);
    }

    int64_t index(int64_t row, int64_t column, int64_t batch) const {
        if (run) {
            return batch * stride + column / 16 * 16 * ld + row / run * 16 * run + column % 16 * run + row % run;
        }
        return batch * stride + (is_by_rows ? row * ld + column : column * ld + row);
    }

    // Fills every element, and keeps the values: column by column, with no gaps.
    template <typename Choose> Array &fill(Choose choose) {
        values.reserve(size_t(extents.rows * extents.columns * extents.batches));
        for (int64_t batch = 0; batch < extents.batches; batch++) {
            for (int64_t column = 0; column < extents.columns; column++) {
                for (int64_t row = 0; row < extents.rows; row++) {
                    values.push_back(put(index(row, column, batch), choose(row, column)));
                }
            }
        }
        return *this;
    }

    double at(int64_t row, int64_t column = 0, int64_t batch = 0) const {
        return values.data()[(batch * extents.columns + column) * extents.rows + row];
    }

    const void *on_host() const {
        return bytes.data();
    }

    void *upload() const {
        gpu_upload(device, bytes.data(), bytes.size());
        return device;
    }

    // Each element must be the rounding of a number within its slack, and the gaps must be as they were.
    void expect(const char *name, const std::vector<double> &exact, const std::vector<double> &slack) const {
        std::vector<unsigned char> found(bytes.size());
        gpu_download(found.data(), device, found.size());
        size_t width = size_t(format.bits) / 8;
        for (int64_t i = 0; i < int64_t(exact.size()); i++) {
            int64_t row = i % extents.rows, column = i / extents.rows % extents.columns;
            int64_t batch = i / extents.rows / extents.columns;
            size_t place = size_t(index(row, column, batch)) * width;
            double value = element_read(format.element, found.data() + place).re;
            double wanted = exact.data()[i], room = slack.data()[i];
            bool is_right = std::isnan(wanted) ? std::isnan(value)
                                               : rounded(format.type, wanted - room) <= value &&
                                                     value <= rounded(format.type, wanted + room);
            if (!is_right) {
                FAIL() << name << "(" << row << ", " << column << ") of batch " << batch << " is " << value << ", not "
                       << wanted;
            }
            std::memcpy(found.data() + place, bytes.data() + place, width);
        }
        EXPECT_TRUE(found == bytes) << "a gap in " << name << " was written";
    }

    hipblasLtMatrixLayout_t layout(hipblasLtOrder_t order) const {
        hipblasLtMatrixLayout_t made = nullptr;
        auto batches = int32_t(extents.batches);
        EXPECT_OK(hipblasLtMatrixLayoutCreate(&made, format.type, uint64_t(extents.rows), uint64_t(extents.columns),
                                              run ? extents.rows : std::max<int64_t>(ld, 1)));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, 4));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8));
        return made;
    }

    const Format &format;
    const Extents extents;
    const bool is_by_rows;
    const int64_t run, ld, stride;

  private:
    // For a microscaling format, `value` is the code.
    double put(int64_t place, double value) {
        if (format.element != NO_TYPE) {
            unsigned char *element = bytes.data() + place * format.bits / 8;
            element_write(format.element, element, {value, 0});
            return element_read(format.element, element).re;
        }
        int code = int(value);
        for (int bit = 0; bit < format.bits; bit++) {
            int64_t position = place * format.bits + bit;
            bytes.data()[position / 8] &= (unsigned char)~((~code >> bit & 1) << position % 8);
        }
        if (format.type == e8m0) {
            return std::ldexp(1, code - format.bias);
        }
        int sign = (1 << format.bits) / 2, one = 1 << format.mantissa_bits, exponent = (code & (sign - 1)) / one;
        double size = std::ldexp(code % one + (exponent ? one : 0), std::max(exponent, 1) - format.bias) / one;
        return code & sign ? -size : size;
    }

    std::vector<unsigned char> bytes;
    std::vector<double> values;
    void *device;
};

uint64_t random_state = 1;

int draw(int count) {
    return int(random_next(&random_state) % uint64_t(count));
}

double small_integer(int64_t /*row*/, int64_t /*column*/) {
    return draw(7) - 3;
}

double small_scale(int64_t /*row*/, int64_t /*column*/) {
    return (1 + draw(5)) * 0.5;
}

int64_t ceiling(int64_t count, int64_t unit) {
    return (count + unit - 1) / unit;
}

// A, or the transpose of B, with its scales.
struct Input {
    const Factor &factor;
    const bool runs_along_k; // its columns do, as it is described
    const int64_t lines, k;
    Array elements, scales;

    static int64_t run_of(hipblasLtOrder_t order) {
        return order >= HIPBLASLT_ORDER_COL16_4R16 ? 16 >> (order - HIPBLASLT_ORDER_COL16_4R16) : 0;
    }

    Extents scale_extents(int64_t batches) const {
        switch (factor.scale) {
        case HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F:
            return {lines};
        case HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0:
            return is_k_major() ? Extents{ceiling(k, 32), lines, batches} : Extents{lines, ceiling(k, 32), batches};
        case HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F:
            return {lines, ceiling(k, 128), batches};
        case HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F:
            return {ceiling(k, 512) * 4, ceiling(lines, 128), batches};
        default:
            return {1};
        }
    }

    bool is_k_major() const {
        return runs_along_k != (factor.order == HIPBLASLT_ORDER_ROW);
    }

    double scale_at(int64_t line, int64_t depth, int64_t batch) const {
        switch (factor.scale) {
        case no_scale:
            return 1;
        case HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F:
            return scales.at(line);
        case HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0:
            return is_k_major() ? scales.at(depth / 32, line, batch) : scales.at(line, depth / 32, batch);
        case HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F:
            return scales.at(line, depth / 128, batch);
        case HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F:
            return scales.at(depth / 128, line / 128, batch);
        default:
            return scales.at(0);
        }
    }

    Input(const Matmul &problem, bool is_a)
        : factor(is_a ? problem.a : problem.b), runs_along_k((factor.operation == HIPBLAS_OP_N) != is_a),
          lines(is_a ? problem.m : problem.n), k(problem.k),
          elements(factor.type, runs_along_k ? Extents{k, lines, problem.batches} : Extents{lines, k, problem.batches},
                   factor.order == HIPBLASLT_ORDER_ROW, problem.gap, run_of(factor.order)),
          scales(factor.scale == HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0 ? e8m0 : HIP_R_32F,
                 scale_extents(problem.batches)) {
        const Format &format = elements.format;
        bool is_exponent = scales.format.type == e8m0;
        scales.fill([=](int64_t, int64_t) { return is_exponent ? 125 + draw(4) : small_scale(0, 0); });
        elements.fill([&](int64_t row, int64_t column) -> double {
            if (problem.alpha == 0 || (problem.holds_nan && is_a && row + column == 0)) {
                return NAN;
            }
            if (format.element == NO_TYPE) {
                return draw(1 << format.bits);
            }
            return factor.rounding == no_type ? draw(7) - 3 : (draw(1025) - 512) / 128.0;
        });
    }

    // Lines by k, as they are multiplied, or as they are summed for a bias gradient.
    std::vector<double> widened(int64_t batch, bool is_scaled) const {
        std::vector<double> wide(size_t(lines * k));
        for (int64_t depth = 0; depth < k; depth++) {
            for (int64_t line = 0; line < lines; line++) {
                double value = runs_along_k ? elements.at(depth, line, batch) : elements.at(line, depth, batch);
                value *= is_scaled ? scale_at(line, depth, batch) : 1;
                wide.data()[depth * lines + line] =
                    factor.rounding == no_type ? value : rounded(factor.rounding, value);
            }
        }
        return wide;
    }

    bool has_blocks() const {
        return factor.scale != HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F &&
               factor.scale != HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
    }
};

double activated(uint32_t epilogue, double x) {
    if (std::isnan(x)) {
        return x;
    }
    double inner = std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x);
    if (epilogue & derivative) {
        return 0.5 * (1 + std::tanh(inner)) +
               0.5 * x * std::sqrt(2 / M_PI) * (1 + 3 * 0.044715 * x * x) / std::pow(std::cosh(inner), 2);
    }
    return epilogue & relu_derivative ? x > 0
           : epilogue & relu          ? std::max(x, 0.0)
           : epilogue & gelu          ? 0.5 * x * (1 + std::tanh(inner))
           : epilogue & swish         ? x / (1 + std::exp(-x))
           : epilogue & sigmoid       ? 1 / (1 + std::exp(-x))
           : epilogue & clamp         ? std::clamp<double>(x, lower_limit, upper_limit)
                                      : x;
}

struct Expected {
    std::vector<double> exact, slack;

    void add(double value, double room) {
        exact.push_back(value);
        slack.push_back(room);
    }
};

struct Trial {
    const Matmul &p;
    const hipDataType scalar = p.compute == HIPBLAS_COMPUTE_64F   ? HIP_R_64F
                               : p.compute == HIPBLAS_COMPUTE_32I ? HIP_R_32I
                                                                  : HIP_R_32F;
    const bool is_gradient = p.epilogue & (derivative | relu_derivative);
    const bool has_alpha_vector = p.pointer_mode == HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    const Extents output = {p.m, p.n, p.batches};
    Input a{p, true}, b{p, false};
    Array c{p.c, output, p.c_order == HIPBLASLT_ORDER_ROW, p.gap},
        d{p.d, output, p.d_order == HIPBLASLT_ORDER_ROW, p.gap};
    Array auxiliary{p.aux, output, d.is_by_rows, p.gap}, biases{p.bias, {p.epilogue & gradient_of_b ? p.n : p.m}};
    Array alphas{scalar, {has_alpha_vector ? p.m : 1}}, betas{scalar, {1}}, c_scale{scalar, {1}}, d_scale{scalar, {1}};
    Array amax{scalar, {1}};
    Expected in_d, in_aux, in_biases, in_amax;

    explicit Trial(const Matmul &problem) : p(problem) {
        if (p.beta != 0) {
            c.fill(small_integer);
        }
        if (is_gradient) {
            auxiliary.fill([](int64_t, int64_t) { return (draw(33) - 16) / 4.0; });
        }
        if (p.epilogue & bias) {
            biases.fill(small_integer);
        }
        alphas.fill([this](int64_t, int64_t) { return p.alpha * (has_alpha_vector ? 1 + draw(3) : 1); });
        betas.fill([this](int64_t, int64_t) { return p.beta; });
        c_scale.fill([this](int64_t, int64_t) { return p.scales_c ? 3 : 1; });
        d_scale.fill([this](int64_t, int64_t) { return p.scales_d ? 1.5 : 1; });
        in_amax.add(0, 0);
        for (int64_t batch = 0; batch < p.batches; batch++) {
            predict(batch);
        }
    }

    std::vector<double> product(std::vector<double> left, std::vector<double> right, bool of_magnitudes) const {
        for (std::vector<double> *factor : {&left, &right}) {
            for (double *value = factor->data(); of_magnitudes && value < factor->data() + factor->size(); value++) {
                *value = std::fabs(*value);
            }
        }
        std::vector<double> result(size_t(p.m * p.n));
        if (p.alpha != 0 && !result.empty()) {
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, int(p.m), int(p.n), int(p.k), 1, left.data(), int(p.m),
                        right.data(), int(p.n), 0, result.data(), int(p.m));
        }
        return result;
    }

    // A bias gradient is the last batch's.
    void predict(int64_t batch) {
        const std::vector<double> left = a.widened(batch, true), right = b.widened(batch, true);
        const std::vector<double> sums = product(left, right, false), sizes = product(left, right, true);
        const double precision = scalar == HIP_R_32F ? 0x1p-20 : 0x1p-48;
        const Input &summed = p.epilogue & gradient_of_b ? b : a;
        in_biases = {std::vector<double>(size_t(summed.lines)), std::vector<double>(size_t(summed.lines))};
        for (int64_t i = 0; i < p.m * p.n; i++) {
            int64_t row = i % p.m, column = i / p.m;
            double alpha = alphas.at(has_alpha_vector ? row : 0);
            double from_c = p.beta != 0 ? p.beta * c_scale.at(0) * c.at(row, column, batch) : 0;
            double added = p.epilogue & bias ? biases.at(row) : 0;
            double x = alpha * sums.data()[i] + from_c + added;
            double room = precision * (1 + std::fabs(alpha) * sizes.data()[i] + std::fabs(from_c) + std::fabs(added));
            double y =
                is_gradient ? x * activated(p.epilogue, auxiliary.at(row, column, batch)) : activated(p.epilogue, x);
            in_aux.add(x, room);
            in_d.add(y * d_scale.at(0), room * d_scale.at(0));
            if (!std::isnan(in_amax.exact[0]) && !(std::fabs(y) <= in_amax.exact[0])) {
                in_amax = {{std::fabs(y)}, {2 * room}};
            }
            if (p.epilogue & bias_gradient) {
                in_biases.exact.data()[row] += in_d.exact.back();
                in_biases.slack.data()[row] += in_d.slack.back();
            }
        }
        if (p.epilogue & (gradient_of_a | gradient_of_b)) {
            const std::vector<double> terms = summed.widened(batch, summed.has_blocks());
            for (size_t i = 0; i < terms.size(); i++) {
                in_biases.exact[i % size_t(summed.lines)] += terms[i];
                in_biases.slack[i % size_t(summed.lines)] += precision * std::fabs(terms[i]);
            }
        }
    }

    hipblasLtMatmulDesc_t describe() const {
        hipblasLtMatmulDesc_t made = nullptr;
        EXPECT_OK(hipblasLtMatmulDescCreate(&made, p.compute, scalar));
        auto set = [&](bool is_wanted, int attribute, auto value) {
            EXPECT_OK(is_wanted ? hipblasLtMatmulDescSetAttribute(made, hipblasLtMatmulDescAttributes_t(attribute),
                                                                  static_cast<const void *>(&value), sizeof value)
                                : HIPBLAS_STATUS_SUCCESS);
        };
        for (int side : {0, 1}) {
            const Input &input = side ? b : a;
            set(true, HIPBLASLT_MATMUL_DESC_TRANSA + side, input.factor.operation);
            set(input.factor.scale != no_scale, HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER + side, input.scales.upload());
            set(input.factor.scale != no_scale, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE + side, input.factor.scale);
            set(input.factor.rounding != no_type, HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT + side,
                input.factor.rounding);
        }
        bool has_bias = p.epilogue & (bias | bias_gradient | gradient_of_a | gradient_of_b);
        set(true, HIPBLASLT_MATMUL_DESC_EPILOGUE, p.epilogue);
        set(true, HIPBLASLT_MATMUL_DESC_POINTER_MODE, p.pointer_mode);
        set(has_bias, HIPBLASLT_MATMUL_DESC_BIAS_POINTER, biases.upload());
        set(has_bias, HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, p.bias);
        set(p.epilogue & aux, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary.upload());
        set(p.epilogue & aux, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, p.aux);
        set(p.epilogue & aux, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, auxiliary.ld);
        set(p.epilogue & aux, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, auxiliary.stride);
        set(p.epilogue & clamp, HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG0_EXT, lower_limit);
        set(p.epilogue & clamp, HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG1_EXT, upper_limit);
        set(p.scales_c, HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER, c_scale.upload());
        set(p.scales_d, HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER, d_scale.upload());
        set(p.has_amax, HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER, amax.upload());
        return made;
    }

    void judge() const {
        const char *fault = gpu_finish();
        ASSERT_EQ(fault, nullptr) << fault;
        const Expected untouched;
        bool has_sums = p.epilogue & (bias_gradient | gradient_of_a | gradient_of_b);
        const Expected &for_aux = p.epilogue & aux && !is_gradient ? in_aux : untouched;
        const Expected &for_biases = has_sums ? in_biases : untouched, &for_amax = p.has_amax ? in_amax : untouched;
        d.expect("D", in_d.exact, in_d.slack);
        auxiliary.expect("aux", for_aux.exact, for_aux.slack);
        biases.expect("bias", for_biases.exact, for_biases.slack);
        amax.expect("amax", for_amax.exact, for_amax.slack);
    }
};

// The descriptors of a trial, and its calls.
struct Call {
    const Trial &trial;
    const Matmul &p = trial.p;
    hipblasLtHandle_t handle;
    hipblasLtMatmulDesc_t description = trial.describe();
    hipblasLtMatrixLayout_t a = trial.a.elements.layout(p.a.order), b = trial.b.elements.layout(p.b.order);
    hipblasLtMatrixLayout_t c = trial.c.layout(p.c_order), d = trial.d.layout(p.d_order);
    const void *alpha = p.pointer_mode == HIPBLASLT_POINTER_MODE_HOST ? trial.alphas.on_host() : trial.alphas.upload();
    const void *beta = p.pointer_mode == HIPBLASLT_POINTER_MODE_DEVICE ? trial.betas.upload() : trial.betas.on_host();
    const void *at_a = trial.a.elements.upload(), *at_b = trial.b.elements.upload(), *at_c = trial.c.upload();
    void *at_d = trial.d.upload();

    ~Call() {
        for (hipblasLtMatrixLayout_t layout : {a, b, c, d}) {
            EXPECT_OK(hipblasLtMatrixLayoutDestroy(layout));
        }
        EXPECT_OK(hipblasLtMatmulDescDestroy(description));
    }

    std::vector<hipblasLtMatmulHeuristicResult_t> algorithms() const {
        hipblasLtMatmulPreference_t preference = nullptr;
        EXPECT_OK(hipblasLtMatmulPreferenceCreate(&preference));
        EXPECT_OK(hipblasLtMatmulPreferenceSetAttribute(preference, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                        &p.workspace_bytes, sizeof p.workspace_bytes));
        std::vector<hipblasLtMatmulHeuristicResult_t> found(size_t(p.algorithms));
        int count = 0;
        EXPECT_OK(hipblasLtMatmulAlgoGetHeuristic(handle, description, a, b, c, d, preference, p.algorithms,
                                                  found.data(), &count));
        EXPECT_OK(hipblasLtMatmulPreferenceDestroy(preference));
        found.resize(size_t(count));
        return found;
    }

    // Unlike the C API's heuristic, this one sees the scalars and the addresses, as the call itself does.
    bool chooses_portable() const {
        hipblaslt_ext::Gemm gemm(handle, description, alpha, at_a, a, at_b, b, beta, at_c, c, at_d, d);
        hipblaslt_ext::GemmPreference preference;
        std::vector<hipblasLtMatmulHeuristicResult_t> best;
        preference.setMaxWorkspaceBytes(p.workspace_bytes);
        EXPECT_OK(gemm.algoGetHeuristic(1, preference, best));
        return hipblaslt_ext::getKernelNameFromAlgo(handle, best.at(0).algo).rfind("fused_gemm", 0) == 0;
    }

    // The workspace has exactly the size that the algorithm asks for.
    void run(hipblasLtMatmulHeuristicResult_t algorithm) const {
        for (const Array *output : {&trial.d, &trial.auxiliary, &trial.biases, &trial.amax}) {
            output->upload();
        }
        size_t bytes = algorithm.workspaceSize;
        void *workspace = nullptr;
        if (p.splits) {
            hipblaslt_ext::Gemm gemm(handle, description, alpha, at_a, a, at_b, b, beta, at_c, c, at_d, d);
            hipblaslt_ext::GemmTuning tuning;
            size_t unsplit = 0;
            gemm.setMaxWorkspaceBytes(p.workspace_bytes);
            tuning.setSplitK(1);
            EXPECT_OK(gemm.isAlgoSupported(algorithm.algo, tuning, unsplit));
            tuning.setSplitK(p.splits);
            EXPECT_OK(gemm.isAlgoSupported(algorithm.algo, tuning, bytes));
            EXPECT_GT(bytes, unsplit) << "k was not split";
            workspace = gpu_allocate(bytes);
            gemm.setMaxWorkspaceBytes(bytes);
            EXPECT_OK(gemm.initialize(algorithm.algo, tuning, workspace));
            EXPECT_OK(gemm.run(nullptr));
        } else {
            workspace = gpu_allocate(bytes);
            EXPECT_OK(hipblasLtMatmul(handle, description, alpha, at_a, a, at_b, b, beta, at_c, c, at_d, d,
                                      &algorithm.algo, workspace, bytes, nullptr));
        }
        EXPECT_LE(bytes, p.workspace_bytes);
        trial.judge();
        gpu_free(workspace);
    }
};

hipblasLtHandle_t open_handle() {
    hipblasLtHandle_t handle = nullptr;
    EXPECT_GT(gpu_open(), 0);
    EXPECT_OK(hipblasLtCreate(&handle));
    return handle;
}

} // namespace

Outcome check(const Matmul &problem) {
    hipblasLtHandle_t handle = open_handle();
    const Trial trial(problem);
    const Call call = {trial, problem, handle};
    const std::vector<hipblasLtMatmulHeuristicResult_t> algorithms = call.algorithms();
    const Outcome outcome = {int(algorithms.size()), call.chooses_portable()};
    EXPECT_GT(outcome.algorithms, 0);
    for (hipblasLtMatmulHeuristicResult_t algorithm : algorithms) {
        SCOPED_TRACE(hipblaslt_ext::getKernelNameFromAlgo(handle, algorithm.algo));
        call.run(algorithm);
    }
    EXPECT_OK(hipblasLtDestroy(handle));
    return outcome;
}
