/* A kernel for each conversion and each pair of a product's formats. Each work-item has one record. */
#include "narrow.h"

typedef short short2 __attribute__((ext_vector_type(2)));
typedef __bf16 bfloat2 __attribute__((ext_vector_type(2)));
typedef float float2 __attribute__((ext_vector_type(2), aligned(4)));
typedef float sums16 __attribute__((ext_vector_type(4), aligned(4)));
typedef float sums32 __attribute__((ext_vector_type(16), aligned(4)));
typedef int int8 __attribute__((ext_vector_type(8), aligned(4)));

#define AS(type, place) (*(type *)&(place))

enum { MODE_FP16_OVFL = 1 | 23 << 6 };

/* The conversion cannot move ahead of the change of mode, since its loads cannot. */
static narrow_conversion *start(narrow_conversion *records, long saturates) {
    __builtin_amdgcn_s_setreg(MODE_FP16_OVFL, (uint32_t)saturates);
    __asm__ volatile("" ::: "memory");
    return &records[__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x()];
}

#define CONVERSION(name, ...)                                                                                          \
    __attribute__((amdgpu_kernel)) void name(narrow_conversion *records, long saturates) {                             \
        narrow_conversion *own = start(records, saturates);                                                            \
        __VA_ARGS__;                                                                                                   \
    }
#define PLAIN(format, pair)                                                                                            \
    CONVERSION(pack_##format##_##pair,                                                                                 \
               own->word = __builtin_amdgcn_cvt_pk_##format##_f32(own->values[0], own->values[1], own->word, pair))    \
    CONVERSION(unpack_##format##_##pair,                                                                               \
               AS(float2, own->values) = __builtin_amdgcn_cvt_pk_f32_##format(own->word, pair))
#define SCALED(type, format, pair)                                                                                     \
    CONVERSION(scaled_pack_##format##_##pair,                                                                          \
               AS(type, own->word) = __builtin_amdgcn_cvt_scalef32_pk_##format##_f32(                                  \
                   AS(type, own->word), own->values[0], own->values[1], own->scale, pair))                             \
    CONVERSION(scaled_unpack_##format##_##pair,                                                                        \
               AS(float2, own->values) = __builtin_amdgcn_cvt_scalef32_pk_f32_##format(own->word, own->scale, pair))
#define SCALED_BYTES(format, pair) SCALED(short2, format, pair)
#define SCALED_FP4(format, pair) SCALED(uint32_t, format, pair)

/* With constant scales of zero, clang takes the instruction that has none. */
#define PRODUCT(size, shape, a, b)                                                                                     \
    __attribute__((amdgpu_kernel)) void product_##size##_##a##_##b(narrow_product *records) {                          \
        narrow_product *own = &records[__builtin_amdgcn_workitem_id_x()];                                              \
        AS(sums##size, own->scaled) = __builtin_amdgcn_mfma_scale_f32_##shape##_f8f6f4(                                \
            AS(int8, own->inputs[0]), AS(int8, own->inputs[1]), AS(sums##size, own->start), a, b,                      \
            NARROW_SCALE_BYTE(0, a, b), own->scales[0], NARROW_SCALE_BYTE(1, a, b), own->scales[1]);                   \
        AS(sums##size, own->unscaled) = __builtin_amdgcn_mfma_scale_f32_##shape##_f8f6f4(                              \
            AS(int8, own->inputs[0]), AS(int8, own->inputs[1]), AS(sums##size, own->start), a, b, 0, 0, 0, 0);         \
    }
#define SHAPES(a, b) PRODUCT(16, 16x16x128, a, b) PRODUCT(32, 32x32x64, a, b)
#define PRODUCTS(a) SHAPES(a, 0) SHAPES(a, 1) SHAPES(a, 2) SHAPES(a, 3) SHAPES(a, 4)

NARROW_BYTE_ROWS(PLAIN)
#ifdef __gfx950__
NARROW_BYTE_ROWS(SCALED_BYTES)
NARROW_FP4_ROWS(SCALED_FP4)
CONVERSION(pack_bf16_0, AS(bfloat2, own->word) = __builtin_convertvector(AS(float2, own->values), bfloat2))
PRODUCTS(0)
PRODUCTS(1)
PRODUCTS(2)
PRODUCTS(3)
PRODUCTS(4)
#endif
