/* The state of a launch, its running workgroup and that group's waves.
 *
 * Every value has shadow bits, as in MemorySanitizer, which mark its uninitialized bits. Those are called garbage. */
#ifndef SIM_WAVE_H
#define SIM_WAVE_H

#include "formats.h"
#include "module.h"

enum { MAX_LANES = 64, MAX_WAVES = 32, QUEUE_LENGTH = 64, HISTORY_LENGTH = 32, CLOCK_COUNT = 2 * MAX_WAVES };

/* Runs a statement for each lane `l` below `lanes`, which is 32 or 64. The mask spares the loop a remainder. */
#define EACH_LANE(...)                                                                                                 \
    for (size_t l = 0; l < (lanes & 96U); l++) {                                                                       \
        __VA_ARGS__;                                                                                                   \
    }

typedef union {
    _Alignas(64) uint32_t u[MAX_LANES];
    int32_t i[MAX_LANES];
    float f[MAX_LANES];
} sim_row;

typedef union {
    _Alignas(64) uint64_t u[MAX_LANES];
    int64_t i[MAX_LANES];
    double f[MAX_LANES];
} sim_wide_row;

/* A memory operation that no wait has covered yet. */
typedef struct {
    const sim_instruction *instruction;
    uint64_t lanes;
    sim_range result;
} sim_flight;

typedef struct {
    uint32_t issued, done;
    sim_flight flights[QUEUE_LENGTH];
} sim_queue;

__extension__ typedef unsigned __int128 sim_sgpr_set;

/* What gfx12's rule for SGPRs needs to remember. */
typedef struct {
    sim_sgpr_set read_by_valu, written_by_salu, written_by_valu;
} sim_sgpr_hazards;

/* The MODE register. Its low byte has the rounding and denormal fields. */
enum { MODE_DX10_CLAMP = 1 << 8, MODE_IEEE = 1 << 9, MODE_HALF_SATURATES = 1 << 23 };

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ASLEEP, WAVE_ENDED } sim_wave_state;

/* One executed instruction, for the cycle model. */
typedef struct {
    const sim_instruction *instruction;
    uint16_t lds_cycles, lds_conflicts;
    uint16_t sectors, misses; /* of 64 bytes: those it touches, and those of them that its unit has to fetch or write */
} sim_step;

typedef struct {
    sim_step *steps;
    size_t count, capacity;
} sim_trace;

typedef struct sim_group sim_group;

struct sim_wave {
    sim_group *group;
    sim_instruction *current;
    uint64_t pc; /* within the image; already past the current instruction */
    sim_wave_state state;
    uint32_t index;
    uint32_t lanes;
    uint64_t all_lanes;
    uint32_t mode;
    uint32_t index_mode; /* which operands s_set_gpr_idx_on has made relative */
    uint64_t executed;
    uint64_t path; /* a hash of the last HISTORY_LENGTH instructions */
    const sim_instruction *history[HISTORY_LENGTH];
    sim_sgpr_hazards sgpr_hazards;
    const sim_instruction *last_memory; /* gfx10.1: the latest LDS or vector memory instruction since vscnt was 0 */
    bool has_branched;                  /* since that one */
    uint64_t awaited_barrier;
    uint32_t seen[CLOCK_COUNT]; /* the last LDS access of each clock that is known to be over */
    uint64_t pending[REG_COUNT / 64];
    uint8_t pending_counts[REG_COUNT];
    sim_step step;
    uint8_t *scratch;                           /* lane by lane, then the shadows likewise */
    uint32_t s[REG_COUNT], s_shadow[REG_COUNT]; /* from REG_SGPR on */
    uint64_t dirty[REG_SGPR];                   /* the lanes with any garbage */
    uint64_t partial[REG_SGPR];                 /* those of them that are not all garbage, and so use v_shadow */
    sim_queue queues[QUEUE_COUNT];
    sim_row v[REG_SGPR];
    sim_row v_shadow[REG_SGPR];
};

/* What the race check knows of one grain of LDS. A stamp is a clock's number above an operation's serial number. */
typedef struct {
    uint32_t write, read, other_read; /* the last write, and the last reads of two different waves */
    bool is_clean, is_atomic;
} sim_cell;

typedef struct {
    uint32_t bytes;
    uint32_t grain;
    uint8_t *data, *shadow; /* the shadow of a clean cell is stale */
    sim_cell *cells;
} sim_lds;

enum { KNOWN_ALLOCATIONS = 8, CACHED_SECTORS = 256 };

/* What the sampled workgroups ask of memory. */
typedef struct {
    uint32_t allocation_count;
    sim_allocation allocations[KNOWN_ALLOCATIONS];
    uint64_t misses[KNOWN_ALLOCATIONS][2]; /* of loads, and of stores */
} sim_traffic;

struct sim_group {
    sim_kernel *kernel;
    const sim_arch *arch;
    const sim_launch *launch;
    const sim_host *host;
    sim_group *next; /* in a cooperative launch, the workgroup with the next number */
    bool has_faulted, is_out_of_memory, drops_stores, has_stored;
    sim_trace *traces; /* one for each wave, or NULL */
    sim_traffic *traffic;
    uint64_t cached[CACHED_SECTORS];
    uint32_t counts[3], id[3];
    uint32_t wave_count, live_waves, arrived;
    uint64_t barriers;
    uint32_t signalled[CLOCK_COUNT], released[CLOCK_COUNT];
    sim_lds lds;
    sim_allocation packet, queue, kernarg, image;
    sim_allocation known[KNOWN_ALLOCATIONS];
    uint32_t next_known;
    sim_wave *waves[MAX_WAVES];
};

