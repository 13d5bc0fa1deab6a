/* The vector unit's integer ops. */
#include "bits.h"
#include "vector.h"

/* For 16-bit shifts, whose count has four bits. */
SIM_INLINE uint32_t count_mask(const sim_inputs *inputs) {
    return sim_types[inputs->part->type].bits - 1U;
}

SIM_INLINE uint32_t extract_signed(int32_t value, uint32_t offset, uint32_t width) {
    return all_if(width != 0) & (uint32_t)((int32_t)((uint32_t)(value >> offset) << (-width & 31)) >> (-width & 31));
}

SIM_INLINE uint32_t align(uint32_t high, uint32_t low, uint32_t shift) {
    return low >> shift | high << 1 << (31 - shift);
}

SIM_INLINE void bitwise(const sim_inputs *inputs, sim_row *restrict d) {
    const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
    uint32_t lanes = inputs->lanes, counts = count_mask(inputs);
    switch (inputs->part->op) {
    case OP_MOV:
        EACH_LANE(d->u[l] = a->u[l])
        break;
    case OP_NOT:
        EACH_LANE(d->u[l] = ~a->u[l])
        break;
    case OP_AND:
        EACH_LANE(d->u[l] = a->u[l] & b->u[l])
        break;
    case OP_OR:
        EACH_LANE(d->u[l] = a->u[l] | b->u[l])
        break;
    case OP_XOR:
        EACH_LANE(d->u[l] = a->u[l] ^ b->u[l])
        break;
    case OP_XNOR:
        EACH_LANE(d->u[l] = ~(a->u[l] ^ b->u[l]))
        break;
    case OP_OR3:
        EACH_LANE(d->u[l] = a->u[l] | b->u[l] | c->u[l])
        break;
    case OP_XOR3:
        EACH_LANE(d->u[l] = a->u[l] ^ b->u[l] ^ c->u[l])
        break;
    case OP_AND_OR:
        EACH_LANE(d->u[l] = (a->u[l] & b->u[l]) | c->u[l])
        break;
    case OP_INSERT:
        EACH_LANE(d->u[l] = (a->u[l] & b->u[l]) | (~a->u[l] & c->u[l]))
        break;
    case OP_SELECT:
        EACH_LANE(d->u[l] = (c->u[l] & b->u[l]) | (~c->u[l] & a->u[l]))
        break;
    case OP_SHIFT_LEFT:
        EACH_LANE(d->u[l] = b->u[l] << (a->u[l] & counts))
        break;
    case OP_SHIFT_RIGHT:
        EACH_LANE(d->u[l] = b->u[l] >> (a->u[l] & counts))
        break;
    case OP_SHIFT_SIGNED:
        EACH_LANE(d->i[l] = b->i[l] >> (a->u[l] & counts))
        break;
    case OP_SHIFT_OR:
        EACH_LANE(d->u[l] = a->u[l] << (b->u[l] & 31) | c->u[l])
        break;
    case OP_SHIFT_ADD:
        EACH_LANE(d->u[l] = (a->u[l] << (b->u[l] & 31)) + c->u[l])
        break;
    case OP_ADD_SHIFT:
        EACH_LANE(d->u[l] = (a->u[l] + b->u[l]) << (c->u[l] & 31))
        break;
    case OP_EXTRACT:
        EACH_LANE(d->u[l] = a->u[l] >> (b->u[l] & 31) & ~(UINT32_MAX << (c->u[l] & 31)))
        break;
    case OP_EXTRACT_SIGNED:
        EACH_LANE(d->u[l] = extract_signed(a->i[l], b->u[l] & 31, c->u[l] & 31))
        break;
    case OP_MASK:
        EACH_LANE(d->u[l] = ~(UINT32_MAX << (a->u[l] & 31)) << (b->u[l] & 31))
        break;
    case OP_ALIGN_BITS:
        EACH_LANE(d->u[l] = align(a->u[l], b->u[l], c->u[l] & 31))
        break;
    case OP_ALIGN_BYTES:
        EACH_LANE(d->u[l] = align(a->u[l], b->u[l], (c->u[l] & 3) * 8))
        break;
    default:
        EACH_LANE(d->u[l] = (a->u[l] & 0xffff) | b->u[l] << 16)
    }
}

