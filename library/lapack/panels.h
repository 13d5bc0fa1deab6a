/* Launches the kernels that factor a panel, and cuts matrices into panels. */
#ifndef CROC_PANELS_H
#define CROC_PANELS_H

#include "auxiliary.h"
#include "dense_args.h"
#include "portable.h"

/* A factorization in progress. A panel's corner lies on the diagonal. */
typedef struct {
    croc_context *context;
    int64_t batches;
    croc_matrix a, results; /* a vector of pivots or of tau, if there is one */
    uint64_t infos;
} croc_factoring;

/* The part of these columns from the diagonal down. */
croc_matrix croc_panel_of(const croc_matrix *a, croc_range columns);

/* Halves more than one panel's columns, on a grain that keeps the blocks aligned. */
croc_halves croc_halve_columns(croc_range columns);

/* For a panel of at most CROC_PANEL_ROWS. With `shares_groups`, a workgroup takes as many matrices as it can hold. */
croc_result croc_launch_panel(const croc_factoring *job, const croc_portable *kernel, const croc_matrix *panel,
                              int64_t offset, bool shares_groups);

/* For a taller one. The kernel has workspace for its reports, and `row_bytes` more for each row. */
croc_result croc_launch_steps(const croc_factoring *job, const croc_portable *kernel, croc_range columns,
                              size_t report_bytes, size_t row_bytes);

#endif
