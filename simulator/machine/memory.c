/* Runs loads, stores and atomics: addresses, and the moving of bytes between memory and registers. */
#include "memory.h"

#include <inttypes.h>

SIM_VECTORISED static void compute_addresses(const sim_wave *wave, const sim_memory_part *part, uint32_t which,
                                             uint64_t *restrict address) {
    static const sim_row zeros;
    uint32_t lanes = wave->lanes;
    const sim_row *low = part->address.count > 0 ? &wave->v[part->address.reg] : &zeros;
    const sim_row *high = part->address.count > 1 ? &wave->v[part->address.reg + 1] : &zeros;
    uint64_t start = sim_scalar_value(wave, &part->base) + (uint64_t)(int64_t)part->offsets[which];
    if (part->adds_lane) {
        EACH_LANE(address[l] = (wave->s[REG_M0] & 0xffff) + start + 4 * l)
    } else if (part->space == SPACE_LDS || part->space == SPACE_SCRATCH) {
        EACH_LANE(address[l] = (uint32_t)start + low->u[l])
    } else {
        EACH_LANE(address[l] = start + (low->u[l] | (uint64_t)high->u[l] << 32))
    }
}

/* Returns the lanes that went to LDS. */
static uint64_t reach_flat(sim_wave *wave, sim_access *access, uint64_t lanes) {
    uint64_t shared = 0, private = 0;
    for (size_t l = 0; l < (wave->lanes & 96U); l++) {
        uint64_t aperture = access->address[l] >> 32;
        shared |= (uint64_t)(aperture == APERTURE_SHARED) << l;
        private |= (uint64_t)(aperture == APERTURE_PRIVATE) << l;
        access->address[l] &= aperture == APERTURE_SHARED ? UINT32_MAX : UINT64_MAX;
    }
    if (lanes & shared) {
        sim_reach_lds(wave, access, lanes & shared, QUEUE_LDS);
    }
    sim_reach_scratch(wave, access, lanes & private);
    sim_reach_global(wave, access, lanes & ~shared & ~private);
    return lanes & shared;
}

/* Returns the lanes that went to LDS. */
static uint64_t reach(sim_wave *wave, const sim_memory_part *part, uint32_t which, sim_access *access, uint64_t lanes) {
    if (part->space == SPACE_BUFFER) {
        sim_reach_buffer(wave, part, access, lanes);
        return 0;
    }
    compute_addresses(wave, part, which, access->address);
    switch (part->space) {
    case SPACE_LDS:
        sim_reach_lds(wave, access, lanes, QUEUE_LDS);
        return lanes;
    case SPACE_FLAT:
        return reach_flat(wave, access, lanes);
    case SPACE_SCRATCH:
        sim_reach_scratch(wave, access, lanes);
        return 0;
    default:
        sim_reach_global(wave, access, lanes);
        return 0;
    }
}

typedef uint32_t quad __attribute__((vector_size(16)));

