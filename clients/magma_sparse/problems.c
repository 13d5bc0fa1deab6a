#include "problems.h"

#include "support.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { NEIGHBOURS = 27, CENTRE = NEIGHBOURS / 2 };

static number get(element_type type, const void *values, int64_t index) {
    return element_read(type, (const char *)values + (size_t)index * elements[type].bytes);
}

static void put(element_type type, void *values, int64_t index, number value) {
    element_write(type, (char *)values + (size_t)index * elements[type].bytes, value);
}

static host_csr csr_allocate(element_type type, int32_t rows, int32_t columns, int64_t entries) {
    if (entries >= INT32_MAX) {
        die("a matrix of %lld entries is too large", (long long)entries);
    }
    return (host_csr){type,
                      rows,
                      columns,
                      host_allocate((size_t)rows + 1, sizeof(int32_t)),
                      host_allocate((size_t)entries + 1, sizeof(int32_t)),
                      host_allocate((size_t)entries + 1, elements[type].bytes)};
}

void csr_free(host_csr *a) {
    free(a->starts);
    free(a->indices);
    free(a->values);
}

static int step_of(int neighbour, int axis) {
    return (axis == 0 ? neighbour : axis == 1 ? neighbour / 3 : neighbour / 9) % 3 - 1;
}

static bool is_coupled(const grid *shape, int neighbour) {
    int distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        distance += abs(step_of(neighbour, axis));
        if (step_of(neighbour, axis) && shape->extents[axis] == 1) {
            return false;
        }
    }
    return shape->has_corners || distance <= 1;
}

/* The neighbour's number, or -1 beyond the grid. */
static int32_t neighbour_of(const grid *shape, int32_t point, int neighbour) {
    int32_t found = point;
    for (int32_t axis = 0, stride = 1; axis < 3; stride *= shape->extents[axis++]) {
        int32_t place = point / stride % shape->extents[axis] + step_of(neighbour, axis);
        if (place < 0 || place >= shape->extents[axis]) {
            return -1;
        }
        found += step_of(neighbour, axis) * stride;
    }
    return found;
}

host_csr csr_of_grid(element_type type, grid shape) {
    int coupled[NEIGHBOURS];
    int count = 0;
    for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
        coupled[count] = neighbour;
        count += is_coupled(&shape, neighbour);
    }
    int32_t rows = shape.extents[0] * shape.extents[1] * shape.extents[2];
    host_csr a = csr_allocate(type, rows, rows, (int64_t)rows * count);
    for (int32_t row = 0, entry = 0; row < rows; a.starts[++row] = entry) {
        for (const int *neighbour = coupled; neighbour < coupled + count; neighbour++) {
            int32_t column = neighbour_of(&shape, row, *neighbour);
            if (column < 0) {
                continue;
            }
            double side = column > row ? 1 : -1;
            double size = side * shape.convection - 1;
            double phase = elements[type].parts == 2 ? side * (0.3 + 0.01 * (double)(((int64_t)row + column) % 7)) : 0;
            a.indices[entry] = column;
            put(type, a.values, entry++,
                *neighbour == CENTRE ? (number){count - 1, 0} : (number){size * cos(phase), size * sin(phase)});
        }
    }
    return a;
}

static double uniform(uint64_t *state) {
    return (double)(random_next(state) >> 11) * 0x1p-53;
}

static int compare_columns(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

host_csr csr_of_lengths(element_type type, int32_t rows, int32_t columns, const int32_t lengths[], bool is_skewed) {
    int64_t entries = 0;
    for (int32_t row = 0; row < rows; row++) {
        entries += lengths[row];
    }
    host_csr a = csr_allocate(type, rows, columns, entries);
    uint64_t state = 1;
    for (int32_t row = 0; row < rows; row++) {
        int32_t *own = a.indices + a.starts[row];
        int32_t length = lengths[row];
        a.starts[row + 1] = a.starts[row] + length;
        /* Sorted draws from fewer columns, each moved on by its rank, are distinct if the row has room for that. */
        int32_t spread = length <= columns;
        for (int32_t i = 0; i < length; i++) {
            double draw = uniform(&state);
            own[i] = (int32_t)((is_skewed ? draw * draw * draw : draw) * (columns - spread * (length - 1)));
        }
        qsort(own, (size_t)length, sizeof *own, compare_columns);
        for (int32_t i = 0; i < length; i++) {
            own[i] += spread * i;
        }
    }
    fill_with_integers(type, a.values, entries, 2);
    return a;
}

host_csr csr_of_power_law(element_type type, int32_t rows, double mean_length, bool is_skewed) {
    const double exponent = 1.25;
    int32_t *lengths = host_allocate((size_t)rows + 1, sizeof *lengths);
    uint64_t state = 3;
    for (int32_t row = 0; row < rows; row++) {
        double length = mean_length * (exponent - 1) / exponent * pow(1 - uniform(&state), -1 / exponent);
        lengths[row] = random_next(&state) % 8 ? (int32_t)fmin(ceil(length), rows) : 0;
    }
    host_csr a = csr_of_lengths(type, rows, rows, lengths, is_skewed);
    free(lengths);
    return a;
}

void fill_with_integers(element_type type, void *values, int64_t count, uint64_t seed) {
    static const double choices[] = {-2, -1, 1, 2};
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = random_next(&seed);
        put(type, values, i, (number){choices[bits % 4], elements[type].parts == 2 ? choices[bits / 4 % 4] : 0});
    }
}

