/* Multiplies with mma.sync, m16n8k8, from fragments that each warp reads straight from global memory. A matrix of a
 * few hundred elements is used once, so a ring would add nothing but latency; many resident warps hide the rest.
 *
 * Lane 4g + t supplies position g of eight rows or columns, at depths t and t + 4. */
#include "kernel.h"

enum { POSITIONS = 8, DEPTHS = 4 };

static void put_setup(ptx_writer *w) {
    put(w, ".reg .b32 depth, place_a, place_b;\n"
           "and.b32 depth, lane, 3;\n"
           "shr.u32 place_b, lane, 2;\n"
           "add.u32 place_a, place_b, team_row;\n"
           "add.u32 place_b, place_b, team_column;\n"
           "mov.u32 lane_row, place_a;\n"
           "mad.lo.u32 lane_column, depth, 2, team_column;");
}

/* Points from_<operand> at the lane's first element. */
static void put_lane_address(ptx_writer *w, const ptx_operand *operand) {
    const char *name = operand->name;
    put(w,
        ".reg .b64 from_%s, stride_%s;\n"
        ".reg .b32 left_%s;\n"
        "{\n"
        ".reg .b64 address, line;\n"
        ".reg .b32 position, first_depth;",
        name, name, name);
    put_matrix_address(w, "address", operand->argument, operand->array_flag);
    put(w,
        "add.u32 position, %s, place_%s;\n"
        "add.u32 first_depth, k_at, depth;\n"
        "sub.s32 left_%s, %s, position;\n"
        "ld.param.u64 stride_%s, [args + %zu];\n"
        "cvt.u64.u32 line, %s;\n"
        "mad.lo.s64 address, line, stride_%s, address;\n"
        "mad.wide.u32 from_%s, %s, %u, address;\n"
        "}",
        operand->origin, name, name, operand->limit, name, operand->stride_argument,
        operand->k_major ? "position" : "first_depth", name, name, operand->k_major ? "first_depth" : "position",
        w->plan->element_bytes);
}

/* Register i + groups * d gets the lane's element of the i-th eight positions and the d-th four depths. */
static void put_loads(ptx_writer *w, const ptx_operand *operand, uint32_t groups) {
    const ptx_plan *plan = w->plan;
    const char *name = operand->name;
    uint32_t bits = 8 * plan->element_bytes;
    uint32_t count = groups * plan->spec->tile_k / DEPTHS;
    put(w, ".reg .b%u element_%s<%u>;", bits, name, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = i % groups * POSITIONS;
        uint32_t k = i / groups * DEPTHS;
        put(w,
            "setp.gt.s32 inside, left_%s, %u;\n"
            "setp.gt.and.s32 inside, depths_left, %u, inside;\n"
            "mad.lo.s64 line, stride_%s, %u, from_%s;\n"
            "mov.b%u element_%s%u, 0;\n"
            "@inside ld.global.b%u element_%s%u, [line + %u];",
            name, position, k, name, operand->k_major ? position : k, name, bits, name, i, bits, name, i,
            (operand->k_major ? k : position) * plan->element_bytes);
    }
    if (operand->k_major) {
        put(w, "add.s64 from_%s, from_%s, %u;", name, name, plan->spec->tile_k * plan->element_bytes);
    } else {
        put(w, "mad.lo.s64 from_%s, stride_%s, %u, from_%s;", name, name, plan->spec->tile_k, name);
    }
}

/* Fills fragment_<operand> from `count` groups of positions: two 16-bit depths share a register. */
static register_list put_fragment(ptx_writer *w, const ptx_operand *operand, uint32_t first, uint32_t count,
                                  uint32_t groups) {
    const char *name = operand->name;
    bool packed = w->plan->element_bytes == 2;
    for (uint32_t i = 0; i < count; i++) {
        if (packed) {
            put(w, "mov.b32 fragment_%s%u, {element_%s%u, element_%s%u};", name, i, name, first + i, name,
                first + i + groups);
        }
        for (uint32_t d = 0; !packed && d < 2; d++) {
            put(w, "%s fragment_%s%u, element_%s%u;", widening(w->plan), name, d * count + i, name,
                first + i + d * groups);
        }
    }
    return registers(operand == &w->plan->a ? "fragment_a" : "fragment_b", 0, packed ? count : 2 * count);
}

static void put_step(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    const char *accumulator = plan->atom->accumulator->name;
    bool packed = plan->element_bytes == 2;
    const char *factor = packed ? plan->atom->input : accumulator;
    uint32_t groups_a = 2 * plan->atoms_m;
    put(w,
        ".reg .pred inside;\n"
        ".reg .b64 line;\n"
        ".reg .%s fragment_a<4>, fragment_b<2>;",
        packed ? "b32" : accumulator);
    put_loads(w, &plan->a, groups_a);
    put_loads(w, &plan->b, plan->atoms_n);
    for (uint32_t d = 0; d < plan->spec->tile_k / DEPTHS; d += 2) {
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            register_list a = put_fragment(w, &plan->a, d * groups_a + 2 * i, 2, groups_a);
            for (uint32_t j = 0; j < plan->atoms_n; j++) {
                register_list b = put_fragment(w, &plan->b, d * plan->atoms_n + j, 1, plan->atoms_n);
                register_list sums = registers("acc", 4 * (i * plan->atoms_n + j), 4);
                put(w, "mma.sync.aligned.m16n8k8.row.col.%s.%s.%s.%s %s, %s, %s, %s;", accumulator, factor, factor,
                    accumulator, sums.text, a.text, b.text, sums.text);
            }
        }
    }
}

static void put_multiply(ptx_writer *w) {
    put(w, "{\n"
           ".reg .b32 steps_left, depths_left;\n"
           ".reg .pred finished;\n"
           "setp.eq.u32 finished, steps, 0;\n"
           "@finished bra.uni STEPS_DONE;\n"
           "mov.u32 steps_left, steps;\n"
           "sub.s32 depths_left, k, k_at;\n"
           "sub.s32 depths_left, depths_left, depth;");
    put_lane_address(w, &w->plan->a);
    put_lane_address(w, &w->plan->b);
    put(w, "STEP:\n"
           ".pragma \"nounroll\";");
    put_step(w);
    put(w,
        "sub.s32 depths_left, depths_left, %u;\n"
        "sub.u32 steps_left, steps_left, 1;\n"
        "setp.eq.u32 finished, steps_left, 0;\n"
        "@!finished bra.uni STEP;\n"
        "STEPS_DONE:\n"
        "}",
        w->plan->spec->tile_k);
}

const ptx_multiplier direct_multiplier = {put_setup, put_multiply};
