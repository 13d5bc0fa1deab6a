/* A call of one of MAGMA's dense, batched or auxiliary routines, as the generated wrappers hand it over. */
#ifndef CROC_MAGMA_DENSE_CALL_H
#define CROC_MAGMA_DENSE_CALL_H

#include "dense_args.h"

#include <stddef.h>

typedef enum { DENSE_A, DENSE_B, DENSE_C, DENSE_PIVOTS, DENSE_TAU, DENSE_INFOS, DENSE_ROLE_COUNT } dense_role;

/* Where an array is: the routine has none, on the host, on the device, or there behind an array of pointers. */
typedef enum { DENSE_ABSENT, DENSE_ON_HOST, DENSE_ON_DEVICE, DENSE_IN_ARRAY } dense_place;

typedef enum { DENSE_WORK, DENSE_REAL_WORK, DENSE_INTEGER_WORK, DENSE_WORK_COUNT } dense_work;

/* The arguments that can be wrong. Those before DENSE_ARRAY are integers. */
typedef enum {
    DENSE_UNCHECKED,
    DENSE_SIDE,
    DENSE_UPLO,
    DENSE_PART, /* an uplo that may be MagmaFull */
    DENSE_TRANS,
    DENSE_TRANS_B,
    DENSE_DIAG,
    DENSE_NORM,
    DENSE_JOB,
    DENSE_JOB_U,
    DENSE_JOB_VT,
    DENSE_M,
    DENSE_N,
    DENSE_K,
    DENSE_NRHS,
    DENSE_BATCHES,
    DENSE_ROW, /* or laswp's first */
    DENSE_COLUMN,
    DENSE_LAST_ROW,
    DENSE_ROW_STRIDE, /* these two are laswpx's */
    DENSE_COLUMN_STRIDE,
    DENSE_LENGTH,                                  /* plus a dense_work */
    DENSE_LD = DENSE_LENGTH + DENSE_WORK_COUNT,    /* plus a role: its leading dimension, or the pivots' increment */
    DENSE_STRIDE = DENSE_LD + DENSE_ROLE_COUNT,    /* plus a role: from batch to batch */
    DENSE_ARRAY = DENSE_STRIDE + DENSE_ROLE_COUNT, /* plus a role */
    DENSE_SIZES = DENSE_ARRAY + DENSE_ROLE_COUNT,  /* plus a croc_vbatched_size */
    DENSE_VALUES = DENSE_SIZES + CROC_VBATCHED_COUNT,
    DENSE_ITERATIONS
} dense_argument;

enum { DENSE_MAX_ARGUMENTS = 18 };

/* What tells the routines of one kind apart. One that scales reads no input if alpha is 0. */
typedef enum { DENSE_PLAIN, DENSE_CONJUGATES, DENSE_WIDENS, DENSE_SCALES } dense_trait;

typedef struct {
    const char *name;
    const struct dense_kind *kind;
    dense_trait trait;
    croc_type type;
    bool takes_queue;
    uint64_t checked;                       /* a bit for each dense_argument */
    uint8_t arguments[DENSE_MAX_ARGUMENTS]; /* each a dense_argument, in the prototype's order */
    uint8_t places[DENSE_ROLE_COUNT];       /* each a dense_place */
} dense_routine;

/* What a routine has no argument for is 0. */
typedef struct {
    const dense_routine *routine;
    int32_t numbers[DENSE_ARRAY];
    const void *arrays[DENSE_ROLE_COUNT];
    const int32_t *sizes[CROC_VBATCHED_COUNT];
    void *works[DENSE_WORK_COUNT];
    void *values;
    void *blocks, *permutation; /* dT and dipiv, which may be null */
    int32_t *iterations, *info;
    struct magma_queue *queue;
    croc_scalar alpha, beta;
    double norm; /* the result of a routine that returns one */
} dense_call;

/* Checks the call and runs it. Returns its info. */
int32_t dense_serve(dense_call *call);

#endif
