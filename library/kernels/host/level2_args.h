/* The argument blocks of modules/level2.c. Their matrices are not mirrored by the kernels: `mirror` only says whether
 * the diagonal is real. `below` and `above` are within the extents of the whole, so sums of them cannot overflow. */
#ifndef CROC_LEVEL2_ARGS_H
#define CROC_LEVEL2_ARGS_H

#include "operand.h"

enum {
    CROC_THREAD_BITS = 8,
    CROC_WARP_BITS = 5, /* of the lanes that can exchange values */
    CROC_NARROW_PANEL = 8
};

/* A thread takes one patch of a matrix at a time, which is its register tile: one chunk from each of this many columns,
 * as they are stored. */
#define CROC_PATCH_LINES(element_bytes) ((element_bytes) > 8 ? 4 : 8)

/* The columns that a substitution keeps in registers. */
#define CROC_WIDE_PANEL(element_bytes) ((element_bytes) > 8 ? 16 : 32)

/* A team of threads takes one tile of one problem, and a workgroup holds as many teams as fit. A thread's number is,
 * from its low bits up: its place along the rows of a tile, its place along the columns, the tile, and the problem.
 * The grid counts workgroups of such tiles, and workgroups of such problems. */
typedef struct {
    croc_grid grid;
    int64_t batches;
    int64_t row_groups; /* the work items that cover the rows once */
    uint32_t row_bits, column_bits, tile_bits;
} croc_teams;

/* y = alpha * (the sum of the sides) * x + beta * y.
 *
 * With `slots`, the kernel leaves alpha, beta and y to croc_gather. The columns that a tile has stored are then cut
 * into `parts` of `span`, and the sums of part p go to slot first_part_slot + p. A slot has a number for each row. */
typedef struct {
    croc_teams teams;
    croc_value alpha, beta;
    croc_view x, y;
    croc_matrix sides[2]; /* only croc_product_folded has a second */
    bool is_in_place;     /* y is x, so one team must have all rows */
    int64_t span, parts;
    uint64_t workspace;
    int64_t slots, first_part_slot;

    /* croc_product_mirrored also has a slot for each tile, with its sums by column. Those of a lower triangle come
     * before the parts, and those of an upper one after them, so that the slots which hold a row are neighbours. */
    int64_t first_tile_slot;
    bool has_tile_slots;
} croc_product_args;

/* A += alpha * x * y^T, and if it is of rank 2, the mirror image of that too. */
typedef struct {
    croc_teams teams;
    croc_value alpha;
    croc_view x, y;
    croc_matrix a;
    bool is_rank_2;
} croc_update_args;

/* Solves a lower triangle in place. A team has a thread for each row, or for a band at least a panel more threads than
 * `below`. */
typedef struct {
    croc_teams teams;
    croc_view x;
    croc_matrix a;
} croc_substitution_args;

/* Solves a lower triangle with no band in place, with a workgroup for each two wide panels of each problem. First
 * croc_open_chain, with a thread for each unknown, clears the counter and the mailboxes, which are twice the size of x.
 */
typedef struct {
    croc_grid grid;
    croc_view x;
    croc_matrix a;
    uint64_t counter, mailboxes;
    croc_divisor batches;
} croc_chain_args;

#endif
