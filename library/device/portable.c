#include "portable.h"

#include "driver.h"

#include <stdio.h>
#include <stdlib.h>

enum { FILE_NAME_BYTES = 96 };

typedef struct croc_portable_function {
    const croc_portable *kernel;
    croc_function function;
    char file[FILE_NAME_BYTES];
    struct croc_portable_function *next;
} known_function;

typedef enum { ORDINARY, LATE, COOPERATIVE } launch_kind;

/* Threads that add one kernel at once each add their own entry, which is harmless. */
static croc_result find(croc_device *device, const croc_portable *kernel, croc_type accumulator, launch_kind kind,
                        croc_function **function) {
    known_function *known = device->portable_functions[accumulator];
    while (known && known->kernel != kernel) {
        known = known->next;
    }
    if (!known) {
        known = malloc(sizeof *known);
        if (!known) {
            return croc_fail(CROC_NO_MEMORY, "out of host memory.");
        }
        *known = (known_function){kernel,
                                  {known->file, kernel->symbol, .threads = CROC_PORTABLE_THREADS,
                                   .module = kernel->module, .accumulator = accumulator, .bundles = kernel->bundles,
                                   .starts_late = kind == LATE, .is_cooperative = kind == COOPERATIVE},
                                  .next = NULL};
        snprintf(known->file, sizeof known->file, "%s-%s-%s%s", device->target, kernel->module,
                 croc_types[accumulator].name, device->module_suffix);
        while (!atomic_compare_exchange_weak(&device->portable_functions[accumulator], &known->next, known)) {
        }
    }
    *function = &known->function;
    return CROC_OK;
}

/* With 2^shift >= value, the magic's excess is under 2^shift, too little to reach a quotient of x < 2^31. */
croc_divisor croc_divisor_of(uint64_t value) {
    uint32_t shift = value > 1 ? 64 - (uint32_t)__builtin_clzll(value - 1) : 0;
    /* A launch makes five of these, mostly of powers of 2, and a division is slow. */
    uint64_t magic = value & (value - 1) ? (((uint64_t)1 << (31 + shift)) + value - 1) / value : (uint64_t)1 << 31;
    return (croc_divisor){(uint32_t)value, (uint32_t)magic, shift};
}

/* Any kernel that can be launched fits a compute unit once. */
static int64_t most_resident(const croc_device *device) {
    return croc_min_u32(device->units, device->max_groups);
}

static croc_result launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator, launch_kind kind,
                          croc_grid *grid, size_t bytes, int64_t items, int64_t batches) {
    if (queue->is_dry || items <= 0 || batches <= 0) {
        return CROC_OK;
    }
    croc_function *function = NULL;
    croc_result result = find(queue->device, kernel, accumulator, kind, &function);
    int64_t most_groups = kind == COOPERATIVE ? most_resident(queue->device) : queue->device->max_groups;
    int64_t most_items = croc_min(items, most_groups);
    int64_t most_batches = most_groups / most_items;
    for (int64_t batch = 0; batch < batches && !result; batch += croc_min(batches - batch, most_batches)) {
        for (int64_t item = 0; item < items && !result; item += grid->items.value) {
            *grid = (croc_grid){batch, item, croc_divisor_of((uint64_t)croc_min(items - item, most_items))};
            uint32_t groups = grid->items.value * (uint32_t)croc_min(batches - batch, most_batches);
            result = croc_queue_launch(queue, function, groups, grid, bytes);
        }
    }
    return result;
}

croc_result croc_portable_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                                 croc_grid *grid, size_t bytes, int64_t items, int64_t batches) {
    return launch(queue, kernel, accumulator, ORDINARY, grid, bytes, items, batches);
}

croc_result croc_late_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                             croc_grid *grid, size_t bytes, int64_t items, int64_t batches) {
    return launch(queue, kernel, accumulator, LATE, grid, bytes, items, batches);
}

/* HIP 5 and 6 run a cooperative launch at once when they should capture it. */
int64_t croc_most_cooperating(const croc_queue *queue) {
    return queue->device->has_cooperative_launch && !croc_queue_is_capturing(queue) ? most_resident(queue->device) : 0;
}

croc_result croc_cooperative_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                                    croc_grid *grid, size_t bytes, int64_t items, int64_t batches, int64_t *served) {
    croc_result result = launch(queue, kernel, accumulator, COOPERATIVE, grid, bytes, items, batches);
    *served = result == CROC_UNSUITED ? grid->first_batch : batches;
    return result == CROC_UNSUITED ? CROC_OK : result;
}

static croc_result visit_modules(croc_device *device, const croc_portable *modules, croc_visitor *visit, void *state) {
    static const croc_type sums[] = {CROC_F32, CROC_F64, CROC_C32, CROC_C64};
    croc_result result = CROC_OK;
    for (const croc_portable *module = modules; module->module && !result; module++) {
        for (size_t i = 0; i < sizeof sums / sizeof *sums && !result; i++) {
            croc_function *function = NULL;
            result = find(device, module, sums[i], ORDINARY, &function);
            result = result ? result : visit(device, function, state);
        }
    }
    return result;
}

croc_result croc_portable_visit(croc_device *device, croc_visitor *visit, void *state) {
    croc_result result = visit_modules(device, croc_blas_modules, visit, state);
    if (result || device->driver->build) {
        return result ? result : visit_modules(device, croc_opencl_only_modules, visit, state);
    }
    /* OpenCL has no pointer arrays for this one, which alone takes integers too. */
    static const croc_portable grouped[] = {{.module = "grouped"}, {.module = NULL}};
    croc_function *integers = NULL;
    result = visit_modules(device, grouped, visit, state);
    result = result ? result : find(device, grouped, CROC_I32, ORDINARY, &integers);
    return result ? result : visit(device, integers, state);
}
