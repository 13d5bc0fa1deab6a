#include "trial.h"

#include "gemm.h"
#include "gpu.h"
#include "netlib_call.h"
#include "region.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Where runs or batches lie further apart than LONG_GAP elements, the host mirrors only MARGIN elements after each
     * run. Operands of many gigabytes then cost no more than their elements. */
    LONG_GAP = 1 << 16,
    MARGIN = 64,
    /* An output's padding is a small number in every type, since an update of a NaN could leave its bits. */
    OUTPUT_PADDING = 0x3D
};

/* Where the runs lie, in elements. */
typedef struct {
    int64_t first, pitch, stride, count;
} placement;

typedef struct {
    const operand_shape *shape;
    size_t element_bytes;
    run_layout runs;
    bool is_sparse;
    placement given, mirrored; /* in the memory that the call gets, and in the host's images */
    char *image;               /* before the call */
    char *expected;            /* after it, if that is known to the bit */
    char *found;
    region memory, array;
    void *argument;
} buffer;

struct trial {
    trial_spec spec;
    formula formula;
    buffer buffers[OPERAND_COUNT];
    const buffer *unknown;
    scalar_bits scalars;
    region device_scalars[2];
    double reference_microseconds;
    element_change *alter;
    const void *alteration;
};

static char *element_at(const buffer *x, char *image, int64_t batch, int64_t row, int64_t column) {
    location at = shape_locate(x->shape, row, column);
    const placement *p = &x->mirrored;
    return image + (size_t)(p->first + batch * p->stride + at.run * p->pitch + at.place) * x->element_bytes;
}

static void lay_out(buffer *x, const operand_shape *s, int64_t lead, int64_t tail) {
    run_layout runs = shape_runs(s);
    placement given = {lead + shape_origin(s), runs.pitch, s->batches > 1 ? s->stride : 0, lead + shape_span(s) + tail};
    *x = (buffer){s, elements[s->type].bytes, runs, .given = given, .mirrored = given};
    int64_t batch_gap = given.stride ? imaxabs(given.stride) - shape_extent(s) : 0;
    x->is_sparse = runs.count && batch_gap >= 0 && (batch_gap > LONG_GAP || runs.pitch - runs.length > LONG_GAP);
    if (x->is_sparse) {
        int64_t pitch = croc_min(runs.pitch, runs.length + MARGIN);
        int64_t extent = (runs.count - 1) * pitch + runs.length;
        x->mirrored = (placement){0, pitch, given.stride ? extent : 0, extent * s->batches};
    }
}

static size_t image_bytes(const buffer *x) {
    return (size_t)x->mirrored.count * x->element_bytes;
}

typedef enum { TO_CALL, FROM_CALL } direction;

static void move(const buffer *x, char *image, int64_t in_image, int64_t in_memory, int64_t count, direction way) {
    size_t size = x->element_bytes;
    if (way == TO_CALL) {
        region_write(x->memory, (size_t)in_memory * size, image + (size_t)in_image * size, (size_t)count * size);
    } else {
        region_read(x->memory, (size_t)in_memory * size, image + (size_t)in_image * size, (size_t)count * size);
    }
}

static void transfer(const buffer *x, char *image, direction way) {
    if (!x->is_sparse) {
        move(x, image, 0, 0, x->mirrored.count, way);
        return;
    }
    for (int64_t batch = 0; batch < x->shape->batches; batch++) {
        for (int64_t run = 0; run < x->runs.count; run++) {
            move(x, image, batch * x->mirrored.stride + run * x->mirrored.pitch,
                 x->given.first + batch * x->given.stride + run * x->given.pitch,
                 run + 1 < x->runs.count ? x->mirrored.pitch : x->runs.length, way);
        }
    }
}

static char *copy_of_image(const buffer *x) {
    return memcpy(host_allocate(image_bytes(x), 1), x->image, image_bytes(x));
}

/* Whether the call may return at once, and leave its output as it is. */
static bool is_idle(const formula *f, int operand) {
    bool is_kept = has_bit(f->writes, operand) && f->reads == 1U << operand;
    for (const term *t = f->terms; t < f->terms + f->term_count; t++) {
        is_kept &= is_present(t->right) || (t->scale.re == 1 && t->scale.im == 0);
    }
    return is_kept;
}

