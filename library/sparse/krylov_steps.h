/* The steps that the Krylov methods are written in. After one fails, the others do nothing. */
#ifndef CROC_KRYLOV_STEPS_H
#define CROC_KRYLOV_STEPS_H

#include "krylov.h"
#include "structure.h"

/* The scalars that the host reads come first, and a method's own follow the last. */
enum { CROC_FAULT, CROC_RESIDUAL, CROC_CURVATURE, CROC_FIRST_SCALAR };

typedef struct {
    croc_context *context;
    const croc_iteration *plan;
    const croc_sparse *a;
    const croc_preconditioner *m;
    croc_progress *progress;
    croc_result result;

    uint64_t findings, scalars, vectors;
    int64_t pitch; /* from one vector to the next, in bytes */
    int32_t width;

    int32_t shift; /* croc_step_residual leaves r divided by 2^shift */
    croc_exact_report survey;

    /* The methods see A and M divided by 2^scaling. Unless that is 0, the vector `scaled` holds a product's input. */
    int32_t scaling;
    uint64_t scaled;

    /* A cycle solves A * d = r, where d starts at 0 and r has length 1, until |r| <= goal. It may overwrite r. */
    uint64_t r, d;
    long double scale; /* the true length of that r */
    double goal;
    double seen[CROC_FIRST_SCALAR]; /* the real parts of the first scalars, at the last look */
    croc_outcome ending;            /* of the cycle */
    int32_t steps;                  /* that GMRES has a basis for */

    /* The d with the least estimate so far, or 0. The next one goes to the spare vector, so it is kept with no copy. */
    uint64_t best, spare;
    double best_estimate;
} croc_krylov;

static inline uint64_t croc_element(const croc_krylov *k, uint64_t start, int64_t index) {
    return start + (uint64_t)index * croc_types[k->a->type].bytes;
}

static inline uint64_t croc_scalar_at(const croc_krylov *k, int64_t index) {
    return croc_element(k, k->scalars, index);
}

static inline uint64_t croc_vector_at(const croc_krylov *k, int64_t index) {
    return k->vectors + (uint64_t)(index * k->pitch);
}

/* A method, and its room: vectors[0] + vectors[1] * width, and for scalars a square's term too. */
typedef struct {
    void (*cycle)(croc_krylov *k);
    int32_t vectors[2], scalars[3];
} croc_method_info;

extern const croc_method_info croc_methods[];

/* Sets d, which must be 0, from the first steps of GMRES's last cycle. */
void croc_gmres_correction(croc_krylov *k, int32_t steps);

/* z = the sum of the terms, of which the unused have no vector. */
void croc_step_sum(croc_krylov *k, int64_t n, uint64_t z, const croc_term terms[CROC_MOST_TERMS]);

/* z = z + term, for whole vectors. */
void croc_step_add(croc_krylov *k, uint64_t z, croc_term term);
void croc_step_assign(croc_krylov *k, uint64_t z, croc_term term);
void croc_step_fill(croc_krylov *k, croc_sparse_fill_args args);
void croc_step_clear(croc_krylov *k, int64_t n, uint64_t z);

/* d = d + term, which may change where d is. */
void croc_step_move(croc_krylov *k, croc_term term);

/* z = factor * x + y, even after a fault. y may be missing, and the factor beyond the range of the type. */
void croc_step_rescale(croc_krylov *k, int64_t n, uint64_t x, long double factor, uint64_t y, uint64_t z);

/* y = A * x */
void croc_step_multiply(croc_krylov *k, uint64_t x, uint64_t y);

/* Rounds the exact b - A * x into r, waits, and returns its norm. A is not scaled here, and a missing x is 0. */
long double croc_step_residual(croc_krylov *k, uint64_t b, uint64_t x, bool surveys);

/* Returns where inverse(M) * b is: in `room`, or with no preconditioner still in b. */
uint64_t croc_step_precondition(croc_krylov *k, uint64_t b, uint64_t room);

/* x is conjugated. A norm leaves the imaginary part of its scalar alone. */
void croc_step_dot(croc_krylov *k, uint64_t x, uint64_t y, uint64_t result);
void croc_step_norm(croc_krylov *k, uint64_t x, uint64_t result);

/* With V the `count` vectors from `first`: h = V^H * w, and w = w + V * h or w - V * h. */
void croc_step_project(croc_krylov *k, uint64_t first, int64_t count, uint64_t w, uint64_t h);
void croc_step_expand(croc_krylov *k, uint64_t first, int64_t count, uint64_t h, bool is_subtracted, uint64_t w);

/* x = inverse(T) * x, for a triangle of order n whose columns are `width` apart. */
void croc_step_solve(croc_krylov *k, uint64_t corner, int64_t n, croc_triangle triangle, uint64_t x);
void croc_step_rotate(croc_krylov *k, croc_hessenberg_args args);

/* Waits for an iteration that has left |r| in CROC_RESIDUAL, counts it, and fills `seen`. If the cycle is over, it sets
 * `ending` and returns false. */
bool croc_step_goes_on(croc_krylov *k);

#endif
