#include "scan.h"

#include "portable.h"

#include <string.h>

static const croc_format formats[CROC_TYPE_COUNT] = {
    [CROC_F16] = {0x8000, 0x400, 0x7bff, 0x7c00, .bytes = 2},
    [CROC_BF16] = {0x8000, 0x80, 0x7f7f, 0x7f80, .bytes = 2},
    [CROC_F32] = {0x80000000, 0x800000, 0x7f7fffff, 0x7f800000, .bytes = 4},
    [CROC_F64] = {0x8000000000000000, 0x10000000000000, 0x7fefffffffffffff, 0x7ff0000000000000, .bytes = 8},
    [CROC_F8] = {0x80, 0x08, 0x7e, .bytes = 1},
    [CROC_BF8] = {0x80, 0x04, 0x7b, 0x7c, .bytes = 1},
    [CROC_F8_FNUZ] = {0x80, 0x08, 0x7f, .bytes = 1, .has_nan_for_minus_zero = true},
    [CROC_BF8_FNUZ] = {0x80, 0x04, 0x7f, .bytes = 1, .has_nan_for_minus_zero = true},
};

static croc_format format_of(croc_type type) {
    croc_format format = formats[croc_real_type(type)];
    format.is_complex = croc_types[type].is_complex;
    return format;
}

bool croc_is_scannable(croc_type type) {
    return format_of(type).bytes != 0;
}

static int64_t height_of(const croc_matrix *matrix) {
    bool is_band = matrix->below < matrix->rows && matrix->above < matrix->rows - matrix->below;
    return is_band ? matrix->below + matrix->above + 1 : matrix->rows;
}

static croc_result launch(croc_queue *queue, int64_t batches, croc_scan_args *args) {
    static const croc_portable kernel = {"numerics", .symbol = "croc_scan"};
    int64_t elements = 0;
    if (__builtin_mul_overflow(args->height, args->matrix.columns, &elements)) {
        return croc_fail(CROC_FAILED, "a matrix has more than 2^63 elements. Check its extents.");
    }
    return croc_portable_launch(queue, &kernel, CROC_F32, &args->grid, sizeof *args,
                                croc_ceil(elements, (int64_t)CROC_PORTABLE_THREADS * CROC_SCAN_SHARE), batches);
}

croc_result croc_scan(croc_context *context, int64_t batches, croc_value scale, const croc_matrix *matrix,
                      uint32_t *found) {
    static const uint32_t nothing[CROC_VALUE_CLASS_COUNT];
    uint32_t words[CROC_VALUE_CLASS_COUNT] = {0};
    croc_queue *queue = &context->queue;
    croc_scratch scratch;
    croc_result result = croc_workspace_insist(queue, sizeof words, &scratch);
    if (result) {
        return result;
    }
    void *findings = (void *)scratch.address;
    croc_scan_args args = {.factor = scale.is_address ? scale.bits.words[0] : 0,
                           .factor_stride = scale.bits.words[1],
                           .factor_format = format_of(scale.type),
                           .matrix = *matrix,
                           .height = height_of(matrix),
                           .format = format_of(matrix->view.type),
                           .findings = scratch.address};
    const croc_copy clear = {findings, nothing, .width = sizeof words, .height = 1, .is_upload = true};
    const croc_copy fetch = {words, findings, .width = sizeof words, .height = 1};
    result = croc_queue_copy(queue, &clear);
    result = result ? result : launch(queue, batches, &args);
    result = result ? result : croc_queue_copy(queue, &fetch);
    result = result ? result : croc_queue_wait(queue);
    for (uint32_t value_class = 0; value_class < CROC_VALUE_CLASS_COUNT; value_class++) {
        *found |= words[value_class] << value_class;
    }
    return croc_return_after(queue, &scratch, result);
}

uint32_t croc_scan_host(int64_t batches, const croc_view *view) {
    const croc_format format = format_of(view->type);
    uint32_t found = 0;
    for (int64_t batch = 0; batch < batches; batch++) {
        const char *element = view->is_array ? ((const char *const *)view->at.base)[batch]
                                             : (const char *)view->at.base + batch * view->at.batch_stride;
        uint64_t parts[2] = {0};
        for (size_t part = 0; part <= format.is_complex; part++) {
            memcpy(&parts[part], element + part * format.bytes, format.bytes);
        }
        found |= croc_classes_of(&format, parts[0], parts[1]);
    }
    return found;
}
