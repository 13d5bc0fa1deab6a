/* Reads the argument block: flags, scalars and matrices, as gemm_args.h defines them. */
#include "kernel.h"

static void emit_argument(const ptx_writer *w, ptx_value into, size_t argument) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    if (!w->plan->takes_groups || !ptx_group_argument(w, into, argument)) {
        bool is_moved = w->plan->loader == LOADER_TMA && argument >= offsetof(croc_gemm_fused_args, fusion) &&
                        argument < sizeof(croc_gemm_quantizing_args);
        argument += is_moved ? offsetof(croc_gemm_mapped_args, fusion) - offsetof(croc_gemm_fused_args, fusion) : 0;
        OP(c, into.type >= PTX_B64 ? "ld.param.b64" : "ld.param.b32", into, parameter(argument));
    }
    end_block(c);
}

ptx_value ptx_argument(const ptx_writer *w, ptx_type type, const char *name, size_t argument) {
    const ptx_value value = declare(w->code, type, name);
    emit_argument(w, value, argument);
    return value;
}

ptx_value ptx_read_flags(const ptx_writer *w, const char *name, uint32_t mask) {
    ptx_code *c = w->code;
    const ptx_value predicate = declare(c, PTX_PRED, name);
    begin_block(c, NULL);
    const ptx_value bit = declare(c, PTX_B32, "bit");
    OP(c, "and.b32", bit, w->flags, imm(mask));
    OP(c, "setp.ne.u32", predicate, bit, imm(0));
    end_block(c);
    return predicate;
}

ptx_value ptx_read_flag(const ptx_writer *w, const char *name, uint32_t flag) {
    return ptx_read_flags(w, name, 1U << flag);
}

void ptx_set_float(ptx_code *c, ptx_value into, double value) {
    const union {
        float number;
        uint32_t bits;
    } single = {(float)value};
    OP(c, "mov.b32", into, imm(single.bits));
}

ptx_value ptx_begin_part(const ptx_writer *w, const char *name, uint32_t flags) {
    begin_block(w->code, name);
    const ptx_value absent = declare_label(w->code, "ABSENT");
    const ptx_value is_there = ptx_read_flags(w, "is_there", flags);
    OP_IF(w->code, unless(is_there), "bra.uni", absent);
    return absent;
}

void ptx_end_part(ptx_code *c, ptx_value absent) {
    place(c, absent);
    end_block(c);
}

void ptx_convert_narrow(const ptx_writer *w, const char *start, const char *end, ptx_value to, ptx_value from,
                        ptx_value second) {
    ptx_code *c = w->code;
    OP(c, spell(c, "%s%s%s", start, w->plan->narrows ? "bf16" : w->plan->atom->input, end), to, from, second);
    if (w->plan->narrows) {
        OP_IF(c, w->consumer.writes_f16, spell(c, "%sf16%s", start, end), to, from, second);
    }
}

void ptx_make_uniform(const ptx_writer *w, ptx_value word) {
    OP(w->code, "shfl.sync.idx.b32", word, word, imm(0), imm(WARP_THREADS - 1), imm(ALL_LANES));
}

static void emit_scalar_by_address(const ptx_writer *w, ptx_value parts, ptx_value address, ptx_value read) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    if (w->plan->spec.type == CROC_F16) {
        const ptx_value halves = ptx_read_flag(w, "halves", CROC_GEMM_ADDRESSED_HALVES);
        const ptx_value half = declare(c, PTX_B16, "half");
        OP_IF(c, halves, "ld.global.b16", half, at(address, 0));
        OP_IF(c, halves, "cvt.f32.f16", nth(parts, 0), half);
        OP_IF(c, halves, "bra.uni", read);
    }
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        OP(c, spell(c, "ld.global.%s", compute->name), nth(parts, part), at(address, (size_t)part * compute->bytes));
    }
}

ptx_scalar ptx_read_scalar(const ptx_writer *w, const char *name, size_t argument, uint32_t address_flag) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    const ptx_value parts = declare_array(c, compute->type, name, w->plan->parts);
    const ptx_value is_zero = declare(c, PTX_PRED, "is_zero");
    begin_block(c, "by value or by address");
    const ptx_value address = declare(c, PTX_B64, "address");
    const ptx_value read = declare_label(c, "READ");
    OP(c, "ld.param.u64", address, parameter(argument));
    for (uint32_t part = 0; part < parts.count; part++) {
        emit_argument(w, nth(parts, part), argument + (size_t)part * compute->bytes);
    }
    const ptx_value by_address = ptx_read_flag(w, "by_address", address_flag);
    OP_IF(c, unless(by_address), "bra.uni", read);
    emit_scalar_by_address(w, parts, address, read);
    place(c, read);
    OP(c, spell(c, "setp.eq.%s", compute->name), is_zero, nth(parts, 0), literal(compute->zero));
    if (parts.count > 1) {
        OP(c, spell(c, "setp.eq.and.%s", compute->name), is_zero, nth(parts, 1), literal(compute->zero), is_zero);
    }
    end_block(c);
    return (ptx_scalar){parts, is_zero};
}

