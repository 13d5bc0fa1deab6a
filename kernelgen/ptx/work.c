/* Reads the argument block: flags, scalars, matrices and work items, as gemm_args.h defines them. */
#include "kernel.h"

void put_flag(ptx_writer *w, const char *predicate, uint32_t flag) {
    put(w,
        "{\n"
        ".reg .b32 bit;\n"
        "and.b32 bit, flags, %u;\n"
        "setp.ne.u32 %s, bit, 0;\n"
        "}",
        1U << flag, predicate);
}

static void put_scalar_by_address(ptx_writer *w, const char *name) {
    const ptx_number *sum = w->plan->atom->sum;
    if (w->plan->spec->type == CROC_F16) {
        put(w, ".reg .pred halves;\n"
               ".reg .b16 half;");
        put_flag(w, "halves", CROC_GEMM_ADDRESSED_HALVES);
        put(w,
            "@halves ld.global.b16 half, [address];\n"
            "@halves cvt.f32.f16 %s0, half;\n"
            "@halves bra.uni READ;",
            name);
    }
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        put(w, "ld.global.%s %s%u, [address + %u];", sum->name, name, part, part * sum->bytes);
    }
}

void put_scalar(ptx_writer *w, const char *name, size_t argument, uint32_t address_flag) {
    const ptx_number *sum = w->plan->atom->sum;
    uint32_t parts = w->plan->parts;
    put(w,
        ".reg .%s %s<%u>;\n"
        ".reg .pred %s_is_zero;\n"
        "{ // by value or by address\n"
        ".reg .pred by_address;\n"
        ".reg .b64 address;\n"
        "ld.param.u64 address, [args + %zu];",
        sum->name, name, parts, name, argument);
    for (uint32_t part = 0; part < parts; part++) {
        put(w, "ld.param.%s %s%u, [args + %zu];", sum->name, name, part, argument + (size_t)part * sum->bytes);
    }
    put_flag(w, "by_address", address_flag);
    put(w, "@!by_address bra.uni READ;");
    put_scalar_by_address(w, name);
    put(w,
        "READ:\n"
        "setp.eq.%s %s_is_zero, %s0, %s;",
        sum->name, name, name, sum->zero);
    if (parts > 1) {
        put(w, "setp.eq.and.%s %s_is_zero, %s1, %s, %s_is_zero;", sum->name, name, name, sum->zero, name);
    }
    put(w, "}");
}

void put_matrix_address(ptx_writer *w, const char *into, size_t argument, uint32_t array_flag) {
    put(w, "{\n"
           ".reg .pred is_array;\n"
           ".reg .b64 start, offset, batch_stride, wide_batch;");
    put_flag(w, "is_array", array_flag);
    put(w,
        "ld.param.u64 start, [args + %zu];\n"
        "ld.param.u64 offset, [args + %zu];\n"
        "ld.param.u64 batch_stride, [args + %zu];\n"
        "selp.b64 batch_stride, 8, batch_stride, is_array;\n"
        "cvt.u64.u32 wide_batch, batch;\n"
        "mad.lo.s64 start, wide_batch, batch_stride, start;\n"
        "@is_array ld.global.u64 start, [start];\n"
        "add.s64 %s, start, offset;\n"
        "}",
        argument + offsetof(croc_operand, base), argument + offsetof(croc_operand, offset),
        argument + offsetof(croc_operand, batch_stride), into);
}

void put_batch_coordinates(ptx_writer *w, const char *name, size_t argument) {
    put(w,
        "{\n"
        ".reg .pred shared_by_batches;\n"
        ".reg .b64 batch_stride;\n"
        "ld.param.u64 batch_stride, [args + %zu];\n"
        "setp.eq.u64 shared_by_batches, batch_stride, 0;\n"
        "selp.b32 low_%s, 0, batch, shared_by_batches;\n"
        "mov.u32 high_%s, 0;\n"
        "}",
        argument + offsetof(croc_operand, batch_stride), name, name);
}

