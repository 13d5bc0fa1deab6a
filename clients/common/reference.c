#include "reference.h"

#include "rotations.h"
#include "support.h"

#include <cblas.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BLAS_SIDE = 4, /* a thinner product is summed here */
    /* No library sums a long vector in one chain, so its error grows no faster than with this many terms. */
    LONGEST_CHAIN = 1 << 16,
    /* A solution may come from inverted blocks, and a rotation from quotients that cancel. */
    SOLVE_SLACK = 4,
    ROTATION_SLACK = 32,
    /* A complex term has four products, and a routine may multiply one by a scalar after that has underflowed. */
    UNDERFLOW_SLACK = 8
};

const char *const operand_names[OPERAND_COUNT] = {"A", "B", "C", "D", "x", "y", "result"};

static bool is_transposing(factor x) {
    return x.operation != rocblas_operation_none;
}

/* An element of the matrix that a factor stands for. */
static number entry_of(const reference *self, factor x, int64_t row, int64_t column) {
    const operand_shape *s = &self->definition->shapes[x.operand];
    int64_t i = is_transposing(x) ? column : row;
    int64_t j = is_transposing(x) ? row : column;
    bool conjugates = x.operation == rocblas_operation_conjugate_transpose;
    number value = {i == j, 0};
    if (i - j <= s->below && j - i <= s->above) {
        value = i == j && s->is_unit ? value : self->stored(self->source, x.operand, self->batch, i, j);
    } else if (s->mirror && j - i <= s->below && i - j <= s->above) {
        value = self->stored(self->source, x.operand, self->batch, j, i);
        conjugates ^= s->mirror == HERMITIAN;
    }
    value.im = i == j && s->mirror == HERMITIAN ? 0 : value.im;
    return conjugates ? number_conjugate(value) : value;
}

static number cell(const reference *self, int operand, int64_t row) {
    return self->stored(self->source, operand, self->batch, row, 0);
}

/* The rows and the diagonals, stored or mirrored, of the matrix that a factor stands for. */
static operand_shape outline(const reference *self, factor x, bool is_transposed) {
    const operand_shape *s = &self->definition->shapes[x.operand];
    operand_shape result = {.rows = s->rows, .columns = s->columns, .below = s->below, .above = s->above};
    if (s->mirror) {
        result.below = result.above = s->below + s->above;
    }
    if (is_transposing(x) != is_transposed) {
        result = (operand_shape){.rows = s->columns, .columns = s->rows, .below = result.above, .above = result.below};
    }
    return result;
}

static bool is_periodic(const reference *self, factor x) {
    const operand_shape *s = &self->definition->shapes[x.operand];
    return self->period && x.operand != UNKNOWN && s->below == ALL_DIAGONALS && s->above == ALL_DIAGONALS;
}

/* How many of `count` terms equal this one, if they repeat after `distinct`. */
static long double repeats(int64_t index, int64_t distinct, int64_t count) {
    int64_t times = distinct == count ? 1 : (count - index + distinct - 1) / distinct;
    return (long double)times;
}

static double finite_size(number value) {
    return isfinite(value.re) && isfinite(value.im) ? number_size(value) : 0;
}

static int parts_of(const formula *f) {
    return elements[f->accumulator].parts;
}

/* Where a term of a solve has the unknown that the equation is for, or -1. */
static int64_t own_place(const term *t, int64_t row, int64_t column) {
    if (t->right.operand == UNKNOWN) {
        return row;
    }
    return t->left.operand == UNKNOWN ? column : -1;
}

static pool_place pool_place_of(const reference *self, factor x, int64_t row, int64_t column) {
    return self->pooled(self->source, x.operand, self->batch, is_transposing(x) ? column : row,
                        is_transposing(x) ? row : column);
}

/* Real factors without structure pass through their pools by fixed strides, which is several times as fast as finding
 * each element. The bench spends most of its time on the host here. `count` is at least 2. */
static expectation pooled_product(const reference *self, const term *t, int64_t row, int64_t column, int64_t count) {
    int64_t period = self->period;
    pool_place x = pool_place_of(self, t->left, row, 0);
    pool_place y = pool_place_of(self, t->right, 0, column);
    int64_t x_stride = (pool_place_of(self, t->left, row, 1).index - x.index + period) % period;
    int64_t y_stride = (pool_place_of(self, t->right, 1, column).index - y.index + period) % period;
    long double sum = 0;
    double magnitude = 0;
    for (int64_t l = 0; l < count; l++) {
        double product = x.pool[x.index].re * y.pool[y.index].re;
        sum += product;
        magnitude += fabs(product);
        x.index += x_stride - (x.index + x_stride >= period ? period : 0);
        y.index += y_stride - (y.index + y_stride >= period ? period : 0);
    }
    return (expectation){{(double)sum, 0}, magnitude, .terms = count};
}

