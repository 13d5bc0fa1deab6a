/* Forward substitution on a whole triangle in one launch. A workgroup takes one block row, which is two panels of rows.
 * It polls a mailbox in global memory for the unknowns of each earlier block, subtracts them, and then writes its own
 * there, as in a decoupled look-back.
 *
 * Blocks are handed out by an atomic counter, so a workgroup waits only for ones that have started. Each word of an
 * unknown shares one 64-bit store with its ready flag, so no fence is needed. */
#ifndef CROC_CHAIN_H
#define CROC_CHAIN_H

#include "substitution.h"

#if HAS_WARPS

enum {
    BLOCK_ROWS = 2 * WIDE_PANEL,
    THREADS_PER_ROW = THREADS / BLOCK_ROWS, /* neighbours, so loads coalesce whether A is row-major or column-major */
    TERMS = BLOCK_ROWS / THREADS_PER_ROW,
    WORDS = sizeof(acc_t) / sizeof(uint32_t),
    SPINNING_BLOCKS = 2 /* further behind, a workgroup sleeps between polls, so as not to slow the next one */
};

SHARED_STORAGE union {
    uint32_t words[BLOCK_ROWS * WORDS];
    acc_t unknowns[BLOCK_ROWS];
} received[2];
SHARED_STORAGE acc_t row_sums[BLOCK_ROWS], solved[BLOCK_ROWS];
SHARED_STORAGE uint32_t ticket;

INLINE void send(uint64_t mailbox, int64_t row, acc_t unknown) {
    uint32_t words[WORDS];
    __builtin_memcpy(words, &unknown, sizeof words);
#pragma unroll
    for (uint32_t i = 0; i < WORDS; i++) {
        store_relaxed((GLOBAL uint64_t *)mailbox + row * WORDS + i, (uint64_t)1 << 32 | words[i]);
    }
}

INLINE void receive(uint64_t mailbox, int64_t block, bool spins) {
    if (thread_id() < BLOCK_ROWS * WORDS) {
        GLOBAL const uint64_t *slot = (GLOBAL const uint64_t *)mailbox + block * BLOCK_ROWS * WORDS + thread_id();
        uint64_t flagged_word = load_relaxed(slot);
        for (; flagged_word >> 32 == 0; flagged_word = load_relaxed(slot)) {
            if (!spins) {
                back_off();
            }
        }
        received[block % 2].words[thread_id()] = (uint32_t)flagged_word;
    }
    barrier();
}

INLINE void read_terms(cursor *along, int32_t count, acc_t terms[]) {
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        terms[i] = read_element(advance(along), ACC_TYPE);
    }
}

/* The terms are the thread's of a row, among the columns from `first`. */
INLINE acc_t terms_times(const croc_matrix *a, uint64_t start, int64_t row, int64_t first, const acc_t terms[],
                         int32_t count, SHARED const acc_t *unknowns) {
    uint32_t own = thread_id() % THREADS_PER_ROW;
    acc_t sums[2] = {0};
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        sums[i % 2] = multiply_add(terms[i], unknowns[own + (uint32_t)i * THREADS_PER_ROW], sums[i % 2]);
    }
    acc_t total = add(sums[0], sums[1]);
    int64_t end = first + (int64_t)count * THREADS_PER_ROW;
    if (__builtin_expect(a->skips_zeros && row >= end && !is_finite(total), false)) {
        return terms_skipping_zeros(a, start, row, first + own, end, THREADS_PER_ROW, unknowns + own);
    }
    return total;
}

/* Visits this thread's elements of a row. */
INLINE cursor thread_cursor(const croc_matrix *a, uint64_t start, int64_t row, int64_t first) {
    int64_t column = first + thread_id() % THREADS_PER_ROW;
    const cursor one = cursor_across(a, address_of(a, start, row, column), column);
    return (cursor){one.address, THREADS_PER_ROW * one.step + THREADS_PER_ROW * (THREADS_PER_ROW - 1) / 2 * one.curve,
                    one.curve * THREADS_PER_ROW * THREADS_PER_ROW};
}

/* Each of the first two warps has the equations of one panel. */
typedef struct {
    uint32_t place; /* in the block */
    bool is_live;
    int64_t row;
    uint64_t address; /* of the unknown */
    acc_t right_side;
    equation own;
} solver;

