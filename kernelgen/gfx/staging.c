/* Global loads and LDS writes: a tile is prefetched into registers, and transposed and converted as the atom needs it.
 */
#include "bits.h"
#include "emit.h"

static uint32_t loads_per_block(const side_plan *side) {
    return side->along_k ? 1 : side->block_k;
}

static uint32_t writes_per_block(const side_plan *side) {
    return side->block_lines / side->write_lines * (side->block_k / side->write_k) * side->pieces;
}

static uint32_t blocks(const side_plan *side) {
    return side->line_passes * side->k_passes;
}

tile_place place_of_load(const side_plan *side, uint32_t load) {
    const uint32_t block = load / loads_per_block(side);
    return (tile_place){
        .line = block / side->k_passes * side->threads_along_lines * side->block_lines,
        .k = block % side->k_passes * side->threads_along_k * side->block_k + load % loads_per_block(side),
    };
}

static tile_place place_in_block(const side_plan *side, uint32_t write) {
    const uint32_t along_lines = side->block_lines / side->write_lines;
    return (tile_place){write % along_lines * side->write_lines, write / along_lines * side->write_k};
}

static uint32_t address_of_write(const side_plan *side, uint32_t block, uint32_t write) {
    const tile_place first = place_of_load(side, block * loads_per_block(side));
    const tile_place inner = place_in_block(side, write / side->pieces);
    const uint32_t line = first.line + inner.line;
    return lds_address(side, side->along_k ? line : position_of_line(side, line), first.k + inner.k) +
           write % side->pieces / 2 * side->piece_bytes;
}

static bool is_widened(const plan *shape) {
    return shape->lds_element_bytes > shape->type->bytes;
}

static bool is_transposed(const side_plan *side) {
    return side->block_lines > 1 && side->write_k > 1;
}

void allocate_staging(kernel *k) {
    program *code = k->code;
    const plan *shape = k->shape;
    bool transposes = false;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const side_plan *side = &shape->sides[which];
        input *in = &k->inputs[which];
        in->descriptor = allocate(code, SGPR, 4);
        in->stride = allocate(code, SGPR, 1);
        in->long_stride = takes_groups(shape) && !side->along_k ? allocate(code, SGPR, 2) : in->stride;
        in->advance = side->along_k ? imm(memory_bytes(side, shape->spec->tile_k)) : allocate(code, SGPR, 1);
        in->staging = allocate(code, VGPR, side->loads * side->vector_registers);
        in->to_middle = side->pieces > 1 ? allocate(code, VGPR, 1) : none;
        transposes |= is_transposed(side);
    }
    if (transposes || is_widened(shape) || is_microscaled(shape)) {
        k->gathered = allocate(code, VGPR, ACCESS_BYTES / 4 + (shape->lds_element_bytes == 1));
    }
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const side_plan *side = &shape->sides[which];
        k->inputs[which].offsets = allocate(code, VGPR, side->loads);
        for (uint32_t write = 0; write < blocks(side) * writes_per_block(side); write++) {
            allocate_lds_pointer(
                k, side, &k->inputs[which].writes,
                address_of_write(side, write / writes_per_block(side), write % writes_per_block(side)));
        }
    }
    const uint32_t bytes = shape->lds_element_bytes;
    if ((transposes && bytes < 4) || is_microscaled(shape)) {
        /* Each puts one element of two registers side by side. Selector 0x0c gives a zero byte. */
        k->selectors = allocate(code, SGPR, 4);
        for (uint32_t byte = 0; byte < 4; byte += bytes) {
            EMIT(code, S_MOV, at(k->selectors, byte),
                 imm(bytes == 2 ? 0x05040100 + byte * 0x01010101 : 0x0c0c0400 + byte * 0x0101));
        }
    }
    k->out_of_range = constant(code, OUT_OF_RANGE);
}

static void load_bytes(program *code, operand data, operand offset, operand descriptor, uint32_t byte, uint32_t bytes) {
    const opcode op = is_power_of_two(bytes) ? wider_access(LOAD_1, bytes) : LOAD_12;
    EMIT(code, op, slice(data, 0, croc_ceil_u32(bytes, 4)), offset, descriptor)->offset = byte;
}

