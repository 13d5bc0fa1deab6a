/* Restarts a method, as in iterative refinement. Each cycle runs on the exact residual of the last, scaled to length 1.
 * So a recurrence that has drifted is never believed, a breakdown after some progress is got over, and the size of b
 * cannot overflow a dot product. The caller's x changes only to an iterate whose exact residual is smaller. */
#include "krylov_steps.h"
#include "teams.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A method's own vectors are followed by these, and then by r. */
enum { CORRECTION, SPARE_CORRECTION, DETOUR, SHARED_VECTORS, SCALINGS = 3 };

/* Rounding x can undo a cycle that has gained less than this, and can raise the residual by this factor. */
static const double clear_gain = 1.0 / 16, rounding_rise = 2;

typedef struct {
    uint64_t b, x;
    long double least, tolerance; /* the first is the residual of x */
    double doubt;                 /* bounds the relative error of a ratio of two norms */

    /* Where the next cycle starts: x, or a slightly worse iterate in `detour`. r is its residual. */
    uint64_t start, detour;
    long double residual;
    double aim; /* at this share of the tolerance */

    int32_t scalings[SCALINGS], scaling_count, scalings_tried;
} search;

static double epsilon_of(const croc_krylov *k) {
    return croc_is_single(k->a->type) ? FLT_EPSILON : DBL_EPSILON;
}

static int64_t scalar_count(const croc_krylov *k) {
    const int32_t *scalars = croc_methods[k->plan->method].scalars;
    return CROC_FIRST_SCALAR + scalars[0] + (scalars[1] + (int64_t)scalars[2] * k->width) * k->width;
}

static int64_t aligned_bytes(const croc_krylov *k, int64_t elements) {
    return croc_round_up(elements * croc_types[k->a->type].bytes, CROC_WORKSPACE_ALIGNMENT);
}

static void take_room(croc_krylov *k, int64_t scalars, int64_t vectors, croc_scratch *room) {
    k->pitch = aligned_bytes(k, k->a->rows);
    int64_t head_bytes = CROC_WORKSPACE_ALIGNMENT + aligned_bytes(k, scalars);
    k->result = croc_workspace_insist(&k->context->queue, (size_t)(head_bytes + (vectors + 1) * k->pitch), room);
    k->findings = room->address;
    k->scalars = room->address + CROC_WORKSPACE_ALIGNMENT;
    k->vectors = room->address + (uint64_t)head_bytes;
    k->r = croc_vector_at(k, vectors);
    croc_step_clear(k, scalars, k->scalars);
}

/* The powers of 2 to divide A by, in the order in which they are tried. The first moves A no further than its entries
 * agree on. Only a matrix whose rows lie far apart in size has others: for their middle, and for the largest. */
static void list_scalings(const croc_krylov *k, search *s) {
    int32_t high = (int32_t)k->survey.entry_exponent - CROC_EXPONENT_OF_ONE;
    int32_t low = CROC_EXPONENT_OF_INFINITY - (int32_t)k->survey.pivot_depth - CROC_EXPONENT_OF_ONE;
    const int32_t wanted[SCALINGS] = {high < 0 ? high : (int32_t)croc_max(low, 0), (low + high) / 2, high};
    int32_t ordinary = croc_ordinary_exponent(k->a->type);
    s->scalings[0] = k->survey.entry_exponent && abs(wanted[0]) > ordinary ? wanted[0] : 0;
    s->scaling_count = 1;
    for (int32_t i = 1; i < SCALINGS && k->survey.entry_exponent; i++) {
        if (abs(wanted[i] - s->scalings[0]) > ordinary &&
            abs(wanted[i] - s->scalings[s->scaling_count - 1]) > ordinary) {
            s->scalings[s->scaling_count++] = wanted[i];
        }
    }
}

static bool is_enough(const search *s, long double residual) {
    return residual * (1 + s->doubt) <= s->tolerance;
}

static void run_cycle(croc_krylov *k, const search *s) {
    k->scale = s->residual;
    /* Below the roundoff, a recurrence says nothing of the true residual. */
    k->goal = fmax((double)fminl(s->tolerance / k->scale, 1) * s->aim, epsilon_of(k));
    k->best_estimate = 1;
    k->best = 0;
    k->steps = 0;
    croc_step_rescale(k, k->a->rows, k->r, ldexpl(1, k->shift) / k->scale, 0, k->r);
    croc_step_clear(k, 1, croc_scalar_at(k, CROC_FAULT));
    croc_step_fill(k, (croc_sparse_fill_args){.n = 1, 1, croc_scalar_at(k, CROC_RESIDUAL), croc_value_one(k->a->type)});
    croc_step_clear(k, k->a->rows, k->d);
    croc_methods[k->plan->method].cycle(k);
    if (k->best && k->best != k->d) {
        k->spare = k->d;
        k->d = k->best;
    }
}

/* Turns d into an iterate, and makes that x if it is surely better. */
static bool accept_if_better(croc_krylov *k, search *s) {
    croc_step_rescale(k, k->a->rows, k->d, ldexpl(k->scale, -k->scaling), s->start, k->d);
    s->residual = croc_step_residual(k, s->b, k->d, false);
    if (!(s->residual * (1 + s->doubt) < s->least || is_enough(s, s->residual))) {
        return false;
    }
    croc_step_rescale(k, k->a->rows, k->d, 1, 0, s->x);
    s->start = s->x;
    s->least = s->residual;
    return true;
}

