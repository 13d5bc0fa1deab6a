/* GEMM of any size on a queue. */
#ifndef CROC_RUN_H
#define CROC_RUN_H

#include "tail.h"

#include <stdio.h>

enum { CROC_REMEMBERED_BITS = 6 };

typedef struct {
    uint32_t kernel, splits; /* 0 leaves the choice to the selector */
} croc_choice;

typedef struct {
    croc_shape shape;
    croc_plan plan;
    croc_tail tail;
} croc_decision;

/* What a handle brings to every routine. */
typedef struct {
    croc_queue queue;
    croc_choice last;  /* what the latest GEMM ran; 0 if it needed no GEMM kernel */
    FILE *explanation; /* gets the reasons for each plan, if not NULL */

    /* A direct-mapped cache of plans, since looking one up is quicker still than selecting. */
    croc_decision remembered[1 << CROC_REMEMBERED_BITS];
} croc_context;

/* The device must be current, and m, n and the batch count not 0. An ending or block scales that find too little
 * workspace give CROC_UNSUITED, with no message. */
croc_result croc_gemm_run(croc_context *context, const croc_problem *problem, croc_choice demanded);

/* What croc_gemm_run would plan for the problem as a whole. Its kernel is 0 if the demanded one cannot serve. */
croc_plan croc_gemm_plan(croc_context *context, const croc_catalog *catalog, const croc_problem *problem,
                         croc_choice demanded);

/* Whether croc_gemm_run would accept this kernel for the problem. */
bool croc_gemm_accepts(const croc_context *context, const croc_catalog *catalog, const croc_problem *problem,
                       uint32_t kernel);

#endif
