#include "rotations.h"

void rotg_reference(bool is_complex, number *a, number *b, number *c, number *s) {
    double size_a = hypot(a->re, a->im);
    double size_b = hypot(b->re, b->im);
    double norm = hypot(size_a, size_b);
    if (is_complex && size_a == 0) {
        *a = *b;
        *c = (number){0, 0};
        *s = (number){1, 0};
    } else if (is_complex) {
        number phase = {a->re / size_a, a->im / size_a};
        *a = number_product(phase, (number){norm, 0});
        *c = (number){size_a / norm, 0};
        *s = number_product(phase, (number){b->re / norm, -b->im / norm});
    } else {
        double r = copysign(norm, size_a > size_b ? a->re : b->re);
        *c = (number){norm == 0 ? 1 : a->re / r, 0};
        *s = (number){norm == 0 ? 0 : b->re / r, 0};
        a->re = r;
        b->re = size_a > size_b || norm == 0 ? s->re : (size_a == 0 ? 1 : 1 / c->re);
    }
}

void rotmg_reference(double *d1, double *d2, double *x1, double y1, double parameters[ROTM_PARAMETERS]) {
    double p1 = *d1 * *x1;
    double p2 = *d2 * y1;
    bool keeps_order = fabs(p1 * *x1) > fabs(p2 * y1);
    if (*d1 >= 0 && p2 == 0) {
        parameters[0] = -2;
    } else if (*d1 < 0 || (!keeps_order && *d2 < 0)) {
        *d1 = *d2 = *x1 = parameters[1] = parameters[2] = parameters[3] = parameters[4] = 0;
        parameters[0] = -1;
    } else if (keeps_order) {
        parameters[0] = 0;
        parameters[2] = -y1 / *x1;
        parameters[3] = p2 / p1;
        double growth = 1 - parameters[2] * parameters[3];
        *d1 /= growth;
        *d2 /= growth;
        *x1 *= growth;
    } else {
        parameters[0] = 1;
        parameters[1] = p1 / p2;
        parameters[4] = *x1 / y1;
        double growth = 1 + parameters[1] * parameters[4];
        double old_d1 = *d1;
        *d1 = *d2 / growth;
        *d2 = old_d1 / growth;
        *x1 = y1 * growth;
    }
}

double rotm_coefficient(const double parameters[ROTM_PARAMETERS], int row, int column) {
    double flag = parameters[0];
    if (flag == -2 || (flag == 0 && row == column)) {
        return row == column;
    }
    return flag > 0 && row != column ? column - row : parameters[1 + row + 2 * column];
}
