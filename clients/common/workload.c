#include "workload.h"

#include "gpu.h"
#include "support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POOL_SIZE = 262139, /* a prime, so that no leading dimension falls in step with it */
    COPY_ALIGNMENT = 256,
    RUN_LENGTH = 8, /* a sample is this many rows of one column, read in one transfer */
    LEAST_RUNS = 6,
    MOST_RUNS = 96,
    TERM_BUDGET = 1 << 22, /* of products, for the host to sum */
    STORE_COUNT = OPERAND_D + WORKLOAD_MAX_LANES
};

typedef struct {
    char *device;
    size_t capacity;
    element_type type;
    data_kind data;
    number *pool;
    size_t tiled_bytes; /* from the start, that repeat the pool */
    int64_t pitch;      /* elements from one copy to the next */
    void **arrays;      /* a pointer array for each copy */
} store;

typedef struct {
    int64_t copy, batch, row, column, length;
    number exact[RUN_LENGTH];
    double magnitude[RUN_LENGTH];
} sample_run;

struct workload {
    workload_spec spec;
    store stores[STORE_COUNT]; /* A, B, C, and D of each lane */
    number scalars[2];         /* room for the bits of alpha and beta */
    sample_run *runs;
    int64_t run_count;
};

workload *workload_create(void) {
    return host_allocate(1, sizeof(workload));
}

static void unload(workload *self) {
    for (int i = 0; i < STORE_COUNT; i++) {
        store *x = &self->stores[i];
        for (int64_t copy = 0; x->arrays && copy < self->spec.copies; copy++) {
            gpu_free(x->arrays[copy]);
        }
        free((void *)x->arrays);
        x->arrays = NULL;
    }
    free(self->runs);
    self->runs = NULL;
}

void workload_destroy(workload *self) {
    unload(self);
    for (int i = 0; i < STORE_COUNT; i++) {
        gpu_free(self->stores[i].device);
        free(self->stores[i].pool);
    }
    free(self);
}

static int operand_of(int store_index) {
    return store_index < OPERAND_D ? store_index : OPERAND_D;
}

static size_t used_bytes(const workload *self, const store *x) {
    return (size_t)(x->pitch * self->spec.copies) * elements[x->type].bytes;
}

/* The index in its store of an operand's first element. */
static int64_t first_index(const workload *self, int index, int64_t copy, int64_t batch) {
    const gemm_problem *problem = &self->spec.problem;
    int operand = operand_of(index);
    return copy * self->stores[index].pitch + gemm_origin(problem, operand) + batch * problem->operands[operand].stride;
}

static char *first_address(const workload *self, int index, int64_t copy) {
    const store *x = &self->stores[index];
    return x->device + (size_t)first_index(self, index, copy, 0) * elements[x->type].bytes;
}

static void tile(workload *self, int index) {
    store *x = &self->stores[index];
    size_t size = elements[x->type].bytes;
    if (!x->pool) {
        x->pool = host_allocate(POOL_SIZE, sizeof *x->pool);
        uint64_t random = (uint64_t)operand_of(index) << 32;
        for (size_t i = 0; i < POOL_SIZE; i++) {
            x->pool[i] = element_random(x->type, x->data, &random);
        }
    }
    size_t period = POOL_SIZE * size;
    size_t wanted = used_bytes(self, x);
    if (x->tiled_bytes < wanted && x->tiled_bytes < period) {
        char *bits = host_allocate(POOL_SIZE, size);
        for (size_t i = 0; i < POOL_SIZE; i++) {
            element_write(x->type, bits + i * size, x->pool[i]);
        }
        x->tiled_bytes = period < x->capacity ? period : x->capacity;
        gpu_upload(x->device, bits, x->tiled_bytes);
        free(bits);
    }
    while (x->tiled_bytes < wanted) {
        size_t done = x->tiled_bytes / POOL_SIZE / size * period;
        size_t more = done < wanted - done ? done : wanted - done;
        gpu_copy(x->device + done, x->device, more);
        x->tiled_bytes = done + more;
    }
}

