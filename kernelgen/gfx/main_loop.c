/* The sum over k. The last tile, which may be partial, goes first: it fills the pipeline, so the loop sees whole tiles
 * only. An operand narrower than its vectors has no whole tile, and takes the fill once for each. */
#include "bits.h"
#include "emit.h"

/* Splits the unloaded k into a last tile of `length`, whole tiles for the loop, and what waits for another fill. */
static void cut_last_tile(const kernel *k, operand length) {
    program *code = k->code;
    EMIT(code, S_SUB, length, k->unloaded, imm(1));
    EMIT(code, S_AND, length, length, imm(k->shape->spec->tile_k - 1));
    EMIT(code, S_ADD, length, length, imm(1));
    EMIT(code, S_MIN, length, length, k->unloaded);
    EMIT(code, S_SUB, k->unloaded, k->unloaded, length);
}

static void count_whole_tiles(const kernel *k, const loop_state *loop) {
    program *code = k->code;
    EMIT(code, S_SHIFT_RIGHT, loop->left, k->unloaded, imm(log2_of(k->shape->spec->tile_k)));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const uint32_t block_lines = k->shape->sides[which].block_lines;
        if (block_lines > 1) {
            EMIT(code, S_LESS, k->extent[which], imm(block_lines));
            EMIT(code, S_SELECT, loop->left, imm(0), loop->left);
        }
    }
    EMIT(code, S_EQUAL, loop->left, imm(0));
    EMIT(code, S_SELECT, k->unloaded, k->unloaded, imm(0));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        EMIT(code, S_SELECT, at(k->inputs[which].descriptor, DESCRIPTOR_SIZE), imm(0), k->out_of_range);
    }
}

static void clear_sums(const kernel *k) {
    for (uint32_t i = 0; i < k->sums.count; i++) {
        EMIT(k->code, k->sums.kind == AGPR ? V_ACC_WRITE : V_MOV, at(k->sums, i), imm(0));
    }
}

/* The loop's stage_jump doubles as the mark of a first fill: it is 0 until then. */
static void fill_pipeline(kernel *k, const loop_state *loop) {
    program *code = k->code;
    open_scope(code);
    const operand length = take(code, SGPR, 1);
    const operand prepared = new_label(code);
    operand data[SIDES];
    cut_last_tile(k, length);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        data[which] = take(code, VGPR, k->inputs[which].staging.count);
        load_last_tile(k, which, length, data[which]);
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
    clear_sums(k);
    place_label(code, prepared);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        write_tile(k, which, data[which], false);
    }
    barrier(k);
    close_scope(code);
}

static void loop_over_whole_tiles(const kernel *k, const fragments *held, const loop_state *loop) {
    program *code = k->code;
    const operand top = new_label(code);
    const operand done = new_label(code);
    EMIT(code, S_EQUAL, loop->left, imm(0));
    EMIT(code, S_BRANCH_IF, done);
    for (side_index which = SIDE_A; which < SIDES && k->shape->stages > 1; which++) {
        move_pointer(k, &k->inputs[which].writes, V_ADD, loop->stage_jump);
    }
    comment(code, "Main loop: multiply one tile, move the next into LDS, and load the one after");
    place_label(code, top);
    emit_step(k, held, loop);
    if (k->shape->stages > 1) {
        EMIT(code, S_SUB, loop->stage_jump, imm(0), loop->stage_jump);
    }
    EMIT(code, S_EQUAL, loop->left, imm(0));
    EMIT(code, S_BRANCH_UNLESS, top);
    comment(code, "The last step has no tile to fetch");
    place_label(code, done);
}

void emit_product(kernel *k) {
    program *code = k->code;
    open_scope(code);
    take_staging(k);
    take_read_pointers(k);
    k->unloaded = take(code, SGPR, 1);
    loop_state loop = {.left = take(code, SGPR, 1)};
    loop.stage_jump = take(code, SGPR, 1);
    const operand fill = new_label(code);
    const operand summed = new_label(code);

    locate_inputs(k);
    EMIT(code, S_MOV, loop.stage_jump, imm(0));
    comment(code, "Fill the pipeline with the last tile of k");
    place_label(code, fill);
    fill_pipeline(k, &loop);

    const fragments held = take_fragments(k);
    read_first_slice(k, &held);
    loop_over_whole_tiles(k, &held, &loop);
    emit_step(k, &held, NULL);
    if (k->shape->sides[SIDE_A].block_lines > 1 || k->shape->sides[SIDE_B].block_lines > 1) {
        EMIT(code, S_EQUAL, k->unloaded, imm(0));
        EMIT(code, S_BRANCH_IF, summed);
        barrier(k);
        EMIT(code, S_BRANCH, fill);
        place_label(code, summed);
    }
    close_scope(code);
}
