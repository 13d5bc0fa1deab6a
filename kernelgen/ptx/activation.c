/* The fused activation, which comes after beta * C is added. A plain GEMM branches past it. */
#include "kernel.h"

#include <float.h>

#define LOG2_E 1.4426950408889634

enum { ELEMENTS_AT_ONCE = 16 };

static void emit_clamp(const ptx_writer *w, ptx_value results, ptx_value activation) {
    ptx_code *c = w->code;
    const ptx_value lower = ptx_argument(w, PTX_F32, "lower", FUSION(limits));
    const ptx_value upper = ptx_argument(w, PTX_F32, "upper", FUSION(limits) + sizeof(float));
    if (w->plan->takes_groups) {
        const ptx_value is_relu = declare(c, PTX_PRED, "is_relu");
        OP(c, "setp.eq.u32", is_relu, activation, imm(CROC_RELU));
        OP(c, "selp.f32", lower, literal("0.0"), lower, is_relu);
        OP(c, "selp.f32", upper, literal("0f7F800000"), upper, is_relu);
    }
    for (uint32_t i = 0; i < results.count; i++) {
        OP(c, "min.NaN.f32", nth(results, i), nth(results, i), upper);
        OP(c, "max.NaN.f32", nth(results, i), nth(results, i), lower);
    }
}

static ptx_value declare_constant(ptx_code *c, const char *name, double value) {
    const ptx_value constant = declare(c, PTX_F32, name);
    ptx_set_float(c, constant, value);
    return constant;
}

/* ptxas would start so many elements at once that it spills. It keeps them behind a branch, which is never taken. */
static void emit_pause(const ptx_writer *w, uint32_t element) {
    ptx_code *c = w->code;
    if (element == 0 || element % ELEMENTS_AT_ONCE) {
        return;
    }
    begin_block(c, NULL);
    const ptx_value never = declare(c, PTX_PRED, "never");
    OP(c, "setp.eq.s32", never, w->k, imm(-(int64_t)element));
    OP_IF(c, never, "ret", NOTHING);
    end_block(c);
}

/* Replaces an exponent u by 1 / (1 + 2^u). */
static void emit_gate(ptx_code *c, ptx_value gate) {
    OP(c, "ex2.approx.ftz.f32", gate, gate);
    OP(c, "add.rn.f32", gate, gate, literal("1.0"));
    OP(c, "rcp.approx.ftz.f32", gate, gate);
}

/* The sigmoid is 1 / (1 + e^-x), and Swish is x times that. The bound keeps -Inf from meeting a 0. */
static void emit_sigmoid(const ptx_writer *w, ptx_value results, ptx_value activation) {
    ptx_code *c = w->code;
    const ptx_value is_sigmoid = declare(c, PTX_PRED, "is_sigmoid");
    const ptx_value slope = declare_constant(c, "slope", -LOG2_E);
    const ptx_value least = declare_constant(c, "least", -FLT_MAX);
    const ptx_value gate = declare(c, PTX_F32, "gate");
    OP(c, "setp.eq.u32", is_sigmoid, activation, imm(CROC_SIGMOID));
    for (uint32_t i = 0; i < results.count; i++) {
        const ptx_value x = nth(results, i);
        emit_pause(w, i);
        OP(c, "mul.rn.f32", gate, x, slope);
        emit_gate(c, gate);
        OP(c, "max.NaN.f32", x, x, least);
        OP(c, "selp.f32", x, literal("1.0"), x, is_sigmoid);
        OP(c, "mul.rn.f32", x, x, gate);
    }
}

/* GELU is x over 1 + 2^(x (a + b x^2)). */
static void emit_gelu(const ptx_writer *w, ptx_value results) {
    ptx_code *c = w->code;
    const ptx_value linear = declare_constant(c, "linear", -LOG2_E * CROC_GELU_LINEAR);
    const ptx_value cubic = declare_constant(c, "cubic", -LOG2_E * CROC_GELU_CUBIC);
    const ptx_value least = declare_constant(c, "least", -FLT_MAX);
    const ptx_value gate = declare(c, PTX_F32, "gate");
    for (uint32_t i = 0; i < results.count; i++) {
        const ptx_value x = nth(results, i);
        emit_pause(w, i);
        OP(c, "max.NaN.f32", x, x, least);
        OP(c, "mul.rn.f32", gate, x, x);
        OP(c, "fma.rn.f32", gate, gate, cubic, linear);
        OP(c, "mul.rn.f32", gate, gate, x);
        emit_gate(c, gate);
        OP(c, "mul.rn.f32", x, x, gate);
    }
}

void ptx_activation(const ptx_writer *w, ptx_value results) {
    ptx_code *c = w->code;
    const ptx_value activated = ptx_begin_part(w, "activation", 1U << CROC_GEMM_ACTIVATION);
    const ptx_value activation = ptx_argument(w, PTX_B32, "activation", FUSION(activation));
    const ptx_value is_kind = declare(c, PTX_PRED, "is_kind");
    const ptx_value clamp = declare_label(c, "CLAMP");
    OP(c, "setp.eq.u32", is_kind, activation, imm(CROC_CLAMP));
    OP(c, "setp.eq.or.u32", is_kind, activation, imm(CROC_RELU), is_kind);
    OP_IF(c, is_kind, "bra.uni", clamp);
    const ptx_value gelu = declare_label(c, "GELU");
    OP(c, "setp.eq.u32", is_kind, activation, imm(CROC_GELU));
    OP_IF(c, is_kind, "bra.uni", gelu);
    emit_sigmoid(w, results, activation);
    OP(c, "bra.uni", activated);
    place(c, gelu);
    emit_gelu(w, results);
    OP(c, "bra.uni", activated);
    place(c, clamp);
    emit_clamp(w, results, activation);
    ptx_end_part(c, activated);
}
