/* The emitters, and the registers that they hand to each other. None of them writes a wait or a nop. */
#ifndef KERNELGEN_GFX_EMIT_H
#define KERNELGEN_GFX_EMIT_H

#include "group_args.h"
#include "plan.h"
#include "program.h"

/* Every buffer is at most this long, so an offset with this bit set loads zero and stores nothing. */
#define OUT_OF_RANGE 0x80000000U

/* Out of range, and as -2.0 an inline constant. */
#define MASKED_OFFSET 0xc0000000U

#define OPERAND_WORD(member) ((uint32_t)(offsetof(croc_operand, member) / 4))
#define GROUP_TABLE(member) offsetof(croc_gemm_unmapped_grouped_args, groups.member)

enum { OPERAND_WORDS = sizeof(croc_operand) / 4 };
enum { DESCRIPTOR_SIZE = 2, DESCRIPTOR_FORMAT = 3 }; /* words; the address comes first */

/* A lane's LDS address, in one register for each value that an access's part can have under the swizzle's mask. */
enum { MAX_SWIZZLES = 16 };
typedef struct {
    operand under[MAX_SWIZZLES];
} lds_pointer;

/* The registers of A or B in the main loop. */
typedef struct {
    operand descriptor;  /* starts ACCESS_BYTES before the tile, so that a vector can start before it too */
    operand stride;      /* the leading dimension, in bytes */
    operand long_stride; /* the same. A group's may need two words, and the one above is then 0 */
    operand advance;     /* from one step to the next */
    operand offsets;     /* one for each global load */
    operand staging;     /* the prefetched tile of the next step, on its way to LDS */
    lds_pointer writes, reads;
    operand to_middle; /* with 6 bits: from where the thread writes a vector's first word to where its second */
} input;

/* Those of its MX scales. */
typedef struct {
    operand descriptor, stride; /* of the tile's lines */
    operand filler;             /* scalar: scales of 1 if the operand has none, and else 0 */
    operand offset;             /* of the thread's first line */
    operand staging;            /* the next chunk */
    operand writes, reads;      /* addresses in the ring */
} scale_input;

/* Those of a kernel that takes groups. */
typedef struct {
    operand search;     /* the label where a workgroup starts on an item */
    operand window;     /* scalar: the group of the first lane */
    operand item;       /* scalar: counted from that group's first */
    operand ends;       /* of each lane's group, likewise */
    operand thin_axes;  /* of each lane's group: bits 0, 1 and 2 for m, n and k */
    operand record;     /* scalar: the address of the item's */
    operand depth_mask; /* scalar: one less than the k of a step */
} group_scheduler;

enum { SCHEDULER_VGPRS = 2 };

typedef enum { OUTPUT_C, OUTPUT_D, OUTPUTS } output_index;

typedef struct {
    program *code;
    const plan *shape;

    operand arguments, thread;
    operand sizes; /* the words of croc_gemm_args from m to full_bands */
    operand flags, batch, split_k_index;
    operand depth, split_depth; /* k and k_per_split */
    operand extent[SIDES];      /* m and n */
    operand origin[SIDES];      /* the tile's first line */
    operand remaining[SIDES];   /* how many of its lines lie in the matrix */
    operand alpha, beta, has_beta;
    operand output[OUTPUTS], column_stride[OUTPUTS];
    operand accumulators;
    group_scheduler groups;

    uint32_t format_pair; /* of this copy of the loop, as mixed_forms() counts them */
    input inputs[SIDES];
    operand k_remaining;  /* of the item's split-K range, from its start: no load has covered these yet */
    operand out_of_range; /* holds OUT_OF_RANGE */
    operand selectors;    /* for v_perm_b32, by the byte that a transposed element starts at */
    operand gathered;     /* an LDS write's data, where it is not in order as loaded, and one scratch register */

    scale_input scales[SIDES];
    operand next_block, end_block; /* the first that no load has covered, and the end of the whole tiles */
} kernel;

