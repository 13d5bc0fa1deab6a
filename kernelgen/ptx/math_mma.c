/* Multiplies with the f64 mma.sync, m16n8k8 or m16n8k16, from fragments that each warp loads itself.
 *
 * Lane 4g + t supplies position g of eight rows or columns, at two depths in eight. A product does not care which
 * elements those names stand for, so two renamings keep every load free of bank conflicts under the swizzle. The first
 * depth is 0, 2, 5 or 7, and the second its neighbour in the pair; and where lines run along k, position g is line g
 * with its three bits reversed. Loads take one element, since ptxas would have to move the halves of a pair apart. */
#include "kernel.h"

enum { POSITIONS = 8, REAL = 0, IMAGINARY = 1 };

/* Sets `into` to the place of a fragment's position among the workgroup's rows or columns. */
static void emit_place(const ptx_writer *w, const ptx_operand *operand, ptx_value into, ptx_value position) {
    ptx_code *c = w->code;
    if (operand->k_major) {
        OP(c, "brev.b32", into, position);
        OP(c, "shr.u32", into, into, imm(29));
    } else {
        OP(c, "mov.u32", into, position);
    }
    OP(c, "add.u32", into, into, w->consumer.warp_tile_origin[operand->side]);
}

static void emit_lane_offsets(const ptx_writer *w, ptx_value group, ptx_value depth) {
    ptx_code *c = w->code;
    const ptx_value position = declare(c, PTX_B32, "position");
    const ptx_value byte = declare(c, PTX_B32, "byte");
    const ptx_value chunk = declare(c, PTX_B32, "chunk");
    const ptx_value swizzle = declare(c, PTX_B32, "twist");
    for (size_t side = 0; side < 2; side++) {
        const ptx_operand *operand = side == ROWS ? &w->plan->a : &w->plan->b;
        const ptx_value own_line = operand->k_major ? position : depth;
        emit_place(w, operand, position, group);
        OP(c, "mul.lo.u32", byte, operand->k_major ? depth : position, imm(w->plan->element_bytes));
        OP(c, "div.u32", chunk, byte, imm(LINE_BYTES));
        OP(c, "and.b32", byte, byte, imm(LINE_BYTES - 1));
        OP(c, "and.b32", swizzle, own_line, imm(SWIZZLE_LINES - 1));
        OP(c, "shl.b32", swizzle, swizzle, imm(UNIT_SHIFT));
        OP(c, "xor.b32", byte, byte, swizzle);
        OP(c, "mad.lo.u32", chunk, chunk, imm(operand->lines), own_line);
        OP(c, "mad.lo.u32", w->consumer.sources[side], chunk, imm(LINE_BYTES), byte);
    }
}

/* The sign bit if the operand is conjugated, else 0. */
static ptx_value emit_conjugation(const ptx_writer *w, uint32_t flag) {
    ptx_code *c = w->code;
    uint32_t bytes = w->plan->atom->compute->bytes;
    const ptx_value sign = declare(c, bits_type(bytes), "conjugation");
    begin_block(c, NULL);
    const ptx_value conjugates = ptx_read_flag(w, "conjugates", flag);
    OP(c, spell(c, "selp.b%u", 8 * bytes), sign, imm(1), imm(0), conjugates);
    OP(c, spell(c, "shl.b%u", 8 * bytes), sign, sign, imm(8 * bytes - 1));
    end_block(c);
    return sign;
}

static void emit_setup(ptx_writer *w) {
    ptx_code *c = w->code;
    if (w->plan->parts > 1) {
        w->consumer.conjugations[ROWS] = emit_conjugation(w, CROC_GEMM_CONJUGATE_A);
        w->consumer.conjugations[COLUMNS] = emit_conjugation(w, CROC_GEMM_CONJUGATE_B);
    }
    w->consumer.sources[ROWS] = declare(c, PTX_B32, "lane_offset_a");
    w->consumer.sources[COLUMNS] = declare(c, PTX_B32, "lane_offset_b");
    begin_block(c, NULL);
    const ptx_value group = declare(c, PTX_B32, "group");
    const ptx_value pair = declare(c, PTX_B32, "pair");
    const ptx_value depth = declare(c, PTX_B32, "depth");
    OP(c, "shr.u32", group, w->lane, imm(2));
    OP(c, "and.b32", pair, w->lane, imm(3));
    OP(c, "shl.b32", pair, pair, imm(1));
    OP(c, "shr.u32", depth, pair, imm(2));
    OP(c, "add.u32", depth, depth, pair);
    emit_lane_offsets(w, group, depth);
    emit_place(w, &w->plan->a, w->consumer.lane_origin[ROWS], group);
    line(c, "// A lane's first column of the result is position 2t.");
    emit_place(w, &w->plan->b, w->consumer.lane_origin[COLUMNS], pair);
    end_block(c);
}

