/* Sets up the vector pipeline for one instruction, from its row in the table and its modifiers. */
#include "vector_table.h"

typedef struct {
    sim_decoder *decoder;
    sim_syntax *syntax;
    sim_vector_part *part;
    sim_vector_row row;
    sim_type first, last;
    bool is_scalar;         /* scalar floating point */
    uint32_t named_sources; /* how many of op_sel's entries come before the result's */
    uint32_t select, select_high, negate, negate_high;
    uint8_t roles[4];
} builder;

static sim_type as_bits(sim_type type) {
    return sim_types[type].bits == 64 ? TYPE_U64 : sim_types[type].bits == 16 ? TYPE_U16 : TYPE_U32;
}

static sim_byte_format byte_format(const builder *b, sim_type type) {
    return sim_byte_format_of(type, b->decoder->arch->family == SIM_GFX942);
}

static sim_type source_type(const builder *b, char letter, uint32_t index) {
    if (b->row.flags & MIXES) {
        return b->select_high >> index & 1 ? TYPE_F16 : TYPE_F32;
    }
    switch (letter) {
    case 's':
    case 'p':
        return b->last;
    case 't':
    case 'a':
        return b->first;
    case 'i':
        return b->last == TYPE_F16 ? TYPE_I16 : TYPE_I32;
    default:
        return letter == 'm' ? TYPE_MASK : TYPE_U32;
    }
}

static void add_source(builder *b, char letter, sim_operand from) {
    uint32_t index = b->part->source_count++;
    sim_source *source = &b->part->sources[index];
    sim_type type = source_type(b, letter, index);
    from.value = sim_constant(&from, type);
    *source = (sim_source){.from = from, .type = (uint8_t)type, .is_signed = sim_types[type].is_signed};
    bool is_packed = (b->row.flags & IS_PACKED) || letter == 'p';
    uint32_t select = letter == 'a' ? 0 : b->select >> index & 1;
    uint32_t halves[2] = {select | from.high_half, letter == 'a' || (b->select_high >> index & 1)};
    /* A word operand may be named as a half, as v_alignbit's count is. */
    uint8_t bits = from.high_half ? 16 : sim_types[type].bits < 32 ? sim_types[type].bits : 32;
    for (uint32_t pass = 0; pass < 2; pass++) {
        uint32_t half = halves[is_packed ? pass : 0];
        source->field[pass] = (sim_field){(uint8_t)(bits == 16 ? half * 16 : 0), bits};
        source->word[pass] = (uint8_t)(is_packed && bits == 32 ? half : 0);
        source->negate[pass] = from.negate || ((pass ? b->negate_high : b->negate) >> index & 1);
    }
    if (letter == 'p') {
        source->is_pair = true;
        source->is_signed = false;
        source->type = TYPE_U32;
    } else if ((b->row.flags & MOVES_BITS) && type != TYPE_MASK) {
        source->type = (uint8_t)as_bits(type);
    }
    bool accumulates = (b->row.traits & IS_DOT) && index == 2;
    b->roles[index] = letter == 'm' ? ROLE_MASK : accumulates ? ROLE_ACCUMULATOR : ROLE_PLAIN;
    b->named_sources += letter != 'm';
}

static bool read_form(builder *b) {
    sim_vector_part *part = b->part;
    const sim_operand *operand = b->syntax->operands, *end = operand + b->syntax->operand_count;
    for (const char *letter = b->row.form; *letter; letter++) {
        if (*letter == 'a') {
            add_source(b, 'a', part->result);
        } else if (*letter == 'm' && operand == end) {
            add_source(b, 'm', sim_scalar_operand(REG_VCC, b->decoder->wave_size / 32));
        } else if (*letter == 'c' && part->type == TYPE_MASK && b->syntax->operand_count == 2) {
            part->mask_result = b->is_scalar ? sim_scalar_operand(REG_SCC, 1) : part->mask_result;
        } else if (operand == end) {
            return false;
        } else if (*letter == 'd') {
            part->result = *operand++;
        } else if (*letter == 'c') {
            part->mask_result = *operand++;
        } else {
            add_source(b, *letter, *operand++);
        }
    }
    return operand == end;
}

static sim_field sdwa_field(const char *name) {
    if (!name || name[0] == 'D') {
        return (sim_field){0, 32};
    }
    uint8_t bits = name[0] == 'B' ? 8 : 16;
    return (sim_field){(uint8_t)((name[strlen(name) - 1] - '0') * bits), bits};
}

