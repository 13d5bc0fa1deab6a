/* Signatures, layouts and constants are those of CUDA 13's cublasLt.h. */
#include "cublas_lt.h"

#include "lt_symbols.h"
#include "support.h"
#include "workload.h"

enum {
    DESCRIPTOR_POINTER_MODE = 2,
    DESCRIPTOR_TRANS_A = 3,
    DESCRIPTOR_TRANS_B = 4,
    DESCRIPTOR_EPILOGUE = 7,
    DESCRIPTOR_AUX_LD = 12,
    DESCRIPTOR_AUX_STRIDE = 13,
    DESCRIPTOR_AUX_TYPE = 22,
    DESCRIPTOR_FAST_ACCUM = 25,
    DESCRIPTOR_BIAS_TYPE = 26,
    DESCRIPTOR_SCALE_MODE_A = 31,
    DESCRIPTOR_SCALE_MODE_B = 32,
    POINTER_MODE_ALPHA_VECTOR = 4,
    EPILOGUE_DEFAULT = 1,
    LAYOUT_BATCH_COUNT = 5,
    LAYOUT_BATCH_STRIDE = 6,
    LAYOUT_BATCH_MODE = 8,
    BATCH_MODE_POINTER_ARRAY = 1,
    PREFERENCE_WORKSPACE_BYTES = 1,
    PREFERENCE_ALIGNMENT_A = 5 /* those of B, C and D follow */
};

static const int pointer_attributes[BUFFER_COUNT] = {
    [BUFFER_BIAS] = 8,     [BUFFER_AUX] = 11,     [BUFFER_SCALE_A] = 17, [BUFFER_SCALE_B] = 18,
    [BUFFER_SCALE_C] = 19, [BUFFER_SCALE_D] = 20, [BUFFER_AMAX] = 21,    [BUFFER_SCALE_AUX] = 23};

/* cublasComputeType_t. Ours for f16 accumulates in f32, and cuBLASLt has no such type with f16 scalars. */
static const int compute_types[TYPE_COUNT] = {
    [F32] = 68, [F64] = 70, [I32] = 72, [TYPE_FAST_F16] = 74, [TYPE_FAST_BF16] = 75, [TYPE_XF32] = 77};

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

#define SYMBOL(member, name) {offsetof(lt_calls, member), "cublasLt" #name},

static const struct {
    size_t offset;
    const char *name;
} symbols[] = {LT_SYMBOLS(SYMBOL)};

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

static void *begin_search(const cublas_options *options, size_t workspace_bytes) {
    forget_problem();
    check(handle ? 0 : calls.create(&handle), "create a handle");
    check(calls.create_descriptor(&descriptor, options->compute_type, options->scalar_type), "create a descriptor");
    check(calls.set_descriptor(descriptor, DESCRIPTOR_TRANS_A, &options->trans_a, sizeof(int32_t)), "take a transpose");
    check(calls.set_descriptor(descriptor, DESCRIPTOR_TRANS_B, &options->trans_b, sizeof(int32_t)), "take a transpose");
    void *preference = NULL;
    const uint64_t limit = workspace_bytes;
    check(calls.create_preference(&preference), "create a preference");
    check(calls.set_preference(preference, PREFERENCE_WORKSPACE_BYTES, &limit, sizeof limit), "take the workspace");
    return preference;
}

/* Returns the status, which is a refusal if this version of cuBLASLt has no pointer arrays and the problem needs them.
 */
static int describe_matrix(const blas_problem *p, int operand, const operand_shape *s, int type, void *preference) {
    void **layout = &layouts[operand];
    check(calls.create_layout(layout, type, (uint64_t)s->rows, (uint64_t)s->columns, s->ld), "create a layout");
    const int32_t count = (int32_t)p->batch_count;
    const int64_t stride = count > 1 ? s->stride : 0;
    check(calls.set_layout(*layout, LAYOUT_BATCH_COUNT, &count, sizeof count), "take the batch count");

    /* The largest power of two that divides the address of every batch. */
    const uint32_t distances = (uint32_t)((uint64_t)stride * elements[s->type].bytes) | WORKLOAD_ALIGNMENT;
    const uint32_t alignment = distances & -distances;
    check(calls.set_preference(preference, PREFERENCE_ALIGNMENT_A + operand, &alignment, sizeof alignment),
          "take an alignment");
    if (p->form == FORM_BATCHED) {
        const uint32_t mode = BATCH_MODE_POINTER_ARRAY;
        return calls.set_layout(*layout, LAYOUT_BATCH_MODE, &mode, sizeof mode);
    }
    check(calls.set_layout(*layout, LAYOUT_BATCH_STRIDE, &stride, sizeof stride), "take the batch stride");
    return 0;
}

