#include "code.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { PREDICATE_BITS = 1, WORD_BITS = 32 };

static const struct {
    const char *name;
    uint32_t bits;
} types[PTX_TYPE_COUNT] = {
    [PTX_PRED] = {"pred", PREDICATE_BITS},
    [PTX_B16] = {"b16", 16},
    [PTX_B32] = {"b32", 32},
    [PTX_S32] = {"s32", 32},
    [PTX_F32] = {"f32", 32},
    [PTX_B64] = {"b64", 64},
    [PTX_F64] = {"f64", 64},
};

/* The size of each operand of the scalar instructions, by the PTX ISA: that of the opcode's last type (T), twice that
 * (D), a word (W), half of one (H), a predicate (P), or any (?). The first row that starts an opcode counts. */
static const struct {
    const char *start, *operands;
} signatures[] = {{"mad.wide.", "DTTD"}, {"mad.", "TTTT"},    {"fma.", "TTTT"},         {"add.", "TTT"},
                  {"sub.", "TTT"},       {"mul.", "TTT"},     {"div.", "TTT"},          {"rem.", "TTT"},
                  {"min.", "TTT"},       {"max.", "TTT"},     {"and.", "TTT"},          {"or.", "TTT"},
                  {"xor.", "TTT"},       {"not.", "TT"},      {"neg.", "TT"},           {"brev.", "TT"},
                  {"mov.", "TT"},        {"shl.", "TTW"},     {"shr.", "TTW"},          {"bfe.", "TTWW"},
                  {"setp.", "PTTP"},     {"selp.", "TTTP"},   {"cvt.rn.f16x2.e", "WH"}, {"cvt.", "?TT"},
                  {"shfl.", "TTWWW"},    {"ld.param.", "T?"}, {"cvta.", "TT"},          {"ld.shared.", "T?"}};

static void fault(ptx_code *c, const char *what, const char *where) {
    if (!c->has_fault) {
        refuse(&c->fault, "the generator has a fault: %s in '%s'", what, where);
    }
    c->has_fault = true;
}

void code_free(ptx_code *c) {
    free(c->opcode);
}

static void indent(const ptx_code *c) {
    fprintf(c->out, "%*s", 2 * (int)c->depth, "");
}

void line(ptx_code *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    indent(c);
    vfprintf(c->out, format, arguments);
    fputc('\n', c->out);
    va_end(arguments);
}

const char *spell(ptx_code *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    free(c->opcode);
    if (vasprintf(&c->opcode, format, arguments) < 0) {
        c->opcode = NULL;
        fault(c, "no memory", format);
    }
    va_end(arguments);
    return c->opcode ? c->opcode : format;
}

void begin_block(ptx_code *c, const char *comment) {
    line(c, "{%s%s", comment ? " // " : "", comment ? comment : "");
    if (c->depth == PTX_MOST_DEPTH) {
        fault(c, "too many blocks", "{");
        return;
    }
    c->block_starts[c->depth++] = c->visible_count;
}

void end_block(ptx_code *c) {
    if (c->depth == 0) {
        fault(c, "no open block", "}");
        return;
    }
    c->visible_count = c->block_starts[--c->depth];
    line(c, "}");
}

static ptx_value add_name(ptx_code *c, ptx_value value, const char *name) {
    if (c->visible_count == PTX_MOST_VISIBLE) {
        fault(c, "too many names", name);
        return value;
    }
    uint32_t namesakes = 0;
    for (uint32_t i = 0; i < c->visible_count; i++) {
        namesakes += strcmp(c->visible[i].name, name) == 0;
    }
    value.slot = c->visible_count++;
    value.serial = ++c->serials;
    c->visible[value.slot].name = name;
    c->visible[value.slot].serial = value.serial;
    c->visible[value.slot].namesakes = namesakes;
    c->visible[value.slot].is_array = value.kind == PTX_ARRAY;
    return value;
}

static bool is_visible(const ptx_code *c, const ptx_value *value) {
    return value->slot < c->visible_count && c->visible[value->slot].serial == value->serial;
}

/* A name that is taken gets a number, so that nothing is hidden. */
static void write_stem(const ptx_code *c, const ptx_value *value) {
    fputs(c->visible[value->slot].name, c->out);
    if (c->visible[value->slot].namesakes) {
        fprintf(c->out, "_%u%s", c->visible[value->slot].namesakes + 1, c->visible[value->slot].is_array ? "_" : "");
    }
}

static ptx_value declare_registers(ptx_code *c, ptx_value value, const char *name) {
    value = add_name(c, value, name);
    indent(c);
    fprintf(c->out, ".reg .%s ", types[value.type].name);
    write_stem(c, &value);
    if (value.kind == PTX_ARRAY) {
        fprintf(c->out, "<%u>", value.count);
    }
    fputs(";\n", c->out);
    return value;
}

