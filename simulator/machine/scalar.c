/* The scalar unit's integer instructions. Sources are extended to 64 bits by their type, so one rule serves both
 * widths. */
#include "bits.h"
#include "wave.h"

typedef enum {
    S_MOV,
    S_SELECT,
    S_NOT,
    S_AND,
    S_OR,
    S_XOR,
    S_NAND,
    S_NOR,
    S_XNOR,
    S_AND_NOT,
    S_OR_NOT,
    S_NOT_AND,
    S_NOT_OR,
    S_SHIFT_LEFT,
    S_SHIFT_RIGHT,
    S_MULTIPLY,
    S_MULTIPLY_HIGH,
    S_ABSOLUTE,
    S_DIFFERENCE,
    S_ADD,
    S_SUBTRACT,
    S_SHIFT_ADD,
    S_MINIMUM,
    S_MAXIMUM,
    S_COMPARE,
    S_TEST_BIT,
    S_EXTRACT,
    S_MASK,
    S_SET_BIT,
    S_REVERSE,
    S_COUNT_ONES,
    S_TRAILING_ZEROS,
    S_LEADING_ZEROS,
    S_LEADING_SIGNS,
    S_PACK,
    S_REPLICATE,
    S_WHOLE_QUADS,
    S_QUAD_MASK
} scalar_op;

enum { EXEC_UNUSED, EXEC_SAVED, EXEC_WRITTEN };

typedef struct {
    uint64_t value;
    bool scc;
} outcome;

static uint64_t extract(const sim_scalar_part *part, uint64_t value, uint64_t control) {
    uint32_t width = control >> 16 & 127, offset = (uint32_t)control & (part->bits - 1U);
    uint64_t field = (part->is_signed ? (uint64_t)((int64_t)value >> offset) : value >> offset) & low_bits(width);
    return part->is_signed && width && width < 64 && field >> (width - 1) ? field | ~low_bits(width) : field;
}

/* Turns each group of `from` bits into `to` bits that say whether any was set. */
static uint64_t regroup(uint64_t value, uint32_t from, uint32_t to) {
    uint64_t result = 0;
    for (uint32_t i = 0; i * from < 64 && i * to < 64; i++) {
        result |= value >> i * from & low_bits(from) ? low_bits(to) << i * to : 0;
    }
    return result;
}

/* `predicate` is 1 where an instruction is about zeros instead of ones, and for a pack picks the halves. */
static uint64_t rearrange(const sim_scalar_part *part, uint64_t a, uint64_t b) {
    uint32_t bits = part->bits;
    uint64_t ones = (part->predicate ? ~a : a) & low_bits(bits);
    switch (part->op) {
    case S_EXTRACT:
        return extract(part, a, b);
    case S_MASK:
        return low_bits((uint32_t)a & (32U * part->result.count - 1)) << (b & (32U * part->result.count - 1));
    case S_SET_BIT:
        return part->predicate ? a & ~(1ULL << (b & (bits - 1))) : a | 1ULL << (b & (bits - 1));
    case S_REVERSE:
        return reverse_bits(a, bits);
    case S_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(ones);
    case S_TRAILING_ZEROS:
        return trailing_zeros(ones);
    case S_LEADING_ZEROS:
        return leading_zeros(a, bits);
    case S_LEADING_SIGNS:
        return leading_signs(a, bits);
    case S_PACK:
        return (a >> (part->predicate & 1) * 16 & 0xffff) | (b >> (part->predicate & 2) * 8 & 0xffff) << 16;
    case S_REPLICATE:
        return regroup(a, 1, 2);
    case S_WHOLE_QUADS:
        return regroup(a, 4, 4);
    default:
        return regroup(a, 4, 1);
    }
}

SIM_INLINE uint64_t combine(const sim_scalar_part *part, uint64_t a, uint64_t b, uint64_t scc) {
    switch (part->op) {
    case S_MOV:
        return a;
    case S_SELECT:
        return scc ? a : b;
    case S_NOT:
        return ~a;
    case S_AND:
        return a & b;
    case S_OR:
        return a | b;
    case S_XOR:
        return a ^ b;
    case S_NAND:
        return ~(a & b);
    case S_NOR:
        return ~(a | b);
    case S_XNOR:
        return ~(a ^ b);
    case S_AND_NOT:
        return a & ~b;
    case S_OR_NOT:
        return a | ~b;
    case S_NOT_AND:
        return ~a & b;
    case S_NOT_OR:
        return ~a | b;
    case S_SHIFT_LEFT:
        return a << (b & (part->bits - 1U));
    case S_SHIFT_RIGHT:
        return part->is_signed ? (uint64_t)((int64_t)a >> (b & (part->bits - 1U))) : a >> (b & (part->bits - 1U));
    case S_MULTIPLY:
        return a * b;
    case S_MULTIPLY_HIGH:
        return a * b >> 32;
    case S_ABSOLUTE:
        return (int64_t)a < 0 ? 0 - a : a;
    case S_DIFFERENCE:
        return (int32_t)(a - b) < 0 ? b - a : a - b;
    default:
        return rearrange(part, a, b);
    }
}

