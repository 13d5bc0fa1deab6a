#include "migrate.h"

#include "candidates.h"
#include "draw.h"
#include "support.h"

#include <math.h>
#include <string.h>

enum { PROBLEMS_PER_TYPE = 12000, CACHE_LINE_BYTES = 128, VECTOR_BYTES = 16, WORD_BYTES = 4, ALIGNMENT_BITS = 7 };

/* Longer problems are drawn the less often, as in a survey. */
#define USUAL_MOST_CYCLES 2e6

/* The network saw a kernel's best split within the first ratio of the best plan, and its others within the second. */
#define RIVAL_RATIO 2.2F
#define SPLIT_RATIO 1.5F
#define MOST_CORRECTION 1.5F /* in powers of two */

typedef struct {
    const logic *file;
    const logic_kernel *row; /* NULL if the file lacks the kernel */
    const croc_kernel *kernel;
    const croc_shape *shape;
    const croc_plan *plan;
    uint32_t units;

    croc_kernel_traits traits;
    retired_kernel_costs costs;
    uint32_t fast_alignment, word_percent; /* of unaligned_cycles, for lines that are still aligned to 4 bytes */
} old_plan;

static uint32_t first_of(uint32_t stated, uint32_t derived) {
    return stated ? stated : derived;
}

/* What that release's back ends derived, where the row is silent. The one for AMD left all these at 0. */
static void derive_costs(old_plan *old) {
    const croc_kernel_traits *traits = &old->traits;
    const croc_type_info *type = &croc_types[old->kernel->type];
    retired_kernel_costs *costs = &old->costs;
    uint32_t stage_bytes = (traits->tile_m / traits->cluster + traits->tile_n) * traits->tile_k * type->bytes;
    if (*old->kernel->options) {
        old->fast_alignment = VECTOR_BYTES * type->bytes / croc_types[type->accumulator].bytes;
        costs->store_cycles = first_of(costs->store_cycles, traits->tile_m * traits->tile_n * type->bytes / 16);
        costs->unaligned_cycles = first_of(costs->unaligned_cycles, stage_bytes / 64);
    } else if (traits->persistent) {
        bool is_direct = strstr(old->kernel->name, "_direct") != NULL;
        old->fast_alignment = traits->box_a ? 2 * VECTOR_BYTES : VECTOR_BYTES;
        old->word_percent = !is_direct && !traits->box_a && type->bytes < WORD_BYTES ? 30 : 100;
        costs->unaligned_cycles = first_of(costs->unaligned_cycles, is_direct ? 0 : stage_bytes / 88);
        costs->reread_percent = first_of(costs->reread_percent, is_direct ? 0 : 200);
        costs->uneven_percent = first_of(costs->uneven_percent, 50);
    }
}

static old_plan old_plan_of(const logic *file, const croc_kernel *kernel, const croc_shape *shape,
                            const croc_plan *plan, uint32_t units) {
    old_plan old = {file, NULL, kernel, shape, plan, units, kernel->traits, .word_percent = 100};
    if (old.traits.persistent && old.traits.resident == 1) {
        old.traits.latency_cycles = 0;
    }
    for (const logic_kernel *row = file->kernels; !old.row && row < file->kernels + file->kernel_count; row++) {
        if (row->spec.type == kernel->type && row->spec.layout == kernel->layout &&
            !strcmp(row->spec.name, kernel->name)) {
            old.row = row;
            old.costs = row->retired;
            logic_overrule(row, &old.traits);
        }
    }
    derive_costs(&old);
    return old;
}

/* The rows or columns of the average tile that lie inside the matrix. */
static double filled(uint32_t extent, uint32_t tile) {
    return (double)extent / (double)croc_ceil(extent, tile);
}

static uint64_t line_stride_of(const old_plan *old, size_t side) {
    return old->plan->packs[side].bytes ? old->plan->packs[side].line_stride : old->shape->operands[side].line_stride;
}

static double step_cycles(const old_plan *old) {
    const croc_kernel_traits *traits = &old->traits;
    double lines = traits->tile_m + traits->tile_n;
    double unaligned_lines = 0;
    for (size_t side = 0; side < 2 && old->fast_alignment; side++) {
        uint64_t bits = old->plan->packs[side].bytes ? line_stride_of(old, side) : old->shape->operands[side].alignment;
        if (bits % old->fast_alignment) {
            unaligned_lines +=
                (bits % WORD_BYTES ? 1 : old->word_percent / 100.0) * (side ? traits->tile_n : traits->tile_m);
        }
    }
    double idle_lines = lines - filled(old->shape->m, traits->tile_m) - filled(old->shape->n, traits->tile_n);
    return traits->step_cycles +
           (old->costs.unaligned_cycles * unaligned_lines - old->costs.load_cycles * idle_lines) / lines;
}

