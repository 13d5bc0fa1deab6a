/* Every number that follows from a spec. */
#ifndef KERNELGEN_GFX_PLAN_H
#define KERNELGEN_GFX_PLAN_H

#include "atoms.h"
#include "backend.h"

/* Indices into kernel_spec.options. */
typedef enum {
    OPTION_STAGES,
    OPTION_LANES,
    OPTION_DEPTH,
    OPTION_FRAGMENTS,
    OPTION_INPUTS,
    OPTION_WORK,
    OPTION_COUNT
} gfx_option;

typedef enum { SIDE_A, SIDE_B, SIDES } side_index;

enum { ACCESS_BYTES = 16 }; /* of the widest access to memory or LDS */

/* How the tile of A or B is loaded, laid out in LDS and read. A line is a row of A or a column of B.
 *
 * In LDS the tile is a stack of planes. A plane holds `k_pack` consecutive k of every line. The lines of a plane are
 * in the order that lets neighbouring lanes read neighbouring bytes: a line's index in that order is its position. */
typedef struct {
    bool along_k; /* K-major: k is contiguous in memory */
    uint32_t lines, waves;

    /* The grain is an element, or under 8 bits a vector. An MX block of 6 bits lies in LDS as three pieces of two
     * words, each in a stack of its own, as if its elements had 2 bits. */
    uint32_t grain, grain_bytes; /* the least k that is ever addressed, and what that takes in memory */
    uint32_t pieces, lds_bits;   /* the second is of one element in one piece */
    uint32_t group_k;            /* between the first k of two neighbouring groups of the atom's lanes */

    /* A lane multiplies `repeats` lines, in runs of `run` neighbours (the vector width); neighbouring lanes have
     * neighbouring runs. */
    uint32_t lanes, repeats, run;
    uint32_t lane_shift, wave_shift; /* where a thread's id has its lane and its wave along these lines */

    /* A thread copies one block from global memory to LDS in each pass. Where the tile is too small to give each thread
     * a word, it is padded along k with zeros that nobody reads. */
    uint32_t copied_k;
    uint32_t block_lines, block_k;
    uint32_t threads_along_lines, threads_along_k;
    uint32_t adjacent_threads; /* ids run along k for so many threads, then along the lines, then along k again */
    uint32_t line_passes, k_passes;
    uint32_t vector_bytes, loads;  /* of one thread in one step */
    uint32_t vector_registers;     /* that each takes up */
    uint32_t write_lines, write_k; /* what one LDS write holds */

    uint32_t k_pack, k_pack_bytes, pitch, piece_bytes, base;
    uint32_t read_lines;                               /* one LDS read holds a k pack of so many lines */
    uint32_t plane_shift, swizzle_shift, swizzle_mask; /* see lds_address() */
    uint32_t lds_cycles, conflict_cycles;              /* of one wave in one step; the first includes the second */

    /* A register holds the MX scales of a bundle, which is so many of a lane's lines. */
    uint32_t bundle_lines, bundle_passes, scale_base;
} side_plan;

/* MX scales go through a ring at the start of LDS. A line has a word of them for each 128 of k, too little to load in
 * each step. So they come by chunks, and the ring holds a chunk and the step before it. */
typedef struct {
    uint32_t step_words, chunk_words; /* of one line */
    uint32_t block_pitch, word_pitch; /* in LDS; a block has the scales of all bundles of A, and then of B */
    uint32_t ring_bytes;
} scale_plan;

typedef struct {
    const kernel_spec *spec;
    const family *family;
    const encoding *isa;
    const atom *atom;
    const croc_type_info *type;
    uint32_t threads;
    uint32_t modes; /* among CROC_MODES */

    /* A complex product is four real ones, which have their own accumulators and are combined at the end. */
    uint32_t parts;
    uint32_t lds_element_bytes; /* of all parts */
    uint32_t accumulator_words; /* registers of one real accumulator */
    uint32_t atom_accumulators; /* real accumulators that a lane holds of one atom */
    uint32_t accumulators;      /* registers */

    /* A step covers tile_k in slices. A fragment is what a lane reads for one slice: `depth` k of each of its lines. */
    uint32_t depth, slices;
    uint32_t fragment_sets;                    /* slices that can be in registers at once */
    uint32_t multiplies_per_slice, multiplies; /* instructions of one wave; the second is for a step */

    side_plan sides[SIDES];
    scale_plan scales;
    uint32_t stages, stage_bytes, lds_bytes;
} plan;

bool make_plan(const chip *target, const kernel_spec *spec, plan *shape, refusal *why);

static inline bool is_microscaled(const plan *shape) {
    return shape->modes & CROC_MICROSCALES;
}

static inline bool takes_groups(const plan *shape) {
    return shape->modes & CROC_TAKES_GROUPS;
}

/* In bytes. Every offset within a tile then stays below OUT_OF_RANGE. */
uint32_t largest_stride(const plan *shape);

/* What so many k of one line take. */
static inline uint32_t memory_bytes(const side_plan *side, uint32_t k) {
    return k / side->grain * side->grain_bytes;
}

static inline uint32_t fragment_bytes(const side_plan *side, uint32_t k) {
    return k * side->lds_bits * side->pieces / 8;
}

/* The bits of an index into mixed_forms() that the kernel's flags may set. */
uint32_t format_choices(const plan *shape);

/* The first register of one atom's accumulators. A lane's rows and columns count real lines here, so a complex line is
 * two. */
uint32_t accumulator_index(const plan *shape, uint32_t row, uint32_t column);

/* How far a lane's line number `repeat` lies from its first. */
uint32_t line_of_repeat(const side_plan *side, uint32_t repeat);

/* lds.c */

uint32_t position_of_line(const side_plan *side, uint32_t line);
uint32_t line_at_position(const side_plan *side, uint32_t position);

/* Where an element lies among its side's planes. The swizzle flips the bits of `swizzle_mask` in that address by
 * those that lie `swizzle_shift` higher in (plane << plane_shift | offset). It is linear, so an access's address is its
 * lane's part plus its instruction's part, except that their masked bits combine by exclusive or. */
uint32_t lds_address(const side_plan *side, uint32_t position, uint32_t k);

/* Picks the swizzle with the fewest bank conflicts. */
void choose_swizzle(const plan *shape, side_plan *side);

#endif