static void load_vector(const kernel *k, side_index which, uint32_t load) {
    const input *in = &k->inputs[which];
    const side_plan *side = &k->shape->sides[which];
    load_bytes(k->code, at(in->staging, load * side->vector_registers), at(in->offsets, load), in->descriptor, 0,
               side->vector_bytes);
}

void load_tile(const kernel *k, side_index which) {
    for (uint32_t load = 0; load < k->shape->sides[which].loads; load++) {
        load_vector(k, which, load);
    }
}

/* What load_last_tile() shares among its loads. */
typedef struct {
    side_index side;
    operand descriptor;
    operand room; /* how many k follow the thread's first in the tile; negative if that is outside too */
    operand excess, offset;
} guard;

/* Loads `bytes` at `byte` of each vector, or zeros where that lies beyond k. */
static void load_pieces(const kernel *k, const guard *g, uint32_t byte, uint32_t bytes, operand data) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[g->side];
    uint32_t known_k = UINT32_MAX;
    for (uint32_t load = 0; load < side->loads; load++) {
        const uint32_t piece_k = place_of_load(side, load).k + (side->along_k ? byte / k->shape->type->bytes : 0);
        if (piece_k != known_k && piece_k != 0) {
            EMIT(code, V_ADD, g->excess, imm(0 - piece_k), g->room);
            known_k = piece_k;
        }
        EMIT(code, V_AND_OR, g->offset, piece_k == 0 ? g->room : g->excess, k->out_of_range,
             at(k->inputs[g->side].offsets, load));
        load_bytes(code, at(data, load * side->vector_registers + byte / 4), g->offset, g->descriptor, byte, bytes);
    }
}

/* A short load may clear the rest of its register, so all but a word's first element come by way of the staging
 * registers, which are idle. */
static void load_elements(const kernel *k, const guard *g, operand data) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[g->side];
    const operand spare = k->inputs[g->side].staging;
    const uint32_t bytes = k->shape->type->bytes;
    for (uint32_t in_word = 0; in_word < 4; in_word += bytes) {
        for (uint32_t byte = in_word; byte < side->vector_bytes; byte += croc_max_u32(bytes, 4)) {
            if (!side->along_k) {
                /* The matrix is narrower than a vector, whose first elements thus lie before it. */
                EMIT(code, S_LESS, k->extent[g->side], imm(side->block_lines - byte / bytes));
                EMIT(code, S_SELECT, at(g->descriptor, DESCRIPTOR_SIZE), imm(0), k->out_of_range);
            }
            load_pieces(k, g, byte, bytes, in_word == 0 ? data : spare);
        }
        for (uint32_t word = 0; word < data.count && in_word > 0; word++) {
            EMIT(code, V_SHIFT_OR, at(data, word), at(spare, word), imm(8 * in_word), at(data, word));
        }
    }
}

/* Loads the `length` k that follow the first k_remaining, and zeros for the rest of a tile. */
void load_last_tile(const kernel *k, side_index which, operand length, operand data) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    const input *in = &k->inputs[which];
    open_scope(code);
    guard g = {.side = which, .descriptor = allocate(code, SGPR, 4)};
    g.room = allocate(code, VGPR, 1);
    g.excess = allocate(code, VGPR, 1);
    g.offset = allocate(code, VGPR, 1);
    const operand scratch = allocate(code, SGPR, 1);
    skip_along_k(k, which, g.descriptor, in->descriptor, k->k_remaining);
    EMIT(code, S_MOV, at(g.descriptor, DESCRIPTOR_SIZE), k->out_of_range);
    EMIT(code, S_MOV, at(g.descriptor, DESCRIPTOR_FORMAT), at(in->descriptor, DESCRIPTOR_FORMAT));
    EMIT(code, S_SUB, scratch, length, imm(1));
    first_k_of_copy(k, side, g.room);
    EMIT(code, V_SUB, g.room, scratch, g.room);

    const operand whole = new_label(code);
    const operand loaded = new_label(code);
    const bool has_whole_blocks = k->shape->sides[SIDE_A].grain > 1 || k->shape->sides[SIDE_B].grain > 1;
    if (side->vector_bytes > k->shape->type->bytes && !has_whole_blocks) {
        if (side->along_k) {
            EMIT(code, S_AND, scratch, length, imm(side->block_k - 1));
        } else {
            EMIT(code, S_LESS, k->extent[which], imm(side->block_lines));
        }
        EMIT(code, S_BRANCH_UNLESS, whole);
        comment(code, "A vector would cross the operand's end: load by elements");
        load_elements(k, &g, data);
        EMIT(code, S_BRANCH, loaded);
    }
    place_label(code, whole);
    load_pieces(k, &g, 0, side->vector_bytes, data);
    place_label(code, loaded);
    close_scope(code);
}

