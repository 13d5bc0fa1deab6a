/* Preloaded by bench_test.sh, to show that the benchmark's checks see a small error. After each solver it changes the
 * first element of the last matrix, which the simulator lets the host reach. */
#include <dlfcn.h>
#include <magma_v2.h>

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static magma_int_t spoil(magma_int_t status, double *matrix) {
    *matrix += 1e-6;
    return status;
}

magma_int_t magma_dpotrf_native(magma_uplo_t uplo, magma_int_t n, double *dA, magma_int_t ldda, magma_int_t *info) {
    return spoil(NEXT(magma_dpotrf_native)(uplo, n, dA, ldda, info), dA);
}

magma_int_t magma_dgetrf_native(magma_int_t m, magma_int_t n, double *dA, magma_int_t ldda, magma_int_t *ipiv,
                                magma_int_t *info) {
    return spoil(NEXT(magma_dgetrf_native)(m, n, dA, ldda, ipiv, info), dA);
}

magma_int_t magma_dgeqrf2_gpu(magma_int_t m, magma_int_t n, double *dA, magma_int_t ldda, double *tau,
                              magma_int_t *info) {
    return spoil(NEXT(magma_dgeqrf2_gpu)(m, n, dA, ldda, tau, info), dA);
}

magma_int_t magma_dsyevd_gpu(magma_vec_t jobz, magma_uplo_t uplo, magma_int_t n, double *dA, magma_int_t ldda,
                             double *w, double *wA, magma_int_t ldwa, double *work, magma_int_t lwork,
                             magma_int_t *iwork, magma_int_t liwork, magma_int_t *info) {
    return spoil(NEXT(magma_dsyevd_gpu)(jobz, uplo, n, dA, ldda, w, wA, ldwa, work, lwork, iwork, liwork, info), dA);
}

magma_int_t magma_dgesvd(magma_vec_t jobu, magma_vec_t jobvt, magma_int_t m, magma_int_t n, double *A, magma_int_t lda,
                         double *s, double *U, magma_int_t ldu, double *VT, magma_int_t ldvt, double *work,
                         magma_int_t lwork, magma_int_t *info) {
    return spoil(NEXT(magma_dgesvd)(jobu, jobvt, m, n, A, lda, s, U, ldu, VT, ldvt, work, lwork, info), VT);
}

magma_int_t magma_dgetrf_batched(magma_int_t m, magma_int_t n, double **dA_array, magma_int_t ldda,
                                 magma_int_t **ipiv_array, magma_int_t *info_array, magma_int_t batchCount,
                                 magma_queue_t queue) {
    magma_int_t status = NEXT(magma_dgetrf_batched)(m, n, dA_array, ldda, ipiv_array, info_array, batchCount, queue);
    magma_queue_sync(queue);
    return spoil(status, dA_array[batchCount - 1]);
}
