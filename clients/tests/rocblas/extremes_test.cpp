// Every routine on random inputs at the ends of the range, or with one Inf, NaN or subnormal among them.
//
// Each element is judged by the BLAS's definition, summed term by term: where that is finite we must be close to it,
// and where it is not, we must not be finite. Where the system's BLAS has the routine, all that it leaves finite must
// be finite too. It cannot judge closeness, since it has faults of its own there, as in rotg of two subnormals.
//
// The inputs keep clear of what depends on how a sum is ordered. A sum whose terms have sizes that add up to an
// overflow may or may not overflow, and so may a product of three of which two overflow: the reference applies alpha
// before the sum in some transposes and after it in others.
#include "routines.h"

extern "C" {
#include "netlib_call.h"
}

#include <map>
#include <sstream>

namespace {

bool is_rotation(const formula &f) {
    return f.kind == FORMULA_ROTG || f.kind == FORMULA_ROTMG;
}

bool is_finite(number value) {
    return std::isfinite(value.re) && std::isfinite(value.im);
}

number shifted(number value, int exponent) {
    return {std::ldexp(value.re, exponent), std::ldexp(value.im, exponent)};
}

// What is done to the random inputs.
struct Change {
    int exponents[UNKNOWN + 1] = {}; // of each operand
    int64_t equation = -1;           // of a solve: the only one that is scaled, if any
    element_place odd_place = {NO_OPERAND, 0, 0, 0};
    double odd_value = 0;
    bool is_imaginary = false;
    uint64_t zeros_in_32 = 0; // how many of the numbers become 0, but not on A's diagonal
    uint64_t seed = 0;
    bool clears_rows = false, clears_columns = false; // every third: of A and B, or of all but A

    // Every third column of the other operands is all 0, or a solve would soon have no unknown that is.
    bool is_zero(element_place at) const {
        if (clears_rows || clears_columns) {
            return clears_rows ? at.operand <= OPERAND_B && at.row % 3 == 0
                               : at.operand != OPERAND_A && at.column % 3 == 0;
        }
        uint64_t state = seed + static_cast<uint64_t>(((at.row * 1024 + at.column) * 8 + at.batch) * 16 + at.operand);
        const bool is_in_zero_column = at.operand != OPERAND_A && at.column % 3 == 2;
        return zeros_in_32 && !(at.operand == OPERAND_A && at.row == at.column) &&
               (is_in_zero_column || random_next(&state) % 32 < zeros_in_32);
    }

    number apply(const blas_problem &p, element_place at, number value) const {
        if (at.operand == odd_place.operand && at.batch == odd_place.batch && at.row == odd_place.row &&
            at.column == odd_place.column) {
            (is_imaginary ? value.im : value.re) = odd_value;
            return value;
        }
        if (is_zero(at)) {
            return zero;
        }
        const bool counts_rows = (p.side == rocblas_side_left) == (at.operand != OPERAND_A || p.trans_a == op_n);
        const bool is_scaled = equation < 0 || equation == (counts_rows ? at.row : at.column);
        return shifted(value, is_scaled ? exponents[at.operand] : 0);
    }

    std::string describe() const {
        std::ostringstream text;
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            if (exponents[operand]) {
                text << operand_names[operand] << " times 2^" << exponents[operand] << "; ";
            }
        }
        if (zeros_in_32) {
            text << zeros_in_32 << " in 32 are 0; ";
        }
        if (equation >= 0) {
            text << "in equation " << equation << " alone";
        }
        if (odd_place.operand != NO_OPERAND) {
            text << operand_names[odd_place.operand] << "(" << odd_place.row << ", " << odd_place.column
                 << ") of batch " << odd_place.batch << " has " << odd_value << (is_imaginary ? "i" : "");
        }
        return text.str();
    }
};

class Extremes : public OfRoutine<DeviceTest> {
  protected:
    // The exponents of the narrowest type of a problem. The top leaves room for its sums, and the bottom is subnormal.
    struct Range {
        int bottom, least_normal, top, largest;
    };

