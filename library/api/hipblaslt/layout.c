/* Matrix layouts, and the views that they describe. */
#include "face.h"

#include "minmax.h"
#include "saturating.h"

#include <inttypes.h>

/* No address space is this large, and a count of bits within it fits an int64_t. */
#define MOST_BITS ((size_t)1 << 62)

static const lt_attribute attributes[] = {
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, lt_layout, batches),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, lt_layout, batch_stride),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_TYPE, lt_layout, type),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_ORDER, lt_layout, order),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_ROWS, lt_layout, rows),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_COLS, lt_layout, columns),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_LAYOUT_LD, lt_layout, ld),
    {0},
};

hipblasStatus_t hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t *matLayout, hipDataType type, uint64_t rows,
                                            uint64_t cols, int64_t ld) {
    lt_layout layout = {.rows = rows, .columns = cols, .ld = ld, .batches = 1, .type = type};
    return lt_create(__func__, (void *)matLayout, &layout, sizeof layout);
}

hipblasStatus_t hipblasLtMatrixLayoutDestroy(hipblasLtMatrixLayout_t matLayout) {
    return lt_destroy(__func__, matLayout);
}

hipblasStatus_t hipblasLtMatrixLayoutSetAttribute(hipblasLtMatrixLayout_t matLayout,
                                                  hipblasLtMatrixLayoutAttribute_t attr, const void *buf,
                                                  size_t sizeInBytes) {
    return lt_set_attribute(__func__, attributes, matLayout, (int)attr, buf, sizeInBytes);
}

hipblasStatus_t hipblasLtMatrixLayoutGetAttribute(hipblasLtMatrixLayout_t matLayout,
                                                  hipblasLtMatrixLayoutAttribute_t attr, void *buf, size_t sizeInBytes,
                                                  size_t *sizeWritten) {
    return lt_get_attribute(__func__, attributes, matLayout, (int)attr, buf, sizeInBytes, sizeWritten);
}

uint32_t lt_swizzle_of(hipblasLtOrder_t order) {
    bool is_swizzled = order >= HIPBLASLT_ORDER_COL16_4R16 && order <= HIPBLASLT_ORDER_COL16_4R2;
    return is_swizzled ? 16U >> (order - HIPBLASLT_ORDER_COL16_4R16) : 0;
}

/* A matrix as memory has it, in elements: `lines` of `length` adjacent ones. */
typedef struct {
    size_t length, lines, ld, batches, batch_stride;
} footprint;

static footprint footprint_of(const lt_layout *layout) {
    bool is_row_major = layout->order == HIPBLASLT_ORDER_ROW;
    footprint matrix = {
        .length = is_row_major ? layout->columns : layout->rows,
        .lines = is_row_major ? layout->rows : layout->columns,
        .ld = layout->ld > 0 ? (size_t)layout->ld : 0,
        .batches = (size_t)layout->batches,
        .batch_stride = layout->batches > 1 ? (size_t)layout->batch_stride : 0,
    };
    uint32_t run = lt_swizzle_of(layout->order);
    if (run) {
        matrix.ld = matrix.length = croc_size_padded(matrix.length, (size_t)4 * run);
        matrix.lines = croc_size_padded(matrix.lines, CROC_SWIZZLE_LINES);
    }
    /* Nothing depends on the leading dimension of one line, or of none. */
    if (matrix.lines <= 1 || !matrix.length) {
        matrix.ld = croc_max(matrix.ld, matrix.length);
    }
    return matrix;
}

int64_t lt_packed_stride(const lt_layout *layout) {
    const footprint matrix = footprint_of(layout);
    return (int64_t)croc_min(croc_size_times(matrix.length, matrix.lines), (size_t)INT64_MAX);
}

/* Batches may interleave. Two collide if their distance is within a line's length of a multiple of ld that fits. */
static bool batches_collide(const footprint *matrix) {
    size_t span = ((matrix->lines - 1) * matrix->ld) + matrix->length;
    for (size_t apart = 1; apart < matrix->batches && apart * matrix->batch_stride < span; apart++) {
        size_t beyond = apart * matrix->batch_stride % matrix->ld;
        if (beyond < matrix->length || matrix->ld - beyond < matrix->length) {
            return true;
        }
    }
    return false;
}

hipblasStatus_t lt_view_of(const char *function, const char *name, const lt_layout *layout, bool is_output,
                           croc_view *view) {
    const lt_type *type = lt_type_of(layout->type);
    if (!type) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "%s has type %d, which is not supported", name,
                         (int)layout->type);
    }
    bool is_row_major = layout->order == HIPBLASLT_ORDER_ROW;
    if (layout->order != HIPBLASLT_ORDER_COL && !is_row_major && !lt_swizzle_of(layout->order)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s has an unknown order, %d", name,
                         (int)layout->order);
    }
    if (layout->batches < 1 || layout->batch_stride < 0) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s has no batches, or a negative batch stride", name);
    }
    footprint matrix = footprint_of(layout);
    size_t elements = croc_size_plus(croc_size_times(croc_max(matrix.ld, 1), croc_max(matrix.lines, 1)),
                                     croc_size_times(matrix.batch_stride, matrix.batches - 1));
    if (croc_size_times(croc_max(elements, matrix.length), type->bits) > MOST_BITS) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s is too large for any memory", name);
    }
    if (matrix.ld < matrix.length) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "%s has a leading dimension of %" PRId64 ", and needs %zu", name, layout->ld, matrix.length);
    }
    if (is_output && matrix.length && matrix.lines && batches_collide(&matrix)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the batches of %s overlap at a stride of %" PRId64,
                         name, layout->batch_stride);
    }
    int64_t unit = type->packing ? type->bits : type->bits / 8;
    int64_t line = unit * (int64_t)matrix.ld;
    *view = (croc_view){
        .at = {.row_stride = is_row_major ? line : unit,
               .column_stride = is_row_major ? unit : line,
               .batch_stride = unit * (int64_t)matrix.batch_stride},
        .type = type->type,
    };
    return HIPBLAS_STATUS_SUCCESS;
}
