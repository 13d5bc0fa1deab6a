// Arguments for MAGMA's routines, which convert to the types of whichever precision is called.
#ifndef MAGMA_TESTS_OPERANDS_H
#define MAGMA_TESTS_OPERANDS_H

#include "matrix.h"

#include <memory>

// Made before the first test, and null in other threads. The operands' transfers use it, and wait for it alone.
extern thread_local magma_queue_t queue;

enum Place { on_host, on_device };

// An allocation of exactly so many bytes, but of one at least.
class Memory {
  public:
    Memory(Place place, size_t bytes);
    void write(const void *source);
    void read(void *target) const;

    template <typename T> operator T *() const {
        return static_cast<T *>(address_.get());
    }

  protected:
    size_t bytes_;

  private:
    Place place_;
    std::shared_ptr<void> address_;
};

// A matrix in a precision. Its columns are `gap` elements apart, and signalling NaNs lie between them.
class Operand : public Memory {
  public:
    Operand(const Precision &p, const Matrix &a, Place place = on_device, int gap = 3);
    // Fails the test if a gap has lost its bits.
    Matrix read() const;

    int rows, columns, ld;

  private:
    Precision precision_;
};

// Filled with NaN, for a routine to overwrite.
Operand output(const Precision &p, int rows, int columns, Place place = on_device);

class Integers : public Memory {
  public:
    explicit Integers(const std::vector<int> &values, Place place = on_device);
    // Filled with a value that is neither a pivot nor an info.
    explicit Integers(int count, Place place = on_device);
    std::vector<int> read() const;
};

Memory pointers_to(const std::vector<void *> &addresses);

// An array of pointers on the device, with an allocation for each member.
template <typename Member> class Batch : public Memory {
  public:
    explicit Batch(const std::vector<Member> &all)
        : Memory(pointers_to(std::vector<void *>(all.begin(), all.end()))), members(all) {
    }

    std::vector<Member> members;
};

Batch<Operand> batch_of(const Precision &p, const std::vector<Matrix> &matrices);

struct Scalar {
    operator float() const;
    operator double() const;
    operator magmaFloatComplex() const;
    operator magmaDoubleComplex() const;

    Number value;
};

// A routine in the four precisions. The compiler checks each call against all four declarations.
template <typename S, typename D, typename C, typename Z> struct Family {
    template <typename... Arguments> auto operator()(const Precision &p, const Arguments &...arguments) const {
        using Result = decltype(z(arguments...));
        if (p.is_complex) {
            return p.is_single ? static_cast<Result>(c(arguments...)) : z(arguments...);
        }
        return p.is_single ? static_cast<Result>(s(arguments...)) : d(arguments...);
    }

    S s;
    D d;
    C c;
    Z z;
};

template <typename S, typename D, typename C, typename Z> constexpr Family<S, D, C, Z> family(S s, D d, C c, Z z) {
    return {s, d, c, z};
}

// MAGMA(getrf)(p, m, n, ...) calls magma_sgetrf, magma_dgetrf, magma_cgetrf or magma_zgetrf.
#define FAMILY(prefix, real, complex) family(prefix##s##real, prefix##d##real, prefix##c##complex, prefix##z##complex)
#define MAGMA(name) FAMILY(magma_, name, name)
#define MAGMABLAS(name) FAMILY(magmablas_, name, name)
#define MAGMA_GET_NB(name) FAMILY(magma_get_, name##_nb, name##_nb)

// The routines of two precisions, which are called with the wider one.
constexpr auto mixed_gesv = family(magma_dsgesv_gpu, magma_dsgesv_gpu, magma_zcgesv_gpu, magma_zcgesv_gpu);
constexpr auto mixed_posv = family(magma_dsposv_gpu, magma_dsposv_gpu, magma_zcposv_gpu, magma_zcposv_gpu);
constexpr auto lag2_single = family(magmablas_dlag2s, magmablas_dlag2s, magmablas_zlag2c, magmablas_zlag2c);
constexpr auto lag2_double = family(magmablas_slag2d, magmablas_slag2d, magmablas_clag2z, magmablas_clag2z);

#endif
