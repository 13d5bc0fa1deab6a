/* Times traces on one compute unit. Each SIMD issues from its oldest wave that is ready; LDS and memory are queues. */
#include "model.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_SLOTS = 80,
    MAX_SIMD_WAVES = 40,
    MEMORY_LATENCY = 400, /* of an L1 miss; like those of costs.c, a round figure */
    BARRIER_CYCLES = 16,
    DISPATCH_CYCLES = 200,
    LONGEST_BACKLOG = 128 /* of work queued before the LDS or the address unit, past which a wave must wait to issue */
};

typedef struct slot slot;

typedef struct {
    slot *slot;
    const sim_task *first, *next, *end;
    uint32_t simd;
    bool is_blocked; /* ended, or at a barrier */
    double ready;    /* for its next task, but for the pipe */
    sim_pipe pipe;   /* of that task */
    double started;
    uint64_t awaited_barrier;
    uint32_t issued[QUEUE_COUNT];
    double returns[QUEUE_COUNT][QUEUE_LENGTH];
    double starts[TASK_MEMORY];
} timed_wave;

struct slot {
    timed_wave *waves;
    uint32_t wave_count, live, arrived;
    uint64_t age, barriers;
    double released, ended;
};

typedef struct {
    timed_wave *waves[MAX_SIMD_WAVES], *chosen;
    uint32_t wave_count;
    bool has_changed;
    double start; /* of the chosen wave's instruction */
    double free[PIPE_COUNT];
} simd;

typedef struct {
    const sim_workload *workload;
    const sim_arch *arch;
    uint32_t wave_size;
    uint32_t halves; /* an RDNA unit has two of each queue, one for each pair of SIMDs */
    uint64_t started_groups, started_tasks, issued_tasks;
    double lds_free[2], address_free[2], memory_free;
    simd simds[SIMDS_PER_UNIT];
    slot slots[MAX_SLOTS];
    sim_timing timing;
} unit;

static double later(double a, double b) {
    return a > b ? a : b;
}

static void stall(unit *u, timed_wave *wave, double until, sim_stall cause) {
    if (until > wave->ready) {
        u->timing.stalls[cause] += until - wave->ready;
        wave->ready = until;
    }
}

static void await_queue(unit *u, timed_wave *wave, sim_queue_kind kind, uint32_t remaining) {
    static const sim_stall causes[QUEUE_COUNT] = {SIM_STALL_VECTOR_MEMORY, SIM_STALL_VECTOR_MEMORY, SIM_STALL_LDS,
                                                  SIM_STALL_SCALAR_MEMORY};
    if (remaining < wave->issued[kind] && remaining < QUEUE_LENGTH) {
        stall(u, wave, wave->returns[kind][(wave->issued[kind] - remaining - 1) % QUEUE_LENGTH], causes[kind]);
    }
}

static void prepare(unit *u, timed_wave *wave) {
    const sim_task *task = wave->next;
    const sim_instruction *instruction = task->step.instruction;
    u->simds[wave->simd].has_changed = true;
    wave->pipe = task->cost.pipe;
    for (sim_queue_kind kind = 0; (task->traits & IS_WAIT) && kind < QUEUE_COUNT; kind++) {
        await_queue(u, wave, kind, instruction->control.counts[kind]);
    }
    if ((task->traits & (IS_LDS | IS_VMEM)) && instruction->queue < QUEUE_COUNT) {
        await_queue(u, wave, instruction->queue, sim_queue_capacity(u->arch, instruction->queue) - 1);
    }
    if (task->back) {
        stall(u, wave, wave->starts[(size_t)(task - task->back - wave->first) % TASK_MEMORY] + task->delay,
              wave->pipe == PIPE_MATRIX ? SIM_STALL_MATRIX_PIPE : SIM_STALL_DEPENDENCY);
    }
    if ((task->traits & IS_BARRIER_WAIT) && wave->awaited_barrier) {
        wave->is_blocked = wave->awaited_barrier > wave->slot->barriers;
        if (!wave->is_blocked) {
            stall(u, wave, wave->slot->released, SIM_STALL_BARRIER);
            wave->awaited_barrier = 0;
        }
    }
}

