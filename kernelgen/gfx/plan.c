#include "plan.h"

#include "bits.h"
#include "epilogue.h"

#include <inttypes.h>

enum { MAX_THREADS = 1024, MAX_TILE = 1024, FREE_LANES = 8, LDS_ALIGNMENT = 256 };
enum { MX_WIDTHS = 3, SCALE_WORD_K = 4 * CROC_MX_BLOCK, LEAST_CHUNK_WORDS = 8, BANK_ROW_BYTES = 128 };

static bool divide_lines(const plan *shape, side_plan *side, refusal *why) {
    const uint32_t covered = side->waves * side->lanes;
    if (covered == 0 || side->lines % covered != 0) {
        return refuse(
            why, "a tile side of %" PRIu32 " is no multiple of %" PRIu32 " waves times the %" PRIu32 " lines of %s",
            side->lines, side->waves, side->lanes, shape->atom->op.name);
    }
    side->repeats = side->lines / covered;
    return true;
}

/* Takes the widest vector loads that divide the tile evenly among the threads. Unless the operand is K-major, a block
 * is first made a whole k pack deep, since a pack is transposed within one thread. */
static void shape_blocks(const plan *shape, side_plan *side) {
    const uint32_t bytes = shape->type->bytes;
    const uint32_t tile_k = shape->spec->tile_k;
    const uint32_t least_vector = croc_max_u32(croc_ceil_u32(4, bytes), side->grain);
    const uint32_t least_share = least_vector * (side->along_k ? 1 : croc_ceil_u32(4, shape->lds_element_bytes));
    side->copied_k = croc_max_u32(tile_k, least_share * shape->threads >> log2_of(binary_factor(side->lines)));
    const uint32_t share = binary_factor(side->lines) * side->copied_k >> log2_of(shape->threads);
    if (side->along_k) {
        side->block_lines = 1;
        side->block_k = croc_min_u32(croc_min_u32(croc_max_u32(ACCESS_BYTES / bytes, side->grain), tile_k), share);
    } else {
        side->block_k = croc_min_u32(side->k_pack, share >> log2_of(least_vector));
        side->block_lines = croc_min_u32(ACCESS_BYTES / bytes, share >> log2_of(side->block_k));
        side->block_lines = croc_min_u32(side->block_lines, binary_factor(side->lines));
    }
    side->vector_bytes = memory_bytes(side, side->along_k ? side->block_k : side->block_lines);
    side->vector_registers = side->pieces > 1 ? ACCESS_BYTES / 4 : side->vector_bytes / 4;
    const uint32_t blocks_along_lines = side->lines >> log2_of(side->block_lines);
    const uint32_t blocks_along_k = side->copied_k >> log2_of(side->block_k);
    side->threads_along_lines = side->along_k ? croc_ceil_u32(shape->threads, blocks_along_k)
                                              : croc_min_u32(binary_factor(blocks_along_lines), shape->threads);
    side->threads_along_k = shape->threads >> log2_of(side->threads_along_lines);
    side->adjacent_threads = side->along_k
                                 ? side->threads_along_k
                                 : croc_min_u32(side->threads_along_k, side->k_pack >> log2_of(side->block_k));
    side->line_passes = blocks_along_lines >> log2_of(side->threads_along_lines);
    side->k_passes = blocks_along_k >> log2_of(side->threads_along_k);
    side->loads = side->line_passes * side->k_passes * (side->along_k ? 1 : side->block_k);
}

static void size_elements(const plan *shape, side_index which, side_plan *side) {
    const uint32_t bits = croc_element_bits(shape->spec->type, shape->modes, which);
    side->grain = bits == 4 ? CROC_MX_BLOCK : bits == 6 ? CROC_MX_BLOCK / 2 : 1;
    side->grain_bytes = side->grain * bits / 8;
    side->lds_bits = bits < 8 ? binary_factor(bits) : 8 * shape->lds_element_bytes;
    side->pieces = bits < 8 ? bits / side->lds_bits : 1;
    side->group_k = is_microscaled(shape) && bits == 8 ? ACCESS_BYTES : shape->depth;
}

