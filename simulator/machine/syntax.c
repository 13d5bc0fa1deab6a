#include "syntax.h"

#include "formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const sim_type_info sim_types[TYPE_COUNT] = {
    [TYPE_NONE] = {"", 32, false, false},    [TYPE_U16] = {"u16", 16, false, false},
    [TYPE_I16] = {"i16", 16, true, false},   [TYPE_U24] = {"u24", 24, false, false},
    [TYPE_I24] = {"i24", 24, true, false},   [TYPE_U32] = {"u32", 32, false, false},
    [TYPE_I32] = {"i32", 32, true, false},   [TYPE_U64] = {"u64", 64, false, false},
    [TYPE_I64] = {"i64", 64, true, false},   [TYPE_F16] = {"f16", 16, false, true},
    [TYPE_BF16] = {"bf16", 16, false, true}, [TYPE_F32] = {"f32", 32, false, true},
    [TYPE_F64] = {"f64", 64, false, true},   [TYPE_U8] = {"u8", 8, false, false},
    [TYPE_I8] = {"i8", 8, true, false},      [TYPE_IU8] = {"iu8", 8, false, false},
    [TYPE_U4] = {"u4", 4, false, false},     [TYPE_I4] = {"i4", 4, true, false},
    [TYPE_IU4] = {"iu4", 4, false, false},   [TYPE_FP8] = {"fp8", 8, false, true},
    [TYPE_BF8] = {"bf8", 8, false, true},    [TYPE_FP6] = {"fp6", 6, false, true},
    [TYPE_BF6] = {"bf6", 6, false, true},    [TYPE_FP4] = {"fp4", 4, false, true},
    [TYPE_XF32] = {"xf32", 32, false, true}, [TYPE_MASK] = {"", 32, false, false},
};

bool sim_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

sim_type sim_type_named(const char *word, size_t length) {
    char name[8] = {0};
    if (length < 2 || length > 4 || !isdigit((unsigned char)word[length - 1])) {
        return TYPE_NONE;
    }
    memcpy(name, word, length);
    if (name[0] == 'b' && name[1] != 'f') {
        name[0] = 'u';
    }
    for (sim_type type = TYPE_NONE; type < TYPE_COUNT; type++) {
        if (strcmp(name, sim_types[type].name) == 0) {
            return type;
        }
    }
    return TYPE_NONE;
}

static bool cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text), cut = strlen(suffix);
    if (length < cut || strcmp(text + length - cut, suffix) != 0) {
        return false;
    }
    text[length - cut] = '\0';
    return true;
}

static bool split_mnemonic(char *mnemonic, sim_syntax *syntax) {
    syntax->is_dpp = cut_suffix(mnemonic, "_dpp");
    syntax->is_sdwa = cut_suffix(mnemonic, "_sdwa");
    syntax->has_short_form =
        cut_suffix(mnemonic, "_e32") || cut_suffix(mnemonic, "_e64") || syntax->is_dpp || syntax->is_sdwa;
    syntax->mnemonic = mnemonic;
    if (strlen(mnemonic) >= sizeof syntax->stem) {
        return false;
    }
    size_t used = 0;
    for (const char *word = mnemonic; *word; word += *word == '_') {
        size_t length = strcspn(word, "_");
        sim_type type = sim_type_named(word, length);
        if (type != TYPE_NONE && syntax->type_count < COUNT_OF(syntax->types)) {
            syntax->types[syntax->type_count++] = type;
        } else if (!sim_starts_with(word, "nc_") && !sim_starts_with(word, "num_")) {
            if (used) {
                syntax->stem[used++] = '_';
            }
            memcpy(syntax->stem + used, word, length);
            used += length;
        }
        word += length;
    }
    return true;
}

