/* Runs one workgroup: its waves take turns, and each instruction is checked before it runs. */
#include "memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* Long enough to cost nothing, and short enough that a wave that polls for another's store lets it happen. */
enum { TURN_LENGTH = 1 << 14 };

static void complete_barrier(sim_group *group) {
    if (group->arrived > 0 && group->arrived >= group->live_waves) {
        group->arrived = 0;
        group->barriers++;
        memcpy(group->released, group->signalled, sizeof group->released);
    }
}

void sim_signal_barrier(sim_wave *wave) {
    sim_publish_lds(wave);
    wave->awaited_barrier = wave->group->barriers + 1;
    wave->group->arrived++;
    complete_barrier(wave->group);
}

void sim_await_barrier(sim_wave *wave) {
    wave->state = wave->awaited_barrier > wave->group->barriers ? WAVE_AT_BARRIER : WAVE_RUNNING;
    if (wave->state == WAVE_RUNNING && wave->awaited_barrier) {
        wave->awaited_barrier = 0;
        sim_acquire_lds(wave);
    }
}

void sim_end_wave(sim_wave *wave) {
    sim_wait(wave, QUEUE_LOAD, 0);
    sim_wait(wave, QUEUE_LDS, 0);
    sim_publish_lds(wave);
    wave->state = WAVE_ENDED;
    wave->group->live_waves--;
    complete_barrier(wave->group);
}

static void check_range(sim_wave *wave, const sim_range *range) {
    const sim_kernel *kernel = wave->group->kernel;
    uint32_t first = range->reg < REG_AGPR ? 0 : range->reg < REG_SGPR ? REG_AGPR : REG_SGPR;
    uint32_t limit = first == 0 ? kernel->vgpr_limit : first == REG_AGPR ? kernel->agpr_limit : kernel->sgpr_limit;
    uint32_t last = range->reg + range->count - 1U;
    if (range->reg < REG_VCC && last - first >= limit) {
        sim_report(wave, SIM_BEYOND_DESCRIPTOR, -1, "%s is used, but the descriptor grants %u of its kind",
                   sim_name_register(last).text, limit);
    }
}

static void check_descriptor(sim_wave *wave, sim_instruction *instruction) {
    instruction->fits = wave->group->kernel;
    for (uint32_t i = 0; i < instruction->read_count; i++) {
        check_range(wave, &instruction->reads[i]);
    }
    for (uint32_t i = 0; i < instruction->write_count; i++) {
        check_range(wave, &instruction->writes[i]);
    }
}

/* Hazards depend on the last few instructions alone, so each path to an instruction is examined once. */
SIM_INLINE void check(sim_wave *wave, sim_instruction *instruction) {
    if (instruction->fits != wave->group->kernel) {
        check_descriptor(wave, instruction);
    }
    /* Nearly all have three words or fewer, and unused masks are zero; a fixed count spares a mispredicted branch. */
    uint64_t pending = 0;
    for (uint32_t i = 0; i < 3 || i < instruction->word_count; i++) {
        pending |= wave->pending[instruction->words[i]] & instruction->word_masks[i];
    }
    if (pending) {
        sim_check_waits(wave, instruction);
    }
    bool is_known = false;
    for (uint32_t i = 0; i < PATH_MEMORY; i++) {
        is_known |= instruction->known_paths[i] == wave->path;
    }
    if (!is_known) {
        instruction->known_paths[instruction->next_path++ % PATH_MEMORY] = wave->path;
        sim_check_hazards(wave, instruction);
    }
    wave->path = wave->path << 64 / HISTORY_LENGTH ^ instruction->tag;
    wave->history[wave->executed++ % HISTORY_LENGTH] = instruction;
}

static void run_out_of_memory(sim_wave *wave) {
    wave->group->is_out_of_memory = wave->group->has_faulted = true;
    wave->state = WAVE_ENDED;
}

static void record(sim_wave *wave) {
    sim_trace *trace = &wave->group->traces[wave->index];
    if (trace->count == trace->capacity) {
        size_t capacity = trace->capacity * 2 + 1024;
        sim_step *steps = realloc(trace->steps, capacity * sizeof *steps);
        if (!steps) {
            run_out_of_memory(wave);
            return;
        }
        trace->steps = steps;
        trace->capacity = capacity;
    }
    wave->step.instruction = wave->current;
    trace->steps[trace->count++] = wave->step;
    wave->step = (sim_step){0};
}

