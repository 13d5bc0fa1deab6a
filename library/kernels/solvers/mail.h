/* How the workgroups that share a panel write to one another. A letter is a word and a stamp, written at once, so the
 * mail needs no fence. The stamp is the column's number in the whole matrix, and columns use two boxes in turn: a
 * workgroup that has read everyone's letters on one column knows that all have finished with the column before. */
#ifndef CROC_MAIL_H
#define CROC_MAIL_H

#include "cooperate.h"
#include "dense_args.h"

enum { WORDS = sizeof(acc_t) / sizeof(uint32_t) };

typedef struct {
    GLOBAL uint64_t *slots; /* CROC_LETTERS for each workgroup */
    uint32_t stamp;
} mailbox;

INLINE mailbox mailbox_for(const croc_panel_args *args, int64_t batch, uint32_t column) {
    int64_t box = 2 * batch + column % 2;
    return (mailbox){(GLOBAL uint64_t *)args->mailboxes + box * args->groups * CROC_LETTERS,
                     (uint32_t)args->offset + column + 1};
}

/* The words go to slots that are `step` apart. */
INLINE void post(mailbox box, uint32_t slot, uint32_t step, uint32_t count, const uint32_t words[]) {
#pragma unroll
    for (uint32_t i = 0; i < count; i++) {
        store_relaxed(box.slots + (slot + i * step), (uint64_t)box.stamp << 32 | words[i]);
    }
}

/* Returns whether all have arrived. */
INLINE bool look_for(mailbox box, uint32_t slot, uint32_t step, uint32_t count, uint32_t words[]) {
    uint32_t differences = 0;
#pragma unroll
    for (uint32_t i = 0; i < count; i++) {
        uint64_t letter = load_relaxed(box.slots + (slot + i * step));
        words[i] = (uint32_t)letter;
        differences |= (uint32_t)(letter >> 32) ^ box.stamp;
    }
    return differences == 0;
}

INLINE void receive(mailbox box, uint32_t slot, uint32_t step, uint32_t count, uint32_t words[]) {
    while (!look_for(box, slot, step, count, words)) {
#if defined(__AMDGPU__)
        __builtin_amdgcn_s_sleep(1);
#endif
    }
}

#endif
