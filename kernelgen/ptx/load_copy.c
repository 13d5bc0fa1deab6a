/* Fills the ring with a warpgroup's own copies, for what tensor maps cannot describe: operands
 * that are not 16-byte aligned. Each matrix is tested as it comes, and moves 16 bytes a thread if it can, or 4. */
#include "kernel.h"

enum { LOADS_IN_FLIGHT = 32 };

/* One pass of the warpgroup covers `width` lines of one chunk. */
typedef struct {
    const ptx_operand *operand;
    uint32_t width;
    uint32_t lines; /* that one turn of the loop takes: all, for no loop, or a multiple of the swizzle's */
} copy_shape;

static void put_thread_position(ptx_writer *w, copy_shape shape) {
    const ptx_operand *operand = shape.operand;
    const char *along = operand->k_major ? "k_at" : operand->origin;
    const char *across = operand->k_major ? operand->origin : "k_at";
    uint32_t element_bytes = w->plan->element_bytes;
    put(w,
        "and.b32 line, tid, %d;\n"
        "mul.lo.u32 line, line, %u;\n"
        "and.b32 byte, line, %d;\n"
        "div.u32 line, line, %d;\n"
        "and.b32 to, line, %d;\n"
        "shl.b32 to, to, 4;\n"
        "xor.b32 to, to, byte;\n"
        "mad.lo.u32 to, line, %d, to;\n"
        "add.u32 to, to, stage_base;",
        WARPGROUP_THREADS - 1, shape.width, LINE_BYTES - 1, LINE_BYTES, SWIZZLE_LINES - 1, LINE_BYTES);
    put(w,
        "add.u32 line, line, %s;\n"
        "sub.s32 lines_left, %s, line;\n"
        "cvt.u64.u32 from, line;\n"
        "mad.lo.s64 from, from, stride_%s, start_%s;\n"
        "mad.wide.u32 from, %s, %u, from;\n"
        "mad.wide.u32 from, byte, 1, from;\n"
        "mul.lo.s64 pass_stride, stride_%s, %u;",
        across, operand->k_major ? operand->limit : "k", operand->name, operand->name, along, element_bytes,
        operand->name, shape.width);
    put(w,
        "sub.s32 bytes_left, %s, %s;\n"
        "min.s32 bytes_left, bytes_left, %u;\n"
        "mul.lo.s32 bytes_left, bytes_left, %u;\n"
        "sub.s32 bytes_left, bytes_left, byte;",
        operand->k_major ? "k" : operand->limit, along, operand->chunks * LINE_BYTES, element_bytes);
}

/* Sets `swizzled`, and returns the offset from it at which copy `index` lands. */
static uint32_t put_destination(ptx_writer *w, copy_shape shape, uint32_t index) {
    const ptx_operand *operand = shape.operand;
    uint32_t line = index / operand->chunks * shape.width;
    put(w, "xor.b32 swizzled, to, %u;", line % SWIZZLE_LINES * UNIT_BYTES);
    return operand->stage_offset + (index % operand->chunks * operand->lines + line) * LINE_BYTES;
}

static void put_fetch(ptx_writer *w, copy_shape shape, uint32_t index) {
    uint32_t chunk = index % shape.operand->chunks;
    uint32_t line = index / shape.operand->chunks * shape.width;
    if (index > 0 && chunk == 0) {
        put(w, "add.s64 from, from, pass_stride;");
    }
    put(w,
        "setp.gt.s32 inside, bytes_left, %u;\n"
        "setp.gt.and.s32 inside, lines_left, %u, inside;",
        chunk * LINE_BYTES, line);
    if (shape.width >= WORD_BYTES) {
        uint32_t offset = put_destination(w, shape, index);
        put(w,
            "not.pred outside, inside;\n"
            "cp.async.%s.shared.global [swizzled + %u], [from + %u], %u, outside;",
            shape.width == UNIT_BYTES ? "cg" : "ca", offset, chunk * LINE_BYTES, shape.width);
    } else {
        put(w,
            "mov.b32 value%u, 0;\n"
            "@inside ld.global.u%u value%u, [from + %u];",
            index, 8 * shape.width, index, chunk * LINE_BYTES);
    }
}