const char *conversion_to_f64(const ptx_plan *plan) {
    return plan->atom->compute == plan->atom->accumulator ? "mov.f64" : "cvt.f64.f32";
}

static uint32_t lane_depths(const ptx_plan *plan) {
    return plan->atom->k / 4;
}

typedef struct {
    ptx_value from, loaded, fragment_a;
    ptx_value of[2][2]; /* by side and part: the lane's depths of each eight positions in turn */
} fragments;

static void emit_fragments(const ptx_writer *w, const fragments *r, const ptx_operand *operand, uint32_t k) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t other_depth = operand->k_major ? plan->element_bytes : LINE_BYTES | UNIT_BYTES;
    uint32_t part_bytes = plan->element_bytes / plan->parts;
    uint32_t depths = lane_depths(plan);
    for (uint32_t i = 0; i < r->of[operand->side][REAL].count; i++) {
        uint32_t offset = ptx_operand_offset(plan, operand, i / depths * POSITIONS, k + i % depths / 2 * 8);
        for (uint32_t part = 0; part < plan->parts; part++) {
            OP(c, "add.u32", r->from, w->pipeline.stage_base, w->consumer.sources[operand->side]);
            OP(c, "xor.b32", r->from, r->from, imm(offset % LINE_BYTES ^ i % 2 * other_depth ^ part * part_bytes));
            OP(c, spell(c, "ld.shared.b%u", 8 * part_bytes), r->loaded,
               at(r->from, operand->stage_offset + offset - offset % LINE_BYTES));
            if (part == IMAGINARY) {
                OP(c, spell(c, "xor.b%u", 8 * part_bytes), r->loaded, r->loaded,
                   w->consumer.conjugations[operand->side]);
            }
            OP(c, conversion_to_f64(plan), nth(r->of[operand->side][part], i), r->loaded);
        }
    }
}

static void emit_products(const ptx_writer *w, const fragments *r, uint32_t part_of_a, uint32_t part_of_b) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t depths = lane_depths(plan);
    uint32_t first = (part_of_a ^ part_of_b) * plan->accumulators;
    for (uint32_t i = 0; i < plan->atoms_m; i++) {
        /* The instruction takes the upper and the lower eight rows in turns. */
        for (uint32_t j = 0; j < 2 * depths; j++) {
            OP(c, "mov.f64", nth(r->fragment_a, j), nth(r->of[ROWS][part_of_a], (2 * i + j % 2) * depths + j / 2));
        }
        for (uint32_t j = 0; j < plan->atoms_n; j++) {
            const ptx_value accumulators = slice(w->consumer.accumulators, first + 4 * (i * plan->atoms_n + j), 4);
            OP(c, spell(c, "mma.sync.aligned.m16n8k%u.row.col.f64.f64.f64.f64", plan->atom->k), accumulators,
               slice(r->fragment_a, 0, 2 * depths), slice(r->of[COLUMNS][part_of_b], j * depths, depths), accumulators);
        }
    }
}

static void emit_complex_products(const ptx_writer *w, const fragments *r) {
    const ptx_value imaginary_b = r->of[COLUMNS][IMAGINARY];
    emit_products(w, r, REAL, IMAGINARY);
    emit_products(w, r, IMAGINARY, REAL);
    for (uint32_t j = 0; j < imaginary_b.count; j++) {
        OP(w->code, "neg.f64", nth(imaginary_b, j), nth(imaginary_b, j));
    }
    emit_products(w, r, IMAGINARY, IMAGINARY);
}

static void emit_multiply(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_step_loop steps = begin_steps(w, CONSUMER);
    fragments r = {.from = declare(c, PTX_B32, "from")};
    r.loaded = declare(c, bits_type(plan->atom->compute->bytes), "loaded");
    r.fragment_a = declare_array(c, PTX_F64, "factor", 8);
    r.of[ROWS][REAL] = declare_array(c, PTX_F64, "real_a", 2 * plan->atoms_m * lane_depths(plan));
    r.of[ROWS][IMAGINARY] = declare_array(c, PTX_F64, "imaginary_a", r.of[ROWS][REAL].count);
    r.of[COLUMNS][REAL] = declare_array(c, PTX_F64, "real_b", plan->atoms_n * lane_depths(plan));
    r.of[COLUMNS][IMAGINARY] = declare_array(c, PTX_F64, "imaginary_b", r.of[COLUMNS][REAL].count);
    for (uint32_t k = 0; k < plan->spec.tile_k; k += plan->atom->k) {
        emit_fragments(w, &r, &plan->b, k);
        emit_fragments(w, &r, &plan->a, k);
        emit_products(w, &r, REAL, REAL);
        if (plan->parts > 1) {
            emit_complex_products(w, &r);
        }
    }
    ptx_release_after_loads(w);
    end_steps(w, &steps);
}

const ptx_mainloop mma_mainloop = {emit_setup, emit_multiply};
