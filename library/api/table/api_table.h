/* The rocBLAS API as data. apigen turns it into prototypes, wrappers and export lists. */
#ifndef CROC_API_TABLE_H
#define CROC_API_TABLE_H

#include "habits.h"
#include "traits.h"

/* Bit n stands for librocblas.so.n. The header declares what the newest has. */
enum {
    SO_0 = 1 << 0,
    SO_4 = 1 << 4,
    SO_5 = 1 << 5,
    SINCE_SO_4 = SO_4 | SO_5,
    EVERY_SO = SO_0 | SINCE_SO_4,
    NEWEST_SO = SO_5
};

/* Bit n stands for croc_form n. WIDE adds a _64 twin of each, in the libraries that have such functions. */
enum {
    PLAIN = 1 << 0,
    BATCHED = 1 << 1,
    STRIDED = 1 << 2,
    WIDE = 1 << 3,
    EVERY_BATCH = PLAIN | BATCHED | STRIDED,
    EVERY_FORM = EVERY_BATCH | WIDE
};

/* Functions that differ only in precision, batch form and integer width. Each packs its arguments into a croc_call,
 * and passes that to one core function. */
typedef struct {
    const char *name;       /* after "rocblas_". '?' stands for the precision, and '%' for the batch form */
    const char *precisions; /* names in api_precisions; "-" where the types are arguments */
    unsigned forms;
    unsigned sonames;
    const char *core;
    /* Names in api_parameters. "!" after one says that it is written, and ":1" gives it the precision's second type.
     * Strides and the batch count are dropped from the forms that lack them. */
    const char *parameters;
    const char *doc;
    unsigned traits; /* bits of croc_trait */
} api_family;

/* A function that is written by hand. */
typedef struct {
    const char *result;
    const char *name;
    const char *parameters;
    unsigned sonames;
    const char *doc;
} api_function;

typedef enum {
    FIXED,   /* of the C type given */
    INTEGER, /* rocblas_int, or int64_t in a _64 form */
    STRIDE,  /* only in the strided form */
    COUNT,   /* only in the two batched forms */
    SCALAR,  /* a pointer to one element, or for a result to one a batch */
    INDEX,   /* a pointer to one INTEGER a batch */
    OPERAND  /* a pointer to elements, or in the batched form an array of such pointers */
} api_kind;

typedef struct {
    const char *name;
    api_kind kind;
    const char *member; /* of croc_call */
    const char *doc;
    const char *type;     /* for FIXED */
    const char *spelling; /* in the prototype, where that is not `name` */
} api_parameter;

typedef struct {
    const char *c_name;
    const char *datatype; /* after "rocblas_datatype_"; NULL for void */
} api_type;

typedef struct {
    const char *name;
    const api_type *types[2];
} api_precision;

/* A null name ends each list. */
extern const api_family api_level1_families[], api_level2_families[], api_level3_families[], api_gemm_families[],
    api_matrix_families[], api_transfer_families[], api_versioned_families[];
extern const api_family *const api_tables[]; /* each of those, and then NULL */
extern const api_function api_functions[];
extern const api_parameter api_parameters[];
extern const api_precision api_precisions[];

/* Bits of croc_habit. */
unsigned api_habits_of(const api_family *family);

#endif
