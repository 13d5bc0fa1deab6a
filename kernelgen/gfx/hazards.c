/* The hazard pass: from each instruction, search back along every path for one that must not be so close before it. */
#include "bits.h"
#include "passes.h"

#include <string.h>

typedef enum {
    READS_RESULT,      /* the second reads what the first writes */
    TOUCHES_RESULT,    /* ...or writes it */
    OVERWRITES_SOURCE, /* the second writes what the first reads */
    OVERWRITES_WIDE,   /* ...in an operand of more than two registers */
    READS_WATCHED,     /* READS_RESULT, for a pair of SGPRs that a VALU instruction read before the first */
    FOLLOWS_BRANCH,    /* a branch lies between them */
} relation;

enum { IN_SGPR = 1 << SGPR, IN_VCC = 1 << VCC, IN_SCALAR = IN_SGPR | IN_VCC, IN_VECTOR = 1 << VGPR | 1 << AGPR };

typedef struct {
    family_set families;
    op_kind first, second;
    relation relation;
    uint32_t files;
    workaround workaround;
    uint32_t wait_states; /* under WORKAROUND_NOPS; the other hazards hold at any distance */
    op_kind ended_by;
} hazard;

/* The hazards that our instructions can meet. A matrix instruction here always accumulates in place and takes its
 * inputs from LDS, which every chip forwards or interlocks.
 *
 * The distances are from the ISA manuals' "Manually Inserted Wait States" and "Dependency Resolution" tables; after a
 * matrix instruction it is the longest for any that the family has. The rest is as LLVM's GCNHazardRecognizer.cpp
 * and AMDGPUWaitSGPRHazards.cpp have it. */
static const hazard hazards[] = {
    {ANY_GCN, KIND_VALU, KIND_VMEM, READS_RESULT, IN_SCALAR, WORKAROUND_NOPS, 5, 0},
    {ANY_GCN, KIND_STORE, KIND_VALU, OVERWRITES_WIDE, IN_VECTOR, WORKAROUND_NOPS, 1, 0},
    {CDNA3 | CDNA4, KIND_STORE, KIND_VALU, OVERWRITES_WIDE, IN_VECTOR, WORKAROUND_NOPS, 2, 0},
    {CDNA3 | CDNA4, KIND_VALU, KIND_VALU, READS_RESULT, IN_SCALAR, WORKAROUND_NOPS, 2, 0},
    {CDNA3 | CDNA4, KIND_VALU, KIND_LANE_READ, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 1, 0},
    {CDNA3 | CDNA4, KIND_TRANSCENDENTAL, KIND_VALU, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 1, 0},
    {ANY_CDNA, KIND_VALU, KIND_MATRIX, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 2, 0},
    {CDNA1, KIND_VALU, KIND_ACC_WRITE, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 2, 0},
    {CDNA1, KIND_ACC_WRITE, KIND_VALU | KIND_MATRIX, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 3, 0},
    {CDNA1, KIND_ACC_READ, KIND_VMEM | KIND_LDS, READS_RESULT, IN_VECTOR, WORKAROUND_NOPS, 2, 0},
    {CDNA1, KIND_MATRIX, KIND_VECTOR, TOUCHES_RESULT, IN_VECTOR, WORKAROUND_NOPS, 18, 0},
    {CDNA2 | CDNA3, KIND_MATRIX, KIND_VECTOR, TOUCHES_RESULT, IN_VECTOR, WORKAROUND_NOPS, 19, 0},
    {CDNA4, KIND_MATRIX, KIND_VECTOR, TOUCHES_RESULT, IN_VECTOR, WORKAROUND_NOPS, 20, 0},

    {ANY_RDNA1, KIND_VMEM, KIND_SALU | KIND_SCALAR_LOAD, OVERWRITES_SOURCE, IN_SCALAR, WORKAROUND_SOURCES_READ, 0,
     KIND_VALU},
    {ANY_RDNA1, KIND_SCALAR_LOAD, KIND_VALU, OVERWRITES_SOURCE, IN_SCALAR, WORKAROUND_SCALAR_FILLER, 0, 0},
    {ANY_RDNA1, KIND_LDS, KIND_VMEM, FOLLOWS_BRANCH, 0, WORKAROUND_STORES_DONE, 0, KIND_VMEM},
    {ANY_RDNA1, KIND_VMEM, KIND_LDS, FOLLOWS_BRANCH, 0, WORKAROUND_STORES_DONE, 0, KIND_LDS},

    {RDNA3, KIND_TRANSCENDENTAL, KIND_VALU, READS_RESULT, IN_VECTOR, WORKAROUND_VGPRS_WRITTEN, 0, KIND_VMEM | KIND_LDS},

    {RDNA4, KIND_SALU, KIND_SALU | KIND_VALU, READS_WATCHED, IN_SCALAR, WORKAROUND_SALU_WRITTEN, 0, KIND_MEMORY},
    {RDNA4, KIND_VALU, KIND_VALU, READS_WATCHED, IN_SGPR, WORKAROUND_VALU_SGPR_WRITTEN, 0, KIND_MEMORY},
    {RDNA4, KIND_VALU, KIND_VALU, READS_WATCHED, IN_VCC, WORKAROUND_VALU_VCC_WRITTEN, 0, KIND_MEMORY},
};