/* prologue.c: from the argument block to the item's addresses. */
void start_kernel(kernel *k);
void locate_inputs(kernel *k);
void locate_inputs_again(kernel *k); /* into new registers: their descriptors and strides, and k_remaining */
void locate_outputs(kernel *k);
void load_arguments(const kernel *k, operand words, size_t offset);
void trim_address(program *code, operand descriptor);
void branch_on_flag(const kernel *k, opcode branch, uint32_t flag, operand label);
void branch_on_any_flag(const kernel *k, opcode branch, uint32_t flags, operand label);
void add_to_address(program *code, operand address, operand unsigned_bytes);
void add_product(program *code, operand sum, operand start, operand index, operand stride);
void skip_along_k(const kernel *k, side_index which, operand sum, operand start, operand skipped);
void find_first_k(const kernel *k, operand first_k);

/* groups.c: the tile scheduler of a grouped GEMM. */
void start_groups(kernel *k);
void find_group_tile(const kernel *k, operand matrices); /* and loads A's and B's croc_operand */
void take_next_item(const kernel *k);

/* records.c: the arguments that the item's group changes. */
void load_group_inputs(const kernel *k, operand matrices);                         /* with the sizes and alpha */
void load_group_outputs(const kernel *k, operand matrices, operand element_bytes); /* with beta */
void find_group_flags(const kernel *k);
void load_group_scalars(const kernel *k, operand addresses);
void load_group_vector(const kernel *k, croc_gemm_flag part, operand address, operand increment, operand type);
void load_group_activation(const kernel *k, operand limits, operand activation);

/* lanes.c: from a thread's id to its lines and addresses. A field has so many `values`, from bit `shift` of that id. */
void scaled_field(const kernel *k, operand result, uint32_t shift, uint32_t values, uint32_t factor);
void add_field(const kernel *k, operand sum, uint32_t shift, uint32_t values, uint32_t factor);
void first_line_of_lane(const kernel *k, side_index side, operand result, uint32_t lane_stride);
void first_k_of_copy(const kernel *k, const side_plan *side, operand result);
void allocate_lds_pointer(const kernel *k, const side_plan *side, lds_pointer *pointer, uint32_t address);
void compute_lds_addresses(const kernel *k, side_index which);
void compute_load_offsets(const kernel *k, side_index which);
void advance_lds_pointer(const kernel *k, const lds_pointer *pointer, opcode op, operand bytes);
instruction *access_lds(const kernel *k, const side_plan *side, const lds_pointer *pointer, uint32_t address,
                        operand further, bool is_write, operand data); /* `further` is a lane's own offset, or none */

/* staging.c: global loads and LDS writes. */
typedef struct {
    uint32_t line, k; /* relative to the thread's first; for K-contiguous lines, `line` is a position */
} tile_place;

tile_place place_of_load(const side_plan *side, uint32_t load);
void allocate_staging(kernel *k);
void load_last_tile(const kernel *k, side_index which, operand length, operand data);
void load_tile(const kernel *k, side_index which);
void write_tile(const kernel *k, side_index which, operand data, bool prefetches);
void widen(program *code, croc_type type, operand result, operand packed, uint32_t byte);

/* Builds one word of an LDS write. Its elements start at `byte` of `block` and lie `stride` bytes apart. */
void gather_word(const kernel *k, operand word, operand block, uint32_t byte, uint32_t stride);

/* scales.c: MX scales, from global memory to the ring in LDS. */
void allocate_scales(kernel *k);
void load_first_scales(const kernel *k, operand length, operand last[SIDES]); /* `length` is that of the last tile */
void write_last_scales(const kernel *k, const operand last[SIDES]);
void write_chunk(const kernel *k); /* and loads the next */
void advance_scale_reads(const kernel *k);
uint32_t scale_address(const plan *shape, const side_plan *side, uint32_t slice_index, uint32_t bundle);

/* step.c: one iteration of the main loop, which covers tile_k. */
typedef struct {
    operand of[SIDES], scales[SIDES];
} fragments;

