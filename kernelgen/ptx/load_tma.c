/* Fills the pipeline through the tensor memory accelerator, from one thread. The tensor maps supply the zeros past the
 * end of k. They would do so past m and n too, but far more slowly than they load, so boxes that lie wholly there are
 * skipped: what the stage holds in their place reaches only results that are not stored. A box of lines that would
 * straddle the edge moves back to end there, and loads some lines a second time. The swizzle follows the address in
 * shared memory, so they land where they already are.
 *
 * The host cannot see whether the matrices of a pointer array are aligned. So for arrays, and for groups, the whole
 * warpgroup stays, and copies by elements any that is not. */
#include "kernel.h"

/* What an item's steps need. */
typedef struct {
    ptx_value expected; /* bytes a stage */
    struct {
        ptx_value address, is_mapped;
        ptx_coordinates batch;
        ptx_value left; /* rows or columns of the matrix, from the tile on */
    } of[2];
} item_maps;

/* How many rows or columns one box covers. */
static uint32_t box_positions(const ptx_plan *plan, const ptx_operand *operand) {
    return operand->k_major ? operand->box_lines : LINE_BYTES / plan->element_bytes;
}

static uint32_t position_count(const ptx_plan *plan, const ptx_operand *operand) {
    return operand->k_major ? operand->lines : operand->chunks * box_positions(plan, operand);
}

/* Adds the bytes of the boxes that reach into the matrix to those expected. */
static void emit_expected_bytes(const ptx_writer *w, const ptx_operand *operand, item_maps *maps, ptx_value boxes,
                                ptx_value in_box) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value extent = w->extents[operand->side];
    const ptx_value left = maps->of[operand->side].left = declare(c, PTX_B32, "left");
    uint32_t positions = box_positions(plan, operand);
    OP(c, "sub.s32", left, extent, w->item.origin[operand->side]);
    OP(c, "selp.b32", left, left, imm(0), maps->of[operand->side].is_mapped);
    OP(c, "max.s32", boxes, left, imm(0));
    OP(c, "min.u32", boxes, boxes, imm(position_count(plan, operand)));
    OP(c, "add.u32", boxes, boxes, imm(positions - 1));
    OP(c, "div.u32", boxes, boxes, imm(positions));
    OP(c, "min.u32", in_box, operand->k_major && !plan->takes_groups ? extent : imm(UINT32_MAX), imm(positions));
    OP(c, "mul.lo.u32", boxes, boxes, in_box);
    OP(c, "mad.lo.u32", maps->expected, boxes, imm((int64_t)plan->spec.tile_k * plan->element_bytes), maps->expected);
}

