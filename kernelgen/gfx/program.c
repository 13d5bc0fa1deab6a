#include "program.h"

#include "bits.h"

#include <string.h>

/* Every generation lets a kernel name 102 SGPRs or more, besides vcc. */
static const struct {
    uint32_t size;
    const char *name;
} files[REGISTER_KINDS] = {
    [SGPR] = {102, "scalar registers"},
    [VGPR] = {FILE_REGISTERS, "vector registers"},
    [AGPR] = {FILE_REGISTERS, "accumulator registers"},
};

static void run_out(program *code, const char *what) {
    if (!code->exhausted) {
        code->exhausted = what;
    }
}

void program_start(program *code, const chip *target) {
    code->chip = target;
    code->length = 0;
    code->labels = 0;
    code->next_comment = NULL;
    code->scope = 1;
    memset(code->owner, 0, sizeof code->owner);
    memset(code->used, 0, sizeof code->used);
    code->exhausted = NULL;
}

instruction *append_instruction(program *code, const op_info *op, const operand operands[MAX_OPERANDS]) {
    if (code->length == MAX_INSTRUCTIONS) {
        run_out(code, "instructions");
        code->length--;
    }
    instruction *inst = &code->list[code->length++];
    *inst = (instruction){.op = op, .comment = code->next_comment};
    memcpy(inst->operands, operands, sizeof inst->operands);
    code->next_comment = NULL;
    return inst;
}

void comment(program *code, const char *text) {
    code->next_comment = text;
}

operand new_label(program *code) {
    if (code->labels == MAX_LABELS) {
        run_out(code, "labels");
        code->labels--;
    }
    return (operand){LABEL, code->labels++, 0, false};
}

void place_label(program *code, operand label) {
    EMIT(code, OP_LABEL, label);
}

void interleave(program *code, size_t first) {
    for (size_t next = first + 1; next < code->length; next++) {
        const instruction moved = code->list[next];
        size_t place = next;
        while (place > first && code->list[place - 1].slot > moved.slot) {
            place--;
        }
        memmove(&code->list[place + 1], &code->list[place], (next - place) * sizeof moved);
        code->list[place] = moved;
    }
}

void open_scope(program *code) {
    code->scope++;
}

void close_scope(program *code) {
    for (size_t kind = 0; kind < REGISTER_KINDS; kind++) {
        for (size_t i = 0; i < FILE_REGISTERS; i++) {
            if (code->owner[kind][i] == code->scope) {
                code->owner[kind][i] = 0;
            }
        }
    }
    code->scope--;
}

/* Scalar runs of four must start on a multiple of four, and CDNA's vector runs on an even register. Vector runs of
 * four start on bank 0 too, so that a register's place in its run gives its bank. */
operand allocate(program *code, operand_kind kind, uint32_t count) {
    const uint32_t alignment = count >= 4 ? 4 : croc_min_u32(count, 2);
    uint8_t *owner = code->owner[kind];
    for (uint32_t first = 0; first + count <= files[kind].size; first += alignment) {
        uint32_t vacant = 0;
        while (vacant < count && owner[first + vacant] == 0) {
            vacant++;
        }
        if (vacant == count) {
            memset(owner + first, code->scope, count);
            code->used[kind] = croc_max_u32(code->used[kind], first + count);
            return (operand){kind, first, (uint16_t)count, false};
        }
    }
    run_out(code, files[kind].name);
    return (operand){kind, 0, (uint16_t)count, false};
}

bool is_inline(uint32_t bits) {
    return bits <= 64 || bits >= (uint32_t)-16;
}

operand constant(program *code, uint32_t bits) {
    if (is_inline(bits)) {
        return imm(bits);
    }
    const operand holder = allocate(code, SGPR, 1);
    EMIT(code, S_MOV, holder, imm(bits));
    return holder;
}

bool is_register(operand value) {
    return value.kind >= SGPR && value.kind <= VCC;
}

bool overlap(operand a, operand b) {
    return a.kind == b.kind && a.value < b.value + b.count && b.value < a.value + a.count;
}

bool writes_operand(const instruction *inst, size_t index) {
    const op_form form = inst->op->form;
    return form != FORM_READS_ONLY && (index == 0 || (form == FORM_DUAL && index == MAX_OPERANDS / 2));
}

bool reads_operand(const instruction *inst, size_t index) {
    return index > 0 || inst->op->form != FORM_PLAIN;
}
