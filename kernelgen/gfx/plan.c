#include "plan.h"

#include "bits.h"

#include <inttypes.h>

enum { MAX_THREADS = 1024, MAX_TILE = 1024, FREE_LANES = 8, LDS_ALIGNMENT = 256 };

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
    const uint32_t least_vector = croc_ceil_u32(4, bytes);
    const uint32_t least_share = least_vector * (side->along_k ? 1 : croc_ceil_u32(4, shape->lds_element_bytes));
    side->copied_k = croc_max_u32(tile_k, least_share * shape->threads >> log2_of(binary_factor(side->lines)));
    const uint32_t share = binary_factor(side->lines) * side->copied_k >> log2_of(shape->threads);
    if (side->along_k) {
        side->block_lines = 1;
        side->block_k = croc_min_u32(croc_min_u32(ACCESS_BYTES / bytes, tile_k), share);
    } else {
        side->block_k = croc_min_u32(side->k_pack, share >> log2_of(least_vector));
        side->block_lines = croc_min_u32(ACCESS_BYTES / bytes, share >> log2_of(side->block_k));
        side->block_lines = croc_min_u32(side->block_lines, binary_factor(side->lines));
    }
    side->vector_bytes = bytes * (side->along_k ? side->block_k : side->block_lines);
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

static bool plan_side(const plan *shape, side_plan *side, uint32_t wanted_run, refusal *why) {
    const uint32_t deepest = side->along_k ? shape->depth : shape->atom->depth;
    side->k_pack_bytes = croc_min_u32(deepest * shape->lds_element_bytes, ACCESS_BYTES);
    side->k_pack = side->k_pack_bytes >> log2_of(shape->lds_element_bytes);
    side->pitch = side->lines * side->k_pack_bytes;
    if (!divide_lines(shape, side, why)) {
        return false;
    }
    shape_blocks(shape, side);
    if (side->vector_bytes < 4) {
        return refuse(why, "a line of the tile must fill whole words of memory");
    }
    const uint32_t packs_per_access = ACCESS_BYTES >> log2_of(side->k_pack_bytes);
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
    if (!shape->atom) {
        return atom_for(target->family, spec->type, 0)
                   ? refuse(why, "%s has no matrix instruction of %" PRIu32 " lanes for %s", target->name,
                            spec->options[OPTION_LANES], shape->type->name)
                   : refuse(why, "%s cannot multiply %s", target->name, shape->type->name);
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
    b->base = croc_round_up_u32(a->lines * a->copied_k * shape->lds_element_bytes, LDS_ALIGNMENT);
    shape->stage_bytes = b->base + croc_round_up_u32(b->lines * b->copied_k * shape->lds_element_bytes, LDS_ALIGNMENT);
    shape->lds_bytes = shape->stages * shape->stage_bytes;
    if (shape->lds_bytes > shape->family->group_lds_bytes ||
        croc_max_u32(b->base, shape->stage_bytes - b->base) > 1 << 16) {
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
    if (!check_spec(target, shape, why)) {
        return false;
    }
    shape->threads = spec->waves_m * spec->waves_n * shape->isa->wave;
    shape->parts = shape->type->is_complex ? 2 : 1;
    shape->lds_element_bytes = croc_types[shape->atom->type].bytes * shape->parts;
    shape->accumulator_words = croc_types[shape->type->accumulator].bytes / 4 / shape->parts;
    const uint32_t rows_per_store = ACCESS_BYTES / croc_types[shape->type->output].bytes;
    return plan_lanes(shape, why) && plan_slices(shape, why) &&
           plan_side(shape, &shape->sides[SIDE_A], rows_per_store, why) &&
           plan_side(shape, &shape->sides[SIDE_B], 1, why) && plan_totals(shape, why);
}

uint32_t accumulator_index(const plan *shape, uint32_t row, uint32_t column) {
    return (column * shape->sides[SIDE_A].repeats * shape->parts + row) * shape->atom_accumulators *
           shape->accumulator_words;
}

uint32_t line_of_repeat(const side_plan *side, uint32_t repeat) {
    return repeat / side->run * side->run * side->lanes + repeat % side->run;
}
