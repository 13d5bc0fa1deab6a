#include "host_lapack.h"

#include "driver.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FAULT_BYTES = 512 };

#define LIBRARY "liblapack.so.3"

/* Fortran passes the length of each letter after the other arguments. */
static struct {
    void (*sterf)(const int32_t *n, double *d, double *e, int32_t *info);
    void (*stedc)(const char *compz, const int32_t *n, double *d, double *e, double *z, const int32_t *ldz,
                  double *work, const int32_t *lwork, int32_t *iwork, const int32_t *liwork, int32_t *info, size_t);
    void (*bdsqr)(const char *uplo, const int32_t *n, const int32_t *ncvt, const int32_t *nru, const int32_t *ncc,
                  double *d, double *e, double *vt, const int32_t *ldvt, double *u, const int32_t *ldu, double *c,
                  const int32_t *ldc, double *work, int32_t *info, size_t);
    void (*lasv2)(const double *f, const double *g, const double *h, double *ssmin, double *ssmax, double *snr,
                  double *csr, double *snl, double *csl);
    void (*laed4)(const int32_t *n, const int32_t *i, const double *d, const double *z, double *delta,
                  const double *rho, double *dlam, int32_t *info);
} lapack;

static char fault[FAULT_BYTES]; /* empty if LAPACK is bound */

/* The sizes of the work arrays are polynomials in the order, whose constant term comes first. The largest order is the
 * last at which they fit in 32 bits. */
static const struct {
    const char *name;
    int64_t reals[3], integers[3], largest_order;
} needs[CROC_BAND_ROUTINE_COUNT] = {[CROC_STERF] = {"sterf", {1}, {1}, INT32_MAX},
                                    [CROC_STEDC] = {"stedc", {1, 4, 1}, {3, 5}, 46338},
                                    [CROC_BDSQR] = {"bdsqr", {0, 4}, {1}, INT32_MAX / 4}};

static void load_lapack(void) {
    static const croc_symbol symbols[] = {{.name = "dsterf_", &lapack.sterf}, {.name = "dstedc_", &lapack.stedc},
                                          {.name = "dbdsqr_", &lapack.bdsqr}, {.name = "dlasv2_", &lapack.lasv2},
                                          {.name = "dlaed4_", &lapack.laed4}, {0}};
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (!library) {
        snprintf(fault, sizeof fault, "cannot be loaded (%s)", dlerror());
        return;
    }
    const char *missing = croc_bind_symbols(library, symbols);
    if (missing) {
        snprintf(fault, sizeof fault, "lacks %s", missing);
    }
}

croc_result croc_lapack_prepare(croc_band_routine routine, int64_t order) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (order > needs[routine].largest_order) {
        return croc_fail(CROC_FAILED,
                         "order %" PRId64 " is too large: LAPACK's %s can count its workspace only up to order %" PRId64
                         ". Ask for a smaller problem.",
                         order, needs[routine].name, needs[routine].largest_order);
    }
    pthread_once(&once, load_lapack);
    return *fault ? croc_fail(CROC_FAILED,
                              "eigenvalues and singular values need " LIBRARY ", which %s. Install OpenBLAS or LAPACK.",
                              fault)
                  : CROC_OK;
}

static int32_t evaluate(const int64_t polynomial[3], int64_t order) {
    return (int32_t)(polynomial[0] + order * (polynomial[1] + order * polynomial[2]));
}

croc_result croc_lapack_solve(const croc_band_problem *problem, int32_t *info) {
    const int32_t n = (int32_t)problem->order, none = 0, one = 1;
    const int32_t reals = evaluate(needs[problem->routine].reals, n);
    const int32_t integers = evaluate(needs[problem->routine].integers, n);
    size_t real_bytes = (size_t)reals * sizeof(double);
    double *work = malloc(real_bytes + (size_t)integers * sizeof(int32_t));
    if (!work) {
        return croc_fail(CROC_NO_MEMORY, "the host lacks %zu bytes for LAPACK's workspace.", real_bytes);
    }
    int32_t *iwork = (int32_t *)(work + reals);
    double *d = problem->diagonal, *e = problem->off_diagonals;
    switch (problem->routine) {
    case CROC_STERF:
        lapack.sterf(&n, d, e, info);
        break;
    case CROC_STEDC:
        lapack.stedc("I", &n, d, e, problem->vectors, &n, work, &reals, iwork, &integers, info, 1);
        break;
    default:
        lapack.bdsqr("U", &n, &none, &none, &none, d, e, work, &one, work, &one, work, &one, work, info, 1);
    }
    free(work);
    return CROC_OK;
}

int32_t croc_lapack_laed4(int32_t order, int32_t index, const double *poles, const double *weights, double rho,
                          double *deltas, double *root) {
    int32_t number = index + 1, info = 0;
    lapack.laed4(&order, &number, poles, weights, deltas, &rho, root, &info);
    return info;
}

croc_svd_2x2 croc_lapack_lasv2(double first, double off_diagonal, double second) {
    croc_svd_2x2 svd;
    lapack.lasv2(&first, &off_diagonal, &second, &svd.smaller, &svd.larger, &svd.right.sine, &svd.right.cosine,
                 &svd.left.sine, &svd.left.cosine);
    return svd;
}
