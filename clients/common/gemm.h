/* One description of a call to any function of the GEMM family. */
#ifndef CLIENTS_GEMM_H
#define CLIENTS_GEMM_H

#include "element.h"

typedef enum { GEMM_CLASSIC, GEMM_EX, GEMM_EX3, GEMM_TRIANGLE } gemm_routine;
typedef enum { FORM_PLAIN, FORM_BATCHED, FORM_STRIDED } batch_form;
enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_D, OPERAND_COUNT };

typedef struct {
    element_type type;
    int64_t ld;
    int64_t stride; /* of a pointer array too: how far apart its matrices lie */
} gemm_operand;

typedef struct {
    gemm_routine routine;
    batch_form form;
    bool is_64;      /* through the _64 function */
    bool separate_d; /* else C is D, and has D's type and layout */
    bool xf32;       /* the handle's math mode */
    rocblas_fill uplo;
    rocblas_operation trans_a, trans_b;
    int64_t m, n, k, batch_count;
    number alpha, beta;
    gemm_operand operands[OPERAND_COUNT];
    element_type compute; /* the type of alpha and beta */
    rocblas_computetype composite_compute;
    rocblas_gemm_algo algo;
    int32_t solution_index;
    uint32_t flags;
} gemm_problem;

typedef struct {
    const void *alpha, *beta;
    void *operands[OPERAND_COUNT];
} gemm_pointers;

/* Routines without a D get D as their C. */
rocblas_status gemm_call(rocblas_handle handle, const gemm_problem *problem, const gemm_pointers *pointers);

/* The stored shape of an operand, and the elements from its first to its last in one batch. */
int64_t gemm_rows(const gemm_problem *problem, int operand);
int64_t gemm_columns(const gemm_problem *problem, int operand);
int64_t gemm_extent(const gemm_problem *problem, int operand);

/* The elements from the lowest to the highest of all batches, and how many of them precede batch 0. */
int64_t gemm_span(const gemm_problem *problem, int operand);
int64_t gemm_origin(const gemm_problem *problem, int operand);

/* Makes a pointer array on the device, for a batch whose matrix 0 is at `first`. */
void *gemm_pointer_array(const gemm_problem *problem, int operand, char *first);

/* False outside the triangle of a gemmt. */
bool gemm_writes(const gemm_problem *problem, int64_t row, int64_t column);

double gemm_flops(const gemm_problem *problem);

/* How far an element of D may lie from `exact`. `magnitude` is its value with every term made positive. */
double gemm_error_bound(const gemm_problem *problem, number exact, double magnitude);

char gemm_operation_letter(rocblas_operation operation);

typedef struct {
    char text[400];
} gemm_text;

gemm_text gemm_describe(const gemm_problem *problem);

/* What a kernel's name says of it. */
typedef struct {
    const char *name;
    element_type type;
    bool xf32;
    bool any_layout;
    rocblas_operation trans_a, trans_b;
    int64_t tile_m, tile_n, tile_k;
} kernel_info;

/* False past the catalog's end. */
bool kernel_at(rocblas_handle handle, int index, kernel_info *kernel);

/* The type that a rocblas_datatype means on this device: FP8 has two encodings. */
element_type element_on_device(rocblas_handle handle, element_type type);

#endif
