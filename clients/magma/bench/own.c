#include "contenders.h"

#include "support.h"

#include <magma_v2.h>
#include <stdlib.h>

static magma_queue_t queue;

/* syevd's and gesvd's, on the host. */
static struct {
    double *matrix, *reals;
    magma_int_t *integers;
    magma_int_t real_count, integer_count;
} work;

static void release_work(void) {
    free(work.matrix);
    free(work.reals);
    free(work.integers);
    work.matrix = work.reals = NULL;
    work.integers = NULL;
}

static void check(magma_int_t status) {
    if (status != MAGMA_SUCCESS) {
        die("libmagma gives %d: %s", status, magma_strerror(status));
    }
}

static const char *own_open(void) {
    check(magma_init());
    magma_queue_create(0, &queue);
    check(queue ? MAGMA_SUCCESS : MAGMA_ERR_CUDASTREAM);
    return "libmagma";
}

static void own_close(void) {
    release_work();
    magma_queue_destroy(queue);
    check(magma_finalize());
}

static void call_gesvd(const solver_problem *p, double *reals, magma_int_t count) {
    int n = p->n;
    double *u = p->host.vectors, *vt = u + (size_t)n * (size_t)n;
    check(magma_dgesvd(MagmaAllVec, MagmaAllVec, n, n, p->output, n, p->host.scalars, u, n, vt, n, reals, count,
                       p->host.infos));
}

static void own_prepare(const solver_problem *p) {
    release_work();
    double reals = 0;
    if (p->solver == SYEVD) {
        work.matrix = host_allocate((size_t)p->n * (size_t)p->n, sizeof(double));
        check(magma_dsyevd_gpu(MagmaVec, MagmaLower, p->n, p->device_matrices, p->n, p->host.scalars, work.matrix, p->n,
                               &reals, -1, &work.integer_count, -1, p->host.infos));
        work.integers = host_allocate((size_t)work.integer_count, sizeof(magma_int_t));
    } else if (p->solver == GESVD) {
        call_gesvd(p, &reals, -1);
    } else {
        return;
    }
    work.real_count = (magma_int_t)reals;
    work.reals = host_allocate((size_t)work.real_count, sizeof(double));
}

static bool own_solve(const solver_problem *p) {
    int n = p->n;
    double *a = p->device_matrices;
    const side_results *r = &p->host;
    switch (p->solver) {
    case POTRF:
        check(magma_dpotrf_native(MagmaLower, n, a, n, r->infos));
        return false;
    case GETRF:
        check(magma_dgetrf_native(n, n, a, n, r->pivots, r->infos));
        return false;
    case GEQRF:
        check(magma_dgeqrf2_gpu(n, n, a, n, r->scalars, r->infos));
        return false;
    case SYEVD:
        check(magma_dsyevd_gpu(MagmaVec, MagmaLower, n, a, n, r->scalars, work.matrix, n, work.reals, work.real_count,
                               work.integers, work.integer_count, r->infos));
        return false;
    case GESVD:
        call_gesvd(p, work.reals, work.real_count);
        return false;
    default:
        check(magma_dgetrf_batched(n, n, p->device_pointers, n, p->device_pivot_pointers, p->device.infos, p->count,
                                   queue));
        return true;
    }
}

const solver_library own_solvers = {own_open, own_close, own_prepare, own_solve};
