/* Matrices on stdout. */
#include "runtime_call.h"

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

void magma_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda) {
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

void magma_fetch_and_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a,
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
    magma_print(routine, type, m, n, copy, m ? m : 1);
    free(copy);
}
