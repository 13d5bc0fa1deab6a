/* A thread's coordinates in its team, and its patches (register tiles) of a matrix. Full, band and packed storage
 * differ only here. */
#ifndef CROC_PATCH_H
#define CROC_PATCH_H

#include "access.h"
#include "level2_args.h"

enum { LINES = CROC_PATCH_LINES(sizeof(acc_t)), WARP = 1 << CROC_WARP_BITS };

typedef struct {
    uint32_t row_lane, column_lane;
    int64_t tile, part, batch; /* `part` counts the times that the grid has covered the rows */
} coordinates;

INLINE uint32_t take_bits(uint32_t *number, uint32_t bits) {
    uint32_t low = *number & ((1U << bits) - 1);
    *number >>= bits;
    return low;
}

INLINE coordinates locate_thread(const croc_teams *teams) {
    task work = begin(&teams->grid);
    uint32_t number = thread_id();
    coordinates me;
    me.row_lane = take_bits(&number, teams->row_bits);
    me.column_lane = take_bits(&number, teams->column_bits);
    me.part = work.item < teams->row_groups ? 0 : (int64_t)((uint64_t)work.item / (uint64_t)teams->row_groups);
    me.tile = ((work.item - me.part * teams->row_groups) << teams->tile_bits) + take_bits(&number, teams->tile_bits);
    me.batch = (work.batch << (CROC_THREAD_BITS - teams->row_bits - teams->column_bits - teams->tile_bits)) + number;
    return me;
}

INLINE int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

INLINE int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

INLINE int32_t clamped(int64_t value, int32_t low, int32_t high) {
    return (int32_t)least(most(value, low), high);
}

/* An index below `extent`, unchanged. The compiler no longer sees that it grows evenly with a loop, and so does not
 * give every address that follows from it a register of its own, which halves occupancy. */
INLINE int64_t opaque_index(int64_t index, int64_t extent) {
    return least(index, extent);
}

/* Bits [first, end), where both are in [0, 32]. */
INLINE uint32_t bits_between(int32_t first, int32_t end) {
    return first < end ? ~0U >> (32 - (end - first)) << first : 0;
}

/* Goes along a row or a column by additions alone, though packed columns grow or shrink. */
typedef struct {
    uint64_t address, step, curve;
} cursor;

INLINE cursor cursor_at(uint64_t address, int64_t index, int64_t stride, int64_t curve) {
    return (cursor){address, (uint64_t)stride + (uint64_t)(index + 1) * (uint64_t)curve, (uint64_t)curve};
}

INLINE cursor cursor_down(const croc_matrix *a, uint64_t address, int64_t row) {
    return cursor_at(address, a->first_row + row, a->view.at.row_stride, a->row_curve);
}

INLINE cursor cursor_across(const croc_matrix *a, uint64_t address, int64_t column) {
    return cursor_at(address, a->first_column + column, a->view.at.column_stride, a->column_curve);
}

INLINE uint64_t advance(cursor *at) {
    uint64_t address = at->address;
    at->address += at->step;
    at->step += at->curve;
    return address;
}

enum { AREA = LINES * RUN };

/* A patch's shape and type, which are compile-time constants. */
typedef struct {
    int32_t lines, run; /* a run of elements is contiguous in memory */
    bool is_transposed; /* the runs go along rows, not down columns */
    uint32_t type;
} shape;

INLINE int32_t rows_in(shape s) {
    return s.is_transposed ? s.lines : s.run;
}

INLINE int32_t columns_in(shape s) {
    return s.is_transposed ? s.run : s.lines;
}

/* Element k of a line has the number line * run + k, in the values and in the masks. */
typedef struct {
    shape shape;
    int64_t row, column;
    cursor lines;
    bool is_whole;              /* every element is stored and ordinary, and each run is one aligned chunk */
    uint32_t present, diagonal; /* unless it is whole */
    acc_t values[AREA];
} patch;

INLINE patch locate_patch(const croc_matrix *a, uint64_t start, int64_t row, int64_t column, shape s) {
    uint64_t address = address_of(a, start, row, column);
    patch p = {s, row, column,
               .lines = s.is_transposed ? cursor_down(a, address, row) : cursor_across(a, address, column)};
    int64_t lowest = diagonal_of(a, row + rows_in(s) - 1, column);
    int64_t highest = diagonal_of(a, row, column + columns_in(s) - 1);
    bool has_odd_diagonal = (a->has_unit_diagonal || a->mirror) && lowest >= 0 && highest <= 0;
    bool is_aligned = !p.lines.curve && ((address | p.lines.step) & (element_bytes(s.type) * RUN - 1)) == 0;
    p.is_whole = is_aligned && !has_odd_diagonal && row + rows_in(s) <= a->rows &&
                 column + columns_in(s) <= a->columns && lowest <= a->below && -highest <= a->above;
    return p;
}

/* The elements with k - line >= first. */
INLINE uint32_t bits_from_diagonal(shape s, int64_t first) {
    int32_t from = clamped(first, -s.lines, s.run);
    uint32_t bits = 0;
#pragma unroll
    for (int32_t line = 0; line < s.lines; line++) {
        int32_t k = from + line < 0 ? 0 : from + line;
        bits |= (bits_between(0, s.run) >> k << k) << line * s.run;
    }
    return bits;
}

