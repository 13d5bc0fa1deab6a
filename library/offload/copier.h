/* Copies between the caller's memory and a buffer laid out as the device wants it. Large ones use several threads,
 * since one cannot keep up with the bus. Only the thread that holds the stage may call these. */
#ifndef CROC_OFFLOAD_COPIER_H
#define CROC_OFFLOAD_COPIER_H

#include "operands.h"
#include "result.h"

/* Both touch only the elements that the block has, and none if the result is OFFLOAD_ABANDONED. */
croc_result offload_gather(const offload_operand *operand, void *buffer);
croc_result offload_scatter(const offload_operand *operand, const void *buffer);

#endif
