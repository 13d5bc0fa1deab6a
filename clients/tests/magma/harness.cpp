#include "harness.h"

#include <algorithm>
#include <cstdarg>
#include <utility>

namespace {

constexpr double threshold = 30;

bool is_same(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

} // namespace

void PrecisionTest::SetUp() {
    auto seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
    for (const char *letter = testing::UnitTest::GetInstance()->current_test_info()->name(); *letter; letter++) {
        seed = seed * 31 + static_cast<unsigned char>(*letter);
    }
    seed_matrices(seed);
}

void HardwareTest::SetUp() {
    if (getenv("GFXSIM_ARCH")) {
        GTEST_SKIP() << "too large to simulate";
    }
    PrecisionTest::SetUp();
}

void PrintTo(const Precision &p, std::ostream *stream) {
    *stream << p.letter;
}

void survive_a_failure(const std::function<void()> &scenario) {
    try {
        scenario();
    } catch (const DeviceFailure &failure) {
        printf("The library reported: %s\n", failure.what());
        scenario();
    }
}

Trace::Trace(const char *format, ...) {
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    scope_ = std::make_shared<testing::ScopedTrace>("with", -1, text);
}

bool expect_true(const char *what, bool condition) {
    if (!condition) {
        ADD_FAILURE() << "It is not true that " << what;
    }
    return condition;
}

bool expect_small(const Precision &p, const char *what, double error, double scale) {
    const double ratio = error == 0 ? 0 : error / scale / p.epsilon();
    const bool holds = ratio < threshold && std::isfinite(scale);
    if (!holds) {
        ADD_FAILURE() << what << " has the ratio " << ratio << ": an error of " << error << " on a scale of " << scale;
    }
    return holds;
}

bool expect_equal(const char *what, int64_t found, int64_t expected) {
    if (found != expected) {
        ADD_FAILURE() << what << " is " << found << ", and should be " << expected;
    }
    return found == expected;
}

bool expect_equal(const char *what, const std::vector<int> &found, const std::vector<int> &expected) {
    const auto [left, right] = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
    if (left == found.end() || right == expected.end()) {
        return expect_true("the lengths agree", found.size() == expected.size());
    }
    const Trace trace("element %td", left - found.begin());
    return expect_equal(what, *left, *right);
}

bool expect_equal(const char *what, const Matrix &found, const Matrix &expected) {
    if (!expect_true("the shapes agree", found.rows == expected.rows && found.columns == expected.columns)) {
        return false;
    }
    const auto *bytes = reinterpret_cast<const char *>(found.values.data());
    if (std::equal(bytes, bytes + found.values.size() * sizeof(Number),
                   reinterpret_cast<const char *>(expected.values.data()))) {
        return true;
    }
    for (int j = 0; j < found.columns; j++) {
        for (int i = 0; i < found.rows; i++) {
            const Number a = found(i, j), b = expected(i, j);
            if (!is_same(a.real(), b.real()) || !is_same(a.imag(), b.imag())) {
                ADD_FAILURE() << what << " has " << a << " at (" << i << ", " << j << "), and should have " << b;
                return false;
            }
        }
    }
    return true;
}

Info::operator int *() const {
    return &value_;
}

bool Info::expect(int returned, int expected) const {
    const int stored = std::exchange(value_, INT32_MIN);
    return expect_equal("info, beside the returned value,", stored, returned) && expect_status(returned, expected);
}

bool expect_status(int returned, int expected) {
    if (returned <= MAGMA_ERR && returned != expected) {
        throw DeviceFailure(magma_strerror(returned));
    }
    return expect_equal("info", returned, expected);
}

bool expect_orthonormal_columns(const Precision &p, const Matrix &q) {
    return expect_small(p, "I - Q^H Q", norm(identity(q.columns, q.columns) - product(MagmaConjTrans, q, q)), q.rows);
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    if (GTEST_FLAG_GET(list_tests)) {
        return RUN_ALL_TESTS();
    }
    if (magma_init() == MAGMA_SUCCESS) {
        magma_queue_create(0, &queue);
    }
    if (!queue) {
        fprintf(stderr, "magma-test: cannot start on a GPU. Try: gfxsim --arch gfx942 -- magma-test\n");
        return EXIT_FAILURE;
    }
    const int status = RUN_ALL_TESTS();
    magma_queue_destroy(queue);
    magma_finalize();
    if (testing::UnitTest::GetInstance()->test_to_run_count() == 0) {
        printf("The filter matches no test.\n");
        return EXIT_FAILURE;
    }
    return status;
}