static double compute_cycles(const old_plan *old) {
    const croc_kernel_traits *traits = &old->traits;
    const croc_shape *shape = old->shape;
    const croc_plan *plan = old->plan;
    double whole_steps = (double)plan->k_per_split / traits->tile_k;
    double unfilled = whole_steps - (double)shape->k / plan->splits / traits->tile_k;
    double steps = whole_steps - unfilled * old->costs.tail_percent / 100;
    uint64_t rows = croc_ceil(shape->m, traits->tile_m);
    uint64_t columns = croc_ceil(shape->n, traits->tile_n);
    uint64_t tiles = shape->is_triangle ? (rows * columns + croc_max(rows, columns)) / 2 : rows * columns;
    uint64_t items = tiles * shape->batches * plan->splits;
    uint64_t slots = croc_slots(traits, old->units);
    uint64_t full_waves = croc_ceil(items, slots) / traits->resident;
    uint64_t left_over = croc_ceil(items, slots) % traits->resident;
    double step = step_cycles(old);
    double share =
        filled(shape->m, traits->tile_m) / traits->tile_m * filled(shape->n, traits->tile_n) / traits->tile_n;
    bool stores_by_elements = plan->partials.bytes || shape->output_stride % VECTOR_BYTES;
    double item = traits->tile_cycles - old->costs.store_cycles * (1 - share) +
                  (stores_by_elements ? old->costs.wide_cycles * share : 0);
    double last_groups = (double)left_over + (items > slots / 2 ? old->costs.uneven_percent / 100.0 : 0);
    return (double)full_waves * (steps * fmax(traits->resident * step, traits->latency_cycles) + item) +
           (left_over ? steps * fmax(last_groups * step, traits->latency_cycles) + item : 0);
}

static double model_cycles(const old_plan *old) {
    const croc_shape *shape = old->shape;
    const croc_plan *plan = old->plan;
    const retired_machine_costs *machine = &old->file->retired;
    double rate = old->file->machine.bytes_per_cycle;
    double launch = old->file->machine.launch_cycles;
    double element_bytes = croc_types[old->kernel->type].bytes;
    double half = shape->is_triangle ? 0.5 : 1;
    double bytes = 0;
    double repeats = 0;
    double around = old->costs.start_cycles;
    double queueing = 0;
    for (size_t side = 0; side < 2; side++) {
        const croc_operand_shape *operand = &shape->operands[side];
        double readers =
            (double)(side ? croc_ceil(shape->m, old->traits.tile_m) : croc_ceil(shape->n, old->traits.tile_n));
        double in_one = (double)(side ? shape->n : shape->m) * shape->k;
        double elements = in_one * (operand->is_shared ? 1 : shape->batches);
        double lines = CACHE_LINE_BYTES / (double)croc_min(croc_max(line_stride_of(old, side), 1), CACHE_LINE_BYTES);
        bytes += elements * element_bytes;
        repeats += (readers * in_one * shape->batches * half - elements) * element_bytes;
        queueing = fmax(queueing,
                        readers * (operand->is_shared ? shape->batches : 1) * lines * old->costs.reread_percent / 100);
        if (plan->packs[side].bytes) {
            around += launch + (elements * croc_types[operand->type].bytes + (double)plan->packs[side].bytes) / rate;
        }
    }
    double output = (double)shape->m * shape->n * shape->batches * croc_types[shape->output_type].bytes *
                    (shape->reads_c ? 2 : 1) * half;
    if (plan->partials.bytes) {
        around += launch + machine->sum_cycles + ((double)plan->partials.bytes + output) / rate;
        output = (double)plan->partials.bytes;
    }
    double memory =
        ((bytes + output) * first_of(old->costs.traffic_percent, 100) + repeats * machine->repeat_percent) / 100 / rate;
    double compute = compute_cycles(old);
    return around + queueing + fmax(memory, compute) +
           fmin(memory, compute) * first_of(old->costs.exposed_percent, machine->exposed_percent) / 100;
}