/* On a singular matrix GMRES's last steps divide by rounding errors, and its earlier ones are still good. */
static bool try_earlier_steps(croc_krylov *k, search *s) {
    for (int32_t steps = k->steps - 1, back = 1; steps > 0 && !k->result; steps -= back) {
        croc_step_clear(k, k->a->rows, k->d);
        croc_gmres_correction(k, steps);
        if (accept_if_better(k, s)) {
            return true;
        }
        back = (int32_t)croc_min(k->steps - steps, (steps + 1) / 2);
    }
    return false;
}

/* Runs a cycle, and returns what bars another, or else CROC_OUT_OF_ITERATIONS. */
static croc_outcome advance(croc_krylov *k, search *s) {
    run_cycle(k, s);
    bool has_arrived = k->ending == CROC_CONVERGED;
    bool is_cut_short = k->ending == CROC_OUT_OF_ITERATIONS;
    bool has_time = k->progress->iterations < k->plan->most_iterations;
    /* If another is needed, the recurrence was too hopeful. */
    s->aim /= has_arrived && k->goal > epsilon_of(k) ? 2 : 1;
    if (accept_if_better(k, s)) {
        return k->ending == CROC_INDEFINITE ? CROC_INDEFINITE : CROC_OUT_OF_ITERATIONS;
    }
    if (has_time && s->residual <= rounding_rise * s->least &&
        (is_cut_short || (has_arrived && k->goal > clear_gain))) {
        croc_step_rescale(k, k->a->rows, k->d, 1, 0, s->detour);
        s->start = s->detour;
        return CROC_OUT_OF_ITERATIONS;
    }
    if (k->ending == CROC_INDEFINITE) {
        return CROC_INDEFINITE;
    }
    bool is_finite = isfinite(s->residual);
    if (try_earlier_steps(k, s)) {
        return CROC_OUT_OF_ITERATIONS;
    }
    if (!is_finite) {
        return CROC_NOT_FINITE;
    }
    return has_arrived || (is_cut_short && has_time) ? CROC_STALLED : k->ending;
}

static croc_outcome iterate(croc_krylov *k, search *s) {
    croc_scratch room = {0};
    list_scalings(k, s);
    k->scaling = s->scalings[s->scalings_tried++];
    if (!k->result && (k->scaling || s->scaling_count > 1)) {
        k->result = croc_workspace_insist(&k->context->queue, (size_t)k->pitch, &room);
        k->scaled = room.address;
    }
    croc_outcome obstacle = CROC_OUT_OF_ITERATIONS;
    while (!is_enough(s, s->least) && !k->result && k->progress->iterations < k->plan->most_iterations) {
        if (obstacle != CROC_OUT_OF_ITERATIONS) {
            if (s->scalings_tried == s->scaling_count) {
                break;
            }
            k->scaling = s->scalings[s->scalings_tried++];
            s->start = s->x;
            s->residual = croc_step_residual(k, s->b, s->x, false);
        }
        obstacle = advance(k, s);
    }
    k->result = croc_return_after(&k->context->queue, &room, k->result);
    return is_enough(s, s->least) ? CROC_CONVERGED : obstacle;
}

croc_result croc_krylov_solve(croc_context *context, const croc_iteration *plan, const croc_sparse *a,
                              const croc_preconditioner *m, uint64_t b, uint64_t x, croc_progress *progress) {
    *progress = (croc_progress){.outcome = CROC_CONVERGED};
    croc_krylov k = {context, plan, a, m, progress, .width = (int32_t)croc_max(croc_min(plan->width, a->rows), 1)};
    const int32_t *vectors = croc_methods[plan->method].vectors;
    int64_t own_vectors = vectors[0] + (int64_t)vectors[1] * k.width;
    croc_scratch room = {0};
    take_room(&k, scalar_count(&k), own_vectors + SHARED_VECTORS, &room);
    k.d = croc_vector_at(&k, own_vectors + CORRECTION);
    k.spare = croc_vector_at(&k, own_vectors + SPARE_CORRECTION);

    /* A norm's elements are rounded once, and their squares are summed in double precision. */
    search s = {b, x, .doubt = 2 * epsilon_of(&k) + (2.0 * a->rows + 16) * DBL_EPSILON, .start = x, .aim = 1};
    s.detour = croc_vector_at(&k, own_vectors + DETOUR);
    long double size = croc_step_residual(&k, b, 0, false);
    progress->tolerance = s.tolerance = fmaxl(plan->relative * (size == 0 ? 1 : size), plan->absolute);
    progress->first_residual = progress->estimate = s.least = s.residual = croc_step_residual(&k, b, x, true);
    if (plan->observe) {
        plan->observe(plan->observer, 0, (double)progress->first_residual);
    }
    progress->outcome = isfinite(s.least) ? iterate(&k, &s) : CROC_NOT_FINITE;
    progress->final_residual = s.least;
    progress->estimate = progress->outcome == CROC_CONVERGED ? progress->estimate : s.least;
    k.result = k.result ? k.result : croc_queue_wait(&context->queue);
    return croc_return_after(&context->queue, &room, k.result);
}

croc_result croc_residual_norm(croc_context *context, const croc_sparse *a, uint64_t b, uint64_t x, double *norm) {
    croc_krylov k = {context, .a = a, .progress = &(croc_progress){0}};
    croc_scratch room = {0};
    take_room(&k, 0, 0, &room);
    *norm = (double)croc_step_residual(&k, b, x, false);
    return croc_return_after(&context->queue, &room, k.result);
}
