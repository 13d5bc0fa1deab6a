/* A GEMM on views: D = alpha * A * B + beta * C, with A m by k and B k by n. */
#ifndef CROC_PROBLEM_H
#define CROC_PROBLEM_H

#include "device.h"
#include "epilogue.h"
#include "portable_args.h"

typedef enum { CROC_WHOLE, CROC_LOWER, CROC_UPPER } croc_triangle;

typedef struct {
    int64_t row, column, batch;
} croc_corner;

struct croc_problem;

/* An epilogue beyond alpha and beta. Each element of D gets it exactly once: in the GEMM kernel, or else from
 * `finish`. */
typedef struct croc_ending {
    const croc_fusion *fusion;             /* for all of D; NULL if no kernel can do the whole epilogue */
    const croc_quantization *quantization; /* or NULL. It goes with a fusion, and a type of D that such kernels write */

    /* Takes the place of croc_matrix_map, with the same arguments. alpha has not been applied. */
    croc_result (*finish)(const croc_queue *queue, const struct croc_problem *piece, uint32_t parts,
                          int64_t part_stride);
} croc_ending;

/* All four types have one accumulator type, and C's is D's. A scalar on the device serves every batch, and is of the
 * accumulator type, or with f16 factors both may be f16. */
typedef struct croc_problem {
    int64_t m, n, k, batches;
    croc_view a, b, c, d;
    croc_value alpha, beta;
    croc_triangle triangle;           /* of C and D, which are then square */
    croc_type a_rounding, b_rounding; /* the operand's own type, or a less precise one that it is rounded to first */
    croc_rounding_mode rounding_mode;
    bool allows_xf32;
    bool allows_fast_sums;
    bool skips_zeros[2];             /* of A and of B; see CROC_GEMM_SKIPS_ZEROS_OF_A */
    const croc_block_scales *blocks; /* A's and B's, or NULL. With them, k is within the device's max_extent */
    uint16_t mx_modes;               /* croc_mx_modes() if the blocks are those of croc_gemm_mx_args, or else 0 */
    const croc_ending *ending;       /* or NULL. With one, k is not 0, and D is whole */
    croc_corner corner;              /* where this piece starts in the problem that was cut */
} croc_problem;

croc_view croc_view_transposed(croc_view view);

/* Moves a view's first element to (row, column) of `batch`. */
void croc_view_advance(croc_view *view, int64_t row, int64_t column, int64_t batch);

/* Moves all four views, and the corner. */
void croc_problem_advance(croc_problem *problem, croc_corner by);

/* Steps through the pieces of a whole, like an odometer. Returns false after the last. */
bool croc_next_corner(croc_corner *at, croc_corner whole, croc_corner piece);

croc_value croc_value_one(croc_type accumulator);
croc_value croc_value_minus_one(croc_type accumulator);

/* Both are false for a value on the device. */
bool croc_value_is_zero(const croc_value *value, croc_type accumulator);
bool croc_value_is_one(const croc_value *value, croc_type accumulator);

bool croc_reads_c(const croc_problem *problem);

#endif
