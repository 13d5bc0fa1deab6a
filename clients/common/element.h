/* Element types on the host: their names, their bits, and random values of them. */
#ifndef CLIENTS_ELEMENT_H
#define CLIENTS_ELEMENT_H

#include <math.h>
#include <rocblas/rocblas.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds a value of any element type exactly. */
typedef struct {
    double re, im;
} number;

typedef enum {
    F16,
    BF16,
    F32,
    F64,
    C32,
    C64,
    I8,
    I32,
    F8,
    BF8,
    F8_FNUZ,
    BF8_FNUZ,
    I64,    /* of an index */
    NO_TYPE /* has an invalid rocblas_datatype */
} element_type;

typedef enum {
    ENCODING_INTEGER,
    ENCODING_IEEE,
    ENCODING_FINITE, /* no infinity; the largest magnitude is NaN */
    ENCODING_FNUZ    /* no infinity; negative zero is NaN */
} element_encoding;

typedef struct {
    const char *name;         /* in kernel names */
    const char *rocblas_name; /* in rocblas-bench's flags */
    const char *letter;       /* in function names, or "" */
    rocblas_datatype datatype;
    size_t bytes;
    int parts; /* 2 if complex */
    element_encoding encoding;
    int mantissa_bits;
    int bias;
    element_type accumulator; /* of a GEMM on this type; also its scalars' type, and a second choice for D */
    element_type output;      /* of D, as a rule */
} element_info;

extern const element_info elements[NO_TYPE + 1];

/* Takes any of the three names, in any letter case. */
element_type element_named(const char *name);

number element_read(element_type type, const void *bits);
/* Rounds to the nearest, ties to even. Integers wrap, and types without an infinity saturate. */
void element_write(element_type type, void *bits, number value);
number element_round(element_type type, number value);

/* The largest relative error of rounding: 0 for integers. */
double element_roundoff(element_type type);

/* The most terms that a kernel leaves to Hopper's FP8 units before it adds their sum in f32, unless it sums fast. */
enum { LONGEST_TRUNCATED_RUN = 256 };

/* What those units may lose of a sum of random data, if they take it in runs of `run` terms. */
double truncation_bound(int64_t run, double magnitude, double sum);

/* A byte that, repeated, is a NaN of the type, or for integers a large value. */
unsigned char element_poison(element_type type);

typedef enum {
    DATA_INTEGERS, /* small enough that a GEMM's sums are exact */
    DATA_NORMAL,
    DATA_UNIFORM, /* between -0.5 and 0.5, as in HPL */
    DATA_TRIGONOMETRIC,
    DATA_ZERO,
    DATA_BITS /* 0 and 1 */
} data_kind;

uint64_t random_next(uint64_t *state);
/* A value that the type holds exactly. It is never subnormal, since some matrix units flush those. */
number element_random(element_type type, data_kind kind, uint64_t *state);

static inline number number_product(number a, number b) {
    const number product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

static inline number number_conjugate(number value) {
    value.im = -value.im;
    return value;
}

/* |re| + |im| */
static inline double number_size(number value) {
    return fabs(value.re) + fabs(value.im);
}

#endif
