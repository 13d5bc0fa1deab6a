/* cuSOLVER, and cuBLAS for the batch. Signatures and constants are those of CUDA 13's cusolverDn.h and cublas_api.h. */
#include "contenders.h"

#include "gpu.h"
#include "support.h"

#include <dlfcn.h>
#include <stdio.h>

enum { FILL_LOWER = 0, WITH_VECTORS = 1 };

static struct {
    int (*version)(int *version);
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*potrf_size)(void *handle, int uplo, int n, double *a, int lda, int *size);
    int (*potrf)(void *handle, int uplo, int n, double *a, int lda, double *work, int size, int *info);
    int (*getrf_size)(void *handle, int m, int n, double *a, int lda, int *size);
    int (*getrf)(void *handle, int m, int n, double *a, int lda, double *work, int *pivots, int *info);
    int (*geqrf_size)(void *handle, int m, int n, double *a, int lda, int *size);
    int (*geqrf)(void *handle, int m, int n, double *a, int lda, double *tau, double *work, int size, int *info);
    int (*syevd_size)(void *handle, int job, int uplo, int n, const double *a, int lda, const double *w, int *size);
    int (*syevd)(void *handle, int job, int uplo, int n, double *a, int lda, double *w, double *work, int size,
                 int *info);
    int (*gesvd_size)(void *handle, int m, int n, int *size);
    int (*gesvd)(void *handle, signed char jobu, signed char jobvt, int m, int n, double *a, int lda, double *s,
                 double *u, int ldu, double *vt, int ldvt, double *work, int size, double *unconverged, int *info);
    int (*blas_create)(void **handle);
    int (*blas_destroy)(void *handle);
    int (*blas_version)(void *handle, int *version);
    int (*getrf_batched)(void *handle, int n, double *const *a, int lda, int *pivots, int *infos, int count);
} calls;

static const struct {
    void *slot;
    const char *name;
} symbols[] = {
    {&calls.version, "cusolverGetVersion"},
    {&calls.create, "cusolverDnCreate"},
    {&calls.destroy, "cusolverDnDestroy"},
    {&calls.potrf_size, "cusolverDnDpotrf_bufferSize"},
    {&calls.potrf, "cusolverDnDpotrf"},
    {&calls.getrf_size, "cusolverDnDgetrf_bufferSize"},
    {&calls.getrf, "cusolverDnDgetrf"},
    {&calls.geqrf_size, "cusolverDnDgeqrf_bufferSize"},
    {&calls.geqrf, "cusolverDnDgeqrf"},
    {&calls.syevd_size, "cusolverDnDsyevd_bufferSize"},
    {&calls.syevd, "cusolverDnDsyevd"},
    {&calls.gesvd_size, "cusolverDnDgesvd_bufferSize"},
    {&calls.gesvd, "cusolverDnDgesvd"},
    {&calls.blas_create, "cublasCreate_v2"},
    {&calls.blas_destroy, "cublasDestroy_v2"},
    {&calls.blas_version, "cublasGetVersion_v2"},
    {&calls.getrf_batched, "cublasDgetrfBatched"},
};

static void *solver_handle, *blas_handle;
static double *work;
static int work_size;

static void check(int status, const char *action) {
    if (status) {
        die("cuSOLVER or cuBLAS cannot %s: status %d", action, status);
    }
}

static const char *nvidia_open(void) {
    static const char *const files[] = {"libcusolver.so.12", "libcusolver.so.11",
                                        "/usr/local/cuda/lib64/libcusolver.so"};
    void *library = NULL;
    for (const char *const *file = files; !library; file++) {
        if (file == files + COUNT_OF(files)) {
            die("cannot load cuSOLVER (%s); put its folder in LD_LIBRARY_PATH, or give --alone", dlerror());
        }
        library = dlopen(*file, RTLD_NOW);
    }
    /* The search goes on into the cuBLAS that cuSOLVER depends on. */
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(library, symbols[i].name, symbols[i].slot);
    }
    int solver_version = 0;
    int blas_version = 0;
    check(calls.create(&solver_handle), "create a handle");
    check(calls.blas_create(&blas_handle), "create a handle");
    check(calls.version(&solver_version), "tell its version");
    check(calls.blas_version(blas_handle, &blas_version), "tell its version");
    static char text[60];
    snprintf(text, sizeof text, "cuSOLVER %d and cuBLAS %d", solver_version, blas_version);
    return text;
}

static void nvidia_close(void) {
    gpu_free(work);
    check(calls.destroy(solver_handle), "destroy its handle");
    check(calls.blas_destroy(blas_handle), "destroy its handle");
}

static int query_work_size(const solver_problem *p) {
    int n = p->n;
    double *a = p->device_matrices;
    switch (p->solver) {
    case POTRF:
        return calls.potrf_size(solver_handle, FILL_LOWER, n, a, n, &work_size);
    case GETRF:
        return calls.getrf_size(solver_handle, n, n, a, n, &work_size);
    case GEQRF:
        return calls.geqrf_size(solver_handle, n, n, a, n, &work_size);
    case SYEVD:
        return calls.syevd_size(solver_handle, WITH_VECTORS, FILL_LOWER, n, a, n, p->device.scalars, &work_size);
    case GESVD:
        return calls.gesvd_size(solver_handle, n, n, &work_size);
    default:
        work_size = 0;
        return 0;
    }
}

static void nvidia_prepare(const solver_problem *p) {
    gpu_free(work);
    check(query_work_size(p), "size its workspace");
    work = gpu_allocate((size_t)work_size * sizeof *work);
}

static int call_solver(const solver_problem *p) {
    int n = p->n;
    double *a = p->device_matrices;
    const side_results *r = &p->device;
    switch (p->solver) {
    case POTRF:
        return calls.potrf(solver_handle, FILL_LOWER, n, a, n, work, work_size, r->infos);
    case GETRF:
        return calls.getrf(solver_handle, n, n, a, n, work, r->pivots, r->infos);
    case GEQRF:
        return calls.geqrf(solver_handle, n, n, a, n, r->scalars, work, work_size, r->infos);
    case SYEVD:
        return calls.syevd(solver_handle, WITH_VECTORS, FILL_LOWER, n, a, n, r->scalars, work, work_size, r->infos);
    case GESVD:
        return calls.gesvd(solver_handle, 'A', 'A', n, n, a, n, r->scalars, r->vectors, n,
                           r->vectors + (size_t)n * (size_t)n, n, work, work_size, NULL, r->infos);
    default:
        return calls.getrf_batched(blas_handle, n, p->device_pointers, n, r->pivots, r->infos, p->count);
    }
}

static bool nvidia_solve(const solver_problem *p) {
    check(call_solver(p), "solve the problem");
    return true;
}

const solver_library nvidia_solvers = {nvidia_open, nvidia_close, nvidia_prepare, nvidia_solve};
