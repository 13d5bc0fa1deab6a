/* C++ over the rocblas_device_malloc_* calls, for libraries that take their workspace from a handle. */
#ifndef ROCBLAS_DEVICE_MALLOC_HPP
#define ROCBLAS_DEVICE_MALLOC_HPP

#include "rocblas-functions.h"

#include <memory>
#include <new>

/** Owns a block with one piece for each size. It is false if there was no room. */
class rocblas_device_malloc {
  public:
    template <typename... Sizes> explicit rocblas_device_malloc(rocblas_handle handle, Sizes... sizes) {
        rocblas_device_malloc_base *taken = nullptr;
        rocblas_status status = sizeof...(sizes) == 0
                                    ? rocblas_status_success
                                    : rocblas_device_malloc_alloc(handle, &taken, sizeof...(sizes), size_t(sizes)...);
        if (status != rocblas_status_success && status != rocblas_status_memory_error) {
            throw std::bad_alloc();
        }
        block.reset(taken);
    }

    explicit operator bool() const & {
        return rocblas_device_malloc_success(block.get());
    }

    /** The only piece. */
    template <typename T> explicit operator T *() const & {
        void *piece = nullptr;
        rocblas_device_malloc_ptr(block.get(), &piece);
        return static_cast<T *>(piece);
    }

    void *operator[](size_t index) const & {
        void *piece = nullptr;
        rocblas_device_malloc_get(block.get(), index, &piece);
        return piece;
    }

    operator rocblas_device_malloc_base &() & {
        return *block;
    }

  private:
    struct deleter {
        void operator()(rocblas_device_malloc_base *used) const {
            rocblas_device_malloc_free(used);
        }
    };
    std::unique_ptr<rocblas_device_malloc_base, deleter> block;
};

/** In a size query, notes the need for a block with one piece for each size. */
template <typename... Sizes>
rocblas_status rocblas_set_optimal_device_memory_size(rocblas_handle handle, Sizes... sizes) {
    return rocblas_set_optimal_device_memory_size_impl(handle, sizeof...(sizes), size_t(sizes)...);
}

#endif
