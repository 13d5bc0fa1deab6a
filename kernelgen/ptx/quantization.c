/* The arithmetic at the end of an FP8 kernel's epilogue: the scales of C and D, amax, and 8-bit floats. */
#include "kernel.h"

#define QUANTIZATION(member) offsetof(croc_gemm_quantizing_args, quantization.member)

static void emit_scaling(const ptx_writer *w, ptx_value values, uint32_t flag, size_t argument) {
    ptx_code *c = w->code;
    const ptx_value absent = ptx_begin_part(w, "a scale of C or D", 1U << flag);
    const ptx_value address = ptx_argument(w, PTX_B64, "address", argument);
    const ptx_value scale = declare(c, PTX_F32, "scale");
    OP(c, "ld.global.f32", scale, at(address, 0));
    for (uint32_t i = 0; i < values.count; i++) {
        OP(c, "mul.rn.f32", nth(values, i), nth(values, i), scale);
    }
    ptx_end_part(c, absent);
}

void ptx_scale_beta(const ptx_writer *w, ptx_value beta) {
    emit_scaling(w, beta, CROC_GEMM_C_SCALE, QUANTIZATION(c_scale));
}

/* The bits of magnitudes are ordered as they are, with NaN on top. */
void ptx_raise_amax(const ptx_writer *w, ptx_value magnitude) {
    ptx_code *c = w->code;
    const ptx_value address = ptx_argument(w, PTX_B64, "address", QUANTIZATION(amax));
    const ptx_value bits = declare(c, PTX_B32, "bits");
    const ptx_value is_first = declare(c, PTX_PRED, "is_first");
    OP(c, "mov.b32", bits, magnitude);
    OP(c, "redux.sync.max.u32", bits, bits, imm(ALL_LANES));
    OP(c, "setp.eq.u32", is_first, w->lane, imm(0));
    OP_IF(c, is_first, "red.global.max.u32", at(address, 0), bits);
}

/* The instruction saturates an infinity too. That must be NaN in E4M3, and in E5M2 the code after the largest. */
static void emit_encoding(ptx_code *c, ptx_value results, bool is_e5m2) {
    const ptx_value pair = declare(c, PTX_B16, "pair");
    const ptx_value is_infinite = declare(c, PTX_PRED, "is_infinite");
    for (uint32_t i = 0; i < results.count; i++) {
        const ptx_value x = nth(results, i);
        if (is_e5m2) {
            OP(c, "testp.infinite.f32", is_infinite, x);
            OP(c, "cvt.rn.satfinite.e5m2x2.f32", pair, x, x);
            OP_IF(c, is_infinite, "add.u16", pair, pair, imm(1));
        } else {
            OP(c, "fma.rn.f32", x, x, literal("0.0"), x);
            OP(c, "cvt.rn.satfinite.e4m3x2.f32", pair, x, x);
        }
        OP(c, "mov.b32", x, VECTOR(pair, pair));
    }
}

void ptx_quantize(const ptx_writer *w, ptx_value results) {
    ptx_code *c = w->code;
    emit_scaling(w, results, CROC_GEMM_D_SCALE, QUANTIZATION(d_scale));
    const ptx_value encoded = ptx_begin_part(w, "8-bit results", 1U << CROC_GEMM_FP8_OUTPUT);
    const ptx_value e4m3 = ptx_begin_part(w, "E5M2", 1U << CROC_GEMM_OUTPUT_IS_E5M2);
    emit_encoding(c, results, true);
    OP(c, "bra.uni", encoded);
    ptx_end_part(c, e4m3);
    emit_encoding(c, results, false);
    ptx_end_part(c, encoded);
}

void ptx_decode_fp8(const ptx_writer *w, ptx_value to, ptx_value code) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value is_e5m2 = ptx_read_flag(w, "is_e5m2", CROC_GEMM_OUTPUT_IS_E5M2);
    const ptx_value pair = declare(c, PTX_B32, "pair");
    const ptx_value halves = declare_array(c, PTX_B16, "halves", 2);
    OP(c, "cvt.rn.f16x2.e4m3x2", pair, code);
    OP_IF(c, is_e5m2, "cvt.rn.f16x2.e5m2x2", pair, code);
    OP(c, "mov.b32", halves, pair);
    OP(c, "cvt.f32.f16", to, nth(halves, 0));
    end_block(c);
}