static number random_entry(const trial *self, int operand, bool is_diagonal, uint64_t *random) {
    const formula *f = &self->formula;
    const operand_shape *s = &f->shapes[operand];
    number value = element_random(s->type, f->kind == FORMULA_ROTMG ? DATA_INTEGERS : self->spec.data, random);
    if (is_diagonal && s->is_unit) {
        value = (number){NAN, NAN};
    } else if (is_diagonal && s->mirror == HERMITIAN) {
        value.im = is_idle(f, operand) ? 0 : NAN;
    } else if (is_diagonal && f->kind == FORMULA_ROTM && operand == OPERAND_C) {
        value.re = (double)(random_next(random) % 4) - 2;
    } else if (s->is_triangular && formula_solves(f)) {
        value = number_product(value, (number){is_diagonal ? 0.25 : shape_off_diagonal_scale(s), 0});
        value.re += is_diagonal ? copysign(1.25, value.re) : 0;
    }
    return value;
}

static void fill_image(trial *self, int operand, uint64_t *random) {
    buffer *x = &self->buffers[operand];
    const operand_shape *s = x->shape;
    bool is_read = has_bit(self->formula.reads, operand);
    bool is_written = has_bit(self->formula.writes, operand);
    unsigned char poison = element_poison(s->type);
    x->image = memset(host_allocate(image_bytes(x), 1), is_written ? OUTPUT_PADDING : poison, image_bytes(x));
    for (int64_t batch = 0; batch < s->batches && x->runs.count && (is_read || is_written); batch++) {
        for (int64_t column = 0; column < s->columns; column++) {
            row_range rows = shape_rows(s, column);
            for (int64_t row = rows.first; row < rows.end; row++) {
                char *bits = element_at(x, x->image, batch, row, column);
                if (is_read) {
                    number value = random_entry(self, operand, row == column, random);
                    const element_place at = {operand, batch, row, column};
                    element_write(s->type, bits, self->alter ? self->alter(self->alteration, at, value) : value);
                } else {
                    memset(bits, poison, x->element_bytes);
                }
            }
        }
    }
}

static void create_buffer(trial *self, int operand, uint64_t *random) {
    const formula *f = &self->formula;
    const operand_shape *s = &f->shapes[operand];
    buffer *x = &self->buffers[operand];
    bool is_written = has_bit(f->writes, operand);
    lay_out(x, s, self->spec.lead[operand], is_written ? self->spec.tail : 0);
    fill_image(self, operand, random);
    x->found = copy_of_image(x);
    self->unknown = is_written ? x : self->unknown;
    if (self->spec.null_unused && !is_written && !has_bit(f->reads, operand)) {
        return;
    }
    bool is_host = s->residence == ON_HOST || (s->residence == BY_POINTER_MODE && !self->spec.device_scalars);
    /* rocBLAS looks at the address of some outputs even if they are empty. */
    x->memory = region_allocate((size_t)croc_max(x->given.count * (int64_t)x->element_bytes, is_written), is_host);
    transfer(x, x->image, TO_CALL);
    x->argument = x->memory.start ? x->memory.start + (size_t)x->given.first * x->element_bytes : NULL;
    if (self->spec.problem.form == FORM_BATCHED && operand != OPERAND_RESULT) {
        x->array = region_of_pointers(s, x->argument, is_host);
        x->argument = x->array.start;
    }
}

static number stored(void *source, int operand, int64_t batch, int64_t row, int64_t column) {
    const trial *self = source;
    const buffer *x = operand == UNKNOWN ? self->unknown : &self->buffers[operand];
    return element_read(x->shape->type, element_at(x, operand == UNKNOWN ? x->found : x->image, batch, row, column));
}

typedef void visitor(buffer *x, const reference *oracle, element_place at, void *results);

/* Visits each element of each output. */
static void visit(trial *self, visitor *action, reference *oracle, void *results) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        buffer *x = &self->buffers[operand];
        for (int64_t batch = 0; has_bit(self->formula.writes, operand) && x->runs.count && batch < x->shape->batches;
             batch++) {
            if (oracle) {
                oracle->batch = batch;
                reference_prepare(oracle, !x->expected);
            }
            for (int64_t column = 0; column < x->shape->columns; column++) {
                row_range rows = shape_rows(x->shape, column);
                for (int64_t row = rows.first; row < rows.end; row++) {
                    action(x, oracle, (element_place){operand, batch, row, column}, results);
                }
            }
            if (oracle) {
                reference_release(oracle);
            }
        }
    }
}

