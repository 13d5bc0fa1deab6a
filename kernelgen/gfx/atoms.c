#include "atoms.h"

#include <stddef.h>
#include <string.h>

#define MFMA(name, suffix) {name, KIND_MATRIX, FORM_PLAIN, NULL, suffix}
#define WMMA(name, suffix) {name, KIND_MATRIX | KIND_VALU, FORM_PLAIN, NULL, suffix}
#define VALU(name, form) {name, KIND_VALU, form, NULL, NULL}

/* The first row that fits wins. Lane maps and cycles of matrix instructions are from AMD's matrix instruction
 * calculator, and for CDNA 4 from its ISA manual. The rates of f64 are those of AMD's product sheets. */
static const atom atoms[] = {
    {CDNA4, CROC_F16, MFMA("v_mfma_f32_16x16x32_f16", NULL), 16, 4, 8, 4, 16, true},
    {CDNA4, CROC_F16, MFMA("v_mfma_f32_32x32x16_f16", NULL), 32, 2, 8, 4, 32, true},
    {CDNA3, CROC_F16, MFMA("v_mfma_f32_16x16x16_f16", NULL), 16, 4, 4, 4, 16, true},
    {CDNA3, CROC_F16, MFMA("v_mfma_f32_32x32x8_f16", NULL), 32, 2, 4, 4, 32, true},
    {CDNA1 | CDNA2, CROC_F16, MFMA("v_mfma_f32_16x16x16f16", NULL), 16, 4, 4, 4, 32, true},
    {CDNA1 | CDNA2, CROC_F16, MFMA("v_mfma_f32_32x32x8f16", NULL), 32, 2, 4, 4, 64, true},
    {RDNA4, CROC_F16, WMMA("v_wmma_f32_16x16x16_f16", NULL), 16, 2, 8, 8, 16, false},
    {RDNA3, CROC_F16, WMMA("v_wmma_f32_16x16x16_f16", NULL), 16, 1, 16, 1, 32, false},
    {RDNA1_DOT | RDNA2, CROC_F16, VALU("v_dot2c_f32_f16", FORM_UPDATES), 0, 1, 2, 1, 1, false},
    {VEGA20, CROC_F16, VALU("v_dot2_f32_f16", FORM_PLAIN), 0, 1, 2, 1, 4, false},

    {CDNA4, CROC_BF16, MFMA("v_mfma_f32_16x16x32_bf16", NULL), 16, 4, 8, 4, 16, true},
    {CDNA4, CROC_BF16, MFMA("v_mfma_f32_32x32x16_bf16", NULL), 32, 2, 8, 4, 32, true},
    {CDNA3, CROC_BF16, MFMA("v_mfma_f32_16x16x16_bf16", NULL), 16, 4, 4, 4, 16, true},
    {CDNA3, CROC_BF16, MFMA("v_mfma_f32_32x32x8_bf16", NULL), 32, 2, 4, 4, 32, true},
    {CDNA2, CROC_BF16, MFMA("v_mfma_f32_16x16x16bf16_1k", NULL), 16, 4, 4, 4, 32, true},
    {CDNA2, CROC_BF16, MFMA("v_mfma_f32_32x32x8bf16_1k", NULL), 32, 2, 4, 4, 64, true},
    {CDNA1, CROC_BF16, MFMA("v_mfma_f32_16x16x8bf16", NULL), 16, 4, 2, 4, 32, true},
    {CDNA1, CROC_BF16, MFMA("v_mfma_f32_32x32x4bf16", NULL), 32, 2, 2, 4, 64, true},
    {RDNA4, CROC_BF16, WMMA("v_wmma_f32_16x16x16_bf16", NULL), 16, 2, 8, 8, 16, false},
    {RDNA3, CROC_BF16, WMMA("v_wmma_f32_16x16x16_bf16", NULL), 16, 1, 16, 1, 32, false},

    {CDNA3 | CDNA4, CROC_F32, MFMA("v_mfma_f32_16x16x4_f32", NULL), 16, 4, 1, 4, 32, true},
    {CDNA3 | CDNA4, CROC_F32, MFMA("v_mfma_f32_32x32x2_f32", NULL), 32, 2, 1, 4, 64, true},
    {CDNA1 | CDNA2, CROC_F32, MFMA("v_mfma_f32_16x16x4f32", NULL), 16, 4, 1, 4, 32, true},
    {CDNA1 | CDNA2, CROC_F32, MFMA("v_mfma_f32_32x32x2f32", NULL), 32, 2, 1, 4, 64, true},
    {RDNA3 | RDNA4, CROC_F32, VALU("v_dual_fmac_f32", FORM_DUAL), 0, 1, 1, 1, 1, false},
    {ANY_RDNA1 | RDNA2, CROC_F32, VALU("v_fmac_f32", FORM_UPDATES), 0, 1, 1, 1, 1, false},
    {VEGA20, CROC_F32, VALU("v_fmac_f32", FORM_UPDATES), 0, 1, 1, 1, 4, false},
    {VEGA, CROC_F32, VALU("v_fma_f32", FORM_PLAIN), 0, 1, 1, 1, 4, false},

    {CDNA3, CROC_XF32, MFMA("v_mfma_f32_16x16x8_xf32", NULL), 16, 4, 2, 4, 16, true},
    {CDNA3, CROC_XF32, MFMA("v_mfma_f32_32x32x4_xf32", NULL), 32, 2, 2, 4, 32, true},

    {CDNA4, CROC_F64, MFMA("v_mfma_f64_16x16x4_f64", NULL), 16, 4, 1, 1, 64, true},
    {CDNA3, CROC_F64, MFMA("v_mfma_f64_16x16x4_f64", NULL), 16, 4, 1, 1, 32, true},
    {CDNA2, CROC_F64, MFMA("v_mfma_f64_16x16x4f64", NULL), 16, 4, 1, 1, 32, true},
    {VEGA20 | CDNA1, CROC_F64, VALU("v_fma_f64", FORM_PLAIN), 0, 1, 1, 1, 8, false},
    {VEGA, CROC_F64, VALU("v_fma_f64", FORM_PLAIN), 0, 1, 1, 1, 64, false},
    {ANY_RDNA1 | RDNA2, CROC_F64, VALU("v_fma_f64", FORM_PLAIN), 0, 1, 1, 1, 16, false},
    {RDNA3 | RDNA4, CROC_F64, VALU("v_fma_f64", FORM_PLAIN), 0, 1, 1, 1, 32, false},

    {CDNA4, CROC_I8, MFMA("v_mfma_i32_16x16x64_i8", NULL), 16, 4, 16, 4, 16, true},
    {CDNA4, CROC_I8, MFMA("v_mfma_i32_32x32x32_i8", NULL), 32, 2, 16, 4, 32, true},
    {CDNA3, CROC_I8, MFMA("v_mfma_i32_16x16x32_i8", NULL), 16, 4, 8, 4, 16, true},
    {CDNA3, CROC_I8, MFMA("v_mfma_i32_32x32x16_i8", NULL), 32, 2, 8, 4, 32, true},
    {CDNA1 | CDNA2, CROC_I8, MFMA("v_mfma_i32_16x16x16i8", NULL), 16, 4, 4, 4, 32, true},
    {CDNA1 | CDNA2, CROC_I8, MFMA("v_mfma_i32_32x32x8i8", NULL), 32, 2, 4, 4, 64, true},
    {RDNA4, CROC_I8, WMMA("v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]"), 16, 2, 8, 8, 8, false},
    {RDNA3, CROC_I8, WMMA("v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]"), 16, 1, 16, 1, 32, false},
    {RDNA1_DOT | RDNA2, CROC_I8, VALU("v_dot4c_i32_i8", FORM_UPDATES), 0, 1, 4, 1, 1, false},
    {VEGA20, CROC_I8, VALU("v_dot4_i32_i8", FORM_PLAIN), 0, 1, 4, 1, 4, false},

    {RDNA1, CROC_I32, VALU("v_mad_i32_i24", FORM_PLAIN), 0, 1, 1, 1, 1, false},
    {VEGA, CROC_I32, VALU("v_mad_i32_i24", FORM_PLAIN), 0, 1, 1, 1, 4, false},

    {CDNA3, CROC_F8_FNUZ, MFMA("v_mfma_f32_16x16x32_fp8_fp8", NULL), 16, 4, 8, 4, 16, true},
    {CDNA3, CROC_F8_FNUZ, MFMA("v_mfma_f32_32x32x16_fp8_fp8", NULL), 32, 2, 8, 4, 32, true},
    {CDNA3, CROC_BF8_FNUZ, MFMA("v_mfma_f32_16x16x32_bf8_bf8", NULL), 16, 4, 8, 4, 16, true},
    {CDNA3, CROC_BF8_FNUZ, MFMA("v_mfma_f32_32x32x16_bf8_bf8", NULL), 32, 2, 8, 4, 32, true},
    {CDNA4, CROC_F8, MFMA("v_mfma_f32_16x16x128_f8f6f4", NULL), 16, 4, 32, 4, 32, true},
    {CDNA4, CROC_BF8, MFMA("v_mfma_f32_16x16x128_f8f6f4", "cbsz:1 blgp:1"), 16, 4, 32, 4, 32, true},
    {RDNA4, CROC_F8, WMMA("v_wmma_f32_16x16x16_fp8_fp8", NULL), 16, 2, 8, 8, 8, false},
    {RDNA4, CROC_BF8, WMMA("v_wmma_f32_16x16x16_bf8_bf8", NULL), 16, 2, 8, 8, 8, false},
};

