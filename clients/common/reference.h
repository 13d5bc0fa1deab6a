/* Evaluates a formula on the host, in double precision with longer sums, and judges a result by it. */
#ifndef CLIENTS_REFERENCE_H
#define CLIENTS_REFERENCE_H

#include "formula.h"

typedef struct {
    const number *pool;
    int64_t index;
} pool_place;

typedef struct {
    const formula *definition;
    /* A stored element as it was before the call, or of UNKNOWN as it is after. */
    number (*stored)(void *source, int operand, int64_t batch, int64_t row, int64_t column);
    void *source;
    /* If `period` is not 0, each input's memory repeats a pool of so many finite values, in which this finds one. */
    int64_t period;
    pool_place (*pooled)(void *source, int operand, int64_t batch, int64_t row, int64_t column);
    int64_t batch;
    /* For inputs of any size, Inf and NaN: no product comes from the system's BLAS, which would multiply the zeros of a
     * triangle, and an unknown follows from the others alone. */
    bool is_literal;
    double *products[MAX_TERMS], *magnitudes[MAX_TERMS];
} reference;

typedef struct {
    number exact;
    double magnitude; /* its value with every finite term made positive */
    int64_t terms;
    double reach; /* no sum on the way is larger, in any order */
    double gain;  /* what an error in a term is multiplied by, if that is more than 1 */
} expectation;

/* Before every element of the current batch is asked for: has the system's BLAS form the large products. Without
 * magnitudes, expectations get none. */
void reference_prepare(reference *self, bool needs_magnitudes);
void reference_release(reference *self);

/* For a solution, what the equation makes of this element, given the others as the call has left them. */
expectation reference_expect(const reference *self, int output, int64_t row, int64_t column);

/* How far a result may lie from the expectation. */
double reference_bound(const formula *f, int output, const expectation *expected);

bool formula_solves(const formula *f);

/* Whether integers for data and scalars make every step exact, but the last rounding. */
bool formula_is_exact(const formula *f);

typedef struct {
    bool is_right;
    double error;      /* relative, in the Frobenius norm */
    uint64_t digest;   /* of the values that were compared one by one */
    int64_t undecided; /* elements that overflow in one order of their sums and not in another */
    char fault[256];
} trial_verdict;

/* Compares elements one by one, for a verdict. */
typedef struct {
    trial_verdict verdict;
    double error_squares, exact_squares;
    int64_t count, wrong;
} tally;

typedef struct {
    int operand;
    int64_t batch, row, column;
} element_place;

void tally_add(tally *self, element_place where, number found, number exact, double bound);

/* Under a literal reference. Where that is not finite, what was found must not be. */
void tally_add_extreme(tally *self, const reference *oracle, element_place where, number found);
trial_verdict tally_verdict(const tally *self);

extern const char *const operand_names[OPERAND_COUNT];

#endif
