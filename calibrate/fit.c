/* Gradient descent with Adam (Kingma and Ba, 2015). */
#include "fit.h"

#include "draw.h"
#include "element.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { EPOCHS = 250, RACES_A_STEP = 8 };

#define FIRST_RATE 0.004F
#define DECAY 0.02F
#define OUTLIER 0.2F /* a larger error, in powers of two, pulls no harder */
#define FOCUS 2      /* a plan's weight falls with this power of its time over the best */
#define COMMON 0.8F  /* the part of a shared error that is forgiven */

float predict(const network *weights, const example *plan, croc_layers *layers) {
    memcpy(layers->features, plan->features, sizeof layers->features);
    return plan->modelled + croc_network_run(&weights->shared, &weights->own[plan->family], layers);
}

static void add_scaled(float *restrict to, float scale, const float *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] += scale * from[i];
    }
}

/* `slope` is that of the loss, by the network's output. */
static void add_gradient(const network *weights, uint32_t family, const croc_layers *layers, float slope,
                         network *gradient) {
    croc_own_weights *own = &gradient->own[family];
    own->last_bias += slope;
    add_scaled(own->last, slope, layers->second, CROC_SECOND_LAYER);
    float second[CROC_SECOND_LAYER];
    for (size_t j = 0; j < CROC_SECOND_LAYER; j++) {
        second[j] = layers->second[j] > 0 ? slope * weights->own[family].last[j] : 0;
    }
    add_scaled(gradient->shared.second_biases, 1, second, CROC_SECOND_LAYER);
    float first[CROC_FIRST_LAYER] = {0};
    for (size_t i = 0; i < CROC_FIRST_LAYER; i++) {
        if (layers->first[i] > 0) {
            add_scaled(gradient->shared.second[i], layers->first[i], second, CROC_SECOND_LAYER);
            for (size_t j = 0; j < CROC_SECOND_LAYER; j++) {
                first[i] += second[j] * weights->shared.second[i][j];
            }
        }
    }
    add_scaled(own->first_biases, 1, first, CROC_FIRST_LAYER);
    for (size_t i = 0; i < CROC_FEATURES; i++) {
        add_scaled(gradient->shared.first[i], layers->features[i], first, CROC_FIRST_LAYER);
    }
}

/* A plan matters if it is near the best, or is thought to be. An error that all plans share changes no choice among
 * them, and counts for less. */
static void add_race(const network *weights, const race *plans, network *gradient) {
    static croc_layers layers[MOST_PLANS];
    float errors[MOST_PLANS];
    float shares[MOST_PLANS];
    size_t count = croc_min((size_t)(plans->end - plans->first), MOST_PLANS);
    float total = 0;
    float common = 0;
    for (size_t i = 0; i < count; i++) {
        const example *plan = &plans->first[i];
        errors[i] = predict(weights, plan, &layers[i]) - plan->measured;
        shares[i] = exp2f(-FOCUS * fmaxf(plan->measured + fminf(errors[i], 0) - plans->best, 0));
        total += shares[i];
        common += shares[i] * errors[i];
    }
    for (size_t i = 0; i < count; i++) {
        float error = fminf(fmaxf(errors[i] - COMMON * common / total, -OUTLIER), OUTLIER);
        add_gradient(weights, plans->first[i].family, &layers[i], error * shares[i] / sqrtf(total), gradient);
    }
}

typedef struct {
    network gradient, mean, square;
} optimiser;

static void descend(network *weights, optimiser *state, size_t count, float rate) {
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

static void randomise(float *weights, size_t count, size_t inputs, uint64_t *random) {
    for (size_t i = 0; i < count; i++) {
        weights[i] = (float)((2 * draw_fraction(random) - 1) * sqrt(2.0 / (double)inputs));
    }
}

network *fit(const training_set *set) {
    network *weights = host_allocate(1, sizeof *weights);
    optimiser *state = host_allocate(1, sizeof *state);
    uint64_t random = 1;
    randomise((float *)&weights->shared.first, (size_t)CROC_FEATURES * CROC_FIRST_LAYER, CROC_FEATURES, &random);
    randomise((float *)&weights->shared.second, (size_t)CROC_FIRST_LAYER * CROC_SECOND_LAYER, CROC_FIRST_LAYER,
              &random);
    size_t steps = (size_t)EPOCHS * set->race_count / RACES_A_STEP;
    for (size_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < RACES_A_STEP; i++) {
            size_t index = random_next(&random) % set->race_count;
            if (!is_held_out(index)) {
                add_race(weights, &set->races[index], &state->gradient);
            }
        }
        descend(weights, state, CROC_SHARED_WEIGHTS + set->family_count * CROC_OWN_WEIGHTS,
                FIRST_RATE * (float)(steps - step) / (float)steps);
    }
    free(state);
    return weights;
}
