/* What the API's opaque pointers lead to, and a product in their terms. C++ reads this too. */
#ifndef CROC_LT_DESCRIPTORS_H
#define CROC_LT_DESCRIPTORS_H

#include <hipblaslt/hipblaslt.h>

/* What a hipblasLtMatrixLayout_t points to. */
typedef struct {
    uint64_t rows, columns;
    int64_t ld, batch_stride;
    int32_t batches;
    hipDataType type;
    hipblasLtOrder_t order;
} lt_layout;

static inline const lt_layout *lt_layout_of(hipblasLtMatrixLayout_t layout) {
    return (const lt_layout *)layout;
}

/* The elements of a matrix with no gaps but its order's padding, or INT64_MAX if there are more. */
int64_t lt_packed_stride(const lt_layout *layout);

enum { LT_A, LT_B, LT_C, LT_D, LT_OPERAND_COUNT };

/* What a hipblasLtMatmulDesc_t points to. */
typedef struct {
    hipblasComputeType_t compute;
    hipblasOperation_t operations[2];
    hipDataType input_types[2];
    hipblasLtMatmulMatrixScale_t scale_modes[2]; /* SCALE_END until a mode or a pointer is set */
    hipblasLtPointerMode_t pointer_mode;
    hipblasLtEpilogue_t epilogue;
    hipDataType bias_type, aux_type;
    int32_t bias_stride, fast_sums;
    const void *scales[LT_OPERAND_COUNT], *aux_scale, *bias, *aux, *amax;
    int64_t aux_ld, aux_stride;
    float limits[2];
} lt_matmul;

/* What a hipblasLtMatmulPreference_t points to. */
typedef struct {
    uint64_t workspace_bytes;
    uint32_t search_mode;
} lt_preference;

typedef struct {
    lt_matmul matmul;
    lt_layout layouts[LT_OPERAND_COUNT];
    const void *matrices[LT_OPERAND_COUNT], *alpha, *beta;
    bool is_query; /* nothing will run, so the matrices, the scalars and the epilogue's buffers may be missing */
} lt_call;

lt_matmul lt_default_matmul(hipblasComputeType_t compute);

/* Copies the descriptors into a call that has no addresses yet. */
hipblasStatus_t lt_call_of(const char *function, hipblasLtMatmulDesc_t matmul, hipblasLtMatrixLayout_t a,
                           hipblasLtMatrixLayout_t b, hipblasLtMatrixLayout_t c, hipblasLtMatrixLayout_t d,
                           lt_call *call);

void lt_place(lt_call *call, const void *alpha, const void *a, const void *b, const void *beta, const void *c,
              const void *d);

#endif
