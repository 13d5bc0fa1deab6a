/* Schedules one iteration of the main loop. The multiply instructions issue in a fixed order, and every LDS access and
 * global load is interleaved between two of them, as early as its registers and the barrier allow. */
#include "bits.h"
#include "emit.h"

#include <stdlib.h>

/* Scheduling targets, in cycles: how long before its use an LDS read should issue, and how far apart reads should be.
 */
enum { LDS_PREFETCH_CYCLES = 192, LDS_READ_GAP_CYCLES = 16 };

enum { MAX_READS = 2 * FILE_REGISTERS };

/* An instruction's place in the schedule is the number of multiplies that issue before it. */
typedef struct {
    side_index side;
    bool is_scale;
    uint32_t address;
    operand data;
    uint32_t earliest, needed;
} lds_read;

static uint32_t set_words(const plan *shape, const side_plan *side) {
    return side->repeats * fragment_bytes(side, shape->depth) / 4;
}

static uint32_t bundles(const side_plan *side) {
    return side->bundle_lines ? side->repeats / side->bundle_lines : 0;
}

/* The scales come first. */
static uint32_t reads_per_slice(const plan *shape, const side_plan *side) {
    return bundles(side) + side->repeats / side->read_lines * (shape->depth / side->k_pack) * side->pieces;
}

static operand scale_fragment(const plan *shape, const fragments *frags, side_index which, uint32_t slice_index,
                              uint32_t bundle) {
    return at(frags->scales[which], slice_index % shape->fragment_sets * bundles(&shape->sides[which]) + bundle);
}

/* The first register of element `depth` of a lane's line. A read of several lines keeps their k packs together. */
static operand fragment(const plan *shape, const fragments *frags, side_index which, uint32_t slice_index,
                        uint32_t repeat, uint32_t depth) {
    const side_plan *side = &shape->sides[which];
    const uint32_t element =
        side->read_lines == 1 ? repeat * shape->depth + depth
                              : (depth / side->k_pack * side->repeats + repeat) * side->k_pack + depth % side->k_pack;
    const uint32_t set = slice_index % shape->fragment_sets;
    return at(frags->of[which], set * set_words(shape, side) + fragment_bytes(side, element) / 4);
}

static lds_read describe_read(const plan *shape, const fragments *frags, side_index which, uint32_t slice_index,
                              uint32_t index) {
    const side_plan *side = &shape->sides[which];
    if (index < bundles(side)) {
        return (lds_read){which, true, scale_address(shape, side, slice_index, index),
                          .data = scale_fragment(shape, frags, which, slice_index, index)};
    }
    const uint32_t piece = (index - bundles(side)) % side->pieces;
    const uint32_t pack = (index - bundles(side)) / side->pieces;
    const uint32_t packs = shape->depth / side->k_pack;
    const uint32_t repeat = pack / packs * side->read_lines;
    const uint32_t depth = pack % packs * side->k_pack;
    const uint32_t k =
        (slice_index * shape->depth + depth - depth % side->group_k) * shape->atom->groups + depth % side->group_k;
    const uint32_t words = side->read_lines * side->k_pack_bytes / 4;
    return (lds_read){
        .side = which,
        .address =
            lds_address(side, position_of_line(side, line_of_repeat(side, repeat)), k) + piece * side->piece_bytes,
        .data = slice(fragment(shape, frags, which, slice_index, repeat, depth), piece * words, words),
    };
}

void allocate_read_pointers(kernel *k) {
    const fragments unplaced = {0};
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const side_plan *side = &k->shape->sides[which];
        const uint32_t count = reads_per_slice(k->shape, side);
        for (uint32_t i = 0; i < count * k->shape->slices; i++) {
            const lds_read read = describe_read(k->shape, &unplaced, which, i / count, i % count);
            if (!read.is_scale) {
                allocate_lds_pointer(k, side, &k->inputs[which].reads, read.address);
            }
        }
    }
}

fragments allocate_fragments(const kernel *k) {
    fragments frags = {0};
    for (side_index which = SIDE_A; which < SIDES; which++) {
        frags.of[which] =
            allocate(k->code, VGPR, k->shape->fragment_sets * set_words(k->shape, &k->shape->sides[which]));
    }
    for (side_index which = SIDE_A; which < SIDES && is_microscaled(k->shape); which++) {
        frags.scales[which] = allocate(k->code, VGPR, k->shape->fragment_sets * bundles(&k->shape->sides[which]));
    }
    return frags;
}

/* The accumulators, the fragment of B and that of A, for `lines` as accumulator_index() counts them. */
static void atom_operands(const kernel *k, const fragments *frags, uint32_t slice_index, uint32_t depth,
                          const uint32_t lines[SIDES], operand operands[3]) {
    const plan *shape = k->shape;
    const uint32_t parts = shape->parts;
    operands[0] = slice(k->accumulators, accumulator_index(shape, lines[SIDE_A], lines[SIDE_B]),
                        shape->atom_accumulators * shape->accumulator_words);
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const uint32_t words = fragment_bytes(&shape->sides[which], shape->atom->depth) / parts / 4;
        const operand first = fragment(shape, frags, which, slice_index, lines[which] / parts, depth);
        operands[SIDES - which] = slice(first, lines[which] % parts * words, words);
    }
}

