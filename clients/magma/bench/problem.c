#include "problem.h"

#include "element.h"
#include "gpu.h"
#include "support.h"

#include <cblas.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state = 1;

static void fill_randomly(double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)(random_next(&random_state) >> 11) * 0x1p-52 - 1;
    }
}

static size_t matrix_bytes(const solver_problem *p) {
    return (size_t)p->n * (size_t)p->n * (size_t)p->count * sizeof(double);
}

static size_t all_columns(const solver_problem *p) {
    return (size_t)p->n * (size_t)p->count;
}

static size_t vector_bytes(const solver_problem *p) {
    return p->solver == GESVD ? 2 * matrix_bytes(p) : sizeof(double);
}

static void make_input(const solver_problem *p) {
    size_t n = (size_t)p->n;
    fill_randomly(p->input, all_columns(p) * n);
    for (size_t j = 0; j < n && (p->solver == POTRF || p->solver == SYEVD); j++) {
        cblas_dcopy((int)j, p->input + j, p->n, p->input + j * n, 1);
        p->input[j + j * n] += p->solver == POTRF ? p->n + 1 : 0;
    }
    for (size_t j = 0; j < all_columns(p); j++) {
        p->norms[j / n] = fmax(p->norms[j / n], cblas_dasum(p->n, p->input + j * n, 1));
    }
}

/* An array on the device, of pointers that are `step` bytes apart. */
static void *pointers_into(void *first, size_t step, size_t count) {
    void **pointers = host_allocate(count, sizeof *pointers);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = (char *)first + i * step;
    }
    void *array = gpu_allocate(count * sizeof *pointers);
    gpu_upload(array, pointers, count * sizeof *pointers);
    free(pointers);
    return array;
}

solver_problem solver_problem_create(solver which, int n, int count) {
    solver_problem p = {.solver = which, .n = n, .count = count};
    size_t members = (size_t)count;
    size_t columns = all_columns(&p);
    if (2.0 * n * n * count * sizeof(double) > (double)gpu_available_bytes()) {
        die("the device has no room for two copies of %d by %d by %d doubles", n, n, count);
    }
    p.device_input = gpu_allocate(matrix_bytes(&p));
    p.device_matrices = gpu_allocate(matrix_bytes(&p));
    p.device = (side_results){gpu_allocate(columns * sizeof(int)), gpu_allocate(columns * sizeof(double)),
                              gpu_allocate(members * sizeof(int)), gpu_allocate(vector_bytes(&p))};
    p.device_pointers = pointers_into(p.device_matrices, matrix_bytes(&p) / members, members);
    p.device_pivot_pointers = pointers_into(p.device.pivots, (size_t)n * sizeof(int), members);
    p.input = host_allocate(matrix_bytes(&p), 1);
    p.output = host_allocate(matrix_bytes(&p), 1);
    p.norms = host_allocate(members, sizeof(double));
    p.host = (side_results){host_allocate(columns, sizeof(int)), host_allocate(columns, sizeof(double)),
                            host_allocate(members, sizeof(int)), host_allocate(vector_bytes(&p), 1)};
    make_input(&p);
    gpu_upload(p.device_input, p.input, matrix_bytes(&p));
    return p;
}

void solver_problem_destroy(solver_problem *p) {
    void *const on_host[] = {p->input,        p->output,     p->norms,       p->host.pivots,
                             p->host.scalars, p->host.infos, p->host.vectors};
    void *const on_device[] = {p->device_input,  p->device_matrices, p->device_pointers, p->device_pivot_pointers,
                               p->device.pivots, p->device.scalars,  p->device.infos,    p->device.vectors};
    for (size_t i = 0; i < COUNT_OF(on_host); i++) {
        free(on_host[i]);
    }
    for (size_t i = 0; i < COUNT_OF(on_device); i++) {
        gpu_free(on_device[i]);
    }
}

typedef struct {
    void *host, *device;
    size_t bytes;
} array_pair;

enum { SIDE_ARRAYS = 4 };

static array_pair side_array(const solver_problem *p, int index) {
    const array_pair pairs[SIDE_ARRAYS] = {{p->host.pivots, p->device.pivots, all_columns(p) * sizeof(int)},
                                           {p->host.scalars, p->device.scalars, all_columns(p) * sizeof(double)},
                                           {p->host.infos, p->device.infos, (size_t)p->count * sizeof(int)},
                                           {p->host.vectors, p->device.vectors, vector_bytes(p)}};
    return pairs[index];
}

void solver_problem_reset(const solver_problem *p) {
    for (int i = 0; i < SIDE_ARRAYS; i++) {
        array_pair pair = side_array(p, i);
        memset(pair.host, 0xff, pair.bytes);
        gpu_fill(pair.device, 0xff, pair.bytes);
    }
    gpu_copy(p->device_matrices, p->device_input, matrix_bytes(p));
    if (p->solver == GESVD) {
        memcpy(p->output, p->input, matrix_bytes(p));
    }
}

/* One matrix and its results, with a random unit vector and room for two more. */
typedef struct {
    int n;
    const double *input, *output, *scalars;
    const int *pivots;
    double *probe, *x, *y;
} member;

static void multiply(const member *m, CBLAS_TRANSPOSE trans, const double *a, const double *from, double *to) {
    cblas_dgemv(CblasColMajor, trans, m->n, m->n, 1, a, m->n, from, 1, 0, to, 1);
}

