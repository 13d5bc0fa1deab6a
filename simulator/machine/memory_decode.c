/* Decodes memory instructions. gfx11 renamed nearly all of them, but both generations build names from the same words.
 */
#include "memory.h"

static const struct {
    const char *prefix;
    sim_space space;
    uint32_t traits;
} spaces[] = {{"s_buffer_", SPACE_BUFFER, IS_SMEM},
              {"s_", SPACE_GLOBAL, IS_SMEM},
              {"global_", SPACE_GLOBAL, IS_VMEM},
              {"flat_", SPACE_FLAT, IS_VMEM},
              {"scratch_", SPACE_SCRATCH, IS_VMEM},
              {"buffer_", SPACE_BUFFER, IS_VMEM},
              {"ds_", SPACE_LDS, IS_LDS}};

typedef enum { SIZE, SIGNED_SIZE, LOADS, STORES, ADDRESSES, HALF, TO_LDS, ADDS_LANE, TRANSPOSES } word_kind;

/* The value of a word that gives two addresses is the unit of their offsets, in elements. */
static const struct {
    const char *word;
    word_kind kind;
    uint8_t value;
} words[] = {{"load", LOADS, 0},
             {"read", LOADS, 0},
             {"read2", LOADS, 1},
             {"read2st64", LOADS, 64},
             {"store", STORES, 0},
             {"write", STORES, 0},
             {"write2", STORES, 1},
             {"write2st64", STORES, 64},
             {"2addr", ADDRESSES, 1},
             {"stride64", ADDRESSES, 64},
             {"byte", SIZE, 1},
             {"ubyte", SIZE, 1},
             {"b8", SIZE, 1},
             {"u8", SIZE, 1},
             {"sbyte", SIGNED_SIZE, 1},
             {"i8", SIGNED_SIZE, 1},
             {"short", SIZE, 2},
             {"ushort", SIZE, 2},
             {"b16", SIZE, 2},
             {"u16", SIZE, 2},
             {"sshort", SIGNED_SIZE, 2},
             {"i16", SIGNED_SIZE, 2},
             {"dword", SIZE, 4},
             {"b32", SIZE, 4},
             {"dwordx2", SIZE, 8},
             {"b64", SIZE, 8},
             {"dwordx3", SIZE, 12},
             {"b96", SIZE, 12},
             {"dwordx4", SIZE, 16},
             {"b128", SIZE, 16},
             {"dwordx8", SIZE, 32},
             {"b256", SIZE, 32},
             {"dwordx16", SIZE, 64},
             {"b512", SIZE, 64},
             {"d16", HALF, LOW_HALF},
             {"hi", HALF, HIGH_HALF},
             {"lds", TO_LDS, 0},
             {"addtid", ADDS_LANE, 0},
             {"tr", TRANSPOSES, 0}};

static void apply_word(sim_memory_part *part, word_kind kind, uint8_t value, uint32_t *stride) {
    switch (kind) {
    case SIZE:
    case SIGNED_SIZE:
        /* ds_read_b64_tr_b16 names its elements' size last. */
        part->bytes = part->bytes ? part->bytes : value;
        part->is_signed = kind == SIGNED_SIZE;
        break;
    case LOADS:
    case STORES:
        part->action = kind == LOADS ? ACTION_LOAD : ACTION_STORE;
        *stride = value;
        break;
    case ADDRESSES:
        *stride = value;
        break;
    case HALF:
        part->halves = value;
        break;
    default:
        part->to_lds |= kind == TO_LDS;
        part->adds_lane |= kind == ADDS_LANE;
        part->transposes |= kind == TRANSPOSES;
    }
}

static bool read_words(const char *name, sim_memory_part *part, uint32_t *stride) {
    part->action = ACTION_ATOMIC;
    for (; *name; name += *name == '_') {
        size_t length = strcspn(name, "_"), i = 0;
        while (i < COUNT_OF(words) && (strncmp(name, words[i].word, length) != 0 || words[i].word[length])) {
            i++;
        }
        if (i == COUNT_OF(words)) {
            return false;
        }
        apply_word(part, words[i].kind, words[i].value, stride);
        name += length;
    }
    return part->action != ACTION_ATOMIC && part->bytes > 0;
}

static bool cut_word(char *name, const char *word) {
    char *found = strstr(name, word);
    if (found) {
        *found = '\0';
    }
    return found != NULL;
}