SIM_INLINE uint32_t permute_byte(uint32_t high, uint32_t low, uint32_t selectors, uint32_t place) {
    uint32_t selector = selectors >> place & 0xff;
    uint32_t byte = pick(selector & 4, high, low) >> (selector & 3) * 8;
    uint32_t sign = all_if(pick(selector & 2, high, low) >> ((selector & 1) * 16 + 15) & 1);
    return (pick(selector < 8, byte, pick(selector < 12, sign, all_if(selector > 12))) & 0xff) << place;
}

SIM_INLINE uint32_t permute(uint32_t high, uint32_t low, uint32_t selectors) {
    return permute_byte(high, low, selectors, 0) | permute_byte(high, low, selectors, 8) |
           permute_byte(high, low, selectors, 16) | permute_byte(high, low, selectors, 24);
}

SIM_INLINE uint32_t element(uint32_t word, uint32_t shift, uint32_t bits, bool is_signed) {
    uint32_t sign = (uint32_t)is_signed << (bits - 1);
    return ((word >> shift & ((1U << bits) - 1)) ^ sign) - sign;
}

static void saturating_dot(const sim_inputs *inputs, sim_row *d) {
    uint32_t lanes = inputs->lanes, argument = inputs->part->argument, bits = argument & 31;
    bool is_signed = sim_types[inputs->part->type].is_signed;
    int64_t least = is_signed ? INT32_MIN : 0, most = is_signed ? INT32_MAX : UINT32_MAX;
    for (uint32_t l = 0; l < lanes; l++) {
        int64_t sum = is_signed ? inputs->words[2]->i[l] : (int64_t)inputs->words[2]->u[l];
        for (uint32_t shift = 0; shift < 32; shift += bits) {
            sum += (int64_t)(int32_t)element(inputs->words[0]->u[l], shift, bits, argument & DOT_SIGNED_A) *
                   (int32_t)element(inputs->words[1]->u[l], shift, bits, argument & DOT_SIGNED_B);
        }
        d->u[l] = (uint32_t)(sum < least ? least : sum > most ? most : sum);
    }
}

SIM_INLINE void dot(const sim_inputs *inputs, sim_row *restrict d) {
    const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
    uint32_t lanes = inputs->lanes, argument = inputs->part->argument, bits = argument & 31;
    if (inputs->part->clamp) {
        saturating_dot(inputs, d);
        return;
    }
    EACH_LANE(d->u[l] = c->u[l])
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        EACH_LANE(d->u[l] += element(a->u[l], shift, bits, argument & DOT_SIGNED_A) *
                             element(b->u[l], shift, bits, argument & DOT_SIGNED_B))
    }
}

SIM_INLINE void truth_table(const sim_inputs *inputs, sim_row *restrict d) {
    const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
    uint32_t lanes = inputs->lanes;
    EACH_LANE(d->u[l] = 0)
    for (uint32_t row = 0; row < 8; row++) {
        if (inputs->part->argument >> row & 1) {
            EACH_LANE(d->u[l] |=
                      (a->u[l] ^ all_if(!(row & 4))) & (b->u[l] ^ all_if(!(row & 2))) & (c->u[l] ^ all_if(!(row & 1))))
        }
    }
}

