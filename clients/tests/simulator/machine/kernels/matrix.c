/* A kernel for each matrix instruction of the target. It adds A * B to C twice, so that one result feeds the next. */
#include "matrix.h"

#define VECTOR(name, element, count) typedef element name##count __attribute__((ext_vector_type(count)))
VECTOR(float, float, 2);
VECTOR(float, float, 4);
VECTOR(float, float, 8);
VECTOR(float, float, 16);
VECTOR(float, float, 32);
VECTOR(int, int, 2);
VECTOR(int, int, 4);
VECTOR(int, int, 8);
VECTOR(int, int, 16);
VECTOR(int, int, 32);
VECTOR(short, short, 2);
VECTOR(short, short, 4);
VECTOR(short, short, 8);
VECTOR(short, short, 16);
VECTOR(half, _Float16, 4);
VECTOR(half, _Float16, 8);
VECTOR(half, _Float16, 16);
VECTOR(bfloat, __bf16, 8);
VECTOR(double, double, 4);

#define OWN(type, bytes) (*(type *)((bytes) + (long)__builtin_amdgcn_workitem_id_x() * MATRIX_LANE_BYTES))

/* The builtins' arguments. Integer WMMA takes a signed A and an unsigned B. */
#define PLAIN a, b, c, 0, 0, 0
#define FORMATS_FP8 a, b, c, 0, 1, 0, 0, 0, 0
#define FORMATS_BF8 a, b, c, 1, 0, 0, 0, 0, 0
#define INTO_F32 a, b, c
#define INTO_I32 1, a, 0, b, c, 0
#ifdef __GFX11__
#define INTO_F16 a, b, c, 0
#else
#define INTO_F16 a, b, c
#endif
#define INTO_BF16 INTO_F16

#define KERNEL(name, input, output, ...)                                                                               \
    __attribute__((amdgpu_kernel)) void name(const char *as, const char *bs, char *cs) {                               \
        input a = OWN(const input, as), b = OWN(const input, bs);                                                      \
        output c = OWN(output, cs);                                                                                    \
        c = __builtin_amdgcn_##name(__VA_ARGS__);                                                                      \
        OWN(output, cs) = __builtin_amdgcn_##name(__VA_ARGS__);                                                        \
    }
#define MFMA(name, input, output, ...) KERNEL(name, input, output, PLAIN)
#define MIXED(name, input, output, left, ...) KERNEL(name, input, output, FORMATS_##left)
#define WMMA(name, input, output, left, right, sum, ...) KERNEL(name, input, output, INTO_##sum)

#if defined(__gfx908__) || defined(__gfx90a__)
CDNA_ROWS(MFMA)
UP_TO_GFX90A_ROWS(MFMA)
#endif
#ifdef __gfx90a__
FROM_GFX90A_ROWS(MFMA)
#endif
#if defined(__gfx942__) || defined(__gfx950__)
CDNA_ROWS(MFMA)
FROM_GFX90A_ROWS(MFMA)
FROM_GFX942_ROWS(MFMA)
#endif
#ifdef __gfx942__
GFX942_ROWS(MFMA)
#endif
#ifdef __gfx950__
GFX950_ROWS(MFMA)
F8F6F4_ROWS(MIXED)
#endif
#if defined(__GFX11__) && defined(WAVE64)
GFX11_WAVE64_ROWS(WMMA)
#elif defined(__GFX11__)
GFX11_WAVE32_ROWS(WMMA)
#elif defined(__GFX12__) && defined(WAVE64)
GFX12_WAVE64_ROWS(WMMA)
#elif defined(__GFX12__)
GFX12_WAVE32_ROWS(WMMA)
#endif
