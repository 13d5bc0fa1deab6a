/* The entry points of the newest library as the API table lists them, and one way to call any of them. */
#ifndef CLIENTS_ROUTINE_H
#define CLIENTS_ROUTINE_H

#include "element.h"

typedef enum { FORM_PLAIN, FORM_BATCHED, FORM_STRIDED } batch_form;

/* A routine that writes its C and has no D gets OPERAND_D as its C. */
enum {
    OPERAND_A,
    OPERAND_B,
    OPERAND_C,
    OPERAND_D,
    OPERAND_X,
    OPERAND_Y,
    OPERAND_RESULT,
    OPERAND_COUNT,
    MATRIX_COUNT = OPERAND_X,
    NO_OPERAND = -1
};

typedef enum {
    ROLE_OTHER, /* is passed 0 */
    ROLE_HANDLE,
    ROLE_UPLO,
    ROLE_SIDE,
    ROLE_DIAG,
    ROLE_OPERATION,
    ROLE_M,
    ROLE_N,
    ROLE_K,
    ROLE_KL,
    ROLE_KU,
    ROLE_BATCH_COUNT,
    ROLE_ELEMENT_BYTES,
    ROLE_ALPHA,
    ROLE_BETA,
    ROLE_POINTER,
    ROLE_LD_OR_INC, /* a leading dimension or an increment */
    ROLE_STRIDE,
    ROLE_TYPE,
    ROLE_SCALAR_TYPE,
    ROLE_COMPUTE_TYPE,
    ROLE_COMPOSITE_TYPE,
    ROLE_GEAM_OPERATION,
    ROLE_ALGO,
    ROLE_SOLUTION_INDEX,
    ROLE_FLAGS
} argument_role;

typedef struct {
    const char *name;
    argument_role role;
    int operand;       /* that it belongs to, or NO_OPERAND */
    int named_operand; /* the one that its flag in the bench names */
    element_type type; /* of what it points to, or NO_TYPE if that is void */
    bool is_64_bit;    /* or else 32 */
    bool is_written;
} entry_argument;

enum { MAX_ENTRY_ARGUMENTS = 40, MAX_ENTRY_NAME = 64 };

/* A routine is all that differs only in precision, batch form and integer width. Ids count from 0, these four first. */
typedef int routine_id;
enum { GEMM_CLASSIC, GEMM_EX, GEMM_EX3, GEMM_TRIANGLE, NO_ROUTINE = -1 };

typedef struct {
    char name[MAX_ENTRY_NAME];       /* after "rocblas_" */
    char bench_name[MAX_ENTRY_NAME]; /* the same without the precision and "_64" */
    const char *precision;
    routine_id routine;
    batch_form form;
    bool is_64;
    bool real_scalar;       /* csscal or csrot, beside cscal and crot */
    void (*function)(void); /* null if the library that is loaded lacks it */
    int count;
    entry_argument arguments[MAX_ENTRY_ARGUMENTS];
} blas_entry;

typedef struct {
    char name[MAX_ENTRY_NAME]; /* such as "axpy", "iamax" or "gemm_ex" */
    const char *core;
    unsigned traits; /* bits of croc_trait */
    blas_entry *entries;
    int count;
} blas_routine;

int routine_count(void);
const blas_routine *routine_at(routine_id id);
/* NO_ROUTINE if there is none. */
routine_id routine_named(const char *name);

/* The first argument of this role, for this operand or NO_OPERAND. Null if there is none. */
const entry_argument *entry_find(const blas_entry *entry, argument_role role, int operand);

/* Its type is the entry point's precision. The entry point must have operands. */
const entry_argument *entry_first_operand(const blas_entry *entry);

/* Calls a function with the entry's signature, given each argument as a 64-bit integer. */
int entry_invoke(const blas_entry *entry, void (*function)(void), int64_t values[]);

#endif