static void emit_boxes(const ptx_writer *w, const ptx_operand *operand, const item_maps *maps) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value origin = w->item.origin[operand->side];
    const ptx_coordinates batch = maps->of[operand->side].batch;
    uint32_t map_elements = plan->element_bytes > 8 ? 2 : 1; /* a map has no 16-byte type */
    uint32_t boxes_per_chunk = operand->lines / operand->box_lines;
    bool is_multicast = operand->multicast_size > 1;
    begin_block(c, operand->name);
    const ptx_value along = declare(c, PTX_B32, "along");
    const ptx_value across = declare(c, PTX_B32, "across");
    const ptx_value first_line = declare(c, PTX_B32, "line");
    const ptx_value to = declare(c, PTX_B32, "to");
    const ptx_value everyone = declare(c, PTX_B16, "everyone");
    const ptx_value inside = declare(c, PTX_PRED, "inside");
    OP(c, "mov.b16", everyone, imm((1U << operand->multicast_size) - 1));
    const ptx_value last_start = declare(c, PTX_B32, "last_start");
    OP(c, "sub.s32", last_start, maps->of[operand->side].left, imm(operand->box_lines));
    OP(c, "max.s32", last_start, last_start, imm(0));
    for (uint32_t box = 0; box < boxes_per_chunk * operand->chunks; box += operand->multicast_size) {
        uint32_t chunk = box / boxes_per_chunk;
        uint32_t element = chunk * LINE_BYTES / plan->element_bytes;
        OP(c, "mad.lo.u32", first_line, w->rank, imm(is_multicast ? operand->box_lines : 0),
           imm((int64_t)box % boxes_per_chunk * operand->box_lines));
        OP(c, "setp.gt.s32", inside, maps->of[operand->side].left, operand->k_major ? first_line : imm(element));
        if (operand->k_major) {
            OP(c, "min.u32", first_line, first_line, last_start);
        }
        OP(c, "add.u32", along, operand->k_major ? w->item.k_offset : origin, imm(element));
        OP(c, "mul.lo.u32", along, along, imm(map_elements));
        OP(c, "add.u32", across, operand->k_major ? origin : w->item.k_offset, first_line);
        OP(c, "add.u32", across, across, batch.first_line);
        OP(c, "mad.lo.u32", to, first_line, imm(LINE_BYTES), w->pipeline.stage_base);
        OP_IF(c, inside, is_multicast ? TENSOR_LOAD ".multicast::cluster" : TENSOR_LOAD,
              at(to, operand->stage_offset + chunk * operand->lines * LINE_BYTES),
              TENSOR(maps->of[operand->side].address, along, across, batch.low, batch.high), at(w->pipeline.full, 0),
              is_multicast ? everyone : NOTHING);
    }
    end_block(c);
}

static void emit_stage(const ptx_writer *w, const item_maps *maps) {
    OP(w->code, "mbarrier.arrive.expect_tx.shared::cta.b64", literal("_"), at(w->pipeline.full, 0), maps->expected);
    emit_boxes(w, &w->plan->a, maps);
    emit_boxes(w, &w->plan->b, maps);
}

static ptx_mapped_matrix matrix_of(const ptx_writer *w, const ptx_operand *operand) {
    const ptx_value extent = w->extents[operand->side];
    size_t extent_argument = operand->side == ROWS ? ARGUMENT(m) : ARGUMENT(n);
    return (ptx_mapped_matrix){
        operand->argument,   operand->stride_argument,         operand->k_major ? ARGUMENT(k) : extent_argument,
        operand->array_flag, operand->k_major ? w->k : extent, operand->k_major ? extent : w->k};
}

static item_maps emit_maps(const ptx_writer *w, bool has_arrays) {
    ptx_code *c = w->code;
    item_maps maps = {.expected = declare(c, PTX_B32, "expected")};
    const ptx_value boxes = declare(c, PTX_B32, "boxes");
    const ptx_value in_box = declare(c, PTX_B32, "box_positions");
    OP(c, "mov.u32", maps.expected, imm(0));
    for (size_t side = 0; side < 2; side++) {
        const ptx_operand *operand = side == ROWS ? &w->plan->a : &w->plan->b;
        maps.of[side].address = declare(c, PTX_B64, "map");
        maps.of[side].batch = declare_coordinates(c);
        maps.of[side].is_mapped = declare(c, PTX_PRED, "mapped");
        OP(c, "add.s64", maps.of[side].address, w->arguments, imm((int64_t)operand->map_argument));
        OP(c, "mov.pred", maps.of[side].is_mapped, imm(1));
        ptx_batch_coordinates(w, maps.of[side].batch, operand->argument);
        if (has_arrays) {
            const ptx_mapped_matrix matrix = matrix_of(w, operand);
            ptx_array_coordinates(w, maps.of[side].batch, &matrix, maps.of[side].is_mapped);
        }
        emit_expected_bytes(w, operand, &maps, boxes, in_box);
    }
    return maps;
}

static void emit_strided_item(const ptx_writer *w) {
    const item_maps maps = emit_maps(w, false);
    const ptx_step_loop steps = begin_steps(w, PRODUCER);
    emit_stage(w, &maps);
    end_steps(w, &steps);
    ptx_c_loads(w);
}