typedef struct {
    operand steps_left; /* after the one in LDS */
    operand stage_jump; /* double buffering: bytes from the LDS stage being read to the other */
    bool writes_chunk;  /* of MX scales */
} loop_state;

void allocate_read_pointers(kernel *k);
fragments allocate_fragments(const kernel *k);
void read_first_slice(const kernel *k, const fragments *frags);
void emit_step(const kernel *k, const fragments *frags, const loop_state *loop); /* a null `loop` makes it the last */
void barrier(const kernel *k);

/* main_loop.c */
void emit_main_loop(kernel *k);

/* repair.c: what lies between the main loop and the epilogue where zeros are to be skipped. It jumps to `done`. */
bool skips_zeros(const plan *shape);
void emit_repair(kernel *k, operand done);

/* epilogue.c, store.c and fusion.c */
enum { ROW_VECTORS = 2 }; /* the scale and the bias */

typedef struct {
    uint32_t columns;     /* of a lane, that are stored together */
    operand values;       /* their alpha * A * B, a column after the other */
    operand first_column; /* scalar: of the batch, relative to `lane_column` */
    operand lane_column;
    operand
        is_whole; /* scalar: every vector of rows is all inside the matrix or all outside, so stores can be vectors */
    operand row_table; /* if whole, each run's offset in C and in D; else each row's index */
    operand triangle;  /* scalar: added to a column's index, these give its first row and the end of its rows */

    operand activation;             /* scalar: the words of croc_fusion from `limits` on */
    operand quantization;           /* scalar: D's scale, and the largest magnitude that the wave has seen */
    operand held_rows[ROW_VECTORS]; /* each vector's element for each row, if there is room; or else every batch loads
                                       them */
} epilogue_batch;

void emit_epilogue(const kernel *k);
uint32_t column_of_lane(const plan *shape, uint32_t index);

/* One real product of a lane's row and column. A complex element has four, with A's part as the major index. */
operand accumulator_of(const kernel *k, uint32_t row, uint32_t column, uint32_t product);
void move_registers(const kernel *k, operand to, operand from); /* each VGPRs or AGPRs */

/* sum += the scalar's real or imaginary part * value, or for the first term sum = that. It may overwrite `value`. */
void add_scaled_by_part(const kernel *k, operand sum, operand scalar, uint32_t part, operand value, bool is_first);
void prepare_stores(const kernel *k, epilogue_batch *stores);
void store_batch(const kernel *k, const epilogue_batch *stores, operand done);
void find_output_shift(const kernel *k, operand log2_of_bytes);
void undo_edge_shift(const kernel *k, side_index side, operand lines);

/* A kernel's capabilities: CROC_FUSES, CROC_NARROWS and CROC_QUANTIZES. */
bool fuses(const plan *shape);
bool narrows(const plan *shape);
bool quantizes(const plan *shape);

/* The lane's lines in a batch, as they were loaded. */
void find_rows(const kernel *k, operand rows);
void find_columns(const kernel *k, const epilogue_batch *stores, operand columns);

void prepare_fusion(const kernel *k, epilogue_batch *stores, bool holds_rows);
void branch_if_plain(const kernel *k, operand label); /* if nothing is done to a batch but storing it */
void scale_and_bias(const kernel *k, const epilogue_batch *stores);
void activate(const kernel *k, const epilogue_batch *stores);

/* quantization.c */
uint32_t quantization_flags(const plan *shape); /* those that the kernel heeds */
void prepare_quantization(const kernel *k, const epilogue_batch *stores);
void measure_and_scale(const kernel *k, const epilogue_batch *stores);
void store_amax(const kernel *k, const epilogue_batch *stores);
void widen_bytes(const kernel *k, operand values,
                 uint32_t rows);                      /* each access of so many rows is in its first registers */
void round_to_pairs(const kernel *k, operand values); /* of 8-bit floats, in every other register */
void join_pairs(program *code, operand values, uint32_t first, uint32_t rows, operand low_halves); /* for one access */

#endif
