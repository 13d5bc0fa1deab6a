/* The stages around a kernel of the catalog: inputs that it cannot read are expanded first, and an epilogue that it
 * lacks is a pass over its accumulators. Both go through workspace, one panel of D at a time. */
#ifndef CROC_STAGES_H
#define CROC_STAGES_H

#include "fused_args.h"
#include "run.h"

/* Rows, columns and batches of D. */
typedef struct {
    int64_t along[CROC_AXIS_COUNT];
} croc_span;

typedef enum {
    CROC_PLAIN,     /* alpha and beta are all */
    CROC_BIAS_AS_C, /* a bias alone is a C whose columns are all one */
    CROC_FUSED,     /* in the kernel, or under split-K with the reduction */
    CROC_FINISHED   /* always with the reduction */
} croc_epilogue_way;

typedef struct {
    croc_type kernel_type, factors[2]; /* the second are what it reads as A and B */
    bool expands[2];
    bool has_blocks;             /* the kernel applies these */
    croc_block_scales blocks[2]; /* in the GEMM's order */
    uint16_t mx_modes;           /* as croc_problem has them */
    croc_padding scales[2];      /* copies of all of A's and B's MX scales, with those of a line adjacent */
    size_t repacked_bytes;       /* that the panels leave to the GEMM's own copies of A and B */
    croc_epilogue_way way;
    croc_fusion fusion;
    bool quantizes; /* the epilogue has the next member too */
    croc_quantization quantization;
    croc_span panel;
    croc_padding expanded[2], product; /* of a panel; what has no bytes is not needed */
} croc_stages;

/* Returns false if the queue's workspace holds no panel that is worth its launches. m, n, k and the batch count are not
 * 0. */
bool croc_plan_stages(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                      croc_stages *stages);

/* Of the copied scales, which come first, and the expanded inputs. The GEMM takes its own for the product. */
size_t croc_expanded_bytes(const croc_stages *stages);

/* Whether the catalog's kernel takes the problem's inputs, be it after expanding them. */
bool croc_stages_can_use(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                         uint32_t kernel);

/* One panel's operands, and its GEMM. That is of the transposes if D's lines are rows, and has no ending yet. */
typedef struct {
    croc_span first, size;
    croc_view inputs[2]; /* lines by k */
    croc_problem gemm;
} croc_panel;

croc_panel croc_panel_at(const croc_fused_problem *problem, const croc_stages *stages, uint64_t workspace,
                         croc_span first);

bool croc_lines_are_rows(const croc_operand *at);

/* Whether every batch has the same elements. */
bool croc_input_is_shared(const croc_input *input);

#endif
