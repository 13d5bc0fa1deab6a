// The routines that only the oldest or the newest library has.
#include "sonames.h"

namespace {

constexpr rocblas_status success = rocblas_status_success;
constexpr rocblas_datatype f32 = rocblas_datatype_f32_r;
constexpr rocblas_datatype i8 = rocblas_datatype_i8_r;
constexpr rocblas_datatype i32 = rocblas_datatype_i32_r;

template <typename T> std::vector<T> draw(Random &random, size_t count) {
    std::vector<T> values(count);
    for (T &value : values) {
        value = static_cast<T>(random.between(-3, 3));
    }
    return values;
}

// Where a matrix's elements lie.
struct Layout {
    rocblas_stride row, column, first = 0;

    size_t operator()(int64_t i, int64_t j) const {
        return static_cast<size_t>(first + (i * row) + (j * column));
    }
};

Layout layout_of(rocblas_operation operation, int64_t leading, int64_t first = 0) {
    return operation == op_n ? Layout{1, leading, first} : Layout{leading, 1, first};
}

// D = alpha * A * B + beta * C, where each operand is a function of a row and a column.
template <typename T, typename A, typename B, typename C>
void multiply(Shape shape, T alpha, A a, B b, T beta, C c, std::vector<T> &d, Layout of_d) {
    for (int64_t i = 0; i < shape.m; i++) {
        for (int64_t j = 0; j < shape.n; j++) {
            T sum = 0;
            for (int64_t l = 0; l < shape.k; l++) {
                sum += a(i, l) * b(l, j);
            }
            d[of_d(i, j)] = (alpha * sum) + (beta * c(i, j));
        }
    }
}

template <typename T> auto reader(const std::vector<T> &values, Layout layout) {
    return [&values, layout](int64_t i, int64_t j) { return values[layout(i, j)]; };
}

class Legacy : public testing::Test {
  protected:
    const Soname library{0};
    rocblas_handle handle = library.handle;
    Random random;
};

template <typename T> void check_trmm(const Soname &library, Random &random, const std::string &name) {
    constexpr int m = 6, n = 5, ld = 7, count = 2;
    constexpr rocblas_stride stride = 50;
    const size_t parts = name[8] == 'c' || name[8] == 'z' ? 2 : 1;
    const T scalar[2] = {2, -1};
    const auto values = draw<T>(random, count * stride * parts);
    const DeviceArray<T> a(draw<T>(random, values.size()));
    const DeviceArray<T> wanted(values);
    const auto run = [&](const Soname &where, const std::string &symbol, auto... operands) {
        EXPECT_EQ(where.call(symbol, where.handle, rocblas_side_left, rocblas_fill_upper, op_t,
                             rocblas_diagonal_non_unit, m, n, scalar, operands...),
                  success);
    };
    run(Soname(5), name + "_strided_batched", a.get(), ld, stride, wanted.get(), ld, stride, wanted.get(), ld, stride,
        count);
    ASSERT_NE(wanted.read(), values);

    const auto second = [&](const DeviceArray<T> &array) { return array.get() + (stride * parts); };
    const auto pointers = [&](const DeviceArray<T> &array) { return DeviceArray<T *>({array.get(), second(array)}); };
    const DeviceArray<T> b(values);
    const std::vector<T> before[6] = {values, values, values, values, values, values};
    const std::vector<DeviceArray<T>> c(std::begin(before), std::end(before));
    run(library, name, a.get(), ld, c[0].get(), ld);
    run(library, name, second(a), ld, second(c[0]), ld);
    run(library, name + "_batched", pointers(a).get(), ld, pointers(c[1]).get(), ld, count);
    run(library, name + "_strided_batched", a.get(), ld, stride, c[2].get(), ld, stride, count);
    run(library, name + "_outofplace", a.get(), ld, b.get(), ld, c[3].get(), ld);
    run(library, name + "_outofplace", second(a), ld, second(b), ld, second(c[3]), ld);
    run(library, name + "_outofplace_batched", pointers(a).get(), ld, pointers(b).get(), ld, pointers(c[4]).get(), ld,
        count);
    run(library, name + "_outofplace_strided_batched", a.get(), ld, stride, b.get(), ld, stride, c[5].get(), ld, stride,
        count);
    for (size_t form = 0; form < c.size(); form++) {
        EXPECT_EQ(c[form].read(), wanted.read()) << name << ", form " << form;
    }
    EXPECT_EQ(b.read(), values);
}

TEST_F(Legacy, BothKindsOfTrmmMatchTheNewOne) {
    check_trmm<float>(library, random, "rocblas_strmm");
    check_trmm<double>(library, random, "rocblas_dtrmm");
    check_trmm<float>(library, random, "rocblas_ctrmm");
    check_trmm<double>(library, random, "rocblas_ztrmm");
}

TEST_F(Legacy, GemmExt2TakesAnyStrides) {
    const Layout layouts[][4] = {
        {{1, 20}, {1, 12}, {0, 1}, {1, 21}}, // one row of C serves all
        {{12, 1}, {20, 1}, {20, 1}, {21, 1}},
        {{2, 41}, {53, 3}, {1, 0}, {3, 60}},
    };
    const float scalars[] = {2, -3};
    for (const auto &[of_a, of_b, of_c, of_d] : layouts) {
        const auto inputs = draw<float>(random, 1000);
        auto wanted = draw<float>(random, 1000);
        const DeviceArray<float> in(inputs);
        const DeviceArray<float> d(wanted);
        const auto run = [&, a = of_a, b = of_b, c = of_c, out = of_d](int m, const float *matrix) {
            return library.call("rocblas_gemm_ext2", handle, m, 13, 11, scalars, matrix, f32, a.row, a.column, in.get(),
                                f32, b.row, b.column, scalars + 1, in.get(), f32, c.row, c.column, d.get(), f32,
                                out.row, out.column, f32, 0, 0, 0);
        };
        EXPECT_EQ(run(-1, in.get()), rocblas_status_invalid_size);
        EXPECT_EQ(run(19, nullptr), rocblas_status_invalid_pointer);
        ASSERT_EQ(run(19, in.get()), success);
        multiply({19, 13, 11}, scalars[0], reader(inputs, of_a), reader(inputs, of_b), scalars[1], reader(inputs, of_c),
                 wanted, of_d);
        EXPECT_EQ(d.read(), wanted);
    }
}

TEST_F(Legacy, PackedIntegersInterleaveFourStepsOfK) {
    constexpr int m = 9, n = 7, k = 12, ld = 16, flags = rocblas_gemm_flags_pack_int8x4;
    const int32_t scalars[] = {2, -3};
    const auto factors = draw<int8_t>(random, 200);
    const auto c = draw<int32_t>(random, 200);
    const DeviceArray<int8_t> in(factors);
    const auto factor = [&](bool is_interleaved, int64_t line, int64_t l) {
        return factors[static_cast<size_t>(is_interleaved ? (l / 4 * 4 * ld) + (4 * line) + (l % 4) : (line * ld) + l)];
    };
    for (rocblas_operation trans_a : {op_n, op_t}) {
        for (rocblas_operation trans_b : {op_n, op_t}) {
            auto wanted = c;
            multiply(
                {m, n, k}, scalars[0], [&](int64_t i, int64_t l) { return factor(trans_a == op_n, i, l); },
                [&](int64_t l, int64_t j) { return factor(trans_b != op_n, j, l); }, scalars[1], reader(c, {1, ld}),
                wanted, {1, ld});
            const DeviceArray<int32_t> d(c);
            const auto run = [&](int depth) {
                return library.call("rocblas_gemm_ex", handle, trans_a, trans_b, m, n, depth, scalars, in.get(), i8, ld,
                                    in.get(), i8, ld, scalars + 1, d.get(), i32, ld, d.get(), i32, ld, i32, 0, 0,
                                    flags);
            };
            EXPECT_EQ(run(k - 1), rocblas_status_invalid_size);
            ASSERT_EQ(run(k), success);
            EXPECT_EQ(d.read(), wanted);

            const DeviceArray<int32_t> e(c);
            const Layout of_a = layout_of(trans_a, ld);
            const Layout of_b = layout_of(trans_b, ld);
            const Layout of_e = layout_of(op_n, ld);
            ASSERT_EQ(library.call("rocblas_gemm_ext2", handle, m, n, k, scalars, in.get(), i8, of_a.row, of_a.column,
                                   in.get(), i8, of_b.row, of_b.column, scalars + 1, e.get(), i32, of_e.row,
                                   of_e.column, e.get(), i32, of_e.row, of_e.column, i32, 0, 0, flags),
                      success);
            EXPECT_EQ(e.read(), wanted);
        }
    }
}

TEST_F(Legacy, TheIntegerLayoutFollowsItsSetting) {
    const unsigned usual = std::string(crocblas_device_target(make_handle().get())) == "gfx908" ? 0 : 1;
    const unsigned answers[] = {usual, 0x4, 0x5};
    for (int setting : {0, 1, 2}) {
        int found = -1;
        unsigned flags = setting == 1 ? 0x5 : 0x4;
        ASSERT_EQ(library.call("rocblas_set_int8_type_for_hipblas", handle, setting), success);
        ASSERT_EQ(library.call("rocblas_get_int8_type_for_hipblas", handle, &found), success);
        ASSERT_EQ(library.call("rocblas_query_int8_layout_flag", handle, &flags), success);
        EXPECT_EQ(found, setting);
        EXPECT_EQ(flags, answers[setting]);
    }
    unsigned flags = 0;
    ASSERT_EQ(library.call("rocblas_set_int8_type_for_hipblas", handle, 3), success);
    EXPECT_EQ(library.call("rocblas_query_int8_layout_flag", handle, &flags), rocblas_status_invalid_value);
    EXPECT_EQ(library.call("rocblas_query_int8_layout_flag", handle, nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(library.call("rocblas_set_int8_type_for_hipblas", nullptr, 0), rocblas_status_invalid_handle);
}

TEST_F(Legacy, KernelNamesAreNotImplementedAsInRocblas) {
    const Handle newest = make_handle();
    const auto ask = [&](auto function) {
        return function(newest.get(), op_n, op_n, 1, 1, 1, nullptr, nullptr, 1, 0, nullptr, 1, 0, nullptr, nullptr, 1,
                        0, 1);
    };
    EXPECT_EQ(ask(rocblas_hgemm_kernel_name), rocblas_status_not_implemented);
    EXPECT_EQ(ask(rocblas_sgemm_kernel_name), rocblas_status_not_implemented);
    EXPECT_EQ(ask(rocblas_dgemm_kernel_name), rocblas_status_not_implemented);
}

// Four groups, of which two are empty. Each operand of each problem has a slot of its own in one array.
template <typename T, typename Integer> struct Groups {
    static constexpr int64_t slot = 400, problems = 6;
    std::vector<rocblas_operation> trans_a = {op_n, op_n, op_t, op_t}, trans_b = {op_t, op_n, op_n, op_n};
    std::vector<Integer> m = {17, 0, 5, 3}, n = {4, 2, 5, 18}, k = {9, 2, 5, 6}, sizes = {2, 1, 0, 3};
    std::vector<Integer> lda = {18, 1, 5, 7}, ldb = {5, 2, 5, 8}, ldc = {19, 1, 5, 4}, ldd = {20, 1, 5, 3};
    std::vector<T> scalars = {2, 9, 9, -1, -3, 9, 9, 0};
    Random random;
    std::vector<T> before = draw<T>(random, 4 * problems * slot);
    DeviceArray<T> memory{before}, device_scalars{scalars};
    DeviceArray<T *> pointers{slots()};

    std::vector<T *> slots() const {
        std::vector<T *> all(4 * problems);
        for (size_t i = 0; i < all.size(); i++) {
            all[i] = memory.get() + (i * slot);
        }
        return all;
    }

    T **array(int64_t operand) const {
        return pointers.get() + (operand * problems);
    }

    std::vector<T> wanted(bool is_in_place) const {
        std::vector<T> after = before;
        int64_t first = 0;
        for (size_t group = 0; group < sizes.size(); group++) {
            for (int64_t i = 0; i < sizes[group]; i++, first += slot) {
                const Layout of_c = {1, ldc[group], first + (2 * problems * slot)};
                const Layout of_d = {1, ldd[group], first + (3 * problems * slot)};
                multiply({m[group], n[group], k[group]}, scalars[group],
                         reader(before, layout_of(trans_a[group], lda[group], first)),
                         reader(before, layout_of(trans_b[group], ldb[group], first + (problems * slot))),
                         scalars[4 + group], reader(before, of_c), after, is_in_place ? of_c : of_d);
            }
        }
        return after;
    }

    template <typename Function> rocblas_status run(Function function, rocblas_handle handle, Integer count = 4) const {
        rocblas_pointer_mode mode = rocblas_pointer_mode_host;
        rocblas_get_pointer_mode(handle, &mode);
        const T *alpha = mode == rocblas_pointer_mode_host ? scalars.data() : device_scalars.get();
        const auto untyped = [&](int64_t operand) { return reinterpret_cast<void **>(array(operand)); };
        const rocblas_datatype type = sizeof(T) == 4 ? f32 : rocblas_datatype_f64_r;
        if constexpr (std::is_invocable_v<Function, rocblas_handle, std::nullptr_t, std::nullptr_t, Integer *,
                                          Integer *, Integer *, T *, T **, Integer *, T **, Integer *, T *, T **,
                                          Integer *, Integer, Integer *>) {
            return function(handle, trans_a.data(), trans_b.data(), m.data(), n.data(), k.data(), alpha, array(0),
                            lda.data(), array(1), ldb.data(), alpha + 4, array(2), ldc.data(), count, sizes.data());
        } else {
            return function(handle, trans_a.data(), trans_b.data(), m.data(), n.data(), k.data(), alpha, untyped(0),
                            type, lda.data(), untyped(1), type, ldb.data(), alpha + 4, untyped(2), type, ldc.data(),
                            untyped(3), type, ldd.data(), count, sizes.data(), type, rocblas_gemm_algo_standard, 0);
        }
    }
};

class Grouped : public DeviceTest {
  protected:
    template <typename T, typename Integer, typename Function> void check(Function function, bool is_in_place) {
        for (rocblas_pointer_mode mode : {rocblas_pointer_mode_device, rocblas_pointer_mode_host}) {
            const Groups<T, Integer> groups;
            ASSERT_EQ(rocblas_set_pointer_mode(handle, mode), success);
            ASSERT_EQ(groups.run(function, handle), success);
            EXPECT_TRUE(groups.memory.read() == groups.wanted(is_in_place));
        }
    }
};

TEST_F(Grouped, EachGroupHasItsOwnShapeAndScalars) {
    check<float, rocblas_int>(rocblas_sgemm_grouped_batched, true);
    check<float, int64_t>(rocblas_sgemm_grouped_batched_64, true);
    check<double, rocblas_int>(rocblas_dgemm_grouped_batched, true);
    check<double, int64_t>(rocblas_dgemm_grouped_batched_64, true);
    check<float, rocblas_int>(rocblas_gemm_grouped_batched_ex, false);
    check<double, int64_t>(rocblas_gemm_grouped_batched_ex_64, false);
}

TEST_F(Grouped, ABadGroupStopsThoseBeforeIt) {
    Groups<float, rocblas_int> groups;
    const auto run = [&](rocblas_int count) { return groups.run(rocblas_sgemm_grouped_batched, handle, count); };
    EXPECT_EQ(groups.run(rocblas_sgemm_grouped_batched, nullptr), rocblas_status_invalid_handle);
    EXPECT_EQ(run(-1), rocblas_status_invalid_size);
    EXPECT_EQ(run(0), success);
    groups.ldc[3] = 2;
    EXPECT_EQ(run(4), rocblas_status_invalid_size);
    groups.sizes[2] = -1;
    EXPECT_EQ(run(3), rocblas_status_invalid_size);
    groups.trans_a[1] = static_cast<rocblas_operation>(0);
    EXPECT_EQ(run(2), rocblas_status_invalid_value);
    groups.k = std::vector<rocblas_int>();
    EXPECT_EQ(run(1), rocblas_status_invalid_pointer);
    EXPECT_TRUE(groups.memory.read() == groups.before);
}

TEST_F(Grouped, ASizeQueryComputesNothing) {
    const Groups<float, rocblas_int> groups;
    size_t bytes = 0;
    ASSERT_EQ(rocblas_start_device_memory_size_query(handle), success);
    const rocblas_status status = groups.run(rocblas_sgemm_grouped_batched, handle);
    ASSERT_EQ(rocblas_stop_device_memory_size_query(handle, &bytes), success);
    EXPECT_EQ(status, bytes ? rocblas_status_size_increased : rocblas_status_size_unchanged);
    EXPECT_TRUE(groups.memory.read() == groups.before);
}

} // namespace
