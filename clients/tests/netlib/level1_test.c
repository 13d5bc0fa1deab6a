/* The functions of libblas.so.3 that Netlib's testers do not call. */
#include <math.h>
#include <stdio.h>

/* Not every system's cblas.h has them all. */
void cblas_crotg(void *a, void *b, float *c, void *s);
void cblas_zrotg(void *a, void *b, double *c, void *s);
void cblas_zdrot(int n, void *x, int x_increment, void *y, int y_increment, double c, double s);
void cblas_drotmg(double *d1, double *d2, double *x1, double y1, double *parameters);
void cblas_drotm(int n, double *x, int x_increment, double *y, int y_increment, const double *parameters);
double cblas_dsdot(int n, const float *x, int x_increment, const float *y, int y_increment);
float cblas_sdsdot(int n, float addend, const float *x, int x_increment, const float *y, int y_increment);
double cblas_dcabs1(const void *number);
size_t cblas_idamax(int n, const double *x, int increment);
void idamaxsub_(const int *n, const double *x, const int *increment, int *index);
void zdotcsub_(const int *n, const void *x, const int *x_increment, const void *y, const int *y_increment, void *dot);
void xerbla_array_(const char *name, const int *length, const int *position);

static int failures;

static void check(const char *name, const double found[], const double expected[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(found[i] - expected[i]) <= 1e-6)) {
            printf("%s: number %zu is %.9g, not %.9g\n", name, i, found[i], expected[i]);
            failures++;
        }
    }
}

static void check_rotations(void) {
    double a[] = {0, 3}, b[] = {4, 0}, c = 0, s[2] = {0};
    cblas_zrotg(a, b, &c, s);
    check("zrotg", (double[]){a[0], a[1], c, s[0], s[1]}, (double[]){0, 5, 0.6, 0, 0.8}, 5);

    float single_a[] = {0, 3}, single_b[] = {4, 0}, single_c[] = {0, 7}, single_s[2] = {0};
    cblas_crotg(single_a, single_b, single_c, single_s);
    check("crotg", (double[]){single_a[1], single_c[0], single_c[1], single_s[1]}, (double[]){5, 0.6, 7, 0.8}, 4);

    double x[] = {1, 2, 3, 4}, y[] = {5, 6, 7, 8};
    cblas_zdrot(2, x, 1, y, -1, 2, 1);
    check("zdrot's x", x, (double[]){9, 12, 11, 14}, 4);
    check("zdrot's y", y, (double[]){7, 8, 13, 14}, 4);

    double scales[] = {1, 1}, first = 2, second = 1, parameters[5] = {0}, rotated = first;
    cblas_drotmg(&scales[0], &scales[1], &first, second, parameters);
    cblas_drotm(1, &rotated, 1, &second, 1, parameters);
    check("drotmg and drotm", (double[]){scales[0], scales[1], first, rotated, second},
          (double[]){0.8, 0.8, 2.5, 2.5, 0}, 5);
}

static void check_functions(void) {
    /* Summed in single precision, the 1 would be lost. */
    const float x[] = {1e8F, 1, -1e8F}, ones[] = {1, 1, 1};
    check("dsdot and sdsdot",
          (double[]){cblas_dsdot(3, x, 1, ones, 1), cblas_sdsdot(3, 2, x, -1, ones, 0), cblas_sdsdot(0, 2, x, 1, x, 1)},
          (double[]){1, 3, 2}, 3);

    const double z[] = {3, -4, 1, 2};
    double dot[2] = {0};
    int index = 0;
    idamaxsub_(&(int){4}, z, &(int){1}, &index);
    zdotcsub_(&(int){1}, z, &(int){1}, z + 2, &(int){1}, dot);
    check("the subroutines", (double[]){index, dot[0], dot[1]}, (double[]){2, -5, 10}, 3);
    check("dcabs1 and empty idamax", (double[]){cblas_dcabs1(z), (double)cblas_idamax(0, z, 1)}, (double[]){7, 0}, 2);
}

int main(void) {
    check_rotations();
    check_functions();
    xerbla_array_("DGETRF and more", &(int){6}, &(int){4});
    return failures != 0;
}
