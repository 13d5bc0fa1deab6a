// Problems for any routine of the API table, made from its formula alone.
#ifndef TESTS_ROUTINES_H
#define TESTS_ROUTINES_H

#include "harness.h"

#include <algorithm>

// Those that have a formula, and of them those that pass `keeps`.
std::vector<routine_id> routines_that(bool (*keeps)(routine_id));
bool is_any(routine_id routine);
bool takes_a_handle(routine_id routine);
bool takes_batches(routine_id routine);
std::string routine_name(const testing::TestParamInfo<routine_id> &info);

// Each entry point of a routine, in each combination of types, with no extents.
std::vector<blas_problem> variants_of(rocblas_handle handle, routine_id routine);

// A variant by its entry point's name, after "rocblas_".
Problem problem_named(const char *name, Shape shape);

bool has_argument(const blas_problem &problem, argument_role role, int operand = NO_OPERAND);
element_type precision_of(const blas_problem &problem);

// 1 for vectors alone, 3 for a product of matrices, and 2 for all else.
int level_of(routine_id routine);

// The problem with each combination of the options that it takes, and in and out of place.
std::vector<blas_problem> every_option(const blas_problem &problem);

// With random options, increments, padding, scalars, data and pointer mode.
Problem vary_any(Random &random, const blas_problem &variant, Shape shape);

template <typename Base> class OfRoutine : public Base, public testing::WithParamInterface<routine_id> {
  protected:
    void SetUp() override {
        Base::SetUp();
        variants = this->handle ? variants_of(this->handle, GetParam()) : variants;
    }

    // The variants in one form and integer width: one for each combination of types.
    std::vector<blas_problem> precisions() const {
        std::vector<blas_problem> chosen;
        const batch_form form = takes_batches(GetParam()) ? FORM_STRIDED : FORM_PLAIN;
        std::copy_if(variants.begin(), variants.end(), std::back_inserter(chosen),
                     [&](const blas_problem &p) { return p.form == form && !p.is_64; });
        return chosen;
    }

    Problem varied(const blas_problem &variant, Shape shape) {
        return vary_any(random, variant, shape);
    }

    Problem varied(Shape shape) {
        return varied(random.among(variants), shape);
    }

    // The extents for this routine's level.
    Shape by_level(Shape first, Shape second, Shape third) const {
        return level == 1 ? first : (level == 2 ? second : third);
    }

    const int level = level_of(GetParam());
    std::vector<blas_problem> variants;
    Random random;
};

#endif
