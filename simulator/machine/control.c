/* Program control: branches, calls, waits, barriers, hardware registers and hints. */
#include "wave.h"

enum { HWREG_MODE = 1, HWREG_MEMORY_BASES = 15, LARGEST_NOP = 15, MESSAGE_REALTIME = 131 };

/* What a branch tests; with NEGATED, for zero. */
enum { ALWAYS, IF_SCC, IF_VCC, IF_EXEC, NEGATED = 4 };

static void run_nothing(sim_wave *wave, const sim_instruction *instruction) {
    (void)wave;
    (void)instruction;
}

static void run_end(sim_wave *wave, const sim_instruction *instruction) {
    (void)instruction;
    sim_end_wave(wave);
}

static void run_trap(sim_wave *wave, const sim_instruction *instruction) {
    enum { DEBUG_TRAP = 3 }; /* ignored without a debugger: AMDGPUUsage, "Trap Handler ABI" */
    if (instruction->control.immediate != DEBUG_TRAP) {
        sim_report(wave, SIM_TRAP, -1, "the kernel trapped, as it does for abort() or a failed assertion");
    }
}

/* Only in a cooperative launch is there another workgroup to give way to. */
static void run_sleep(sim_wave *wave, const sim_instruction *instruction) {
    (void)instruction;
    if (wave->group->launch->is_cooperative) {
        wave->state = WAVE_ASLEEP;
    }
}

static void run_branch(sim_wave *wave, const sim_instruction *instruction) {
    const sim_control_part *part = &instruction->control;
    uint64_t value = sim_scalar_value(wave, &part->operands[0]), shadow = sim_scalar_shadow(wave, &part->operands[0]);
    if (shadow && !(value & ~shadow)) {
        sim_require_defined(wave, &part->operands[0], 1, "a branch");
    }
    if ((value == 0) == ((part->argument & NEGATED) != 0)) {
        wave->pc += (uint64_t)((int64_t)(int16_t)part->immediate * 4);
    }
}

static void run_get_pc(sim_wave *wave, const sim_instruction *instruction) {
    sim_write_scalar(wave, &instruction->control.operands[0], wave->group->image.base + wave->pc, 0);
}

static void run_set_pc(sim_wave *wave, const sim_instruction *instruction) {
    sim_require_defined(wave, &instruction->control.operands[0], 1, "a branch");
    wave->pc = sim_scalar_value(wave, &instruction->control.operands[0]) - wave->group->image.base;
}

static void run_swap_pc(sim_wave *wave, const sim_instruction *instruction) {
    sim_require_defined(wave, &instruction->control.operands[1], 1, "a branch");
    uint64_t target = sim_scalar_value(wave, &instruction->control.operands[1]);
    run_get_pc(wave, instruction);
    wave->pc = target - wave->group->image.base;
}

static void run_call(sim_wave *wave, const sim_instruction *instruction) {
    run_get_pc(wave, instruction);
    wave->pc += (uint64_t)((int64_t)(int16_t)instruction->control.immediate * 4);
}

static void run_wait(sim_wave *wave, const sim_instruction *instruction) {
    for (sim_queue_kind kind = 0; kind < QUEUE_COUNT; kind++) {
        sim_wait(wave, kind, instruction->control.counts[kind]);
    }
}

static void run_barrier(sim_wave *wave, const sim_instruction *instruction) {
    if (instruction->traits & IS_BARRIER_SIGNAL) {
        sim_signal_barrier(wave);
    }
    if (instruction->traits & IS_BARRIER_WAIT) {
        sim_await_barrier(wave);
    }
}

/* The immediate holds the register in bits 5:0, the field's offset in 10:6, and its size less one in 15:11. */
static uint32_t field_mask(uint32_t immediate) {
    return (uint32_t)(low_bits((immediate >> 11) + 1) << (immediate >> 6 & 31));
}

