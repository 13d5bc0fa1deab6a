/* Checks a call's types, matrices, scalars and scales, and lowers them to a fused problem. */
#include "product.h"

#include "blas_call.h"

#include <inttypes.h>

/* The shift that makes one block of all. */
enum { WHOLE = 63 };

static const char *const names[LT_OPERAND_COUNT] = {"A", "B", "C", "D"};

typedef struct {
    uint32_t line_shift, depth_shift;
} block_shape;

static const block_shape blocks[HIPBLASLT_MATMUL_MATRIX_SCALE_END + 1] = {
    [HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F] = {WHOLE, WHOLE}, [HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0] = {0, 5},
    [HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F] = {0, WHOLE},  [HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F] = {0, 7},
    [HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F] = {7, 7},     [HIPBLASLT_MATMUL_MATRIX_SCALE_END] = {WHOLE, WHOLE},
};

static hipblasStatus_t check_kinds(const char *function, const lt_call *call, const lt_compute *compute) {
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        hipDataType type = call->layouts[i].type;
        if (!lt_can_have(compute->accumulator, lt_type_of(type), i < LT_C)) {
            return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function,
                             "%s has type %s (%d), which compute type %s does not take", names[i], lt_type_name(type),
                             (int)type, compute->name);
        }
    }
    for (size_t side = LT_A; side <= LT_B; side++) {
        hipblasOperation_t operation = call->matmul.operations[side];
        if (operation < HIPBLAS_OP_N || operation > HIPBLAS_OP_C) {
            return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s has an unknown operation, %d", names[side],
                             (int)operation);
        }
        hipblasLtMatmulMatrixScale_t mode = call->matmul.scale_modes[side];
        if (mode > HIPBLASLT_MATMUL_MATRIX_SCALE_END || !blocks[mode].depth_shift) {
            return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "scale mode %d is not supported", (int)mode);
        }
    }
    hipblasLtPointerMode_t mode = call->matmul.pointer_mode;
    if (mode > HIPBLASLT_POINTER_MODE_DEVICE && mode != HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there is no pointer mode %d", (int)mode);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t check_swizzle(const char *function, const lt_call *call, size_t operand, const croc_view *view) {
    const lt_layout *layout = &call->layouts[operand];
    if (operand > LT_B || lt_type_of(layout->type)->packing) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function,
                         "%s is swizzled, which only an A or a B of whole bytes may be", names[operand]);
    }
    if (lt_is_column_major(call, operand) != (operand == LT_B)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "a swizzled A must be transposed, and a swizzled B must not");
    }
    int64_t padded_bytes = croc_round_up((int64_t)layout->columns, CROC_SWIZZLE_LINES) * view->at.column_stride;
    if (view->at.batch_stride && view->at.batch_stride < padded_bytes) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "the batch stride of %s leaves no room for the padding of its swizzled order", names[operand]);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

/* The views of A and B become lines by k. */
static hipblasStatus_t lower_matrices(const char *function, const lt_call *call, croc_fused_problem *problem) {
    croc_view *views[LT_OPERAND_COUNT] = {&problem->a.view, &problem->b.view, &problem->c, &problem->d};
    int64_t rows[LT_OPERAND_COUNT];
    int64_t columns[LT_OPERAND_COUNT];
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        const lt_layout *layout = &call->layouts[i];
        hipblasStatus_t status = lt_view_of(function, names[i], layout, i == LT_D, views[i]);
        if (!status && lt_swizzle_of(layout->order)) {
            status = check_swizzle(function, call, i, views[i]);
        }
        if (status) {
            return status;
        }
        if (layout->batches != call->layouts[LT_A].batches) {
            return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "A and %s differ in their batch counts", names[i]);
        }
        bool turns = i < LT_C && (call->matmul.operations[i] != HIPBLAS_OP_N) != (i == LT_B);
        *views[i] = turns ? croc_view_transposed(*views[i]) : *views[i];
        views[i]->at.base = call->is_query ? (i + 1) * LT_PLACEHOLDER : (uintptr_t)call->matrices[i];
        rows[i] = (int64_t)(turns ? layout->columns : layout->rows);
        columns[i] = (int64_t)(turns ? layout->rows : layout->columns);
    }
    problem->m = rows[LT_D];
    problem->n = columns[LT_D];
    problem->k = columns[LT_A];
    problem->batches = call->layouts[LT_A].batches;
    if (rows[LT_A] != problem->m || rows[LT_B] != problem->n || columns[LT_B] != problem->k ||
        rows[LT_C] != problem->m || columns[LT_C] != problem->n) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "the sizes do not match: op(A) is %" PRId64 " by %" PRId64 ", op(B) %" PRId64 " by %" PRId64
                         ", C %" PRId64 " by %" PRId64 " and D %" PRId64 " by %" PRId64,
                         rows[LT_A], columns[LT_A], columns[LT_B], rows[LT_B], rows[LT_C], columns[LT_C], rows[LT_D],
                         columns[LT_D]);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

