/* Estimates a launch: samples workgroups, shares out the memory system, and scales one unit's time to the whole. */
#include "model.h"

#include "counts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    TASK_BUDGET = 1 << 18, /* past two rounds of workgroups, no more than this is timed */
    L2_SLICE_BYTES = 256 << 10,
    GROUPS_PER_COMPUTE_UNIT = 16 /* that have a barrier: LLVM's getMaxWorkGroupsPerCU */
};

/* Assumptions: the gap between dependent launches, and the share of peak bandwidth that streaming reaches. */
static const double launch_seconds = 2e-6, memory_efficiency = 0.8;

/* Chips do not hold their peak clock under load. This is the one fitted constant: one value for all targets, chosen
 * against four published GEMM figures together. */
static double clock_hz(const sim_arch *arch) {
    return 0.9 * arch->clock_mhz * 1e6;
}

static uint32_t resident_groups(const sim_group *group, uint32_t waves) {
    const sim_kernel *kernel = group->kernel;
    uint32_t compute_units = sim_is_rdna(group->arch) ? 2 : 1, reach = sim_simds_per_group(kernel);
    uint32_t parts = SIMDS_PER_UNIT / reach, count = sim_waves_per_simd(kernel) * reach / waves;
    if (group->lds.bytes) {
        /* The ISA manuals' "LDS Allocation and Clamping". */
        uint32_t block = group->arch->family == SIM_GFX950 ? 1280 : 512 * compute_units;
        count =
            sim_min(count, group->arch->lds_bytes * compute_units / parts / (sim_round_up(group->lds.bytes, block)));
    }
    count = waves > 1 ? sim_min(count * parts, GROUPS_PER_COMPUTE_UNIT * compute_units) : count * parts;
    return count > 0 ? count : 1;
}

static uint64_t sampled_number(const sim_group *group, uint32_t sample) {
    static const double places[MAX_SAMPLES] = {1 / 6.0, 5 / 6.0, 1 / 2.0};
    return (uint64_t)(places[sample] * (double)sim_group_count(group));
}

static sim_group *sampled_resident(sim_group *first, uint32_t sample) {
    sim_group *group = first;
    for (uint64_t left = sampled_number(first, sample); left > 0; left--) {
        group = group->next;
    }
    return group;
}

/* No workgroup of a cooperative launch can run without the others, so all run, and the samples leave traces. */
static void trace_together(sim_group *first, sim_trace traces[MAX_SAMPLES][MAX_WAVES]) {
    for (uint32_t i = 0; i < MAX_SAMPLES && i < sim_group_count(first); i++) {
        sim_group *sampled = sampled_resident(first, i);
        sampled->traces = traces[i];
        sampled->traffic = first->traffic;
    }
    sim_run_together(first);
}

/* Returns the workgroup's floating-point operations. */
static double take_sample(sim_group *group, uint32_t index, sim_sample *sample) {
    double flops = 0;
    const sim_group *sampled = group;
    if (group->launch->is_cooperative) {
        sampled = sampled_resident(group, index);
    } else {
        memset(group->cached, 0, sizeof group->cached);
        sim_run_group(group, sampled_number(group, index));
    }
    sample->wave_count = sampled->wave_count;
    for (uint32_t wave = 0; wave < sample->wave_count && !group->has_faulted; wave++) {
        sim_trace *trace = &sampled->traces[wave];
        for (size_t step = 0; step < trace->count; step++) {
            flops += trace->steps[step].instruction->flops;
        }
        group->has_faulted = group->is_out_of_memory = !sim_plan_trace(group->kernel, trace, &sample->plans[wave]);
        sample->tasks += sample->plans[wave].count;
        trace->count = 0;
    }
    return flops;
}

/* An early and a late workgroup; and one between, unless those two did the same amount of work. */
static void take_samples(sim_group *group, sim_sample *samples, sim_workload *workload, sim_profile *profile) {
    for (uint32_t i = 0; i < MAX_SAMPLES; i++) {
        if (i > 0 && (i == profile->groups || group->has_faulted || (i == 2 && samples[0].tasks == samples[1].tasks))) {
            break;
        }
        profile->flops += take_sample(group, i, &samples[i]);
        if (samples[i].wave_count > workload->waves_per_group) {
            workload->waves_per_group = samples[i].wave_count;
        }
        /* The longest goes first, since it sets the time of a launch with one workgroup on each unit. */
        uint32_t place = workload->sample_count++;
        for (; place > 0 && workload->samples[place - 1]->tasks < samples[i].tasks; place--) {
            workload->samples[place] = workload->samples[place - 1];
        }
        workload->samples[place] = &samples[i];
    }
}

