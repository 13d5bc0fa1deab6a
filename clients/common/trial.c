#include "trial.h"

#include "gpu.h"
#include "support.h"

#include <cblas.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where columns or batches lie further apart than LONG_GAP elements, the host mirrors only MARGIN elements after each
 * column. Operands of many gigabytes then cost no more than their elements. */
enum { LONG_GAP = 1 << 16, MARGIN = 64 };

typedef struct {
    element_type type;
    size_t element_bytes;
    int64_t rows, columns, batches;
    bool is_sparse;
    int64_t device_first, device_ld, device_stride, device_count; /* in elements */
    int64_t first, ld, stride, count;                             /* the same for the host's image */
    char *image;
    char *device;
    void *argument; /* what the call gets */
} buffer;

struct trial {
    trial_spec spec;
    buffer buffers[OPERAND_COUNT];
    number scalars[2]; /* room for the bits of alpha and beta */
    void *device_scalars[2];
    char *expected; /* the image of D after the call */
    char *found;
    number *exact;  /* for each element of D, if it need not be exact, */
    double *bounds; /* and how far off it may be */
    double reference_microseconds;
};

static char *element_at(const buffer *x, char *image, int64_t batch, int64_t row, int64_t column) {
    return image + (size_t)(x->first + batch * x->stride + column * x->ld + row) * x->element_bytes;
}

static void lay_out(buffer *x, const trial_spec *spec, int operand) {
    const gemm_problem *problem = &spec->problem;
    const gemm_operand *layout = &problem->operands[operand];
    int64_t extent = gemm_extent(problem, operand);
    *x = (buffer){
        .type = layout->type,
        .element_bytes = elements[layout->type].bytes,
        .rows = gemm_rows(problem, operand),
        .columns = gemm_columns(problem, operand),
        .batches = extent ? problem->batch_count : 0,
        .device_first = spec->lead[operand] + gemm_origin(problem, operand),
        .device_ld = layout->ld,
        .device_stride = problem->batch_count > 1 ? layout->stride : 0,
        .device_count = spec->lead[operand] + gemm_span(problem, operand) + (operand == OPERAND_D ? spec->tail : 0),
    };
    int64_t batch_gap = x->device_stride ? imaxabs(x->device_stride) - extent : 0;
    x->is_sparse = batch_gap >= 0 && (batch_gap > LONG_GAP || x->device_ld - x->rows > LONG_GAP);
    if (x->is_sparse) {
        x->ld = x->device_ld < x->rows + MARGIN ? x->device_ld : x->rows + MARGIN;
        x->stride = x->device_stride ? x->ld * x->columns : 0;
        x->count = x->ld * x->columns * x->batches;
    } else {
        x->first = x->device_first;
        x->ld = x->device_ld;
        x->stride = x->device_stride;
        x->count = x->device_count;
    }
}

static size_t image_bytes(const buffer *x) {
    return (size_t)x->count * x->element_bytes;
}

typedef enum { TO_DEVICE, TO_HOST } direction;

static void move(char *host, char *device, size_t bytes, direction way) {
    if (way == TO_DEVICE) {
        gpu_upload(device, host, bytes);
    } else {
        gpu_download(host, device, bytes);
    }
}

static void transfer(const buffer *x, char *image, direction way) {
    if (!x->is_sparse) {
        move(image, x->device, image_bytes(x), way);
        return;
    }
    for (int64_t batch = 0; batch < x->batches; batch++) {
        for (int64_t column = 0; column < x->columns; column++) {
            int64_t start = x->device_first + batch * x->device_stride + column * x->device_ld;
            int64_t length = column + 1 < x->columns ? x->ld : x->rows;
            move(element_at(x, image, batch, 0, column), x->device + (size_t)start * x->element_bytes,
                 (size_t)length * x->element_bytes, way);
        }
    }
}

static char *poisoned_image(const buffer *x) {
    return memset(host_allocate(image_bytes(x), 1), element_poison(x->type), image_bytes(x));
}

