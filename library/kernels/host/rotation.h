/* rotg and rotmg, for the host and the device, since their operands may lie on either. */
#ifndef CROC_ROTATION_H
#define CROC_ROTATION_H

#include <stdbool.h>
#include <stdint.h>

/* All types work in double, where the device has it. */
#if defined(__OPENCL_C_VERSION__) && !defined(cl_khr_fp64)
typedef float working_real;
#else
typedef double working_real;
#endif

typedef struct {
    working_real re, im;
} cell;

enum { CELL_A, CELL_B, CELL_C, CELL_S };
enum { CELL_D1, CELL_D2, CELL_X1, CELL_Y1, CELL_FLAG, CELL_H11, CELL_H21, CELL_H12, CELL_H22 };

/* The cells that are inputs come first. */
static inline uint32_t rotation_inputs(bool is_modified) {
    return is_modified ? CELL_FLAG : CELL_C;
}

static inline working_real larger_size(working_real x, working_real y) {
    return __builtin_fabs(x) > __builtin_fabs(y) ? __builtin_fabs(x) : __builtin_fabs(y);
}

static inline working_real length_of(working_real x, working_real y) {
    working_real larger = larger_size(x, y);
    if (larger == 0 || __builtin_isinf(larger)) {
        return __builtin_fabs(x) + __builtin_fabs(y);
    }
    return larger * __builtin_sqrt(x / larger * (x / larger) + y / larger * (y / larger));
}

/* A power of two under which a vector whose largest part is `size` has a length that is normal and finite. */
static inline working_real length_factor(working_real size) {
    if (size < 0x1p-60F) {
        return 0x1p60F;
    }
    return size > 0x1p60F ? 0.25F : 1;
}

/* Each of these returns a mask of the cells to write back. The z that replaces b is 1 where 1 / c would overflow. */
static inline uint32_t make_real_rotation(cell cells[], bool is_single) {
    working_real factor = length_factor(larger_size(cells[CELL_A].re, cells[CELL_B].re));
    working_real a = cells[CELL_A].re * factor;
    working_real b = cells[CELL_B].re * factor;
    bool is_a_larger = b == 0 || __builtin_fabs(a) > __builtin_fabs(b);
    working_real r = __builtin_copysign(length_of(a, b), is_a_larger ? a : b);
    working_real c = b == 0 ? 1 : (a == 0 ? 0 : a / r);
    working_real s = b == 0 ? 0 : (a == 0 ? 1 : b / r);
    cells[CELL_A].re = r / factor;
    cells[CELL_B].re = is_a_larger ? s : (__builtin_isinf(is_single ? (float)(1 / c) : 1 / c) ? 1 : 1 / c);
    cells[CELL_C].re = c;
    cells[CELL_S].re = s;
    return 1U << CELL_A | 1U << CELL_B | 1U << CELL_C | 1U << CELL_S;
}

static inline cell phase_of(cell a) {
    working_real factor = length_factor(larger_size(a.re, a.im));
    working_real size = length_of(a.re * factor, a.im * factor);
    return (cell){a.re * factor / size, a.im * factor / size};
}

static inline uint32_t make_complex_rotation(cell cells[]) {
    cell a = cells[CELL_A];
    cell b = cells[CELL_B];
    if (a.re == 0 && a.im == 0) {
        cells[CELL_A] = b;
        cells[CELL_C].re = 0;
        cells[CELL_S] = (cell){1, 0};
    } else if (b.re == 0 && b.im == 0) {
        cells[CELL_C].re = 1;
        cells[CELL_S] = (cell){0, 0};
    } else {
        cell phase = phase_of(a);
        working_real factor = length_factor(larger_size(larger_size(a.re, a.im), larger_size(b.re, b.im)));
        working_real size = length_of(a.re * factor, a.im * factor);
        working_real r = length_of(size, length_of(b.re * factor, b.im * factor));
        b = (cell){b.re * factor / r, b.im * factor / r};
        cells[CELL_A] = (cell){phase.re * r / factor, phase.im * r / factor};
        cells[CELL_C].re = size / r;
        cells[CELL_S] = (cell){phase.re * b.re + phase.im * b.im, phase.im * b.re - phase.re * b.im};
    }
    return 1U << CELL_A | 1U << CELL_C | 1U << CELL_S;
}

/* mantissa * 4096^exponent, so that rotmg's products of three numbers stay in range. */
typedef struct {
    working_real mantissa;
    int32_t exponent;
} scaled;

