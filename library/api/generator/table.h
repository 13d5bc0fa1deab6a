/* The notation of every face's table: its rows, the words that they are made of, and how C spells those.
 *
 * A string that is called a pattern may use the variables and directives of template.h. */
#ifndef CROC_API_TABLE_H
#define CROC_API_TABLE_H

#include "traits.h"
#include "types.h"

#include <stddef.h>

/* Bit n stands for croc_form n. WITH_64 adds a twin of each, whose name ends in _64 and whose integers have 64 bits. */
enum {
    PLAIN = 1 << 0,
    BATCHED = 1 << 1,
    STRIDED = 1 << 2,
    WITH_64 = 1 << 3,
    EVERY_BATCH = PLAIN | BATCHED | STRIDED,
    EVERY_FORM = EVERY_BATCH | WITH_64
};

/* Short names for the traits of the BLAS. */
enum {
    BAND = CROC_BAND_CALL,
    PACKED = CROC_PACKED_CALL,
    HERMITIAN = CROC_HERMITIAN_CALL,
    CONJUGATE = CROC_CONJUGATE_CALL
};

/* A row: functions that differ only in precision, batch form and integer width. In its name, its parameters and `cpp`,
 * (a|b) reads a in the real precisions and b in the complex ones, and {a|b} reads b in the batched form alone. */
typedef struct {
    const char *name;       /* after the face's prefix. '?' stands for the precision, and '%' for the batch form */
    const char *precisions; /* names of api_precision; "-" where there is none, or the types are arguments */
    const char *core;       /* what the wrapper hands the call to; NULL for a function that is written by hand */

    /* Names of api_parameter. Marks may follow each: "!" if it is written, ":1" if it has the precision's second type,
     * "?" if C++ may leave it out, and last "=TYPE" for a type other than the word's. */
    const char *parameters;
    const char *doc;  /* NULL repeats that of the row before */
    unsigned traits;  /* bits of croc_trait, and the face's own */
    unsigned forms;   /* 0 for the face's */
    unsigned sonames; /* bit n for the library whose soname ends in n; 0 for all */
    const char *cpp;  /* of a function that is a C++ template too: its name or its arguments */
} api_family;

typedef enum {
    FIXED,         /* of a type that the word gives */
    INTEGER,       /* as wide as the form says */
    STRIDE,        /* only in the strided form */
    COUNT,         /* only in the two batched forms */
    OPTION,        /* an operation, a triangle, a diagonal, a side or a layout */
    SCALAR,        /* one element */
    INDEX,         /* a pointer to one INTEGER a problem */
    OPERAND,       /* elements, where the face's arrays lie */
    HOST_OPERAND,  /* elements on the host, where other arrays lie on the device */
    POINTER_ARRAY, /* an array of pointers to elements, whatever the form */
    RETURNED,      /* no parameter, but the function's value */
    OMITTED,       /* what only another spelling of the same rows has */
    API_KIND_COUNT
} api_kind;

/* A word. Each pattern that it leaves out is that of its kind, in the face. */
typedef struct {
    const char *name;
    api_kind kind;
    const char *member; /* of the face's call */
    const char *doc;
    const char *type;     /* a pattern */
    const char *check;    /* a pattern: what the face's descriptors call it, for its checks and its logs */
    const char *reading;  /* a pattern: the C that puts it in the call, or that returns it */
    const char *spelling; /* in the prototype, where that is not `name` */
} api_parameter;

typedef struct {
    const char *c_name;
    const char *datatype; /* the face's own name for it, if it has one */
} api_type;

/* The index of an api_type that is no element type. */
#define UNTYPED CROC_TYPE_COUNT

typedef struct {
    const char *name;
    croc_type types[2];
} api_precision;

/* The BLAS's own letters. A null name ends this list, as it does those of families and words. */
extern const api_precision api_precisions[];

typedef struct {
    const char *name;
    unsigned bit;
} api_trait;

struct api_entry;
struct api_argument;

/* Rows in one spelling. A library may have several, as Fortran's BLAS and CBLAS are one library's. */
typedef struct {
    const char *name;                     /* by which templates choose it */
    const char *prefix;                   /* of its functions' names */
    const api_family *const *tables;      /* NULL ends them */
    const api_parameter *vocabularies[2]; /* searched in turn */
    const api_parameter *kinds;           /* API_KIND_COUNT of them: the patterns that words leave out */
    const api_type *types;                /* one for each croc_type, and UNTYPED */
    const char *returned;                 /* the type of a function that has no RETURNED word */
    const api_precision *precisions;      /* NULL for api_precisions */
    unsigned forms;                       /* 0 for PLAIN */
    unsigned sonames_with_64;
    const api_trait *traits; /* that templates ask about, each as a variable. A null name ends them. May be NULL */

    /* Binds more variables for a function, if `argument` is NULL, or else for one of its parameters. May be NULL. */
    void (*bind)(const struct api_entry *entry, const struct api_argument *argument);
} api_face;

#endif
