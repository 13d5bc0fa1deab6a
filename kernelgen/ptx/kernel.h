/* The parts of a Hopper kernel. They pass values in these named PTX registers:
 *
 *   all along      tid, lane, warp, base (shared memory), flags, m, n, k (0 when alpha is)
 *   for one item   row0, column0, batch, split, k_at, steps
 *   the ring       stage, phase, stage_base, full (the stage's barrier)
 *   multiplying    team_row, team_column, lane_row, lane_column (all within the workgroup's tile), acc<>
 *
 * Each part declares its other registers and labels in a block of its own. */
#ifndef KERNELGEN_PTX_KERNEL_H
#define KERNELGEN_PTX_KERNEL_H

#include "gemm_args.h"
#include "plan.h"

#define ARGUMENT(member) offsetof(croc_gemm_args, member)

typedef struct {
    FILE *out;
    const ptx_plan *plan;
    int depth;
} ptx_writer;

typedef void ptx_part(ptx_writer *w);

/* text.c */

/* Writes lines, indented by the braces that they open and close. */
__attribute__((format(printf, 2, 3))) void put(ptx_writer *w, const char *format, ...);

/* "{name0, name1, ...}", or "{name<first>, ...}". */
typedef struct {
    char text[2048];
} register_list;

register_list registers(const char *name, uint32_t first, uint32_t count);

/* work.c */

void put_flag(ptx_writer *w, const char *predicate, uint32_t flag);

/* Declares <name>0, for a complex type <name>1, and <name>_is_zero, and reads alpha or beta into them. */
void put_scalar(ptx_writer *w, const char *name, size_t argument, uint32_t address_flag);

/* The address of this batch's matrix. */
void put_matrix_address(ptx_writer *w, const char *into, size_t argument, uint32_t array_flag);

/* Sets low_<name> and high_<name>, this batch's coordinates in the tensor map of a strided operand. */
void put_batch_coordinates(ptx_writer *w, const char *name, size_t argument);

/* Replaces them for a pointer array, and clears the predicate `mapped` if the map cannot reach this matrix. */
void put_array_coordinates(ptx_writer *w, const char *name, size_t argument, uint32_t array_flag, const char *mapped);

/* Runs `body` for each of the workgroup's items. */
void put_item_loop(ptx_writer *w, ptx_part *body);

/* Keeps a loader from the pointer arrays of an item that has no steps. */
void put_skip_if_empty(ptx_writer *w);

/* ring.c */

void put_ring_setup(ptx_writer *w);

/* Waits until the current stage is free to fill, or full. */
void put_acquire(ptx_writer *w, bool filling);
void put_advance(ptx_writer *w);

/* Run `body` on each stage of one item, once that stage is free to fill, or full. */
void put_fill_loop(ptx_writer *w, ptx_part *body);
void put_drain_loop(ptx_writer *w, ptx_part *body);

/* Hands the stage whose barrier `full_barrier` names back to the loaders. */
void put_release(ptx_writer *w, const char *full_barrier);

/* The same for the current stage, which the warp has read with its own loads. */
void put_release_after_loads(ptx_writer *w);

/* Waits until every stage has been handed back. */
void put_ring_teardown(ptx_writer *w);

/* Brings the tensor maps into their cache while the barriers are set up. */
void put_map_prefetch(ptx_writer *w);

/* The loaders' whole programs. */
void put_tma_loader(ptx_writer *w);
void put_copy_loader(ptx_writer *w);

/* Has the loading warpgroup copy an operand's share of the stage by elements, in a short loop, and wait for them. */
void put_slow_copy(ptx_writer *w, const ptx_operand *operand);

/* A multiplier. `setup` runs once and sets lane_row and lane_column; `multiply` adds one item into acc<>.
 * Accumulator 4 * (i * atoms_n + j) + 2 * h + c lies i * atom->m + 8 * h rows and 8 * j + c * column_step
 * columns from there. */
typedef struct {
    ptx_part *setup, *multiply;
} ptx_multiplier;

extern const ptx_multiplier wgmma_multiplier, mma_multiplier, direct_multiplier;

/* The instruction that makes an f64 factor of an f32 or f64 input. */
const char *widening(const ptx_plan *plan);

/* epilogue.c */

void put_epilogue(ptx_writer *w);

/* store_tma.c. All but put_mapped_store write nothing for a kernel that has no use for them. */

void put_store_setup(ptx_writer *w);
void put_store_teardown(ptx_writer *w);

/* Sends result<> off and goes on to the next item, or falls through if this tile cannot go by the map. */
void put_mapped_store(ptx_writer *w);
void put_nothing_held(ptx_writer *w);

/* Send one of the pieces that the last item has left, or all. */
void put_held_piece(ptx_writer *w);
void put_held_pieces(ptx_writer *w);

/* addend.c. Both write nothing for a kernel that cannot take C through the ring. */

void put_addend_fill(ptx_writer *w);

/* Adds beta * C to result<> and goes to STORE, or falls through if C has no map. */
void put_mapped_addition(ptx_writer *w);

/* kernel.c */

void put_kernel(ptx_writer *w);

#endif
