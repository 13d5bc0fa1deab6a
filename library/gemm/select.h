/* Chooses a kernel for a shape, and what must happen around it. */
#ifndef CROC_SELECT_H
#define CROC_SELECT_H

#include "catalog.h"
#include "shape.h"

/* Whatever has no bytes is not needed. */
typedef struct {
    uint32_t kernel; /* counts from 1; 0 where nothing serves */
    uint32_t splits, k_per_split;
    croc_padding packs[2]; /* copies of A and B in the kernel's type, layout and alignment */
    croc_padding partials; /* the kernel's wide output, which croc_map then adds up into D */
    double cycles;
    const croc_tuned *row; /* that named the kernel, or NULL */
} croc_plan;

/* The plan that the cost model takes to be fastest, within what the shape demands. */
croc_plan croc_select_by_model(const croc_catalog *catalog, uint32_t units, const croc_shape *shape);

/* The same with the table's corrections, if it has any, which take several times as long. */
croc_plan croc_select(const croc_catalog *catalog, uint32_t units, const croc_shape *shape);

/* Whether the kernel multiplies factors of these types, be it after repacking. */
bool croc_kernel_takes(const croc_catalog *catalog, const croc_kernel *kernel, croc_type a, croc_type b,
                       bool allows_xf32);

/* Whether the factors lie in memory as the layout says. */
bool croc_has_layout(const croc_shape *shape, uint32_t layout);

static inline bool croc_is_transposed(const croc_kernel *kernel, size_t factor) {
    return kernel->layout >> (1 - factor) & 1;
}

/* How many work items get a compute unit, or a cluster of them, to themselves. Clusters of more than two reach 120 of
 * an H100's 132 units, by cuOccupancyMaxActiveClusters. */
static inline uint64_t croc_places(const croc_kernel_traits *traits, uint32_t units) {
    return croc_max((traits->cluster > 2 ? units - units / 11 : units) / traits->cluster, 1);
}

/* xf32 lies in memory as f32. */
static inline croc_type croc_stored_type(const croc_kernel *kernel) {
    return kernel->type == CROC_XF32 ? CROC_F32 : kernel->type;
}

#endif