static bool is_read(const gemm_problem *problem, int operand) {
    if (operand == OPERAND_A || operand == OPERAND_B) {
        return problem->k && number_size(problem->alpha) != 0;
    }
    return number_size(problem->beta) != 0 && (operand == OPERAND_C) == problem->separate_d;
}

static void create_buffer(trial *self, int operand, uint64_t *random) {
    const gemm_problem *problem = &self->spec.problem;
    buffer *x = &self->buffers[operand];
    lay_out(x, &self->spec, operand);
    x->image = poisoned_image(x);
    for (int64_t batch = 0; batch < x->batches && is_read(problem, operand); batch++) {
        for (int64_t column = 0; column < x->columns; column++) {
            for (int64_t row = 0; row < x->rows; row++) {
                element_write(x->type, element_at(x, x->image, batch, row, column),
                              element_random(x->type, self->spec.data, random));
            }
        }
    }
    if (self->spec.null_unused && operand != OPERAND_D && !is_read(problem, operand)) {
        return;
    }
    x->device = gpu_allocate((size_t)x->device_count * x->element_bytes);
    transfer(x, x->image, TO_DEVICE);
    char *first = x->device ? x->device + (size_t)x->device_first * x->element_bytes : NULL;
    x->argument = problem->form == FORM_BATCHED ? gemm_pointer_array(problem, operand, first) : first;
}

/* One batch of an operand in doubles with no padding: its values in `parts` parts, or with no parts, their sizes. */
static double *widen(const buffer *x, int64_t batch, int parts) {
    double *values = host_allocate((size_t)(x->rows * x->columns), sizeof(double) * (parts == 2 ? 2 : 1));
    double *next = values;
    for (int64_t column = 0; column < x->columns; column++) {
        for (int64_t row = 0; row < x->rows; row++) {
            number value = element_read(x->type, element_at(x, x->image, batch, row, column));
            *next++ = parts ? value.re : number_size(value);
            if (parts == 2) {
                *next++ = value.im;
            }
        }
    }
    return values;
}

/* op(A) op(B) for one batch, by the system's BLAS. rocBLAS numbers its operations as CBLAS does. */
static double *multiply(trial *self, int64_t batch, int parts) {
    const gemm_problem *p = &self->spec.problem;
    double *product = host_allocate((size_t)(p->m * p->n), sizeof(double) * (parts == 2 ? 2 : 1));
    if (!is_read(p, OPERAND_A)) {
        return product;
    }
    double *a = widen(&self->buffers[OPERAND_A], batch, parts);
    double *b = widen(&self->buffers[OPERAND_B], batch, parts);
    int lda = (int)gemm_rows(p, OPERAND_A);
    int ldb = (int)gemm_rows(p, OPERAND_B);
    double start = host_microseconds();
    if (parts == 2) {
        cblas_zgemm(CblasColMajor, (int)p->trans_a, (int)p->trans_b, (int)p->m, (int)p->n, (int)p->k, &(number){1, 0},
                    a, lda, b, ldb, &(number){0, 0}, product, (int)p->m);
    } else {
        cblas_dgemm(CblasColMajor, (int)p->trans_a, (int)p->trans_b, (int)p->m, (int)p->n, (int)p->k, 1, a, lda, b, ldb,
                    0, product, (int)p->m);
    }
    self->reference_microseconds += parts ? host_microseconds() - start : 0;
    free(a);
    free(b);
    return product;
}

