#include "harness.h"

using namespace clblast;
using std::cref;

namespace {

struct Axis {
    size_t pixels, taps, padding, stride, dilation;
    size_t windows() const {
        return (pixels + 2 * padding - dilation * (taps - 1) - 1) / stride + 1;
    }
};

struct Convolution {
    KernelMode mode;
    size_t channels;
    Axis down, across;

    size_t pixels() const {
        return channels * down.pixels * across.pixels;
    }
    size_t taps() const {
        return channels * down.taps * across.taps;
    }
    size_t windows() const {
        return down.windows() * across.windows();
    }

    // The number of a window's pixel, or SIZE_MAX in the padding.
    size_t pixel(size_t window, size_t column) const {
        size_t area = down.taps * across.taps;
        size_t tap = mode == KernelMode::kConvolution ? area - 1 - column % area : column % area;
        size_t y = window / across.windows() * down.stride + tap / across.taps * down.dilation - down.padding;
        size_t x = window % across.windows() * across.stride + tap % across.taps * across.dilation - across.padding;
        return y < down.pixels && x < across.pixels ? (column / area * down.pixels + y) * across.pixels + x : SIZE_MAX;
    }

    Number result(const Operand &images, const Operand &weights, size_t kernels, size_t i) const {
        Number total = 0;
        for (size_t tap = 0; tap < taps(); tap++) {
            size_t at = pixel(i % windows(), tap);
            if (at != SIZE_MAX) {
                total +=
                    images(i / windows() / kernels * pixels() + at) * weights(i / windows() % kernels * taps() + tap);
            }
        }
        return total;
    }

    template <typename Routine, typename... Rest> StatusCode run(Routine routine, Rest... rest) const {
        return routine(mode, channels, down.pixels, across.pixels, down.taps, across.taps, down.padding, across.padding,
                       down.stride, across.stride, down.dilation, across.dilation, rest..., queue(), nullptr);
    }
};

const Convolution convolutions[] = {{KernelMode::kCrossCorrelation, 3, {17, 3, 2, 2, 2}, {21, 2, 1, 3, 1}},
                                    {KernelMode::kConvolution, 2, {9, 4, 0, 1, 2}, {30, 3, 4, 4, 6}},
                                    {KernelMode::kConvolution, 5, {4, 1, 0, 1, 1}, {7, 1, 0, 1, 3}}};

TYPED_SUITE(Images, EveryType);

TYPED_TEST(Images, FoldUnfoldAndConvolve) {
    using T = TypeParam;
    for (const Convolution &c : convolutions) {
        const size_t cells = c.windows() * c.taps(), kernels = 3, batches = 2;
        const Operand image(kind<T>, vector(c.pixels())), unfolded(kind<T>, vector(cells)),
            terms(kind<T>, vector(cells));
        std::vector<Number> sums(c.pixels());
        auto pixel_of = [&](size_t i) { return c.pixel(i % c.windows(), i / c.windows()); };
        for (size_t i = 0; i < cells; i++) {
            if (pixel_of(i) != SIZE_MAX) {
                sums[pixel_of(i)] += terms(i);
            }
        }
        ASSERT_OK(c.run(Im2col<T>, AT(image), AT(unfolded)));
        EXPECT_TRUE(unfolded.is([&](size_t i, size_t) { return pixel_of(i) == SIZE_MAX ? 0 : image(pixel_of(i)); }));
        ASSERT_OK(c.run(Col2im<T>, AT(terms), AT(image)));
        EXPECT_TRUE(image.is([&](size_t i, size_t) { return image(i) + sums[i]; }));
        if constexpr (!is_complex<T>) {
            const Operand images(kind<T>, vector(batches * c.pixels())), weights(kind<T>, vector(kernels * c.taps()));
            const Operand results(kind<T>, vector(batches * kernels * c.windows()), constant(NAN));
            ASSERT_OK(c.run(Convgemm<T>, kernels, batches, AT(images), AT(weights), AT(results)));
            EXPECT_TRUE(results.is([&](size_t i, size_t) { return c.result(images, weights, kernels, i); }));
        }
    }
}

// Unfolded, these exceed the workspace that a convolution takes: by an image, and within one.
TEST(Large, ConvolutionInParts) {
    for (auto [side, batches] : {std::pair<size_t, size_t>{130, 3}, {220, 2}}) {
        const Convolution c = {KernelMode::kCrossCorrelation, 1, {side, 27, 13, 1, 1}, {side, 27, 13, 1, 1}};
        const Operand images(kind<float>, vector(batches * c.pixels())), weights(kind<float>, vector(c.taps()));
        const Operand results(kind<float>, vector(batches * c.windows()), constant(NAN));
        ASSERT_OK(c.run(Convgemm<float>, size_t{1}, batches, AT(images), AT(weights), AT(results)));
        for (size_t i = batches * c.windows() - 1; i < batches * c.windows(); i -= 97) {
            ASSERT_EQ(results.now(i), c.result(images, weights, 1, i)) << i;
        }
    }
}

TEST(Status, Convolution) {
    const Convolution good = convolutions[0];
    const Operand image(kind<float>, vector(good.pixels())), cells(kind<float>, vector(good.windows() * good.taps()));
    for (size_t Axis::*member : {&Axis::pixels, &Axis::taps, &Axis::stride, &Axis::dilation}) {
        for (size_t value : {size_t{0}, size_t{1} << 31, SIZE_MAX}) {
            Convolution bad = good;
            bad.across.*member = value;
            EXPECT_EQ(bad.run(Im2col<float>, AT(image), AT(cells)), StatusCode::kInvalidDimension);
        }
    }
    EXPECT_EQ(good.run(Im2col<float>, AT(image) + 1, AT(cells)), StatusCode::kInsufficientMemoryA);
    EXPECT_EQ(good.run(Col2im<float>, AT(cells) + 1, AT(image)), StatusCode::kInsufficientMemoryB);
    auto convolve = [&](size_t kernels, size_t batches) {
        return good.run(Convgemm<float>, kernels, batches, AT(image), AT(cells), AT(cells));
    };
    EXPECT_EQ(convolve(0, 1), StatusCode::kInvalidDimension);
    EXPECT_EQ(convolve(1, 0), StatusCode::kInvalidBatchCount);
    EXPECT_EQ(convolve(1, 2), StatusCode::kInsufficientMemoryA);
    EXPECT_EQ(convolve(SIZE_MAX, 1), StatusCode::kInsufficientMemoryB);
    EXPECT_EQ(convolve(good.taps() + 1, 1), StatusCode::kInsufficientMemoryC);
}

} // namespace
