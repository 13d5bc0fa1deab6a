/* hipblas-check LIBRARY
 * Loads hipBLAS, binding every symbol, and checks gemm_ex and trsm_batched through it. The data are small integers, so
 * the results are exact. It reports as Google Test does. */
#include "gpu.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* hipBLAS's enumerators. */
enum { OP_N = 111, OP_T = 112, LOWER = 122, NON_UNIT = 131, LEFT = 141, GEMM_DEFAULT = 160 };
enum { R_16F = 150, R_32F = 151, R_8I = 160, R_32I = 162 };

enum { M = 37, N = 21, K = 44, BATCHES = 3 };

static void *handle;
static int (*create)(void **);
static int (*destroy)(void *);
static int (*gemm_ex)(void *, int, int, int, int, int, const void *, const void *, int, int, const void *, int, int,
                      const void *, void *, int, int, int, int);
static int (*strsm_batched)(void *, int, int, int, int, int, int, const float *, void *, int, void *, int, int);

static void bind(void *library, const char *name, void *function) {
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) {
        fprintf(stderr, "hipblas-check: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    memcpy(function, (const void *)&address, sizeof address);
}

static void draw(int *values, size_t count) {
    static uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = (state * 1664525) + 1013904223;
        values[i] = ((int)(state >> 16) % 5) - 2;
    }
}

/* An f16 must lie between -2 and 2. */
static void *uploaded(const int *values, size_t count, int type) {
    static const uint16_t halves[] = {0xc000, 0xbc00, 0, 0x3c00, 0x4000};
    static unsigned char bytes[sizeof(float) * M * K];
    size_t size = type == R_8I ? 1 : type == R_16F ? 2 : 4;
    for (size_t i = 0; i < count; i++) {
        const float single = (float)values[i];
        const void *whole = type == R_32F ? (const void *)&single : &values[i];
        memcpy(bytes + (i * size), type == R_16F ? &halves[values[i] + 2] : whole, size);
    }
    void *memory = gpu_allocate(count * size);
    gpu_upload(memory, bytes, count * size);
    return memory;
}

static bool holds(void *memory, const int *wanted, int type) {
    union {
        float single;
        int integer;
    } found[M * N];
    gpu_download(found, memory, sizeof found);
    for (int i = 0; i < M * N; i++) {
        double value = type == R_32F ? (double)found[i].single : found[i].integer;
        if (value != wanted[i]) {
            printf("Element %d is %g, not %d.\n", i, value, wanted[i]);
            return false;
        }
    }
    return true;
}

static bool succeeded(int status) {
    if (status) {
        printf("hipBLAS returned status %d.\n", status);
    }
    return !status;
}

/* C = 2 * A^T * B - C. */
static bool check_gemm_ex(int input) {
    int a[K * M];
    int b[K * N];
    int c[M * N];
    draw(a, sizeof a / sizeof *a);
    draw(b, sizeof b / sizeof *b);
    draw(c, sizeof c / sizeof *c);
    int output = input == R_8I ? R_32I : R_32F;
    void *operands[] = {uploaded(a, sizeof a / sizeof *a, input), uploaded(b, sizeof b / sizeof *b, input),
                        uploaded(c, sizeof c / sizeof *c, output)};
    for (int i = 0; i < M * N; i++) {
        c[i] = -c[i];
        for (int l = 0; l < K; l++) {
            c[i] += 2 * a[(i % M * K) + l] * b[(i / M * K) + l];
        }
    }
    const float singles[] = {2, -1};
    const int integers[] = {2, -1};
    const char *scalars = output == R_32F ? (const char *)singles : (const char *)integers;
    bool is_right = succeeded(gemm_ex(handle, OP_T, OP_N, M, N, K, scalars, operands[0], input, K, operands[1], input,
                                      K, scalars + 4, operands[2], output, M, output, GEMM_DEFAULT)) &&
                    holds(operands[2], c, output);
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        gpu_free(operands[i]);
    }
    return is_right;
}

/* Solves A * X = -B, where B was made from a known X. */
static bool check_trsm_batched(int type) {
    int x[BATCHES][M * N];
    void *pointers[2][BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        int a[M * M];
        int b[M * N] = {0};
        draw(a, sizeof a / sizeof *a);
        draw(x[batch], sizeof b / sizeof *b);
        for (int i = 0; i < M; i++) {
            a[(i * M) + i] = i % 2 ? 4 : -2;
        }
        for (int i = 0; i < M * N; i++) {
            for (int l = 0; l <= i % M; l++) {
                b[i] -= a[(l * M) + (i % M)] * x[batch][(i / M * M) + l];
            }
        }
        pointers[0][batch] = uploaded(a, sizeof a / sizeof *a, type);
        pointers[1][batch] = uploaded(b, sizeof b / sizeof *b, type);
    }
    void **arrays = (void **)gpu_allocate(sizeof pointers);
    gpu_upload((void *)arrays, (const void *)pointers, sizeof pointers);
    const float alpha = -1;
    bool is_right = succeeded(strsm_batched(handle, LEFT, LOWER, OP_N, NON_UNIT, M, N, &alpha, (void *)arrays, M,
                                            (void *)(arrays + BATCHES), M, BATCHES));
    for (int batch = 0; batch < BATCHES; batch++) {
        is_right = is_right && holds(pointers[1][batch], x[batch], type);
        gpu_free(pointers[0][batch]);
        gpu_free(pointers[1][batch]);
    }
    gpu_free((void *)arrays);
    return is_right;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        bool (*check)(int type);
        int type;
    } cases[] = {{"gemm_ex_f32", check_gemm_ex, R_32F},
                 {"gemm_ex_f16", check_gemm_ex, R_16F},
                 {"gemm_ex_i8", check_gemm_ex, R_8I},
                 {"trsm_batched_f32", check_trsm_batched, R_32F}};
    if (argc < 2 || gpu_open() == 0) {
        fprintf(stderr, "usage: hipblas-check LIBRARY, where there is a GPU\n");
        return EXIT_FAILURE;
    }
    void *library = dlopen(argv[1], RTLD_NOW);
    bind(library, "hipblasCreate", (void *)&create);
    bind(library, "hipblasDestroy", (void *)&destroy);
    bind(library, "hipblasGemmEx", (void *)&gemm_ex);
    bind(library, "hipblasStrsmBatched", (void *)&strsm_batched);
    if (!succeeded(create(&handle))) {
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool has_failed = false;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        printf("[ RUN      ] hipBLAS.%s\n", cases[i].name);
        bool is_right = cases[i].check(cases[i].type);
        printf("[%s] hipBLAS.%s\n", is_right ? "       OK " : "  FAILED  ", cases[i].name);
        has_failed |= !is_right;
    }
    has_failed |= !succeeded(destroy(handle));
    printf("[==========] %zu cases ran.\n", sizeof cases / sizeof *cases);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
