/* Fills the pipeline with a warpgroup's own copies, for what tensor maps cannot describe: operands that are not 16-byte
 * aligned. Each matrix is tested as it comes, and moves 16 bytes a thread if it can, or 4. */
#include "kernel.h"

enum { LOADS_IN_FLIGHT = 32 };

/* An operand of the current item. */
typedef struct {
    const ptx_operand *operand;
    ptx_value start, stride;
    ptx_value alignment;           /* the low bits of both */
    ptx_value origin[2], limit[2]; /* along its lines, and across them */
} matrix;

enum { ALONG, ACROSS };

/* One pass of the warpgroup covers `width` lines of one chunk. */
typedef struct {
    const matrix *source;
    uint32_t width;
    uint32_t lines; /* that one iteration of the loop takes: all, for no loop, or a multiple of the swizzle's */
    ptx_value to, swizzled, lines_left, bytes_left, values, from, pass_stride, inside, outside;
} copy;

static void emit_thread_position(const ptx_writer *w, const copy *r, ptx_value first_line, ptx_value byte) {
    ptx_code *c = w->code;
    const matrix *source = r->source;
    const ptx_value element_bytes = imm(w->plan->element_bytes);
    OP(c, "and.b32", first_line, w->tid, imm(WARPGROUP_THREADS - 1));
    OP(c, "mul.lo.u32", first_line, first_line, imm(r->width));
    OP(c, "and.b32", byte, first_line, imm(LINE_BYTES - 1));
    OP(c, "div.u32", first_line, first_line, imm(LINE_BYTES));
    OP(c, "and.b32", r->to, first_line, imm(SWIZZLE_LINES - 1));
    OP(c, "shl.b32", r->to, r->to, imm(UNIT_SHIFT));
    OP(c, "xor.b32", r->to, r->to, byte);
    OP(c, "mad.lo.u32", r->to, first_line, imm(LINE_BYTES), r->to);
    OP(c, "add.u32", r->to, r->to, w->pipeline.stage_base);

    OP(c, "add.u32", first_line, first_line, source->origin[ACROSS]);
    OP(c, "sub.s32", r->lines_left, source->limit[ACROSS], first_line);
    OP(c, "cvt.u64.u32", r->from, first_line);
    OP(c, "mad.lo.s64", r->from, r->from, source->stride, source->start);
    OP(c, "mad.wide.u32", r->from, source->origin[ALONG], element_bytes, r->from);
    OP(c, "mad.wide.u32", r->from, byte, imm(1), r->from);
    OP(c, "mul.lo.s64", r->pass_stride, source->stride, imm(r->width));

    OP(c, "sub.s32", r->bytes_left, source->limit[ALONG], source->origin[ALONG]);
    OP(c, "min.s32", r->bytes_left, r->bytes_left, imm((int64_t)source->operand->chunks * LINE_BYTES));
    OP(c, "mul.lo.s32", r->bytes_left, r->bytes_left, element_bytes);
    OP(c, "sub.s32", r->bytes_left, r->bytes_left, byte);
}

/* Where copy `index` lands. */
static ptx_value emit_destination(ptx_code *c, const copy *r, uint32_t index) {
    const ptx_operand *operand = r->source->operand;
    uint32_t first_line = index / operand->chunks * r->width;
    OP(c, "xor.b32", r->swizzled, r->to, imm((int64_t)first_line % SWIZZLE_LINES * UNIT_BYTES));
    return at(r->swizzled,
              operand->stage_offset + (index % operand->chunks * operand->lines + first_line) * LINE_BYTES);
}

