/* The passes over a finished instruction list. */
#ifndef KERNELGEN_GFX_PASSES_H
#define KERNELGEN_GFX_PASSES_H

#include "plan.h"
#include "program.h"

/* Inserts s_waitcnt before each use of a load's result, and before a barrier for the LDS accesses in flight.
 */
void insert_waits(program *code);

/* Inserts s_nop, or another workaround, between instructions that the hardware does not interlock. */
void resolve_hazards(program *code);

/* Bit numbers in instruction.remedies. */
typedef enum {
    WORKAROUND_SOURCES_READ,
    WORKAROUND_SCALAR_FILLER,
    WORKAROUND_STORES_DONE,
    WORKAROUND_VGPRS_WRITTEN,
    WORKAROUND_SALU_WRITTEN,
    WORKAROUND_VALU_SGPR_WRITTEN,
    WORKAROUND_VALU_VCC_WRITTEN,
    WORKAROUND_COUNT,
    WORKAROUND_NOPS = WORKAROUND_COUNT
} workaround;

extern const char *const workaround_instructions[WORKAROUND_COUNT];

/* What a wave takes of a SIMD's vector registers, before rounding to blocks. */
uint32_t vector_registers(const program *code);

void estimate_traits(const plan *shape, const program *code, croc_kernel_traits *traits);

/* What a module's metadata repeats of a kernel. */
typedef struct {
    const char *name;
    uint32_t threads, lds_bytes, sgprs, vgprs, agprs, argument_bytes;
} kernel_summary;

void print_module_head(FILE *out, const chip *target);
kernel_summary print_kernel(FILE *out, const plan *shape, const program *code);
void print_module_foot(FILE *out, const chip *target, const kernel_summary *kernels, size_t count);

#endif
