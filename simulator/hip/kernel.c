/* Hands a launch to the machine, and answers questions about a kernel. */
#include "counts.h"
#include "module.h"

/* What ROCm/clr's occupancy formula takes a SIMD to hold. Only on gfx9 do waves share the SGPRs. */
enum { SIMDS_PER_UNIT = 4, GFX9_WAVES = 8, RDNA_WAVES = 16, GFX9_SGPRS = 800, SGPR_GRANULE = 16 };

/* The numbers of hipFunction_attribute and hipFuncAttribute. */
enum {
    MAX_THREADS = 0,
    SHARED_BYTES = 1,
    CONST_BYTES = 2,
    LOCAL_BYTES = 3,
    REGISTERS = 4,
    PTX_VERSION = 5,
    BINARY_VERSION = 6,
    CACHE_MODE = 7,
    MAX_DYNAMIC_SHARED = 8,
    CARVEOUT = 9,
    ATTRIBUTE_COUNT = 10
};

static bool find_allocation(void *context, uint64_t address, sim_allocation *found) {
    const device *runner = context;
    const allocation *memory = heap_holding((void *)(uintptr_t)address, 1);
    if (!memory || !memory->live ||
        (heap_on_device(memory) && memory->device != runner && !(runner->peers >> memory->device->id & 1))) {
        return false;
    }
    *found = (sim_allocation){(uintptr_t)memory->base, memory->bytes};
    return true;
}

static void report(void *context, const sim_finding *finding) {
    (void)context;
    sim_finding_print(finding, stderr);
    tally_finding();
}

double kernel_run(const function *launched, const sim_launch *launch, device *runner) {
    if (!launched->module->code || launched->module->device != runner) {
        note("lifetime: a graph launches a kernel whose module is unloaded, or is on another device");
        tally_finding();
        runner->fault = hipErrorLaunchFailure;
        return 0;
    }
    const char *name = sim_kernel_describe(launched->kernel)->name;
    if (settings.trace) {
        note("%slaunch device=%d grid=%u,%u,%u group=%u,%u,%u kernel=%s", launch->is_cooperative ? "cooperative " : "",
             runner->id, launch->grid[0], launch->grid[1], launch->grid[2], launch->group[0], launch->group[1],
             launch->group[2], name);
    }
    sim_host host = {find_allocation, report, runner};
    sim_profile profile = {0};
    sim_error error;
    sim_run_status status = SIM_RAN;
    bool is_modelled = settings.profile || settings.estimate;
    if (is_modelled) {
        status = sim_estimate(launched->kernel, launch, &host, !settings.estimate, &profile, &error);
    }
    if (status == SIM_RAN && settings.profile) {
        sim_profile_print(&profile, stderr);
    }
    bool has_run = is_modelled && launch->is_cooperative;
    if (status == SIM_RAN && !settings.estimate && !has_run) {
        status = sim_run(launched->kernel, launch, &host, &error);
    }
    if (status == SIM_REFUSED) {
        note("refused: %s did not run: %s", name, error.text);
        tally_finding();
    }
    if (status != SIM_RAN) {
        runner->fault = status == SIM_FAULTED ? hipErrorIllegalAddress : hipErrorLaunchFailure;
    }
    return profile.seconds;
}

static int attribute_of(const function *asked, int attribute) {
    const sim_kernel_info *kernel = sim_kernel_describe(asked->kernel);
    const sim_arch *arch = asked->module->device->arch;
    const uint32_t values[ATTRIBUTE_COUNT] = {[MAX_THREADS] = kernel->max_group_size,
                                              [SHARED_BYTES] = kernel->lds_bytes,
                                              [LOCAL_BYTES] = kernel->scratch_bytes,
                                              [REGISTERS] = kernel->vgprs,
                                              [BINARY_VERSION] = arch->major * 10 + arch->minor,
                                              [MAX_DYNAMIC_SHARED] = arch->lds_bytes - kernel->lds_bytes};
    return (int)values[attribute];
}

hipError_t hipFuncGetAttribute(int *value, int attribute, hipFunction_t asked) {
    if (!enter() || !handle_is(asked, HANDLE_FUNCTION)) {
        return leave(hipErrorInvalidHandle);
    }
    return leave((unsigned)attribute < ATTRIBUTE_COUNT ? give_int(value, attribute_of(asked, attribute))
                                                       : hipErrorInvalidValue);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *result, const void *host_address) {
    function *asked = NULL;
    hipError_t status = enter() ? function_find(host_address, current_device(), &asked) : hipErrorNoDevice;
    if (status) {
        return leave(status);
    }
    hipFuncAttributes all = {.binaryVersion = attribute_of(asked, BINARY_VERSION),
                             .localSizeBytes = (size_t)attribute_of(asked, LOCAL_BYTES),
                             .maxDynamicSharedSizeBytes = attribute_of(asked, MAX_DYNAMIC_SHARED),
                             .maxThreadsPerBlock = attribute_of(asked, MAX_THREADS),
                             .numRegs = attribute_of(asked, REGISTERS),
                             .sharedSizeBytes = (size_t)attribute_of(asked, SHARED_BYTES)};
    return leave(give(result, &all, sizeof all));
}

