/* The main loop over k, software-pipelined. The k tail, which may be a partial tile, goes first and fills the pipeline,
 * so the loop sees whole tiles only. An operand narrower than its vector loads has no whole tile, and goes through the
 * fill for every tile. */
#include "bits.h"
#include "emit.h"
#include "gemm_args.h"

/* Divides the remaining k into a last tile of `length`, whole tiles for the loop, and what waits for another fill. */
static void cut_last_tile(const kernel *k, operand length) {
    program *code = k->code;
    EMIT(code, S_SUB, length, k->k_remaining, imm(1));
    EMIT(code, S_AND, length, length, takes_groups(k->shape) ? k->groups.depth_mask : imm(k->shape->spec->tile_k - 1));
    EMIT(code, S_ADD, length, length, imm(1));
    EMIT(code, S_MIN, length, length, k->k_remaining);
    EMIT(code, S_SUB, k->k_remaining, k->k_remaining, length);
}

static void count_whole_tiles(const kernel *k, const loop_state *loop) {
    program *code = k->code;
    EMIT(code, S_SHIFT_RIGHT, loop->steps_left, k->k_remaining, imm(log2_of(k->shape->spec->tile_k)));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const uint32_t block_lines = k->shape->sides[which].block_lines;
        if (block_lines > 1) {
            EMIT(code, S_LESS, k->extent[which], imm(block_lines));
            EMIT(code, S_SELECT, loop->steps_left, imm(0), loop->steps_left);
        }
    }
    if (takes_groups(k->shape)) {
        EMIT(code, S_EQUAL, k->groups.depth_mask, imm(0));
        EMIT(code, S_SELECT, loop->steps_left, imm(0), loop->steps_left);
    }
    EMIT(code, S_EQUAL, loop->steps_left, imm(0));
    EMIT(code, S_SELECT, k->k_remaining, k->k_remaining, imm(0));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        EMIT(code, S_SELECT, at(k->inputs[which].descriptor, DESCRIPTOR_SIZE), imm(0), k->out_of_range);
    }
}

static void clear_accumulators(const kernel *k) {
    for (uint32_t i = 0; i < k->accumulators.count; i++) {
        EMIT(k->code, k->accumulators.kind == AGPR ? V_ACC_WRITE : V_MOV, at(k->accumulators, i), imm(0));
    }
}

/* The loop's stage_jump doubles as the mark of a first fill: it is 0 until then. */
static void fill_pipeline(kernel *k, const loop_state *loop) {
    program *code = k->code;
    open_scope(code);
    const operand length = allocate(code, SGPR, 1);
    const operand prepared = new_label(code);
    operand data[SIDES];
    operand scales[SIDES];
    cut_last_tile(k, length);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        data[which] = allocate(code, VGPR, k->inputs[which].staging.count);
        load_last_tile(k, which, length, data[which]);
    }
    if (is_microscaled(k->shape)) {
        load_first_scales(k, length, scales);
    }
    count_whole_tiles(k, loop);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        load_tile(k, which);
    }

    comment(code, "Once, while the first loads are under way");
    EMIT(code, S_EQUAL, loop->stage_jump, imm(0));
    EMIT(code, S_BRANCH_UNLESS, prepared);
    EMIT(code, S_MOV, loop->stage_jump, imm(k->shape->stage_bytes));
    locate_outputs(k);
    if (takes_groups(k->shape)) {
        find_group_flags(k);
    }
    clear_accumulators(k);
    place_label(code, prepared);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        write_tile(k, which, data[which], false);
    }
    if (is_microscaled(k->shape)) {
        write_last_scales(k, scales);
    }
    barrier(k);
    close_scope(code);
}

static void take_step(const kernel *k, const fragments *frags, const loop_state *loop) {
    emit_step(k, frags, loop);
    if (k->shape->stages > 1) {
        EMIT(k->code, S_SUB, loop->stage_jump, imm(0), loop->stage_jump);
    }
}

