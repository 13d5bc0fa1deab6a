/* Signatures and constants are those of CUDA 13's cublas_api.h and library_types.h. */
#include "cublas_lt.h"

#include "gpu.h"
#include "support.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { COMPUTE_32F = 68, COMPUTE_64F = 70, COMPUTE_32I = 72, COMPUTE_32F_FAST_TF32 = 77, GEMM_DEFAULT = -1 };

static const int data_types[NO_TYPE + 1] = {[F16] = 2, [BF16] = 14, [F32] = 0,  [F64] = 1, [C32] = 4,
                                            [C64] = 5, [I8] = 3,    [I32] = 10, [F8] = 28, [BF8] = 29};

typedef struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*version)(void *handle, int *version);
    int (*set_stream)(void *handle, void *stream);
    int (*set_workspace)(void *handle, void *workspace, size_t bytes);
    int (*set_pointer_mode)(void *handle, int mode);
    const char *(*status_name)(int status);
    void (*plain)(void), (*batched)(void), (*strided)(void);
} cublas_calls;

static const struct {
    size_t offset;
    const char *name;
} symbols[] = {
    {offsetof(cublas_calls, create), "cublasCreate_v2"},
    {offsetof(cublas_calls, destroy), "cublasDestroy_v2"},
    {offsetof(cublas_calls, version), "cublasGetVersion_v2"},
    {offsetof(cublas_calls, set_stream), "cublasSetStream_v2"},
    {offsetof(cublas_calls, set_workspace), "cublasSetWorkspace_v2"},
    {offsetof(cublas_calls, set_pointer_mode), "cublasSetPointerMode_v2"},
    {offsetof(cublas_calls, status_name), "cublasGetStatusName"},
    {offsetof(cublas_calls, plain), "cublasGemmEx"},
    {offsetof(cublas_calls, batched), "cublasGemmBatchedEx"},
    {offsetof(cublas_calls, strided), "cublasGemmStridedBatchedEx"},
};

static cublas_calls calls;
static void *library;
static void *handle;
static peer_resources resources;

static void check(int status, const char *action) {
    if (status) {
        die("cuBLAS cannot %s: %s", action, calls.status_name(status));
    }
}

static void cublas_load(void) {
    static const char *const files[] = {"libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so",
                                        "libcublas.so"};
    if (!gpu_is_nvidia()) {
        die("--compare cublas needs an NVIDIA GPU");
    }
    for (size_t i = 0; i < COUNT_OF(files) && !library; i++) {
        library = dlopen(files[i], RTLD_NOW);
    }
    if (!library) {
        die("cannot load cuBLAS (%s); put its folder in LD_LIBRARY_PATH", dlerror());
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(library, symbols[i].name, (char *)&calls + symbols[i].offset);
    }
    cublas_lt_load(library);
}

static const char *cublas_open(const peer_resources *lent) {
    int version = 0;
    resources = *lent;
    check(calls.create(&handle), "create a handle");
    check(calls.version(handle, &version), "tell its version");
    /* Setting the stream resets the workspace, so it comes first. */
    check(calls.set_stream(handle, lent->stream), "take the stream");
    check(calls.set_workspace(handle, lent->workspace, lent->workspace_bytes), "take the workspace");
    static char text[40];
    snprintf(text, sizeof text, "%d.%d.%d", version / 10000, version / 100 % 100, version % 100);
    return text;
}

static void cublas_close(void) {
    check(calls.destroy(handle), "destroy its handle");
    cublas_lt_close();
}

static const char *cublas_status_name(int status) {
    return calls.status_name(status);
}

static bool is_full_gemm(const blas_problem *p) {
    return is_gemm(p) && p->routine != GEMM_TRIANGLE;
}

/* The accumulator is never narrower than ours, so half scalars are widened. */
static element_type accumulator_of(const blas_problem *p) {
    return elements[p->operands[OPERAND_A].type].accumulator;
}

static cublas_options options_of(const blas_problem *p) {
    element_type accumulator = accumulator_of(p);
    int compute = p->xf32 ? COMPUTE_32F_FAST_TF32 : COMPUTE_32F;
    if (accumulator != F32 && accumulator != C32) {
        compute = accumulator == I32 ? COMPUTE_32I : COMPUTE_64F;
    }
    /* CUBLAS_OP_N, T and C are 0, 1 and 2. */
    return (cublas_options){.trans_a = (int32_t)(p->trans_a - rocblas_operation_none),
                            .trans_b = (int32_t)(p->trans_b - rocblas_operation_none),
                            .a_type = data_types[p->operands[OPERAND_A].type],
                            .b_type = data_types[p->operands[OPERAND_B].type],
                            .d_type = data_types[p->operands[OPERAND_D].type],
                            .scalar_type = data_types[accumulator],
                            .compute_type = compute};
}

static int cublas_find_algorithms(const blas_problem *p) {
    if (!is_full_gemm(p) || p->separate_d || p->is_64 || !p->m || !p->n || !p->k || !p->batch_count) {
        return 0;
    }
    const cublas_options options = options_of(p);
    return cublas_lt_find_algorithms(p, &options, resources.workspace_bytes);
}