SIM_INLINE uint64_t extend(const sim_scalar_part *part, uint64_t value) {
    uint32_t spare = 64U - part->bits;
    return part->is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

SIM_INLINE outcome compute(const sim_scalar_part *part, const uint64_t sources[3]) {
    uint64_t a = extend(part, sources[0]), b = extend(part, sources[1]), scc = sources[2] & 1;
    bool is_less = part->is_signed ? (int64_t)a < (int64_t)b : a < b;
    uint64_t value;
    switch (part->op) {
    case S_ADD:
    case S_SUBTRACT:
    case S_SHIFT_ADD:
        /* A carry and an overflow are both a sum that its own type cannot hold. */
        value = part->op == S_SUBTRACT ? a - b - scc : (a << part->predicate) + b + scc;
        return (outcome){value, value != extend(part, value)};
    case S_MINIMUM:
        return (outcome){is_less ? a : b, is_less};
    case S_MAXIMUM:
        return (outcome){is_less ? b : a, !is_less && a != b};
    case S_COMPARE:
        return (outcome){0, (part->predicate & (is_less ? WHEN_LESS : (a == b ? WHEN_EQUAL : WHEN_GREATER))) != 0};
    case S_TEST_BIT:
        return (outcome){0, (a >> (b & (part->bits - 1U)) & 1) != part->predicate};
    default:
        value = combine(part, a, b, scc) & (part->result.count == 1 || part->bits == 32 ? UINT32_MAX : UINT64_MAX);
        return (outcome){value, value != 0};
    }
}

static outcome find_garbage(const sim_scalar_part *part, const uint64_t sources[3], const uint64_t shadows[3],
                            outcome actual) {
    bool is_same = part->sources[0].kind == OPERAND_SCALAR && part->sources[0].reg == part->sources[1].reg;
    outcome garbage = {0, part->op == S_COMPARE && !is_same};
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        uint64_t changed[3];
        for (int i = 0; i < 3; i++) {
            uint64_t pattern = sim_probes[probe][is_same && i == 1 ? 0 : i] * 0x100000001ULL;
            changed[i] = (sources[i] & ~shadows[i]) | (pattern & shadows[i]);
        }
        outcome other = compute(part, changed);
        garbage.value |= other.value ^ actual.value;
        garbage.scc |= other.scc != actual.scc;
    }
    return garbage;
}

static void run_scalar(sim_wave *wave, const sim_instruction *instruction) {
    const sim_scalar_part *part = &instruction->scalar;
    uint64_t sources[3], shadows[3];
    for (int i = 0; i < 3; i++) {
        sources[i] = sim_scalar_value(wave, &part->sources[i]);
        shadows[i] = sim_scalar_shadow(wave, &part->sources[i]);
    }
    outcome result = compute(part, sources), garbage = {0};
    if (shadows[0] | shadows[1] | shadows[2]) {
        garbage = find_garbage(part, sources, shadows, result);
    }
    if (part->exec_use == EXEC_SAVED) {
        sim_write_scalar(wave, &part->result, sources[1], 0);
    } else {
        sim_write_scalar(wave, &part->result, result.value, garbage.value);
    }
    if (part->exec_use != EXEC_UNUSED) {
        sim_write_scalar(wave, &part->sources[1], result.value, garbage.value);
    }
    if (part->sets_scc) {
        wave->s[REG_SCC] = result.scc;
        wave->s_shadow[REG_SCC] = garbage.scc;
    }
}