static bool plan_side(plan *shape, side_index which, uint32_t wanted_run, refusal *why) {
    side_plan *side = &shape->sides[which];
    size_elements(shape, which, side);
    const uint32_t deepest = side->along_k ? shape->depth : shape->atom->depth;
    side->k_pack_bytes = croc_min_u32(deepest * side->lds_bits / 8, ACCESS_BYTES);
    side->k_pack = 8 * side->k_pack_bytes >> log2_of(side->lds_bits);
    side->pitch = side->lines * side->k_pack_bytes;
    if (side->pieces > 1 && side->lanes * side->k_pack_bytes == BANK_ROW_BYTES) {
        side->pitch |= BANK_ROW_BYTES; /* two planes are read at once */
    }
    if (!divide_lines(shape, side, why)) {
        return false;
    }
    shape_blocks(shape, side);
    side->piece_bytes = (side->copied_k >> log2_of(side->k_pack)) * side->pitch;
    if (side->vector_bytes < 4) {
        return refuse(why, "a line of the tile must fill whole words of memory");
    }
    const uint32_t packs_per_access = side->pieces > 1 ? 1 : ACCESS_BYTES >> log2_of(side->k_pack_bytes);
    side->run = croc_min_u32(binary_factor(side->repeats),
                             croc_max_u32(croc_max_u32(wanted_run, side->block_lines), packs_per_access));
    side->read_lines = croc_min_u32(side->run, packs_per_access);
    side->write_k = croc_min_u32(side->block_k, side->k_pack);
    side->write_lines = side->write_k == side->k_pack ? croc_min_u32(side->block_lines, packs_per_access) : 1;
    choose_swizzle(shape, side);
    return true;
}

/* Where k is contiguous, a deep fragment lets whole vectors into LDS and out again. A matrix atom can afford its
 * registers, as long as a step keeps two slices. */
static bool plan_slices(plan *shape, refusal *why) {
    const kernel_spec *spec = shape->spec;
    const atom *multiply = shape->atom;
    shape->depth = spec->options[OPTION_DEPTH];
    if (shape->depth == 0) {
        const bool deep = multiply->lanes != 0 && (shape->sides[SIDE_A].along_k || shape->sides[SIDE_B].along_k);
        const uint32_t most =
            croc_min_u32(ACCESS_BYTES / shape->lds_element_bytes, spec->tile_k / multiply->groups / 2);
        shape->depth = croc_max_u32(multiply->depth, deep ? most : 0);
    }
    if (!is_power_of_two(shape->depth) || shape->depth < multiply->depth) {
        return refuse(why, "depth must be a power of two, and at least %" PRIu32 " for %s", multiply->depth,
                      multiply->op.name);
    }
    if (spec->tile_k < shape->depth * multiply->groups) {
        return refuse(why, "the tile's k must be at least %" PRIu32, shape->depth * multiply->groups);
    }
    shape->slices = spec->tile_k / (shape->depth * multiply->groups);
    shape->fragment_sets = croc_min_u32(spec->options[OPTION_FRAGMENTS], shape->slices);
    return true;
}

static bool plan_lanes(plan *shape, refusal *why) {
    const kernel_spec *spec = shape->spec;
    const uint32_t wave = shape->isa->wave;
    const uint32_t asked = spec->options[OPTION_LANES];
    const bool is_matrix = shape->atom->lanes != 0;
    const uint32_t free_lanes = asked ? asked : FREE_LANES;
    const uint32_t lanes = is_matrix ? shape->atom->lanes : free_lanes;
    if (!is_power_of_two(lanes) || lanes > wave) {
        return refuse(why, "lanes must be a power of two, and at most %" PRIu32, wave);
    }
    shape->sides[SIDE_A] = (side_plan){
        .along_k = spec->layout == CROC_TN || spec->layout == CROC_TT,
        .lines = spec->tile_m,
        .waves = spec->waves_m,
        .lanes = lanes,
        .wave_shift = log2_of(wave),
    };
    shape->sides[SIDE_B] = (side_plan){
        .along_k = spec->layout == CROC_NN || spec->layout == CROC_TN,
        .lines = spec->tile_n,
        .waves = spec->waves_n,
        .lanes = is_matrix ? lanes : wave / lanes,
        .lane_shift = is_matrix ? 0 : log2_of(lanes),
        .wave_shift = log2_of(wave * spec->waves_m),
    };
    shape->atom_accumulators = lanes * shape->sides[SIDE_B].lanes / wave;
    return true;
}