/* Section 7.1.5 of CDNA 4's ISA manual. The first two are for 8 bits in either operand. */
static const atom scaled_atoms[] = {
    {CDNA4, CROC_F8, MFMA("v_mfma_scale_f32_16x16x128_f8f6f4", NULL), 16, 4, 32, 4, 32, true},
    {CDNA4, CROC_F8, MFMA("v_mfma_scale_f32_32x32x64_f8f6f4", NULL), 32, 2, 32, 4, 64, true},
    {CDNA4, CROC_F8, MFMA("v_mfma_scale_f32_16x16x128_f8f6f4", NULL), 16, 4, 32, 4, 16, true},
    {CDNA4, CROC_F8, MFMA("v_mfma_scale_f32_32x32x64_f8f6f4", NULL), 32, 2, 32, 4, 32, true},
};

/* The forms of each E4M3 atom, which share its lane map. The format of B comes first in a name, and is cbsz. */
static const op_info fp8_forms[][FORMAT_PAIRS] = {
    {MFMA("v_mfma_f32_16x16x32_fp8_fp8", NULL), MFMA("v_mfma_f32_16x16x32_fp8_bf8", NULL),
     MFMA("v_mfma_f32_16x16x32_bf8_fp8", NULL), MFMA("v_mfma_f32_16x16x32_bf8_bf8", NULL)},
    {MFMA("v_mfma_f32_32x32x16_fp8_fp8", NULL), MFMA("v_mfma_f32_32x32x16_fp8_bf8", NULL),
     MFMA("v_mfma_f32_32x32x16_bf8_fp8", NULL), MFMA("v_mfma_f32_32x32x16_bf8_bf8", NULL)},
    {MFMA("v_mfma_f32_16x16x128_f8f6f4", NULL), MFMA("v_mfma_f32_16x16x128_f8f6f4", "blgp:1"),
     MFMA("v_mfma_f32_16x16x128_f8f6f4", "cbsz:1"), MFMA("v_mfma_f32_16x16x128_f8f6f4", "cbsz:1 blgp:1")},
    {WMMA("v_wmma_f32_16x16x16_fp8_fp8", NULL), WMMA("v_wmma_f32_16x16x16_fp8_bf8", NULL),
     WMMA("v_wmma_f32_16x16x16_bf8_fp8", NULL), WMMA("v_wmma_f32_16x16x16_bf8_bf8", NULL)},
};

