#include "hipblas_lt.h"

#include "lt_symbols.h"
#include "support.h"

#include <dlfcn.h>
#include <hipblaslt/hipblaslt.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALGORITHMS = 1024, REVISION_BYTES = 128 };

#define MEMBER(member, name) __typeof__(hipblasLt##name) *(member);
#define SYMBOL(member, name) {offsetof(lt_calls, member), "hipblasLt" #name},

typedef struct {
    LT_SYMBOLS(MEMBER)
    MEMBER(revision, GetGitRevision)
} lt_calls;

static const struct {
    size_t offset;
    const char *name;
} symbols[] = {LT_SYMBOLS(SYMBOL) SYMBOL(revision, GetGitRevision)};

static const hipblasComputeType_t compute_types[TYPE_COUNT] = {[F16] = HIPBLAS_COMPUTE_16F,
                                                               [F32] = HIPBLAS_COMPUTE_32F,
                                                               [F64] = HIPBLAS_COMPUTE_64F,
                                                               [I32] = HIPBLAS_COMPUTE_32I,
                                                               [TYPE_XF32] = HIPBLAS_COMPUTE_32F_FAST_TF32,
                                                               [TYPE_FAST_F16] = HIPBLAS_COMPUTE_32F_FAST_16F,
                                                               [TYPE_FAST_BF16] = HIPBLAS_COMPUTE_32F_FAST_16BF};

static const hipblasLtMatmulDescAttributes_t pointer_attributes[BUFFER_COUNT] = {
    [BUFFER_SCALE_A] = HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER,
    [BUFFER_SCALE_B] = HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER,
    [BUFFER_SCALE_C] = HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER,
    [BUFFER_SCALE_D] = HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER,
    [BUFFER_SCALE_AUX] = HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
    [BUFFER_AUX] = HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
    [BUFFER_BIAS] = HIPBLASLT_MATMUL_DESC_BIAS_POINTER,
    [BUFFER_AMAX] = HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER};

/* An algo's bytes start with a kernel_choice. The C API has no other way to read or set a split-K count. */
_Static_assert(sizeof(kernel_choice) == 2 * sizeof(int32_t), "a choice is an index and a split-K count");

struct hipblas_lt {
    hipblasLtHandle_t handle;
    const matmul_problem *problem;
    hipblasLtMatmulDesc_t descriptor;
    hipblasLtMatrixLayout_t layouts[MATRIX_COUNT];
    hipblasLtMatmulHeuristicResult_t results[MOST_ALGORITHMS];
    int count;
    hipblasLtMatmulAlgo_t bound; /* of the latest call */
};

static lt_calls calls;

/* The one beside librocblas is of the same build, so the two number their kernels alike. */
static void load(void) {
    static const char name[] = "libhipblaslt.so.1";
    Dl_info rocblas;
    char path[PATH_MAX] = "";
    if (dladdr(dlsym(RTLD_DEFAULT, "rocblas_create_handle"), &rocblas)) {
        append(path, sizeof path, "%.*s", (int)(basename(rocblas.dli_fname) - rocblas.dli_fname), rocblas.dli_fname);
    }
    append(path, sizeof path, "%s", name);
    void *library = dlopen(path, RTLD_NOW);
    library = library ? library : dlopen(name, RTLD_NOW);
    if (!library) {
        die("cannot load hipBLASLt (%s); install crocBLAS's hipblaslt component", dlerror());
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(library, symbols[i].name, (char *)&calls + symbols[i].offset);
    }
}

