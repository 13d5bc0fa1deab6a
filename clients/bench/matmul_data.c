#include "matmul_data.h"

#include "support.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* So many elements of any type fill whole bytes. */
enum { PERIOD = 4 * MATMUL_POOL_SIZE, E8M0_BIAS = 127 };

/* From OCP's Microscaling Formats, 1.0. These types have no infinity and no NaN. */
static const struct {
    int mantissa_bits, bias;
} packed_formats[TYPE_COUNT] = {[TYPE_F6] = {3, 1}, [TYPE_BF6] = {2, 3}, [TYPE_F4] = {1, 1}};

static unsigned sign_of(int type) {
    return 1U << (matmul_types[type].bits - 1);
}

static double packed_magnitude(int type, unsigned code) {
    unsigned one = 1U << packed_formats[type].mantissa_bits;
    int exponent = (int)(code / one);
    return ldexp(exponent ? one + code % one : code,
                 (exponent ? exponent : 1) - packed_formats[type].bias - packed_formats[type].mantissa_bits);
}

/* The code of the nearest magnitude. */
static unsigned packed_code(int type, double value) {
    unsigned code = 0;
    while (code + 1 < sign_of(type) &&
           2 * fabs(value) > packed_magnitude(type, code) + packed_magnitude(type, code + 1)) {
        code++;
    }
    return code;
}

static void write_element(int type, unsigned char *bits, size_t index, double value) {
    size_t place = index * (size_t)matmul_types[type].bits;
    unsigned char *at = bits + place / CHAR_BIT;
    if (type < NO_TYPE) {
        element_write((element_type)type, at, (number){value, 0});
    } else if (type == TYPE_E8M0) {
        *at = (unsigned char)(E8M0_BIAS + ilogb(value));
    } else {
        unsigned shifted = (packed_code(type, value) | (value < 0 ? sign_of(type) : 0)) << place % CHAR_BIT;
        at[0] |= (unsigned char)shifted;
        at[1] |= (unsigned char)(shifted >> CHAR_BIT);
    }
}

/* Scales differ enough for a misplaced one to show, and keep results in range. */
static double random_scale(int type, uint64_t *random) {
    uint64_t bits = random_next(random);
    if (type == TYPE_E8M0) {
        return ldexp(1, (int)(bits % 3) - 1);
    }
    return type == I32 ? (double)(1 + bits % 2) : 0.5 + (double)(bits % 256) / 256;
}

static double random_value(int buffer, int type, data_kind data, uint64_t *random) {
    if (buffer == BUFFER_ALPHAS || (buffer >= BUFFER_SCALE_A && buffer <= BUFFER_SCALE_AUX)) {
        return random_scale(type, random);
    }
    if (type < NO_TYPE) {
        return element_random((element_type)type, data, random).re;
    }
    double value = element_random(F32, data, random).re;
    return copysign(packed_magnitude(type, packed_code(type, value)), value);
}

static size_t bytes_of(const matmul_buffer *buffer, int64_t count) {
    return ((size_t)count * (size_t)matmul_types[buffer->type].bits + CHAR_BIT - 1) / CHAR_BIT;
}

static void repeat(region memory, size_t done, size_t wanted) {
    for (; done && done < wanted; done *= 2) {
        region_repeat(memory, done, done < wanted - done ? done : wanted - done);
    }
}

static void fill(const matmul_data *self, int buffer, region memory) {
    const matmul_buffer *x = &self->problem.buffers[buffer];
    int64_t span = buffer_span(x, self->problem.gemm.batch_count);
    int64_t count = croc_min(span, matmul_types[x->type].bits % CHAR_BIT ? PERIOD : MATMUL_POOL_SIZE);
    unsigned char *bits = host_allocate(bytes_of(x, count) + 1, 1);
    for (int64_t i = 0; i < count; i++) {
        write_element(x->type, bits, (size_t)i, matmul_input(self, buffer, i));
    }
    region_write(memory, 0, bits, bytes_of(x, count));
    free(bits);
    size_t pitch = self->stores[buffer].pitch;
    repeat(memory, bytes_of(x, count), pitch);
    repeat(memory, pitch, pitch * (size_t)self->copies);
}

