/* Gradient descent with Adam (Kingma and Ba, 2015). */
#include "fit.h"

#include "draw.h"
#include "element.h"
#include "support.h"

#include <float.h>
#include <stdlib.h>

enum { EPOCHS = 100, PROBLEMS_PER_STEP = 32, LEAST_STEPS = 3000 };

#define FIRST_RATE 0.003F
#define DECAY 0.03F
#define OUTLIER 0.1F     /* a larger error, in powers of two, pulls no harder */
#define COMMON 0.8F      /* the part of a shared error that is forgiven */
#define SPARSITY 0.0002F /* the price of an active unit, which takes the selector time */
#define CHOICE 0.5F      /* the weight of a wrong choice, beside that of wrong times */

/* A plan's way through the output layer. */
typedef struct {
    float roots[CROC_TERM_COUNT], terms[CROC_TERM_COUNT];
    float cycles;
} prediction;

static inline void add_scaled(float *restrict to, float scale, const float *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] += scale * from[i];
    }
}

static void run_hidden(const network *weights, const timed_problem *problem, croc_layers *layers) {
    memcpy(layers->features, problem->features, sizeof problem->features);
    croc_run_hidden_layers(&weights->shared, layers);
}

static inline prediction predict(const network *weights, const croc_layer *inputs, const timed_plan *plan) {
    const croc_own_weights *own = &weights->own[plan->family];
    float outputs[CROC_TERM_COUNT];
    memcpy(outputs, own->output[CROC_SECOND_LAYER], sizeof outputs);
    for (const uint8_t *unit = inputs->active; unit < inputs->active + inputs->active_count; unit++) {
        add_scaled(outputs, inputs->values[*unit], own->output[*unit], CROC_TERM_COUNT);
    }
    prediction out;
    for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
        out.roots[term] = croc_factor_root(outputs[term]);
        out.terms[term] = plan->terms[term] * croc_eighth_power(out.roots[term]);
    }
    out.cycles = croc_total_cycles(out.terms);
    return out;
}

const timed_plan *choice_of(const network *weights, const timed_problem *problem) {
    croc_layers layers;
    if (weights) {
        run_hidden(weights, problem, &layers);
    }
    const timed_plan *chosen = problem->first;
    float least = FLT_MAX;
    for (const timed_plan *plan = problem->first; plan < problem->end; plan++) {
        float cycles = weights ? predict(weights, &layers.second, plan).cycles : croc_total_cycles(plan->terms);
        chosen = cycles < least ? plan : chosen;
        least = croc_min(cycles, least);
    }
    return chosen;
}

/* `slope` is that of the loss, by the logarithm of the plan's cycles. A factor at its bound can still move inward. */
static inline void output_slopes(const prediction *plan, float slope, float slopes[CROC_TERM_COUNT]) {
    for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
        bool is_bound = slope > 0 ? plan->roots[term] <= CROC_LEAST_ROOT : plan->roots[term] >= CROC_MOST_ROOT;
        slopes[term] = is_bound ? 0 : slope / plan->cycles * plan->terms[term] / plan->roots[term];
    }
    float compute = croc_compute_cycles(plan->terms);
    float traffic = croc_traffic_cycles(plan->terms);
    float both = croc_overlap(compute, traffic);
    slopes[CROC_TERM_MAINLOOP] *= compute / both;
    slopes[CROC_TERM_STALLS] *= compute / both;
    slopes[CROC_TERM_MEMORY] *= traffic / both;
    slopes[CROC_TERM_CACHE] *= traffic / both;
}

/* The loss has two parts. One is the errors of the plans that are near the best, or are thought to be. An error that
 * they all share changes no choice, and counts for less. The other is the time that a softened choice loses. */
static inline void loss_slopes(const timed_problem *problem, const prediction predictions[], size_t count,
                               float slopes[MOST_PLANS]) {
    float least = FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        least = croc_min(least, predictions[i].cycles);
    }
    float errors[MOST_PLANS];
    float shares[MOST_PLANS];
    float odds[MOST_PLANS];
    struct {
        float shares, error, odds, measured;
    } sums = {0};
    for (size_t i = 0; i < count; i++) {
        float measured = problem->first[i].measured;
        errors[i] = croc_log2(predictions[i].cycles) - measured;
        float distance = 1 + 0.75F * croc_max(measured + croc_min(errors[i], 0.0F) - problem->best, 0.0F);
        shares[i] = 1 / (distance * distance * distance);
        float nearness = croc_eighth_power(croc_max(least / predictions[i].cycles, 0.5F));
        odds[i] = nearness * nearness * nearness;
        sums.shares += shares[i];
        sums.error += shares[i] * errors[i];
        sums.odds += odds[i];
        sums.measured += odds[i] * measured;
    }
    for (size_t i = 0; i < count; i++) {
        float error = croc_min(croc_max(errors[i] - COMMON * sums.error / sums.shares, -OUTLIER), OUTLIER);
        slopes[i] = error * shares[i] / sqrtf(sums.shares) -
                    CHOICE * odds[i] / sums.odds * (problem->first[i].measured - sums.measured / sums.odds);
    }
}