static void complete_barrier(unit *u, slot *group, double time) {
    if (group->arrived == 0 || group->arrived < group->live) {
        return;
    }
    group->arrived = 0;
    group->barriers++;
    group->released = time + BARRIER_CYCLES;
    for (timed_wave *wave = group->waves; wave < group->waves + group->wave_count; wave++) {
        if (wave->is_blocked && wave->next < wave->end) {
            prepare(u, wave);
        }
    }
}

static void start_group(unit *u, slot *group, double time) {
    const sim_sample *sample = u->workload->samples[u->started_groups % u->workload->sample_count];
    *group = (slot){group->waves, sample->wave_count, sample->wave_count, .age = u->started_groups++};
    u->started_tasks += sample->tasks;
    for (uint32_t i = 0; i < sample->wave_count; i++) {
        timed_wave *wave = &group->waves[i];
        wave->first = wave->next = sample->plans[i].tasks;
        wave->end = wave->first + sample->plans[i].count;
        wave->is_blocked = false;
        wave->ready = wave->started = time;
        wave->awaited_barrier = 0;
        memset(wave->issued, 0, sizeof wave->issued);
        prepare(u, wave);
    }
}

static void end_wave(unit *u, timed_wave *wave) {
    slot *group = wave->slot;
    double time = wave->ready;
    wave->is_blocked = true;
    await_queue(u, wave, QUEUE_LOAD, 0);
    await_queue(u, wave, QUEUE_STORE, 0);
    u->timing.wave_cycles += wave->ready - wave->started;
    group->ended = later(group->ended, wave->ready);
    u->timing.cycles = later(u->timing.cycles, group->ended);
    group->live--;
    complete_barrier(u, group, time);
    if (group->live == 0 && u->started_groups < u->workload->groups) {
        double start = group->ended + DISPATCH_CYCLES;
        start_group(u, group, start);
        u->timing.cycles_per_group =
            start * (double)u->started_tasks / ((double)u->started_groups * (double)u->issued_tasks);
    }
}

static double use_queue(unit *u, timed_wave *wave, double *free, double time, double cycles, sim_stall cause) {
    stall(u, wave, *free - LONGEST_BACKLOG, cause);
    *free = later(*free, time) + cycles;
    return *free;
}

static void access_memory(unit *u, timed_wave *wave, const sim_task *task, double time) {
    const sim_step *step = &task->step;
    const sim_instruction *instruction = step->instruction;
    uint32_t half = u->halves > 1 ? wave->simd / 2 : 0, lane_runs = u->wave_size / 32;
    if (step->lds_cycles) {
        /* A store's address and data reach the LDS at 32 dwords a cycle. */
        uint32_t words = 0;
        for (uint32_t i = 0; (instruction->traits & IS_LDS) && i < instruction->read_count; i++) {
            words += instruction->reads[i].count;
        }
        double cycles = later(step->lds_cycles, words * lane_runs);
        time = use_queue(u, wave, &u->lds_free[half], time, cycles, SIM_STALL_LDS);
        u->timing.lds_busy += cycles / u->halves;
        u->timing.lds_conflicts += (double)step->lds_conflicts / u->halves;
    }
    if (instruction->traits & IS_VMEM) {
        /* The L1 cache delivers 64 bytes a cycle, or 128 on RDNA (AMD's white papers). */
        uint32_t words = (instruction->memory.bytes + 3U) / 4;
        double cycles = later(step->sectors, 2.0 * words * lane_runs) / u->halves;
        time = use_queue(u, wave, &u->address_free[half], time, cycles, SIM_STALL_VECTOR_MEMORY);
    }
    if (step->misses) {
        double cycles = step->misses * u->workload->cycles_per_sector;
        u->memory_free = later(u->memory_free, time - cycles) + cycles;
        u->timing.memory_busy += cycles;
        time = u->memory_free + MEMORY_LATENCY;
    }
    if (instruction->queue < QUEUE_COUNT) {
        double *returns = wave->returns[instruction->queue];
        uint32_t serial = wave->issued[instruction->queue]++;
        returns[serial % QUEUE_LENGTH] = later(time + task->cost.latency, returns[(serial - 1) % QUEUE_LENGTH]);
    }
}

