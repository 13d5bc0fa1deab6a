/* SpMV.
 *
 * CSR uses merge-path: the entries and the ends of the rows lie along one path, and each workgroup takes an equal part
 * of it. It finds its rows by a search, so nothing is kept between calls. It then goes through its entries a tile at a
 * time: the loads are coalesced, a segmented scan sums the products within each row, and a row's thread collects the
 * result. No step depends on the lengths of the rows. A fix-up kernel finishes each part's first row, which may span
 * parts. */
#ifndef CROC_SPMV_H
#define CROC_SPMV_H

#include "sparse_access.h"

enum {
    THREAD_ENTRIES = sizeof(acc_t) > sizeof(double) ? 4 : 8, /* of a tile's entries, for each thread */
    TILE = THREAD_ENTRIES * THREADS,
    WARP_ENTRIES = THREAD_ENTRIES * LANES,
    DIGIT_BITS = 8, /* of a row's number, that one round of the search finds */
    DIGITS = 32 / DIGIT_BITS,
    NO_ROW = -1
};

_Static_assert(1 << DIGIT_BITS == THREADS && (int)CROC_CARRIES_PER_GROUP == (int)WARPS,
               "a thread a digit, a warp a seam");

typedef struct {
    acc_t open_sum;      /* of the row that a later part ends */
    acc_t first_sum;     /* of what this part has of its first row */
    uint32_t first_row;  /* or NO_ROW, if this part does not end it */
    uint32_t first_part; /* that has any of that row */
} carry;

_Static_assert(sizeof(carry) <= CROC_CARRY_BYTES, "the host allocates the seams");

SHARED_STORAGE acc_t products[TILE + THREADS], warp_tails[WARPS];
SHARED_STORAGE uint32_t found_rows[DIGITS][2];

/* From its first row that is not finite, a thread leaves its rows to the end, which spares the main loop registers. */
SHARED_STORAGE uint32_t first_put_off[THREADS];

/* A byte for each entry, which is 1 where a row starts. */
SHARED_STORAGE union {
    uint8_t of_entry[THREADS][sizeof(uint64_t)];
    uint64_t of_thread[THREADS];
} heads;

/* The gaps let threads go through their own shares with no bank conflicts. */
INLINE uint32_t slot_of(uint32_t entry) {
    return entry + entry / THREAD_ENTRIES;
}

INLINE void write_row(const croc_spmv_args *args, uint32_t row, acc_t total) {
    acc_t beta = value_of(&args->beta);
    acc_t result = scale(value_of(&args->alpha), total);
    values_at(args->z)[row] = is_zero(beta) ? result : add(result, scale(beta, values_at(args->y)[row]));
}

/* A piece of a row may overflow where no sum from the row's start does. So a row that is not finite is summed again. */
INLINE acc_t sum_in_order(const croc_spmv_args *args, uint32_t row) {
    GLOBAL const uint32_t *starts = indices_at(args->a.starts) + row;
    acc_t total = from_real(0);
#pragma nounroll
    for (uint32_t entry = starts[0]; entry < starts[1] && !is_all_nan(total); entry++) {
        total = multiply_add(values_at(args->a.values)[entry], values_at(args->x)[indices_at(args->a.indices)[entry]],
                             total);
    }
    return total;
}

/* Index 0 is where a part starts, and 1 where the next does. */
typedef struct {
    uint32_t rows[2], entries[2];
} path_segment;

/* Where a row starts on the path. Rows that do not exist lie beyond every place. */
INLINE uint32_t place_of(const croc_spmv_args *args, uint32_t row) {
    uint32_t start = indices_at(args->a.starts)[min_u32(row, args->rows)];
    return (row + start) | (row > args->rows ? ~0U : 0);
}

/* Finds the last row that starts by each of two places on the path. */
INLINE path_segment merge_path_search(const croc_spmv_args *args, const uint32_t places[2]) {
    path_segment found = {0};
#pragma nounroll
    for (uint32_t digit = (31 - (uint32_t)__builtin_clz(args->rows)) / DIGIT_BITS + 1; digit-- > 0;) {
        uint32_t step = 1U << digit * DIGIT_BITS;
        uint32_t own[2];
        uint32_t next[2];
#pragma unroll
        for (uint32_t end = 0; end < 2; end++) {
            uint32_t row = found.rows[end] + thread_id() * step;
            own[end] = place_of(args, row) & (thread_id() == 0 ? 0 : ~0U);
            next[end] = place_of(args, row + step) | (thread_id() == THREADS - 1 ? ~0U : 0);
        }
#pragma unroll
        for (uint32_t end = 0; end < 2; end++) {
            /* Both bounds in one comparison, so that no load waits behind a branch. */
            if (places[end] - own[end] < next[end] - own[end]) {
                found_rows[digit][end] = found.rows[end] + thread_id() * step;
            }
        }
        barrier();
        found.rows[0] = found_rows[digit][0];
        found.rows[1] = found_rows[digit][1];
    }
    found.entries[0] = places[0] - found.rows[0];
    found.entries[1] = places[1] - found.rows[1];
    return found;
}