static void put_copies(ptx_writer *w, copy_shape shape) {
    uint32_t count = shape.operand->chunks * shape.lines / shape.width;
    bool loops = shape.lines < shape.operand->lines;
    put(w,
        "{ // %s, %u bytes a thread\n"
        ".reg .b32 line, byte, to, swizzled, lines_left, bytes_left, value<%u>;\n"
        ".reg .b64 from, pass_stride;\n"
        ".reg .pred inside, outside;",
        shape.operand->name, shape.width, count);
    put_thread_position(w, shape);
    if (loops) {
        put(w,
            ".reg .b32 end;\n"
            "add.u32 end, to, %u;\n"
            "TURN:\n"
            ".pragma \"nounroll\";",
            shape.operand->lines * LINE_BYTES);
    }
    for (uint32_t first = 0; first < count; first += LOADS_IN_FLIGHT) {
        uint32_t end = first + LOADS_IN_FLIGHT < count ? first + LOADS_IN_FLIGHT : count;
        for (uint32_t i = first; i < end; i++) {
            put_fetch(w, shape, i);
        }
        for (uint32_t i = first; shape.width < WORD_BYTES && i < end; i++) {
            uint32_t offset = put_destination(w, shape, i);
            put(w, "st.shared.u%u [swizzled + %u], value%u;", 8 * shape.width, offset, i);
        }
    }
    if (loops) {
        put(w,
            "add.s64 from, from, pass_stride;\n"
            "sub.s32 lines_left, lines_left, %u;\n"
            "add.u32 to, to, %u;\n"
            "setp.ne.u32 inside, to, end;\n"
            "@inside bra.uni TURN;",
            shape.lines, shape.lines * LINE_BYTES);
    }
    put(w, "}");
}

/* Copies and goes to COPIED, or falls through. A cp.async that is cut short still reads its whole width, so a ragged
 * end takes a narrower one. */
static void put_if_aligned(ptx_writer *w, const ptx_operand *operand, uint32_t width) {
    const char *end = operand->k_major ? "k" : operand->limit;
    uint32_t element_bytes = w->plan->element_bytes;
    put(w,
        "{\n"
        ".reg .b32 reach;\n"
        ".reg .pred fits;\n"
        "rem.u32 reach, %s, %u;\n"
        "setp.eq.u32 fits, reach, 0;\n"
        "add.u32 reach, %s, %u;\n"
        "setp.le.or.u32 fits, reach, %s, fits;\n"
        "rem.u32 reach, bits_%s, %u;\n"
        "setp.eq.and.u32 fits, reach, 0, fits;\n"
        "@!fits bra.uni NARROWER;",
        end, width / element_bytes, operand->k_major ? "k_at" : operand->origin,
        operand->chunks * LINE_BYTES / element_bytes, end, operand->name, width);
    put_copies(w, (copy_shape){operand, width, operand->lines});
    put(w, "bra.uni COPIED;\n"
           "NARROWER:\n"
           "}");
}

static void put_operand(ptx_writer *w, const ptx_operand *operand) {
    put(w, "{");
    put_if_aligned(w, operand, UNIT_BYTES);
    if (w->plan->element_bytes < WORD_BYTES) {
        put_if_aligned(w, operand, WORD_BYTES);
    }
    put_copies(w, (copy_shape){operand, w->plan->element_bytes / w->plan->parts, operand->lines});
    put(w, "COPIED:\n"
           "}");
}

static void put_stage(ptx_writer *w) {
    put_operand(w, &w->plan->a);
    put_operand(w, &w->plan->b);
    put(w, "// A thread arrives twice: when its asynchronous copies have landed, and now, for its plain stores.\n"
           "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [full];\n"
           "mbarrier.arrive.shared::cta.b64 _, [full];");
}

static void put_matrix(ptx_writer *w, const ptx_operand *operand) {
    const char *name = operand->name;
    put(w,
        ".reg .b64 start_%s, stride_%s;\n"
        ".reg .b32 bits_%s;\n"
        "{\n"
        ".reg .b64 address;",
        name, name, name);
    put_matrix_address(w, "address", operand->argument, operand->array_flag);
    put(w,
        "mov.b64 start_%s, address;\n"
        "ld.param.u64 stride_%s, [args + %zu];\n"
        "or.b64 address, address, stride_%s;\n"
        "cvt.u32.u64 bits_%s, address;\n"
        "}",
        name, name, operand->stride_argument, name, name);
}

void put_slow_copy(ptx_writer *w, const ptx_operand *operand) {
    put_matrix(w, operand);
    put_copies(w, (copy_shape){operand, w->plan->element_bytes / w->plan->parts, SWIZZLE_LINES});
    put(w, "cp.async.wait_all;");
}

static void put_item(ptx_writer *w) {
    put_skip_if_empty(w);
    put_matrix(w, &w->plan->a);
    put_matrix(w, &w->plan->b);
    put_fill_loop(w, put_stage);
}

void put_copy_loader(ptx_writer *w) {
    put_item_loop(w, put_item);
    put(w, "cp.async.wait_all;");
}
