/* The parts of a Hopper kernel, and the registers that they hand one another. An array of two is by side: rows or A,
 * and then columns or B. */
#ifndef KERNELGEN_PTX_KERNEL_H
#define KERNELGEN_PTX_KERNEL_H

#include "group_args.h"
#include "plan.h"

#define ARGUMENT(member) offsetof(croc_gemm_args, member)
#define FUSION(member) offsetof(croc_gemm_fused_args, fusion.member)
#define ALL_LANES UINT32_MAX
#define TENSOR_LOAD "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"

/* A matrix's place in a tensor map. Only a group's has a first line other than 0. */
typedef struct {
    ptx_value low, high, first_line;
} ptx_coordinates;

/* A matrix that has a tensor map: its arguments, and the length and number of its lines. */
typedef struct {
    size_t argument, stride_argument, length_argument;
    uint32_t array_flag;
    ptx_value length, lines;
} ptx_mapped_matrix;

typedef struct {
    ptx_code *code;
    const ptx_plan *plan;

    ptx_value tid, lane, warp, rank;
    ptx_value shared, arguments; /* their addresses */
    ptx_value flags, extents[2]; /* these and k change with the group, if there are groups */
    ptx_value k;                 /* 0 when alpha is */

    struct {
        ptx_value origin[2], group, batch, split, k_offset, steps;
        ptx_value next; /* the label that ends it */
    } item;

    struct {
        ptx_value stage, phase, stage_base;
        ptx_value full; /* the stage's barrier */
    } pipeline;

    struct {
        ptx_value warp_tile_origin[2], lane_origin[2]; /* within the workgroup's tile */
        ptx_value sources[2];             /* where the lane finds A and B, as the mainloop's setup chooses */
        ptx_value conjugations[2], depth; /* for the mainloops that need them */
        ptx_value writes_f16;             /* for a kernel that narrows */
        ptx_value accumulators;
    } consumer;

    struct {
        ptx_value factor; /* alpha times the scalars, or 0 for an empty product */
        ptx_value biases; /* its elements of the bias */
    } fusion;

    struct {
        ptx_value staging, lane_staging, slot, warpgroup_barrier;
        ptx_value issues; /* true in one thread of a warpgroup */
        ptx_value subtile_origin[2];
        ptx_coordinates batch;
        ptx_value deferred, deferred_left;
    } store;
} ptx_writer;

/* arguments.c */

static inline ptx_value parameter(size_t offset) {
    return at(literal("args"), offset);
}

/* A new register with an argument, which a group's record may have changed. FUSION serves wherever the fusion lies. */
ptx_value ptx_argument(const ptx_writer *w, ptx_type type, const char *name, size_t argument);

ptx_value ptx_read_flag(const ptx_writer *w, const char *name, uint32_t flag);

/* Whether any bit of the mask is set. */
ptx_value ptx_read_flags(const ptx_writer *w, const char *name, uint32_t mask);

/* Opens a block that runs only with one of the flags. ptx_end_part takes the label that it returns. */
ptx_value ptx_begin_part(const ptx_writer *w, const char *name, uint32_t flags);
void ptx_end_part(ptx_code *c, ptx_value absent);

void ptx_set_float(ptx_code *c, ptx_value into, double value);

/* An instruction whose opcode names the 16-bit type of C and D between two parts. `second` may be nothing. */
void ptx_convert_narrow(const ptx_writer *w, const char *start, const char *end, ptx_value to, ptx_value from,
                        ptx_value second);

/* Tells ptxas that a word is the same in every lane, which keeps what follows from it in uniform registers. */
void ptx_make_uniform(const ptx_writer *w, ptx_value word);

/* Alpha or beta. */
typedef struct {
    ptx_value parts, is_zero;
} ptx_scalar;

ptx_scalar ptx_read_scalar(const ptx_writer *w, const char *name, size_t argument, uint32_t address_flag);

/* Makes k 0 if alpha is. */
void ptx_drop_product_without_alpha(const ptx_writer *w);

/* The address of this batch's matrix. */
ptx_value ptx_matrix_address(const ptx_writer *w, size_t argument, uint32_t array_flag);

ptx_coordinates declare_coordinates(ptx_code *c);

/* For a strided operand. */
void ptx_batch_coordinates(const ptx_writer *w, ptx_coordinates into, size_t argument);

/* Replaces them for a pointer array or a group, and clears `mapped` if the map cannot reach this matrix. */
void ptx_array_coordinates(const ptx_writer *w, ptx_coordinates into, const ptx_mapped_matrix *matrix,
                           ptx_value mapped);

/* The same for an address, in a map that spans all memory from the address that is an argument. */
void ptx_address_coordinates(const ptx_writer *w, ptx_coordinates into, ptx_value address, size_t origin_argument,
                             ptx_value mapped);

/* scheduler.c */

typedef struct {
    ptx_value start, item, end, stride;

    /* With groups, `end` is that of a window of them, of which each lane has one. */
    ptx_value window, first_item, done;
} ptx_item_loop;

/* What lies between these runs for each of the workgroup's items. */
ptx_item_loop begin_items(ptx_writer *w);
void end_items(const ptx_writer *w, const ptx_item_loop *loop);

/* Keeps a producer from the pointer arrays of an item that has no steps. */
void ptx_skip_if_empty(const ptx_writer *w);

