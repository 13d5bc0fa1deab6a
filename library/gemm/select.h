/* Chooses a kernel for a shape, and what must happen around it. */
#ifndef CROC_SELECT_H
#define CROC_SELECT_H

#include "catalog.h"
#include "shape.h"

/* Whatever has no bytes is not needed. */
typedef struct {
    uint32_t kernel;              /* counts from 1; 0 where nothing serves */
    uint32_t splits, k_per_split; /* split-K */
    croc_padding packs[2];        /* copies of A and B in the kernel's type, layout and alignment */
    croc_padding partials;        /* the kernel's accumulators, which croc_map then reduces into D */
    float cycles;
    const croc_tuned *row; /* that named the kernel, or NULL */
} croc_plan;

/* The kernel whose full waves go through the problem fastest, and what they take. */
typedef struct {
    uint32_t kernel; /* 0 if none leaves a partial wave after full ones */
    float cycles, share;
} croc_bulk;

/* The plan that should be fastest, within what the shape demands. `bulk` may be NULL. */
croc_plan croc_select(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, croc_bulk *bulk);

struct croc_workload;

/* What the cost model prices the shape's demanded kernel by. Returns false if that cannot serve. */
bool croc_workload_of(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, struct croc_workload *work);

/* The type of the generated kernels for two 8-bit floats. bf16 holds each exactly, and so stands in for a pair that has
 * none of its own. */
croc_type croc_fp8_kernel_type(const croc_catalog *catalog, croc_type a, croc_type b);

/* Whether the kernel multiplies A and B of these types in these modes, be it after repacking. */
bool croc_kernel_takes(const croc_catalog *catalog, const croc_kernel *kernel, croc_type a, croc_type b,
                       bool allows_xf32, uint32_t modes);

/* Whether A and B lie in memory as the layout says. */
bool croc_has_layout(const croc_shape *shape, uint32_t layout);

static inline bool croc_is_transposed(uint32_t layout, size_t operand) {
    return layout >> (1 - operand) & 1;
}

/* How many work items get a compute unit, or a cluster of them, to themselves. */
static inline uint64_t croc_slots(const croc_kernel_traits *traits, uint32_t units) {
    return croc_max((uint64_t)units * traits->reach_percent / 100 / traits->cluster, 1);
}

/* What the kernel reads for an operand that is rounded to this type. xf32 lies in memory as f32. */
static inline croc_type croc_stored_type(const croc_kernel *kernel, croc_type rounding) {
    return kernel->traits.capabilities & CROC_MIXES ? rounding : kernel->type == CROC_XF32 ? CROC_F32 : kernel->type;
}

#endif