static void multiply_by_factor(const member *m, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag) {
    cblas_dtrmv(CblasColMajor, uplo, trans, diag, m->n, m->output, m->n, m->x, 1);
}

/* Each of these multiplies x by the matrix that the results stand for, or says that they stand for none. */

static bool rebuild_cholesky(const member *m) {
    multiply_by_factor(m, CblasLower, CblasTrans, CblasNonUnit);
    multiply_by_factor(m, CblasLower, CblasNoTrans, CblasNonUnit);
    return true;
}

static bool rebuild_lu(const member *m) {
    multiply_by_factor(m, CblasUpper, CblasNoTrans, CblasNonUnit);
    multiply_by_factor(m, CblasLower, CblasNoTrans, CblasUnit);
    for (int i = m->n - 1; i >= 0; i--) {
        if (m->pivots[i] <= i || m->pivots[i] > m->n) {
            return false;
        }
        cblas_dswap(1, m->x + i, 1, m->x + m->pivots[i] - 1, 1);
    }
    return true;
}

static bool rebuild_qr(const member *m) {
    multiply_by_factor(m, CblasUpper, CblasNoTrans, CblasNonUnit);
    for (int i = m->n - 1; i >= 0; i--) {
        const double *tail = m->output + (size_t)i * (size_t)m->n + i + 1;
        double step = m->scalars[i] * (m->x[i] + cblas_ddot(m->n - i - 1, tail, 1, m->x + i + 1, 1));
        m->x[i] -= step;
        cblas_daxpy(m->n - i - 1, -step, tail, 1, m->x + i + 1, 1);
    }
    return true;
}

static bool rebuild_eigensystem(const member *m) {
    multiply(m, CblasTrans, m->output, m->x, m->y);
    for (int i = 0; i < m->n; i++) {
        if (i > 0 && m->scalars[i] < m->scalars[i - 1]) {
            return false;
        }
        m->y[i] *= m->scalars[i];
    }
    multiply(m, CblasNoTrans, m->output, m->y, m->x);
    return true;
}

static const double *right_vectors(const member *m) {
    return m->output + (size_t)m->n * (size_t)m->n;
}

static bool rebuild_svd(const member *m) {
    multiply(m, CblasNoTrans, right_vectors(m), m->x, m->y);
    for (int i = 0; i < m->n; i++) {
        if (m->scalars[i] < (i + 1 < m->n ? m->scalars[i + 1] : 0)) {
            return false;
        }
        m->y[i] *= m->scalars[i];
    }
    multiply(m, CblasNoTrans, m->output, m->y, m->x);
    return true;
}

/* ||x - y|| / (n epsilon), or infinity in place of NaN. */
static double scaled_distance(const member *m) {
    cblas_daxpy(m->n, -1, m->x, 1, m->y, 1);
    double distance = cblas_dasum(m->n, m->y, 1) / (m->n * DBL_EPSILON / 2);
    return isnan(distance) ? INFINITY : distance;
}

static double check_orthogonal(const member *m, const double *q) {
    multiply(m, CblasNoTrans, q, m->probe, m->y);
    multiply(m, CblasTrans, q, m->y, m->x);
    cblas_dcopy(m->n, m->probe, 1, m->y, 1);
    return scaled_distance(m);
}

static double check_member(const member *m, solver which, double norm) {
    static bool (*const rebuild[SOLVER_COUNT])(const member *) = {
        [POTRF] = rebuild_cholesky,    [GETRF] = rebuild_lu,  [GEQRF] = rebuild_qr,
        [SYEVD] = rebuild_eigensystem, [GESVD] = rebuild_svd, [GETRF_BATCHED] = rebuild_lu};
    fill_randomly(m->probe, (size_t)m->n);
    cblas_dscal(m->n, 1 / cblas_dnrm2(m->n, m->probe, 1), m->probe, 1);
    cblas_dcopy(m->n, m->probe, 1, m->x, 1);
    if (!rebuild[which](m)) {
        return INFINITY;
    }
    multiply(m, CblasNoTrans, m->input, m->probe, m->y);
    double ratio = scaled_distance(m) / norm;
    ratio = which == SYEVD || which == GESVD ? fmax(ratio, check_orthogonal(m, m->output)) : ratio;
    return which == GESVD ? fmax(ratio, check_orthogonal(m, right_vectors(m))) : ratio;
}

double solver_problem_check(const solver_problem *p, bool has_device_side_results) {
    gpu_download(p->output, p->device_matrices, matrix_bytes(p));
    for (int i = 0; i < SIDE_ARRAYS && has_device_side_results; i++) {
        array_pair pair = side_array(p, i);
        gpu_download(pair.host, pair.device, pair.bytes);
    }
    size_t n = (size_t)p->n;
    double *vectors = host_allocate(3 * n, sizeof(double));
    double worst = 0;
    for (size_t i = 0; i < (size_t)p->count; i++) {
        member m = {p->n,
                    p->input + i * n * n,
                    p->solver == GESVD ? p->host.vectors : p->output + i * n * n,
                    p->host.scalars + i * n,
                    p->host.pivots + i * n,
                    vectors,
                    vectors + n,
                    vectors + 2 * n};
        worst = fmax(worst, p->host.infos[i] ? INFINITY : check_member(&m, p->solver, p->norms[i]));
    }
    free(vectors);
    return worst;
}
