// Holds the hazard check against LLVM. llc pads every pair or triple of a list of instructions. The simulator must
// accept the padded code, and report it with one wait state less, or on RDNA with no padding.
#include "assembly.h"

#include <fnmatch.h>

namespace {

using Lines = std::vector<std::string>;

std::string registers(const std::string &file, int first, int count) {
    std::string text = "$";
    for (int i = first; i < first + count; i++) {
        text += file + "gpr" + std::to_string(i) + (i + 1 < first + count ? "_" : "");
    }
    return text;
}

std::string v(int first, int count = 1) {
    return registers("v", first, count);
}

struct Mfma {
    const char *name;
    int inputs, outputs; // registers
    sim_family first, last;
};

// One of each kind and number of passes.
constexpr Mfma mfmas[] = {
    {"F32_4X4X1F32", 1, 4, SIM_GFX908, SIM_GFX950},
    {"F32_16X16X4F32", 1, 4, SIM_GFX908, SIM_GFX950},
    {"F32_32X32X2F32", 1, 16, SIM_GFX908, SIM_GFX950},
    {"F32_4X4X4F16", 2, 4, SIM_GFX908, SIM_GFX950},
    {"F32_16X16X16F16", 2, 4, SIM_GFX908, SIM_GFX950},
    {"F32_32X32X8F16", 2, 16, SIM_GFX908, SIM_GFX950},
    {"F32_32X32X4F16", 2, 32, SIM_GFX908, SIM_GFX950},
    {"I32_16X16X16I8", 1, 4, SIM_GFX908, SIM_GFX90A},
    {"F32_32X32X8BF16_1K", 2, 16, SIM_GFX90A, SIM_GFX950},
    {"F64_4X4X4F64", 2, 2, SIM_GFX90A, SIM_GFX950},
    {"F64_16X16X4F64", 2, 8, SIM_GFX90A, SIM_GFX950},
    {"I32_16X16X32I8", 2, 4, SIM_GFX942, SIM_GFX950},
    {"F32_32X32X16_FP8_FP8", 2, 16, SIM_GFX942, SIM_GFX950},
    {"F32_16X16X8XF32", 2, 4, SIM_GFX942, SIM_GFX942},
    {"F32_16X16X32_F16", 4, 4, SIM_GFX950, SIM_GFX950},
    {"F32_32X32X16_BF16", 4, 16, SIM_GFX950, SIM_GFX950},
    {"I32_16X16X64_I8", 4, 4, SIM_GFX950, SIM_GFX950},
    {"F32_16X16X128_F8F6F4_f8_f8", 8, 4, SIM_GFX950, SIM_GFX950},
};

// Each writes, reads or accumulates into the registers from 0, so that any two meet.
void add_mfmas(sim_family family, Lines &list) {
    std::string file = family == SIM_GFX908 ? "a" : "v";
    for (const Mfma &mfma : mfmas) {
        if (family < mfma.first || family > mfma.last) {
            continue;
        }
        auto add = [&](int result, const std::string &input, int sum) {
            list.push_back(registers(file, result, mfma.outputs) + " = V_MFMA_" + mfma.name +
                           (file == "a" ? "_e64 " : "_vgprcd_e64 ") + input + ", " + v(112, mfma.inputs) + ", " +
                           registers(file, sum, mfma.outputs) + (mfma.inputs == 8 ? ", 0, 0" : ", 0, 0, 0") +
                           ", implicit $mode, implicit $exec");
        };
        add(0, v(120, mfma.inputs), 0);
        add(64, v(120, mfma.inputs), 0);
        add(64, registers(file, 0, mfma.inputs), 64);
    }
}

// F8F6F4 products, whose passes depend on both formats, with the scales in and apart from the registers that meet.
void add_scaled(Lines &list) {
    const std::string mode = ", implicit $mode, implicit $exec";
    const std::string small = " = V_MFMA_SCALE_F32_16X16X128_F8F6F4_", large = " = V_MFMA_SCALE_F32_32X32X64_F8F6F4_";
    auto add = [&](const std::string &sum, const std::string &name, int a, int b, const std::string &rest) {
        list.push_back(sum + name + "_vgprcd_e64 " + v(120, a) + ", " + v(112, b) + ", " + sum + ", " + rest + mode);
    };
    add(v(0, 4), " = V_MFMA_F32_16X16X128_F8F6F4_f6_f4", 6, 4, "2, 4");
    add(v(0, 4), small + "f4_f4", 4, 4, "4, 4, $vgpr101, $vgpr102, 0, 0");
    add(v(0, 4), small + "f4_f8", 4, 8, "4, 1, $vgpr101, $vgpr102, 0, 0");
    add(v(0, 16), large + "f6_f6", 6, 6, "3, 2, $vgpr101, $vgpr102, 0, 0");
    add(v(0, 16), large + "f8_f6", 8, 6, "0, 3, $vgpr101, $vgpr102, 0, 0");
    add(v(64, 4), small + "f4_f4", 4, 4, "4, 4, $vgpr0, $vgpr102, 0, 0");
    add(v(64, 4), small + "f4_f4", 4, 4, "4, 4, $vgpr101, $vgpr0, 0, 0");
    // The sources' modifiers 8 and 4 are op_sel's bits, which move the result up in its register.
    list.push_back("$vgpr0 = V_CVT_SCALEF32_PK_FP8_F32_e64 8, $vgpr101, 0, $vgpr101, 0, $vgpr102, $vgpr0, 0" + mode);
    list.push_back("$vgpr0 = V_CVT_SCALEF32_PK_FP4_F32_e64 0, $vgpr101, 0, $vgpr101, 4, $vgpr102, $vgpr0, 0" + mode);
    list.push_back(v(100, 2) + " = V_CVT_SCALEF32_PK_F32_FP4_e64 0, $vgpr102, 0, $vgpr0, 0" + mode);
}

Lines gfx9_instructions(sim_family family) {
    const std::string exec = ", implicit $exec", mode = ", implicit $mode" + exec, buffer = registers("s", 8, 4);
    Lines list = {
        "$vgpr0 = V_MOV_B32_e32 1" + exec,
        "$vgpr120 = V_MOV_B32_e32 $vgpr0" + exec,
        "$vgpr100 = V_MOV_B32_e32 $sgpr8" + exec,
        "$vgpr0 = V_RCP_F32_e32 $vgpr0" + mode,
        "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr0, 273, 15, 15, 0" + exec,
        "$vgpr0 = V_MOV_B32_sdwa 0, $vgpr101, 0, 5, 0, 6" + exec,
        "$sgpr8 = V_READFIRSTLANE_B32 $vgpr0" + exec,
        "$sgpr20 = V_READLANE_B32 $vgpr101, $sgpr8",
        "$vgpr100 = V_WRITELANE_B32 1, $sgpr8, $vgpr100",
        "V_CMP_EQ_U32_e32 0, $vgpr101, implicit-def $vcc" + exec,
        "$sgpr22_sgpr23 = V_CMPX_EQ_U32_e64 0, $vgpr101, implicit-def $exec" + exec,
        "$vgpr100 = V_CNDMASK_B32_e32 0, $vgpr101, implicit $vcc" + exec,
        "$vgpr100 = V_DIV_FMAS_F32_e64 0, $vgpr101, 0, $vgpr101, 0, $vgpr101, 0, 0, implicit $vcc" + mode,
        v(100, 2) + " = V_FMA_F64_e64 0, " + v(102, 2) + ", 0, " + v(102, 2) + ", 0, " + v(102, 2) + ", 0, 0" + mode,
        "BUFFER_STORE_DWORDX4_OFFSET " + v(0, 4) + ", " + buffer + ", 0, 0, 0, 0" + exec,
        "BUFFER_STORE_DWORDX4_OFFSET " + v(0, 4) + ", " + buffer + ", $sgpr12, 0, 0, 0" + exec,
        "GLOBAL_STORE_DWORDX2 " + v(102, 2) + ", " + v(0, 2) + ", 0, 0" + exec,
        "$vgpr0 = DS_READ_B32_gfx9 $vgpr101, 0, 0" + exec,
        "DS_WRITE_B32_gfx9 $vgpr101, $vgpr0, 0, 0" + exec,
        "$m0 = S_MOV_B32 0",
        "$sgpr20 = S_MOVRELS_B32 $sgpr21, implicit $m0",
        "BUFFER_LOAD_DWORD_LDS_OFFSET " + registers("s", 16, 4) + ", 0, 0, 0, 0, implicit $m0" + exec,
        "S_SETREG_B32 $sgpr12, 1, implicit-def $mode, implicit $mode",
        "$sgpr20 = S_GETREG_B32 1, implicit $mode",
    };
    if (family >= SIM_GFX908) {
        list.push_back("$agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr0" + exec);
        list.push_back("$vgpr0 = V_ACCVGPR_READ_B32_e64 $agpr0" + exec);
        list.push_back("$vgpr0 = V_DOT4C_I32_I8_e32 $vgpr101, $vgpr102, $vgpr0" + exec);
        list.push_back("$vgpr100 = V_DOT4C_I32_I8_e32 $vgpr0, $vgpr102, $vgpr100" + exec);
        add_mfmas(family, list);
    }
    if (family == SIM_GFX950) {
        list.push_back("$vgpr0, $vgpr1 = V_PERMLANE32_SWAP_B32_e32 $vgpr0, $vgpr1" + exec);
        add_scaled(list);
    }
    return list;
}

Lines rdna_instructions(sim_family family) {
    const std::string exec = ", implicit $exec";
    Lines list = {
        "$vgpr1 = V_MOV_B32_e32 $sgpr5" + exec,
        "$vgpr2 = V_MOV_B32_e32 $vgpr0" + exec,
        "$vgpr0 = V_RCP_F32_e32 $vgpr3, implicit $mode" + exec,
        "$sgpr4 = V_READFIRSTLANE_B32 $vgpr3" + exec,
        "$sgpr4 = S_MOV_B32 $sgpr4",
        "$vgpr1 = V_ADDC_U32_e32 0, $vgpr3, implicit-def $vcc, implicit $vcc" + exec,
        "$vgpr1 = V_MOV_B32_e32 $sgpr4" + exec,
        "BUFFER_STORE_DWORD_OFFSET $vgpr3, " + registers("s", 8, 4) + ", $sgpr4, 0, 0, 0" + exec,
    };
    if (family <= SIM_GFX10_3) {
        list.push_back("V_CMPX_EQ_U32_nosdst_e32 0, $vgpr3, implicit-def $exec" + exec);
        list.push_back("$vgpr1 = V_PERMLANE16_B32_e64 0, $vgpr3, 0, $sgpr12, 0, $sgpr12, $vgpr1, 0" + exec);
        list.push_back("$sgpr20 = S_BUFFER_LOAD_DWORD_SGPR " + registers("s", 8, 4) + ", $sgpr4, 0");
        return list;
    }
    int inputs = family == SIM_GFX12 ? 4 : 8;
    for (auto [result, input] : {std::pair{32, 64}, std::pair{48, 32}}) {
        list.push_back(v(result, 8) + " = V_WMMA_F32_16X16X16_F16" + (inputs == 4 ? "_w32_twoaddr" : "_twoaddr_w32") +
                       " 8, " + v(input, inputs) + ", 8, " + v(72, inputs) + ", 8, " + v(result, 8) + ", 0, 0" + exec);
    }
    return list;
}

Lines sequences(const sim_arch *arch) {
    Lines list = arch->major == 9 ? gfx9_instructions(arch->family) : rdna_instructions(arch->family), result = {""};
    for (int length = 0; length < (arch->major == 9 ? 2 : 3); length++) {
        Lines longer;
        for (const std::string &start : result) {
            for (const std::string &line : list) {
                longer.push_back(start);
                longer.back().append("    ").append(line).append("\n");
            }
        }
        result = longer;
    }
    return result;
}

// Returns each sequence as assembly, from the given pass on.
Lines compile(const sim_arch *arch, const Lines &bodies, const std::string &pass) {
    std::ostringstream mir;
    mir << "--- |\n  define amdgpu_cs void @all() { ret void }\n...\n---\nname: all\nbody: |\n";
    for (size_t i = 0; i < bodies.size(); i++) {
        mir << "  bb." << i << ":\n" << bodies[i] << "    S_ENDPGM 0\n";
    }
    mir << "...\n";
    std::istringstream text(
        run_tool({llvm_tool("llc"), "-x=mir", "-mtriple=amdgcn--", "-asm-verbose=0", "-disable-verify",
                  "-amdgpu-enable-delay-alu=0", std::string("-mcpu=") + arch->name, "-start-before=" + pass},
                 mir.str()));
    Lines result = {""};
    for (std::string line; std::getline(text, line);) {
        if (line == "\ts_endpgm") {
            result.emplace_back();
        } else if (line.size() > 1 && line[0] == '\t' && line[1] != '.') {
            result.back() += line.substr(1) + ";";
        }
    }
    result.pop_back();
    return result;
}

// The last s_nop loses one wait state.
std::string weaken(std::string code) {
    size_t at = code.rfind("s_nop "), length = code.find(';', at) + 1 - at;
    int count = std::stoi(code.substr(at + std::strlen("s_nop ")));
    return code.replace(at, length, count ? "s_nop " + std::to_string(count - 1) + ";" : "");
}

std::vector<bool> find_hazards(const std::string &arch, Lines snippets) {
    // With no lane running and an empty buffer, no address matters.
    std::string start = sim_arch_named(arch.c_str())->major == 9 ? "s_mov_b64 exec, 0;" : "s_mov_b32 exec_lo, 0;";
    start += "s_mov_b64 s[8:9], 0; s_mov_b64 s[10:11], 0; s_mov_b64 s[16:17], 0; s_mov_b64 s[18:19], 0; s_mov_b32 m0, "
             "0; s_nop 0;";
    for (std::string &snippet : snippets) {
        snippet.insert(0, start);
    }
    Device device(arch, assemble(arch, snippets));
    std::vector<bool> found;
    for (size_t i = 0; i < snippets.size(); i++) {
        device.findings.clear();
        EXPECT_EQ(device.run(kernel_name(i), 1, 1, {0}), SIM_RAN) << device.take_findings();
        found.push_back(std::any_of(device.findings.begin(), device.findings.end(),
                                    [](const Finding &finding) { return finding.kind == SIM_HAZARD; }));
    }
    return found;
}

// LLVM pads these too, where the manuals ask for nothing. AMD's own kernels leave v_cmpx before a load unpadded.
bool is_needless(const std::string &padded) {
    static const char *const patterns[] = {"ds_read*_dpp*", "v_cmpx*buffer_*", "v_cmpx*global_*",
                                           "v_accvgpr_write*v_accvgpr_write*",
                                           "buffer_store*v_readfirstlane*sa_sdst*v_cmpx*"};
    return std::any_of(std::begin(patterns), std::end(patterns),
                       [&](const char *pattern) { return fnmatch(pattern, padded.c_str(), 0) == 0; });
}

class Hazards : public testing::TestWithParam<const char *> {};
INSTANTIATE_TEST_SUITE_P(Families, Hazards,
                         testing::Values("gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030",
                                         "gfx1100", "gfx1151", "gfx1201"),
                         [](const auto &test) { return test.param; });

TEST_P(Hazards, AreThoseThatLlvmPads) {
    const sim_arch *arch = sim_arch_named(GetParam());
    Lines bodies = sequences(arch);
    Lines padded = compile(arch, bodies, "post-RA-hazard-rec"), bare = compile(arch, bodies, "branch-relaxation");
    ASSERT_EQ(padded.size(), bodies.size());
    Lines snippets = padded;
    for (size_t i = 0; i < padded.size(); i++) {
        if (padded[i] != bare[i] && !is_needless(padded[i])) {
            snippets.push_back(arch->major == 9 ? weaken(padded[i]) : bare[i]);
        }
    }
    std::vector<bool> found = find_hazards(arch->name, snippets);
    for (size_t i = 0; i < snippets.size(); i++) {
        EXPECT_EQ(found[i], i >= padded.size()) << snippets[i];
    }
    EXPECT_EQ(snippets.size() == padded.size(), arch->family == SIM_GFX10_3);
    std::printf("%s: %zu sequences, %zu of them padded\n", arch->name, padded.size(), snippets.size() - padded.size());
}

} // namespace
