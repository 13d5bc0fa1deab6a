#include "routines.h"

extern "C" {
#include "traits.h"
}

#include <cstring>

std::vector<routine_id> routines_that(bool (*keeps)(routine_id)) {
    std::vector<routine_id> chosen;
    for (routine_id routine = 0; routine < routine_count(); routine++) {
        if (has_formula(routine) && keeps(routine)) {
            chosen.push_back(routine);
        }
    }
    return chosen;
}

bool is_any(routine_id) {
    return true;
}

bool takes_a_handle(routine_id routine) {
    return entry_find(routine_at(routine)->entries, ROLE_HANDLE, NO_OPERAND) != nullptr;
}

bool takes_batches(routine_id routine) {
    const blas_routine &all = *routine_at(routine);
    return all.entries[all.count - 1].form != FORM_PLAIN;
}

std::string routine_name(const testing::TestParamInfo<routine_id> &info) {
    return routine_at(info.param)->name;
}

std::vector<blas_problem> variants_of(rocblas_handle handle, routine_id routine) {
    std::vector<blas_problem> variants;
    const blas_routine &all = *routine_at(routine);
    for (int entry = 0; entry < all.count; entry++) {
        blas_problem p;
        for (int index = 0; problem_in_types(&all.entries[entry], index, &p); index++) {
            for (blas_operand &x : p.operands) {
                x.type = routine == GEMM_EX3 ? element_on_device(handle, x.type) : x.type;
            }
            variants.push_back(p);
        }
    }
    return variants;
}

Problem problem_named(const char *name, Shape shape) {
    for (routine_id routine = 0; routine < routine_count(); routine++) {
        const blas_routine &all = *routine_at(routine);
        for (int entry = 0; entry < all.count; entry++) {
            if (strcmp(all.entries[entry].name, name) == 0) {
                return {problem_of(&all.entries[entry]), shape};
            }
        }
    }
    throw std::invalid_argument(name);
}

bool has_argument(const blas_problem &problem, argument_role role, int operand) {
    return entry_find(problem_entry(&problem), role, operand) != nullptr;
}

element_type precision_of(const blas_problem &problem) {
    return problem.operands[entry_first_operand(problem_entry(&problem))->operand].type;
}

int level_of(routine_id routine) {
    const blas_problem p = problem_of(routine_at(routine)->entries);
    const formula f = formula_of(&p);
    const auto is_matrix = [&](int operand) {
        const operand_shape &s = f.shapes[operand];
        return s.storage != STORAGE_NONE && s.storage != STORAGE_VECTOR && s.residence != BY_POINTER_MODE;
    };
    const std::vector<term> terms(f.terms, f.terms + f.term_count);
    const bool multiplies = std::any_of(terms.begin(), terms.end(), [&](const term &t) {
        return is_present(t.right) && is_matrix(t.left.operand) && is_matrix(t.right.operand);
    });
    return multiplies ? 3 : 1 + is_matrix(OPERAND_A);
}

// A rank-k update takes only the transpose that keeps its kind of symmetry, and geam_ex no conjugate.
static std::vector<rocblas_operation> operations_of(const blas_problem &p) {
    const formula f = formula_of(&p);
    const mirror_kind mirror = f.shapes[OPERAND_D].mirror;
    if (mirror == HERMITIAN) {
        return {op_n, op_c};
    }
    if ((mirror == SYMMETRIC && elements[f.accumulator].parts == 2) || has_argument(p, ROLE_GEAM_OPERATION)) {
        return {op_n, op_t};
    }
    return {op_n, op_t, op_c};
}

template <typename T>
static void multiply(std::vector<blas_problem> &all, bool applies, T blas_problem::*option,
                     const std::vector<T> &choices) {
    const size_t count = all.size();
    for (size_t i = 0; applies && i < count * (choices.size() - 1); i++) {
        all.push_back(all[i % count]);
    }
    for (size_t i = 0; applies && i < all.size(); i++) {
        all[i].*option = choices[i / count];
    }
}

std::vector<blas_problem> every_option(const blas_problem &p) {
    std::vector<blas_problem> all = {p};
    multiply(all, has_argument(p, ROLE_SIDE), &blas_problem::side, {rocblas_side_left, rocblas_side_right});
    multiply(all, has_argument(p, ROLE_UPLO), &blas_problem::uplo, {rocblas_fill_upper, rocblas_fill_lower});
    multiply(all, has_argument(p, ROLE_DIAG), &blas_problem::diag, {rocblas_diagonal_non_unit, rocblas_diagonal_unit});
    multiply(all, has_argument(p, ROLE_OPERATION, OPERAND_A), &blas_problem::trans_a, operations_of(p));
    multiply(all, has_argument(p, ROLE_OPERATION, OPERAND_B), &blas_problem::trans_b, operations_of(p));
    multiply(all, has_argument(p, ROLE_GEAM_OPERATION), &blas_problem::geam_operation,
             {rocblas_geam_ex_operation_min_plus, rocblas_geam_ex_operation_plus_min});
    multiply(all, has_argument(p, ROLE_POINTER, formula_of(&p).aliased), &blas_problem::separate_d, {false, true});
    return all;
}

Problem vary_any(Random &random, const blas_problem &variant, Shape shape) {
    Problem problem(random.among(every_option(variant)), shape);
    const auto paddings = {tight, aligned, unaligned};
    const Padding inputs = random.pick(paddings);
    problem.padding(inputs, random.pick(paddings));
    problem.batch(variant.form, random.between(1, 3));
    const number alpha = random.pick({one, two, minus_three});
    problem.scalars(alpha, random.pick({zero, one, two, minus_three}));
    problem.real_data(random.coin());
    problem.device_scalars(random.coin());
    // Only a routine of two vectors, or of a matrix and a vector, runs backwards.
    const bool may_reverse = takes_a_handle(variant.routine) && (has_argument(variant, ROLE_LD_OR_INC, OPERAND_Y) ||
                                                                 has_argument(variant, ROLE_POINTER, OPERAND_A));
    const auto increment = [&] { return random.pick<int64_t>({1, 1, 2, may_reverse ? -1 : 1, may_reverse ? -3 : 3}); };
    const int64_t x = increment();
    return problem.increments(x, increment());
}
