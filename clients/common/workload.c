#include "workload.h"

#include "gpu.h"
#include "region.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    POOL_SIZE = 262139, /* a prime, so that no leading dimension falls in step with it */
    RUN_LENGTH = 8,     /* a sample is up to this many rows of one column, read in one transfer */
    LEAST_RUNS = 6,
    MOST_RUNS = 96,
    TERM_BUDGET = 1 << 21 /* of products, for the host to sum */
};

/* The diagonal of a triangular operand, and the flag of rotm. Repeated calls in place then stay in range. */
static const number diagonal_value = {-1, 0};

typedef struct {
    region memory;
    size_t capacity;
    element_type type;
    data_kind data;
    double scale;
    number *pool;
    size_t filled_bytes; /* from the start, that repeat the pool */
    int64_t offset;      /* elements before the first copy */
    int64_t pitch;       /* elements from one copy to the next */
    region *arrays;      /* a pointer array for each copy */
} store;

typedef struct {
    element_place at;
    int64_t copy, length;
    bool is_known;
    expectation expected[RUN_LENGTH];
} sample_run;

struct workload {
    workload_spec spec;
    formula formula;
    store stores[OPERAND_COUNT][WORKLOAD_MAX_LIBRARIES]; /* an input has only the first */
    scalar_bits scalars;
    sample_run *runs;
    int64_t run_count;
};

/* What the reference reads: one copy, and of a solution the row or the column that it needed last. */
typedef struct {
    const workload *workload;
    int output, library;
    int64_t copy;
    int64_t line;
    char *line_bits;
} reading;

workload *workload_create(void) {
    return host_allocate(1, sizeof(workload));
}

static void unload(workload *self) {
    for (int i = 0; i < OPERAND_COUNT * WORKLOAD_MAX_LIBRARIES; i++) {
        store *x = &self->stores[i / WORKLOAD_MAX_LIBRARIES][i % WORKLOAD_MAX_LIBRARIES];
        for (int64_t copy = 0; x->arrays && copy < self->spec.copies; copy++) {
            region_free(x->arrays[copy]);
        }
        free(x->arrays);
        x->arrays = NULL;
    }
    free(self->runs);
    self->runs = NULL;
    self->run_count = 0;
}

static void release(store *x) {
    region_free(x->memory);
    free(x->pool);
    *x = (store){0};
}

void workload_destroy(workload *self) {
    unload(self);
    for (int i = 0; i < OPERAND_COUNT * WORKLOAD_MAX_LIBRARIES; i++) {
        release(&self->stores[i / WORKLOAD_MAX_LIBRARIES][i % WORKLOAD_MAX_LIBRARIES]);
    }
    free(self);
}

static size_t used_bytes(const workload *self, const store *x) {
    return (size_t)(x->offset + x->pitch * self->spec.copies) * elements[x->type].bytes;
}

static int64_t first_index(const workload *self, int operand, int64_t copy, int64_t batch) {
    const operand_shape *s = &self->formula.shapes[operand];
    const store *x = &self->stores[operand][0];
    return x->offset + copy * x->pitch + (s->stride < 0 ? shape_origin(s) : 0) + batch * s->stride;
}

/* Where an element is in its store. */
static int64_t index_of(const workload *self, int64_t copy, element_place at) {
    const operand_shape *s = &self->formula.shapes[at.operand];
    location place = shape_locate(s, at.row, at.column);
    return first_index(self, at.operand, copy, at.batch) + place.run * imaxabs(s->ld) + place.place;
}

static char *first_address(const workload *self, int operand, int library, int64_t copy) {
    const store *x = &self->stores[operand][library];
    return x->memory.start + (size_t)first_index(self, operand, copy, 0) * elements[x->type].bytes;
}

