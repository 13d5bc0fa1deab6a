#include "matmul_check.h"

#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    RUN_LENGTH = 8, /* a sample is up to this many rows of one column, read in one transfer */
    LEAST_RUNS = 6,
    MOST_RUNS = 96,
    TERM_BUDGET = 1 << 20, /* of products, for the host to sum */
    /* Hopper's FP8 wgmma adds 32 products to the accumulator at a time, and keeps 13 bits below the largest of them
     * (DeepSeek-V3's report, 3.3.2 and 3.5.2). Kernels add that into f32 every 128, or with fast accumulation never. */
    WGMMA_DEPTH = 32,
    WGMMA_BITS = 13,
    PROMOTION_DEPTH = 128
};

/* No activation's slope is steeper. */
static const double steepest_slope = 1.13;

/* A value, and how far the arithmetic on the way to it may stray. */
typedef struct {
    double value, bound;
    double partial; /* the size of a typical partial sum, for a slack */
    double bent;    /* the size of what went through tanh, likewise */
} estimate;

typedef struct {
    int buffer;
    int64_t batch, row, column, length;
    estimate expected[RUN_LENGTH];
} sample_run;

struct matmul_samples {
    const matmul_data *data;
    bool has_short_sums;
    double *lines[2]; /* a row of op(A) and a column of op(B), with their scales */
    sample_run *runs;
    int64_t count;
};

static double scalar_or_one(const matmul_data *data, int buffer, int64_t index) {
    return data->problem.buffers[buffer].is_read ? matmul_input(data, buffer, index) : 1;
}

static double element_at(const matmul_data *data, int buffer, int64_t batch, int64_t row, int64_t column) {
    return matmul_input(data, buffer, buffer_index(&data->problem.buffers[buffer], batch, row, column));
}

static double line_element(const matmul_data *data, int side, int64_t batch, int64_t line, int64_t depth) {
    return matmul_runs_along_k(&data->problem, side) ? element_at(data, side, batch, depth, line)
                                                     : element_at(data, side, batch, line, depth);
}

/* A scale comes before a rounding that narrows, as does one that varies along k. */
static void load_line(const matmul_samples *self, int side, int64_t batch, int64_t line) {
    const matmul_problem *p = &self->data->problem;
    element_type rounding = p->roundings[side];
    bool scales_first = p->options.scale_modes[side] >= SCALE_MX ||
                        matmul_types[rounding].bits < matmul_types[p->buffers[side].type].bits;
    for (int64_t l = 0; l < p->gemm.k; l++) {
        double scale = scalar_or_one(self->data, BUFFER_SCALE_A + side, matmul_scale_index(p, side, batch, line, l));
        number value = {line_element(self->data, side, batch, line, l) * (scales_first ? scale : 1), 0};
        if (rounding != NO_TYPE) {
            value = element_round(rounding, element_round(F32, value));
        }
        self->lines[side][l] = value.re * (scales_first ? 1 : scale);
    }
}

/* What wgmma may lose of the products from `first` to before `end`, which it sums in one accumulator. Whichever way
 * split-K cuts them, no sum and no product exceeds the range of the running sum, and that sets the unit. Each
 * instruction cuts up to two units off the accumulator. Each product loses up to one, towards 0, so those losses add up
 * as far as one sign prevails, and otherwise as the root of their count. */
static double short_sum_bound(const matmul_samples *self, int64_t first, int64_t end) {
    double sum = 0;
    double least = 0;
    double most = 0;
    double signs = 0;
    for (int64_t l = first; l < end; l++) {
        double product = self->lines[OPERAND_A][l] * self->lines[OPERAND_B][l];
        sum += product;
        least = sum < least ? sum : least;
        most = sum > most ? sum : most;
        signs += (product > 0) - (product < 0);
    }
    double count = (double)(end - first);
    return ldexp(most - least, -WGMMA_BITS) * (2 * ceil(count / WGMMA_DEPTH) + fabs(signs) + 4 * sqrt(count));
}

/* Errors of summation grow as the root of the count on random data. */
static estimate sum_of(const matmul_problem *p, double sum, double magnitude, int64_t terms) {
    double per_term = (2 * sqrt((double)terms) + 8) * element_roundoff(p->accumulator);
    return (estimate){sum, per_term * magnitude, magnitude / sqrt((double)terms + 1), 0};
}

