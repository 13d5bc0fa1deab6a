/* Multiplies with the f64 mma.sync, m16n8k8, from fragments that each warp loads itself.
 *
 * Lane 4g + t supplies position g of eight rows or columns, at two depths. A product does not care which elements
 * those names stand for, so two renamings keep every load free of bank conflicts under the swizzle. The first depth
 * is 0, 2, 5 or 7, and the second its neighbour in the pair; and where lines run along k, position g is line g with its
 * three bits reversed. Loads take one element, since ptxas would have to move the halves of a pair apart. */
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

static void put_setup(ptx_writer *w) {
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
    return plan->spec->type == CROC_F64 ? "mov.f64" : "cvt.f64.f32";
}

/* Fragment registers 2i and 2i + 1 get the two depths of the i-th eight positions. */
static void put_fragments(ptx_writer *w, const ptx_operand *operand, uint32_t extent, uint32_t k) {
    const ptx_plan *plan = w->plan;
    uint32_t other_depth = operand->k_major ? plan->element_bytes : LINE_BYTES | UNIT_BYTES;
    for (uint32_t i = 0; i < 2 * extent / POSITIONS; i++) {
        uint32_t offset = ptx_operand_offset(plan, operand, i / 2 * POSITIONS, k);
        put(w,
            "add.u32 from, stage_base, lane_offset_%s;\n"
            "xor.b32 from, from, %u;\n"
            "ld.shared.%s loaded, [from + %u];\n"
            "%s fragment_%s%u, loaded;",
            operand->name, offset % LINE_BYTES ^ i % 2 * other_depth, plan->atom->input,
            operand->stage_offset + offset - offset % LINE_BYTES, widening(plan), operand->name, i);
    }
}

static void put_stage(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w,
        ".reg .b32 from;\n"
        ".reg .%s loaded;\n"
        ".reg .f64 fragment_a<%u>, fragment_b<%u>;",
        plan->atom->input, 4 * plan->atoms_m, 2 * plan->atoms_n);
    for (uint32_t k = 0; k < plan->spec->tile_k; k += plan->atom->k) {
        put_fragments(w, &plan->b, plan->team_n, k);
        put_fragments(w, &plan->a, plan->team_m, k);
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            for (uint32_t j = 0; j < plan->atoms_n; j++) {
                register_list sums = registers("acc", 4 * (i * plan->atoms_n + j), 4);
                put(w,
                    "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 %s, "
                    "{fragment_a%u, fragment_a%u, fragment_a%u, fragment_a%u}, %s, %s;",
                    sums.text, 4 * i, 4 * i + 2, 4 * i + 1, 4 * i + 3, registers("fragment_b", 2 * j, 2).text,
                    sums.text);
            }
        }
    }
    if (plan->loader == LOADER_TMA) {
        put(w,
            "// The release alone does not order these loads before the TMA's next writes, which can overtake them.\n"
            "fence.proxy.async.shared::cta;");
    }
    put(w, "bar.warp.sync 0xffffffff;");
    put_release(w, "full");
}

static void put_multiply(ptx_writer *w) {
    put_drain_loop(w, put_stage);
}

const ptx_multiplier mma_multiplier = {put_setup, put_multiply};
