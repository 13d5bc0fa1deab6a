/* netlib-range-test ORDER [CHECK] gives libblas.so.3 inputs at the ends of the range, whose right results are exact.
 * CHECK numbers the only call beside zeros to make, so that a failure of the device can be aimed at it. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ORDER = 64, BY_COLUMNS = 102, PLAIN = 111, UPPER = 121, NON_UNIT = 131, LEFT = 141 };

typedef void triangular(int layout, int side, int uplo, int trans, int diag, int m, int n, double alpha,
                        const double *a, int a_step, double *b, int b_step);
triangular cblas_dtrsm, cblas_dtrmm;
void cblas_dgemm(int layout, int a_trans, int b_trans, int m, int n, int k, double alpha, const double *a, int a_step,
                 const double *b, int b_step, double beta, double *c, int c_step);
void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a, int a_step, double beta,
                 double *c, int c_step);
void cblas_ctrsv(int layout, int uplo, int trans, int diag, int n, const void *a, int step, void *x, int increment);
void cblas_zrotg(void *a, void *b, double *c, void *s);
void cblas_daxpy(int n, double alpha, const double *x, int x_increment, double *y, int y_increment);
void cblas_dcopy(int n, const double *x, int x_increment, double *y, int y_increment);

static int order, failures;
static double a[MOST_ORDER * MOST_ORDER], b[MOST_ORDER];

static void check(const char *name, int place, double found, double expected, double tolerance) {
    if (found != expected && !(fabs(found - expected) <= tolerance)) {
        printf("%s, at %d: %.17g, not %.17g\n", name, place, found, expected);
        failures++;
    }
}

/* B is one column, or on the right one row. */
static void apply(triangular *routine, int side, int uplo, int trans) {
    routine(BY_COLUMNS, LEFT + side, UPPER + uplo, PLAIN + trans, NON_UNIT, side ? 1 : order, side ? order : 1, 1, a,
            order, b, side ? 1 : order);
}

/* Its reciprocal overflows. */
static void check_tiny_pivot(int side, int uplo, int trans) {
    for (int i = 0; i < order * order; i++) {
        a[i] = i % (order + 1) == 0;
        b[i % order] = 1;
    }
    int middle = order / 2 * (order + 1);
    a[middle] = b[order / 2] = 1e-309;
    apply(cblas_dtrsm, side, uplo, trans);
    for (int i = 0; i < order; i++) {
        check("dtrsm with a tiny pivot", i, b[i], 1, 0);
    }
}

/* The infinity reaches only the elements on one side of it. */
static void check_infinity(int side, int uplo, int trans) {
    for (int i = 0; i < order * order; i++) {
        a[i] = b[i % order] = 1;
    }
    b[order / 2] = INFINITY;
    apply(cblas_dtrmm, side, uplo, trans);
    bool sums_earlier = side ^ uplo ^ trans;
    for (int i = 0; i < order; i++) {
        bool is_reached = sums_earlier ? i >= order / 2 : i <= order / 2;
        double count = sums_earlier ? i + 1 : order - i;
        check("dtrmm with an infinity", i, b[i], is_reached ? (double)INFINITY : count, 0);
    }
}

/* On the left the reference skips the zeros of B, and on the right those of A. Either way B stays as it is. */
static void check_skipped_zeros(triangular *routine, int side, int uplo, int trans) {
    int odd = side ^ uplo ^ trans ? 0 : order - 1; /* the element of B that all others depend on */
    double value = side ? (double)INFINITY : 0;
    for (int i = 0; i < order * order; i++) {
        a[i] = !side && i / order == odd ? (double)NAN : i % (order + 1) == 0;
        b[i % order] = i % order == odd ? value : 1;
    }
    apply(routine, side, uplo, trans);
    for (int i = 0; i < order; i++) {
        check(routine == cblas_dtrsm ? "dtrsm beside zeros" : "dtrmm beside zeros", i, b[i], i == odd ? value : 1, 0);
    }
}

/* A is 0 but for its last element. That, or else alpha, is infinite, and reaches only the last of C. */
static void check_update_beside_zeros(double alpha, double last) {
    for (int i = 0; i < order * order; i++) {
        a[i] = 1;
        b[i % order] = i % order == order - 1 ? last : 0;
    }
    cblas_dsyrk(BY_COLUMNS, UPPER + 1, PLAIN, order, 1, alpha, b, order, 1, a, order);
    for (int i = 0; i < order * order; i++) {
        check("dsyrk beside zeros", i, a[i], i == order * order - 1 ? (double)INFINITY : 1, 0);
    }
}

static void check_division(void) {
    float x[] = {2e38F, 0};
    cblas_ctrsv(BY_COLUMNS, UPPER, PLAIN, NON_UNIT, 1, (float[]){2e38F, 2e38F}, 1, x, 1);
    check("ctrsv", 0, x[0], 0.5, FLT_EPSILON);
    check("ctrsv", 1, x[1], -0.5, FLT_EPSILON);
    double c = 0, s[2] = {0};
    cblas_zrotg((double[]){5e-324, 5e-324}, (double[]){1, 0}, &c, s);
    check("zrotg's |s|", 0, hypot(s[0], s[1]), 1, 2 * DBL_EPSILON);
}

/* Programs sum a vector so. */
static void check_zero_increments(void) {
    for (int i = 0; i < order * order; i++) {
        a[i] = i + 1;
    }
    double y = 0, count = order * order;
    cblas_daxpy(order * order, 2, a, 1, &y, 0);
    check("daxpy into one element", 0, y, count * (count + 1), 0);
    cblas_dcopy(order * order, a, 1, &y, 0);
    check("dcopy into one element", 0, y, count, 0);
}

static void check_rounding(void) {
    const double tiny = 0x1p-80;
    double sum = 1;
    fesetround(FE_UPWARD);
    cblas_dgemm(BY_COLUMNS, PLAIN, PLAIN, 1, 1, 1, 1, &tiny, 1, &tiny, 1, 1, &sum, 1);
    fesetround(FE_TONEAREST);
    check("dgemm, rounded up", 0, sum, 1 + DBL_EPSILON, 0);
}

enum { FORMS = 8, UPDATE_CHECK = 2 * FORMS, CHECKS_BESIDE_ZEROS = UPDATE_CHECK + 2 };

static void check_beside_zeros(int number) {
    int form = number % FORMS;
    if (number >= UPDATE_CHECK) {
        check_update_beside_zeros(form ? (double)INFINITY : 1, form ? 1 : (double)INFINITY);
    } else if (form & 1 || form < 4) {
        check_skipped_zeros(number < FORMS ? cblas_dtrsm : cblas_dtrmm, form & 1, form >> 1 & 1, form >> 2);
    }
}

int main(int argc, char **argv) {
    order = argc >= 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (order < 2 || order > MOST_ORDER) {
        puts("usage: netlib-range-test ORDER [CHECK]");
        return EXIT_FAILURE;
    }
    if (argc > 2) {
        check_beside_zeros((int)strtol(argv[2], NULL, 10));
        return failures != 0;
    }
    for (int form = 0; form < FORMS; form++) {
        check_tiny_pivot(form & 1, form >> 1 & 1, form >> 2);
        check_infinity(form & 1, form >> 1 & 1, form >> 2);
    }
    for (int number = 0; number < CHECKS_BESIDE_ZEROS; number++) {
        check_beside_zeros(number);
    }
    check_division();
    check_zero_increments();
    check_rounding();
    return failures != 0;
}
