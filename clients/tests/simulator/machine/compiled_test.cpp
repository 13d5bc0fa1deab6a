// Kernels that clang compiled must give right answers, with no finding, on every family.
#include "harness.h"
#include "kernels/matrix.h"
#include "kernels/portable.h"

#include <cmath>
#include <map>
#include <numeric>
#include <random>

extern "C" portable_function *const portable_words,
    *const portable_longs, *const portable_shorts, *const portable_singles, *const portable_doubles,
                                                                                *const portable_halves,
                                                                                    *const portable_control;

namespace {

class Compiled : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Families, Compiled, testing::ValuesIn(variants()),
                         [](const auto &test) { return test.param; });

// Random bits seldom meet, cancel or overflow, so half of the fields are edge values or ordinary numbers.
uint64_t interesting_bits(std::mt19937_64 &random, uint32_t width) {
    uint32_t mantissa = width == 16 ? 10 : width == 32 ? 23 : 52;
    uint64_t mask = UINT64_MAX >> (64 - width), sign = 1ULL << (width - 1), bits = 0;
    uint64_t infinity = (sign - 1) >> mantissa << mantissa, one = infinity >> 1 & infinity;
    for (uint32_t shift = 0; shift < 64; shift += width) {
        uint64_t fraction = random() & ((1ULL << mantissa) - 1), ordinary = one + ((random() % 14 - 4) << mantissa);
        const uint64_t choices[] = {0,
                                    1,
                                    mask,
                                    sign - 1,
                                    infinity,
                                    one,
                                    fraction,
                                    ordinary,
                                    ordinary + fraction,
                                    ordinary + fraction,
                                    infinity - fraction - 1,
                                    fraction + (1ULL << mantissa),
                                    random(),
                                    random(),
                                    random(),
                                    random()};
        bits |= ((choices[random() % std::size(choices)] ^ (random() & sign)) & mask) << shift;
    }
    return bits;
}

TEST_P(Compiled, PlainCGivesTheHostsResults) {
    const struct {
        const char *name;
        portable_function *function;
        uint32_t width;
    } programs[] = {{"words", portable_words, 32},     {"longs", portable_longs, 64},
                    {"shorts", portable_shorts, 16},   {"singles", portable_singles, 32},
                    {"doubles", portable_doubles, 64}, {"halves", portable_halves, 16},
                    {"control", portable_control, 64}};
    const size_t items = 2000, scalar_items = 200;
    Device device(GetParam(), Device::compiled("portable", GetParam()));
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): runs must repeat
    for (const auto &program : programs) {
        std::vector<uint64_t> inputs(items * PORTABLE_INPUTS), expected(items * PORTABLE_OUTPUTS);
        for (uint64_t &input : inputs) {
            input = interesting_bits(random, program.width);
        }
        for (size_t item = 0; item < items; item++) {
            program.function(&inputs[item * PORTABLE_INPUTS], &expected[item * PORTABLE_OUTPUTS]);
        }
        for (bool is_scalar : {false, true}) {
            std::string name = program.name + std::string(is_scalar ? "_scalar" : "_vector");
            std::vector<uint64_t> outputs((is_scalar ? scalar_items : items) * PORTABLE_OUTPUTS);
            device.allocations.clear();
            sim_run_status status = device.run(name, is_scalar ? scalar_items : items / 100, is_scalar ? 1 : 100,
                                               {device.share(inputs), device.share(outputs)});
            EXPECT_EQ(device.take_findings(), "") << name;
            auto [actual, wanted] = std::mismatch(outputs.begin(), outputs.end(), expected.begin());
            auto at = static_cast<size_t>(actual - outputs.begin());
            const uint64_t *in = &inputs[at / PORTABLE_OUTPUTS % items * PORTABLE_INPUTS];
            EXPECT_TRUE(status == SIM_RAN && actual == outputs.end())
                << name << " output " << at % PORTABLE_OUTPUTS << std::hex << " is " << *actual << ", not " << *wanted
                << ", for " << in[0] << " " << in[1] << " " << in[2] << " " << in[3];
        }
    }
}

