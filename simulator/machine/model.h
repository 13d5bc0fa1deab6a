/* The cycle model. A few workgroups run for real and leave traces; copies of those are then timed on one unit, which is
 * a CDNA compute unit or an RDNA workgroup processor. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "wave.h"

enum { SIMDS_PER_UNIT = 4, SECTOR_BYTES = 64, MAX_SAMPLES = 3 };

typedef enum {
    PIPE_NONE,
    PIPE_SCALAR,
    PIPE_VECTOR,
    PIPE_TRANSCENDENTAL,
    PIPE_MATRIX,
    PIPE_LDS,
    PIPE_MEMORY,
    PIPE_COUNT
} sim_pipe;

typedef struct {
    uint16_t pipe;    /* of its SIMD */
    uint16_t issue;   /* until the wave's next instruction */
    uint16_t busy;    /* until the pipe's next instruction */
    uint16_t vector;  /* for which a matrix instruction also holds the vector pipe */
    uint16_t latency; /* until its result can be used; for memory, after its turn in the queue */
} sim_cost;

sim_cost sim_instruction_cost(const sim_arch *arch, uint32_t wave_size, const sim_instruction *instruction);

enum { TASK_MEMORY = 32 };

/* One instruction, or a short run of vector instructions that need not wait for each other. */
typedef struct {
    sim_step step;
    sim_cost cost;
    uint32_t traits;
    uint16_t back, delay; /* it may start `delay` cycles after the task `back` before it did */
} sim_task;

typedef struct {
    sim_task *tasks;
    size_t count;
} sim_plan;

/* False if the host is out of memory. */
bool sim_plan_trace(const sim_kernel *kernel, const sim_trace *trace, sim_plan *plan);

typedef struct {
    uint32_t wave_count;
    size_t tasks;
    sim_plan plans[MAX_WAVES];
} sim_sample;

typedef struct {
    const sim_kernel *kernel;
    const sim_sample *samples[MAX_SAMPLES]; /* the groups take them in turn */
    uint32_t sample_count;
    uint32_t waves_per_group;
    uint32_t resident;
    uint64_t groups;
    double cycles_per_sector; /* this unit's share of the bandwidth beyond its L1 cache */
} sim_workload;

/* All in cycles. The busy times are means over the unit's pipes of that kind. */
typedef struct {
    double cycles;
    double cycles_per_group; /* while the unit was still being refilled */
    double matrix_busy, vector_busy, lds_busy, lds_conflicts, memory_busy;
    double wave_cycles, stalls[SIM_STALL_COUNT];
} sim_timing;

/* False if the host is out of memory. */
bool sim_time_unit(const sim_workload *workload, sim_timing *timing);

#endif