/* A row's entries within the part. A thread has every THREADS-th row, and after its last, `first` is NO_ROW. */
typedef struct {
    uint32_t row, first, end;
} row_span;

INLINE row_span span_of(const croc_spmv_args *args, const path_segment *part, uint32_t row) {
    if (row > part->rows[1] || row >= args->rows) {
        return (row_span){row, (uint32_t)NO_ROW, (uint32_t)NO_ROW};
    }
    GLOBAL const uint32_t *starts = indices_at(args->a.starts) + row;
    return (row_span){row, max_u32(starts[0], part->entries[0]), min_u32(starts[1], part->entries[1])};
}

typedef struct {
    uint32_t columns[THREAD_ENTRIES];
    acc_t values[THREAD_ENTRIES];
} tile_entries;

/* Past the part's end its last entry repeats, and no row collects it. */
INLINE void load_tile(const croc_sparse_arrays *a, uint32_t tile, uint32_t end, tile_entries *loaded) {
#pragma unroll
    for (uint32_t i = 0; i < THREAD_ENTRIES; i++) {
        uint32_t entry = min_u32(tile + i * THREADS + thread_id(), end - 1);
        loaded->columns[i] = stream_index(indices_at(a->indices) + entry);
        loaded->values[i] = stream_value(values_at(a->values) + entry);
    }
}