matmul_data matmul_data_create(const matmul_problem *problem, const workload_spec *spec) {
    matmul_data self = {*problem, spec->copies, .is_blank = spec->is_blank};
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const matmul_buffer *x = &problem->buffers[buffer];
        int64_t span = buffer_span(x, problem->gemm.batch_count);
        size_t pitch = (size_t)croc_round_up(croc_max((int64_t)bytes_of(x, span), 1), WORKLOAD_ALIGNMENT);
        self.stores[buffer].pitch = pitch;
        for (int library = 0; library < (x->is_written ? spec->libraries : x->is_read); library++) {
            self.stores[buffer].memory[library] = region_allocate(pitch * (size_t)spec->copies, false);
        }
        if (!x->is_read || spec->is_blank) {
            continue;
        }
        double *pool = self.stores[buffer].pool = host_allocate(MATMUL_POOL_SIZE, sizeof *pool);
        uint64_t random = (uint64_t)buffer << 32;
        for (int64_t i = 0; i < span && i < MATMUL_POOL_SIZE; i++) {
            pool[i] = random_value(buffer, x->type, spec->data, &random);
        }
        if (!x->is_written) {
            fill(&self, buffer, self.stores[buffer].memory[0]);
        }
    }
    return self;
}

void matmul_data_destroy(matmul_data *self) {
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        for (int library = 0; library < WORKLOAD_MAX_LIBRARIES; library++) {
            region_free(self->stores[buffer].memory[library]);
        }
        free(self->stores[buffer].pool);
    }
    memset(self, 0, sizeof *self);
}

void matmul_data_reset(const matmul_data *self, int library) {
    for (int buffer = 0; buffer < BUFFER_COUNT && !self->is_blank; buffer++) {
        const matmul_buffer *x = &self->problem.buffers[buffer];
        region memory = self->stores[buffer].memory[library];
        if (x->is_written && x->is_read) {
            fill(self, buffer, memory);
        } else if (x->is_written) {
            region_fill(memory, element_poison((element_type)x->type),
                        self->stores[buffer].pitch * (size_t)self->copies);
        }
    }
}

matmul_pointers matmul_data_pointers(const matmul_data *self, int library, int64_t copy) {
    const matmul_buffer *x = self->problem.buffers;
    matmul_pointers pointers = {{NULL}};
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        char *start = self->stores[buffer].memory[x[buffer].is_written ? library : 0].start;
        pointers.buffers[buffer] = start ? start + (size_t)copy * self->stores[buffer].pitch : NULL;
    }
    const matmul_buffer *c = &x[OPERAND_C];
    const matmul_buffer *d = &x[OPERAND_D];
    if (!c->is_read && c->type == d->type && c->ld == d->ld && c->stride == d->stride) {
        pointers.buffers[OPERAND_C] = pointers.buffers[OPERAND_D];
    }
    return pointers;
}

void matmul_output(const matmul_data *self, int library, int64_t copy, int buffer, int64_t first, int64_t count,
                   double values[]) {
    element_type type = (element_type)self->problem.buffers[buffer].type;
    size_t size = elements[type].bytes;
    char *bits = host_allocate((size_t)count, size);
    region_read(self->stores[buffer].memory[library], (size_t)copy * self->stores[buffer].pitch + (size_t)first * size,
                bits, (size_t)count * size);
    for (int64_t i = 0; i < count; i++) {
        values[i] = element_read(type, bits + (size_t)i * size).re;
    }
    free(bits);
}

double matmul_footprint(const matmul_problem *problem) {
    double bytes = 0;
    for (const matmul_buffer *x = problem->buffers; x < problem->buffers + BUFFER_COUNT; x++) {
        double batches = x->stride ? (double)problem->gemm.batch_count : 1;
        bytes += is_used(x) * (double)x->rows * (double)x->columns * batches * matmul_types[x->type].bits / CHAR_BIT;
    }
    return bytes;
}
