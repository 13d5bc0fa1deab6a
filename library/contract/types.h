/* Element types, as the library and the generator both name them. */
#ifndef CROC_TYPES_H
#define CROC_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CROC_F16,
    CROC_BF16,
    CROC_F32,
    CROC_F64,
    CROC_C32,
    CROC_C64,
    CROC_I8,
    CROC_I32,
    CROC_XF32,     /* stored as f32, multiplied with a 10-bit mantissa */
    CROC_F8,       /* OCP E4M3 */
    CROC_BF8,      /* OCP E5M2 */
    CROC_F8_FNUZ,  /* E4M3 with one NaN and no negative zero */
    CROC_BF8_FNUZ, /* E5M2, likewise */
    CROC_TYPE_COUNT
} croc_type;

#ifndef __OPENCL_C_VERSION__

typedef struct {
    const char *name; /* in logic files, tables, kernel names and file names */
    uint32_t bytes;
    croc_type accumulator; /* also of a GEMM's scalars and split-K partials, and of C and D on request */
    croc_type output;      /* of C and D otherwise */
    bool is_complex;
} croc_type_info;

extern const croc_type_info croc_types[CROC_TYPE_COUNT];

/* The type of a complex number's parts, or the type itself. */
static inline croc_type croc_real_type(croc_type type) {
    return type == CROC_C32 ? CROC_F32 : type == CROC_C64 ? CROC_F64 : type;
}

static inline bool croc_is_single(croc_type type) {
    return croc_real_type(type) == CROC_F32;
}

static inline bool croc_is_fp8(croc_type type) {
    return type >= CROC_F8 && type <= CROC_BF8_FNUZ;
}

static inline bool croc_is_fnuz(croc_type type) {
    return type == CROC_F8_FNUZ || type == CROC_BF8_FNUZ;
}

static inline bool croc_is_e5m2(croc_type type) {
    return type == CROC_BF8 || type == CROC_BF8_FNUZ;
}

/* Letter case is ignored. Returns CROC_TYPE_COUNT for an unknown name. */
croc_type croc_type_named(const char *name);

#endif
#endif
