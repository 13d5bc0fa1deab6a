/* GEMM's elementwise kernels: croc_map is the split-K reduction, and croc_copy and croc_pack repack A or B. */
#ifndef CROC_KERNEL_MATRIX_H
#define CROC_KERNEL_MATRIX_H

#include "item.h"

typedef struct {
    uint32_t chunk, column, team;
} lane;

INLINE lane locate_lane(const croc_portable_args *all, item work) {
    uint32_t team_size = CROC_PORTABLE_THREADS >> all->team_bits;
    uint32_t place = thread_id() & (team_size - 1);
    return (lane){(work.tile_row << all->row_bits) + (place & ((1U << all->row_bits) - 1)),
                  work.tile_column * (team_size >> all->row_bits) + (place >> all->row_bits),
                  (thread_id() << all->team_bits) / CROC_PORTABLE_THREADS};
}

INLINE void add_chunk(chunk *total, chunk more) {
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        total->at[i] = add(total->at[i], more.at[i]);
    }
}

/* The first element stands in for those past `count`. */
INLINE chunk load_short(uint64_t address, uint32_t count) {
    chunk loaded;
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        loaded.at[i] = ((GLOBAL const acc_t *)address)[i < count ? i : 0];
    }
    return loaded;
}

KERNEL croc_map(const croc_portable_args all) {
    SHARED_STORAGE chunk team_totals[CROC_PORTABLE_THREADS];
    grid_dependency_sync();
    const croc_gemm_args *args = &all.common;
    item work = locate(args);
    lane mine = locate_lane(&all, work);
    uint32_t row = mine.chunk * RUN;
    uint32_t teams = 1U << all.team_bits;
    bool is_inside = row < args->m && mine.column < args->n;

    chunk total = {0};
    uint64_t address = origin(&args->a, false, work.batch) + distance(&args->a, row, mine.column);
    if (is_inside && row + RUN > args->m) {
        /* Nothing wrote the padding below a column, and a memory checker would report a read of it. */
#pragma unroll 4
        for (uint32_t part = mine.team; part < all.parts; part += teams) {
            add_chunk(&total, load_short(address + part * (uint64_t)args->split_stride, args->m - row));
        }
    } else if (is_inside) {
#pragma unroll 4
        for (uint32_t part = mine.team; part < all.parts; part += teams) {
            add_chunk(&total, *(GLOBAL const chunk *)(address + part * (uint64_t)args->split_stride));
        }
    }
    if (teams > 1) {
        team_totals[thread_id()] = total;
        barrier();
    }
    if (is_inside && mine.team == 0) {
        for (uint32_t team = 1; team < teams; team++) {
            add_chunk(&total, team_totals[thread_id() + team * (CROC_PORTABLE_THREADS >> all.team_bits)]);
        }
        output out = open_output(args, work);
        epilogue(&all, &out, row, mine.column, total.at);
    }
}

enum { WORDS = CROC_CHUNK_BYTES / 4 };

typedef struct {
    _Alignas(CROC_CHUNK_BYTES) uint32_t at[WORDS];
} words;

/* The chunk at any address, from the aligned words around it. */
INLINE words load_shifted(uint64_t address) {
    GLOBAL const uint32_t *aligned = (GLOBAL const uint32_t *)(address / 4 * 4);
    words bits;
#pragma unroll
    for (uint32_t i = 0; i < WORDS; i++) {
        bits.at[i] = (uint32_t)(((uint64_t)aligned[i + 1] << 32 | aligned[i]) >> address % 4 * 8);
    }
    return bits;
}

/* Each load has its own branch: in one long run, clang lets a load overwrite an address that an XNACK replay needs. */
INLINE words load_bytes(uint64_t address, uint64_t count) {
    uint32_t bytes[CROC_CHUNK_BYTES] = {0};
#pragma unroll
    for (uint32_t i = 0; i < CROC_CHUNK_BYTES; i++) {
        if (i < count) {
            bytes[i] = ((GLOBAL const uint8_t *)address)[i];
        }
    }
    words bits = {0};
#pragma unroll
    for (uint32_t i = 0; i < CROC_CHUNK_BYTES; i++) {
        bits.at[i / 4] |= bytes[i] << i % 4 * 8;
    }
    return bits;
}

KERNEL croc_copy(const croc_portable_args all) {
    grid_dependency_sync();
    const croc_gemm_args *args = &all.common;
    item work = locate(args);
    lane mine = locate_lane(&all, work);
    uint64_t first = (uint64_t)mine.chunk * CROC_CHUNK_BYTES;
    uint64_t length = (uint64_t)args->m * bytes_of(all.a_type);
    if (first >= length || mine.column >= args->n || is_zero(read_alpha(args))) {
        return;
    }
    uint64_t from =
        origin(&args->a, has(args, CROC_GEMM_A_IS_ARRAY), work.batch) + distance(&args->a, 0, mine.column) + first;
    bool words_stay_in_column = (first > 0 || from % 4 == 0) && length - first >= CROC_CHUNK_BYTES + 4;
    *(GLOBAL words *)(origin(&args->d, false, work.batch) + distance(&args->d, 0, mine.column) + first) =
        words_stay_in_column ? load_shifted(from) : load_bytes(from, length - first);
}

enum { PACK_COLUMNS = CROC_PORTABLE_THREADS / CROC_PACK_TILE, PACK_LOADS = CROC_PACK_TILE / PACK_COLUMNS };

/* Threads read along A's shorter stride, and write down D's columns. */
KERNEL croc_pack(const croc_portable_args all) {
    SHARED_STORAGE stored pack_tile[CROC_PACK_TILE][CROC_PACK_TILE + 1];
    grid_dependency_sync();
    const croc_gemm_args *args = &all.common;
    if (is_zero(read_alpha(args))) {
        return;
    }
    item work = locate(args);
    uint32_t top = work.tile_row * CROC_PACK_TILE;
    uint32_t left = work.tile_column * CROC_PACK_TILE;
    uint32_t fast = thread_id() % CROC_PACK_TILE;
    uint32_t slow = thread_id() / CROC_PACK_TILE;
    bool across = magnitude_of(args->a.column_stride) < magnitude_of(args->a.row_stride);

    uint64_t from = origin(&args->a, has(args, CROC_GEMM_A_IS_ARRAY), work.batch);
    stored elements[PACK_LOADS] = {0};
#pragma unroll
    for (uint32_t i = 0; i < PACK_LOADS; i++) {
        uint32_t row = top + (across ? slow + i * PACK_COLUMNS : fast);
        uint32_t column = left + (across ? fast : slow + i * PACK_COLUMNS);
        if (row < args->m && column < args->n) {
            elements[i] = load(from + distance(&args->a, row, column), all.a_type);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < PACK_LOADS; i++) {
        pack_tile[slow + i * PACK_COLUMNS][fast] = elements[i];
    }
    barrier();

    uint64_t to = origin(&args->d, false, work.batch);
#pragma unroll 1
    for (uint32_t column = slow; column < CROC_PACK_TILE; column += PACK_COLUMNS) {
        dither place = {all.rounding_mode, top + fast, left + column};
        stored element = pack_tile[across ? fast : column][across ? column : fast];
        if (all.a_type != all.output_type) {
            element = encode(decode_rounded(element, all.a_type, all.a_rounding, place), all.output_type, place);
        }
        if (place.row < args->m && place.column < args->n) {
            store(to + distance(&args->d, place.row, place.column), all.output_type, element);
        }
    }
}

#endif
