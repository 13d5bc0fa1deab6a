/* Every 8-bit code, and every boundary between two, through gemm_ex3 on the portable and on a generated kernel. */
#include "check.h"
#include "gemm.h"
#include "gpu.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <string.h>

enum { CODES = 256, MOST = 4096 };

static rocblas_handle handle;

/* results = inputs * 1, where the inputs are of type `from`, and are rounded to `to`. */
static rocblas_status multiply_by_one(const void *inputs, int count, element_type from, element_type to, uint32_t flags,
                                      float *results) {
    const float alpha = 1;
    const float beta = 0;
    uint8_t one = 0;
    element_write(to, &one, (number){1, 0});
    void *a = gpu_allocate((size_t)count * elements[from].bytes);
    void *b = gpu_allocate(1);
    void *d = gpu_allocate((size_t)count * sizeof *results);
    gpu_upload(a, inputs, (size_t)count * elements[from].bytes);
    gpu_upload(b, &one, 1);
    rocblas_status status = rocblas_gemm_ex3(
        handle, rocblas_operation_none, rocblas_operation_none, count, 1, 1, &alpha, a, elements[from].datatype, count,
        b, elements[to].datatype, 1, &beta, d, rocblas_datatype_f32_r, count, d, rocblas_datatype_f32_r, count,
        elements[to].mantissa_bits == 3 ? rocblas_compute_type_f8_f8_f32 : rocblas_compute_type_bf8_bf8_f32,
        rocblas_gemm_algo_standard, 0, flags);
    if (!status) {
        gpu_download(results, d, (size_t)count * sizeof *results);
    }
    gpu_free(a);
    gpu_free(b);
    gpu_free(d);
    return status;
}

static void expect_value(element_type type, double input, float result, double expected) {
    if (!CHECK(isnan(expected) ? isnan(result) : result == expected)) {
        fprintf(stderr, "%s: %a gave %a, not %a\n", elements[type].name, input, result, expected);
    }
}

/* Returns false if the pinned kernel does not serve the type. */
static bool test_decoding(element_type type) {
    uint8_t codes[CODES];
    float results[CODES];
    for (int i = 0; i < CODES; i++) {
        codes[i] = (uint8_t)i;
    }
    if (multiply_by_one(codes, CODES, type, type, 0, results)) {
        return false;
    }
    for (int i = 0; i < CODES; i++) {
        expect_value(type, i, results[i], element_read(type, &codes[i]).re);
    }
    return true;
}

static void test_rounding(element_type type) {
    static float inputs[MOST];
    static float results[MOST];
    int count = 0;
    float largest = 0;
    for (uint8_t code = 1; code < 0x80 && isfinite(element_read(type, &code).re); code++) {
        float value = (float)element_read(type, &code).re;
        float tie = (largest + value) / 2;
        const float near[] = {value, tie, -tie, nextafterf(tie, 0), nextafterf(tie, value)};
        memcpy(inputs + count, near, sizeof near);
        count += (int)COUNT_OF(near);
        largest = value;
    }
    const float infinite = elements[type].encoding == ENCODING_IEEE ? INFINITY : NAN;
    const float extremes[][2] = {
        {largest * 1.2F, largest}, {-FLT_MAX, -largest}, {FLT_TRUE_MIN, 0}, {-0.0F, 0}, {NAN, NAN},
        {-INFINITY, -infinite}};
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        inputs[(size_t)count + i] = extremes[i][0];
    }
    CHECK(!multiply_by_one(inputs, count + (int)COUNT_OF(extremes), F32, type, 0, results));
    for (int i = 0; i < count; i++) {
        expect_value(type, inputs[i], results[i], element_round(type, (number){inputs[i], 0}).re);
    }
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        expect_value(type, extremes[i][0], results[(size_t)count + i], extremes[i][1]);
    }
}

/* A value a quarter of the way to the next goes up a quarter of the time: 1,024 times, give or take 28. */
static void test_stochastic_rounding(element_type type) {
    static float inputs[MOST];
    static float results[2][MOST];
    float step = ldexpf(1, -elements[type].mantissa_bits);
    for (int i = 0; i < MOST; i++) {
        inputs[i] = 1 + step / 4;
    }
    for (int run = 0; run < 2; run++) {
        CHECK(!multiply_by_one(inputs, MOST, F32, type, rocblas_gemm_flags_stochastic_rounding, results[run]));
    }
    int ups = 0;
    int downs = 0;
    for (int i = 0; i < MOST; i++) {
        ups += results[0][i] == 1 + step && results[1][i] == results[0][i];
        downs += results[0][i] == 1 && results[1][i] == results[0][i];
    }
    CHECK(ups + downs == MOST && ups > 900 && ups < 1150);
}

int main(void) {
    if (gpu_open() == 0 || rocblas_create_handle(&handle)) {
        die("needs a device");
    }
    for (element_type generic = F8; generic <= BF8; generic++) {
        element_type type = element_on_device(handle, generic);
        bool tested[2] = {false, false};
        kernel_info kernel;
        for (int index = 1; kernel_at(handle, index, &kernel); index++) {
            crocblas_pin_kernel(handle, index, 1);
            if (!tested[kernel.any_layout] && test_decoding(type)) {
                test_rounding(type);
                test_stochastic_rounding(type);
                tested[kernel.any_layout] = true;
            }
        }
        CHECK(tested[0] && tested[1]);
    }
    rocblas_destroy_handle(handle);
    return failures != 0;
}
