/* Signatures, layouts and constants are those of CUDA 13's cublasLt.h. */
#include "cublas_lt.h"

#include "support.h"
#include "workload.h"

enum {
    DESCRIPTOR_TRANS_A = 3,
    DESCRIPTOR_TRANS_B = 4,
    LAYOUT_BATCH_COUNT = 5,
    LAYOUT_BATCH_STRIDE = 6,
    LAYOUT_BATCH_MODE = 8,
    BATCH_MODE_POINTER_ARRAY = 1,
    PREFERENCE_WORKSPACE_BYTES = 1,
    PREFERENCE_ALIGNMENT_A = 5 /* those of B, C and D follow */
};

typedef struct {
    uint64_t algorithm[8];
    size_t workspace_bytes;
    int status;
    float waves;
    int reserved[4];
} heuristic_result;

typedef int attribute_setter(void *object, int attribute, const void *value, size_t bytes);

typedef struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*create_descriptor)(void **descriptor, int compute_type, int scalar_type);
    int (*destroy_descriptor)(void *descriptor);
    int (*create_layout)(void **layout, int type, uint64_t rows, uint64_t columns, int64_t ld);
    int (*destroy_layout)(void *layout);
    int (*create_preference)(void **preference);
    int (*destroy_preference)(void *preference);
    attribute_setter *set_descriptor, *set_layout, *set_preference;
    int (*heuristic)(void *handle, void *descriptor, void *a, void *b, void *c, void *d, void *preference, int wanted,
                     heuristic_result results[], int *count);
    void (*matmul)(void);
} lt_calls;

static const struct {
    size_t offset;
    const char *name;
} symbols[] = {
    {offsetof(lt_calls, create), "cublasLtCreate"},
    {offsetof(lt_calls, destroy), "cublasLtDestroy"},
    {offsetof(lt_calls, create_descriptor), "cublasLtMatmulDescCreate"},
    {offsetof(lt_calls, destroy_descriptor), "cublasLtMatmulDescDestroy"},
    {offsetof(lt_calls, create_layout), "cublasLtMatrixLayoutCreate"},
    {offsetof(lt_calls, destroy_layout), "cublasLtMatrixLayoutDestroy"},
    {offsetof(lt_calls, create_preference), "cublasLtMatmulPreferenceCreate"},
    {offsetof(lt_calls, destroy_preference), "cublasLtMatmulPreferenceDestroy"},
    {offsetof(lt_calls, set_descriptor), "cublasLtMatmulDescSetAttribute"},
    {offsetof(lt_calls, set_layout), "cublasLtMatrixLayoutSetAttribute"},
    {offsetof(lt_calls, set_preference), "cublasLtMatmulPreferenceSetAttribute"},
    {offsetof(lt_calls, heuristic), "cublasLtMatmulAlgoGetHeuristic"},
    {offsetof(lt_calls, matmul), "cublasLtMatmul"},
};

static lt_calls calls;
static void *handle;

/* Of the latest search. */
static void *descriptor;
static void *layouts[MATRIX_COUNT];
static heuristic_result results[MAX_OTHER_ALGORITHMS];

static void check(int status, const char *action) {
    if (status) {
        die("cuBLASLt cannot %s: %s", action, cublas_peer.status_name(status));
    }
}

void cublas_lt_load(void *cublas) {
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(cublas, symbols[i].name, (char *)&calls + symbols[i].offset);
    }
}

static void forget_problem(void) {
    check(descriptor ? calls.destroy_descriptor(descriptor) : 0, "destroy a descriptor");
    descriptor = NULL;
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        check(layouts[operand] ? calls.destroy_layout(layouts[operand]) : 0, "destroy a layout");
        layouts[operand] = NULL;
    }
}

void cublas_lt_close(void) {
    forget_problem();
    check(handle ? calls.destroy(handle) : 0, "destroy its handle");
    handle = NULL;
}

