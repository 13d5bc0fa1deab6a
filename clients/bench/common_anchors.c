#include "common_anchors.h"

#include "support.h"

#include <string.h>

typedef struct {
    const char *name, *value;
} meaning;

/* A mix of types is five letters, for A, B, C, D and the compute type. The last may be a digit, for gemm_ex3's. */
static const char type_letters[] = "hbsdcziIfgB01234";
static const char *const type_names[sizeof type_letters - 1] = {
    "f16_r", "bf16_r", "f32_r",  "f64_r", "f32_c",     "f64_c",      "i8_r",       "i32_r",
    "f8_r",  "bf8_r",  "bf16_c", "f32",   "f8_f8_f32", "f8_bf8_f32", "bf8_f8_f32", "bf8_bf8_f32"};

enum { MIX_LETTERS = 5 };

static const meaning mixes[] = {
    {"alpha_f32_hpa_bf16_precision", "sbbbs"},
    {"bf16_precision", "bbbbb"},
    {"bfloat8_bfloat8_bfloat8", "gggg0"},
    {"bfloat8_bfloat8_half", "gghh0"},
    {"bfloat8_bfloat8_single", "ggss0"},
    {"bfloat8_float8_bfloat8", "gfgg0"},
    {"bfloat8_float8_half", "gfhh0"},
    {"bfloat8_float8_single", "gfss0"},
    {"bfloat8_single_bfloat8", "gsgg4"},
    {"bfloat8_single_single", "gsss3"},
    {"bfloat_precision_nrm2", "bbsss"},
    {"double_precision", "ddddd"},
    {"double_precision_complex", "zzzzz"},
    {"double_precision_complex_real_c", "zzdzz"},
    {"double_precision_complex_real_in_complex_compute", "zdzzz"},
    {"double_precision_complex_real_in_real_compute", "zdzzd"},
    {"float8_bfloat8_bfloat8", "fggg0"},
    {"float8_bfloat8_half", "fghh0"},
    {"float8_bfloat8_single", "fgss0"},
    {"float8_float8_float8", "ffff0"},
    {"float8_float8_half", "ffhh0"},
    {"float8_float8_single", "ffss0"},
    {"float8_single_float8", "fsff1"},
    {"half_bf8_bf8_f32", "hhhh4"},
    {"half_bf8_f8_f32", "hhhh3"},
    {"half_f8_bf8_f32", "hhhh2"},
    {"half_f8_f8_f32", "hhhh1"},
    {"half_precision", "hhhhh"},
    {"half_precision_nrm2", "hhsss"},
    {"hpa_bf16_in_single_out_precision", "bbsss"},
    {"hpa_bf16_precision", "bbbbs"},
    {"hpa_bf16_precision_complex", "BBBBc"},
    {"hpa_half_float_alpha", "shhhs"},
    {"hpa_half_in_single_out_precision", "hhsss"},
    {"hpa_half_precision", "hhhhs"},
    {"int8_precision", "iiIII"},
    {"scal_double_precision_complex_real_alpha_complex_out", "zdzzz"},
    {"scal_ex_double_precision_complex_real_alpha_complex_out", "dzzzz"},
    {"scal_ex_single_precision_complex_real_alpha_complex_out", "scccc"},
    {"scal_single_precision_complex_real_alpha_complex_out", "csccc"},
    {"single_bfloat8_bfloat8", "sggg2"},
    {"single_bfloat8_single", "sgss2"},
    {"single_float8_float8", "sfff1"},
    {"single_in_double_out_precision", "ssddd"},
    {"single_precision", "sssss"},
    {"single_precision_complex", "ccccc"},
    {"single_precision_complex_real_c", "ccscc"},
    {"single_precision_complex_real_in_complex_compute", "csccc"},
    {"single_precision_complex_real_in_real_compute", "csccs"},
};