static void visit_with_reference(trial *self, visitor *action, tally *results) {
    double start = host_microseconds();
    reference oracle = {.definition = &self->formula, .stored = stored, .source = self, .is_literal = self->alter};
    visit(self, action, &oracle, results);
    self->reference_microseconds = host_microseconds() - start;
}

static void write_expected(buffer *x, const reference *oracle, element_place at, void *results) {
    (void)results;
    element_write(x->shape->type, element_at(x, x->expected, at.batch, at.row, at.column),
                  reference_expect(oracle, at.operand, at.row, at.column).exact);
}

static void compare(buffer *x, const reference *oracle, element_place at, void *results) {
    element_type type = x->shape->type;
    number found = element_read(type, element_at(x, x->found, at.batch, at.row, at.column));
    if (oracle && oracle->is_literal) {
        tally_add_extreme(results, oracle, at, found);
    } else if (oracle) {
        expectation expected = reference_expect(oracle, at.operand, at.row, at.column);
        tally_add(results, at, found, expected.exact, reference_bound(oracle->definition, at.operand, &expected));
    } else {
        tally_add(results, at, found, element_read(type, element_at(x, x->expected, at.batch, at.row, at.column)), 0);
    }
}

/* Afterwards only a stray write shows. */
static void undo(buffer *x, const reference *oracle, element_place at, void *results) {
    (void)oracle;
    (void)results;
    memcpy(element_at(x, x->found, at.batch, at.row, at.column), element_at(x, x->image, at.batch, at.row, at.column),
           x->element_bytes);
}

trial_spec trial_empty_spec(void) {
    return (trial_spec){.problem = problem_of(routine_at(GEMM_CLASSIC)->entries)};
}

trial *trial_create(const trial_spec *spec) {
    return trial_create_altered(spec, NULL, NULL);
}

trial *trial_create_altered(const trial_spec *spec, element_change *alter, const void *context) {
    trial *self = host_allocate(1, sizeof *self);
    self->alter = alter;
    self->alteration = context;
    self->spec = *spec;
    blas_problem *p = &self->spec.problem;
    problem_alias_input(p);
    self->formula = formula_of(p);
    self->spec.device_scalars |= self->formula.needs_device_mode;
    self->scalars = problem_scalar_bits(p);
    for (int i = 0; i < 2 && self->spec.device_scalars; i++) {
        size_t bytes = elements[problem_scalar_type(p, i ? ROLE_BETA : ROLE_ALPHA)].bytes;
        self->device_scalars[i] = region_allocate(bytes, false);
        region_write(self->device_scalars[i], 0, i ? &self->scalars.beta : &self->scalars.alpha, bytes);
    }
    uint64_t random = spec->seed;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (formula_owns(&self->formula, operand)) {
            create_buffer(self, operand, &random);
        }
    }
    if ((spec->data == DATA_INTEGERS && !spec->allows_rounding && !alter && formula_is_exact(&self->formula)) ||
        elements[self->formula.shapes[UNKNOWN].type].encoding == ENCODING_INTEGER) {
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            buffer *x = &self->buffers[operand];
            x->expected = has_bit(self->formula.writes, operand) ? copy_of_image(x) : NULL;
        }
        visit_with_reference(self, write_expected, NULL);
    }
    return self;
}

void trial_destroy(trial *self) {
    for (buffer *x = self->buffers; x < self->buffers + OPERAND_COUNT; x++) {
        region_free(x->array);
        region_free(x->memory);
        free(x->image);
        free(x->expected);
        free(x->found);
    }
    region_free(self->device_scalars[0]);
    region_free(self->device_scalars[1]);
    free(self);
}

static const buffer *buffer_of(const trial *self, int operand) {
    return &self->buffers[self->formula.is_in_place && operand == self->formula.aliased ? OPERAND_D : operand];
}

blas_pointers trial_pointers(const trial *self) {
    bool on_device = self->spec.device_scalars;
    blas_pointers pointers = {
        .alpha = on_device ? self->device_scalars[0].start : (const void *)&self->scalars.alpha,
        .beta = on_device ? self->device_scalars[1].start : (const void *)&self->scalars.beta,
    };
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        pointers.operands[operand] = buffer_of(self, operand)->argument;
    }
    return pointers;
}

