/* PTX text, written from typed handles. A register or label exists only as the handle that its declaration gave, so no
 * two parts of a kernel agree on a name. An operand of the wrong size, or one whose block has ended, is a fault. */
#ifndef KERNELGEN_PTX_CODE_H
#define KERNELGEN_PTX_CODE_H

#include "backend.h"

typedef enum { PTX_PRED, PTX_B16, PTX_B32, PTX_S32, PTX_F32, PTX_B64, PTX_F64, PTX_TYPE_COUNT } ptx_type;

typedef enum {
    PTX_NOTHING,
    PTX_REGISTER,
    PTX_ARRAY, /* as an operand, the vector of its registers */
    PTX_LABEL,
    PTX_INTEGER,
    PTX_LITERAL,
    PTX_VECTOR,
    PTX_TENSOR /* a map's address, and then its coordinates */
} ptx_kind;

typedef struct ptx_value {
    ptx_kind kind;
    ptx_type type;
    uint32_t slot, serial; /* of its declaration */
    uint32_t first, count; /* of an array's registers, or of the parts */
    bool is_address;       /* the memory at it, plus `number` */
    int64_t number;
    const char *text; /* a literal, or what goes before a register */
    const struct ptx_value *parts;
} ptx_value;

enum { PTX_MOST_DEPTH = 32, PTX_MOST_VISIBLE = 256 };

/* Start it with `out` alone. */
typedef struct {
    FILE *out;
    struct {
        const char *name;
        uint32_t serial, namesakes;
        bool is_array;
    } visible[PTX_MOST_VISIBLE];
    uint32_t visible_count, serials;
    uint32_t block_starts[PTX_MOST_DEPTH], depth;
    char *opcode;
    bool has_fault;
    refusal fault; /* the first */
} ptx_code;

void code_free(ptx_code *c);

/* A directive or a comment. */
__attribute__((format(printf, 2, 3))) void line(ptx_code *c, const char *format, ...);

/* Declarations last until the end of their block. The comment may be NULL. */
void begin_block(ptx_code *c, const char *comment);
void end_block(ptx_code *c);

ptx_value declare(ptx_code *c, ptx_type type, const char *name);
ptx_value declare_array(ptx_code *c, ptx_type type, const char *name, uint32_t count);
ptx_value declare_label(ptx_code *c, const char *name);
void place(ptx_code *c, ptx_value label);

/* The label of a loop that ptxas must leave rolled. */
ptx_value begin_loop(ptx_code *c, const char *name);

/* An opcode with variable parts. It lasts until the next. */
__attribute__((format(printf, 2, 3))) const char *spell(ptx_code *c, const char *format, ...);

/* The operands end at the first that is nothing. So may the guard be. */
void ptx_instruction(ptx_code *c, ptx_value guard, const char *opcode, const ptx_value *operands);

#define NOTHING ((ptx_value){.kind = PTX_NOTHING})
#define OP_IF(c, guard, opcode, ...) ptx_instruction(c, guard, opcode, (const ptx_value[]){__VA_ARGS__, NOTHING})
#define OP(c, opcode, ...) OP_IF(c, NOTHING, opcode, __VA_ARGS__)
#define GROUP(group_kind, ...)                                                                                         \
    ((ptx_value){group_kind, .count = sizeof((ptx_value[]){__VA_ARGS__}) / sizeof(ptx_value),                          \
                 .parts = (const ptx_value[]){__VA_ARGS__}})
#define VECTOR(...) GROUP(PTX_VECTOR, __VA_ARGS__)
#define TENSOR(...) GROUP(PTX_TENSOR, __VA_ARGS__)

static inline ptx_value imm(int64_t number) {
    return (ptx_value){PTX_INTEGER, .number = number};
}

/* A special register, a symbol or a floating-point constant. */
static inline ptx_value literal(const char *text) {
    return (ptx_value){PTX_LITERAL, .text = text};
}

static inline ptx_value at(ptx_value base, size_t offset) {
    base.is_address = true;
    base.number = (int64_t)offset;
    return base;
}

static inline ptx_value prefixed(const char *text, ptx_value value) {
    value.text = text;
    return value;
}

static inline ptx_value unless(ptx_value predicate) {
    return prefixed("!", predicate);
}

/* Registers past the array's end make a handle that no instruction takes. */
static inline ptx_value slice(ptx_value array, uint32_t first, uint32_t count) {
    array.serial = array.kind == PTX_ARRAY && first + count <= array.count ? array.serial : 0;
    array.first += first;
    array.count = count;
    return array;
}

static inline ptx_value nth(ptx_value array, uint32_t index) {
    ptx_value element = slice(array, index, 1);
    element.kind = PTX_REGISTER;
    return element;
}

static inline ptx_type bits_type(uint32_t bytes) {
    return bytes == 2 ? PTX_B16 : bytes == 4 ? PTX_B32 : PTX_B64;
}

#endif
