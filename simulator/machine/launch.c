/* A launch: its limits, its memory, and the segments that the runtime and the command processor would fill. */
#include "counts.h"
#include "model.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    LARGEST_LDS = 160 << 10,
    LARGEST_SCRATCH = 128 << 10, /* for each lane: the 13-bit WAVESIZE field counts KiB for 64 lanes */
    KERNARG_ALIGNMENT = 16,      /* the HSA ABI's least; compilers widen loads up to it */
    KEPT_WORKSPACES = 64
};

/* hsa_kernel_dispatch_packet_t, from the HSA runtime specification. */
typedef struct {
    uint16_t header, dimensions, group[3], reserved0;
    uint32_t grid[3], private_segment_bytes, group_segment_bytes;
    uint64_t kernel_object, kernarg, reserved1, completion_signal;
} dispatch_packet;

/* The start of amd_queue_t, where old code objects look for the apertures. */
typedef struct {
    uint32_t unused[16], shared_aperture, private_aperture;
} queue_header;

typedef struct {
    void *memory;
    size_t bytes;
} buffer;

/* Holds one resident workgroup. A cooperative launch has a chain of them, and all use the segments of the first.
 * They are too large to allocate for each launch, so one chain is kept. */
typedef struct workspace {
    sim_group group;
    struct workspace *next;
    _Alignas(64) dispatch_packet packet;
    queue_header queue;
    fenv_t caller_environment;
    buffer kernarg, scratch, waves[MAX_WAVES];
    _Alignas(64) uint8_t lds[LARGEST_LDS];
    uint8_t lds_shadow[LARGEST_LDS];
    sim_cell cells[LARGEST_LDS];
} workspace;

static _Atomic(workspace *) spare;

static workspace *new_workspace(void) {
    workspace *space = aligned_alloc(_Alignof(workspace), sizeof *space);
    if (space) {
        memset(space, 0, offsetof(workspace, lds));
    }
    return space;
}

static void free_workspaces(workspace *space) {
    for (workspace *next = NULL; space; space = next) {
        next = space->next;
        for (size_t i = 0; i < MAX_WAVES; i++) {
            free(space->waves[i].memory);
        }
        free(space->kernarg.memory);
        free(space->scratch.memory);
        free(space);
    }
}

__attribute__((destructor)) static void free_spare(void) {
    free_workspaces(atomic_exchange(&spare, NULL));
}

static void keep_workspaces(workspace *first) {
    workspace *last = first;
    for (size_t kept = 1; kept < KEPT_WORKSPACES && last->next; kept++) {
        last = last->next;
    }
    free_workspaces(last->next);
    last->next = NULL;
    free_workspaces(atomic_exchange(&spare, first));
}

static void *reserve(buffer *kept, size_t bytes) {
    if (!kept->memory || kept->bytes < bytes) {
        free(kept->memory);
        kept->bytes = (bytes / 256 + 1) * 256;
        kept->memory = aligned_alloc(256, kept->bytes);
    }
    return kept->memory;
}

static uint32_t group_size(const sim_launch *launch) {
    return launch->group[0] * launch->group[1] * launch->group[2];
}

static uint32_t wave_count(const sim_kernel *kernel, const sim_launch *launch) {
    return sim_ceil(group_size(launch), kernel->info.wave_size);
}

uint64_t sim_group_count(const sim_group *group) {
    return (uint64_t)group->counts[0] * group->counts[1] * group->counts[2];
}

uint32_t sim_waves_per_simd(const sim_kernel *kernel) {
    const sim_arch *arch = kernel->module->arch;
    uint32_t file = arch->vgprs_per_simd * arch->wave_size / kernel->info.wave_size;
    /* LLVM's getVGPRAllocGranule: from gfx10.3 on, a file is handed out in 64 blocks. */
    uint32_t block = arch->family >= SIM_GFX10_3 ? file / 64 : 1;
    uint32_t waves = file / sim_round_up(kernel->info.vgprs, block);
    return waves < arch->waves_per_simd ? waves : arch->waves_per_simd;
}

