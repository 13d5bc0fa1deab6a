/* What an atomic instruction stores, in any address space. */
#include "memory.h"

#include <math.h>

typedef enum {
    SWAP,
    COMPARE_SWAP,
    ADD,
    SUBTRACT,
    SUBTRACT_FROM,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    MASKED_OR,
    INCREMENT,
    DECREMENT,
    SUBTRACT_TO_ZERO,
    SUBTRACT_IF_ENOUGH
} atomic_op;

bool sim_atomic_named(const char *name, uint8_t *atomic) {
    static const struct {
        const char *name;
        atomic_op op;
    } names[] = {{"swap", SWAP},
                 {"wrxchg", SWAP},
                 {"storexchg", SWAP},
                 {"cmpswap", COMPARE_SWAP},
                 {"cmpst", COMPARE_SWAP},
                 {"cmpstore", COMPARE_SWAP},
                 {"add", ADD},
                 {"pk_add", ADD},
                 {"sub", SUBTRACT},
                 {"rsub", SUBTRACT_FROM},
                 {"min", MINIMUM},
                 {"smin", MINIMUM},
                 {"umin", MINIMUM},
                 {"fmin", MINIMUM},
                 {"max", MAXIMUM},
                 {"smax", MAXIMUM},
                 {"umax", MAXIMUM},
                 {"fmax", MAXIMUM},
                 {"and", AND},
                 {"or", OR},
                 {"xor", XOR},
                 {"mskor", MASKED_OR},
                 {"inc", INCREMENT},
                 {"dec", DECREMENT},
                 {"csub", SUBTRACT_TO_ZERO},
                 {"sub_clamp", SUBTRACT_TO_ZERO},
                 {"cond_sub", SUBTRACT_IF_ENOUGH}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i].name) == 0) {
            *atomic = (uint8_t)names[i].op;
            return true;
        }
    }
    return false;
}

bool sim_atomic_compares(uint8_t atomic) {
    return atomic == COMPARE_SWAP;
}

static double combine(atomic_op op, double old, double data) {
    return op == ADD ? old + data : op == MINIMUM ? fmin(old, data) : fmax(old, data);
}

static uint64_t apply_float(const sim_memory_part *part, uint64_t old, uint64_t data) {
    if (part->type == TYPE_F64) {
        return double_bits(combine(part->atomic, as_double(old), as_double(data)));
    }
    if (part->type == TYPE_F32) {
        return float_bits((float)combine(part->atomic, as_float((uint32_t)old), as_float((uint32_t)data)));
    }
    uint32_t sums = 0;
    for (uint32_t shift = 0; shift < 32; shift += 16) {
        uint32_t a = (uint32_t)(old >> shift), b = (uint32_t)(data >> shift);
        sums |= (part->type == TYPE_F16 ? to_half(from_half(a) + from_half(b))
                                        : to_bfloat(as_float(a << 16) + as_float(b << 16)))
                << shift;
    }
    return sums;
}

uint64_t sim_apply_atomic(const sim_memory_part *part, uint64_t old, uint64_t data, uint64_t other) {
    if (sim_types[part->type].is_float) {
        return apply_float(part, old, data);
    }
    uint64_t sign = (uint64_t)sim_types[part->type].is_signed << (8 * part->bytes - 1);
    switch (part->atomic) {
    case SWAP:
        return data;
    case COMPARE_SWAP:
        return old == other ? data : old;
    case ADD:
        return old + data;
    case SUBTRACT:
        return old - data;
    case SUBTRACT_FROM:
        return data - old;
    case MINIMUM:
        return (data ^ sign) < (old ^ sign) ? data : old;
    case MAXIMUM:
        return (data ^ sign) > (old ^ sign) ? data : old;
    case AND:
        return old & data;
    case OR:
        return old | data;
    case XOR:
        return old ^ data;
    case MASKED_OR:
        return (old & ~data) | other;
    case INCREMENT:
        return old >= data ? 0 : old + 1;
    case DECREMENT:
        return old == 0 || old > data ? data : old - 1;
    case SUBTRACT_TO_ZERO:
        return old >= data ? old - data : 0;
    default:
        return old >= data ? old - data : old;
    }
}