/* Returns the count of algorithms. `status` is the first refusal so far, and takes the heuristic's. */
static int end_search(void *preference, int *status) {
    int count = 0;
    *status = *status ? *status
                      : calls.heuristic(handle, descriptor, layouts[OPERAND_A], layouts[OPERAND_B], layouts[OPERAND_C],
                                        layouts[OPERAND_D], preference, MAX_OTHER_ALGORITHMS, results, &count);
    check(calls.destroy_preference(preference), "destroy a preference");
    int usable = 0;
    for (int i = 0; !*status && i < count; i++) {
        if (results[i].status == 0) {
            results[usable++] = results[i];
        }
    }
    return usable;
}

int cublas_lt_find_algorithms(const blas_problem *problem, const cublas_options *options, size_t workspace_bytes) {
    void *preference = begin_search(options, workspace_bytes);
    const formula f = formula_of(problem);
    const int types[MATRIX_COUNT] = {options->a_type, options->b_type, options->d_type, options->d_type};
    int status = 0;
    for (int operand = 0; operand < MATRIX_COUNT && !status; operand++) {
        status = describe_matrix(problem, operand, &f.shapes[operand == OPERAND_C ? OPERAND_D : operand],
                                 types[operand], preference);
    }
    return end_search(preference, &status);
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

/* What cuBLASLt has no number for, or lays out in another way. */
static const char *lacking_part(const matmul_problem *p) {
    const matmul_options *o = &p->options;
    if (o->activation > ACTIVATION_GELU || (o->activation == ACTIVATION_RELU && is_used(&p->buffers[BUFFER_AUX]))) {
        return "it has no such epilogue";
    }
    for (int i = 0; i < MATRIX_COUNT; i++) {
        if (p->buffers[i].type >= F8_FNUZ || p->buffers[i].swizzle) {
            return "the bench gives it no FNUZ, FP6, FP4 or swizzled matrix";
        }
    }
    if (o->scale_modes[OPERAND_A] == SCALE_MX || o->scale_modes[OPERAND_B] == SCALE_MX) {
        return "its MX scales have another layout";
    }
    bool rounds = o->input_types[OPERAND_A] != NOT_GIVEN || o->input_types[OPERAND_B] != NOT_GIVEN;
    return rounds || !compute_types[p->compute_type] ? "it has no such compute type" : NULL;
}

static int set_pointers(const matmul_pointers *pointers) {
    int status = 0;
    for (int buffer = 0; buffer < BUFFER_COUNT && !status; buffer++) {
        if (pointer_attributes[buffer] && pointers->buffers[buffer]) {
            status = calls.set_descriptor(descriptor, pointer_attributes[buffer],
                                          (const void *)&pointers->buffers[buffer], sizeof(void *));
        }
    }
    return status;
}

/* What has its default is left alone, so that a version without the attribute still serves. */
static int set_options(const matmul_problem *p) {
    const matmul_buffer *aux = &p->buffers[BUFFER_AUX];
    const matmul_buffer *bias = &p->buffers[BUFFER_BIAS];
    int d_type = p->buffers[OPERAND_D].type;
    const struct {
        bool is_needed;
        int attribute;
        int64_t value; /* whose low bytes come first */
        size_t bytes;
    } settings[] = {
        {p->epilogue != EPILOGUE_DEFAULT, DESCRIPTOR_EPILOGUE, p->epilogue, sizeof(uint32_t)},
        {p->options.fast_accum, DESCRIPTOR_FAST_ACCUM, 1, sizeof(int8_t)},
        {p->options.alpha_vector, DESCRIPTOR_POINTER_MODE, POINTER_MODE_ALPHA_VECTOR, sizeof(int32_t)},
        {is_used(bias) && bias->type != d_type, DESCRIPTOR_BIAS_TYPE, matmul_types[bias->type].code, sizeof(int32_t)},
        {is_used(aux) && aux->type != d_type, DESCRIPTOR_AUX_TYPE, matmul_types[aux->type].code, sizeof(int32_t)},
        {is_used(aux), DESCRIPTOR_AUX_LD, aux->ld, sizeof(int64_t)},
        {is_used(aux), DESCRIPTOR_AUX_STRIDE, aux->stride, sizeof(int64_t)},
        {matmul_scale_code(p, OPERAND_A), DESCRIPTOR_SCALE_MODE_A, matmul_scale_code(p, OPERAND_A), sizeof(int32_t)},
        {matmul_scale_code(p, OPERAND_B), DESCRIPTOR_SCALE_MODE_B, matmul_scale_code(p, OPERAND_B), sizeof(int32_t)},
    };
    int status = 0;
    for (size_t i = 0; i < COUNT_OF(settings) && !status; i++) {
        if (settings[i].is_needed) {
            status = calls.set_descriptor(descriptor, settings[i].attribute, &settings[i].value, settings[i].bytes);
        }
    }
    return status;
}

/* Beside an FP8 D, cuBLASLt wants a C of 16 bits, even if it reads none. */
static bool needs_wider_c(const matmul_problem *p) {
    int type = p->buffers[OPERAND_C].type;
    return (type == F8 || type == BF8) && p->gemm.beta.re == 0;
}

const char *cublas_lt_describe(const matmul_problem *problem, const matmul_pointers *pointers, size_t workspace_bytes,
                               int *algorithms) {
    *algorithms = 0;
    if (lacking_part(problem)) {
        return lacking_part(problem);
    }
    const blas_problem *gemm = &problem->gemm;
    const cublas_options options = {
        (int32_t)(gemm->trans_a - rocblas_operation_none), (int32_t)(gemm->trans_b - rocblas_operation_none),
        .scalar_type = matmul_types[problem->scalar_type].code, .compute_type = compute_types[problem->compute_type]};
    void *preference = begin_search(&options, workspace_bytes);
    int status = set_options(problem);
    status = status ? status : set_pointers(pointers);
    for (int i = 0; i < MATRIX_COUNT && !status; i++) {
        const matmul_buffer *x = &problem->buffers[i];
        element_type type = (element_type)x->type;
        if (i == OPERAND_C && needs_wider_c(problem)) {
            type = problem->buffers[BUFFER_BIAS].type == F16 ? F16 : BF16;
        }
        const operand_shape shape = {
            .rows = x->rows, .columns = x->columns, .type = type, .ld = x->ld, .stride = x->stride};
        status = describe_matrix(gemm, i, &shape, matmul_types[type].code, preference);
    }
    *algorithms = end_search(preference, &status);
    if (status) {
        return cublas_peer.status_name(status);
    }
    return *algorithms ? NULL : "its heuristic proposes nothing";
}

const char *cublas_lt_bind_matmul(bound_call *call, const matmul_problem *problem, const matmul_pointers *pointers,
                                  int algorithm, const peer_resources *lent) {
    matmul_pointers given = *pointers;
    given.buffers[OPERAND_C] = needs_wider_c(problem) ? NULL : given.buffers[OPERAND_C];
    call_begin(call, calls.matmul);
    CALL_ADD_WORDS(call, (intptr_t)handle, (intptr_t)descriptor);
    matmul_add_operands(call, problem, &given, layouts);
    CALL_ADD_WORDS(call, (intptr_t)results[algorithm ? algorithm - 1 : 0].algorithm, (intptr_t)lent->workspace,
                   (int64_t)lent->workspace_bytes, (intptr_t)lent->stream);
    call_end(call);
    int status = set_pointers(pointers);
    return status ? cublas_peer.status_name(status) : NULL;
}
