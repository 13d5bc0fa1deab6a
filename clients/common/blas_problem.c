#include "blas_problem.h"

#include "support.h"
#include "traits.h"

#include <inttypes.h>

blas_problem problem_of(const blas_entry *entry) {
    blas_problem p = {.routine = entry->routine,
                      .form = entry->form,
                      .is_64 = entry->is_64,
                      .real_scalar = entry->real_scalar,
                      .side = rocblas_side_left,
                      .uplo = rocblas_fill_upper,
                      .diag = rocblas_diagonal_non_unit,
                      .trans_a = rocblas_operation_none,
                      .trans_b = rocblas_operation_none,
                      .batch_count = 1,
                      .alpha = {1, 0},
                      .compute = F32,
                      .composite_compute = rocblas_compute_type_f32};
    for (const entry_argument *each = entry->arguments + entry->count; each-- > entry->arguments;) {
        if (each->role == ROLE_POINTER && each->type != NO_TYPE) {
            p.operands[each->operand].type = each->type;
            p.compute = each->type;
        }
    }
    const entry_argument *alpha = entry_find(entry, ROLE_ALPHA, NO_OPERAND);
    p.compute = alpha && alpha->type != NO_TYPE ? alpha->type : p.compute;
    return p;
}

void problem_set_types(blas_problem *problem, const blas_entry *entry, const element_type types[], int count) {
    problem->compute = types[count - 1];
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        problem->operands[operand].type = problem->compute;
    }
    const element_type *next = types;
    for (int i = 0; i < entry->count && next < types + count; i++) {
        if (entry->arguments[i].role == ROLE_TYPE) {
            problem->operands[entry->arguments[i].operand].type = *next++;
        } else if (entry->arguments[i].role == ROLE_SCALAR_TYPE) {
            problem->scalar_type = *next++;
        }
    }
}

static bool serves(const blas_entry *entry, const blas_problem *p) {
    bool is_it = entry->form == p->form && entry->is_64 == p->is_64 && entry->real_scalar == p->real_scalar;
    for (const entry_argument *each = entry->arguments; is_it && each < entry->arguments + entry->count; each++) {
        is_it = each->role != ROLE_POINTER || each->type == NO_TYPE || each->type == p->operands[each->operand].type;
    }
    return is_it;
}

const blas_entry *problem_entry(const blas_problem *problem) {
    const blas_routine *routine = routine_at(problem->routine);
    for (const blas_entry *entry = routine->entries; entry < routine->entries + routine->count; entry++) {
        if (serves(entry, problem)) {
            return entry;
        }
    }
    return NULL;
}

element_type problem_scalar_type(const blas_problem *problem, argument_role role) {
    const blas_entry *entry = problem_entry(problem);
    const entry_argument *scalar = entry ? entry_find(entry, role, NO_OPERAND) : NULL;
    if (scalar && scalar->type != NO_TYPE) {
        return scalar->type;
    }
    if (routine_at(problem->routine)->traits & CROC_HERMITIAN_CALL) {
        return problem->compute == C64 ? F64 : F32;
    }
    return scalar && entry_find(entry, ROLE_SCALAR_TYPE, NO_OPERAND) ? problem->scalar_type : problem->compute;
}

scalar_bits problem_scalar_bits(const blas_problem *problem) {
    scalar_bits bits = {{0, 0}, {0, 0}};
    element_write(problem_scalar_type(problem, ROLE_ALPHA), &bits.alpha, problem->alpha);
    element_write(problem_scalar_type(problem, ROLE_BETA), &bits.beta, problem->beta);
    return bits;
}

static int operand_of(const entry_argument *given) {
    return given->operand == NO_OPERAND ? OPERAND_A : given->operand;
}