static void load_store(workload *self, int index) {
    const workload_spec *spec = &self->spec;
    int operand = operand_of(index);
    store *x = &self->stores[index];
    element_type type = spec->problem.operands[operand].type;
    if (x->type != type || x->data != spec->data) {
        free(x->pool);
        *x = (store){.device = x->device, .capacity = x->capacity, .type = type, .data = spec->data};
    }
    int64_t span = gemm_span(&spec->problem, operand);
    x->pitch = span ? (span + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT : COPY_ALIGNMENT;
    if (x->capacity < used_bytes(self, x)) {
        gpu_free(x->device);
        x->capacity = used_bytes(self, x);
        x->device = gpu_allocate(x->capacity);
        x->tiled_bytes = 0;
    }
    if (operand != OPERAND_D && !spec->is_blank) {
        tile(self, index);
    }
    if (spec->problem.form == FORM_BATCHED) {
        x->arrays = (void **)host_allocate((size_t)spec->copies, sizeof *x->arrays);
        for (int64_t copy = 0; copy < spec->copies; copy++) {
            x->arrays[copy] = gemm_pointer_array(&spec->problem, operand, first_address(self, index, copy));
        }
    }
}

void workload_load(workload *self, const workload_spec *spec) {
    unload(self);
    self->spec = *spec;
    gemm_problem *p = &self->spec.problem;
    p->alpha = element_round(p->compute, p->alpha);
    p->beta = element_round(p->compute, p->beta);
    element_write(p->compute, &self->scalars[0], p->alpha);
    element_write(p->compute, &self->scalars[1], p->beta);
    for (int index = 0; index < OPERAND_D + spec->lanes; index++) {
        if (index != OPERAND_C || p->separate_d) {
            load_store(self, index);
        }
    }
}

void workload_reset(workload *self, int lane) {
    store *d = &self->stores[OPERAND_D + lane];
    if (self->spec.is_blank) {
        return;
    }
    if (self->spec.problem.separate_d || number_size(self->spec.problem.beta) == 0) {
        gpu_fill(d->device, element_poison(d->type), used_bytes(self, d));
    } else {
        d->tiled_bytes = 0;
        tile(self, OPERAND_D + lane);
    }
}

gemm_pointers workload_pointers(const workload *self, int lane, int64_t copy) {
    int d = OPERAND_D + lane;
    const int indices[] = {OPERAND_A, OPERAND_B, self->spec.problem.separate_d ? OPERAND_C : d, d};
    gemm_pointers pointers = {.alpha = &self->scalars[0], .beta = &self->scalars[1]};
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        const store *x = &self->stores[indices[operand]];
        pointers.operands[operand] = x->arrays ? x->arrays[copy] : first_address(self, indices[operand], copy);
    }
    return pointers;
}

/* Walks along k through a row of op(A) or a column of op(B). */
typedef struct {
    const number *pool;
    int64_t place, step;
    double imaginary_sign;
} walker;

static walker walk(const workload *self, int operand, const sample_run *run, int64_t line) {
    const gemm_problem *p = &self->spec.problem;
    rocblas_operation operation = operand == OPERAND_A ? p->trans_a : p->trans_b;
    bool k_is_contiguous = (operation == rocblas_operation_none) == (operand == OPERAND_B);
    int64_t ld = p->operands[operand].ld;
    int64_t start = first_index(self, operand, run->copy, run->batch) + line * (k_is_contiguous ? ld : 1);
    return (walker){self->stores[operand].pool, start % POOL_SIZE, k_is_contiguous ? 1 : ld % POOL_SIZE,
                    operation == rocblas_operation_conjugate_transpose ? -1 : 1};
}

static number next_term(walker *w) {
    number value = w->pool[w->place];
    w->place += w->step - (w->place + w->step >= POOL_SIZE ? POOL_SIZE : 0);
    return (number){value.re, w->imaginary_sign * value.im};
}

static void expect_run(const workload *self, int lane, sample_run *run) {
    const gemm_problem *p = &self->spec.problem;
    for (int64_t i = 0; i < run->length; i++) {
        walker a = walk(self, OPERAND_A, run, run->row + i);
        walker b = walk(self, OPERAND_B, run, run->column);
        number sum = {0, 0};
        double magnitude = 0;
        for (int64_t l = 0; l < p->k; l++) {
            number x = next_term(&a);
            number y = next_term(&b);
            sum = (number){sum.re + (x.re * y.re - x.im * y.im), sum.im + (x.re * y.im + x.im * y.re)};
            magnitude += (fabs(x.re) + fabs(x.im)) * (fabs(y.re) + fabs(y.im));
        }
        number old = {0, 0};
        if (number_size(p->beta) != 0) {
            int c = p->separate_d ? OPERAND_C : OPERAND_D + lane;
            int64_t start = first_index(self, c, run->copy, run->batch) + run->column * p->operands[operand_of(c)].ld;
            old = self->stores[c].pool[(start + run->row + i) % POOL_SIZE];
        }
        number scaled = number_product(p->beta, old);
        sum = number_product(p->alpha, sum);
        run->exact[i] = (number){sum.re + scaled.re, sum.im + scaled.im};
        run->magnitude[i] = number_size(p->alpha) * magnitude + number_size(p->beta) * number_size(old);
    }
}

