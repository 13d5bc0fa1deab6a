/* What the files of the mock share. */
#ifndef TESTS_MOCK_H
#define TESTS_MOCK_H

#include <cublasLt.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { OURS = -1, FOREIGN = -2, ALGORITHMS = 16, FASTEST = 11, REFUSED = 3 };

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs("mock: not so: " #condition "\n", stderr), abort()))

typedef struct {
    int64_t rows, columns, ld, stride;
    int32_t batches;
    cudaDataType type;
} layout;

typedef struct {
    int who;
    bool trans_a, trans_b;
    float alpha, beta;
    const void *a, *b;
    void *d;
    layout of_a, of_b, of_d;
    uint32_t epilogue;
    const void *bias; /* of D's type, but bf16 where FP8 gives f32 */
    const float *scales[2];
    cublasLtMatmulMatrixScale_t scale_modes[2];
    bool fast_accum;
} kernel;

extern size_t lent_bytes;
extern char the_stream;

/* Runs a kernel, or adds it to the graph that is being captured. */
void launch(kernel next);

void multiply(const kernel *g);

#endif
