#include "gemm_checks.h"

#include "multiply.h"

#include <rocblas/crocblas.h>
#include <string.h>

/* `d` is C for the routines that work in place. */
static rocblas_status check_sizes(const croc_call *call, int64_t m, const croc_call_operand *d) {
    if (!croc_is_operation(call->a.operation) || !croc_is_operation(call->b.operation)) {
        return rocblas_status_invalid_value;
    }
    bool has_short_input = croc_is_too_short(&call->a, m, call->k) || croc_is_too_short(&call->b, call->k, call->n);
    return croc_check_sizes(call, m, has_short_input || call->c.ld < m || d->ld < m);
}

static bool is_query(const croc_call *call) {
    return call->handle->is_query;
}

/* A null C is excused by beta = 0, or in place by a call that changes nothing. */
static rocblas_status check_operands(const croc_call *call, croc_type scalar_type, bool is_in_place,
                                     croc_scalars *scalars) {
    if (!is_query(call) && (!call->beta.pointer || (call->k > 0 && !call->alpha.pointer))) {
        return rocblas_status_invalid_pointer;
    }
    if (scalar_type == CROC_TYPE_COUNT) {
        return CONTINUE; /* to be refused for its types */
    }
    croc_type compute = scalars->compute = croc_types[scalar_type].accumulator;
    scalars->alpha = croc_scalar_value(call->handle, call->k ? call->alpha.pointer : NULL, scalar_type, compute);
    scalars->beta = croc_scalar_value(call->handle, call->beta.pointer, scalar_type, compute);

    /* Whether a null operand is an error turns on the scalar that scales it. */
    bool has_operands = call->c.pointer && (call->k == 0 || (call->a.pointer && call->b.pointer));
    rocblas_status status = has_operands ? CONTINUE : croc_scalars_fetch(call->handle, scalars);
    if (status != CONTINUE || is_query(call)) {
        return status;
    }
    bool multiplies = !croc_value_is_zero(&scalars->alpha, compute);
    bool needs_c = is_in_place ? multiplies || !croc_value_is_one(&scalars->beta, compute)
                               : !croc_value_is_zero(&scalars->beta, compute);
    if ((multiplies && (!call->a.pointer || !call->b.pointer)) || (needs_c && !call->c.pointer)) {
        return rocblas_status_invalid_pointer;
    }
    return CONTINUE;
}

static rocblas_status describe(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars,
                               croc_problem *problem) {
    croc_blas_call blas;
    croc_translate(call, routine, scalars, &blas);
    croc_blas_lower_gemm(&blas, problem);
    problem->allows_xf32 = call->handle->math_mode == rocblas_xf32_xdl_math_op;
    return CONTINUE;
}

static rocblas_status check_in_place(const croc_call *call, croc_blas_routine routine, croc_problem *problem) {
    croc_scalars scalars;
    rocblas_status status = check_sizes(call, routine == CROC_BLAS_GEMMT ? call->n : call->m, &call->c);
    if (status == CONTINUE) {
        status = check_operands(call, croc_type_of(call->handle, call->alpha.type), true, &scalars);
    }
    return status == CONTINUE ? describe(call, routine, &scalars, problem) : status;
}

rocblas_status croc_check_gemm(const croc_call *call, croc_problem *problem) {
    return check_in_place(call, CROC_BLAS_GEMM, problem);
}

rocblas_status croc_check_gemmt(const croc_call *call, croc_problem *problem) {
    return croc_is_triangle(call->uplo) ? check_in_place(call, CROC_BLAS_GEMMT, problem) : rocblas_status_invalid_value;
}

/* All that gemm_ex and gemm_ex3 check before their types. */
static rocblas_status check_out_of_place(const croc_call *call, croc_type scalar_type, croc_scalars *scalars) {
    rocblas_status status = check_sizes(call, call->m, &call->d);
    if (status == CONTINUE) {
        status = call->d.pointer || is_query(call) ? check_operands(call, scalar_type, false, scalars)
                                                   : rocblas_status_invalid_pointer;
    }
    if (status != CONTINUE || is_query(call) || call->c.pointer != call->d.pointer) {
        return status;
    }
    if (call->c.ld == call->d.ld && call->c.type != call->d.type) {
        return rocblas_status_invalid_value;
    }
    return call->c.ld != call->d.ld || call->c.stride != call->d.stride ? rocblas_status_invalid_size : CONTINUE;
}

bool croc_is_gemm_ex_type(croc_type input, croc_type output, croc_type compute) {
    static const croc_type combinations[][3] = {
        {CROC_F16, CROC_F16, CROC_F16},   {CROC_F16, CROC_F16, CROC_F32},  {CROC_F16, CROC_F32, CROC_F32},
        {CROC_BF16, CROC_BF16, CROC_F32}, {CROC_BF16, CROC_F32, CROC_F32}, {CROC_F32, CROC_F32, CROC_F32},
        {CROC_F64, CROC_F64, CROC_F64},   {CROC_C32, CROC_C32, CROC_C32},  {CROC_C64, CROC_C64, CROC_C64},
        {CROC_I8, CROC_I32, CROC_I32},
    };
    for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++) {
        if (combinations[i][0] == input && combinations[i][1] == output && combinations[i][2] == compute) {
            return true;
        }
    }
    return false;
}

