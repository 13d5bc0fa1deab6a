// Products and conversions of narrow floats, against the formats' definitions and AMD's published layouts.
#include "harness.h"
#include "kernels/narrow.h"

#include <cmath>
#include <random>

namespace {

// What a format has beside numbers: nothing, NaN in its last code or in place of -0, or all that IEEE 754 has.
enum Specials { NONE, LAST_IS_NAN, FNUZ, IEEE };

struct Format {
    int exponent_bits, mantissa_bits, bias;
    Specials specials;

    int bits() const {
        return 1 + exponent_bits + mantissa_bits;
    }
    uint32_t sign() const {
        return 1U << exponent_bits << mantissa_bits;
    }
    uint32_t largest() const {
        return sign() - 1 - (specials == IEEE ? 1U << mantissa_bits : specials == LAST_IS_NAN);
    }
    // As if the exponent had no end.
    double size(uint32_t code) const {
        auto exponent = static_cast<int>(code >> mantissa_bits);
        double fraction = std::ldexp(code % (1U << mantissa_bits), -mantissa_bits);
        return exponent ? std::ldexp(1 + fraction, exponent - bias) : std::ldexp(fraction, 1 - bias);
    }
    double value(uint32_t code) const {
        uint32_t rest = code % sign();
        double factor = code & sign() ? -1 : 1;
        if (rest > largest() || (specials == FNUZ && code == sign())) {
            return specials == IEEE && rest == largest() + 1 ? factor * HUGE_VAL : std::nan("");
        }
        return factor * size(rest);
    }
    // To nearest even. Overflow is as in the CDNA3 ISA's table of FP16_OVFL, and for FP4 in Composable Kernel's tests.
    double round(double exact, bool saturates) const {
        if (std::isnan(exact) && specials != NONE) {
            return exact;
        }
        uint32_t code = 0;
        for (uint32_t step = sign(); step; step /= 2) {
            code += code + step <= largest() && !(size(code + step) > std::abs(exact)) ? step : 0;
        }
        double middle = (size(code) + size(code + 1)) / 2;
        code += std::abs(exact) > middle || (std::abs(exact) == middle && code % 2);
        if (code > largest() && !saturates && specials != NONE) {
            return specials == IEEE ? std::copysign(HUGE_VAL, exact) : std::nan("");
        }
        return code == 0 && specials == FNUZ ? 0 : std::copysign(size(std::min(code, largest())), exact);
    }
};

// The Open Compute Project's E4M3, E5M2, E2M3, E3M2 and E2M1, in the order of cbsz and blgp.
constexpr Format formats[] = {
    {4, 3, 7, LAST_IS_NAN}, {5, 2, 15, IEEE}, {2, 3, 1, NONE}, {3, 2, 3, NONE}, {2, 1, 1, NONE}};

double scale_of(uint32_t code) {
    return code == 255 ? std::nan("") : std::ldexp(1, static_cast<int>(code) - 127);
}

bool is_same(double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

uint32_t below(uint32_t end) {
    static std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): runs must repeat
    return static_cast<uint32_t>(random() % end);
}

// The first k of each 16 elements of a lane, by group of lanes, as Composable Kernel's mx_mfma_op test lists them.
size_t first_k(size_t size, const Format &format, size_t group, size_t half) {
    constexpr size_t bytes_16[4][2] = {{0, 64}, {16, 80}, {32, 96}, {48, 112}}, bytes_32[2][2] = {{0, 32}, {16, 48}};
    constexpr size_t narrower[4][2] = {{0, 16}, {32, 48}, {64, 80}, {96, 112}};
    return (format.bits() < 8 ? narrower : size == 16 ? bytes_16 : bytes_32)[group][half];
}

// A, or the transpose of B.
struct Input {
    double elements[32][128], scales[32][4];
};

// Sums are exact in f32 either way: all of k holds eighths up to 8 with scales near 1, or one k holds anything.
constexpr size_t ALL_K = SIZE_MAX;

uint32_t choose_code(const Format &format, size_t k, size_t only_k) {
    for (;;) {
        uint32_t code = only_k == ALL_K || k == only_k ? below(2 * format.sign()) : 0;
        if (only_k != ALL_K || (std::abs(format.value(code)) <= 8 && std::fmod(format.value(code), 0.125) == 0)) {
            return code;
        }
    }
}

Input fill_input(std::vector<narrow_product> &lanes, size_t size, int side, const Format &format, int scale_byte,
                 size_t only_k) {
    Input input{};
    auto bits = static_cast<size_t>(format.bits());
    for (size_t lane = 0; lane < lanes.size(); lane++) {
        for (size_t element = 0; element < 32; element++) {
            size_t k = first_k(size, format, lane / size, element / 16) + element % 16;
            uint32_t code = choose_code(format, k, only_k);
            input.elements[lane % size][k] = format.value(code);
            for (size_t bit = 0, at = element * bits; bit < bits; bit++, at++) {
                lanes[lane].inputs[side][at / 32] |= (code >> bit & 1) << at % 32;
            }
        }
        uint32_t scale = only_k == ALL_K ? 126 + below(3) : below(256);
        input.scales[lane % size][lane / size] = scale_of(scale);
        lanes[lane].scales[side] = (below(UINT32_MAX) & ~(255U << 8 * scale_byte)) | scale << 8 * scale_byte;
    }
    return input;
}

void check_product(Device &device, size_t size, int a_format, int b_format, size_t only_k) {
    std::string name =
        "product_" + std::to_string(size) + "_" + std::to_string(a_format) + "_" + std::to_string(b_format);
    std::vector<narrow_product> lanes(64);
    Input a = fill_input(lanes, size, 0, formats[a_format], NARROW_SCALE_BYTE(0, a_format, b_format), only_k);
    Input b = fill_input(lanes, size, 1, formats[b_format], NARROW_SCALE_BYTE(1, a_format, b_format), only_k);
    for (narrow_product &lane : lanes) {
        for (float &start : lane.start) {
            start = only_k == ALL_K ? static_cast<float>(below(100)) : 0;
        }
    }
    device.allocations.clear();
    device.run(name, 1, 64, {device.share(lanes)});
    ASSERT_EQ(device.take_findings(), "") << name;
    for (size_t at = 0; at < size * size; at++) {
        size_t i = at / size, j = at % size, item = size == 16 ? i % 4 : i / 8 * 4 + i % 4;
        const narrow_product &lane = lanes[i / 4 * size % 64 + j];
        double scaled = lane.start[item], unscaled = scaled;
        for (size_t k = 0; k < 2048 / size; k++) {
            scaled += a.scales[i][k / 32] * a.elements[i][k] * b.scales[j][k / 32] * b.elements[j][k];
            unscaled += a.elements[i][k] * b.elements[j][k];
        }
        ASSERT_PRED2(is_same, lane.scaled[item], static_cast<float>(scaled)) << name << " at " << i << ", " << j;
        ASSERT_PRED2(is_same, lane.unscaled[item], unscaled) << name << " at " << i << ", " << j;
    }
}

TEST(NarrowFloats, MultiplyInEveryPairOfFormats) {
    if (!is_built("gfx950")) {
        GTEST_SKIP() << "this LLVM lacks gfx950";
    }
    Device device("gfx950", Device::compiled("narrow", "gfx950"));
    for (uint32_t size : {16U, 32U}) {
        for (int pair = 0; pair < 25; pair++) {
            for (int round = 0; round < 5; round++) {
                check_product(device, size, pair / 5, pair % 5, round ? below(2048 / size) : ALL_K);
            }
        }
    }
}

struct Conversion {
    std::string format_name;
    int pair;
    Format format;
    bool is_scaled;