static float on_scale(double value, int least, int most) {
    return 4 * fminf(fmaxf((log2f((float)value) - (float)least) / (float)(most - least), 0), 1) - 2;
}

static float sign_of(bool is_so) {
    return is_so ? 1 : -1;
}

static float fullness(uint64_t extent, uint64_t piece) {
    return 4 * (float)extent / (float)(croc_ceil(extent, piece) * piece) - 3;
}

static double alignment_of(uint64_t stride) {
    return (double)(stride & -stride);
}

static float padding_of(uint64_t stride, uint64_t extent, uint32_t type) {
    uint64_t line = extent * croc_types[type].bytes;
    return stride > line ? 4 * (float)(stride - line) / (float)stride : 0;
}

/* The plan has the model's cycles. */
static void features_of(const old_plan *old, float features[VERSION1_FEATURES]) {
    const croc_kernel_traits *traits = &old->traits;
    const croc_shape *shape = old->shape;
    const croc_plan *plan = old->plan;
    const croc_operand_shape *a = &shape->operands[0];
    const croc_operand_shape *b = &shape->operands[1];
    uint64_t rows = croc_ceil(shape->m, traits->tile_m);
    uint64_t columns = croc_ceil(shape->n, traits->tile_n);
    uint64_t items = rows * columns * plan->splits * shape->batches;
    uint64_t slots = croc_slots(traits, old->units);
    double input_bytes =
        ((double)shape->m + shape->n) * shape->k * shape->batches * croc_types[old->kernel->type].bytes;
    double output_bytes = (double)shape->m * shape->n * shape->batches * croc_types[shape->output_type].bytes;
    double movable_bytes = (double)old->file->machine.bytes_per_cycle * plan->cycles;
    const float values[VERSION1_FEATURES] = {
        on_scale(shape->m, 0, 20),
        on_scale(shape->n, 0, 17),
        on_scale(shape->k, 0, 19),
        on_scale(shape->batches, 0, 17),
        on_scale(plan->splits, 0, 9),
        on_scale(plan->cycles, 11, 22),
        on_scale((double)items / (double)(slots * traits->resident), -5, 7),
        fullness(items, slots),
        fullness(items, slots * traits->resident),
        on_scale((double)plan->k_per_split / traits->tile_k, 0, 9),
        fullness(shape->m, traits->tile_m),
        fullness(shape->n, traits->tile_n),
        fullness(shape->k, traits->tile_k),
        on_scale((double)rows, 0, 12),
        on_scale((double)columns, 0, 10),
        on_scale(a->alignment, 0, ALIGNMENT_BITS),
        on_scale(b->alignment, 0, ALIGNMENT_BITS),
        on_scale(alignment_of(shape->output_stride), 0, ALIGNMENT_BITS),
        sign_of(shape->output_stride % VECTOR_BYTES == 0),
        on_scale((double)a->line_stride, 2, 16),
        on_scale((double)b->line_stride, 2, 16),
        on_scale((double)shape->output_stride, 2, 16),
        sign_of(plan->packs[0].bytes),
        sign_of(plan->packs[1].bytes),
        sign_of(plan->partials.bytes),
        sign_of(shape->reads_c),
        sign_of(shape->output_type != croc_types[old->kernel->type].output),
        sign_of(croc_is_transposed(old->kernel->layout, 0)),
        sign_of(croc_is_transposed(old->kernel->layout, 1)),
        on_scale(input_bytes / movable_bytes, -6, 0),
        on_scale(output_bytes / movable_bytes, -6, 0),
        on_scale(input_bytes + output_bytes, 14, 30),
        padding_of(a->line_stride, a->lines & CROC_LINES_ARE_COLUMNS ? shape->m : shape->k, a->type),
        padding_of(b->line_stride, b->lines & CROC_LINES_ARE_COLUMNS ? shape->k : shape->n, b->type),
        padding_of(shape->output_stride, shape->m, shape->output_type),
        on_scale(fmax(alignment_of(a->line_stride), alignment_of(b->line_stride)), ALIGNMENT_BITS, 15),
    };
    memcpy(features, values, sizeof values);
}

