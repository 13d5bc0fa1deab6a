/* Kernel launches. The limits, and the status for each, follow ROCm/clr's hip_module.cpp and hip_platform.cpp. */
#include "module.h"
#include "stream.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GROUP_SIZE = 1024, MAX_GROUPS_YZ = 65536, MAX_CONFIGURATIONS = 16 };

typedef struct {
    function *launched;
    uint64_t grid[3]; /* in work-items */
    dim3 group;
    size_t lds_bytes;
    void **arguments; /* a pointer to each, or else */
    void **extra;     /* all of them in one buffer */
    bool is_cooperative;
    bool escapes_capture;
} request;

typedef struct {
    dim3 groups, group;
    size_t lds_bytes;
    hipStream_t target;
} configuration;

/* The arguments of a <<<...>>> launch may themselves launch kernels. */
static _Thread_local configuration configurations[MAX_CONFIGURATIONS];
static _Thread_local int configuration_count;

static request request_for(dim3 groups, dim3 group, size_t lds_bytes, void **arguments) {
    return (request){.grid = {(uint64_t)groups.x * group.x, (uint64_t)groups.y * group.y, (uint64_t)groups.z * group.z},
                     .group = group,
                     .lds_bytes = lds_bytes,
                     .arguments = arguments};
}

static hipError_t check_cooperation(const request *asked, uint32_t group_size) {
    const device *runner = asked->launched->module->device;
    const char *name = sim_kernel_describe(asked->launched->kernel)->name;
    if (!settings.has_cooperative_launch[runner->id]) {
        note("cannot launch %s: device %d has no cooperative launches", name, runner->id);
        return hipErrorLaunchFailure;
    }
    int capacity = resident_groups(asked->launched, group_size, asked->lds_bytes) * multiprocessors(runner);
    /* Dividing cannot overflow, as the product of the three counts could. */
    uint64_t room = (uint64_t)capacity / (asked->grid[0] / asked->group.x) / (asked->grid[1] / asked->group.y);
    if (asked->grid[2] / asked->group.z > room) {
        note("cannot launch %s cooperatively: device %d holds only %d of its workgroups at once", name, runner->id,
             capacity);
        return hipErrorCooperativeLaunchTooLarge;
    }
    return fault_due(FAULT_COOPERATIVE) ? hipErrorCooperativeLaunchTooLarge : hipSuccess;
}

static hipError_t describe_shape(const request *asked, sim_launch *launch) {
    const uint32_t group[3] = {asked->group.x, asked->group.y, asked->group.z};
    const sim_kernel_info *kernel = sim_kernel_describe(asked->launched->kernel);
    const sim_arch *arch = asked->launched->module->device->arch;
    uint64_t group_size = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t items = asked->grid[axis];
        if (group[axis] == 0 || items > UINT32_MAX ||
            (axis > 0 && arch->major >= 12 && items > (uint64_t)group[axis] * MAX_GROUPS_YZ)) {
            return hipErrorInvalidConfiguration;
        }
        group_size *= group[axis];
        if (items == 0 || group_size > MAX_GROUP_SIZE) {
            return items == 0 || hip_major < 7 ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
        }
        launch->grid[axis] = (uint32_t)items;
        launch->group[axis] = items < group[axis] ? (uint32_t)items : group[axis];
    }
    if (asked->lds_bytes > arch->lds_bytes) {
        return hipErrorInvalidValue;
    }
    if (group_size > kernel->max_group_size) {
        note("cannot launch %s with %u work-items a group: it allows %u", kernel->name, (unsigned)group_size,
             kernel->max_group_size);
        return hipErrorLaunchFailure;
    }
    launch->dynamic_lds_bytes = (uint32_t)asked->lds_bytes;
    launch->instruction_limit = settings.max_instructions;
    launch->is_lockstep = settings.lockstep;
    launch->is_cooperative = asked->is_cooperative;
    return asked->is_cooperative ? check_cooperation(asked, (uint32_t)group_size) : hipSuccess;
}

