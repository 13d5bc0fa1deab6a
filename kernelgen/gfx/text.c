/* Instructions to assembly text, with the descriptors and the metadata of a code object of version 4. */
#include "bits.h"
#include "emit.h"
#include "epilogue.h"
#include "passes.h"

#include <inttypes.h>

static void print_operand(FILE *out, const plan *shape, operand value) {
    static const char letters[] = {[SGPR] = 's', [VGPR] = 'v', [AGPR] = 'a'};
    fputs(value.negated ? "-" : "", out);
    switch (value.kind) {
    case VCC:
        fputs(shape->isa->wave == 32 ? "vcc_lo" : "vcc", out);
        break;
    case GROUP_ID_TTMP:
        fputs("ttmp9", out);
        break;
    case LABEL:
        fprintf(out, ".L%s_%" PRIu32, shape->spec->name, value.value);
        break;
    case IMMEDIATE:
        if (is_inline(value.value)) {
            fprintf(out, "%" PRId32, (int32_t)value.value);
        } else {
            fprintf(out, "0x%" PRIx32, value.value);
        }
        break;
    default:
        if (value.count == 1) {
            fprintf(out, "%c%" PRIu32, letters[value.kind], value.value);
        } else {
            fprintf(out, "%c[%" PRIu32 ":%" PRIu32 "]", letters[value.kind], value.value,
                    value.value + value.count - 1);
        }
    }
}

static void print_waits(FILE *out, const encoding *isa, const uint8_t waits[COUNTERS]) {
    static const char *const split_names[COUNTERS] = {"loadcnt", "dscnt", "kmcnt"};
    if (isa->split_counters) {
        for (size_t c = 0; c < COUNTERS; c++) {
            if (waits[c] != NO_WAIT) {
                fprintf(out, "\ts_wait_%s %d\n", split_names[c], waits[c]);
            }
        }
    } else if (waits[COUNT_LOADS] != NO_WAIT || waits[COUNT_LDS] != NO_WAIT) {
        fputs("\ts_waitcnt", out);
        if (waits[COUNT_LOADS] != NO_WAIT) {
            fprintf(out, " vmcnt(%d)", waits[COUNT_LOADS]);
        }
        if (waits[COUNT_LDS] != NO_WAIT) {
            fprintf(out, " lgkmcnt(%d)", waits[COUNT_LDS]);
        }
        fputc('\n', out);
    }
}

static void print_hazard_workarounds(FILE *out, const instruction *inst) {
    enum { MOST_STATES_PER_NOP = 8 };
    for (uint32_t left = inst->wait_states; left > 0; left = excess(left, MOST_STATES_PER_NOP)) {
        fprintf(out, "\ts_nop %" PRIu32 "\n", croc_min_u32(left, MOST_STATES_PER_NOP) - 1);
    }
    for (size_t r = 0; r < WORKAROUND_COUNT; r++) {
        if (inst->workarounds >> r & 1) {
            fprintf(out, "\t%s\n", workaround_instructions[r]);
        }
    }
}

static void print_operation(FILE *out, const plan *shape, const instruction *inst) {
    const op_info *op = inst->op;
    const char *name = shape->isa->wave == 32 && op->wave32_name ? op->wave32_name : op->name;
    fprintf(out, "\t%s", name);
    for (size_t i = 0; i < MAX_OPERANDS && inst->operands[i].kind != NO_OPERAND; i++) {
        if (i > 0 && writes_operand(inst, i)) {
            fprintf(out, " :: %s ", name);
        } else {
            fputs(i > 0 ? ", " : " ", out);
        }
        print_operand(out, shape, inst->operands[i]);
    }
    if (op->kind & KIND_VMEM) {
        fputs(shape->isa->split_counters ? ", null offen" : ", 0 offen", out);
    }
    if (inst->offset != 0) {
        fprintf(out, " offset:%" PRIu32, inst->offset);
    }
    if ((op->kind & KIND_MATRIX) && is_microscaled(shape)) {
        const uint8_t *bytes = inst->scale_bytes;
        fprintf(out, " op_sel:[%d,%d,0] op_sel_hi:[%d,%d,0] cbsz:%d blgp:%d", bytes[0] % 2, bytes[1] % 2, bytes[0] / 2,
                bytes[1] / 2, inst->formats[0], inst->formats[1]);
    }
    if (op->suffix) {
        fprintf(out, " %s", op->suffix);
    }
    fputc('\n', out);
}

static void print_instruction(FILE *out, const plan *shape, const instruction *inst) {
    if (inst->comment) {
        fprintf(out, "\n\t; %s\n", inst->comment);
    }
    print_waits(out, shape->isa, inst->waits);
    print_hazard_workarounds(out, inst);
    if (inst->op->kind & KIND_LABEL) {
        print_operand(out, shape, inst->operands[0]);
        fputs(":\n", out);
    } else if ((inst->op->kind & KIND_BARRIER) && shape->isa->split_counters) {
        fputs("\ts_barrier_signal -1\n\ts_barrier_wait -1\n", out);
    } else {
        print_operation(out, shape, inst);
    }
}

static uint32_t first_accumulator(const program *code) {
    return croc_round_up_u32(code->used[VGPR], 4);
}

