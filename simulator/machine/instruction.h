/* A decoded instruction: how to run it, and what the checks and the cycle model need to know about it. */
#ifndef SIM_INSTRUCTION_H
#define SIM_INSTRUCTION_H

#include "machine.h"
#include "syntax.h"

typedef struct sim_wave sim_wave;
typedef struct sim_instruction sim_instruction;

typedef enum {
    IS_SALU = 1 << 0,    /* with operands in registers */
    IS_CONTROL = 1 << 1, /* waits, nops, branches and the like */
    IS_SMEM = 1 << 2,
    IS_VALU = 1 << 3, /* matrix instructions too */
    IS_VMEM = 1 << 4, /* buffer, global, scratch and flat */
    IS_LDS = 1 << 5,
    IS_MFMA = 1 << 6,
    IS_WMMA = 1 << 7,
    IS_XDL = 1 << 8,
    IS_DGEMM = 1 << 9,
    IS_DOT = 1 << 10,
    IS_TRANSCENDENTAL = 1 << 11,
    IS_DPP = 1 << 12,
    IS_READLANE = 1 << 13,
    IS_WRITELANE = 1 << 14,
    IS_PERMLANE = 1 << 15,
    IS_DIV_FMAS = 1 << 16,
    IS_DOUBLE_FMA = 1 << 17,
    IS_SHIFTED_WRITE = 1 << 18, /* SDWA or op_sel moves its result within the register */
    IS_ACCVGPR_READ = 1 << 19,
    IS_ACCVGPR_WRITE = 1 << 20,
    IS_BRANCH = 1 << 21,
    IS_SETREG = 1 << 22,
    IS_GETREG = 1 << 23,
    IS_VECTOR_NOP = 1 << 24,
    IS_EARLY_M0_READER = 1 << 25,
    IS_WAIT = 1 << 26,
    IS_BARRIER_WAIT = 1 << 27,
    IS_BARRIER_SIGNAL = 1 << 28,
    IS_DOUBLE = 1 << 29,
    IS_SLOW_INTEGER = 1 << 30,
    IS_MATRIX = IS_MFMA | IS_WMMA,
    IS_CROSS_LANE = IS_MATRIX | IS_DPP | IS_READLANE | IS_WRITELANE | IS_PERMLANE
} sim_trait;

typedef enum {
    ROLE_PLAIN = 1 << 0,
    ROLE_ACCUMULATOR = 1 << 1, /* the C of a matrix or dot instruction */
    ROLE_STORE_DATA = 1 << 2,
    ROLE_LANE_SELECT = 1 << 3,
    ROLE_MASK = 1 << 4,
    ROLE_ANY = 31
} sim_role;

enum { LOW_HALF = 1, HIGH_HALF = 2, BOTH_HALVES = 3 };

typedef struct {
    uint16_t reg;
    uint8_t count;
    uint8_t role;
    uint8_t halves;
} sim_range;

/* Operations in flight, by the order in which they return. gfx9 keeps its stores among the loads. */
typedef enum { QUEUE_LOAD, QUEUE_STORE, QUEUE_LDS, QUEUE_SCALAR, QUEUE_COUNT } sim_queue_kind;

enum { NO_WAIT = 255 };

/* The fields of s_waitcnt_depctr and s_wait_alu (RDNA4 ISA, S_WAIT_ALU). An instruction waits for those it zeroes. */
enum {
    DEPEND_SA_SDST = 0x1,
    DEPEND_VA_VCC = 0x2,
    DEPEND_VM_VSRC = 0x1c,
    DEPEND_VA_SDST = 0xe00,
    DEPEND_VA_VDST = 0xf000
};

typedef struct {
    uint8_t op;
    uint8_t bits; /* of the first source */
    uint8_t exec_use;
    uint8_t predicate;
    bool is_signed, sets_scc;
    sim_operand result, sources[3];
} sim_scalar_part;

typedef struct {
    uint8_t counts[QUEUE_COUNT]; /* for a wait, how many may stay in flight */
    uint16_t immediate;
    uint16_t argument;
    sim_operand operands[2];
} sim_control_part;

/* The bits of a register that hold an operand. */
typedef struct {
    uint8_t shift, bits;
} sim_field;

/* A packed instruction makes two passes, which select and negate apart. */
typedef struct {
    sim_operand from; /* a constant's value is ready for use */
    uint8_t type;
    bool is_plain;  /* its registers can be used as they are */
    bool is_pair;   /* two 16-bit values, chosen by both fields */
    bool is_signed; /* the field is extended by its sign */
    bool is_permuted;
    uint8_t word[2];
    sim_field field[2];
    bool negate[2];
} sim_source;

typedef enum { FILL_ZERO, FILL_PRESERVE, FILL_SIGN } sim_fill;

typedef struct {
    uint8_t pattern; /* 0 without DPP */
    uint8_t row_mask, bank_mask;
    bool zero_fill, fetch_inactive;
    uint32_t argument;
} sim_dpp;