static void run_layer(const float *inputs, size_t count, const int16_t *weights, const int16_t *biases,
                      float *restrict outputs, size_t width) {
    for (size_t j = 0; j < width; j++) {
        outputs[j] = biases[j];
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < width; j++) {
            outputs[j] += inputs[i] * (float)weights[i * width + j];
        }
    }
    for (size_t j = 0; j < width; j++) {
        outputs[j] = croc_max(outputs[j] / CROC_WEIGHT_UNIT, 0);
    }
}

static float correction_of(const old_plan *old) {
    if (!old->row || !old->row->own_weights || old->shape->is_triangle) {
        return 1;
    }
    const version1_shared_weights *shared = (const void *)&old->file->weights[old->row->shared_weights - 1];
    const version1_own_weights *own = (const void *)&old->file->weights[old->row->own_weights - 1];
    float features[VERSION1_FEATURES];
    float first[VERSION1_FIRST_LAYER];
    float second[VERSION1_SECOND_LAYER];
    features_of(old, features);
    run_layer(features, VERSION1_FEATURES, (const int16_t *)&shared->first, own->first_biases, first,
              VERSION1_FIRST_LAYER);
    run_layer(first, VERSION1_FIRST_LAYER, (const int16_t *)&shared->second, shared->second_biases, second,
              VERSION1_SECOND_LAYER);
    float output = own->last_bias;
    for (size_t i = 0; i < VERSION1_SECOND_LAYER; i++) {
        output += second[i] * (float)own->last[i];
    }
    return exp2f(fminf(fmaxf(output / CROC_WEIGHT_UNIT, -MOST_CORRECTION), MOST_CORRECTION));
}

/* A plan that the network did not see could not win, so it takes the largest correction of those that it saw. */
void price_as_version1(const croc_catalog *catalog, const logic *old, const survey_problem *problem, croc_plan plans[],
                       size_t count) {
    static old_plan olds[MOST_CANDIDATES];
    const croc_shape shape = shape_of(problem);
    for (size_t i = 0; i < count; i++) {
        olds[i] = old_plan_of(old, &catalog->kernels[plans[i].kernel - 1], &shape, &plans[i], problem->units);
        plans[i].cycles = (float)fmax(model_cycles(&olds[i]), 1);
    }
    float best = least_cycles(plans, count);
    float factors[MOST_CANDIDATES];
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_rival = plans[i].cycles <= best * (has_best_split(plans, count, i) ? RIVAL_RATIO : SPLIT_RATIO);
        factors[i] = is_rival ? correction_of(&olds[i]) : 0;
        largest = fmaxf(largest, factors[i]);
    }
    for (size_t i = 0; i < count; i++) {
        plans[i].cycles *= factors[i] > 0 ? factors[i] : largest;
    }
}

static bool has_something_to_carry(const logic *old, croc_type type) {
    static const retired_kernel_costs silent = {0};
    const retired_machine_costs *machine = &old->retired;
    bool is_usual =
        !machine->sum_cycles && !machine->repeat_percent && machine->exposed_percent == RETIRED_EXPOSED_PERCENT;
    for (const logic_kernel *row = old->kernels; row < old->kernels + old->kernel_count; row++) {
        if (row->spec.type == type &&
            (!is_usual || row->own_weights || memcmp(&row->retired, &silent, sizeof silent) != 0)) {
            return true;
        }
    }
    return false;
}

static void add_samples(sample_list *samples, const croc_catalog *catalog, const logic *old, croc_type type,
                        uint32_t units) {
    static croc_plan plans[MOST_CANDIDATES];
    uint64_t random = 1;
    for (size_t drawn = 0; drawn < PROBLEMS_PER_TYPE; drawn++) {
        const survey_problem problem = draw_problem(type, units, &random);
        size_t count = list_candidates(catalog, &problem, plans);
        price_as_version1(catalog, old, &problem, plans, count);
        if (draw_fraction(&random) * least_cycles(plans, count) > USUAL_MOST_CYCLES) {
            continue;
        }
        count = thin_out(plans, count, true, &random);
        for (size_t i = 0; i < count; i++) {
            samples_add(samples, &(sample){problem, plans[i].kernel, plans[i].splits,
                                           (uint32_t)fminf(plans[i].cycles, 0x1p31F)});
        }
    }
}

sample_list migration_samples(const croc_catalog *catalog, const logic *old, uint32_t units) {
    sample_list samples = {0};
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        if (catalog->layouts[type] && has_something_to_carry(old, type)) {
            add_samples(&samples, catalog, old, type, units);
        }
    }
    return samples;
}
