/* Reading and writing registers together with their shadows. */
#include "wave.h"

/* All pairs of zeros and ones; then large numbers of both signs, in any float format. */
const uint32_t sim_probes[PROBE_COUNT][4] = {
    {0, 0, 0, 0},
    {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX},
    {0, UINT32_MAX, UINT32_MAX, 0},
    {UINT32_MAX, 0, 0, UINT32_MAX},
    {0x7b5a7b69, 0xfb96fba5, 0x7b337b0f, 0x55555555},
    {0xfb80fb96, 0x7b697b80, 0xfbccfbf0, 0xaaaaaaaa},
};

SIM_VECTORISED void sim_get_shadow(const sim_wave *wave, uint32_t reg, sim_row *shadow) {
    uint32_t lanes = wave->lanes;
    sim_spread_mask(wave->dirty[reg], lanes, shadow);
    if (wave->dirty[reg] & wave->partial[reg]) {
        sim_row partial;
        sim_spread_mask(wave->partial[reg], lanes, &partial);
        EACH_LANE(shadow->u[l] &= wave->v_shadow[reg].u[l] | ~partial.u[l])
    }
}

SIM_INLINE void blend(sim_row *restrict into, const sim_row *from, uint64_t active, uint32_t kept, uint32_t lanes) {
    sim_row chosen;
    sim_spread_mask(active, lanes, &chosen);
    EACH_LANE(into->u[l] = (into->u[l] & (kept | ~chosen.u[l])) | (from->u[l] & chosen.u[l]))
}

SIM_VECTORISED void sim_set_shadow(sim_wave *wave, uint32_t reg, uint64_t active, const sim_row *shadow) {
    wave->dirty[reg] &= ~active;
    uint64_t dirty = shadow ? sim_gather_mask(shadow, wave->lanes) & active : 0;
    if (dirty) {
        wave->dirty[reg] |= dirty;
        wave->partial[reg] |= dirty;
        blend(&wave->v_shadow[reg], shadow, dirty, 0, wave->lanes);
    }
}

SIM_VECTORISED void sim_write_row(sim_wave *wave, uint32_t reg, uint64_t active, const sim_row *value,
                                  const sim_row *shadow, uint32_t kept) {
    uint32_t lanes = wave->lanes;
    blend(&wave->v[reg], value, active, kept, lanes);
    sim_row merged;
    if (kept && (wave->dirty[reg] & active)) {
        sim_get_shadow(wave, reg, &merged);
        EACH_LANE(merged.u[l] &= kept)
        if (shadow) {
            EACH_LANE(merged.u[l] |= shadow->u[l])
        }
        shadow = &merged;
    }
    if (shadow) {
        sim_set_shadow(wave, reg, active, shadow);
    } else {
        wave->dirty[reg] &= ~active;
    }
}

void sim_write_scalar(sim_wave *wave, const sim_operand *operand, uint64_t value, uint64_t shadow) {
    uint32_t reg = operand->reg;
    if (shadow && (reg | 1) == (REG_EXEC | 1)) {
        uint64_t dirty = (shadow & low_bits(32U * operand->count)) << 32 * (reg & 1) & wave->all_lanes;
        if (dirty) {
            sim_report(wave, SIM_GARBAGE, (int32_t)sim_first_lane(dirty),
                       "a value that nothing wrote decides which lanes run");
        }
        shadow = 0;
    }
    wave->s[reg] = (uint32_t)value;
    wave->s_shadow[reg] = (uint32_t)shadow;
    if (operand->count > 1) {
        wave->s[reg + 1] = (uint32_t)(value >> 32);
        wave->s_shadow[reg + 1] = (uint32_t)(shadow >> 32);
    }
}

bool sim_require_defined(sim_wave *wave, const sim_operand *operand, uint64_t active, const char *what) {
    bool is_vector = operand->kind == OPERAND_VECTOR;
    for (uint32_t reg = operand->reg; active && reg < operand->reg + operand->count; reg++) {
        uint64_t dirty = is_vector ? wave->dirty[reg] & active : wave->s_shadow[reg];
        if (dirty) {
            sim_report(wave, SIM_GARBAGE, is_vector ? (int32_t)sim_first_lane(dirty) : -1,
                       "%s holds a value that nothing wrote, and decides %s", sim_name_register(reg).text, what);
            return false;
        }
    }
    return true;
}