const char *hipblas_lt_status_name(int status) {
    static const char *const names[] = {[HIPBLAS_STATUS_NOT_INITIALIZED] = "HIPBLAS_STATUS_NOT_INITIALIZED",
                                        [HIPBLAS_STATUS_ALLOC_FAILED] = "HIPBLAS_STATUS_ALLOC_FAILED",
                                        [HIPBLAS_STATUS_INVALID_VALUE] = "HIPBLAS_STATUS_INVALID_VALUE",
                                        [HIPBLAS_STATUS_INTERNAL_ERROR] = "HIPBLAS_STATUS_INTERNAL_ERROR",
                                        [HIPBLAS_STATUS_NOT_SUPPORTED] = "HIPBLAS_STATUS_NOT_SUPPORTED",
                                        [HIPBLAS_STATUS_ARCH_MISMATCH] = "HIPBLAS_STATUS_ARCH_MISMATCH"};
    return (size_t)status < COUNT_OF(names) && names[status] ? names[status] : "HIPBLAS_STATUS_UNKNOWN";
}

static void check(hipblasStatus_t status, const char *action) {
    if (status) {
        die("hipBLASLt cannot %s: %s", action, hipblas_lt_status_name(status));
    }
}

hipblas_lt *hipblas_lt_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    hipblas_lt *self = host_allocate(1, sizeof *self);
    check(calls.create(&self->handle), "create a handle");
    char revision[REVISION_BYTES] = "";
    check(calls.revision(self->handle, revision), "tell its revision");
    if (strncmp(revision, "croc-", strlen("croc-")) != 0) {
        die("this libhipblaslt is not crocBLAS's, whose algorithms the bench reads; install its hipblaslt component");
    }
    return self;
}

void hipblas_lt_print_version(void) {
    printf("hipBLASLt version: %d\n",
           HIPBLASLT_VERSION_MAJOR * 100000 + HIPBLASLT_VERSION_MINOR * 100 + HIPBLASLT_VERSION_PATCH);
}

static void forget_problem(hipblas_lt *self) {
    for (int i = 0; self->descriptor && i < MATRIX_COUNT; i++) {
        check(calls.destroy_layout(self->layouts[i]), "destroy a layout");
    }
    if (self->descriptor) {
        check(calls.destroy_descriptor(self->descriptor), "destroy a descriptor");
    }
    self->descriptor = NULL;
}

void hipblas_lt_close(hipblas_lt *self) {
    forget_problem(self);
    check(calls.destroy(self->handle), "destroy its handle");
    free(self);
}

static hipblasLtMatrixLayout_t layout_of(const matmul_buffer *x, int32_t batches) {
    static const int32_t orders[] = {[0] = HIPBLASLT_ORDER_COL,
                                     [2] = HIPBLASLT_ORDER_COL16_4R2,
                                     [4] = HIPBLASLT_ORDER_COL16_4R4,
                                     [8] = HIPBLASLT_ORDER_COL16_4R8,
                                     [16] = HIPBLASLT_ORDER_COL16_4R16};
    hipblasLtMatrixLayout_t layout = NULL;
    check(calls.create_layout(&layout, (hipDataType)matmul_types[x->type].code, (uint64_t)x->rows, (uint64_t)x->columns,
                              x->ld),
          "create a layout");
    check(calls.set_layout(layout, HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, sizeof batches), "take a batch");
    check(calls.set_layout(layout, HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &x->stride, sizeof x->stride),
          "take a stride");
    check(calls.set_layout(layout, HIPBLASLT_MATRIX_LAYOUT_ORDER, &orders[x->swizzle], sizeof *orders),
          "take an order");
    return layout;
}

static void set(const hipblas_lt *self, int attribute, const void *value, size_t bytes) {
    check(calls.set_descriptor(self->descriptor, (hipblasLtMatmulDescAttributes_t)attribute, value, bytes),
          "take an attribute");
}

static void set_word(const hipblas_lt *self, int attribute, int32_t value) {
    set(self, attribute, &value, sizeof value);
}