    static Range range_of(const formula &f) {
        const element_info *narrowest = &elements[F64];
        int64_t length = 1;
        for (const operand_shape &s : f.shapes) {
            const element_info &type = elements[s.type];
            const bool is_narrower = s.storage && type.encoding == ENCODING_IEEE && type.bias < narrowest->bias;
            narrowest = is_narrower ? &type : narrowest;
            length = std::max({length, s.rows, s.columns});
        }
        const int bias = narrowest->bias;
        return {1 - bias - narrowest->mantissa_bits / 3, 1 - bias, bias - 8 - std::ilogb(length), bias};
    }

    // Sizes on both sides of each change of method.
    Problem any_problem(const blas_problem *options = nullptr) {
        const std::vector<int64_t> sizes[] = {
            {1, 2, 33, 300, 4099, 9000}, {1, 5, 32, 33, 64, 65, 256, 257}, {1, 7, 16, 17, 32, 33, 128, 129, 140}};
        const int64_t size = random.among(sizes[level - 1]);
        const auto other = [&] { return random.pick<int64_t>({1, 3, level == 2 ? size : 9}); };
        Problem problem = varied({other(), size, other()});
        if (options) {
            problem.options_of(*options);
        }
        const blas_problem p = problem.spec().problem;
        if (has_argument(p, ROLE_SIDE) && p.side == rocblas_side_left) {
            problem.extents({size, other(), 0});
        } else if (level == 3 && has_argument(p, ROLE_K) && random.coin()) {
            problem.extents({other(), other() + 30 * random.between(0, 1), 2 * size});
        }
        // A sine of 0 is data, unlike a beta of 0.
        if (level == 1 && number_size(p.beta) == 0) {
            problem.scalars(p.alpha, two);
        }
        return problem.batch(p.form, size > 100 ? 1 : p.batch_count).real_data();
    }

    // The factors of a product share the exponent of the result, or go to opposite ends.
    Change scaled_to_an_end(trial_spec &spec) {
        const formula f = formula_of(&spec.problem);
        const Range range = range_of(f);
        Change change;
        if (is_rotation(f)) {
            for (int &exponent : change.exponents) {
                const auto anywhere = static_cast<int>(random.between(range.bottom, range.largest - 3));
                exponent = random.pick({range.bottom - 10, range.largest - 3, 0, anywhere, change.exponents[0]});
            }
            change.exponents[OPERAND_D] = 0;
            return change;
        }
        const int end = random.pick({range.bottom, range.top});
        const term *product =
            std::find_if(f.terms, f.terms + f.term_count, [](const term &t) { return is_present(t.right); });
        const bool is_tropical = f.kind == FORMULA_MIN_PLUS || f.kind == FORMULA_PLUS_MIN;
        std::fill_n(change.exponents, OPERAND_COUNT, end);
        change.exponents[OPERAND_C] = f.kind == FORMULA_ROTM ? 0 : end;
        if (product == f.terms + f.term_count || is_tropical) {
            return change;
        }
        const bool is_unit = f.shapes[OPERAND_A].is_unit;
        if (formula_solves(&f)) {
            // Either the unknowns are at the end, or the equations are. An inverse must not overflow.
            const bool scales_equations = !is_unit && (f.kind == FORMULA_INVERT || random.coin());
            const int low = f.kind == FORMULA_INVERT ? range.least_normal + 2 : range.bottom;
            change.exponents[OPERAND_A] = scales_equations ? std::max(end, low) : 0;
            change.equation = scales_equations && random.coin() ? random.between(0, f.shapes[OPERAND_A].rows - 1) : -1;
            return change;
        }
        int &left = change.exponents[product->left.operand];
        int &right = change.exponents[product->right.operand];
        if (&left == &right) {
            left = end / 2;
        } else if (is_unit) {
            change.exponents[OPERAND_A] = 0;
        } else if (has_argument(spec.problem, ROLE_ALPHA) && spec.problem.compute != F16 && random.between(0, 4) == 0) {
            spec.problem.alpha = shifted(spec.problem.alpha, end);
            left = right = 0;
        } else if (random.between(0, 3) == 0) {
            std::fill_n(change.exponents, OPERAND_COUNT, 0);
            left = random.pick({range.top, -range.top});
            right = -left;
        } else {
            left = random.pick({0, end / 2, end});
            right = end - left;
        }
        return change;
    }