static void run_get_register(sim_wave *wave, const sim_instruction *instruction) {
    uint32_t immediate = instruction->control.immediate;
    uint32_t value = (immediate & 63) == HWREG_MODE           ? wave->mode
                     : (immediate & 63) == HWREG_MEMORY_BASES ? APERTURE_SHARED | APERTURE_PRIVATE >> 16
                                                              : 0;
    sim_write_scalar(wave, &instruction->control.operands[0], (value & field_mask(immediate)) >> (immediate >> 6 & 31),
                     0);
}

static void run_set_register(sim_wave *wave, const sim_instruction *instruction) {
    uint32_t immediate = instruction->control.immediate;
    if ((immediate & 63) == HWREG_MODE) {
        uint32_t value = (uint32_t)sim_scalar_value(wave, &instruction->control.operands[0]) << (immediate >> 6 & 31);
        wave->mode = (wave->mode & ~field_mask(immediate)) | (value & field_mask(immediate));
    }
}

static void run_set_mode(sim_wave *wave, const sim_instruction *instruction) {
    uint32_t shift = instruction->control.argument;
    wave->mode = (wave->mode & ~(15U << shift)) | (instruction->control.immediate & 15U) << shift;
}

/* Time is the count of the wave's instructions, so that a loop that waits for it ends. */
static void run_clock(sim_wave *wave, const sim_instruction *instruction) {
    sim_write_scalar(wave, &instruction->control.operands[0], wave->executed, 0);
    sim_issue(wave, QUEUE_SCALAR, 1);
}

static void run_message(sim_wave *wave, const sim_instruction *instruction) {
    bool is_clock = (instruction->control.immediate & 0xff) == MESSAGE_REALTIME;
    sim_write_scalar(wave, &instruction->control.operands[0], is_clock ? wave->executed : 0, 0);
    sim_issue(wave, QUEUE_SCALAR, 1);
}

static void run_index_on(sim_wave *wave, const sim_instruction *instruction) {
    sim_require_defined(wave, &instruction->control.operands[0], 1, "which register is used");
    wave->index_mode = instruction->control.immediate >> 8 & 15U;
    wave->s[REG_M0] = (uint32_t)sim_scalar_value(wave, &instruction->control.operands[0]) & 0xff;
    wave->s_shadow[REG_M0] = 0;
}

static void run_index_off(sim_wave *wave, const sim_instruction *instruction) {
    (void)instruction;
    wave->index_mode = 0;
}

