/* What each vector mnemonic means. */
#ifndef SIM_VECTOR_TABLE_H
#define SIM_VECTOR_TABLE_H

#include "vector.h"

typedef enum {
    SWAPS_SOURCES = 1 << 0,
    MOVES_BITS = 1 << 1,     /* its float types are only bits to it */
    FLUSHES = 1 << 2,        /* denormals, whatever the mode */
    FLUSHES_SINGLE = 1 << 3, /* likewise, for f32 alone */
    NEVER_FLUSHES = 1 << 4,
    MIXES = 1 << 5, /* op_sel_hi says which sources are f16 */
    WRITES_HIGH = 1 << 6,
    PACKS_RESULT = 1 << 7, /* the result is two values of its type */
    IS_RELATIVE = 1 << 8,
    IS_PACKED = 1 << 9,
    COUNTS_FLOPS = 1 << 10,
    PACKS_BYTES = 1 << 11 /* the result is two bytes, or two FP4 values in one */
} sim_vector_flag;

/* A form has a letter for each operand. In the text: d, the result; c, a mask result; s, a source of the mnemonic's
 * last type; t, one of its first type; w, an unsigned word; i, a signed word; p, two 16-bit values; m, a mask. Not in
 * the text: a, the result as a source. */
typedef struct {
    const char *stem;
    uint32_t types; /* a bit for each type that may end the mnemonic */
    const char *form;
    sim_op op;
    uint32_t argument;
    uint32_t flags;
    uint32_t traits;
} sim_vector_row;

/* `stem` is without its unit's prefix. */
bool sim_find_vector_row(const char *stem, sim_type first, sim_type last, sim_vector_row *row);

#endif