/* The rows are marked while the vector's elements are on their way. */
INLINE void share_products(const croc_spmv_args *args, const path_segment *part, uint32_t tile, row_span span,
                           const tile_entries *loaded) {
    acc_t elements[THREAD_ENTRIES];
#pragma unroll
    for (uint32_t i = 0; i < THREAD_ENTRIES; i++) {
        elements[i] = values_at(args->x)[loaded->columns[i]];
    }
    for (; span.first < tile + TILE; span = span_of(args, part, span.row + THREADS)) {
        if (span.first >= tile && span.first < span.end) {
            heads.of_entry[(span.first - tile) / THREAD_ENTRIES][(span.first - tile) % THREAD_ENTRIES] = 1;
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < THREAD_ENTRIES; i++) {
        products[slot_of(thread_id()) + slot_of(i * THREADS)] = multiply(loaded->values[i], elements[i]);
    }
}

/* Each product becomes the sum of its row so far, within its warp's entries. */
INLINE void scan_products(void) {
    SHARED acc_t *own = &products[slot_of(thread_id() * THREAD_ENTRIES)];
    uint64_t own_heads = heads.of_thread[thread_id()];
    heads.of_thread[thread_id()] = 0;
    acc_t terms[THREAD_ENTRIES];
    acc_t tail = from_real(0);
#pragma unroll
    for (uint32_t i = 0; i < THREAD_ENTRIES; i++) {
        terms[i] = own[i];
        tail = own_heads >> 8 * i & 1 ? terms[i] : add(tail, terms[i]);
    }
    /* Blocks of lanes double. `tail` follows the block's last head, and `running` leads up to this thread. A head is
     * known by its thread's number plus 1, since flags would be compiled to branches. */
    acc_t running = from_real(0);
    uint32_t last_head = own_heads ? thread_id() + 1 : 0;
    uint32_t earlier_head = 0;
#pragma unroll
    for (uint32_t mask = 1; mask < LANES; mask *= 2) {
        acc_t other_tail = shuffle_xor(tail, mask);
        uint32_t other_head = shuffle_xor_word(last_head, mask);
        bool is_later = thread_id() & mask;
        running = is_later && !earlier_head ? add(other_tail, running) : running;
        earlier_head = is_later ? max_u32(earlier_head, other_head) : earlier_head;
        last_head = max_u32(last_head, other_head);
        acc_t later_tail = is_later ? tail : other_tail;
        tail = last_head > ((thread_id() | mask) & ~(mask - 1)) ? later_tail : add(tail, other_tail);
    }
    if (thread_id() % LANES == 0) {
        warp_tails[thread_id() / LANES] = tail;
    }
#pragma unroll
    for (uint32_t i = 0; i < THREAD_ENTRIES; i++) {
        running = own_heads >> 8 * i & 1 ? terms[i] : add(running, terms[i]);
        own[i] = running;
    }
}

/* Adds what the tile has of a row. */
INLINE acc_t collect(acc_t total, const row_span *span, uint32_t tile) {
    uint32_t first = max_u32(span->first, tile);
    uint32_t end = min_u32(span->end, tile + TILE);
    if (first >= end) {
        return total;
    }
    uint32_t last = end - 1 - tile;
#pragma nounroll
    for (uint32_t warp = (first - tile) / WARP_ENTRIES; warp < last / WARP_ENTRIES; warp++) {
        total = add(total, warp_tails[warp]);
    }
    return add(total, products[slot_of(last)]);
}

INLINE row_span close_row(const croc_spmv_args *args, const path_segment *part, GLOBAL carry *own, uint32_t row,
                          acc_t total) {
    const row_span next = span_of(args, part, row + THREADS);
    bool is_open = row == part->rows[1], is_shared = is_open || (row == part->rows[0] && args->parts > 1);
    if (!is_finite(total) && !is_shared) {
        first_put_off[thread_id()] = min_u32(first_put_off[thread_id()], row);
    }
    if (is_shared) {
        *(is_open ? &own->open_sum : &own->first_sum) = total;
    } else if (row < first_put_off[thread_id()]) {
        write_row(args, row, total);
    }
    return next;
}

KERNEL croc_csr_spmv(const croc_spmv_args args) {
    uint32_t index = (uint32_t)begin(&args.grid).item;
    heads.of_thread[thread_id()] = 0;
    first_put_off[thread_id()] = (uint32_t)NO_ROW;
    uint32_t length = args.rows + indices_at(args.a.starts)[args.rows];
    uint32_t quota = length / args.parts + 1;
    uint32_t place = (uint64_t)index * quota < length ? index * quota : length;
    const path_segment part =
        merge_path_search(&args, (const uint32_t[]){place, place + min_u32(quota, length - place)});

    uint32_t tile = part.entries[0] / LANES * LANES;
    tile_entries loaded = {0};
    if (tile < part.entries[1]) {
        load_tile(&args.a, tile, part.entries[1], &loaded);
    }
    row_span span = span_of(&args, &part, part.rows[0] + thread_id());
    GLOBAL carry *own = (GLOBAL carry *)args.carries + index;
    if (thread_id() == 0 && args.parts > 1) {
        bool ends_row = part.rows[0] < part.rows[1];
        own->first_row = ends_row ? part.rows[0] : (uint32_t)NO_ROW;
        own->first_part = ends_row ? place_of(&args, part.rows[0]) / quota : index;
    }
    acc_t total = from_real(0);
    for (; tile < part.entries[1]; tile += TILE) {
        share_products(&args, &part, tile, span, &loaded);
        if (tile + TILE < part.entries[1]) {
            load_tile(&args.a, tile + TILE, part.entries[1], &loaded);
        }
        barrier();
        scan_products();
        barrier();
        for (total = collect(total, &span, tile); span.end <= tile + TILE; total = collect(from_real(0), &span, tile)) {
            span = close_row(&args, &part, own, span.row, total);
        }
        barrier();
    }
    /* A part with no entries still has rows. */
    while (span.first != (uint32_t)NO_ROW) {
        span = close_row(&args, &part, own, span.row, from_real(0));
    }
    for (uint32_t row = first_put_off[thread_id()]; row < part.rows[1]; row += THREADS) {
        write_row(&args, row, sum_in_order(&args, row));
    }
}

KERNEL croc_csr_fixup(const croc_spmv_args args) {
    uint32_t index = (uint32_t)begin(&args.grid).item * WARPS + thread_id() / LANES;
    GLOBAL const carry *carries = (GLOBAL const carry *)args.carries;
    uint32_t first_part = index < args.parts ? carries[index].first_part : index;
    uint32_t row = index < args.parts ? carries[index].first_row : (uint32_t)NO_ROW;
    bool leads = thread_id() % LANES == 0 && row != (uint32_t)NO_ROW;
    acc_t total = load_if(leads, &carries[index].first_sum);
    for (uint32_t earlier = first_part + thread_id() % LANES; earlier < index; earlier += LANES) {
        total = add(total, carries[earlier].open_sum);
    }
    total = warp_sum(total);
    if (leads) {
        write_row(&args, row, is_finite(total) ? total : sum_in_order(&args, row));
    }
}

/* Zeros are passed over, since padding would carry a NaN in x's first element to other rows. */
KERNEL croc_sellp_spmv(const croc_spmv_args args) {
    uint32_t row = (uint32_t)begin(&args.grid).item * THREADS + thread_id();
    if (row >= args.rows) {
        return;
    }
    GLOBAL const uint32_t *starts = indices_at(args.a.starts) + row / args.slice_rows;
    uint32_t end = starts[1];
    acc_t total = from_real(0);
#pragma unroll 4
    for (uint32_t entry = starts[0] + row % args.slice_rows; entry < end; entry += args.slice_rows) {
        acc_t value = values_at(args.a.values)[entry];
        acc_t element = values_at(args.x)[indices_at(args.a.indices)[entry]];
        total = is_zero(value) ? total : multiply_add(value, element, total);
    }
    write_row(&args, row, total);
}

/* z = alpha * x + beta * y, where x has the rows' sums, or is missing if they are not needed. */
KERNEL croc_spmv_epilogue(const croc_spmv_args args) {
    uint32_t row = (uint32_t)begin(&args.grid).item * THREADS + thread_id();
    if (row < args.rows) {
        write_row(&args, row, load_if(args.x, values_at(args.x) + row));
    }
}

#endif
