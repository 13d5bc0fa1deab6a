#include "level1.h"

#include "extras_args.h"
#include "portable.h"
#include "rotation.h"

#include <string.h>

/* As many workgroups as a compute unit can hold. */
enum { PARTS_PER_UNIT = 8, LEAST_SPANS_A_PART = 2 };

static int64_t spans_of(int64_t n, croc_type accumulator) {
    return croc_ceil(n, CROC_SPAN_BYTES / croc_types[accumulator].bytes);
}

static croc_result launch_map(croc_context *context, const croc_portable *kernel, croc_map_args *args, size_t bytes,
                              int64_t batches, bool writes_x, bool writes_y) {
    croc_type accumulator = croc_types[args->x.type].accumulator;
    args->is_serial = (writes_x && args->x.at.row_stride == 0) || (writes_y && args->y.at.row_stride == 0);
    return croc_portable_launch(&context->queue, kernel, accumulator, &args->grid, bytes,
                                args->is_serial ? 1 : spans_of(args->n, accumulator), batches);
}

croc_result croc_map(croc_context *context, croc_mapping mapping, int64_t batches, croc_value alpha, croc_value beta,
                     const croc_matrix *x, const croc_matrix *y) {
    static const struct {
        croc_portable kernel;
        bool writes_x, writes_y;
    } rows[] = {
        [CROC_AXPY] = {{"level1", .symbol = "croc_axpy"}, false, true},
        [CROC_SCAL] = {{"level1", .symbol = "croc_scal"}, true, false},
        [CROC_COPY] = {{"level1", .symbol = "croc_copy"}, false, true},
        [CROC_SWAP] = {{"level1", .symbol = "croc_swap"}, true, true},
        [CROC_ROT] = {{"level1", .symbol = "croc_rot"}, true, true},
    };
    croc_map_args args = {
        .n = x->rows, .x = croc_matrix_view(x), .y = croc_matrix_view(y), .alpha = alpha, .beta = beta};
    return launch_map(context, &rows[mapping].kernel, &args, sizeof args, batches, rows[mapping].writes_x,
                      rows[mapping].writes_y);
}

croc_result croc_add_products(croc_context *context, croc_value alpha, const croc_matrix *x, const croc_matrix *y,
                              croc_value beta, const croc_matrix *z) {
    static const croc_portable kernel = {"extras", .symbol = "croc_add_products"};
    croc_add_products_args args = {
        .n = z->rows, croc_matrix_view(x), croc_matrix_view(y), croc_matrix_view(z), alpha, beta};
    return croc_portable_launch(&context->queue, &kernel, croc_types[z->view.type].accumulator, &args.grid, sizeof args,
                                croc_ceil(args.n, CROC_PORTABLE_THREADS), 1);
}

static void *on_host(const croc_view *view, int64_t batch, int64_t row) {
    croc_view moved = *view;
    croc_view_advance(&moved, row, 0, batch);
    return (char *)(moved.is_array ? *(void *const *)moved.at.base : (void *)moved.at.base) + moved.at.offset;
}

static cell read_cell(const void *address, croc_type type) {
    float singles[2] = {0};
    cell value = {0};
    memcpy(croc_is_single(type) ? (void *)singles : &value, address, croc_types[type].bytes);
    return croc_is_single(type) ? (cell){singles[0], singles[1]} : value;
}

static void write_cell(void *address, croc_type type, cell value) {
    const float singles[] = {(float)value.re, (float)value.im};
    memcpy(address, croc_is_single(type) ? (const void *)singles : &value, croc_types[type].bytes);
}

croc_result croc_rotm(croc_context *context, int64_t batches, const croc_matrix *x, const croc_matrix *y,
                      const croc_view *parameters, bool is_on_host) {
    static const croc_portable kernel = {"level1", .symbol = "croc_rotm"};
    croc_rotm_args args = {.map = {.n = x->rows, .x = croc_matrix_view(x), .y = croc_matrix_view(y)}};
    if (!is_on_host) {
        args.parameters = *parameters;
    }
    for (int64_t i = 0; is_on_host && !context->queue.is_dry && i < CROC_ROTM_PARAMETERS; i++) {
        memcpy(&args.values[i], on_host(parameters, 0, i), croc_types[parameters->type].bytes);
    }
    return launch_map(context, &kernel, &args.map, sizeof args, batches, true, true);
}

