/* Small steps that the solvers share. */
#ifndef CROC_AUXILIARY_H
#define CROC_AUXILIARY_H

#include "block_product.h"

/* A dense matrix in workspace, with aligned columns, even beyond the workspace's limit. The caller returns the scratch,
 * after a failure too. */
croc_result croc_take_matrix(croc_context *context, int64_t batches, croc_type type, int64_t rows, int64_t columns,
                             croc_matrix *matrix, croc_scratch *scratch);

/* Copies between a dense matrix that is stored by columns and the host's, whose columns are `ld` elements apart. A
 * download waits for the queue. */
croc_result croc_upload(croc_context *context, const void *host, int64_t ld, const croc_matrix *matrix);
croc_result croc_download(croc_context *context, const croc_matrix *matrix, void *host, int64_t ld);

/* From a matrix with no gaps, which may be changed or freed afterwards. */
croc_result croc_upload_and_wait(croc_context *context, const void *host, const croc_matrix *matrix);

/* The same block as a whole of its own, so that its structure counts from its own corner. */
croc_matrix croc_submatrix_as_whole(const croc_matrix *block);
croc_matrix croc_triangle_of(const croc_matrix *block, croc_triangle triangle, bool has_unit_diagonal);
croc_matrix croc_adjoint_of(const croc_matrix *matrix);

/* B = A, on B's stored elements. */
croc_result croc_lacpy(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b);

/* B = 2^exponent * A. The power is a normal number of their type. */
croc_result croc_lascl(croc_context *context, int exponent, const croc_matrix *a, const croc_matrix *b);

/* B = A, between single and double precision, for one matrix. */
croc_result croc_lag2(croc_context *context, const croc_matrix *a, const croc_matrix *b);

/* Sets A's stored elements. */
croc_result croc_laset(croc_context *context, int64_t batches, croc_value off_diagonal, croc_value diagonal,
                       const croc_matrix *a);

/* C -= A * B, for dense matrices. */
croc_result croc_subtract_product(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b,
                                  const croc_matrix *c);

/* Sets each batch's int32_t at `infos` to the place of the first 0 on the diagonal, from 1, or else to 0. */
croc_result croc_find_zero_pivot(croc_context *context, int64_t batches, const croc_matrix *a, uint64_t infos);

/* `type` is any whose kernels are in use. */
croc_result croc_clear_infos(croc_context *context, int64_t batches, croc_type type, uint64_t infos);

/* Waits for one matrix's info. */
croc_result croc_read_info(croc_context *context, uint64_t address, int32_t *info);

/* Makes an array of the addresses of a strided batch. */
croc_result croc_make_pointers(croc_context *context, int64_t batches, const croc_view *strided, uint64_t array);

#endif