const op_info *mixed_forms(const atom *multiply) {
    const bool is_e4m3 = multiply->type == CROC_F8 || multiply->type == CROC_F8_FNUZ;
    for (size_t i = 0; i < sizeof fp8_forms / sizeof fp8_forms[0] && is_e4m3; i++) {
        if (strcmp(fp8_forms[i][0].name, multiply->op.name) == 0) {
            return fp8_forms[i];
        }
    }
    return NULL;
}

/* What is multiplied where a type has no atom of its own. The 24-bit multiply is exact only for widened bytes. */
static const struct {
    croc_type type, stand_in;
} stand_ins[] = {
    {CROC_C32, CROC_F32}, {CROC_C64, CROC_F64}, {CROC_F16, CROC_F32}, {CROC_BF16, CROC_F32}, {CROC_I8, CROC_I32},
};

static const atom *find_among(const atom *rows, size_t count, const family *chips, croc_type type, uint32_t lanes) {
    for (const atom *row = rows; row < rows + count; row++) {
        if ((row->families & chips->id) && row->type == type && (!lanes || !row->lanes || row->lanes == lanes)) {
            return row;
        }
    }
    return NULL;
}

static const atom *find(const family *chips, croc_type type, uint32_t lanes) {
    return find_among(atoms, sizeof atoms / sizeof atoms[0], chips, type, lanes);
}

const atom *scaled_atom_for(const family *chips, croc_type type, uint32_t lanes, uint32_t widest_bits) {
    const size_t half = sizeof scaled_atoms / sizeof scaled_atoms[0] / 2;
    return find_among(scaled_atoms + (widest_bits < 8 ? half : 0), half, chips, type, lanes);
}

const atom *atom_for(const family *chips, croc_type type, uint32_t lanes) {
    if (type != CROC_I32 && find(chips, type, 0)) {
        return find(chips, type, lanes);
    }
    for (size_t i = 0; i < sizeof stand_ins / sizeof stand_ins[0]; i++) {
        if (stand_ins[i].type == type) {
            return find(chips, stand_ins[i].stand_in, lanes);
        }
    }
    return NULL;
}