/* AMD's LDS is no part of a cache, so a kernel may always have all of it, and the request is only checked. */
hipError_t hipFuncSetAttribute(const void *host_address, int attribute, int value) {
    function *asked = NULL;
    hipError_t status = enter() ? function_find(host_address, current_device(), &asked) : hipErrorNoDevice;
    bool valid = attribute == CARVEOUT ||
                 (!status && attribute == MAX_DYNAMIC_SHARED && value >= 0 && value <= attribute_of(asked, attribute));
    return leave(status || valid ? status : hipErrorInvalidValue);
}

hipError_t hipFuncSetCacheConfig(const void *host_address, int preference) {
    return hipFuncSetAttribute(host_address, CARVEOUT, preference);
}

const char *hipKernelNameRef(hipFunction_t asked) {
    const char *name = enter() && handle_is(asked, HANDLE_FUNCTION) ? sim_kernel_describe(asked->kernel)->name : NULL;
    pthread_mutex_unlock(&runtime_lock);
    return name;
}

int resident_groups(const function *asked, uint32_t group_size, size_t dynamic_lds_bytes) {
    const sim_kernel_info *kernel = sim_kernel_describe(asked->kernel);
    const sim_arch *arch = asked->module->device->arch;
    if (group_size > kernel->max_group_size || dynamic_lds_bytes > arch->lds_bytes) {
        return 0;
    }
    uint32_t sgprs = kernel->sgprs + -kernel->sgprs % SGPR_GRANULE;
    uint32_t waves = sim_min(sim_waves_per_simd(asked->kernel),
                             arch->major == 9 ? sim_min(GFX9_WAVES, GFX9_SGPRS / sgprs) : RDNA_WAVES);
    uint32_t groups = waves * SIMDS_PER_UNIT / sim_ceil(group_size, kernel->wave_size);
    size_t lds_bytes = kernel->lds_bytes + dynamic_lds_bytes;
    return (int)(lds_bytes ? sim_min(groups, (uint32_t)(arch->lds_bytes / lds_bytes)) : groups);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t asked, int group_size,
                                                              size_t lds_bytes) {
    bool valid = enter() && handle_is(asked, HANDLE_FUNCTION) && group_size > 0;
    return leave(valid ? give_int(groups, resident_groups(asked, (uint32_t)group_size, lds_bytes))
                       : hipErrorInvalidValue);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *host_address, int group_size,
                                                        size_t lds_bytes) {
    hipFunction_t asked = NULL;
    hipError_t status = hipGetFuncBySymbol(&asked, host_address);
    return status ? status : hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(groups, asked, group_size, lds_bytes);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *groups, const void *host_address, int group_size,
                                                                 size_t lds_bytes, unsigned flags) {
    (void)flags;
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(groups, host_address, group_size, lds_bytes);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *groups, int *group_size, hipFunction_t asked, size_t lds_bytes,
                                                   int size_limit) {
    if (!enter() || !handle_is(asked, HANDLE_FUNCTION) || !groups || !group_size) {
        return leave(hipErrorInvalidValue);
    }
    const sim_kernel_info *kernel = sim_kernel_describe(asked->kernel);
    uint32_t size = sim_min(kernel->max_group_size, size_limit > 0 ? (uint32_t)size_limit : UINT32_MAX);
    *groups = *group_size = 0;
    for (; size > 0; size = (size - 1) / kernel->wave_size * kernel->wave_size) {
        int count = resident_groups(asked, size, lds_bytes) * multiprocessors(asked->module->device);
        if (count * (int)size > *groups * *group_size) {
            *groups = count;
            *group_size = (int)size;
        }
    }
    return leave(hipSuccess);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *groups, int *group_size, const void *host_address, size_t lds_bytes,
                                             int size_limit) {
    hipFunction_t asked = NULL;
    hipError_t status = hipGetFuncBySymbol(&asked, host_address);
    return status ? status : hipModuleOccupancyMaxPotentialBlockSize(groups, group_size, asked, lds_bytes, size_limit);
}
