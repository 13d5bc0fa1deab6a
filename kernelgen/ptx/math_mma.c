/* Multiplies with the f64 mma.sync, m16n8k8 or m16n8k16, from fragments that each warp loads itself.
 *
 * Lane 4g + t supplies position g of eight rows or columns, at two depths in eight. A product does not care which
 * elements those names stand for, so two renamings keep every load free of bank conflicts under the swizzle. The first
 * depth is 0, 2, 5 or 7, and the second its neighbour in the pair; and where lines run along k, position g is line g
 * with its three bits reversed. Loads take one element, since ptxas would have to move the halves of a pair apart. */
#include "kernel.h"

enum { POSITIONS = 8 };

/* Sets `into` to the place of fragment position `position` among the workgroup's rows or columns. */
static void put_place(ptx_writer *w, const ptx_operand *operand, const char *into, const char *position,
                      const char *team_origin) {
    if (operand->k_major) {
        put(w,
            "brev.b32 %s, %s;\n"
            "shr.u32 %s, %s, 29;",
            into, position, into, into);
    } else {
        put(w, "mov.u32 %s, %s;", into, position);
    }
    put(w, "add.u32 %s, %s, %s;", into, into, team_origin);
}

static void put_lane_offset(ptx_writer *w, const ptx_operand *operand, const char *team_origin) {
    put_place(w, operand, "place", "group", team_origin);
    const char *line = operand->k_major ? "place" : "depth";
    put(w,
        "mul.lo.u32 byte, %s, %u;\n"
        "div.u32 chunk, byte, %d;\n"
        "and.b32 byte, byte, %d;\n"
        "and.b32 twist, %s, %d;\n"
        "shl.b32 twist, twist, 4;\n"
        "xor.b32 byte, byte, twist;\n"
        "mad.lo.u32 chunk, chunk, %u, %s;\n"
        "mad.lo.u32 lane_offset_%s, chunk, %d, byte;",
        operand->k_major ? "depth" : "place", w->plan->element_bytes, LINE_BYTES, LINE_BYTES - 1, line,
        SWIZZLE_LINES - 1, operand->lines, line, operand->name, LINE_BYTES);
}

/* The sign bit if the operand is conjugated, else 0. */
static void put_conjugation(ptx_writer *w, const char *name, uint32_t flag) {
    uint32_t bits = 8 * w->plan->atom->sum->bytes;
    put(w,
        ".reg .b%u conjugation_%s;\n"
        "{\n"
        ".reg .pred conjugates;",
        bits, name);
    put_flag(w, "conjugates", flag);
    put(w,
        "selp.b%u conjugation_%s, 1, 0, conjugates;\n"
        "shl.b%u conjugation_%s, conjugation_%s, %u;\n"
        "}",
        bits, name, bits, name, name, bits - 1);
}

static void put_setup(ptx_writer *w) {
    if (w->plan->parts > 1) {
        put_conjugation(w, "a", CROC_GEMM_CONJUGATE_A);
        put_conjugation(w, "b", CROC_GEMM_CONJUGATE_B);
    }
    put(w, ".reg .b32 lane_offset_a, lane_offset_b;\n"
           "{\n"
           ".reg .b32 group, pair, depth, place, byte, chunk, twist;\n"
           "shr.u32 group, lane, 2;\n"
           "and.b32 pair, lane, 3;\n"
           "shl.b32 pair, pair, 1;\n"
           "shr.u32 depth, pair, 2;\n"
           "add.u32 depth, depth, pair;");
    put_lane_offset(w, &w->plan->a, "team_row");
    put_lane_offset(w, &w->plan->b, "team_column");
    put_place(w, &w->plan->a, "lane_row", "group", "team_row");
    put(w, "// A lane's first column of the result is position 2t.");
    put_place(w, &w->plan->b, "lane_column", "pair", "team_column");
    put(w, "}");
}

const char *widening(const ptx_plan *plan) {
    return plan->atom->sum == plan->atom->accumulator ? "mov.f64" : "cvt.f64.f32";
}