/* The product of a term's factors, with the scale if the formula's kind needs it inside. */
static expectation inner_product(const reference *self, const term *t, int64_t row, int64_t column) {
    operand_shape left = outline(self, t->left, true);
    formula_kind kind = self->definition->kind;
    operand_shape right = outline(self, kind == FORMULA_INVERT ? t->left : t->right, false);
    row_range across = shape_rows(&left, row);
    row_range down = shape_rows(&right, column);
    int64_t first = croc_max(across.first, down.first);
    int64_t count = croc_max(croc_min(across.end, down.end) - first, 0);
    bool is_pooled = is_periodic(self, t->left) && is_periodic(self, t->right);
    if (is_pooled && kind == FORMULA_SUM && parts_of(self->definition) == 1 && count > 1 && count <= 2 * self->period) {
        return pooled_product(self, t, row, column, count);
    }
    int64_t distinct = is_pooled ? croc_min(count, self->period) : count;
    int64_t left_out = self->is_literal ? own_place(t, row, column) : -1;
    long double re = kind == FORMULA_MIN_PLUS ? INFINITY : 0;
    long double im = 0;
    double magnitude = 0;
    for (int64_t l = 0; l < distinct; l++) {
        number x = entry_of(self, t->left, row, first + l);
        number y = entry_of(self, t->right, first + l, column);
        long double times = repeats(l, distinct, count);
        if (kind == FORMULA_MIN_PLUS) {
            re = fminl(re, t->scale.re * ((long double)x.re + y.re));
            magnitude = fmax(magnitude, finite_size(x) + finite_size(y));
        } else if (kind == FORMULA_PLUS_MIN) {
            re += times * fmin(t->scale.re * x.re, t->scale.re * y.re);
            magnitude += (double)times * fmax(finite_size(x), finite_size(y));
        } else if (first + l != left_out) {
            number product = number_product(x, y);
            re += times * product.re;
            im += parts_of(self->definition) == 2 ? times * product.im : 0;
            magnitude += (double)times * finite_size(x) * finite_size(y);
        }
    }
    return (expectation){{(double)re, (double)im}, magnitude, .terms = count};
}

static expectation term_value(const reference *self, int index, int64_t row, int64_t column) {
    const formula *f = self->definition;
    const term *t = &f->terms[index];
    bool is_tropical = f->kind == FORMULA_MIN_PLUS || f->kind == FORMULA_PLUS_MIN;
    int64_t depth = is_present(t->right) ? outline(self, t->right, false).rows : 1;
    expectation value = {0};
    if (depth == 0 || number_size(t->scale) == 0) {
        value.exact.re = depth == 0 && f->kind == FORMULA_MIN_PLUS ? INFINITY : 0;
        return value;
    }
    if (!is_present(t->right)) {
        value.exact = entry_of(self, t->left, row, column);
        value.magnitude = finite_size(value.exact);
    } else if (self->products[index]) {
        int64_t place = row + column * f->shapes[t->output].rows;
        const double *product = &self->products[index][place * parts_of(f)];
        value = (expectation){{product[0], parts_of(f) == 2 ? product[1] : 0},
                              self->magnitudes[index] ? self->magnitudes[index][place] : 0,
                              .terms = depth};
    } else {
        value = inner_product(self, t, row, column);
    }
    value.exact = is_tropical && is_present(t->right) ? value.exact : number_product(t->scale, value.exact);
    value.gain = fmax(number_size(t->scale), 1);
    value.reach = value.magnitude * value.gain;
    value.magnitude *= number_size(t->scale);
    return value;
}

