/* The op table: how each instruction is spelt, which unit runs it, and which operands it writes. */
#ifndef KERNELGEN_GFX_OPS_H
#define KERNELGEN_GFX_OPS_H

#include <stdint.h>

/* A bit a kind, so that a hazard can name several. */
typedef enum {
    KIND_LABEL = 1 << 0,
    KIND_SALU = 1 << 1,
    KIND_VALU = 1 << 2,
    KIND_MATRIX = 1 << 3,
    KIND_SCALAR_LOAD = 1 << 4,
    KIND_LOAD = 1 << 5,
    KIND_STORE = 1 << 6,
    KIND_LDS = 1 << 7,
    KIND_BARRIER = 1 << 8,
    KIND_BRANCH = 1 << 9, /* may fall through */
    KIND_JUMP = 1 << 10,
    KIND_END = 1 << 11,
    KIND_LANE_READ = 1 << 12,      /* also a VALU */
    KIND_ACC_WRITE = 1 << 13,      /* also a VALU */
    KIND_ACC_READ = 1 << 14,       /* also a VALU */
    KIND_TRANSCENDENTAL = 1 << 15, /* also a VALU */

    KIND_VMEM = KIND_LOAD | KIND_STORE,
    KIND_MEMORY = KIND_VMEM | KIND_SCALAR_LOAD,
    KIND_VECTOR = KIND_VALU | KIND_VMEM | KIND_LDS,
} op_kind;

typedef enum {
    FORM_PLAIN,      /* writes its first operand, and reads the others */
    FORM_READS_ONLY, /* writes no register */
    FORM_UPDATES,    /* reads its first operand too */
    FORM_DUAL,       /* two FORM_UPDATES of three operands each, issued as one */
} op_form;

typedef struct {
    const char *name;
    op_kind kind;
    op_form form;
    const char *wave32_name; /* where gfx10 and later spell it otherwise */
    const char *suffix;
} op_info;

/* Accesses of one kind are in order of width, so that wider_access() can pick among them. */
typedef enum {
    OP_LABEL,
    S_ADD,
    S_ADD_CARRY,
    S_AND,
    S_AND_NOT,
    S_BARRIER,
    S_BELOW,
    S_BIT_TEST,
    S_BRANCH,
    S_BRANCH_IF,
    S_BRANCH_IF_NO_LANE,
    S_BRANCH_UNLESS,
    S_END,
    S_EQUAL,
    S_FIRST_LANE_SET,
    S_LEADING_ZEROS,
    S_LESS,
    S_LOAD_4,
    S_LOAD_8,
    S_LOAD_16,
    S_LOAD_32,
    S_LOAD_64,
    S_MAX,
    S_MIN,
    S_MOV,
    S_MOV_64,
    S_MUL,
    S_MUL_HIGH,
    S_OR,
    S_SELECT,
    S_SELECT_64,
    S_SHIFT_LEFT,
    S_SHIFT_RIGHT,
    S_SHIFT_RIGHT_64,
    S_SUB,
    S_SUB_BORROW,
    S_XOR,

    V_ACC_MOV,
    V_ACC_READ,
    V_ACC_WRITE,
    V_ADD,
    V_ADD3,
    V_ADD_F32,
    V_ADD_F64,
    V_AND,
    V_AND_OR,
    V_BELOW,
    V_BF16_PAIR,
    V_E4M3_PAIR,
    V_E5M2_PAIR,
    V_EXP2_F32,
    V_F16_FROM_F32,
    V_F32_FROM_E4M3,
    V_F32_FROM_E5M2,
    V_F32_FROM_F16,
    V_F32_FROM_F64,
    V_F32_FROM_I32,
    V_FIELD,
    V_FIRST_LANE,
    V_FMA_F32,
    V_FMA_F64,
    V_IS_IN_CLASSES,
    V_IS_NUMBER,
    V_IS_NUMBER_F64,
    V_LESS,
    V_MAX,
    V_MAX_F32,
    V_MEDIAN_F32,
    V_MIN,
    V_MIN_UNSIGNED,
    V_MOV,
    V_MUL,
    V_MUL_24,
    V_MUL_F32,
    V_MUL_F64,
    V_MUL_ZERO_WINS,
    V_OR,
    V_PERMUTE,
    V_READ_LANE,
    V_RECIPROCAL_F32,
    V_SELECT,
    V_SHIFT_ADD,
    V_SHIFT_LEFT,
    V_SHIFT_OR,
    V_SHIFT_RIGHT,
    V_SIGNED_FIELD,
    V_SUB,
    V_XOR,

    LOAD_1,
    LOAD_2,
    LOAD_4,
    LOAD_8,
    LOAD_16,
    LOAD_12,
    STORE_1,
    STORE_2,
    STORE_4,
    STORE_8,
    STORE_16,
    ATOMIC_MAX,
    ATOMIC_MAX_SCOPED,
    LDS_PERMUTE,
    LDS_READ_1,
    LDS_READ_2,
    LDS_READ_4,
    LDS_READ_8,
    LDS_READ_16,
    LDS_WRITE_1,
    LDS_WRITE_2,
    LDS_WRITE_4,
    LDS_WRITE_8,
    LDS_WRITE_16,
    OP_COUNT
} opcode;

extern const op_info ops[OP_COUNT];

/* The load or store of the same kind as `op` that moves `factor` times as many bytes. */
opcode wider_access(opcode op, uint32_t factor);

#endif
