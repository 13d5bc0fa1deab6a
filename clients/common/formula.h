/* What a call must compute, as the BLAS defines it: the shape of each operand, and the terms of each output. Nothing
 * here comes from the library but the name of a routine's core, which tells the family that it belongs to. */
#ifndef CLIENTS_FORMULA_H
#define CLIENTS_FORMULA_H

#include "blas_problem.h"
#include "operand_shape.h"

typedef enum {
    FORMULA_SUM,      /* each output is the sum of its terms */
    FORMULA_SOLVE,    /* the output is the UNKNOWN that makes the terms sum to 0, */
    FORMULA_INVERT,   /* or to the identity */
    FORMULA_MIN_PLUS, /* the least of the terms, whose product takes minima of sums */
    FORMULA_PLUS_MIN, /* the sum of the terms, whose product takes sums of minima */
    FORMULA_ASUM,
    FORMULA_NRM2,
    FORMULA_IAMAX,
    FORMULA_IAMIN,
    FORMULA_ROTM,
    FORMULA_ROTG,
    FORMULA_ROTMG
} formula_kind;

/* In a factor, the output as the call has left it. */
enum { UNKNOWN = OPERAND_COUNT, MAX_TERMS = 4 };

typedef struct {
    int operand; /* NO_OPERAND if there is no such factor */
    rocblas_operation operation;
} factor;

static inline bool is_present(factor f) {
    return f.operand != NO_OPERAND;
}

/* scale * left * right, or without a right factor scale * left. The factors are not read if the scale is 0. */
typedef struct {
    int output;
    number scale;
    factor left, right;
} term;

typedef struct {
    formula_kind kind;
    operand_shape shapes[UNKNOWN + 1];
    unsigned reads, writes; /* a bit for each operand */
    int aliased;            /* the input that is D if the call is in place, or NO_OPERAND */
    bool is_in_place;       /* then the terms and `reads` name D for that input */
    bool needs_device_mode; /* the routine refuses the host pointer mode */
    bool xf32;
    bool may_truncate;        /* the products may be summed by Hopper's FP8 units */
    element_type accumulator; /* the type that the arithmetic must be as good as */
    term terms[MAX_TERMS];
    int term_count;
} formula;

/* False for a routine that this file does not know, or that computes nothing. */
bool has_formula(routine_id routine);

/* The problem's extents and options must be valid. Its layout need not be, for the shapes to be right. */
formula formula_of(const blas_problem *problem);

/* Whether the operand has memory of its own. */
bool formula_owns(const formula *self, int operand);

/* In a call in place, gives the input that is D the type and the layout of D. */
void problem_alias_input(blas_problem *problem);

/* The problem_of an entry point in each combination of types that it takes. False past the last. */
bool problem_in_types(const blas_entry *entry, int index, blas_problem *problem);

static inline bool has_bit(unsigned bits, int operand) {
    return (bits >> operand & 1) != 0;
}

#endif
