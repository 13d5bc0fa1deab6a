/* Runs the kernels of library/kernels/modules. */
#ifndef CROC_PORTABLE_H
#define CROC_PORTABLE_H

#include "device.h"
#include "minmax.h"
#include "portable_args.h"

/* Runs `items` workgroups for each of `batches`, in as many launches as the device's limits ask for. `grid` is the
 * first member of an argument block of `bytes`, and is filled in here. `accumulator` is CROC_F32, CROC_F64, CROC_C32 or
 * CROC_C64. */
croc_result croc_portable_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                                 croc_grid *grid, size_t bytes, int64_t items, int64_t batches);

/* The same, but no workgroup is placed until the kernel before it has ended. `kernel` must not be launched both ways.
 */
croc_result croc_late_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                             croc_grid *grid, size_t bytes, int64_t items, int64_t batches);

/* The same for a kernel whose workgroups wait for the others of their batch. `items` is at most what
 * croc_most_cooperating gives, which may be 0. The runtime may refuse all the same, as it does when the process has
 * only a part of the device: then only the first `served` batches are done. */
croc_result croc_cooperative_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                                    croc_grid *grid, size_t bytes, int64_t items, int64_t batches, int64_t *served);
int64_t croc_most_cooperating(const croc_queue *queue);

/* Visits each module, up to the first failure. */
croc_result croc_portable_visit(croc_device *device, croc_visitor *visit, void *state);

croc_divisor croc_divisor_of(uint64_t value);

#endif
