/* A table's families, read into routines. The generator of MAGMA's BLAS shares this. */
#ifndef CROC_NETLIB_ROUTINE_H
#define CROC_NETLIB_ROUTINE_H

#include "table.h"

enum { NAME_BYTES = 16 };

typedef struct {
    const netlib_parameter *parameter;
    croc_type type;
    bool is_written;
} argument;

/* One precision of a family. */
typedef struct {
    const netlib_family *family;
    size_t row;
    char name[NAME_BYTES];
    croc_type type;
    argument arguments[NETLIB_MAX_ARGUMENTS], result; /* a subroutine's result has no parameter */
    size_t count;
    bool has_addend;
} routine;

/* Exits if a row is malformed. */
void visit_routines(const netlib_family *families, void (*visit)(const routine *given));

/* Prints the initializer of a netlib_routine as far as its symbols, and leaves the brace open. */
void begin_descriptor(const routine *given);

#endif