SIM_INLINE void arithmetic(const sim_inputs *inputs, sim_row *restrict d, sim_row *restrict flags) {
    const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
    uint32_t lanes = inputs->lanes, predicate = inputs->part->argument, saturates = all_if(inputs->part->clamp);
    switch (inputs->part->op) {
    case OP_ADD:
        EACH_LANE(d->u[l] = a->u[l] + b->u[l])
        break;
    case OP_SUBTRACT:
        EACH_LANE(d->u[l] = a->u[l] - b->u[l])
        break;
    case OP_ADD3:
        EACH_LANE(d->u[l] = a->u[l] + b->u[l] + c->u[l])
        break;
    case OP_XOR_ADD:
        EACH_LANE(d->u[l] = (a->u[l] ^ b->u[l]) + c->u[l])
        break;
    case OP_MULTIPLY:
        EACH_LANE(d->u[l] = a->u[l] * b->u[l])
        break;
    case OP_MULTIPLY_ADD:
        EACH_LANE(d->u[l] = a->u[l] * b->u[l] + c->u[l])
        break;
    case OP_MULTIPLY_HIGH:
        EACH_LANE(d->u[l] = (uint32_t)((uint64_t)a->u[l] * b->u[l] >> 32))
        break;
    case OP_MULTIPLY_HIGH_SIGNED:
        EACH_LANE(d->i[l] = (int32_t)((int64_t)a->i[l] * b->i[l] >> 32))
        break;
    case OP_ADD_CARRY:
        EACH_LANE(uint32_t sum = a->u[l] + b->u[l] - c->u[l];
                  flags->u[l] = all_if(sum < a->u[l]) | (all_if(sum == a->u[l]) & c->u[l]);
                  d->u[l] = sum | (flags->u[l] & saturates))
        break;
    case OP_SUBTRACT_BORROW:
        EACH_LANE(flags->u[l] = all_if(a->u[l] < b->u[l]) | (all_if(a->u[l] == b->u[l]) & c->u[l]);
                  d->u[l] = (a->u[l] - b->u[l] + c->u[l]) & ~(flags->u[l] & saturates))
        break;
    case OP_MINIMUM:
        EACH_LANE(d->u[l] = pick(a->u[l] < b->u[l], a->u[l], b->u[l]))
        break;
    case OP_MAXIMUM:
        EACH_LANE(d->u[l] = pick(a->u[l] > b->u[l], a->u[l], b->u[l]))
        break;
    case OP_MINIMUM_SIGNED:
        EACH_LANE(d->u[l] = pick(a->i[l] < b->i[l], a->u[l], b->u[l]))
        break;
    case OP_MAXIMUM_SIGNED:
        EACH_LANE(d->u[l] = pick(a->i[l] > b->i[l], a->u[l], b->u[l]))
        break;
    case OP_COMPARE:
        EACH_LANE(flags->u[l] = predicate & sim_relation(a->u[l] < b->u[l], a->u[l] == b->u[l], b->u[l] < a->u[l]))
        break;
    case OP_COMPARE_SIGNED:
        EACH_LANE(flags->u[l] = predicate & sim_relation(a->i[l] < b->i[l], a->i[l] == b->i[l], b->i[l] < a->i[l]))
        break;
    case OP_DOT:
        dot(inputs, d);
        break;
    case OP_PERMUTE:
        EACH_LANE(d->u[l] = permute(a->u[l], b->u[l], c->u[l]))
        break;
    default:
        truth_table(inputs, d);
    }
}

static uint32_t differences(uint32_t a, uint32_t b, uint32_t bits, bool skips_zeros) {
    uint32_t sum = 0, mask = (uint32_t)low_bits(bits);
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        uint32_t x = a >> shift & mask, y = b >> shift & mask;
        sum += skips_zeros && !y ? 0 : x > y ? x - y : y - x;
    }
    return sum;
}

/* Saturates two values to `bits` each, and packs them. */
static uint32_t pack_saturated(int64_t low, int64_t high, uint32_t bits, bool is_signed) {
    int64_t most = (int64_t)low_bits(bits - is_signed), least = is_signed ? ~most : 0;
    low = low < least ? least : low > most ? most : low;
    high = high < least ? least : high > most ? most : high;
    return (uint32_t)(((uint64_t)low & low_bits(bits)) | ((uint64_t)high & low_bits(bits)) << bits);
}

static uint32_t rare(const sim_vector_part *part, uint32_t a, uint32_t b, uint32_t c, uint32_t lane) {
    switch (part->op) {
    case OP_COUNT_ONES:
        return (uint32_t)__builtin_popcount(a) + b;
    case OP_COUNT_BELOW:
        return (uint32_t)__builtin_popcountll(a & low_bits(lane)) + b;
    case OP_COUNT_ABOVE:
        return (uint32_t)__builtin_popcountll((uint64_t)a << 32 & low_bits(lane)) + b;
    case OP_REVERSE:
        return (uint32_t)reverse_bits(a, 32);
    case OP_LEADING_ZEROS:
        return leading_zeros(a, 32);
    case OP_LEADING_SIGNS:
        return leading_signs(a, 32);
    case OP_TRAILING_ZEROS:
        return trailing_zeros(a);
    case OP_ABSOLUTE_DIFFERENCES:
    case OP_MASKED_DIFFERENCES:
        return differences(a, b, part->argument, part->op == OP_MASKED_DIFFERENCES) + c;
    case OP_AVERAGE_BYTES:
        return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & c & 0x01010101);
    case OP_SHIFT_TO_BYTES:
        return pack_saturated((int32_t)a >> (c & 31), (int32_t)b >> (c & 31), 8, part->argument);
    case OP_HALVES_TO_BYTES:
        return pack_saturated((int16_t)a, (int16_t)(a >> 16), 8, false);
    default:
        return part->argument ? pack_saturated((int32_t)a, (int32_t)b, 16, true) : pack_saturated(a, b, 16, false);
    }
}