/* A sum with no rounding error: parts that rise in size and share no bit. There is room for one at every bit. */
typedef struct {
    int count;
    long double wild; /* the terms that are not finite */
    long double parts[5 * DBL_MAX_EXP];
} expansion;

static void add_exactly(expansion *total, long double term) {
    int kept = 0;
    for (int i = 0; i < total->count; i++) {
        long double sum = term + total->parts[i];
        long double taken = sum - term;
        long double error = (term - (sum - taken)) + (total->parts[i] - taken);
        if (error != 0) {
            total->parts[kept++] = error;
        }
        term = sum;
    }
    if (term != 0) {
        total->parts[kept++] = term;
    }
    total->count = kept;
}

/* The first 27 of a double's bits. */
static long double upper_half(long double value) {
    long double spread = value * (ldexpl(1, LDBL_MANT_DIG - 27) + 1);
    return spread - (spread - value);
}

/* Dekker's product gives the rounding error, and fmal would be many times slower. */
static void add_product(expansion *total, long double left, long double right) {
    long double product = left * right;
    if (!isfinite(product)) {
        total->wild += product;
    } else if (product != 0) {
        const long double lefts[] = {upper_half(left), left - upper_half(left)};
        const long double rights[] = {upper_half(right), right - upper_half(right)};
        long double error =
            lefts[0] * rights[0] - product + lefts[0] * rights[1] + lefts[1] * rights[0] + lefts[1] * rights[1];
        add_exactly(total, product);
        if (error != 0) {
            add_exactly(total, error);
        }
    }
}

static long double part_of_residual(const host_csr *a, int32_t row, number wanted, const void *x, bool is_imaginary) {
    expansion total;
    total.count = 0;
    total.wild = 0;
    add_product(&total, is_imaginary ? wanted.im : wanted.re, 1);
    for (int32_t entry = a->starts[row]; x && entry < a->starts[row + 1]; entry++) {
        const number left = get(a->type, a->values, entry);
        const number right = get(a->type, x, a->indices[entry]);
        add_product(&total, -left.re, is_imaginary ? right.im : right.re);
        if (elements[a->type].parts == 2) {
            add_product(&total, left.im, is_imaginary ? -right.re : right.im);
        }
    }
    long double rounded = total.wild;
    while (total.count > 0) {
        rounded += total.parts[--total.count];
    }
    return rounded;
}

static row_sum sum_row(const host_csr *a, int32_t row, const void *x) {
    row_sum total = {0};
    for (int32_t entry = a->starts[row]; x && entry < a->starts[row + 1]; entry++) {
        const number left = get(a->type, a->values, entry);
        const number right = get(a->type, x, a->indices[entry]);
        total.re += (long double)left.re * right.re - (long double)left.im * right.im;
        total.im += (long double)left.re * right.im + (long double)left.im * right.re;
        total.size += (fabsl(left.re) + fabsl(left.im)) * (fabsl(right.re) + fabsl(right.im));
    }
    return total;
}

row_sum csr_row_residual(const host_csr *a, int32_t row, const void *b, const void *x) {
    const number wanted = b ? get(a->type, b, row) : (number){0, 0};
    return (row_sum){part_of_residual(a, row, wanted, x, false),
                     elements[a->type].parts == 2 ? part_of_residual(a, row, wanted, x, true) : 0,
                     sum_row(a, row, x).size + fabsl(wanted.re) + fabsl(wanted.im)};
}

long double csr_residual(const host_csr *a, const void *b, const void *x) {
    long double squares = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        const row_sum rest = csr_row_residual(a, row, b, x);
        squares += rest.re * rest.re + rest.im * rest.im;
    }
    return sqrtl(squares);
}

void csr_multiply(const host_csr *a, number alpha, const void *x, number beta, void *y) {
    for (int32_t row = 0; row < a->rows; row++) {
        const row_sum total = sum_row(a, row, x);
        const number product = number_product(alpha, (number){(double)total.re, (double)total.im});
        const number kept = number_size(beta) == 0 ? beta : number_product(beta, get(a->type, y, row));
        put(a->type, y, row, (number){product.re + kept.re, product.im + kept.im});
    }
}

void scale_values(element_type type, void *values, int64_t count, int exponent) {
    for (int64_t i = 0; i < count; i++) {
        const number value = get(type, values, i);
        put(type, values, i, (number){ldexp(value.re, exponent), ldexp(value.im, exponent)});
    }
}

int64_t first_difference(element_type type, const void *left, const void *right, int64_t count) {
    if (count == 0 || memcmp(left, right, (size_t)count * elements[type].bytes) == 0) {
        return -1;
    }
    for (int64_t i = 0; i < count; i++) {
        const number a = get(type, left, i);
        const number b = get(type, right, i);
        if ((a.re != b.re || a.im != b.im) && !(isnan(number_size(a)) && isnan(number_size(b)))) {
            return i;
        }
    }
    return -1;
}