static void repeat_pool(workload *self, int operand, int library) {
    store *x = &self->stores[operand][library];
    size_t size = elements[x->type].bytes;
    if (!x->pool) {
        x->pool = host_allocate(POOL_SIZE, sizeof *x->pool);
        uint64_t random = (uint64_t)operand << 32;
        for (size_t i = 0; i < POOL_SIZE; i++) {
            x->pool[i] = number_product(element_random(x->type, x->data, &random), (number){x->scale, 0});
        }
    }
    size_t period = POOL_SIZE * size;
    size_t wanted = used_bytes(self, x);
    if (x->filled_bytes < wanted && x->filled_bytes < period) {
        x->filled_bytes = period < x->capacity ? period : x->capacity;
        char *bits = host_allocate(x->filled_bytes, 1);
        for (size_t i = 0; i < x->filled_bytes / size; i++) {
            element_write(x->type, bits + i * size, x->pool[i]);
        }
        region_write(x->memory, 0, bits, x->filled_bytes);
        free(bits);
    }
    while (x->filled_bytes < wanted) {
        size_t done = x->filled_bytes / POOL_SIZE / size * period;
        size_t more = done < wanted - done ? done : wanted - done;
        region_repeat(x->memory, done, more);
        x->filled_bytes = done + more;
    }
}

static bool has_fixed_diagonal(const formula *f, int operand) {
    return f->shapes[operand].is_triangular || (f->kind == FORMULA_ROTM && operand == OPERAND_C);
}

static void require_copy(rocblas_status status) {
    if (status != rocblas_status_success) {
        die("cannot copy a strided vector: %s", rocblas_status_to_string(status));
    }
}

static void write_diagonal(workload *self, int operand) {
    store *x = &self->stores[operand][0];
    const operand_shape *s = &self->formula.shapes[operand];
    size_t size = elements[x->type].bytes;
    int64_t count = shape_extent(s) ? s->columns : 0;
    char *bits = host_allocate((size_t)count, size);
    for (int64_t i = 0; i < count; i++) {
        element_write(x->type, bits + (size_t)i * size, diagonal_value);
    }
    /* A packed diagonal has no fixed stride. */
    int64_t at_once = s->storage == STORAGE_PACKED ? 1 : count;
    int64_t step = at_once == 1 ? 1 : s->ld + (s->storage == STORAGE_FULL);
    for (int64_t problem = 0; problem < self->spec.copies * s->batches; problem++) {
        for (int64_t i = 0; i < count; i += at_once) {
            int64_t index = index_of(self, problem / s->batches, (element_place){operand, problem % s->batches, i, i});
            require_copy(
                rocblas_set_vector_64(at_once, (int64_t)size, bits, 1, x->memory.start + (size_t)index * size, step));
        }
    }
    free(bits);
    x->filled_bytes = 0;
}

int64_t workload_pitch(const operand_shape *shape) {
    return croc_max(croc_ceil(shape_span(shape), WORKLOAD_ALIGNMENT), 1) * WORKLOAD_ALIGNMENT;
}

static void load_store(workload *self, int operand, int library) {
    const workload_spec *spec = &self->spec;
    const formula *f = &self->formula;
    const operand_shape *s = &f->shapes[operand];
    store *x = &self->stores[operand][library];
    data_kind data = f->kind == FORMULA_ROTMG ? DATA_INTEGERS : spec->data;
    double scale = s->is_triangular ? shape_off_diagonal_scale(s) : 1;
    if (x->type != s->type || x->data != data || x->scale != scale) {
        free(x->pool);
        *x = (store){.memory = x->memory, .capacity = x->capacity, .type = s->type, .data = data, .scale = scale};
    }
    x->offset = spec->offsets[operand];
    x->pitch = workload_pitch(s);
    if (x->capacity < used_bytes(self, x) || x->memory.is_host != (s->residence == ON_HOST)) {
        region_free(x->memory);
        x->capacity = used_bytes(self, x);
        x->memory = region_allocate(x->capacity, s->residence == ON_HOST);
        x->filled_bytes = 0;
    }
    if (has_bit(f->writes, operand)) {
        x->filled_bytes = 0;
    } else if (!spec->is_blank) {
        repeat_pool(self, operand, library);
        if (has_fixed_diagonal(f, operand)) {
            write_diagonal(self, operand);
        }
    }
    if (spec->problem.form == FORM_BATCHED && operand != OPERAND_RESULT) {
        x->arrays = host_allocate((size_t)spec->copies, sizeof *x->arrays);
        for (int64_t copy = 0; copy < spec->copies; copy++) {
            x->arrays[copy] = region_of_pointers(s, first_address(self, operand, library, copy), false);
        }
    }
}

