// ROCBLAS_CHECK_NUMERICS.
#include "fixture.h"

extern "C" {
#include "entry.h"
#include "rocblas_table.h"
}

#include <array>
#include <dlfcn.h>
#include <limits>
#include <regex>

namespace {

constexpr rocblas_status fails = rocblas_status_check_numerics_fail;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float one = 1;

class Numerics : public HandleTest {
  protected:
    rocblas_handle checking(const char *mode) {
        return handle_with({{"ROCBLAS_CHECK_NUMERICS", mode}});
    }
};

// Calls any row of the table on small operands in device pointer mode. Bytes of 0x3c are a normal number in every type,
// and bytes of 0xff a NaN.
class EveryRoutine : public Numerics {
  protected:
    enum { operand_bytes = 4096, batch_stride = 64, plain = 0x3c, poison = 0xff };

    void SetUp() override {
        Numerics::SetUp();
        handle = checking("12");
        EXPECT_OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
        for (size_t i = 0; i < API_MAX_ARGUMENTS; i++) {
            memories[i] = on_device(std::vector<char>(operand_bytes));
            arrays[i] = on_device<char *>({memories[i], memories[i] + operand_bytes / 2});
        }
    }

    static std::vector<api_entry> routines() {
        std::vector<api_entry> all;
        api_visit_entries(
            &rocblas_face, NEWEST_SO,
            [](const api_entry *entry, void *list) {
                bool is_first_precision = entry->family->precisions[0] == entry->precision->name[0];
                if (strncmp(entry->family->parameters, "handle", 6) == 0 && !entry->is_64 &&
                    !(entry->family->traits & CROC_ONLY_ASKS) && (entry->form == CROC_PLAIN || is_first_precision)) {
                    static_cast<std::vector<api_entry> *>(list)->push_back(*entry);
                }
            },
            &all);
        EXPECT_GT(all.size(), 200U);
        return all;
    }

    int64_t value_of(const api_entry &entry, size_t i) const {
        static const std::map<std::string, int64_t> fixed = {{"rocblas_fill", rocblas_fill_lower},
                                                             {"rocblas_side", rocblas_side_left},
                                                             {"rocblas_diagonal", rocblas_diagonal_non_unit},
                                                             {"rocblas_operation", op_n},
                                                             {"rocblas_datatype", rocblas_datatype_f32_r},
                                                             {"rocblas_computetype", rocblas_compute_type_f8_f8_f32}};
        const api_parameter &parameter = *entry.arguments[i].parameter;
        std::string name = parameter.name;
        switch (parameter.kind) {
        case FIXED:
            if (name.find("_type") != std::string::npos && strcmp(entry.name, "rocblas_herk_ex") == 0) {
                return name == "a_type" ? rocblas_datatype_f32_c : rocblas_datatype_f64_c;
            }
            if (name.find("_type") != std::string::npos && strcmp(entry.name, "rocblas_syrk_ex") == 0) {
                return name == "a_type" ? rocblas_datatype_f32_r : rocblas_datatype_f64_r;
            }
            return i == 0                        ? reinterpret_cast<int64_t>(handle)
                   : fixed.count(parameter.type) ? fixed.at(parameter.type)
                                                 : 0;
        case INTEGER:
            return name.find("ld") != std::string::npos ? 8 : name == "invA_size" ? 384 : 3;
        case STRIDE:
            return batch_stride;
        case COUNT:
            return 2;
        default:
            return parameter.kind == OPERAND && entry.form == CROC_BATCHED ? reinterpret_cast<int64_t>(arrays[i])
                                                                           : reinterpret_cast<int64_t>(memories[i]);
        }
    }

    // Every argument is an integer or a pointer, so the ABI lets one signature stand for all.
    template <typename ByteOf> rocblas_status call(const api_entry &entry, ByteOf byte_of) {
        std::array<int64_t, API_MAX_ARGUMENTS> values{};
        for (size_t i = 0; i < entry.count; i++) {
            values[i] = value_of(entry, i);
            if (entry.arguments[i].parameter->kind >= SCALAR) {
                gpu_fill(memories[i], static_cast<unsigned char>(byte_of(entry.arguments[i])), operand_bytes);
            }
        }
        void *function = dlsym(RTLD_DEFAULT, entry.name);
        return std::apply(
            [&](auto... each) { return reinterpret_cast<rocblas_status (*)(decltype(each)...)>(function)(each...); },
            values);
    }