uint32_t sim_simds_per_group(const sim_kernel *kernel) {
    enum { WORKGROUP_PROCESSOR_MODE = 1 << 29 };
    bool has_half = sim_is_rdna(kernel->module->arch) && !(kernel->descriptor.resources1 & WORKGROUP_PROCESSOR_MODE);
    return has_half ? SIMDS_PER_UNIT / 2 : SIMDS_PER_UNIT;
}

bool sim_launch_fits(const sim_kernel *kernel, const sim_launch *launch, sim_error *error) {
    const sim_arch *arch = kernel->module->arch;
    const sim_kernel_info *info = &kernel->info;
    for (int axis = 0; axis < 3; axis++) {
        if (!launch->grid[axis] || !launch->group[axis] || launch->group[axis] > MAX_GROUP_SIZE) {
            sim_set_error(error, "%s has a grid of %u and a workgroup of %u in %c", info->name, launch->grid[axis],
                          launch->group[axis], "xyz"[axis]);
            return false;
        }
        if (axis > 0 && arch->family == SIM_GFX12 && (launch->grid[axis] - 1) / launch->group[axis] > UINT16_MAX) {
            sim_set_error(error, "%s has more workgroups in %c than gfx12 can number", info->name, "xyz"[axis]);
            return false;
        }
    }
    uint64_t lds_bytes = (uint64_t)info->lds_bytes + launch->dynamic_lds_bytes;
    if (group_size(launch) > info->max_group_size) {
        sim_set_error(error, "%s allows workgroups of %u, not %u", info->name, info->max_group_size,
                      group_size(launch));
    } else if (lds_bytes > arch->lds_bytes) {
        sim_set_error(error, "%s needs %zu bytes of LDS, and %s has %u", info->name, (size_t)lds_bytes, arch->name,
                      arch->lds_bytes);
    } else if (info->scratch_bytes > LARGEST_SCRATCH) {
        sim_set_error(error, "%s needs %u bytes of scratch for each lane", info->name, info->scratch_bytes);
    } else if (wave_count(kernel, launch) > sim_waves_per_simd(kernel) * sim_simds_per_group(kernel)) {
        sim_set_error(error, "%u waves of %s, with %u VGPRs each, do not fit one compute unit",
                      wave_count(kernel, launch), info->name, info->vgprs);
    } else {
        return true;
    }
    return false;
}

static void fill_kernarg(workspace *space, uint16_t dimensions) {
    const sim_group *group = &space->group;
    const sim_launch *launch = group->launch;
    uint8_t *kernarg = space->kernarg.memory;
    memset(kernarg, 0, group->kernarg.bytes);
    if (launch->argument_bytes) {
        memcpy(kernarg, launch->arguments, launch->argument_bytes);
    }
    uint64_t values[HIDDEN_COUNT] = {[HIDDEN_GRID_DIMS] = dimensions,
                                     [HIDDEN_DYNAMIC_LDS] = launch->dynamic_lds_bytes,
                                     [HIDDEN_PRIVATE_BASE] = APERTURE_PRIVATE,
                                     [HIDDEN_SHARED_BASE] = APERTURE_SHARED,
                                     [HIDDEN_QUEUE] = group->queue.base};
    for (int axis = 0; axis < 3; axis++) {
        values[HIDDEN_BLOCK_COUNT + axis] = launch->grid[axis] / launch->group[axis];
        values[HIDDEN_GROUP_SIZE + axis] = launch->group[axis];
        values[HIDDEN_REMAINDER + axis] = launch->grid[axis] % launch->group[axis];
    }
    for (int i = 0; i < HIDDEN_COUNT; i++) {
        memcpy(kernarg + group->kernel->hidden[i].offset, &values[i], group->kernel->hidden[i].bytes);
    }
}

static bool allocate_group(workspace *space) {
    sim_group *group = &space->group;
    const sim_launch *launch = group->launch;
    const sim_kernel_info *info = &group->kernel->info;
    size_t wave_scratch = (size_t)info->scratch_bytes * info->wave_size * 2;
    uint32_t waves = wave_count(group->kernel, launch);
    if (!reserve(&space->scratch, wave_scratch * waves)) {
        return false;
    }
    for (uint32_t i = 0; i < waves; i++) {
        group->waves[i] = reserve(&space->waves[i], sizeof(sim_wave));
        if (!group->waves[i]) {
            return false;
        }
        group->waves[i]->scratch = (uint8_t *)space->scratch.memory + wave_scratch * i;
    }
    group->lds = (sim_lds){info->lds_bytes + launch->dynamic_lds_bytes, 0, space->lds, space->lds_shadow, space->cells};
    return true;
}