void widen(program *code, croc_type type, operand result, operand packed, uint32_t byte) {
    if (type == CROC_I8) {
        EMIT(code, V_SIGNED_FIELD, result, packed, imm(8 * byte), imm(8));
    } else if (type == CROC_BF16) {
        EMIT(code, byte == 0 ? V_SHIFT_LEFT : V_AND, result, imm(byte == 0 ? 16 : 0xffff0000), packed);
    } else if (byte == 0) {
        EMIT(code, V_F32_FROM_F16, result, packed);
    } else {
        EMIT(code, V_SHIFT_RIGHT, result, imm(16), packed);
        EMIT(code, V_F32_FROM_F16, result, result);
    }
}

void gather_word(const kernel *k, operand word, operand block, uint32_t byte, uint32_t stride) {
    program *code = k->code;
    const uint32_t bytes = k->shape->lds_element_bytes;
    const operand first = at(block, byte / 4);
    if (is_widened(k->shape)) {
        widen(code, k->shape->spec->type, word, first, byte % 4);
    } else if (bytes >= 4) {
        EMIT(code, V_MOV, word, first);
    } else {
        const operand selector = at(k->selectors, byte % 4);
        EMIT(code, V_PERMUTE, word, at(first, stride / 4), first, selector);
        if (bytes == 1) {
            const operand upper = at(k->gathered, ACCESS_BYTES / 4);
            EMIT(code, V_PERMUTE, upper, at(first, 3 * stride / 4), at(first, 2 * stride / 4), selector);
            EMIT(code, V_SHIFT_OR, word, upper, imm(16), word);
        }
    }
}

/* The registers that hold one write's data in order. A block has its lines side by side, and its k after each other. */
static operand gather_write(const kernel *k, const side_plan *side, operand block, uint32_t write) {
    const tile_place place = place_in_block(side, write / side->pieces);
    const uint32_t bytes = k->shape->type->bytes;
    const uint32_t lds_bytes = k->shape->lds_element_bytes;
    const uint32_t k_stride = side->block_lines * bytes;
    const uint32_t start = place.k * k_stride + place.line * bytes;
    const uint32_t words = side->write_lines * side->write_k * side->lds_bits / 32;
    if (!is_transposed(side) && !is_widened(k->shape)) {
        return slice(block, start / 4 + write % side->pieces * words, words);
    }
    for (uint32_t word = 0; word < words; word++) {
        const uint32_t element = word * 4 / lds_bytes;
        const uint32_t byte = start + element % side->write_k * k_stride + element / side->write_k * bytes;
        gather_word(k, at(k->gathered, word), block, byte + word * 4 % lds_bytes, k_stride);
    }
    return slice(k->gathered, 0, words);
}

/* With `prefetches`, each block's registers are loaded from the next tile as soon as they are written to LDS, a whole
 * step before they are needed. */
void write_tile(const kernel *k, side_index which, operand data, bool prefetches) {
    const side_plan *side = &k->shape->sides[which];
    const uint32_t block_words = loads_per_block(side) * side->vector_registers;
    for (uint32_t block = 0; block < blocks(side); block++) {
        for (uint32_t write = 0; write < writes_per_block(side); write++) {
            const operand words = gather_write(k, side, slice(data, block * block_words, block_words), write);
            access_lds(k, side, &k->inputs[which].writes, address_of_write(side, block, write),
                       write == 1 ? k->inputs[which].to_middle : none, true, words);
        }
        for (uint32_t load = 0; load < loads_per_block(side) && prefetches; load++) {
            load_vector(k, which, block * loads_per_block(side) + load);
        }
    }
}