static bool check_spec(const chip *target, const plan *shape, refusal *why) {
    const kernel_spec *spec = shape->spec;
    if (is_microscaled(shape)) {
        if (!shape->atom) {
            return refuse(why, "MX inputs need the type f8, and a scaled matrix instruction of these lanes");
        }
        if (spec->layout != CROC_TN || spec->tile_k < SCALE_WORD_K || spec->options[OPTION_DEPTH] != 0) {
            return refuse(why, "MX inputs need the layout TN, a tile's k of at least %d, and no depth", SCALE_WORD_K);
        }
    }
    if (!shape->atom) {
        return atom_for(target->family, spec->type, 0)
                   ? refuse(why, "%s has no matrix instruction of %" PRIu32 " lanes for %s", target->name,
                            spec->options[OPTION_LANES], shape->type->name)
                   : refuse(why, "%s cannot multiply %s", target->name, shape->type->name);
    }
    const bool is_narrow_float = shape->type->bytes <= 2 && shape->type->accumulator == CROC_F32;
    if (takes_groups(shape) && (!is_narrow_float || is_microscaled(shape) || !is_power_of_two(spec->tile_m) ||
                                !is_power_of_two(spec->tile_n))) {
        return refuse(why, "groups need plain inputs of f16, bf16 or FP8, and a tile whose sides are powers of two");
    }
    if (croc_max_u32(croc_max_u32(spec->tile_m, spec->tile_n), spec->tile_k) > MAX_TILE) {
        return refuse(why, "no side of a tile may exceed %d", MAX_TILE);
    }
    if (!is_power_of_two(spec->waves_m) || !is_power_of_two(spec->waves_n) || !is_power_of_two(spec->tile_k)) {
        return refuse(why, "the wave counts and the tile's k must be powers of two");
    }
    if ((uint64_t)spec->waves_m * spec->waves_n > MAX_THREADS / shape->isa->wave) {
        return refuse(why, "a workgroup has at most %d threads", MAX_THREADS);
    }
    if (spec->options[OPTION_STAGES] == 0 || spec->options[OPTION_FRAGMENTS] == 0) {
        return refuse(why, "stages and fragments must be at least 1");
    }
    return true;
}

/* The pitches put the groups of a reading wave, and the words of a writing one, in different banks. */
static void plan_scales(plan *shape) {
    scale_plan *scales = &shape->scales;
    scales->step_words = shape->spec->tile_k / SCALE_WORD_K;
    scales->chunk_words = LEAST_CHUNK_WORDS;
    for (side_plan *side = shape->sides; side < shape->sides + SIDES; side++) {
        side->bundle_lines = croc_min_u32(binary_factor(side->repeats), 4);
        side->scale_base = scales->block_pitch;
        scales->block_pitch += side->lines;
        scales->chunk_words = croc_max_u32(scales->chunk_words,
                                           shape->threads * side->bundle_lines >> log2_of(binary_factor(side->lines)));
    }
    for (side_plan *side = shape->sides; side < shape->sides + SIDES; side++) {
        side->bundle_passes = side->lines * scales->chunk_words >> log2_of(side->bundle_lines * shape->threads);
    }
    scales->block_pitch = croc_round_up_u32(scales->block_pitch, BANK_ROW_BYTES / 2) | BANK_ROW_BYTES / 2;
    scales->word_pitch = 4 * scales->block_pitch + BANK_ROW_BYTES / LEAST_CHUNK_WORDS;
    scales->ring_bytes = (scales->chunk_words + scales->step_words) * scales->word_pitch;
}