SIM_INLINE void transpose_quads(quad q[4]) {
    quad low01 = __builtin_shufflevector(q[0], q[1], 0, 4, 1, 5),
         high01 = __builtin_shufflevector(q[0], q[1], 2, 6, 3, 7);
    quad low23 = __builtin_shufflevector(q[2], q[3], 0, 4, 1, 5),
         high23 = __builtin_shufflevector(q[2], q[3], 2, 6, 3, 7);
    q[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
    q[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
    q[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
    q[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}

/* Four lanes of four dwords are a transpose. */
SIM_INLINE void move_four(sim_row *rows, uint8_t *const *at, uint32_t first, bool is_load) {
    quad q[4];
    for (uint32_t i = 0; i < 4; i++) {
        memcpy(&q[i], is_load ? (const void *)at[first + i] : &rows[i].u[first], sizeof(quad));
    }
    transpose_quads(q);
    for (uint32_t i = 0; i < 4; i++) {
        memcpy(is_load ? (void *)&rows[i].u[first] : at[first + i], &q[i], sizeof(quad));
    }
}

SIM_INLINE void move_lanes(sim_row *rows, uint8_t *const *at, uint64_t lanes, uint32_t bytes, bool is_load) {
    for (uint32_t first = 0; bytes == 16 && first < MAX_LANES && (lanes >> first & 15) == 15; first += 4) {
        move_four(rows, at, first, is_load);
        lanes &= ~(15ULL << first);
    }
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = sim_first_lane(lanes);
        uint8_t *memory = at[lane];
        for (uint32_t done = 0; done < bytes; done += 4) {
            uint32_t word = is_load ? 0 : rows[done / 4].u[lane];
            if (is_load) {
                memcpy(&word, memory + done, bytes < 4 ? bytes : 4);
                rows[done / 4].u[lane] = word;
            } else {
                memcpy(memory + done, &word, bytes < 4 ? bytes : 4);
            }
        }
    }
}

/* A constant size lets each copy be a few instructions. */
SIM_INLINE void move(sim_row *rows, uint8_t *const *at, uint64_t lanes, uint32_t bytes, bool is_load) {
    if (bytes == 16) {
        move_lanes(rows, at, lanes, 16, is_load);
    } else if (bytes == 8) {
        move_lanes(rows, at, lanes, 8, is_load);
    } else if (bytes == 4) {
        move_lanes(rows, at, lanes, 4, is_load);
    } else if (bytes == 2) {
        move_lanes(rows, at, lanes, 2, is_load);
    } else if (bytes == 12) {
        move_lanes(rows, at, lanes, 12, is_load);
    } else {
        move_lanes(rows, at, lanes, 1, is_load);
    }
}

static void gather(sim_row *rows, uint8_t *const *at, uint64_t lanes, uint32_t bytes) {
    move(rows, at, lanes, bytes, true);
}

static void scatter(sim_row *rows, uint8_t *const *at, uint64_t lanes, uint32_t bytes) {
    move(rows, at, lanes, bytes, false);
}

static void point_at_shadows(sim_access *access, uint8_t **at) {
    for (uint32_t l = 0; l < MAX_LANES; l++) {
        at[l] = access->shadow[l];
    }
}

SIM_INLINE void widen(const sim_memory_part *part, sim_row *row, uint32_t lanes) {
    uint32_t sign = (uint32_t)part->is_signed << (8 * part->bytes - 1);
    uint32_t mask = part->halves == BOTH_HALVES ? UINT32_MAX : 0xffff, shift = part->halves == HIGH_HALF ? 16 : 0;
    EACH_LANE(row->u[l] = (((row->u[l] ^ sign) - sign) & mask) << shift)
}

SIM_VECTORISED static void deliver(sim_wave *wave, const sim_memory_part *part, uint32_t reg, sim_access *access,
                                   uint64_t lanes) {
    sim_row shadows[WIDEST_ACCESS / 4];
    bool has_garbage = (access->dirty & lanes) != 0;
    if (has_garbage) {
        uint8_t *at[MAX_LANES];
        point_at_shadows(access, at);
        memset(shadows, 0, sizeof shadows);
        gather(shadows, at, access->dirty & lanes, access->bytes);
    }
    if (access->bytes >= 4) {
        gather(&wave->v[reg], access->at, lanes, access->bytes);
        for (uint32_t word = 0; word < access->bytes / 4; word++) {
            sim_set_shadow(wave, reg + word, lanes, has_garbage ? &shadows[word] : NULL);
        }
        return;
    }
    sim_row row = {0};
    gather(&row, access->at, lanes, access->bytes);
    widen(part, &row, wave->lanes);
    if (has_garbage) {
        widen(part, shadows, wave->lanes);
    }
    bool keeps_half = part->halves != BOTH_HALVES && !wave->group->kernel->module->clears_halves;
    uint32_t kept = !keeps_half ? 0 : part->halves == LOW_HALF ? 0xffff0000 : 0xffff;
    sim_write_row(wave, reg, lanes, &row, has_garbage ? shadows : NULL, kept);
}

static void describe_data(const sim_wave *wave, const sim_memory_part *part, const sim_operand *data,
                          sim_access *access, uint64_t active) {
    uint32_t lanes = wave->lanes, shift = part->halves == HIGH_HALF ? 16 : 0;
    uint32_t mask = (uint32_t)low_bits(8 * access->bytes);
    access->dirty = 0;
    if (!(sim_dirty_lanes(wave, data) & active)) {
        return;
    }
    sim_row shadows[WIDEST_ACCESS / 4];
    for (uint32_t word = 0; word * 4 < access->bytes; word++) {
        sim_get_shadow(wave, data->reg + word, &shadows[word]);
        EACH_LANE(shadows[word].u[l] = shadows[word].u[l] >> shift & mask)
        access->dirty |= sim_gather_mask(&shadows[word], lanes) & active;
    }
    uint8_t *at[MAX_LANES];
    point_at_shadows(access, at);
    scatter(shadows, at, access->dirty, access->bytes);
}

static uint64_t store(sim_wave *wave, const sim_memory_part *part, uint32_t which, sim_access *access,
                      uint64_t active) {
    const sim_operand *data = &part->data[which];
    describe_data(wave, part, data, access, active);
    uint64_t shared = reach(wave, part, which, access, active);
    sim_row *rows = &wave->v[data->reg], shifted;
    if (part->halves == HIGH_HALF) {
        uint32_t lanes = wave->lanes;
        EACH_LANE(shifted.u[l] = rows->u[l] >> 16)
        rows = &shifted;
    }
    scatter(rows, access->at, active, access->bytes);
    for (uint64_t left = access->spilled; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        memcpy((void *)(uintptr_t)access->address[lane], access->staging[lane], access->spilled_bytes[lane]);
    }
    return shared;
}

static uint64_t lane_value(const sim_wave *wave, const sim_operand *operand, uint32_t lane) {
    return (operand->count > 0 ? wave->v[operand->reg].u[lane] : 0) |
           (operand->count > 1 ? (uint64_t)wave->v[operand->reg + 1].u[lane] << 32 : 0);
}

static uint64_t update(sim_wave *wave, const sim_memory_part *part, sim_access *access, uint64_t lanes) {
    describe_data(wave, part, &part->data[0], access, lanes);
    sim_require_defined(wave, &part->data[1], lanes, "what is stored");
    uint64_t shared = reach(wave, part, 0, access, lanes);
    for (uint64_t left = lanes; left; left &= left - 1) {
        uint32_t lane = sim_first_lane(left);
        if (access->at[lane] != access->staging[lane] && access->address[lane] % access->bytes != 0) {
            sim_report(wave, SIM_OUT_OF_BOUNDS, (int32_t)lane, "an atomic of %u bytes at 0x%" PRIx64 " is misaligned",
                       access->bytes, access->address[lane]);
        }
        uint64_t old = 0;
        memcpy(&old, access->at[lane], access->bytes);
        uint64_t updated =
            sim_apply_atomic(part, old, lane_value(wave, &part->data[0], lane), lane_value(wave, &part->data[1], lane));
        /* An atomic that changes nothing may be a poll. */
        wave->group->has_stored |= memcmp(&updated, &old, access->bytes) != 0;
        memcpy(access->at[lane], &updated, access->bytes);
        access->at[lane] = memcpy(access->staging[lane], &old, sizeof old);
    }
    if (part->result.kind == OPERAND_VECTOR) {
        deliver(wave, part, part->result.reg, access, lanes);
    }
    return shared;
}

/* CDNA4 ISA, "Memory Buffer Load to LDS": each lane has a slot of one dword, or of four for the wide loads. */
static void copy_to_lds(sim_wave *wave, const sim_memory_part *part, const sim_access *from, uint64_t lanes) {
    sim_operand m0 = sim_scalar_operand(REG_M0, 1);
    sim_require_defined(wave, &m0, lanes, "an address");
    uint32_t start = (wave->s[REG_M0] & (wave->group->arch->family == SIM_GFX950 ? 0x3fffc : 0xffff));
    sim_access to;
    to.action = ACTION_STORE;
    to.bytes = from->bytes < 4 ? 4 : from->bytes;
    to.dirty = 0;
    for (uint32_t l = 0; l < wave->lanes; l++) {
        to.address[l] = start + (uint32_t)part->offsets[0] + l * (to.bytes > 4 ? WIDEST_ACCESS : 4);
    }
    sim_reach_lds(wave, &to, lanes, QUEUE_LOAD);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = sim_first_lane(lanes);
        bool is_negative = part->is_signed && from->at[lane][from->bytes - 1] >= 0x80;
        memset(to.at[lane], is_negative ? 0xff : 0, 4);
        memcpy(to.at[lane], from->at[lane], from->bytes);
    }
}

/* ds_read_b64_tr_b16: the data of each 16 lanes, laid end to end, is a matrix of 4 by 16. Each lane gets a column. */
static void transpose(const sim_wave *wave, sim_access *access) {
    uint8_t values[MAX_LANES][WIDEST_ACCESS] = {{0}}, shadows[MAX_LANES][WIDEST_ACCESS] = {{0}};
    for (size_t l = 0; l < wave->lanes; l++) {
        for (size_t row = 0; row < 4; row++) {
            size_t lane = l - l % 16 + row * 4 + l % 16 / 4, byte = l % 4 * 2;
            memcpy(&values[l][row * 2], access->at[lane] + byte, 2);
            if (access->dirty >> lane & 1) {
                memcpy(&shadows[l][row * 2], &access->shadow[lane][byte], 2);
            }
        }
    }
    memcpy(access->staging, values, sizeof values);
    memcpy(access->shadow, shadows, sizeof shadows);
    access->dirty = access->dirty ? wave->all_lanes : 0;
    for (uint32_t l = 0; l < wave->lanes; l++) {
        access->at[l] = access->staging[l];
    }
}

static uint64_t load(sim_wave *wave, const sim_memory_part *part, sim_access accesses[2], uint64_t lanes) {
    /* Both addresses come first, since a result may overwrite their register. */
    uint64_t shared = reach(wave, part, 0, accesses, lanes);
    if (part->address_count == 2) {
        reach(wave, part, 1, &accesses[1], lanes);
    }
    if (part->to_lds) {
        copy_to_lds(wave, part, accesses, lanes);
        return 0;
    }
    if (part->transposes && lanes == wave->all_lanes) {
        transpose(wave, accesses);
    } else if (part->transposes && lanes) {
        sim_report(wave, SIM_GARBAGE, (int32_t)sim_first_lane(~lanes), "a transposing load needs all lanes to run");
    }
    for (uint32_t which = 0; which < part->address_count; which++) {
        deliver(wave, part, part->result.reg + which * part->bytes / 4, &accesses[which], lanes);
    }
    return shared;
}

static void require_address(sim_wave *wave, const sim_memory_part *part, uint64_t lanes) {
    sim_require_defined(wave, &part->address, lanes, "an address");
    sim_require_defined(wave, &part->base, lanes, "an address");
    sim_require_defined(wave, &part->scalar_offset, lanes, "an address");
}

void sim_run_memory(sim_wave *wave, const sim_instruction *instruction) {
    const sim_memory_part *part = &instruction->memory;
    uint64_t lanes = sim_exec(wave), shared = 0;
    require_address(wave, part, lanes);
    sim_access accesses[2];
    for (uint32_t which = 0; which < COUNT_OF(accesses); which++) {
        accesses[which].action = part->action;
        accesses[which].bytes = part->bytes;
        accesses[which].dirty = accesses[which].spilled = 0;
    }
    if (part->action == ACTION_LOAD) {
        shared = load(wave, part, accesses, lanes);
    } else if (part->action == ACTION_ATOMIC) {
        shared = update(wave, part, accesses, lanes);
    } else {
        for (uint32_t which = 0; which < part->address_count; which++) {
            shared = store(wave, part, which, accesses, lanes);
        }
    }

    if (part->space != SPACE_FLAT) {
        sim_issue(wave, instruction->queue, lanes);
        return;
    }
    /* A flat instruction counts on both sides. On gfx9 a side without lanes may finish early, and so orders nothing
     * (LLVM's hasFlatLgkmVMemCountInOrder). */
    bool is_in_order = sim_is_rdna(wave->group->arch);
    if (shared || is_in_order) {
        sim_issue(wave, QUEUE_LDS, shared);
    }
    if ((lanes & ~shared) || is_in_order) {
        sim_issue(wave, instruction->queue, lanes & ~shared);
    }
}

void sim_run_cache_control(sim_wave *wave, const sim_instruction *instruction) {
    if (instruction->queue < QUEUE_COUNT) {
        sim_issue(wave, instruction->queue, 0);
    }
}

void sim_run_scalar_load(sim_wave *wave, const sim_instruction *instruction) {
    const sim_memory_part *part = &instruction->memory;
    require_address(wave, part, 1);
    uint32_t unit = part->bytes < 4 ? part->bytes : 4, count = part->bytes / unit, words[16] = {0};
    uint64_t offset = (uint32_t)sim_scalar_value(wave, &part->scalar_offset) + (uint64_t)(int64_t)part->offsets[0];
    uint64_t base = sim_scalar_value(wave, &part->base);
    if (part->space == SPACE_BUFFER) {
        uint64_t stride = base >> 48 & 0x3fff, limit = (stride ? stride : 1) * wave->s[part->base.reg + 2];
        uint64_t room = offset < limit ? (limit - offset + unit - 1) / unit : 0;
        count = room < count ? (uint32_t)room : count;
        base &= low_bits(48);
    }
    uint64_t address = (base + offset) & ~(uint64_t)(unit - 1);
    /* The unit reads whole dwords, so only the first byte of the last one need be allocated. */
    sim_allocation allocation = sim_find_allocation(wave->group, address);
    uint64_t room = allocation.bytes ? allocation.base + allocation.bytes - address : 0, bytes = (uint64_t)count * unit;
    if (count && room <= bytes - unit) {
        sim_report_outside(wave, -1, address, (uint32_t)bytes);
    } else if (count) {
        memcpy(words, (const void *)(uintptr_t)address, room < bytes ? room : bytes);
    }
    words[0] = part->is_signed ? (uint32_t)sign_extend(words[0], 8 * unit) : words[0];
    memcpy(&wave->s[part->result.reg], words, part->result.count * sizeof *words);
    memset(&wave->s_shadow[part->result.reg], 0, part->result.count * sizeof *words);
    sim_issue(wave, QUEUE_SCALAR, 1);
}
