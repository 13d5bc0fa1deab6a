/* The kernels that only the CLBlast face uses. They are compiled for OpenCL alone, and are in no catalog. */
#include "extras_args.h"
#include "level1/reduce.h"

KERNEL croc_sum(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(SUM, &args, warp_partials);
}

KERNEL croc_imax(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(IMAX, &args, warp_partials);
}

KERNEL croc_imin(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(IMIN, &args, warp_partials);
}

INLINE uint64_t place_of(const croc_view *view, int64_t batch, int64_t row, int64_t column) {
    return start_of(view, batch) + (uint64_t)(row * view->at.row_stride + column * view->at.column_stride);
}

INLINE acc_t read_at(const croc_view *view, int64_t batch, int64_t row, int64_t column) {
    return read_element(place_of(view, batch, row, column), view->type);
}

KERNEL croc_add_products(const croc_add_products_args args) {
    int64_t i = begin(&args.grid).item * THREADS + thread_id();
    if (i >= args.n) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, 0);
    acc_t beta = read_value(&args.beta, 0);
    acc_t value = from_real(0);
    if (!is_zero(alpha)) {
        value = scale(alpha, multiply(read_at(&args.x, 0, i, 0), read_at(&args.y, 0, i, 0)));
    }
    if (!is_zero(beta)) {
        value = add(value, scale(beta, read_at(&args.z, 0, i, 0)));
    }
    write_element(place_of(&args.z, 0, i, 0), args.z.type, value);
}

typedef struct {
    int64_t batch, channel, place;
} coordinates;

INLINE coordinates coordinates_of(const croc_fold_args *args) {
    task work = begin(&args->grid);
    int64_t number = work.item * THREADS + thread_id();
    int64_t channel = number / args->places;
    return (coordinates){work.batch, channel, number - channel * args->places};
}

INLINE int64_t column_of(const croc_windows *windows, int64_t channel, uint32_t tap_down, uint32_t tap_across) {
    int64_t taps = (int64_t)windows->down.taps * windows->across.taps;
    int64_t tap = (int64_t)tap_down * windows->across.taps + tap_across;
    return channel * taps + (windows->is_flipped ? taps - 1 - tap : tap);
}

/* In the padding, it wraps around to beyond the pixels. */
INLINE uint32_t pixel_of(const croc_window_axis *axis, uint32_t window, uint32_t tap) {
    return window * axis->stride + tap * axis->dilation - axis->padding;
}

/* Beyond the windows, if none has that pixel at that tap. */
INLINE uint32_t window_of(const croc_window_axis *axis, uint32_t pixel, uint32_t tap) {
    uint32_t start = pixel + axis->padding - tap * axis->dilation;
    return start >> 31 || start % axis->stride ? axis->windows : start / axis->stride;
}

KERNEL croc_unfold(const croc_fold_args args) {
    const croc_windows *windows = &args.windows;
    coordinates me = coordinates_of(&args);
    if (me.channel >= windows->channels) {
        return;
    }
    uint32_t window_down = (uint32_t)((args.first_window + me.place) / windows->across.windows);
    uint32_t window_across = (uint32_t)(args.first_window + me.place) - window_down * windows->across.windows;
    for (uint32_t i = 0; i < windows->down.taps; i++) {
        uint32_t row = pixel_of(&windows->down, window_down, i);
        for (uint32_t j = 0; j < windows->across.taps; j++) {
            uint32_t column = pixel_of(&windows->across, window_across, j);
            acc_t value = from_real(0);
            if (row < windows->down.pixels && column < windows->across.pixels) {
                value = read_at(&args.image, me.batch, (int64_t)row * windows->across.pixels + column, me.channel);
            }
            write_element(place_of(&args.unfolded, me.batch, me.place, column_of(windows, me.channel, i, j)),
                          args.unfolded.type, value);
        }
    }
}

/* Each pixel gathers its own terms, so the sum needs no atomics and has a fixed order. */
KERNEL croc_fold(const croc_fold_args args) {
    const croc_windows *windows = &args.windows;
    coordinates me = coordinates_of(&args);
    if (me.channel >= windows->channels) {
        return;
    }
    uint32_t row = (uint32_t)(me.place / windows->across.pixels);
    uint32_t column = (uint32_t)me.place - row * windows->across.pixels;
    acc_t total = read_at(&args.image, me.batch, me.place, me.channel);
    for (uint32_t i = 0; i < windows->down.taps; i++) {
        uint32_t window_down = window_of(&windows->down, row, i);
        for (uint32_t j = 0; j < windows->across.taps && window_down < windows->down.windows; j++) {
            uint32_t window_across = window_of(&windows->across, column, j);
            if (window_across < windows->across.windows) {
                int64_t window = (int64_t)window_down * windows->across.windows + window_across;
                total = add(total, read_at(&args.unfolded, me.batch, window, column_of(windows, me.channel, i, j)));
            }
        }
    }
    write_element(place_of(&args.image, me.batch, me.place, me.channel), args.image.type, total);
}
