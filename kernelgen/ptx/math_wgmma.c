/* Multiplies with wgmma, which reads both operands from the stage through matrix descriptors. */
#include "kernel.h"

/* The PTX ISA's "Matrix Descriptor Format": addresses and strides count 16 bytes. */
enum { DESCRIPTOR_UNIT = 16, ADDRESS_MASK = 0x3ffff, LEADING_SHIFT = 16, SWIZZLE_128B = 1 << 30 };

static void put_descriptor_base(ptx_writer *w, const ptx_operand *operand, const char *position) {
    const ptx_plan *plan = w->plan;
    uint32_t bytes_per_position = operand->k_major ? LINE_BYTES : operand->lines * plan->element_bytes;
    uint32_t chunk_units = operand->k_major ? 1 : operand->lines * LINE_BYTES / DESCRIPTOR_UNIT;
    const char *name = operand->name;
    put(w,
        ".reg .b32 first_%s;\n"
        "mad.lo.u32 first_%s, %s, %u, base;\n"
        "and.b32 first_%s, first_%s, %d;\n"
        "div.u32 first_%s, first_%s, %d;\n"
        "add.u32 first_%s, first_%s, %u;",
        name, name, position, bytes_per_position, name, name, ADDRESS_MASK, name, name, DESCRIPTOR_UNIT, name, name,
        operand->stage_offset / DESCRIPTOR_UNIT + (chunk_units << LEADING_SHIFT));
}

static void put_setup(ptx_writer *w) {
    put_descriptor_base(w, &w->plan->a, "team_row");
    put_descriptor_base(w, &w->plan->b, "team_column");
    put(w, "{\n"
           ".reg .b32 part;\n"
           "and.b32 part, warp, 3;\n"
           "mad.lo.u32 lane_row, part, 16, team_row;\n"
           "shr.u32 part, lane, 2;\n"
           "add.u32 lane_row, lane_row, part;\n"
           "and.b32 part, lane, 3;\n"
           "mad.lo.u32 lane_column, part, 2, team_column;\n"
           "}");
}

static void put_descriptor(ptx_writer *w, const ptx_operand *operand, uint32_t position, uint32_t k) {
    put(w,
        "mad.lo.u32 low, stage, %u, first_%s;\n"
        "add.u32 low, low, %u;\n"
        "mov.b64 descriptor_%s, {low, high};",
        w->plan->stage_bytes / DESCRIPTOR_UNIT, operand->name,
        ptx_operand_offset(w->plan, operand, position, k) / DESCRIPTOR_UNIT, operand->name);
}

static void put_release_of_previous(ptx_writer *w) {
    put(w, "{\n"
           ".reg .pred none;\n"
           "setp.eq.u32 none, previous, 0;\n"
           "@none bra.uni RELEASED;");
    put_release(w, "previous");
    put(w, "RELEASED:\n"
           "}");
}

/* Whether to accumulate; for floats the factors' signs; and for 16-bit floats whether each runs along m or n. */
static const char *modifiers(const ptx_plan *plan) {
    static const char *const by_layout[] = {[CROC_NN] = "1, 1, 1, 1, 0",
                                            [CROC_NT] = "1, 1, 1, 1, 1",
                                            [CROC_TN] = "1, 1, 1, 0, 0",
                                            [CROC_TT] = "1, 1, 1, 0, 1"};
    if (plan->element_bytes == 2) {
        return by_layout[plan->spec->layout];
    }
    return plan->spec->type == CROC_I8 ? "1" : "1, 1, 1";
}

static void put_stage(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    if (plan->loader == LOADER_COPY) {
        put(w, "fence.proxy.async.shared::cta;");
    }
    put(w,
        ".reg .b32 low, high;\n"
        ".reg .b64 descriptor_a, descriptor_b;\n"
        "mov.u32 high, %d;\n"
        "wgmma.fence.sync.aligned;",
        SWIZZLE_128B | SWIZZLE_LINES * LINE_BYTES / DESCRIPTOR_UNIT);
    uint32_t per_atom = 4 * plan->atoms_n;
    for (uint32_t k = 0; k < plan->spec->tile_k; k += plan->atom->k) {
        put_descriptor(w, &plan->b, 0, k);
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            put_descriptor(w, &plan->a, i * plan->atom->m, k);
            put(w, "wgmma.mma_async.sync.aligned.m64n%uk%u.%s.%s.%s %s, descriptor_a, descriptor_b, %s;", plan->team_n,
                plan->atom->k, plan->atom->accumulator->name, plan->atom->input, plan->atom->input,
                registers("acc", i * per_atom, per_atom).text, modifiers(plan));
        }
    }
    put(w, "wgmma.commit_group.sync.aligned;\n"
           "// This stage's products stay in flight, so that the matrix unit never drains.\n"
           "wgmma.wait_group.sync.aligned 1;");
    put_release_of_previous(w);
    put(w, "mov.u32 previous, full;");
    put_held_piece(w);
}

static void put_multiply(ptx_writer *w) {
    put(w, ".reg .b32 previous;\n"
           "mov.u32 previous, 0;");
    put_drain_loop(w, put_stage);
    put(w, "wgmma.wait_group.sync.aligned 0;");
    put_release_of_previous(w);
}

const ptx_multiplier wgmma_multiplier = {put_setup, put_multiply};