static void expect_batch(trial *self, int64_t batch) {
    const gemm_problem *p = &self->spec.problem;
    const buffer *d = &self->buffers[OPERAND_D];
    const buffer *c = p->separate_d ? &self->buffers[OPERAND_C] : d;
    int parts = elements[d->type].parts;
    double *products = multiply(self, batch, parts);
    double *magnitudes = self->bounds ? multiply(self, batch, 0) : NULL;
    for (int64_t column = 0, index = 0; column < p->n; column++) {
        for (int64_t row = 0; row < p->m; row++, index++) {
            if (!gemm_writes(p, row, column)) {
                continue;
            }
            number product = {products[index * parts], parts == 2 ? products[2 * index + 1] : 0};
            number old = {0, 0};
            if (number_size(p->beta) != 0) {
                old = element_read(c->type, element_at(c, c->image, batch, row, column));
            }
            number scaled = number_product(p->beta, old);
            number exact = number_product(p->alpha, product);
            exact = (number){exact.re + scaled.re, exact.im + scaled.im};
            element_write(d->type, element_at(d, self->expected, batch, row, column), exact);
            if (magnitudes) {
                double magnitude = number_size(p->alpha) * magnitudes[index] + number_size(p->beta) * number_size(old);
                self->exact[batch * p->m * p->n + index] = exact;
                self->bounds[batch * p->m * p->n + index] = gemm_error_bound(p, exact, magnitude);
            }
        }
    }
    free(products);
    free(magnitudes);
}

trial_spec trial_empty_spec(void) {
    return (trial_spec){.problem = {.uplo = rocblas_fill_full,
                                    .trans_a = rocblas_operation_none,
                                    .trans_b = rocblas_operation_none,
                                    .batch_count = 1,
                                    .alpha = {1, 0},
                                    .composite_compute = rocblas_compute_type_f32}};
}

trial *trial_create(const trial_spec *spec) {
    trial *self = host_allocate(1, sizeof *self);
    self->spec = *spec;
    gemm_problem *p = &self->spec.problem;
    number *scalars[] = {&p->alpha, &p->beta};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        element_write(p->compute, &self->scalars[i], *scalars[i]);
        *scalars[i] = element_read(p->compute, &self->scalars[i]);
        if (spec->device_scalars) {
            self->device_scalars[i] = gpu_allocate(elements[p->compute].bytes);
            gpu_upload(self->device_scalars[i], &self->scalars[i], elements[p->compute].bytes);
        }
    }
    if (!p->separate_d) {
        p->operands[OPERAND_C] = p->operands[OPERAND_D];
    }
    uint64_t random = spec->seed;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (operand != OPERAND_C || p->separate_d) {
            create_buffer(self, operand, &random);
        }
    }
    const buffer *d = &self->buffers[OPERAND_D];
    self->found = poisoned_image(d);
    self->expected = memcpy(poisoned_image(d), d->image, image_bytes(d));
    if ((spec->data != DATA_INTEGERS || spec->allows_rounding) && elements[d->type].encoding != ENCODING_INTEGER) {
        size_t outputs = (size_t)(p->m * p->n * p->batch_count);
        self->exact = host_allocate(outputs, sizeof *self->exact);
        self->bounds = host_allocate(outputs, sizeof *self->bounds);
    }
    for (int64_t batch = 0; batch < d->batches; batch++) {
        expect_batch(self, batch);
    }
    return self;
}

void trial_destroy(trial *self) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        buffer *x = &self->buffers[operand];
        gpu_free(self->spec.problem.form == FORM_BATCHED ? x->argument : NULL);
        gpu_free(x->device);
        free(x->image);
    }
    gpu_free(self->device_scalars[0]);
    gpu_free(self->device_scalars[1]);
    free(self->expected);
    free(self->found);
    free(self->exact);
    free(self->bounds);
    free(self);
}

rocblas_status trial_launch(trial *self, rocblas_handle handle) {
    const gemm_problem *problem = &self->spec.problem;
    bool on_device = self->spec.device_scalars;
    gemm_pointers pointers = {
        .alpha = on_device ? self->device_scalars[0] : &self->scalars[0],
        .beta = on_device ? self->device_scalars[1] : &self->scalars[1],
    };
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        pointers.operands[operand] =
            self->buffers[operand == OPERAND_C && !problem->separate_d ? OPERAND_D : operand].argument;
    }
    rocblas_set_pointer_mode(handle, on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host);
    rocblas_set_math_mode(handle, problem->xf32 ? rocblas_xf32_xdl_math_op : rocblas_default_math);
    return gemm_call(handle, problem, &pointers);
}

