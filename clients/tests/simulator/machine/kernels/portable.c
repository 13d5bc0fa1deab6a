/* Plain C, which clang compiles for each GPU and for the host. The simulator must give the host's results.
 * Each function becomes two kernels: one whose lanes differ, and one that the compiler puts on the scalar unit. */
#include "portable.h"

#ifdef __AMDGCN__
#define KERNELS(name)                                                                                                  \
    __attribute__((amdgpu_kernel)) void name##_vector(const uint64_t *in, uint64_t *out) {                             \
        uint64_t item = __builtin_amdgcn_workitem_id_x() +                                                             \
                        __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x();                       \
        name(in + item * PORTABLE_INPUTS, out + item * PORTABLE_OUTPUTS);                                              \
    }                                                                                                                  \
    __attribute__((amdgpu_kernel)) void name##_scalar(const uint64_t *restrict in, uint64_t *restrict out) {           \
        uint64_t item = __builtin_amdgcn_workgroup_id_x();                                                             \
        name(in + item * PORTABLE_INPUTS, out + item * PORTABLE_OUTPUTS);                                              \
    }
#else
#define KERNELS(name) portable_function *const portable_##name = name;
#endif

#define INLINE static inline __attribute__((always_inline))
#define AS(type, ...) __builtin_bit_cast(type, __VA_ARGS__)
#define PUT(value) (*out++ = (uint64_t)(value))
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)

typedef _Float16 half;
typedef half half2 __attribute__((ext_vector_type(2)));
typedef float float2 __attribute__((ext_vector_type(2)));
typedef int16_t short2 __attribute__((ext_vector_type(2)));
typedef uint16_t ushort2 __attribute__((ext_vector_type(2)));
typedef uint8_t uchar4 __attribute__((ext_vector_type(4)));
typedef uint32_t uint16 __attribute__((ext_vector_type(16)));

/* A NaN's sign and payload are not portable. */
INLINE uint64_t f16(half value) {
    return value != value ? 0x7e00 : AS(uint16_t, value);
}

INLINE uint64_t f32(float value) {
    return value != value ? 0x7fc00000 : AS(uint32_t, value);
}

INLINE uint64_t f64(double value) {
    return value != value ? 0x7ff8ULL << 48 : AS(uint64_t, value);
}

INLINE void words(const uint64_t *in, uint64_t *out) {
    uint32_t a = (uint32_t)in[0], b = (uint32_t)in[1], c = (uint32_t)(in[2] >> 32);
    int32_t x = (int32_t)a, y = (int32_t)b, z = (int32_t)c;
    PUT(a + b), PUT(a - b), PUT(a * b), PUT(a + b + c), PUT(a * b + c), PUT((a ^ b) + c), PUT(7 - a), PUT(a + 0x12345);
    PUT(a / (b | 1)), PUT(a % (b | 1)), PUT(x / ((y >> 8) * 4 + 2)), PUT(x % ((y >> 8) * 4 + 2)), PUT(a / 7),
        PUT(x / 11);
    PUT(a & b), PUT(a | b | c), PUT(a ^ b ^ c), PUT(~(a ^ b)), PUT((a & b) | c), PUT((a & b) | (~a & c)), PUT(a & ~b);
    PUT(a << (b & 31)), PUT(a >> (b & 31)), PUT(x >> (b & 31)), PUT((a << 3) + b), PUT((a + b) << 5), PUT(a << 9 | c);
    PUT(a >> 5 & 0x7ff), PUT((int32_t)(a << 7) >> 19), PUT(a >> (b & 15) & ((1U << (c & 15)) - 1)), PUT(a | ~b);
    PUT(__builtin_rotateleft32(a, b)), PUT(__builtin_bswap32(a)), PUT(__builtin_bitreverse32(a)), PUT(~(a & b));
    PUT(__builtin_popcount(a)), PUT(a ? __builtin_clz(a) : 32), PUT(a ? __builtin_ctz(a) : -1), PUT(~(a | c));
    PUT(MIN(a, b)), PUT(MAX(x, y)), PUT(MIN(MIN(x, y), z)), PUT(MAX(MAX(a, b), c)), PUT(MIN(MAX(x, -9), 1000));
    PUT(MAX(MIN(a, b), c)), PUT(MIN(MAX(x, y), z)), PUT(__builtin_elementwise_abs(x)), PUT(__builtin_clrsb(x));
    PUT(__builtin_elementwise_add_sat(a, b)), PUT(__builtin_elementwise_sub_sat(a, b));
    PUT(__builtin_elementwise_add_sat(x, y)), PUT(__builtin_elementwise_sub_sat(x, y));
    PUT((a & 0xffffff) * (b & 0xffffff) + c), PUT((uint32_t)(x >> 8) * (uint32_t)(y >> 8));
    PUT((int64_t)(x >> 8) * (y >> 8)), PUT((uint64_t)a * b >> 32), PUT((int64_t)x * y >> 32);
    PUT(a < b), PUT(x <= y), PUT(a == c), PUT(x > -300), PUT(a >= 40000), PUT(x < y ? a : c), PUT(a >> (b & 31) & 1);
    PUT((a & 0xff00ff) | (b & 0xff00ff00)), PUT(a >> 16 | b << 16), PUT((a >> 8 & 0xff) + (b >> 24)),
        PUT(a | 1U << b % 32);
    PUT(a > b ? a - b + c : b - a + c), PUT((a & b) ^ (b & c) ^ (a & c));
}
KERNELS(words)