void put_array_coordinates(ptx_writer *w, const char *name, size_t argument, uint32_t array_flag, const char *mapped) {
    put(w, "{\n"
           ".reg .pred by_pointer;\n"
           ".reg .b64 address, origin;\n"
           ".reg .b32 excess;");
    put_flag(w, "by_pointer", array_flag);
    put(w, "@!by_pointer bra.uni PLACED;");
    put_matrix_address(w, "address", argument, array_flag);
    put(w,
        "ld.param.u64 origin, [args + %zu];\n"
        "and.b64 origin, origin, -%d;\n"
        "sub.s64 address, address, origin;\n"
        "cvt.u32.u64 excess, address;\n"
        "rem.u32 excess, excess, %d;\n"
        "bfe.u64 origin, address, %d, %d;\n"
        "cvt.u32.u64 low_%s, origin;\n"
        "shr.u64 address, address, %d;\n"
        "cvt.u32.u64 high_%s, address;",
        argument + offsetof(croc_operand, base), CROC_MAP_UNIT, CROC_MAP_UNIT, CROC_MAP_LOW_SHIFT,
        CROC_MAP_HIGH_SHIFT - CROC_MAP_LOW_SHIFT, name, CROC_MAP_HIGH_SHIFT, name);
    put(w,
        "// The shuffles tell ptxas that these are uniform.\n"
        "shfl.sync.idx.b32 excess, excess, 0, 31, 0xffffffff;\n"
        "shfl.sync.idx.b32 low_%s, low_%s, 0, 31, 0xffffffff;\n"
        "shfl.sync.idx.b32 high_%s, high_%s, 0, 31, 0xffffffff;\n"
        "setp.eq.and.u32 %s, excess, 0, %s;\n"
        "PLACED:\n"
        "}",
        name, name, name, name, mapped, mapped);
}

static void put_divisor(ptx_writer *w, const char *guard, size_t argument) {
    put(w,
        "%sld.param.u32 divisor, [args + %zu];\n"
        "%sld.param.u32 magic, [args + %zu];\n"
        "%sld.param.u32 shift, [args + %zu];",
        guard, argument + offsetof(croc_divisor, value), guard, argument + offsetof(croc_divisor, magic), guard,
        argument + offsetof(croc_divisor, shift));
}

static void put_division(ptx_writer *w, const char *quotient, const char *remainder, const char *dividend) {
    put(w,
        "shl.b32 scratch, %s, 1;\n"
        "mul.hi.u32 scratch, scratch, magic;\n"
        "shr.u32 %s, scratch, shift;\n"
        "mul.lo.u32 scratch, %s, divisor;\n"
        "sub.u32 %s, %s, scratch;",
        dividend, quotient, quotient, remainder, dividend);
}

/* Moves a tile from its place in a folded triangle to its own. */
static void put_unfolding(ptx_writer *w) {
    put(w, "{\n"
           ".reg .b32 order, even, down, across;\n"
           ".reg .pred folded, upper, turned;");
    put_flag(w, "folded", CROC_GEMM_FOLDED);
    put_flag(w, "upper", CROC_GEMM_UPPER);
    put(w,
        "@!folded bra.uni UNFOLDED;\n"
        "add.u32 order, m, %u;\n"
        "div.u32 order, order, %u;\n"
        "not.b32 even, order;\n"
        "and.b32 even, even, 1;\n"
        "sub.s32 down, row0, even;\n"
        "mov.u32 across, column0;\n"
        "setp.lt.s32 turned, down, across;\n"
        "@turned sub.u32 down, order, row0;\n"
        "@turned sub.u32 down, down, 1;\n"
        "@turned sub.u32 across, order, column0;\n"
        "@turned sub.u32 across, across, even;\n"
        "selp.b32 row0, across, down, upper;\n"
        "selp.b32 column0, down, across, upper;\n"
        "UNFOLDED:\n"
        "}",
        w->plan->spec->tile_m - 1, w->plan->spec->tile_m);
}

