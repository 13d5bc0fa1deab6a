/* netlib-timer LIBRARY M N K BETA REPEATS times dgemm_ of any library on pageable memory, and checks the result. It
 * prints the first call's seconds, the median of the later ones, and that in TFLOP/s. */
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_REPEATS = 999, MOST_EXTENT = 1 << 20 };

typedef void dgemm(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
                   const int *, const double *, const int *, const double *, double *, const int *, size_t, size_t);

static double *random_matrix(int rows, int columns) {
    static uint64_t state = 1;
    size_t count = (size_t)rows * (size_t)columns;
    double *matrix = malloc(count * sizeof *matrix);
    if (!matrix) {
        fprintf(stderr, "netlib-timer: out of memory. Give smaller sizes.\n");
        exit(EXIT_FAILURE);
    }
    uint64_t next = state;
    for (size_t i = 0; i < count; i++) {
        next = next * 6364136223846793005U + 1442695040888963407U;
        matrix[i] = (double)(int64_t)(next >> 11) * 0x1p-52 - 1;
    }
    state = next;
    return matrix;
}

/* NOLINTBEGIN(clang-analyzer-security.ArrayBound,clang-analyzer-core.UndefinedBinaryOperatorResult): it loses track of
 * rows * columns */
static void multiply(const double *matrix, int rows, int columns, const double *vector, double *product) {
    memset(product, 0, (size_t)rows * sizeof *product);
    for (int j = 0; j < columns; j++, matrix += rows) {
        for (int i = 0; i < rows; i++) {
            product[i] += matrix[i] * vector[j];
        }
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

/* Freivalds' check: C x must be what the calls make of A (B x) and the first C x, for a random x. Each call has its own
 * alpha, so that none can go unnoticed. */
static bool measure(dgemm *routine, int m, int n, int k, double beta, int repeats, double seconds[]) {
    double *a = random_matrix(m, k), *b = random_matrix(k, n), *c = random_matrix(m, n), *x = random_matrix(n, 1);
    double *bx = random_matrix(k, 1), *abx = random_matrix(m, 1), *expected = random_matrix(m, 1);
    multiply(b, k, n, x, bx);
    multiply(a, m, k, bx, abx);
    multiply(c, m, n, x, expected);
    for (int call = 0; call <= repeats; call++) {
        const double alpha = 1 + call / 1024.0;
        double start = now();
        routine("N", "N", &m, &n, &k, &alpha, a, &m, b, &k, &beta, c, &m, 1, 1);
        seconds[call] = now() - start;
        for (int i = 0; i < m; i++) {
            expected[i] = alpha * abx[i] + beta * expected[i];
        }
    }
    double *found = abx;
    multiply(c, m, n, x, found);
    double bound = 0x1p-48 * (repeats + 1) * sqrt((double)n * k * ((double)n + k));
    bool is_right = true;
    for (int i = 0; i < m; i++) {
        is_right &= fabs(found[i] - expected[i]) <= bound;
    }
    double *const all[] = {a, b, c, x, bx, abx, expected};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        free(all[i]);
    }
    return is_right;
}

/* NOLINTEND(clang-analyzer-security.ArrayBound,clang-analyzer-core.UndefinedBinaryOperatorResult) */

/* -1 unless the text is a number from 0 to `most`. */
static int number_of(const char *text, int most) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    return end == text || *end || number < 0 || number > most ? -1 : (int)number;
}

int main(int argc, char **argv) {
    enum { M, N, K, BETA, REPEATS, COUNT };
    static const int least[COUNT] = {1, 1, 1, 0, 1},
                     most[COUNT] = {MOST_EXTENT, MOST_EXTENT, MOST_EXTENT, 1, MOST_REPEATS};
    int given[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        given[i] = argc == COUNT + 2 ? number_of(argv[i + 2], most[i]) : -1;
        if (given[i] < least[i]) {
            fprintf(stderr, "usage: netlib-timer LIBRARY M N K 0|1 REPEATS, with sizes up to %d and up to %d repeats\n",
                    MOST_EXTENT, MOST_REPEATS);
            return EXIT_FAILURE;
        }
    }
    void *library = dlopen(argv[1], RTLD_LAZY);
    void *address = library ? dlsym(library, "dgemm_") : NULL;
    if (!address) {
        fprintf(stderr, "netlib-timer: %s\n", dlerror());
        return EXIT_FAILURE;
    }
    dgemm *routine = NULL;
    memcpy((void *)&routine, (const void *)&address, sizeof address);
    double seconds[MOST_REPEATS + 1];
    if (!measure(routine, given[M], given[N], given[K], given[BETA], given[REPEATS], seconds)) {
        fprintf(stderr, "netlib-timer: %s gave a wrong result.\n", argv[1]);
        return EXIT_FAILURE;
    }
    qsort(seconds + 1, (size_t)given[REPEATS], sizeof *seconds, compare);
    double median = seconds[1 + given[REPEATS] / 2];
    printf("%.3g %.3g %.3g\n", seconds[0], median, 2e-12 * given[M] * given[N] * given[K] / median);
    return EXIT_SUCCESS;
}