/* All but one thread of the warpgroup go to the label, or with none return. */
static void emit_election(const ptx_writer *w, ptx_value others) {
    ptx_code *c = w->code;
    const char *leave = others.kind ? "bra" : "ret";
    begin_block(c, NULL);
    const ptx_value idle = declare(c, PTX_PRED, "idle");
    const ptx_value elected = declare(c, PTX_PRED, "elected");
    OP(c, "setp.ne.u32", idle, w->warp, imm(w->plan->consumer_warps));
    OP_IF(c, idle, leave, others);
    OP(c, "elect.sync", prefixed("_|", elected), imm(ALL_LANES));
    OP_IF(c, unless(elected), leave, others);
    end_block(c);
}

static void emit_unless_mapped(const ptx_writer *w, const ptx_operand *operand, const item_maps *maps) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value copied = declare_label(c, "COPIED");
    OP_IF(c, maps->of[operand->side].is_mapped, "bra.uni", copied);
    ptx_slow_copy(w, operand);
    OP(c, "fence.proxy.async.shared::cta", NOTHING);
    place(c, copied);
    end_block(c);
}

static void emit_array_item(const ptx_writer *w) {
    ptx_code *c = w->code;
    ptx_skip_if_empty(w);
    const item_maps maps = emit_maps(w, true);
    const ptx_step_loop steps = begin_steps(w, PRODUCER);
    const ptx_value issued = declare_label(c, "ISSUED");
    emit_unless_mapped(w, &w->plan->a, &maps);
    emit_unless_mapped(w, &w->plan->b, &maps);
    OP(c, "bar.sync", imm(0), imm(WARPGROUP_THREADS));
    emit_election(w, issued);
    emit_stage(w, &maps);
    place(c, issued);
    OP(c, "bar.warp.sync", imm(ALL_LANES));
    end_steps(w, &steps);
}

void ptx_map_prefetch(const ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value prefetched = declare_label(c, "PREFETCHED");
    emit_election(w, prefetched);
    OP(c, "prefetch.tensormap", at(w->arguments, w->plan->a.map_argument));
    OP(c, "prefetch.tensormap", at(w->arguments, w->plan->b.map_argument));
    if (w->plan->store_lines) {
        OP(c, "prefetch.tensormap", at(w->arguments, offsetof(croc_gemm_mapped_args, d)));
    }
    place(c, prefetched);
    OP(c, "bar.warp.sync", imm(ALL_LANES));
    end_block(c);
}

static void emit_items(ptx_writer *w, void (*emit_item)(const ptx_writer *w)) {
    const ptx_item_loop items = begin_items(w);
    emit_item(w);
    end_items(w, &items);
    if (w->plan->cluster > 1) {
        line(w->code, "// The other workgroups still write to this one's barriers, which must outlive that.");
        ptx_producer_tail(w);
    }
}

void ptx_tma_producer(ptx_writer *w) {
    ptx_code *c = w->code;
    if (w->plan->takes_groups) {
        emit_items(w, emit_array_item);
        return;
    }
    if (ptx_is_scaled(w->plan)) {
        ptx_scale_producer(w);
        emit_election(w, NOTHING);
        emit_items(w, emit_strided_item);
        return;
    }
    const ptx_value arrays = declare_label(c, "ARRAYS");
    const ptx_value a_is_array = ptx_read_flag(w, "a_is_array", CROC_GEMM_A_IS_ARRAY);
    const ptx_value has_arrays = ptx_read_flag(w, "has_arrays", CROC_GEMM_B_IS_ARRAY);
    OP(c, "or.pred", has_arrays, has_arrays, a_is_array);
    OP_IF(c, has_arrays, "bra.uni", arrays);
    emit_election(w, NOTHING);
    emit_items(w, emit_strided_item);
    OP(c, "ret", NOTHING);
    place(c, arrays);
    emit_items(w, emit_array_item);
}
