#include "operands.h"

#include "checks.h"

#include <algorithm>
#include <climits>
#include <cstring>

extern "C" {
#include "support.h"
}

thread_local magma_queue_t queue;

namespace {

constexpr uint32_t single_gap = 0xffa5a5a5;
constexpr uint64_t double_gap = 0xfff5a5a5a5a5a5a5;

std::shared_ptr<void> allocate(Place place, size_t bytes) {
    if (place == on_host) {
        return {host_allocate(bytes, 1), free};
    }
    void *address = nullptr;
    if (magma_malloc(&address, std::max<size_t>(bytes, 1)) != MAGMA_SUCCESS) {
        die("cannot allocate an operand of %zu bytes", bytes);
    }
    return {address, [](void *memory) { magma_free(memory); }};
}

// A transfer counts its elements in an int.
template <typename Transfer> void in_pieces(size_t bytes, Transfer transfer) {
    constexpr size_t piece = size_t{1} << 30;
    for (size_t done = 0; done < bytes; done += piece) {
        transfer(done, static_cast<int>(std::min(piece, bytes - done)));
    }
}

size_t extent(const Matrix &a, int ld) {
    const auto span = static_cast<size_t>(int64_t{ld} * (a.columns - 1) + a.rows);
    return a.values.empty() ? 0 : span;
}

// Calls element(i, j, first real) and gap(real), with indices of the reals in an operand's memory.
template <typename Element, typename Gap> void walk(const Operand &a, bool is_complex, Element element, Gap gap) {
    const size_t parts = is_complex ? 2 : 1;
    size_t at = 0;
    for (int j = 0; j < a.columns && a.rows; j++) {
        for (int i = 0; i < a.rows; i++, at += parts) {
            element(i, j, at);
        }
        for (size_t left = j + 1 < a.columns ? static_cast<size_t>(a.ld - a.rows) * parts : 0; left; left--) {
            gap(at++);
        }
    }
}

template <typename Real> void store(Operand &to, size_t bytes, bool is_complex, const Matrix &a, const void *gap) {
    std::vector<Real> reals(bytes / sizeof(Real));
    const auto element = [&](int i, int j, size_t at) {
        reals[at + is_complex] = static_cast<Real>(a(i, j).imag());
        reals[at] = static_cast<Real>(a(i, j).real());
    };
    walk(to, is_complex, element, [&](size_t at) { memcpy(&reals[at], gap, sizeof(Real)); });
    to.write(reals.data());
}

template <typename Real, typename Bits> Matrix load(const Operand &from, size_t bytes, bool is_complex, Bits gap) {
    std::vector<Real> reals(bytes / sizeof(Real));
    from.Memory::read(reals.data());
    Matrix a(from.rows, from.columns);
    int64_t changed = 0;
    const auto element = [&](int i, int j, size_t at) { a(i, j) = {reals[at], is_complex ? reals[at + 1] : 0}; };
    walk(from, is_complex, element, [&](size_t at) {
        Bits found = 0;
        memcpy(&found, &reals[at], sizeof found);
        changed += found != gap;
    });
    expect_equal("the count of writes between columns", changed, 0);
    return a;
}

} // namespace

Memory::Memory(Place place, size_t bytes) : bytes_(bytes), place_(place), address_(allocate(place, bytes)) {
}

void Memory::write(const void *source) {
    char *to = *this;
    const auto *from = static_cast<const char *>(source);
    if (place_ == on_host) {
        std::copy_n(from, bytes_, to);
        return;
    }
    in_pieces(bytes_, [&](size_t at, int count) { magma_setvector(count, 1, from + at, 1, to + at, 1, queue); });
}

void Memory::read(void *target) const {
    const char *from = *this;
    auto *to = static_cast<char *>(target);
    if (place_ == on_host) {
        std::copy_n(from, bytes_, to);
        return;
    }
    in_pieces(bytes_, [&](size_t at, int count) { magma_getvector(count, 1, from + at, 1, to + at, 1, queue); });
}

Operand::Operand(const Precision &p, const Matrix &a, Place place, int gap)
    : Memory(place, extent(a, a.rows + gap) * p.bytes()), rows(a.rows), columns(a.columns),
      ld(std::max(a.rows + gap, 1)), precision_(p) {
    if (p.is_single) {
        store<float>(*this, bytes_, p.is_complex, a, &single_gap);
    } else {
        store<double>(*this, bytes_, p.is_complex, a, &double_gap);
    }
}

Matrix Operand::read() const {
    return precision_.is_single ? load<float>(*this, bytes_, precision_.is_complex, single_gap)
                                : load<double>(*this, bytes_, precision_.is_complex, double_gap);
}

Operand output(const Precision &p, int rows, int columns, Place place) {
    return {p, Matrix(rows, columns, Number(NAN, NAN)), place};
}

Integers::Integers(const std::vector<int> &values, Place place) : Memory(place, values.size() * sizeof(int)) {
    write(values.data());
}

Integers::Integers(int count, Place place) : Integers(std::vector<int>(static_cast<size_t>(count), INT_MIN), place) {
}

std::vector<int> Integers::read() const {
    std::vector<int> values(bytes_ / sizeof(int));
    Memory::read(values.data());
    return values;
}

Memory pointers_to(const std::vector<void *> &addresses) {
    Memory array(on_device, addresses.size() * sizeof(void *));
    array.write(addresses.data());
    return array;
}

Batch<Operand> batch_of(const Precision &p, const std::vector<Matrix> &matrices) {
    std::vector<Operand> members;
    members.reserve(matrices.size());
    for (const Matrix &a : matrices) {
        members.emplace_back(p, a);
    }
    return Batch<Operand>(members);
}

Scalar::operator float() const {
    return static_cast<float>(value.real());
}

Scalar::operator double() const {
    return value.real();
}

Scalar::operator magmaFloatComplex() const {
    return MAGMA_C_MAKE(static_cast<float>(value.real()), static_cast<float>(value.imag()));
}

Scalar::operator magmaDoubleComplex() const {
    return MAGMA_Z_MAKE(value.real(), value.imag());
}