INLINE void longs(const uint64_t *in, uint64_t *out) {
    uint64_t a = in[0], b = in[1], c = in[2];
    int64_t x = (int64_t)a, y = (int64_t)b;
    PUT(a + b), PUT(a - b), PUT(a * b), PUT(a * b + c), PUT(a * 8 + b), PUT(a * 64 + b), PUT(-a), PUT(a & ~b);
    PUT(a / (b | 1)), PUT(a % (b >> 20 | 1)), PUT(x / ((y >> 30) * 4 + 2)), PUT(x % ((y >> 3) * 4 + 2)),
        PUT(a / 1000003);
    PUT(a << (b & 63)), PUT(a >> (b & 63)), PUT(x >> (b & 63)), PUT(a >> 13 & 0xfffffffff),
        PUT(__builtin_rotateright64(a, b));
    PUT((int64_t)(int32_t)a * (int32_t)b + y), PUT((a & 0xffffffff) * (b >> 32) + c),
        PUT((unsigned __int128)a * b >> 64);
    PUT(a < b), PUT(x < y), PUT(a == c), PUT(x >= -70000), PUT(a > 0xfffffff0), PUT(MIN(a, b)), PUT(MAX(x, y));
    PUT(__builtin_popcountll(a)), PUT(a ? __builtin_clzll(a) : 64), PUT(a ? __builtin_ctzll(a) : 64);
    PUT(__builtin_bitreverse64(a)), PUT(a + 0xffffff00), PUT(a + -70000LL), PUT(a ^ 0x80000000), PUT(a & -4096LL);
    PUT(__builtin_elementwise_add_sat(a, b)), PUT(__builtin_elementwise_sub_sat(x, y)), PUT((int8_t)a), PUT((int16_t)b);
}
KERNELS(longs)

INLINE void shorts(const uint64_t *in, uint64_t *out) {
    const uint16_t *halves = (const uint16_t *)in;
    const int8_t *bytes = (const int8_t *)in;
    uint16_t a = halves[0], b = halves[5], c = halves[11];
    int16_t x = (int16_t)a, y = (int16_t)b;
    PUT((uint16_t)(a + b)), PUT((int16_t)(x - y)), PUT((uint16_t)((uint32_t)a * b + c)), PUT((uint16_t)(a << (b & 15)));
    PUT((uint16_t)(a >> (b & 15))), PUT((int16_t)(x >> (b & 15))), PUT(MIN(x, y)), PUT(MAX(a, b)), PUT(x < y),
        PUT(a > c);
    PUT(__builtin_elementwise_add_sat(x, y)), PUT(__builtin_elementwise_sub_sat(a, b)), PUT(a / (b | 1)),
        PUT(x * y + c);
    PUT(bytes[1] * bytes[10] + bytes[19]), PUT((uint8_t)bytes[3] >> (bytes[9] & 7)), PUT((int8_t)(bytes[2] + bytes[7]));
    ushort2 p = AS(ushort2, (uint32_t)in[0]), q = AS(ushort2, (uint32_t)in[1]), r = {c, a};
    short2 s = AS(short2, p), t = AS(short2, q);
    PUT(AS(uint32_t, p + q)), PUT(AS(uint32_t, p.yx - q)), PUT(AS(uint32_t, p *q + r)),
        PUT(AS(uint32_t, p << (q & 15)));
    PUT(AS(uint32_t, s >> 3)), PUT(AS(uint32_t, MIN(s, t.xx))), PUT(AS(uint32_t, MAX(p, q))),
        PUT(AS(uint32_t, s + (short2){-3, 5}));
    PUT(AS(uint32_t, __builtin_elementwise_add_sat(s, t))), PUT(AS(uint32_t, __builtin_elementwise_sub_sat(p, q)));
    PUT(AS(uint32_t, s *(short2){-2, -2})), PUT(AS(uint32_t, p + (ushort2){0, 1}));
    uchar4 u = AS(uchar4, p), v = AS(uchar4, q);
    PUT(AS(uint32_t, u + v.wzyx)), PUT(u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w + c);
    ((uint16_t *)out)[1] = p.y, ((uint8_t *)out)[5] = u.z, ((uint8_t *)out)[0] = v.y;
}
KERNELS(shorts)

