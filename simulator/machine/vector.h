/* The vector unit. An instruction is a pipeline: fetch and widen each source, apply one op to all lanes, narrow and
 * place the result. So an op knows nothing of encodings or modifiers, and little of precision. */
#ifndef SIM_VECTOR_H
#define SIM_VECTOR_H

#include "wave.h"

typedef enum {
    /* On 32-bit words; narrower integers arrive extended. */
    OP_MOV,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_XNOR,
    OP_OR3,
    OP_XOR3,
    OP_AND_OR,
    OP_INSERT,
    OP_SELECT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_SIGNED,
    OP_SHIFT_OR,
    OP_SHIFT_ADD,
    OP_ADD_SHIFT,
    OP_EXTRACT,
    OP_EXTRACT_SIGNED,
    OP_MASK,
    OP_ALIGN_BITS,
    OP_ALIGN_BYTES,
    OP_PACK,
    OP_FIRST_ARITHMETIC,
    OP_ADD = OP_FIRST_ARITHMETIC,
    OP_SUBTRACT,
    OP_ADD3,
    OP_XOR_ADD,
    OP_MULTIPLY,
    OP_MULTIPLY_ADD,
    OP_MULTIPLY_HIGH,
    OP_MULTIPLY_HIGH_SIGNED,
    OP_ADD_CARRY,
    OP_SUBTRACT_BORROW,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_MINIMUM_SIGNED,
    OP_MAXIMUM_SIGNED,
    OP_COMPARE,
    OP_COMPARE_SIGNED,
    OP_DOT,
    OP_PERMUTE,
    OP_TRUTH_TABLE,
    OP_FIRST_RARE,
    OP_COUNT_ONES = OP_FIRST_RARE,
    OP_COUNT_BELOW,
    OP_COUNT_ABOVE,
    OP_REVERSE,
    OP_LEADING_ZEROS,
    OP_LEADING_SIGNS,
    OP_TRAILING_ZEROS,
    OP_ABSOLUTE_DIFFERENCES,
    OP_MASKED_DIFFERENCES,
    OP_AVERAGE_BYTES,
    OP_PACK_SATURATED,
    OP_SHIFT_TO_BYTES,
    OP_HALVES_TO_BYTES,
    /* On floats; f16 and bf16 arrive as floats. */
    OP_FIRST_SINGLE,
    OP_SINGLE_ADD = OP_FIRST_SINGLE,
    OP_SINGLE_SUBTRACT,
    OP_SINGLE_MULTIPLY,
    OP_SINGLE_FMA,
    OP_HALF_FMA,
    OP_SINGLE_MAD,
    OP_SINGLE_COMPARE,
    OP_HALF_DOT,
    OP_BFLOAT_DOT,
    OP_BYTE_DOT,
    OP_PACK_HALVES,
    OP_PACK_BFLOATS,
    OP_PACK_BYTES,
    OP_FROM_BYTE,
    OP_PACK_SCALED,
    OP_FROM_SCALED,
    OP_PACK_NORMALISED,
    /* On 64-bit integers. */
    OP_FIRST_LONG,
    OP_LONG_MOV = OP_FIRST_LONG,
    OP_LONG_ADD,
    OP_LONG_SUBTRACT,
    OP_LONG_MULTIPLY_ADD,
    OP_LONG_SHIFT_LEFT,
    OP_LONG_SHIFT_RIGHT,
    OP_LONG_SHIFT_SIGNED,
    OP_LONG_SHIFT_ADD,
    OP_LONG_COMPARE,
    OP_LONG_COMPARE_SIGNED,
    OP_ORDER,
    OP_CLASS,
    /* On doubles, whatever the instruction's precision. */
    OP_FIRST_REAL,
    OP_REAL_ADD = OP_FIRST_REAL,
    OP_REAL_MULTIPLY,
    OP_REAL_FMA,
    OP_REAL_COMPARE,
    OP_FROM_INTEGER,
    OP_TO_INTEGER,
    OP_REAL_ORDER,
    OP_RECIPROCAL,
    OP_ROOT,
    OP_RECIPROCAL_ROOT,
    OP_EXP2,
    OP_LOG2,
    OP_SINE,
    OP_COSINE,
    OP_FLOOR,
    OP_CEILING,
    OP_TRUNCATE,
    OP_ROUND,
    OP_FRACTION,
    OP_MANTISSA,
    OP_EXPONENT,
    OP_LDEXP,
    OP_LEGACY_FMA,
    OP_DIV_SCALE,
    OP_DIV_FMAS,
    OP_DIV_FIXUP,
    OP_TRIG_PREOP,
    OP_FLOOR_TO_INTEGER
} sim_op;

/* The argument of OP_ORDER and OP_REAL_ORDER: what to take of the first two sources, then of that and the third. */
enum { FIRST_MAXIMUM = 1, THEN_MINIMUM = 2, THEN_MAXIMUM = 4, MEDIAN = 8, NAN_WINS = 16 };

/* The argument of OP_DOT is the bits of an element, with these. */
enum { DOT_SIGNED_A = 64, DOT_SIGNED_B = 128 };

/* A mask source arrives as 0 or all ones in each lane. An op with a mask result leaves it in `flags`, as 0 or not. */
typedef struct {
    const sim_vector_part *part;
    uint32_t lanes;
    uint32_t mode;
    const sim_row *words[4];
    const sim_wide_row *wides[4];
} sim_inputs;

void sim_integer_op(const sim_inputs *inputs, sim_row *restrict d, sim_row *restrict flags);
void sim_single_op(const sim_inputs *inputs, sim_row *restrict d, sim_row *restrict flags);
void sim_long_op(const sim_inputs *inputs, sim_wide_row *restrict d, sim_row *restrict flags);
void sim_real_op(const sim_inputs *inputs, sim_wide_row *restrict d, sim_row *restrict flags);

/* The registers' bits, for each source and each of its words. */
typedef struct {
    const sim_row *rows[4][2];
} sim_raw_sources;

typedef struct {
    sim_row words[2]; /* in their place in the register */
    sim_row flags;
} sim_result;

void sim_compute(const sim_wave *wave, const sim_vector_part *part, const sim_raw_sources *raw, sim_result *result);
void sim_run_vector(sim_wave *wave, const sim_instruction *instruction);
void sim_run_relative_vector(sim_wave *wave, const sim_instruction *instruction);

/* Gives each lane's source lane, or -1. Returns the lanes that the instruction writes. */
uint64_t sim_dpp_lanes(const sim_wave *wave, const sim_dpp *dpp, sim_row *sources);
bool sim_decode_dpp(sim_syntax *syntax, sim_dpp *dpp);

SIM_INLINE uint32_t sim_relation(bool is_less, bool is_equal, bool is_greater) {
    return (uint32_t)is_less * WHEN_LESS | (uint32_t)is_equal * WHEN_EQUAL | (uint32_t)is_greater * WHEN_GREATER |
           (uint32_t)!(is_less | is_equal | is_greater) * WHEN_UNORDERED;
}

#endif
