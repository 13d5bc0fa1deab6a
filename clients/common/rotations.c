#include "rotations.h"

#include <complex.h>

static long double complex widened(number value) {
    return value.re + value.im * (long double complex)I;
}

static number rounded(long double complex value) {
    return (number){(double)creall(value), (double)cimagl(value)};
}

void rotg_reference(element_type type, number *a, number *b, number *c, number *s) {
    long double size_a = hypotl(a->re, a->im);
    long double size_b = hypotl(b->re, b->im);
    long double norm = hypotl(size_a, size_b);
    if (elements[type].parts == 2 && size_a == 0) {
        *a = *b;
        *c = (number){0, 0};
        *s = (number){1, 0};
    } else if (elements[type].parts == 2) {
        long double complex phase = widened(*a) / size_a;
        *a = rounded(phase * norm);
        *c = rounded(size_a / norm);
        *s = rounded(phase * conjl(widened(*b)) / norm);
    } else {
        long double r = copysignl(norm, size_a > size_b ? a->re : b->re);
        number secant = element_round(type, rounded(r / a->re));
        *c = rounded(norm == 0 ? 1 : a->re / r);
        *s = rounded(norm == 0 ? 0 : b->re / r);
        *a = rounded(r);
        *b = size_a > size_b || norm == 0 || isinf(secant.re) ? *s : secant;
    }
}

/* Brings a squared scale to between 2^-24 and 2^24, and returns the factor that makes up for it. */
static long double rescale(long double *scale) {
    long double factor = 1;
    while (*scale != 0 && isfinite(*scale) && (fabsl(*scale) <= 0x1p-24L || fabsl(*scale) >= 0x1p24L)) {
        long double step = fabsl(*scale) < 1 ? 0x1p-12L : 0x1p12L;
        *scale /= step * step;
        factor *= step;
    }
    return factor;
}

void rotmg_reference(double *d1, double *d2, double *x1, double y1, double parameters[ROTM_PARAMETERS]) {
    long double p1 = (long double)*d1 * *x1;
    long double p2 = (long double)*d2 * y1;
    bool keeps_order = fabsl(p1 * *x1) > fabsl(p2 * y1);
    if (*d1 >= 0 && p2 == 0) {
        parameters[0] = -2;
        return;
    }
    if (*d1 < 0 || (!keeps_order && *d2 < 0)) {
        *d1 = *d2 = *x1 = parameters[1] = parameters[2] = parameters[3] = parameters[4] = 0;
        parameters[0] = -1;
        return;
    }
    const long double kept[] = {1, -(long double)y1 / *x1, p2 / p1, 1};
    const long double swapped[] = {p1 / p2, -1, 1, (long double)*x1 / y1};
    const long double *h = keeps_order ? kept : swapped; /* by columns */
    long double growth = h[0] * h[3] - h[1] * h[2];
    long double scales[] = {(keeps_order ? *d1 : *d2) / growth, (keeps_order ? *d2 : *d1) / growth};
    const long double factors[] = {rescale(&scales[0]), rescale(&scales[1])};
    bool is_full = factors[0] != 1 || factors[1] != 1;
    *d1 = (double)scales[0];
    *d2 = (double)scales[1];
    *x1 = (double)((keeps_order ? *x1 : y1) * growth * factors[0]);
    parameters[0] = is_full ? -1 : !keeps_order;
    for (int i = 0; i < 4; i++) {
        bool is_implied = !is_full && keeps_order == (i == 0 || i == 3);
        parameters[1 + i] = is_implied ? parameters[1 + i] : (double)(h[i] * factors[i % 2]);
    }
}

double rotm_coefficient(const double parameters[ROTM_PARAMETERS], int row, int column) {
    double flag = parameters[0];
    if (flag == 0 && row == column) {
        return 1;
    }
    return flag > 0 && row != column ? column - row : parameters[1 + row + 2 * column];
}
