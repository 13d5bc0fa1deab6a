/* A call that has been checked and lowered, and what can be done with one or a group of them. */
#ifndef CROC_LT_PRODUCT_H
#define CROC_LT_PRODUCT_H

#include "face.h"
#include "groups.h"

typedef struct {
    lt_call call;
    croc_fused_problem problem;
} lt_product;

static inline bool lt_is_empty(const lt_product *product) {
    return product->problem.m == 0 || product->problem.n == 0;
}

/* Whether the elements down a column of op(A), op(B), C or D are adjacent. */
static inline bool lt_is_column_major(const lt_call *call, size_t operand) {
    bool is_transposed = operand < LT_C && call->matmul.operations[operand] != HIPBLAS_OP_N;
    return is_transposed == (call->layouts[operand].order == HIPBLASLT_ORDER_ROW);
}

/* types.c */

typedef struct {
    const char *name; /* as hipblaslt-bench spells it */
    hipblasComputeType_t code;
    croc_type accumulator;
    hipDataType scalar;       /* of alpha and beta */
    hipDataType roundings[2]; /* of an A or a B that is wider */
} lt_compute;

/* NULL if there is no such compute type. */
const lt_compute *lt_compute_of(hipblasComputeType_t code);

/* Whether a GEMM with this accumulator has the type as A or B, or else as anything but those. */
bool lt_can_have(croc_type accumulator, const lt_type *type, bool is_input);

/* lower.c and epilogue.c */

/* The address of what a query lacks. Only its alignment counts, which is that of an allocation. */
enum { LT_PLACEHOLDER = 256 };

/* Fills in the product's problem from its call. Scalars on the host are read now. */
hipblasStatus_t lt_lower(const char *function, lt_product *product);

/* The step of that which follows the matrices. */
hipblasStatus_t lt_lower_epilogue(const char *function, lt_product *product);

/* The call's own, or the default. The types of its matrices must be known ones. */
hipDataType lt_bias_type(const lt_call *call);
lt_layout lt_aux_layout(const lt_call *call);

/* algorithms.c */

/* The start of an algo's bytes. The rest are 0. */
typedef struct {
    int32_t index; /* programs read and write this themselves */
    uint32_t splits;
    uint32_t is_first_choice; /* which leaves the selector free to adapt to the addresses, and to cut off a tail */
} lt_algo;

/* `splits`, unless it is 0, overrules the algo's. */
hipblasStatus_t lt_read_algo(const char *function, const lt_handle *handle, const hipblasLtMatmulAlgo_t *algo,
                             uint32_t splits, lt_algo *read);

static inline croc_choice lt_choice_of(lt_algo algo) {
    return algo.is_first_choice ? (croc_choice){0} : (croc_choice){(uint32_t)algo.index, algo.splits};
}

/* Products that run one after the other, with one algorithm and one workspace. */
typedef struct {
    const lt_handle *handle;
    const lt_product *products;
    size_t count;
} lt_group;

const lt_product *lt_largest_of(const lt_group *group);

/* A context that only plans, so that its device need not be current. NULL after a message. */
croc_context *lt_borrow_planner(const lt_handle *handle, size_t limit);

/* These three make no call to the device. */
hipblasStatus_t lt_rank(const char *function, const lt_group *group, size_t limit, int most,
                        hipblasLtMatmulHeuristicResult_t *results, int *count);
hipblasStatus_t lt_measure(const char *function, const lt_group *group, lt_algo algo, size_t limit, size_t *bytes);
hipblasStatus_t lt_is_tuned(const lt_group *group, bool *is_tuned);

/* matmul.c */

/* `method` is the API that the call came through, as hipblaslt-bench spells it. */
croc_result lt_run(const char *method, const lt_handle *handle, croc_context *context, const lt_product *product,
                   croc_choice choice);

/* trace.c and counters.c. `ran` names a kernel that exists. */

void lt_log_problem(const char *function, const lt_call *call);
void lt_log_run(const char *method, const lt_handle *handle, const lt_product *product, croc_choice preferred,
                croc_choice ran);
void lt_count_run(const lt_handle *handle, const lt_product *product, croc_choice ran);

/* records.c */

/* Writes a croc_group for each product, up to one with a size or a stride beyond 32 bits. Returns how many. */
size_t lt_fill_records(const lt_group *group, void *records);

/* What the group's records leave unsaid, and the meaning of their codes. Returns NULL, or what they cannot describe. */
const char *lt_model_of(const lt_group *group, croc_fused_problem *model, croc_groups *groups);

/* joint.c */

/* A group's products as one launch. */
typedef struct {
    croc_grouped grouped;
    const char *obstacle; /* of lt_model_of */
    bool is_mapped;       /* each product is, by croc_group_is_mapped */
} lt_joint;

void lt_join(const lt_group *group, lt_joint *joint);
size_t lt_record_bytes(const lt_group *group);

/* The kernel that takes all the products under this algorithm, with their sizes on the host. 0 if they run one by one.
 */
uint32_t lt_joint_kernel(croc_context *context, const lt_group *group, const lt_joint *joint, lt_algo algo);

/* Runs that kernel if there is one, and then returns true, and how it went in `result`. */
bool lt_try_joint(croc_context *context, const lt_group *group, const lt_joint *joint, lt_algo algo,
                  croc_result *result);

/* With records on the device. */
croc_result lt_run_joint(croc_context *context, const lt_group *group, const lt_joint *joint, uint64_t records,
                         uint32_t preferred);

#endif
