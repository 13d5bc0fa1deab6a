// For tests of the libraries that this program is not linked with.
#ifndef TESTS_SONAMES_H
#define TESTS_SONAMES_H

#include "harness.h"

#include <dlfcn.h>
#include <stdexcept>

// librocblas.so.VERSION, and a handle of its own.
class Soname {
  public:
    explicit Soname(int version)
        : library(dlopen(("librocblas.so." + std::to_string(version)).c_str(), RTLD_NOW | RTLD_DEEPBIND)) {
        EXPECT_EQ(call("rocblas_create_handle", &handle), rocblas_status_success);
    }
    Soname(const Soname &) = delete;
    ~Soname() {
        reinterpret_cast<decltype(&rocblas_destroy_handle)>(dlsym(library, "rocblas_destroy_handle"))(handle);
    }

    void *find(const std::string &symbol) const {
        void *function = library ? dlsym(library, symbol.c_str()) : nullptr;
        if (!function) {
            throw std::runtime_error(library ? "The library lacks " + symbol : dlerror());
        }
        return function;
    }

    // Nothing converts the arguments, so a stride must be given as one.
    template <typename... Types> rocblas_status call(const std::string &symbol, Types... arguments) const {
        return reinterpret_cast<rocblas_status (*)(Types...)>(find(symbol))(arguments...);
    }

    void *library;
    rocblas_handle handle = nullptr;
};

#endif