static int64_t value_of(const entry_argument *given, void *handle, const blas_problem *p, const blas_pointers *at) {
    int operand = operand_of(given);
    const int64_t values[] = {
        [ROLE_HANDLE] = (intptr_t)handle,
        [ROLE_UPLO] = p->uplo,
        [ROLE_SIDE] = p->side,
        [ROLE_DIAG] = p->diag,
        [ROLE_OPERATION] = operand == OPERAND_A ? p->trans_a : p->trans_b,
        [ROLE_M] = p->m,
        [ROLE_N] = p->n,
        [ROLE_K] = p->k,
        [ROLE_KL] = p->kl,
        [ROLE_KU] = p->ku,
        [ROLE_BATCH_COUNT] = p->batch_count,
        [ROLE_ELEMENT_BYTES] = (int64_t)elements[p->compute].bytes,
        [ROLE_ALPHA] = (intptr_t)at->alpha,
        [ROLE_BETA] = (intptr_t)at->beta,
        [ROLE_POINTER] = (intptr_t)at->operands[operand],
        [ROLE_LD_OR_INC] = p->operands[operand].ld,
        [ROLE_STRIDE] = p->operands[operand].stride,
        [ROLE_TYPE] = elements[p->operands[operand].type].datatype,
        [ROLE_SCALAR_TYPE] = elements[p->scalar_type].datatype,
        [ROLE_COMPUTE_TYPE] = elements[p->compute].datatype,
        [ROLE_COMPOSITE_TYPE] = p->composite_compute,
        [ROLE_GEAM_OPERATION] = p->geam_operation,
        [ROLE_ALGO] = p->algo,
        [ROLE_SOLUTION_INDEX] = p->solution_index,
        [ROLE_FLAGS] = p->flags,
    };
    return values[given->role];
}

void problem_arguments(const blas_entry *entry, void *handle, const blas_problem *problem,
                       const blas_pointers *pointers, int64_t values[MAX_ENTRY_ARGUMENTS]) {
    for (int i = 0; i < entry->count; i++) {
        values[i] = value_of(&entry->arguments[i], handle, problem, pointers);
    }
}

rocblas_status blas_call(rocblas_handle handle, const blas_problem *problem, const blas_pointers *pointers) {
    const blas_entry *entry = problem_entry(problem);
    if (!entry || !entry->function) {
        return rocblas_status_not_implemented;
    }
    int64_t values[MAX_ENTRY_ARGUMENTS];
    problem_arguments(entry, handle, problem, pointers, values);
    return (rocblas_status)entry_invoke(entry, entry->function, values);
}

char option_letter(int64_t option) {
    static const char letters[] = {[rocblas_operation_none] = 'N',
                                   [rocblas_operation_transpose] = 'T',
                                   [rocblas_operation_conjugate_transpose] = 'C',
                                   [rocblas_fill_upper] = 'U',
                                   [rocblas_fill_lower] = 'L',
                                   [rocblas_diagonal_non_unit] = 'N',
                                   [rocblas_diagonal_unit] = 'U',
                                   [rocblas_side_left] = 'L',
                                   [rocblas_side_right] = 'R'};
    return (char)(option > 0 && option < (int64_t)sizeof letters && letters[option] ? letters[option] : '?');
}

static void describe_argument(problem_text *out, const entry_argument *given, const blas_problem *p) {
    int64_t value = value_of(given, NULL, p, &(blas_pointers){0});
    argument_role role = given->role;
    if (role >= ROLE_UPLO && role <= ROLE_OPERATION) {
        append(out->text, sizeof out->text, " %s=%c", given->name, option_letter(value));
    } else if (role == ROLE_ALPHA || role == ROLE_BETA) {
        number scalar = element_round(problem_scalar_type(p, role), role == ROLE_ALPHA ? p->alpha : p->beta);
        append(out->text, sizeof out->text, " %s=%g%+gi", given->name, scalar.re, scalar.im);
    } else if (role >= ROLE_TYPE && role <= ROLE_COMPUTE_TYPE) {
        element_type type = role == ROLE_COMPUTE_TYPE ? p->compute : p->scalar_type;
        type = role == ROLE_TYPE ? p->operands[operand_of(given)].type : type;
        append(out->text, sizeof out->text, " %s=%s", given->name, elements[type].name);
    } else if (role > ROLE_HANDLE && role != ROLE_POINTER && (role < ROLE_ALGO || value)) {
        append(out->text, sizeof out->text, " %s=%" PRId64, given->name, value);
    }
}

problem_text problem_describe(const blas_problem *problem) {
    problem_text result = {""};
    const blas_entry *entry = problem_entry(problem);
    append(result.text, sizeof result.text, "%s", entry ? entry->name : routine_at(problem->routine)->name);
    for (int i = 0; entry && i < entry->count; i++) {
        describe_argument(&result, &entry->arguments[i], problem);
    }
    append(result.text, sizeof result.text, "%s%s", problem->xf32 ? " xf32" : "",
           problem->separate_d ? " out of place" : "");
    return result;
}
