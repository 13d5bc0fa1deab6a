/* The parts of a Hopper kernel, and the registers that they hand one another. An array of two is by side: rows or A,
 * and then columns or B. */
#ifndef KERNELGEN_PTX_KERNEL_H
#define KERNELGEN_PTX_KERNEL_H

#include "mapped_args.h"
#include "plan.h"

#define ARGUMENT(member) offsetof(croc_gemm_args, member)
#define ALL_LANES UINT32_MAX
#define TENSOR_LOAD "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"

/* A batch's place in a tensor map. */
typedef struct {
    ptx_value low, high;
} ptx_coordinates;

typedef struct {
    ptx_code *code;
    const ptx_plan *plan;

    ptx_value tid, lane, warp, rank;
    ptx_value shared, arguments; /* their addresses */
    ptx_value flags, extents[2];
    ptx_value k; /* 0 when alpha is */

    struct {
        ptx_value origin[2], batch, split, k_offset, steps;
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
        ptx_value accumulators;
    } consumer;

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

ptx_value ptx_read_flag(const ptx_writer *w, const char *name, uint32_t flag);

/* Tells ptxas that a word is the same in every lane, which keeps what follows from it in uniform registers. */
void ptx_make_uniform(const ptx_writer *w, ptx_value word);

/* Alpha or beta. */
typedef struct {
    ptx_value parts, is_zero;
} ptx_scalar;

ptx_scalar ptx_read_scalar(const ptx_writer *w, const char *name, size_t argument, uint32_t address_flag);

/* The address of this batch's matrix. */
ptx_value ptx_matrix_address(const ptx_writer *w, size_t argument, uint32_t array_flag);

ptx_coordinates declare_coordinates(ptx_code *c);

/* For a strided operand. */
void ptx_batch_coordinates(const ptx_writer *w, ptx_coordinates into, size_t argument);

/* Replaces them for a pointer array, and clears `mapped` if the map cannot reach this matrix. */
void ptx_array_coordinates(const ptx_writer *w, ptx_coordinates into, size_t argument, uint32_t array_flag,
                           ptx_value mapped);

/* scheduler.c */

typedef struct {
    ptx_value start, item, end, stride;
} ptx_item_loop;

/* What lies between these runs for each of the workgroup's items. */
ptx_item_loop begin_items(ptx_writer *w);
void end_items(const ptx_writer *w, const ptx_item_loop *loop);

/* Keeps a producer from the pointer arrays of an item that has no steps. */
void ptx_skip_if_empty(const ptx_writer *w);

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

/* load_tma.c and load_copy.c */

/* Brings the tensor maps into their cache while the barriers are set up. */
void ptx_map_prefetch(const ptx_writer *w);

/* The producers' whole programs. */
void ptx_tma_producer(ptx_writer *w);
void ptx_copy_producer(ptx_writer *w);

/* Has the producer warpgroup copy an operand's share of the stage by elements, in a short loop, and wait for them. */
void ptx_slow_copy(const ptx_writer *w, const ptx_operand *operand);

/* math_*.c */

/* `setup` runs once and sets lane_origin; `multiply` adds one item into the accumulators. Accumulator
 * 4 * (i * atoms_n + j) + 2 * h + c lies i * atom->m + 8 * h rows and 8 * j + c * column_gap columns from there. */
typedef struct {
    void (*setup)(ptx_writer *w);
    void (*multiply)(const ptx_writer *w);
} ptx_mainloop;

extern const ptx_mainloop wgmma_mainloop, mma_mainloop, direct_mainloop;

/* The instruction that converts an f32 or f64 element of A or B to f64. */
const char *conversion_to_f64(const ptx_plan *plan);

/* epilogue.c */

void ptx_epilogue(const ptx_writer *w);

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