/* Copy 0 gives its four corners and random places, and every other copy one random place. */
static void choose_samples(workload *self, int lane) {
    const gemm_problem *p = &self->spec.problem;
    int64_t affordable = TERM_BUDGET / RUN_LENGTH / (p->k + 1);
    int64_t of_first = (int64_t)fmin(fmax((double)affordable, LEAST_RUNS), MOST_RUNS);
    int64_t length = p->k > TERM_BUDGET ? 1 : (p->m < RUN_LENGTH ? p->m : RUN_LENGTH);
    self->run_count = gemm_extent(p, OPERAND_D) ? of_first + self->spec.copies - 1 : 0;
    self->runs = host_allocate((size_t)self->run_count, sizeof *self->runs);
    uint64_t random = 1;
    for (int64_t i = 0; i < self->run_count; i++) {
        sample_run *run = &self->runs[i];
        run->length = length;
        run->copy = i < of_first ? 0 : i - of_first + 1;
        if (i < 4) {
            run->row = i % 2 * (p->m - length);
            run->column = i / 2 * (p->n - 1);
            run->batch = i / 2 * (p->batch_count - 1);
        } else {
            run->row = (int64_t)(random_next(&random) % (uint64_t)(p->m - length + 1));
            run->column = (int64_t)(random_next(&random) % (uint64_t)p->n);
            run->batch = (int64_t)(random_next(&random) % (uint64_t)p->batch_count);
        }
        expect_run(self, lane, run);
    }
}

trial_verdict workload_check(workload *self, int lane, int64_t copies, double slack) {
    const gemm_problem *p = &self->spec.problem;
    const store *d = &self->stores[OPERAND_D + lane];
    size_t size = elements[d->type].bytes;
    bool is_exact = self->spec.is_exact || d->type == I32;
    if (!self->runs) {
        choose_samples(self, lane);
    }
    trial_verdict verdict = {0};
    double error_squares = 0;
    double exact_squares = 0;
    for (const sample_run *run = self->runs; run < self->runs + self->run_count && run->copy < copies; run++) {
        number bits[RUN_LENGTH];
        int64_t start = first_index(self, OPERAND_D + lane, run->copy, run->batch) +
                        run->column * p->operands[OPERAND_D].ld + run->row;
        gpu_download(bits, d->device + (size_t)start * size, (size_t)run->length * size);
        for (int64_t i = 0; i < run->length; i++) {
            if (!gemm_writes(p, run->row + i, run->column)) {
                continue;
            }
            number found = element_read(d->type, (char *)bits + (size_t)i * size);
            number exact = is_exact ? element_round(d->type, run->exact[i]) : run->exact[i];
            double error = number_size((number){found.re - exact.re, found.im - exact.im});
            double bound = gemm_error_bound(p, exact, run->magnitude[i]) +
                           slack * element_roundoff(d->type) * run->magnitude[i] / sqrt((double)p->k + 1);
            bound = is_exact ? 0 : bound;
            error_squares += error * error;
            exact_squares += number_size(exact) * number_size(exact);
            if (!(error <= bound) && !verdict.fault[0]) {
                snprintf(verdict.fault, sizeof verdict.fault,
                         "D(%" PRId64 ", %" PRId64 ") of batch %" PRId64 " is %.9g%+.9gi, not %.9g%+.9gi within %.3g",
                         run->row + i, run->column, run->batch, found.re, found.im, exact.re, exact.im, bound);
            }
        }
    }
    verdict.error = error_squares == 0 ? 0 : sqrt(error_squares / exact_squares);
    verdict.is_right = !verdict.fault[0];
    return verdict;
}

double workload_footprint(const gemm_problem *problem) {
    double bytes = 0;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (operand != OPERAND_C || problem->separate_d) {
            bytes += (double)gemm_rows(problem, operand) * (double)gemm_columns(problem, operand) *
                     (double)problem->batch_count * (double)elements[problem->operands[operand].type].bytes;
        }
    }
    return bytes;
}