typedef struct {
    uint8_t op;
    uint8_t passes;
    uint8_t source_count;
    uint8_t type; /* of the result */
    uint8_t fill;
    bool is_64_bit; /* it works on 64-bit integers or on doubles */
    bool is_direct; /* its op can work on whole registers, with nothing to widen, narrow or place */
    bool clamp, keeps_nan_in_clamp, writes_exec, always_flushes, never_flushes;
    sim_field field;
    float scale;
    uint32_t argument; /* a predicate, a truth table or a format, as the op needs */
    sim_operand result, mask_result;
    sim_source sources[4];
    sim_dpp dpp;
} sim_vector_part;

enum { MATRIX_MAX_DEPTH = 128, MATRIX_MAX_ITEMS = 32, MATRIX_FIRST_SCALE = 3, MATRIX_MAX_SOURCES = 5 };

/* An item is one element in each lane. Offsets count elements, 64 to an item. */
typedef struct {
    sim_operand result, sources[MATRIX_MAX_SOURCES]; /* A, B and C; then the scales of A and B, if `is_scaled` */
    uint8_t scale_shifts[2];
    uint8_t types[3]; /* of A, of B, and of C and D */
    uint8_t size;     /* rows and columns of a block */
    uint8_t depth, blocks;
    uint8_t input_items, output_items;
    uint8_t broadcast_size, broadcast_block, lane_pattern;
    uint8_t negate_low, negate_high;
    bool clamp, high_half, packs_output, flushes, uses_fnuz, repeats_inputs, is_scaled;
    uint16_t depth_offset[MATRIX_MAX_DEPTH];
    uint8_t row[MATRIX_MAX_ITEMS][16];    /* for each run of 16 lanes (4, if the size is 4): the lane of its row of A */
    uint8_t column[MATRIX_MAX_ITEMS][16]; /* and the first lane of its columns of B */
} sim_matrix_part;

typedef enum { SPACE_GLOBAL, SPACE_FLAT, SPACE_SCRATCH, SPACE_BUFFER, SPACE_LDS } sim_space;
typedef enum { ACTION_LOAD, ACTION_STORE, ACTION_ATOMIC } sim_action;

typedef struct {
    uint8_t space, action;
    uint8_t bytes;  /* for each lane and address */
    uint8_t halves; /* of the register, for a d16 form; else BOTH_HALVES */
    uint8_t address_count;
    uint8_t atomic, type;
    bool is_signed, has_index, has_offset, to_lds, adds_lane, transposes;
    int32_t offsets[2];
    sim_operand result, data[2], address, base, scalar_offset;
} sim_memory_part;

enum { PATH_MEMORY = 4 };

struct sim_instruction {
    void (*run)(sim_wave *wave, const sim_instruction *instruction);
    sim_instruction *next; /* in the text, once a wave has gone on to it */
    uint64_t address;
    uint32_t traits;
    uint8_t bytes;
    uint8_t wait_states; /* that it provides */
    uint8_t read_count, write_count, word_count;
    uint8_t reported; /* a bit for each kind of finding */
    uint8_t next_path;
    uint8_t queue; /* of a memory instruction */
    uint16_t awaited_dependencies;
    const sim_kernel *fits;            /* the last kernel whose descriptor it was checked against */
    uint64_t tag;                      /* random bits, from which paths are hashed */
    uint64_t known_paths[PATH_MEMORY]; /* those to here whose hazards have been checked */
    uint8_t words[12];                 /* all its registers, as parts of a bit set */
    uint64_t word_masks[12];
    sim_range reads[10], writes[4];
    uint32_t opcode; /* a hash of the mnemonic */
    uint32_t flops;  /* for a whole wave */
    uint8_t passes;  /* of a matrix instruction, four cycles each */
    char *text;
    union {
        sim_scalar_part scalar;
        sim_control_part control;
        sim_vector_part vector;
        sim_memory_part memory;
    };
    sim_vector_part *dual; /* the second half of a dual-issue instruction */
    sim_matrix_part *matrix;
};

typedef struct {
    const sim_arch *arch;
    uint32_t wave_size;
    uint32_t encoding; /* the first word */
    sim_syntax syntax;
    sim_instruction *instruction;
} sim_decoder;

/* Each returns false for an instruction that it does not know. */
bool sim_decode_control(sim_decoder *decoder);
bool sim_decode_scalar(sim_decoder *decoder);
bool sim_decode_vector(sim_decoder *decoder, sim_vector_part *part);
bool sim_decode_cross_lane(sim_decoder *decoder);
bool sim_decode_matrix(sim_decoder *decoder);
bool sim_decode_memory(sim_decoder *decoder);

void sim_note_read(sim_instruction *instruction, const sim_operand *operand, sim_role role, uint8_t halves);
void sim_note_write(sim_instruction *instruction, const sim_operand *operand, uint8_t halves);
sim_operand sim_scalar_operand(uint32_t reg, uint32_t count);

/* The relations that a comparison accepts. */
enum { WHEN_LESS = 1, WHEN_EQUAL = 2, WHEN_GREATER = 4, WHEN_UNORDERED = 8 };
bool sim_predicate_named(const char *name, uint32_t *predicate);

#endif