    Change with_an_odd_number(const trial_spec &spec) {
        const formula f = formula_of(&spec.problem);
        std::vector<int> inputs;
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            const bool holds_a_flag = f.shapes[operand].rows == 5 && f.shapes[operand].residence == BY_POINTER_MODE;
            if (has_bit(f.reads, operand) && !holds_a_flag) {
                inputs.push_back(operand);
            }
        }
        const int operand = random.among(inputs);
        const operand_shape &s = f.shapes[operand];
        const int64_t column = random.between(0, std::min(s.columns, s.rows + s.above) - 1);
        const row_range rows = shape_rows(&s, column);
        const bool is_on_diagonal = column >= rows.first && column < rows.end && random.between(0, 3) == 0;
        const int64_t row = is_on_diagonal ? column : random.between(rows.first, rows.end - 1);
        const element_info &type = elements[s.type];
        const double subnormal =
            std::ldexp(3, -1 - type.bias - static_cast<int>(random.between(0, type.mantissa_bits - 2)));
        Change change;
        change.odd_place = {operand, random.between(0, s.batches - 1), row, column};
        change.odd_value = random.pick<double>({HUGE_VAL, -HUGE_VAL, NAN, subnormal});
        change.is_imaginary = type.parts == 2 && random.coin();
        return change;
    }

    // Level 3 may lose the finite part of a complex number whose other part is not, as GEMM does in beta * C.
    testing::AssertionResult is_as_finite_as_netlib(trial *run, const trial_spec &spec) const {
        const Outputs ours = outputs_of(run);
        const Outputs theirs = netlib_outputs_of(run);
        tally results = {};
        for (size_t i = 0; i < theirs.size(); i++) {
            const auto &[at, found] = ours[i];
            const number kept = theirs[i].second;
            const bool loses_a_part = (std::isfinite(kept.re) && !std::isfinite(found.re)) ||
                                      (std::isfinite(kept.im) && !std::isfinite(found.im));
            if (loses_a_part && (level < 3 || is_finite(kept))) {
                tally_add(&results, at, found, kept, 0);
            }
        }
        return judge(handle, spec, rocblas_status_success, tally_verdict(&results));
    }

    // Where Level 2 skips a zero, the reference alone says what is right.
    testing::AssertionResult agrees_with_netlib(trial *run, const trial_spec &spec) const {
        const Outputs ours = outputs_of(run);
        const Outputs theirs = netlib_outputs_of(run);
        const double bound = std::sqrt(element_roundoff(precision_of(spec.problem)));
        tally results = {};
        for (size_t i = 0; i < theirs.size(); i++) {
            if (is_finite(theirs[i].second)) {
                tally_add(&results, ours[i].first, ours[i].second, theirs[i].second,
                          bound * (1 + number_size(theirs[i].second)));
            }
        }
        return judge(handle, spec, rocblas_status_success, tally_verdict(&results));
    }

    // An inverse skips all zeros. So A(r, c) reaches X(i, j) only if neither X(i, r) nor X(c, j) is 0.
    testing::AssertionResult confines_to_paths(trial *run, const trial_spec &spec, Change change) const {
        const element_place odd = change.odd_place;
        const bool must_show = std::isnan(change.odd_value) || (std::isinf(change.odd_value) && odd.row != odd.column);
        change.odd_value = 1;
        const Trial tame =
            make_trial(spec, [&](element_place at, number value) { return change.apply(spec.problem, at, value); });
        const rocblas_status status = trial_launch(tame.get(), handle);
        const Outputs ours = outputs_of(run), right = outputs_of(tame.get());
        std::vector<bool> rows(static_cast<size_t>(spec.problem.n)), columns = rows;
        const bool is_read = odd.row != odd.column || spec.problem.diag == rocblas_diagonal_non_unit;
        for (const auto &[at, value] : right) {
            if (at.batch == odd.batch && is_read && number_size(value) != 0) {
                rows[static_cast<size_t>(at.row)] = rows[static_cast<size_t>(at.row)] || at.column == odd.row;
                columns[static_cast<size_t>(at.column)] =
                    columns[static_cast<size_t>(at.column)] || at.row == odd.column;
            }
        }
        const double bound = std::sqrt(element_roundoff(precision_of(spec.problem)));
        tally results = {};
        for (size_t i = 0; i < ours.size(); i++) {
            const auto &[at, found] = ours[i];
            if (at.batch != odd.batch || !rows[static_cast<size_t>(at.row)] ||
                !columns[static_cast<size_t>(at.column)]) {
                tally_add(&results, at, found, right[i].second, bound * (1 + number_size(right[i].second)));
            } else if (must_show && is_finite(found)) {
                tally_add(&results, at, found, {NAN, NAN}, 0);
            }
        }
        const trial_verdict verdict = trial_check(tame.get());
        return judge(handle, spec, status, verdict.is_right ? tally_verdict(&results) : verdict);
    }

    // Integers and 8-bit floats have no such ends, and the 16-bit instructions of these chips flush subnormals.
    void keep_ieee_variants() {
        const std::string target = crocblas_device_target(handle);
        const bool flushes = level == 3 && (target == "gfx906" || target == "gfx90a");
        const auto is_left_out = [&](const blas_problem &p) {
            const element_info &type = elements[precision_of(p)];
            return type.encoding != ENCODING_IEEE || type.bytes < (flushes ? 4 : 2);
        };
        variants.erase(std::remove_if(variants.begin(), variants.end(), is_left_out), variants.end());
    }

    // Returns words for a trace.
    std::string starve_at_times() {
        const bool is_starved = random.between(0, 3) == 0;
        EXPECT_EQ(rocblas_set_workspace(handle, is_starved ? too_little_.get() : nullptr, is_starved),
                  rocblas_status_success);
        return is_starved ? ", with no workspace" : "";
    }

    void run_rounds(bool scales) {
        keep_ieee_variants();
        for (int round = 0; round < (settings.rounds < 0 ? 8 : settings.rounds); round++) {
            const std::string workspace = starve_at_times();
            trial_spec spec = any_problem().spec();
            spec.seed = static_cast<uint64_t>(random.between(0, INT32_MAX));
            const Change change = scales ? scaled_to_an_end(spec) : with_an_odd_number(spec);
            SCOPED_TRACE(change.describe() + workspace);
            const Trial run =
                make_trial(spec, [&](element_place at, number value) { return change.apply(spec.problem, at, value); });
            const rocblas_status status = trial_launch(run.get(), handle);
            ASSERT_EQ(status, rocblas_status_success);
            const trial_verdict verdict = trial_check(run.get());
            // A rotation of Inf or NaN has no definition but the reference's code.
            const bool is_rotation_made = is_rotation(formula_of(&spec.problem));
            if (!is_rotation_made || std::isfinite(change.odd_value)) {
                ASSERT_TRUE(judge(handle, spec, status, verdict));
            }
            if (scales && !is_rotation_made) {
                ASSERT_EQ(verdict.undecided, 0) << problem_describe(&spec.problem).text;
            }
            // The reference's rotmg may never return: its loops do not end on an infinite or a negative scale.
            const bool may_hang = formula_of(&spec.problem).kind == FORMULA_ROTMG;
            if (!may_hang && (verdict.undecided == 0 || !std::isfinite(change.odd_value))) {
                ASSERT_TRUE(is_as_finite_as_netlib(run.get(), spec));
            }
        }
    }

    void SetUp() override {
        OfRoutine::SetUp();
        too_little_ = handle ? make_memory(1) : std::move(too_little_);
    }

    void TearDown() override {
        rocblas_set_workspace(handle, nullptr, 0);
        OfRoutine::TearDown();
    }

  private:
    DeviceMemory too_little_{nullptr, gpu_free};
};

