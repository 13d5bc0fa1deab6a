/* Looks through a matrix for NaNs, zeros, infinities and denormals. */
#include "access.h"
#include "numerics_args.h"

INLINE uint64_t read_code(uint64_t address, uint32_t bytes) {
    if (bytes >= 4) {
        return bytes == 8 ? *(GLOBAL const uint64_t *)address : *(GLOBAL const uint32_t *)address;
    }
    return bytes == 2 ? *(GLOBAL const uint16_t *)address : *(GLOBAL const uint8_t *)address;
}

INLINE uint32_t read_classes(const croc_format *format, uint64_t address, bool is_real) {
    uint64_t imaginary = format->is_complex && !is_real ? read_code(address + format->bytes, format->bytes) : 0;
    return croc_classes_of(format, read_code(address, format->bytes), imaginary);
}

INLINE uint32_t classes_at(const croc_scan_args *args, uint64_t start, uint64_t index) {
    const croc_matrix *matrix = &args->matrix;
    int64_t column = (int64_t)(index / (uint64_t)args->height);
    int64_t row = (int64_t)index - column * args->height + (column > matrix->above ? column - matrix->above : 0);
    if (column >= matrix->columns || row >= matrix->rows || !is_stored(matrix, row - column) ||
        (row == column && matrix->has_unit_diagonal)) {
        return 0;
    }
    return read_classes(&args->format, address_of(matrix, start, row, column),
                        row == column && matrix->mirror == CROC_HERMITIAN);
}

/* Threads that find the same thing all write the same 1, so they need no order. */
KERNEL croc_scan(const croc_scan_args args) {
    task mine = begin(&args.grid);
    uint64_t factor = args.factor + (uint64_t)mine.batch * args.factor_stride;
    if (args.factor && read_classes(&args.factor_format, factor, false) == 1U << CROC_ZERO) {
        return;
    }
    uint64_t start = start_of(&args.matrix.view, mine.batch);
    uint32_t found = 0;
#pragma nounroll
    for (uint32_t i = 0; i < CROC_SCAN_SHARE; i++) {
        found |= classes_at(&args, start, ((uint64_t)mine.item * CROC_SCAN_SHARE + i) * THREADS + thread_id());
    }
    for (uint32_t value_class = 0; value_class < CROC_VALUE_CLASS_COUNT; value_class++) {
        if (found >> value_class & 1) {
            ((GLOBAL uint32_t *)args.findings)[value_class] = 1;
        }
    }
}