/* Brings the mantissa to between 2^-24 and 2^24 with the even exponent nearest 0, as rotmg must a squared scale. */
static inline scaled scaled_of(working_real mantissa, int32_t exponent) {
    while (mantissa != 0 && (__builtin_fabs(mantissa) <= 0x1p-24F || (exponent > 0 && __builtin_fabs(mantissa) < 1))) {
        mantissa *= 0x1p24F;
        exponent -= 2;
    }
    while (!__builtin_isinf(mantissa) &&
           (__builtin_fabs(mantissa) >= 0x1p24F || (exponent < 0 && __builtin_fabs(mantissa) > 1))) {
        mantissa *= 0x1p-24F;
        exponent += 2;
    }
    return (scaled){mantissa, exponent};
}

static inline scaled scaled_product(scaled a, scaled b) {
    return scaled_of(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

static inline scaled scaled_quotient(scaled a, scaled b) {
    return scaled_of(a.mantissa / b.mantissa, a.exponent - b.exponent);
}

/* The number times 4096^shift. */
static inline working_real unscaled(scaled a, int32_t shift) {
    for (int32_t left = a.exponent + shift; left != 0; left += left > 0 ? -1 : 1) {
        a.mantissa *= left > 0 ? 0x1p12F : 0x1p-12F;
    }
    return a.mantissa;
}

/* The flag is -2 for H = I, 0 for ones on the diagonal, 1 for h12 = -h21 = 1, and -1 where nothing is implied. */
static inline uint32_t make_modified_rotation(cell cells[]) {
    const scaled one = {1, 0}, minus_one = {-1, 0};
    scaled d1 = scaled_of(cells[CELL_D1].re, 0), d2 = scaled_of(cells[CELL_D2].re, 0);
    scaled x1 = scaled_of(cells[CELL_X1].re, 0), y1 = scaled_of(cells[CELL_Y1].re, 0);
    scaled p1 = scaled_product(d1, x1), p2 = scaled_product(d2, y1);
    if (!(d1.mantissa < 0) && p2.mantissa == 0) {
        cells[CELL_FLAG].re = -2;
        return 1U << CELL_FLAG;
    }
    scaled q1 = scaled_product(p1, x1), q2 = scaled_product(p2, y1);
    bool swaps = !(__builtin_fabs(unscaled(q1, -q2.exponent)) > __builtin_fabs(q2.mantissa));
    scaled of_weights = scaled_quotient(swaps ? p1 : p2, swaps ? p2 : p1);
    scaled of_parts = scaled_quotient(swaps ? x1 : y1, swaps ? y1 : x1);
    scaled determinant = {1 + unscaled(scaled_product(of_weights, of_parts), 0), 0};
    bool fails = d1.mantissa < 0 || determinant.mantissa <= 0 || (swaps && d2.mantissa < 0);
    scaled first = scaled_quotient(swaps ? d2 : d1, determinant),
           second = scaled_quotient(swaps ? d1 : d2, determinant);
    cells[CELL_D1].re = fails ? 0 : first.mantissa;
    cells[CELL_D2].re = fails ? 0 : second.mantissa;
    cells[CELL_X1].re = fails ? 0 : unscaled(scaled_product(swaps ? y1 : x1, determinant), first.exponent / 2);
    cells[CELL_H11].re = fails ? 0 : unscaled(swaps ? of_weights : one, first.exponent / 2);
    cells[CELL_H12].re = fails ? 0 : unscaled(swaps ? one : of_weights, first.exponent / 2);
    cells[CELL_H21].re =
        fails ? 0 : unscaled(swaps ? minus_one : scaled_product(minus_one, of_parts), second.exponent / 2);
    cells[CELL_H22].re = fails ? 0 : unscaled(swaps ? of_parts : one, second.exponent / 2);
    bool is_full = fails || first.exponent != 0 || second.exponent != 0;
    cells[CELL_FLAG].re = is_full ? -1 : swaps;
    return 1U << CELL_D1 | 1U << CELL_D2 | 1U << CELL_X1 | 1U << CELL_FLAG |
           (is_full || swaps ? 1U << CELL_H11 | 1U << CELL_H22 : 0) |
           (is_full || !swaps ? 1U << CELL_H21 | 1U << CELL_H12 : 0);
}

static inline uint32_t make_rotation(cell cells[], bool is_complex, bool is_single, bool is_modified) {
    if (is_complex) {
        return make_complex_rotation(cells);
    }
    return is_modified ? make_modified_rotation(cells) : make_real_rotation(cells, is_single);
}

#endif