static void read_sdwa(builder *b) {
    sim_vector_part *part = b->part;
    for (uint32_t i = 0; i < 2; i++) {
        sim_source *source = &part->sources[i];
        sim_field field = sdwa_field(sim_modifier_text(b->syntax, i ? "src1_sel" : "src0_sel"));
        if (field.bits < source->field[0].bits) {
            source->is_signed = source->from.sign_extend;
        } else {
            field.bits = source->field[0].bits;
        }
        source->field[0] = source->field[1] = field;
    }
    const char *unused = sim_modifier_text(b->syntax, "dst_unused");
    sim_field field = sdwa_field(sim_modifier_text(b->syntax, "dst_sel"));
    part->fill = FILL_ZERO;
    if (unused && field.bits < 32) {
        part->field = field;
        part->fill = strcmp(unused, "UNUSED_PRESERVE") == 0 ? FILL_PRESERVE
                     : strcmp(unused, "UNUSED_SEXT") == 0   ? FILL_SIGN
                                                            : FILL_ZERO;
        b->row.traits |= IS_SHIFTED_WRITE;
    }
}

/* The 16-bit instructions that gfx9 inherited zero the upper half of their result; all others keep the other half
 * (LLVM's zeroesHigh16BitsOfDest). */
static void place_result(builder *b) {
    sim_vector_part *part = b->part;
    const sim_syntax *syntax = b->syntax;
    part->field = (sim_field){0, 32};
    if (b->first == TYPE_FP4) {
        /* CDNA4 ISA, V_CVT_SCALEF32_PK_FP4_F32: op_sel's last two entries number the byte. */
        part->field = (sim_field){(uint8_t)((b->select >> 2 & 3) * 8), 8};
        part->fill = FILL_PRESERVE;
        b->row.traits |= part->field.shift ? IS_SHIFTED_WRITE : 0;
        return;
    }
    if (sim_types[part->type].bits != 16 || part->passes == 2) {
        return;
    }
    bool is_inherited = (syntax->has_short_form && !strchr(b->row.form, 'a')) || strstr(syntax->stem, "legacy");
    bool is_high = part->result.high_half || (b->row.flags & WRITES_HIGH) ||
                   (!(b->row.flags & MIXES) && (b->select >> b->named_sources & 1));
    part->field = (sim_field){is_high ? 16 : 0, 16};
    bool zeroes = part->result.kind != OPERAND_VECTOR || (is_inherited && !sim_is_rdna(b->decoder->arch) && !is_high);
    part->fill = zeroes ? FILL_ZERO : FILL_PRESERVE;
    b->row.traits |= is_high ? IS_SHIFTED_WRITE : 0;
    if (strchr(b->row.form, 'a')) {
        part->sources[2].field[0] = part->sources[2].field[1] = part->field;
    }
}

static void choose_bytes(sim_source *source, uint32_t first, uint32_t second) {
    source->field[0] = (sim_field){(uint8_t)(first * 8), 8};
    source->field[1] = (sim_field){(uint8_t)(second * 8), 8};
    source->word[0] = source->word[1] = 0;
}

/* op_sel numbers the pair, among the register's two or four. Both passes take the one scale. */
static void choose_scaled_pair(builder *b) {
    sim_source *source = &b->part->sources[0], *scale = &b->part->sources[1];
    uint8_t bits = sim_types[b->last].bits, shift = (uint8_t)(b->select * 2 * bits % 32);
    source->field[0] = (sim_field){shift, bits};
    source->field[1] = (sim_field){(uint8_t)(shift + bits), bits};
    source->word[0] = source->word[1] = scale->word[0] = scale->word[1] = 0;
}

static void set_argument(builder *b) {
    sim_vector_part *part = b->part;
    sim_source *source = &part->sources[0];
    uint32_t byte = source->field[0].shift / 8U + (uint32_t)sim_modifier_number(b->syntax, "byte_sel", 0);
    switch (part->op) {
    case OP_TRUTH_TABLE:
        part->argument = (uint32_t)sim_modifier_number(b->syntax, "bitop3", 0);
        break;
    case OP_SINGLE_MAD:
        part->argument = b->row.flags & MIXES ? 32 : sim_types[b->last].bits;
        break;
    case OP_DOT:
        /* For the IU types, neg_lo says which sources are signed. */
        part->argument = sim_types[b->last].bits | (sim_types[b->last].is_signed ? 3 : b->negate & 3) * DOT_SIGNED_A;
        source[0].negate[0] = source[1].negate[0] = false;
        break;
    case OP_BYTE_DOT:
        part->argument = byte_format(b, b->syntax->types[1]) | byte_format(b, b->last) << 2;
        break;
    case OP_FROM_BYTE:
        part->argument = byte_format(b, b->last);
        byte += part->passes == 2 && !source->from.high_half && (b->select & 1) ? 2 : 0;
        choose_bytes(source, byte, byte + part->passes - 1);
        break;
    case OP_FROM_SCALED:
        part->argument = byte_format(b, b->last);
        choose_scaled_pair(b);
        break;
    case OP_FROM_INTEGER:
        if (b->row.form[1] == 'w') {
            choose_bytes(source, byte + b->row.argument, byte + b->row.argument);
        }
        break;
    case OP_PACK_BYTES:
    case OP_PACK_SCALED:
        part->argument = byte_format(b, b->first);
        break;
    case OP_PACK_NORMALISED:
    case OP_SHIFT_TO_BYTES:
        part->argument = sim_types[b->first].is_signed;
        break;
    default:
        break;
    }
}

