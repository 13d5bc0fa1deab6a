/* Multiplies with mma.sync, m16n8k8, from fragments that each warp reads straight from global memory. A matrix of a
 * few hundred elements is used once, so a pipeline would add nothing but latency; many resident warps hide the rest.
 *
 * Lane 4g + t supplies position g of eight rows or columns, at depths t and t + 4. */
#include "kernel.h"

enum { POSITIONS = 8, DEPTHS = 4 };

/* The lane's part of an operand. */
typedef struct {
    const ptx_operand *operand;
    uint32_t groups; /* of eight positions */
    ptx_value from, stride, left;
    ptx_value elements; /* number i + groups * d is of the i-th group and the d-th four depths */
    ptx_value fragment;
} source;

static void emit_setup(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value depth = w->consumer.depth = declare(c, PTX_B32, "depth");
    const ptx_value row = w->consumer.sources[ROWS] = declare(c, PTX_B32, "row_of_a");
    const ptx_value column = w->consumer.sources[COLUMNS] = declare(c, PTX_B32, "column_of_b");
    OP(c, "and.b32", depth, w->lane, imm(DEPTHS - 1));
    OP(c, "shr.u32", column, w->lane, imm(2));
    OP(c, "add.u32", row, column, w->consumer.warp_tile_origin[ROWS]);
    OP(c, "add.u32", column, column, w->consumer.warp_tile_origin[COLUMNS]);
    OP(c, "mov.u32", w->consumer.lane_origin[ROWS], row);
    OP(c, "mad.lo.u32", w->consumer.lane_origin[COLUMNS], depth, imm(2), w->consumer.warp_tile_origin[COLUMNS]);
}

/* Points at the lane's first element. */
static source emit_lane_address(const ptx_writer *w, const ptx_operand *operand, uint32_t groups) {
    ptx_code *c = w->code;
    source r = {operand, groups, .from = declare(c, PTX_B64, "from")};
    r.stride = declare(c, PTX_B64, "stride");
    r.left = declare(c, PTX_B32, "left");
    begin_block(c, NULL);
    const ptx_value address = ptx_matrix_address(w, operand->argument, operand->array_flag);
    const ptx_value first_line = declare(c, PTX_B64, "line");
    const ptx_value position = declare(c, PTX_B32, "position");
    const ptx_value depth = declare(c, PTX_B32, "first_depth");
    OP(c, "add.u32", position, w->item.origin[operand->side], w->consumer.sources[operand->side]);
    OP(c, "add.u32", depth, w->item.k_offset, w->consumer.depth);
    OP(c, "sub.s32", r.left, w->extents[operand->side], position);
    OP(c, "ld.param.u64", r.stride, parameter(operand->stride_argument));
    OP(c, "cvt.u64.u32", first_line, operand->k_major ? position : depth);
    OP(c, "mad.lo.s64", address, first_line, r.stride, address);
    OP(c, "mad.wide.u32", r.from, operand->k_major ? depth : position, imm(w->plan->element_bytes), address);
    end_block(c);
    return r;
}

static void emit_loads(const ptx_writer *w, source *r, ptx_value depths_left, ptx_value inside, ptx_value address) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    bool is_k_major = r->operand->k_major;
    uint32_t bytes = plan->element_bytes;
    r->elements = declare_array(c, bits_type(bytes), "element", r->groups * plan->spec.tile_k / DEPTHS);
    for (uint32_t i = 0; i < r->elements.count; i++) {
        uint32_t position = i % r->groups * POSITIONS;
        uint32_t k = i / r->groups * DEPTHS;
        OP(c, "setp.gt.s32", inside, r->left, imm(position));
        OP(c, "setp.gt.and.s32", inside, depths_left, imm(k), inside);
        OP(c, "mad.lo.s64", address, r->stride, imm(is_k_major ? position : k), r->from);
        OP(c, spell(c, "mov.b%u", 8 * bytes), nth(r->elements, i), imm(0));
        OP_IF(c, inside, spell(c, "ld.global.b%u", 8 * bytes), nth(r->elements, i),
              at(address, (size_t)(is_k_major ? k : position) * bytes));
    }
    if (is_k_major) {
        OP(c, "add.s64", r->from, r->from, imm((int64_t)plan->spec.tile_k * bytes));
    } else {
        OP(c, "mad.lo.s64", r->from, r->stride, imm(plan->spec.tile_k), r->from);
    }
}

