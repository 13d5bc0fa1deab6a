#include "types.h"

#include <strings.h>

const croc_type_info croc_types[CROC_TYPE_COUNT] = {
    [CROC_F16] = {"f16", 2, CROC_F32, CROC_F16, false},
    [CROC_BF16] = {"bf16", 2, CROC_F32, CROC_BF16, false},
    [CROC_F32] = {"f32", 4, CROC_F32, CROC_F32, false},
    [CROC_F64] = {"f64", 8, CROC_F64, CROC_F64, false},
    [CROC_C32] = {"c32", 8, CROC_C32, CROC_C32, true},
    [CROC_C64] = {"c64", 16, CROC_C64, CROC_C64, true},
    [CROC_I8] = {"i8", 1, CROC_I32, CROC_I32, false},
    [CROC_I32] = {"i32", 4, CROC_I32, CROC_I32, false},
    [CROC_XF32] = {"xf32", 4, CROC_F32, CROC_F32, false},
    [CROC_F8] = {"f8", 1, CROC_F32, CROC_F32, false},
    [CROC_BF8] = {"bf8", 1, CROC_F32, CROC_F32, false},
    [CROC_F8_FNUZ] = {"f8fnuz", 1, CROC_F32, CROC_F32, false},
    [CROC_BF8_FNUZ] = {"bf8fnuz", 1, CROC_F32, CROC_F32, false},
};

croc_type croc_type_named(const char *name) {
    croc_type type = CROC_F16;
    while (type < CROC_TYPE_COUNT && strcasecmp(name, croc_types[type].name) != 0) {
        type++;
    }
    return type;
}