static void emit_fetch(ptx_code *c, const copy *r, uint32_t index) {
    uint32_t chunks = r->source->operand->chunks;
    uint32_t offset = index % chunks * LINE_BYTES;
    if (index > 0 && offset == 0) {
        OP(c, "add.s64", r->from, r->from, r->pass_stride);
    }
    OP(c, "setp.gt.s32", r->inside, r->bytes_left, imm(offset));
    OP(c, "setp.gt.and.s32", r->inside, r->lines_left, imm((int64_t)index / chunks * r->width), r->inside);
    if (r->width >= WORD_BYTES) {
        const ptx_value to = emit_destination(c, r, index);
        OP(c, "not.pred", r->outside, r->inside);
        OP(c, r->width == UNIT_BYTES ? "cp.async.cg.shared.global" : "cp.async.ca.shared.global", to,
           at(r->from, offset), imm(r->width), r->outside);
    } else {
        OP(c, "mov.b32", nth(r->values, index), imm(0));
        OP_IF(c, r->inside, spell(c, "ld.global.u%u", 8 * r->width), nth(r->values, index), at(r->from, offset));
    }
}

static void emit_iteration(ptx_code *c, const copy *r) {
    uint32_t count = r->values.count;
    for (uint32_t first = 0; first < count; first += LOADS_IN_FLIGHT) {
        uint32_t end = first + LOADS_IN_FLIGHT < count ? first + LOADS_IN_FLIGHT : count;
        for (uint32_t i = first; i < end; i++) {
            emit_fetch(c, r, i);
        }
        for (uint32_t i = first; r->width < WORD_BYTES && i < end; i++) {
            const ptx_value to = emit_destination(c, r, i);
            OP(c, spell(c, "st.shared.u%u", 8 * r->width), to, nth(r->values, i));
        }
    }
}

static void emit_copies(const ptx_writer *w, const matrix *source, uint32_t width, uint32_t lines) {
    ptx_code *c = w->code;
    const ptx_operand *operand = source->operand;
    begin_block(c, spell(c, "%s, %u bytes a thread", operand->name, width));
    const ptx_value first_line = declare(c, PTX_B32, "line");
    const ptx_value byte = declare(c, PTX_B32, "byte");
    copy r = {source, width, lines, .to = declare(c, PTX_B32, "to")};
    r.swizzled = declare(c, PTX_B32, "swizzled");
    r.lines_left = declare(c, PTX_B32, "lines_left");
    r.bytes_left = declare(c, PTX_B32, "bytes_left");
    r.values = declare_array(c, PTX_B32, "value", operand->chunks * lines / width);
    r.from = declare(c, PTX_B64, "from");
    r.pass_stride = declare(c, PTX_B64, "pass_stride");
    r.inside = declare(c, PTX_PRED, "inside");
    r.outside = declare(c, PTX_PRED, "outside");
    emit_thread_position(w, &r, first_line, byte);
    if (lines < operand->lines) {
        const ptx_value end = declare(c, PTX_B32, "end");
        OP(c, "add.u32", end, r.to, imm((int64_t)operand->lines * LINE_BYTES));
        const ptx_value iteration = begin_loop(c, "TURN");
        emit_iteration(c, &r);
        OP(c, "add.s64", r.from, r.from, r.pass_stride);
        OP(c, "sub.s32", r.lines_left, r.lines_left, imm(lines));
        OP(c, "add.u32", r.to, r.to, imm((int64_t)lines * LINE_BYTES));
        OP(c, "setp.ne.u32", r.inside, r.to, end);
        OP_IF(c, r.inside, "bra.uni", iteration);
    } else {
        emit_iteration(c, &r);
    }
    end_block(c);
}

/* Copies and goes to `copied`, or falls through. A cp.async that is cut short still reads its whole width, so a ragged
 * end takes a narrower one. */
