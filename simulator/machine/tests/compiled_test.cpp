// Kernels that clang compiled must give right answers, with no finding, on every family.
#include "harness.h"
#include "kernels/portable.h"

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

} // namespace