SIM_VECTORISED void sim_integer_op(const sim_inputs *inputs, sim_row *restrict d, sim_row *restrict flags) {
    if (inputs->part->op < OP_FIRST_ARITHMETIC) {
        bitwise(inputs, d);
    } else if (inputs->part->op < OP_FIRST_RARE) {
        arithmetic(inputs, d, flags);
    } else {
        const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
        for (uint32_t l = 0; l < inputs->lanes; l++) {
            d->u[l] = rare(inputs->part, a->u[l], b->u[l], c->u[l], l);
        }
    }
}

SIM_INLINE int64_t order(uint32_t rule, int64_t a, int64_t b, int64_t c) {
    int64_t low = a < b ? a : b, high = a < b ? b : a;
    if (rule & MEDIAN) {
        return c < low ? low : c > high ? high : c;
    }
    int64_t first = rule & FIRST_MAXIMUM ? high : low;
    return (rule & THEN_MINIMUM ? c < first : c > first) ? c : first;
}

/* The bit of v_cmp_class's mask: NaNs, then the classes from minus infinity to plus infinity. */
static uint32_t classify(uint64_t value, uint32_t bits) {
    uint32_t mantissa_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t size = value & low_bits(bits - 1), infinity = low_bits(bits - 1) & ~low_bits(mantissa_bits);
    if (size > infinity) {
        return size >> (mantissa_bits - 1) & 1;
    }
    uint32_t rank = size == infinity ? 3 : size >> mantissa_bits ? 2 : size != 0;
    return (value & low_bits(bits)) != size ? 5 - rank : 6 + rank;
}

SIM_VECTORISED void sim_long_op(const sim_inputs *inputs, sim_wide_row *restrict d, sim_row *restrict flags) {
    const sim_wide_row *a = inputs->wides[0], *b = inputs->wides[1], *c = inputs->wides[2];
    uint32_t lanes = inputs->lanes, argument = inputs->part->argument;
    switch (inputs->part->op) {
    case OP_LONG_MOV:
        EACH_LANE(d->u[l] = a->u[l])
        break;
    case OP_LONG_ADD:
        EACH_LANE(d->u[l] = a->u[l] + b->u[l])
        break;
    case OP_LONG_SUBTRACT:
        EACH_LANE(d->u[l] = a->u[l] - b->u[l])
        break;
    case OP_LONG_MULTIPLY_ADD:
        /* The flag is bit 64 of the sum. */
        EACH_LANE(uint64_t product = a->u[l] * b->u[l]; d->u[l] = product + c->u[l];
                  flags->u[l] = (uint32_t)(d->u[l] < product) ^ (argument & (uint32_t)((product ^ c->u[l]) >> 63)))
        break;
    case OP_LONG_SHIFT_LEFT:
        EACH_LANE(d->u[l] = b->u[l] << (a->u[l] & 63))
        break;
    case OP_LONG_SHIFT_RIGHT:
        EACH_LANE(d->u[l] = b->u[l] >> (a->u[l] & 63))
        break;
    case OP_LONG_SHIFT_SIGNED:
        EACH_LANE(d->i[l] = b->i[l] >> (a->u[l] & 63))
        break;
    case OP_LONG_SHIFT_ADD:
        /* CDNA3 ISA, V_LSHL_ADD_U64: counts above 4 are taken as 0. */
        EACH_LANE(d->u[l] = (a->u[l] << ((b->u[l] & 7) <= 4 ? b->u[l] & 7 : 0)) + c->u[l])
        break;
    case OP_LONG_COMPARE:
        EACH_LANE(flags->u[l] = argument & sim_relation(a->u[l] < b->u[l], a->u[l] == b->u[l], b->u[l] < a->u[l]))
        break;
    case OP_LONG_COMPARE_SIGNED:
        EACH_LANE(flags->u[l] = argument & sim_relation(a->i[l] < b->i[l], a->i[l] == b->i[l], b->i[l] < a->i[l]))
        break;
    case OP_ORDER:
        EACH_LANE(d->i[l] = order(argument, a->i[l], b->i[l], c->i[l]))
        break;
    default:
        EACH_LANE(flags->u[l] = b->u[l] >> classify(a->u[l], argument) & 1)
    }
}
