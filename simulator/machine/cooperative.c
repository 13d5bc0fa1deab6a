/* Runs a cooperative launch: all its workgroups are resident, and are time-sliced. */
#include "wave.h"

#include <stdlib.h>

enum {
    GROUP_TURN_LENGTH = 1 << 16, /* in instructions; long, so that a workgroup that does not wait gets far ahead */
    DEADLOCK_ROUNDS = 1 << 12    /* in rounds of turns */
};

/* The same seed serves every launch, so that a failure repeats. The generator is Knuth's MMIX. */
static void shuffle(sim_group **order, size_t count, uint64_t *seed) {
    for (; count > 1; count--) {
        *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
        size_t drawn = (size_t)(*seed >> 33) % count;
        sim_group *last = order[count - 1];
        order[count - 1] = order[drawn];
        order[drawn] = last;
    }
}

/* Blames a wave that polls, rather than one that waits for it at a barrier. */
static void report_deadlock(sim_group *group) {
    sim_wave *blamed = group->waves[0];
    for (uint32_t i = group->wave_count; i-- > 0;) {
        sim_wave_state state = group->waves[i]->state;
        blamed = state == WAVE_ASLEEP || state == WAVE_RUNNING ? group->waves[i] : blamed;
    }
    sim_report(blamed, SIM_TRAP, -1, "every workgroup waits: in %d turns of each, none has stored anything or ended",
               DEADLOCK_ROUNDS);
}

/* Returns the workgroup that faulted, or NULL. */
static const sim_group *take_turns(sim_group **order, size_t count) {
    uint64_t seed = 1;
    for (uint32_t idle_rounds = 0; count > 0; shuffle(order, count, &seed)) {
        size_t live = 0;
        idle_rounds++;
        for (size_t i = 0; i < count; i++) {
            sim_group *group = order[i];
            group->has_stored = false;
            sim_resume_group(group, GROUP_TURN_LENGTH);
            if (group->has_faulted) {
                return group;
            }
            idle_rounds = group->has_stored || group->live_waves == 0 ? 0 : idle_rounds;
            order[live] = group;
            live += group->live_waves > 0;
        }
        count = live;
        if (idle_rounds == DEADLOCK_ROUNDS) {
            report_deadlock(order[0]);
            return order[0];
        }
    }
    return NULL;
}

void sim_run_together(sim_group *first) {
    size_t count = sim_group_count(first);
    sim_group **order = (sim_group **)malloc(count * sizeof *order);
    if (!order) {
        first->has_faulted = first->is_out_of_memory = true;
        return;
    }
    /* The first round goes from last to first, which is the opposite of what hardware tends to do. */
    sim_group *group = first;
    for (size_t number = 0; number < count; number++, group = group->next) {
        sim_start_group(group, number);
        order[count - 1 - number] = group;
    }
    const sim_group *faulted = take_turns(order, count);
    if (faulted) {
        first->has_faulted = true;
        first->is_out_of_memory = faulted->is_out_of_memory;
    }
    free((void *)order);
}
