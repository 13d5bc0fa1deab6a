/* Kernels that ask the same of their operands, laid out so that the selector prices one in each SIMD lane. */
#ifndef CROC_KERNEL_VECTOR_H
#define CROC_KERNEL_VECTOR_H

#include "catalog.h"
#include "correction_format.h"

/* Every version of such a function does the same arithmetic in the same order, so all hosts choose alike.
 * ThreadSanitizer cannot run the resolver that picks one. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define CROC_SIMD __attribute__((target_clones("avx2", "default")))
#else
#define CROC_SIMD
#endif

/* For the parts of such a function, which must be compiled with it. */
#define CROC_INLINE static inline __attribute__((always_inline))

enum { CROC_LANES = 8 };

typedef struct {
    float of[CROC_TERM_COUNT][CROC_LANES];
} croc_term_lanes;

/* Spare lanes repeat the first. */
typedef struct croc_kernel_vector {
    uint32_t layout, count;
    const croc_kernel *strictest; /* the one with the least max_stride */
    uint32_t kernels[CROC_LANES]; /* each counts from 1 */
    float tile_m[CROC_LANES], tile_n[CROC_LANES], tile_k[CROC_LANES];
    float cluster[CROC_LANES], reach_percent[CROC_LANES], resident[CROC_LANES];
    float step_cycles[CROC_LANES], latency_cycles[CROC_LANES], tile_cycles[CROC_LANES];

    const croc_shared_weights *network; /* NULL without corrections */
    croc_term_lanes *output_layer;      /* the kernels' own weights */
} croc_kernel_vector;

/* Apart from their limits on strides. */
static inline bool croc_kernels_need_alike(const croc_kernel *a, const croc_kernel *b) {
    return a->type == b->type && a->layout == b->layout && a->traits.alignment == b->traits.alignment &&
           !a->traits.box_a == !b->traits.box_a && a->traits.capabilities == b->traits.capabilities;
}

/* Makes the catalog's vectors anew, as selection needs after any change to its kernels. Fails for lack of memory. */
bool croc_catalog_vectorize(croc_catalog *catalog);

void croc_catalog_free_vectors(croc_catalog *catalog);

#endif