static uint32_t flags_in_force(const croc_call *call) {
    return (call->flags & ~call->handle->cleared_flags) | call->handle->forced_flags;
}

croc_type croc_multiplied_type(const croc_call *call) {
    croc_type type = croc_type_of(call->handle, call->a.type);
    bool is_alternate = type == CROC_F16 && call->compute_type == rocblas_datatype_f32_r &&
                        (flags_in_force(call) & rocblas_gemm_flags_fp16_alt_impl) &&
                        strcmp(call->handle->context.queue.device->target, "gfx90a") == 0;
    return is_alternate ? CROC_BF16 : type;
}

rocblas_status croc_check_gemm_ex(const croc_call *call, croc_problem *problem) {
    rocblas_handle handle = call->handle;
    croc_type compute = croc_type_of(handle, call->compute_type);
    if (compute != CROC_TYPE_COUNT && compute != CROC_F16 && compute != croc_types[compute].accumulator) {
        compute = CROC_TYPE_COUNT;
    }
    if (compute == CROC_TYPE_COUNT && handle->pointer_mode == rocblas_pointer_mode_device) {
        return rocblas_status_not_implemented;
    }
    croc_scalars scalars;
    rocblas_status status = check_out_of_place(call, compute, &scalars);
    if (status != CONTINUE) {
        return status;
    }
    if (call->a.type != call->b.type || call->c.type != call->d.type ||
        !croc_is_gemm_ex_type(croc_type_of(handle, call->a.type), croc_type_of(handle, call->d.type), compute)) {
        return rocblas_status_not_implemented;
    }
    status = describe(call, CROC_BLAS_GEMM_TO_D, &scalars, problem);
    croc_zeros zeros = (call->flags & crocblas_gemm_flags_skip_zeros_of_a ? CROC_ZEROS_OF_A : 0) |
                       (call->flags & crocblas_gemm_flags_skip_zeros_of_b ? CROC_ZEROS_OF_B : 0);
    croc_multiply_skip_zeros(problem, zeros);
    problem->allows_xf32 &= !zeros;
    problem->a_rounding = problem->b_rounding = croc_multiplied_type(call);
    if (problem->a_rounding != problem->a.type) {
        bool rounds = flags_in_force(call) & rocblas_gemm_flags_fp16_alt_impl_rnz;
        problem->rounding_mode = rounds ? CROC_TIES_TO_ZERO : CROC_TRUNCATED;
    }
    return status;
}

static bool is_fp8(rocblas_datatype type) {
    return type == rocblas_datatype_f8_r || type == rocblas_datatype_bf8_r;
}

static bool is_wider_float(rocblas_datatype type) {
    return type == rocblas_datatype_f16_r || type == rocblas_datatype_bf16_r || type == rocblas_datatype_f32_r;
}

/* A or B is in its 8-bit type already, or is rounded to it from a wider one. */
static bool can_become(rocblas_datatype type, rocblas_datatype rounding) {
    return is_fp8(rounding) && (type == rounding || is_wider_float(type));
}

rocblas_status croc_check_gemm_ex3(const croc_call *call, croc_problem *problem) {
    croc_scalars scalars;
    rocblas_status status = check_out_of_place(call, CROC_F32, &scalars);
    if (status != CONTINUE) {
        return status;
    }
    const rocblas_datatype f8 = rocblas_datatype_f8_r;
    const rocblas_datatype bf8 = rocblas_datatype_bf8_r;
    const rocblas_datatype roundings[][2] = {{call->a.type, call->b.type}, {f8, f8}, {f8, bf8}, {bf8, f8}, {bf8, bf8}};
    size_t row = (size_t)call->fp8_compute_type - rocblas_compute_type_f32;
    if (row >= sizeof roundings / sizeof *roundings || !can_become(call->a.type, roundings[row][0]) ||
        !can_become(call->b.type, roundings[row][1]) || call->c.type != call->d.type ||
        !(is_fp8(call->d.type) || is_wider_float(call->d.type))) {
        return rocblas_status_not_implemented;
    }
    status = describe(call, CROC_BLAS_GEMM_TO_D, &scalars, problem);
    problem->a_rounding = croc_type_of(call->handle, roundings[row][0]);
    problem->b_rounding = croc_type_of(call->handle, roundings[row][1]);
    problem->rounding_mode = call->flags & rocblas_gemm_flags_stochastic_rounding ? CROC_STOCHASTIC : CROC_TO_EVEN;
    return status;
}
