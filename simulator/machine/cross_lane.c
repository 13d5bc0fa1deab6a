/* Moving values between lanes: DPP, and the lane and permute instructions. */
#include "vector.h"

typedef enum {
    DPP_NONE,
    DPP_QUAD,
    DPP_EIGHT,
    DPP_ROW_LEFT,
    DPP_ROW_RIGHT,
    DPP_ROW_ROTATE,
    DPP_WAVE_LEFT,
    DPP_WAVE_RIGHT,
    DPP_WAVE_ROTATE_LEFT,
    DPP_WAVE_ROTATE_RIGHT,
    DPP_ROW_XOR,
    DPP_ROW_SHARE,
    DPP_BROADCAST
} dpp_pattern;

static int32_t dpp_source(const sim_dpp *dpp, int32_t lane) {
    int32_t amount = (int32_t)dpp->argument, row = lane & ~15, place = lane & 15;
    switch (dpp->pattern) {
    case DPP_QUAD:
        return (lane & ~3) | (amount >> 2 * (lane & 3) & 3);
    case DPP_EIGHT:
        return (lane & ~7) | (amount >> 3 * (lane & 7) & 7);
    case DPP_ROW_LEFT:
        return place + amount < 16 ? lane + amount : -1;
    case DPP_ROW_RIGHT:
        return place >= amount ? lane - amount : -1;
    case DPP_ROW_ROTATE:
        return row | ((place - amount) & 15);
    case DPP_WAVE_LEFT:
        return lane < 63 ? lane + 1 : -1;
    case DPP_WAVE_RIGHT:
        return lane - 1;
    case DPP_WAVE_ROTATE_LEFT:
        return (lane + 1) & 63;
    case DPP_WAVE_ROTATE_RIGHT:
        return (lane - 1) & 63;
    case DPP_ROW_XOR:
        return lane ^ amount;
    case DPP_ROW_SHARE:
        return row | amount;
    default:
        return (lane & ~amount) - 1;
    }
}

uint64_t sim_dpp_lanes(const sim_wave *wave, const sim_dpp *dpp, sim_row *sources) {
    uint64_t exec = sim_exec(wave), written = 0;
    for (uint32_t l = 0; l < wave->lanes; l++) {
        int32_t source = dpp_source(dpp, (int32_t)l);
        bool is_valid = source >= 0 && (dpp->fetch_inactive || (exec >> source & 1));
        bool is_enabled = (dpp->row_mask >> l / 16 & 1) && (dpp->bank_mask >> l / 4 % 4 & 1);
        sources->i[l] = is_valid ? source : -1;
        written |= (uint64_t)(is_enabled && (is_valid || dpp->zero_fill)) << l;
    }
    return written & exec;
}

