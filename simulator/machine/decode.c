/* From bytes to an instruction: LLVM's disassembler gives text, and one of the units gives the text a meaning. */
#include "wave.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>

sim_operand sim_scalar_operand(uint32_t reg, uint32_t count) {
    return (sim_operand){.kind = OPERAND_SCALAR, .reg = (uint16_t)reg, .count = (uint8_t)count};
}

static bool is_register(const sim_operand *operand) {
    return operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_SCALAR;
}

void sim_note_read(sim_instruction *instruction, const sim_operand *operand, sim_role role, uint8_t halves) {
    if (is_register(operand) && instruction->read_count < COUNT_OF(instruction->reads)) {
        instruction->reads[instruction->read_count++] =
            (sim_range){operand->reg, operand->count, (uint8_t)role, halves};
    }
}

void sim_note_write(sim_instruction *instruction, const sim_operand *operand, uint8_t halves) {
    if (is_register(operand) && instruction->write_count < COUNT_OF(instruction->writes)) {
        instruction->writes[instruction->write_count++] = (sim_range){operand->reg, operand->count, ROLE_PLAIN, halves};
    }
}

bool sim_predicate_named(const char *name, uint32_t *predicate) {
    /* A name's place is the set of relations that it accepts. */
    static const char *const names[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                        "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
    name = strcmp(name, "ne") == 0 ? "lg" : strcmp(name, "t") == 0 ? "tru" : name;
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *predicate = i;
            return true;
        }
    }
    return false;
}

static void start_llvm(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
}

static LLVMDisasmContextRef disassembler(sim_module *module, uint32_t wave_size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    void **context = &module->disassemblers[wave_size == 64];
    if (!*context) {
        pthread_once(&once, start_llvm);
        char features[64];
        snprintf(features, sizeof features, "+wavefrontsize%u%s", wave_size,
                 module->arch->major >= 11 ? ",+real-true16" : "");
        *context = LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", module->arch->name, features, NULL, 0, NULL, NULL);
    }
    return *context;
}

void sim_close_disassemblers(sim_module *module) {
    for (size_t i = 0; i < COUNT_OF(module->disassemblers); i++) {
        if (module->disassemblers[i]) {
            LLVMDisasmDispose(module->disassemblers[i]);
        }
    }
}

/* LLVM 22 has stopped taking constants as an MFMA's scales, and remarks on each. The CDNA4 ISA allows them. */
static void accept_constant_scales(char *line) {
    static const char remark[] = "/*Invalid immediate*/";
    for (char *at = strstr(line, "v_mfma_scale_"); at && (at = strstr(at, remark));) {
        memmove(at, at + strlen(remark), strlen(at + strlen(remark)) + 1);
    }
}

static size_t disassemble(LLVMDisasmContextRef context, const sim_module *module, uint64_t offset, char *line,
                          size_t line_bytes) {
    enum { LONGEST = 20, GFX10_VOP3_COMPARE = 0xd4, EXEC_LO = 0x7e };
    uint8_t code[LONGEST];
    uint64_t available = module->text_start + module->text_bytes - offset;
    available = available < LONGEST ? available : LONGEST;
    memcpy(code, module->image + offset, available);
    size_t bytes = LLVMDisasmInstruction(context, code, available, offset, line, line_bytes);
    if (!bytes && sim_is_rdna(module->arch) && code[3] == GFX10_VOP3_COMPARE) {
        /* v_cmpx ignores its result field. Old compilers left it zero, which the disassembler refuses. */
        code[0] = EXEC_LO;
        bytes = LLVMDisasmInstruction(context, code, available, offset, line, line_bytes);
    }
    return bytes;
}

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15ULL;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL ^ bits >> 32;
}

static bool decode_dual(sim_decoder *decoder, sim_module *module, const char *second) {
    sim_instruction *instruction = decoder->instruction;
    instruction->dual = sim_module_allocate(module, sizeof *instruction->dual);
    return instruction->dual && sim_decode_vector(decoder, &instruction->vector) &&
           sim_modifiers_understood(&decoder->syntax) && sim_parse(second, strlen(second), &decoder->syntax) &&
           sim_decode_vector(decoder, instruction->dual);
}

