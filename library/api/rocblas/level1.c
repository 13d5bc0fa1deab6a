/* The cores of Level 1. */
#include "level1.h"
#include "operands.h"

#include <string.h>

/* What the _ex forms take: the vectors' type, that of the scalars or the result, and that of the arithmetic. */
typedef croc_type mixture[3];

enum { AXPY = 1, SCAL = 2, ROT = 4, DOT = 8, NRM2 = 16, ANY = 31 };

static const struct {
    mixture types;
    unsigned routines;
} mixtures[] = {
    {{CROC_F16, CROC_F16, CROC_F16}, AXPY | SCAL | DOT},
    {{CROC_F16, CROC_F16, CROC_F32}, ANY},
    {{CROC_F16, CROC_F32, CROC_F32}, AXPY | SCAL},
    {{CROC_BF16, CROC_BF16, CROC_F32}, ANY},
    {{CROC_BF16, CROC_F32, CROC_F32}, AXPY | SCAL},
    {{CROC_F32, CROC_F32, CROC_F32}, ANY},
    {{CROC_F32, CROC_F64, CROC_F64}, DOT},
    {{CROC_F64, CROC_F64, CROC_F64}, ANY},
    {{CROC_C32, CROC_C32, CROC_C32}, AXPY | SCAL | ROT | DOT},
    {{CROC_C64, CROC_C64, CROC_C64}, AXPY | SCAL | ROT | DOT},
    {{CROC_C32, CROC_F32, CROC_C32}, SCAL | ROT},
    {{CROC_C64, CROC_F64, CROC_C64}, SCAL | ROT},
    {{CROC_C32, CROC_F32, CROC_F32}, NRM2},
    {{CROC_C64, CROC_F64, CROC_F64}, NRM2},
};

static bool is_mixed(const croc_call *call) {
    return call->traits & CROC_MIXED_CALL;
}

static bool takes_types(const croc_call *call, unsigned routine, const croc_call_scalar *scalar) {
    if (!is_mixed(call)) {
        return true;
    }
    const mixture given = {croc_type_of(call->handle, call->x.type), croc_type_of(call->handle, scalar->type),
                           croc_type_of(call->handle, call->compute_type)};
    for (size_t i = 0; i < sizeof mixtures / sizeof *mixtures; i++) {
        if ((mixtures[i].routines & routine) && memcmp(mixtures[i].types, given, sizeof given) == 0) {
            return (routine & (SCAL | NRM2)) || call->y.type == call->x.type;
        }
    }
    return false;
}

static croc_type sum_of(const croc_call *call) {
    return croc_types[croc_type_of(call->handle, call->x.type)].sum;
}

static bool is_empty(const croc_call *call) {
    return call->n <= 0 || call->batch_count <= 0;
}

static bool has_host_scalars(const croc_call *call) {
    return call->handle->pointer_mode != rocblas_pointer_mode_device;
}

static rocblas_status map(const croc_call *call, croc_mapping mapping, croc_value alpha, croc_value beta) {
    if (!call->x.pointer || (!call->y.pointer && mapping != CROC_SCAL)) {
        return rocblas_status_invalid_pointer;
    }
    const croc_matrix x = croc_vector_of(call, &call->x, call->n);
    const croc_matrix y = mapping == CROC_SCAL ? x : croc_vector_of(call, &call->y, call->n);
    return croc_status_of(croc_map(&call->handle->context, mapping, call->batch_count, alpha, beta, &x, &y));
}

rocblas_status croc_api_axpy(const croc_call *call) {
    if (is_empty(call)) {
        return rocblas_status_success;
    }
    if (!call->alpha.pointer) {
        return rocblas_status_invalid_pointer;
    }
    if (!takes_types(call, AXPY, &call->alpha)) {
        return rocblas_status_not_implemented;
    }
    croc_value alpha = croc_value_of(call, &call->alpha, sum_of(call));
    croc_result result =
        call->x.pointer && call->y.pointer ? CROC_OK : croc_scalar_fetch(call->handle, sum_of(call), &alpha);
    if (result || croc_value_is_zero(&alpha, sum_of(call))) {
        return croc_status_of(result);
    }
    return map(call, CROC_AXPY, alpha, alpha);
}

rocblas_status croc_api_scal(const croc_call *call) {
    if (is_empty(call) || call->x.step <= 0) {
        return rocblas_status_success;
    }
    if (!takes_types(call, SCAL, &call->alpha)) {
        return rocblas_status_not_implemented;
    }
    if (!call->alpha.pointer || (!call->x.pointer && !is_mixed(call))) {
        return rocblas_status_invalid_pointer;
    }
    croc_value alpha = croc_value_of(call, &call->alpha, sum_of(call));
    return croc_value_is_one(&alpha, sum_of(call)) ? rocblas_status_success : map(call, CROC_SCAL, alpha, alpha);
}

rocblas_status croc_api_copy(const croc_call *call) {
    return is_empty(call) ? rocblas_status_success : map(call, CROC_COPY, (croc_value){0}, (croc_value){0});
}