/* An integer that saturates is computed in 64 bits. */
static bool read_clamp(builder *b) {
    static const sim_op wider[][2] = {{OP_ADD, OP_LONG_ADD},
                                      {OP_SUBTRACT, OP_LONG_SUBTRACT},
                                      {OP_MULTIPLY, OP_LONG_MULTIPLY_ADD},
                                      {OP_MULTIPLY_ADD, OP_LONG_MULTIPLY_ADD},
                                      {OP_ADD_CARRY, OP_ADD_CARRY},
                                      {OP_SUBTRACT_BORROW, OP_SUBTRACT_BORROW},
                                      {OP_DOT, OP_DOT},
                                      {OP_TO_INTEGER, OP_TO_INTEGER}};
    sim_vector_part *part = b->part;
    part->scale = (float)sim_modifier_number(b->syntax, "mul", 1) / (float)sim_modifier_number(b->syntax, "div", 1);
    part->clamp = sim_has_modifier(b->syntax, "clamp");
    part->keeps_nan_in_clamp = b->decoder->arch->family < SIM_GFX12;
    if (!part->clamp || sim_types[part->type].is_float) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(wider); i++) {
        if (part->op == wider[i][0]) {
            part->op = (uint8_t)wider[i][1];
            return true;
        }
    }
    return false;
}

static uint8_t halves_of(const sim_field fields[2]) {
    uint64_t bits = low_bits(fields[0].bits) << fields[0].shift | low_bits(fields[1].bits) << fields[1].shift;
    return (bits & 0xffff ? LOW_HALF : 0) | (bits >> 16 ? HIGH_HALF : 0);
}

static void note_registers(builder *b) {
    sim_instruction *instruction = b->decoder->instruction;
    sim_vector_part *part = b->part;
    for (uint32_t i = 0; i < part->source_count; i++) {
        sim_source *source = &part->sources[i];
        source->is_plain = !source->is_pair && source->field[0].bits == 32 && !source->from.absolute &&
                           !source->negate[0] && !source->negate[1];
        sim_operand used = source->from;
        /* A packed f32 instruction may name a pair, and take one register of it twice. */
        if (part->passes == 2 && used.count == 2 && source->word[0] == source->word[1]) {
            used.reg += source->word[0];
            used.count = 1;
        }
        sim_note_read(instruction, &used, b->roles[i], halves_of(source->field));
    }
    if (part->op == OP_PACK_SCALED) {
        /* LLVM pads for the rest of the result's register as for a source. */
        sim_note_read(instruction, &part->result, ROLE_PLAIN, BOTH_HALVES);
    }
    const sim_field written[2] = {part->field, part->fill == FILL_PRESERVE ? part->field : (sim_field){0, 32}};
    sim_operand exec = sim_scalar_operand(REG_EXEC, b->decoder->wave_size / 32);
    sim_note_write(instruction, &part->result, halves_of(written));
    sim_note_write(instruction, &part->mask_result, BOTH_HALVES);
    if (part->writes_exec) {
        sim_note_write(instruction, &exec, BOTH_HALVES);
    }
}

static bool find_row(builder *b) {
    const sim_syntax *syntax = b->syntax;
    const char *stem = syntax->stem + strlen("v_");
    b->first = syntax->types[0];
    b->last = syntax->types[syntax->type_count ? syntax->type_count - 1 : 0];
    b->is_scalar = sim_starts_with(syntax->stem, "s_");
    if (!b->is_scalar && !sim_starts_with(syntax->stem, "v_")) {
        return false;
    }
    stem += sim_starts_with(stem, "dual_") ? strlen("dual_") : sim_starts_with(stem, "s_") ? strlen("s_") : 0;
    bool is_packed = sim_starts_with(stem, "pk_");
    if (!sim_find_vector_row(stem + (is_packed ? strlen("pk_") : 0), b->first, b->last, &b->row)) {
        return false;
    }
    b->row.flags |= is_packed ? IS_PACKED : 0;
    return true;
}

