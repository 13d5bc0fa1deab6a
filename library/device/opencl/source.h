/* Makes one text of OpenCL C from the embedded sources, since clBuildProgram finds headers only on disk. */
#ifndef CROC_OPENCL_SOURCE_H
#define CROC_OPENCL_SOURCE_H

#include "blocks.h"
#include "device.h"

enum { CROC_SYMBOL_BYTES = 64, CROC_MOST_MODULE_KERNELS = 32 };

typedef struct {
    char *text; /* with no kernel but the function's; for the caller to free */
    size_t bytes;
    const croc_block *block; /* NULL if there is no such kernel, or blocks.c lacks its block */

    /* All that the module names, of which some may be only for other types or devices. */
    char symbols[CROC_MOST_MODULE_KERNELS][CROC_SYMBOL_BYTES];
    size_t symbol_count;
} croc_source;

/* The kernel takes its block as words, and then a buffer for each field. False for want of memory. */
bool croc_source_of(const croc_function *function, croc_source *source);

#endif
