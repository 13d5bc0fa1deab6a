/* One cycle of each Krylov method. All but CG are preconditioned on the right, so r is always A's own residual. */
#include "krylov_steps.h"

static bool measure(croc_krylov *k) {
    croc_step_norm(k, k->r, croc_scalar_at(k, CROC_RESIDUAL));
    return croc_step_goes_on(k);
}

/* Moves d along a direction whose product with A is `image`, by over / under. */
static void advance(croc_krylov *k, uint64_t direction, uint64_t image, uint64_t numerator, uint64_t denominator) {
    croc_step_move(k, (croc_term){direction, {numerator}, {denominator}, false});
    croc_step_add(k, k->r, (croc_term){image, {numerator}, {denominator}, true});
}

/* The step along inverse(M) * r that leaves the least residual. Its length is omega[0] / omega[1]. */
static void minimize(croc_krylov *k, uint64_t room, uint64_t image, const uint64_t omega[2]) {
    uint64_t direction = croc_step_precondition(k, k->r, room);
    croc_step_multiply(k, direction, image);
    croc_step_norm(k, image, omega[1]);
    /* With the image at length 1, no dot product squares the size of A. */
    croc_step_assign(k, image, (croc_term){image, .denominator = {omega[1]}});
    croc_step_dot(k, image, k->r, omega[0]);
    croc_step_move(k, (croc_term){direction, {omega[0]}, {omega[1]}, false});
    croc_step_add(k, k->r, (croc_term){image, {omega[0]}, {0}, true});
}

static void conjugate_gradients(croc_krylov *k) {
    uint64_t p = croc_vector_at(k, 0);
    uint64_t q = croc_vector_at(k, 1);
    uint64_t curvature = croc_scalar_at(k, CROC_CURVATURE);
    double first_curvature = 0;
    for (int32_t i = 0;; i++) {
        uint64_t rho = croc_scalar_at(k, CROC_FIRST_SCALAR + i % 2);
        uint64_t old_rho = croc_scalar_at(k, CROC_FIRST_SCALAR + (i + 1) % 2);
        uint64_t z = croc_step_precondition(k, k->r, q);
        croc_step_dot(k, k->r, z, rho);
        const croc_term turn = i ? (croc_term){p, {rho}, {old_rho}, false} : (croc_term){0};
        croc_step_sum(k, k->a->rows, p, (const croc_term[CROC_MOST_TERMS]){{.vector = z}, turn});
        croc_step_multiply(k, p, q);
        croc_step_dot(k, p, q, curvature);
        advance(k, p, q, rho, curvature);
        bool goes_on = measure(k);
        /* A negative definite matrix does as well as a positive one. */
        double seen = k->seen[CROC_CURVATURE];
        first_curvature = i ? first_curvature : seen;
        if (k->ending != CROC_CONVERGED && (first_curvature == 0 || seen / first_curvature < 0)) {
            k->ending = CROC_INDEFINITE;
            return;
        }
        if (!goes_on) {
            return;
        }
    }
}

static void bicgstab(croc_krylov *k) {
    uint64_t shadow = croc_vector_at(k, 0);
    uint64_t p = croc_vector_at(k, 1);
    uint64_t v = croc_vector_at(k, 2);
    uint64_t t = croc_vector_at(k, 3);
    uint64_t room = croc_vector_at(k, 4);
    uint64_t rho = croc_scalar_at(k, CROC_FIRST_SCALAR);
    uint64_t sigma = croc_scalar_at(k, CROC_FIRST_SCALAR + 1);
    const uint64_t omega[] = {croc_scalar_at(k, CROC_FIRST_SCALAR + 2), croc_scalar_at(k, CROC_FIRST_SCALAR + 3)};
    croc_step_assign(k, shadow, (croc_term){.vector = k->r});
    /* With alpha = old rho / sigma, the usual beta is rho / (sigma * omega). */
    const croc_term first[CROC_MOST_TERMS] = {{.vector = k->r}};
    const croc_term later[CROC_MOST_TERMS] = {
        {.vector = k->r}, {p, {rho, omega[1]}, {sigma, omega[0]}, false}, {v, {rho}, {sigma}, true}};
    const croc_term *terms = first;
    do {
        croc_step_dot(k, shadow, k->r, rho);
        croc_step_sum(k, k->a->rows, p, terms);
        terms = later;
        uint64_t direction = croc_step_precondition(k, p, room);
        croc_step_multiply(k, direction, v);
        croc_step_dot(k, shadow, v, sigma);
        advance(k, direction, v, rho, sigma);
        minimize(k, room, t, omega);
    } while (measure(k));
}

/* GMRES's scalars. */
typedef struct {
    uint64_t length, right_side, correction, rotations, triangle;
} least_squares;

static least_squares least_squares_of(const croc_krylov *k) {
    least_squares at = {.length = croc_scalar_at(k, CROC_FIRST_SCALAR)};
    at.right_side = croc_element(k, at.length, 1);
    at.correction = croc_element(k, at.right_side, k->width + 1);
    at.rotations = croc_element(k, at.correction, k->width);
    at.triangle = croc_element(k, at.rotations, 2 * (int64_t)k->width);
    return at;
}

void croc_gmres_correction(croc_krylov *k, int32_t steps) {
    const least_squares at = least_squares_of(k);
    croc_step_rescale(k, steps, at.right_side, 1, 0, at.correction);
    croc_step_solve(k, at.triangle, steps, CROC_UPPER, at.correction);
    croc_step_expand(k, croc_vector_at(k, 1), steps, at.correction, false, k->d);
    croc_step_precondition(k, k->d, k->d);
}