static sim_instruction *fetch_new(sim_wave *wave) {
    sim_module *module = wave->group->kernel->module;
    bool is_in_text = wave->pc - module->text_start < module->text_bytes && wave->pc % 4 == 0;
    /* A wave that has run nothing yet blames its kernel's first instruction. */
    sim_instruction *instruction =
        is_in_text || !wave->current
            ? sim_decode(module, is_in_text ? wave->pc : wave->group->kernel->entry, wave->lanes)
            : wave->current;
    if (!instruction) {
        run_out_of_memory(wave);
    } else if (!is_in_text) {
        wave->current = instruction;
        sim_report(wave, SIM_OUT_OF_BOUNDS, -1, "the next instruction, at 0x%" PRIx64 ", is outside the code",
                   wave->pc);
        return NULL;
    }
    return instruction;
}

SIM_INLINE sim_instruction *fetch(sim_wave *wave) {
    const sim_module *module = wave->group->kernel->module;
    uint64_t offset = wave->pc - module->text_start;
    sim_instruction *instruction = offset < module->text_bytes && offset % 4 == 0 ? module->decoded[offset / 4] : NULL;
    return instruction ? instruction : fetch_new(wave);
}

SIM_VECTORISED static void take_turn(sim_wave *wave) {
    const sim_group *group = wave->group;
    bool tracks_sgprs = group->arch->family == SIM_GFX12;
    sim_instruction *instruction = NULL;
    uint64_t onward = 0;
    uint32_t length = group->launch->is_lockstep && group->live_waves > 1 ? 1 : TURN_LENGTH;
    for (uint32_t left = length; left > 0 && wave->state == WAVE_RUNNING; left--) {
        if (!instruction || wave->pc != onward) {
            instruction = fetch(wave);
        } else {
            instruction = instruction->next ? instruction->next : (instruction->next = fetch(wave));
        }
        if (!instruction) {
            return;
        }
        wave->current = instruction;
        wave->pc = onward = instruction->address + instruction->bytes;
        check(wave, instruction);
        if (tracks_sgprs) {
            sim_check_sgpr_hazards(wave, instruction);
        } else if (group->arch->family == SIM_GFX10_1) {
            sim_check_memory_switch(wave, instruction);
        }
        instruction->run(wave, instruction);
        if (group->traces) {
            record(wave);
        }
    }
    uint64_t limit = group->launch->instruction_limit;
    if (limit && wave->executed > limit && wave->state != WAVE_ENDED) {
        sim_report(wave, SIM_TRAP, -1, "the wave has not ended after %" PRIu64 " instructions", limit);
    }
}

void sim_start_group(sim_group *group, uint64_t number) {
    const sim_launch *launch = group->launch;
    uint32_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        group->id[axis] = (uint32_t)(number % group->counts[axis]);
        number /= group->counts[axis];
        uint32_t rest = launch->grid[axis] - group->id[axis] * launch->group[axis];
        size[axis] = rest < launch->group[axis] ? rest : launch->group[axis];
    }
    uint32_t wave_size = group->kernel->info.wave_size;
    group->wave_count = group->live_waves = (size[0] * size[1] * size[2] + wave_size - 1) / wave_size;
    group->arrived = 0;
    group->barriers = 0;
    sim_reset_lds(group);
    for (uint32_t i = 0; i < group->wave_count; i++) {
        sim_start_wave(group, i, size);
    }
}

void sim_resume_group(sim_group *group, uint64_t budget) {
    for (uint32_t i = 0; i < group->wave_count; i++) {
        sim_wave *wave = group->waves[i];
        wave->state = wave->state == WAVE_ASLEEP ? WAVE_RUNNING : wave->state;
    }
    for (uint64_t spent = 0; spent < budget && group->live_waves > 0 && !group->has_faulted;) {
        sim_wave *waiting = NULL;
        bool has_moved = false, has_sleeper = false;
        for (uint32_t i = 0; i < group->wave_count && !group->has_faulted; i++) {
            sim_wave *wave = group->waves[i];
            if (wave->state == WAVE_AT_BARRIER) {
                sim_await_barrier(wave);
                waiting = wave;
            }
            if (wave->state == WAVE_RUNNING) {
                uint64_t before = wave->executed;
                take_turn(wave);
                spent += wave->executed - before;
                has_moved = true;
            }
            has_sleeper |= wave->state == WAVE_ASLEEP;
        }
        if (!has_moved && has_sleeper) {
            return;
        }
        if (!has_moved && waiting) {
            sim_report(waiting, SIM_TRAP, -1, "every wave waits for a barrier that cannot complete");
        }
    }
}

void sim_run_group(sim_group *group, uint64_t number) {
    sim_start_group(group, number);
    sim_resume_group(group, UINT64_MAX);
}