/* Like HIP, this passes only what the kernel's metadata lists. Whatever else the kernel reads is poison. */
static hipError_t pack_arguments(const request *asked, const sim_kernel_info *kernel, char *packed) {
    void *const *extra = asked->extra;
    if (extra && (asked->arguments || extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || !extra[1] ||
                  extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE || !extra[3] || extra[4] != HIP_LAUNCH_PARAM_END)) {
        return hipErrorInvalidValue;
    }
    memset(packed, POISON, kernel->explicit_bytes);
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        sim_argument argument = kernel->arguments[index];
        if (extra) {
            /* Programs give the size as a size_t or as an int, and HIP reads neither. */
            uint32_t given = *(const uint32_t *)extra[3];
            uint32_t left = given > argument.offset ? given - argument.offset : 0;
            memcpy(packed + argument.offset, (const char *)extra[1] + argument.offset,
                   left < argument.bytes ? left : argument.bytes);
        } else if (asked->arguments && asked->arguments[index]) {
            memcpy(packed + argument.offset, asked->arguments[index], argument.bytes);
        } else {
            return hipErrorInvalidValue;
        }
    }
    return hipSuccess;
}

static hipError_t describe(const request *asked, work *item) {
    *item = (work){hipGraphNodeTypeKernel, .kernel = {.function = asked->launched}};
    sim_launch *launch = &item->kernel.launch;
    const sim_kernel_info *kernel = sim_kernel_describe(asked->launched->kernel);
    hipError_t status = describe_shape(asked, launch);
    if (status) {
        return status;
    }
    launch->arguments = item->owned = malloc(kernel->explicit_bytes + 1);
    launch->argument_bytes = kernel->explicit_bytes;
    status = item->owned ? pack_arguments(asked, kernel, item->owned) : hipErrorOutOfMemory;
    sim_error error;
    if (!status && !sim_launch_fits(asked->launched->kernel, launch, &error)) {
        note("cannot launch %s: %s", kernel->name, error.text);
        status = hipErrorLaunchOutOfResources;
    }
    if (status) {
        free(item->owned);
    }
    return status;
}

hipError_t describe_kernel_node(const hipKernelNodeParams *kernel, bool is_cooperative, work *item) {
    if (!kernel) {
        return hipErrorInvalidValue;
    }
    request asked = request_for(kernel->gridDim, kernel->blockDim, kernel->sharedMemBytes, kernel->kernelParams);
    asked.extra = kernel->extra;
    asked.is_cooperative = is_cooperative;
    asked.launched = kernel->func;
    hipError_t status = handle_is(kernel->func, HANDLE_FUNCTION)
                            ? hipSuccess
                            : function_find(kernel->func, current_device(), &asked.launched);
    return status ? status : describe(&asked, item);
}

static hipError_t no_such_stream(void) {
    return hip_major < 7 ? hipErrorInvalidValue : hipErrorContextIsDestroyed;
}

/* Where ROCm/clr does not ask whether the stream is being captured, the graph silently lacks the launch. */
static hipError_t submit_past_capture(stream *target, work value) {
    note("capture: HIP %d runs the cooperative launch of %s now, and leaves it out of the graph", hip_major,
         sim_kernel_describe(value.kernel.function->kernel)->name);
    tally_finding();
    work *item = work_new(value);
    if (!item) {
        return hipErrorOutOfMemory;
    }
    hipError_t status = queue_push(target, item);
    work_release(item);
    return status;
}

static hipError_t submit(const request *asked, stream *target, hipEvent_t start, hipEvent_t stop) {
    if (!target || !handle_is(asked->launched, HANDLE_FUNCTION)) {
        return target ? hipErrorInvalidHandle : no_such_stream();
    }
    if (asked->launched->module->device != target->device) {
        note("cannot launch on device %d a kernel that was loaded on device %d", target->device->id,
             asked->launched->module->device->id);
        return hipErrorInvalidDevice;
    }
    work item;
    hipError_t status = describe(asked, &item);
    if (status) {
        return status;
    }
    status = fault_due(FAULT_LAUNCH) ? hipErrorLaunchFailure : start ? event_record(start, target) : hipSuccess;
    if (status) {
        free(item.owned);
        return status;
    }
    status =
        asked->escapes_capture && target->capture ? submit_past_capture(target, item) : stream_submit(target, item);
    return !status && stop ? event_record(stop, target) : status;
}

