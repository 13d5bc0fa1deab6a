/* The mock's arithmetic. FP8 is summed as Hopper's wgmma sums it. MOCK_BITS sets how many bits that keeps, and
 * MOCK_FAST makes every sum a fast one. */
#include "mock.h"

#include <math.h>
#include <string.h>

enum { WGMMA_DEPTH = 32, WGMMA_BITS = 13, BLOCK = 128 };

static bool is_fp8(cudaDataType type) {
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

/* The bench's data is finite, and never subnormal. */
static float read_element(const void *x, cudaDataType type, int64_t index) {
    if (is_fp8(type)) {
        int mantissa_bits = type == CUDA_R_8F_E4M3 ? 3 : 2;
        int bits = ((const uint8_t *)x)[index];
        int one = 1 << mantissa_bits;
        int exponent = (bits & 127) / one - (64 / one - 1) - mantissa_bits;
        return bits & 127 ? ldexpf((float)((bits & 128 ? -1 : 1) * (one + bits % one)), exponent) : 0;
    }
    REQUIRE(type == CUDA_R_32F || type == CUDA_R_16BF);
    uint32_t bits = type == CUDA_R_32F ? ((const uint32_t *)x)[index] : (uint32_t)((const uint16_t *)x)[index] << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void write_element(void *x, cudaDataType type, int64_t index, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (type == CUDA_R_32F) {
        ((uint32_t *)x)[index] = bits;
    } else {
        REQUIRE(type == CUDA_R_16BF);
        ((uint16_t *)x)[index] = (uint16_t)((bits + 0x8000) >> 16);
    }
}

static double element(const void *x, const layout *of, bool is_transposed, int64_t batch, int64_t i, int64_t j) {
    return read_element(x, of->type, batch * of->stride + (is_transposed ? j + i * of->ld : i + j * of->ld));
}

static double scale_of(const kernel *g, int side, int64_t line, int64_t block) {
    int64_t blocks = (g->of_a.rows + BLOCK - 1) / BLOCK;
    const int64_t places[CUBLASLT_MATMUL_MATRIX_SCALE_END] = {
        [CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F] = line,
        [CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F] = line + block * (side ? g->of_d.columns : g->of_d.rows),
        [CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F] = line / BLOCK * ((blocks + 3) / 4 * 4) + block};
    return g->scales[side] ? g->scales[side][places[g->scale_modes[side]]] : 1;
}

/* Cuts off what lies so many bits below the leading bit of `largest`. */
static double cut(double value, double largest, int bits) {
    double unit = largest == 0 ? 1 : ldexp(1, ilogb(largest) - bits);
    return trunc(value / unit) * unit;
}

static double wgmma(double accumulator, const double products[WGMMA_DEPTH], int bits) {
    double largest = fabs(accumulator);
    for (int l = 0; l < WGMMA_DEPTH; l++) {
        largest = fmax(largest, fabs(products[l]));
    }
    double sum = cut(accumulator, largest, bits);
    for (int l = 0; l < WGMMA_DEPTH; l++) {
        sum += cut(products[l], largest, bits);
    }
    return cut(sum, sum, bits);
}

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static double product(const kernel *g, int64_t batch, int64_t i, int64_t j, int64_t l) {
    return element(g->a, &g->of_a, g->trans_a, batch, i, l) * element(g->b, &g->of_b, g->trans_b, batch, l, j);
}

static double fp8_dot(const kernel *g, int64_t batch, int64_t i, int64_t j, int64_t k) {
    int bits = (int)setting("MOCK_BITS", WGMMA_BITS);
    bool is_fast = setting("MOCK_FAST", g->fast_accum);
    double sum = 0;
    double accumulator = 0;
    for (int64_t first = 0; first < k; first += WGMMA_DEPTH) {
        double products[WGMMA_DEPTH] = {0};
        for (int64_t l = first; l < first + WGMMA_DEPTH && l < k; l++) {
            products[l - first] = product(g, batch, i, j, l);
        }
        accumulator = wgmma(accumulator, products, bits);
        if (first + WGMMA_DEPTH >= k || (!is_fast && (first + WGMMA_DEPTH) % BLOCK == 0)) {
            sum += accumulator * scale_of(g, 0, i, first / BLOCK) * scale_of(g, 1, j, first / BLOCK);
            accumulator = 0;
        }
    }
    return sum;
}

static double dot(const kernel *g, int64_t batch, int64_t i, int64_t j) {
    int64_t k = g->trans_a ? g->of_a.rows : g->of_a.columns;
    if (is_fp8(g->of_a.type)) {
        return fp8_dot(g, batch, i, j, k);
    }
    double sum = 0;
    for (int64_t l = 0; l < k; l++) {
        sum += product(g, batch, i, j, l);
    }
    return sum;
}

void multiply(const kernel *g) {
    double error = setting("MOCK_WRONG", FOREIGN) == g->who;
    for (int64_t batch = 0; batch < g->of_d.batches; batch++) {
        for (int64_t place = 0; place < g->of_d.rows * g->of_d.columns; place++) {
            int64_t i = place % g->of_d.rows;
            int64_t j = place / g->of_d.rows;
            double x = g->alpha * (dot(g, batch, i, j) + error);
            x += g->beta == 0 ? 0 : g->beta * element(g->d, &g->of_d, false, batch, i, j);
            if (g->epilogue & CUBLASLT_EPILOGUE_BIAS) {
                x += read_element(g->bias, is_fp8(g->of_a.type) ? CUDA_R_16BF : g->of_d.type, i);
            }
            if (g->epilogue & CUBLASLT_EPILOGUE_GELU) {
                x /= 1 + exp(-1.5957691216 * (x + 0.044715 * x * x * x));
            }
            write_element(g->d, g->of_d.type, batch * g->of_d.stride + i + j * g->of_d.ld, (float)x);
        }
    }
}