/* Of `count` groups of positions. Two 16-bit depths share a register. */
static ptx_value emit_fragment(const ptx_writer *w, const source *r, uint32_t first, uint32_t count) {
    ptx_code *c = w->code;
    bool is_packed = w->plan->element_bytes == 2;
    for (uint32_t i = 0; i < count; i++) {
        if (is_packed) {
            OP(c, "mov.b32", nth(r->fragment, i),
               VECTOR(nth(r->elements, first + i), nth(r->elements, first + i + r->groups)));
        }
        for (uint32_t d = 0; !is_packed && d < 2; d++) {
            OP(c, conversion_to_f64(w->plan), nth(r->fragment, d * count + i),
               nth(r->elements, first + i + d * r->groups));
        }
    }
    return slice(r->fragment, 0, is_packed ? count : 2 * count);
}

static void emit_step(const ptx_writer *w, source *a, source *b, ptx_value depths_left) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_number *accumulator = plan->atom->accumulator;
    bool is_packed = plan->element_bytes == 2;
    const char *input_type = is_packed ? plan->atom->input : accumulator->name;
    const ptx_value inside = declare(c, PTX_PRED, "inside");
    const ptx_value address = declare(c, PTX_B64, "address");
    a->fragment = declare_array(c, is_packed ? PTX_B32 : accumulator->type, "fragment_a", 4);
    b->fragment = declare_array(c, is_packed ? PTX_B32 : accumulator->type, "fragment_b", 2);
    emit_loads(w, a, depths_left, inside, address);
    emit_loads(w, b, depths_left, inside, address);
    for (uint32_t d = 0; d < plan->spec.tile_k / DEPTHS; d += 2) {
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            const ptx_value of_a = emit_fragment(w, a, d * a->groups + 2 * i, 2);
            for (uint32_t j = 0; j < plan->atoms_n; j++) {
                const ptx_value of_b = emit_fragment(w, b, d * b->groups + j, 1);
                const ptx_value accumulators = slice(w->consumer.accumulators, 4 * (i * plan->atoms_n + j), 4);
                OP(c,
                   spell(c, "mma.sync.aligned.m16n8k8.row.col.%s.%s.%s.%s", accumulator->name, input_type, input_type,
                         accumulator->name),
                   accumulators, of_a, of_b, accumulators);
            }
        }
    }
}

static void emit_multiply(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    begin_block(c, NULL);
    const ptx_value steps_left = declare(c, PTX_B32, "steps_left");
    const ptx_value depths_left = declare(c, PTX_B32, "depths_left");
    const ptx_value finished = declare(c, PTX_PRED, "finished");
    const ptx_value done = declare_label(c, "STEPS_DONE");
    OP(c, "setp.eq.u32", finished, w->item.steps, imm(0));
    OP_IF(c, finished, "bra.uni", done);
    OP(c, "mov.u32", steps_left, w->item.steps);
    OP(c, "sub.s32", depths_left, w->k, w->item.k_offset);
    OP(c, "sub.s32", depths_left, depths_left, w->consumer.depth);
    source a = emit_lane_address(w, &plan->a, 2 * plan->atoms_m);
    source b = emit_lane_address(w, &plan->b, plan->atoms_n);
    const ptx_value step = begin_loop(c, "STEP");
    emit_step(w, &a, &b, depths_left);
    OP(c, "sub.s32", depths_left, depths_left, imm(plan->spec.tile_k));
    OP(c, "sub.u32", steps_left, steps_left, imm(1));
    OP(c, "setp.eq.u32", finished, steps_left, imm(0));
    OP_IF(c, unless(finished), "bra.uni", step);
    place(c, done);
    end_block(c);
}

const ptx_mainloop direct_mainloop = {emit_setup, emit_multiply};