    uint32_t code(uint32_t word, int index) const {
        return (word >> (2 * pair + index) * format.bits()) % (2 * format.sign());
    }
    double scale(const narrow_conversion &record) const {
        uint32_t bits = 0;
        std::memcpy(&bits, &record.scale, sizeof bits);
        return is_scaled ? scale_of(bits >> 23 & 255) : 1;
    }
    std::vector<narrow_conversion> run(Device &device, const char *direction, std::vector<narrow_conversion> records,
                                       bool saturates) const {
        device.allocations.clear();
        device.run((is_scaled ? "scaled_" : "") + std::string(direction) + format_name + "_" + std::to_string(pair),
                   static_cast<uint32_t>(records.size() / 64), 64, {device.share(records), saturates});
        EXPECT_EQ(device.take_findings(), "");
        return records;
    }
};

// Values on, halfway between and beside the codes, up to one past the largest; and the specials. Any bits are a scale.
std::vector<narrow_conversion> make_records(const Conversion &conversion) {
    const Format &format = conversion.format;
    std::vector<narrow_conversion> records(2048);
    for (narrow_conversion &record : records) {
        uint32_t scale = below(UINT32_MAX);
        std::memcpy(&record.scale, &scale, sizeof scale);
        record.word = below(UINT32_MAX);
        for (float &value : record.values) {
            uint32_t code = below(8) ? below(format.largest()) : format.largest();
            double factor = std::isnan(conversion.scale(record)) ? 1 : conversion.scale(record);
            auto low = static_cast<float>(format.size(code) * factor);
            auto middle = static_cast<float>((format.size(code) + format.size(code + 1)) / 2 * factor);
            const float choices[] = {
                low,      middle, std::nextafter(middle, 0.0F), std::nextafter(middle, INFINITY), 3 * middle, 0,
                INFINITY, NAN};
            value = std::copysign(choices[below(below(2) ? 4 : 8)], below(2) ? 1.0F : -1.0F);
        }
    }
    return records;
}

void check_packing(Device &device, const Conversion &conversion, bool saturates) {
    const Format &format = conversion.format;
    std::vector<narrow_conversion> before = make_records(conversion);
    std::vector<narrow_conversion> after = conversion.run(device, "pack_", before, saturates);
    uint32_t kept = ~(UINT32_MAX >> (32 - 2 * format.bits()) << 2 * conversion.pair * format.bits());
    for (size_t i = 0; i < before.size(); i++) {
        ASSERT_EQ(after[i].word & kept, before[i].word & kept);
        for (int index = 0; index < 2; index++) {
            double exact = before[i].values[index] / conversion.scale(before[i]);
            double actual = format.value(conversion.code(after[i].word, index));
            // No source gives the sign of the FP4 value that a NaN becomes.
            ASSERT_PRED2(is_same, std::isnan(exact) ? std::copysign(actual, exact) : actual,
                         format.round(exact, saturates))
                << "for " << exact << (saturates ? ", saturating" : "");
        }
    }
}

void check_unpacking(Device &device, const Conversion &conversion) {
    for (const narrow_conversion &record : conversion.run(device, "unpack_", make_records(conversion), false)) {
        for (int index = 0; index < 2; index++) {
            double exact = conversion.format.value(conversion.code(record.word, index)) * conversion.scale(record);
            ASSERT_PRED2(is_same, record.values[index], static_cast<float>(exact));
        }
    }
}

TEST(NarrowFloats, ConvertToAndFromF32) {
#define CONVERSION(format, pair) {#format, pair, format, is_scaled},
    const struct {
        const char *arch;
        Format fp8, bf8;
        bool is_scaled;
    } targets[] = {{"gfx942", {4, 3, 8, FNUZ}, {5, 2, 16, FNUZ}, false},
                   {"gfx950", formats[0], formats[1], false},
                   {"gfx950", formats[0], formats[1], true},
                   {"gfx1201", formats[0], formats[1], false}};
    for (const auto &[arch, fp8, bf8, is_scaled] : targets) {
        if (!is_built(arch)) {
            continue;
        }
        Device device(arch, Device::compiled("narrow", arch));
        const Format &fp4 = formats[4];
        std::vector<Conversion> conversions = {NARROW_BYTE_ROWS(CONVERSION)};
        if (is_scaled) {
            conversions.insert(conversions.end(), {NARROW_FP4_ROWS(CONVERSION)});
            check_packing(device, {"bf16", 0, {8, 7, 127, IEEE}, false}, false);
        }
        for (const Conversion &conversion : conversions) {
            SCOPED_TRACE(arch + std::string(is_scaled ? ", scaled " : ", ") + conversion.format_name);
            check_packing(device, conversion, false);
            check_packing(device, conversion, true);
            check_unpacking(device, conversion);
        }
    }
}

} // namespace
