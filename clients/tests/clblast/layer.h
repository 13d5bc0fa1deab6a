/* What a test can ask of precision_layer.c, which exports one of these as crocblas_layer_probe. */
#ifndef CROC_CLBLAST_LAYER_H
#define CROC_CLBLAST_LAYER_H

#include <CL/cl.h>

typedef struct {
    long (*kernels_made)(void);
    long (*kernels_held)(void);
    long (*buffers_held)(void);
    cl_uint (*count_references)(void); /* if it is set, it gives every context's count in the driver's place */
} layer_probe;

#endif