/* Compares D's elements, and gives each its expected bits, so that only changes outside them remain. */
static void check_elements(trial *self, trial_verdict *verdict) {
    const buffer *d = &self->buffers[OPERAND_D];
    double error_squares = 0;
    double exact_squares = 0;
    int64_t wrong = 0;
    for (int64_t index = 0; index < d->batches * d->rows * d->columns; index++) {
        int64_t row = index % d->rows;
        int64_t column = index / d->rows % d->columns;
        int64_t batch = index / d->rows / d->columns;
        if (!gemm_writes(&self->spec.problem, row, column)) {
            continue;
        }
        char *found_bits = element_at(d, self->found, batch, row, column);
        const char *expected_bits = element_at(d, self->expected, batch, row, column);
        number found = element_read(d->type, found_bits);
        number exact = self->exact ? self->exact[index] : element_read(d->type, expected_bits);
        double bound = self->bounds ? self->bounds[index] : 0;
        double error = found.re == exact.re && found.im == exact.im
                           ? 0
                           : number_size((number){found.re - exact.re, found.im - exact.im});
        error_squares += error * error;
        exact_squares += number_size(exact) * number_size(exact);
        if (!(error <= bound) && wrong++ == 0) {
            snprintf(verdict->fault, sizeof verdict->fault,
                     "D(%" PRId64 ", %" PRId64 ") of batch %" PRId64 " is %.9g%+.9gi, not %.9g%+.9gi within %.3g", row,
                     column, batch, found.re, found.im, exact.re, exact.im, bound);
        }
        memcpy(found_bits, expected_bits, d->element_bytes);
    }
    verdict->error = error_squares == 0 ? 0 : sqrt(error_squares / exact_squares);
    if (wrong) {
        size_t used = strlen(verdict->fault);
        snprintf(verdict->fault + used, sizeof verdict->fault - used, "; %" PRId64 " of %" PRId64 " are wrong", wrong,
                 d->batches * d->rows * d->columns);
    }
}

static void check_unchanged(const buffer *x, char name, const char *found, const char *expected,
                            trial_verdict *verdict) {
    if (verdict->fault[0] || memcmp(found, expected, image_bytes(x)) == 0) {
        return;
    }
    size_t byte = 0;
    while (found[byte] == expected[byte]) {
        byte++;
    }
    int64_t place = (int64_t)(byte / x->element_bytes) - x->first;
    snprintf(verdict->fault, sizeof verdict->fault,
             "a stray write changed %c at element %" PRId64 " from its start (row %" PRId64 ", column %" PRId64 ")",
             name, place, x->ld ? place % x->ld : 0, x->ld ? place / x->ld : 0);
}

trial_verdict trial_check(trial *self) {
    trial_verdict verdict = {0};
    const char *error = gpu_finish();
    if (error) {
        snprintf(verdict.fault, sizeof verdict.fault, "the device reports %s", error);
        return verdict;
    }
    const buffer *d = &self->buffers[OPERAND_D];
    transfer(d, self->found, TO_HOST);
    if (self->exact || memcmp(self->found, self->expected, image_bytes(d)) != 0) {
        check_elements(self, &verdict);
        check_unchanged(d, 'D', self->found, self->expected, &verdict);
    }
    const buffer *c = &self->buffers[OPERAND_C];
    if (c->device) {
        char *found = poisoned_image(c);
        transfer(c, found, TO_HOST);
        check_unchanged(c, 'C', found, c->image, &verdict);
        free(found);
    }
    verdict.is_right = !verdict.fault[0];
    return verdict;
}

void trial_reset(trial *self) {
    transfer(&self->buffers[OPERAND_D], self->buffers[OPERAND_D].image, TO_DEVICE);
}

double trial_reference_microseconds(const trial *self) {
    return self->reference_microseconds;
}