INLINE void find_present(const croc_matrix *a, patch *p) {
    const shape s = p->shape;
    int32_t length = clamped(s.is_transposed ? a->columns - p->column : a->rows - p->row, 0, s.run);
    int32_t lines = clamped(s.is_transposed ? a->rows - p->row : a->columns - p->column, 0, s.lines);
    uint32_t first_of_each_line = bits_between(0, AREA) / bits_between(0, s.run);
    p->present = first_of_each_line * bits_between(0, length) & bits_between(0, lines * s.run);
    int64_t main = s.is_transposed ? diagonal_of(a, p->row, p->column) : -diagonal_of(a, p->row, p->column);
    int64_t first = main - (s.is_transposed ? a->below : a->above);
    int64_t last = main + (s.is_transposed ? a->above : a->below);
    if (first > 1 - s.lines || last < s.run - 1) {
        p->present &= bits_from_diagonal(s, first) & ~bits_from_diagonal(s, last + 1);
    }
    if ((a->has_unit_diagonal || a->mirror) && main > -s.lines && main < s.run) {
        p->diagonal = p->present & bits_from_diagonal(s, main) & ~bits_from_diagonal(s, main + 1);
    }
}

INLINE bool has_bit(uint32_t mask, int32_t number) {
    return mask >> number & 1;
}

/* Nothing here waits for a load before the last has been issued. Absent elements are 0. */
INLINE void read_elements(const croc_matrix *a, patch *p) {
    const shape s = p->shape;
    uint32_t wanted = a->has_unit_diagonal ? p->present & ~p->diagonal : p->present;
    stored elements[AREA] = {0};
    cursor lines = p->lines;
#pragma unroll
    for (int32_t line = 0; line < s.lines; line++) {
        uint64_t address = advance(&lines);
#pragma unroll
        for (int32_t k = 0; k < s.run; k++) {
            if (has_bit(wanted, line * s.run + k)) {
                elements[line * s.run + k] = load(address + (uint64_t)k * element_bytes(s.type), s.type);
            }
        }
    }
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        p->values[i] = decode(elements[i], s.type);
    }
}

INLINE void fix_diagonal(const croc_matrix *a, patch *p) {
    if (!p->diagonal || !(a->has_unit_diagonal || (IS_COMPLEX && a->mirror == CROC_HERMITIAN))) {
        return;
    }
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        acc_t mended = from_real(a->has_unit_diagonal ? 1 : real_part(p->values[i]));
        p->values[i] = has_bit(p->diagonal, i) ? mended : p->values[i];
    }
}

/* Callers branch on p->is_whole once, and pass it on as a constant. Conjugation is left to them. */
INLINE void read_patch(const croc_matrix *a, patch *p, bool is_whole) {
    if (!is_whole) {
        find_present(a, p);
        read_elements(a, p);
        fix_diagonal(a, p);
        return;
    }
#pragma unroll
    for (uint32_t line = 0; line < LINES; line++) {
        const chunk run = read_chunk(p->lines.address + line * p->lines.step, p->shape.type);
#pragma unroll
        for (uint32_t k = 0; k < RUN; k++) {
            p->values[line * RUN + k] = run.at[k];
        }
    }
}

/* Its shape is LINES by RUN, of the accumulator type. Of the lines in `skipped`, only a Hermitian diagonal is written.
 */
INLINE void write_patch(const croc_matrix *a, patch *p, bool is_whole, uint32_t skipped) {
    fix_diagonal(a, p);
    uint32_t always = IS_COMPLEX && a->mirror == CROC_HERMITIAN ? p->diagonal : 0;
#pragma unroll
    for (int32_t line = 0; line < LINES; line++) {
        uint64_t address = advance(&p->lines);
        chunk run;
#pragma unroll
        for (int32_t k = 0; k < RUN; k++) {
            run.at[k] = p->values[line * RUN + k];
            if (!is_whole && has_bit(has_bit(skipped, line) ? always : p->present, line * RUN + k)) {
                write_element(address + (uint64_t)k * sizeof(acc_t), ACC_TYPE, run.at[k]);
            }
        }
        if (is_whole && !has_bit(skipped, line)) {
            write_chunk(address, ACC_TYPE, run);
        }
    }
}

typedef struct {
    uint64_t start, stride;
    int64_t length;
    bool is_conjugate;
} vector;

INLINE vector open_vector(const croc_view *view, int64_t batch, int64_t length) {
    return (vector){start_of(view, batch), (uint64_t)view->at.row_stride, length, view->is_conjugate};
}

INLINE uint64_t address_in(const vector *v, int64_t i) {
    return v->start + (uint64_t)i * v->stride;
}

/* Entries past the end repeat the last, which spares the loads their branches. */
INLINE void read_entries(const vector *v, int64_t first, int32_t count, uint32_t type, bool is_whole, acc_t entries[]) {
    uint64_t address = address_in(v, is_whole ? first : least(first, v->length - 1));
    int32_t left = is_whole ? count : clamped(v->length - first, 0, count);
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        entries[i] = conjugate_if(v->is_conjugate, read_element(address, type));
        address += i + 1 < left ? v->stride : 0;
    }
}

#endif