/* `second` has the loss's slopes by the units of that layer. */
static inline void add_hidden_gradient(const croc_shared_weights *weights, const croc_layers *layers,
                                       const float second[CROC_SECOND_LAYER], croc_shared_weights *gradient) {
    add_scaled(gradient->second[CROC_FIRST_LAYER], 1, second, CROC_SECOND_LAYER);
    float first[CROC_FIRST_LAYER] = {0};
    for (const uint8_t *unit = layers->first.active; unit < layers->first.active + layers->first.active_count; unit++) {
        add_scaled(gradient->second[*unit], layers->first.values[*unit], second, CROC_SECOND_LAYER);
        for (size_t i = 0; i < layers->second.active_count; i++) {
            first[*unit] += second[layers->second.active[i]] * weights->second[*unit][layers->second.active[i]];
        }
    }
    add_scaled(gradient->first[CROC_FEATURES], 1, first, CROC_FIRST_LAYER);
    for (size_t i = 0; i < CROC_FEATURES; i++) {
        add_scaled(gradient->first[i], layers->features[i], first, CROC_FIRST_LAYER);
    }
}

CROC_SIMD static void add_gradient(const network *weights, const timed_problem *problem, network *gradient) {
    croc_layers layers;
    const croc_layer *hidden = &layers.second;
    run_hidden(weights, problem, &layers);
    prediction predictions[MOST_PLANS];
    size_t count = croc_min((size_t)(problem->end - problem->first), (size_t)MOST_PLANS);
    for (size_t i = 0; i < count; i++) {
        predictions[i] = predict(weights, hidden, &problem->first[i]);
    }
    float plan_slopes[MOST_PLANS];
    loss_slopes(problem, predictions, count, plan_slopes);
    float by_term[CROC_SECOND_LAYER][CROC_TERM_COUNT] = {{0}};
    for (size_t i = 0; i < count; i++) {
        float slopes[CROC_TERM_COUNT];
        output_slopes(&predictions[i], plan_slopes[i], slopes);
        uint32_t family = problem->first[i].family;
        add_scaled(gradient->own[family].output[CROC_SECOND_LAYER], 1, slopes, CROC_TERM_COUNT);
        for (const uint8_t *unit = hidden->active; unit < hidden->active + hidden->active_count; unit++) {
            add_scaled(gradient->own[family].output[*unit], hidden->values[*unit], slopes, CROC_TERM_COUNT);
            for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
                by_term[*unit][term] += slopes[term] * weights->own[family].output[*unit][term];
            }
        }
    }
    float second[CROC_SECOND_LAYER] = {0};
    for (const uint8_t *unit = hidden->active; unit < hidden->active + hidden->active_count; unit++) {
        second[*unit] = SPARSITY;
        for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
            second[*unit] += by_term[*unit][term];
        }
    }
    add_hidden_gradient(&weights->shared, &layers, second, &gradient->shared);
}

typedef struct {
    network gradient, mean, square;
} optimiser;

CROC_SIMD static void descend(network *restrict weights, optimiser *restrict state, size_t count, float rate) {
    float *weight = (float *)weights;
    float *gradient = (float *)&state->gradient;
    float *mean = (float *)&state->mean;
    float *square = (float *)&state->square;
    for (size_t i = 0; i < count; i++) {
        /* The small constants keep the moments of an idle weight from becoming subnormal, which is slow. */
        mean[i] += 0.1F * (gradient[i] - mean[i]) + 1e-20F;
        square[i] += 0.01F * (gradient[i] * gradient[i] - square[i]) + 1e-12F;
        weight[i] -= rate * (mean[i] / sqrtf(square[i]) + DECAY * weight[i]);
        gradient[i] = 0;
    }
}

static void randomise(float *weights, size_t inputs, size_t width, uint64_t *random) {
    for (size_t i = 0; i < inputs * width; i++) {
        weights[i] = (float)((2 * draw_fraction(random) - 1) * sqrt(2.0 / (double)inputs));
    }
}

network *fit(const training_set *set) {
    network *weights = host_allocate(1, sizeof *weights);
    optimiser *state = host_allocate(1, sizeof *state);
    uint64_t random = 1;
    randomise((float *)&weights->shared.first, CROC_FEATURES, CROC_FIRST_LAYER, &random);
    randomise((float *)&weights->shared.second, CROC_FIRST_LAYER, CROC_SECOND_LAYER, &random);
    size_t steps = croc_max(EPOCHS * set->problem_count / PROBLEMS_PER_STEP, LEAST_STEPS);
    for (size_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < PROBLEMS_PER_STEP; i++) {
            size_t index = random_next(&random) % set->problem_count;
            if (!is_held_out(index)) {
                add_gradient(weights, &set->problems[index], &state->gradient);
            }
        }
        descend(weights, state, CROC_SHARED_WEIGHTS + set->family_count * CROC_OWN_WEIGHTS,
                FIRST_RATE * (float)(steps - step) / (float)steps);
    }
    free(state);
    return weights;
}