/* s_movrels and s_movreld: M0 is added to the source's or the result's number. */
static void run_relative(sim_wave *wave, const sim_instruction *instruction) {
    sim_operand m0 = sim_scalar_operand(REG_M0, 1);
    sim_instruction moved = *instruction;
    sim_operand *operand = instruction->scalar.predicate ? &moved.scalar.result : &moved.scalar.sources[0];
    sim_require_defined(wave, &m0, 1, "which register is used");
    if ((uint64_t)operand->reg + operand->count + wave->s[REG_M0] > REG_SGPR + wave->group->kernel->sgpr_limit) {
        sim_report(wave, SIM_BEYOND_DESCRIPTOR, -1, "m0, at %u, selects an SGPR that is not granted", wave->s[REG_M0]);
        return;
    }
    operand->reg = (uint16_t)(operand->reg + wave->s[REG_M0]);
    run_scalar(wave, &moved);
}

/* A form has a letter for each operand. In the text: d, the result; s, a source; w, a 32-bit source; k, a 16-bit
 * immediate. Not in the text: a, the result as a source; c, SCC as the third source; !, SCC is set. */
typedef struct {
    const char *stem;
    const char *form;
    scalar_op op;
    uint8_t predicate;
} scalar_row;

static const scalar_row rows[] = {
    {"mov", "ds", S_MOV, 0},
    {"movk", "dk", S_MOV, 0},
    {"sext", "dw", S_MOV, 0},
    {"movrels", "ds", S_MOV, 0},
    {"movreld", "ds", S_MOV, 1},
    {"cselect", "dssc", S_SELECT, 0},
    {"cmov", "dsac", S_SELECT, 0},
    {"cmovk", "dkac", S_SELECT, 0},
    {"add", "dss!", S_ADD, 0},
    {"add_co", "dss!", S_ADD, 0},
    {"addc", "dssc!", S_ADD, 0},
    {"add_co_ci", "dssc!", S_ADD, 0},
    {"addk", "dak!", S_ADD, 0},
    {"addk_co", "dak!", S_ADD, 0},
    {"sub", "dss!", S_SUBTRACT, 0},
    {"sub_co", "dss!", S_SUBTRACT, 0},
    {"subb", "dssc!", S_SUBTRACT, 0},
    {"sub_co_ci", "dssc!", S_SUBTRACT, 0},
    {"lshl1_add", "dss!", S_SHIFT_ADD, 1},
    {"lshl2_add", "dss!", S_SHIFT_ADD, 2},
    {"lshl3_add", "dss!", S_SHIFT_ADD, 3},
    {"lshl4_add", "dss!", S_SHIFT_ADD, 4},
    {"mul", "dss", S_MULTIPLY, 0},
    {"mulk", "dak", S_MULTIPLY, 0},
    {"mul_hi", "dss", S_MULTIPLY_HIGH, 0},
    {"min", "dss!", S_MINIMUM, 0},
    {"max", "dss!", S_MAXIMUM, 0},
    {"abs", "ds!", S_ABSOLUTE, 0},
    {"absdiff", "dss!", S_DIFFERENCE, 0},
    {"not", "ds!", S_NOT, 0},
    {"and", "dss!", S_AND, 0},
    {"or", "dss!", S_OR, 0},
    {"xor", "dss!", S_XOR, 0},
    {"nand", "dss!", S_NAND, 0},
    {"nor", "dss!", S_NOR, 0},
    {"xnor", "dss!", S_XNOR, 0},
    {"andn2", "dss!", S_AND_NOT, 0},
    {"and_not1", "dss!", S_AND_NOT, 0},
    {"orn2", "dss!", S_OR_NOT, 0},
    {"or_not1", "dss!", S_OR_NOT, 0},
    {"andn1", "dss!", S_NOT_AND, 0},
    {"and_not0", "dss!", S_NOT_AND, 0},
    {"orn1", "dss!", S_NOT_OR, 0},
    {"or_not0", "dss!", S_NOT_OR, 0},
    {"lshl", "dsw!", S_SHIFT_LEFT, 0},
    {"lshr", "dsw!", S_SHIFT_RIGHT, 0},
    {"ashr", "dsw!", S_SHIFT_RIGHT, 0},
    {"bfe", "dsw!", S_EXTRACT, 0},
    {"bfm", "dww", S_MASK, 0},
    {"bitset0", "daw", S_SET_BIT, 1},
    {"bitset1", "daw", S_SET_BIT, 0},
    {"bitcmp0", "sw!", S_TEST_BIT, 1},
    {"bitcmp1", "sw!", S_TEST_BIT, 0},
    {"brev", "ds", S_REVERSE, 0},
    {"bcnt0", "ds!", S_COUNT_ONES, 1},
    {"bcnt1", "ds!", S_COUNT_ONES, 0},
    {"ff0", "ds", S_TRAILING_ZEROS, 1},
    {"ff1", "ds", S_TRAILING_ZEROS, 0},
    {"ctz", "ds", S_TRAILING_ZEROS, 0},
    {"flbit", "ds", S_LEADING_ZEROS, 0},
    {"clz", "ds", S_LEADING_ZEROS, 0},
    {"cls", "ds", S_LEADING_SIGNS, 0},
    {"pack_ll", "dww", S_PACK, 0},
    {"pack_hl", "dww", S_PACK, 1},
    {"pack_lh", "dww", S_PACK, 2},
    {"pack_hh", "dww", S_PACK, 3},
    {"bitreplicate", "dw", S_REPLICATE, 0},
    {"wqm", "ds!", S_WHOLE_QUADS, 0},
    {"quadmask", "ds!", S_QUAD_MASK, 0},
};

