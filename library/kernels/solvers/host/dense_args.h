/* The argument blocks of solver_dense.c. Pivots and infos are int32_t, and count from 1 as LAPACK's do. */
#ifndef CROC_DENSE_ARGS_H
#define CROC_DENSE_ARGS_H

#include "portable_args.h"

enum {
    CROC_PANEL_COLUMNS = 32,
    CROC_PANEL_ROWS = CROC_PORTABLE_THREADS, /* that one workgroup holds at a time */
    CROC_MOST_PANEL_GROUPS = 128,            /* workgroups that hold one panel */
    CROC_MAILBOX_SLOTS = 288,                /* of 8 bytes, that each of them may post on a column */
    CROC_LEAST_TEAM_BITS = 2,
    CROC_CHOLESKY_ORDER = 128,
    CROC_SWAP_COLUMNS = 8
};

/* The rows that fit in a workgroup's registers beside Cholesky's square. */
#define CROC_CHOLESKY_STRIP_ROWS(element_bytes) ((element_bytes) > sizeof(double) ? 16 : 64)

/* Factors a panel in registers. croc_lu_panel and croc_cholesky_panel are launched as one batch, and each team of
 * threads takes a matrix. The cooperative kernels take a cooperative launch, with `groups` work items. */
typedef struct {
    croc_grid grid;
    croc_view a, results; /* the pivots, or tau */
    uint64_t infos;
    uint64_t mailboxes; /* two for each batch, cleared before the first panel */
    int64_t batches;
    uint32_t rows, columns, team_bits, groups;
    int32_t offset; /* the columns before the panel. The first panel sets the infos, and the others keep a failure */
} croc_panel_args;

/* A panel that the device cannot hold at once takes a launch for each column, and one more. Launch j finishes column j
 * - 1 from the partial results that the workgroups of the launch before have left, and leaves their partial results on
 * column j. */
typedef struct {
    croc_grid grid;
    croc_view a, results; /* the pivots, or tau */
    uint64_t infos;
    uint64_t partials;  /* for each batch, two sets of one for each workgroup, which launches use in turn */
    uint64_t positions; /* LU's: for each batch, an int32_t for each row */
    int64_t rows;
    uint32_t columns, column, groups;
    int32_t offset;
} croc_column_args;

/* A partial result of LU's is two words. One of QR's is this many elements. */
enum { CROC_LU_PARTIAL_BYTES = 16, CROC_QR_PARTIAL_ELEMENTS = 2 * CROC_PANEL_COLUMNS + 2 };

/* Multiplies each row of `weights`, which is V^H * [V C], by its tau. A thread's low row_bits are its row, and the rest
 * its column. */
typedef struct {
    croc_grid grid;
    croc_view v, tau, weights, c;
    int64_t rows, reflectors, columns; /* of C, of V and of C */
    uint32_t row_bits;
    bool is_adjoint; /* the first reflector acts first */
} croc_scale_by_tau_args;

/* Swaps each of `count` rows from `first` with the one that its pivot names, which is the first for row `first`.
 * A work item is CROC_SWAP_COLUMNS columns. */
typedef struct {
    croc_grid grid;
    croc_view a, pivots;
    int64_t columns;
    int32_t first, count;
    bool is_backward;
} croc_laswp_args;

/* A work item is a piece of a column. */
typedef struct {
    croc_grid grid;
    croc_value off_diagonal, diagonal;
    croc_matrix a;
    int64_t pieces; /* of a column */
} croc_laset_args;

typedef struct {
    croc_grid grid;
    croc_view a;
    uint64_t infos;
    int64_t order;
} croc_zero_pivot_args;

/* One real for each column: the sum of its magnitudes, or the largest. A work item is 2^column_bits columns. */
typedef struct {
    croc_grid grid;
    croc_matrix a;
    uint64_t norms;
    uint32_t column_bits;
    bool adds, skips_nan;
} croc_norm_args;

/* Makes an array of `count` addresses. */
typedef struct {
    croc_grid grid;
    uint64_t array, first;
    int64_t stride, count;
} croc_pointer_args;

#endif
