/* LDS, and its race check.
 *
 * It is a happens-before check with vector clocks. Each wave has two clocks, which number its LDS instructions and its
 * loads (some of which write LDS). An access stamps the cells that it touches. A barrier hands on how far each clock
 * had been waited for. Touching a cell whose stamp is later than what the wave has seen is a race, in whichever order
 * the waves happened to run. */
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

/* The cells of nearly every access are in order and clean. These two find that out without a branch for each. */
SIM_INLINE bool stamp_reads(const sim_wave *wave, const sim_access *access, uint64_t lanes, uint32_t count,
                            uint32_t stamp) {
    sim_cell *restrict cells = wave->group->lds.cells;
    uint32_t grain = wave->group->lds.grain;
    bool is_suspect = false;
    for (; lanes; lanes &= lanes - 1) {
        sim_cell *cell = &cells[access->address[sim_first_lane(lanes)] >> grain];
        for (uint32_t i = 0; i < count; i++) {
            is_suspect |= is_unordered(wave, cell[i].write) | !cell[i].is_clean;
            cell[i].other_read = pick((cell[i].read ^ stamp) >> SERIAL_BITS, cell[i].read, cell[i].other_read);
            cell[i].read = stamp;
        }
    }
    return is_suspect;
}

/* Returns the lanes from the first that may race. */
SIM_INLINE uint64_t stamp_clean_writes(const sim_wave *wave, const sim_access *access, uint64_t lanes, uint32_t count,
                                       uint32_t stamp) {
    sim_cell *restrict cells = wave->group->lds.cells;
    uint32_t grain = wave->group->lds.grain;
    const sim_cell written = {.write = stamp, .is_clean = true};
    for (; lanes; lanes &= lanes - 1) {
        sim_cell *cell = &cells[access->address[sim_first_lane(lanes)] >> grain];
        for (uint32_t i = 0; i < count; i++) {
            uint32_t races = (uint32_t)is_unordered(wave, cell[i].write) + is_unordered(wave, cell[i].read) +
                             is_unordered(wave, cell[i].other_read);
            if (races) {
                return lanes;
            }
            memcpy(&cell[i], &written, sizeof written);
        }
    }
    return 0;
}

SIM_INLINE void check_load(sim_wave *wave, sim_access *access, uint64_t lanes, uint32_t stamp) {
    const sim_lds *lds = &wave->group->lds;
    uint32_t count = access->bytes >> lds->grain;
    if (!(count == 1 ? stamp_reads(wave, access, lanes, 1, stamp) : stamp_reads(wave, access, lanes, count, stamp))) {
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = sim_first_lane(lanes);
        const sim_cell *cell = &lds->cells[access->address[lane] >> lds->grain];
        bool is_clean = true;
        for (const sim_cell *end = cell + count; cell < end; cell++) {
            if (is_unordered(wave, cell->write)) {
                report_race(wave, access, lane, cell->write, "written");
            }
            is_clean &= cell->is_clean;
        }
        if (!is_clean) {
            collect_shadow(lds, access, lane);
        }
    }
}

SIM_INLINE void check_store(sim_wave *wave, sim_access *access, uint64_t lanes, uint32_t stamp) {
    const sim_lds *lds = &wave->group->lds;
    uint32_t grain = lds->grain, count = access->bytes >> grain;
    bool is_atomic = access->action == ACTION_ATOMIC;
    if (!is_atomic && !access->dirty) {
        lanes = stamp_clean_writes(wave, access, lanes, count, stamp);
    }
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

SIM_VECTORISED void sim_reach_lds(sim_wave *wave, sim_access *access, uint64_t lanes, sim_queue_kind queue) {
    sim_lds *lds = &wave->group->lds;
    uint64_t alignment = access->bytes, unchecked = lanes;
    sim_span span;
    if (sim_span_of(wave, access, lanes, &span) && span.last + access->bytes <= lds->bytes) {
        sim_point_into(access, (uintptr_t)lds->data, wave->lanes);
        alignment |= span.bits;
        unchecked = 0;
    }
    for (uint64_t left = unchecked; left; left &= left - 1) {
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
    if (access->action == ACTION_LOAD) {
        check_load(wave, access, lanes, stamp);
    } else {
        check_store(wave, access, lanes, stamp);
    }
    if (wave->group->traces) {
        sim_count_banks(wave, access, lanes);
    }
}
