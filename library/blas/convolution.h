/* Convolution. An image has a row for each pixel and a column for each channel. Unfolded, it has a row for each window,
 * and a column for each tap of each channel. Pixels, windows and taps are numbered across first. All matrices are
 * dense, and have one type. */
#ifndef CROC_CONVOLUTION_H
#define CROC_CONVOLUTION_H

#include "extras_args.h"
#include "run.h"
#include "structure.h"

/* Padding reads as 0. `unfolded` may be a block of whole rows. */
croc_result croc_im2col(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                        const croc_matrix *unfolded);

/* Adds to each pixel the elements that croc_im2col would copy it to. */
croc_result croc_col2im(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                        const croc_matrix *unfolded);

/* result = the unfolded image times the weights. */
croc_result croc_convolve(croc_context *context, int64_t batches, const croc_windows *windows, const croc_matrix *image,
                          const croc_matrix *weights, const croc_matrix *result);

#endif