void workload_load(workload *self, const workload_spec *spec) {
    unload(self);
    self->spec = *spec;
    self->formula = formula_of(&spec->problem);
    self->scalars = problem_scalar_bits(&spec->problem);
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        int libraries =
            has_bit(self->formula.writes, operand) ? spec->libraries : formula_owns(&self->formula, operand);
        for (int library = 0; library < WORKLOAD_MAX_LIBRARIES; library++) {
            if (library < libraries) {
                load_store(self, operand, library);
            } else {
                release(&self->stores[operand][library]);
            }
        }
    }
}

void workload_reset(workload *self, int library) {
    for (int operand = 0; operand < OPERAND_COUNT && !self->spec.is_blank; operand++) {
        store *x = &self->stores[operand][library];
        if (has_bit(self->formula.writes & self->formula.reads, operand)) {
            repeat_pool(self, operand, library);
            x->filled_bytes = 0;
        } else if (has_bit(self->formula.writes, operand)) {
            region_fill(x->memory, element_poison(x->type), used_bytes(self, x));
        }
    }
}

bool workload_accumulates(const workload *self) {
    return (self->formula.reads & self->formula.writes) != 0;
}

rocblas_pointer_mode workload_pointer_mode(const workload *self) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (self->formula.shapes[operand].residence == BY_POINTER_MODE) {
            return rocblas_pointer_mode_device;
        }
    }
    return rocblas_pointer_mode_host;
}

blas_pointers workload_pointers(const workload *self, int library, int64_t copy) {
    const formula *f = &self->formula;
    blas_pointers pointers = {.alpha = &self->scalars.alpha, .beta = &self->scalars.beta};
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        int owner = f->is_in_place && operand == f->aliased ? OPERAND_D : operand;
        int own_library = has_bit(f->writes, owner) ? library : 0;
        const store *x = &self->stores[owner][own_library];
        if (x->memory.start) {
            pointers.operands[operand] =
                x->arrays ? x->arrays[copy].start : first_address(self, owner, own_library, copy);
        }
    }
    return pointers;
}

static number solved(reading *from, int64_t batch, int64_t row, int64_t column) {
    const workload *self = from->workload;
    const operand_shape *s = &self->formula.shapes[from->output];
    bool is_row = self->formula.terms[0].left.operand == UNKNOWN;
    bool is_vector = s->storage == STORAGE_VECTOR;
    size_t size = elements[s->type].bytes;
    int64_t count = is_row ? s->columns : s->rows;
    int64_t start = first_index(self, from->output, from->copy, batch) + (is_row ? row : column * s->ld);
    if (!from->line_bits || from->line != start) {
        free(from->line_bits);
        from->line_bits = host_allocate((size_t)count, size);
        from->line = start;
        const char *device = self->stores[from->output][from->library].memory.start + (size_t)start * size;
        int64_t step = is_row || is_vector ? imaxabs(s->ld) : 1;
        require_copy(rocblas_get_vector_64(count, (int64_t)size, device, step, from->line_bits, 1));
    }
    location place = shape_locate(s, row, column);
    return element_read(s->type, from->line_bits + (size_t)(is_row || is_vector ? place.run : place.place) * size);
}

static pool_place pooled(void *source, int operand, int64_t batch, int64_t row, int64_t column) {
    const reading *from = source;
    const workload *self = from->workload;
    const store *x = &self->stores[operand][has_bit(self->formula.writes, operand) ? from->library : 0];
    return (pool_place){x->pool, index_of(self, from->copy, (element_place){operand, batch, row, column}) % POOL_SIZE};
}

static number stored(void *source, int operand, int64_t batch, int64_t row, int64_t column) {
    reading *from = source;
    if (operand == UNKNOWN) {
        return solved(from, batch, row, column);
    }
    if (row == column && has_fixed_diagonal(&from->workload->formula, operand)) {
        return diagonal_value;
    }
    const pool_place at = pooled(source, operand, batch, row, column);
    return at.pool[at.index];
}

