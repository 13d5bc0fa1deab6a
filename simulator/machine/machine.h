/* A GFX machine: it loads AMDGPU code objects and runs their kernels on the host, checking what hardware would punish.
 *
 * A device address is a host address. The machine allocates no device memory; it asks its caller what may be touched.
 * Nothing here aborts. One thread at a time may use a module; different modules are independent. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { SIM_MESSAGE_BYTES = 384 };

typedef struct {
    char text[SIM_MESSAGE_BYTES];
} sim_error;

/* ---- Architectures ---- */

typedef enum {
    SIM_GFX9,
    SIM_GFX908,
    SIM_GFX90A,
    SIM_GFX942,
    SIM_GFX950,
    SIM_GFX10_1,
    SIM_GFX10_3,
    SIM_GFX11,
    SIM_GFX11_5,
    SIM_GFX12,
    SIM_FAMILY_COUNT
} sim_family;

/* A target, with the figures of one product that has it. */
typedef struct {
    const char *name;     /* "gfx90a" */
    const char *features; /* what HIP appends to the name: ":sramecc+:xnack-", or "" */
    const char *product;  /* "MI210" */
    const char *generic;  /* the generic target whose code it also runs, or "" */
    sim_family family;
    uint32_t elf_machine; /* EF_AMDGPU_MACH */
    uint32_t major, minor, stepping;
    uint32_t wave_size;     /* HIP's warpSize */
    uint32_t compute_units; /* on RDNA, HIP's multiProcessorCount is half of this */
    uint32_t clock_mhz;
    uint32_t lds_bytes; /* the most that one workgroup may have */
    uint32_t l2_bytes;
    uint32_t memory_gib;
    uint32_t memory_gb_per_s;
    uint32_t vgprs_per_simd; /* for each lane of a wave of wave_size */
    uint32_t waves_per_simd;
} sim_arch;

/* Ends with an entry whose name is NULL. */
extern const sim_arch sim_archs[];

/* Ignores letter case and anything from a colon on. NULL for an unknown name. */
const sim_arch *sim_arch_named(const char *name);

/* ---- Code objects ---- */

typedef struct sim_module sim_module;
typedef struct sim_kernel sim_kernel;

typedef enum {
    SIM_LOADED,
    SIM_NOT_A_CODE_OBJECT,
    SIM_WRONG_TARGET, /* a good code object for another architecture or feature setting */
    SIM_OUT_OF_MEMORY
} sim_load_status;

/* Loads a linked AMDGPU ELF file, of code object version 3 to 6; `bytes` is not needed afterwards. A `size` of 0
 * means that the file's own headers are to be trusted for it. Kernels are decoded when they first run. */
sim_load_status sim_module_load(const sim_arch *arch, const void *bytes, size_t size, sim_module **module,
                                sim_error *error);
void sim_module_free(sim_module *module);

/* The host range of the loaded image. Its own kernels reach it without asking sim_host.find_allocation. */
void sim_module_image(const sim_module *module, uint64_t *base, uint64_t *bytes);
bool sim_module_global(const sim_module *module, const char *name, uint64_t *address, uint64_t *bytes);

/* NULL if there is none. The kernel lives as long as its module. */
sim_kernel *sim_module_kernel(sim_module *module, const char *name);

typedef struct {
    uint32_t offset;
    uint32_t bytes;
} sim_argument;

typedef struct {
    const char *name;
    const sim_argument *arguments; /* the explicit ones, in order; the machine itself fills the hidden ones */
    uint32_t argument_count;
    uint32_t explicit_bytes; /* the end of the last explicit argument */
    uint32_t kernarg_bytes;
    uint32_t lds_bytes; /* static */
    uint32_t scratch_bytes;
    uint32_t max_group_size;
    uint32_t wave_size;
    uint32_t vgprs, sgprs;
} sim_kernel_info;

const sim_kernel_info *sim_kernel_describe(const sim_kernel *kernel);
/* How many of its waves a SIMD has slots and VGPRs for. */
uint32_t sim_waves_per_simd(const sim_kernel *kernel);

/* ---- Findings ---- */