static expectation sum_of_terms(const reference *self, int output, int64_t row, int64_t column) {
    const formula *f = self->definition;
    expectation sum = {.exact = {f->kind == FORMULA_MIN_PLUS ? INFINITY : 0, 0}};
    for (int index = 0; index < f->term_count; index++) {
        if (f->terms[index].output == output) {
            expectation value = term_value(self, index, row, column);
            sum.exact.re =
                f->kind == FORMULA_MIN_PLUS ? fmin(sum.exact.re, value.exact.re) : sum.exact.re + value.exact.re;
            sum.exact.im += value.exact.im;
            sum.magnitude += value.magnitude;
            sum.terms += value.terms;
            sum.reach = fmax(fmax(sum.reach, value.reach), sum.magnitude);
            sum.gain = fmax(sum.gain, value.gain);
        }
    }
    bool is_real = parts_of(f) == 1 || (row == column && f->shapes[output].mirror == HERMITIAN);
    sum.exact.im = is_real ? 0 : sum.exact.im;
    return sum;
}

/* An infinite divisor leaves 0. */
static number quotient(number a, number b) {
    if (b.im == 0 || isinf(b.re) || isinf(b.im)) {
        return (number){a.re / (b.re + b.im), a.im / (b.re + b.im)};
    }
    long double re = b.re;
    long double im = b.im;
    long double square = re * re + im * im;
    return (number){(double)((a.re * re + a.im * im) / square), (double)((a.im * re - a.re * im) / square)};
}

/* Corrects what was found, or under a literal reference 0, by the residual over the diagonal. */
static expectation solution(const reference *self, int output, int64_t row, int64_t column) {
    const formula *f = self->definition;
    expectation result = sum_of_terms(self, output, row, column);
    factor square = f->terms[0].right.operand == UNKNOWN ? f->terms[0].left : f->terms[0].right;
    int64_t place = own_place(&f->terms[0], row, column);
    number pivot = entry_of(self, square, place, place);
    if (f->kind == FORMULA_INVERT) {
        row_range triangle = shape_rows(&f->shapes[OPERAND_A], column);
        if (row < triangle.first || row >= triangle.end) {
            return (expectation){0};
        }
        result.exact.re -= row == column;
        double ratio = self->is_literal ? finite_size(quotient(pivot, entry_of(self, square, column, column))) : 1;
        result.magnitude += row == column ? 1 : shape_off_diagonal_scale(&f->shapes[OPERAND_A]) * ratio;
    }
    number excess = quotient(result.exact, pivot);
    number found = self->is_literal ? (number){0, 0} : self->stored(self->source, UNKNOWN, self->batch, row, column);
    result.exact = (number){found.re - excess.re, parts_of(f) == 2 ? found.im - excess.im : 0};
    if (self->is_literal && !isnan(number_size(pivot))) {
        double size = fmax(fabs(pivot.re), fabs(pivot.im));
        result.magnitude /= size;
        result.reach = fmax(result.reach, result.magnitude);
        result.gain = fmax(result.gain / size, 1);
    }
    result.magnitude *= SOLVE_SLACK;
    return result;
}

static expectation reduction(const reference *self) {
    const formula *f = self->definition;
    int64_t count = f->shapes[OPERAND_X].rows;
    int64_t distinct = self->period ? croc_min(count, self->period) : count;
    long double sum = 0;
    double best = 0;
    int64_t winner = 0;
    for (int64_t i = 0; i < distinct; i++) {
        number x = cell(self, OPERAND_X, i);
        long double square = (long double)x.re * x.re + (long double)x.im * x.im;
        sum += repeats(i, distinct, count) * (f->kind == FORMULA_NRM2 ? square : number_size(x));
        double size = element_round(f->accumulator, (number){number_size(x), 0}).re;
        if (i == 0 || (f->kind == FORMULA_IAMAX ? size > best : size < best)) {
            best = size;
            winner = i + 1;
        }
    }
    if (f->kind == FORMULA_IAMAX || f->kind == FORMULA_IAMIN) {
        return (expectation){.exact = {(double)winner, 0}};
    }
    double result = (double)(f->kind == FORMULA_NRM2 ? sqrtl(sum) : sum);
    return (expectation){{result, 0}, result, count, .reach = isfinite(sum) ? result : 0};
}

static expectation modified_rotation(const reference *self, int output, int64_t row) {
    double parameters[ROTM_PARAMETERS];
    for (int i = 0; i < ROTM_PARAMETERS; i++) {
        parameters[i] = cell(self, OPERAND_C, i).re;
    }
    if (parameters[0] == -2) {
        return (expectation){.exact = cell(self, output, row)};
    }
    int line = output == OPERAND_Y;
    double of_x = rotm_coefficient(parameters, line, 0) * cell(self, OPERAND_X, row).re;
    double of_y = rotm_coefficient(parameters, line, 1) * cell(self, OPERAND_Y, row).re;
    double magnitude = finite_size((number){of_x, of_y});
    return (expectation){{of_x + of_y, 0}, magnitude, .reach = magnitude};
}