bool sim_decode_dpp(sim_syntax *syntax, sim_dpp *dpp) {
    static const struct {
        const char *name;
        dpp_pattern pattern;
        uint32_t list_bits, argument;
    } controls[] = {{"quad_perm", DPP_QUAD, 2, 0},
                    {"dpp8", DPP_EIGHT, 3, 0},
                    {"row_shl", DPP_ROW_LEFT, 0, 0},
                    {"row_shr", DPP_ROW_RIGHT, 0, 0},
                    {"row_ror", DPP_ROW_ROTATE, 0, 0},
                    {"wave_shl", DPP_WAVE_LEFT, 0, 0},
                    {"wave_shr", DPP_WAVE_RIGHT, 0, 0},
                    {"wave_rol", DPP_WAVE_ROTATE_LEFT, 0, 0},
                    {"wave_ror", DPP_WAVE_ROTATE_RIGHT, 0, 0},
                    {"row_mirror", DPP_ROW_XOR, 0, 15},
                    {"row_half_mirror", DPP_ROW_XOR, 0, 7},
                    {"row_xmask", DPP_ROW_XOR, 0, 0},
                    {"row_share", DPP_ROW_SHARE, 0, 0},
                    {"row_newbcast", DPP_ROW_SHARE, 0, 0},
                    {"row_bcast", DPP_BROADCAST, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        const char *name = controls[i].name;
        if (sim_has_modifier(syntax, name)) {
            dpp->pattern = (uint8_t)controls[i].pattern;
            dpp->argument = controls[i].list_bits
                                ? sim_modifier_list(syntax, name, controls[i].list_bits, 0)
                                : (uint32_t)sim_modifier_number(syntax, name, 0) | controls[i].argument;
        }
    }
    dpp->row_mask = (uint8_t)sim_modifier_number(syntax, "row_mask", 15);
    dpp->bank_mask = (uint8_t)sim_modifier_number(syntax, "bank_mask", 15);
    dpp->zero_fill = sim_has_modifier(syntax, "bound_ctrl") || dpp->pattern == DPP_EIGHT;
    dpp->fetch_inactive = sim_modifier_number(syntax, "fi", 0) != 0;
    return dpp->pattern != DPP_NONE;
}

typedef struct {
    sim_row value, shadow;
} tracked_row;

SIM_INLINE void read_row(const sim_wave *wave, const sim_operand *operand, tracked_row *row) {
    uint32_t lanes = wave->lanes;
    if (operand->kind == OPERAND_VECTOR) {
        row->value = wave->v[operand->reg];
        sim_get_shadow(wave, operand->reg, &row->shadow);
        return;
    }
    uint32_t value = (uint32_t)sim_scalar_value(wave, operand), shadow = (uint32_t)sim_scalar_shadow(wave, operand);
    EACH_LANE(row->value.u[l] = value; row->shadow.u[l] = shadow)
}

/* Each active lane takes the value of its source lane, or zero where that is negative. */
SIM_INLINE void write_permuted(sim_wave *wave, const sim_operand *operand, const tracked_row *from,
                               const sim_row *sources, uint64_t active) {
    tracked_row moved;
    uint32_t lanes = wave->lanes;
    EACH_LANE(uint32_t keep = sources->i[l] < 0 ? 0 : UINT32_MAX, source = sources->u[l] & keep;
              moved.value.u[l] = from->value.u[source] & keep; moved.shadow.u[l] = from->shadow.u[source] & keep)
    sim_write_row(wave, operand->reg, active, &moved.value, &moved.shadow, 0);
}

static uint32_t selected_lane(sim_wave *wave, const sim_operand *operand) {
    sim_require_defined(wave, operand, 1, "which lane is used");
    return (uint32_t)sim_scalar_value(wave, operand) & (wave->lanes - 1);
}

static void run_read_lane(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    uint64_t exec = sim_exec(wave);
    uint32_t lane = part->source_count > 1 ? selected_lane(wave, &part->sources[1].from)
                    : exec                 ? sim_first_lane(exec)
                                           : 0;
    tracked_row row;
    read_row(wave, &part->sources[0].from, &row);
    sim_write_scalar(wave, &part->result, row.value.u[lane], row.shadow.u[lane]);
}

static void run_write_lane(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    tracked_row row;
    read_row(wave, &part->sources[0].from, &row);
    sim_write_row(wave, part->result.reg, 1ULL << selected_lane(wave, &part->sources[1].from), &row.value, &row.shadow,
                  0);
}

static void run_swap(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    const sim_operand *sides[2] = {&part->result, &part->sources[0].from};
    uint32_t lanes = wave->lanes, mask = (uint32_t)low_bits(sim_types[part->type].bits);
    tracked_row rows[2];
    for (int side = 0; side < 2; side++) {
        tracked_row *row = &rows[side];
        uint32_t from = sides[!side]->high_half ? 16 : 0, to = sides[side]->high_half ? 16 : 0;
        read_row(wave, sides[!side], row);
        EACH_LANE(row->value.u[l] = (row->value.u[l] >> from & mask) << to;
                  row->shadow.u[l] = (row->shadow.u[l] >> from & mask) << to)
    }
    for (int side = 0; side < 2; side++) {
        uint32_t kept = ~(mask << (sides[side]->high_half ? 16 : 0));
        sim_write_row(wave, sides[side]->reg, sim_exec(wave), &rows[side].value, &rows[side].shadow, kept);
    }
}

/* The result's odd blocks of lanes change places with the source's even ones. */
static void run_swap_blocks(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    uint32_t lanes = wave->lanes;
    uint64_t even = part->argument == 16 ? 0x0000ffff0000ffff : 0xffffffff;
    tracked_row first, second;
    sim_row partners = {0};
    read_row(wave, &part->result, &first);
    read_row(wave, &part->sources[0].from, &second);
    EACH_LANE(partners.u[l] = (uint32_t)l ^ part->argument)
    write_permuted(wave, &part->result, &second, &partners, sim_exec(wave) & ~even);
    write_permuted(wave, &part->sources[0].from, &first, &partners, sim_exec(wave) & even);
}

/* The argument flips the row, or the half of the wave, that a lane reads from. */
static void run_permute_lanes(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    const sim_operand *selector = &part->sources[1].from;
    uint64_t exec = sim_exec(wave), written = 0;
    uint64_t selectors = (uint32_t)sim_scalar_value(wave, selector) | sim_scalar_value(wave, &part->sources[2].from)
                                                                          << 32;
    if (part->argument >= wave->lanes) {
        return;
    }
    sim_require_defined(wave, selector, exec, "which lane is used");
    sim_row sources = {0};
    for (uint32_t l = 0; l < wave->lanes; l++) {
        uint64_t place = part->source_count == 1   ? l
                         : part->source_count == 2 ? wave->v[selector->reg].u[l]
                                                   : selectors >> l % 16 * 4;
        uint32_t source = ((l & ~15U) ^ part->argument) | (place & 15);
        bool is_valid = part->dpp.fetch_inactive || (exec >> source & 1);
        sources.i[l] = is_valid ? (int32_t)source : -1;
        written |= (uint64_t)(is_valid || part->dpp.zero_fill) << l;
    }
    tracked_row row;
    read_row(wave, &part->sources[0].from, &row);
    write_permuted(wave, &part->result, &row, &sources, written & exec);
}

/* The LDS's crossbar reads zero from an inactive lane. */
SIM_INLINE void finish_crossbar(sim_wave *wave, const sim_vector_part *part, sim_row *sources) {
    uint64_t exec = sim_exec(wave);
    for (uint32_t l = 0; l < wave->lanes && exec != wave->all_lanes && !part->dpp.fetch_inactive; l++) {
        sources->i[l] = sources->i[l] >= 0 && (exec >> sources->i[l] & 1) ? sources->i[l] : -1;
    }
    tracked_row row;
    read_row(wave, &part->sources[part->source_count - 1].from, &row);
    write_permuted(wave, &part->result, &row, sources, exec);
    wave->step.lds_cycles = (uint16_t)(wave->lanes / 32);
    sim_issue(wave, QUEUE_LDS, exec);
}

/* On gfx10 and gfx11 the crossbar stays within each half of a wave. */
SIM_INLINE uint32_t addressed_lane(const sim_wave *wave, const sim_vector_part *part, uint32_t lane) {
    uint32_t reach = wave->lanes == 64 && (wave->group->arch->major == 9 || wave->group->arch->major == 12) ? 63 : 31;
    return (lane & ~reach) | ((wave->v[part->sources[0].from.reg].u[lane] + part->argument) / 4 & reach);
}

SIM_VECTORISED static void run_pull(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    uint32_t lanes = wave->lanes;
    sim_row sources = {0};
    sim_require_defined(wave, &part->sources[0].from, sim_exec(wave), "which lane is used");
    EACH_LANE(sources.u[l] = addressed_lane(wave, part, (uint32_t)l))
    finish_crossbar(wave, part, &sources);
}

static void run_push(sim_wave *wave, const sim_instruction *instruction) {
    const sim_vector_part *part = &instruction->vector;
    sim_row sources;
    memset(&sources, 0xff, sizeof sources);
    sim_require_defined(wave, &part->sources[0].from, sim_exec(wave), "which lane is used");
    for (uint64_t left = sim_exec(wave); left; left &= left - 1) {
        sources.u[addressed_lane(wave, part, sim_first_lane(left))] = sim_first_lane(left);
    }
    finish_crossbar(wave, part, &sources);
}

/* The ISA manuals' DS_SWIZZLE_B32, in its bit-mask, quad and rotate modes. */
static uint32_t swizzled_lane(uint32_t pattern, uint32_t lane) {
    uint32_t first = pattern & 31, second = pattern >> 5 & 31, third = pattern >> 10 & 31;
    if (pattern >= 0xc000) {
        return (lane & (32 | first)) | ((third & 1 ? lane - second : lane + second) & ~first & 31);
    }
    if (pattern & 0x8000) {
        return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    }
    return (lane & 32) | (((lane & first) | second) ^ third);
}

static void run_swizzle(sim_wave *wave, const sim_instruction *instruction) {
    uint32_t lanes = wave->lanes;
    sim_row sources = {0};
    EACH_LANE(sources.u[l] = swizzled_lane(instruction->vector.argument, (uint32_t)l))
    finish_crossbar(wave, &instruction->vector, &sources);
}

static void run_nothing(sim_wave *wave, const sim_instruction *instruction) {
    (void)wave;
    (void)instruction;
}

enum { PERMUTES = IS_VALU | IS_PERMLANE, CROSSBAR = IS_LDS | IS_PERMLANE, FFT_SWIZZLE = 0xe000 };

static const struct {
    const char *stem;
    void (*run)(sim_wave *wave, const sim_instruction *instruction);
    uint32_t traits;
    uint32_t argument;
    bool fetches_inactive;
} rows[] = {
    {"v_readlane", run_read_lane, IS_VALU | IS_READLANE, 0, false},
    {"v_readfirstlane", run_read_lane, IS_VALU | IS_READLANE, 0, false},
    {"v_writelane", run_write_lane, IS_VALU | IS_WRITELANE, 0, false},
    {"v_swap", run_swap, IS_VALU, 0, false},
    {"v_permlane16_swap", run_swap_blocks, PERMUTES, 16, false},
    {"v_permlane32_swap", run_swap_blocks, PERMUTES, 32, false},
    {"v_permlane16", run_permute_lanes, PERMUTES, 0, false},
    {"v_permlanex16", run_permute_lanes, PERMUTES, 16, false},
    {"v_permlane16_var", run_permute_lanes, PERMUTES, 0, false},
    {"v_permlanex16_var", run_permute_lanes, PERMUTES, 16, false},
    {"v_permlane64", run_permute_lanes, PERMUTES, 32, true},
    {"ds_bpermute", run_pull, CROSSBAR, 0, false},
    {"ds_bpermute_fi", run_pull, CROSSBAR, 0, true},
    {"ds_permute", run_push, CROSSBAR, 0, false},
    {"ds_swizzle", run_swizzle, CROSSBAR, 0, false},
    {"v_nop", run_nothing, IS_VALU | IS_VECTOR_NOP, 0, false},
};

bool sim_decode_cross_lane(sim_decoder *decoder) {
    sim_instruction *instruction = decoder->instruction;
    sim_syntax *syntax = &decoder->syntax;
    size_t row = 0;
    while (row < COUNT_OF(rows) && strcmp(syntax->stem, rows[row].stem) != 0) {
        row++;
    }
    if (row == COUNT_OF(rows) || syntax->operand_count > 4) {
        return false;
    }
    instruction->run = rows[row].run;
    instruction->traits = rows[row].traits;
    sim_vector_part *part = &instruction->vector;
    uint32_t controls = sim_modifier_list(syntax, "op_sel", 1, 0);
    *part = (sim_vector_part){
        .result = syntax->operands[0],
        .type = (uint8_t)syntax->types[0],
        .argument = rows[row].argument,
        .dpp = {.fetch_inactive = rows[row].fetches_inactive || (controls & 1), .zero_fill = controls & 2}};
    if (instruction->traits & IS_LDS) {
        instruction->queue = QUEUE_LDS;
        part->argument = decoder->encoding & 0xffff;
        sim_has_modifier(syntax, "offset");
    }
    sim_note_write(instruction, &part->result, BOTH_HALVES);
    for (uint32_t i = 1; i < syntax->operand_count; i++) {
        sim_operand *from = &part->sources[part->source_count++].from;
        *from = syntax->operands[i];
        from->value = sim_constant(from, TYPE_U32);
        bool selects_lane = i == 2 && (instruction->traits & (IS_READLANE | IS_WRITELANE));
        sim_note_read(instruction, from, selects_lane ? ROLE_LANE_SELECT : ROLE_PLAIN, BOTH_HALVES);
    }
    if (instruction->run == run_swap || instruction->run == run_swap_blocks) {
        sim_note_read(instruction, &part->result, ROLE_PLAIN, BOTH_HALVES);
        sim_note_write(instruction, &part->sources[0].from, BOTH_HALVES);
    }
    return instruction->run != run_swizzle || part->argument < FFT_SWIZZLE;
}