/* Caches beyond L1 are taken as perfect: each byte of an allocation is read and written at most once. */
static double cycles_per_sector(const sim_group *group, double scale, double active_units, sim_profile *profile) {
    const sim_arch *arch = group->arch;
    const sim_traffic *traffic = group->traffic;
    double memory_bytes = 0;
    for (uint32_t i = 0; i < traffic->allocation_count; i++) {
        for (int direction = 0; direction < 2; direction++) {
            double asked = (double)traffic->misses[i][direction] * SECTOR_BYTES * scale;
            profile->memory_bytes += asked;
            memory_bytes += fmin(asked, (double)traffic->allocations[i].bytes);
        }
    }
    /* AMD's white papers: an L2 slice gives 64 bytes a cycle, or 128 from CDNA2 and RDNA3 on; a compute unit takes 64.
     */
    double slice_rate = sim_has_unified_registers(arch) || arch->major >= 11 ? 128 : 64;
    double l2_rate = fmax((double)arch->l2_bytes / L2_SLICE_BYTES, 2) * slice_rate;
    double memory_rate = memory_efficiency * arch->memory_gb_per_s * 1e9 / clock_hz(arch);
    double miss_share = memory_bytes / fmax(profile->memory_bytes, 1);
    return fmax(sim_is_rdna(arch) ? 0.5 : 1, SECTOR_BYTES * active_units * fmax(1 / l2_rate, miss_share / memory_rate));
}

static bool estimate(sim_group *group, sim_workload *workload, sim_profile *profile) {
    const sim_arch *arch = group->arch;
    uint64_t units = sim_is_rdna(arch) ? (arch->compute_units + 1) / 2 : arch->compute_units;
    double scale = (double)profile->groups / workload->sample_count;
    profile->flops *= scale;
    uint64_t busiest = (profile->groups + units - 1) / units;
    double active_units = (double)profile->groups / (double)busiest;
    workload->cycles_per_sector = cycles_per_sector(group, scale, active_units, profile);
    workload->resident = profile->groups_per_unit = resident_groups(group, workload->waves_per_group);
    uint64_t rounds = TASK_BUDGET / (workload->samples[0]->tasks * workload->resident + 1);
    uint64_t timed = (rounds > 2 ? rounds : 2) * workload->resident;
    timed += busiest % workload->resident;
    workload->groups = busiest < timed ? busiest : timed;
    sim_timing timing;
    if (!sim_time_unit(workload, &timing)) {
        return false;
    }
    double repeats = (double)busiest / (double)workload->groups;
    double busiest_pipe = fmax(fmax(timing.matrix_busy, timing.vector_busy), fmax(timing.lds_busy, timing.memory_busy));
    double per_group = fmax(timing.cycles_per_group, busiest_pipe / (double)workload->groups);
    double cycles = timing.cycles + per_group * (double)(busiest - workload->groups);
    profile->seconds = launch_seconds + cycles / clock_hz(arch);
    double share = repeats * active_units / (double)units / (profile->seconds * clock_hz(arch));
    profile->matrix_use = timing.matrix_busy * share;
    profile->vector_use = timing.vector_busy * share;
    profile->lds_use = timing.lds_busy * share;
    profile->memory_use = timing.memory_busy * share * (double)units / active_units;
    profile->lds_conflict_share = timing.lds_conflicts / fmax(timing.lds_busy, 1);
    for (int cause = 0; cause < SIM_STALL_COUNT; cause++) {
        profile->stalls[cause] = timing.stalls[cause] / timing.wave_cycles;
    }
    return true;
}

sim_run_status sim_estimate(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, bool keep_memory,
                            sim_profile *profile, sim_error *error) {
    *profile = (sim_profile){.kernel = kernel->info.name};
    sim_group *group = sim_begin_launch(kernel, launch, host, error);
    if (!group) {
        return SIM_REFUSED;
    }
    sim_traffic traffic = {0};
    sim_sample samples[MAX_SAMPLES] = {0};
    sim_workload workload = {.kernel = kernel, .waves_per_group = 1};
    sim_trace traces[MAX_SAMPLES][MAX_WAVES] = {0};
    group->traffic = &traffic;
    if (launch->is_cooperative) {
        trace_together(group, traces);
    } else {
        group->traces = traces[0];
        group->drops_stores = keep_memory;
    }
    profile->groups = sim_group_count(group);
    take_samples(group, samples, &workload, profile);
    if (!group->has_faulted && !estimate(group, &workload, profile)) {
        group->is_out_of_memory = true;
    }
    for (size_t wave = 0; wave < MAX_WAVES; wave++) {
        for (size_t i = 0; i < MAX_SAMPLES; i++) {
            free(traces[i][wave].steps);
            free(samples[i].plans[wave].tasks);
        }
    }
    return sim_end_launch(group, error);
}

void sim_profile_print(const sim_profile *profile, FILE *stream) {
    static const char *const stall_names[SIM_STALL_COUNT] = {"memory", "lds",   "scalar_memory", "barrier",
                                                             "matrix", "issue", "dependency"};
    flockfile(stream);
    fprintf(stream,
            "kernel=%s us=%.3f tflops=%.3f groups=%" PRIu64
            " resident=%u l2_bytes=%.0f matrix_use=%.3f vector_use=%.3f "
            "lds_use=%.3f memory_use=%.3f lds_conflicts=%.3f",
            profile->kernel, profile->seconds * 1e6, profile->flops / profile->seconds / 1e12, profile->groups,
            profile->groups_per_unit, profile->memory_bytes, profile->matrix_use, profile->vector_use, profile->lds_use,
            profile->memory_use, profile->lds_conflict_share);
    for (int cause = 0; cause < SIM_STALL_COUNT; cause++) {
        fprintf(stream, " stall_%s=%.3f", stall_names[cause], profile->stalls[cause]);
    }
    fputc('\n', stream);
    funlockfile(stream);
}