static estimate dot_lines(const matmul_samples *self) {
    const matmul_problem *p = &self->data->problem;
    int64_t k = p->gemm.k;
    double sum = 0;
    double magnitude = 0;
    for (int64_t l = 0; l < k; l++) {
        double product = self->lines[OPERAND_A][l] * self->lines[OPERAND_B][l];
        sum += product;
        magnitude += fabs(product);
    }
    estimate dot = sum_of(p, sum, magnitude, k);
    /* xf32 may truncate A and B to 10 bits. */
    dot.bound += p->compute_type == TYPE_XF32 ? 0x1p-9 * magnitude : 0;
    int64_t depth = p->options.fast_accum ? k : PROMOTION_DEPTH;
    for (int64_t l = 0; self->has_short_sums && l < k; l += depth) {
        dot.bound += short_sum_bound(self, l, croc_min(l + depth, k));
    }
    return dot;
}

static estimate scaled(estimate x, double scale) {
    return (estimate){x.value * scale, x.bound * fabs(scale), x.partial * fabs(scale), x.bent * fabs(scale)};
}

/* What the activation takes, for the lines that are loaded. */
static estimate before_activation(const matmul_samples *self, int64_t batch, int64_t row, int64_t column) {
    const matmul_data *data = self->data;
    const matmul_problem *p = &data->problem;
    estimate x = scaled(dot_lines(self), p->gemm.alpha.re * scalar_or_one(data, BUFFER_ALPHAS, row));
    int c = p->options.c_equal_d ? OPERAND_D : OPERAND_C;
    const double addends[] = {p->buffers[c].is_read ? p->gemm.beta.re * scalar_or_one(data, BUFFER_SCALE_C, 0) *
                                                          element_at(data, c, batch, row, column)
                                                    : 0,
                              p->buffers[BUFFER_BIAS].is_read ? matmul_input(data, BUFFER_BIAS, row) : 0};
    x.value += addends[0] + addends[1];
    x.bound += 8 * element_roundoff(p->accumulator) * (fabs(addends[0]) + fabs(addends[1]));
    return x;
}

static const double gelu_cubic = 0.044715;

static double gelu_tanh(double x) {
    return tanh(sqrt(M_2_PI) * (x + gelu_cubic * x * x * x));
}

static double activate(const matmul_options *o, double x) {
    switch (o->activation) {
    case ACTIVATION_RELU:
        return fmax(x, 0);
    case ACTIVATION_GELU:
        return x * (1 + gelu_tanh(x)) / 2;
    case ACTIVATION_SWISH:
        return x / (1 + exp(-x));
    case ACTIVATION_CLAMP:
        return fmax((float)o->limits[0], fmin(x, (float)o->limits[1]));
    case ACTIVATION_SIGMOID:
        return 1 / (1 + exp(-x));
    default:
        return x;
    }
}

static double slope_at(const matmul_options *o, double x) {
    if (o->activation == ACTIVATION_RELU) {
        return x > 0;
    }
    double t = gelu_tanh(x);
    return (1 + t + x * (1 - t * t) * sqrt(M_2_PI) * (1 + 3 * gelu_cubic * x * x)) / 2;
}

static estimate after_activation(const matmul_samples *self, int64_t batch, int64_t row, int64_t column) {
    const matmul_problem *p = &self->data->problem;
    const matmul_options *o = &p->options;
    const estimate x = before_activation(self, batch, row, column);
    if (!o->activation) {
        return x;
    }
    estimate y = scaled(x, steepest_slope);
    y.value = o->gradient ? x.value * slope_at(o, element_at(self->data, BUFFER_AUX, batch, row, column))
                          : activate(o, x.value);
    if (o->activation != ACTIVATION_RELU) {
        y.bent = fmax(fabs(x.value), fabs(y.value));
        y.bound += p->accumulator == I32 ? 1 : 0x1p-20 * y.bent;
    }
    return y;
}