static uint32_t lane_depths(const ptx_plan *plan) {
    return plan->atom->k / 4;
}

/* Registers real_<operand> and imaginary_<operand> get the lane's depths of each eight positions in turn. */
static void put_fragments(ptx_writer *w, const ptx_operand *operand, uint32_t extent, uint32_t k) {
    const ptx_plan *plan = w->plan;
    uint32_t other_depth = operand->k_major ? plan->element_bytes : LINE_BYTES | UNIT_BYTES;
    uint32_t part_bytes = plan->element_bytes / plan->parts;
    uint32_t depths = lane_depths(plan);
    for (uint32_t i = 0; i < depths * extent / POSITIONS; i++) {
        uint32_t offset = ptx_operand_offset(plan, operand, i / depths * POSITIONS, k + i % depths / 2 * 8);
        for (uint32_t part = 0; part < plan->parts; part++) {
            put(w,
                "add.u32 from, stage_base, lane_offset_%s;\n"
                "xor.b32 from, from, %u;\n"
                "ld.shared.b%u loaded, [from + %u];",
                operand->name, offset % LINE_BYTES ^ i % 2 * other_depth ^ part * part_bytes, 8 * part_bytes,
                operand->stage_offset + offset - offset % LINE_BYTES);
            if (part) {
                put(w, "xor.b%u loaded, loaded, conjugation_%s;", 8 * part_bytes, operand->name);
            }
            put(w, "%s %s_%s%u, loaded;", widening(plan), part ? "imaginary" : "real", operand->name, i);
        }
    }
}

static void put_products(ptx_writer *w, uint32_t part, const char *a, const char *b) {
    const ptx_plan *plan = w->plan;
    uint32_t depths = lane_depths(plan);
    for (uint32_t i = 0; i < plan->atoms_m; i++) {
        /* The instruction takes the upper and the lower eight rows in turns. */
        for (uint32_t r = 0; r < 2 * depths; r++) {
            put(w, "mov.f64 factor%u, %s%u;", r, a, (2 * i + r % 2) * depths + r / 2);
        }
        for (uint32_t j = 0; j < plan->atoms_n; j++) {
            register_list sums = registers("acc", part * plan->accumulators + 4 * (i * plan->atoms_n + j), 4);
            put(w, "mma.sync.aligned.m16n8k%u.row.col.f64.f64.f64.f64 %s, %s, %s, %s;", plan->atom->k, sums.text,
                registers("factor", 0, 2 * depths).text, registers(b, j * depths, depths).text, sums.text);
        }
    }
}

static void put_complex_products(ptx_writer *w) {
    put_products(w, 1, "real_a", "imaginary_b");
    put_products(w, 1, "imaginary_a", "real_b");
    for (uint32_t j = 0; j < w->plan->atoms_n * lane_depths(w->plan); j++) {
        put(w, "neg.f64 imaginary_b%u, imaginary_b%u;", j, j);
    }
    put_products(w, 0, "imaginary_a", "imaginary_b");
}

static void put_stage(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    uint32_t of_a = 2 * plan->atoms_m * lane_depths(plan);
    uint32_t of_b = plan->atoms_n * lane_depths(plan);
    put(w,
        ".reg .b32 from;\n"
        ".reg .b%u loaded;\n"
        ".reg .f64 factor<8>, real_a<%u>, imaginary_a<%u>, real_b<%u>, imaginary_b<%u>;",
        8 * plan->atom->sum->bytes, of_a, of_a, of_b, of_b);
    for (uint32_t k = 0; k < plan->spec->tile_k; k += plan->atom->k) {
        put_fragments(w, &plan->b, plan->team_n, k);
        put_fragments(w, &plan->a, plan->team_m, k);
        put_products(w, 0, "real_a", "real_b");
        if (plan->parts > 1) {
            put_complex_products(w);
        }
    }
    put_release_after_loads(w);
}

static void put_multiply(ptx_writer *w) {
    put_drain_loop(w, put_stage);
}

const ptx_multiplier mma_multiplier = {put_setup, put_multiply};
