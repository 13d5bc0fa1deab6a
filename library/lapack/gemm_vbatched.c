/* One launch takes all the small products, and each large one goes to GEMM. */
#include "gemm_vbatched.h"

#include "teams.h"

static croc_matrix member_of(croc_view view, int64_t batch, int32_t ld, int32_t rows, int32_t columns) {
    *(view.at.row_stride ? &view.at.column_stride : &view.at.row_stride) = (int64_t)ld * croc_types[view.type].bytes;
    croc_view_advance(&view, 0, 0, batch);
    return croc_matrix_dense(view, rows, columns);
}

croc_result croc_gemm_vbatched(croc_context *context, const croc_product *product,
                               const uint64_t addresses[CROC_VBATCHED_COUNT], const int32_t *sizes) {
    static const croc_portable kernel = {"solver_dense", "croc_gemm_vbatched", croc_lapack_bundles};
    croc_vbatched_args args = {.alpha = product->alpha,
                               .beta = product->beta,
                               .a = product->a.view,
                               .b = croc_view_transposed(product->b.view),
                               .c = product->c.view};
    int64_t most_rows = 0;
    int64_t most_columns = 0;
    croc_result result = CROC_OK;
    for (int64_t batch = 0; batch < product->batches && !result; batch++) {
        int32_t own[CROC_VBATCHED_COUNT];
        for (int i = 0; i < CROC_VBATCHED_COUNT; i++) {
            own[i] = sizes[i * product->batches + batch];
            args.sizes[i] = addresses[i];
        }
        int32_t m = own[CROC_VBATCHED_M];
        int32_t n = own[CROC_VBATCHED_N];
        int32_t k = own[CROC_VBATCHED_K];
        if (croc_is_large_product(m, n, k)) {
            croc_product one = *product;
            one.batches = 1;
            one.a = member_of(product->a.view, batch, own[CROC_VBATCHED_LDA], m, k);
            one.b = member_of(product->b.view, batch, own[CROC_VBATCHED_LDB], k, n);
            one.c = member_of(product->c.view, batch, own[CROC_VBATCHED_LDC], m, n);
            result = croc_dense_product(context, &one, CROC_WHOLE);
        } else {
            most_rows = croc_max(most_rows, m);
            most_columns = croc_max(most_columns, n);
        }
    }
    args.tile_rows = (uint32_t)croc_ceil(most_rows, CROC_VBATCHED_TILE);
    return result
               ? result
               : croc_portable_launch(&context->queue, &kernel, product->accumulator, &args.grid, sizeof args,
                                      args.tile_rows * croc_ceil(most_columns, CROC_VBATCHED_TILE), product->batches);
}
