/* The shapes, lane maps and timings of MFMA and WMMA. The maps are from the CDNA4 ISA, section 7.1.4, the RDNA3 ISA,
 * section 7.9, and the RDNA4 ISA, section 7.12.2. */
#include "wave.h"

#include <stdlib.h>

static bool read_name(const sim_syntax *syntax, sim_matrix_part *part) {
    part->is_scaled = sim_starts_with(syntax->mnemonic, "v_mfma_scale_");
    const char *shape = strchr(syntax->mnemonic + strlen(part->is_scaled ? "v_mfma_scale_" : "v_mfma_"), '_');
    if (!shape || sim_starts_with(syntax->mnemonic, "v_mfma_ld")) {
        return false;
    }
    char *rest;
    part->size = (uint8_t)strtoul(shape + 1, &rest, 10);
    part->depth = (uint8_t)strtoul(strchr(rest + 1, 'x') + 1, &rest, 10);
    part->types[2] = (uint8_t)syntax->types[0];
    for (; *rest; rest += *rest == '_') {
        size_t length = strcspn(rest, "_");
        sim_type type = sim_type_named(rest, length);
        if (type != TYPE_NONE) {
            part->types[0] = (uint8_t)(part->types[0] ? part->types[0] : type);
            part->types[1] = (uint8_t)type;
        }
        rest += length;
    }
    return true;
}

static void map_mfma(sim_matrix_part *part) {
    uint32_t size = part->size, blocks = part->blocks, width = size < 16 ? size : 16;
    for (uint32_t k = 0; k < part->depth; k++) {
        part->depth_offset[k] = (uint16_t)(k % part->input_items * MAX_LANES + size * blocks * (k / part->input_items));
    }
    uint32_t height = part->types[2] == TYPE_F64 ? 1 : 4;
    uint32_t blocks_per_item = (MAX_LANES * height + size * size - 1) / (size * size);
    uint32_t rows_per_item = MAX_LANES / blocks_per_item / size, groups = size / (height * rows_per_item);
    for (uint32_t item = 0; item < part->output_items; item++) {
        for (uint32_t lane = 0; lane < MAX_LANES; lane += width) {
            uint32_t run = lane / size;
            uint32_t block = item / height / groups * blocks_per_item + run / rows_per_item;
            uint32_t i = item % height + height * (run % rows_per_item + rows_per_item * (item / height % groups));
            if (part->types[2] == TYPE_F64 && size == 4) {
                /* Here the blocks vary fastest, as AMD's calculator shows. */
                block = run % blocks;
                i = run / blocks;
            }
            part->row[item][lane / width] = (uint8_t)(i + size * block);
            part->column[item][lane / width] = (uint8_t)(lane % size + size * block);
        }
    }
}

/* Whether the instruction runs in the XDL unit, and for how many passes: the CDNA ISAs' tables of MFMA opcodes. */
static void time_mfma(sim_decoder *decoder) {
    sim_instruction *instruction = decoder->instruction;
    const sim_matrix_part *part = instruction->matrix;
    sim_family family = decoder->arch->family;
    bool is_new = sim_is_gfx94x(decoder->arch);
    instruction->passes = part->size == 4 ? 2 : part->size == 16 ? 8 : 16;
    if (part->types[2] == TYPE_F64) {
        instruction->traits |= IS_DGEMM;
        instruction->passes = part->size == 4 ? 4 : family == SIM_GFX950 ? 16 : 8;
    } else if (!is_new || part->types[0] != TYPE_F32) {
        instruction->traits |= IS_XDL;
        /* An F8F6F4 instruction takes twice as long if either input has 8 bits (CDNA4 ISA, section 7.1.5). */
        instruction->passes >>= is_new && part->blocks == 1 && part->sources[0].count < 8 && part->sources[1].count < 8;
    }
}

/* CDNA4 ISA, section 7.1.5: cbsz and blgp name the formats of A and B. Each has 32 elements in a lane. */
static bool read_formats(sim_matrix_part *part) {
    static const uint8_t types[] = {TYPE_FP8, TYPE_BF8, TYPE_FP6, TYPE_BF6, TYPE_FP4};
    const uint8_t codes[2] = {part->broadcast_size, part->lane_pattern};
    part->broadcast_size = part->lane_pattern = 0;
    for (uint32_t side = 0; side < 2; side++) {
        if (codes[side] >= COUNT_OF(types) || part->sources[side].count != sim_types[types[codes[side]]].bits) {
            return false;
        }
        part->types[side] = types[codes[side]];
    }
    return true;
}

/* CDNA4 ISA, section 7.2.1: a scale is one byte of a VGPR, or the exponent of an inline constant, and is 1 if the
 * instruction has none. Only FP8 by FP8 can then do without them, since its A and B share one map of k. */
static bool read_scales(sim_syntax *syntax, sim_matrix_part *part) {
    if (!part->is_scaled) {
        part->sources[MATRIX_FIRST_SCALE] = part->sources[MATRIX_FIRST_SCALE + 1] =
            (sim_operand){.kind = OPERAND_REAL, .value = double_bits(1)};
        part->is_scaled = sim_types[part->types[0]].bits < 8 || sim_types[part->types[1]].bits < 8;
    }
    uint32_t low = sim_modifier_list(syntax, "op_sel", 1, 0), high = sim_modifier_list(syntax, "op_sel_hi", 1, 3);
    for (uint32_t side = 0; side < 2; side++) {
        sim_operand *scale = &part->sources[MATRIX_FIRST_SCALE + side];
        if (scale->kind == OPERAND_SCALAR || scale->kind == OPERAND_LITERAL) {
            return false;
        }
        uint32_t byte = (high >> side & 1) * 2 + (low >> side & 1);
        part->scale_shifts[side] = (uint8_t)(scale->kind == OPERAND_VECTOR ? byte * 8 : SCALE_SHIFT_IN_F32);
        scale->value = sim_constant(scale, TYPE_F32);
    }
    return true;
}

