#include "correction.h"

#include <math.h>
#include <string.h>

/* In powers of two. It bounds the harm where a problem is unlike any that was surveyed. */
#define MOST_CORRECTION 1.5F

enum { VECTOR_BYTES = 16, ALIGNMENT_BITS = 7 };

/* fminf and fmaxf would be calls. */
static float clamp(float value, float least, float most) {
    return value > least ? value < most ? value : most : least;
}

/* From -2 at 2^least to 2 at 2^most, and level beyond, where no survey reaches. */
static float on_scale(double value, int least, int most) {
    float place = (log2f((float)value) - (float)least) / (float)(most - least);
    return 4 * clamp(place, 0, 1) - 2;
}

static float sign_of(bool is_so) {
    return is_so ? 1 : -1;
}

/* From -3 where the last piece is all but empty to 1 where it is full. */
static float fullness(uint64_t extent, uint64_t piece) {
    return 4 * (float)extent / (float)(croc_ceil(extent, piece) * piece) - 3;
}

static uint64_t alignment_of(uint64_t stride) {
    return stride & -stride;
}

/* The part of a stride that lies between the lines, times 4. */
static float padding_of(uint64_t stride, uint64_t extent, uint32_t type) {
    uint64_t line = extent * croc_types[type].bytes;
    return stride > line ? 4 * (float)(stride - line) / (float)stride : 0;
}

void croc_features_of(const croc_machine *machine, uint32_t units, const croc_kernel *kernel, const croc_shape *shape,
                      const croc_plan *plan, float features[CROC_FEATURES]) {
    const croc_kernel_traits *traits = &kernel->traits;
    const croc_operand_shape *a = &shape->factors[0];
    const croc_operand_shape *b = &shape->factors[1];
    uint64_t rows = croc_ceil(shape->m, traits->tile_m);
    uint64_t columns = croc_ceil(shape->n, traits->tile_n);
    uint64_t items = rows * columns * plan->splits * shape->batches;
    uint64_t places = croc_places(traits, units);
    double input_bytes = ((double)shape->m + shape->n) * shape->k * shape->batches * croc_types[kernel->type].bytes;
    double output_bytes = (double)shape->m * shape->n * shape->batches * croc_types[shape->output_type].bytes;
    const float values[] = {
        on_scale(shape->m, 0, 20),
        on_scale(shape->n, 0, 17),
        on_scale(shape->k, 0, 19),
        on_scale(shape->batches, 0, 17),
        on_scale(plan->splits, 0, 9),
        on_scale(plan->cycles, 11, 22),
        on_scale((double)items / (double)(places * traits->resident), -5, 7),
        fullness(items, places),
        fullness(items, places * traits->resident),
        on_scale((double)plan->k_per_split / traits->tile_k, 0, 9),
        fullness(shape->m, traits->tile_m),
        fullness(shape->n, traits->tile_n),
        fullness(croc_max(shape->k, 1), traits->tile_k),
        on_scale((double)rows, 0, 12),
        on_scale((double)columns, 0, 10),
        on_scale(a->alignment, 0, ALIGNMENT_BITS),
        on_scale(b->alignment, 0, ALIGNMENT_BITS),
        on_scale((double)alignment_of(shape->output_stride), 0, ALIGNMENT_BITS),
        sign_of(shape->output_stride % VECTOR_BYTES == 0),
        on_scale((double)a->line_stride, 2, 16),
        on_scale((double)b->line_stride, 2, 16),
        on_scale((double)shape->output_stride, 2, 16),
        sign_of(plan->packs[0].bytes),
        sign_of(plan->packs[1].bytes),
        sign_of(plan->partials.bytes),
        sign_of(shape->reads_c),
        sign_of(shape->output_type != croc_types[kernel->type].output),
        sign_of(croc_is_transposed(kernel, 0)),
        sign_of(croc_is_transposed(kernel, 1)),
        on_scale(input_bytes / machine->bytes_per_cycle / plan->cycles, -6, 0),
        on_scale(output_bytes / machine->bytes_per_cycle / plan->cycles, -6, 0),
        on_scale(input_bytes + output_bytes, 14, 30),
        padding_of(a->line_stride, a->lines & CROC_LINES_ARE_COLUMNS ? shape->m : shape->k, a->type),
        padding_of(b->line_stride, b->lines & CROC_LINES_ARE_COLUMNS ? shape->k : shape->n, b->type),
        padding_of(shape->output_stride, shape->m, shape->output_type),
        on_scale((double)croc_max(alignment_of(a->line_stride), alignment_of(b->line_stride)), ALIGNMENT_BITS, 15),
    };
    _Static_assert(sizeof values == CROC_FEATURES * sizeof *features, "the network takes each feature");
    memcpy(features, values, sizeof values);
}

/* Adds each input times its row of weights to the outputs, and cuts those off at 0. */
static inline void run_layer(const float *restrict inputs, size_t count, const float *restrict weights,
                             float *restrict outputs, size_t width) {
    for (size_t i = 0; i < count; i++, weights += width) {
        for (size_t j = 0; j < width; j++) {
            outputs[j] += inputs[i] * weights[j];
        }
    }
    for (size_t j = 0; j < width; j++) {
        outputs[j] = outputs[j] > 0 ? outputs[j] : 0;
    }
}

float croc_network_run(const croc_shared_weights *shared, const croc_own_weights *own, croc_layers *layers) {
    memcpy(layers->first, own->first_biases, sizeof layers->first);
    run_layer(layers->features, CROC_FEATURES, (const float *)&shared->first, layers->first, CROC_FIRST_LAYER);
    memcpy(layers->second, shared->second_biases, sizeof layers->second);
    run_layer(layers->first, CROC_FIRST_LAYER, (const float *)&shared->second, layers->second, CROC_SECOND_LAYER);
    float output = own->last_bias;
    for (size_t i = 0; i < CROC_SECOND_LAYER; i++) {
        output += layers->second[i] * own->last[i];
    }
    return output;
}

double croc_corrected_cycles(const croc_catalog *catalog, uint32_t units, const croc_shape *shape,
                             const croc_plan *plan) {
    const croc_kernel *kernel = &catalog->kernels[plan->kernel - 1];
    if (!kernel->traits.own_weights) {
        return plan->cycles;
    }
    croc_layers layers;
    croc_features_of(&catalog->machine, units, kernel, shape, plan, layers.features);
    float output =
        croc_network_run((const croc_shared_weights *)&catalog->weights[kernel->traits.shared_weights - 1],
                         (const croc_own_weights *)&catalog->weights[kernel->traits.own_weights - 1], &layers);
    return plan->cycles * exp2f(clamp(output, -MOST_CORRECTION, MOST_CORRECTION));
}
