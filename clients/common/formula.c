#include "formula.h"

#include "gpu.h"
#include "support.h"
#include "traits.h"

#include <stdio.h>
#include <string.h>

enum { A = OPERAND_A, B = OPERAND_B, C = OPERAND_C, D = OPERAND_D, X = OPERAND_X, Y = OPERAND_Y, R = OPERAND_RESULT };

typedef struct {
    formula *f;
    const blas_problem *p;
    number alpha, beta; /* as their types hold them */
    unsigned traits;
    int variant;
} draft;

static const number one = {1, 0};
static const factor absent = {NO_OPERAND, rocblas_operation_none};

static operand_shape general(int64_t rows, int64_t columns) {
    return (operand_shape){STORAGE_FULL, rows, columns, ALL_DIAGONALS, ALL_DIAGONALS, .mirror = NO_MIRROR};
}

static operand_shape vector(int64_t length) {
    return (operand_shape){STORAGE_VECTOR, length, 1, ALL_DIAGONALS, ALL_DIAGONALS, .mirror = NO_MIRROR};
}

static operand_shape cells(int64_t count) {
    operand_shape result = general(count, 1);
    result.residence = BY_POINTER_MODE;
    return result;
}

/* What is stored if the operation is to give `rows` by `columns`. */
static operand_shape before(rocblas_operation operation, int64_t rows, int64_t columns) {
    return operation == rocblas_operation_none ? general(rows, columns) : general(columns, rows);
}

static operand_shape triangle(const draft *d, int64_t n) {
    operand_shape result = general(n, n);
    int64_t width = d->traits & CROC_BAND_CALL ? d->p->k : ALL_DIAGONALS;
    result.below = d->p->uplo == rocblas_fill_lower ? width : 0;
    result.above = width - result.below;
    if (d->traits & (CROC_BAND_CALL | CROC_PACKED_CALL)) {
        result.storage = d->traits & CROC_BAND_CALL ? STORAGE_BAND : STORAGE_PACKED;
    }
    return result;
}

static operand_shape mirrored(const draft *d, int64_t n) {
    operand_shape result = triangle(d, n);
    result.mirror = d->traits & CROC_HERMITIAN_CALL ? HERMITIAN : SYMMETRIC;
    return result;
}

static operand_shape triangular(const draft *d, int64_t n) {
    operand_shape result = triangle(d, n);
    result.is_triangular = true;
    result.is_unit = d->p->diag == rocblas_diagonal_unit;
    return result;
}

static factor plain(int operand) {
    return (factor){operand, rocblas_operation_none};
}

static factor adjoint(const draft *d, int operand) {
    bool conjugates = d->traits & (CROC_HERMITIAN_CALL | CROC_CONJUGATE_CALL);
    return (factor){operand, conjugates ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose};
}

static number negative(number value) {
    return (number){-value.re, -value.im};
}

static number mirror_image(const draft *d, number value) {
    return d->traits & CROC_HERMITIAN_CALL ? number_conjugate(value) : value;
}

static void add(const draft *d, int output, number scale, factor left, factor right) {
    d->f->terms[d->f->term_count++] = (term){output, scale, left, right};
    d->f->writes |= 1U << output;
}

static void add_scaled(const draft *d, int output, number scale, int operand) {
    add(d, output, scale, plain(operand), absent);
}

/* The square factor stands on the side that the problem says. */
static void add_sided(const draft *d, int output, number scale, factor square, factor other) {
    bool is_left = d->p->side == rocblas_side_left;
    add(d, output, scale, is_left ? square : other, is_left ? other : square);
}

static int64_t side_length(const draft *d) {
    return d->p->side == rocblas_side_left ? d->p->m : d->p->n;
}

/* Level 1. */

static void two_vectors(const draft *d) {
    d->f->shapes[X] = d->f->shapes[Y] = vector(d->p->n);
}

/* A routine of one vector takes it to be empty unless its increment is positive. */
static void one_vector(const draft *d) {
    d->f->shapes[X] = vector(d->p->operands[X].ld > 0 ? d->p->n : 0);
    d->f->reads = 1U << X;
}

static void axpy(const draft *d) {
    two_vectors(d);
    add_scaled(d, Y, d->alpha, X);
    add_scaled(d, Y, one, Y);
}

static void scal(const draft *d) {
    one_vector(d);
    add_scaled(d, X, d->alpha, X);
}

static void copy(const draft *d) {
    two_vectors(d);
    add_scaled(d, Y, one, X);
}

static void swap(const draft *d) {
    copy(d);
    add_scaled(d, X, one, Y);
}

