/* The checks of Level 1. */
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

static croc_type compute_of(const croc_call *call) {
    return croc_types[croc_type_of(call->handle, call->x.type)].accumulator;
}

static bool is_empty(const croc_call *call) {
    return call->n <= 0 || call->batch_count <= 0;
}

static rocblas_status map(const croc_call *call, croc_blas_routine routine, croc_value alpha, croc_value beta) {
    if (!call->x.pointer || (!call->y.pointer && routine != CROC_BLAS_SCAL)) {
        return rocblas_status_invalid_pointer;
    }
    return croc_api_run(call, routine, &(croc_scalars){compute_of(call), alpha, beta});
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
    croc_value alpha = croc_value_of(call, &call->alpha, compute_of(call));
    croc_result result =
        call->x.pointer && call->y.pointer ? CROC_OK : croc_scalar_fetch(call->handle, compute_of(call), &alpha);
    if (result || croc_value_is_zero(&alpha, compute_of(call))) {
        return croc_status_of(result);
    }
    return map(call, CROC_BLAS_AXPY, alpha, alpha);
}

rocblas_status croc_api_scal(const croc_call *call) {
    if (is_empty(call) || call->x.inc <= 0) {
        return rocblas_status_success;
    }
    if (!takes_types(call, SCAL, &call->alpha)) {
        return rocblas_status_not_implemented;
    }
    if (!call->alpha.pointer || (!call->x.pointer && !is_mixed(call))) {
        return rocblas_status_invalid_pointer;
    }
    croc_value alpha = croc_value_of(call, &call->alpha, compute_of(call));
    return croc_value_is_one(&alpha, compute_of(call)) ? rocblas_status_success
                                                       : map(call, CROC_BLAS_SCAL, alpha, alpha);
}

rocblas_status croc_api_move(const croc_call *call, croc_blas_routine routine) {
    return is_empty(call) ? rocblas_status_success : map(call, routine, (croc_value){0}, (croc_value){0});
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
    return map(call, CROC_BLAS_ROT, croc_value_of(call, &call->alpha, compute_of(call)),
               croc_value_of(call, &sine, compute_of(call)));
}

rocblas_status croc_api_rotm(const croc_call *call) {
    if (is_empty(call)) {
        return rocblas_status_success;
    }
    if (!call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    bool is_on_host = call->handle->pointer_mode != rocblas_pointer_mode_device && !call->handle->is_query;
    if (is_on_host && call->form != CROC_BATCHED && call->c.stride == 0 &&
        (compute_of(call) == CROC_F32 ? *(const float *)call->c.pointer : *(const double *)call->c.pointer) == -2) {
        return rocblas_status_success;
    }
    if (!call->x.pointer || !call->y.pointer) {
        return rocblas_status_invalid_pointer;
    }
    if (is_on_host && call->form != CROC_PLAIN) {
        return rocblas_status_not_implemented;
    }
    return croc_api_run(call, CROC_BLAS_ROTM, &(croc_scalars){.compute = compute_of(call)});
}

rocblas_status croc_api_make_rotations(const croc_call *call, croc_blas_routine routine) {
    bool has_others = routine == CROC_BLAS_ROTG ? call->d.pointer != NULL : call->x.pointer && call->y.pointer;
    if (call->batch_count <= 0) {
        return rocblas_status_success;
    }
    if (!call->a.pointer || !call->b.pointer || !call->c.pointer || !has_others) {
        return rocblas_status_invalid_pointer;
    }
    return croc_api_run(call, routine, &(croc_scalars){.compute = croc_type_of(call->handle, call->a.type)});
}

rocblas_status croc_api_reduce(const croc_call *call, croc_blas_routine routine) {
    bool is_dot = routine == CROC_BLAS_DOT;
    if (!call->result.pointer && (!is_dot || call->batch_count > 0)) {
        return rocblas_status_invalid_pointer;
    }
    if (call->batch_count <= 0) {
        return rocblas_status_success;
    }
    int64_t n = call->n < 0 || (!is_dot && call->x.inc <= 0) ? 0 : call->n;
    if (n > 0 && (!call->x.pointer || (is_dot && !call->y.pointer))) {
        return rocblas_status_invalid_pointer;
    }
    if (!takes_types(call, is_dot ? DOT : NRM2, &call->result)) {
        return rocblas_status_not_implemented;
    }
    croc_call emptied;
    if (n != call->n) {
        emptied = *call;
        emptied.n = n;
    }
    return croc_api_run(n == call->n ? call : &emptied, routine, &(croc_scalars){.compute = compute_of(call)});
}