/* A gradient that all batches share has the last one's sums. */
static estimate bias_gradient(const matmul_samples *self, int64_t line) {
    const matmul_problem *p = &self->data->problem;
    int64_t batch = p->gemm.batch_count - 1;
    int source = (int)p->options.bias_source;
    int64_t terms = source == OPERAND_D ? p->gemm.n : p->gemm.k;
    estimate total = {0};
    double magnitude = 0;
    if (source == OPERAND_D) {
        load_line(self, OPERAND_A, batch, line);
    }
    for (int64_t i = 0; i < terms; i++) {
        estimate each = {0};
        if (source == OPERAND_D) {
            load_line(self, OPERAND_B, batch, i);
            each = after_activation(self, batch, line, i);
        } else {
            each.value = line_element(self->data, source, batch, line, i);
        }
        total = (estimate){total.value + each.value, total.bound + each.bound, 0, total.bent + each.bent};
        magnitude += fabs(each.value);
    }
    const estimate sum = sum_of(p, total.value, magnitude, terms);
    return (estimate){total.value, total.bound + sum.bound, sum.partial, total.bent};
}

static void add_run(matmul_samples *self, sample_run run) {
    const matmul_data *data = self->data;
    if (run.buffer != BUFFER_BIAS) {
        load_line(self, OPERAND_B, run.batch, run.column);
    }
    for (int64_t i = 0, row = run.row; i < run.length; i++, row++) {
        if (run.buffer == BUFFER_BIAS) {
            run.expected[i] = bias_gradient(self, row);
            continue;
        }
        load_line(self, OPERAND_A, run.batch, row);
        run.expected[i] =
            run.buffer == OPERAND_D
                ? scaled(after_activation(self, run.batch, row, run.column), scalar_or_one(data, BUFFER_SCALE_D, 0))
                : scaled(before_activation(self, run.batch, row, run.column), scalar_or_one(data, BUFFER_SCALE_AUX, 0));
    }
    self->runs = host_grow(self->runs, (size_t)self->count, sizeof *self->runs);
    self->runs[self->count++] = run;
}

static int64_t random_below(uint64_t *random, int64_t end) {
    return (int64_t)(random_next(random) % (uint64_t)end);
}

/* The four corners, and then random places. */
static void sample_matrix(matmul_samples *self, int buffer, int64_t runs) {
    const blas_problem *p = &self->data->problem.gemm;
    int64_t length = croc_min(p->m, RUN_LENGTH);
    uint64_t random = 1;
    for (int64_t i = 0; i < runs; i++) {
        sample_run run = {buffer, .length = length};
        run.batch = i < 4 ? i / 2 * (p->batch_count - 1) : random_below(&random, p->batch_count);
        run.row = i < 4 ? i % 2 * (p->m - length) : random_below(&random, p->m - length + 1);
        run.column = i < 4 ? i / 2 * (p->n - 1) : random_below(&random, p->n);
        add_run(self, run);
    }
}

static bool multiplies_fp8(const matmul_problem *p, int side) {
    int type = p->roundings[side] == NO_TYPE ? p->buffers[side].type : (int)p->roundings[side];
    return (type == F8 || type == BF8) && p->options.scale_modes[side] != SCALE_MX;
}

matmul_samples *matmul_samples_create(const matmul_data *data, bool has_short_sums) {
    const matmul_problem *p = &data->problem;
    matmul_samples *self = host_allocate(1, sizeof *self);
    self->data = data;
    self->has_short_sums = has_short_sums && multiplies_fp8(p, OPERAND_A) && multiplies_fp8(p, OPERAND_B);
    if (!p->gemm.m || !p->gemm.n || !p->gemm.batch_count) {
        return self;
    }
    for (int side = OPERAND_A; side <= OPERAND_B; side++) {
        self->lines[side] = host_allocate((size_t)p->gemm.k, sizeof(double));
    }
    sample_matrix(self, OPERAND_D,
                  croc_min(croc_max(TERM_BUDGET / RUN_LENGTH / (p->gemm.k + 1), LEAST_RUNS), MOST_RUNS));
    sample_matrix(self, BUFFER_AUX, p->buffers[BUFFER_AUX].is_written ? LEAST_RUNS : 0);
    if (p->buffers[BUFFER_BIAS].is_written) {
        add_run(self, (sample_run){BUFFER_BIAS, .length = 1});
        add_run(self, (sample_run){BUFFER_BIAS, .row = p->buffers[BUFFER_BIAS].rows - 1, .length = 1});
    }
    return self;
}