static bool find_row(const char *stem, scalar_row *row, uint8_t *exec_use) {
    uint32_t predicate;
    bool has_immediate = sim_starts_with(stem, "cmpk_");
    if ((has_immediate || sim_starts_with(stem, "cmp_")) && sim_predicate_named(strchr(stem, '_') + 1, &predicate)) {
        *row = (scalar_row){stem, has_immediate ? "sk!" : "ss!", S_COMPARE, (uint8_t)predicate};
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!sim_starts_with(stem, rows[i].stem)) {
            continue;
        }
        const char *rest = stem + strlen(rows[i].stem);
        *exec_use = strcmp(rest, "_saveexec") == 0 ? EXEC_SAVED : strcmp(rest, "_wrexec") == 0 ? EXEC_WRITTEN : 0;
        if (!*rest || *exec_use) {
            *row = rows[i];
            row->form = *exec_use ? "ds!" : row->form;
            return true;
        }
    }
    return false;
}

static void read_form(const sim_syntax *syntax, const char *form, sim_type type, sim_scalar_part *part) {
    const sim_operand *operand = syntax->operands;
    sim_operand *source = part->sources;
    for (; *form; form++) {
        if (*form == 'd') {
            part->result = *operand++;
        } else if (*form == 'a') {
            *source++ = part->result;
        } else if (*form == 'c') {
            part->sources[2] = sim_scalar_operand(REG_SCC, 1);
        } else if (*form == '!') {
            /* gfx12's 64-bit sums leave SCC alone. */
            part->sets_scc = part->bits < 64 || (part->op != S_ADD && part->op != S_SUBTRACT);
        } else {
            *source = *operand++;
            source->value = sim_constant(source, *form == 's' ? type : TYPE_U32);
            if (*form == 'k') {
                source->value = part->is_signed ? (uint64_t)(int16_t)source->value : (uint16_t)source->value;
            }
            source++;
        }
    }
}

bool sim_decode_scalar(sim_decoder *decoder) {
    const sim_syntax *syntax = &decoder->syntax;
    sim_instruction *instruction = decoder->instruction;
    scalar_row row;
    uint8_t exec_use = EXEC_UNUSED;
    sim_type type = syntax->type_count ? syntax->types[syntax->type_count - 1] : TYPE_NONE;
    if (!sim_starts_with(syntax->stem, "s_") || sim_types[type].is_float ||
        !find_row(syntax->stem + 2, &row, &exec_use)) {
        return false;
    }
    type = row.op == S_PACK || row.op == S_REPLICATE ? syntax->types[0] : type;
    sim_scalar_part *part = &instruction->scalar;
    *part = (sim_scalar_part){.op = (uint8_t)row.op,
                              .bits = sim_types[type].bits,
                              .exec_use = exec_use,
                              .predicate = row.predicate,
                              .is_signed = sim_types[type].is_signed,
                              .result = {.reg = REG_SINK}};
    if (row.op == S_LEADING_ZEROS && part->is_signed) {
        part->op = S_LEADING_SIGNS;
    }
    read_form(syntax, row.form, type, part);
    sim_note_write(instruction, &part->result, BOTH_HALVES);
    if (exec_use) {
        part->sources[1] = sim_scalar_operand(REG_EXEC, part->bits / 32U);
        sim_note_write(instruction, &part->sources[1], BOTH_HALVES);
    }
    for (int i = 0; i < 3; i++) {
        sim_note_read(instruction, &part->sources[i], ROLE_PLAIN, BOTH_HALVES);
    }
    bool is_relative = sim_starts_with(row.stem, "movrel");
    instruction->run = is_relative ? run_relative : run_scalar;
    instruction->traits = IS_SALU | (is_relative ? IS_EARLY_M0_READER : 0);
    return true;
}
