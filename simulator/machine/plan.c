/* Condenses a wave's trace into tasks, so that register dependencies are resolved once, not for each timed copy. */
#include "model.h"

#include <stdlib.h>

enum { LONGEST_RUN = 16 }; /* in cycles; for so long, a run keeps an older wave from the pipe */

/* When a register would be ready if the wave ran alone and never waited for memory. No real run is faster, so a
 * dependency that holds nothing up here never does. */
typedef struct {
    uint64_t ready;
    size_t task;
    uint16_t delay; /* from that task's start */
} origin;

typedef struct {
    sim_plan *plan;
    uint64_t now, matrix_free;
    origin origins[REG_COUNT];
} planner;

static origin latest_source(const planner *p, const sim_instruction *instruction) {
    origin latest = {0};
    for (const sim_range *read = instruction->reads; read < instruction->reads + instruction->read_count; read++) {
        for (uint32_t reg = read->reg; reg < read->reg + read->count; reg++) {
            latest = p->origins[reg].ready > latest.ready ? p->origins[reg] : latest;
        }
    }
    return latest;
}

static void add_step(planner *p, const sim_step *step, sim_cost cost) {
    const sim_instruction *instruction = step->instruction;
    sim_plan *plan = p->plan;
    sim_task task = {*step, cost, instruction->traits, 0, 0};
    p->now = cost.pipe == PIPE_MATRIX && p->matrix_free > p->now ? p->matrix_free : p->now;
    origin source = latest_source(p, instruction);
    if (source.ready > p->now && plan->count - source.task < TASK_MEMORY) {
        p->now = source.ready;
        task.back = (uint16_t)(plan->count - source.task);
        task.delay = source.delay;
    }
    sim_cost *last = &plan->tasks[plan->count - (plan->count > 0)].cost;
    uint16_t offset = 0;
    if (plan->count && cost.pipe == PIPE_VECTOR && last->pipe == PIPE_VECTOR && !task.back &&
        last->busy < LONGEST_RUN) {
        offset = last->busy;
        last->issue = offset + cost.issue;
        last->busy = offset + cost.busy;
    } else if ((task.traits & IS_BARRIER_SIGNAL) && (task.traits & IS_BARRIER_WAIT)) {
        plan->tasks[plan->count++] = (sim_task){.step = *step, .traits = IS_BARRIER_SIGNAL};
        plan->tasks[plan->count++] = (sim_task){.step = *step, .cost = cost, .traits = IS_BARRIER_WAIT};
    } else {
        plan->tasks[plan->count++] = task;
    }
    for (uint32_t i = 0; (task.traits & (IS_VALU | IS_SALU)) && i < instruction->write_count; i++) {
        for (uint32_t reg = 0; reg < instruction->writes[i].count; reg++) {
            p->origins[instruction->writes[i].reg + reg] =
                (origin){p->now + cost.latency, plan->count - 1, offset + cost.latency};
        }
    }
    p->matrix_free = cost.pipe == PIPE_MATRIX ? p->now + cost.busy : p->matrix_free;
    p->now += cost.issue;
}

bool sim_plan_trace(const sim_kernel *kernel, const sim_trace *trace, sim_plan *plan) {
    /* A barrier makes two tasks. Pages that stay untouched cost nothing. */
    *plan = (sim_plan){malloc(2 * trace->count * sizeof *plan->tasks), 0};
    planner p = {.plan = plan};
    if (!plan->tasks) {
        return false;
    }
    for (const sim_step *step = trace->steps; step < trace->steps + trace->count; step++) {
        const sim_instruction *instruction = step->instruction;
        sim_cost cost = sim_instruction_cost(kernel->module->arch, kernel->info.wave_size, instruction);
        if ((instruction->traits & IS_BRANCH) &&
            step[1].instruction->address != instruction->address + instruction->bytes) {
            cost.issue += cost.latency;
        }
        add_step(&p, step, cost);
    }
    return true;
}
