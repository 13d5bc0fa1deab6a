/* The steps that the Krylov methods are written in. After one fails, the others do nothing. */
#ifndef CROC_STEPS_H
#define CROC_STEPS_H

#include "krylov.h"
#include "structure.h"

/* The scalars that the host reads come first, and a method's own follow the last. */
enum { CROC_FAULT, CROC_RESIDUAL, CROC_CURVATURE, CROC_SCALE, CROC_FIRST_SCALAR };

typedef struct {
    croc_context *context;
    const croc_iteration *plan;
    const croc_sparse *a;
    const croc_preconditioner *m;
    croc_progress *progress;
    croc_result result;

    uint64_t scalars, vectors;
    int64_t pitch; /* from one vector to the next, in bytes */
    int32_t width;

    /* A cycle solves A * d = r, where d starts at 0 and r has length 1, until |r| <= goal. It may overwrite r. */
    uint64_t r, d;
    double scale, goal;
    double seen[CROC_SCALE]; /* the real parts of the first scalars, at the last look */
    croc_outcome ending;     /* of the cycle */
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

/* z = the sum of the terms, of which the unused have no vector. */
void croc_step_sum(croc_krylov *k, int64_t n, uint64_t z, const croc_term terms[CROC_MOST_TERMS]);

/* z = z + term, for whole vectors. */
void croc_step_add(croc_krylov *k, uint64_t z, croc_term term);
void croc_step_assign(croc_krylov *k, uint64_t z, croc_term term);
void croc_step_fill(croc_krylov *k, croc_sparse_fill_args args);
void croc_step_clear(croc_krylov *k, int64_t n, uint64_t z);

/* y = A * x, and r = b - A * x. */
void croc_step_multiply(croc_krylov *k, uint64_t x, uint64_t y);
void croc_step_residual(croc_krylov *k, uint64_t b, uint64_t x, uint64_t r);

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

/* Waits, and fills `seen`. */
void croc_step_look(croc_krylov *k);

/* Counts an iteration that has left |r| in CROC_RESIDUAL. If the cycle is over, it sets `ending` and returns false. */
bool croc_step_goes_on(croc_krylov *k);

#endif