croc_result croc_make_rotations(croc_context *context, int64_t batches, const croc_view operands[], bool is_modified,
                                bool is_on_host) {
    static const croc_portable kernel = {"level1", .symbol = "croc_make_rotations"};
    croc_rotation_args args = {.count = batches, .is_modified = is_modified};
    for (int64_t i = 0; i <= (is_modified ? CELL_H22 : CELL_S); i++) {
        args.cells[i] = operands[i < CELL_FLAG ? i : CELL_FLAG];
        croc_view_advance(&args.cells[i], i < CELL_FLAG ? 0 : i - CELL_FLAG, 0, 0);
    }
    croc_type type = operands[0].type;
    if (!is_on_host) {
        return croc_portable_launch(&context->queue, &kernel, type, &args.grid, sizeof args,
                                    croc_ceil(batches, CROC_PORTABLE_THREADS), 1);
    }
    for (int64_t batch = 0; batch < batches && !context->queue.is_dry; batch++) {
        cell cells[CROC_ROTATION_CELLS] = {0};
        for (uint32_t i = 0; i < rotation_inputs(is_modified); i++) {
            cells[i] = read_cell(on_host(&args.cells[i], batch, 0), type);
        }
        uint32_t written = make_rotation(cells, croc_types[type].is_complex, croc_is_single(type), is_modified);
        for (uint32_t i = 0; i < CROC_ROTATION_CELLS; i++) {
            if (written >> i & 1) {
                write_cell(on_host(&args.cells[i], batch, 0), args.cells[i].type, cells[i]);
            }
        }
    }
    return CROC_OK;
}

static croc_result launch_reduction(croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                                    croc_reduce_args *args, int64_t batches) {
    int64_t most = (int64_t)queue->device->units * PARTS_PER_UNIT / batches;
    int64_t wanted = croc_ceil(spans_of(args->n, accumulator), LEAST_SPANS_A_PART);
    args->parts = (uint32_t)croc_max(croc_min((uint64_t)wanted, (uint64_t)most), 1);
    croc_scratch partials = {0};
    croc_result result = croc_workspace_insist(
        queue, args->parts > 1 ? (size_t)batches * args->parts * CROC_PARTIAL_BYTES : 0, &partials);
    args->partials = partials.address;
    result = result ? result
                    : croc_portable_launch(queue, kernel, accumulator, &args->grid, sizeof *args, args->parts, batches);
    if (!result && args->parts > 1) {
        args->is_second_pass = true;
        result = croc_portable_launch(queue, kernel, accumulator, &args->grid, sizeof *args, 1, batches);
    }
    return croc_return_after(queue, &partials, result);
}

croc_result croc_reduce(croc_context *context, croc_reduction reduction, croc_type accumulator, int64_t batches,
                        const croc_matrix *x, const croc_matrix *y, const croc_results *results) {
    static const croc_portable kernels[] = {
        [CROC_DOT] = {"level1", .symbol = "croc_dot"},     [CROC_ASUM] = {"level1", .symbol = "croc_asum"},
        [CROC_NRM2] = {"level1", .symbol = "croc_nrm2"},   [CROC_IAMAX] = {"level1", .symbol = "croc_iamax"},
        [CROC_IAMIN] = {"level1", .symbol = "croc_iamin"}, [CROC_SUM] = {"extras", .symbol = "croc_sum"},
        [CROC_IMAX] = {"extras", .symbol = "croc_imax"},   [CROC_IMIN] = {"extras", .symbol = "croc_imin"},
    };
    croc_queue *queue = &context->queue;
    size_t bytes = (size_t)batches * results->bytes;
    if (batches == 0 || (x->rows == 0 && results->is_on_host)) {
        memset(results->address, 0, queue->is_dry ? 0 : bytes);
        return CROC_OK;
    }
    croc_scratch staged = {0};
    croc_result result = croc_workspace_insist(queue, results->is_on_host ? bytes : 0, &staged);
    croc_reduce_args args = {.n = x->rows,
                             .x = croc_matrix_view(x),
                             .y = croc_matrix_view(y),
                             .results = results->is_on_host ? staged.address : (uintptr_t)results->address,
                             .result_bytes = results->bytes,
                             .result_type = results->type,
                             .counts_from_zero = results->counts_from_zero};
    result = result ? result : launch_reduction(queue, &kernels[reduction], accumulator, &args, batches);
    bool downloads = results->is_on_host && !queue->is_dry;
    if (!result && downloads) {
        result = croc_queue_copy(
            queue, &(croc_copy){results->address, (const void *)staged.address, .width = bytes, .height = 1});
    }
    result = croc_return_after(queue, &staged, result);
    /* A stream that is being captured cannot be waited for. Its graph writes the results when it runs. */
    return result || !downloads || croc_queue_is_capturing(queue) ? result : croc_queue_wait(queue);
}