    rocblas_handle handle = nullptr;
    char *memories[API_MAX_ARGUMENTS] = {};
    char **arrays[API_MAX_ARGUMENTS] = {};
};

TEST_F(EveryRoutine, FindsANaNInEachOperandThatItReads) {
    const std::regex unread(
        ".*copy.* y|.*(geam|dgmm|trmm)(_batched|_strided_batched)? C|.* (D|invA|param|givens_[cs])");
    for (const api_entry &entry : routines()) {
        EXPECT_OK(call(entry, [](const api_argument &) { return plain; })) << entry.name;
        for (size_t i = 0; i < entry.count; i++) {
            const api_parameter *poisoned = entry.arguments[i].parameter;
            std::string what = std::string(entry.name) + " " + poisoned->name;
            // rotm's param is not checked itself, but its NaNs would reach the outputs.
            if (poisoned->kind != OPERAND || (strcmp(poisoned->name, "param") == 0 && !entry.arguments[i].is_written)) {
                continue;
            }
            EXPECT_EQ(
                call(entry, [&](const api_argument &given) { return given.parameter == poisoned ? poison : plain; }),
                std::regex_match(what, unread) ? rocblas_status_success : fails)
                << what;
        }
    }
}

TEST_F(EveryRoutine, IgnoresWhatZeroScales) {
    const std::regex scales_all(".* beta .*|.*side uplo transA diag .*");
    for (const api_entry &entry : routines()) {
        if (std::regex_match(entry.family->parameters, scales_all)) {
            EXPECT_OK(call(entry, [](const api_argument &given) {
                return given.parameter->kind == SCALAR ? 0 : poison;
            })) << entry.name;
        }
    }
}

TEST_F(Numerics, ModesSayWhatIsPrintedAndWhatFails) {
    const std::string line = "Function name:\trocblas_scopy :- ";
    const std::string denormal = " :\t has_NaN 0 has_zero 1 has_Inf 0 has_denorm 1\n";
    const std::string both = line + "Input" + denormal + line + "Output" + denormal;
    const std::tuple<const char *, std::string, rocblas_status> cases[] = {{"0", "", rocblas_status_success},
                                                                           {"2", both, rocblas_status_success},
                                                                           {"4", "", fails},
                                                                           {"6", line + "Input" + denormal, fails},
                                                                           {"14", "", rocblas_status_success},
                                                                           {"13", both, rocblas_status_success}};
    const float *x = floats({0, 1e-40F});
    for (const auto &[mode, printed, status] : cases) {
        float *y = floats({7, 7});
        rocblas_handle handle = checking(mode);
        rocblas_status returned{};
        EXPECT_EQ(stderr_of([&] { returned = rocblas_scopy(handle, 2, x, 1, y, 1); }), printed) << mode;
        EXPECT_EQ(returned, status) << mode;
        EXPECT_EQ(read(y, 1)[0], status == fails ? 7 : 0) << mode;
    }
}

TEST_F(Numerics, OverflowIsFoundInTheOutput) {
    const float large = 1e30F;
    rocblas_handle handle = checking("6");
    EXPECT_EQ(stderr_of([&] { EXPECT_EQ(rocblas_sscal(handle, 1, &large, floats({large}), 1), fails); }),
              "Function name:\trocblas_sscal :- Output :\t has_NaN 0 has_zero 0 has_Inf 1 has_denorm 0\n");
}

// One NaN at a time, in every place of the array: it counts just where the routine reads.
TEST_F(Numerics, OnlyStoredElementsCount) {
    rocblas_handle handle = checking("4");
    const int n = 4;
    const int ld = 5;
    auto expect_reads = [&](const std::string &pattern, auto routine) {
        std::string found;
        for (size_t i = 0; i < pattern.size(); i++) {
            std::vector<float> a(pattern.size(), 1);
            a[i] = not_a_number;
            found += routine(floats(a), floats(std::vector<float>(size_t{2} * n, 1))) == fails ? '#' : '.';
        }
        EXPECT_EQ(found, pattern);
    };
    const rocblas_fill upper = rocblas_fill_upper;
    const rocblas_fill lower = rocblas_fill_lower;
    expect_reads(".....#....##...###..", [&](float *a, float *x) {
        return rocblas_strmv(handle, upper, rocblas_operation_transpose, rocblas_diagonal_unit, n, a, ld, x, 1);
    });
    expect_reads("..##..###.###..##...", [&](float *a, float *x) {
        return rocblas_sgbmv(handle, op_n, 3, n, 1, 2, &one, a, ld, x, 1, &one, x + n, 1);
    });
    expect_reads(".###.##.#..", [&](float *a, float *x) {
        return rocblas_stpmv(handle, lower, op_n, rocblas_diagonal_unit, n, a, x, 1);
    });
    expect_reads("#.###..", [&](float *a, float *x) {
        const rocblas_float_complex unit = {1, 0};
        auto *z = reinterpret_cast<rocblas_float_complex *>(x);
        return rocblas_chpmv(handle, lower, 2, &unit, reinterpret_cast<rocblas_float_complex *>(a), z, 1, &unit, z + 2,
                             1);
    });
    expect_reads("#..#..#.", [&](float *a, float *x) { return rocblas_scopy(handle, 3, a, -3, x, 1); });
}

TEST_F(Numerics, LastElementOfALongBatchIsReached) {
    std::vector<float> values(3 * 5000UL, 1);
    values.back() = not_a_number;
    rocblas_handle handle = checking("4");
    const float two = 2;
    EXPECT_EQ(rocblas_sscal_strided_batched(handle, 5000, &two, floats(values), 1, 5000, 3), fails);
    EXPECT_OK(rocblas_sscal_strided_batched(handle, 4999, &two, floats(values), 1, 5000, 3));
}

TEST_F(Numerics, EachFormatHasItsOwnDenormalsAndInfinities) {
    const std::tuple<rocblas_datatype, std::array<uint64_t, 4>> formats[] = {
        // the largest denormal, the least normal number, the largest, and the infinity
        {rocblas_datatype_f16_r, {0x83ff, 0x0400, 0x7bff, 0xfc00}},
        {rocblas_datatype_bf16_r, {0x807f, 0x0080, 0x7f7f, 0xff80}},
        {rocblas_datatype_f32_r, {0x807fffff, 0x00800000, 0x7f7fffff, 0xff800000}},
        {rocblas_datatype_f64_r, {0x800fffffffffffff, 0x0010000000000000, 0x7fefffffffffffff, 0xfff0000000000000}}};
    const char *const findings[] = {"has_Inf 0 has_denorm 1", "has_Inf 0 has_denorm 0", "has_Inf 0 has_denorm 0",
                                    "has_Inf 1 has_denorm 0"};
    rocblas_handle handle = checking("1");
    for (const auto &format : formats) {
        rocblas_datatype type = std::get<0>(format);
        rocblas_datatype sum = type == rocblas_datatype_f64_r ? type : rocblas_datatype_f32_r;
        for (size_t i = 0; i < 4; i++) {
            double norm = 0;
            const void *x = on_device<uint64_t>({std::get<1>(format)[i]});
            EXPECT_EQ(stderr_of([&] { EXPECT_OK(rocblas_nrm2_ex(handle, 1, x, type, 1, &norm, type, sum)); }),
                      std::string("Function name:\trocblas_nrm2_ex :- Input :\t has_NaN 0 has_zero 0 ") + findings[i] +
                          "\n");
        }
    }
}

// The NaN of OCP's E4M3 is FNUZ's largest number, and the NaN of FNUZ is OCP's -0.
TEST_F(Numerics, EightBitFloatsHaveTheDevicesFormat) {
    rocblas_handle handle = checking("4");
    auto multiply = [&](uint8_t code) {
        const rocblas_datatype f8 = rocblas_datatype_f8_r;
        const rocblas_datatype f32 = rocblas_datatype_f32_r;
        const void *a = on_device<uint8_t>({code, 0, 0, 0});
        float *c = floats({1});
        return rocblas_gemm_ex3(handle, op_n, op_n, 1, 1, 1, &one, a, f8, 1, a, f8, 1, &one, c, f32, 1, c, f32, 1,
                                rocblas_compute_type_f32, rocblas_gemm_algo_standard, 0, 0);
    };
    EXPECT_EQ(multiply(0x07), fails);
    EXPECT_OK(multiply(0x08));
    EXPECT_NE(multiply(0x7f) == fails, multiply(0x80) == fails);
}

TEST_F(Numerics, NumbersOnTheHostAreCheckedThere) {
    rocblas_handle handle = checking("4");
    for (float b : {4.0F, not_a_number}) {
        float a = 3;
        float c = not_a_number;
        float s = not_a_number;
        rocblas_status expected = b == 4 ? rocblas_status_success : fails;
        EXPECT_EQ(rocblas_srotg(handle, &a, &b, &c, &s), expected);
    }
}

TEST_F(Numerics, CapturedCallsAreNotChecked) {
    rocblas_handle handle = checking("4");
    float *x = floats({not_a_number, 1});
    void *stream = gpu_stream_create();
    EXPECT_OK(rocblas_set_stream(handle, static_cast<hipStream_t>(stream)));
    gpu_capture_begin(stream);
    EXPECT_OK(rocblas_scopy(handle, 1, x, 1, x + 1, 1));
    gpu_graph_destroy(gpu_capture_end(stream));
    EXPECT_EQ(rocblas_scopy(handle, 1, x, 1, x + 1, 1), fails);
    gpu_stream_destroy(stream);
}

} // namespace
