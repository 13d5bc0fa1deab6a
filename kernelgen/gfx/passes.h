/* What happens to a finished instruction list. */
#ifndef KERNELGEN_GFX_PASSES_H
#define KERNELGEN_GFX_PASSES_H

#include "plan.h"
#include "program.h"

/* Makes each instruction wait for the memory results that it touches, and each barrier for the LDS traffic before it.
 */
void insert_waits(program *code);

/* Spaces out the pairs of instructions that the hardware does not interlock. */
void resolve_hazards(program *code);

/* Bit numbers in instruction.remedies. */
typedef enum {
    REMEDY_SOURCES_READ,
    REMEDY_SCALAR_FILLER,
    REMEDY_STORES_DONE,
    REMEDY_SALU_WRITTEN,
    REMEDY_VALU_SGPR_WRITTEN,
    REMEDY_VALU_VCC_WRITTEN,
    REMEDY_COUNT,
    REMEDY_NOPS = REMEDY_COUNT
} remedy;

extern const char *const remedy_instructions[REMEDY_COUNT];

/* What a wave takes of a SIMD's vector registers, before rounding to blocks. */
uint32_t vector_registers(const program *code);

void estimate_traits(const plan *shape, const program *code, croc_kernel_traits *traits);

/* What a module's metadata repeats of a kernel. */
typedef struct {
    const char *name;
    uint32_t threads, lds_bytes, sgprs, vgprs, agprs;
} kernel_summary;

void print_module_head(FILE *out, const chip *target);
kernel_summary print_kernel(FILE *out, const plan *shape, const program *code);
void print_module_foot(FILE *out, const chip *target, const kernel_summary *kernels, size_t count);

#endif
