#include "convolution.h"

#include "block_product.h"
#include "teams.h"

/* Enough for a GEMM that fills any device. */
enum { MOST_UNFOLDED_BYTES = 1 << 27 };

/* A thread takes one of `places` in one channel. */
static croc_result launch(croc_context *context, const croc_portable *kernel, int64_t batches,
                          const croc_windows *windows, const croc_matrix *image, const croc_matrix *unfolded,
                          int64_t places) {
    croc_fold_args args = {.windows = *windows,
                           .image = croc_matrix_view(image),
                           .unfolded = croc_matrix_view(unfolded),
                           .first_window = unfolded->first_row,
                           .places = places};
    return croc_portable_launch(&context->queue, kernel, croc_types[image->view.type].accumulator, &args.grid,
                                sizeof args, croc_ceil(places * windows->channels, CROC_PORTABLE_THREADS), batches);
}

croc_result croc_im2col(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                        const croc_matrix *unfolded) {
    static const croc_portable kernel = {"extras", .symbol = "croc_unfold"};
    return launch(context, &kernel, batches, windows, image, unfolded, unfolded->rows);
}

croc_result croc_col2im(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                        const croc_matrix *unfolded) {
    static const croc_portable kernel = {"extras", .symbol = "croc_fold"};
    return launch(context, &kernel, batches, windows, image, unfolded, image->rows);
}

static bool is_pointwise(const croc_window_axis *axis) {
    return axis->taps == 1 && axis->stride == 1 && axis->padding == 0;
}

/* Unfolds some windows of the product's A, which is an image, and multiplies those. */
static croc_result convolve_part(croc_context *context, const croc_windows *windows, croc_product part, croc_range rows,
                                 croc_matrix unfolded) {
    const croc_matrix image = part.a;
    croc_view_advance(&unfolded.view, -rows.first, 0, 0);
    part.a = croc_rows_of(&unfolded, rows);
    part.c = croc_rows_of(&part.c, rows);
    croc_result result = croc_im2col(context, part.batches, windows, &image, &part.a);
    return result ? result : croc_dense_product(context, &part, CROC_WHOLE);
}

/* A part is several whole images, or some windows of one. */
croc_result croc_convolve(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                          const croc_matrix *weights, const croc_matrix *result) {
    croc_type type = image->view.type, accumulator = croc_types[type].accumulator;
    croc_product product = {
        batches, croc_value_one(accumulator), {.type = accumulator}, accumulator, *image, *weights, .c = *result};
    if (is_pointwise(&windows->down) && is_pointwise(&windows->across)) {
        return croc_dense_product(context, &product, CROC_WHOLE);
    }
    int64_t row_bytes = weights->rows * croc_types[type].bytes;
    int64_t fitting = croc_max(MOST_UNFOLDED_BYTES / row_bytes / CROC_CHUNK_BYTES, 1) * CROC_CHUNK_BYTES;
    int64_t height = croc_min(fitting, croc_ceil(result->rows, CROC_CHUNK_BYTES) * CROC_CHUNK_BYTES);
    int64_t images = croc_min(fitting / height, batches);
    croc_scratch scratch = {0};
    croc_result outcome = croc_workspace_insist(&context->queue, (size_t)(images * height * row_bytes), &scratch);
    const croc_matrix unfolded = croc_matrix_at(scratch.address, type, height, weights->rows);
    for (int64_t batch = 0; batch < batches && !outcome; batch += images) {
        product.batches = croc_min(images, batches - batch);
        for (int64_t row = 0; row < result->rows && !outcome; row += height) {
            const croc_range rows = {row, croc_min(height, result->rows - row)};
            outcome = convolve_part(context, windows, product, rows, unfolded);
        }
        croc_view_advance(&product.a.view, 0, 0, images);
        croc_view_advance(&product.b.view, 0, 0, images);
        croc_view_advance(&product.c.view, 0, 0, images);
    }
    return croc_return_after(&context->queue, &scratch, outcome);
}
