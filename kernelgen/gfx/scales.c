/* MX scales, on their way from global memory to the ring in LDS. Neighbouring threads load neighbouring words of a
 * line. Each does so for all lines of a bundle, and transposes them, so that one read gives a lane a register of
 * scales.
 */
#include "bits.h"
#include "emit.h"
#include "epilogue.h"

enum { WORD_BLOCKS = 4, OPERAND_LOAD_WORDS = 8, SCALES_OF_ONE = 0x7f7f7f7f };

static uint32_t bundles_per_pass(const plan *shape) {
    return shape->threads >> log2_of(shape->scales.chunk_words);
}

static uint32_t first_line_of_bundle(const side_plan *side, uint32_t bundle) {
    return bundle / side->lanes * side->lanes * side->bundle_lines + bundle % side->lanes * side->run;
}

static uint32_t block_address(const plan *shape, uint32_t block) {
    return block / WORD_BLOCKS * shape->scales.word_pitch + block % WORD_BLOCKS * shape->scales.block_pitch;
}

uint32_t scale_address(const plan *shape, const side_plan *side, uint32_t slice_index, uint32_t bundle) {
    return side->scale_base + block_address(shape, slice_index * shape->atom->groups) +
           bundle * side->lanes * side->bundle_lines;
}

void allocate_scales(kernel *k) {
    program *code = k->code;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const side_plan *side = &k->shape->sides[which];
        scale_input *in = &k->scales[which];
        in->descriptor = allocate(code, SGPR, 4);
        in->stride = allocate(code, SGPR, 1);
        in->filler = allocate(code, SGPR, 1);
        in->staging = allocate(code, VGPR, side->bundle_passes * side->bundle_lines);
        in->offset = allocate(code, VGPR, 1);
        in->writes = allocate(code, VGPR, 1);
        in->reads = allocate(code, VGPR, 1);
    }
    k->next_block = allocate(code, SGPR, 1);
    k->end_block = allocate(code, SGPR, 1);
}

static void add_bundle_of_thread(const kernel *k, const side_plan *side, operand address) {
    add_field(k, address, log2_of(k->shape->scales.chunk_words), bundles_per_pass(k->shape), side->bundle_lines);
}

/* The last tile of k has the ring's first place, and the first chunk follows it. */
static void compute_ring_addresses(const kernel *k, side_index which) {
    const scale_plan *ring = &k->shape->scales;
    const side_plan *side = &k->shape->sides[which];
    const scale_input *in = &k->scales[which];
    scaled_field(k, in->writes, 0, ring->chunk_words, ring->word_pitch);
    add_bundle_of_thread(k, side, in->writes);
    EMIT(k->code, V_ADD, in->writes, imm(ring->step_words * ring->word_pitch), in->writes);
    scaled_field(k, in->reads, 0, side->lanes, side->bundle_lines);
    add_field(k, in->reads, log2_of(side->lanes), k->shape->atom->groups, ring->block_pitch);
    add_field(k, in->reads, side->wave_shift, side->waves, side->repeats * side->lanes);
}

/* The buffer ends with the matrix's lines, and is empty if there are no scales. */
static void locate_scales(const kernel *k, side_index which, operand matrix) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    const scale_input *in = &k->scales[which];
    const operand size = at(in->descriptor, DESCRIPTOR_SIZE);
    const operand base = slice(matrix, OPERAND_WORD(base), 2);
    open_scope(code);
    const operand batch_stride = allocate(code, SGPR, 2);
    load_arguments(k, batch_stride,
                   offsetof(croc_gemm_mx_args, blocks[0].at.batch_stride) + which * sizeof(croc_block_scales));
    const uint32_t shift = log2_of(k->shape->scales.chunk_words);
    const uint32_t bundles = bundles_per_pass(k->shape);
    scaled_field(k, in->offset, shift, croc_min_u32(bundles, side->lanes), side->run);
    add_field(k, in->offset, shift + log2_of(side->lanes), bundles / side->lanes, side->lanes * side->bundle_lines);
    compute_ring_addresses(k, which);

    EMIT(code, S_MOV, in->stride, at(matrix, OPERAND_WORD(row_stride)));
    EMIT(code, V_MUL, in->offset, in->stride, in->offset);
    EMIT(code, S_MUL, size, k->remaining[which], in->stride);
    EMIT(code, S_OR, in->filler, at(base, 0), at(base, 1));
    EMIT(code, S_SELECT, size, size, imm(0));
    EMIT(code, S_SELECT, in->filler, imm(0), imm(SCALES_OF_ONE));
    add_product(code, in->descriptor, base, imm(1), slice(matrix, OPERAND_WORD(offset), 2));
    add_product(code, in->descriptor, in->descriptor, k->batch, batch_stride);
    add_product(code, in->descriptor, in->descriptor, k->origin[which], in->stride);
    trim_address(code, in->descriptor);
    EMIT(code, S_MOV, at(in->descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
    close_scope(code);
}

/* Each thread loads `bytes` of each of its lines. The threads start at block `first`, and get zeros from `end` on. */
static void load_lines(const kernel *k, side_index which, uint32_t bytes, operand first, operand end, operand data) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    const scale_input *in = &k->scales[which];
    const operand start = at(k->gathered, 1);
    const operand offset = at(k->gathered, 2);
    open_scope(code);
    const operand skipped = allocate(code, SGPR, 1);
    EMIT(code, V_AND, start, imm(k->shape->scales.chunk_words - 1), k->thread);
    EMIT(code, V_SHIFT_ADD, start, start, imm(log2_of(bytes)), first);
    EMIT(code, V_LESS, vcc, start, end);
    EMIT(code, V_ADD, start, in->offset, start);
    EMIT(code, V_SELECT, start, imm(MASKED_OFFSET), start, vcc);
    for (uint32_t i = 0; i < in->staging.count; i++) {
        const uint32_t line = first_line_of_bundle(side, i / side->bundle_lines * bundles_per_pass(k->shape)) +
                              line_of_repeat(side, i % side->bundle_lines);
        if (line > 0) {
            EMIT(code, S_MUL, skipped, in->stride, imm(line));
            EMIT(code, V_ADD, offset, skipped, start);
        }
        EMIT(code, wider_access(LOAD_1, bytes), at(data, i), line > 0 ? offset : start, in->descriptor);
    }
    close_scope(code);
}

