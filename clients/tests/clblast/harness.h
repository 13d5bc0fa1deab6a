// Operands with small integers for elements, so that every result is exact. Each has a buffer that ends with its last
// element, and NaN wherever it stores nothing.
#ifndef CROC_CLBLAST_HARNESS_H
#define CROC_CLBLAST_HARNESS_H

#include <clblast.h>
#include <clblast_half.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <ostream>
#include <type_traits>
#include <vector>

using clblast::Diagonal;
using clblast::KernelMode;
using clblast::Layout;
using clblast::Side;
using clblast::StatusCode;
using clblast::Transpose;
using clblast::Triangle;

using Number = std::complex<double>;
using Formula = std::function<Number(size_t, size_t)>;

#define ASSERT_OK(call) ASSERT_EQ(static_cast<int>(call), 0)

// CLBLAST_PLATFORM and CLBLAST_DEVICE choose it, as in CLBlast's own tests.
cl_device_id device();
bool device_has(const char *extension);

struct Queue {
    explicit Queue(cl_command_queue_properties properties = 0, cl_context shared = nullptr);
    Queue(const Queue &) = delete;
    ~Queue();
    cl_context context;
    cl_command_queue commands;
};

// The one that operands use, unless they are given another.
Queue &common();
inline cl_command_queue *queue() {
    return &common().commands;
}

template <typename T> constexpr bool is_complex = !std::is_arithmetic_v<T>;
template <typename T> constexpr bool is_half = std::is_same_v<T, half>;

template <typename T> T to(Number x) {
    if constexpr (is_half<T>) {
        return FloatToHalf(static_cast<float>(x.real()));
    } else if constexpr (is_complex<T>) {
        return T(x);
    } else {
        return static_cast<T>(x.real());
    }
}

template <typename T> Number from(T x) {
    if constexpr (is_half<T>) {
        return HalfToFloat(x);
    } else {
        return Number(x);
    }
}

// A type, without the templates.
struct Kind {
    size_t bytes;
    bool is_complex;
    void (*write)(void *, Number);
    Number (*read)(const void *);
};

template <typename T>
constexpr Kind kind = {sizeof(T), is_complex<T>, [](void *p, Number x) { *static_cast<T *>(p) = to<T>(x); },
                       [](const void *p) { return from(*static_cast<const T *>(p)); }};

enum class Storage { kFull, kBand, kPacked };

struct Shape {
    size_t rows, columns;
    Layout layout = Layout::kColMajor;
    Storage storage = Storage::kFull;
    size_t below = SIZE_MAX, above = SIZE_MAX;
    size_t spare = 3; // elements between lines

    size_t step() const;
    bool stores(size_t i, size_t j) const;
    size_t place(size_t i, size_t j) const;
    size_t size() const;
};

Shape vector(size_t n, size_t increment = 1);
Shape square(size_t n, Layout layout, Triangle triangle, Storage storage = Storage::kFull, size_t k = 0);

class Operand {
  public:
    // Without a formula the elements are random.
    Operand(const Kind &of, const Shape &form, const Formula &formula = nullptr, Queue &on = common());
    Operand(const Operand &) = delete;
    ~Operand();

    // As it was made, and 0 where nothing is stored.
    Number operator()(size_t i, size_t j = 0) const;

    // With the other triangle filled in, Hermitian if the type is complex.
    Number mirrored(size_t i, size_t j) const;

    Number now(size_t i = 0) const;

    // Whether the stored elements are now the formula's, rounded once, and all else is as it was.
    testing::AssertionResult is(const Formula &formula) const;

    static constexpr size_t offset = 5;
    const size_t step;
    cl_mem buffer;

  private:
    std::vector<char> download(size_t first, size_t count) const;
    const Kind &type;
    const Shape shape;
    Queue &owner;
    std::vector<char> made;
};

#define AT(x) (x).buffer, (x).offset
#define ALL(x) AT(x), (x).step

Formula constant(Number value);
Formula listed(const std::vector<double> &values);
Formula operated(const Formula &a, Transpose transpose);
Formula product(const Formula &a, const Formula &b, size_t k);
Formula scaled(Number alpha, const Formula &a, Number beta = 0, const Formula &b = nullptr);

// Random, but for a diagonal of 1 and -1, which keeps a solve exact. A unit diagonal is stored as NaN.
Formula triangular_elements(const Kind &type, Diagonal diagonal);
Formula with_diagonal(const Operand &a, Diagonal diagonal);

constexpr Layout layouts[] = {Layout::kColMajor, Layout::kRowMajor};
constexpr Transpose transposes[] = {Transpose::kNo, Transpose::kYes, Transpose::kConjugate};
constexpr Triangle triangles[] = {Triangle::kUpper, Triangle::kLower};
constexpr Storage storages[] = {Storage::kFull, Storage::kBand, Storage::kPacked};

struct Options {
    Layout layout;
    Triangle triangle;
    Transpose transpose;
    Diagonal diagonal;
};

// Every layout and triangle, and if asked every transpose, with the two kinds of diagonal in turn.
std::vector<Options> options(bool transposing);
std::ostream &operator<<(std::ostream &out, const Options &o);

template <typename T> class Typed : public testing::Test {
  protected:
    void SetUp() override {
        if ((is_half<T> && !device_has("cl_khr_fp16")) ||
            (sizeof(T) == (is_complex<T> ? 16 : 8) && !device_has("cl_khr_fp64"))) {
            GTEST_SKIP() << "the device lacks this precision";
        }
    }
};

// Scalars that are complex where the type is.
template <typename T> constexpr Number alpha(2, is_complex<T> ? -1 : 0);
template <typename T> constexpr Number beta(-3, is_complex<T> ? 2 : 0);

struct TypeNames {
    template <typename T> static std::string GetName(int /*index*/) {
        return (is_complex<T> ? "c" : "f") + std::to_string(sizeof(T) * (is_complex<T> ? 4 : 8));
    }
};

using EveryType = testing::Types<float, double, std::complex<float>, std::complex<double>, half>;

// NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared
#define TYPED_SUITE(name, types)                                                                                       \
    template <typename T> using name = Typed<T>;                                                                       \
    TYPED_TEST_SUITE(name, types, TypeNames)
// NOLINTEND(bugprone-macro-parentheses)

#endif