static void add_matrix(bound_call *call, const void *address, int type, const blas_operand *matrix) {
    CALL_ADD_WORDS(call, (intptr_t)address, type, matrix->ld);
    if (call->function == calls.strided) {
        CALL_ADD_WORDS(call, matrix->stride);
    }
}

static const char *bind_gemm(bound_call *call, const blas_problem *p, const blas_pointers *pointers, int algorithm) {
    if (p->separate_d || p->is_64) {
        return "the bench compares no GEMM with _64 or a separate D";
    }
    call_convert_scalars(call, p, pointers, accumulator_of(p));
    if (algorithm) {
        cublas_lt_bind(call, pointers, algorithm, &resources);
        return NULL;
    }
    const cublas_options options = options_of(p);
    void *const *at = pointers->operands;
    void (*unless_batched)(void) = p->batch_count == 1 ? calls.plain : calls.strided;
    call_begin(call, p->form == FORM_BATCHED ? calls.batched : unless_batched);
    CALL_ADD_WORDS(call, (intptr_t)handle, options.trans_a, options.trans_b, p->m, p->n, p->k, (intptr_t)&call->alpha);
    add_matrix(call, at[OPERAND_A], options.a_type, &p->operands[OPERAND_A]);
    add_matrix(call, at[OPERAND_B], options.b_type, &p->operands[OPERAND_B]);
    CALL_ADD_WORDS(call, (intptr_t)&call->beta);
    add_matrix(call, at[OPERAND_D], options.d_type, &p->operands[OPERAND_D]);
    if (call->function != calls.plain) {
        CALL_ADD_WORDS(call, p->batch_count);
    }
    CALL_ADD_WORDS(call, options.compute_type, GEMM_DEFAULT);
    call_end(call);
    return NULL;
}

/* saxpy is cublasSaxpy_v2, and hshgemv_batched_64 is cublasHSHgemvBatched_64. Null if cuBLAS has no such function. */
static void (*counterpart(const blas_entry *entry))(void) {
    char stem[2 * MAX_ENTRY_NAME] = "cublas";
    size_t capitals = strlen(entry->precision) == 3 ? 3 : 1;
    for (size_t i = 0; i < strlen(entry->name) - (entry->is_64 ? strlen("_64") : 0); i++) {
        unsigned char letter = (unsigned char)entry->name[i];
        if (letter != '_') {
            append(stem, sizeof stem, "%c", i < capitals || entry->name[i - 1] == '_' ? toupper(letter) : letter);
        }
    }
    /* Where there is a _v2, the name without it has the signature of cuBLAS's first version. */
    void *address = NULL;
    for (int is_v2 = 1; is_v2 >= 0 && !address; is_v2--) {
        char name[sizeof stem + 8] = "";
        append(name, sizeof name, "%s%s%s", stem, is_v2 ? "_v2" : "", entry->is_64 ? "_64" : "");
        address = dlsym(library, name);
    }
    void (*function)(void) = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof address);
    return function;
}

/* Outside GEMM, cuBLAS has rocBLAS's arguments in rocBLAS's order, and other numbers for the enumerators. */
static int64_t translate(const entry_argument *given, const blas_problem *p, int64_t value) {
    switch (given->role) {
    case ROLE_OPERATION:
        return value - rocblas_operation_none;
    case ROLE_UPLO:
        return value == rocblas_fill_upper;
    case ROLE_SIDE:
        return value == rocblas_side_right;
    case ROLE_DIAG:
        return value == rocblas_diagonal_unit;
    case ROLE_TYPE:
        return data_types[p->operands[given->operand].type];
    case ROLE_SCALAR_TYPE:
        return data_types[p->scalar_type];
    case ROLE_COMPUTE_TYPE:
        return data_types[p->compute];
    default:
        return value;
    }
}

static const char *cublas_bind(bound_call *call, const blas_problem *problem, const blas_pointers *pointers,
                               rocblas_pointer_mode mode, int algorithm) {
    check(calls.set_pointer_mode(handle, mode == rocblas_pointer_mode_device), "take the pointer mode");
    if (is_full_gemm(problem)) {
        return bind_gemm(call, problem, pointers, algorithm);
    }
    const blas_entry *entry = problem_entry(problem);
    void (*function)(void) = counterpart(entry);
    if (!function) {
        return "it has no such function";
    }
    int64_t values[MAX_ENTRY_ARGUMENTS];
    problem_arguments(entry, handle, problem, pointers, values);
    for (int i = 0; i < entry->count; i++) {
        values[i] = translate(&entry->arguments[i], problem, values[i]);
    }
    call_begin(call, function);
    call_add_words(call, values, (size_t)entry->count);
    call_end(call);
    return NULL;
}

const peer_library cublas_peer = {
    .name = "cuBLAS",
    .column = "cublas",
    .slack = 32, /* its split-K may reduce in the output's type */
    .takes_workspace = true,
    .load = cublas_load,
    .open = cublas_open,
    .close = cublas_close,
    .find_algorithms = cublas_find_algorithms,
    .bind = cublas_bind,
    .status_name = cublas_status_name,
};
