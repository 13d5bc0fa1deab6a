// Bad arguments to every entry point that takes a handle. The statuses and their order are those of rocBLAS 6's source.
#include "routines.h"

#include <cstring>

namespace {

// A valid call, of which a test changes some arguments.
class Call {
  public:
    Call(rocblas_handle handle, const blas_problem &problem, const trial *run) : entry_(problem_entry(&problem)) {
        const blas_pointers pointers = trial_pointers(run);
        problem_arguments(entry_, handle, &problem, &pointers, values_);
    }

    Call with(const entry_argument &argument, int64_t value) const {
        Call changed = *this;
        changed.values_[&argument - entry_->arguments] = value;
        return changed;
    }

    Call with_each(argument_role role, int64_t value) const {
        Call changed = *this;
        for (int i = 0; i < entry_->count; i++) {
            changed.values_[i] = entry_->arguments[i].role == role ? value : values_[i];
        }
        return changed;
    }

    rocblas_status status() const {
        Call copy = *this;
        return static_cast<rocblas_status>(entry_invoke(entry_, entry_->function, copy.values_));
    }

  private:
    const blas_entry *entry_;
    int64_t values_[MAX_ENTRY_ARGUMENTS] = {};
};

class Arguments : public OfRoutine<DeviceTest> {
  protected:
    // Each fault comes with one that is looked for later.
    void spoil(const Call &call, const formula &f, const entry_argument &argument) const {
        const Call nulls = call.with_each(ROLE_POINTER, 0);
        const operand_shape &s = f.shapes[std::max(argument.operand, 0)];
        const auto expect = [&](const Call &bad, rocblas_status status) {
            EXPECT_STREQ(rocblas_status_to_string(bad.status()), rocblas_status_to_string(status)) << argument.name;
        };
        const argument_role role = argument.role;
        if (role == ROLE_HANDLE) {
            expect(nulls.with(argument, 0), rocblas_status_invalid_handle);
        } else if (role >= ROLE_UPLO && role <= ROLE_OPERATION) {
            expect(call.with(argument, 999).with_each(ROLE_N, -1), rocblas_status_invalid_value);
            if (role == ROLE_UPLO || role == ROLE_SIDE) {
                const int both = role == ROLE_UPLO ? int{rocblas_fill_full} : int{rocblas_side_both};
                expect(call.with(argument, both), rocblas_status_invalid_value);
            }
        } else if (role >= ROLE_M && role <= ROLE_BATCH_COUNT && level > 1) {
            expect(call.with(argument, -1).with_each(ROLE_ALPHA, 0), rocblas_status_invalid_size);
        } else if (role == ROLE_LD_OR_INC && (s.storage == STORAGE_FULL || s.storage == STORAGE_BAND)) {
            expect(call.with(argument, shape_runs(&s).length - 1).with_each(ROLE_ALPHA, 0),
                   rocblas_status_invalid_size);
        } else if (role == ROLE_LD_OR_INC && level == 2 && s.columns == 1) {
            expect(nulls.with(argument, 0), rocblas_status_invalid_size);
        } else if (role == ROLE_ALPHA || role == ROLE_BETA || (role == ROLE_POINTER && s.storage != STORAGE_NONE)) {
            expect(call.with(argument, 0), rocblas_status_invalid_pointer);
        } else if (role >= ROLE_TYPE && role <= ROLE_COMPUTE_TYPE) {
            expect(call.with(argument, rocblas_datatype_invalid), rocblas_status_not_implemented);
        }
    }
};

INSTANTIATE_TEST_SUITE_P(, Arguments, testing::ValuesIn(routines_that(takes_a_handle)), routine_name);

TEST_P(Arguments, EachFaultHasItsStatusAndWritesNothing) {
    for (const blas_problem &variant : variants) {
        Problem problem(random.among(every_option(variant)), {7, 5, 3});
        const trial_spec spec = problem.scalars(two, minus_three).batch(variant.form, 2).separate_d().spec();
        SCOPED_TRACE(problem_describe(&spec.problem).text);
        const formula f = formula_of(&spec.problem);
        const Trial run = make_trial(spec);
        rocblas_set_pointer_mode(handle, f.needs_device_mode ? rocblas_pointer_mode_device : rocblas_pointer_mode_host);
        const Call call(handle, spec.problem, run.get());
        const blas_entry &entry = *problem_entry(&spec.problem);
        for (int i = 0; i < entry.count; i++) {
            spoil(call, f, entry.arguments[i]);
        }
        // Level 1 takes a negative count for 0.
        if (level == 1 && variant.form != FORM_PLAIN) {
            EXPECT_EQ(call.with_each(ROLE_BATCH_COUNT, -1).status(), rocblas_status_success);
        }
        ASSERT_TRUE(trial_is_untouched(run.get()));
        ASSERT_FALSE(HasFailure());
    }
}

} // namespace