rocblas_status croc_api_swap(const croc_call *call) {
    return is_empty(call) ? rocblas_status_success : map(call, CROC_SWAP, (croc_value){0}, (croc_value){0});
}

rocblas_status croc_api_rot(const croc_call *call) {
    if (is_empty(call)) {
        return rocblas_status_success;
    }
    if (!call->x.pointer || !call->y.pointer || !call->alpha.pointer || !call->beta.pointer) {
        return rocblas_status_invalid_pointer;
    }
    if (!takes_types(call, ROT, &call->alpha)) {
        return rocblas_status_not_implemented;
    }
    croc_call_scalar sine = call->beta;
    sine.type = is_mixed(call) ? call->alpha.type : sine.type;
    return map(call, CROC_ROT, croc_value_of(call, &call->alpha, sum_of(call)),
               croc_value_of(call, &sine, sum_of(call)));
}

rocblas_status croc_api_rotm(const croc_call *call) {
    if (is_empty(call)) {
        return rocblas_status_success;
    }
    if (!call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    bool is_on_host = has_host_scalars(call) && !call->handle->is_query;
    if (is_on_host && call->form != CROC_BATCHED && call->c.stride == 0 &&
        (sum_of(call) == CROC_F32 ? *(const float *)call->c.pointer : *(const double *)call->c.pointer) == -2) {
        return rocblas_status_success;
    }
    if (!call->x.pointer || !call->y.pointer) {
        return rocblas_status_invalid_pointer;
    }
    if (is_on_host && call->form != CROC_PLAIN) {
        return rocblas_status_not_implemented;
    }
    const croc_matrix x = croc_vector_of(call, &call->x, call->n);
    const croc_matrix y = croc_vector_of(call, &call->y, call->n);
    const croc_view parameters = croc_view_of(call, &call->c);
    return croc_status_of(croc_rotm(&call->handle->context, call->batch_count, &x, &y, &parameters, is_on_host));
}

static rocblas_status make_rotations(const croc_call *call, const croc_call_operand *const operands[],
                                     bool is_modified) {
    if (call->batch_count <= 0) {
        return rocblas_status_success;
    }
    croc_view views[CROC_ROTATION_CELLS];
    for (size_t i = 0; operands[i]; i++) {
        if (!operands[i]->pointer) {
            return rocblas_status_invalid_pointer;
        }
        views[i] = croc_view_of(call, operands[i]);
    }
    return croc_status_of(
        croc_make_rotations(&call->handle->context, call->batch_count, views, is_modified, has_host_scalars(call)));
}

rocblas_status croc_api_rotg(const croc_call *call) {
    return make_rotations(call, (const croc_call_operand *[]){&call->a, &call->b, &call->c, &call->d, NULL}, false);
}

rocblas_status croc_api_rotmg(const croc_call *call) {
    return make_rotations(call, (const croc_call_operand *[]){&call->a, &call->b, &call->x, &call->y, &call->c, NULL},
                          true);
}

static rocblas_status reduce(const croc_call *call, croc_reduction reduction) {
    bool is_dot = reduction == CROC_DOT;
    if (!call->result.pointer && (!is_dot || call->batch_count > 0)) {
        return rocblas_status_invalid_pointer;
    }
    if (call->batch_count <= 0) {
        return rocblas_status_success;
    }
    int64_t n = call->n < 0 || (!is_dot && call->x.step <= 0) ? 0 : call->n;
    if (n > 0 && (!call->x.pointer || (is_dot && !call->y.pointer))) {
        return rocblas_status_invalid_pointer;
    }
    if (!takes_types(call, is_dot ? DOT : NRM2, &call->result)) {
        return rocblas_status_not_implemented;
    }
    croc_results results = {(void *)call->result.pointer,
                            .bytes = call->is_wide ? sizeof(int64_t) : sizeof(rocblas_int),
                            .is_on_host = has_host_scalars(call)};
    if (reduction != CROC_IAMAX && reduction != CROC_IAMIN) {
        results.type = croc_type_of(call->handle, call->result.type);
        results.bytes = croc_types[results.type].bytes;
    }
    croc_matrix x = croc_vector_of(call, &call->x, n);
    const croc_matrix y = is_dot ? croc_vector_of(call, &call->y, n) : x;
    x = call->traits & CROC_CONJUGATE_CALL ? croc_matrix_conjugated(x) : x;
    croc_type sum = is_dot ? croc_types[results.type].sum : sum_of(call);
    return croc_status_of(croc_reduce(&call->handle->context, reduction, sum, call->batch_count, &x, &y, &results));
}

rocblas_status croc_api_dot(const croc_call *call) {
    return reduce(call, CROC_DOT);
}

rocblas_status croc_api_asum(const croc_call *call) {
    return reduce(call, CROC_ASUM);
}

rocblas_status croc_api_nrm2(const croc_call *call) {
    return reduce(call, CROC_NRM2);
}

rocblas_status croc_api_iamax(const croc_call *call) {
    return reduce(call, CROC_IAMAX);
}

rocblas_status croc_api_iamin(const croc_call *call) {
    return reduce(call, CROC_IAMIN);
}
