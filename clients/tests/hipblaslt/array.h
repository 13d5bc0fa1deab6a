// Matrices on the host and on the device, in each of hipBLASLt's types and orders.
#ifndef TESTS_ARRAY_H
#define TESTS_ARRAY_H

#include "matmul_trial.h"

extern "C" {
#include "element.h"
#include "gpu.h"
}

#include <algorithm>
#include <cmath>
#include <cstring>

constexpr auto e8m0 = static_cast<hipDataType>(30);

struct Format {
    hipDataType type;
    element_type element; // NO_TYPE for the microscaling formats
    int bits, mantissa_bits, bias;
};

constexpr Format formats[] = {{HIP_R_16F, F16, 16, 0, 0},
                              {HIP_R_16BF, BF16, 16, 0, 0},
                              {HIP_R_32F, F32, 32, 0, 0},
                              {HIP_R_64F, F64, 64, 0, 0},
                              {HIP_R_8I, I8, 8, 0, 0},
                              {HIP_R_32I, I32, 32, 0, 0},
                              {HIP_R_8F_E4M3, F8, 8, 0, 0},
                              {HIP_R_8F_E5M2, BF8, 8, 0, 0},
                              {HIP_R_8F_E4M3_FNUZ, F8_FNUZ, 8, 0, 0},
                              {HIP_R_8F_E5M2_FNUZ, BF8_FNUZ, 8, 0, 0},
                              {e2m1, NO_TYPE, 4, 1, 1},
                              {e2m3, NO_TYPE, 6, 3, 1},
                              {e3m2, NO_TYPE, 6, 2, 3},
                              {e8m0, NO_TYPE, 8, 0, 127}};

inline const Format &format_of(hipDataType type) {
    return *std::find_if(std::begin(formats), std::end(formats), [=](const Format &f) { return f.type == type; });
}

// Integers saturate here, and so do finite values in an 8-bit float. Of those, only OCP's E5M2 has an infinity.
inline double rounded(hipDataType type, double value) {
    if (format_of(type).bits == 8 && type != HIP_R_8I) {
        if (std::isinf(value)) {
            return type == HIP_R_8F_E5M2 ? value : NAN;
        }
        value = std::clamp(value, -57344.0, 57344.0);
    }
    double most = type == HIP_R_8I ? 127 : type == HIP_R_32I ? INT32_MAX : HUGE_VAL;
    return std::isfinite(most) ? std::clamp(std::nearbyint(value), -most - 1, most)
                               : element_round(format_of(type).element, {value, 0}).re;
}

struct Extents {
    int64_t rows, columns = 1, batches = 1;
};

inline int64_t ceiling(int64_t count, int64_t unit) {
    return (count + unit - 1) / unit;
}

// In elements.
struct Spacing {
    int64_t gap = 0, multiple = 1; // of lines, and of batches
    bool is_odd = false;
    int64_t lead = 0, guard_lines = 0; // before and after all
    int64_t copies = 1;                // of all batches, which follow as further ones

    int64_t pitch(int64_t length) const {
        return ceiling(length + gap, multiple) * multiple + is_odd;
    }
};

// Matrices in an allocation that ends with them, or with their guard. Every byte starts as a NaN.
class Array {
  public:
    Array(hipDataType type, Extents size, bool by_rows = false, Spacing space = {}, int64_t swizzle_run = 0)
        : format(format_of(type)), extents(size), spacing(space), is_by_rows(by_rows), run(swizzle_run),
          ld(run ? ceiling(size.rows, 4 * run) * 4 * run : space.pitch(by_rows ? size.columns : size.rows)),
          stride(run ? ld * ceiling(size.columns, 16) * 16 : space.pitch(ld * (by_rows ? size.rows : size.columns))) {
        bool is_empty = size.rows * size.columns == 0;
        span = is_empty ? 0
               : run    ? stride * size.batches
                        : index(size.rows - 1, size.columns - 1, size.batches - 1) + 1;
        int64_t count = space.lead + (space.copies - 1) * size.batches * stride + span + space.guard_lines * ld;
        bytes.assign(std::max<size_t>(size_t(count * format.bits + 7) / 8, 1),
                     format.element == NO_TYPE ? 0xff : element_poison(format.element));
        device = gpu_allocate(bytes.size());
    }
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;
    ~Array() {
        gpu_free(device);
    }

    int64_t index(int64_t row, int64_t column, int64_t batch) const {
        if (run) {
            return batch * stride + column / 16 * 16 * ld + row / run * 16 * run + column % 16 * run + row % run;
        }
        return batch * stride + (is_by_rows ? row * ld + column : column * ld + row);
    }

    // Fills every element, and keeps the values: column by column, with no gaps.
    template <typename Choose> Array &fill(Choose choose) {
        values.reserve(size_t(extents.rows * extents.columns * extents.batches));
        for (int64_t batch = 0; batch < extents.batches; batch++) {
            for (int64_t column = 0; column < extents.columns; column++) {
                for (int64_t row = 0; row < extents.rows; row++) {
                    values.push_back(put(index(row, column, batch), choose(row, column)));
                }
            }
        }
        copy_batches(bytes);
        return *this;
    }