typedef enum {
    SIM_OUT_OF_BOUNDS, /* ends the launch */
    SIM_MISSING_WAIT,  /* a register is used before a wait covers its load */
    SIM_HAZARD,        /* too few wait states */
    SIM_LDS_RACE,
    SIM_GARBAGE,             /* a value that nothing wrote reaches memory, an address or a branch */
    SIM_BEYOND_DESCRIPTOR,   /* registers, LDS or scratch */
    SIM_UNKNOWN_INSTRUCTION, /* ends the launch */
    SIM_TRAP,                /* s_trap, or a deadlock; ends the launch */
    SIM_FINDING_KIND_COUNT
} sim_finding_kind;

/* Each instruction is reported once for each kind, in the life of its module. */
typedef struct {
    sim_finding_kind kind;
    const char *kernel;
    uint64_t address; /* of the instruction, as llvm-objdump prints it */
    const char *instruction;
    uint32_t group[3];
    uint32_t wave;
    int32_t lane; /* -1 where the whole wave is at fault */
    const char *detail;
} sim_finding;

/* "out-of-bounds", "missing-wait", "hazard", "lds-race", "garbage", "beyond-descriptor", ... */
const char *sim_finding_kind_name(sim_finding_kind kind);
void sim_finding_print(const sim_finding *finding, FILE *stream);

/* ---- Launches ---- */

typedef struct {
    uint64_t base;
    uint64_t bytes;
} sim_allocation;

typedef struct {
    /* Gives the allocation that holds `address`, if kernels may touch it. Answers are kept until the launch ends. */
    bool (*find_allocation)(void *context, uint64_t address, sim_allocation *allocation);
    void (*report)(void *context, const sim_finding *finding);
    void *context;
} sim_host;

typedef struct {
    uint32_t grid[3];  /* in work-items, as in an HSA packet; a last workgroup may be partial */
    uint32_t group[3]; /* in work-items */
    uint32_t dynamic_lds_bytes;
    const void *arguments; /* the explicit ones, laid out as in the kernarg segment */
    size_t argument_bytes;
    uint64_t instruction_limit; /* for one wave, past which it counts as deadlocked; 0 for none */
    bool is_lockstep;           /* a workgroup's waves take turns after every instruction */
    bool is_cooperative;        /* all workgroups are resident, however many, and may wait for one another */
} sim_launch;

typedef enum {
    SIM_RAN,     /* to its end, with or without findings */
    SIM_FAULTED, /* a finding ended it */
    SIM_REFUSED  /* not started, for the reason in `error`: hardware would reject it, or the host is out of memory */
} sim_run_status;

/* Whether hardware would accept the launch's shape, LDS and registers. sim_run checks this too. */
bool sim_launch_fits(const sim_kernel *kernel, const sim_launch *launch, sim_error *error);

/* Runs every workgroup, on the calling thread. */
sim_run_status sim_run(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, sim_error *error);

/* ---- The cycle model ---- */

/* Why a wave could not issue. */
typedef enum {
    SIM_STALL_VECTOR_MEMORY,
    SIM_STALL_LDS,
    SIM_STALL_SCALAR_MEMORY,
    SIM_STALL_BARRIER,
    SIM_STALL_MATRIX_PIPE,
    SIM_STALL_VECTOR_PIPE,
    SIM_STALL_DEPENDENCY,
    SIM_STALL_COUNT
} sim_stall;

typedef struct {
    const char *kernel;
    double seconds; /* of the whole launch */
    uint64_t groups;
    uint32_t groups_per_unit; /* resident together */
    double flops;             /* of the matrix, dot and fused multiply-add instructions issued */
    double memory_bytes;      /* asked of the L2 cache */
    double matrix_use, vector_use, lds_use, memory_use; /* the busy share of each, from 0 to 1 */
    double lds_conflict_share;                          /* of the LDS's busy cycles */
    double stalls[SIM_STALL_COUNT];                     /* shares of the waves' time */
} sim_profile;

/* Estimates the whole launch by running a few of its workgroups, so the launch's results are incomplete. To have
 * both, call sim_run after it with `keep_memory` set here: the sampled workgroups' stores are then dropped.
 * A cooperative launch cannot run in part, so this runs all of it, with its stores, and sim_run must not follow. */
sim_run_status sim_estimate(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, bool keep_memory,
                            sim_profile *profile, sim_error *error);

/* One line of `key=value` words. */
void sim_profile_print(const sim_profile *profile, FILE *stream);

#endif
