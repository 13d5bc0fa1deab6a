#include "array.h"

#include <hipblaslt/hipblaslt-ext.hpp>

#include <cblas.h>
#include <unistd.h>

namespace {

constexpr uint32_t relu = 2, bias = 4, bias_gradient = 16, gelu = 32, derivative = 64, aux = 128;
constexpr uint32_t gradient_of_a = 256, gradient_of_b = 512, swish = 65536, clamp = 131072, sigmoid = 262144;
constexpr uint32_t relu_derivative = 8;
constexpr float lower_limit = -1.5F, upper_limit = 2;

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

Spacing spacing_of(const Matmul &p, Placing placing, bool is_output = false) {
    bool is_placed = placing != Placing::by_gap, is_guarded = is_placed && is_output;
    return {p.gap,
            is_placed ? 16 : 1,
            placing == Placing::odd_stride,
            (is_guarded ? 256 : 0) + (placing == Placing::odd_address),
            is_guarded ? 8 : 0,
            p.copies};
}

// So that C's strides cannot stand in for D's.
Spacing wider(Spacing spacing) {
    spacing.gap += spacing.multiple > 1 ? spacing.multiple : 0;
    return spacing;
}

// For a bias, or scales.
Spacing tight(Placing placing, int64_t copies = 1) {
    return {0, 1, false, placing == Placing::odd_address, 0, copies};
}

bool is_ocp_fp8(const Factor &factor) {
    hipDataType type = factor.rounding == no_type ? factor.type : factor.rounding;
    return type == HIP_R_8F_E4M3 || type == HIP_R_8F_E5M2;
}

// How many terms may be summed with fewer bits than an f32 has, or 0. Small integers lose none.
int64_t truncated_run(const Matmul &p) {
    bool is_exact = p.data == Data::small_integers && p.a.rounding == no_type && p.b.rounding == no_type;
    if (is_exact || !is_ocp_fp8(p.a) || !is_ocp_fp8(p.b) || !gpu_truncates_fp8_sums()) {
        return 0;
    }
    return p.sums_fast ? p.k : std::min<int64_t>(p.k, LONGEST_TRUNCATED_RUN);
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
                   factor.order == HIPBLASLT_ORDER_ROW, spacing_of(problem, factor.placing), run_of(factor.order)),
          scales(factor.scale == HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0 ? e8m0 : HIP_R_32F,
                 scale_extents(problem.batches), false, tight(factor.placing, problem.copies)) {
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
            if (problem.data != Data::small_integers) {
                double value = element_random(format.element, DATA_NORMAL, &random_state).re;
                return problem.data == Data::positive ? std::fabs(value) : value;
            }
            return factor.rounding == no_type ? draw(7) - 3 : (draw(1025) - 512) / 128.0;
        });
    }

    // Lines by k, as they are multiplied, or as they are summed for a bias gradient.
    std::vector<double> widened(int64_t batch, bool is_scaled, int64_t step = 1) const {
        std::vector<double> wide(size_t(ceiling(lines, step) * k));
        double *next = wide.data();
        for (int64_t depth = 0; depth < k; depth++) {
            for (int64_t line = 0; line < lines; line += step) {
                double value = runs_along_k ? elements.at(depth, line, batch) : elements.at(line, depth, batch);
                value *= is_scaled ? scale_at(line, depth, batch) : 1;
                *next++ = factor.rounding == no_type ? value : rounded(factor.rounding, value);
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

} // namespace

struct Trial {
    const Matmul p;
    const hipDataType scalar_type = p.compute == HIPBLAS_COMPUTE_64F   ? HIP_R_64F
                                    : p.compute == HIPBLAS_COMPUTE_32I ? HIP_R_32I
                                                                       : HIP_R_32F;
    const bool is_gradient = p.epilogue & (derivative | relu_derivative);
    const bool has_alpha_vector = p.pointer_mode == HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    const int64_t rows = ceiling(p.m, p.row_step); // that are judged
    const Extents output = {p.m, p.n, p.batches};
    Input a{p, true}, b{p, false};
    Array d{p.d, output, p.d_order == HIPBLASLT_ORDER_ROW, spacing_of(p, p.output_placing, true)};
    Array c{p.c, output, p.c_order == HIPBLASLT_ORDER_ROW, wider(d.spacing)};
    Array &addend = p.is_in_place ? d : c;
    Array auxiliary{p.aux, p.epilogue & aux ? output : Extents{0}, d.is_by_rows, d.spacing};
    Array biases{p.bias, {p.epilogue & gradient_of_b ? p.n : p.m}, false, tight(p.output_placing)};
    Array alphas{scalar_type, {has_alpha_vector ? p.m : 1}}, betas{scalar_type, {1}}, c_scale{scalar_type, {1}},
        d_scale{scalar_type, {1}};
    Array amax{scalar_type, {1}};
    Expected in_d, in_aux, in_biases, in_amax;

    explicit Trial(const Matmul &problem) : p(problem) {
        if (p.beta != 0) {
            addend.fill(small_integer);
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
        std::vector<double> result(size_t(rows * p.n));
        if (p.alpha != 0 && !result.empty()) {
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, int(rows), int(p.n), int(p.k), 1, left.data(),
                        int(rows), right.data(), int(p.n), 0, result.data(), int(rows));
        }
        return result;
    }

    // A bias gradient is the last batch's.
    void predict(int64_t batch) {
        const std::vector<double> left = a.widened(batch, true, p.row_step), right = b.widened(batch, true);
        const std::vector<double> sums = product(left, right, false), sizes = product(left, right, true);
        const double roundings = 16 + (p.data == Data::small_integers ? 0 : 2 * std::sqrt(double(p.k)));
        const double precision = roundings * (scalar_type == HIP_R_32F ? 0x1p-24 : 0x1p-52);
        const Input &summed = p.epilogue & gradient_of_b ? b : a;
        in_biases = {std::vector<double>(size_t(summed.lines)), std::vector<double>(size_t(summed.lines))};
        const int64_t run = truncated_run(p);
        for (int64_t i = 0; i < rows * p.n; i++) {
            int64_t row = i % rows * p.row_step, column = i / rows;
            double alpha = alphas.at(has_alpha_vector ? row : 0);
            double from_c = p.beta != 0 ? p.beta * c_scale.at(0) * addend.at(row, column, batch) : 0;
            double added = p.epilogue & bias ? biases.at(row) : 0;
            double x = alpha * sums.data()[i] + from_c + added;
            double room = precision * (1 + std::fabs(alpha) * sizes.data()[i] + std::fabs(from_c) + std::fabs(added));
            room += run ? std::fabs(alpha) * truncation_bound(run, sizes.data()[i], sums.data()[i]) : 0;
            double y =
                is_gradient ? x * activated(p.epilogue, auxiliary.at(row, column, batch)) : activated(p.epilogue, x);
            if (writes_aux()) {
                in_aux.add(x, room);
            }
            in_d.add(y * d_scale.at(0), room * d_scale.at(0));
            if (p.has_amax && !std::isnan(in_amax.exact[0]) && !(std::fabs(y) <= in_amax.exact[0])) {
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
        EXPECT_OK(hipblasLtMatmulDescCreate(&made, p.compute, scalar_type));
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
        set(p.sums_fast, CROCBLAS_MATMUL_DESC_FAST_ACCUM, int32_t{1});
        set(p.scales_c, HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER, c_scale.upload());
        set(p.scales_d, HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER, d_scale.upload());
        set(p.has_amax, HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER, amax.upload());
        return made;
    }

    bool writes_aux() const {
        return p.epilogue & aux && !is_gradient;
    }

    bool has_sums() const {
        return p.epilogue & (bias_gradient | gradient_of_a | gradient_of_b);
    }
};

Prepared::Prepared(const Matmul &problem)
    : trial(new Trial(problem)), description(trial->describe()), a(trial->a.elements.layout(problem.a.order)),
      b(trial->b.elements.layout(problem.b.order)), c(trial->addend.layout(problem.c_order)),
      d(trial->d.layout(problem.d_order)),
      alpha(problem.pointer_mode == HIPBLASLT_POINTER_MODE_HOST ? trial->alphas.on_host() : trial->alphas.upload()),
      beta(problem.pointer_mode == HIPBLASLT_POINTER_MODE_DEVICE ? trial->betas.upload() : trial->betas.on_host()),
      at_a(trial->a.elements.upload()), at_b(trial->b.elements.upload()), at_c(trial->addend.upload()),
      at_d(trial->d.upload()), at_bias(trial->biases.upload()) {
}

Prepared::~Prepared() {
    for (hipblasLtMatrixLayout_t layout : {a, b, c, d}) {
        EXPECT_OK(hipblasLtMatrixLayoutDestroy(layout));
    }
    EXPECT_OK(hipblasLtMatmulDescDestroy(description));
}

void Prepared::reset() const {
    trial->d.upload();
    if (trial->writes_aux()) {
        trial->auxiliary.upload();
    }
    if (trial->has_sums()) {
        trial->biases.upload();
    }
    if (trial->p.has_amax) {
        trial->amax.upload();
    }
}

void Prepared::judge() const {
    const char *fault = gpu_finish();
    ASSERT_EQ(fault, nullptr) << fault;
    const Trial &t = *trial;
    t.d.expect("D", t.in_d.exact, t.in_d.slack, t.p.row_step);
    if (t.writes_aux()) {
        t.auxiliary.expect("aux", t.in_aux.exact, t.in_aux.slack, t.p.row_step);
    } else if (t.p.epilogue & aux) {
        t.auxiliary.expect_untouched("aux");
    }
    if (t.has_sums()) {
        t.biases.expect("bias", t.in_biases.exact, t.in_biases.slack);
    } else if (t.p.epilogue & bias) {
        t.biases.expect_untouched("bias");
    }
    if (t.p.has_amax) {
        t.amax.expect("amax", t.in_amax.exact, t.in_amax.slack);
    }
}

void Prepared::expect_untouched() const {
    trial->d.expect_untouched("D");
}

namespace {

hipblaslt_ext::Gemm gemm_of(hipblasLtHandle_t handle, const Prepared &x) {
    return hipblaslt_ext::Gemm(handle, x.description, x.alpha, x.at_a, x.a, x.at_b, x.b, x.beta, x.at_c, x.c, x.at_d,
                               x.d);
}

std::vector<hipblasLtMatmulHeuristicResult_t> rank(hipblasLtHandle_t handle, const Matmul &p, const Prepared &x) {
    hipblasLtMatmulPreference_t preference = nullptr;
    EXPECT_OK(hipblasLtMatmulPreferenceCreate(&preference));
    EXPECT_OK(hipblasLtMatmulPreferenceSetAttribute(preference, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                    &p.workspace_bytes, sizeof p.workspace_bytes));
    std::vector<hipblasLtMatmulHeuristicResult_t> found(size_t(p.algorithms));
    int count = 0;
    EXPECT_OK(hipblasLtMatmulAlgoGetHeuristic(handle, x.description, x.a, x.b, x.c, x.d, preference, p.algorithms,
                                              found.data(), &count));
    EXPECT_OK(hipblasLtMatmulPreferenceDestroy(preference));
    found.resize(size_t(count));
    return found;
}

// Unlike the C API's heuristic, this one sees the scalars and the addresses, as the call itself does.
bool chooses_portable(hipblasLtHandle_t handle, const Matmul &p, const Prepared &x) {
    hipblaslt_ext::GemmPreference preference;
    std::vector<hipblasLtMatmulHeuristicResult_t> best;
    preference.setMaxWorkspaceBytes(p.workspace_bytes);
    EXPECT_OK(gemm_of(handle, x).algoGetHeuristic(1, preference, best));
    return hipblaslt_ext::getKernelNameFromAlgo(handle, best.at(0).algo).rfind("fused_gemm", 0) == 0;
}

// The workspace has exactly the size that the algorithm asks for, which is returned.
size_t run_split(hipblasLtHandle_t handle, const Prepared &x, hipblasLtMatmulAlgo_t algo, uint16_t splits) {
    hipblaslt_ext::Gemm gemm = gemm_of(handle, x);
    hipblaslt_ext::GemmTuning tuning;
    size_t bytes = 0;
    tuning.setSplitK(splits);
    EXPECT_OK(gemm.isAlgoSupported(algo, tuning, bytes));
    void *workspace = gpu_allocate(bytes);
    gemm.setMaxWorkspaceBytes(bytes);
    EXPECT_OK(gemm.initialize(algo, tuning, workspace));
    EXPECT_OK(gemm.run(nullptr));
    x.judge();
    gpu_free(workspace);
    return bytes;
}

size_t run_ranked(hipblasLtHandle_t handle, const Prepared &x, const hipblasLtMatmulHeuristicResult_t &ranked) {
    void *workspace = gpu_allocate(ranked.workspaceSize);
    EXPECT_OK(hipblasLtMatmul(handle, x.description, x.alpha, x.at_a, x.a, x.at_b, x.b, x.beta, x.at_c, x.c, x.at_d,
                              x.d, &ranked.algo, workspace, ranked.workspaceSize, nullptr));
    x.judge();
    gpu_free(workspace);
    return ranked.workspaceSize;
}

// An empty product logs none.
Launch latest_run() {
    const std::vector<Launch> runs = take_runs();
    return runs.empty() ? Launch{"", 0} : runs.back();
}

// Only the log tells which kernel ran. The library reads its variables once, so this comes before any call.
class Log {
  public:
    Log() noexcept {
        const int descriptor = mkstemp(path);
        file = descriptor < 0 ? nullptr : fdopen(descriptor, "r");
        unsetenv("HIPBLASLT_LOG_LEVEL");
        setenv("HIPBLASLT_LOG_MASK", "8", 1);
        setenv("HIPBLASLT_LOG_FILE", path, 1);
    }
    Log(const Log &) = delete;
    Log &operator=(const Log &) = delete;
    ~Log() {
        unlink(path);
    }

    char path[32] = P_tmpdir "/hipblaslt-log-XXXXXX";
    FILE *file;
} library_log;

} // namespace

std::vector<Launch> take_runs() {
    std::vector<Launch> runs;
    for (char line[1024]; library_log.file && fgets(line, sizeof line, library_log.file);) {
        const char *name = std::strstr(line, "kernel="), *splits = std::strstr(line, "splitK=");
        if (name) {
            name += std::strlen("kernel=");
            runs.push_back({std::string(name, std::strcspn(name, " \n")),
                            splits ? int(std::strtol(splits + std::strlen("splitK="), nullptr, 10)) : 1});
        }
    }
    if (library_log.file) {
        clearerr(library_log.file);
    }
    return runs;
}

Handle open_handle() {
    hipblasLtHandle_t handle = nullptr;
    EXPECT_GT(gpu_open(), 0);
    EXPECT_OK(hipblasLtCreate(&handle));
    return {handle, hipblasLtDestroy};
}

Outcome check(const Matmul &problem) {
    const Handle handle = open_handle();
    const Prepared x(problem);
    const std::vector<hipblasLtMatmulHeuristicResult_t> algorithms = rank(handle.get(), problem, x);
    Outcome outcome = {int(algorithms.size()), chooses_portable(handle.get(), problem, x), ""};
    EXPECT_GT(outcome.algorithms, 0);
    take_runs();
    for (hipblasLtMatmulHeuristicResult_t ranked : algorithms) {
        SCOPED_TRACE(hipblaslt_ext::getKernelNameFromAlgo(handle.get(), ranked.algo));
        x.reset();
        EXPECT_LE(problem.splits ? run_split(handle.get(), x, ranked.algo, problem.splits)
                                 : run_ranked(handle.get(), x, ranked),
                  problem.workspace_bytes);
        const Launch run = latest_run();
        EXPECT_TRUE(problem.splits < 2 || run.splits > 1) << "k was not split";
        EXPECT_TRUE(problem.sums_fast || kernel_mode_of(run.kernel.c_str()) != KERNEL_SUMS_FAST) << run.kernel;
        outcome.kernel = outcome.kernel.empty() ? run.kernel : outcome.kernel;
    }
    return outcome;
}

hipblasLtMatmulAlgo_t algorithm_of(hipblasLtHandle_t handle, const Kernel &kernel) {
    std::vector<int> indices{kernel.index};
    std::vector<hipblasLtMatmulHeuristicResult_t> found;
    EXPECT_OK(hipblaslt_ext::getAlgosFromIndex(handle, indices, found));
    return found.at(0).algo;
}

std::vector<Kernel> kernels_named(const std::string &start, kernel_mode mode) {
    const Handle handle = open_handle();
    std::vector<Kernel> kernels;
    std::vector<hipblasLtMatmulHeuristicResult_t> found;
    for (std::vector<int> index{1}; !hipblaslt_ext::getAlgosFromIndex(handle.get(), index, found); index[0]++) {
        const std::string name = hipblaslt_ext::getKernelNameFromAlgo(handle.get(), found.back().algo);
        if (name.rfind(start, 0) == 0 && kernel_mode_of(name.c_str()) == mode) {
            kernels.push_back({index[0], name});
        }
    }
    return kernels;
}

size_t check_kernels(const Matmul &problem, const std::vector<Kernel> &kernels) {
    const Handle handle = open_handle();
    const Prepared x(problem);
    size_t most_bytes = 0;
    take_runs();
    for (const Kernel &kernel : kernels) {
        SCOPED_TRACE(kernel.name);
        x.reset();
        const uint16_t splits = std::max<uint16_t>(problem.splits, 1);
        most_bytes = std::max(most_bytes, run_split(handle.get(), x, algorithm_of(handle.get(), kernel), splits));
        const Launch run = latest_run();
        EXPECT_EQ(run.kernel, kernel.name);
        EXPECT_EQ(run.splits > 1, splits > 1);
    }
    return most_bytes;
}