static bool allocate_other_groups(workspace *space) {
    for (uint64_t left = sim_group_count(&space->group) - 1; left > 0; left--, space = space->next) {
        space->next = space->next ? space->next : new_workspace();
        if (!space->next) {
            return false;
        }
        space->next->group = space->group;
        space->group.next = &space->next->group;
        if (!allocate_group(space->next)) {
            return false;
        }
    }
    return true;
}

static bool prepare(workspace *space) {
    sim_group *group = &space->group;
    const sim_launch *launch = group->launch;
    const sim_kernel_info *info = &group->kernel->info;
    size_t kernarg_bytes = launch->argument_bytes > info->kernarg_bytes ? launch->argument_bytes : info->kernarg_bytes;
    kernarg_bytes = (kernarg_bytes + KERNARG_ALIGNMENT - 1) / KERNARG_ALIGNMENT * KERNARG_ALIGNMENT;
    if (!reserve(&space->kernarg, kernarg_bytes) || !allocate_group(space)) {
        return false;
    }
    group->kernarg = (sim_allocation){(uintptr_t)space->kernarg.memory, kernarg_bytes};
    group->packet = (sim_allocation){(uintptr_t)&space->packet, sizeof space->packet};
    group->queue = (sim_allocation){(uintptr_t)&space->queue, sizeof space->queue};
    sim_module_image(group->kernel->module, &group->image.base, &group->image.bytes);
    space->queue = (queue_header){.shared_aperture = APERTURE_SHARED, .private_aperture = APERTURE_PRIVATE};
    space->packet = (dispatch_packet){.dimensions = launch->grid[2] > 1 ? 3 : (launch->grid[1] > 1 ? 2 : 1),
                                      .private_segment_bytes = info->scratch_bytes,
                                      .group_segment_bytes = group->lds.bytes,
                                      .kernarg = group->kernarg.base};
    for (int axis = 0; axis < 3; axis++) {
        space->packet.group[axis] = (uint16_t)launch->group[axis];
        space->packet.grid[axis] = launch->grid[axis];
        group->counts[axis] = (launch->grid[axis] - 1) / launch->group[axis] + 1;
    }
    fill_kernarg(space, space->packet.dimensions);
    return !launch->is_cooperative || allocate_other_groups(space);
}

sim_group *sim_begin_launch(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, sim_error *error) {
    if (!sim_launch_fits(kernel, launch, error)) {
        return NULL;
    }
    workspace *space = atomic_exchange(&spare, NULL);
    space = space ? space : new_workspace();
    if (space) {
        space->group = (sim_group){.kernel = kernel, .arch = kernel->module->arch, .launch = launch, .host = host};
        if (prepare(space)) {
            /* The program may flush denormals, round otherwise, or trap, and none of that is the device's affair. */
            fegetenv(&space->caller_environment);
            fesetenv(FE_DFL_ENV);
            return &space->group;
        }
    }
    free_workspaces(space);
    sim_set_error(error, "the host has no memory to run %s", kernel->info.name);
    return NULL;
}

sim_run_status sim_end_launch(sim_group *group, sim_error *error) {
    sim_run_status status = SIM_RAN;
    if (group->is_out_of_memory) {
        sim_set_error(error, "the host has no memory to run %s", group->kernel->info.name);
        status = SIM_REFUSED;
    } else if (group->has_faulted) {
        sim_set_error(error, "%s faulted", group->kernel->info.name);
        status = SIM_FAULTED;
    }
    workspace *space = (workspace *)group;
    fesetenv(&space->caller_environment);
    keep_workspaces(space);
    return status;
}

sim_run_status sim_run(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, sim_error *error) {
    sim_group *group = sim_begin_launch(kernel, launch, host, error);
    if (!group) {
        return SIM_REFUSED;
    }
    if (launch->is_cooperative) {
        sim_run_together(group);
    } else {
        for (uint64_t number = 0; number < sim_group_count(group) && !group->has_faulted; number++) {
            sim_run_group(group, number);
        }
    }
    return sim_end_launch(group, error);
}