INLINE solver open_solver(const croc_chain_args *args, int64_t batch, uint64_t start, int64_t top) {
    const vector x = open_vector(&args->x, batch, args->a.rows);
    solver me = {.place = thread_id() / WARP * WIDE_PANEL + thread_id() % WIDE_PANEL, .own.prescale = 1};
    me.row = top + me.place;
    me.address = address_in(&x, me.row);
    me.is_live = me.place < BLOCK_ROWS && thread_id() % WARP < WIDE_PANEL && me.row < args->a.rows;
    if (me.is_live) {
        me.right_side = conjugate_if(args->a.view.is_conjugate, read_element(me.address, ACC_TYPE));
        read_equation(&args->a, start, me.row, WIDE_PANEL, &me.own);
    }
    return me;
}

/* `partial_sum` is the thread's part of the sum of its row's known terms. */
INLINE void solve_panel(const croc_matrix *a, const solver *me, uint64_t mailbox, uint32_t panel, acc_t partial_sum) {
#pragma unroll
    for (uint32_t partner = 1; partner < THREADS_PER_ROW; partner *= 2) {
        partial_sum = add(partial_sum, shuffle_xor(partial_sum, partner));
    }
    if (thread_id() % THREADS_PER_ROW == 0) {
        row_sums[thread_id() / THREADS_PER_ROW] = partial_sum;
    }
    barrier();
    if (thread_id() / WARP != panel) {
        return;
    }
    acc_t unknown =
        solve_triangle(a, &me->own, add(me->right_side, negate(row_sums[me->place])), WIDE_PANEL, WIDE_PANEL, 0);
    if (me->is_live) {
        send(mailbox, me->row, unknown);
        solved[me->place] = unknown;
        write_element(me->address, ACC_TYPE, conjugate_if(a->view.is_conjugate, unknown));
    }
}

/* Each workgroup resets the counter, so that any sample of them, as in a simulator's estimate, starts a valid chain. */
KERNEL croc_open_chain(const croc_chain_args args) {
    int64_t row = begin(&args.grid).item * THREADS + thread_id();
    if (thread_id() == 0) {
        store_relaxed((GLOBAL uint64_t *)args.counter, 0);
    }
    for (uint32_t i = 0; i < WORDS && row < args.a.rows * args.batches.value; i++) {
        ((GLOBAL uint64_t *)args.mailboxes)[row * WORDS + i] = 0;
    }
}

/* What lies on the diagonal is read first, so that the chain never waits for it. */
KERNEL croc_substitute_chained(const croc_chain_args args) {
    const croc_matrix *a = &args.a;
    begin(&args.grid);
    if (thread_id() == 0) {
        ticket = atomic_increment((GLOBAL uint32_t *)args.counter);
    }
    barrier();
    int64_t block = divide(ticket, args.batches);
    int64_t batch = ticket - block * args.batches.value;
    int64_t top = block * BLOCK_ROWS;
    uint64_t start = start_of(&a->view, batch);
    uint64_t mailbox = args.mailboxes + (uint64_t)(batch * a->rows) * WORDS * sizeof(uint64_t);
    const solver me = open_solver(&args, batch, start, top);
    int64_t row = least(top + thread_id() / THREADS_PER_ROW, a->rows - 1);
    acc_t corner[TERMS / 2] = {0};
    cursor along = thread_cursor(a, start, row, top);
    if (row >= top + WIDE_PANEL) {
        read_terms(&along, TERMS / 2, corner);
    }
    acc_t partial_sum = from_real(0);
    along = thread_cursor(a, start, row, 0);
    for (int64_t earlier = 0; earlier < block; earlier++) {
        acc_t terms[TERMS];
        read_terms(&along, TERMS, terms);
        receive(mailbox, earlier, block - earlier <= SPINNING_BLOCKS);
        partial_sum = add(partial_sum, terms_times(a, start, row, earlier * BLOCK_ROWS, terms, TERMS,
                                                   received[earlier % 2].unknowns));
    }
    solve_panel(a, &me, mailbox, 0, partial_sum);
    if (top + WIDE_PANEL < a->rows) {
        barrier();
        solve_panel(a, &me, mailbox, 1, add(partial_sum, terms_times(a, start, row, top, corner, TERMS / 2, solved)));
    }
}

#endif
#endif