/* A FAST compute type rounds only what is wider. A compute input type also converts between formats of one size. */
static hipblasStatus_t lower_rounding(const char *function, const lt_call *call, const lt_compute *compute, size_t side,
                                      croc_input *input) {
    const lt_type *stored = lt_type_of(call->layouts[side].type);
    hipDataType asked = call->matmul.input_types[side];
    bool is_asked = asked != HIPBLASLT_DATATYPE_INVALID;
    const lt_type *rounding = lt_type_of(is_asked ? asked : compute->roundings[side]);
    input->packing = stored->packing;
    input->swizzle = lt_swizzle_of(call->layouts[side].order);
    input->rounding = stored->type;
    if (rounding ? rounding == stored || rounding->bits + !is_asked > stored->bits : !is_asked) {
        return HIPBLAS_STATUS_SUCCESS;
    }
    if (!rounding || compute->accumulator != CROC_F32 || !lt_can_have(CROC_F32, rounding, true) || rounding->packing) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "%s cannot be rounded from %s to %s", names[side],
                         stored->name, lt_type_name(asked));
    }
    input->rounding = rounding->type;
    return HIPBLAS_STATUS_SUCCESS;
}

/* MX scales lie as their matrix does. The others lie as cuBLASLt has them. Each batch has its own block scales. */
static croc_block_scales block_scales_of(const lt_call *call, const croc_fused_problem *problem, size_t side,
                                         uint64_t address) {
    hipblasLtMatmulMatrixScale_t mode = call->matmul.scale_modes[side];
    const block_shape block = blocks[mode];
    bool is_exponent = mode == HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
    bool is_square = mode == HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
    int64_t bytes = is_exponent ? 1 : 4;
    int64_t lines =
        (int64_t)croc_ceil((uint64_t)(side == LT_A ? problem->m : problem->n), UINT64_C(1) << block.line_shift);
    int64_t depth = (int64_t)croc_ceil((uint64_t)problem->k, UINT64_C(1) << block.depth_shift);
    depth = is_square ? croc_round_up(depth, 4) : depth;
    bool runs_along_k = is_square || (is_exponent && lt_is_column_major(call, side) == (side == LT_B));
    return (croc_block_scales){
        .at = {.base = address,
               .row_stride = runs_along_k ? depth * bytes : bytes,
               .column_stride = runs_along_k ? bytes : lines * bytes,
               .batch_stride = block.depth_shift == WHOLE || problem->batches == 1 ? 0 : lines * depth * bytes},
        .line_shift = block.line_shift,
        .depth_shift = block.depth_shift,
        .is_exponent = is_exponent,
    };
}

/* A scale that is the same all along k can wait for the epilogue, unless it is there to fit a narrower type. */
static hipblasStatus_t lower_input(const char *function, const lt_call *call, const lt_compute *compute, size_t side,
                                   croc_fused_problem *problem) {
    croc_input *input = side == LT_A ? &problem->a : &problem->b;
    hipblasStatus_t status = lower_rounding(function, call, compute, side, input);
    const block_shape block = blocks[call->matmul.scale_modes[side]];
    bool varies_along_k = block.depth_shift != WHOLE;
    uint64_t address = (uintptr_t)call->matmul.scales[side];
    address = !address && call->is_query && varies_along_k ? LT_PLACEHOLDER : address;
    if (status || !address) {
        return status;
    }
    if (varies_along_k && compute->accumulator != CROC_F32) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "block scales need an f32 accumulator");
    }
    if (varies_along_k || croc_types[input->rounding].bytes < croc_types[input->view.type].bytes) {
        input->scales = block_scales_of(call, problem, side, address);
    } else {
        *(side == LT_A ? &problem->epilogue.row_scales[0] : &problem->epilogue.column_scale) = (croc_broadcast){
            .address = address,
            .increment = block.line_shift == WHOLE ? 0 : croc_types[compute->accumulator].bytes,
            .type = compute->accumulator,
        };
    }
    return HIPBLAS_STATUS_SUCCESS;
}