uint32_t vector_registers(const program *code) {
    return code->chip->family->unified_registers ? first_accumulator(code) + code->used[AGPR]
                                                 : croc_max_u32(code->used[VGPR], code->used[AGPR]);
}

static uint32_t argument_bytes(const plan *shape) {
    if (takes_groups(shape)) {
        return sizeof(croc_gemm_unmapped_grouped_args);
    }
    if (is_microscaled(shape)) {
        return sizeof(croc_gemm_mx_args);
    }
    if (quantizes(shape)) {
        return sizeof(croc_gemm_quantizing_args);
    }
    return fuses(shape) ? sizeof(croc_gemm_fused_args) : sizeof(croc_gemm_args);
}

static void print_descriptor(FILE *out, const plan *shape, const program *code) {
    const bool is_rdna = shape->isa->wave == 32;
    const struct {
        const char *key;
        uint32_t value;
        bool applies;
    } fields[] = {
        {"group_segment_fixed_size", shape->lds_bytes, true},
        {"kernarg_size", argument_bytes(shape), true},
        {"user_sgpr_count", shape->isa->user_sgprs, true},
        {"user_sgpr_kernarg_segment_ptr", 1, true},
        {"system_sgpr_workgroup_id_x", 1, true},
        {"next_free_vgpr", vector_registers(code), true},
        {"next_free_sgpr", code->used[SGPR], true},
        {"accum_offset", first_accumulator(code), code->chip->family->unified_registers},
        {"float_denorm_mode_32", 3, true},
        {"float_denorm_mode_16_64", 3, true},
        {"wavefront_size32", 1, is_rdna},
        {"workgroup_processor_mode", 1, is_rdna},
        {"memory_ordered", 1, is_rdna},
    };
    fprintf(out, "\n\t.rodata\n\t.p2align 6\n\t.amdhsa_kernel %s\n", shape->spec->name);
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (fields[i].applies) {
            fprintf(out, "\t\t.amdhsa_%s %" PRIu32 "\n", fields[i].key, fields[i].value);
        }
    }
    fputs("\t.end_amdhsa_kernel\n", out);
}

void print_module_head(FILE *out, const chip *target) {
    fprintf(out, "\t.amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n\t.amdhsa_code_object_version 4\n", target->name);
}

kernel_summary print_kernel(FILE *out, const plan *shape, const program *code) {
    const char *name = shape->spec->name;
    const kernel_summary summary = {
        name,
        shape->threads,
        shape->lds_bytes,
        code->used[SGPR],
        vector_registers(code),
        code->used[AGPR],
        argument_bytes(shape),
    };
    fprintf(out, "\n; %s: %" PRIu32 " threads, %" PRIu32 " bytes of LDS, %" PRIu32 " vector registers, %s\n", name,
            summary.threads, summary.lds_bytes, summary.vgprs, shape->atom->op.name);
    fprintf(out, "; Cycles lost to LDS bank conflicts, a wave and step: %" PRIu32 "\n",
            shape->sides[SIDE_A].conflict_cycles + shape->sides[SIDE_B].conflict_cycles);
    fprintf(out, "\t.text\n\t.protected %s\n\t.globl %s\n\t.p2align 8\n\t.type %s,@function\n%s:\n", name, name, name,
            name);
    for (size_t i = 0; i < code->length; i++) {
        print_instruction(out, shape, &code->list[i]);
    }
    fprintf(out, "\t.size %s, . - %s\n", name, name);
    print_descriptor(out, shape, code);
    return summary;
}

void print_module_foot(FILE *out, const chip *target, const kernel_summary *kernels, size_t count) {
    const encoding *isa = target->family->encoding;
    fprintf(out, "\n\t.text\n\t.p2alignl 7, 0x%" PRIx32 "\n\t.fill 256, 4, 0x%" PRIx32 "\n", isa->end_padding,
            isa->end_padding);
    fprintf(out, "\n\t.amdgpu_metadata\n---\namdhsa.version: [1, 1]\namdhsa.target: amdgcn-amd-amdhsa--%s\n",
            target->name);
    fputs("amdhsa.kernels:\n", out);
    for (const kernel_summary *k = kernels; k < kernels + count; k++) {
        fprintf(out, "  - .name: %s\n    .symbol: %s.kd\n", k->name, k->name);
        fprintf(out, "    .args: [{.offset: 0, .size: %" PRIu32 ", .value_kind: by_value}]\n", k->argument_bytes);
        fprintf(out, "    .kernarg_segment_size: %" PRIu32 "\n    .kernarg_segment_align: 8\n", k->argument_bytes);
        fprintf(out, "    .group_segment_fixed_size: %" PRIu32 "\n    .private_segment_fixed_size: 0\n", k->lds_bytes);
        fprintf(out, "    .max_flat_workgroup_size: %" PRIu32 "\n    .wavefront_size: %" PRIu32 "\n", k->threads,
                isa->wave);
        fprintf(out, "    .sgpr_count: %" PRIu32 "\n    .vgpr_count: %" PRIu32 "\n", k->sgprs, k->vgprs);
        if (k->agprs > 0) {
            fprintf(out, "    .agpr_count: %" PRIu32 "\n", k->agprs);
        }
    }
    fputs("...\n\t.end_amdgpu_metadata\n", out);
}