// An _ex form skips what its namesake does.
std::string plain_name(routine_id routine) {
    const std::string name = routine_at(routine)->name;
    return name.substr(0, name.find("_ex"));
}

bool skips_zeros_in_level_3(routine_id routine) {
    const auto names = {"trmm", "trsm", "syrk", "herk", "syr2k", "her2k"};
    return std::count(names.begin(), names.end(), plain_name(routine)) > 0;
}

// The reference alone says which zeros count, so it runs each problem too, in place and in the accumulator's type.
class ExtremesAmongZeros : public Extremes {
  protected:
    using Inputs = std::map<std::tuple<int, int64_t, int64_t, int64_t>, number>;

    // In place, B goes by the name of D.
    static Inputs::key_type key_of(element_place at) {
        const bool is_b = at.operand == OPERAND_D && plain_name(GetParam()).compare(0, 2, "tr") == 0;
        return {is_b ? OPERAND_B : at.operand, at.batch, at.row, at.column};
    }

    static Outputs reference_outputs(const blas_problem &p, const Inputs &inputs) {
        const element_info &type = elements[formula_of(&p).accumulator];
        const std::string letter(1, type.parts == 2 ? (type.bytes == 8 ? 'c' : 'z') : (type.bytes == 4 ? 's' : 'd'));
        Problem plain = problem_named((letter + plain_name(p.routine)).c_str(), {p.m, p.n, p.k});
        plain.options_of(p).separate_d(false).scalars(p.alpha, p.beta).batch(p.form, p.batch_count);
        const Trial run = make_trial(plain.spec(), [&](element_place at, number value) {
            const auto input = inputs.find(key_of(at));
            return input == inputs.end() ? value : input->second;
        });
        return netlib_outputs_of(run.get());
    }

