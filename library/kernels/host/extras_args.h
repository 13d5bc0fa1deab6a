/* The argument blocks of modules/extras.c, beside that of its reductions. Each thread takes one element or place. */
#ifndef CROC_EXTRAS_ARGS_H
#define CROC_EXTRAS_ARGS_H

#include "operand.h"

typedef struct {
    croc_grid grid;
    int64_t n;
    croc_view x, y, z;
    croc_value alpha, beta;
} croc_add_products_args;

/* Tap t of window w is pixel w * stride + t * dilation - padding. Each term is below 2^31, and so is the padded size.
 */
typedef struct {
    uint32_t pixels, taps, padding, stride, dilation, windows;
} croc_window_axis;

typedef struct {
    croc_window_axis down, across;
    int64_t channels;
    bool is_flipped; /* the taps are numbered from the last */
} croc_windows;

/* The places of a channel are windows for croc_unfold, and pixels for croc_fold. */
typedef struct {
    croc_grid grid;
    croc_windows windows;
    croc_view image, unfolded;
    int64_t first_window, places;
} croc_fold_args;

#endif
