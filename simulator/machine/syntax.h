/* One instruction as LLVM's disassembler prints it, split into its parts. */
#ifndef SIM_SYNTAX_H
#define SIM_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* All registers of a wave in one numbering. VGPRs start at 0. */
enum {
    REG_AGPR = 256,
    REG_SGPR = 512,
    REG_VCC = REG_SGPR + 106,
    REG_TTMP = REG_SGPR + 108,
    REG_M0 = REG_SGPR + 124,
    REG_EXEC = REG_SGPR + 126,
    REG_SCC = REG_SGPR + 128,
    REG_FLAT_SCRATCH = REG_SGPR + 130,
    REG_XNACK_MASK = REG_SGPR + 132,
    REG_SINK = REG_SGPR + 134, /* takes what is written to `null` */
    REG_COUNT = REG_SGPR + 192
};

/* The upper halves of the flat addresses of LDS and scratch. No host address has them. */
enum { APERTURE_SHARED = 0x10000, APERTURE_PRIVATE = 0x20000 };

typedef enum {
    TYPE_NONE,
    TYPE_U16,
    TYPE_I16,
    TYPE_U24,
    TYPE_I24,
    TYPE_U32,
    TYPE_I32,
    TYPE_U64,
    TYPE_I64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_U8,
    TYPE_I8,
    TYPE_IU8,
    TYPE_U4,
    TYPE_I4,
    TYPE_IU4,
    TYPE_FP8,
    TYPE_BF8,
    TYPE_FP6,
    TYPE_BF6,
    TYPE_FP4,
    TYPE_XF32,
    TYPE_MASK, /* one bit a lane, in SGPRs */
    TYPE_COUNT
} sim_type;

typedef struct {
    const char *name;
    uint8_t bits;
    bool is_signed;
    bool is_float;
} sim_type_info;

extern const sim_type_info sim_types[TYPE_COUNT];

/* TYPE_NONE for any other word. Untyped bits count as unsigned. */
sim_type sim_type_named(const char *word, size_t length);

typedef enum {
    OPERAND_NONE, /* `off` or `null`; reads as zero */
    OPERAND_VECTOR,
    OPERAND_SCALAR,
    OPERAND_INTEGER, /* an inline constant, in 64 bits */
    OPERAND_REAL,    /* an inline constant, as the bits of a double */
    OPERAND_LITERAL
} sim_operand_kind;

typedef struct {
    uint64_t value;
    uint16_t reg;
    uint8_t count;
    uint8_t kind;
    bool negate, absolute, sign_extend, high_half;
} sim_operand;

typedef struct {
    const char *name;
    const char *value; /* "" if it has none */
    bool is_used;
} sim_modifier;

typedef struct {
    char buffer[256];
    const char *mnemonic; /* without the encoding's suffix */
    char stem[48];        /* the mnemonic's words but for its types, `nc` and `num`: "v_cvt", "s_add" */
    sim_type types[3];    /* the types among its words, in order */
    uint32_t type_count;
    bool has_short_form; /* it was marked _e32, _e64, _sdwa or _dpp */
    bool is_sdwa, is_dpp;
    sim_operand operands[8];
    uint32_t operand_count;
    sim_modifier modifiers[12];
    uint32_t modifier_count;
} sim_syntax;

bool sim_parse(const char *text, size_t length, sim_syntax *syntax);

/* These mark the modifier as understood. */
const char *sim_modifier_text(sim_syntax *syntax, const char *name); /* NULL if absent */
bool sim_has_modifier(sim_syntax *syntax, const char *name);
int64_t sim_modifier_number(sim_syntax *syntax, const char *name, int64_t absent);
/* Packs a list such as [0,1,1] with `bits` for each entry, the first entry lowest. */
uint32_t sim_modifier_list(sim_syntax *syntax, const char *name, uint32_t bits, uint32_t absent);
void sim_ignore_modifiers(sim_syntax *syntax);
bool sim_modifiers_understood(const sim_syntax *syntax);

/* The bits that a constant has when an instruction reads it as `type`. */
uint64_t sim_constant(const sim_operand *operand, sim_type type);

bool sim_starts_with(const char *text, const char *prefix);

#endif
