/* The matrix instructions, as clang's builtins. A row has the builtin, the vector types of A and of C, the elements of
 * A, B and C, and then a block's size, its depth and the number of blocks. */
#ifndef SIM_TEST_MATRIX_H
#define SIM_TEST_MATRIX_H

// clang-format off
#define CDNA_ROWS(ROW) \
    ROW(mfma_f32_32x32x1f32,   float,    float32, F32, F32, F32, 32, 1,  2) \
    ROW(mfma_f32_16x16x1f32,   float,    float16, F32, F32, F32, 16, 1,  4) \
    ROW(mfma_f32_4x4x1f32,     float,    float4,  F32, F32, F32, 4,  1,  16) \
    ROW(mfma_f32_32x32x2f32,   float,    float16, F32, F32, F32, 32, 2,  1) \
    ROW(mfma_f32_16x16x4f32,   float,    float4,  F32, F32, F32, 16, 4,  1) \
    ROW(mfma_f32_32x32x4f16,   half4,    float32, F16, F16, F32, 32, 4,  2) \
    ROW(mfma_f32_16x16x4f16,   half4,    float16, F16, F16, F32, 16, 4,  4) \
    ROW(mfma_f32_4x4x4f16,     half4,    float4,  F16, F16, F32, 4,  4,  16) \
    ROW(mfma_f32_32x32x8f16,   half4,    float16, F16, F16, F32, 32, 8,  1) \
    ROW(mfma_f32_16x16x16f16,  half4,    float4,  F16, F16, F32, 16, 16, 1) \
    ROW(mfma_i32_32x32x4i8,    int,      int32,   I8,  I8,  I32, 32, 4,  2) \
    ROW(mfma_i32_16x16x4i8,    int,      int16,   I8,  I8,  I32, 16, 4,  4) \
    ROW(mfma_i32_4x4x4i8,      int,      int4,    I8,  I8,  I32, 4,  4,  16)
#define UP_TO_GFX90A_ROWS(ROW) \
    ROW(mfma_i32_32x32x8i8,    int,      int16,   I8,   I8,   I32, 32, 8,  1) \
    ROW(mfma_i32_16x16x16i8,   int,      int4,    I8,   I8,   I32, 16, 16, 1) \
    ROW(mfma_f32_32x32x2bf16,  short2,   float32, BF16, BF16, F32, 32, 2,  2) \
    ROW(mfma_f32_16x16x2bf16,  short2,   float16, BF16, BF16, F32, 16, 2,  4) \
    ROW(mfma_f32_4x4x2bf16,    short2,   float4,  BF16, BF16, F32, 4,  2,  16) \
    ROW(mfma_f32_32x32x4bf16,  short2,   float16, BF16, BF16, F32, 32, 4,  1) \
    ROW(mfma_f32_16x16x8bf16,  short2,   float4,  BF16, BF16, F32, 16, 8,  1)
#define FROM_GFX90A_ROWS(ROW) \
    ROW(mfma_f32_32x32x4bf16_1k,  short4, float32, BF16, BF16, F32, 32, 4,  2) \
    ROW(mfma_f32_16x16x4bf16_1k,  short4, float16, BF16, BF16, F32, 16, 4,  4) \
    ROW(mfma_f32_4x4x4bf16_1k,    short4, float4,  BF16, BF16, F32, 4,  4,  16) \
    ROW(mfma_f32_32x32x8bf16_1k,  short4, float16, BF16, BF16, F32, 32, 8,  1) \
    ROW(mfma_f32_16x16x16bf16_1k, short4, float4,  BF16, BF16, F32, 16, 16, 1) \
    ROW(mfma_f64_16x16x4f64,      double, double4, F64,  F64,  F64, 16, 4,  1) \
    ROW(mfma_f64_4x4x4f64,        double, double,  F64,  F64,  F64, 4,  4,  4)
#define FROM_GFX942_ROWS(ROW) \
    ROW(mfma_i32_16x16x32_i8,      long, int4,    I8,  I8,  I32, 16, 32, 1) \
    ROW(mfma_i32_32x32x16_i8,      long, int16,   I8,  I8,  I32, 32, 16, 1) \
    ROW(mfma_f32_16x16x32_fp8_fp8, long, float4,  FP8, FP8, F32, 16, 32, 1) \
    ROW(mfma_f32_16x16x32_fp8_bf8, long, float4,  FP8, BF8, F32, 16, 32, 1) \
    ROW(mfma_f32_16x16x32_bf8_fp8, long, float4,  BF8, FP8, F32, 16, 32, 1) \
    ROW(mfma_f32_16x16x32_bf8_bf8, long, float4,  BF8, BF8, F32, 16, 32, 1) \
    ROW(mfma_f32_32x32x16_fp8_fp8, long, float16, FP8, FP8, F32, 32, 16, 1) \
    ROW(mfma_f32_32x32x16_fp8_bf8, long, float16, FP8, BF8, F32, 32, 16, 1) \
    ROW(mfma_f32_32x32x16_bf8_fp8, long, float16, BF8, FP8, F32, 32, 16, 1) \
    ROW(mfma_f32_32x32x16_bf8_bf8, long, float16, BF8, BF8, F32, 32, 16, 1)