static const meaning lists_of_mixes[] = {
    {"F8F8S_family", "ffff0 gggg0 fggg0 gfgg0"},
    {"F8HS_family", "ffhh0 gghh0 fghh0 gfhh0"},
    {"F8SS_family", "ffss0 ggss0 fgss0 gfss0"},
    {"bfloat_half_single_double_complex_real_precisions",
     "bbbbs sbbbs shhhs sssss ddddd ccccc zzzzz hhhhs hhsss hhhhh"},
    {"bfloat_single_double_complex_real_precisions", "bbbbs bbsss sssss ddddd ccccc zzzzz"},
    {"complex_precisions", "ccccc zzzzz BBBBc"},
    {"complex_real_mixed", "csccc zdzzz csccs zdzzd ccscc zzdzz"},
    {"dot_ex_precisions", "hhhhh bbbbs bbsss sssss ddddd ccccc zzzzz ssddd"},
    {"double_precision_complex_real", "ddddd zzzzz"},
    {"gemv_bfloat_half_single_double_complex_real_precisions", "sssss ddddd ccccc zzzzz bbbbs bbsss hhhhs hhsss"},
    {"half_bfloat_single_double_complex_real_precisions", "hhhhh bbbbs bbsss sssss ddddd ccccc zzzzz"},
    {"half_single_double_complex_real_precisions", "shhhs sssss ddddd ccccc zzzzz hhhhs hhsss hhhhh"},
    {"half_single_double_precisions", "hhhhh sssss ddddd"},
    {"half_single_double_precisions_complex_real", "hhhhh sssss ddddd ccccc zzzzz"},
    {"half_single_precisions", "hhhhh sssss"},
    {"half_single_precisions_complex_real", "hhhhh sssss ccccc"},
    {"hpa_bf16_precision_complex_real", "bbbbs bbsss BBBBc"},
    {"hpa_half_single_double_precisions", "hhhhs hhsss hhhhh sssss ddddd"},
    {"hpa_half_single_double_precisions_complex_real", "hhhhs hhsss hhhhh sssss ddddd ccccc zzzzz"},
    {"hpa_half_single_precisions", "hhhhs hhsss hhhhh sssss"},
    {"hpa_half_single_precisions_complex_real", "hhhhs hhsss hhhhh sssss ccccc"},
    {"int8_half_single_precisions", "iiIII hhhhh sssss"},
    {"int8_half_single_precisions_complex_real", "iiIII hhhhh sssss ccccc"},
    {"nonint8_real_precisions", "hhhhs hhsss hhhhh sssss ddddd bbbbb bbbbs bbsss shhhs"},
    {"nrm2_ex_precisions", "hhsss bbsss sssss ddddd csccs zdzzd"},
    {"nrm2_ex_precisions_double", "ddddd zdzzd"},
    {"real_precisions", "hhhhh hhhhs hhsss sssss ddddd iiIII bbbbb bbbbs sbbbs bbsss shhhs ssddd"},
    {"rot_ex_precisions", "sssss ddddd ccccc zzzzz hhhhs bbbbs ccscc zzdzz"},
    {"rot_precisions", "sssss ddddd csccc csccs zdzzz zdzzd"},
    {"rotg_precisions", "sssss ddddd csccc zdzzz"},
    {"scal_complex_real_alpha_complex_out", "csccc zdzzz"},
    {"scal_ex_bfloat_half_single_double_complex_real_precisions",
     "sssss ddddd ccccc zzzzz hhhhs hhhhh shhhs bbbbs sbbbs"},
    {"scal_ex_complex_real_alpha_complex_out", "scccc dzzzz"},
    {"scal_ex_single_double_complex_real_alpha_complex_out", "scccc dzzzz"},
    {"scal_single_double_complex_real_alpha_complex_out", "csccc zdzzz"},
    {"single_double_precisions", "sssss ddddd"},
    {"single_double_precisions_complex", "ccccc zzzzz"},
    {"single_double_precisions_complex_real", "sssss ddddd ccccc zzzzz"},
    {"single_precision_complex_real", "sssss ccccc"},
    {"stage1_family", "hhhh1 hhhh2 hhhh3 hhhh4"},
    {"stage2_family", "fsff1 sfff1 gsgg4 sggg2 gsss3 sgss2"},
};

static const meaning others[] = {
    {"blas1_graph_test_common_args", "{N: 20000, incx: 1, incy: 1, alpha: 1, batch_count: 3, graph_test: true}"},
    {"blas1_nan_common_args", "{N: 5, incx: [1, 2], incy: [2, 1], alpha: nan, batch_count: 3}"},
    {"blas1_repeatability_common_args",
     "{N: [-1, 0, 5, 10, 500, 1000, 1024, 1025, 7111, 10000, 33792], incx_incy: *blas1_repeatability_incx_incy, "
     "alpha: 0.5, beta: 0.5, batch_count: 2, iters: 5, initialization: hpl, atomics_mode: atomics_not_allowed, "
     "repeatability_check: true}"},
    {"blas1_repeatability_incx_incy", "[{incx: 1, incy: 1}, {incx: -3, incy: -3}]"},
    {"c_grid_x_require_passes", "268435459"},
    {"c_grid_yz_require_passes", "65539"},
    {"c_neg_overflow_int32", "-4294967296"},
    {"c_neg_x2_overflow_int32", "-1073741825"},
    {"c_pos_overflow_int32", "4294967296"},
    {"c_pos_x2_overflow_int32", "1073741825"},
    {"c_pos_x32_overflow_int32", "67108865"},
    {"c_scan_value", "-999"},
    {"c_scan_value_2", "-998"},
    {"common_threads_streams", "[{threads: 0, streams: 0}]"},
};

static const char *look_up(const meaning *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(table[i].name, name) == 0) {
            return table[i].value;
        }
    }
    return NULL;
}

static void add_mix(anchor_text *out, const char *letters) {
    const char *compute = letters[MIX_LETTERS - 1] <= '9' ? "composite_compute_type" : "compute_type";
    const char *const keys[MIX_LETTERS] = {"a_type", "b_type", "c_type", "d_type", compute};
    for (int i = 0; i < MIX_LETTERS; i++) {
        append(out->text, sizeof out->text, "%s%s: %s%s", i ? "" : "{", keys[i],
               type_names[strchr(type_letters, letters[i]) - type_letters], i + 1 < MIX_LETTERS ? "," : "}");
    }
}

anchor_text common_anchor(const char *name) {
    anchor_text out = {""};
    const char *mix = look_up(mixes, COUNT_OF(mixes), name);
    const char *list = look_up(lists_of_mixes, COUNT_OF(lists_of_mixes), name);
    const char *other = look_up(others, COUNT_OF(others), name);
    if (mix) {
        add_mix(&out, mix);
    }
    for (size_t at = 0; list && at < strlen(list); at += MIX_LETTERS + 1) {
        append(out.text, sizeof out.text, "%s", at ? "\n- " : "- ");
        add_mix(&out, list + at);
    }
    append(out.text, sizeof out.text, "%s", other ? other : "");
    return out;
}
