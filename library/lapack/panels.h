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
    int64_t most_groups; /* workgroups that may hold a panel together */
    croc_scratch mailboxes;
} croc_factorization;

/* Prepares for cooperative launches, if the device has them. The caller returns the mailboxes, after a failure too. */
croc_result croc_open_mailboxes(croc_factorization *job);

/* The part of these columns from the diagonal down. */
croc_matrix croc_panel_of(const croc_matrix *a, croc_range columns);

/* Halves more than one panel's columns, on a grain that keeps the blocks aligned. */
croc_halves croc_halve_columns(croc_range columns);

/* For a kernel whose workgroups need nothing from one another. Each matrix gets `items` of them. */
croc_result croc_launch_panel(const croc_factorization *job, const croc_portable *kernel, const croc_matrix *panel,
                              int64_t offset, int64_t items);

/* For a panel of at most CROC_PANEL_ROWS. A workgroup takes as many matrices as it can hold. */
croc_result croc_launch_teams(const croc_factorization *job, const croc_portable *kernel, const croc_matrix *panel,
                              int64_t offset);

/* For a taller one, by a cooperative launch. `rest` is the job's batches for which none could be had. */
croc_result croc_launch_cooperative_panel(const croc_factorization *job, const croc_portable *kernel,
                                          croc_range columns, croc_factorization *rest);

/* For the rest, by a launch a column. The kernel has workspace for its partial results, and `row_bytes` more a row. */
croc_result croc_launch_columns(const croc_factorization *job, const croc_portable *kernel, croc_range columns,
                                size_t partial_bytes, size_t row_bytes);

#endif