/* Returns false if this version of cuBLASLt has no pointer arrays, and the problem needs them. */
static bool describe_matrix(const blas_problem *p, int operand, int type, void *preference) {
    const formula f = formula_of(p);
    const operand_shape s = f.shapes[operand == OPERAND_C ? OPERAND_D : operand];
    void **layout = &layouts[operand];
    check(calls.create_layout(layout, type, (uint64_t)s.rows, (uint64_t)s.columns, s.ld), "create a layout");
    const int32_t count = (int32_t)p->batch_count;
    const int64_t stride = count > 1 ? s.stride : 0;
    check(calls.set_layout(*layout, LAYOUT_BATCH_COUNT, &count, sizeof count), "take the batch count");

    /* The largest power of two that divides the address of every batch. */
    const uint32_t distances = (uint32_t)((uint64_t)stride * elements[s.type].bytes) | WORKLOAD_ALIGNMENT;
    const uint32_t alignment = distances & -distances;
    check(calls.set_preference(preference, PREFERENCE_ALIGNMENT_A + operand, &alignment, sizeof alignment),
          "take an alignment");
    if (p->form == FORM_BATCHED) {
        const uint32_t mode = BATCH_MODE_POINTER_ARRAY;
        return calls.set_layout(*layout, LAYOUT_BATCH_MODE, &mode, sizeof mode) == 0;
    }
    check(calls.set_layout(*layout, LAYOUT_BATCH_STRIDE, &stride, sizeof stride), "take the batch stride");
    return true;
}

int cublas_lt_find_algorithms(const blas_problem *problem, const cublas_options *options, size_t workspace_bytes) {
    forget_problem();
    check(handle ? 0 : calls.create(&handle), "create a handle");
    check(calls.create_descriptor(&descriptor, options->compute_type, options->scalar_type), "create a descriptor");
    check(calls.set_descriptor(descriptor, DESCRIPTOR_TRANS_A, &options->trans_a, sizeof(int32_t)), "take a transpose");
    check(calls.set_descriptor(descriptor, DESCRIPTOR_TRANS_B, &options->trans_b, sizeof(int32_t)), "take a transpose");
    void *preference = NULL;
    const uint64_t limit = workspace_bytes;
    check(calls.create_preference(&preference), "create a preference");
    check(calls.set_preference(preference, PREFERENCE_WORKSPACE_BYTES, &limit, sizeof limit), "take the workspace");
    const int types[MATRIX_COUNT] = {options->a_type, options->b_type, options->d_type, options->d_type};
    bool is_served = true;
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        is_served &= describe_matrix(problem, operand, types[operand], preference);
    }
    int count = 0;
    is_served =
        is_served && calls.heuristic(handle, descriptor, layouts[OPERAND_A], layouts[OPERAND_B], layouts[OPERAND_C],
                                     layouts[OPERAND_D], preference, MAX_OTHER_ALGORITHMS, results, &count) == 0;
    check(calls.destroy_preference(preference), "destroy a preference");
    int usable = 0;
    for (int i = 0; is_served && i < count; i++) {
        if (results[i].status == 0) {
            results[usable++] = results[i];
        }
    }
    return usable;
}

void cublas_lt_bind(bound_call *call, const blas_pointers *pointers, int algorithm, const peer_resources *lent) {
    void *const *at = pointers->operands;
    call_begin(call, calls.matmul);
    CALL_ADD_WORDS(call, (intptr_t)handle, (intptr_t)descriptor, (intptr_t)&call->alpha);
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_A], (intptr_t)layouts[OPERAND_A]);
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_B], (intptr_t)layouts[OPERAND_B], (intptr_t)&call->beta);
    /* In place, C must have the very layout of D. */
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_D], (intptr_t)layouts[OPERAND_D]);
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_D], (intptr_t)layouts[OPERAND_D]);
    CALL_ADD_WORDS(call, (intptr_t)results[algorithm - 1].algorithm, (intptr_t)lent->workspace,
                   (int64_t)lent->workspace_bytes, (intptr_t)lent->stream);
    call_end(call);
}
