/* How the threads of a workgroup share a span of a vector. */
#ifndef CROC_SPAN_H
#define CROC_SPAN_H

#include "access.h"
#include "level1_args.h"

enum { SPAN = CROC_SPAN_BYTES / sizeof(acc_t), SPAN_CHUNKS = SPAN / RUN / THREADS };

typedef struct {
    uint64_t start;
    int64_t stride;
    uint32_t type;
} vector;

INLINE vector open_vector(const croc_view *view, int64_t batch) {
    return (vector){start_of(view, batch), view->at.row_stride, view->type};
}

INLINE uint64_t address_in(vector v, int64_t i) {
    return v.start + (uint64_t)i * (uint64_t)v.stride;
}

INLINE bool takes_chunks(vector v) {
    return v.stride == element_bytes(v.type) && (v.start & (element_bytes(v.type) * RUN - 1)) == 0;
}

/* Where a thread's chunk starts, in the span that starts at `first`. */
INLINE int64_t chunk_at(int64_t first, uint32_t number) {
    return first + (int64_t)(number * THREADS + thread_id()) * RUN;
}

/* The branch is outside the loads, so that all are in flight at once. */
INLINE void read_span(vector v, int64_t first, chunk chunks[SPAN_CHUNKS]) {
    if (v.type == ACC_TYPE) {
#pragma unroll
        for (uint32_t i = 0; i < SPAN_CHUNKS; i++) {
            chunks[i] = read_chunk(v.start + (uint64_t)chunk_at(first, i) * sizeof(acc_t), ACC_TYPE);
        }
    } else {
#pragma unroll
        for (uint32_t i = 0; i < SPAN_CHUNKS; i++) {
            chunks[i] = read_chunk(v.start + (uint64_t)chunk_at(first, i) * sizeof(narrow), v.type);
        }
    }
}

#endif