ptx_value declare(ptx_code *c, ptx_type type, const char *name) {
    return declare_registers(c, (ptx_value){PTX_REGISTER, type, .count = 1}, name);
}

ptx_value declare_array(ptx_code *c, ptx_type type, const char *name, uint32_t count) {
    return declare_registers(c, (ptx_value){PTX_ARRAY, type, .count = count}, name);
}

ptx_value declare_label(ptx_code *c, const char *name) {
    return add_name(c, (ptx_value){.kind = PTX_LABEL}, name);
}

static void write_name(ptx_code *c, const ptx_value *value, uint32_t index, const char *where) {
    if (!is_visible(c, value)) {
        fault(c, "a name that is not declared here", where);
        return;
    }
    write_stem(c, value);
    if (c->visible[value->slot].is_array) {
        fprintf(c->out, "%u", value->first + index);
    }
}

void place(ptx_code *c, ptx_value label) {
    indent(c);
    write_name(c, &label, 0, "a label");
    fputs(":\n", c->out);
}

ptx_value begin_loop(ptx_code *c, const char *name) {
    const ptx_value label = declare_label(c, name);
    place(c, label);
    line(c, ".pragma \"nounroll\";");
    return label;
}

static void write_scalar(ptx_code *c, const ptx_value *value, const char *where) {
    fputs(value->text ? value->text : "", c->out);
    if (value->kind == PTX_INTEGER) {
        fprintf(c->out, "%" PRId64, value->number);
    } else if (value->kind != PTX_LITERAL) {
        write_name(c, value, 0, where);
    }
}

static void write_vector(ptx_code *c, const ptx_value *value, uint32_t first, const char *where) {
    for (uint32_t i = first; i < value->count; i++) {
        fputs(i == first ? "{" : ", ", c->out);
        if (value->parts) {
            write_scalar(c, &value->parts[i], where);
        } else {
            write_name(c, value, i, where);
        }
    }
    fputc('}', c->out);
}

static void write_operand(ptx_code *c, const ptx_value *value, const char *where) {
    if (value->kind == PTX_TENSOR) {
        fputc('[', c->out);
        write_scalar(c, value->parts, where);
        fputs(", ", c->out);
        write_vector(c, value, 1, where);
        fputc(']', c->out);
    } else if (value->kind == PTX_VECTOR || value->kind == PTX_ARRAY) {
        write_vector(c, value, 0, where);
    } else if (value->is_address) {
        fputc('[', c->out);
        write_scalar(c, value, where);
        fprintf(c->out, " + %" PRId64 "]", value->number);
    } else {
        write_scalar(c, value, where);
    }
}

/* 0 for what has no size of its own. */
static uint32_t bits_of(const ptx_value *value) {
    if (value->kind == PTX_VECTOR) {
        return value->count * types[value->parts->type].bits;
    }
    bool is_sized = (value->kind == PTX_REGISTER || value->kind == PTX_ARRAY) && !value->is_address;
    return is_sized ? value->count * types[value->type].bits : 0;
}

static bool has_right_sizes(const char *opcode, const ptx_value *operands) {
    const char *letters = NULL;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures && !letters; i++) {
        letters =
            strncmp(opcode, signatures[i].start, strlen(signatures[i].start)) == 0 ? signatures[i].operands : NULL;
    }
    if (!letters) {
        return true;
    }
    const char *type = strrchr(opcode, '.');
    const char *digits = type + strcspn(type, "0123456789");
    uint32_t bits = *digits ? (uint32_t)strtoul(digits, NULL, 10) : PREDICATE_BITS;
    const uint32_t sizes[] = {
        ['T'] = bits, ['D'] = 2 * bits, ['W'] = WORD_BITS, ['H'] = WORD_BITS / 2, ['P'] = PREDICATE_BITS};
    for (; operands->kind && *letters; operands++, letters++) {
        if (*letters != '?' && bits_of(operands) && bits_of(operands) != sizes[(size_t)*letters]) {
            return false;
        }
    }
    return !operands->kind;
}

void ptx_instruction(ptx_code *c, ptx_value guard, const char *opcode, const ptx_value *operands) {
    if (!has_right_sizes(opcode, operands) || (guard.kind && bits_of(&guard) != PREDICATE_BITS)) {
        fault(c, "an operand of the wrong size", opcode);
    }
    indent(c);
    if (guard.kind) {
        fputc('@', c->out);
        write_scalar(c, &guard, opcode);
        fputc(' ', c->out);
    }
    fputs(opcode, c->out);
    for (const ptx_value *operand = operands; operand->kind; operand++) {
        fputs(operand == operands ? " " : ", ", c->out);
        write_operand(c, operand, opcode);
    }
    fputs(";\n", c->out);
}
