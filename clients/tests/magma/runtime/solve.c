/* A program as one writes it for MAGMA. It solves a system whose solution is 1, 2, 3 and so on. */
#include <magma_v2.h>

#include <stdio.h>

enum { N = 70 };

int main(void) {
    static double a[N * N];
    static double x[N];
    for (int column = 0; column < N; column++) {
        for (int row = 0; row < N; row++) {
            /* The large entries lie off the diagonal, so rows must be swapped. */
            a[row + column * N] = sin(row * N + column) + (row == (column + 3) % N ? 2.0 * N : 0.0);
            x[row] += a[row + column * N] * (column + 1);
        }
    }

    magma_int_t ldda = magma_roundup(N, 32);
    magmaDouble_ptr da = NULL;
    magmaDouble_ptr dx = NULL;
    if (magma_init() != MAGMA_SUCCESS || magma_dmalloc(&da, (size_t)ldda * N) || magma_dmalloc(&dx, N)) {
        return 1;
    }
    magma_queue_t queue = NULL;
    magma_queue_create(0, &queue);
    magma_dsetmatrix(N, N, a, N, da, ldda, queue);
    magma_dsetvector(N, x, 1, dx, 1, queue);
    magma_int_t pivots[N];
    magma_int_t info = 0;
    magma_dgesv_gpu(N, 1, da, ldda, pivots, dx, N, &info);
    magma_dgetvector(N, dx, 1, x, 1, queue);
    magma_free(da);
    magma_free(dx);
    magma_queue_destroy(queue);
    magma_finalize();

    int right = 0;
    for (int row = 0; row < N; row++) {
        right += fabs(x[row] - (row + 1)) < 1e-11;
    }
    if (info != 0 || right != N) {
        printf("%d of %d unknowns are right: %s.\n", right, N, magma_strerror(info));
        return 1;
    }
    printf("Solved for %d unknowns.\n", N);
    return 0;
}