/* groups.c */

/* Sets the item, the extents and k, or leaves the loop. */
void ptx_group_item(const ptx_writer *w, const ptx_item_loop *loop);
void ptx_group_flags(const ptx_writer *w);

/* A group's extents have 32 bits, but distances within them are signed. This ends one at most `reach` after an origin
 * that lies inside it. */
void ptx_clip_extent(ptx_code *c, ptx_value clipped, ptx_value extent, ptx_value origin, ptx_value reach);

/* Writes nothing, and returns false, for an argument that all groups share. */
bool ptx_group_argument(const ptx_writer *w, ptx_value into, size_t argument);
void ptx_group_coordinates(const ptx_writer *w, ptx_coordinates into, const ptx_mapped_matrix *matrix,
                           ptx_value mapped);

/* pipeline.c */

typedef enum { CONSUMER, PRODUCER } ptx_role;

void ptx_pipeline_setup(ptx_writer *w);

/* Waits until the current stage is full, or for the producer free. */
void ptx_acquire(const ptx_writer *w, ptx_role role);
void ptx_advance(const ptx_writer *w);

typedef struct {
    ptx_value start, end, steps_left, finished;
} ptx_step_loop;

/* What lies between these runs on each stage of one item, once it is acquired. */
ptx_step_loop begin_steps(const ptx_writer *w, ptx_role role);
void end_steps(const ptx_writer *w, const ptx_step_loop *loop);

/* Releases the stage with this mbarrier to the producer. */
void ptx_release(const ptx_writer *w, ptx_value full);

/* The same for the current stage, which the warp has read with its own loads. */
void ptx_release_after_loads(const ptx_writer *w);

/* The producer waits until every stage has been released. */
void ptx_producer_tail(const ptx_writer *w);

/* load_tma.c, load_copy.c and load_scales.c */

/* Brings the tensor maps into their cache while the barriers are set up. */
void ptx_map_prefetch(const ptx_writer *w);

/* The producers' whole programs. */
void ptx_tma_producer(ptx_writer *w);
void ptx_copy_producer(ptx_writer *w);

/* The other warps fall through it. */
void ptx_scale_producer(ptx_writer *w);

/* Has the producer warpgroup copy an operand's share of the stage by elements, in a short loop, and wait for them. */
void ptx_slow_copy(const ptx_writer *w, const ptx_operand *operand);

/* math_*.c */

/* `setup` runs once and sets lane_origin; `multiply` adds one item into the accumulators. */
typedef struct {
    void (*setup)(ptx_writer *w);
    void (*multiply)(const ptx_writer *w);
} ptx_mainloop;

extern const ptx_mainloop wgmma_mainloop, mma_mainloop, direct_mainloop;

/* The instruction that converts an f32 or f64 element of A or B to f64. */
const char *conversion_to_f64(const ptx_plan *plan);

/* epilogue.c */

void ptx_epilogue(const ptx_writer *w);

/* repair.c. It takes the thread's first row and column, and the parts of alpha, which it makes 1 if it has scaled the
 * terms by that. It writes nothing for a type that skips no zeros. */

void ptx_repair(const ptx_writer *w, const ptx_value first[2], ptx_value alpha);

/* fusion.c */

/* These two run once, and before each item's mainloop. They write nothing for a kernel that does not fuse. */
void ptx_fusion_setup(ptx_writer *w);
void ptx_fusion_prefetch(const ptx_writer *w);

/* Multiplies the results by `factor` and, unless the product is empty, by the scales, and adds the bias. */
void ptx_fused_scaling(const ptx_writer *w, ptx_value results, ptx_value factor);

/* activation.c */

void ptx_activation(const ptx_writer *w, ptx_value results);

/* quantization.c, for a kernel that quantizes. Each part runs only under its flag. */

void ptx_scale_beta(const ptx_writer *w, ptx_value beta);

/* Takes each lane's largest magnitude, and has no test of its flag. */
void ptx_raise_amax(const ptx_writer *w, ptx_value magnitude);

/* Applies D's scale. An 8-bit D's codes then lie in the results' low bytes. */
void ptx_quantize(const ptx_writer *w, ptx_value results);

/* From the low byte of 16 bits, to f32. */
void ptx_decode_fp8(const ptx_writer *w, ptx_value to, ptx_value code);

/* store_tma.c. All but ptx_mapped_store write nothing for a kernel that has no use for them. */

void ptx_store_setup(ptx_writer *w);
void ptx_store_teardown(const ptx_writer *w);

/* Stores the results by TMA and goes on to the next item, or falls through if the tensor map cannot serve this tile. */
void ptx_mapped_store(const ptx_writer *w, ptx_value results);
void ptx_nothing_deferred(const ptx_writer *w);

/* Issue one of the TMA stores that the last item has deferred, or all. */
void ptx_deferred_store(const ptx_writer *w);
void ptx_deferred_stores(const ptx_writer *w);

/* load_c.c. Both write nothing for a kernel that cannot take C through the pipeline. */

void ptx_c_loads(const ptx_writer *w);

/* Adds beta * C to the results and goes to `added`, or falls through if C has no map. */
void ptx_mapped_addition(const ptx_writer *w, ptx_value results, ptx_value beta, ptx_value added);

/* kernel.c */

void ptx_write_kernel(ptx_code *code, const ptx_plan *plan);

#endif
