/* Code on a device: modules that the program loads, and the fat binaries that the compiler registers. */
#ifndef SIM_MODULE_H
#define SIM_MODULE_H

#include "work.h"

typedef struct function {
    handle_kind kind;
    struct module *module;
    sim_kernel *kernel;
} function;

typedef struct module {
    handle_kind kind;
    int references; /* the program, and each launch that may yet run */
    device *device;
    sim_module *code; /* NULL once it is unloaded */
    allocation *image;
    void *functions; /* a search tree */
} module;

/* Loads the code object for `arch` from an ELF file or an offload bundle, compressed or not.
 * A `size` of SIZE_MAX means that the headers are to be trusted for it. */
sim_load_status bundle_load(const sim_arch *arch, const void *bytes, size_t size, sim_module **code, sim_error *error);

/* Code for `fallback`, which may be NULL, serves where there is none for the device, and runs as it would there. */
hipError_t module_load(device *owner, const sim_arch *fallback, const void *bytes, size_t size, const char *origin,
                       module **result);
hipError_t module_function(module *parent, const char *name, function **result);
hipError_t module_variable(const module *parent, const char *name, region *result);
/* Runs the device's work first. */
void module_unload(module *unloaded);
void module_release(module *released);

/* The kernel or the variable that the compiler registered under a host address. Loads its fat binary if need be. */
hipError_t function_find(const void *host_address, device *owner, function **result);
hipError_t variable_find(const void *host_address, region *result);

/* How many workgroups fit on what HIP calls a multiprocessor: a compute unit, or on RDNA a pair of them. */
int resident_groups(const function *asked, uint32_t group_size, size_t dynamic_lds_bytes);

hipError_t describe_kernel_node(const hipKernelNodeParams *kernel, bool is_cooperative, work *item);
/* Gives the modelled time under --profile and --estimate, else 0. */
double kernel_run(const function *launched, const sim_launch *launch, device *runner);

#endif