    // Whether the odd number reaches an output only through a zero that the reference multiplies and we do not: one of
    // trmm's triangle, or in a rank-2k update one whose partner in the other operand is not 0.
    static bool meets_a_further_zero(const blas_problem &p, const Change &change, element_place at) {
        const element_place odd = change.odd_place;
        const std::string name = plain_name(p.routine);
        if (name == "trmm" && p.side == rocblas_side_left && odd.operand != OPERAND_A) {
            return change.is_zero(p.trans_a == op_n ? element_place{OPERAND_A, at.batch, at.row, odd.row}
                                                    : element_place{OPERAND_A, at.batch, odd.row, at.row});
        }
        return name.find("2k") != std::string::npos && p.trans_a == op_n && odd.operand <= OPERAND_B &&
               at.column != odd.row &&
               change.is_zero({OPERAND_A + OPERAND_B - odd.operand, at.batch, at.column, odd.column});
    }

    Change with_zeros(const trial_spec &spec) {
        Change change = with_an_odd_number(spec);
        const element_place &odd = change.odd_place;
        const bool is_pivot = plain_name(GetParam()) == "trsm" && odd.operand == OPERAND_A && odd.row == odd.column;
        change.odd_value = random.pick<double>({HUGE_VAL, NAN, is_pivot ? 0 : -HUGE_VAL});
        change.is_imaginary &= change.odd_value != 0;
        change.zeros_in_32 = random.pick<uint64_t>({8, 16, 31});
        change.seed = spec.seed;
        return change;
    }

    void check(const trial_spec &spec, const Change &change) {
        const blas_problem &p = spec.problem;
        Inputs inputs;
        const Trial run = make_trial(spec, [&](element_place at, number value) {
            const bool is_odd_zero = change.odd_value == 0 && key_of(at) == key_of(change.odd_place);
            return inputs[key_of(at)] = is_odd_zero ? zero : change.apply(p, at, value);
        });
        ASSERT_EQ(trial_launch(run.get(), handle), rocblas_status_success);
        const Outputs ours = outputs_of(run.get()), theirs = reference_outputs(p, inputs);
        inputs[key_of(change.odd_place)] = one;
        const Outputs tame = reference_outputs(p, inputs);
        ASSERT_EQ(theirs.size(), ours.size());
        const double bound = std::sqrt(element_roundoff(precision_of(p)));
        tally results = {};
        for (size_t i = 0; i < ours.size(); i++) {
            const auto &[at, found] = ours[i];
            const number right = (meets_a_further_zero(p, change, at) ? tame : theirs)[i].second;
            if (is_finite(right) || is_finite(found)) {
                tally_add(&results, at, found, right, is_finite(right) ? bound * (1 + number_size(right)) : 0);
            }
        }
        EXPECT_TRUE(judge(handle, spec, rocblas_status_success, tally_verdict(&results)));
    }

