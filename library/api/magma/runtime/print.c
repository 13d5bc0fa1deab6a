/* Matrices on stdout. */
#include "matrix_text.h"
#include "runtime_call.h"

#include <stdlib.h>

static bool is_valid(const char *routine, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda) {
    int fault = m < 0 ? 1 : n < 0 ? 2 : !a && m && n ? 3 : lda < m || lda < 1 ? 4 : 0;
    if (fault) {
        magma_xerbla(routine, fault);
    }
    return !fault;
}

void magma_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda) {
    if (is_valid(routine, m, n, a, lda)) {
        croc_print_matrix(stdout, type, (size_t)m, (size_t)n, a, (size_t)lda);
    }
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
