/* Forward substitution on a whole triangle in one launch. A workgroup takes one link of the chain, which is two panels
 * of rows. It subtracts the unknowns of each earlier link as they arrive in the mailbox, and then posts its own.
 *
 * Links are handed out by a counter, so a workgroup waits only for ones that have started. A letter is a word of an
 * unknown together with a stamp, written at once, so the mail needs no fence. */
#ifndef CROC_CHAIN_H
#define CROC_CHAIN_H

#include "substitution.h"

#if HAS_WARPS

enum {
    LINK = 2 * WIDE_PANEL,
    SHARERS = THREADS / LINK, /* neighbouring threads that share a row, so loads suit either way that A lies */
    TERMS = LINK / SHARERS,
    WORDS = sizeof(sum) / sizeof(uint32_t),
    EAGER_LINKS =
        2 /* further behind than this, a workgroup sleeps between looks, and keeps out of the next one's way */
};

SHARED_STORAGE union {
    uint32_t words[LINK * WORDS];
    sum unknowns[LINK];
} received[2];
SHARED_STORAGE sum row_sums[LINK], solved[LINK];
SHARED_STORAGE uint32_t ticket;

INLINE void post(uint64_t mailbox, int64_t row, sum unknown) {
    uint32_t words[WORDS];
    __builtin_memcpy(words, &unknown, sizeof words);
#pragma unroll
    for (uint32_t i = 0; i < WORDS; i++) {
        write_coherent((GLOBAL uint64_t *)mailbox + row * WORDS + i, (uint64_t)1 << 32 | words[i]);
    }
}

INLINE void receive(uint64_t mailbox, int64_t link, bool is_eager) {
    if (thread_id() < LINK * WORDS) {
        GLOBAL const uint64_t *slot = (GLOBAL const uint64_t *)mailbox + link * LINK * WORDS + thread_id();
        uint64_t letter = read_coherent(slot);
        for (; letter >> 32 == 0; letter = read_coherent(slot)) {
            if (!is_eager) {
                doze();
            }
        }
        received[link % 2].words[thread_id()] = (uint32_t)letter;
    }
    barrier();
}

INLINE void read_terms(cursor *along, int32_t count, sum terms[]) {
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        terms[i] = read_element(advance(along), SUM_TYPE);
    }
}

INLINE sum terms_times(const sum terms[], int32_t count, SHARED const sum *unknowns) {
    sum sums[2] = {0};
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        sums[i % 2] = multiply_add(terms[i], unknowns[thread_id() % SHARERS + (uint32_t)i * SHARERS], sums[i % 2]);
    }
    return add(sums[0], sums[1]);
}

/* Visits every SHARERS-th element of a row. */
INLINE cursor cursor_sharing(const croc_matrix *a, uint64_t start, int64_t row, int64_t first) {
    int64_t column = first + thread_id() % SHARERS;
    const cursor one = cursor_across(a, address_of(a, start, row, column), column);
    return (cursor){one.address, SHARERS * one.step + SHARERS * (SHARERS - 1) / 2 * one.curve,
                    one.curve * SHARERS * SHARERS};
}

/* Each of the first two warps has the equations of one panel. */
typedef struct {
    uint32_t place; /* in the link */
    bool is_live;
    int64_t row;
    uint64_t address; /* of the unknown */
    sum right_side;
    equation own;
} solver;

INLINE solver open_solver(const croc_chain_args *args, int64_t batch, uint64_t start, int64_t top) {
    const vector x = open_vector(&args->x, batch, args->a.rows);
    solver me = {.place = thread_id() / WARP * WIDE_PANEL + thread_id() % WIDE_PANEL, .own.lift = 1};
    me.row = top + me.place;
    me.address = address_in(&x, me.row);
    me.is_live = me.place < LINK && thread_id() % WARP < WIDE_PANEL && me.row < args->a.rows;
    if (me.is_live) {
        me.right_side = conjugate_if(args->a.view.is_conjugate, read_element(me.address, SUM_TYPE));
        read_equation(&args->a, start, me.row, WIDE_PANEL, &me.own);
    }
    return me;
}

/* `share` is the thread's part of what its row's known terms come to. */
INLINE void solve_panel(const croc_matrix *a, const solver *me, uint64_t mailbox, uint32_t panel, sum share) {
#pragma unroll
    for (uint32_t partner = 1; partner < SHARERS; partner *= 2) {
        share = add(share, exchange(share, partner));
    }
    if (thread_id() % SHARERS == 0) {
        row_sums[thread_id() / SHARERS] = share;
    }
    barrier();
    if (thread_id() / WARP != panel) {
        return;
    }
    sum unknown =
        solve_triangle(a, &me->own, add(me->right_side, negate(row_sums[me->place])), WIDE_PANEL, WIDE_PANEL, 0);
    if (me->is_live) {
        post(mailbox, me->row, unknown);
        solved[me->place] = unknown;
        write_element(me->address, SUM_TYPE, conjugate_if(a->view.is_conjugate, unknown));
    }
}

/* Each workgroup resets the counter, so that any sample of them, as in a simulator's estimate, starts a valid chain. */
KERNEL croc_open_chain(const croc_chain_args args) {
    int64_t row = begin(&args.grid).item * THREADS + thread_id();
    if (thread_id() == 0) {
        write_coherent((GLOBAL uint64_t *)args.counter, 0);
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
        ticket = count_up((GLOBAL uint32_t *)args.counter);
    }
    barrier();
    int64_t link = divide(ticket, args.batches);
    int64_t batch = ticket - link * args.batches.value;
    int64_t top = link * LINK;
    uint64_t start = start_of(&a->view, batch);
    uint64_t mailbox = args.mailboxes + (uint64_t)(batch * a->rows) * WORDS * sizeof(uint64_t);
    const solver me = open_solver(&args, batch, start, top);
    int64_t row = least(top + thread_id() / SHARERS, a->rows - 1);
    sum corner[TERMS / 2] = {0};
    cursor along = cursor_sharing(a, start, row, top);
    if (row >= top + WIDE_PANEL) {
        read_terms(&along, TERMS / 2, corner);
    }
    sum share = from_real(0);
    along = cursor_sharing(a, start, row, 0);
    for (int64_t earlier = 0; earlier < link; earlier++) {
        sum terms[TERMS];
        read_terms(&along, TERMS, terms);
        receive(mailbox, earlier, link - earlier <= EAGER_LINKS);
        share = add(share, terms_times(terms, TERMS, received[earlier % 2].unknowns));
    }
    solve_panel(a, &me, mailbox, 0, share);
    if (top + WIDE_PANEL < a->rows) {
        barrier();
        solve_panel(a, &me, mailbox, 1, add(share, terms_times(corner, TERMS / 2, solved)));
    }
}

#endif
#endif