void ptx_drop_product_without_alpha(const ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_scalar alpha = ptx_read_scalar(w, "alpha", ARGUMENT(alpha), CROC_GEMM_ALPHA_IS_ADDRESS);
    OP_IF(c, alpha.is_zero, "mov.u32", w->k, imm(0));
    ptx_make_uniform(w, w->k);
    end_block(c);
}

ptx_value ptx_matrix_address(const ptx_writer *w, size_t argument, uint32_t array_flag) {
    ptx_code *c = w->code;
    const ptx_value address = declare(c, PTX_B64, "address");
    begin_block(c, NULL);
    const ptx_value start = ptx_argument(w, PTX_B64, "start", argument + offsetof(croc_operand, base));
    const ptx_value offset = ptx_argument(w, PTX_B64, "offset", argument + offsetof(croc_operand, offset));
    const ptx_value batch_stride =
        ptx_argument(w, PTX_B64, "batch_stride", argument + offsetof(croc_operand, batch_stride));
    const ptx_value batch = declare(c, PTX_B64, "wide_batch");
    const ptx_value is_array = ptx_read_flag(w, "is_array", array_flag);
    OP(c, "selp.b64", batch_stride, imm(sizeof(uint64_t)), batch_stride, is_array);
    OP(c, "cvt.u64.u32", batch, w->item.batch);
    OP(c, "mad.lo.s64", start, batch, batch_stride, start);
    OP_IF(c, is_array, "ld.global.u64", start, at(start, 0));
    OP(c, "add.s64", address, start, offset);
    end_block(c);
    return address;
}

ptx_coordinates declare_coordinates(ptx_code *c) {
    const ptx_value low = declare(c, PTX_B32, "batch_low");
    const ptx_value high = declare(c, PTX_B32, "batch_high");
    return (ptx_coordinates){low, high, declare(c, PTX_B32, "first_line")};
}

void ptx_batch_coordinates(const ptx_writer *w, ptx_coordinates into, size_t argument) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value is_shared = declare(c, PTX_PRED, "shared_by_batches");
    const ptx_value batch_stride = declare(c, PTX_B64, "batch_stride");
    OP(c, "ld.param.u64", batch_stride, parameter(argument + offsetof(croc_operand, batch_stride)));
    OP(c, "setp.eq.u64", is_shared, batch_stride, imm(0));
    OP(c, "selp.b32", into.low, imm(0), w->item.batch, is_shared);
    OP(c, "mov.u32", into.high, imm(0));
    OP(c, "mov.u32", into.first_line, imm(0));
    end_block(c);
}

void ptx_address_coordinates(const ptx_writer *w, ptx_coordinates into, ptx_value address, size_t origin_argument,
                             ptx_value mapped) {
    ptx_code *c = w->code;
    const ptx_value origin = declare(c, PTX_B64, "origin");
    const ptx_value excess = declare(c, PTX_B32, "excess");
    OP(c, "ld.param.u64", origin, parameter(origin_argument));
    OP(c, "and.b64", origin, origin, imm(-CROC_MAP_UNIT));
    OP(c, "sub.s64", address, address, origin);
    OP(c, "cvt.u32.u64", excess, address);
    OP(c, "rem.u32", excess, excess, imm(CROC_MAP_UNIT));
    OP(c, "bfe.u64", origin, address, imm(CROC_MAP_LOW_SHIFT), imm(CROC_MAP_HIGH_SHIFT - CROC_MAP_LOW_SHIFT));
    OP(c, "cvt.u32.u64", into.low, origin);
    OP(c, "shr.u64", address, address, imm(CROC_MAP_HIGH_SHIFT));
    OP(c, "cvt.u32.u64", into.high, address);
    ptx_make_uniform(w, excess);
    ptx_make_uniform(w, into.low);
    ptx_make_uniform(w, into.high);
    OP(c, "setp.eq.and.u32", mapped, excess, imm(0), mapped);
}

void ptx_array_coordinates(const ptx_writer *w, ptx_coordinates into, const ptx_mapped_matrix *matrix,
                           ptx_value mapped) {
    ptx_code *c = w->code;
    if (w->plan->takes_groups) {
        ptx_group_coordinates(w, into, matrix, mapped);
        return;
    }
    begin_block(c, NULL);
    const ptx_value placed = declare_label(c, "PLACED");
    const ptx_value by_pointer = ptx_read_flag(w, "by_pointer", matrix->array_flag);
    OP_IF(c, unless(by_pointer), "bra.uni", placed);
    const ptx_value address = ptx_matrix_address(w, matrix->argument, matrix->array_flag);
    ptx_address_coordinates(w, into, address, matrix->argument + offsetof(croc_operand, base), mapped);
    place(c, placed);
    end_block(c);
}