/* The immediates clear one field of the dependency counters each: vm_vsrc, sa_sdst, va_sdst, va_vcc and va_vdst. */
const char *const workaround_instructions[WORKAROUND_COUNT] = {
    [WORKAROUND_SOURCES_READ] = "s_waitcnt_depctr 0xffe3", [WORKAROUND_SCALAR_FILLER] = "s_mov_b32 null, 0",
    [WORKAROUND_STORES_DONE] = "s_waitcnt_vscnt null, 0",  [WORKAROUND_SALU_WRITTEN] = "s_wait_alu 0xfffe",
    [WORKAROUND_VALU_SGPR_WRITTEN] = "s_wait_alu 0xf1ff",  [WORKAROUND_VALU_VCC_WRITTEN] = "s_wait_alu 0xfffd",
    [WORKAROUND_VGPRS_WRITTEN] = "s_waitcnt_depctr 0xfff",
};

typedef struct {
    size_t index; /* the search goes on before this instruction */
    uint32_t distance;
    bool crossed_branch;
} path;

enum { MAX_BRANCHES = 2 * MAX_LABELS };

typedef struct {
    const program *code;
    size_t branches[MAX_BRANCHES], branch_count;
    uint64_t watched[MAX_INSTRUCTIONS]; /* the pairs that a VALU instruction may have read by each instruction */

    const hazard *rule;
    const instruction *second;
    uint32_t reach[MAX_BRANCHES]; /* for each branch, 0 until searched, and then the distance that was left there */
} search;

/* A bit for each pair of SGPRs that `value` is in. vcc lies beyond those that a kernel can name. */
static uint64_t pairs_of(operand value) {
    uint64_t pairs = (uint64_t)(value.kind == VCC) << 63;
    for (uint32_t r = value.value; r < value.value + value.count && value.kind == SGPR; r++) {
        pairs |= UINT64_C(1) << r / 2;
    }
    return pairs;
}

static bool second_is_exposed(const search *s, size_t index) {
    const operand value = s->second->operands[index];
    if (!(s->rule->files & 1U << value.kind)) {
        return false;
    }
    switch (s->rule->relation) {
    case READS_RESULT:
    case READS_WATCHED:
        return reads_operand(s->second, index);
    case OVERWRITES_SOURCE:
    case OVERWRITES_WIDE:
        return writes_operand(s->second, index);
    default:
        return true;
    }
}

static bool first_is_exposed(const search *s, const instruction *first, size_t index) {
    switch (s->rule->relation) {
    case OVERWRITES_SOURCE:
        return reads_operand(first, index);
    case OVERWRITES_WIDE:
        return first->operands[index].count > 2;
    case READS_WATCHED:
        return writes_operand(first, index) && (pairs_of(first->operands[index]) & s->watched[first - s->code->list]);
    default:
        return writes_operand(first, index);
    }
}

static bool collides(const search *s, const instruction *first, bool crossed_branch) {
    if (s->rule->relation == FOLLOWS_BRANCH) {
        return crossed_branch;
    }
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        for (size_t j = 0; j < MAX_OPERANDS && first_is_exposed(s, first, i); j++) {
            if (overlap(first->operands[i], s->second->operands[j]) && second_is_exposed(s, j)) {
                return true;
            }
        }
    }
    return false;
}

