// Hand-written kernels: instructions that plain C does not reach, each check, the loader and the cycle model.
#include "assembly.h"

#include <cfenv>
#include <functional>
#include <map>
#include <numeric>

namespace {

// Runs check(device, kernel name, row) for each row, with one code object for each architecture.
template <typename Row, typename Text, typename Check>
void for_each_row(const std::vector<Row> &rows, Text text_of, Check check) {
    std::map<std::string, std::vector<const Row *>> by_arch;
    for (const Row &row : rows) {
        if (is_built(row.arch)) {
            by_arch[row.arch].push_back(&row);
        }
    }
    for (const auto &[arch, own] : by_arch) {
        std::vector<std::string> snippets;
        for (const Row *row : own) {
            snippets.push_back(text_of(*row));
        }
        Device device(arch, assemble(arch, snippets));
        for (size_t i = 0; i < own.size(); i++) {
            SCOPED_TRACE(arch + ": " + snippets[i]);
            device.allocations.clear();
            check(device, kernel_name(i), *own[i]);
        }
    }
}

// A snippet leaves its result in v1. It finds four times the lane in v10, 100 more than the lane in v11, and in
// s[8:11] a buffer over 1 KiB of memory whose every dword holds 1000 more than its number.
struct Result {
    const char *arch, *code;
    std::function<uint32_t(uint32_t lane)> expected;
};

std::string set_up(const std::string &arch) {
    bool is_gfx9 = sim_arch_named(arch.c_str())->major == 9;
    return std::string(
               "v_lshlrev_b32 v10, 2, v0; v_mad_u32_u24 v11, v0, 1, 50; v_mad_u32_u24 v11, v11, 1, 50; v_mov_b32 v1, 7;"
               "s_mov_b64 s[8:9], s[4:5]; s_movk_i32 s10, 1024; s_mov_b32 s11, ") +
           (is_gfx9 ? "0x20000" : "0x31004000") + "; s_nop 4;";
}

std::function<uint32_t(uint32_t)> all(uint32_t value) {
    return [value](uint32_t) { return value; };
}

void check_results(const std::vector<Result> &rows) {
    auto text_of = [](const Result &row) {
        bool is_gfx12 = sim_arch_named(row.arch)->major == 12;
        return set_up(row.arch) + row.code + (is_gfx12 ? "; s_wait_idle" : "; s_waitcnt 0") +
               "; s_nop 15; s_nop 15; global_store_dword v10, v1, s[4:5] offset:1024";
    };
    for_each_row(rows, text_of, [](Device &device, const std::string &name, const Result &row) {
        std::vector<uint32_t> memory(256 + 64);
        std::iota(memory.begin(), memory.end(), 1000);
        device.run(name, 1, device.arch->wave_size, {device.share(memory)});
        EXPECT_EQ(device.take_findings(), "");
        for (uint32_t lane = 0; lane < device.arch->wave_size; lane++) {
            ASSERT_EQ(memory[256 + lane], row.expected(lane)) << "in lane " << lane;
        }
    });
}

TEST(Instructions, MoveValuesBetweenLanes) {
    check_results({
        {"gfx942", "v_mov_b32 v1, v11 row_shr:3", [](uint32_t l) { return l % 16 < 3 ? 7 : 97 + l; }},
        {"gfx942", "v_mov_b32 v1, v11 row_shl:1 bound_ctrl:0", [](uint32_t l) { return l % 16 == 15 ? 0 : 101 + l; }},
        {"gfx942", "v_mov_b32 v1, v0 row_ror:1 bank_mask:1",
         [](uint32_t l) { return l % 16 > 3 ? 7
                                 : l % 16   ? l - 1
                                            : l + 15; }},
        {"gfx942", "v_mov_b32 v1, v0 quad_perm:[3,2,1,0] row_mask:5", [](uint32_t l) { return l & 16 ? 7 : l ^ 3; }},
        {"gfx942", "v_mov_b32 v1, v0 row_bcast:15 row_mask:0xa", [](uint32_t l) { return l & 16 ? (l & 32) + 15 : 7; }},
        {"gfx942", "v_mov_b32 v1, v0 row_bcast:31 row_mask:0xc", [](uint32_t l) { return l < 32 ? 7U : 31U; }},
        {"gfx942", "v_subrev_u32 v1, v0, v11 wave_shr:1", [](uint32_t l) { return l ? 101U : 7U; }},
        {"gfx942", "ds_bpermute_b32 v1, v10, v11 offset:20", [](uint32_t l) { return 100 + (l + 5) % 64; }},
        {"gfx942", "ds_permute_b32 v1, v10, v11 offset:20", [](uint32_t l) { return 100 + (l + 59) % 64; }},
        {"gfx942", "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,4)", [](uint32_t l) { return l ^ 4; }},
        {"gfx942", "v_readlane_b32 s12, v11, 40; s_nop 1; v_writelane_b32 v1, s12, 3",
         [](uint32_t l) { return l == 3 ? 140U : 7U; }},
        {"gfx942", "v_mbcnt_lo_u32_b32 v1, 5, 0; v_mbcnt_hi_u32_b32 v1, 1, v1",
         [](uint32_t l) { return 0U + (l > 0) + (l > 2) + (l > 32); }},
        {"gfx942",
         "v_mov_b32 v2, 1; s_nop 1; v_mfma_i32_4x4x4_16b_i8 v[20:23], v0, v2, 0 cbsz:1 abid:1; s_nop 4; v_mov_b32 v1, "
         "v20",
         [](uint32_t l) { return l / 8 * 8 + 4; }},
        {"gfx942",
         "v_mov_b32 v2, 1; s_nop 1; v_mfma_i32_4x4x4_16b_i8 v[20:23], v2, v0, 0 blgp:3; s_nop 4; v_mov_b32 v1, v20",
         [](uint32_t l) { return (l + 16) % 64; }},
        {"gfx950", "v_permlane32_swap_b32 v11, v1", [](uint32_t l) { return l < 32 ? 132 + l : 7; }},
        {"gfx950", "v_permlane16_swap_b32 v1, v11", [](uint32_t l) { return l & 16 ? 84 + l : 7; }},
        {"gfx1100", "v_mov_b32 v1, v0 row_xmask:9", [](uint32_t l) { return l ^ 9; }},
        {"gfx1100", "v_mov_b32 v1, v0 dpp8:[1,0,3,2,5,4,7,6]", [](uint32_t l) { return l ^ 1; }},
        {"gfx1100", "s_mov_b32 s12, 0x76543210; v_permlanex16_b32 v1, v0, s12, 0xfedcba98",
         [](uint32_t l) { return l ^ 16; }},
        {"gfx1100", "v_dual_mov_b32 v1, v10 :: v_dual_mov_b32 v10, v1; v_swap_b32 v1, v10", all(7)},
    });
}

TEST(Instructions, FollowTheFloatingPointMode) {
    check_results({
        {"gfx942", "v_mov_b32 v2, 1; v_add_f32 v1, v2, v2", all(2)},
        {"gfx942", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0; v_mov_b32 v2, 1; v_add_f32 v1, v2, v2", all(0)},
        {"gfx1100", "s_denorm_mode 13; v_mov_b32 v2, 0x800000; v_mul_f32 v1, 0.5, v2", all(0)},
        {"gfx1100", "s_denorm_mode 3; v_mov_b32 v2, 1; v_pk_add_f16 v1, v2, v2", all(0)},
        {"gfx1100", "s_round_mode 1; v_mov_b32 v2, 1; v_add_f32 v1, 1.0, v2", all(0x3f800001)},
        {"gfx1100", "s_round_mode 12; v_mov_b32 v2, 0x8001; v_pk_add_f16 v1, 1.0, v2", all(0x3bff)},
        {"gfx1100", "s_round_mode 4; v_mov_b32 v2, 1; v_pk_add_f16 v1, 4.0, v2", all(0x4401)},
        {"gfx906", "v_mov_b32 v2, 1; v_mad_f32 v1, v2, 1.0, v2", all(0)},
        {"gfx942", "v_mov_b32 v2, 4.0; v_mul_f32 v1, v2, 0.5 div:2; v_add_f32 v1, v1, v1 clamp", all(0x3f800000)},
        {"gfx942", "v_mov_b32 v2, 0x3f801fff; v_cvt_pkrtz_f16_f32 v1, v2, -v2", all(0xbc003c00)},
        {"gfx942", "v_sin_f32 v2, 0.5; v_cos_f32 v1, 0.5; s_nop 0; v_add_f32 v1, v1, v2", all(0xbf800000)},
        {"gfx942", "v_trig_preop_f64 v[2:3], 1.0, 0; v_mov_b32 v1, v3", all(0x3fe45f30)},
        // The smallest f16 times 1: gfx90a's matrix unit flushes it, and gfx942's does not.
        {"gfx90a",
         "v_mov_b32 v2, 1; v_mov_b32 v3, 0; v_mov_b32 v4, 0x3c00; v_mov_b32 v5, 0; s_nop 1;"
         "v_mfma_f32_4x4x4f16 v[20:23], v[2:3], v[4:5], 0; s_nop 4; v_mov_b32 v1, v20",
         all(0)},
        {"gfx942",
         "v_mov_b32 v2, 1; v_mov_b32 v3, 0; v_mov_b32 v4, 0x3c00; v_mov_b32 v5, 0; s_nop 1;"
         "v_mfma_f32_4x4x4f16 v[20:23], v[2:3], v[4:5], 0; s_nop 4; v_mov_b32 v1, v20",
         all(0x33800000)},
        {"gfx942",
         "v_mov_b32 v2, 0x3f801fff; v_mov_b32 v3, 0; s_nop 1;"
         "v_mfma_f32_16x16x8_xf32 v[20:23], v[2:3], v[2:3], 0; s_nop 7; v_mov_b32 v1, v20",
         all(0x40800000)},
    });
}

TEST(Instructions, IgnoreAndKeepTheProgramsFloatingPointMode) {
    std::fesetround(FE_UPWARD);
    check_results({{"gfx942", "v_mov_b32 v2, 1; v_add_f32 v1, 1.0, v2", all(0x3f800000)}});
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
}

TEST(Instructions, ConvertAndMultiplyNarrowTypes) {
    check_results({
        {"gfx942", "v_mov_b32 v2, 0x43700000; v_cvt_pk_fp8_f32 v1, 1.0, v2", all(0x7f40)},
        {"gfx942", "v_mov_b32 v2, 0x43800000; v_cvt_pk_fp8_f32 v1, v2, -2.0 op_sel:[0,0,1]", all(0xc8800007)},
        {"gfx950", "v_mov_b32 v2, 0x43e00000; v_cvt_pk_fp8_f32 v1, 1.0, v2", all(0x7e38)},
        {"gfx1201", "v_mov_b32 v2, 0x3f900000; v_cvt_pk_bf8_f32 v1, v2, 0x7f000000", all(0x7c3c)},
        {"gfx942", "v_mov_b32 v2, 0x4400; v_cvt_f32_bf8 v1, v2 src0_sel:BYTE_1", all(0x40000000)},
        {"gfx942", "v_mov_b32 v2, 0x48400000; v_cvt_pk_f32_fp8 v[2:3], v2 src0_sel:WORD_1; v_sub_f32 v1, v3, v2",
         all(0x3f800000)},
        {"gfx1201", "v_mov_b32 v2, 0x380000; v_cvt_f32_fp8 v1, v2 byte_sel:2", all(0x3f800000)},
        {"gfx1201", "v_mov_b32 v2, 0x38403840; v_dot4_f32_fp8_fp8 v1, v2, v2, -2.0", all(0x41000000)},
        {"gfx906", "v_mov_b32 v2, 0x40003c00; v_dot2_f32_f16 v1, v2, v2, -1.0", all(0x40800000)},
        {"gfx906", "v_mov_b32 v2, 0xff80027f; v_dot4_i32_i8 v1, v2, v2, v0", [](uint32_t l) { return 32518 + l; }},
        {"gfx950", "v_mov_b32 v2, 0xfffff000; v_ashr_pk_i8_i32 v1, 20, v2, 2", all(0x8005)},
        {"gfx1100", "v_mov_b32 v2, 0x123ff00; v_sat_pk_u8_i16 v1, v2", all(0xff00)},
        {"gfx906", "v_mov_b32 v2, 0xfff00000; v_cvt_pk_i16_i32 v1, v2, 9", all(0x98000)},
        {"gfx906", "v_mov_b32 v2, -1; v_dot8_u32_u4 v1, v2, v2, -9 clamp", all(UINT32_MAX)},
        {"gfx1030", "v_mov_b32 v2, 0xff02; v_dot4c_i32_i8 v1, v2, v2", all(12)},
        {"gfx1100", "v_mov_b32 v2, 0xff; v_dot4_i32_iu8 v1, v2, v2, 0 neg_lo:[1,0,0]", all(-255U)},
        {"gfx1100", "v_mov_b32 v2, 0x40003f80; v_dot2_f32_bf16 v1, v2, v2, -1.0", all(0x40800000)},
        {"gfx900", "v_mov_b32 v2, 0x40003c00; v_mad_mix_f32 v1, v2, v2, 2.0 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
         all(0x40800000)},
        {"gfx900",
         "v_mov_b32 v2, 0x8000; v_mov_b32_sdwa v1, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1",
         all(0xff800007)},
        {"gfx90a", "v_pk_mov_b32 v[2:3], v[10:11], v[0:1] op_sel:[1,0]; v_sub_u32 v1, v2, v3", all(100)},
    });
}

// v[12:15] holds 32 ones as FP4, and v2 the scales 1, 2, 4 and 2^127.
#define FP4_ONES ".irp n, 12,13,14,15; v_mov_b32 v\\n, 0x22222222; .endr; v_mov_b32 v2, 0xfe81807f; s_nop 1;"
#define SCALED_FP4(scales)                                                                                             \
    "v_mfma_scale_f32_16x16x128_f8f6f4 v[20:23], v[12:15], v[12:15], 0, " scales " cbsz:4 blgp:4;"
// LLVM 22 assembles only VGPRs as scales. This is SCALED_FP4 with op_sel:[0,1], and the two scales' operand codes.
#define ENCODED_FP4(a, b) ".long 0xd3ac1000, " #a " | " #b " << 9, 0xd3ad0c14, 0x8202190c;"
#define FIRST_SUM "s_nop 7; v_mov_b32 v1, v20"

TEST(Instructions, TakeScalesFromConstantsAndSaturate) {
    check_results({
        {"gfx950", FP4_ONES ENCODED_FP4(246, 258) FIRST_SUM, all(0x44800000)}, // 128 * 4.0 * 2
        {"gfx950", FP4_ONES ENCODED_FP4(241, 246) FIRST_SUM, all(0x43800000)}, // 128 * |-0.5| * 4.0
        {"gfx950", FP4_ONES ENCODED_FP4(242, 133) FIRST_SUM, all(0x03800000)}, // the integer 5 is 2^-127
        {"gfx950", FP4_ONES SCALED_FP4("v2, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]") FIRST_SUM, all(0x7f800000)},
        {"gfx950",
         "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1;" FP4_ONES SCALED_FP4(
             "v2, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]") FIRST_SUM,
         all(0x7f7fffff)},
        {"gfx950", "v_mov_b32 v2, 0x41400000; v_cvt_scalef32_pk_fp4_f32 v1, -v2, 1.0, 2.0 op_sel:[0,0,1,0]",
         all(0x1f07)},
        {"gfx950", "v_cvt_scalef32_pk_f32_fp4 v[2:3], v1, 4.0; v_add_f32 v1, v2, v3", all(0x41c00000)},
    });
}

TEST(Instructions, ReachMemory) {
    check_results({
        {"gfx942", "s_movk_i32 s10, 40; buffer_load_dword v1, v10, s[8:11], 8 offen offset:4",
         [](uint32_t l) { return l < 7 ? 1003 + l : 0; }},
        {"gfx1100",
         "s_movk_i32 s10, 40; buffer_load_b64 v[1:2], v10, s[8:11], 0 offen; s_waitcnt 0; v_add_nc_u32 v1, v1, v2",
         [](uint32_t l) { return l < 9    ? 2001 + 2 * l
                                 : l == 9 ? 1009
                                          : 0; }},
        {"gfx942",
         "s_movk_i32 s10, 4; buffer_store_dwordx2 v[10:11], v10, s[8:11], 0 offen; global_load_dword v1, v10, s[4:5]",
         [](uint32_t l) { return l ? 1000 + l : 0; }},
        {"gfx942", "global_load_short_d16_hi v1, v10, s[4:5]", [](uint32_t l) { return (1000 + l) << 16; }},
        {"gfx1030", "global_load_short_d16_hi v1, v10, s[4:5]", [](uint32_t l) { return (1000 + l) << 16 | 7; }},
        {"gfx942",
         "s_add_u32 s12, s4, 16; s_addc_u32 s13, s5, 0; s_load_dword s14, s[12:13], -8; s_waitcnt 0; v_mov_b32 v1, s14",
         all(1002)},
        {"gfx950",
         "v_lshlrev_b32 v2, 1, v0; ds_write_b16 v2, v0; v_and_b32 v2, 15, v0; v_lshlrev_b32 v2, 3, v2;"
         "ds_read_b64_tr_b16 v[2:3], v2; s_waitcnt 0; v_mov_b32 v1, v3",
         [](uint32_t l) { return (32 + l % 16) | (48 + l % 16) << 16; }},
        {"gfx1201", "s_load_i8 s12, s[4:5], 4; s_wait_kmcnt 0; v_mov_b32 v1, s12", all(0xffffffe9)},
        {"gfx942", "v_mov_b32 v2, 0; global_atomic_add v1, v2, v1, s[4:5] sc0",
         [](uint32_t l) { return 1000 + 7 * l; }},
        {"gfx1201",
         "v_mov_b32 v2, 1003; global_atomic_cmpswap_b32 v10, v[1:2], s[4:5]; global_load_b32 v1, v10, s[4:5]",
         [](uint32_t l) { return l == 3 ? 7 : 1000 + l; }},
        {"gfx942", "ds_write_b32 v10, v0; ds_cmpst_b32 v10, v1, v11; ds_read_b32 v1, v10",
         [](uint32_t l) { return l == 7 ? 107 : l; }},
        {"gfx1100", "ds_store_b32 v10, v0; ds_cmpstore_b32 v10, v11, v1; ds_load_b32 v1, v10",
         [](uint32_t l) { return l == 7 ? 107 : l; }},
        {"gfx942",
         "ds_write2st64_b32 v10, v0, v11 offset0:1 offset1:3; ds_read2_b32 v[2:3], v10 offset0:64 offset1:192;"
         "s_waitcnt 0; v_sub_u32 v1, v3, v2",
         all(100)},
        {"gfx942",
         "s_mov_b64 s[12:13], src_shared_base; v_mov_b32 v2, v10; v_mov_b32 v3, s13; flat_store_dword v[2:3], v11;"
         "ds_read_b32 v1, v10",
         [](uint32_t l) { return 100 + l; }},
        {"gfx942",
         "s_movk_i32 m0, 256; s_nop 0; buffer_load_dword v10, s[8:11], 0 offen offset:8 lds; s_waitcnt vmcnt(0);"
         "ds_read_b32 v1, v10 offset:264",
         [](uint32_t l) { return 1002 + l; }},
        {"gfx950",
         "s_mov_b32 m0, 0; v_lshlrev_b32 v2, 4, v0; global_load_lds_dwordx4 v2, s[4:5]; s_waitcnt vmcnt(0);"
         "ds_read_b32 v1, v10 offset:512",
         [](uint32_t l) { return 1128 + l; }},
    });
}

// The part of a snippet in braces is what makes it right. Two waves run it, on the memory of `Result`.
struct Mistake {
    const char *arch, *code;
    sim_finding_kind kind;
    int32_t lane;
};

void check_mistakes(const std::vector<Mistake> &rows) {
    for (bool is_mended : {false, true}) {
        auto text_of = [is_mended](const Mistake &row) {
            std::string code = row.code;
            size_t open = code.find('{'), close = code.find('}');
            return set_up(row.arch) +
                   code.replace(open, close + 1 - open, is_mended ? code.substr(open + 1, close - open - 1) : "");
        };
        for_each_row(rows, text_of, [is_mended](Device &device, const std::string &name, const Mistake &row) {
            std::vector<uint32_t> memory(256);
            sim_run_status status = device.run(name, 1, 2 * device.arch->wave_size, {device.share(memory)});
            std::vector<Finding> found = device.findings;
            std::string text = device.take_findings();
            ASSERT_EQ(found.empty(), is_mended) << text;
            bool is_fatal = row.kind == SIM_OUT_OF_BOUNDS || row.kind >= SIM_UNKNOWN_INSTRUCTION;
            EXPECT_EQ(status, is_fatal && !is_mended ? SIM_FAULTED : SIM_RAN);
            EXPECT_TRUE(is_mended || (found[0].kind == row.kind && found[0].lane == row.lane)) << text << found[0].lane;
        });
    }
}

TEST(Checks, FindAccessesOutOfBounds) {
    check_mistakes({
        {"gfx942", "{v_min_u32 v10, 20, v10}; global_load_dword v1, v10, s[4:5] offset:997", SIM_OUT_OF_BOUNDS, 6},
        {"gfx942", "{v_or_b32 v10, 1, v10}; global_store_byte v10, v0, s[4:5] offset:-1", SIM_OUT_OF_BOUNDS, 0},
        {"gfx1100", "s_mov_b32 s10, 2048; {s_mov_b32 s10, 1024}; buffer_load_b32 v1, v10, s[8:11], 0 offen offset:1000",
         SIM_OUT_OF_BOUNDS, 6},
        {"gfx942", "{s_sub_u32 s4, s4, 4}; s_load_dwordx2 s[12:13], s[4:5], 1020", SIM_OUT_OF_BOUNDS, -1},
        {"gfx942", "{v_add_u32 v10, 2, v10}; global_atomic_add v10, v0, s[4:5] offset:2", SIM_OUT_OF_BOUNDS, 0},
        {"gfx942", "{s_endpgm}; s_setpc_b64 s[4:5]", SIM_OUT_OF_BOUNDS, -1},
    });
}

TEST(Checks, FindMissingWaits) {
    check_mistakes({
        {"gfx942",
         "global_load_dword v1, v10, s[4:5]; global_store_dword v10, v0, s[4:5]; s_waitcnt vmcnt(2); {s_waitcnt "
         "vmcnt(1)};"
         "v_mov_b32 v2, v1",
         SIM_MISSING_WAIT, 0},
        {"gfx1030",
         "global_load_dword v1, v10, s[4:5]; global_store_dword v10, v0, s[4:5]; s_waitcnt vmcnt(1); {s_waitcnt "
         "vmcnt(0)};"
         "v_mov_b32 v1, 0",
         SIM_MISSING_WAIT, 0},
        {"gfx942",
         "s_load_dword s12, s[4:5], 0; s_load_dword s13, s[4:5], 0; s_waitcnt lgkmcnt(1); {s_waitcnt lgkmcnt(0)};"
         "s_mov_b32 s14, s12",
         SIM_MISSING_WAIT, -1},
        {"gfx942",
         "ds_read_b32 v1, v10; s_load_dword s13, s[4:5], 0; s_waitcnt lgkmcnt(1); {s_waitcnt lgkmcnt(0)}; v_mov_b32 "
         "v2, v1",
         SIM_MISSING_WAIT, 0},
        {"gfx942",
         "v_mov_b32 v2, s4; v_mov_b32 v3, s5; ds_read_b32 v1, v10; flat_load_dword v4, v[2:3]; s_waitcnt lgkmcnt(1);"
         "{s_waitcnt lgkmcnt(0)}; v_mov_b32 v2, v1",
         SIM_MISSING_WAIT, 0},
        {"gfx1030",
         "v_mov_b32 v2, s4; v_mov_b32 v3, s5; ds_read_b32 v1, v10; flat_load_dword v4, v[2:3];"
         "{s_waitcnt lgkmcnt(1)}; v_mov_b32 v2, v1",
         SIM_MISSING_WAIT, 0},
        {"gfx1201",
         "ds_load_b32 v1, v10; s_wait_loadcnt 0; s_wait_kmcnt 0; {s_wait_loadcnt_dscnt 0x100}; v_mov_b32 v2, v1",
         SIM_MISSING_WAIT, 0},
        {"gfx1201", "global_load_b32 v1, v10, s[4:5]; {s_wait_loadcnt 0}; global_load_b32 v1, v10, s[4:5]",
         SIM_MISSING_WAIT, 0},
        {"gfx942",
         "v_lshrrev_b32 v2, 6, v0; v_lshlrev_b32 v2, 8, v2; s_nop 0; v_readfirstlane_b32 s12, v2; s_mov_b32 m0, s12; "
         "s_nop 0;"
         "global_load_lds_dword v10, s[4:5]; {s_waitcnt vmcnt(0)}; ds_read_b32 v1, v10",
         SIM_MISSING_WAIT, 0},
    });
}

TEST(Checks, FindHazardsAcrossBranchesAndErrata) {
    check_mistakes({
        {"gfx942",
         "s_mov_b32 s12, 2; 1: v_mov_b32 v1, v2 row_mirror; s_sub_u32 s12, s12, 1; s_cmp_lg_u32 s12, 0; v_mov_b32 v2, "
         "v0;"
         "{s_nop 0}; s_cbranch_scc1 1b",
         SIM_HAZARD, -1},
        {"gfx90a",
         "v_mov_b32 v2, 0; v_mfma_f64_4x4x4f64 v[20:21], v[10:11], v[10:11], 0; {s_nop 0}; global_load_dword v1, v2, "
         "s[4:5]",
         SIM_HAZARD, -1},
        {"gfx908", "v_mov_b32 v2, 0; v_accvgpr_write_b32 a0, 0; {s_nop 0}; global_load_dword v1, v2, s[4:5]",
         SIM_HAZARD, -1},
        {"gfx942", "global_load_dword v1, v10, s[4:5]; {s_nop 0}; global_load_dword v10, v0, s[4:5]", SIM_HAZARD, -1},
        {"gfx1201", "v_mov_b32 v1, s12; v_cmp_eq_u32 s12, 0, v0; {s_cmp_eq_u32 s4, 0}; v_cndmask_b32 v2, 0, 1, s12",
         SIM_HAZARD, -1},
        {"gfx1010", "ds_read_b32 v1, v10; s_branch 1f; 1: {s_waitcnt_vscnt null, 0}; global_load_dword v2, v10, s[4:5]",
         SIM_HAZARD, -1},
    });
}

TEST(Checks, FollowScaledProductsAndConversions) {
    check_mistakes({
        {"gfx950", FP4_ONES SCALED_FP4("v2, v2") "s_nop 6; {s_nop 0}; v_mov_b32 v1, v20", SIM_HAZARD, -1},
        {"gfx950", FP4_ONES "v_mov_b32 v3, 0; s_nop 0; {s_nop 0};" SCALED_FP4("v2, v3"), SIM_HAZARD, -1},
        {"gfx950", "v_cvt_scalef32_pk_fp8_f32 v1, v0, v0, 1.0 op_sel:[0,0,0,1]; {s_nop 0}; v_mov_b32 v2, v1",
         SIM_HAZARD, -1},
        {"gfx950", FP4_ONES "global_load_ubyte v3, v10, s[4:5]; {s_waitcnt vmcnt(0)};" SCALED_FP4("v3, v2"),
         SIM_MISSING_WAIT, 0},
        // Only the chosen byte of a scale's register counts.
        {"gfx950",
         "v_lshlrev_b32 v3, 8, v3; {v_lshlrev_b32 v3, 8, v3};" FP4_ONES SCALED_FP4(
             "v2, v3 op_sel:[0,1,0] op_sel_hi:[0,0,0]") FIRST_SUM "; global_store_dword v10, v1, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx950",
         "v_cvt_scalef32_pk_fp4_f32 v2, v0, v0, 1.0; {v_cvt_scalef32_pk_fp4_f32 v2, v0, v0, 1.0 op_sel:[0,0,1,0]};"
         "global_store_short v10, v2, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx950", "{s_endpgm};" ENCODED_FP4(4, 258), SIM_UNKNOWN_INSTRUCTION, -1}, // an SGPR
        {"gfx950", "{s_endpgm}; v_mfma_ld_scale_b32 v0, v0", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx950", "{s_endpgm}; v_mfma_f32_16x16x128_f8f6f4 v[20:23], v[0:7], v[0:7], 0 cbsz:5",
         SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx950", "{s_endpgm}; v_cvt_scalef32_pk_f16_fp4 v1, v0, v0", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx950", "{s_endpgm}; v_cvt_scalef32_pk_fp8_bf16 v1, v0, v0", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx950", "{s_endpgm}; v_cvt_scalef32_sr_pk_fp4_f32 v1, v[2:3], v0, v0", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx950", "{s_endpgm}; v_cvt_scalef32_pk32_f32_fp6 v[32:63], v[2:7], v0", SIM_UNKNOWN_INSTRUCTION, -1},
    });
}

TEST(Checks, FindLdsRaces) {
    check_mistakes({
        {"gfx942",
         "v_xor_b32 v2, 256, v10; ds_write_b32 v10, v0; s_waitcnt lgkmcnt(0); {s_barrier}; ds_read_b32 v1, v2; "
         "s_waitcnt 0; s_barrier",
         SIM_LDS_RACE, 0},
        {"gfx942",
         "v_xor_b32 v2, 256, v10; ds_write_b32 v10, v0; {s_waitcnt lgkmcnt(0)}; s_barrier; ds_read_b32 v1, v2",
         SIM_LDS_RACE, 0},
        {"gfx942",
         "v_xor_b32 v2, 256, v10; ds_read_b32 v1, v2; {s_waitcnt lgkmcnt(0)}; s_barrier; ds_write_b32 v10, v0",
         SIM_LDS_RACE, 0},
        {"gfx1100", "v_and_b32 v2, 124, v10; {v_lshrrev_b32 v3, 5, v0; v_or_b32 v2, v2, v3}; ds_store_b8 v2, v0",
         SIM_LDS_RACE, 0},
        {"gfx1201",
         "v_xor_b32 v2, 128, v10; ds_store_b32 v10, v0; s_wait_dscnt 0; s_barrier_signal -1; {s_barrier_wait -1}; "
         "ds_load_b32 v1, v2",
         SIM_LDS_RACE, 0},
        {"gfx1201",
         "v_xor_b32 v2, 128, v10; ds_store_b32 v10, v0; {s_wait_dscnt 0}; s_barrier_signal -1; s_wait_dscnt 0; "
         "s_barrier_wait -1;"
         "ds_load_b32 v1, v2",
         SIM_LDS_RACE, 0},
        {"gfx942", "v_mov_b32 v2, 0; ds_write_b32 v10, v2; s_waitcnt 0; {s_barrier}; ds_add_u32 v2, v0", SIM_LDS_RACE,
         0},
    });
}

// Each wave reads a word, and then overwrites it. In step, both read before either writes.
TEST(Waves, KeepPaceInLockstep) {
    Device device(
        "gfx942",
        assemble("gfx942",
                 {"v_mov_b32 v2, 0; v_lshlrev_b32 v10, 2, v0; global_load_dword v1, v2, s[4:5]; s_waitcnt 0;"
                  "global_store_dword v10, v1, s[4:5] offset:4; v_mov_b32 v3, 2; global_store_dword v2, v3, s[4:5]"}));
    for (bool is_lockstep : {false, true}) {
        std::vector<uint32_t> words(129, 1);
        device.allocations.clear();
        const std::vector<uint64_t> arguments = {device.share(words)};
        sim_launch shape = Device::launch(1, 128, arguments);
        shape.is_lockstep = is_lockstep;
        ASSERT_EQ(sim_run(device.kernel(kernel_name(0)), &shape, &device.host, &device.error), SIM_RAN);
        EXPECT_EQ(words.back(), is_lockstep ? 1U : 2U);
    }
}

TEST(Checks, FindGarbage) {
    check_mistakes({
        {"gfx942", "{v_mov_b32 v2, 0}; v_mul_f32 v1, 0, v2; global_store_dword v10, v1, s[4:5]", SIM_GARBAGE, 0},
        {"gfx942",
         "v_cmp_gt_u32 vcc, 5, v0; s_nop 1; v_cndmask_b32 v1, v2, v0, vcc; {s_mov_b64 exec, vcc}; global_store_dword "
         "v10, v1, s[4:5]",
         SIM_GARBAGE, 5},
        {"gfx1030", "v_add_nc_u16 v2, v0, v0; {v_and_b32 v2, 0xffff, v2}; global_store_dword v10, v2, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx942",
         "ds_write_b16 v10, v0; ds_read_b32 v1, v10; s_waitcnt 0; {v_lshlrev_b32 v1, 16, v1}; global_store_dword v10, "
         "v1, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx942",
         "{scratch_store_dword off, v0, off}; scratch_load_dword v1, off, off; s_waitcnt 0; global_store_dword v10, "
         "v1, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx942", "{v_xor_b32 v2, v2, v2}; ds_read_b32 v1, v2 offset:0; s_endpgm", SIM_GARBAGE, 0},
        {"gfx942", "{s_mov_b32 s20, 0}; s_cmp_eq_u32 s20, 5; s_cbranch_scc1 1f; 1:", SIM_GARBAGE, -1},
        {"gfx1100", "{v_mov_b32 v2, 0}; v_cmpx_eq_u32 5, v2", SIM_GARBAGE, 0},
        {"gfx942",
         "v_mov_b32 v2, 0; {v_mov_b32 v3, 0}; s_nop 1; v_mfma_f32_16x16x4f32 v[20:23], v2, v3, 0; s_nop 9;"
         "global_store_dword v10, v20, s[4:5]",
         SIM_GARBAGE, 0},
        {"gfx1100",
         "{v_and_b32 v10, 60, v10}; v_mov_b32 v11, 0; v_wmma_i32_16x16x16_iu4 v[20:27], v[10:11], v[10:11], 0",
         SIM_GARBAGE, 16},
    });
}

TEST(Checks, FindWhatTheDescriptorDoesNotGrant) {
    check_mistakes({
        {"gfx942", "v_mov_b32 v127, 0; {s_endpgm}; v_mov_b32 v128, 0", SIM_BEYOND_DESCRIPTOR, -1},
        {"gfx90a", "v_accvgpr_write_b32 a127, 0; {s_endpgm}; v_accvgpr_write_b32 a128, 0", SIM_BEYOND_DESCRIPTOR, -1},
        {"gfx906", "{s_endpgm}; s_mov_b32 s48, 0", SIM_BEYOND_DESCRIPTOR, -1},
        {"gfx1100", "{v_mov_b32 v10, 0}; ds_load_b32 v1, v10 offset:1017", SIM_BEYOND_DESCRIPTOR, 1},
        {"gfx1100", "{v_mov_b32 v10, 0}; scratch_store_b32 v10, v0, off", SIM_BEYOND_DESCRIPTOR, 4},
    });
}

TEST(Checks, StopAtTrapsAndUnknownInstructions) {
    check_mistakes({
        {"gfx942", "{s_endpgm}; v_cubeid_f32 v1, v0, v0, v0", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx942", "{s_endpgm}; .long 0xffffffff", SIM_UNKNOWN_INSTRUCTION, -1},
        {"gfx942", "{s_endpgm}; s_trap 2", SIM_TRAP, -1},
        {"gfx1201", "1: {s_endpgm}; s_branch 1b", SIM_TRAP, -1},
    });
}

TEST(Loader, NamesWhatIsWrongWithACodeObject) {
    std::string code = assemble("gfx942", {""});
    sim_module *module = nullptr;
    sim_error error;
    EXPECT_EQ(sim_module_load(sim_arch_named("GFX90A:xnack-"), code.data(), code.size(), &module, &error),
              SIM_WRONG_TARGET);
    EXPECT_STREQ(error.text, "the code object is for gfx942, and the device is gfx90a");
    for (size_t size = 1; size < code.size(); size += 7) {
        std::vector<char> start(code.begin(), code.begin() + static_cast<ptrdiff_t>(size));
        ASSERT_EQ(sim_module_load(sim_arch_named("gfx942"), start.data(), size, &module, &error),
                  SIM_NOT_A_CODE_OBJECT);
    }
}

TEST(Loader, SurvivesAnyDamagedByte) {
    const std::string code = assemble("gfx942", {"v_mov_b32 v1, 0; global_store_dword v1, v0, s[4:5]"});
    int ran = 0, refused = 0;
    for (size_t at = 0; at < code.size(); at++) {
        std::string damaged = code;
        damaged[at] = static_cast<char>(damaged[at] ^ 0x91);
        try {
            Device device("gfx942", damaged);
            std::vector<uint32_t> memory(1);
            ran += device.run("k0", 1, 64, {device.share(memory)}) == SIM_RAN;
        } catch (const std::runtime_error &) {
            refused++;
        }
    }
    EXPECT_GT(ran, 0);
    EXPECT_GT(refused, 0);
}

TEST(Launches, AreRefusedPastTheHardwaresLimits) {
    Device device("gfx942", assemble("gfx942", {""}));
    EXPECT_EQ(device.run("k0", 1, 512, {0}), SIM_RAN);
    EXPECT_EQ(device.run("k0", 1, 576, {0}), SIM_REFUSED);
    EXPECT_STREQ(device.error.text, "9 waves of k0, with 256 VGPRs each, do not fit one compute unit");
    EXPECT_EQ(device.run("k0", 0, 64, {0}), SIM_REFUSED);
    sim_launch launch = Device::launch(1, 64, {});
    launch.dynamic_lds_bytes = 65536 - 1024;
    EXPECT_TRUE(sim_launch_fits(device.kernel("k0"), &launch, &device.error));
    launch.dynamic_lds_bytes++;
    EXPECT_FALSE(sim_launch_fits(device.kernel("k0"), &launch, &device.error));
}

sim_profile model(const std::string &arch, const std::string &start, const std::string &body) {
    Device device(arch, assemble(arch, {start + "; s_movk_i32 s12, 200; 1: .rept 32;" + body +
                                        "; .endr; s_sub_u32 s12, s12, 1; s_cmp_lg_u32 s12, 0; s_cbranch_scc1 1b"}));
    std::vector<uint32_t> memory(256, 5);
    std::vector<uint64_t> arguments = {device.share(memory)};
    sim_launch launch = Device::launch(device.arch->compute_units * 64, 256, arguments);
    sim_profile profile;
    EXPECT_EQ(sim_estimate(device.kernel("k0"), &launch, &device.host, true, &profile, &device.error), SIM_RAN);
    EXPECT_EQ(device.take_findings(), "");
    EXPECT_EQ(memory, std::vector<uint32_t>(256, 5));
    return profile;
}

TEST(Model, ReachesEachProductsPublishedPeakAtTheSustainedClock) {
    const std::string zeros =
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; v_mov_b32 v\\n, 0; .endr; global_store_dword v0, v1, s[4:5]";
    const struct {
        const char *arch, *body;
        double teraflops;
    } peaks[] = {
        {"gfx90a", "v_mfma_f32_32x32x2f32 v[16:31], v0, v1, v[0:15]", 45.3},
        {"gfx942", "v_mfma_f32_16x16x16_bf16 v[4:7], v[0:1], v[2:3], v[4:7]", 1307.4},
        {"gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 v[12:15], v[0:3], v[0:7], v[12:15], v8, v9 cbsz:4", 5033.2},
        {"gfx950", "v_mfma_scale_f32_32x32x64_f8f6f4 v[16:31], v[0:5], v[0:3], 0, v8, v9 cbsz:2 blgp:4", 10066.3},
        {"gfx906", "v_fma_f64 v[2:3], v[0:1], v[0:1], v[2:3]", 6.6},
        {"gfx1100", "v_dual_fmac_f32 v4, v0, v1 :: v_dual_fmac_f32 v5, v2, v3", 61.4},
        {"gfx1100", "v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], v[8:15]", 122.8}};
    for (const auto &peak : peaks) {
        if (!is_built(peak.arch)) {
            continue;
        }
        sim_profile profile = model(peak.arch, zeros, peak.body);
        EXPECT_NEAR(profile.flops / profile.seconds / 1e12 / peak.teraflops, 0.9, 0.02) << peak.body;
    }
}

TEST(Model, CountsBankConflicts) {
    sim_profile spread = model("gfx90a", "v_and_b32 v2, 31, v0; v_lshlrev_b32 v2, 2, v2", "ds_read_b32 v1, v2");
    sim_profile strided = model("gfx90a", "v_and_b32 v2, 31, v0; v_lshlrev_b32 v2, 4, v2", "ds_read_b32 v1, v2");
    EXPECT_EQ(spread.lds_conflict_share, 0);
    EXPECT_EQ(strided.lds_conflict_share, 0.75);
    EXPECT_NEAR(strided.seconds / spread.seconds, 4, 0.2);
    EXPECT_GT(strided.stalls[SIM_STALL_LDS], 0.8);
    for (const char *arch : {"gfx942", "gfx950", "gfx1100"}) {
        const char *start = "v_and_b32 v2, 63, v0; v_lshlrev_b32 v2, 4, v2";
        EXPECT_TRUE(!is_built(arch) || model(arch, start, "ds_read_b128 v[4:7], v2").lds_conflict_share == 0) << arch;
    }
}

} // namespace
