/* What the generator's core asks of a back end. */
#ifndef KERNELGEN_BACKEND_H
#define KERNELGEN_BACKEND_H

#include "table_format.h"
#include "types.h"

#include <stdbool.h>
#include <stdio.h>

enum { SPEC_MAX_OPTIONS = 16, SPEC_NAME_BYTES = 160, REFUSAL_BYTES = 256 };

/* A key of a logic row that belongs to one back end. A null key ends a list. */
typedef struct {
    const char *key;
    const char *const *words; /* null-ended choices, stored as an index; NULL for a number up to `most` */
    uint32_t most;
    uint32_t preset; /* the value where a row is silent; such a value stays out of the kernel's name */
    bool is_hint;    /* for the selector alone, and so never in the name */
} spec_option;

/* The choices that make one kernel. */
typedef struct {
    char name[SPEC_NAME_BYTES];
    croc_type type;
    croc_layout layout;
    uint32_t tile_m, tile_n, tile_k;
    uint32_t waves_m, waves_n;          /* how the multiplying waves divide the tile */
    uint32_t options[SPEC_MAX_OPTIONS]; /* in the order of backend.options */
} kernel_spec;

/* A kernel that the library compiles from its own source. */
typedef struct {
    const char *module;
    char options[CROC_OPTIONS_BYTES];
    uint32_t shared_bytes;
} source_kernel;

typedef struct {
    char reason[REFUSAL_BYTES];
} refusal;

/* Records why a spec cannot be built, and returns false. */
__attribute__((format(printf, 2, 3))) bool refuse(refusal *why, const char *format, ...);

/* Paths of the programs that turn text into code objects. `ptxas` may be NULL. */
typedef struct {
    const char *llvm_mc, *lld, *ptxas;
} toolchain;

/* Runs a null-ended argument list without a shell. On failure it has said why on stderr. */
bool run_tool(const char *const *arguments);

/* Closes a file, and says on stderr if any write to it failed. */
bool close_written(FILE *file, const char *path);

typedef struct {
    bool (*serves)(const char *target);
    const spec_option *options;

    /* Otherwise a type's kernels make one module. A first call waits for its whole module, so large ones divide. */
    bool has_module_per_layout;

    /* Writes one module of commented assembly that holds `count` kernels, and fills in their traits; the logic file
     * may then overrule the band height and the cycle counts. Returns `count`, or the index of the spec that it
     * refuses. */
    size_t (*emit)(const char *target, const kernel_spec *specs, size_t count, FILE *out, croc_kernel_traits *traits,
                   refusal *why);

    /* The ending of a module's file name, with its dot. */
    const char *(*suffix)(const toolchain *tools);

    /* Turns the text at `source` into the module at `module`. Temporary files go beside `source`, in a folder
     * that the core removes. */
    bool (*assemble)(const char *target, const toolchain *tools, const char *source, const char *module);

    /* A back end that writes no code has this in place of the three above. */
    bool (*configure)(const kernel_spec *spec, croc_kernel_traits *traits, source_kernel *source, refusal *why);
} backend;

extern const backend gfx_backend;
extern const backend opencl_backend;
extern const backend ptx_backend;

#endif
