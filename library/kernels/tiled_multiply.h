/* The tiled GEMM's two multipliers: plain FMA, and the f64 tensor cores of NVIDIA's sm_90. */
#ifndef CROC_TILED_MULTIPLY_H
#define CROC_TILED_MULTIPLY_H

#include "tiled_shape.h"

/* A thread's registers of A and B for one slice of k. */
typedef struct {
    acc_t a[BLOCK_M], b[READS_N];
} fragment;

/* A lane's coordinates in its wave: in D, and in the B and the k of a slice. */
typedef struct {
    uint32_t m, n, b, k;
} coordinates;

#if USES_MMA

/* PoCL's compiler for processors would pass over the instruction in silence. */
#if !defined(__NV_CL_C_VERSION) && !defined(__NVPTX__)
#error "the multiplier mma is for NVIDIA's GPUs"
#endif

/* The tensor cores accumulate in f64, so products of f32 are exact. */
#if defined(ACC_c32) || defined(ACC_c64)
typedef struct {
    double re, im;
} multiplier_acc_t;
#else
typedef struct {
    double re;
} multiplier_acc_t;
#endif

/* By the PTX manual's "Matrix Fragments for mma.m16n8k4". Its rows g and g + 8 stand for two neighbours in a block. */
INLINE coordinates coordinates_of(uint32_t lane) {
    return (coordinates){lane / 4, lane % 4, lane / 4, lane % 4};
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not see that the instruction writes */
INLINE void mma(double *d0, double *d1, double *d2, double *d3, double a0, double a1, double b) {
    __asm__ volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(*d0), "+d"(*d1), "+d"(*d2), "+d"(*d3)
        : "d"(a0), "d"(a1), "d"(b));
}

/* Adds to two rows of two columns. */
INLINE void multiply_pairs(multiplier_acc_t left[2], multiplier_acc_t right[2], const acc_t a[2], acc_t b) {
#if defined(ACC_c32) || defined(ACC_c64)
    mma(&left[0].re, &right[0].re, &left[1].re, &right[1].re, a[0].re, a[1].re, b.re);
    mma(&left[0].im, &right[0].im, &left[1].im, &right[1].im, a[0].re, a[1].re, b.im);
    mma(&left[0].re, &right[0].re, &left[1].re, &right[1].re, a[0].im, a[1].im, -b.im);
    mma(&left[0].im, &right[0].im, &left[1].im, &right[1].im, a[0].im, a[1].im, b.re);
#else
    mma(&left[0].re, &right[0].re, &left[1].re, &right[1].re, a[0], a[1], b);
#endif
}

INLINE void multiply_slice(multiplier_acc_t accumulators[BLOCK_N][BLOCK_M], const fragment *slice) {
#pragma unroll
    for (uint32_t j = 0; j < READS_N; j++) {
        uint32_t left = j / RUN_N * COLUMN_RUN + j % RUN_N;
#pragma unroll
        for (uint32_t i = 0; i < BLOCK_M; i += 2) {
            multiply_pairs(&accumulators[left][i], &accumulators[left + RUN_N][i], &slice->a[i], slice->b[j]);
        }
    }
}

INLINE acc_t to_acc(multiplier_acc_t value) {
#if defined(ACC_c32) || defined(ACC_c64)
    return (acc_t){(real)value.re, (real)value.im};
#else
    return (acc_t)value.re;
#endif
}

#else

typedef acc_t multiplier_acc_t;

/* Four neighbours make a square, for which NVIDIA's shared memory serves wide reads in half the time. */
INLINE coordinates coordinates_of(uint32_t lane) {
    uint32_t n = lane / 16 * 2 + lane / 2 % 2;
    return (coordinates){lane / 4 % 4 * 2 + lane % 2, n, n, 0};
}

INLINE void multiply_slice(multiplier_acc_t accumulators[BLOCK_N][BLOCK_M], const fragment *slice) {
#pragma unroll
    for (uint32_t j = 0; j < BLOCK_N; j++) {
#pragma unroll
        for (uint32_t i = 0; i < BLOCK_M; i++) {
            accumulators[j][i] = multiply_add(slice->a[i], slice->b[j], accumulators[j][i]);
        }
    }
}

INLINE acc_t to_acc(multiplier_acc_t value) {
    return value;
}

#endif

/* `a` and `b` are the thread's first elements of slice 0. */
INLINE void read_slice(fragment *into, SHARED const acc_t *a, SHARED const acc_t *b, uint32_t slice) {
#pragma unroll
    for (uint32_t i = 0; i < BLOCK_M; i += RUN_M) {
        const run_m run = *(SHARED const run_m *)&a[slice * SLICE_K * PITCH_A + row_offset(i)];
#pragma unroll
        for (uint32_t r = 0; r < RUN_M; r++) {
            into->a[i + r] = run.at[r];
        }
    }
#pragma unroll
    for (uint32_t j = 0; j < READS_N; j += RUN_N) {
        const run_n run = *(SHARED const run_n *)&b[slice * SLICE_K * PITCH_B + column_offset(j * COLUMNS_PER_READ)];
#pragma unroll
        for (uint32_t r = 0; r < RUN_N; r++) {
            into->b[j + r] = run.at[r];
        }
    }
}

#endif
