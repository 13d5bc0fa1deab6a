/* The state in which a wave starts (AMDGPUUsage, "Initial Kernel Execution State"). All else is garbage. */
#include "memory.h"

enum {
    POISON = 0x7ff57ff5, /* a NaN in every float format, and no valid half of an address */
    PRELOAD_SKIP = 256   /* firmware that preloads arguments skips the code that would load them */
};

static void define(sim_wave *wave, uint32_t *reg, uint64_t value, uint32_t count) {
    sim_operand operand = sim_scalar_operand(*reg, count);
    sim_write_scalar(wave, &operand, value, 0);
    *reg += count;
}

static void define_one(sim_wave *wave, uint32_t reg, uint32_t value) {
    define(wave, &reg, value, 1);
}

static bool has_architected_scratch(const sim_arch *arch) {
    return sim_is_gfx94x(arch) || arch->major >= 11;
}

static void set_user_sgprs(sim_wave *wave) {
    const sim_group *group = wave->group;
    const sim_descriptor *descriptor = &group->kernel->descriptor;
    uint32_t reg = REG_SGPR;
    if (descriptor->properties & 1) {
        define(wave, &reg, SCRATCH_BASE | 1ULL << 63, 2);
        define(wave, &reg, UINT32_MAX | (uint64_t)BUFFER_ADDS_LANE << 32, 2);
    }
    const struct {
        uint64_t value;
        uint32_t count;
    } optional[] = {{group->packet.base, 2},  {group->queue.base, 2},
                    {group->kernarg.base, 2}, {0, 2},
                    {SCRATCH_BASE, 2},        {group->kernel->info.scratch_bytes, 1}};
    for (uint32_t i = 0; i < COUNT_OF(optional); i++) {
        if (descriptor->properties & 2U << i) {
            define(wave, &reg, optional[i].value, optional[i].count);
        }
    }
    const uint32_t *kernarg = (const uint32_t *)(uintptr_t)group->kernarg.base;
    uint32_t first = descriptor->preload >> 7U, count = descriptor->preload & 127U;
    for (uint32_t word = first; word < first + count && word < group->kernarg.bytes / 4 && reg < REG_VCC; word++) {
        define(wave, &reg, kernarg[word], 1);
    }
    wave->pc += count ? PRELOAD_SKIP : 0;
}

static void set_system_sgprs(sim_wave *wave) {
    const sim_group *group = wave->group;
    uint32_t enabled = group->kernel->descriptor.resources2;
    uint32_t reg = REG_SGPR + (enabled >> 1 & 31);
    if (group->arch->family == SIM_GFX12) {
        define_one(wave, REG_TTMP + 8, wave->index << 25);
        if (enabled & 1U << 7) {
            define_one(wave, REG_TTMP + 9, group->id[0]);
        }
        if (enabled & 3U << 8) {
            define_one(wave, REG_TTMP + 7, group->id[1] | (enabled & 1U << 9 ? group->id[2] << 16 : 0));
        }
        return;
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (enabled & 1U << (7 + axis)) {
            define(wave, &reg, group->id[axis], 1);
        }
    }
    if (enabled & 1U << 10) {
        define(wave, &reg, (uint32_t)(wave->index == 0) << 31 | group->wave_count, 1);
    }
    if ((enabled & 1) && !has_architected_scratch(group->arch)) {
        define(wave, &reg, 0, 1);
    }
}

static void set_work_item_ids(sim_wave *wave, const uint32_t size[3]) {
    const sim_arch *arch = wave->group->arch;
    bool is_packed = sim_has_unified_registers(arch) || arch->major >= 11;
    uint32_t last_axis = wave->group->kernel->descriptor.resources2 >> 11 & 3;
    uint32_t first = wave->index * wave->lanes;
    uint32_t x = first % size[0], y = first / size[0] % size[1], z = first / size[0] / size[1];
    for (uint32_t l = 0; l < wave->lanes; l++) {
        wave->v[0].u[l] = x | (is_packed && last_axis > 0 ? y << 10 : 0) | (is_packed && last_axis > 1 ? z << 20 : 0);
        wave->v[1].u[l] = y;
        wave->v[2].u[l] = z;
        if (++x == size[0]) {
            x = 0;
            y = y + 1 == size[1] ? 0 : y + 1;
            z += y == 0;
        }
    }
    uint64_t active = low_bits(size[0] * size[1] * size[2] - first) & wave->all_lanes;
    for (uint32_t reg = 0; reg <= (is_packed ? 0 : last_axis) && reg < 3; reg++) {
        wave->dirty[reg] = ~active;
    }
    uint32_t exec = REG_EXEC;
    define(wave, &exec, active, 2);
}

SIM_VECTORISED static void poison_registers(sim_wave *wave) {
    const sim_kernel *kernel = wave->group->kernel;
    uint32_t lanes = wave->lanes;
    for (uint32_t reg = 0; reg < kernel->vgpr_limit; reg++) {
        EACH_LANE(wave->v[reg].u[l] = POISON)
    }
    for (uint32_t reg = 0; reg < kernel->agpr_limit; reg++) {
        EACH_LANE(wave->v[REG_AGPR + reg].u[l] = POISON)
    }
    for (uint32_t reg = REG_SGPR; reg < REG_COUNT; reg++) {
        wave->s[reg] = POISON;
        wave->s_shadow[reg] = UINT32_MAX;
    }
    wave->s[REG_SCC] = wave->s_shadow[REG_SCC] = 1;
    memset(wave->dirty, 0xff, sizeof wave->dirty);
    memset(wave->partial, 0, sizeof wave->partial);
    memset(wave->scratch, 0xff, (size_t)kernel->info.scratch_bytes * lanes * 2);
}

void sim_start_wave(sim_group *group, uint32_t index, const uint32_t size[3]) {
    const sim_kernel *kernel = group->kernel;
    sim_wave *wave = group->waves[index];
    memset(wave, 0, offsetof(sim_wave, scratch));
    for (size_t kind = 0; kind < QUEUE_COUNT; kind++) {
        wave->queues[kind].issued = wave->queues[kind].done = 0;
    }
    wave->group = group;
    wave->index = index;
    wave->lanes = kernel->info.wave_size;
    wave->all_lanes = low_bits(wave->lanes);
    wave->pc = kernel->entry;
    wave->path = 1;
    uint32_t resources = kernel->descriptor.resources1;
    wave->mode = (resources >> 12 & 0xff) | (resources & 1U << 26 ? MODE_HALF_SATURATES : 0);
    if (group->arch->family < SIM_GFX12) {
        wave->mode |= (resources & 1U << 21 ? MODE_DX10_CLAMP : 0) | (resources & 1U << 23 ? MODE_IEEE : 0);
    }
    sim_forget_lds(wave);
    poison_registers(wave);
    set_user_sgprs(wave);
    set_system_sgprs(wave);
    set_work_item_ids(wave, size);
}
