/* Signatures and constants are those of CUDA 13's cublas_api.h and library_types.h. */
#include "peer.h"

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
    int (*plain)(void *handle, int trans_a, int trans_b, int m, int n, int k, const void *alpha, const void *a,
                 int a_type, int lda, const void *b, int b_type, int ldb, const void *beta, void *c, int c_type,
                 int ldc, int compute, int algo);
    int (*batched)(void *handle, int trans_a, int trans_b, int m, int n, int k, const void *alpha, const void *a,
                   int a_type, int lda, const void *b, int b_type, int ldb, const void *beta, void *c, int c_type,
                   int ldc, int count, int compute, int algo);
    int (*strided)(void *handle, int trans_a, int trans_b, int m, int n, int k, const void *alpha, const void *a,
                   int a_type, int lda, long long stride_a, const void *b, int b_type, int ldb, long long stride_b,
                   const void *beta, void *c, int c_type, int ldc, long long stride_c, int count, int compute,
                   int algo);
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
static void *workspace;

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
}

static const char *cublas_open(void *stream, size_t workspace_bytes) {
    cublas_load();
    int version = 0;
    workspace = gpu_allocate(workspace_bytes);
    check(calls.create(&handle), "create a handle");
    check(calls.version(handle, &version), "tell its version");
    /* Setting the stream resets the workspace, so it comes first. */
    check(calls.set_stream(handle, stream), "take the stream");
    check(calls.set_workspace(handle, workspace, workspace_bytes), "take the workspace");
    static char text[40];
    snprintf(text, sizeof text, "%d.%d.%d", version / 10000, version / 100 % 100, version % 100);
    return text;
}

static void cublas_close(void) {
    check(calls.destroy(handle), "destroy its handle");
    gpu_free(workspace);
}

static const char *call_gemm(const blas_problem *problem, const blas_pointers *pointers) {
    const blas_problem *p = problem;
    if (p->separate_d || p->is_64) {
        return "the bench compares no GEMM with _64 or a separate D";
    }
    const blas_operand *a = &p->operands[OPERAND_A];
    const blas_operand *b = &p->operands[OPERAND_B];
    const blas_operand *d = &p->operands[OPERAND_D];
    void *const *at = pointers->operands;

    /* Sums are never narrower than ours, so half scalars are widened. */
    element_type sum = elements[a->type].sum;
    int compute = p->xf32 ? COMPUTE_32F_FAST_TF32 : COMPUTE_32F;
    if (sum != F32 && sum != C32) {
        compute = sum == I32 ? COMPUTE_32I : COMPUTE_64F;
    }
    number alpha;
    number beta;
    element_write(sum, &alpha, element_read(p->compute, pointers->alpha));
    element_write(sum, &beta, element_read(p->compute, pointers->beta));

    /* CUBLAS_OP_N, T and C are 0, 1 and 2. */
    int trans_a = (int)(p->trans_a - rocblas_operation_none);
    int trans_b = (int)(p->trans_b - rocblas_operation_none);
    int status = 0;
    if (p->form == FORM_BATCHED) {
        status =
            calls.batched(handle, trans_a, trans_b, (int)p->m, (int)p->n, (int)p->k, &alpha, at[OPERAND_A],
                          data_types[a->type], (int)a->ld, at[OPERAND_B], data_types[b->type], (int)b->ld, &beta,
                          at[OPERAND_D], data_types[d->type], (int)d->ld, (int)p->batch_count, compute, GEMM_DEFAULT);
    } else if (p->batch_count == 1) {
        status = calls.plain(handle, trans_a, trans_b, (int)p->m, (int)p->n, (int)p->k, &alpha, at[OPERAND_A],
                             data_types[a->type], (int)a->ld, at[OPERAND_B], data_types[b->type], (int)b->ld, &beta,
                             at[OPERAND_D], data_types[d->type], (int)d->ld, compute, GEMM_DEFAULT);
    } else {
        status = calls.strided(handle, trans_a, trans_b, (int)p->m, (int)p->n, (int)p->k, &alpha, at[OPERAND_A],
                               data_types[a->type], (int)a->ld, a->stride, at[OPERAND_B], data_types[b->type],
                               (int)b->ld, b->stride, &beta, at[OPERAND_D], data_types[d->type], (int)d->ld, d->stride,
                               (int)p->batch_count, compute, GEMM_DEFAULT);
    }
    return status ? calls.status_name(status) : NULL;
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

static const char *cublas_call(const blas_problem *problem, const blas_pointers *pointers, rocblas_pointer_mode mode) {
    check(calls.set_pointer_mode(handle, mode == rocblas_pointer_mode_device), "take the pointer mode");
    if (is_gemm(problem) && problem->routine != GEMM_TRIANGLE) {
        return call_gemm(problem, pointers);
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
    int status = entry_invoke(entry, function, values);
    return status ? calls.status_name(status) : NULL;
}

/* By default cuBLAS may add up the parts of a split sum in the output's type. */
const peer_library cublas_peer = {"cuBLAS", "cublas", .slack = 32, cublas_load, cublas_open, cublas_close, cublas_call};
