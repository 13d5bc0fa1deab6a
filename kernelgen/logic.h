/* Reads a logic file: the kernels that one family of chips gets. */
#ifndef KERNELGEN_LOGIC_H
#define KERNELGEN_LOGIC_H

#include "backend.h"
#include "version1.h"

enum {
    LOGIC_VERSION = 1,
    LOGIC_MAX_BYTES = 256 * 1024,
    LOGIC_MAX_KERNELS = 4096,
    LOGIC_MAX_EXACT_ROWS = 4096,
    LOGIC_MAX_EXACT_BYTES = 1024 * 1024 /* and of a file of corrections */
};

typedef struct {
    kernel_spec spec;
    size_t line;
    croc_kernel_traits stated; /* what the row overrules; 0 where it is silent */
    retired_kernel_costs retired;
    uint32_t shared_weights, own_weights;
} logic_kernel;

typedef struct {
    const char *path;
    const char *target;
    const backend *backend;
    const char *source;
    croc_machine machine;
    logic_kernel *kernels;
    size_t kernel_count;
    croc_tuned *exact;
    size_t exact_count;
    int16_t *weights;
    size_t weight_count;
    uint32_t corrections_version; /* 0 without them */

    retired_machine_costs retired;
    const char *retired_key; /* the first in the file, or NULL */
    size_t retired_line;
} logic;

/* Keeps the rows that apply to `target`. On failure it has printed the file, line and reason. */
bool logic_read(const char *path, const char *target, logic *out);

/* Adds the exact rows of a file that rocblas-gemm-tune wrote. */
bool logic_read_exact(const char *path, logic *out);

/* Adds the corrections of a file that crocblas-calibrate wrote. */
bool logic_read_corrections(const char *path, logic *out);

/* Says so if the files hold costs or corrections that only a migration can carry over, and leaves those out. */
void logic_drop_unmigrated(logic *file, const char *corrections_path);

void logic_free(logic *file);

void logic_overrule(const logic_kernel *kernel, croc_kernel_traits *traits);

#endif