/* The codes of the formats are 0 and 1 for 8 bits, 2 and 3 for 6, and 4 for 4. */
static void add_scales(const kernel *k, const fragments *frags, uint32_t slice_index, const uint32_t lines[SIDES],
                       instruction *multiply) {
    const plan *shape = k->shape;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        const uint32_t source = SIDE_B - which;
        const uint32_t bundle_lines = shape->sides[which].bundle_lines;
        multiply->operands[MAX_OPERANDS - SIDES + source] =
            scale_fragment(shape, frags, which, slice_index, lines[which] / bundle_lines);
        multiply->scale_bytes[source] = (uint8_t)(lines[which] % bundle_lines);
        multiply->formats[source] =
            (uint8_t)(8 - croc_element_bits(shape->spec->type, shape->modes, which) + (k->format_pair >> which & 1));
    }
}

/* The halves of a dual-issue (VOPD) instruction must use different register banks for each source, and an even and an
 * odd accumulator. A product and its diagonal neighbour, in row, column and k, always do. */
static void multiply_slice(const kernel *k, const fragments *frags, uint32_t slice_index) {
    const plan *shape = k->shape;
    const op_info *op = mixed_forms(shape->atom) ? &mixed_forms(shape->atom)[k->format_pair] : &shape->atom->op;
    const uint32_t rows = shape->sides[SIDE_A].repeats * shape->parts;
    const uint32_t columns = shape->sides[SIDE_B].repeats * shape->parts;
    for (uint32_t depth = 0; depth < shape->depth; depth += shape->atom->depth) {
        for (uint32_t column = 0; column < columns; column += op->form == FORM_DUAL ? 2 : 1) {
            for (uint32_t row = 0; row < rows; row++) {
                operand operands[MAX_OPERANDS] = {none};
                atom_operands(k, frags, slice_index, depth, (uint32_t[]){row, column}, operands);
                if (op->form == FORM_DUAL) {
                    const uint32_t other_depth = shape->depth > 1 ? depth ^ 1 : depth;
                    atom_operands(k, frags, slice_index, other_depth, (uint32_t[]){row ^ 1, column + 1}, operands + 3);
                } else if (op->form == FORM_PLAIN) {
                    operands[3] = operands[0];
                }
                instruction *multiply = append_instruction(k->code, op, operands);
                if (is_microscaled(shape)) {
                    add_scales(k, frags, slice_index, (uint32_t[]){row, column}, multiply);
                }
            }
        }
    }
}

static bool uses(const instruction *multiply, operand data) {
    bool used = false;
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        used |= overlap(multiply->operands[i], data);
    }
    return used;
}

static int compare_reads(const void *left, const void *right) {
    const lds_read *a = left;
    const lds_read *b = right;
    const uint32_t keys[][2] = {{a->earliest, b->earliest}, {a->needed, b->needed}, {a->data.value, b->data.value}};
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static instruction *emit_read(const kernel *k, const lds_read *read) {
    const side_plan *side = &k->shape->sides[read->side];
    if (!read->is_scale) {
        return access_lds(k, side, &k->inputs[read->side].reads, read->address, none, false, read->data);
    }
    instruction *access =
        EMIT(k->code, wider_access(LDS_READ_1, side->bundle_lines), read->data, k->scales[read->side].reads);
    access->offset = read->address;
    return access;
}

/* Places the reads of one slice, none before `floor`, and returns the last place. The slice after the last is the next
 * step's first. */
static uint32_t place_reads(const kernel *k, const fragments *frags, const instruction *multiplies,
                            uint32_t slice_index, uint32_t floor) {
    const plan *shape = k->shape;
    const uint32_t cycles = shape->atom->cycles;
    const bool wraps = slice_index == shape->slices;
    const uint32_t start = slice_index * shape->multiplies_per_slice;
    lds_read reads[MAX_READS];
    size_t count = 0;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        for (uint32_t i = 0; i < reads_per_slice(shape, &shape->sides[which]); i++) {
            lds_read *read = &reads[count++];
            *read = describe_read(shape, frags, which, wraps ? 0 : slice_index, i);
            for (read->earliest = start;
                 read->earliest > floor && !uses(&multiplies[read->earliest - 1], read->data);) {
                read->earliest--;
            }
            for (read->needed = start; !uses(&multiplies[read->needed - (wraps ? start : 0)], read->data);) {
                read->needed++;
            }
        }
    }
    qsort(reads, count, sizeof reads[0], compare_reads);
    uint32_t clock = 0;
    uint32_t last = floor;
    for (size_t i = 0; i < count; i++) {
        const uint32_t latest =
            croc_min_u32(excess(reads[i].needed, croc_ceil_u32(LDS_PREFETCH_CYCLES, cycles)), start);
        const uint32_t place = croc_max_u32(reads[i].earliest, croc_min_u32(clock / cycles, latest));
        emit_read(k, &reads[i])->slot = 2 * place;
        clock = croc_max_u32(clock, place * cycles) + LDS_READ_GAP_CYCLES;
        last = croc_max_u32(last, place);
    }
    return last;
}