/* Writes one block's scales, which are byte number `byte` of `data`. */
static void write_block(const kernel *k, side_index which, operand data, uint32_t byte, operand address,
                        uint32_t block) {
    program *code = k->code;
    const side_plan *side = &k->shape->sides[which];
    const uint32_t lines = side->bundle_lines;
    const operand word = at(k->gathered, 0);
    for (uint32_t pass = 0; pass < side->bundle_passes; pass++) {
        const operand bundle = slice(data, pass * lines, lines);
        if (lines == 4) {
            gather_word(k, word, bundle, byte, 4);
        } else {
            EMIT(code, V_PERMUTE, word, at(bundle, lines - 1), at(bundle, 0), at(k->selectors, byte));
        }
        EMIT(code, V_OR, word, k->scales[which].filler, word);
        EMIT(code, wider_access(LDS_WRITE_1, lines), address, word)->offset =
            side->scale_base + block_address(k->shape, block) + pass * bundles_per_pass(k->shape) * lines;
    }
}

static void load_chunk(const kernel *k) {
    for (side_index which = SIDE_A; which < SIDES; which++) {
        load_lines(k, which, WORD_BLOCKS, k->next_block, k->end_block, k->scales[which].staging);
    }
    EMIT(k->code, S_ADD, k->next_block, k->next_block, imm(WORD_BLOCKS * k->shape->scales.chunk_words));
}

/* The last tile may end within a word, so there a thread takes one block in each round. */
static uint32_t last_rounds(const scale_plan *ring) {
    return croc_ceil_u32(WORD_BLOCKS * ring->step_words, ring->chunk_words);
}

void load_first_scales(const kernel *k, operand length, operand last[SIDES]) {
    program *code = k->code;
    const scale_plan *ring = &k->shape->scales;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        last[which] = allocate(code, VGPR, last_rounds(ring) * k->scales[which].staging.count);
    }
    open_scope(code);
    const operand matrix = allocate(code, SGPR, OPERAND_LOAD_WORDS);
    const operand first = allocate(code, SGPR, 1);
    const operand end = allocate(code, SGPR, 1);
    comment(code, "The scales of the last tile, and the first chunk of the others");
    find_first_k(k, first);
    EMIT(code, S_SHIFT_RIGHT, k->next_block, first, imm(CROC_MX_DEPTH_SHIFT));
    EMIT(code, S_ADD, first, first, k->k_remaining);
    EMIT(code, S_SHIFT_RIGHT, k->end_block, first, imm(CROC_MX_DEPTH_SHIFT));
    EMIT(code, S_ADD, end, first, length);
    EMIT(code, S_ADD, end, end, imm(CROC_MX_BLOCK - 1));
    EMIT(code, S_SHIFT_RIGHT, end, end, imm(CROC_MX_DEPTH_SHIFT));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        load_arguments(k, matrix, offsetof(croc_gemm_mx_args, blocks) + which * sizeof(croc_block_scales));
        locate_scales(k, which, matrix);
        for (uint32_t round = 0; round < last_rounds(ring); round++) {
            EMIT(code, S_ADD, first, k->end_block, imm(round * ring->chunk_words));
            load_lines(k, which, 1, first, end, at(last[which], round * k->scales[which].staging.count));
        }
    }
    close_scope(code);
    load_chunk(k);
}

void write_last_scales(const kernel *k, const operand last[SIDES]) {
    const scale_plan *ring = &k->shape->scales;
    const operand address = at(k->gathered, 1);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        scaled_field(k, address, 0, WORD_BLOCKS, ring->block_pitch);
        add_field(k, address, log2_of(WORD_BLOCKS), ring->chunk_words / WORD_BLOCKS, ring->word_pitch);
        add_bundle_of_thread(k, &k->shape->sides[which], address);
        for (uint32_t round = 0; round < last_rounds(ring); round++) {
            write_block(k, which, at(last[which], round * k->scales[which].staging.count), 0, address,
                        round * ring->chunk_words);
        }
    }
}

/* An address that has not passed the ring's end becomes negative by the subtraction, and loses as an unsigned number.
 */
static void move_around_ring(const kernel *k, operand address, uint32_t words) {
    const scale_plan *ring = &k->shape->scales;
    const operand wrapped = at(k->gathered, 3);
    EMIT(k->code, V_ADD, address, imm(words * ring->word_pitch), address);
    EMIT(k->code, V_ADD, wrapped, imm(0 - ring->ring_bytes), address);
    EMIT(k->code, V_MIN_UNSIGNED, address, address, wrapped);
}

void write_chunk(const kernel *k) {
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const scale_input *in = &k->scales[which];
        for (uint32_t block = 0; block < WORD_BLOCKS; block++) {
            write_block(k, which, in->staging, block, in->writes, block);
        }
        move_around_ring(k, in->writes, k->shape->scales.chunk_words);
    }
    load_chunk(k);
}

void advance_scale_reads(const kernel *k) {
    for (side_index which = SIDE_A; which < SIDES; which++) {
        move_around_ring(k, k->scales[which].reads, k->shape->scales.step_words);
    }
}
