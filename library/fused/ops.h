/* The operations that hipBLASLt has beside GEMM. Each needs the device to be current. */
#ifndef CROC_OPS_H
#define CROC_OPS_H

#include "device.h"
#include "ops_args.h"

/* C = alpha * A + beta * B. What 0 scales is not read. C may be A or B, with the same strides and size of type. An
 * integer result is rounded toward zero, and saturates. Each scalar has its `type` set, which on the host is the
 * accumulator.
 *
 * | accumulator | matrices, in any mixture | scalars on the device |
 * | f32         | f32, f16, bf16, i8       | f32, f16              |
 * | f64         | f64, f32, i32, i8        | f64, f32              | */
typedef struct {
    int64_t rows, columns, batches;
    croc_value alpha, beta;
    croc_view a, b, c;
    croc_type accumulator;
} croc_transformation;

bool croc_transform_serves(croc_type accumulator, croc_type matrix);
croc_result croc_transform(const croc_queue *queue, const croc_transformation *problem);

/* For both, the rows are not empty, and the output may be the input. */
croc_result croc_softmax(const croc_queue *queue, croc_rows rows);
croc_result croc_layer_norm(const croc_queue *queue, croc_rows rows, croc_normalization normalization);

/* The largest magnitude of one or more elements, or NaN if there is one. Each type is f32 or f16. */
croc_result croc_amax(croc_queue *queue, int64_t length, uint64_t input, croc_type input_type, uint64_t output,
                      croc_type output_type);

#endif