/* What a query lacks counts as 1. */
static croc_value value_of(const void *pointer, const lt_compute *compute, bool is_on_device) {
    croc_type type = lt_type_of(compute->scalar)->type;
    if (is_on_device) {
        return (croc_value){{{pointer ? (uintptr_t)pointer : LT_PLACEHOLDER}}, type, .is_address = true};
    }
    return pointer ? croc_value_at(pointer, type, compute->accumulator) : croc_value_one(compute->accumulator);
}

static void lower_scalars(const lt_call *call, const lt_compute *compute, croc_fused_problem *problem) {
    bool is_on_device = call->matmul.pointer_mode == HIPBLASLT_POINTER_MODE_DEVICE;
    bool is_vector = call->matmul.pointer_mode == HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    problem->alpha = value_of(is_vector ? NULL : call->alpha, compute, is_on_device);
    problem->beta = value_of(call->beta, compute, is_on_device);
    if (is_vector) {
        croc_type type = lt_type_of(compute->scalar)->type;
        problem->epilogue.row_scales[1] = (croc_broadcast){call->alpha ? (uintptr_t)call->alpha : LT_PLACEHOLDER,
                                                           .increment = croc_types[type].bytes, .type = type};
    }
}

/* A stride counts only where there is a second row, column or batch. */
static bool lie_alike(const croc_fused_problem *problem) {
    const croc_operand *c = &problem->c.at;
    const croc_operand *d = &problem->d.at;
    return croc_types[problem->c.type].bytes == croc_types[problem->d.type].bytes &&
           c->batch_stride == d->batch_stride && (problem->m == 1 || c->row_stride == d->row_stride) &&
           (problem->n == 1 || c->column_stride == d->column_stride);
}

static hipblasStatus_t check_addresses(const char *function, const lt_call *call, const croc_fused_problem *problem) {
    if (!call->alpha || !call->beta) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "alpha or beta is null");
    }
    bool multiplies = !croc_value_is_zero(&problem->alpha, problem->accumulator);
    const bool is_used[LT_OPERAND_COUNT] = {
        [LT_A] = problem->k > 0 && (multiplies || problem->epilogue.sums == CROC_SUMS_OF_A),
        [LT_B] = problem->k > 0 && (multiplies || problem->epilogue.sums == CROC_SUMS_OF_B),
        [LT_C] = !croc_value_is_zero(&problem->beta, problem->accumulator),
        [LT_D] = true,
    };
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        if (is_used[i] && !call->matrices[i]) {
            return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s is null", names[i]);
        }
    }
    if (is_used[LT_C] && call->matrices[LT_C] == call->matrices[LT_D] && !lie_alike(problem)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "C is D, but their layouts differ");
    }
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t lt_lower(const char *function, lt_product *product) {
    const lt_call *call = &product->call;
    croc_fused_problem *problem = &product->problem;
    const lt_compute *compute = lt_compute_of(call->matmul.compute);
    if (!compute) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there is no compute type %d",
                         (int)call->matmul.compute);
    }
    lt_log_problem(function, call);
    *problem = (croc_fused_problem){.accumulator = compute->accumulator,
                                    .allows_xf32 = compute->code == HIPBLAS_COMPUTE_32F_FAST_TF32,
                                    .allows_fast_sums = call->matmul.fast_sums != 0};
    hipblasStatus_t status = check_kinds(function, call, compute);
    status = status ? status : lower_matrices(function, call, problem);
    status = status ? status : lower_input(function, call, compute, LT_A, problem);
    status = status ? status : lower_input(function, call, compute, LT_B, problem);
    status = status ? status : lt_lower_epilogue(function, product);
    if (status) {
        return status;
    }
    lower_scalars(call, compute, problem);
    return call->is_query || lt_is_empty(product) ? HIPBLAS_STATUS_SUCCESS : check_addresses(function, call, problem);
}