static void rot(const draft *d) {
    two_vectors(d);
    d->f->reads = 1U << X | 1U << Y;
    number cosine = {d->alpha.re, 0};
    add_scaled(d, X, cosine, X);
    add_scaled(d, X, d->beta, Y);
    add_scaled(d, Y, cosine, Y);
    add_scaled(d, Y, negative(number_conjugate(d->beta)), X);
}

static void rotm(const draft *d) {
    two_vectors(d);
    d->f->kind = FORMULA_ROTM;
    d->f->shapes[C] = cells(5);
    d->f->writes = 1U << X | 1U << Y;
    d->f->reads = d->f->writes | 1U << C;
    d->f->needs_device_mode = d->p->form != FORM_PLAIN;
}

static void rotg(const draft *d) {
    d->f->kind = FORMULA_ROTG;
    d->f->shapes[A] = d->f->shapes[B] = d->f->shapes[C] = d->f->shapes[D] = cells(1);
    d->f->reads = 1U << A | 1U << B;
    d->f->writes = d->f->reads | 1U << C | 1U << D;
}

/* Of its five parameters it leaves those that the flag implies. */
static void rotmg(const draft *d) {
    d->f->kind = FORMULA_ROTMG;
    d->f->shapes[A] = d->f->shapes[B] = d->f->shapes[X] = d->f->shapes[Y] = cells(1);
    d->f->shapes[D] = cells(5);
    d->f->writes = 1U << A | 1U << B | 1U << X | 1U << D;
    d->f->reads = d->f->writes | 1U << Y;
}

static void dot(const draft *d) {
    two_vectors(d);
    d->f->shapes[R] = cells(1);
    add(d, R, one, adjoint(d, X), plain(Y));
}

static void reduction(const draft *d) {
    one_vector(d);
    d->f->kind = (formula_kind)d->variant;
    d->f->shapes[R] = cells(1);
    d->f->writes = 1U << R;
}

/* Level 2. */

static void gemv(const draft *d) {
    const blas_problem *p = d->p;
    bool is_plain = p->trans_a == rocblas_operation_none;
    operand_shape *a = &d->f->shapes[A];
    *a = general(p->m, p->n);
    if (d->traits & CROC_BAND_CALL) {
        *a = (operand_shape){STORAGE_BAND, p->m, p->n, p->kl, p->ku, .mirror = NO_MIRROR};
    }
    d->f->shapes[X] = vector(is_plain ? p->n : p->m);
    d->f->shapes[Y] = vector(is_plain ? p->m : p->n);
    add(d, Y, d->alpha, (factor){A, p->trans_a}, plain(X));
    /* An empty A leaves y as it is, whatever beta. */
    add_scaled(d, Y, p->m && p->n ? d->beta : one, Y);
}

static void symv(const draft *d) {
    two_vectors(d);
    d->f->shapes[A] = mirrored(d, d->p->n);
    add(d, Y, d->alpha, plain(A), plain(X));
    add_scaled(d, Y, d->beta, Y);
}

static void trmv(const draft *d) {
    d->f->kind = (formula_kind)d->variant;
    d->f->shapes[A] = triangular(d, d->p->n);
    d->f->shapes[X] = vector(d->p->n);
    bool solves = d->f->kind == FORMULA_SOLVE;
    add(d, X, one, (factor){A, d->p->trans_a}, plain(solves ? UNKNOWN : X));
    add_scaled(d, X, (number){solves ? -1 : 0, 0}, X);
}

static void ger(const draft *d) {
    d->f->shapes[A] = general(d->p->m, d->p->n);
    d->f->shapes[X] = vector(d->p->m);
    d->f->shapes[Y] = vector(d->p->n);
    add(d, A, d->alpha, plain(X), adjoint(d, Y));
    add_scaled(d, A, one, A);
}

/* The variant is the second factor. */
static void syr(const draft *d) {
    d->f->shapes[A] = mirrored(d, d->p->n);
    d->f->shapes[X] = d->f->shapes[d->variant] = vector(d->p->n);
    add(d, A, d->alpha, plain(X), adjoint(d, d->variant));
    add_scaled(d, A, one, A);
}

static void syr2(const draft *d) {
    syr(d);
    add(d, A, mirror_image(d, d->alpha), plain(Y), adjoint(d, X));
}

/* Level 3. */

