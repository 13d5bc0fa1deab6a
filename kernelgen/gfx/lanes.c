/* The vector prologue: code that computes lds.c's address maps from a thread's id at run time. */
#include "bits.h"
#include "emit.h"

static void thread_field(const kernel *k, operand result, uint32_t shift, uint32_t values) {
    EMIT(k->code, V_FIELD, result, k->thread, imm(shift), imm(log2_of(values)));
}

static void scale(program *code, operand value, uint32_t factor) {
    if (factor != 1) {
        EMIT(code, V_MUL_24, value, imm(factor), value);
    }
}

void scaled_field(const kernel *k, operand result, uint32_t shift, uint32_t values, uint32_t factor) {
    thread_field(k, result, shift, values);
    scale(k->code, result, values > 1 ? factor : 1);
}

void add_field(const kernel *k, operand sum, uint32_t shift, uint32_t values, uint32_t factor) {
    if (values > 1) {
        open_scope(k->code);
        const operand field = allocate(k->code, VGPR, 1);
        scaled_field(k, field, shift, values, factor);
        EMIT(k->code, V_ADD, sum, sum, field);
        close_scope(k->code);
    }
}

static void add_wave_lines(const kernel *k, const side_plan *side, operand line) {
    add_field(k, line, side->wave_shift, side->waves, side->repeats * side->lanes);
}

/* Of the accumulators that a lane holds. Lanes that follow each other along `side` lie `lane_stride` lines apart. */
void first_line_of_lane(const kernel *k, side_index side, operand result, uint32_t lane_stride) {
    const uint32_t row_lanes = k->shape->sides[SIDE_A].lanes;
    if (side == SIDE_A) {
        scaled_field(k, result, 0, row_lanes, lane_stride);
    } else {
        scaled_field(k, result, log2_of(row_lanes), k->shape->isa->wave / row_lanes, lane_stride);
    }
    add_wave_lines(k, &k->shape->sides[side], result);
}

void first_k_of_copy(const kernel *k, const side_plan *side, operand result) {
    const uint32_t near = side->adjacent_threads;
    const uint32_t far = side->threads_along_k >> log2_of(near);
    const uint32_t far_shift = log2_of(near * side->threads_along_lines);
    if (near == 1) {
        scaled_field(k, result, far_shift, far, side->block_k);
        return;
    }
    scaled_field(k, result, 0, near, side->block_k);
    add_field(k, result, far_shift, far, near * side->block_k);
}

static void first_line_of_copy(const kernel *k, const side_plan *side, operand result) {
    scaled_field(k, result, log2_of(side->adjacent_threads), side->threads_along_lines, side->block_lines);
}

static void swap_fields(program *code, operand value, uint32_t grain, uint32_t low, uint32_t high) {
    if (low == 1 || high == 1) {
        return;
    }
    open_scope(code);
    const operand lower = allocate(code, VGPR, 1);
    const operand upper = allocate(code, VGPR, 1);
    EMIT(code, V_FIELD, lower, value, imm(log2_of(grain)), imm(log2_of(low)));
    EMIT(code, V_FIELD, upper, value, imm(log2_of(grain * low)), imm(log2_of(high)));
    EMIT(code, V_AND, value, imm(~((low * high - 1) * grain)), value);
    EMIT(code, V_SHIFT_OR, value, lower, imm(log2_of(grain * high)), value);
    EMIT(code, V_SHIFT_OR, value, upper, imm(log2_of(grain)), value);
    close_scope(code);
}

static uint32_t swizzle_of(const side_plan *side, uint32_t address) {
    return (address & side->swizzle_mask) / ACCESS_BYTES;
}

void allocate_lds_pointer(const kernel *k, const side_plan *side, lds_pointer *pointer, uint32_t address) {
    operand *holder = &pointer->under[swizzle_of(side, address)];
    if (holder->kind == NO_OPERAND) {
        *holder = allocate(k->code, VGPR, 1);
    }
}

/* Consumes `position` and `depth`, the lane's k. The first access of a tile has address 0, so under[0] is taken. */
static void compute_lds_address(const kernel *k, const side_plan *side, const lds_pointer *pointer, operand position,
                                operand depth, bool starts_on_pack) {
    program *code = k->code;
    const operand address = pointer->under[0];
    scale(code, position, side->k_pack_bytes);
    if (!starts_on_pack) {
        EMIT(code, V_AND, address, imm(side->k_pack - 1), depth);
        EMIT(code, V_SHIFT_ADD, position, address, imm(log2_of(k->shape->lds_element_bytes)), position);
    }
    if (side->k_pack > 1) {
        EMIT(code, V_SHIFT_RIGHT, depth, imm(log2_of(side->k_pack)), depth);
    }
    EMIT(code, V_MUL_24, address, imm(side->pitch), depth);
    EMIT(code, V_ADD, address, address, position);
    if (side->swizzle_mask != 0) {
        const operand flips = position;
        EMIT(code, V_SHIFT_OR, flips, depth, imm(side->plane_shift), position);
        EMIT(code, V_SHIFT_RIGHT, flips, imm(side->swizzle_shift), flips);
        EMIT(code, V_AND, flips, imm(side->swizzle_mask), flips);
        EMIT(code, V_XOR, address, address, flips);
    }
    if (side->base != 0) {
        EMIT(code, V_ADD, address, imm(side->base), address);
    }
    for (uint32_t swizzle = 1; swizzle < MAX_SWIZZLES; swizzle++) {
        if (pointer->under[swizzle].kind != NO_OPERAND) {
            EMIT(code, V_XOR, pointer->under[swizzle], imm(swizzle * ACCESS_BYTES), address);
        }
    }
}

