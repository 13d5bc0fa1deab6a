#include "auxiliary.h"

#include "dense_args.h"
#include "level3_args.h"
#include "matrices.h"
#include "portable.h"

#include <math.h>
#include <string.h>

croc_result croc_take_matrix(croc_context *context, int64_t batches, croc_type type, int64_t rows, int64_t columns,
                             croc_matrix *matrix, croc_scratch *scratch) {
    const croc_padding padded =
        croc_pad((uint64_t)rows * croc_types[type].bytes, (uint64_t)columns, (uint64_t)batches, CROC_CHUNK_BYTES);
    croc_result result = croc_workspace_insist(&context->queue, padded.bytes, scratch);
    *matrix = croc_matrix_at(scratch->address, type, rows, 1);
    matrix->columns = columns;
    matrix->view.at.column_stride = (int64_t)padded.line_stride;
    matrix->view.at.batch_stride = (int64_t)padded.matrix_stride;
    return result;
}

static croc_result transfer(const croc_queue *queue, const croc_matrix *matrix, void *host, int64_t ld,
                            bool is_upload) {
    if (matrix->rows == 0 || matrix->columns == 0) {
        return CROC_OK;
    }
    const croc_operand at = croc_matrix_view(matrix).at;
    size_t bytes = croc_types[matrix->view.type].bytes;
    void *device = (void *)(at.base + (uint64_t)at.offset);
    size_t device_pitch = (size_t)at.column_stride;
    size_t host_pitch = (size_t)ld * bytes;
    const croc_copy copy = {.to = is_upload ? device : host,
                            .from = is_upload ? host : device,
                            .to_pitch = is_upload ? device_pitch : host_pitch,
                            .from_pitch = is_upload ? host_pitch : device_pitch,
                            .width = (size_t)matrix->rows * bytes,
                            .height = (size_t)matrix->columns,
                            .is_upload = is_upload};
    return croc_queue_copy(queue, &copy);
}

croc_result croc_upload(croc_context *context, const void *host, int64_t ld, const croc_matrix *matrix) {
    return transfer(&context->queue, matrix, (void *)host, ld, true);
}

croc_result croc_download(croc_context *context, const croc_matrix *matrix, void *host, int64_t ld) {
    croc_result result = transfer(&context->queue, matrix, host, ld, false);
    return result ? result : croc_queue_wait(&context->queue);
}

croc_result croc_upload_and_wait(croc_context *context, const void *host, const croc_matrix *matrix) {
    croc_result result = croc_upload(context, host, matrix->rows, matrix);
    return result ? result : croc_queue_wait(&context->queue);
}

croc_matrix croc_submatrix_as_whole(const croc_matrix *block) {
    return croc_matrix_dense(croc_matrix_view(block), block->rows, block->columns);
}

croc_matrix croc_triangle_of(const croc_matrix *block, croc_triangle triangle, bool has_unit_diagonal) {
    croc_matrix matrix = croc_matrix_triangle(croc_submatrix_as_whole(block), triangle);
    matrix.has_unit_diagonal = has_unit_diagonal;
    return matrix;
}

croc_matrix croc_adjoint_of(const croc_matrix *matrix) {
    return croc_matrix_conjugated(croc_matrix_transposed(*matrix));
}

croc_result croc_lacpy(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b) {
    return croc_assign(context, batches, croc_value_one(b->view.type), a, b);
}

croc_result croc_lascl(croc_context *context, int exponent, const croc_matrix *a, const croc_matrix *b) {
    croc_value scale = {.type = b->view.type};
    const double wide = ldexp(1, exponent);
    if (croc_is_single(b->view.type)) {
        memcpy(&scale.bits, &(float){(float)wide}, sizeof(float));
    } else {
        memcpy(&scale.bits, &wide, sizeof wide);
    }
    return croc_assign(context, 1, scale, a, b);
}

croc_result croc_lag2(croc_context *context, const croc_matrix *a, const croc_matrix *b) {
    static const croc_portable kernel = {"level3", .symbol = "croc_convert"};
    croc_convert_args args = {.from = *a, .to = *b, .pieces = croc_ceil(b->rows, CROC_PORTABLE_THREADS)};
    return croc_portable_launch(&context->queue, &kernel, croc_types[b->view.type].is_complex ? CROC_C64 : CROC_F64,
                                &args.grid, sizeof args, args.pieces * b->columns, 1);
}

croc_result croc_laset(croc_context *context, int64_t batches, croc_value off_diagonal, croc_value diagonal,
                       const croc_matrix *a) {
    static const croc_portable kernel = {"solver_dense", "croc_laset", croc_lapack_bundles};
    croc_laset_args args = {.off_diagonal = off_diagonal,
                            .diagonal = diagonal,
                            .a = *a,
                            .pieces = croc_ceil(a->rows, CROC_PORTABLE_THREADS)};
    return croc_portable_launch(&context->queue, &kernel, a->view.type, &args.grid, sizeof args,
                                args.pieces * a->columns, batches);
}

croc_result croc_subtract_product(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b,
                                  const croc_matrix *c) {
    croc_type type = c->view.type;
    const croc_product product = {batches, croc_value_minus_one(type), croc_value_one(type), type, *a, *b, .c = *c};
    return croc_dense_product(context, &product, CROC_WHOLE);
}

croc_result croc_find_zero_pivot(croc_context *context, int64_t batches, const croc_matrix *a, uint64_t infos) {
    static const croc_portable kernel = {"solver_dense", "croc_find_zero_pivot", croc_lapack_bundles};
    croc_zero_pivot_args args = {
        .a = croc_matrix_view(a), .infos = infos, .order = a->rows < a->columns ? a->rows : a->columns};
    return croc_portable_launch(&context->queue, &kernel, a->view.type, &args.grid, sizeof args, 1, batches);
}

croc_result croc_clear_infos(croc_context *context, int64_t batches, croc_type type, uint64_t infos) {
    return croc_find_zero_pivot(context, batches, &(croc_matrix){.view.type = type}, infos);
}

croc_result croc_read_info(croc_context *context, uint64_t address, int32_t *info) {
    const croc_matrix cell = croc_matrix_at(address, CROC_I32, 1, 1);
    return croc_download(context, &cell, info, 1);
}

croc_result croc_make_pointers(croc_context *context, int64_t batches, const croc_view *strided, uint64_t array) {
    static const croc_portable kernel = {"solver_dense", "croc_make_pointers", croc_lapack_bundles};
    croc_pointer_args args = {.array = array,
                              .first = strided->at.base + (uint64_t)strided->at.offset,
                              .stride = strided->at.batch_stride,
                              .count = batches};
    croc_type module = strided->type == CROC_I32 ? CROC_F64 : strided->type;
    return croc_portable_launch(&context->queue, &kernel, module, &args.grid, sizeof args,
                                croc_ceil(batches, CROC_PORTABLE_THREADS), 1);
}
