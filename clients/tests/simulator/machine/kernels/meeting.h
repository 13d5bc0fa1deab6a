/* What the kernel of meeting.c and its test share. */
#ifndef SIM_TEST_MEETING_H
#define SIM_TEST_MEETING_H

#include <stdint.h>

enum { MEETING_GROUP_SIZE = 128, MEETING_ROUNDS = 5 };

/* The ways in which the kernel can differ from a good one. */
enum { MEETING_SPINS = 1, MEETING_REUSES_SLOTS = 2, MEETING_LACKS_BARRIER = 4, MEETING_AWAITS_STRANGER = 8 };

typedef struct {
    uint32_t *arrivals; /* one word, zero at first */
    uint32_t *slots;    /* two for each workgroup */
    uint32_t *results;  /* one for each work-item */
    uint32_t groups, flaws;
} meeting;

#endif
