/* One description of a call to any routine. */
#ifndef CLIENTS_BLAS_PROBLEM_H
#define CLIENTS_BLAS_PROBLEM_H

#include "routine.h"

typedef struct {
    element_type type;
    int64_t ld;     /* for a vector, its increment */
    int64_t stride; /* of a pointer array too: how far apart its problems lie */
} blas_operand;

/* What a routine has no argument for is ignored. */
typedef struct {
    routine_id routine;
    batch_form form;
    bool is_64;       /* through the _64 function */
    bool real_scalar; /* through csscal or csrot, not cscal or crot */
    bool separate_d;  /* else the input that D may overwrite is D, and has D's type and layout */
    bool xf32;        /* the handle's math mode */
    rocblas_side side;
    rocblas_fill uplo;
    rocblas_diagonal diag;
    rocblas_operation trans_a, trans_b;
    int64_t m, n, k, kl, ku, batch_count;
    number alpha, beta; /* or the cosine and the sine */
    blas_operand operands[OPERAND_COUNT];
    element_type compute;
    element_type scalar_type; /* where that is an argument apart from the compute type */
    rocblas_computetype composite_compute;
    rocblas_geam_ex_operation geam_operation;
    rocblas_gemm_algo algo;
    int32_t solution_index;
    uint32_t flags;
} blas_problem;

typedef struct {
    const void *alpha, *beta;
    void *operands[OPERAND_COUNT];
} blas_pointers;

/* A problem of this entry point with no extents, one batch, alpha = 1, and the first of each option. */
blas_problem problem_of(const blas_entry *entry);

/* Gives the entry's type arguments these types, in the prototype's order. Operands with no type of their own get the
 * compute type, which is the last. */
void problem_set_types(blas_problem *problem, const blas_entry *entry, const element_type types[], int count);

/* Null if the routine lacks this form or these types. */
const blas_entry *problem_entry(const blas_problem *problem);

/* `role` is ROLE_ALPHA or ROLE_BETA. */
element_type problem_scalar_type(const blas_problem *problem, argument_role role);

/* The bits of a problem's scalars on the host. */
typedef struct {
    number alpha, beta;
} scalar_bits;

scalar_bits problem_scalar_bits(const blas_problem *problem);

/* The entry's arguments, as entry_invoke takes them. */
void problem_arguments(const blas_entry *entry, void *handle, const blas_problem *problem,
                       const blas_pointers *pointers, int64_t values[MAX_ENTRY_ARGUMENTS]);

/* rocblas_status_not_implemented if there is no such entry point. */
rocblas_status blas_call(rocblas_handle handle, const blas_problem *problem, const blas_pointers *pointers);

/* The letter of a rocblas_operation, rocblas_fill, rocblas_side or rocblas_diagonal. */
char option_letter(int64_t option);

typedef struct {
    char text[640];
} problem_text;

problem_text problem_describe(const blas_problem *problem);

#endif