    double at(int64_t row, int64_t column = 0, int64_t batch = 0) const {
        return values.data()[(batch * extents.columns + column) * extents.rows + row];
    }

    void *on_host() const {
        return const_cast<unsigned char *>(bytes.data()); // GroupedGemm takes no pointer to const
    }

    void *upload() const {
        if (values.empty()) {
            gpu_fill(device, bytes[0], bytes.size());
        } else {
            gpu_upload(device, bytes.data(), bytes.size());
        }
        return static_cast<char *>(device) + byte_of(0);
    }

    void expect_untouched(const char *name) const {
        download();
        expect_bytes(name, bytes);
    }

    // Each element of every `step`th row must be the rounding of a number within its slack, and the gaps must be as
    // they were. The numbers must be the same in each call, since bytes that have passed are not judged again.
    void expect(const char *name, const std::vector<double> &exact, const std::vector<double> &slack,
                int64_t step = 1) const {
        download();
        if (found == passed) {
            return;
        }
        std::vector<unsigned char> wanted = bytes;
        const double *middle = exact.data(), *room = slack.data();
        for (int64_t line = 0; line < extents.columns * extents.batches; line++) {
            int64_t column = line % extents.columns, batch = line / extents.columns;
            for (int64_t row = 0; row < extents.rows; row++) {
                size_t place = byte_of(index(row, column, batch));
                std::memcpy(wanted.data() + place, found.data() + place, size_t(format.bits) / 8);
                if (row % step) {
                    continue;
                }
                double value = element_read(format.element, found.data() + place).re;
                if (!is_within(value, *middle++, *room++)) {
                    FAIL() << name << "(" << row << ", " << column << ") of batch " << batch << " is " << value
                           << ", not " << middle[-1] << " within " << room[-1];
                }
            }
        }
        copy_batches(wanted);
        expect_bytes(name, wanted);
        passed.swap(wanted);
    }

    hipblasLtMatrixLayout_t layout(hipblasLtOrder_t order) const {
        hipblasLtMatrixLayout_t made = nullptr;
        auto batches = int32_t(extents.batches * spacing.copies);
        EXPECT_OK(hipblasLtMatrixLayoutCreate(&made, format.type, uint64_t(extents.rows), uint64_t(extents.columns),
                                              run ? extents.rows : std::max<int64_t>(ld, 1)));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, 4));
        EXPECT_OK(hipblasLtMatrixLayoutSetAttribute(made, HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8));
        return made;
    }

    const Format &format;
    const Extents extents;
    const Spacing spacing;
    const bool is_by_rows;
    const int64_t run, ld, stride;

  private:
    size_t byte_of(int64_t place) const {
        return size_t((spacing.lead + place) * format.bits / 8);
    }

    void copy_batches(std::vector<unsigned char> &image) const {
        for (int64_t copy = 1; copy < spacing.copies; copy++) {
            std::memcpy(image.data() + byte_of(copy * extents.batches * stride), image.data() + byte_of(0),
                        byte_of(span) - byte_of(0));
        }
    }

    bool is_within(double value, double wanted, double room) const {
        if (std::isinf(wanted)) {
            wanted = rounded(format.type, wanted);
            room = 0;
        }
        return std::isnan(wanted)
                   ? std::isnan(value)
                   : rounded(format.type, wanted - room) <= value && value <= rounded(format.type, wanted + room);
    }

    void download() const {
        found.resize(bytes.size());
        gpu_download(found.data(), device, found.size());
    }

    void expect_bytes(const char *name, const std::vector<unsigned char> &wanted) const {
        if (found != wanted) {
            int64_t byte = std::mismatch(found.begin(), found.end(), wanted.begin()).first - found.begin();
            ADD_FAILURE() << name << " has a stray write, or a batch unlike the one that it copies, at element "
                          << byte * 8 / format.bits - spacing.lead << "; ld " << ld << ", batch stride " << stride;
        }
    }

    // For a microscaling format, `value` is the code.
    double put(int64_t place, double value) {
        if (format.element != NO_TYPE) {
            unsigned char *element = bytes.data() + byte_of(place);
            element_write(format.element, element, {value, 0});
            return element_read(format.element, element).re;
        }
        int code = int(value);
        for (int bit = 0; bit < format.bits; bit++) {
            int64_t position = int64_t(byte_of(0)) * 8 + place * format.bits + bit;
            bytes.data()[position / 8] &= (unsigned char)~((~code >> bit & 1) << position % 8);
        }
        if (format.type == e8m0) {
            return std::ldexp(1, code - format.bias);
        }
        int sign = (1 << format.bits) / 2, one = 1 << format.mantissa_bits, exponent = (code & (sign - 1)) / one;
        double size = std::ldexp(code % one + (exponent ? one : 0), std::max(exponent, 1) - format.bias) / one;
        return code & sign ? -size : size;
    }

    int64_t span; // of one copy
    std::vector<unsigned char> bytes;
    mutable std::vector<unsigned char> found, passed;
    std::vector<double> values;
    void *device;
};

#endif
