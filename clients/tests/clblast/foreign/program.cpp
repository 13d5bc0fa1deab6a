// A program that is built on CLBlast's own header and library. With no argument it multiplies and tunes. With any, it
// prints what the private functions of test_support.h give.
#include "test_support.h"

#include <cstdio>

using namespace clblast;

namespace {

template <typename T> void print_support(const Device &device) {
    std::mt19937 engine(7); // NOLINT(bugprone-random-generator-seed): two runs must agree
    std::uniform_real_distribution<double> range(-2, 2);
    std::vector<T> drawn(2);
    PopulateVector(drawn, engine, range);
    printf("%d %d %s %s %s %.2g\n", static_cast<int>(PrecisionValue<T>()), PrecisionSupported<T>(device),
           ToString(Constant<T>(-2.5)).c_str(), ToString(ConstantOne<T>()).c_str(),
           std::is_integral_v<T> ? "" : ToString(drawn[1]).c_str(), SquaredDifference(drawn[0], drawn[1]));
    if constexpr (!std::is_integral_v<T>) {
        printf("%s %.6g\n", ToString(ConstantZero<T>()).c_str(), static_cast<double>(AbsoluteValue(drawn[0])));
    }
}

template <typename... T> void print_all(T... values) {
    (puts(ToString(values).c_str()), ...);
}

void print_support(const Device &device, int argc, char **argv) {
    print_support<cl_half>(device);
    print_support<float>(device);
    print_support<double>(device);
    print_support<std::complex<float>>(device);
    print_support<std::complex<double>>(device);
    print_all(Layout::kRowMajor, Layout::kColMajor, Transpose::kNo, Transpose::kYes, Transpose::kConjugate,
              Triangle::kUpper, Triangle::kLower, Diagonal::kUnit, Diagonal::kNonUnit, Side::kLeft, Side::kRight,
              KernelMode::kConvolution, KernelMode::kCrossCorrelation, ConvertArgument<size_t>("12", 3),
              ConvertArgument<size_t>(nullptr, 3));
    const std::vector<std::string> words = RetrieveCommandLineArguments(argc, argv);
    std::string help;
    for (const char *option : {"first", "second", "third", "absent"}) {
        int number = GetArgument(words, help, option, 1);
        size_t size = GetArgument(words, help, option, size_t{2});
        printf("%d %zu %d\n", number, size, CheckArgument(words, help, option));
    }
    printf("%s%g %g %d\n", help.c_str(), static_cast<double>(SmallConstant<float>()), SmallConstant<double>(),
           GetDeviceName(device).empty());
}

bool multiplies(cl_context context, cl_command_queue queue) {
    std::complex<float> numbers[] = {{1, 2}, {3, 4}, {5, 6}};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, nullptr);
    StatusCode status = Axpy<std::complex<float>>(1, {0, 1}, buffer, 1, 1, buffer, 2, 1, &queue);
    if (status == StatusCode::kSuccess) {
        status = Gemm<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kYes, 1, 1, 2, 2, buffer, 2, 2, buffer, 4, 2,
                             -1, buffer, 0, 1, &queue);
    }
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, nullptr, nullptr);
    return status == StatusCode::kSuccess && numbers[2] == std::complex<float>(1, 9) && numbers[0].real() == 77;
}

bool tunes(cl_device_id device, cl_command_queue queue) {
    std::unordered_map<std::string, size_t> tuned, retrieved;
    if (TuneCopy<float>(&queue, 64, 64, 1, tuned) != StatusCode::kSuccess || !tuned.count("COPY_WPT")) {
        return false;
    }
    tuned["COPY_WPT"] *= 2;
    return OverrideParameters(device, "Copy", Precision::kSingle, tuned) == StatusCode::kSuccess &&
           RetrieveParameters(device, "Copy", Precision::kSingle, retrieved) == StatusCode::kSuccess &&
           retrieved == tuned && ClearCache() == StatusCode::kSuccess;
}

} // namespace

int main(int argc, char **argv) try {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr)) {
        return EXIT_FAILURE;
    }
    if (argc > 1) {
        print_support(Device{device}, argc, argv);
        return EXIT_SUCCESS;
    }
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    return multiplies(context, queue) && tunes(device, queue) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (...) {
    return EXIT_FAILURE;
}