static void product(const draft *d, int64_t m) {
    const blas_problem *p = d->p;
    d->f->shapes[A] = before(p->trans_a, m, p->k);
    d->f->shapes[B] = before(p->trans_b, p->k, p->n);
    add(d, D, d->alpha, (factor){A, p->trans_a}, (factor){B, p->trans_b});
    add_scaled(d, D, d->beta, C);
}

static void gemm(const draft *d) {
    d->f->shapes[D] = general(d->p->m, d->p->n);
    product(d, d->p->m);
}

static void gemmt(const draft *d) {
    d->f->shapes[D] = triangle(d, d->p->n);
    product(d, d->p->n);
}

static void geam_ex(const draft *d) {
    gemm(d);
    d->f->kind = d->p->geam_operation == rocblas_geam_ex_operation_min_plus ? FORMULA_MIN_PLUS : FORMULA_PLUS_MIN;
}

static void symm(const draft *d) {
    d->f->shapes[A] = mirrored(d, side_length(d));
    d->f->shapes[B] = d->f->shapes[D] = general(d->p->m, d->p->n);
    add_sided(d, D, d->alpha, plain(A), plain(B));
    add_scaled(d, D, d->beta, D);
}

static void add_rank_k(const draft *d, number scale, int first, int second) {
    bool is_plain = d->p->trans_a == rocblas_operation_none;
    add(d, D, scale, is_plain ? plain(first) : adjoint(d, first), is_plain ? adjoint(d, second) : plain(second));
}

/* The variant is the second factor. */
static void syrk(const draft *d) {
    d->f->shapes[A] = d->f->shapes[d->variant] = before(d->p->trans_a, d->p->n, d->p->k);
    d->f->shapes[D] = mirrored(d, d->p->n);
    add_rank_k(d, d->alpha, A, d->variant);
    add_scaled(d, D, d->beta, D);
}

static void syr2k(const draft *d) {
    syrk(d);
    add_rank_k(d, mirror_image(d, d->alpha), B, A);
}

static void trmm(const draft *d) {
    d->f->shapes[A] = triangular(d, side_length(d));
    d->f->shapes[B] = d->f->shapes[D] = general(d->p->m, d->p->n);
    add_sided(d, D, d->alpha, (factor){A, d->p->trans_a}, plain(B));
}

static void trsm(const draft *d) {
    d->f->shapes[A] = triangular(d, side_length(d));
    d->f->shapes[B] = general(d->p->m, d->p->n);
    if (number_size(d->alpha) != 0) {
        d->f->kind = FORMULA_SOLVE;
        add_sided(d, B, one, (factor){A, d->p->trans_a}, plain(UNKNOWN));
    }
    add_scaled(d, B, negative(d->alpha), B);
}

/* All of the inverse is written, its zeros too. */
static void trtri(const draft *d) {
    d->f->kind = FORMULA_INVERT;
    d->f->shapes[A] = triangular(d, d->p->n);
    d->f->shapes[D] = general(d->p->n, d->p->n);
    add(d, D, one, plain(A), plain(UNKNOWN));
}

static void geam(const draft *d) {
    const blas_problem *p = d->p;
    d->f->shapes[A] = before(p->trans_a, p->m, p->n);
    d->f->shapes[B] = before(p->trans_b, p->m, p->n);
    d->f->shapes[D] = general(p->m, p->n);
    d->f->is_in_place &= p->trans_a == rocblas_operation_none;
    add(d, D, d->alpha, (factor){A, p->trans_a}, absent);
    add(d, D, d->beta, (factor){B, p->trans_b}, absent);
}

static void dgmm(const draft *d) {
    d->f->shapes[X] = (operand_shape){STORAGE_VECTOR, side_length(d), side_length(d), 0, 0, .mirror = NO_MIRROR};
    d->f->shapes[A] = d->f->shapes[D] = general(d->p->m, d->p->n);
    add_sided(d, D, one, plain(X), plain(A));
}

/* The variant is the operand on the host. */
static void transfer(const draft *d) {
    if (d->variant >= X) {
        copy(d);
    } else {
        d->f->shapes[A] = d->f->shapes[B] = general(d->p->m, d->p->n);
        add_scaled(d, B, one, A);
    }
    d->f->shapes[d->variant].residence = ON_HOST;
}

typedef struct {
    const char *name; /* of a routine, or of the core of several */
    void (*describe)(const draft *d);
    int variant;
    int aliased;
    const char *types; /* that the entry points with type arguments take, as problem_set_types wants them */
} family;

#define USUAL "f32,f64,c32,c64"
#define USUAL_4 "f32 f32 f32 f32,f64 f64 f64 f64,c32 c32 c32 c32,c64 c64 c64 c64"
#define ANY_SIZE "f32,i8,c64"

