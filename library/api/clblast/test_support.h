// The private functions of CLBlast that its test programs import. Debian links those to libclblast.so.1, so without
// these they would not start once this library is installed. No public header has them.
#ifndef CROC_CLBLAST_TEST_SUPPORT_H
#define CROC_CLBLAST_TEST_SUPPORT_H

#include <clblast.h>

#include <complex>
#include <random>
#include <vector>

namespace clblast {

struct Device {
    cl_device_id id;
};

template <typename T> struct BaseType {
    using Type = decltype(std::real(T()));
};

template <typename T> T Constant(double value);
template <typename T> T ConstantZero();
template <typename T> T ConstantOne();
template <typename T> T SmallConstant();
template <typename T> typename BaseType<T>::Type AbsoluteValue(T value);
template <typename T> double SquaredDifference(T first, T second);
template <typename T>
void PopulateVector(std::vector<T> &elements, std::mt19937 &engine, std::uniform_real_distribution<double> &range);
template <typename T> std::string ToString(T value);

template <typename T> Precision PrecisionValue();
template <typename T> bool PrecisionSupported(const Device &device);
std::string GetDeviceName(const Device &device);

// The command line, and then the words of CLBLAST_ARGUMENTS.
std::vector<std::string> RetrieveCommandLineArguments(int argc, char **argv);
template <typename T> T ConvertArgument(const char *text, T preset);

// Both take an option with one dash or two, and add a line to `help`.
template <typename T>
T GetArgument(const std::vector<std::string> &words, std::string &help, const std::string &option, T preset);
bool CheckArgument(const std::vector<std::string> &words, std::string &help, const std::string &option);

} // namespace clblast

#endif