static bool read_atomic(const sim_syntax *syntax, const char *stem, sim_memory_part *part, bool *returns) {
    char name[sizeof syntax->stem];
    snprintf(name, sizeof name, "%s", stem + (sim_starts_with(stem, "atomic_") ? strlen("atomic_") : 0));
    *returns = cut_word(name, "_rtn");
    bool is_long = cut_word(name, "_x2");
    part->action = ACTION_ATOMIC;
    if (syntax->type_count) {
        part->type = (uint8_t)syntax->types[0];
    } else if (sim_starts_with(name, "sm")) {
        part->type = is_long ? TYPE_I64 : TYPE_I32;
    } else if (name[0] == 'f') {
        part->type = is_long ? TYPE_F64 : TYPE_F32;
    } else {
        part->type = is_long ? TYPE_U64 : TYPE_U32;
    }
    part->bytes = sim_types[part->type].bits == 64 ? 8 : 4;
    return sim_atomic_named(name, &part->atomic) &&
           !(sim_atomic_compares(part->atomic) && sim_types[part->type].is_float);
}

/* The cache policy changes nothing here, where all memory is coherent. */
static void ignore_policy(sim_syntax *syntax) {
    static const char *const policies[] = {"glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope", "nv"};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        sim_has_modifier(syntax, policies[i]);
    }
}

static bool decode_cache_control(sim_decoder *decoder) {
    static const struct {
        const char *mnemonic;
        sim_queue_kind queue;
    } rows[] = {{"buffer_wbinvl1", QUEUE_COUNT},
                {"buffer_wbinvl1_vol", QUEUE_COUNT},
                {"buffer_invl2", QUEUE_COUNT},
                {"buffer_inv", QUEUE_COUNT},
                {"buffer_gl0_inv", QUEUE_COUNT},
                {"buffer_gl1_inv", QUEUE_COUNT},
                {"buffer_wbl2", QUEUE_LOAD},
                {"global_inv", QUEUE_LOAD},
                {"global_wb", QUEUE_STORE},
                {"global_wbinv", QUEUE_STORE},
                {"ds_nop", QUEUE_LDS}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(decoder->syntax.mnemonic, rows[i].mnemonic) == 0) {
            decoder->instruction->run = sim_run_cache_control;
            decoder->instruction->traits = rows[i].queue == QUEUE_LDS ? IS_LDS : IS_VMEM;
            decoder->instruction->queue = (uint8_t)rows[i].queue;
            return true;
        }
    }
    return false;
}

static bool read_operands(sim_decoder *decoder, sim_memory_part *part, bool returns) {
    const sim_operand *operand = decoder->syntax.operands, *end = operand + decoder->syntax.operand_count;
    if (decoder->instruction->traits == IS_SMEM) {
        part->result = operand[0];
        part->base = operand[1];
        part->scalar_offset = operand[2].kind == OPERAND_SCALAR ? operand[2] : part->scalar_offset;
        part->offsets[0] += operand[2].kind == OPERAND_SCALAR ? 0 : (int32_t)operand[2].value;
        return part->action == ACTION_LOAD;
    }
    if (part->space == SPACE_BUFFER) {
        operand = end - 3;
        part->result = returns ? decoder->syntax.operands[0] : part->result;
        part->data[0] = part->action != ACTION_LOAD ? decoder->syntax.operands[0] : part->data[0];
        part->address = operand[0];
        part->base = operand[1];
        part->scalar_offset = operand[2];
        part->scalar_offset.value = sim_constant(&operand[2], TYPE_U32);
        return part->base.count == 4 && !part->adds_lane;
    }
    part->result = returns ? *operand++ : part->result;
    part->address = part->adds_lane ? part->address : *operand++;
    part->data[0] = part->action != ACTION_LOAD ? *operand++ : part->data[0];
    if (operand < end) {
        *(part->space == SPACE_LDS ? &part->data[1] : &part->base) = *operand++;
    }
    return operand == end && (!part->adds_lane || part->space == SPACE_LDS);
}

/* Leaves the new value in data[0], and the value to compare with in data[1]. */
static void order_atomic_data(const sim_syntax *syntax, sim_memory_part *part) {
    uint8_t count = part->bytes / 4;
    if (part->result.kind == OPERAND_VECTOR) {
        part->result.count = count;
    }
    if (sim_starts_with(syntax->mnemonic, "ds_cmpst_")) {
        sim_operand expected = part->data[0];
        part->data[0] = part->data[1];
        part->data[1] = expected;
    } else if (part->space != SPACE_LDS && sim_atomic_compares(part->atomic)) {
        part->data[0].count = count;
        part->data[1] = part->data[0];
        part->data[1].reg += count;
    }
}