static void put_item_position(ptx_writer *w) {
    const kernel_spec *spec = w->plan->spec;
    put(w, "{ // the item's tile, batch and range of k\n"
           ".reg .b32 divisor, magic, shift, scratch, rest, tile, band, place, band_column, k_per_split;\n"
           ".reg .pred in_last_band;");
    put_divisor(w, "", ARGUMENT(tiles));
    put_division(w, "rest", "tile", "item");
    put_divisor(w, "", ARGUMENT(splits));
    put_division(w, "batch", "split", "rest");
    put_divisor(w, "", ARGUMENT(band_tiles));
    put_division(w, "band", "place", "tile");
    put_divisor(w, "", ARGUMENT(band_height));
    put(w,
        "mul.lo.u32 band_column, band, divisor;\n"
        "ld.param.u32 scratch, [args + %zu];\n"
        "setp.eq.u32 in_last_band, band, scratch;",
        ARGUMENT(full_bands));
    put_divisor(w, "@in_last_band ", ARGUMENT(last_band_height));
    put_division(w, "row0", "column0", "place");
    put(w, "add.u32 column0, column0, band_column;");
    if (spec->tile_m == spec->tile_n) {
        put_unfolding(w);
    }
    put(w,
        "mul.lo.u32 row0, row0, %u;\n"
        "mul.lo.u32 column0, column0, %u;\n"
        "ld.param.u32 k_per_split, [args + %zu];\n"
        "mul.lo.u32 k_at, split, k_per_split;\n"
        "sub.s32 steps, k, k_at;\n"
        "max.s32 steps, steps, 0;\n"
        "min.u32 steps, steps, k_per_split;\n"
        "add.u32 steps, steps, %u;\n"
        "div.u32 steps, steps, %u;\n"
        "}",
        spec->tile_m, spec->tile_n, ARGUMENT(k_per_split), spec->tile_k - 1, spec->tile_k);
}

static void put_triangle_skip(ptx_writer *w) {
    put(w, "{ // skip a tile outside the triangle\n"
           ".reg .pred above, below;\n"
           ".reg .b32 distance;");
    put_flag(w, "above", CROC_GEMM_LOWER);
    put_flag(w, "below", CROC_GEMM_UPPER);
    put(w,
        "sub.s32 distance, row0, column0;\n"
        "setp.le.and.s32 above, distance, -%u, above;\n"
        "setp.ge.and.s32 below, distance, %u, below;\n"
        "or.pred above, above, below;\n"
        "@above bra.uni NEXT_ITEM;\n"
        "}",
        w->plan->spec->tile_m, w->plan->spec->tile_n);
}

void put_skip_if_empty(ptx_writer *w) {
    put(w, ".reg .pred no_product;\n"
           "setp.eq.u32 no_product, steps, 0;\n"
           "@no_product bra.uni NEXT_ITEM;");
}

void put_item_loop(ptx_writer *w, ptx_part *body) {
    bool clustered = w->plan->cluster > 1;
    const char *group = clustered ? "clusterid" : "ctaid";
    put(w,
        "{\n"
        ".reg .b32 item, item_end, item_step, row0, column0, batch, split, k_at, steps;\n"
        ".reg .pred more_items;\n"
        "ld.param.u32 item, [args + %zu];\n"
        "ld.param.u32 item_end, [args + %zu];\n"
        "add.u32 item_end, item_end, item;\n"
        "mov.u32 item_step, %%%s.x;\n"
        "add.u32 item, item, item_step;\n"
        "mov.u32 item_step, %%n%s.x;\n"
        "ITEM:",
        ARGUMENT(first_item), ARGUMENT(item_count), group, group);
    put_item_position(w);
    put_triangle_skip(w);
    if (clustered) {
        put(w, "mad.lo.u32 row0, rank, %u, row0;", w->plan->block_m);
    }
    body(w);
    put(w, "NEXT_ITEM:\n"
           "add.u32 item, item, item_step;\n"
           "setp.lt.u32 more_items, item, item_end;\n"
           "@more_items bra.uni ITEM;\n"
           "}");
}
