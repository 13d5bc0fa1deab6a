/* An MMA atom: the one MFMA, WMMA, dot or FMA instruction that a kernel multiplies with, and its lane map. */
#ifndef KERNELGEN_GFX_ATOMS_H
#define KERNELGEN_GFX_ATOMS_H

#include "arch.h"
#include "ops.h"
#include "types.h"

/* A line is a row of A or a column of B. With L = `lanes`, lane l = q * L + r of a wave
 * - supplies row r of A, and holds that row of the accumulators;
 * - supplies column r of B to a matrix instruction, and column q to any other;
 * - supplies the (q % groups)-th set of `depth` values of k;
 * - holds, in its accumulator number s, column s % run + run * (q + s / run * wave / L).
 * B is thus a matrix instruction's first source, which lets neighbouring lanes store neighbouring rows. */
typedef struct {
    family_set families;
    croc_type type; /* of the instruction's inputs */
    op_info op;
    uint32_t lanes; /* 0 where any number will do */
    uint32_t groups, depth, run;
    uint32_t cycles; /* for which it occupies a SIMD */
    bool accumulates_in_agprs;
} atom;

/* The best atom for a real or complex `type`, or NULL. `lanes` is 0 for no preference. The atom's type may be wider
 * than `type`, whose values are then widened on their way into LDS. */
const atom *atom_for(const family *chips, croc_type type, uint32_t lanes);

/* Likewise for MX operands. A lane of group q supplies the scale of the instruction's q-th block, and under 8 bits that
 * block's elements. With 8 it supplies the q-th 16 elements of each half of the instruction's k. */
const atom *scaled_atom_for(const family *chips, croc_type type, uint32_t lanes, uint32_t widest_bits);

/* An E4M3 atom's instruction for each pair of formats, or NULL for any other atom. In the index, bit 0 says that A is
 * E5M2, and bit 1 that B is. */
enum { FORMAT_PAIRS = 4 };
const op_info *mixed_forms(const atom *multiply);

#endif
