#include "kernel_vector.h"

#include <stdlib.h>

static const croc_shared_weights *network_of(const croc_catalog *catalog, const croc_kernel *kernel) {
    const croc_kernel_traits *traits = &kernel->traits;
    return traits->own_weights ? (const croc_shared_weights *)&catalog->weights[traits->shared_weights - 1] : NULL;
}

static bool has_lane_for(const croc_catalog *catalog, const croc_kernel_vector *vector, const croc_kernel *kernel) {
    return vector->count < CROC_LANES && croc_kernels_need_alike(vector->strictest, kernel) &&
           vector->network == network_of(catalog, kernel);
}

static void set_lane(const croc_catalog *catalog, croc_kernel_vector *vector, uint32_t lane, uint32_t index) {
    const croc_kernel_traits *traits = &catalog->kernels[index - 1].traits;
    vector->kernels[lane] = index;
    vector->tile_m[lane] = (float)traits->tile_m;
    vector->tile_n[lane] = (float)traits->tile_n;
    vector->tile_k[lane] = (float)traits->tile_k;
    vector->cluster[lane] = (float)traits->cluster;
    vector->reach_percent[lane] = (float)traits->reach_percent;
    vector->resident[lane] = (float)traits->resident;
    vector->step_cycles[lane] = (float)traits->step_cycles;
    vector->latency_cycles[lane] = (float)traits->latency_cycles;
    vector->tile_cycles[lane] = (float)traits->tile_cycles;
    for (size_t input = 0; vector->network && input <= CROC_SECOND_LAYER; input++) {
        const croc_own_weights *own = (const croc_own_weights *)&catalog->weights[traits->own_weights - 1];
        for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
            vector->output_layer[input].of[term][lane] = own->output[input][term];
        }
    }
}

/* The vectors of the kernel's type are the last so far. */
static bool add_kernel(croc_catalog *catalog, uint32_t index) {
    croc_kernel *kernel = &catalog->kernels[index - 1];
    uint32_t found = catalog->first_vectors[kernel->type];
    while (found < catalog->vector_count && !has_lane_for(catalog, &catalog->vectors[found], kernel)) {
        found++;
    }
    croc_kernel_vector *vector = &catalog->vectors[found];
    if (found >= catalog->vector_count) {
        *vector = (croc_kernel_vector){kernel->layout, .strictest = kernel, .network = network_of(catalog, kernel)};
        catalog->vector_count++;
        if (vector->network) {
            vector->output_layer =
                aligned_alloc(sizeof vector->tile_m, (CROC_SECOND_LAYER + 1) * sizeof(croc_term_lanes));
        }
    }
    if (vector->network && !vector->output_layer) {
        return false;
    }
    if (croc_max_stride(&kernel->traits) < croc_max_stride(&vector->strictest->traits)) {
        vector->strictest = kernel;
    }
    kernel->vector = found;
    kernel->lane = vector->count++;
    for (uint32_t lane = kernel->lane; lane < (kernel->lane ? kernel->lane + 1 : CROC_LANES); lane++) {
        set_lane(catalog, vector, lane, index);
    }
    return true;
}

void croc_catalog_free_vectors(croc_catalog *catalog) {
    for (; catalog->vector_count > 0; catalog->vector_count--) {
        free(catalog->vectors[catalog->vector_count - 1].output_layer);
    }
    free(catalog->vectors);
    catalog->vectors = NULL;
}

bool croc_catalog_vectorize(croc_catalog *catalog) {
    croc_catalog_free_vectors(catalog);
    catalog->vectors = calloc(catalog->count + 1, sizeof *catalog->vectors);
    bool has_room = catalog->vectors != NULL;
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        for (uint32_t i = 0; has_room && i < catalog->count; i++) {
            has_room = catalog->kernels[i].type != type || add_kernel(catalog, i + 1);
        }
        catalog->first_vectors[type + 1] = catalog->vector_count;
    }
    return has_room;
}
