/* Which groups of a grouped GEMM share a launch, and of which kernel. */
#ifndef CROC_GROUP_PLAN_H
#define CROC_GROUP_PLAN_H

#include "grouped_gemm.h"

/* Walks through the groups that are not empty. It starts with only its list set. */
typedef struct {
    const croc_group_list *list;
    int64_t next, first_pointer;
    croc_gemm_group group;
    croc_measures measures; /* beyond any limit for a group that a croc_packed_group cannot hold */
} croc_group_cursor;

bool croc_next_group(croc_group_cursor *at);

/* Simplified, as croc_multiply takes it. */
croc_problem croc_group_problem(const croc_group_cursor *at);

/* The portable kernel takes the groups within the limits. */
typedef struct {
    croc_measures limits;
    int64_t joined, apart; /* groups */
    uint64_t most_tiles;   /* of a joined one */
    bool stores_groups;    /* in workspace, so that one launch takes more than a block of them */
    double cycles;         /* of all groups */
} croc_portable_groups;

croc_portable_groups croc_plan_portable_groups(croc_context *context, const croc_catalog *catalog,
                                               const croc_group_list *list);

/* A kernel of the catalog takes all groups. */
typedef struct {
    uint32_t kernel; /* 0 if none serves */
    croc_problem model;
    uint32_t records;
    double cycles;
} croc_generated_groups;

croc_generated_groups croc_plan_generated_groups(const croc_queue *queue, const croc_catalog *catalog,
                                                 const croc_group_list *list);

#endif
