#include "correction.h"

enum { VECTOR_BYTES = 16, SECTOR_BYTES = 32, CACHE_LINE_BYTES = 128 };

/* A feature is the logarithm of its value, from -2 at 2^least to 2 at 2^most, and level beyond, where no survey
 * reaches. */
typedef struct {
    float value[CROC_FEATURES], least[CROC_FEATURES], most[CROC_FEATURES];
    size_t count;
} feature_list;

static inline void add(feature_list *list, float value, float least, float most) {
    list->value[list->count] = value;
    list->least[list->count] = least;
    list->most[list->count++] = most;
}

static inline void add_flag(feature_list *list, bool is_so) {
    add(list, is_so ? 4 : 2, 0, 3);
}

static inline float float_of(uint64_t number) {
    return (float)(int64_t)croc_min(number, INT64_MAX);
}

static inline float alignment_of(uint64_t stride) {
    return float_of(stride & -stride);
}

/* The leading dimension, and how far it exceeds a column or row. */
static inline void add_stride(feature_list *list, uint64_t stride, uint64_t extent, uint32_t type) {
    add(list, float_of(stride), 2, 17);
    add(list, float_of(stride) / float_of(croc_max(extent * croc_types[type].bytes, 1)), -1, 2);
}

static inline void add_operand(feature_list *list, const croc_operand_shape *operand, uint32_t rows, uint32_t columns) {
    bool is_transposed = !(operand->lines & CROC_LINES_ARE_COLUMNS);
    add_flag(list, is_transposed);
    add_stride(list, operand->line_stride, is_transposed ? columns : rows, operand->type);
    add(list, operand->alignment, 1, 7);
    add_flag(list, operand->alignment >= VECTOR_BYTES);
    add_flag(list, operand->alignment >= SECTOR_BYTES);
}

/* How much longer the extent is in whole pieces. */
static inline void add_overhang(feature_list *list, uint64_t extent, uint64_t piece) {
    add(list, float_of(croc_ceil(extent, piece) * piece) / float_of(croc_max(extent, 1)), -0.5F, 1);
}

CROC_SIMD void croc_features_of(const croc_shape *shape, float features[CROC_FEATURES]) {
    const croc_operand_shape *a = &shape->operands[0];
    const croc_operand_shape *b = &shape->operands[1];
    float m = (float)shape->m;
    float n = (float)shape->n;
    float k = (float)shape->k;
    float batches = (float)shape->batches;
    feature_list list;
    list.count = 0;
    add(&list, m, 0, 20);
    add(&list, n, 0, 17);
    add(&list, k, 0, 19);
    add(&list, batches, 0, 17);
    add(&list, m, 3, 10);
    add(&list, n, 3, 10);
    add(&list, ((m + n) * k + m * n) * batches, 12, 30);
    add(&list, m * n * batches, 10, 26);
    add_overhang(&list, shape->m, 64);
    add_overhang(&list, shape->n, 64);
    add_overhang(&list, shape->k, 64);
    add_operand(&list, a, shape->m, shape->k);
    add_operand(&list, b, shape->k, shape->n);
    add(&list, croc_max(alignment_of(a->line_stride), alignment_of(b->line_stride)), 7, 15);
    add_stride(&list, shape->output_stride, shape->m, shape->output_type);
    add(&list, alignment_of(shape->output_stride), 1, 7);
    add_flag(&list, shape->output_stride % VECTOR_BYTES == 0);
    add_flag(&list, shape->output_stride % CACHE_LINE_BYTES == 0);
    add_flag(&list, shape->output_type != croc_types[a->rounding].output);
    add_flag(&list, shape->reads_c);
    add_flag(&list, shape->is_triangle);
    for (size_t i = 0; i < CROC_FEATURES; i++) {
        float place = (croc_log2(list.value[i]) - list.least[i]) / (list.most[i] - list.least[i]);
        features[i] = 4 * croc_min(croc_max(place, 0), 1) - 2;
    }
}

/* The widths are constants at each call, so that the sums stay in registers. */
CROC_INLINE void add_row(float *restrict sums, float input, const float *restrict weights, size_t width) {
#pragma GCC unroll 16
    for (size_t first = 0; first < width; first += CROC_LANES) {
#pragma GCC unroll 1
        for (size_t i = first; i < first + CROC_LANES; i++) {
            sums[i] += input * weights[i];
        }
    }
}

CROC_INLINE void run_layer(const croc_layer *restrict inputs, const float *restrict weights,
                           const float *restrict biases, float *restrict sums, size_t width) {
    memcpy(sums, biases, width * sizeof *sums);
    for (size_t i = 0; i < inputs->active_count; i++) {
        add_row(sums, inputs->values[inputs->active[i]], weights + inputs->active[i] * width, width);
    }
}

CROC_INLINE void activate(const float *restrict sums, size_t width, croc_layer *restrict layer) {
    memcpy(layer->values, sums, width * sizeof *sums);
    size_t count = 0;
    for (size_t i = 0; i < width; i++) {
        layer->active[count] = (uint8_t)i;
        count += sums[i] > 0;
    }
    layer->active_count = count;
}

CROC_SIMD void croc_run_hidden_layers(const croc_shared_weights *restrict network, croc_layers *restrict layers) {
    float first[CROC_FIRST_LAYER];
    memcpy(first, network->first[CROC_FEATURES], sizeof first);
#pragma GCC unroll 1
    for (size_t i = 0; i < CROC_FEATURES; i++) {
        add_row(first, layers->features[i], network->first[i], CROC_FIRST_LAYER);
    }
    activate(first, CROC_FIRST_LAYER, &layers->first);
    float second[CROC_SECOND_LAYER];
    run_layer(&layers->first, (const float *)&network->second, network->second[CROC_FIRST_LAYER], second,
              CROC_SECOND_LAYER);
    activate(second, CROC_SECOND_LAYER, &layers->second);
}

CROC_SIMD void croc_factors_of(const croc_kernel_vector *restrict vector, const croc_layers *restrict layers,
                               croc_term_lanes *restrict factors) {
    enum { WIDTH = CROC_TERM_COUNT * CROC_LANES };
    float outputs[WIDTH];
    if (vector->network) {
        run_layer(&layers->second, (const float *)vector->output_layer,
                  (const float *)&vector->output_layer[CROC_SECOND_LAYER], outputs, WIDTH);
    } else {
        memset(outputs, 0, sizeof outputs);
    }
    for (size_t i = 0; i < WIDTH; i++) {
        ((float *)factors)[i] = croc_eighth_power(croc_factor_root(outputs[i]));
    }
}