/* Two neighbouring threads load the halves of a block of 6 bits. The first has the first piece and a word of the
 * second. So each writes its last word one piece after its first. */
static void place_half_block(const kernel *k, side_index which, operand scratch) {
    const input *in = &k->inputs[which];
    const uint32_t piece_bytes = k->shape->sides[which].piece_bytes;
    scaled_field(k, scratch, 0, 2, piece_bytes + 4);
    advance_lds_pointer(k, &in->writes, V_ADD, scratch);
    scaled_field(k, in->to_middle, 0, 2, piece_bytes - 2 * 4);
    EMIT(k->code, V_ADD, in->to_middle, imm(4), in->to_middle);
}

void compute_lds_addresses(const kernel *k, side_index which) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    open_scope(code);
    const operand position = allocate(code, VGPR, 1);
    const operand depth = allocate(code, VGPR, 1);

    comment(code, which == SIDE_A ? "Where the lane writes and reads A in LDS" : "Where it writes and reads B");
    first_line_of_copy(k, side, position);
    if (!side->along_k) {
        swap_fields(code, position, side->read_lines, side->run / side->read_lines, side->lanes);
    }
    first_k_of_copy(k, side, depth);
    compute_lds_address(k, side, &k->inputs[which].writes, position, depth,
                        side->block_k >= side->k_pack || side->pieces > 1);
    if (side->pieces > 1) {
        place_half_block(k, which, position);
    }

    scaled_field(k, position, side->lane_shift, side->lanes, side->read_lines);
    add_wave_lines(k, side, position);
    scaled_field(k, depth, log2_of(side->lanes), k->shape->atom->groups, side->group_k);
    compute_lds_address(k, side, &k->inputs[which].reads, position, depth, true);
    close_scope(code);
}

/* Edge tiles shift their pointers: a vector that would cross the matrix's edge moves back until it ends there, and
 * store.c undoes that. What lies wholly outside repeats the last vector, and reaches only accumulators that are never
 * stored. */
void compute_load_offsets(const kernel *k, side_index which) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    const input *in = &k->inputs[which];
    const operand element_shift = imm(log2_of(k->shape->type->bytes));
    open_scope(code);
    const operand last = allocate(code, SGPR, 1);
    const operand skipped = allocate(code, SGPR, 1);
    const operand line = allocate(code, VGPR, 1);
    const operand depth = allocate(code, VGPR, 1);
    const operand start = allocate(code, VGPR, 1);
    EMIT(code, S_SUB, last, k->remaining[which], imm(side->block_lines));
    first_line_of_copy(k, side, line);
    first_k_of_copy(k, side, depth);
    const bool is_padded = side->copied_k > k->shape->spec->tile_k;
    if (is_padded) {
        EMIT(code, V_LESS, vcc, imm(k->shape->spec->tile_k - 1), depth);
    }
    if (side->along_k) {
        swap_fields(code, line, side->read_lines, side->lanes, side->run / side->read_lines);
        if (side->grain > 1) {
            scale(code, depth, side->grain_bytes);
            EMIT(code, V_SHIFT_RIGHT, depth, imm(log2_of(side->grain)), depth);
        }
        EMIT(code, V_SHIFT_ADD, depth, depth, element_shift, imm(ACCESS_BYTES));
    } else {
        EMIT(code, V_MUL, depth, in->stride, depth);
        EMIT(code, V_ADD, depth, imm(ACCESS_BYTES), depth);
    }
    if (is_padded) {
        EMIT(code, V_MOV, start, imm(OUT_OF_RANGE + ACCESS_BYTES));
        EMIT(code, V_SELECT, depth, depth, start, vcc);
    }
    for (uint32_t load = 0; load < side->loads; load++) {
        const tile_place place = place_of_load(side, load);
        const operand first = at(in->offsets, load);
        if (place.k == 0) {
            EMIT(code, V_ADD, start, imm(side->along_k ? line_at_position(side, place.line) : place.line), line);
            EMIT(code, V_MIN, start, last, start);
            if (side->along_k) {
                EMIT(code, V_MUL, start, in->stride, start);
            }
            EMIT(code, V_SHIFT_ADD, first, start, side->along_k ? imm(0) : element_shift, depth);
        } else {
            const uint32_t loads_per_line = side->loads / side->line_passes;
            EMIT(code, S_MUL, skipped, imm(place.k / side->grain), side->along_k ? imm(side->grain_bytes) : in->stride);
            EMIT(code, V_ADD, first, skipped, at(in->offsets, load - load % loads_per_line));
        }
    }
    close_scope(code);
}

void advance_lds_pointer(const kernel *k, const lds_pointer *pointer, opcode op, operand bytes) {
    for (uint32_t swizzle = 0; swizzle < MAX_SWIZZLES; swizzle++) {
        if (pointer->under[swizzle].kind != NO_OPERAND) {
            EMIT(k->code, op, pointer->under[swizzle], pointer->under[swizzle], bytes);
        }
    }
}

instruction *access_lds(const kernel *k, const side_plan *side, const lds_pointer *pointer, uint32_t address,
                        operand further, bool is_write, operand data) {
    operand lane = pointer->under[swizzle_of(side, address)];
    if (further.kind != NO_OPERAND) {
        EMIT(k->code, V_ADD, at(k->gathered, 0), lane, further);
        lane = at(k->gathered, 0);
    }
    instruction *access = is_write ? EMIT(k->code, wider_access(LDS_WRITE_4, data.count), lane, data)
                                   : EMIT(k->code, wider_access(LDS_READ_4, data.count), data, lane);
    access->offset = address & ~side->swizzle_mask;
    return access;
}