    // Some sums lose all their terms, and so never meet alpha.
    void check_special_alpha(trial_spec spec) {
        Change change;
        change.clears_columns = has_argument(spec.problem, ROLE_SIDE);
        change.clears_rows = !change.clears_columns;
        spec.problem.alpha.re = random.pick<double>({HUGE_VAL, -HUGE_VAL, NAN});
        check(spec, change);
    }
};

bool has_ieee_types(routine_id routine) {
    return takes_a_handle(routine) && routine != GEMM_EX3;
}

INSTANTIATE_TEST_SUITE_P(, Extremes, testing::ValuesIn(routines_that(has_ieee_types)), routine_name);

TEST_P(Extremes, ScaledToAnEnd) {
    run_rounds(true);
}

TEST_P(Extremes, OneInfNanOrSubnormal) {
    run_rounds(false);
}

// The rest of Level 3 multiplies every stored number, as the definition does.
TEST_P(Extremes, OneInfOrNanAmongZeros) {
    if (level == 2 && netlib_is_openblas()) {
        GTEST_SKIP() << "the system's BLAS is OpenBLAS, not the reference";
    }
    keep_ieee_variants();
    const bool applies = level > 1 && !skips_zeros_in_level_3(GetParam());
    for (int round = 0; applies && round < (settings.rounds < 0 ? 4 : settings.rounds); round++) {
        trial_spec spec = any_problem().spec();
        spec.seed = static_cast<uint64_t>(random.between(0, INT32_MAX));
        Change change = with_an_odd_number(spec);
        change.zeros_in_32 = 16;
        change.seed = spec.seed;
        SCOPED_TRACE(change.describe());
        const Trial run =
            make_trial(spec, [&](element_place at, number value) { return change.apply(spec.problem, at, value); });
        const rocblas_status status = trial_launch(run.get(), handle);
        ASSERT_EQ(status, rocblas_status_success);
        if (formula_of(&spec.problem).kind == FORMULA_INVERT) {
            ASSERT_TRUE(confines_to_paths(run.get(), spec, change));
        } else {
            ASSERT_TRUE(level == 2 ? agrees_with_netlib(run.get(), spec)
                                   : judge(handle, spec, status, trial_check(run.get())));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, ExtremesAmongZeros, testing::ValuesIn(routines_that(skips_zeros_in_level_3)), routine_name);

TEST_P(ExtremesAmongZeros, EveryOption) {
    if (netlib_is_openblas()) {
        GTEST_SKIP() << "the system's BLAS is OpenBLAS, not the reference";
    }
    const auto is_narrow = [](const blas_problem &p) { return elements[precision_of(p)].bytes < 4; };
    variants.erase(std::remove_if(variants.begin(), variants.end(), is_narrow), variants.end());
    // The options of a complex variant suit the real ones too.
    const auto has_fewer_parts = [](const blas_problem &p, const blas_problem &q) {
        return elements[precision_of(p)].parts < elements[precision_of(q)].parts;
    };
    const std::vector<blas_problem> all =
        every_option(*std::max_element(variants.begin(), variants.end(), has_fewer_parts));
    const size_t rounds = settings.rounds < 0 ? std::max<size_t>(all.size(), 16) : static_cast<size_t>(settings.rounds);
    for (size_t round = 0; round < rounds && !HasFailure(); round++) {
        const std::string workspace = starve_at_times();
        trial_spec spec = any_problem(&all[round % all.size()]).spec();
        spec.seed = static_cast<uint64_t>(random.between(0, INT32_MAX));
        const Change change = with_zeros(spec);
        SCOPED_TRACE(change.describe() + workspace);
        check(spec, change);
        if (round % 2 == round / 8 % 2) {
            check_special_alpha(spec);
        }
    }

    // Past order 8, a thread solves a column only if there are more batches than any device has compute units.
    for (size_t i = 0; plain_name(GetParam()) == "trsm" && i < all.size() && !HasFailure(); i += 5) {
        const int64_t order = i % 2 ? 16 : 9;
        Problem problem = any_problem(&all[i]);
        problem.extents(all[i].side == rocblas_side_left ? Shape{order, 2, 0} : Shape{2, order, 0});
        const trial_spec spec = problem.batch(FORM_STRIDED, 305).spec();
        const Change change = with_zeros(spec);
        SCOPED_TRACE(change.describe());
        check(spec, change);
    }
}

} // namespace
