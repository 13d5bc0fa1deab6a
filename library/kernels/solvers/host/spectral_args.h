/* The argument blocks of solver_spectral.c. */
#ifndef CROC_SPECTRAL_ARGS_H
#define CROC_SPECTRAL_ARGS_H

#include "portable_args.h"

enum {
    CROC_REDUCTION_TERMS = 64, /* of full panels */
    CROC_REDUCTION_ROWS = 128  /* of a work item */
};

/* While a matrix is reduced, it stands for A - own * other^H, where the two panels have `terms` columns, each a
 * rank-1 update that is put off. Each reflector adds terms, and a GEMM takes them into A when the panels are full.
 *
 * Vectors are contiguous, and like the panels they number their rows as the whole matrix does. A sum over all rows is
 * left in partial results, which the next launch adds up in a fixed order. */
typedef struct {
    croc_grid grid;
    croc_view a;
    uint64_t own, other;            /* the panels, with A's rows and A's columns */
    uint64_t current;               /* the column, with all terms taken in */
    uint64_t product;               /* A^H * v, as the sum of some columns that lie as a panel's do */
    uint64_t w_vector;              /* latrd's W or labrd's X or Y: tau times the product, with all terms taken in */
    uint64_t squares, dots, w_dots; /* partial results */
    uint64_t diagonal, beta, tau;   /* one number each, and the first two of type double */
    int64_t panel_ld;               /* in elements */
    int32_t column, pivot;          /* of the reflector v, and the row of its 1 */
    int32_t top, first, end;        /* work items start at `top`, and the rows in [first, end) count */
    uint32_t terms, earlier_items;  /* those of the launch before, but for its tiles */
    bool is_hermitian;
} croc_reduction_args;

/* What becomes of a column when two halves of a tridiagonal problem merge. The kept columns come first, and each has a
 * pole and a root of the secular equation. The deflated ones follow, and are rotated from the last back. */
typedef struct {
    double pole, weight;   /* its elements of the diagonal and of z */
    double origin, offset; /* the root is their sum, and the origin is the pole nearest to it */
    double cosine, sine;
    int32_t source, partner; /* columns of the halves. A deflated one that needs no rotation is its own partner */
    bool is_negated;         /* by a gather */
} croc_merged_column;

enum { CROC_MERGE_ROOTS = CROC_PORTABLE_THREADS / 32 }; /* of a work item, which gives each a warp */

typedef struct {
    croc_grid grid;
    croc_view from, to; /* dense, and the first of type double */
    uint64_t columns;   /* an array of croc_merged_column */
    int32_t order, kept;
} croc_merge_args;

typedef struct {
    double cosine, sine;
} croc_rotation;

/* A row's elements stream through this many sweeps at once, so that each is loaded once for them all. A sweep holds one
 * element back: at each step it rotates that with the one that arrives, passes the first on, and holds the second. */
enum { CROC_TILE_SWEEPS = 16 };

/* As many steps as there are sweeps. What leaves the last sweep is what the tile before has loaded. */
typedef struct {
    int32_t column, direction;                                       /* of the first load, and from one to the next */
    int32_t loads, stores;                                           /* the steps that have one, if fewer than all */
    croc_rotation rotations[2][CROC_TILE_SWEEPS * CROC_TILE_SWEEPS]; /* for each side, sweep after sweep */
} croc_rotation_tile;

typedef struct {
    croc_grid grid;
    croc_view vectors;
    uint64_t tiles;
    int64_t rows;
    uint32_t count;
    int32_t first_side;
} croc_sweep_args;

#endif
