/* The Fortran BLAS and CBLAS as data. netlibgen turns it into both sets of wrappers. */
#ifndef CROC_NETLIB_TABLE_H
#define CROC_NETLIB_TABLE_H

#include "call.h"

/* Routines that differ only in precision. */
typedef struct {
    const char *name;       /* '?' stands for the precision */
    const char *precisions; /* names in netlib_precisions */
    netlib_kind kind;
    /* Names in netlib_parameters, in Fortran's order. "!" after one says that it is written, and ":1" gives it the
     * precision's second type. "result" comes last, and is the function's value. */
    const char *parameters;
    unsigned traits; /* bits of croc_trait */
} netlib_family;

typedef enum {
    LETTER, /* one of CBLAS's enums */
    INTEGER,
    SCALAR, /* which CBLAS passes by value if it is real */
    ARRAY,
    CELL, /* an array of one element, which CBLAS passes by value */
    ROTATION,
    ADDEND, /* a scalar that is added to the result */
    RESULT,
    INDEX /* a result that counts from 1, or in CBLAS from 0 */
} netlib_passing;

typedef struct {
    const char *name;
    netlib_passing passing;
    const char *member; /* of netlib_call, unless it is an array */
    netlib_argument argument;
    netlib_role role;    /* of an array or its step */
    int first;           /* of a letter's enum */
    const char *letters; /* in the enum's order */
} netlib_parameter;

typedef struct {
    const char *name;
    croc_type types[2];
} netlib_precision;

/* A null name ends each list. */
extern const netlib_family netlib_families[];
extern const netlib_parameter netlib_parameters[];
extern const netlib_precision netlib_precisions[];

#endif
