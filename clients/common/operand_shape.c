#include "operand_shape.h"

#include "support.h"

#include <inttypes.h>
#include <math.h>

row_range shape_rows(const operand_shape *self, int64_t column) {
    int64_t end = croc_min(column + self->below + 1, self->rows);
    return (row_range){croc_min(croc_max(column - self->above, 0), end), end};
}

run_layout shape_runs(const operand_shape *self) {
    if (self->storage == STORAGE_NONE || !self->rows || !self->columns || !self->batches) {
        return (run_layout){0, 0, 0};
    }
    switch (self->storage) {
    case STORAGE_VECTOR:
        return (run_layout){self->rows, 1, imaxabs(self->ld)};
    case STORAGE_PACKED:
        return (run_layout){1, self->rows * (self->rows + 1) / 2, 0};
    case STORAGE_BAND:
        return (run_layout){self->columns, self->below + self->above + 1, self->ld};
    default:
        return (run_layout){self->columns, self->rows, self->ld};
    }
}

location shape_locate(const operand_shape *self, int64_t row, int64_t column) {
    switch (self->storage) {
    case STORAGE_VECTOR:
        return (location){self->ld < 0 ? self->rows - 1 - row : row, 0};
    case STORAGE_PACKED:
        return (location){0, row + column * (self->above ? column + 1 : 2 * self->rows - column - 1) / 2};
    case STORAGE_BAND:
        return (location){column, self->above + row - column};
    default:
        return (location){column, row};
    }
}

int64_t shape_extent(const operand_shape *self) {
    run_layout runs = shape_runs(self);
    return runs.count ? (runs.count - 1) * runs.pitch + runs.length : 0;
}

int64_t shape_span(const operand_shape *self) {
    int64_t extent = shape_extent(self);
    return extent ? extent + (self->batches - 1) * imaxabs(self->stride) : 0;
}

int64_t shape_origin(const operand_shape *self) {
    return self->stride < 0 ? shape_span(self) - shape_extent(self) : 0;
}

/* The signs are random, so a row's sum grows as the root of its length. */
double shape_off_diagonal_scale(const operand_shape *self) {
    int64_t width = croc_max(croc_min(self->rows, self->below + self->above), 1);
    return ldexp(1, -3 - (int)ceil(log2((double)width) / 2));
}