static void emit_if_aligned(const ptx_writer *w, const matrix *source, uint32_t width, uint32_t lines,
                            ptx_value copied) {
    ptx_code *c = w->code;
    uint32_t element_bytes = w->plan->element_bytes;
    begin_block(c, NULL);
    const ptx_value reach = declare(c, PTX_B32, "reach");
    const ptx_value fits = declare(c, PTX_PRED, "fits");
    const ptx_value narrower = declare_label(c, "NARROWER");
    OP(c, "rem.u32", reach, source->limit[ALONG], imm(width / element_bytes));
    OP(c, "setp.eq.u32", fits, reach, imm(0));
    OP(c, "sub.s32", reach, source->limit[ALONG], source->origin[ALONG]);
    OP(c, "setp.ge.or.s32", fits, reach, imm(source->operand->chunks * LINE_BYTES / element_bytes), fits);
    OP(c, "rem.u32", reach, source->alignment, imm(width));
    OP(c, "setp.eq.and.u32", fits, reach, imm(0), fits);
    OP_IF(c, unless(fits), "bra.uni", narrower);
    emit_copies(w, source, width, lines);
    OP(c, "bra.uni", copied);
    place(c, narrower);
    end_block(c);
}

static void emit_operand(const ptx_writer *w, const matrix *source) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value copied = declare_label(c, "COPIED");
    emit_if_aligned(w, source, UNIT_BYTES, source->operand->lines, copied);
    if (w->plan->element_bytes < WORD_BYTES) {
        emit_if_aligned(w, source, WORD_BYTES, source->operand->lines, copied);
    }
    emit_copies(w, source, w->plan->element_bytes / w->plan->parts, source->operand->lines);
    place(c, copied);
    end_block(c);
}

static matrix emit_matrix(const ptx_writer *w, const ptx_operand *operand) {
    ptx_code *c = w->code;
    matrix source = {operand, .start = declare(c, PTX_B64, "matrix")};
    source.stride = ptx_argument(w, PTX_B64, "stride", operand->stride_argument);
    source.alignment = declare(c, PTX_B32, "alignment");
    size_t of_k = operand->k_major ? ALONG : ACROSS;
    source.origin[of_k] = w->item.k_offset;
    source.limit[of_k] = w->k;
    if (w->plan->takes_groups) {
        source.limit[of_k] = declare(c, PTX_B32, "k_limit");
        ptx_clip_extent(c, source.limit[of_k], w->k, w->item.k_offset, imm(CROC_GEMM_MAX_EXTENT));
    }
    source.origin[1 - of_k] = w->item.origin[operand->side];
    source.limit[1 - of_k] = w->extents[operand->side];
    begin_block(c, NULL);
    const ptx_value address = ptx_matrix_address(w, operand->argument, operand->array_flag);
    OP(c, "mov.b64", source.start, address);
    OP(c, "or.b64", address, address, source.stride);
    OP(c, "cvt.u32.u64", source.alignment, address);
    end_block(c);
    return source;
}

void ptx_slow_copy(const ptx_writer *w, const ptx_operand *operand) {
    const matrix source = emit_matrix(w, operand);
    const ptx_value copied = declare_label(w->code, "COPIED");
    /* A group that its map does not suit is usually aligned all the same. */
    if (w->plan->takes_groups) {
        emit_if_aligned(w, &source, UNIT_BYTES, UNIT_BYTES, copied);
    }
    emit_copies(w, &source, w->plan->element_bytes / w->plan->parts, SWIZZLE_LINES);
    place(w->code, copied);
    OP(w->code, "cp.async.wait_all", NOTHING);
}

void ptx_copy_producer(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_item_loop items = begin_items(w);
    ptx_skip_if_empty(w);
    const matrix a = emit_matrix(w, &w->plan->a);
    const matrix b = emit_matrix(w, &w->plan->b);
    const ptx_step_loop steps = begin_steps(w, PRODUCER);
    emit_operand(w, &a);
    emit_operand(w, &b);
    line(c, "// A thread arrives twice: when its asynchronous copies have landed, and now, for its plain stores.");
    OP(c, "cp.async.mbarrier.arrive.noinc.shared::cta.b64", at(w->pipeline.full, 0));
    OP(c, "mbarrier.arrive.shared::cta.b64", literal("_"), at(w->pipeline.full, 0));
    end_steps(w, &steps);
    end_items(w, &items);
    OP(c, "cp.async.wait_all", NOTHING);
}