/* launch.c, start.c, group.c and cooperative.c */
sim_group *sim_begin_launch(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, sim_error *error);
sim_run_status sim_end_launch(sim_group *group, sim_error *error);
uint64_t sim_group_count(const sim_group *group);
uint32_t sim_simds_per_group(const sim_kernel *kernel);
void sim_start_wave(sim_group *group, uint32_t index, const uint32_t size[3]);
void sim_start_group(sim_group *group, uint64_t number);
/* Runs it until it ends, until each wave that could go on has slept, or for about `budget` instructions. */
void sim_resume_group(sim_group *group, uint64_t budget);
void sim_run_group(sim_group *group, uint64_t number);
/* Runs a whole cooperative launch. A fault in any workgroup shows in `first`. */
void sim_run_together(sim_group *first);
void sim_signal_barrier(sim_wave *wave);
void sim_await_barrier(sim_wave *wave);
void sim_end_wave(sim_wave *wave);

/* findings.c */
void sim_report(sim_wave *wave, sim_finding_kind kind, int32_t lane, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));
typedef struct {
    char text[16];
} sim_register_name;
sim_register_name sim_name_register(uint32_t reg);

/* matrix.c */
void sim_run_matrix(sim_wave *wave, const sim_instruction *instruction);

/* waits.c */
uint32_t sim_queue_capacity(const sim_arch *arch, sim_queue_kind kind);
void sim_issue(sim_wave *wave, sim_queue_kind kind, uint64_t lanes);
void sim_wait(sim_wave *wave, sim_queue_kind kind, uint32_t remaining);
void sim_check_waits(sim_wave *wave, const sim_instruction *instruction);

/* hazards.c and hazards_rdna.c */
void sim_check_hazards(sim_wave *wave, const sim_instruction *instruction);
void sim_check_sgpr_hazards(sim_wave *wave, const sim_instruction *instruction);
void sim_check_memory_switch(sim_wave *wave, const sim_instruction *instruction);

/* registers.c */
void sim_get_shadow(const sim_wave *wave, uint32_t reg, sim_row *shadow);
/* Both change `active` lanes only. A NULL shadow is clean. */
void sim_set_shadow(sim_wave *wave, uint32_t reg, uint64_t active, const sim_row *shadow);
/* Also keeps the old value's `kept` bits, which must be zero in the new value and its shadow. */
void sim_write_row(sim_wave *wave, uint32_t reg, uint64_t active, const sim_row *value, const sim_row *shadow,
                   uint32_t kept);
void sim_write_scalar(sim_wave *wave, const sim_operand *operand, uint64_t value, uint64_t shadow);
/* Reports garbage in an operand that decides `what`. */
bool sim_require_defined(sim_wave *wave, const sim_operand *operand, uint64_t active, const char *what);

SIM_INLINE uint64_t sim_exec(const sim_wave *wave) {
    return (wave->s[REG_EXEC] | (uint64_t)wave->s[REG_EXEC + 1] << 32) & wave->all_lanes;
}

SIM_INLINE uint64_t sim_scalar_pair(const uint32_t *file, const sim_operand *operand) {
    return file[operand->reg] | (operand->count > 1 ? (uint64_t)file[operand->reg + 1] << 32 : 0);
}

SIM_INLINE uint64_t sim_scalar_value(const sim_wave *wave, const sim_operand *operand) {
    return operand->kind == OPERAND_SCALAR ? sim_scalar_pair(wave->s, operand) : operand->value;
}

SIM_INLINE uint64_t sim_scalar_shadow(const sim_wave *wave, const sim_operand *operand) {
    return operand->kind == OPERAND_SCALAR ? sim_scalar_pair(wave->s_shadow, operand) : 0;
}

SIM_INLINE uint64_t sim_dirty_lanes(const sim_wave *wave, const sim_operand *operand) {
    uint64_t dirty = 0;
    for (uint32_t i = 0; i < operand->count; i++) {
        dirty |= wave->dirty[operand->reg + i];
    }
    return dirty;
}

SIM_INLINE uint32_t sim_first_lane(uint64_t mask) {
    return (uint32_t)__builtin_ctzll(mask) % MAX_LANES;
}

/* All ones in the lanes of `mask`, zero in the others. */
SIM_INLINE void sim_spread_mask(uint64_t mask, uint32_t lanes, sim_row *row) {
    for (uint32_t half = 0; half < lanes; half += 32) {
        uint32_t bits = (uint32_t)(mask >> half);
        for (uint32_t l = 0; l < 32; l++) {
            row->u[(size_t)half + l] = 0U - (bits >> l & 1);
        }
    }
}

/* The lanes that are not zero. */
SIM_INLINE uint64_t sim_gather_mask(const sim_row *row, uint32_t lanes) {
    uint64_t mask = 0;
    for (uint32_t half = 0; half < lanes; half += 32) {
        uint32_t bits = 0;
        for (uint32_t l = 0; l < 32; l++) {
            bits |= (uint32_t)(row->u[(size_t)half + l] != 0) << l;
        }
        mask |= (uint64_t)bits << half;
    }
    return mask;
}

/* An instruction with garbage in its sources is run again with each of these in place of the garbage bits. The result's
 * bits that change are garbage. That is exact for masks, shifts and selects, and needs no rule for each instruction. */
enum { PROBE_COUNT = 6 };
extern const uint32_t sim_probes[PROBE_COUNT][4];

#endif
