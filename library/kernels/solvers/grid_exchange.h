/* How the workgroups of a cooperative launch exchange data through global memory, with no grid barrier. A message is a
 * word and a tag in one 64-bit store, as in NCCL's LL protocol, so it needs no fence. The tag is the column's number in
 * the whole matrix, and the mailboxes are double-buffered by column: a workgroup that has read everyone's messages on
 * one column knows that all have finished with the column before. */
#ifndef CROC_GRID_EXCHANGE_H
#define CROC_GRID_EXCHANGE_H

#include "collectives.h"
#include "dense_args.h"

enum { WORDS = sizeof(acc_t) / sizeof(uint32_t) };

typedef struct {
    GLOBAL uint64_t *slots; /* CROC_MAILBOX_SLOTS for each workgroup */
    uint32_t tag;
} mailbox;

INLINE mailbox mailbox_for(const croc_panel_args *args, int64_t batch, uint32_t column) {
    int64_t box = 2 * batch + column % 2;
    return (mailbox){(GLOBAL uint64_t *)args->mailboxes + box * args->groups * CROC_MAILBOX_SLOTS,
                     (uint32_t)args->offset + column + 1};
}

/* The words go to slots that are `stride` apart. */
INLINE void post(mailbox box, uint32_t slot, uint32_t stride, uint32_t count, const uint32_t words[]) {
#pragma unroll
    for (uint32_t i = 0; i < count; i++) {
        store_relaxed(box.slots + (slot + i * stride), (uint64_t)box.tag << 32 | words[i]);
    }
}

/* Returns whether all have arrived. */
INLINE bool poll(mailbox box, uint32_t slot, uint32_t stride, uint32_t count, uint32_t words[]) {
    uint32_t differences = 0;
#pragma unroll
    for (uint32_t i = 0; i < count; i++) {
        uint64_t message = load_relaxed(box.slots + (slot + i * stride));
        words[i] = (uint32_t)message;
        differences |= (uint32_t)(message >> 32) ^ box.tag;
    }
    return differences == 0;
}

INLINE void receive(mailbox box, uint32_t slot, uint32_t stride, uint32_t count, uint32_t words[]) {
    while (!poll(box, slot, stride, count, words)) {
#if defined(__AMDGPU__)
        __builtin_amdgcn_s_sleep(1);
#endif
    }
}

#endif