static bool decode_mfma(sim_decoder *decoder, sim_matrix_part *part) {
    sim_syntax *syntax = &decoder->syntax;
    part->broadcast_size = (uint8_t)sim_modifier_number(syntax, "cbsz", 0);
    part->broadcast_block = (uint8_t)sim_modifier_number(syntax, "abid", 0);
    part->lane_pattern = (uint8_t)sim_modifier_number(syntax, "blgp", 0);
    if (strstr(syntax->mnemonic, "f8f6f4") && !(read_formats(part) && read_scales(syntax, part))) {
        return false;
    }
    if (part->types[2] == TYPE_F64) {
        part->broadcast_size = part->lane_pattern = 0;
        part->negate_low = part->negate_high = (uint8_t)sim_modifier_list(syntax, "neg", 1, 0);
        part->negate_high &= 3;
    }
    part->input_items = (uint8_t)(part->sources[0].count * 32 / sim_types[part->types[0]].bits);
    part->output_items = (uint8_t)(part->result.count * 32 / sim_types[part->types[2]].bits);
    part->blocks = (uint8_t)(part->output_items * MAX_LANES / (part->size * part->size));
    part->flushes = decoder->arch->family == SIM_GFX90A && sim_types[part->types[0]].bits == 16;
    part->uses_fnuz = decoder->arch->family == SIM_GFX942;
    decoder->instruction->traits = IS_VALU | IS_MFMA;
    map_mfma(part);
    time_mfma(decoder);
    return 1 << part->broadcast_size <= part->blocks &&
           (!part->broadcast_size || part->broadcast_block < 1 << part->broadcast_size);
}

static bool decode_wmma(sim_decoder *decoder, sim_matrix_part *part) {
    sim_syntax *syntax = &decoder->syntax;
    bool is_gfx12 = decoder->arch->family == SIM_GFX12;
    uint32_t bits = sim_types[part->types[0]].bits, runs = decoder->wave_size / 16;
    part->blocks = 1;
    part->input_items = (uint8_t)(part->sources[0].count * 32 / bits);
    part->output_items = (uint8_t)(16 / runs);
    part->negate_low = (uint8_t)sim_modifier_list(syntax, "neg_lo", 1, 0);
    part->negate_high = (uint8_t)sim_modifier_list(syntax, "neg_hi", 1, 0);
    part->high_half = sim_modifier_list(syntax, "op_sel", 1, 0) >> 2 & 1;
    part->clamp = sim_has_modifier(syntax, "clamp");
    sim_has_modifier(syntax, "op_sel_hi"); /* has no meaning here */
    part->packs_output = is_gfx12 && sim_types[part->types[2]].bits == 16;
    part->repeats_inputs = !is_gfx12;
    /* A and B share one map of k, so only the order of the sum depends on it. */
    uint32_t together = bits == 16 && is_gfx12 ? 4 : part->input_items, spread = part->depth / part->input_items;
    for (uint32_t k = 0; k < part->depth; k++) {
        uint32_t item = k % together + k / (together * spread) * together;
        part->depth_offset[k] = (uint16_t)(item * MAX_LANES + k / together % spread * 16);
    }
    for (uint32_t item = 0; item < part->output_items; item++) {
        for (uint32_t run = 0; run < runs; run++) {
            part->row[item][run] = (uint8_t)(is_gfx12 ? item + run % 2 * 8 + run / 2 * 4 : item * runs + run);
        }
    }
    /* The cycles are those of AMD's calculator. */
    decoder->instruction->passes = is_gfx12 ? (bits == 16 ? 4 : 2) : (bits == 4 ? 4 : 8);
    decoder->instruction->traits = IS_VALU | IS_WMMA;
    return true;
}

bool sim_decode_matrix(sim_decoder *decoder) {
    sim_instruction *instruction = decoder->instruction;
    sim_matrix_part *part = instruction->matrix;
    const sim_syntax *syntax = &decoder->syntax;
    if (!read_name(syntax, part) || syntax->operand_count != (part->is_scaled ? 6U : 4U)) {
        return false;
    }
    part->result = syntax->operands[0];
    memcpy(part->sources, &syntax->operands[1], sizeof part->sources);
    if (part->sources[0].kind != OPERAND_VECTOR || part->sources[1].kind != OPERAND_VECTOR ||
        !(sim_is_rdna(decoder->arch) ? decode_wmma(decoder, part) : decode_mfma(decoder, part))) {
        return false;
    }
    part->sources[2].value = sim_constant(&part->sources[2], part->types[2]);
    instruction->run = sim_run_matrix;
    instruction->flops = 2U * part->size * part->size * part->depth * part->blocks;
    sim_note_write(instruction, &part->result, BOTH_HALVES);
    for (int i = 0; i < MATRIX_MAX_SOURCES; i++) {
        sim_note_read(instruction, &part->sources[i], i == 2 ? ROLE_ACCUMULATOR : ROLE_PLAIN, BOTH_HALVES);
    }
    return true;
}
