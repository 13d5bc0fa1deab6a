/* A call of the Fortran BLAS or of CBLAS, as the generated wrappers hand it over. */
#ifndef CROC_OFFLOAD_CALL_H
#define CROC_OFFLOAD_CALL_H

#include "gemm_args.h"
#include "traits.h"
#include "types.h"

#include <stdatomic.h>
#include <stddef.h>

#define NETLIB_EXPORT __attribute__((visibility("default")))

/* What a routine computes. Its traits tell the forms of one kind apart. */
typedef enum {
    NETLIB_AXPY,
    NETLIB_SCAL,
    NETLIB_COPY,
    NETLIB_SWAP,
    NETLIB_ROT,
    NETLIB_ROTM,
    NETLIB_ROTG,
    NETLIB_ROTMG,
    NETLIB_DOT,
    NETLIB_ASUM,
    NETLIB_NRM2,
    NETLIB_IAMAX,

    NETLIB_GEMV,
    NETLIB_SYMV,
    NETLIB_TRMV,
    NETLIB_TRSV,
    NETLIB_GER,
    NETLIB_SYR,
    NETLIB_SYR2,

    NETLIB_GEMM,
    NETLIB_SYMM,
    NETLIB_SYRK,
    NETLIB_SYR2K,
    NETLIB_TRMM,
    NETLIB_TRSM,
    NETLIB_KIND_COUNT,
    NETLIB_LEVEL_2 = NETLIB_GEMV,
    NETLIB_LEVEL_3 = NETLIB_GEMM
} netlib_kind;

/* The arrays of a call. A function's value is one too. */
typedef enum { NETLIB_A, NETLIB_B, NETLIB_C, NETLIB_X, NETLIB_Y, NETLIB_RESULT, NETLIB_ROLE_COUNT } netlib_role;

/* The arguments that can be wrong. An array's leading dimension or increment is NETLIB_STEP plus its role. */
typedef enum {
    NETLIB_UNCHECKED,
    NETLIB_SIDE,
    NETLIB_UPLO,
    NETLIB_TRANS,
    NETLIB_TRANS_B,
    NETLIB_DIAG,
    NETLIB_M,
    NETLIB_N,
    NETLIB_K,
    NETLIB_KL,
    NETLIB_KU,
    NETLIB_STEP
} netlib_argument;

enum { NETLIB_MAX_ARGUMENTS = 13 };

/* The values of CBLAS's enums. */
enum { NETLIB_ROW_MAJOR = 101, NETLIB_COLUMN_MAJOR = 102 };
enum { NETLIB_FIRST_TRANS = 111, NETLIB_FIRST_UPLO = 121, NETLIB_FIRST_DIAG = 131, NETLIB_FIRST_SIDE = 141 };

typedef void netlib_function(void);
typedef struct netlib_call netlib_call;

/* A function of the system's BLAS, looked up on first use. */
typedef struct {
    const char *name;
    _Atomic(netlib_function *) found;
} netlib_symbol;

typedef struct {
    const char *name; /* as in "dgemm" */
    netlib_kind kind;
    unsigned traits; /* bits of croc_trait */
    croc_type type, result_type;
    unsigned roles, written_roles;           /* a bit for each netlib_role */
    unsigned checked;                        /* a bit for each netlib_argument */
    uint8_t arguments[NETLIB_MAX_ARGUMENTS]; /* each a netlib_argument, in Fortran's order */
    netlib_symbol *fortran, *cblas;
    void (*forward)(const netlib_call *call, netlib_function *fortran); /* only in Level 3 */
} netlib_routine;

/* A null name ends it. */
extern const netlib_routine netlib_routines[];

/* What a routine has no argument for is 0. */
struct netlib_call {
    const netlib_routine *routine;
    int layout; /* CBLAS's */
    bool is_cblas;
    bool is_conjugated;                    /* A, or in an update x in place of y: only row-major calls need this */
    char side, uplo, trans, trans_b, diag; /* in upper case */
    int m, n, k, kl, ku;
    int steps[NETLIB_ROLE_COUNT];
    void *arrays[NETLIB_ROLE_COUNT];
    const void *rotation;    /* rotm's parameters */
    croc_scalar alpha, beta; /* a real one has the bits of its complex equal */
};

/* Copying this is faster than the string instruction with which compilers clear a call. */
extern const netlib_call netlib_blank_call;

static inline char netlib_upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

/* The letter for a value of CBLAS's enum that starts at `first`, or 0. */
static inline char netlib_letter(int value, int first, const char *letters) {
    return value >= first && (size_t)(value - first) < __builtin_strlen(letters) ? letters[value - first] : '\0';
}

/* Checks the call, and runs it if it is the device's. Returns NULL if nothing is left to do, or else the function of
 * the system's BLAS to which the wrapper must pass its own arguments. */
netlib_function *netlib_serve(netlib_call *call);

#endif