static bool plan_totals(plan *shape, refusal *why) {
    side_plan *a = &shape->sides[SIDE_A];
    side_plan *b = &shape->sides[SIDE_B];
    const uint32_t atoms = a->repeats * b->repeats * shape->parts * shape->parts;
    const bool dual = shape->atom->op.form == FORM_DUAL;
    if (dual && (a->repeats * shape->parts % 2 != 0 || b->repeats * shape->parts % 2 != 0)) {
        return refuse(why, "%s needs an even number of rows and of columns a lane", shape->atom->op.name);
    }
    shape->accumulators = atoms * shape->atom_accumulators * shape->accumulator_words;
    shape->multiplies_per_slice = atoms * (shape->depth / shape->atom->depth) / (dual ? 2 : 1);
    shape->multiplies = shape->multiplies_per_slice * shape->slices;
    if (shape->accumulators > 256) {
        return refuse(why, "a wave would need %" PRIu32 " registers for its accumulators", shape->accumulators);
    }
    if (is_microscaled(shape)) {
        plan_scales(shape);
    }
    const uint32_t a_bytes = croc_round_up_u32(a->pieces * a->piece_bytes, LDS_ALIGNMENT);
    const uint32_t b_bytes = croc_round_up_u32(b->pieces * b->piece_bytes, LDS_ALIGNMENT);
    a->base = croc_round_up_u32(shape->scales.ring_bytes, LDS_ALIGNMENT);
    b->base = a->base + a_bytes;
    shape->stage_bytes = a_bytes + b_bytes;
    shape->lds_bytes = a->base + shape->stages * shape->stage_bytes;
    if (shape->lds_bytes > shape->family->group_lds_bytes || croc_max_u32(a_bytes, b_bytes) > 1 << 16) {
        return refuse(why, "%" PRIu32 " bytes of LDS are more than a workgroup can use", shape->lds_bytes);
    }
    return true;
}

bool make_plan(const chip *target, const kernel_spec *spec, plan *shape, refusal *why) {
    *shape = (plan){
        .spec = spec,
        .family = target->family,
        .isa = target->family->encoding,
        .atom = atom_for(target->family, spec->type, spec->options[OPTION_LANES]),
        .type = &croc_types[spec->type],
        .stages = spec->options[OPTION_STAGES],
    };
    if (spec->options[OPTION_INPUTS] != 0) {
        const uint32_t pair = spec->options[OPTION_INPUTS] - 1;
        const uint32_t a_bits = 8 - pair / MX_WIDTHS * 2;
        const uint32_t b_bits = 8 - pair % MX_WIDTHS * 2;
        shape->modes = croc_mx_modes(a_bits, b_bits);
        shape->atom =
            scaled_atom_for(target->family, spec->type, spec->options[OPTION_LANES], croc_max_u32(a_bits, b_bits));
    }
    shape->modes |= spec->options[OPTION_WORK] != 0 ? CROC_TAKES_GROUPS : 0;
    if (!check_spec(target, shape, why)) {
        return false;
    }
    shape->threads = spec->waves_m * spec->waves_n * shape->isa->wave;
    shape->parts = shape->type->is_complex ? 2 : 1;
    shape->lds_element_bytes = croc_types[shape->atom->type].bytes * shape->parts;
    shape->accumulator_words = croc_types[shape->type->accumulator].bytes / 4 / shape->parts;
    const uint32_t rows_per_store = ACCESS_BYTES / croc_types[shape->type->output].bytes;
    return plan_lanes(shape, why) && plan_slices(shape, why) && plan_side(shape, SIDE_A, rows_per_store, why) &&
           plan_side(shape, SIDE_B, 1, why) && plan_totals(shape, why);
}

/* There is only one format of 4 bits. */
uint32_t format_choices(const plan *shape) {
    if (!is_microscaled(shape)) {
        return mixed_forms(shape->atom) ? FORMAT_PAIRS - 1 : 0;
    }
    return (shape->modes & CROC_A_HAS_4_BITS ? 0 : 1U << SIDE_A) |
           (shape->modes & CROC_B_HAS_4_BITS ? 0 : 1U << SIDE_B);
}

uint32_t accumulator_index(const plan *shape, uint32_t row, uint32_t column) {
    return (column * shape->sides[SIDE_A].repeats * shape->parts + row) * shape->atom_accumulators *
           shape->accumulator_words;
}

uint32_t line_of_repeat(const side_plan *side, uint32_t repeat) {
    return repeat / side->run * side->run * side->lanes + repeat % side->run;
}
