/* rotg and rotmg, for the host and the device, since their operands may lie on either. */
#ifndef CROC_ROTATION_H
#define CROC_ROTATION_H

#include <stdbool.h>
#include <stdint.h>

/* All types work in double, where the device has it. */
#if defined(__OPENCL_C_VERSION__) && !defined(cl_khr_fp64)
typedef float wide;
#else
typedef double wide;
#endif

typedef struct {
    wide re, im;
} cell;

enum { CELL_A, CELL_B, CELL_C, CELL_S };
enum { CELL_D1, CELL_D2, CELL_X1, CELL_Y1, CELL_FLAG, CELL_H11, CELL_H21, CELL_H12, CELL_H22 };

/* The cells that are inputs come first. */
static inline uint32_t rotation_inputs(bool is_modified) {
    return is_modified ? CELL_FLAG : CELL_C;
}

static inline wide length_of(wide x, wide y) {
    wide larger = __builtin_fabs(x) > __builtin_fabs(y) ? __builtin_fabs(x) : __builtin_fabs(y);
    if (larger == 0 || __builtin_isinf(larger)) {
        return __builtin_fabs(x) + __builtin_fabs(y);
    }
    return larger * __builtin_sqrt(x / larger * (x / larger) + y / larger * (y / larger));
}

/* Each of these returns a mask of the cells to write back. */
static inline uint32_t make_real_rotation(cell cells[]) {
    wide a = cells[CELL_A].re;
    wide b = cells[CELL_B].re;
    bool is_a_larger = __builtin_fabs(a) > __builtin_fabs(b);
    wide r = __builtin_copysign(length_of(a, b), is_a_larger ? a : b);
    wide c = r == 0 ? 1 : a / r;
    wide s = r == 0 ? 0 : b / r;
    cells[CELL_A].re = r;
    cells[CELL_B].re = is_a_larger || r == 0 || c == 0 ? s : 1 / c;
    cells[CELL_C].re = c;
    cells[CELL_S].re = s;
    return 1U << CELL_A | 1U << CELL_B | 1U << CELL_C | 1U << CELL_S;
}

static inline uint32_t make_complex_rotation(cell cells[]) {
    cell a = cells[CELL_A];
    cell b = cells[CELL_B];
    wide size = length_of(a.re, a.im);
    cells[CELL_A] = b;
    cells[CELL_C].re = 0;
    cells[CELL_S] = (cell){1, 0};
    if (size != 0) {
        wide r = length_of(size, length_of(b.re, b.im));
        cell phase = {a.re / size, a.im / size};
        b = (cell){b.re / r, b.im / r};
        cells[CELL_A] = (cell){phase.re * r, phase.im * r};
        cells[CELL_C].re = size / r;
        cells[CELL_S] = (cell){phase.re * b.re + phase.im * b.im, phase.im * b.re - phase.re * b.im};
    }
    return 1U << CELL_A | 1U << CELL_C | 1U << CELL_S;
}

/* Brings a squared scale to between 2^-24 and 2^24, and returns the factor that makes up for it. */
static inline wide rescale(wide *scale) {
    wide factor = 1;
    while (*scale != 0 && __builtin_fabs(*scale) <= 0x1p-24) {
        *scale *= 0x1p24;
        factor *= 0x1p-12;
    }
    while (!__builtin_isinf(*scale) && __builtin_fabs(*scale) >= 0x1p24) {
        *scale *= 0x1p-24;
        factor *= 0x1p12;
    }
    return factor;
}

/* The flag is -2 for H = I, 0 for ones on the diagonal, 1 for h12 = -h21 = 1, and -1 where nothing is implied. */
static inline uint32_t make_modified_rotation(cell cells[]) {
    wide d1 = cells[CELL_D1].re, d2 = cells[CELL_D2].re;
    wide x1 = cells[CELL_X1].re, y1 = cells[CELL_Y1].re;
    wide p1 = d1 * x1, p2 = d2 * y1;
    if (!(d1 < 0) && p2 == 0) {
        cells[CELL_FLAG].re = -2;
        return 1U << CELL_FLAG;
    }
    bool swaps = !(__builtin_fabs(p1 * x1) > __builtin_fabs(p2 * y1));
    wide h11 = swaps ? p1 / p2 : 1, h12 = swaps ? 1 : p2 / p1;
    wide h21 = swaps ? -1 : -y1 / x1, h22 = swaps ? x1 / y1 : 1;
    wide determinant = h11 * h22 - h12 * h21;
    bool fails = d1 < 0 || determinant <= 0 || (swaps && d2 < 0);
    cells[CELL_D1].re = fails ? 0 : (swaps ? d2 : d1) / determinant;
    cells[CELL_D2].re = fails ? 0 : (swaps ? d1 : d2) / determinant;
    wide first = rescale(&cells[CELL_D1].re);
    wide second = rescale(&cells[CELL_D2].re);
    cells[CELL_X1].re = fails ? 0 : (swaps ? y1 : x1) * determinant * first;
    cells[CELL_H11].re = fails ? 0 : h11 * first;
    cells[CELL_H12].re = fails ? 0 : h12 * first;
    cells[CELL_H21].re = fails ? 0 : h21 * second;
    cells[CELL_H22].re = fails ? 0 : h22 * second;
    bool is_full = fails || first != 1 || second != 1;
    cells[CELL_FLAG].re = is_full ? -1 : swaps;
    return 1U << CELL_D1 | 1U << CELL_D2 | 1U << CELL_X1 | 1U << CELL_FLAG |
           (is_full || swaps ? 1U << CELL_H11 | 1U << CELL_H22 : 0) |
           (is_full || !swaps ? 1U << CELL_H21 | 1U << CELL_H12 : 0);
}

static inline uint32_t make_rotation(cell cells[], bool is_complex, bool is_modified) {
    if (is_complex) {
        return make_complex_rotation(cells);
    }
    return is_modified ? make_modified_rotation(cells) : make_real_rotation(cells);
}

#endif