static uint32_t missing_wait_states(search *s, path from);

static uint32_t missing_at_label(search *s, operand label, uint32_t distance) {
    uint32_t most = 0;
    for (size_t b = 0; b < s->branch_count; b++) {
        if (s->code->list[s->branches[b]].operands[0].value == label.value && s->reach[b] < distance) {
            s->reach[b] = distance;
            most = croc_max_u32(most, missing_wait_states(s, (path){s->branches[b], distance, true}));
        }
    }
    return most;
}

/* The most wait states that any path lacks. A taken branch counts for none, to be safe. */
static uint32_t missing_wait_states(search *s, path from) {
    const hazard *rule = s->rule;
    uint32_t most = 0;
    while (from.index > 0 && from.distance > 0) {
        const instruction *first = &s->code->list[--from.index];
        const op_kind kind = first->op->kind;
        if ((kind & rule->first) && collides(s, first, from.crossed_branch)) {
            return croc_max_u32(most, from.distance);
        }
        const bool settled = rule->relation == FOLLOWS_BRANCH && (kind & rule->first);
        if (settled || (kind & (rule->ended_by | KIND_JUMP | KIND_END)) ||
            (first->workarounds >> rule->workaround & 1)) {
            break;
        }
        from.crossed_branch |= (kind & KIND_BRANCH) != 0;
        if (kind & KIND_LABEL) {
            most = croc_max_u32(most, missing_at_label(s, first->operands[0], from.distance));
        } else if (rule->workaround == WORKAROUND_NOPS) {
            from.distance = excess(from.distance, 1U + first->wait_states);
        }
    }
    return most;
}

static void find_branches(search *s) {
    for (size_t i = 0; i < s->code->length && s->branch_count < MAX_BRANCHES; i++) {
        if (s->code->list[i].op->kind & (KIND_BRANCH | KIND_JUMP)) {
            s->branches[s->branch_count++] = i;
        }
    }
}

static void find_watched_pairs(search *s) {
    uint64_t at_label[MAX_LABELS] = {0};
    for (bool changed = true; changed;) {
        changed = false;
        uint64_t pairs = 0;
        for (size_t i = 0; i < s->code->length; i++) {
            const instruction *inst = &s->code->list[i];
            const op_kind kind = inst->op->kind;
            for (size_t j = 0; j < MAX_OPERANDS && (kind & KIND_VALU); j++) {
                pairs |= reads_operand(inst, j) ? pairs_of(inst->operands[j]) : 0;
            }
            if (kind & KIND_LABEL) {
                pairs |= at_label[inst->operands[0].value];
            } else if (kind & (KIND_BRANCH | KIND_JUMP)) {
                changed |= (pairs & ~at_label[inst->operands[0].value]) != 0;
                at_label[inst->operands[0].value] |= pairs;
            }
            s->watched[i] = pairs;
            pairs = kind & (KIND_JUMP | KIND_END) ? 0 : pairs;
        }
    }
}

static bool can_be_second(const search *s) {
    bool exposed = s->rule->relation == FOLLOWS_BRANCH;
    for (size_t j = 0; j < MAX_OPERANDS; j++) {
        exposed |= second_is_exposed(s, j);
    }
    return exposed;
}

void resolve_hazards(program *code) {
    search s = {.code = code};
    find_branches(&s);
    find_watched_pairs(&s);
    for (size_t i = 0; i < code->length; i++) {
        instruction *inst = &code->list[i];
        s.second = inst;
        for (s.rule = hazards; s.rule < hazards + sizeof hazards / sizeof hazards[0]; s.rule++) {
            if (!(s.rule->families & code->chip->family->id) || !(s.rule->second & inst->op->kind) ||
                !can_be_second(&s)) {
                continue;
            }
            memset(s.reach, 0, s.branch_count * sizeof s.reach[0]);
            const bool counts_wait_states = s.rule->workaround == WORKAROUND_NOPS;
            const uint32_t lacking =
                missing_wait_states(&s, (path){i, counts_wait_states ? s.rule->wait_states : 1, false});
            if (counts_wait_states) {
                inst->wait_states = (uint8_t)croc_max_u32(inst->wait_states, lacking);
            } else if (lacking > 0) {
                inst->workarounds |= (uint8_t)(1U << s.rule->workaround);
            }
        }
    }
}
