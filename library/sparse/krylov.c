/* Runs a method in cycles, each on the true residual of the last, scaled to length 1. So a recurrence that has drifted
 * is never believed, a breakdown after some progress is got over, and the size of b cannot overflow a dot product. */
#include "steps.h"
#include "teams.h"

#include <float.h>
#include <math.h>

static int64_t scalar_count(const croc_krylov *k) {
    const int32_t *scalars = croc_methods[k->plan->method].scalars;
    return CROC_FIRST_SCALAR + scalars[0] + (scalars[1] + (int64_t)scalars[2] * k->width) * k->width;
}

static int64_t aligned_bytes(const croc_krylov *k, int64_t elements) {
    return croc_pieces(elements * croc_types[k->a->type].bytes, CROC_WORKSPACE_ALIGNMENT) * CROC_WORKSPACE_ALIGNMENT;
}

static void take_room(croc_krylov *k, int64_t scalars, int64_t vectors, croc_scratch *room) {
    k->pitch = aligned_bytes(k, k->a->rows);
    int64_t scalar_bytes = aligned_bytes(k, scalars);
    k->result = croc_workspace_insist(&k->context->queue, (size_t)(scalar_bytes + vectors * k->pitch), room);
    k->scalars = room->address;
    k->vectors = room->address + (uint64_t)scalar_bytes;
    k->r = croc_vector_at(k, vectors - 1);
    croc_step_clear(k, scalars, k->scalars);
}

static double length_of(croc_krylov *k, uint64_t vector) {
    croc_step_norm(k, vector, croc_scalar_at(k, CROC_RESIDUAL));
    croc_step_look(k);
    return k->seen[CROC_RESIDUAL];
}

static double true_residual(croc_krylov *k, uint64_t b, uint64_t x) {
    croc_step_residual(k, b, x, k->r);
    return length_of(k, k->r);
}

/* Leaves the next iterate in d, and returns its residual. */
static double run_cycle(croc_krylov *k, uint64_t b, uint64_t x) {
    uint64_t scale = croc_scalar_at(k, CROC_SCALE);
    bool is_single = croc_is_single(k->a->type);
    k->scale = k->progress->final_residual;
    /* Below the roundoff, a recurrence says nothing of the true residual. */
    k->goal = fmax(k->progress->tolerance / k->scale, is_single ? FLT_EPSILON : DBL_EPSILON);
    croc_step_norm(k, k->r, scale);
    croc_step_assign(k, k->r, (croc_term){k->r, .under = {scale}});
    croc_step_fill(k, (croc_sparse_fill_args){.n = 1, 1, croc_scalar_at(k, CROC_RESIDUAL), croc_value_one(k->a->type)});
    croc_step_clear(k, k->a->rows, k->d);
    croc_methods[k->plan->method].cycle(k);
    croc_step_clear(k, 1, croc_scalar_at(k, CROC_FAULT));
    croc_step_sum(k, k->a->rows, k->d, (const croc_term[CROC_MOST_TERMS]){{.vector = x}, {k->d, .over = {scale}}});
    return true_residual(k, b, k->d);
}

static croc_outcome iterate(croc_krylov *k, uint64_t b, uint64_t x) {
    croc_progress *progress = k->progress;
    if (!isfinite(progress->first_residual)) {
        return CROC_NOT_FINITE;
    }
    croc_outcome obstacle = CROC_OUT_OF_ITERATIONS;
    while (!(progress->final_residual <= progress->tolerance)) {
        if (k->result || obstacle != CROC_OUT_OF_ITERATIONS || progress->iterations >= k->plan->most_iterations) {
            return obstacle;
        }
        double residual = run_cycle(k, b, x);
        if (!isfinite(residual)) {
            return k->ending == CROC_INDEFINITE ? CROC_INDEFINITE : CROC_NOT_FINITE;
        }
        croc_step_assign(k, x, (croc_term){.vector = k->d});
        if (residual >= progress->final_residual || k->ending == CROC_INDEFINITE) {
            obstacle = k->ending == CROC_CONVERGED ? CROC_STALLED : k->ending;
        }
        progress->final_residual = residual;
    }
    return CROC_CONVERGED;
}

croc_result croc_krylov_solve(croc_context *context, const croc_iteration *plan, const croc_sparse *a,
                              const croc_preconditioner *m, uint64_t b, uint64_t x, croc_progress *progress) {
    *progress = (croc_progress){.outcome = CROC_CONVERGED};
    croc_krylov k = {context, plan, a, m, progress, .width = (int32_t)croc_most(croc_least(plan->width, a->rows), 1)};
    const int32_t *vectors = croc_methods[plan->method].vectors;
    int64_t own_vectors = vectors[0] + (int64_t)vectors[1] * k.width;
    croc_scratch room = {0};
    take_room(&k, scalar_count(&k), own_vectors + 2, &room);
    k.d = croc_vector_at(&k, own_vectors);

    double size = length_of(&k, b);
    progress->tolerance = fmax(plan->relative * (size == 0 ? 1 : size), plan->absolute);
    progress->first_residual = progress->estimate = progress->final_residual = true_residual(&k, b, x);
    if (plan->observe) {
        plan->observe(plan->observer, 0, progress->first_residual);
    }
    progress->outcome = isfinite(size) ? iterate(&k, b, x) : CROC_NOT_FINITE;
    k.result = k.result ? k.result : croc_queue_wait(&context->queue);
    return croc_return_after(&context->queue, &room, k.result);
}

croc_result croc_residual_norm(croc_context *context, const croc_sparse *a, uint64_t b, uint64_t x, double *norm) {
    croc_krylov k = {context, .a = a, .progress = &(croc_progress){0}};
    croc_scratch room = {0};
    take_room(&k, CROC_FIRST_SCALAR, 1, &room);
    *norm = true_residual(&k, b, x);
    return croc_return_after(&context->queue, &room, k.result);
}