static const struct {
    const char *name;
    sim_operand operand;
} named_operands[] = {
    {"vcc", {.kind = OPERAND_SCALAR, .reg = REG_VCC, .count = 2}},
    {"vcc_lo", {.kind = OPERAND_SCALAR, .reg = REG_VCC, .count = 1}},
    {"vcc_hi", {.kind = OPERAND_SCALAR, .reg = REG_VCC + 1, .count = 1}},
    {"exec", {.kind = OPERAND_SCALAR, .reg = REG_EXEC, .count = 2}},
    {"exec_lo", {.kind = OPERAND_SCALAR, .reg = REG_EXEC, .count = 1}},
    {"exec_hi", {.kind = OPERAND_SCALAR, .reg = REG_EXEC + 1, .count = 1}},
    {"m0", {.kind = OPERAND_SCALAR, .reg = REG_M0, .count = 1}},
    {"off", {.kind = OPERAND_NONE, .reg = REG_SINK}},
    {"null", {.kind = OPERAND_NONE, .reg = REG_SINK}},
    {"src_scc", {.kind = OPERAND_SCALAR, .reg = REG_SCC, .count = 1}},
    {"flat_scratch", {.kind = OPERAND_SCALAR, .reg = REG_FLAT_SCRATCH, .count = 2}},
    {"flat_scratch_lo", {.kind = OPERAND_SCALAR, .reg = REG_FLAT_SCRATCH, .count = 1}},
    {"flat_scratch_hi", {.kind = OPERAND_SCALAR, .reg = REG_FLAT_SCRATCH + 1, .count = 1}},
    {"xnack_mask", {.kind = OPERAND_SCALAR, .reg = REG_XNACK_MASK, .count = 2}},
    {"xnack_mask_lo", {.kind = OPERAND_SCALAR, .reg = REG_XNACK_MASK, .count = 1}},
    {"xnack_mask_hi", {.kind = OPERAND_SCALAR, .reg = REG_XNACK_MASK + 1, .count = 1}},
    {"src_shared_base", {.kind = OPERAND_INTEGER, .value = (uint64_t)APERTURE_SHARED << 32}},
    {"src_shared_limit", {.kind = OPERAND_INTEGER, .value = (uint64_t)APERTURE_SHARED << 32 | UINT32_MAX}},
    {"src_private_base", {.kind = OPERAND_INTEGER, .value = (uint64_t)APERTURE_PRIVATE << 32}},
    {"src_private_limit", {.kind = OPERAND_INTEGER, .value = (uint64_t)APERTURE_PRIVATE << 32 | UINT32_MAX}},
};

static bool parse_register(const char *word, sim_operand *operand) {
    static const struct {
        const char *prefix;
        uint32_t first, count;
    } files[] = {{"v", 0, 256}, {"a", REG_AGPR, 256}, {"s", REG_SGPR, 108}, {"ttmp", REG_TTMP, 16}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!sim_starts_with(word, files[i].prefix)) {
            continue;
        }
        const char *number = word + strlen(files[i].prefix);
        number += *number == '[';
        char *end;
        unsigned long first = strtoul(number, &end, 10);
        unsigned long last = *end == ':' ? strtoul(end + 1, &end, 10) : first;
        if (!isdigit((unsigned char)*number) || last < first || last >= files[i].count) {
            return false;
        }
        operand->kind = files[i].first < REG_SGPR ? OPERAND_VECTOR : OPERAND_SCALAR;
        operand->reg = (uint16_t)(files[i].first + first);
        operand->count = (uint8_t)(last - first + 1);
        operand->high_half = strcmp(end, ".h") == 0;
        return true;
    }
    return false;
}

static bool unwrap(char **word, const char *opening, const char *closing) {
    if (!sim_starts_with(*word, opening) || !cut_suffix(*word + 1, closing)) {
        return false;
    }
    *word += strlen(opening);
    return true;
}

static bool parse_operand(char *word, sim_operand *operand) {
    *operand = (sim_operand){0};
    if (word[0] == '-' && !isdigit((unsigned char)word[1])) {
        operand->negate = true;
        word++;
    }
    operand->negate |= unwrap(&word, "neg(", ")");
    operand->absolute = unwrap(&word, "|", "|") || unwrap(&word, "abs(", ")");
    operand->sign_extend = unwrap(&word, "sext(", ")");
    unwrap(&word, "lit(", ")");
    if (sim_starts_with(word, "0x")) {
        operand->kind = OPERAND_LITERAL;
        operand->value = strtoull(word, NULL, 16);
        return true;
    }
    if (isdigit((unsigned char)word[word[0] == '-'])) {
        /* strtod would obey the program's locale. The inline reals are whole, a half, or 1 / (2 pi). */
        const char *point = strchr(word, '.');
        int64_t whole = strtoll(word, NULL, 0);
        double fraction = !point || point[1] == '0' ? 0 : point[1] == '5' ? 0.5 : 0x1.45f306dc9c882p-3;
        operand->kind = point ? OPERAND_REAL : OPERAND_INTEGER;
        operand->value = point ? double_bits((double)whole + (word[0] == '-' ? -fraction : fraction)) : (uint64_t)whole;
        return true;
    }
    if (parse_register(word, operand)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(named_operands); i++) {
        if (strcmp(word, named_operands[i].name) == 0) {
            const sim_operand *named = &named_operands[i].operand;
            operand->kind = named->kind;
            operand->reg = named->reg;
            operand->count = named->count;
            operand->value = named->value;
            return true;
        }
    }
    return false;
}