/* v_pk_mov_b32 takes the low result from its first source, and the high one from its second. */
static void pack_move(builder *b) {
    sim_vector_part *part = b->part;
    part->op = OP_SELECT;
    part->sources[0].word[1] = part->sources[0].word[0];
    part->sources[1].word[1] = part->sources[1].word[0];
    part->sources[part->source_count++] = (sim_source){.from = {.kind = OPERAND_INTEGER, .value = 0xffffffff00000000},
                                                       .type = TYPE_U32,
                                                       .word = {0, 1},
                                                       .field = {{0, 32}, {0, 32}}};
}

static bool is_whole_word(sim_type type) {
    return type == TYPE_MASK || sim_types[type].bits == 32;
}

static bool is_direct(const sim_vector_part *part) {
    bool direct = !part->is_64_bit && part->passes == 1 && !part->dpp.pattern && !part->clamp &&
                  !part->always_flushes && is_whole_word(part->type) && part->result.kind != OPERAND_SCALAR &&
                  part->mask_result.reg != REG_SCC;
    if (part->type != TYPE_MASK) {
        direct &= part->field.bits == 32 && part->fill == FILL_ZERO && part->result.count == 1 &&
                  (!sim_types[part->type].is_float || part->scale == 1);
    }
    for (const sim_source *source = part->sources; source < part->sources + part->source_count; source++) {
        direct &= source->is_plain && is_whole_word(source->type) && !source->word[0] && !source->word[1];
    }
    return direct;
}

static void finish(builder *b) {
    sim_instruction *instruction = b->decoder->instruction;
    sim_vector_part *part = b->part;
    uint32_t flags = b->row.flags;
    /* CDNA ISAs, section 6.4: dot products flush, whatever the mode. */
    bool is_flushing_dot = part->op == OP_HALF_DOT && !sim_is_rdna(b->decoder->arch);
    part->always_flushes = (flags & FLUSHES) || ((flags & FLUSHES_SINGLE) && b->last == TYPE_F32) || is_flushing_dot;
    part->never_flushes = (flags & NEVER_FLUSHES) || part->op == OP_DIV_SCALE || part->op == OP_DIV_FMAS;
    part->is_64_bit = part->op >= OP_FIRST_LONG;
    part->sources[0].is_permuted = part->dpp.pattern != 0;
    note_registers(b);
    if (flags & SWAPS_SOURCES) {
        sim_source first = part->sources[0];
        part->sources[0] = part->sources[1];
        part->sources[1] = first;
    }
    part->is_direct = is_direct(part);
    instruction->run = flags & IS_RELATIVE ? sim_run_relative_vector : sim_run_vector;
    instruction->traits |= b->row.traits | (b->is_scalar ? IS_SALU : IS_VALU) | (part->dpp.pattern ? IS_DPP : 0) |
                           (b->first == TYPE_F64 || b->last == TYPE_F64 ? IS_DOUBLE : 0);
    if ((flags & COUNTS_FLOPS) && !b->is_scalar) {
        uint32_t products = b->row.traits & IS_DOT ? 32U / sim_types[b->last].bits : part->passes;
        instruction->flops += 2 * products * b->decoder->wave_size;
    }
}

bool sim_decode_vector(sim_decoder *decoder, sim_vector_part *part) {
    sim_syntax *syntax = &decoder->syntax;
    builder b = {.decoder = decoder, .syntax = syntax, .part = part};
    if (!find_row(&b)) {
        return false;
    }
    *part = (sim_vector_part){.op = (uint8_t)b.row.op,
                              .passes = b.row.flags & IS_PACKED ? 2 : 1,
                              .type = (uint8_t)(b.row.form[0] == 'c' ? TYPE_MASK : b.first),
                              .writes_exec = sim_starts_with(syntax->stem, "v_cmpx_"),
                              .argument = b.row.argument};
    if (b.row.flags & (PACKS_RESULT | PACKS_BYTES)) {
        part->type = b.row.flags & PACKS_BYTES ? TYPE_U16 : TYPE_U32;
    }
    b.select = sim_modifier_list(syntax, "op_sel", 1, 0) | (strcmp(syntax->stem, "s_cvt_hi") == 0);
    b.select_high = sim_modifier_list(syntax, "op_sel_hi", 1, b.row.flags & MIXES ? 0 : 7);
    b.negate = sim_modifier_list(syntax, "neg_lo", 1, 0);
    b.negate_high = sim_modifier_list(syntax, "neg_hi", 1, 0);
    bool is_packed_move = part->op == OP_MOV && part->passes == 2;
    b.row.form = is_packed_move ? "dss" : b.row.form;
    if (!read_form(&b) || !read_clamp(&b) || (syntax->is_dpp && !sim_decode_dpp(syntax, &part->dpp))) {
        return false;
    }
    if (is_packed_move) {
        pack_move(&b);
    }
    place_result(&b);
    if (syntax->is_sdwa) {
        read_sdwa(&b);
    }
    set_argument(&b);
    finish(&b);
    return true;
}