static expectation new_rotation(const reference *self, int output, int64_t row) {
    number values[OPERAND_COUNT] = {cell(self, OPERAND_A, 0), cell(self, OPERAND_B, 0)};
    if (self->definition->kind == FORMULA_ROTG) {
        rotg_reference(self->definition->accumulator, &values[OPERAND_A], &values[OPERAND_B], &values[OPERAND_C],
                       &values[OPERAND_D]);
    } else {
        double parameters[ROTM_PARAMETERS];
        for (int i = 0; i < ROTM_PARAMETERS; i++) {
            parameters[i] = cell(self, OPERAND_D, i).re;
        }
        values[OPERAND_X] = cell(self, OPERAND_X, 0);
        rotmg_reference(&values[OPERAND_A].re, &values[OPERAND_B].re, &values[OPERAND_X].re,
                        cell(self, OPERAND_Y, 0).re, parameters);
        values[OPERAND_D].re = parameters[row];
    }
    double size = fmax(fabs(values[output].re), fabs(values[output].im));
    return (expectation){values[output], fmin(ROTATION_SLACK * number_size(values[output]), DBL_MAX), .reach = size};
}

expectation reference_expect(const reference *self, int output, int64_t row, int64_t column) {
    switch (self->definition->kind) {
    case FORMULA_SUM:
    case FORMULA_MIN_PLUS:
    case FORMULA_PLUS_MIN:
        return sum_of_terms(self, output, row, column);
    case FORMULA_SOLVE:
    case FORMULA_INVERT:
        return solution(self, output, row, column);
    case FORMULA_ROTM:
        return modified_rotation(self, output, row);
    case FORMULA_ROTG:
    case FORMULA_ROTMG:
        return new_rotation(self, output, row);
    default:
        return reduction(self);
    }
}

/* A factor in doubles with no padding: its values in `parts` parts, or with no parts, their sizes. */
static double *widen(const reference *self, factor x, int parts) {
    operand_shape s = outline(self, x, false);
    size_t width = parts == 2 ? 2 : 1;
    double *values = host_allocate((size_t)(s.rows * s.columns), sizeof(double) * width);
    for (int64_t column = 0; column < s.columns; column++) {
        for (int64_t row = 0; row < s.rows; row++) {
            number value = entry_of(self, x, row, column);
            value.re = parts ? value.re : number_size(value);
            memcpy(&values[(size_t)(row + column * s.rows) * width], &value, sizeof(double) * width);
        }
    }
    return values;
}

static double *multiply(const reference *self, const term *t, int parts) {
    operand_shape left = outline(self, t->left, false);
    int m = (int)left.rows;
    int n = (int)self->definition->shapes[t->output].columns;
    int k = (int)left.columns;
    double *product = host_allocate((size_t)m * (size_t)n, sizeof(double) * (parts == 2 ? 2 : 1));
    double *a = widen(self, t->left, parts);
    double *b = widen(self, t->right, parts);
    if (parts == 2) {
        cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, &(number){1, 0}, a, m, b, k, &(number){0, 0},
                    product, m);
    } else {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, m, b, k, 0, product, m);
    }
    free(a);
    free(b);
    return product;
}

void reference_prepare(reference *self, bool needs_magnitudes) {
    const formula *f = self->definition;
    for (int index = 0; index < f->term_count && !self->is_literal && (f->kind == FORMULA_SUM || formula_solves(f));
         index++) {
        const term *t = &f->terms[index];
        const operand_shape *output = &f->shapes[t->output];
        if (is_present(t->right) && number_size(t->scale) != 0 && f->shapes[t->left.operand].storage == STORAGE_FULL &&
            f->shapes[t->right.operand].storage == STORAGE_FULL && outline(self, t->right, false).rows > 0 &&
            croc_min(output->rows, output->columns) >= LEAST_BLAS_SIDE) {
            self->products[index] = multiply(self, t, parts_of(f));
            self->magnitudes[index] = needs_magnitudes ? multiply(self, t, 0) : NULL;
        }
    }
}

