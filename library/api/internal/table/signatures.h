/* The C++ function templates that rocSOLVER imports from rocBLAS, as data. thunkgen turns them into C functions. */
#ifndef CROC_SIGNATURES_H
#define CROC_SIGNATURES_H

#include "api_table.h"

/* Instances that differ only in precision, batch form and integer width. Anywhere in a row, {S|B} reads S in the
 * strided form and B in the batched one. Types are spelt as the Itanium C++ ABI mangles them, without substitutions:
 * P is a pointer, K const, T_ the first template parameter and T0_ the second. I is int, or long in a _64 form. */
typedef struct {
    const char *name;       /* after "rocblas_internal_" */
    const char *precisions; /* a letter each */
    unsigned forms;         /* STRIDED, BATCHED and WIDE */
    unsigned sonames;
    const char *arguments; /* of the template: numbers, and names in signature_arguments */

    /* Members of croc_call, with the types of signature_members unless "=TYPE" follows. An operand alone stands for its
     * pointer, offset, step and stride. "!" after one says that it is written, and "~" after a scalar that it is real.
     * A bare "=TYPE" is not used. ":VALUE" at the end is a default. */
    const char *parameters;

    const char *core; /* none for a function that sizes workspace */
    unsigned traits;  /* bits of croc_trait */
} signature;

typedef struct {
    const char *name, *type;
} signature_word;

/* A null name ends each list. */
extern const signature signatures[];
extern const signature_word signature_arguments[], signature_members[];

#endif
