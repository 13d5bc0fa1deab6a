/* One kernel as a list of instructions, and the allocator of its registers. */
#ifndef KERNELGEN_GFX_PROGRAM_H
#define KERNELGEN_GFX_PROGRAM_H

#include "arch.h"
#include "ops.h"

#include <stddef.h>

typedef enum { NO_OPERAND, SGPR, VGPR, AGPR, VCC, GROUP_ID_TTMP, IMMEDIATE, LABEL } operand_kind;

/* The kinds below REGISTER_KINDS are those that the passes track. */
enum { REGISTER_KINDS = VCC + 1, FILE_REGISTERS = 256 };

typedef struct {
    operand_kind kind;
    uint32_t value; /* the first register, the constant's bits or the label's number */
    uint16_t count; /* registers */
    bool negated;
} operand;

typedef enum { COUNT_LOADS, COUNT_LDS, COUNT_SCALAR, COUNTERS } counter;

enum { MAX_OPERANDS = 6, NO_WAIT = 255 };

typedef struct {
    const op_info *op;
    operand operands[MAX_OPERANDS];
    uint32_t offset;     /* of a memory access */
    uint32_t slot;       /* its issue order, by which interleave() sorts */
    const char *comment; /* printed above it */

    /* For each source of a scaled matrix instruction: the code of its format, and which byte of a register is its
     * scale. */
    uint8_t formats[2], scale_bytes[2];

    /* What must precede it. Only the wait pass and the hazard pass write these. */
    uint8_t waits[COUNTERS];
    uint8_t wait_states;
    uint8_t workarounds;
} instruction;

/* A branch reaches 2^15 words, so no longer list could be assembled. */
enum { MAX_INSTRUCTIONS = 1 << 14, MAX_LABELS = 256 };

typedef struct {
    const chip *chip;
    instruction list[MAX_INSTRUCTIONS];
    size_t length;
    uint32_t labels;
    const char *next_comment;

    uint8_t scope;
    uint8_t owner[REGISTER_KINDS][FILE_REGISTERS]; /* the scope that holds each register, or 0 */
    uint32_t used[REGISTER_KINDS];                 /* one more than the highest register ever taken */

    const char *exhausted; /* what ran out first; the list is then useless */
} program;

void program_start(program *code, const chip *target);

instruction *append_instruction(program *code, const op_info *op, const operand operands[MAX_OPERANDS]);
#define EMIT(code, op, ...) append_instruction(code, &ops[op], (operand[MAX_OPERANDS]){__VA_ARGS__})

/* `text` goes above the next instruction. */
void comment(program *code, const char *text);

operand new_label(program *code);
void place_label(program *code, operand label);

/* Sorts the instructions from `first` on by their slots. Those of one slot keep their order. */
void interleave(program *code, size_t first);

/* Registers stay taken until their scope closes. A run starts on the boundary that its length calls for. */
void open_scope(program *code);
void close_scope(program *code);
operand allocate(program *code, operand_kind kind, uint32_t count);

/* An operand that any vector instruction can read: the constant itself if it is inline, or else a new SGPR. */
operand constant(program *code, uint32_t bits);

bool is_inline(uint32_t bits);
bool is_register(operand value);
bool overlap(operand a, operand b);
bool writes_operand(const instruction *inst, size_t index);
bool reads_operand(const instruction *inst, size_t index);

static inline operand imm(uint32_t bits) {
    return (operand){IMMEDIATE, bits, 0, false};
}

static inline operand float_constant(double value) {
    const union {
        float number;
        uint32_t bits;
    } single = {(float)value};
    return imm(single.bits);
}

static inline operand slice(operand run, uint32_t first, uint32_t count) {
    return (operand){run.kind, run.value + first, (uint16_t)count, false};
}

static inline operand at(operand run, uint32_t index) {
    return slice(run, index, 1);
}

static inline operand negative(operand value) {
    value.negated = true;
    return value;
}

static const operand none = {NO_OPERAND, 0, 0, false};
static const operand vcc = {VCC, 0, 1, false};

#endif