static bool decode_text(sim_decoder *decoder, sim_module *module) {
    sim_instruction *instruction = decoder->instruction;
    const char *text = instruction->text;
    const char *joint = strstr(text, "::");
    if (!sim_parse(text, joint ? (size_t)(joint - text) : strlen(text), &decoder->syntax)) {
        return false;
    }
    const char *mnemonic = decoder->syntax.mnemonic;
    for (const char *letter = mnemonic; *letter; letter++) {
        instruction->opcode = instruction->opcode * 31 + (uint8_t)*letter;
    }
    if (joint) {
        return decode_dual(decoder, module, joint + 2);
    }
    if (sim_starts_with(mnemonic, "v_mfma_") || sim_starts_with(mnemonic, "v_wmma_")) {
        instruction->matrix = sim_module_allocate(module, sizeof *instruction->matrix);
        return instruction->matrix && sim_decode_matrix(decoder);
    }
    if (sim_starts_with(mnemonic, "s_")) {
        /* Scalar floating point shares the vector unit's code. */
        return sim_decode_scalar(decoder) || sim_decode_control(decoder) || sim_decode_memory(decoder) ||
               sim_decode_vector(decoder, &instruction->vector);
    }
    return sim_decode_cross_lane(decoder) ||
           (mnemonic[0] == 'v' ? sim_decode_vector(decoder, &instruction->vector) : sim_decode_memory(decoder));
}

static void run_unknown(sim_wave *wave, const sim_instruction *instruction) {
    sim_report(wave, SIM_UNKNOWN_INSTRUCTION, -1, "the simulator does not know `%s` on %s", instruction->text,
               wave->group->arch->name);
}

static void collect_registers(sim_instruction *instruction) {
    uint64_t set[REG_COUNT / 64] = {0};
    for (uint32_t i = 0; i < (uint32_t)instruction->read_count + instruction->write_count; i++) {
        const sim_range *range =
            i < instruction->read_count ? &instruction->reads[i] : &instruction->writes[i - instruction->read_count];
        for (uint32_t reg = range->reg; reg < range->reg + range->count; reg++) {
            set[reg / 64] |= 1ULL << reg % 64;
        }
    }
    for (size_t word = 0; word < COUNT_OF(set); word++) {
        if (set[word]) {
            instruction->words[instruction->word_count] = (uint8_t)word;
            instruction->word_masks[instruction->word_count++] = set[word];
        }
    }
}

sim_instruction *sim_decode(sim_module *module, uint64_t offset, uint32_t wave_size) {
    LLVMDisasmContextRef context = disassembler(module, wave_size);
    if (!context) {
        return NULL;
    }
    sim_decoder decoder = {.arch = module->arch, .wave_size = wave_size};
    memcpy(&decoder.encoding, module->image + offset, sizeof decoder.encoding);
    char line[sizeof decoder.syntax.buffer];
    size_t bytes = disassemble(context, module, offset, line, sizeof line);
    if (!bytes) {
        snprintf(line, sizeof line, ".long 0x%08x", decoder.encoding);
    }
    accept_constant_scales(line);
    const char *text = line + strspn(line, " \t");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') {
        length--;
    }
    sim_instruction *instruction = sim_module_allocate(module, sizeof *instruction + length + 1);
    if (!instruction) {
        return NULL;
    }
    sim_instruction blank = {.run = run_unknown,
                             .bytes = (uint8_t)(bytes ? bytes : 4),
                             .wait_states = 1,
                             .tag = mix(offset),
                             .address = offset,
                             .text = memcpy(instruction + 1, text, length)};
    *instruction = blank;
    decoder.instruction = instruction;
    if (!bytes || !decode_text(&decoder, module) || !sim_modifiers_understood(&decoder.syntax)) {
        *instruction = blank;
    }
    collect_registers(instruction);
    module->decoded[(offset - module->text_start) / 4] = instruction;
    return instruction;
}

bool sim_is_known(const sim_instruction *instruction) {
    return instruction->run != run_unknown;
}
