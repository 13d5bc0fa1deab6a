/* What apigen writes down about each family, which explains its arguments to the logs and to the numerical checks. */
#ifndef CROC_DESCRIPTOR_H
#define CROC_DESCRIPTOR_H

#include "call.h"

typedef enum {
    CROC_INTEGER_PARAMETER,
    CROC_COUNT_PARAMETER,  /* in the batched forms */
    CROC_STRIDE_PARAMETER, /* in the strided form */
    CROC_WORD_PARAMETER,   /* 32 bits */
    CROC_LETTER_PARAMETER, /* an operation, a triangle, a diagonal or a side */
    CROC_TYPE_PARAMETER,
    CROC_POINTER_PARAMETER,
    CROC_SCALAR_PARAMETER,
    CROC_OPERAND_PARAMETER
} croc_parameter_kind;

typedef struct {
    uint16_t offset; /* of its member in croc_call */
    uint8_t kind;
    bool is_written;
} croc_parameter;

#define CROC_PARAMETER(member, kind, is_written) {offsetof(croc_call, member), kind, is_written}

typedef struct {
    const char *name;
    croc_api_core *core;
    const croc_parameter *parameters;
    uint32_t count, traits;
} croc_family;

typedef struct {
    char name[4];
    rocblas_datatype types[2]; /* 0 where an argument gives the type */
} croc_precision;

extern const croc_family croc_families[];
extern const croc_precision croc_precisions[];

/* A call that came through a wrapper. */
typedef struct {
    const croc_family *family;
    const croc_precision *precision;
    const croc_call *call;
} croc_entry;

static inline void croc_entry_name(const croc_entry *entry, char name[CROC_FUNCTION_NAME_BYTES]) {
    croc_expand_name(name, "rocblas_", entry->family->name, entry->precision->name, entry->call->form,
                     entry->call->is_64);
}

/* Where the types are arguments, a scalar may have none of its own. */
static inline rocblas_datatype croc_scalar_datatype(const croc_call *call, const croc_call_scalar *scalar) {
    return scalar->type ? scalar->type : call->fp8_compute_type ? rocblas_datatype_f32_r : call->compute_type;
}

static inline bool croc_form_has(croc_form form, const croc_parameter *parameter) {
    return parameter->kind == CROC_STRIDE_PARAMETER ? form == CROC_STRIDED
                                                    : parameter->kind != CROC_COUNT_PARAMETER || form != CROC_PLAIN;
}

static inline const void *croc_member_of(const croc_call *call, const croc_parameter *parameter) {
    return (const char *)call + parameter->offset;
}

/* One number tells a family's wrappers apart. */
#define CROC_VARIANT(precision, form, is_64) ((precision) << 3 | (form) << 1 | (is_64))
#define CROC_DATATYPE(variant, is_second) (croc_precisions[(variant) >> 3].types[is_second])

/* Takes a call that has its arguments, and no more, to its family's core. */
rocblas_status croc_enter(size_t row, unsigned variant, croc_call *call);

#endif