INLINE void singles(const uint64_t *in, uint64_t *out) {
    float a = AS(float, (uint32_t)in[0]), b = AS(float, (uint32_t)in[1]), c = AS(float, (uint32_t)in[2]);
    PUT(f32(a + b)), PUT(f32(a - b)), PUT(f32(a * b)), PUT(f32(a / b)), PUT(f32(1 / c)), PUT(f32(__builtin_sqrtf(a)));
    PUT(f32(__builtin_fmaf(a, b, c))), PUT(f32(__builtin_fmaf(-a, __builtin_fabsf(b), 3.7F))), PUT(f32(4 - a));
    PUT(f32(__builtin_fmaf(a, 1.7F, c))), PUT(f32(a * 0.15915494F)), PUT(f32(__builtin_copysignf(a, b)));
    PUT(f32(__builtin_floorf(a))), PUT(f32(__builtin_ceilf(a))), PUT(f32(__builtin_truncf(a)));
    PUT(f32(__builtin_rintf(a))), PUT(f32(__builtin_roundf(a))), PUT(f32(__builtin_ldexpf(a, (int8_t)in[3])));
    PUT(a < b), PUT(!(a >= b)), PUT(a == c), PUT(a != b), PUT(__builtin_isunordered(a, b)),
        PUT(__builtin_isinf(a) != 0);
    PUT(__builtin_isnormal(a)), PUT(__builtin_isfpclass(a, 0x94)), PUT(f32(a > c ? -b : __builtin_fabsf(c)));
    PUT(f32((float)(uint32_t)in[3])), PUT(f32((float)(int32_t)in[3])), PUT(f32((float)in[3])),
        PUT(f32((float)(int64_t)in[3]));
    PUT(f32((float)(in[3] >> 8 & 0xff))), PUT(__builtin_fabsf(a) < 2e9F ? (int32_t)a : 0),
        PUT(a > 0 && a < 4e9F ? (uint32_t)a : 0);
    PUT(__builtin_fabsf(b) < 9e18F ? (int64_t)b : 0), PUT(f64(a)), PUT(f16((half)a));
    if (a == a && b == b && c == c) {
        PUT(f32(MIN(a, b) + 0)), PUT(f32(MAX(MAX(a, b), c) + 0)), PUT(f32(MIN(MAX(a, 0.0F), 1.0F) + 0));
        PUT(f32(MIN(MAX(a, -2.0F), 4.0F))), PUT(f32(MAX(MIN(a, b), c) + 0));
    }
#if __has_builtin(__builtin_elementwise_minimum) /* from LLVM 20 */
    PUT(f32(__builtin_elementwise_minimum(a, b)));
#endif
    float2 p = AS(float2, in[0]), q = AS(float2, in[1]), r = AS(float2, in[2]);
    float2 sum = p + q.yx, product = p * -q.xx, fused = __builtin_elementwise_fma(p, q, r), shifted = p + 1;
    PUT(f32(sum.x)), PUT(f32(sum.y)), PUT(f32(product.x)), PUT(f32(product.y)), PUT(f32(fused.x)), PUT(f32(fused.y));
    PUT(f32(shifted.x)), PUT(f32(shifted.y));
}
KERNELS(singles)

INLINE void doubles(const uint64_t *in, uint64_t *out) {
    double a = AS(double, in[0]), b = AS(double, in[1]), c = AS(double, in[2]);
    PUT(f64(a + b)), PUT(f64(a - b)), PUT(f64(a * b)), PUT(f64(a / b)), PUT(f64(1 / c)), PUT(f64(__builtin_sqrt(a)));
    PUT(f64(__builtin_fma(a, b, c))), PUT(f64(__builtin_fma(-a, __builtin_fabs(b), 3.7))), PUT(f64(a * 3)),
        PUT(f64(a + 0.5));
    PUT(f64(__builtin_floor(a))), PUT(f64(__builtin_ceil(a))), PUT(f64(__builtin_trunc(a))),
        PUT(f64(__builtin_rint(a)));
    PUT(f64(__builtin_ldexp(a, (int16_t)in[3] / 16))), PUT(a < b), PUT(!(a > 100)), PUT(a == c),
        PUT(__builtin_isfinite(a));
    PUT(f64((double)(uint32_t)in[3])), PUT(f64((double)(int32_t)in[3])), PUT(f64((double)in[3])), PUT(f32((float)a));
    PUT(__builtin_fabs(a) < 2e9 ? (int32_t)a : 0), PUT(__builtin_fabs(b) < 9e18 ? (int64_t)b : 0), PUT(f16((half)a));
    if (a == a && b == b) {
        PUT(f64(MIN(a, b) + 0)), PUT(f64(MAX(a, b) + 0));
    }
    int exponent = 0;
    PUT(f64(__builtin_frexp(a, &exponent))), PUT(__builtin_isfinite(a) ? exponent : 0);
}
KERNELS(doubles)

