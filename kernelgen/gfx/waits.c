/* The s_waitcnt pass: a forward data-flow analysis of the memory accesses in flight. */
#include "bits.h"
#include "passes.h"

#include <string.h>

/* An age is the fewest accesses that any path has issued, on the same counter, since the one in question. Waiting
 * for the counter to fall to that age thus completes it. NO_WAIT is the age of what is not in flight. */
typedef struct {
    uint8_t age[COUNTERS][REGISTER_KINDS][FILE_REGISTERS]; /* of the access that will write each register */
    uint8_t youngest[COUNTERS];
} scoreboard;

enum { MOST_LOAD_COUNT = 63 };

static void retire(uint8_t *ages, size_t count, uint8_t wait) {
    for (size_t i = 0; i < count; i++) {
        ages[i] = ages[i] >= wait ? NO_WAIT : ages[i];
    }
}

static void increment_ages(uint8_t *ages, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ages[i] = (uint8_t)(ages[i] + (ages[i] < MOST_LOAD_COUNT));
    }
}

static counter counter_of(const encoding *isa, op_kind kind) {
    if ((kind & KIND_LOAD) || ((kind & KIND_STORE) && isa->stores_counted_with_loads)) {
        return COUNT_LOADS;
    }
    if (kind & KIND_LDS) {
        return COUNT_LDS;
    }
    return kind & KIND_SCALAR_LOAD ? COUNT_SCALAR : COUNTERS;
}

static uint32_t youngest_in(const uint8_t *ages, uint32_t first, uint32_t count) {
    uint32_t age = NO_WAIT;
    for (uint32_t r = first; r < first + count; r++) {
        age = croc_min_u32(age, ages[r]);
    }
    return age;
}

/* A load that is overwritten unread was a prefetch past the end. One wait then clears all of its kind. */
static void choose_waits(const encoding *isa, const scoreboard *now, instruction *inst, bool jumps_back) {
    uint32_t waits[COUNTERS] = {NO_WAIT, NO_WAIT, NO_WAIT};
    bool drains = jumps_back && !isa->loads_land_in_order;
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        const operand value = inst->operands[i];
        for (counter c = 0; c < COUNTERS && is_register(value); c++) {
            const uint32_t age = youngest_in(now->age[c][value.kind], value.value, value.count);
            if (c != COUNT_LOADS || reads_operand(inst, i)) {
                waits[c] = croc_min_u32(waits[c], age);
            } else if (!(inst->op->kind & KIND_LOAD) || !isa->loads_land_in_order) {
                drains |= age != NO_WAIT;
            }
        }
    }
    if (drains) {
        waits[COUNT_LOADS] = youngest_in(now->age[COUNT_LOADS][VGPR], 0, FILE_REGISTERS);
    }
    if (inst->op->kind & KIND_BARRIER) {
        waits[COUNT_LDS] = now->youngest[COUNT_LDS];
    }
    /* Scalar loads return in any order, so a count says nothing of LDS accesses either where both share lgkmcnt. */
    const bool is_unordered = !isa->split_counters && now->youngest[COUNT_SCALAR] != NO_WAIT;
    if (waits[COUNT_SCALAR] != NO_WAIT || (is_unordered && waits[COUNT_LDS] != NO_WAIT)) {
        waits[COUNT_SCALAR] = 0;
        waits[COUNT_LDS] = isa->split_counters ? waits[COUNT_LDS] : 0;
    }
    /* The largest value of a field means no wait. */
    const uint32_t most[COUNTERS] = {MOST_LOAD_COUNT - 1, isa->most_lds_count - 1, 0};
    for (size_t c = 0; c < COUNTERS; c++) {
        inst->waits[c] = (uint8_t)(waits[c] == NO_WAIT ? NO_WAIT : croc_min_u32(waits[c], most[c]));
    }
}

static void execute(const encoding *isa, scoreboard *now, const instruction *inst) {
    for (size_t c = 0; c < COUNTERS; c++) {
        if (inst->waits[c] != NO_WAIT) {
            retire((uint8_t *)now->age[c], sizeof now->age[c], inst->waits[c]);
            retire(&now->youngest[c], 1, inst->waits[c]);
        }
    }
    const counter c = counter_of(isa, inst->op->kind);
    if (c == COUNTERS) {
        return;
    }
    increment_ages((uint8_t *)now->age[c], sizeof now->age[c]);
    now->youngest[c] = 0;
    if (writes_operand(inst, 0)) {
        const operand result = inst->operands[0];
        memset(&now->age[c][result.kind][result.value], 0, result.count);
    }
}

/* Returns whether `into` changed. */
static bool merge(scoreboard *into, const scoreboard *from) {
    uint8_t *ages = (uint8_t *)into;
    const uint8_t *others = (const uint8_t *)from;
    bool changed = false;
    for (size_t i = 0; i < sizeof *into; i++) {
        changed |= others[i] < ages[i];
        ages[i] = (uint8_t)croc_min_u32(ages[i], others[i]);
    }
    return changed;
}

void insert_waits(program *code) {
    const encoding *isa = code->chip->family->encoding;
    scoreboard at_label[MAX_LABELS];
    memset(at_label, NO_WAIT, code->labels * sizeof at_label[0]);
    for (bool changed = true; changed;) {
        changed = false;
        bool passed[MAX_LABELS] = {false};
        scoreboard now;
        memset(&now, NO_WAIT, sizeof now);
        for (size_t i = 0; i < code->length; i++) {
            instruction *inst = &code->list[i];
            const op_kind kind = inst->op->kind;
            if (kind & KIND_LABEL) {
                merge(&now, &at_label[inst->operands[0].value]);
                passed[inst->operands[0].value] = true;
            }
            /* A jump back is rare. Loads that it left in flight would put waits on the usual way in. */
            choose_waits(isa, &now, inst, (kind & KIND_JUMP) && passed[inst->operands[0].value]);
            execute(isa, &now, inst);
            if (kind & (KIND_BRANCH | KIND_JUMP)) {
                changed |= merge(&at_label[inst->operands[0].value], &now);
            }
            if (kind & (KIND_JUMP | KIND_END)) {
                memset(&now, NO_WAIT, sizeof now);
            }
        }
    }
}
