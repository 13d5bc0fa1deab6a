/* LDS, and its race check.
 *
 * Each wave has two clocks, which number its LDS instructions and its loads (some of which write LDS). An access stamps
 * the cells that it touches. A barrier hands on how far each clock had been waited for. Touching a cell whose stamp is
 * later than what the wave has seen is a race, in whichever order the waves happened to run. */
#include "memory.h"

enum { SERIAL_BITS = 26, LAST_SERIAL = (1 << SERIAL_BITS) - 1 };

static uint32_t clock_of(const sim_wave *wave, sim_queue_kind queue) {
    return wave->index * 2 + (queue == QUEUE_LOAD);
}

static uint32_t stamp_of(uint32_t clock, uint32_t serial) {
    return clock << SERIAL_BITS | (serial < LAST_SERIAL ? serial : LAST_SERIAL);
}

void sim_reset_lds(sim_group *group) {
    sim_lds *lds = &group->lds;
    lds->grain = group->kernel->lds_grain;
    memset(lds->cells, 0, ((lds->bytes + (1U << lds->grain) - 1) >> lds->grain) * sizeof *lds->cells);
    memset(lds->data, 0xff, lds->bytes);
    memset(lds->shadow, 0xff, lds->bytes);
    memset(group->signalled, 0, sizeof group->signalled);
}

void sim_forget_lds(sim_wave *wave) {
    memset(wave->seen, 0, sizeof wave->seen);
    wave->seen[clock_of(wave, QUEUE_LDS)] = UINT32_MAX;
}

void sim_publish_lds(sim_wave *wave) {
    static const sim_queue_kind queues[] = {QUEUE_LDS, QUEUE_LOAD};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        uint32_t clock = clock_of(wave, queues[i]);
        wave->group->signalled[clock] = stamp_of(clock, wave->queues[queues[i]].done);
    }
}

void sim_acquire_lds(sim_wave *wave) {
    memcpy(wave->seen, wave->group->released, sizeof wave->seen);
    wave->seen[clock_of(wave, QUEUE_LDS)] = UINT32_MAX;
}

/* Cells are as large as the kernel's accesses allow, since their number sets the cost of the check. */
static void refine(sim_group *group, uint32_t grain) {
    sim_lds *lds = &group->lds;
    for (uint32_t cell = (lds->bytes + (1U << grain) - 1) >> grain; cell-- > 0;) {
        lds->cells[cell] = lds->cells[cell >> (lds->grain - grain)];
    }
    lds->grain = group->kernel->lds_grain = grain;
}

SIM_INLINE bool is_unordered(const sim_wave *wave, uint32_t stamp) {
    return stamp > wave->seen[stamp >> SERIAL_BITS];
}

static void report_race(sim_wave *wave, const sim_access *access, uint32_t lane, uint32_t stamp, const char *other) {
    uint32_t clock = stamp >> SERIAL_BITS, offset = (uint32_t)access->address[lane];
    const char *verb = access->action == ACTION_LOAD ? "read" : "written";
    if (clock / 2 == wave->index) {
        sim_report(wave, SIM_MISSING_WAIT, (int32_t)lane, "LDS at %u is %s before a wait covers the load that fills it",
                   offset, verb);
    } else {
        sim_report(wave, SIM_LDS_RACE, (int32_t)lane,
                   "LDS at %u is %s here and %s by wave %u, without a wait for that and then a barrier between them",
                   offset, verb, other, clock / 2);
    }
}

static void collect_shadow(const sim_lds *lds, sim_access *access, uint32_t lane) {
    uint32_t offset = (uint32_t)access->address[lane];
    for (uint32_t byte = 0; byte < access->bytes; byte++) {
        access->shadow[lane][byte] =
            lds->cells[(offset + byte) >> lds->grain].is_clean ? 0 : lds->shadow[offset + byte];
    }
    access->dirty |= 1ULL << lane;
}

static void check_load(sim_wave *wave, sim_access *access, uint64_t lanes, uint32_t stamp) {
    const sim_lds *lds = &wave->group->lds;
    uint32_t grain = lds->grain, count = access->bytes >> grain;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = sim_first_lane(lanes);
        sim_cell *cell = &lds->cells[access->address[lane] >> grain];
        bool is_clean = true;
        for (const sim_cell *end = cell + count; cell < end; cell++) {
            if (is_unordered(wave, cell->write)) {
                report_race(wave, access, lane, cell->write, "written");
            }
            cell->other_read = (cell->read ^ stamp) >> SERIAL_BITS ? cell->read : cell->other_read;
            cell->read = stamp;
            is_clean &= cell->is_clean;
        }
        if (!is_clean) {
            collect_shadow(lds, access, lane);
        }
    }
}

static void check_store(sim_wave *wave, sim_access *access, uint64_t lanes, uint32_t stamp) {
    const sim_lds *lds = &wave->group->lds;
    uint32_t grain = lds->grain, count = access->bytes >> grain;
    bool is_atomic = access->action == ACTION_ATOMIC;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = sim_first_lane(lanes);
        sim_cell *cell = &lds->cells[access->address[lane] >> grain];
        if (is_atomic && !(access->dirty >> lane & 1) && !cell->is_clean) {
            collect_shadow(lds, access, lane);
        }
        bool is_clean = !(access->dirty >> lane & 1);
        if (!is_clean) {
            memcpy(lds->shadow + access->address[lane], access->shadow[lane], access->bytes);
        }
        for (const sim_cell *end = cell + count; cell < end; cell++) {
            bool is_in_order = (cell->write ^ stamp) >> SERIAL_BITS == 0 || (is_atomic && cell->is_atomic);
            if (is_unordered(wave, cell->write) && !is_in_order) {
                report_race(wave, access, lane, cell->write, "written");
            } else if (is_unordered(wave, cell->read) || is_unordered(wave, cell->other_read)) {
                report_race(wave, access, lane, is_unordered(wave, cell->read) ? cell->read : cell->other_read,
                            cell->is_atomic ? "used" : "read");
            }
            /* Later atomics pass over this one, so what they may still race with is kept. */
            uint32_t plain = cell->is_atomic ? cell->other_read : cell->write;
            *cell = (sim_cell){stamp, is_atomic ? cell->read : 0, is_atomic ? plain : 0, is_clean, is_atomic};
        }
    }
}

void sim_reach_lds(sim_wave *wave, sim_access *access, uint64_t lanes, sim_queue_kind queue) {
    sim_lds *lds = &wave->group->lds;
    uint64_t alignment = access->bytes;
    for (uint64_t left = lanes; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        uint64_t offset = access->address[lane];
        if (offset + access->bytes <= lds->bytes) {
            access->at[lane] = lds->data + offset;
            alignment |= offset;
        } else {
            sim_report(wave, SIM_BEYOND_DESCRIPTOR, (int32_t)lane,
                       "%u bytes of LDS at %u are used, but the workgroup has %u", access->bytes, (uint32_t)offset,
                       lds->bytes);
            sim_stand_in(access, lane);
            lanes &= ~(1ULL << lane);
        }
    }
    if (sim_first_lane(alignment) < lds->grain) {
        refine(wave->group, sim_first_lane(alignment));
    }
    uint32_t clock = clock_of(wave, QUEUE_LOAD);
    wave->seen[clock] = stamp_of(clock, wave->queues[QUEUE_LOAD].done);
    uint32_t stamp = stamp_of(clock_of(wave, queue), wave->queues[queue].issued + 1);
    (access->action == ACTION_LOAD ? check_load : check_store)(wave, access, lanes, stamp);
    if (wave->group->traces) {
        sim_count_banks(wave, access, lanes);
    }
}
