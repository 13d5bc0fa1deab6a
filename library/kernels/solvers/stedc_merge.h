/* The device's part in merging the eigenvectors of two halves of a tridiagonal matrix. */
#ifndef CROC_STEDC_MERGE_H
#define CROC_STEDC_MERGE_H

#include "collectives.h"
#include "spectral_args.h"

INLINE GLOBAL croc_merged_column *merged_columns(const croc_merge_args *args) {
    return (GLOBAL croc_merged_column *)args->columns;
}

INLINE GLOBAL double *double_at(const croc_view *view, int64_t row, int64_t column) {
    return (GLOBAL double *)element_at(view, start_of(view, 0), row, column);
}

/* A work item is a piece of the rows, and a batch is a column. */
KERNEL croc_gather_columns(const croc_merge_args args) {
    task work = begin(&args.grid);
    int64_t row = work.item * THREADS + thread_id();
    GLOBAL const croc_merged_column *column = merged_columns(&args) + work.batch;
    if (row < args.order) {
        real element = (real)*double_at(&args.from, row, column->source);
        *element_at(&args.to, start_of(&args.to, 0), row, work.batch) =
            from_real(column->is_negated ? -element : element);
    }
}

#if defined(ACC_f64)

/* A thread takes one row of `from` through all the rotations. */
KERNEL croc_rotate_deflated(const croc_merge_args args) {
    int64_t row = begin(&args.grid).item * THREADS + thread_id();
    for (int32_t i = args.order - 1; i >= args.kept && row < args.order; i--) {
        GLOBAL const croc_merged_column *column = merged_columns(&args) + i;
        if (column->partner != column->source) {
            GLOBAL double *x = double_at(&args.from, row, column->source);
            GLOBAL double *y = double_at(&args.from, row, column->partner);
            double deflated = column->cosine * *x + column->sine * *y;
            *y = column->cosine * *y - column->sine * *x;
            *x = deflated;
        }
    }
}

INLINE int32_t root_of_warp(const croc_merge_args *args) {
    return (int32_t)begin(&args->grid).item * CROC_MERGE_ROOTS + (int32_t)(thread_id() / LANES);
}

/* A pole less a root, to full relative accuracy however close they are. */
INLINE double gap_to_root(double pole, GLOBAL const croc_merged_column *root) {
    return (pole - root->origin) - root->offset;
}

/* Replaces the weights, up to a common factor, with those for which the computed roots are exact. That keeps the
 * vectors orthogonal, as Gu and Eisenstat showed. The roots interlace with the poles, which bounds each product. */
KERNEL croc_recompute_z(const croc_merge_args args) {
    int32_t own = root_of_warp(&args);
    if (own >= args.kept) {
        return;
    }
    GLOBAL croc_merged_column *columns = merged_columns(&args);
    double pole = columns[own].pole, product = 1;
    for (int32_t i = (int32_t)(thread_id() % LANES); i < args.kept; i += LANES) {
        product *= gap_to_root(pole, columns + i) / (i == own ? 1 : pole - columns[i].pole);
    }
#pragma unroll
    for (uint32_t mask = 1; mask < LANES; mask *= 2) {
        product *= shuffle_xor(product, mask);
    }
    if (thread_id() % LANES == 0) {
        columns[own].weight = __builtin_copysign(square_root(absolute(product)), columns[own].weight);
    }
}

/* Column i of `to` becomes the unit eigenvector for root i. */
KERNEL croc_secular_vectors(const croc_merge_args args) {
    int32_t own = root_of_warp(&args);
    if (own >= args.kept) {
        return;
    }
    GLOBAL const croc_merged_column *columns = merged_columns(&args);
    double squares = 0;
    for (int32_t i = (int32_t)(thread_id() % LANES); i < args.kept; i += LANES) {
        double element = columns[i].weight / gap_to_root(columns[i].pole, columns + own);
        *double_at(&args.to, i, own) = element;
        squares += element * element;
    }
    double reciprocal = 1 / square_root(warp_sum(squares));
    for (int32_t i = (int32_t)(thread_id() % LANES); i < args.kept; i += LANES) {
        *double_at(&args.to, i, own) *= reciprocal;
    }
}

#endif
#endif