static const struct {
    const char *stem;
    void (*run)(sim_wave *wave, const sim_instruction *instruction);
    const char *operands; /* r: read, w: written */
    uint32_t traits;
    uint16_t argument;
} rows[] = {
    {"s_waitcnt", run_wait, "", IS_CONTROL | IS_WAIT, 0},
    {"s_nop", run_nothing, "", IS_CONTROL, 0},
    {"s_delay_alu", run_nothing, "", IS_CONTROL, 0},
    {"s_sleep", run_sleep, "", IS_CONTROL, 0},
    {"s_sleep_var", run_sleep, "", IS_CONTROL, 0},
    {"s_endpgm", run_end, "", IS_CONTROL, 0},
    {"s_trap", run_trap, "", IS_CONTROL, 0},
    {"s_branch", run_branch, "", IS_CONTROL | IS_BRANCH, ALWAYS},
    {"s_cbranch_scc0", run_branch, "", IS_CONTROL | IS_BRANCH, IF_SCC | NEGATED},
    {"s_cbranch_scc1", run_branch, "", IS_CONTROL | IS_BRANCH, IF_SCC},
    {"s_cbranch_vccz", run_branch, "", IS_CONTROL | IS_BRANCH, IF_VCC | NEGATED},
    {"s_cbranch_vccnz", run_branch, "", IS_CONTROL | IS_BRANCH, IF_VCC},
    {"s_cbranch_execz", run_branch, "", IS_CONTROL | IS_BRANCH, IF_EXEC | NEGATED},
    {"s_cbranch_execnz", run_branch, "", IS_CONTROL | IS_BRANCH, IF_EXEC},
    {"s_getpc", run_get_pc, "w", IS_SALU, 0},
    {"s_setpc", run_set_pc, "r", IS_SALU, 0},
    {"s_swappc", run_swap_pc, "wr", IS_SALU, 0},
    {"s_call", run_call, "w", IS_SALU, 0},
    {"s_barrier", run_barrier, "", IS_CONTROL | IS_BARRIER_SIGNAL | IS_BARRIER_WAIT, 0},
    {"s_barrier_signal", run_barrier, "", IS_CONTROL | IS_BARRIER_SIGNAL, 0},
    {"s_barrier_wait", run_barrier, "", IS_CONTROL | IS_BARRIER_WAIT, 0},
    {"s_getreg", run_get_register, "w", IS_SALU | IS_GETREG, 0},
    {"s_setreg", run_set_register, "r", IS_SALU | IS_SETREG, 0},
    {"s_setreg_imm32", run_set_register, "r", IS_SALU | IS_SETREG, 0},
    {"s_round_mode", run_set_mode, "", IS_CONTROL, 0},
    {"s_denorm_mode", run_set_mode, "", IS_CONTROL, 4},
    {"s_memtime", run_clock, "w", IS_SALU, 0},
    {"s_memrealtime", run_clock, "w", IS_SALU, 0},
    {"s_sendmsg_rtn", run_message, "w", IS_SALU, 0},
    {"s_set_gpr_idx_on", run_index_on, "r", IS_SALU, 0},
    {"s_set_gpr_idx_off", run_index_off, "", IS_CONTROL, 0},
    {"s_sendmsg", run_nothing, "", IS_CONTROL | IS_EARLY_M0_READER, 0},
    {"s_waitcnt_vmcnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_LOAD},
    {"s_waitcnt_vscnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_STORE},
    {"s_waitcnt_lgkmcnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_LDS | 1 << QUEUE_SCALAR},
    {"s_wait_loadcnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_LOAD},
    {"s_wait_storecnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_STORE},
    {"s_wait_dscnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_LDS},
    {"s_wait_kmcnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_SCALAR},
    {"s_wait_loadcnt_dscnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_LOAD | 1 << QUEUE_LDS},
    {"s_wait_storecnt_dscnt", run_wait, "", IS_CONTROL | IS_WAIT, 1 << QUEUE_STORE | 1 << QUEUE_LDS},
    {"s_wait_idle", run_wait, "", IS_CONTROL | IS_WAIT, (1 << QUEUE_COUNT) - 1},
    {"s_waitcnt_depctr", run_nothing, "", IS_CONTROL, 0},
    {"s_wait_alu", run_nothing, "", IS_CONTROL, 0},
};

/* These change timing, caches or counters of things that compute kernels do not have. */
static const char *const hints[] = {"s_clause",
                                    "s_setprio",
                                    "s_wakeup",
                                    "s_inst_prefetch",
                                    "s_waitcnt_expcnt",
                                    "s_wait_expcnt",
                                    "s_wait_samplecnt",
                                    "s_wait_bvhcnt",
                                    "s_icache_inv",
                                    "s_dcache_inv",
                                    "s_dcache_inv_vol",
                                    "s_dcache_wb",
                                    "s_dcache_wb_vol",
                                    "s_gl1_inv",
                                    "s_prefetch_data",
                                    "s_prefetch_inst",
                                    "s_incperflevel",
                                    "s_decperflevel",
                                    "s_version",
                                    "s_ttracedata",
                                    "s_prefetch_inst_pc_rel",
                                    "s_set_inst_prefetch_distance"};

static void decode_wait(sim_decoder *decoder) {
    sim_control_part *part = &decoder->instruction->control;
    memset(part->counts, NO_WAIT, sizeof part->counts);
    if (!part->argument) {
        part->counts[QUEUE_LOAD] = (uint8_t)sim_modifier_number(&decoder->syntax, "vmcnt", NO_WAIT);
        part->counts[QUEUE_LDS] = (uint8_t)sim_modifier_number(&decoder->syntax, "lgkmcnt", NO_WAIT);
        part->counts[QUEUE_SCALAR] = part->counts[QUEUE_LDS];
    }
    bool has_two = strstr(decoder->syntax.stem, "cnt_dscnt") != NULL;
    for (uint32_t kind = 0; kind < QUEUE_COUNT; kind++) {
        if (part->argument & 1U << kind) {
            part->counts[kind] = (uint8_t)(part->immediate >> (has_two && kind != QUEUE_LDS ? 8 : 0) & 63);
        }
    }
    /* Scalar loads return in any order, so only a count of zero says that any one of them is back. */
    part->counts[QUEUE_SCALAR] = part->counts[QUEUE_SCALAR] ? NO_WAIT : 0;
}

static void decode_branch(sim_decoder *decoder) {
    sim_control_part *part = &decoder->instruction->control;
    uint32_t mask_count = decoder->wave_size / 32;
    const sim_operand conditions[] = {[ALWAYS] = {.kind = OPERAND_INTEGER, .value = 1},
                                      [IF_SCC] = sim_scalar_operand(REG_SCC, 1),
                                      [IF_VCC] = sim_scalar_operand(REG_VCC, mask_count),
                                      [IF_EXEC] = sim_scalar_operand(REG_EXEC, mask_count)};
    part->operands[0] = conditions[part->argument & (NEGATED - 1)];
    sim_note_read(decoder->instruction, &part->operands[0], ROLE_MASK, BOTH_HALVES);
}

static void decode_details(sim_decoder *decoder) {
    static const uint16_t dependencies[] = {DEPEND_SA_SDST, DEPEND_VA_VCC, DEPEND_VM_VSRC, DEPEND_VA_SDST,
                                            DEPEND_VA_VDST};
    sim_instruction *instruction = decoder->instruction;
    const char *stem = decoder->syntax.stem;
    if (instruction->traits & IS_WAIT) {
        decode_wait(decoder);
    } else if (instruction->traits & IS_BRANCH) {
        decode_branch(decoder);
    } else if (strcmp(stem, "s_nop") == 0) {
        instruction->wait_states = (uint8_t)((instruction->control.immediate & LARGEST_NOP) + 1);
    } else if (strcmp(stem, "s_waitcnt_depctr") == 0 || strcmp(stem, "s_wait_alu") == 0) {
        for (size_t i = 0; i < COUNT_OF(dependencies); i++) {
            if (!(instruction->control.immediate & dependencies[i])) {
                instruction->awaited_dependencies |= dependencies[i];
            }
        }
    }
}

bool sim_decode_control(sim_decoder *decoder) {
    sim_instruction *instruction = decoder->instruction;
    sim_syntax *syntax = &decoder->syntax;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(syntax->stem, rows[i].stem) != 0) {
            continue;
        }
        instruction->run = rows[i].run;
        instruction->traits = rows[i].traits;
        instruction->control =
            (sim_control_part){.immediate = (uint16_t)decoder->encoding, .argument = rows[i].argument};
        for (size_t at = 0; rows[i].operands[at]; at++) {
            sim_operand *operand = &instruction->control.operands[at];
            *operand = syntax->operands[at];
            operand->value = sim_constant(operand, TYPE_U32);
            if (rows[i].operands[at] == 'w') {
                sim_note_write(instruction, operand, BOTH_HALVES);
            } else {
                sim_note_read(instruction, operand, ROLE_PLAIN, BOTH_HALVES);
            }
        }
        decode_details(decoder);
        sim_ignore_modifiers(syntax);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (strcmp(syntax->stem, hints[i]) == 0) {
            instruction->run = run_nothing;
            instruction->traits = IS_CONTROL;
            sim_ignore_modifiers(syntax);
            return true;
        }
    }
    return false;
}