static void issue(unit *u, simd *pipes, timed_wave *wave, double time) {
    const sim_task *task = wave->next++;
    u->issued_tasks++;
    sim_cost cost = task->cost;
    wave->starts[(size_t)(task - wave->first) % TASK_MEMORY] = time;
    bool is_matrix = cost.pipe == PIPE_MATRIX;
    stall(u, wave, time, is_matrix ? SIM_STALL_MATRIX_PIPE : SIM_STALL_VECTOR_PIPE);
    wave->ready += cost.issue;
    pipes->has_changed = true;
    pipes->free[cost.pipe] = cost.pipe == PIPE_NONE ? 0 : time + cost.busy;
    pipes->free[PIPE_VECTOR] = is_matrix ? time + cost.vector : pipes->free[PIPE_VECTOR];
    u->timing.matrix_busy += is_matrix ? (double)cost.busy / SIMDS_PER_UNIT : 0;
    u->timing.vector_busy += cost.pipe == PIPE_VECTOR ? (double)cost.busy / SIMDS_PER_UNIT : 0;
    if (task->traits & (IS_LDS | IS_VMEM | IS_SMEM)) {
        access_memory(u, wave, task, time);
    }
    if (task->traits & IS_BARRIER_SIGNAL) {
        wave->awaited_barrier = wave->slot->barriers + 1;
        wave->slot->arrived++;
        complete_barrier(u, wave->slot, time);
    }
    if (wave->next == wave->end) {
        end_wave(u, wave);
    } else {
        prepare(u, wave);
    }
}

static void choose(simd *pipes) {
    pipes->has_changed = false;
    pipes->chosen = NULL;
    pipes->start = INFINITY;
    for (uint32_t i = 0; i < pipes->wave_count; i++) {
        timed_wave *wave = pipes->waves[i];
        if (wave->is_blocked) {
            continue;
        }
        double start = later(wave->ready, pipes->free[wave->pipe]);
        start = wave->pipe == PIPE_MATRIX ? later(start, pipes->free[PIPE_VECTOR]) : start;
        if (start < pipes->start ||
            (pipes->chosen && start == pipes->start && wave->slot->age < pipes->chosen->slot->age)) {
            pipes->start = start;
            pipes->chosen = wave;
        }
    }
}

static void place_waves(unit *u, timed_wave *waves) {
    const sim_workload *workload = u->workload;
    uint32_t reach = sim_simds_per_group(workload->kernel), parts = SIMDS_PER_UNIT / reach;
    for (uint32_t index = 0; index < workload->resident; index++) {
        slot *group = &u->slots[index];
        group->waves = waves + (size_t)index * workload->waves_per_group;
        for (uint32_t i = 0; i < workload->waves_per_group; i++) {
            timed_wave *wave = &group->waves[i];
            wave->slot = group;
            wave->is_blocked = true;
            wave->simd = index % parts * reach + (index / parts * workload->waves_per_group + i) % reach;
            u->simds[wave->simd].waves[u->simds[wave->simd].wave_count++] = wave;
        }
        if (u->started_groups < workload->groups) {
            start_group(u, group, 0);
        }
    }
}

bool sim_time_unit(const sim_workload *workload, sim_timing *timing) {
    const sim_arch *arch = workload->kernel->module->arch;
    unit u = {workload, arch, workload->kernel->info.wave_size, .halves = sim_is_rdna(arch) ? 2 : 1};
    timed_wave *waves = calloc((size_t)workload->resident * workload->waves_per_group, sizeof *waves);
    if (!waves) {
        return false;
    }
    place_waves(&u, waves);
    for (;;) {
        simd *first = NULL;
        for (simd *pipes = u.simds; pipes < u.simds + SIMDS_PER_UNIT; pipes++) {
            if (pipes->has_changed) {
                choose(pipes);
            }
            first = pipes->chosen && (!first || pipes->start < first->start) ? pipes : first;
        }
        if (!first) {
            break;
        }
        issue(&u, first, first->chosen, first->start);
    }
    free(waves);
    *timing = u.timing;
    return true;
}