static void set_options(const hipblas_lt *self) {
    const matmul_problem *p = self->problem;
    const matmul_options *o = &p->options;
    const matmul_buffer *aux = &p->buffers[BUFFER_AUX];
    /* hipBLAS numbers the operations as rocBLAS does. */
    set_word(self, HIPBLASLT_MATMUL_DESC_TRANSA, p->gemm.trans_a);
    set_word(self, HIPBLASLT_MATMUL_DESC_TRANSB, p->gemm.trans_b);
    set_word(self, HIPBLASLT_MATMUL_DESC_EPILOGUE, p->epilogue);
    set_word(self, HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, matmul_types[p->buffers[BUFFER_BIAS].type].code);
    set_word(self, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, matmul_types[aux->type].code);
    set(self, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &aux->ld, sizeof aux->ld);
    set(self, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, &aux->stride, sizeof aux->stride);
    set_word(self, HIPBLASLT_MATMUL_DESC_POINTER_MODE,
             o->alpha_vector ? HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST : HIPBLASLT_POINTER_MODE_HOST);
    set_word(self, CROCBLAS_MATMUL_DESC_FAST_ACCUM, (int32_t)o->fast_accum);
    for (int i = 0; i < 2; i++) {
        set(self, HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG0_EXT + i, &(float){(float)o->limits[i]}, sizeof(float));
        set_word(self, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE + i, matmul_scale_code(p, i));
        if (o->input_types[i] != NOT_GIVEN) {
            set_word(self, HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT + i, matmul_types[o->input_types[i]].code);
        }
    }
}

static void set_pointers(const hipblas_lt *self, const matmul_pointers *pointers) {
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (pointer_attributes[buffer] && pointers->buffers[buffer]) {
            set(self, pointer_attributes[buffer], (const void *)&pointers->buffers[buffer], sizeof(void *));
        }
    }
}

const char *hipblas_lt_describe(hipblas_lt *self, const matmul_problem *problem, const matmul_pointers *pointers,
                                size_t workspace_bytes) {
    forget_problem(self);
    self->problem = problem;
    check(calls.create_descriptor(&self->descriptor, compute_types[problem->compute_type],
                                  (hipDataType)matmul_types[problem->scalar_type].code),
          "create a descriptor");
    set_options(self);
    set_pointers(self, pointers);
    hipblasLtMatrixLayout_t *layouts = self->layouts;
    for (int i = 0; i < MATRIX_COUNT; i++) {
        layouts[i] = layout_of(&problem->buffers[i], (int32_t)problem->gemm.batch_count);
    }
    hipblasLtMatmulPreference_t preference = NULL;
    const uint64_t limit = workspace_bytes;
    check(calls.create_preference(&preference), "create a preference");
    check(calls.set_preference(preference, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &limit, sizeof limit),
          "take the workspace");
    hipblasStatus_t status =
        calls.heuristic(self->handle, self->descriptor, layouts[OPERAND_A], layouts[OPERAND_B], layouts[OPERAND_C],
                        layouts[OPERAND_D], preference, MOST_ALGORITHMS, self->results, &self->count);
    check(calls.destroy_preference(preference), "destroy a preference");
    if (status) {
        return hipblas_lt_status_name(status);
    }
    return self->count ? NULL : "it has no algorithm, and HIPBLASLT_LOG_LEVEL=1 says why";
}

kernel_choice hipblas_lt_algorithm(const hipblas_lt *self, int rank) {
    kernel_choice choice = {0};
    if (rank < self->count) {
        memcpy(&choice, self->results[rank].algo.data, sizeof choice);
    }
    return choice;
}

const char *hipblas_lt_bind(hipblas_lt *self, bound_call *call, const matmul_pointers *pointers, kernel_choice choice,
                            const peer_resources *lent) {
    self->bound = self->results[0].algo;
    if (choice.kernel) {
        memset(self->bound.data, 0, sizeof self->bound.data);
        memcpy(self->bound.data, &choice, sizeof choice);
    }
    set_pointers(self, pointers);
    call_begin(call, (void (*)(void))calls.matmul);
    CALL_ADD_WORDS(call, (intptr_t)self->handle, (intptr_t)self->descriptor);
    matmul_add_operands(call, self->problem, pointers, (void *const *)self->layouts);
    CALL_ADD_WORDS(call, (intptr_t)&self->bound, (intptr_t)lent->workspace, (int64_t)lent->workspace_bytes,
                   (intptr_t)lent->stream);
    call_end(call);
    return NULL;
}
