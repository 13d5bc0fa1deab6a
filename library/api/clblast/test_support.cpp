#include "test_support.h"

#include "opencl_text.h"

#include <algorithm>
#include <clblast_half.h>
#include <cstdio>
#include <cstring>
#include <limits>
#include <type_traits>

namespace clblast {

using c32 = std::complex<float>;
using c64 = std::complex<double>;
using Words = std::vector<std::string>;

template <typename T> constexpr bool is_half = std::is_same_v<T, half>;
template <typename T> constexpr bool is_complex = std::is_class_v<T>;
template <typename T> constexpr bool is_double = std::is_same_v<T, double> || std::is_same_v<T, c64>;

template <typename T> static auto number_of(T value) {
    if constexpr (is_half<T>) {
        return HalfToFloat(value);
    } else {
        return value;
    }
}

template <typename T> T Constant(double value) {
    if constexpr (is_half<T>) {
        return FloatToHalf(static_cast<float>(value));
    } else {
        return static_cast<typename BaseType<T>::Type>(value);
    }
}

template <typename T> T ConstantZero() {
    return Constant<T>(0);
}

template <typename T> T ConstantOne() {
    return Constant<T>(1);
}

template <typename T> T SmallConstant() {
    return Constant<T>(1e-4);
}

template <typename T> typename BaseType<T>::Type AbsoluteValue(T value) {
    return std::abs(value);
}

template <typename T> double SquaredDifference(T first, T second) {
    return std::norm(number_of(first) - number_of(second));
}

template <typename T>
void PopulateVector(std::vector<T> &elements, std::mt19937 &engine, std::uniform_real_distribution<double> &range) {
    for (T &element : elements) {
        element = Constant<T>(range(engine));
        if constexpr (is_complex<T>) {
            element.imag(Constant<typename T::value_type>(range(engine)));
        }
    }
}

// An enum's tens tell its type, from 100, and its units the constant, from 1.
static const char *const meanings[][3] = {{"row-major", "col-major"}, {"regular", "transposed", "conjugate"},
                                          {"upper", "lower"},         {"non-unit", "unit"},
                                          {"left", "right"},          {"cross-correlation", "convolution"}};

template <typename T> std::string ToString(T value) {
    if constexpr (std::is_enum_v<T>) {
        int code = static_cast<int>(value);
        return std::to_string(code) + " (" + meanings[code / 10 - 10][code % 10 - 1] + ")";
    } else if constexpr (is_complex<T>) {
        return ToString(value.real()) + "+" + ToString(value.imag()) + "i";
    } else if constexpr (std::is_floating_point_v<T>) {
        char text[2 * std::numeric_limits<double>::max_exponent10];
        snprintf(text, sizeof text, "%.2f", static_cast<double>(value));
        return text;
    } else {
        return std::to_string(number_of(value));
    }
}

template <typename T> Precision PrecisionValue() {
    int bits = 8 * sizeof(T);
    return static_cast<Precision>(is_complex<T> ? bits / 2 * 101 : bits);
}

static std::string text_of(const Device &device, cl_device_info name) {
    char text[CROC_DEVICE_TEXT_BYTES];
    croc_opencl_device_text(device.id, name, text);
    return text;
}

template <typename T> bool PrecisionSupported(const Device &device) {
    const char *needed = is_half<T> ? "cl_khr_fp16" : is_double<T> ? "cl_khr_fp64" : "";
    return strstr(text_of(device, CL_DEVICE_EXTENSIONS).c_str(), needed);
}

std::string GetDeviceName(const Device &device) {
    return text_of(device, CL_DEVICE_NAME);
}

Words RetrieveCommandLineArguments(int argc, char **argv) {
    Words words(argv, argv + argc);
    for (const char *rest = getenv("CLBLAST_ARGUMENTS"); rest && *rest; rest += strspn(rest, " ")) {
        rest += words.emplace_back(rest, strcspn(rest, " ")).size();
    }
    return words;
}

template <typename T> T ConvertArgument(const char *text, T preset) {
    return text ? static_cast<T>(std::stol(text)) : preset;
}

static Words::const_iterator find_option(const Words &words, const std::string &option) {
    return std::min(std::find(words.begin(), words.end(), "-" + option),
                    std::find(words.begin(), words.end(), "--" + option));
}

template <typename T> T GetArgument(const Words &words, std::string &help, const std::string &option, T preset) {
    auto found = find_option(words, option);
    T value = words.end() - found > 1 ? static_cast<T>(std::stol(found[1])) : preset;
    help += "    -" + option + " " + std::to_string(value) + (value == preset ? " [=default]\n" : " \n");
    return value;
}

bool CheckArgument(const Words &words, std::string &help, const std::string &option) {
    bool is_given = find_option(words, option) != words.end();
    help += "    -" + option + (is_given ? " [true]\n" : " [false]\n");
    return is_given;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FOR_ANY_TYPE(T)                                                                                                \
    template T Constant<T>(double);                                                                                    \
    template T ConstantOne<T>();                                                                                       \
    template double SquaredDifference(T, T);                                                                           \
    template void PopulateVector(std::vector<T> &, std::mt19937 &, std::uniform_real_distribution<double> &);          \
    template std::string ToString(T);                                                                                  \
    template Precision PrecisionValue<T>();                                                                            \
    template bool PrecisionSupported<T>(const Device &)
#define FOR_SOLVED_TYPE(T)                                                                                             \
    FOR_ANY_TYPE(T);                                                                                                   \
    template T ConstantZero<T>();                                                                                      \
    template BaseType<T>::Type AbsoluteValue<T>(T)
// NOLINTEND(bugprone-macro-parentheses)

FOR_ANY_TYPE(half);
FOR_SOLVED_TYPE(float);
FOR_SOLVED_TYPE(double);
FOR_SOLVED_TYPE(c32);
FOR_SOLVED_TYPE(c64);
template float SmallConstant();
template double SmallConstant();
template std::string ToString(size_t);
template std::string ToString(Layout);
template std::string ToString(Transpose);
template std::string ToString(Triangle);
template std::string ToString(Diagonal);
template std::string ToString(Side);
template std::string ToString(KernelMode);
template size_t ConvertArgument(const char *, size_t);
template int GetArgument(const Words &, std::string &, const std::string &, int);
template size_t GetArgument(const Words &, std::string &, const std::string &, size_t);

} // namespace clblast