/* Classical Gram-Schmidt, done twice, is as orthogonal as the modified kind, in four products a step. */
static void gmres(croc_krylov *k) {
    uint64_t room = croc_vector_at(k, 0);
    uint64_t basis = croc_vector_at(k, 1);
    const least_squares at = least_squares_of(k);
    for (bool goes_on = true; goes_on && k->steps < k->width; k->steps += k->seen[CROC_FAULT] == 0) {
        uint64_t v = croc_vector_at(k, 1 + k->steps);
        uint64_t column = croc_element(k, at.triangle, (int64_t)k->steps * k->width);
        croc_step_assign(k, v, (croc_term){k->r, .denominator = {k->steps ? at.length : 0}});
        croc_step_multiply(k, croc_step_precondition(k, v, room), k->r);
        for (int pass = 0; pass < 2; pass++) {
            croc_step_project(k, basis, k->steps + 1, k->r, pass ? at.correction : column);
            croc_step_expand(k, basis, k->steps + 1, pass ? at.correction : column, true, k->r);
        }
        croc_step_norm(k, k->r, at.length);
        croc_step_rotate(k, (croc_hessenberg_args){.column = column,
                                                   .correction = at.correction,
                                                   .length = at.length,
                                                   .rotations = at.rotations,
                                                   .right_side = at.right_side,
                                                   .residual = croc_scalar_at(k, CROC_RESIDUAL),
                                                   .fault = croc_scalar_at(k, CROC_FAULT),
                                                   .step = (uint32_t)k->steps});
        goes_on = croc_step_goes_on(k);
    }
    if (k->steps > 0) {
        croc_gmres_correction(k, k->steps);
    }
}

/* IDR(s) in its biorthogonal form. P is random, G = A * U, M = P^H * G is a lower triangle, and f = P^H * r. */
typedef struct {
    uint64_t v, t;
    int64_t p, g, u; /* the numbers of their first vectors */
    uint64_t omega[2], f, c, m;
} idr_space;

static void idr_step(croc_krylov *k, const idr_space *at, int64_t i) {
    int64_t rest = k->width - i;
    uint64_t g = croc_vector_at(k, at->g + i);
    uint64_t u = croc_vector_at(k, at->u + i);
    uint64_t f = croc_element(k, at->f, i);
    uint64_t corner = croc_element(k, at->m, i * (k->width + 1));
    croc_step_project(k, croc_vector_at(k, at->p + i), rest, k->r, f);
    croc_step_sum(k, rest, at->c, (const croc_term[CROC_MOST_TERMS]){{.vector = f}});
    croc_step_solve(k, corner, rest, CROC_LOWER, at->c);
    croc_step_assign(k, at->v, (croc_term){.vector = k->r});
    croc_step_expand(k, g, rest, at->c, true, at->v);
    croc_step_assign(k, at->v,
                     (croc_term){croc_step_precondition(k, at->v, at->v), {at->omega[0]}, {at->omega[1]}, false});
    croc_step_expand(k, u, rest, at->c, false, at->v);
    croc_step_multiply(k, at->v, g);
    if (i > 0) {
        croc_step_project(k, croc_vector_at(k, at->p), i, g, at->c);
        croc_step_solve(k, at->m, i, CROC_LOWER, at->c);
        croc_step_expand(k, croc_vector_at(k, at->g), i, at->c, true, g);
        croc_step_expand(k, croc_vector_at(k, at->u), i, at->c, true, at->v);
    }
    croc_step_assign(k, u, (croc_term){.vector = at->v});
    croc_step_project(k, croc_vector_at(k, at->p + i), rest, g, corner);
    advance(k, u, g, f, corner);
}

static void idr(croc_krylov *k) {
    int64_t s = k->width;
    int64_t elements = k->pitch / croc_types[k->a->type].bytes;
    idr_space at = {
        croc_vector_at(k, 0), croc_vector_at(k, 1), 2, 2 + s, 2 + 2 * s, .f = croc_scalar_at(k, CROC_FIRST_SCALAR + 2)};
    at.c = croc_element(k, at.f, s);
    at.m = croc_element(k, at.c, s);
    croc_step_fill(k, (croc_sparse_fill_args){.n = s * elements, 1, croc_vector_at(k, at.p), .is_random = true});
    croc_step_clear(k, 2 * s * elements, croc_vector_at(k, at.g));
    croc_step_clear(k, s * s, at.m);
    croc_step_fill(k, (croc_sparse_fill_args){.n = s, s + 1, at.m, croc_value_one(k->a->type)});
    int64_t i = 0;
    do {
        if (i < s) {
            idr_step(k, &at, i++);
        } else {
            at.omega[0] = croc_scalar_at(k, CROC_FIRST_SCALAR);
            at.omega[1] = croc_scalar_at(k, CROC_FIRST_SCALAR + 1);
            minimize(k, at.v, at.t, at.omega);
            i = 0;
        }
    } while (measure(k));
}

const croc_method_info croc_methods[] = {
    [CROC_CG] = {conjugate_gradients, {2, 0}, {2, 0, 0}},
    [CROC_BICGSTAB] = {bicgstab, {5, 0}, {4, 0, 0}},
    [CROC_GMRES] = {gmres, {1, 1}, {2, 4, 1}},
    [CROC_IDR] = {idr, {2, 3}, {2, 2, 1}},
};
