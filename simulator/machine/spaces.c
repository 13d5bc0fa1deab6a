/* Global memory, scratch and buffers: from addresses to checked host pointers. */
#include "memory.h"

#include <inttypes.h>

static bool holds(const sim_allocation *allocation, uint64_t address) {
    return address - allocation->base < allocation->bytes;
}

sim_allocation sim_find_allocation(sim_group *group, uint64_t address) {
    for (size_t i = 0; i < KNOWN_ALLOCATIONS; i++) {
        if (holds(&group->known[i], address)) {
            return group->known[i];
        }
    }
    const sim_allocation *own[] = {&group->kernarg, &group->packet, &group->queue, &group->image};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (holds(own[i], address)) {
            return *own[i];
        }
    }
    sim_allocation found;
    if (!group->host->find_allocation(group->host->context, address, &found) || !holds(&found, address)) {
        return (sim_allocation){0};
    }
    return group->known[group->next_known++ % KNOWN_ALLOCATIONS] = found;
}

void sim_report_outside(sim_wave *wave, int32_t lane, uint64_t address, uint32_t bytes) {
    enum { NEARBY = 4096 };
    sim_allocation near = {0};
    for (uint64_t distance = 0; distance <= NEARBY && !near.bytes; distance += distance / 2 + 1) {
        near = sim_find_allocation(wave->group, address - distance);
        near = near.bytes ? near : sim_find_allocation(wave->group, address + distance);
    }
    if (near.bytes) {
        sim_report(wave, SIM_OUT_OF_BOUNDS, lane,
                   "%u bytes at 0x%" PRIx64 " are at offset %" PRId64 " of an allocation of %" PRIu64 " bytes", bytes,
                   address, (int64_t)(address - near.base), near.bytes);
    } else {
        sim_report(wave, SIM_OUT_OF_BOUNDS, lane, "%u bytes at 0x%" PRIx64 " are in no allocation", bytes, address);
    }
}

void sim_stand_in(sim_access *access, uint32_t lane) {
    access->at[lane] = memset(access->staging[lane], 0, WIDEST_ACCESS);
}

/* Checks that the first `bytes` of a lane's access lie in one allocation, starting the search with the last one. */
SIM_INLINE bool is_allocated(sim_wave *wave, sim_allocation *last, uint32_t lane, uint64_t address, uint32_t bytes) {
    if (!holds(last, address)) {
        *last = sim_find_allocation(wave->group, address);
    }
    if (__builtin_expect(holds(last, address) && holds(last, address + bytes - 1), 1)) {
        return true;
    }
    sim_report_outside(wave, (int32_t)lane, address, bytes);
    return false;
}

static void refuse_garbage(sim_wave *wave, const sim_access *access, uint32_t lane, uint32_t bytes) {
    for (uint32_t byte = 0; byte < bytes; byte++) {
        if (access->shadow[lane][byte]) {
            sim_report(wave, SIM_GARBAGE, (int32_t)lane, "a value that nothing wrote is stored to 0x%" PRIx64,
                       access->address[lane] + byte);
            return;
        }
    }
}

SIM_VECTORISED void sim_reach_global(sim_wave *wave, sim_access *access, uint64_t lanes) {
    bool writes = access->action != ACTION_LOAD;
    wave->group->has_stored |= access->action == ACTION_STORE && lanes;
    sim_allocation last = {0};
    uint64_t unchecked = lanes;
    sim_span span;
    if (sim_span_of(wave, access, lanes, &span)) {
        last = sim_find_allocation(wave->group, span.first);
        if (holds(&last, span.last) && holds(&last, span.last + access->bytes - 1)) {
            sim_point_into(access, 0, wave->lanes);
            unchecked = 0;
        }
    }
    for (uint64_t left = unchecked; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        access->at[lane] = (uint8_t *)(uintptr_t)access->address[lane];
        if (!is_allocated(wave, &last, lane, access->address[lane], access->bytes)) {
            sim_stand_in(access, lane);
        }
    }
    for (uint64_t left = writes ? lanes & access->dirty : 0; left; left &= left - 1) {
        refuse_garbage(wave, access, sim_first_lane(left), access->bytes);
    }
    for (uint64_t left = writes && wave->group->drops_stores ? lanes : 0; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        access->at[lane] = memmove(access->staging[lane], access->at[lane], access->bytes);
    }
    if (wave->group->traces) {
        sim_count_sectors(wave, access, lanes);
    }
}

void sim_reach_scratch(sim_wave *wave, sim_access *access, uint64_t lanes) {
    static const uint8_t clean[WIDEST_ACCESS];
    size_t size = wave->group->kernel->info.scratch_bytes;
    for (uint64_t left = lanes; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        uint64_t offset = (uint32_t)access->address[lane];
        if (offset + access->bytes > size) {
            sim_report(wave, SIM_BEYOND_DESCRIPTOR, (int32_t)lane,
                       "%u bytes of scratch at %" PRIu64 " are used, but the descriptor grants %zu", access->bytes,
                       offset, size);
            sim_stand_in(access, lane);
            continue;
        }
        access->at[lane] = wave->scratch + lane * size + offset;
        uint8_t *shadow = access->at[lane] + wave->lanes * size;
        if (access->action == ACTION_STORE) {
            memcpy(shadow, access->dirty >> lane & 1 ? access->shadow[lane] : clean, access->bytes);
        } else if (memcmp(shadow, clean, access->bytes) != 0) {
            memcpy(access->shadow[lane], shadow, access->bytes);
            access->dirty |= 1ULL << lane;
        }
    }
    wave->step.sectors += (uint16_t)((uint32_t)__builtin_popcountll(lanes) * access->bytes / 64);
}