enum Element { F16, BF16, F32, F64, FP8, BF8, I32, I8, U8, I4, U4 };

struct Shape {
    const char *name;
    Element a, b, c;
    int size, depth, blocks;
};

#define SHAPE(name, input, output, ...) {#name, __VA_ARGS__},
constexpr Shape shapes[] = {CDNA_ROWS(SHAPE) UP_TO_GFX90A_ROWS(SHAPE) FROM_GFX90A_ROWS(SHAPE) FROM_GFX942_ROWS(SHAPE)
                                GFX942_ROWS(SHAPE) GFX950_ROWS(SHAPE) F8F6F4_ROWS(SHAPE) GFX11_WAVE32_ROWS(SHAPE)
                                    GFX11_WAVE64_ROWS(SHAPE) GFX12_WAVE32_ROWS(SHAPE) GFX12_WAVE64_ROWS(SHAPE)};

int bits_of(Element element) {
    constexpr int bits[] = {16, 16, 32, 64, 8, 8, 32, 8, 8, 4, 4};
    return bits[element];
}

// Exact for the small integers that the test uses. gfx942's 8-bit floats have a bias of one more.
uint64_t encode(Element element, int value, bool is_fnuz) {
    constexpr int mantissas[] = {10, 7, 23, 52, 3, 2};
    if (element >= I32 || value == 0) {
        return static_cast<uint64_t>(value);
    }
    int bits = bits_of(element), mantissa = mantissas[element], exponent = std::ilogb(value);
    int bias = (1 << (bits - mantissa - 2)) - 1 + (is_fnuz && bits == 8);
    auto fraction = static_cast<uint64_t>(std::ldexp(std::abs(value) - (1 << exponent), mantissa - exponent));
    return static_cast<uint64_t>(value < 0) << (bits - 1) | static_cast<uint64_t>(exponent + bias) << mantissa |
           fraction;
}

struct Place {
    int lane, item;
};

// The lane maps as AMD's matrix instruction calculator states them; gfx950's follow the same pattern in its manual.
Place input_place(const sim_arch *arch, const Shape &shape, int lanes, int block, int i, int k) {
    if (arch->major == 9) {
        int per_lane = shape.depth * shape.size * shape.blocks / lanes;
        return {i + shape.size * (block + shape.blocks * (k / per_lane)), k % per_lane};
    }
    if (arch->major == 11) {
        return {i, k};
    }
    int half = shape.depth / 2, quarter = shape.depth / 4;
    if (bits_of(shape.a) == 16) {
        return lanes == 32 ? Place{16 * (k / 4 % 2) + i, k / 8 * 4 + k % 4}
                           : Place{32 * (k / 8) + 16 * (k / 4 % 2) + i, k % 4};
    }
    bool fills_two_runs = lanes == 32 || bits_of(shape.a) * shape.depth == 64;
    return fills_two_runs ? Place{16 * (k / half) + i, k % half}
                          : Place{32 * (k / quarter % 2) + 16 * (k / half) + i, k % quarter};
}

Place output_place(const sim_arch *arch, const Shape &shape, int lanes, int block, int i, int j) {
    if (arch->major == 11) {
        return {16 * i % lanes + j, i / (lanes / 16) * (32 / bits_of(shape.c))};
    }
    if (arch->major == 12) {
        return lanes == 32 ? Place{16 * (i / 8) + j, i % 8} : Place{32 * (i / 4 % 2) + 16 * (i / 8) + j, i % 4};
    }
    if (shape.c == F64) {
        return {16 * (i % 4) + 4 * block + j, i / 4};
    }
    return shape.size == 32   ? Place{32 * (i / 4) % 64 + j, 16 * block + 4 * (i / 8) + i % 4}
           : shape.size == 16 ? Place{16 * (i / 4) + j, 4 * block + i % 4}
                              : Place{4 * block + j, i};
}