/* Words end at a space or a comma outside brackets. */
static char *next_word(char **cursor) {
    char *word = *cursor + strspn(*cursor, " \t,");
    char *end = word;
    for (int depth = 0; *end && (depth > 0 || !strchr(" \t,", *end)); end++) {
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    }
    *cursor = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

bool sim_parse(const char *text, size_t length, sim_syntax *syntax) {
    memset(syntax, 0, sizeof *syntax);
    if (length >= sizeof syntax->buffer) {
        return false;
    }
    memcpy(syntax->buffer, text, length);
    char *cursor = syntax->buffer;
    char *word = next_word(&cursor);
    if (!word || !split_mnemonic(word, syntax)) {
        return false;
    }
    while ((word = next_word(&cursor))) {
        if (syntax->operand_count == COUNT_OF(syntax->operands) ||
            syntax->modifier_count == COUNT_OF(syntax->modifiers)) {
            return false;
        }
        if (parse_operand(word, &syntax->operands[syntax->operand_count])) {
            syntax->operand_count++;
            continue;
        }
        char *value = word + strcspn(word, ":(");
        if (*value) {
            *value++ = '\0';
        }
        syntax->modifiers[syntax->modifier_count++] = (sim_modifier){word, value, false};
    }
    return true;
}

const char *sim_modifier_text(sim_syntax *syntax, const char *name) {
    for (uint32_t i = 0; i < syntax->modifier_count; i++) {
        if (strcmp(syntax->modifiers[i].name, name) == 0) {
            syntax->modifiers[i].is_used = true;
            return syntax->modifiers[i].value;
        }
    }
    return NULL;
}

bool sim_has_modifier(sim_syntax *syntax, const char *name) {
    return sim_modifier_text(syntax, name) != NULL;
}

int64_t sim_modifier_number(sim_syntax *syntax, const char *name, int64_t absent) {
    const char *text = sim_modifier_text(syntax, name);
    return text ? strtoll(text, NULL, 0) : absent;
}

uint32_t sim_modifier_list(sim_syntax *syntax, const char *name, uint32_t bits, uint32_t absent) {
    const char *text = sim_modifier_text(syntax, name);
    if (!text) {
        return absent;
    }
    uint32_t packed = 0;
    for (uint32_t shift = 0; *text && shift < 32; text++) {
        if (isdigit((unsigned char)*text)) {
            packed |= (uint32_t)(*text - '0') << shift;
            shift += bits;
        }
    }
    return packed;
}

void sim_ignore_modifiers(sim_syntax *syntax) {
    syntax->modifier_count = 0;
}

bool sim_modifiers_understood(const sim_syntax *syntax) {
    for (uint32_t i = 0; i < syntax->modifier_count; i++) {
        if (!syntax->modifiers[i].is_used) {
            return false;
        }
    }
    return true;
}

/* RDNA3 ISA, section 4.1: a literal is the upper half of a double, and is extended for a 64-bit integer. */
uint64_t sim_constant(const sim_operand *operand, sim_type type) {
    if (operand->kind == OPERAND_LITERAL) {
        uint32_t literal = (uint32_t)operand->value;
        if (type == TYPE_F64) {
            return operand->value > UINT32_MAX ? operand->value : (uint64_t)literal << 32;
        }
        return type == TYPE_I64 ? (uint64_t)(int64_t)(int32_t)literal : literal;
    }
    if (operand->kind != OPERAND_REAL || sim_types[type].bits == 64) {
        return operand->value;
    }
    float real = (float)as_double(operand->value);
    return type == TYPE_F16 ? to_half(real) : type == TYPE_BF16 ? float_bits(real) >> 16 : float_bits(real);
}