void read_first_slice(const kernel *k, const fragments *frags) {
    for (side_index which = SIDE_A; which < SIDES; which++) {
        for (uint32_t i = 0; i < reads_per_slice(k->shape, &k->shape->sides[which]); i++) {
            const lds_read read = describe_read(k->shape, frags, which, 0, i);
            emit_read(k, &read);
        }
    }
}

/* LDS serves one wave's accesses in order. */
void barrier(const kernel *k) {
    if (k->shape->threads > k->shape->isa->wave) {
        EMIT(k->code, S_BARRIER, none);
    }
}

/* Spreads the instructions from `first` on evenly over the places from `from` to `to`. */
static void spread(program *code, size_t first, uint32_t from, uint32_t to) {
    for (size_t i = first; i < code->length; i++) {
        code->list[i].slot = 2 * (from + (uint32_t)((i - first) * (to - from) / (code->length - first)));
    }
}

/* Past the last tile, loads go to an empty buffer, which spares the loop a variant without them. */
static void advance_inputs(const kernel *k, const loop_state *loop) {
    program *code = k->code;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        add_to_address(code, k->inputs[which].descriptor, k->inputs[which].advance);
    }
    EMIT(code, S_SUB, loop->steps_left, loop->steps_left, imm(1));
    EMIT(code, S_EQUAL, loop->steps_left, imm(0));
    for (side_index which = SIDE_A; which < SIDES; which++) {
        EMIT(code, S_SELECT, at(k->inputs[which].descriptor, DESCRIPTOR_SIZE), imm(0), k->out_of_range);
    }
}

/* Moves the next tile into LDS, and returns the place of the barrier after which it may be read. With one stage, that
 * must wait for another barrier, which tells that all waves have read the present tile. */
static uint32_t place_staging(const kernel *k, const loop_state *loop, uint32_t last_read) {
    program *code = k->code;
    const plan *shape = k->shape;
    const uint32_t cycles = shape->atom->cycles;
    const uint32_t end = shape->multiplies;
    const uint32_t lead = croc_ceil_u32(LDS_PREFETCH_CYCLES, cycles);
    const uint32_t first_reads =
        reads_per_slice(shape, &shape->sides[SIDE_A]) + reads_per_slice(shape, &shape->sides[SIDE_B]);
    const uint32_t all_read = last_read + croc_min_u32(lead, (end - last_read) / (shape->stages == 1 ? 4 : 2));
    const uint32_t from = shape->stages == 1 ? all_read : 0;
    const uint32_t soonest = shape->stages == 1 ? (all_read + end) / 2 : all_read;
    const uint32_t barrier_place =
        croc_max_u32(soonest, excess(end, lead + first_reads * LDS_READ_GAP_CYCLES / cycles));

    size_t first = code->length;
    advance_inputs(k, loop);
    spread(code, first, 0, from);

    first = code->length;
    if (shape->stages == 1) {
        barrier(k);
    }
    if (loop->writes_chunk) {
        write_chunk(k);
    }
    for (side_index which = SIDE_A; which < SIDES; which++) {
        write_tile(k, which, k->inputs[which].staging, true);
    }
    spread(code, first, from, barrier_place - croc_min_u32(lead, (barrier_place - from) / 4));

    first = code->length;
    for (side_index which = SIDE_A; which < SIDES && shape->stages > 1; which++) {
        advance_lds_pointer(k, &k->inputs[which].reads, V_ADD, loop->stage_jump);
        advance_lds_pointer(k, &k->inputs[which].writes, V_SUB, loop->stage_jump);
    }
    if (is_microscaled(shape)) {
        advance_scale_reads(k);
    }
    spread(code, first, croc_max_u32(last_read, barrier_place - croc_min_u32(lead, (barrier_place - from) / 4)),
           barrier_place);

    first = code->length;
    barrier(k);
    spread(code, first, barrier_place, barrier_place);
    return barrier_place;
}

/* The LDS reads of the first slice's fragments are in flight at the start, and in the loop those of the next step's are
 * at the end. */
void emit_step(const kernel *k, const fragments *frags, const loop_state *loop) {
    program *code = k->code;
    const plan *shape = k->shape;
    const size_t first = code->length;
    for (uint32_t slice_index = 0; slice_index < shape->slices; slice_index++) {
        multiply_slice(k, frags, slice_index);
    }
    if (code->exhausted) {
        return;
    }
    instruction *multiplies = &code->list[first];
    for (uint32_t i = 0; i < shape->multiplies; i++) {
        multiplies[i].slot = 2 * i + 1;
    }
    uint32_t last_read = 0;
    for (uint32_t slice_index = 1; slice_index < shape->slices; slice_index++) {
        last_read = croc_max_u32(last_read, place_reads(k, frags, multiplies, slice_index, 0));
    }
    if (loop) {
        place_reads(k, frags, multiplies, shape->slices, place_staging(k, loop, last_read));
    }
    interleave(code, first);
}