/* The ISA manuals' "Buffer Resource" and "Range Checking". */
typedef struct {
    uint64_t base;
    uint32_t stride, records;
    bool is_swizzled, adds_lane;
    bool checks_index, checks_stride, checks_offset;
} buffer;

static buffer read_descriptor(const sim_wave *wave, const sim_memory_part *part) {
    enum { SELECT_STRUCTURED, SELECT_INDEX, SELECT_EMPTY, SELECT_RAW };
    const uint32_t *words = &wave->s[part->base.reg];
    buffer result = {.base = words[0] | (uint64_t)(words[1] & 0xffff) << 32,
                     .stride = words[1] >> 16 & 0x3fff,
                     .records = words[2],
                     .is_swizzled = words[1] >> (wave->group->arch->major >= 11 ? 30 : 31),
                     .adds_lane = words[3] & BUFFER_ADDS_LANE};
    if (sim_is_rdna(wave->group->arch)) {
        uint32_t select = words[3] >> 28 & 3;
        result.checks_index = select <= SELECT_INDEX;
        result.checks_stride = select == SELECT_STRUCTURED;
        result.checks_offset = select == SELECT_RAW || (select == SELECT_EMPTY && result.records == 0);
    } else {
        result.checks_index = part->has_index && result.stride != 0;
        result.checks_offset = !result.checks_index;
    }
    return result;
}

/* Dwords are checked one by one, so an access that straddles the end keeps its first ones. */
static void reach_part(sim_wave *wave, sim_access *access, uint32_t lane, uint32_t room) {
    uint32_t bytes = access->action == ACTION_ATOMIC ? 0 : room & ~3U;
    sim_allocation last = {0};
    uint8_t *memory = (uint8_t *)(uintptr_t)access->address[lane];
    sim_stand_in(access, lane);
    if (bytes && is_allocated(wave, &last, lane, access->address[lane], bytes)) {
        if (access->action == ACTION_LOAD) {
            memcpy(access->staging[lane], memory, bytes);
        } else if (!wave->group->drops_stores) {
            access->spilled |= 1ULL << lane;
            access->spilled_bytes[lane] = (uint8_t)bytes;
        }
        if (access->action != ACTION_LOAD && (access->dirty >> lane & 1)) {
            refuse_garbage(wave, access, lane, bytes);
        }
    }
}

SIM_VECTORISED void sim_reach_buffer(sim_wave *wave, const sim_memory_part *part, sim_access *access, uint64_t active) {
    static const sim_row zeros;
    buffer resource = read_descriptor(wave, part);
    const sim_row *indices = part->has_index ? &wave->v[part->address.reg] : &zeros;
    const sim_row *offsets = part->has_offset ? &wave->v[part->address.reg + part->has_index] : &zeros;
    uint32_t scalar_offset = (uint32_t)sim_scalar_value(wave, &part->scalar_offset);
    uint64_t start = resource.base + scalar_offset;
    if (resource.adds_lane || resource.is_swizzled) {
        if (!resource.adds_lane || !resource.is_swizzled || resource.base - SCRATCH_BASE >= SCRATCH_BASE) {
            sim_report(wave, SIM_UNKNOWN_INSTRUCTION, -1, "the simulator knows no swizzled buffer but scratch");
        }
        for (uint32_t l = 0; l < wave->lanes; l++) {
            access->address[l] =
                (uint32_t)(start - SCRATCH_BASE) / wave->lanes + offsets->u[l] + (uint32_t)part->offsets[0];
        }
        sim_reach_scratch(wave, access, active);
        return;
    }
    /* Only RDNA's manuals say that the scalar offset counts, but AMD's kernels rely on it on gfx9 too. */
    uint32_t rest = resource.records > scalar_offset ? resource.records - scalar_offset : 0;
    uint64_t limit = resource.checks_offset ? rest : resource.checks_stride ? resource.stride : UINT64_MAX;
    uint64_t index_limit = resource.checks_index ? resource.records : UINT64_MAX;
    uint32_t immediate = (uint32_t)part->offsets[0], lanes = wave->lanes;
    uint64_t end = (uint64_t)immediate + access->bytes;
    sim_row is_whole;
    EACH_LANE(access->address[l] = start + (uint64_t)indices->u[l] * resource.stride + offsets->u[l] + immediate;
              is_whole.u[l] = (offsets->u[l] + end <= limit) & (indices->u[l] < index_limit))
    uint64_t whole = sim_gather_mask(&is_whole, lanes) & active;
    for (uint64_t left = active & ~whole; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        uint64_t offset = (uint64_t)offsets->u[lane] + immediate;
        if (offset < limit && indices->u[lane] < index_limit) {
            reach_part(wave, access, lane, (uint32_t)(limit - offset));
        } else {
            sim_stand_in(access, lane);
        }
    }
    sim_reach_global(wave, access, whole);
}