static void finish(sim_decoder *decoder, bool returns) {
    sim_instruction *instruction = decoder->instruction;
    const sim_memory_part *part = &instruction->memory;
    bool exceeds_two_registers = part->data[0].count + part->data[1].count > 2;
    uint8_t data_halves = part->halves == BOTH_HALVES && part->bytes < 4 ? LOW_HALF : part->halves;
    sim_note_write(instruction, &part->result, part->halves);
    sim_note_read(instruction, &part->address, ROLE_PLAIN, BOTH_HALVES);
    sim_note_read(instruction, &part->base, ROLE_PLAIN, BOTH_HALVES);
    sim_note_read(instruction, &part->scalar_offset, ROLE_PLAIN, BOTH_HALVES);
    for (int i = 0; i < 2; i++) {
        sim_note_read(instruction, &part->data[i], exceeds_two_registers ? ROLE_STORE_DATA : ROLE_PLAIN, data_halves);
    }
    if (instruction->traits == IS_SMEM) {
        instruction->run = sim_run_scalar_load;
        instruction->queue = QUEUE_SCALAR;
        return;
    }
    instruction->run = sim_run_memory;
    instruction->queue = part->space == SPACE_LDS                                 ? QUEUE_LDS
                         : returns || part->to_lds || !sim_is_rdna(decoder->arch) ? QUEUE_LOAD
                                                                                  : QUEUE_STORE;
    if (part->to_lds || part->adds_lane) {
        sim_operand m0 = sim_scalar_operand(REG_M0, 1);
        sim_note_read(instruction, &m0, ROLE_PLAIN, BOTH_HALVES);
        instruction->traits |= IS_EARLY_M0_READER;
    }
}

bool sim_decode_memory(sim_decoder *decoder) {
    sim_syntax *syntax = &decoder->syntax;
    const char *hint = sim_modifier_text(syntax, "th");
    bool asks_for_old =
        sim_has_modifier(syntax, "glc") || sim_has_modifier(syntax, "sc0") || (hint && strstr(hint, "RETURN"));
    ignore_policy(syntax);
    if (decode_cache_control(decoder)) {
        return true;
    }
    size_t row = 0;
    while (row < COUNT_OF(spaces) && !sim_starts_with(syntax->mnemonic, spaces[row].prefix)) {
        row++;
    }
    if (row == COUNT_OF(spaces) || syntax->operand_count < (spaces[row].space == SPACE_BUFFER ? 3U : 1U)) {
        return false;
    }
    size_t skipped = strlen(spaces[row].prefix);
    const sim_memory_part blank = {.space = (uint8_t)spaces[row].space, .halves = BOTH_HALVES, .address_count = 1};
    sim_memory_part part = blank;
    uint32_t stride = 0;
    bool returns;
    if (read_words(syntax->mnemonic + skipped, &part, &stride)) {
        part.to_lds |= sim_has_modifier(syntax, "lds");
        returns = part.action == ACTION_LOAD && !part.to_lds;
    } else {
        part = blank;
        stride = 0;
        if (spaces[row].traits == IS_SMEM || !read_atomic(syntax, syntax->stem + skipped, &part, &returns)) {
            return false;
        }
        returns |= asks_for_old;
    }
    part.has_index = sim_has_modifier(syntax, "idxen");
    part.has_offset = sim_has_modifier(syntax, "offen");
    part.offsets[0] = (int32_t)sim_modifier_number(syntax, "offset", 0);
    if (stride) {
        part.address_count = 2;
        part.offsets[0] = (int32_t)(sim_modifier_number(syntax, "offset0", 0) * stride * part.bytes);
        part.offsets[1] = (int32_t)(sim_modifier_number(syntax, "offset1", 0) * stride * part.bytes);
    }
    decoder->instruction->traits = spaces[row].traits;
    if (!read_operands(decoder, &part, returns) ||
        (part.transposes && strcmp(syntax->mnemonic, "ds_read_b64_tr_b16") != 0)) {
        return false;
    }
    if (part.action == ACTION_ATOMIC) {
        order_atomic_data(syntax, &part);
    }
    decoder->instruction->memory = part;
    finish(decoder, returns);
    return true;
}
