/* Products in the log: as their descriptors have them, and as commands for hipblaslt-bench. */
#include "product.h"

#include "log_file.h"
#include "planned.h"

#include <hipblaslt/hipblaslt-ext-op.h>
#include <inttypes.h>

static atomic_bool flushes;
static atomic_int rotating_size, cold_iterations, hot_iterations;

void hipblasltSetFlushValue(bool newFlush) {
    flushes = newFlush;
}

void hipblasltSetRotatingBufferSizeValue(int newrotatingBufferSize) {
    rotating_size = newrotatingBufferSize;
}

void hipblasltSetColdIterationsValue(int newColdIterations) {
    cold_iterations = newColdIterations;
}

void hipblasltSetHotIterationsValue(int newHotIterations) {
    hot_iterations = newHotIterations;
}

void lt_log_problem(const char *function, const lt_call *call) {
    if (!lt_logs(LT_TRACE)) {
        return;
    }
    croc_line line = {0};
    for (int i = 0; i < LT_OPERAND_COUNT; i++) {
        const lt_layout *layout = &call->layouts[i];
        croc_line_add(&line,
                      "%cdesc=[type=%s rows=%" PRIu64 " cols=%" PRIu64 " ld=%" PRId64
                      " order=%d batch_count=%d batch_stride=%" PRId64 "] ",
                      'A' + i, lt_type_name(layout->type), layout->rows, layout->columns, layout->ld,
                      (int)layout->order, layout->batches, layout->batch_stride);
    }
    const lt_matmul *matmul = &call->matmul;
    lt_log(LT_TRACE, function, "%scomputeDesc=[computeType=%s transA=%d transB=%d epilogue=%d pointerMode=%d]",
           line.text, lt_compute_of(matmul->compute)->name, (int)matmul->operations[LT_A],
           (int)matmul->operations[LT_B], (int)matmul->epilogue, (int)matmul->pointer_mode);
}

/* A scalar on the device shows as 1. */
static double number_of(const croc_value *value) {
    union {
        croc_scalar bits;
        float single;
        double wide;
        int32_t integer;
    } parts = {value->bits};
    if (value->is_address) {
        return 1;
    }
    return value->type == CROC_F64 ? parts.wide : value->type == CROC_F32 ? (double)parts.single : parts.integer;
}

/* The bench has no orders, but a row-major A or B is the transpose of a column-major one. */
static void add_inputs(croc_line *line, const lt_product *product) {
    static const int scale_codes[HIPBLASLT_MATMUL_MATRIX_SCALE_END + 1] = {
        [HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F] = 1,     [HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F] = 2,
        [HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0] = 3,    [HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F] = 4,
        [HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F] = 5, [HIPBLASLT_MATMUL_MATRIX_SCALE_END] = 1,
    };
    const lt_call *call = &product->call;
    for (size_t side = LT_A; side <= LT_B; side++) {
        const croc_input *input = side == LT_A ? &product->problem.a : &product->problem.b;
        char name = "AB"[side];
        croc_line_add(line, " --trans%c %c", name, lt_is_column_major(call, side) ? 'N' : 'T');
        if (call->matmul.scales[side]) {
            croc_line_add(line, " --scale%c %d", name, scale_codes[call->matmul.scale_modes[side]]);
        }
        if (input->swizzle) {
            croc_line_add(line, " --swizzle%c", name);
        }
        hipDataType asked = call->matmul.input_types[side];
        if (input->rounding != input->view.type) {
            hipDataType type = lt_type_of(asked) ? asked : lt_compute_of(call->matmul.compute)->roundings[side];
            croc_line_add(line, " --compute_input_type%c %s", name, lt_type_name(type));
        }
    }
}

