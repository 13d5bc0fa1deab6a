/* gemm-driver: makes GEMM calls that AMD's librocblas and ours both serve. The library path decides which answers. */
#ifndef CONFORMANCE_DRIVER_H
#define CONFORMANCE_DRIVER_H

#include "gemm.h"

typedef struct {
    const char *name;
    element_type input, output, compute;
} gemm_type;

/* Ends with an entry whose name is NULL. */
extern const gemm_type gemm_types[];

/* A strided batch in place, with alpha 1 and beta 0, whose columns are followed by `padding` unused elements. */
blas_problem packed_problem(const gemm_type *type, rocblas_operation trans_a, rocblas_operation trans_b,
                            const int64_t mnk[3], int64_t batch_count, int64_t padding);

/* From 0 to `count` - 1. */
int64_t pick(uint64_t *random, int64_t count);
/* Half of the transposes of a complex type are conjugate. */
rocblas_operation random_operation(const gemm_type *type, bool transposed, uint64_t *random);

rocblas_handle open_handle(void);

/* Whether a name passes a filter in Google Test's syntax. */
bool filter_passes(const char *filter, const char *name);

/* Cases 0 to `count` - 1 go round the types and the layouts. This runs those of one type, and prints `run NAME ...`
 * before each, and `pass NAME`, `skip NAME ...` or `fail NAME ...` after it. */
void check_cases(const gemm_type *type, long count, uint64_t seed, const char *filter);

/* Prints `GROUP LAYOUT M N K BATCH MICROSECONDS FLOPS`, with tabs between, for each shape of a CSV file. */
void time_shapes(const gemm_type *type, const char *path);

/* Prints how fast the simulator itself runs a GEMM of the type, and a launch of one workgroup. */
void measure_simulator(const gemm_type *type);

/* Runs `count` problems on one of our kernels, and ends the program at a wrong result. */
void exercise_kernel(const char *name, long count);

#endif