void matmul_samples_destroy(matmul_samples *self) {
    if (self) {
        free(self->lines[OPERAND_A]);
        free(self->lines[OPERAND_B]);
        free(self->runs);
        free(self);
    }
}

/* Where integers and the floats that have no infinity saturate. */
static double largest_of(element_type type) {
    const element_info *info = &elements[type];
    return info->encoding == ENCODING_INTEGER ? ldexp(1, 8 * (int)info->bytes - 1) - 1
                                              : element_round(type, (number){INFINITY, 0}).re;
}

static double rounding_bound(const matmul_problem *p, element_type type, double size) {
    if (elements[type].encoding == ENCODING_INTEGER) {
        return p->accumulator == I32 ? 0 : 0.5;
    }
    return element_roundoff(type) * fmax(size, ldexp(1, 1 - elements[type].bias));
}

static void check_run(const matmul_samples *self, const sample_run *run, int library, int64_t copy, double slack,
                      tally *results) {
    const matmul_problem *p = &self->data->problem;
    const matmul_buffer *output = &p->buffers[run->buffer];
    element_type type = (element_type)output->type;
    double found[RUN_LENGTH];
    matmul_output(self->data, library, copy, run->buffer, buffer_index(output, run->batch, run->row, run->column),
                  run->length, found);
    double most = largest_of(type);
    double least = -most - (elements[type].encoding == ENCODING_INTEGER);
    bool was_right = !results->wrong;
    for (int64_t i = 0; i < run->length; i++) {
        const estimate *x = &run->expected[i];
        double exact = fmax(least, fmin(x->value, most));
        double bound = x->bound + slack * element_roundoff(type) * x->partial + (slack > 0 ? 0x1p-10 * x->bent : 0);
        tally_add(results, (element_place){OPERAND_D, run->batch, run->row + i, run->column}, (number){found[i], 0},
                  (number){exact, 0}, bound + rounding_bound(p, type, fabs(exact) + bound));
    }
    if (was_right && results->wrong && run->buffer != OPERAND_D) {
        append(results->verdict.fault, sizeof results->verdict.fault, ", in its %s",
               run->buffer == BUFFER_AUX ? "aux" : "bias gradient");
    }
}

/* The samples vouch for D, so amax is held to the whole of D. A D that saturates only sets its least value. */
static void check_amax(const matmul_samples *self, int library, tally *results) {
    const matmul_problem *p = &self->data->problem;
    const matmul_buffer *d = &p->buffers[OPERAND_D];
    element_type type = (element_type)d->type;
    double *column = host_allocate((size_t)d->rows, sizeof *column);
    double largest = 0;
    for (int64_t j = 0; j < d->columns * p->gemm.batch_count; j++) {
        matmul_output(self->data, library, 0, OPERAND_D, buffer_index(d, j / d->columns, 0, j % d->columns), d->rows,
                      column);
        for (int64_t i = 0; i < d->rows; i++) {
            largest = fmax(largest, fabs(column[i]));
        }
    }
    free(column);
    double amax = 0;
    matmul_output(self->data, library, 0, BUFFER_AMAX, 0, 1, &amax);
    double scale = scalar_or_one(self->data, BUFFER_SCALE_D, 0);
    double excess = amax * scale - largest;
    double bound = 2 * rounding_bound(p, type, largest);
    if (!(excess >= -bound && (excess <= bound || largest >= largest_of(type))) && results->wrong++ == 0) {
        append(results->verdict.fault, sizeof results->verdict.fault, "amax is %.9g, but D's is %.9g", amax,
               largest / scale);
    }
}

/* The first copy gives all samples, and every other copy one. */
trial_verdict matmul_check(const matmul_samples *self, int library, int64_t copies, double slack) {
    tally results = {0};
    for (int64_t i = 0; self->count && i < self->count + copies - 1; i++) {
        check_run(self, &self->runs[i % self->count], library, croc_max(i - self->count + 1, 0), slack, &results);
    }
    if (self->data->problem.buffers[BUFFER_AMAX].is_written) {
        check_amax(self, library, &results);
    }
    return tally_verdict(&results);
}
