/* Matrices on stdout. */
#include "magma_auxiliary.h"
#include "types.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_valid(const char *routine, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda) {
    int fault = m < 0 ? 1 : n < 0 ? 2 : !a && m && n ? 3 : lda < m || lda < 1 ? 4 : 0;
    if (fault) {
        magma_xerbla(routine, fault);
    }
    return !fault;
}

static double part_of(croc_type type, const void *a, size_t index) {
    return croc_is_single(type) ? (double)((const float *)a)[index] : ((const double *)a)[index];
}

static void print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda) {
    if (!is_valid(routine, m, n, a, lda)) {
        return;
    }
    printf("[%c", m == 1 ? ' ' : '\n');
    for (size_t row = 0; row < (size_t)m; row++) {
        for (size_t column = 0; column < (size_t)n; column++) {
            size_t index = row + column * (size_t)lda;
            if (croc_types[type].is_complex) {
                printf(" %8.4f%+.4fi", part_of(type, a, 2 * index), part_of(type, a, 2 * index + 1));
            } else {
                printf(" %8.4f", part_of(type, a, index));
            }
        }
        putchar(m == 1 ? ' ' : '\n');
    }
    printf("];\n");
}

static void fetch_and_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a,
                            magma_int_t lda, magma_queue_t queue) {
    if (!is_valid(routine, m, n, a, lda)) {
        return;
    }
    void *copy = calloc((size_t)m * (size_t)n + 1, croc_types[type].bytes);
    if (!copy) {
        magma_xerbla(routine, -MAGMA_ERR_HOST_ALLOC);
        return;
    }
    magma_getmatrix(m, n, (magma_int_t)croc_types[type].bytes, a, lda, copy, m, queue);
    print(routine, type, m, n, copy, m ? m : 1);
    free(copy);
}

void magma_sprint(magma_int_t m, magma_int_t n, const float *A, magma_int_t lda) {
    print(__func__, CROC_F32, m, n, A, lda);
}

void magma_sprint_gpu(magma_int_t m, magma_int_t n, const float *dA, magma_int_t ldda, magma_queue_t queue) {
    fetch_and_print(__func__, CROC_F32, m, n, dA, ldda, queue);
}

void magma_dprint(magma_int_t m, magma_int_t n, const double *A, magma_int_t lda) {
    print(__func__, CROC_F64, m, n, A, lda);
}

void magma_dprint_gpu(magma_int_t m, magma_int_t n, const double *dA, magma_int_t ldda, magma_queue_t queue) {
    fetch_and_print(__func__, CROC_F64, m, n, dA, ldda, queue);
}

void magma_cprint(magma_int_t m, magma_int_t n, const magmaFloatComplex *A, magma_int_t lda) {
    print(__func__, CROC_C32, m, n, A, lda);
}

void magma_cprint_gpu(magma_int_t m, magma_int_t n, const magmaFloatComplex *dA, magma_int_t ldda,
                      magma_queue_t queue) {
    fetch_and_print(__func__, CROC_C32, m, n, dA, ldda, queue);
}

void magma_zprint(magma_int_t m, magma_int_t n, const magmaDoubleComplex *A, magma_int_t lda) {
    print(__func__, CROC_C64, m, n, A, lda);
}

void magma_zprint_gpu(magma_int_t m, magma_int_t n, const magmaDoubleComplex *dA, magma_int_t ldda,
                      magma_queue_t queue) {
    fetch_and_print(__func__, CROC_C64, m, n, dA, ldda, queue);
}