/* The first step of a chunk also moves its MX scales into LDS. */
static void take_chunk(const kernel *k, const fragments *frags, const loop_state *loop) {
    program *code = k->code;
    const scale_plan *scales = &k->shape->scales;
    open_scope(code);
    const operand last = allocate(code, SGPR, 1);
    const operand top = new_label(code);
    const operand done = new_label(code);
    loop_state first = *loop;
    first.writes_chunk = true;
    EMIT(code, S_SUB, last, loop->steps_left, imm(scales->chunk_words / scales->step_words));
    EMIT(code, S_MAX, last, last, imm(0));
    take_step(k, frags, &first);
    EMIT(code, S_EQUAL, loop->steps_left, last);
    EMIT(code, S_BRANCH_IF, done);
    comment(code, "The other steps of a chunk of scales");
    place_label(code, top);
    take_step(k, frags, loop);
    EMIT(code, S_EQUAL, loop->steps_left, last);
    EMIT(code, S_BRANCH_UNLESS, top);
    place_label(code, done);
    close_scope(code);
}

static void multiply_tiles(const kernel *k, const fragments *frags, const loop_state *loop) {
    program *code = k->code;
    const operand top = new_label(code);
    const operand done = new_label(code);
    EMIT(code, S_EQUAL, loop->steps_left, imm(0));
    EMIT(code, S_BRANCH_IF, done);
    for (side_index which = SIDE_A; which < SIDES && k->shape->stages > 1; which++) {
        advance_lds_pointer(k, &k->inputs[which].writes, V_ADD, loop->stage_jump);
    }
    comment(code, "Main loop: multiply one tile, move the next into LDS, and load the one after");
    place_label(code, top);
    (is_microscaled(k->shape) ? take_chunk : take_step)(k, frags, loop);
    EMIT(code, S_EQUAL, loop->steps_left, imm(0));
    EMIT(code, S_BRANCH_UNLESS, top);
    comment(code, "The last step has no tile to fetch");
    place_label(code, done);
    emit_step(k, frags, NULL);
}

/* The formats are part of the instruction, so each pair has a copy of the loop. That of two E4M3 comes last, and is one
 * branch away. */
static void multiply_by_formats(kernel *k, const fragments *frags, const loop_state *loop) {
    _Static_assert(CROC_GEMM_B_IS_E5M2 == CROC_GEMM_A_IS_E5M2 + 1, "the flags make an index into mixed_forms()");
    program *code = k->code;
    const uint32_t choices = format_choices(k->shape);
    const operand done = new_label(code);
    operand entries[FORMAT_PAIRS];
    for (uint32_t pair = 0; pair < FORMAT_PAIRS; pair++) {
        entries[pair] = new_label(code);
    }
    branch_on_any_flag(k, S_BRANCH_UNLESS, choices << CROC_GEMM_A_IS_E5M2, entries[0]);
    if (choices == FORMAT_PAIRS - 1) {
        branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_B_IS_E5M2, entries[1]);
        branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_A_IS_E5M2, entries[2]);
    }
    for (uint32_t pair = FORMAT_PAIRS; pair-- > 0;) {
        if (pair & ~choices) {
            continue;
        }
        k->format_pair = pair;
        place_label(code, entries[pair]);
        multiply_tiles(k, frags, loop);
        if (pair > 0) {
            EMIT(code, S_BRANCH, done);
        }
    }
    place_label(code, done);
}

void emit_main_loop(kernel *k) {
    program *code = k->code;
    open_scope(code);
    allocate_staging(k);
    allocate_read_pointers(k);
    k->k_remaining = allocate(code, SGPR, 1);
    loop_state loop = {.steps_left = allocate(code, SGPR, 1)};
    loop.stage_jump = allocate(code, SGPR, 1);
    const operand fill = new_label(code);
    const operand finished = new_label(code);

    locate_inputs(k);
    if (is_microscaled(k->shape)) {
        allocate_scales(k);
    }
    EMIT(code, S_MOV, loop.stage_jump, imm(0));
    comment(code, "Fill the pipeline with the last tile of k");
    place_label(code, fill);
    fill_pipeline(k, &loop);

    const fragments frags = allocate_fragments(k);
    read_first_slice(k, &frags);
    if (format_choices(k->shape)) {
        multiply_by_formats(k, &frags, &loop);
    } else {
        multiply_tiles(k, &frags, &loop);
    }
    if (k->shape->sides[SIDE_A].block_lines > 1 || k->shape->sides[SIDE_B].block_lines > 1) {
        EMIT(code, S_EQUAL, k->k_remaining, imm(0));
        EMIT(code, S_BRANCH_IF, finished);
        barrier(k);
        EMIT(code, S_BRANCH, fill);
        place_label(code, finished);
    }
    close_scope(code);
}