static const family families[] = {
    {"axpy", axpy, 0, NO_OPERAND,
     USUAL_4 ",f16 f16 f16 f16,f16 f16 f16 f32,f32 f16 f16 f32,bf16 bf16 bf16 f32,f32 bf16 bf16 f32"},
    {"scal", scal, 0, NO_OPERAND,
     "f32 f32 f32,f64 f64 f64,c32 c32 c32,c64 c64 c64,f32 c32 c32,f64 c64 c64,f16 f16 f16,f16 f16 f32,f32 f16 f32,"
     "bf16 bf16 f32,f32 bf16 f32"},
    {"copy", copy, 0, NO_OPERAND, NULL},
    {"swap", swap, 0, NO_OPERAND, NULL},
    {"rot", rot, 0, NO_OPERAND, USUAL_4 ",c32 c32 f32 c32,c64 c64 f64 c64,f16 f16 f16 f32,bf16 bf16 bf16 f32"},
    {"rotm", rotm, 0, NO_OPERAND, NULL},
    {"rotg", rotg, 0, NO_OPERAND, NULL},
    {"rotmg", rotmg, 0, NO_OPERAND, NULL},
    {"dot", dot, 0, NO_OPERAND, USUAL_4 ",f16 f16 f16 f16,f16 f16 f16 f32,bf16 bf16 bf16 f32,f32 f32 f64 f64"},
    {"asum", reduction, FORMULA_ASUM, NO_OPERAND, NULL},
    {"nrm2", reduction, FORMULA_NRM2, NO_OPERAND,
     "f32 f32 f32,f64 f64 f64,c32 f32 f32,c64 f64 f64,f16 f16 f32,bf16 bf16 f32"},
    {"iamax", reduction, FORMULA_IAMAX, NO_OPERAND, NULL},
    {"iamin", reduction, FORMULA_IAMIN, NO_OPERAND, NULL},

    {"gemv", gemv, 0, NO_OPERAND, NULL},
    {"symv", symv, 0, NO_OPERAND, NULL},
    {"trmv", trmv, FORMULA_SUM, NO_OPERAND, NULL},
    {"trsv", trmv, FORMULA_SOLVE, NO_OPERAND, NULL},
    {"ger", ger, 0, NO_OPERAND, NULL},
    {"syr", syr, X, NO_OPERAND, NULL},
    {"syr2", syr2, Y, NO_OPERAND, NULL},

    {"gemm", gemm, 0, C, NULL},
    {"gemmt", gemmt, 0, C, NULL},
    {"gemm_ex", gemm, 0, C,
     "f32 f32 f32 f32 f32,f64 f64 f64 f64 f64,c32 c32 c32 c32 c32,c64 c64 c64 c64 c64,f16 f16 f16 f16 f16,"
     "f16 f16 f16 f16 f32,f16 f16 f32 f32 f32,bf16 bf16 bf16 bf16 f32,bf16 bf16 f32 f32 f32,i8 i8 i32 i32 i32"},
    {"gemm_ex3", gemm, 0, C, "f8 f8 f32 f32 f32,bf8 f8 f16 f16 f32"},
    {"symm", symm, 0, NO_OPERAND, NULL},
    {"syrk", syrk, A, NO_OPERAND, NULL},
    {"syrk_ex", syrk, A, NO_OPERAND, "f16 f16 f32,f16 f32 f32,bf16 bf16 f32,bf16 f32 f32,f32 f32 f64,f32 f64 f64"},
    {"herk_ex", syrk, A, NO_OPERAND, "c32 c32 c64,c32 c64 c64"},
    {"syrkx", syrk, B, NO_OPERAND, NULL},
    {"syr2k", syr2k, B, NO_OPERAND, NULL},
    {"trmm", trmm, 0, B, NULL},
    {"trsm", trsm, 0, NO_OPERAND, NULL},
    {"trsm_ex", trsm, 0, NO_OPERAND, USUAL},
    {"trtri", trtri, 0, NO_OPERAND, NULL},
    {"geam", geam, 0, A, NULL},
    {"dgmm", dgmm, 0, A, NULL},
    {"geam_ex", geam_ex, 0, C, "f32 f32 f32 f32 f32,f64 f64 f64 f64 f64,f16 f16 f16 f16 f16"},

    {"set_vector", transfer, X, NO_OPERAND, ANY_SIZE},
    {"get_vector", transfer, Y, NO_OPERAND, ANY_SIZE},
    {"set_matrix", transfer, A, NO_OPERAND, ANY_SIZE},
    {"get_matrix", transfer, B, NO_OPERAND, ANY_SIZE},
    {"set_vector_async", transfer, X, NO_OPERAND, ANY_SIZE},
    {"get_vector_async", transfer, Y, NO_OPERAND, ANY_SIZE},
    {"set_matrix_async", transfer, A, NO_OPERAND, ANY_SIZE},
    {"get_matrix_async", transfer, B, NO_OPERAND, ANY_SIZE},
};

