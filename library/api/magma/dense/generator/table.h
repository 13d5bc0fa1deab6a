/* MAGMA's dense, batched and auxiliary routines as data. magmagen turns it into their header and their wrappers. */
#ifndef CROC_MAGMA_DENSE_TABLE_H
#define CROC_MAGMA_DENSE_TABLE_H

#include "call.h"

typedef enum { RETURNS_INFO, RETURNS_NOTHING, RETURNS_NORM, RETURNS_BLOCK_SIZE } dense_return;

/* Routines that differ only in precision. */
typedef struct {
    /* '?' stands for the precision's letter and '^' for that of its single precision. Of "(a|b)", real routines have a.
     */
    const char *name;
    const char *precisions; /* letters */
    const char *kind;       /* the name of a dense_kind, less "dense_" */
    /* Words of dense_parameters. ":c" after one makes its elements const, and ":z" leaves it to the complex routines.
     */
    const char *parameters;
    const char *summary; /* or NULL, for that of the row before */
    dense_return returns;
    dense_trait trait;
} dense_family;

typedef struct {
    const char *word;
    /* '@' stands for the element's type, '%' for its real type and '^' for its single one, and '~' for where const
     * goes. */
    const char *type;
    dense_argument argument;
    const char
        *member; /* of dense_call, where the argument does not imply it; with neither, the parameter is not used */
    dense_place place;
    const char *name; /* if it is not the word */
} dense_parameter;

/* A null name or word ends each list. */
extern const dense_family dense_families[];
extern const dense_parameter dense_parameters[];

#endif
