// Turns snippets of assembly into the kernels of one code object.
#ifndef SIM_TEST_ASSEMBLY_H
#define SIM_TEST_ASSEMBLY_H

#include "harness.h"

#include <cstdio>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

inline std::string llvm_tool(const std::string &name) {
    return SIM_TEST_LLVM "/" + name;
}

// Runs an LLVM tool on some text, and returns what it writes.
inline std::string run_tool(std::vector<std::string> command, const std::string &input) {
    std::string base = testing::TempDir() + "machine-test-" + std::to_string(getpid());
    std::string input_path = base + ".in", output_path = base + ".out";
    std::ofstream(input_path, std::ios::binary) << input;
    command.insert(command.end(), {input_path, "-o", output_path});
    std::vector<char *> words;
    words.reserve(command.size() + 1);
    for (std::string &word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) == 0) {
        waitpid(child, &status, 0);
    }
    std::string output = read_file(output_path);
    std::remove(input_path.c_str());
    std::remove(output_path.c_str());
    if (status != 0) {
        throw std::runtime_error(command[0] + " failed");
    }
    return output;
}

inline std::string kernel_name(size_t index) {
    return "k" + std::to_string(index);
}

// Kernel k<i> runs snippet i, whose lines may end with ';'. It starts with its first argument in s[4:5] and the
// work-item's number in v0. It has 1 KiB of LDS, 16 bytes of scratch where that needs no set-up, 128 VGPRs, as many
// AGPRs if there are any, and 32 SGPRs or more. Denormals are kept.
inline std::string assemble(const std::string &arch_name, const std::vector<std::string> &snippets) {
    const sim_arch *arch = sim_arch_named(arch_name.c_str());
    bool is_unified = arch->family >= SIM_GFX90A && arch->family <= SIM_GFX950;
    bool has_scratch = arch->major >= 11 || (is_unified && arch->family != SIM_GFX90A);
    std::ostringstream text, metadata;
    for (size_t i = 0; i < snippets.size(); i++) {
        std::string name = kernel_name(i), body = snippets[i];
        std::replace(body.begin(), body.end(), ';', '\n');
        text << ".text\n.globl " << name << "\n.p2align 8\n"
             << name << ":\ns_load_dwordx2 s[4:5], s[0:1], 0\n"
             << (arch->major == 12 ? "s_wait_kmcnt 0\n" : "s_waitcnt lgkmcnt(0)\n") << body
             << "\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel " << name
             << "\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_group_segment_fixed_size 1024\n"
             << ".amdhsa_float_denorm_mode_32 3\n.amdhsa_next_free_sgpr 32\n.amdhsa_next_free_vgpr "
             << (is_unified ? "256\n.amdhsa_accum_offset 128\n" : "128\n")
             << (arch->major >= 10 ? ".amdhsa_wavefront_size32 1\n" : "")
             << (has_scratch ? ".amdhsa_private_segment_fixed_size 16\n" : "") << ".end_amdhsa_kernel\n";
        metadata << "  - {.name: " << name << ", .symbol: " << name
                 << ".kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 1024, "
                    ".private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 32, .vgpr_count: 128, "
                    ".max_flat_workgroup_size: 1024}\n";
    }
    text << ".amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.kernels:\n"
         << metadata.str() << "...\n.end_amdgpu_metadata\n";
    std::string object = run_tool(
        {llvm_tool("llvm-mc"), "-triple=amdgcn-amd-amdhsa", "-mcpu=" + arch_name, "-filetype=obj"}, text.str());
    return run_tool({llvm_tool("ld.lld"), "-shared"}, object);
}

#endif