static const family *find_family(routine_id routine) {
    const char *const names[] = {routine_at(routine)->name, routine_at(routine)->core};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (const family *each = families; each < families + COUNT_OF(families); each++) {
            if (strcmp(each->name, names[i]) == 0) {
                return each;
            }
        }
    }
    return NULL;
}

static const family *family_of(routine_id routine) {
    const family *found = find_family(routine);
    if (!found) {
        die("clients/common/formula.c does not describe %s", routine_at(routine)->name);
    }
    return found;
}

bool has_formula(routine_id routine) {
    return find_family(routine) != NULL;
}

static void note_reads(formula *f) {
    for (term *each = f->terms; each < f->terms + f->term_count; each++) {
        factor *factors[] = {&each->left, &each->right};
        for (size_t i = 0; i < COUNT_OF(factors) && is_present(*factors[i]); i++) {
            int *operand = &factors[i]->operand;
            *operand = f->is_in_place && *operand == f->aliased ? D : *operand;
            f->reads |= number_size(each->scale) != 0 && shape_extent(&f->shapes[*operand]) ? 1U << *operand : 0;
        }
    }
}

formula formula_of(const blas_problem *problem) {
    const family *kin = family_of(problem->routine);
    const blas_routine *routine = routine_at(problem->routine);
    bool may_be_apart = entry_find(routine->entries, ROLE_POINTER, kin->aliased) != NULL;
    formula f = {.aliased = kin->aliased,
                 .is_in_place = kin->aliased != NO_OPERAND && !(may_be_apart && problem->separate_d),
                 .xf32 = problem->xf32,
                 .may_truncate = problem->routine == GEMM_EX3 && gpu_truncates_fp8_sums()};
    kin->describe(&(draft){&f, problem, element_round(problem_scalar_type(problem, ROLE_ALPHA), problem->alpha),
                           element_round(problem_scalar_type(problem, ROLE_BETA), problem->beta), routine->traits,
                           kin->variant});
    if (f.aliased == C) {
        f.shapes[C] = f.shapes[D];
    }
    for (int operand = OPERAND_COUNT - 1; operand >= 0; operand--) {
        const blas_operand *given = &problem->operands[f.is_in_place && operand == f.aliased ? D : operand];
        operand_shape *each = &f.shapes[operand];
        each->type = given->type;
        each->ld = given->ld;
        each->batches = problem->form == FORM_PLAIN ? 1 : problem->batch_count;
        each->stride = operand == R ? 1 : given->stride;
        f.accumulator = each->storage ? elements[each->type].accumulator : f.accumulator;
        f.shapes[UNKNOWN] = has_bit(f.writes, operand) ? *each : f.shapes[UNKNOWN];
    }
    if (entry_find(routine->entries, ROLE_COMPUTE_TYPE, NO_OPERAND) &&
        elements[problem->compute].mantissa_bits > elements[f.accumulator].mantissa_bits) {
        f.accumulator = problem->compute;
    }
    note_reads(&f);
    return f;
}

bool formula_owns(const formula *self, int operand) {
    return self->shapes[operand].storage != STORAGE_NONE && !(self->is_in_place && operand == self->aliased);
}

void problem_alias_input(blas_problem *problem) {
    formula f = formula_of(problem);
    if (f.is_in_place) {
        problem->operands[f.aliased] = problem->operands[D];
    }
}

bool problem_in_types(const blas_entry *entry, int index, blas_problem *problem) {
    *problem = problem_of(entry);
    if (strcmp(entry->precision, "-") != 0) {
        return index == 0;
    }
    const char *text = family_of(entry->routine)->types;
    for (; index > 0 && text; index--) {
        text = strchr(text + 1, ',');
    }
    if (!text) {
        return false;
    }
    element_type types[MAX_ENTRY_ARGUMENTS];
    int count = 0;
    for (text += *text == ','; *text && *text != ','; text += *text == ' ') {
        char word[8];
        text += snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " ,"), text);
        types[count++] = element_named(word);
    }
    problem_set_types(problem, entry, types, count);
    return true;
}