/* The most terms that the host sums for one element. */
static int64_t depth_of(const formula *f) {
    int64_t depth = has_bit(f->writes, OPERAND_RESULT) ? f->shapes[OPERAND_X].rows : 0;
    for (const term *t = f->terms; t < f->terms + f->term_count; t++) {
        if (is_present(t->right)) {
            const operand_shape *right = &f->shapes[t->right.operand];
            depth += t->right.operation == rocblas_operation_none ? right->rows : right->columns;
        }
    }
    return croc_min(depth, POOL_SIZE);
}

/* Copy 0 gives its four corners and random places, and every other copy one random place. */
static void choose_samples(workload *self, int output) {
    const operand_shape *s = &self->formula.shapes[output];
    int64_t length = s->storage == STORAGE_VECTOR && s->ld != 1 ? 1 : RUN_LENGTH;
    int64_t affordable = self->spec.takes_few_samples ? 0 : TERM_BUDGET / length / (depth_of(&self->formula) + 1);
    int64_t of_first = croc_min(croc_min(croc_max(affordable, LEAST_RUNS), MOST_RUNS), 4 * shape_span(s));
    uint64_t random = 1;
    for (int64_t i = 0; of_first && i < of_first + self->spec.copies - 1; i++) {
        element_place at = {.operand = output};
        at.column = i < 4 ? i / 2 * (s->columns - 1) : (int64_t)(random_next(&random) % (uint64_t)s->columns);
        at.batch = i < 4 ? i / 2 * (s->batches - 1) : (int64_t)(random_next(&random) % (uint64_t)s->batches);
        row_range rows = shape_rows(s, at.column);
        int64_t taken = croc_min(length, rows.end - rows.first);
        int64_t room = rows.end - rows.first - taken;
        at.row = rows.first + (i < 4 ? i % 2 * room : (int64_t)(random_next(&random) % (uint64_t)(room + 1)));
        self->runs = host_grow(self->runs, (size_t)self->run_count, sizeof *self->runs);
        self->runs[self->run_count++] = (sample_run){at, croc_max(i - of_first + 1, 0), taken, .is_known = false};
    }
}

static void check_run(const workload *self, sample_run *run, reading *from, double slack, tally *results) {
    const formula *f = &self->formula;
    element_place at = run->at;
    const store *x = &self->stores[at.operand][from->library];
    size_t size = elements[x->type].bytes;
    number bits[RUN_LENGTH];
    region_read(x->memory, (size_t)index_of(self, run->copy, at) * size, bits, (size_t)run->length * size);
    from->copy = run->copy;
    from->output = at.operand;
    const reference oracle = {f, stored, from, POOL_SIZE, pooled, .batch = at.batch};
    bool is_exact = self->spec.is_exact || elements[x->type].encoding == ENCODING_INTEGER;
    for (int64_t i = 0; i < run->length; i++, at.row++) {
        expectation *expected = &run->expected[i];
        if (!run->is_known) {
            *expected = reference_expect(&oracle, at.operand, at.row, at.column);
        }
        double bound = reference_bound(f, at.operand, expected) +
                       slack * element_roundoff(x->type) * expected->magnitude / sqrt((double)expected->terms + 1);
        tally_add(results, at, element_read(x->type, (char *)bits + (size_t)i * size),
                  is_exact ? element_round(x->type, expected->exact) : expected->exact, is_exact ? 0 : bound);
    }
    run->is_known = !formula_solves(f);
}

trial_verdict workload_check(workload *self, int library, int64_t copies, double slack) {
    bool is_first = !self->runs;
    for (int operand = 0; operand < OPERAND_COUNT && is_first; operand++) {
        if (has_bit(self->formula.writes, operand)) {
            choose_samples(self, operand);
        }
    }
    tally results = {0};
    reading from = {.workload = self, .library = library};
    for (int64_t i = 0; i < self->run_count; i++) {
        if (self->runs[i].copy < copies) {
            check_run(self, &self->runs[i], &from, slack, &results);
        }
    }
    free(from.line_bits);
    return tally_verdict(&results);
}

double workload_footprint(const blas_problem *problem) {
    formula f = formula_of(problem);
    double bytes = 0;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        const operand_shape *s = &f.shapes[operand];
        run_layout runs = shape_runs(s);
        if (formula_owns(&f, operand)) {
            bytes += (double)runs.count * (double)runs.length * (double)s->batches * (double)elements[s->type].bytes;
        }
    }
    return bytes;
}
