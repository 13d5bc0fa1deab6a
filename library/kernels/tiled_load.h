/* The tiled GEMM's global loads, which go through registers to shared memory. A line is a run of contiguous elements: a
 * column, or a row of a transposed operand. Each thread takes a packet of RUN elements from every few lines. */
#ifndef CROC_TILED_LOAD_H
#define CROC_TILED_LOAD_H

#include "tiled_shape.h"

/* A vector, since NVIDIA's compiler loads a struct in pieces. Its parts are whole registers, since taking one apart
 * would wait for the load. */
#if IS_HALF
typedef uint2 packet;
#elif defined(ACC_f32)
typedef uint4 packet;
#elif defined(ACC_c32)
typedef float4 packet;
#else
typedef double2 packet;
#endif

#if IS_HALF
typedef uint16_t input;
#else
typedef stored input;
#endif

typedef union {
    packet whole;
    input at[RUN];
} open_packet;

/* Only the accumulator type f32 looks at the type. */
enum { INPUT_TYPE = IS_HALF ? CROC_F16 : CROC_F32, INPUT_BYTES = sizeof(input) };

enum {
    PACKETS_A = (TILE_M * TILE_K / RUN + THREADS - 1) / THREADS,
    PACKETS_B = (TILE_N * TILE_K / RUN + THREADS - 1) / THREADS,
    MOST_PACKETS = PACKETS_A > PACKETS_B ? PACKETS_A : PACKETS_B
};

/* Of A, or of B transposed. It is constant, and so folds into the code. */
typedef struct {
    uint32_t width, pitch, packets;
    bool is_k_major;
} operand_shape;

typedef struct {
    uint64_t address, line_stride;
    uint32_t width; /* of the tile's part that lies inside the matrix */
    bool is_aligned, is_conjugate;
    packet packets[MOST_PACKETS];
} loader;

INLINE uint32_t threads_per_line(operand_shape shape) {
    return (shape.is_k_major ? TILE_K : shape.width) / RUN;
}

INLINE uint32_t line_of(operand_shape shape, uint32_t packet_number) {
    return thread_id() / threads_per_line(shape) + packet_number * (THREADS / threads_per_line(shape));
}

INLINE uint32_t place_in_line(operand_shape shape) {
    return thread_id() % threads_per_line(shape) * RUN;
}

/* The tile starts at `first` of the matrix's `extent` rows or columns. */
INLINE void start_loader(loader *from, operand_shape shape, uint64_t start, uint32_t first, uint32_t extent,
                         uint32_t first_k) {
    uint32_t line = (shape.is_k_major ? first : first_k) + line_of(shape, 0);
    uint32_t place = (shape.is_k_major ? first_k : first) + place_in_line(shape);
    from->address = start + line * from->line_stride + place * (uint64_t)INPUT_BYTES;
    from->width = min(extent - first, shape.width);
    from->is_aligned = (start | from->line_stride) % sizeof(packet) == 0;
}

/* Starts the loads of the next tile, of which `depth` k exist. All bits clear is zero, and pads the edges. */
INLINE void fetch(loader *from, operand_shape shape, uint32_t depth) {
    uint32_t lines = shape.is_k_major ? from->width : depth;
    uint32_t length = shape.is_k_major ? depth : from->width;
    uint64_t load_stride = THREADS / threads_per_line(shape) * from->line_stride;
    if (from->is_aligned && place_in_line(shape) + RUN <= length) {
#pragma unroll
        for (uint32_t i = 0; i < shape.packets; i++) {
            from->packets[i] = 0;
            if (line_of(shape, i) < lines) {
                from->packets[i] = *(GLOBAL const packet *)(from->address + i * load_stride);
            }
        }
    } else {
#pragma unroll
        for (uint32_t i = 0; i < shape.packets; i++) {
            open_packet pieces = {(packet)0};
#pragma unroll
            for (uint32_t j = 0; j < RUN; j++) {
                if (line_of(shape, i) < lines && place_in_line(shape) + j < length) {
                    pieces.at[j] = ((GLOBAL const input *)(from->address + i * load_stride))[j];
                }
            }
            from->packets[i] = pieces.whole;
        }
    }
    from->address += TILE_K * (shape.is_k_major ? INPUT_BYTES : from->line_stride);
}

/* A product may take k in any order. This one avoids bank conflicts: it gives neighbouring threads of a line
 * neighbouring rows. */
INLINE uint32_t shared_row(uint32_t k) {
    return k % RUN * (TILE_K / RUN) + k / RUN;
}

INLINE void store_to_shared(const loader *from, operand_shape shape, SHARED acc_t *tile) {
    if (shape.width * TILE_K / RUN < THREADS && thread_id() >= shape.width * TILE_K / RUN) {
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < shape.packets; i++) {
        const open_packet pieces = {from->packets[i]};
        chunk values;
#pragma unroll
        for (uint32_t j = 0; j < RUN; j++) {
            acc_t value = decode(pieces.at[j], INPUT_TYPE);
            values.at[j] = from->is_conjugate ? conjugate(value) : value;
        }
        if (shape.is_k_major) {
#pragma unroll
            for (uint32_t j = 0; j < RUN; j++) {
                tile[(place_in_line(shape) / RUN + shared_row(j)) * shape.pitch + line_of(shape, i)] = values.at[j];
            }
        } else {
            *(SHARED chunk *)&tile[shared_row(line_of(shape, i)) * shape.pitch + place_in_line(shape)] = values;
        }
    }
}

#endif