/* The host has no f16 FMA; in double the sum is exact enough to round once. */
INLINE half fused_half(half a, half b, half c) {
#ifdef __AMDGCN__
    return __builtin_fmaf16(a, b, c);
#else
    return (half)((double)a * (double)b + (double)c);
#endif
}

INLINE uint16_t to_bfloat(float value) {
#ifdef __AMDGCN__
    return AS(uint16_t, (__bf16)value);
#else
    return (uint16_t)((AS(uint32_t, value) + 0x7fff + (AS(uint32_t, value) >> 16 & 1)) >> 16);
#endif
}

INLINE void halves(const uint64_t *in, uint64_t *out) {
    const half *values = (const half *)in;
    half a = values[0], b = values[5], c = values[11];
    float wide = AS(float, (uint32_t)in[3]);
    PUT(f16(a + b)), PUT(f16(a - b)), PUT(f16(a * b)), PUT(f16(a / b)), PUT(f16(fused_half(a, -b, c))),
        PUT(f16(a * (half)3));
    PUT(f16(__builtin_elementwise_floor(a))), PUT(f16(__builtin_elementwise_abs(b) + (half)0.5)), PUT(a < b),
        PUT(a != c);
    PUT(f32(a)), PUT(f16((half)(int16_t)in[3])), PUT(f16((half)(uint16_t)in[3])),
        PUT(a > -8192 && a < 8192 ? (int16_t)a : 0);
    PUT(f32(__builtin_fmaf(a, b, wide))), PUT(f32(__builtin_fmaf(wide, -c, 1))), PUT(f16(a > b ? c : a));
    PUT(f16((half)__builtin_fmaf(a, wide, c))), PUT(__builtin_isnormal(b)), PUT(wide == wide ? to_bfloat(wide) : 0);
    half2 p = AS(half2, (uint32_t)in[0]), q = AS(half2, (uint32_t)in[1]), r = {c, a};
    half2 sum = p + q.yx, product = p * -r, shifted = p - (half2){1, 2}, scaled = q * (half)2;
    half2 narrowed = {(half)wide, (half)(wide + 3)};
    PUT(f16(sum.x)), PUT(f16(sum.y)), PUT(f16(product.x)), PUT(f16(product.y)), PUT(f16(shifted.x)),
        PUT(f16(shifted.y));
    PUT(f16(scaled.x)), PUT(f16(scaled.y)), PUT(wide == wide ? AS(uint32_t, narrowed) : 0);
}
KERNELS(halves)

__attribute__((noinline)) static uint32_t sum_every_third(const uint32_t *values, uint32_t count) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        sum = sum * 31 + values[i];
    }
    return sum;
}

static const uint16_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
static const uint16_t *const volatile prime_tables[] = {primes, primes + 8};

/* Scratch, a call, constant data with relocations, indexed registers, and loops whose lanes part ways. */
INLINE void control(const uint64_t *in, uint64_t *out) {
    uint32_t stack[40];
    uint16 registers;
    for (uint32_t i = 0; i < 40; i++) {
        stack[i] = (uint32_t)(in[i % 4] >> i);
        registers[i % 16] = stack[i];
    }
    stack[in[0] % 40] = 77;
    registers[in[1] % 16] = 99;
    PUT(sum_every_third(stack, in[1] % 41)), PUT(((uint8_t *)stack)[in[2] % 160]), PUT(registers[in[2] % 16]);
    PUT(prime_tables[in[0] & 1][in[3] & 7]);
    uint32_t steps = 0;
    for (uint64_t n = in[3] % 200 + 1; n != 1; steps++) {
        n = n & 1 ? 3 * n + 1 : n / 2;
        if (n == in[0] % 64) {
            break;
        }
    }
    PUT(steps);
    switch (in[2] % 5) {
    case 0:
        PUT(in[1] / 3);
        break;
    case 3:
        PUT(in[0] * in[1]);
        break;
    default:
        out[in[1] % 8] = 5;
    }
}
KERNELS(control)