rocblas_status trial_launch(trial *self, rocblas_handle handle) {
    const blas_problem *problem = &self->spec.problem;
    blas_pointers pointers = trial_pointers(self);
    rocblas_set_pointer_mode(handle,
                             self->spec.device_scalars ? rocblas_pointer_mode_device : rocblas_pointer_mode_host);
    rocblas_set_math_mode(handle, problem->xf32 ? rocblas_xf32_xdl_math_op : rocblas_default_math);
    rocblas_status status = blas_call(handle, problem, &pointers);
    self->formula.may_truncate = problem->routine == GEMM_EX3 && gpu_truncates_fp8_sums() && ran_on_fp8_units(handle);
    return status;
}

/* Returns whether every operand has the bits that it should have after a call, or else before one. */
static bool fetch(trial *self, bool is_after) {
    bool agrees = true;
    for (buffer *x = self->buffers; x < self->buffers + OPERAND_COUNT; x++) {
        if (x->memory.start) {
            transfer(x, x->found, FROM_CALL);
            agrees &= memcmp(x->found, is_after && x->expected ? x->expected : x->image, image_bytes(x)) == 0;
        }
    }
    return agrees;
}

static void find_stray_write(const buffer *x, int operand, trial_verdict *verdict) {
    if (verdict->fault[0] || !x->image || memcmp(x->found, x->image, image_bytes(x)) == 0) {
        return;
    }
    size_t byte = 0;
    while (x->found[byte] == x->image[byte]) {
        byte++;
    }
    int64_t place = (int64_t)(byte / x->element_bytes) - x->mirrored.first;
    int64_t pitch = x->mirrored.pitch;
    append(verdict->fault, sizeof verdict->fault,
           "a stray write changed %s at element %" PRId64 " from its start (place %" PRId64 " of column %" PRId64 ")",
           operand_names[operand], place, pitch ? place % pitch : place, pitch ? place / pitch : 0);
}

trial_verdict trial_check(trial *self) {
    tally results = {0};
    const char *error = gpu_finish();
    bool is_exact = self->unknown->expected != NULL;
    if (error) {
        append(results.verdict.fault, sizeof results.verdict.fault, "the device reports %s", error);
    } else if (!fetch(self, true) || !is_exact) {
        if (is_exact) {
            visit(self, compare, NULL, &results);
        } else {
            visit_with_reference(self, compare, &results);
        }
        visit(self, undo, NULL, NULL);
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            find_stray_write(&self->buffers[operand], operand, &results.verdict);
        }
    }
    return tally_verdict(&results);
}

typedef struct {
    element_viewer *see;
    void *context;
} viewing;

static void show(buffer *x, const reference *oracle, element_place at, void *viewer) {
    (void)oracle;
    const viewing *to = viewer;
    to->see(to->context, at, element_read(x->shape->type, element_at(x, x->found, at.batch, at.row, at.column)));
}

void trial_show_outputs(trial *self, element_viewer *see, void *context) {
    if (!gpu_finish()) {
        fetch(self, true);
    }
    visit(self, show, NULL, &(viewing){see, context});
}

bool trial_show_netlib_outputs(trial *self, element_viewer *see, void *context) {
    for (buffer *x = self->buffers; x < self->buffers + OPERAND_COUNT; x++) {
        if (x->is_sparse) {
            return false;
        }
        if (x->image) {
            memcpy(x->found, x->image, image_bytes(x));
        }
    }
    for (int64_t batch = 0; batch < self->unknown->shape->batches; batch++) {
        blas_pointers pointers = {&self->scalars.alpha, &self->scalars.beta, {0}};
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            const buffer *x = buffer_of(self, operand);
            size_t first = (size_t)(x->mirrored.first + batch * x->mirrored.stride);
            pointers.operands[operand] = x->found ? x->found + first * x->element_bytes : NULL;
        }
        if (!netlib_call(&self->spec.problem, &pointers)) {
            return false;
        }
    }
    visit(self, show, NULL, &(viewing){see, context});
    return true;
}

bool trial_is_untouched(trial *self) {
    return !gpu_finish() && fetch(self, false);
}

void trial_reset(trial *self) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (has_bit(self->formula.writes, operand)) {
            transfer(&self->buffers[operand], self->buffers[operand].image, TO_CALL);
        }
    }
}

double trial_reference_microseconds(const trial *self) {
    return self->reference_microseconds;
}