static void add_epilogue(croc_line *line, const lt_product *product) {
    static const char *const activations[CROC_ACTIVATION_COUNT] = {
        [CROC_IDENTITY] = "none", [CROC_RELU] = "relu",       [CROC_GELU] = "gelu",
        [CROC_SWISH] = "swish",   [CROC_SIGMOID] = "sigmoid", [CROC_CLAMP] = "clamp",
    };
    static const char sources[] = {
        [CROC_NO_SUMS] = 'd', [CROC_SUMS_OF_A] = 'a', [CROC_SUMS_OF_B] = 'b', [CROC_SUMS_OF_D] = 'd'};
    const croc_epilogue *parts = &product->problem.epilogue;
    croc_line_add(line, "%s%s%s%s%s --activation_type %s", parts->c_scale.address ? " --scaleC 1" : "",
                  parts->d_scale.address ? " --scaleD 1" : "",
                  parts->row_scales[1].address ? " --scaleAlpha_vector" : "", parts->amax ? " --amaxD" : "",
                  parts->is_gradient || parts->sums ? " --gradient" : "", activations[parts->activation]);
    if (parts->activation == CROC_CLAMP) {
        croc_line_add(line, " --activation_arg1 %.9g --activation_arg2 %.9g", (double)parts->limits[0],
                      (double)parts->limits[1]);
    }
    if (parts->bias.address || parts->sums) {
        croc_line_add(line, " --bias_vector --bias_source %c --bias_type %s", sources[parts->sums],
                      lt_type_name(lt_bias_type(&product->call)));
    }
    if (parts->aux.base) {
        const lt_layout aux = lt_aux_layout(&product->call);
        croc_line_add(line, " --use_e --lde %" PRId64 " --stride_e %" PRId64 " --aux_type %s", aux.ld, aux.batch_stride,
                      lt_type_name(aux.type));
    }
}

static void log_command(const char *method, const lt_product *product, croc_choice ran) {
    const lt_call *call = &product->call;
    const croc_fused_problem *problem = &product->problem;
    const lt_compute *compute = lt_compute_of(call->matmul.compute);
    croc_line line = {0};
    croc_line_add(&line,
                  "hipblaslt-bench --api_method %s -m %" PRId64 " -n %" PRId64 " -k %" PRId64 " --batch_count %" PRId64
                  " --alpha %.9g --beta %.9g",
                  method, problem->m, problem->n, problem->k, problem->batches, number_of(&problem->alpha),
                  number_of(&problem->beta));
    for (int i = 0; i < LT_OPERAND_COUNT; i++) {
        const lt_layout *layout = &call->layouts[i];
        croc_line_add(&line, " --%c_type %s --ld%c %" PRId64 " --stride_%c %" PRId64, 'a' + i,
                      lt_type_name(layout->type), 'a' + i, layout->ld, 'a' + i, layout->batch_stride);
    }
    add_inputs(&line, product);
    add_epilogue(&line, product);
    croc_line_add(&line, "%s", problem->allows_fast_sums ? " --fast_accum" : "");
    croc_line_add(&line, " --scale_type %s_r --compute_type %s --algo_method index --solution_index %u",
                  croc_types[compute->accumulator].name, compute->name, ran.kernel);
    if (hot_iterations) {
        croc_line_add(&line, "%s --rotating %d --cold_iters %d --iters %d", flushes ? " --flush" : "", rotating_size,
                      cold_iterations, hot_iterations);
    }
    bool is_column_major = lt_is_column_major(call, LT_C) && lt_is_column_major(call, LT_D);
    lt_log(LT_BENCH, "", "%s%s", line.text, is_column_major ? "" : " # C or D is row-major");
}

void lt_log_run(const char *method, const lt_handle *handle, const lt_product *product, croc_choice preferred,
                croc_choice ran) {
    static const char function[] = "hipblasLtMatmul";
    bool multiplies = croc_fused_multiplies(&product->problem);
    if (multiplies && preferred.kernel && preferred.kernel != ran.kernel) {
        lt_log(LT_HINTS, function, "algorithm %u does not serve these operands in this workspace, so %u ran",
               preferred.kernel, ran.kernel);
    } else if (multiplies && !preferred.kernel && ran.kernel > handle->catalog->count) {
        lt_log(LT_HINTS, function, "the portable kernel ran. More workspace may allow a faster one");
    }
    lt_log(LT_INFO, function, "algorithm=%u kernel=%s splitK=%u", ran.kernel,
           croc_fused_kernel_name(handle->catalog, ran.kernel), ran.splits);
    if (lt_logs(LT_BENCH)) {
        log_command(method, product, ran);
    }
}