void reference_release(reference *self) {
    for (int index = 0; index < MAX_TERMS; index++) {
        free(self->products[index]);
        free(self->magnitudes[index]);
        self->products[index] = self->magnitudes[index] = NULL;
    }
}

double reference_bound(const formula *f, int output, const expectation *expected) {
    element_type type = f->shapes[output].type;
    int64_t terms = output == OPERAND_RESULT ? croc_min(expected->terms, LONGEST_CHAIN) : expected->terms;
    /* Errors of summation grow as the root of the count on random data. xf32 may truncate A and B to 10 bits. */
    double per_term = (2 * sqrt((double)terms) + 8) * element_roundoff(f->accumulator) + (f->xf32 ? 0x1p-9 : 0);
    double least_normal = ldexp(1, 1 - elements[type].bias);
    double lost = f->may_truncate ? truncation_bound(croc_min(terms, LONGEST_TRUNCATED_RUN), expected->magnitude,
                                                     expected->exact.re)
                                  : 0;
    return per_term * expected->magnitude + lost +
           element_roundoff(type) * fmax(number_size(expected->exact), least_normal);
}

bool formula_solves(const formula *f) {
    return f->kind == FORMULA_SOLVE || f->kind == FORMULA_INVERT;
}

bool formula_is_exact(const formula *f) {
    return !formula_solves(f) && f->kind != FORMULA_NRM2 && f->kind != FORMULA_ROTG && f->kind != FORMULA_ROTMG;
}

void tally_add(tally *self, element_place where, number found, number exact, double bound) {
    double error = found.re == exact.re && found.im == exact.im
                       ? 0
                       : number_size((number){found.re - exact.re, found.im - exact.im});
    self->error_squares += error * error;
    self->exact_squares += number_size(exact) * number_size(exact);
    self->count++;
    uint64_t bits[2];
    memcpy(bits, &found, sizeof bits);
    self->verdict.digest = random_next(&(uint64_t){self->verdict.digest + bits[0] + 3 * bits[1]});
    /* An infinite solution makes its own bound infinite. */
    if (!(error == 0 || (error <= bound && isfinite(error))) && self->wrong++ == 0) {
        append(self->verdict.fault, sizeof self->verdict.fault,
               "%s(%" PRId64 ", %" PRId64 ") of batch %" PRId64 " is %.9g%+.9gi, not %.9g%+.9gi within %.3g",
               operand_names[where.operand], where.row, where.column, where.batch, found.re, found.im, exact.re,
               exact.im, bound);
    }
}

static double least_subnormal(element_type type) {
    return ldexp(1, 1 - elements[type].bias - elements[type].mantissa_bits);
}

void tally_add_extreme(tally *self, const reference *oracle, element_place where, number found) {
    const formula *f = oracle->definition;
    const element_info *type = &elements[f->shapes[where.operand].type];
    const expectation expected = reference_expect(oracle, where.operand, where.row, where.column);
    const number exact = expected.exact;
    if (type->encoding == ENCODING_INTEGER) {
        tally_add(self, where, found, exact, 0);
        return;
    }
    if (expected.reach > ldexp(2 - 0x1p-5, type->bias)) {
        self->verdict.undecided++;
    } else if (isfinite(exact.re) && isfinite(exact.im)) {
        /* Each product may underflow, here as in the library, by half the least subnormal. */
        double losses = (double)(UNDERFLOW_SLACK * (expected.terms + 1));
        double bound = reference_bound(f, where.operand, &expected) +
                       losses * least_subnormal(f->accumulator) * fmin(fmax(expected.gain, 1), DBL_MAX);
        tally_add(self, where, found, exact, bound + least_subnormal(f->shapes[where.operand].type));
    } else if (type->parts == 1 && isinf(exact.re) && f->kind != FORMULA_INVERT
                   ? found.re != exact.re
                   : isfinite(found.re) && isfinite(found.im)) {
        tally_add(self, where, found, exact, 0);
    }
}

trial_verdict tally_verdict(const tally *self) {
    trial_verdict verdict = self->verdict;
    verdict.error = self->error_squares == 0 ? 0 : sqrt(self->error_squares / self->exact_squares);
    if (self->wrong) {
        append(verdict.fault, sizeof verdict.fault, "; %" PRId64 " of %" PRId64 " are wrong", self->wrong, self->count);
    }
    verdict.is_right = !verdict.fault[0];
    return verdict;
}
