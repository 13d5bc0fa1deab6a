/* The plan of a fused GEMM, for those who rank its algorithms or report on them. */
#ifndef CROC_PLANNED_H
#define CROC_PLANNED_H

#include "fused.h"

/* The plan of the catalog's kernel, within the queue's workspace. Its kernel is 0 if the demanded one cannot serve, or
 * with no demand, if the portable fused kernel does. */
typedef struct {
    croc_plan plan;
    int64_t rows, columns, batches; /* of the GEMM that it is for */
} croc_panel_plan;

croc_panel_plan croc_fused_plan(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                                croc_choice demanded);

/* Launches the portable fused kernel on about so many workgroups. */
croc_result croc_fused_run_portable(const croc_queue *queue, croc_fused_args *args, double workgroups);

/* Whether A and B are read. */
bool croc_fused_multiplies(const croc_fused_problem *problem);

#endif