struct Registers {
    Element element;
    bool is_fnuz;
    std::vector<uint64_t> words = std::vector<uint64_t>(64 * MATRIX_LANE_BYTES / 8);

    void set(Place place, int value) {
        int bits = bits_of(element), at = place.lane * MATRIX_LANE_BYTES * 8 + place.item * bits;
        words[static_cast<size_t>(at / 64)] |= (encode(element, value, is_fnuz) & UINT64_MAX >> (64 - bits)) << at % 64;
    }
};

// Returns a block of A, or the transpose of one of B.
std::vector<std::vector<int>> fill_input(const sim_arch *arch, const Shape &shape, int lanes, int block,
                                         Registers &registers, std::mt19937_64 &random) {
    const std::map<Element, std::pair<int, int>> ranges = {
        {I8, {-128, 127}}, {U8, {0, 255}}, {I4, {-8, 7}}, {U4, {0, 15}}};
    int reach = bits_of(shape.c) == 16 ? 2 : 7;
    auto [least, most] = ranges.count(registers.element) ? ranges.at(registers.element) : std::pair{-reach, reach};
    std::vector<std::vector<int>> rows(static_cast<size_t>(shape.size));
    for (int i = 0; i < shape.size; i++) {
        for (int k = 0; k < shape.depth; k++) {
            int value = std::uniform_int_distribution(least, most)(random);
            rows[static_cast<size_t>(i)].push_back(value);
            Place place = input_place(arch, shape, lanes, block, i, k);
            for (; place.lane < lanes; place.lane += arch->major == 11 ? 16 : lanes) {
                registers.set(place, value);
            }
        }
    }
    return rows;
}

void check_product(Device &device, const Shape &shape, std::mt19937_64 &random) {
    auto lanes = static_cast<int>(sim_kernel_describe(device.kernel(shape.name))->wave_size);
    bool is_fnuz = device.arch->family == SIM_GFX942;
    Registers a{shape.a, is_fnuz}, b{shape.b, is_fnuz}, c{shape.c, is_fnuz}, expected{shape.c, is_fnuz};
    for (int block = 0; block < shape.blocks; block++) {
        auto rows = fill_input(device.arch, shape, lanes, block, a, random);
        auto columns = fill_input(device.arch, shape, lanes, block, b, random);
        for (size_t i = 0; i < rows.size(); i++) {
            for (size_t j = 0; j < columns.size(); j++) {
                int start = static_cast<int>(random() % 101) - 50;
                Place place = output_place(device.arch, shape, lanes, block, static_cast<int>(i), static_cast<int>(j));
                c.set(place, start);
                expected.set(place,
                             start + 2 * std::inner_product(rows[i].begin(), rows[i].end(), columns[j].begin(), 0));
            }
        }
    }
    device.allocations.clear();
    device.run(shape.name, 1, static_cast<uint32_t>(lanes),
               {device.share(a.words), device.share(b.words), device.share(c.words)});
    EXPECT_EQ(device.take_findings(), "") << shape.name;
    EXPECT_TRUE(c.words == expected.words) << shape.name;
}

TEST_P(Compiled, MatrixInstructionsMultiply) {
    const std::map<std::string, int> counts = {{"gfx908", 20},  {"gfx90a", 27},    {"gfx942", 32},
                                               {"gfx950", 38},  {"gfx1100", 6},    {"gfx1151", 6},
                                               {"gfx1201", 11}, {"gfx1100w64", 3}, {"gfx1201w64", 6}};
    Device device(GetParam(), Device::compiled("matrix", GetParam()));
    std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed): runs must repeat
    int count = 0;
    for (const Shape &shape : shapes) {
        if (sim_module_kernel(device.module, shape.name)) {
            check_product(device, shape, random);
            count++;
        }
    }
    EXPECT_EQ(count, counts.count(GetParam()) ? counts.at(GetParam()) : 0);
}

} // namespace