hipError_t hipModuleLaunchKernel(hipFunction_t launched, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                                 unsigned group_x, unsigned group_y, unsigned group_z, unsigned lds_bytes,
                                 hipStream_t target, void **arguments, void **extra) {
    request asked =
        request_for((dim3){groups_x, groups_y, groups_z}, (dim3){group_x, group_y, group_z}, lds_bytes, arguments);
    asked.launched = launched;
    asked.extra = extra;
    bool fits = groups_x <= INT32_MAX && groups_y <= MAX_GROUPS_YZ && groups_z <= MAX_GROUPS_YZ;
    return leave(!enter() ? hipErrorNoDevice
                 : fits   ? submit(&asked, stream_named(target), NULL, NULL)
                          : hipErrorInvalidValue);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t launched, unsigned groups_x, unsigned groups_y,
                                            unsigned groups_z, unsigned group_x, unsigned group_y, unsigned group_z,
                                            unsigned lds_bytes, hipStream_t target, void **arguments) {
    request asked =
        request_for((dim3){groups_x, groups_y, groups_z}, (dim3){group_x, group_y, group_z}, lds_bytes, arguments);
    asked.launched = launched;
    asked.is_cooperative = true;
    asked.escapes_capture = hip_major < 7;
    return leave(enter() ? submit(&asked, stream_named(target), NULL, NULL) : hipErrorNoDevice);
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t launched, uint32_t items_x, uint32_t items_y, uint32_t items_z,
                                    uint32_t group_x, uint32_t group_y, uint32_t group_z, size_t lds_bytes,
                                    hipStream_t target, void **arguments, void **extra, hipEvent_t start,
                                    hipEvent_t stop, uint32_t flags) {
    (void)flags;
    request asked = {launched, {items_x, items_y, items_z}, {group_x, group_y, group_z}, lds_bytes, arguments,
                     extra,    .is_cooperative = false};
    return leave(enter() ? submit(&asked, stream_named(target), start, stop) : hipErrorNoDevice);
}

/* HIP 5's header declares it as C++. */
extern __typeof__(hipExtModuleLaunchKernel) launch_as_cxx __asm__(
    "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j")
    __attribute__((alias("hipExtModuleLaunchKernel"), visibility("default")));

/* For a kernel that the compiler registered under `host_address`. */
static hipError_t submit_registered(request asked, const void *host_address, stream *target, hipEvent_t start,
                                    hipEvent_t stop) {
    hipError_t status = target ? function_find(host_address, target->device, &asked.launched) : no_such_stream();
    return status ? status : submit(&asked, target, start, stop);
}

hipError_t hipExtLaunchKernel(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                              hipStream_t handle, hipEvent_t start, hipEvent_t stop, int flags) {
    (void)flags;
    request asked = request_for(groups, group, lds_bytes, arguments);
    return leave(enter() ? submit_registered(asked, host_address, stream_named(handle), start, stop)
                         : hipErrorNoDevice);
}

hipError_t hipLaunchCooperativeKernel(const void *host_address, dim3 groups, dim3 group, void **arguments,
                                      unsigned lds_bytes, hipStream_t handle) {
    request asked = request_for(groups, group, lds_bytes, arguments);
    asked.is_cooperative = true;
    asked.escapes_capture = hip_major < 6;
    return leave(enter() ? submit_registered(asked, host_address, stream_named(handle), NULL, NULL) : hipErrorNoDevice);
}

hipError_t hipLaunchKernel(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                           hipStream_t target) {
    return hipExtLaunchKernel(host_address, groups, group, arguments, lds_bytes, target, NULL, NULL, 0);
}

hipError_t push_configuration(dim3 groups, dim3 group, size_t lds_bytes, hipStream_t target) {
    if (configuration_count == MAX_CONFIGURATIONS) {
        return remember(hipErrorOutOfMemory);
    }
    configurations[configuration_count++] = (configuration){groups, group, lds_bytes, target};
    return hipSuccess;
}

hipError_t pop_configuration(dim3 *groups, dim3 *group, size_t *lds_bytes, hipStream_t *target) {
    configuration top = configuration_count > 0 ? configurations[configuration_count - 1] : (configuration){0};
    *groups = top.groups;
    *group = top.group;
    *lds_bytes = top.lds_bytes;
    *target = top.target;
    if (configuration_count == 0) {
        return hipErrorMissingConfiguration;
    }
    configuration_count--;
    return hipSuccess;
}
