/* The argument block of a kernel with CROC_TAKES_GROUPS, which runs all the products of a grouped GEMM in one launch
 * and reads their sizes on the device.
 *
 * The common block is a model, which each group changes by its own fields. Its scalars are values, and it has no
 * triangle, split-K or pointer array. A part of its fusion is left out for a group that gives it no address.
 *
 * Any tensor maps span all memory, as a pointer array's do, and have CROC_GROUP_LINES lines. A group puts its last line
 * on the map's last, so that the map clips it. Only a matrix that is aligned, and has the model's line length and line
 * stride, can be reached so. The kernel moves the others with its own loads and stores. */
#ifndef CROC_GROUP_ARGS_H
#define CROC_GROUP_ARGS_H

#include "mapped_args.h"

enum { CROC_GROUP_LINES = CROC_GEMM_MAX_EXTENT };

/* Those with four places are of A, B, C and D in turn. */
typedef enum {
    /* Of 32 bits. Strides count elements. */
    CROC_GROUP_M,
    CROC_GROUP_N,
    CROC_GROUP_K,
    CROC_GROUP_BATCHES,
    CROC_GROUP_LINE_STRIDE,
    CROC_GROUP_BATCH_STRIDE = CROC_GROUP_LINE_STRIDE + 4,
    CROC_GROUP_ALPHA = CROC_GROUP_BATCH_STRIDE + 4,
    CROC_GROUP_BETA,
    CROC_GROUP_BIAS_CODE,
    CROC_GROUP_ACTIVATION_CODE, /* it may stand for CROC_RELU */
    CROC_GROUP_LOWER_LIMIT,
    CROC_GROUP_UPPER_LIMIT,

    /* Addresses, which need only the alignment of 32 bits. */
    CROC_GROUP_MATRIX,
    CROC_GROUP_FIRST_SCALAR = CROC_GROUP_MATRIX + 4,
    CROC_GROUP_SECOND_SCALAR,
    CROC_GROUP_ROW_SCALE,
    CROC_GROUP_COLUMN_SCALE,
    CROC_GROUP_BIAS,
    CROC_GROUP_FIELD_COUNT
} croc_group_field;

/* Field f of group g lies at records + g * record_bytes + offsets[f]. */
typedef struct {
    uint64_t records;
    uint64_t bias_types, activations; /* bits 4c to 4c + 3 hold the croc_type or croc_activation of code c, modulo 16 */
    uint32_t count, record_bytes;
    uint32_t offsets[CROC_GROUP_FIELD_COUNT];
} croc_group_table;

typedef struct {
    croc_gemm_mapped_args model;
    croc_group_table groups;
} croc_gemm_grouped_args;

/* For a kernel whose row has no boxes. It takes groups of any alignment and any stride. */
typedef struct {
    croc_gemm_fused_args model;
    croc_group_table groups;
    uint32_t workgroups; /* of the launch */
} croc_gemm_unmapped_grouped_args;

#endif