#define GFX942_ROWS(ROW) \
    ROW(mfma_f32_16x16x8_xf32, float2, float4,  F32, F32, F32, 16, 8, 1) \
    ROW(mfma_f32_32x32x4_xf32, float2, float16, F32, F32, F32, 32, 4, 1)
#define GFX950_ROWS(ROW) \
    ROW(mfma_f32_16x16x32_f16,  half8,   float4,  F16,  F16,  F32, 16, 32, 1) \
    ROW(mfma_f32_32x32x16_f16,  half8,   float16, F16,  F16,  F32, 32, 16, 1) \
    ROW(mfma_f32_16x16x32_bf16, bfloat8, float4,  BF16, BF16, F32, 16, 32, 1) \
    ROW(mfma_f32_32x32x16_bf16, bfloat8, float16, BF16, BF16, F32, 32, 16, 1) \
    ROW(mfma_i32_16x16x64_i8,   int4,    int4,    I8,   I8,   I32, 16, 64, 1) \
    ROW(mfma_i32_32x32x32_i8,   int4,    int16,   I8,   I8,   I32, 32, 32, 1)
#define F8F6F4_ROWS(ROW) \
    ROW(mfma_scale_f32_16x16x128_f8f6f4, int8, float4,  FP8, BF8, F32, 16, 128, 1) \
    ROW(mfma_scale_f32_32x32x64_f8f6f4,  int8, float16, BF8, FP8, F32, 32, 64,  1)

#define GFX11_WAVE32_ROWS(ROW) \
    ROW(wmma_f32_16x16x16_f16_w32,   half16,  float8,  F16,  F16,  F32,  16, 16, 1) \
    ROW(wmma_f32_16x16x16_bf16_w32,  short16, float8,  BF16, BF16, F32,  16, 16, 1) \
    ROW(wmma_f16_16x16x16_f16_w32,   half16,  half16,  F16,  F16,  F16,  16, 16, 1) \
    ROW(wmma_bf16_16x16x16_bf16_w32, short16, short16, BF16, BF16, BF16, 16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu8_w32,   int4,    int8,    I8,   U8,   I32,  16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu4_w32,   int2,    int8,    I4,   U4,   I32,  16, 16, 1)
#define GFX11_WAVE64_ROWS(ROW) \
    ROW(wmma_f32_16x16x16_f16_w64,   half16,  float4, F16,  F16,  F32,  16, 16, 1) \
    ROW(wmma_bf16_16x16x16_bf16_w64, short16, short8, BF16, BF16, BF16, 16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu8_w64,   int4,    int4,   I8,   U8,   I32,  16, 16, 1)
#define GFX12_WAVE32_ROWS(ROW) \
    ROW(wmma_f32_16x16x16_f16_w32_gfx12,     half8,  float8, F16,  F16,  F32,  16, 16, 1) \
    ROW(wmma_f32_16x16x16_bf16_w32_gfx12,    short8, float8, BF16, BF16, F32,  16, 16, 1) \
    ROW(wmma_f16_16x16x16_f16_w32_gfx12,     half8,  half8,  F16,  F16,  F16,  16, 16, 1) \
    ROW(wmma_bf16_16x16x16_bf16_w32_gfx12,   short8, short8, BF16, BF16, BF16, 16, 16, 1) \
    ROW(wmma_f32_16x16x16_fp8_fp8_w32_gfx12, int2,   float8, FP8,  FP8,  F32,  16, 16, 1) \
    ROW(wmma_f32_16x16x16_fp8_bf8_w32_gfx12, int2,   float8, FP8,  BF8,  F32,  16, 16, 1) \
    ROW(wmma_f32_16x16x16_bf8_fp8_w32_gfx12, int2,   float8, BF8,  FP8,  F32,  16, 16, 1) \
    ROW(wmma_f32_16x16x16_bf8_bf8_w32_gfx12, int2,   float8, BF8,  BF8,  F32,  16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu8_w32_gfx12,     int2,   int8,   I8,   U8,   I32,  16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu4_w32_gfx12,     int,    int8,   I4,   U4,   I32,  16, 16, 1) \
    ROW(wmma_i32_16x16x32_iu4_w32_gfx12,     int2,   int8,   I4,   U4,   I32,  16, 32, 1)
#define GFX12_WAVE64_ROWS(ROW) \
    ROW(wmma_f32_16x16x16_f16_w64_gfx12,     half4, float4, F16, F16, F32, 16, 16, 1) \
    ROW(wmma_f16_16x16x16_f16_w64_gfx12,     half4, half4,  F16, F16, F16, 16, 16, 1) \
    ROW(wmma_f32_16x16x16_fp8_bf8_w64_gfx12, int,   float4, FP8, BF8, F32, 16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu8_w64_gfx12,     int,   int4,   I8,  U8,  I32, 16, 16, 1) \
    ROW(wmma_i32_16x16x16_iu4_w64_gfx12,     int,   int4,   I4,  U4,  I32, 16, 16, 1) \
    ROW(wmma_i32_16x16x32_iu4_w64_gfx12,     int,   int4,   I4,  U4,  I32, 16, 32, 1)
// clang-format on

/* Each lane's operands lie at this distance from the next lane's. */
enum { MATRIX_LANE_BYTES = 128 };

#endif
