// Preloaded into AMD's rocblas-test and hipblaslt-test, which use private parts of AMD's libraries to print, and to ask
// which GPU they are on. It computes nothing. It is C++ because those parts are standard strings and streams.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>
#include <string>

#include <rocblas/rocblas.h>

#pragma GCC visibility push(default)

// The programs' inline code fixes the layout.
class output_stream {
    std::ostringstream text;
    std::shared_ptr<int> descriptor;
    [[maybe_unused]] bool is_yaml = false, is_csv = false;

  public:
    explicit output_stream(int file) : descriptor(std::make_shared<int>(file)) {
    }

    virtual ~output_stream() {
        write_out();
    }

    void write_out() {
        if (descriptor) {
            dprintf(*descriptor, "%s", text.str().c_str());
            text.str({});
        }
    }
};

struct rocblas_internal_ostream : output_stream {
    explicit rocblas_internal_ostream(int file);
    ~rocblas_internal_ostream() override;
    void flush();
};

rocblas_internal_ostream::rocblas_internal_ostream(int file) : output_stream(file) {
}

rocblas_internal_ostream::~rocblas_internal_ostream() = default;

void rocblas_internal_ostream::flush() {
    write_out();
}

struct hipblaslt_internal_ostream : output_stream {
    explicit hipblaslt_internal_ostream(int file);
    ~hipblaslt_internal_ostream() override;
    void flush();
};

hipblaslt_internal_ostream::hipblaslt_internal_ostream(int file) : output_stream(file) {
}

hipblaslt_internal_ostream::~hipblaslt_internal_ostream() = default;

void hipblaslt_internal_ostream::flush() {
    write_out();
}

extern "C" void hipblaslt_abort() {
    std::signal(SIGABRT, SIG_DFL);
    std::abort();
}

std::string rocblas_internal_get_arch_name() {
    const char *devices = std::getenv("GFXSIM_ARCH");
    return devices ? std::string(devices, std::strcspn(devices, ":,")) : "";
}

std::atomic_bool &rocblas_internal_tensile_is_initialized() {
    static std::atomic_bool never;
    return never;
}

// As in AMD's library, whether the GPU has matrix instructions for the mode.
bool rocblas_internal_tensile_supports_xdl_math_op(rocblas_math_mode mode) {
    return mode != rocblas_xf32_xdl_math_op || rocblas_internal_get_arch_name() == "gfx942";
}

#pragma GCC visibility pop

namespace {

// Where the program reads AMD's handle. Ours reserves all the 1,688 bytes of 7.2's. The stream has not moved since 6.4.
enum : size_t {
    STREAM_6 = 144,
    ARCH_6 = 156,
    ARCH_MAJOR_6 = 160,
    ARCH_MAJOR_5 = 192,
    ARCH_7 = 1628,
    ARCH_MAJOR_7 = 1632
};

template <typename T> void set_field(rocblas_handle handle, size_t offset, T value) {
    std::memcpy(reinterpret_cast<char *>(handle) + offset, static_cast<const void *>(&value), sizeof(T));
}

template <typename F> F *in_library(const char *name) {
    return reinterpret_cast<F *>(dlsym(RTLD_NEXT, name));
}

// gfx90a is 910.
int arch_number() {
    std::string name = rocblas_internal_get_arch_name();
    if (name.size() < std::strlen("gfx900")) {
        return 0;
    }
    return std::stoi(name.substr(3, name.size() - 4)) * 10 + std::stoi(name.substr(name.size() - 1), nullptr, 16);
}

} // namespace

rocblas_status rocblas_create_handle(rocblas_handle *handle) {
    static auto *const create = in_library<decltype(rocblas_create_handle)>("rocblas_create_handle");
    static const int arch = arch_number();
    rocblas_status status = create(handle);
    if (status == rocblas_status_success) {
        set_field(*handle, ARCH_7, arch);
        set_field(*handle, ARCH_MAJOR_7, arch / 100);
        set_field(*handle, ARCH_6, arch);
        set_field(*handle, ARCH_MAJOR_6, arch / 100);
        set_field(*handle, ARCH_MAJOR_5, arch / 100);
    }
    return status;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
    static auto *const set_stream = in_library<decltype(rocblas_set_stream)>("rocblas_set_stream");
    rocblas_status status = set_stream(handle, stream);
    if (status == rocblas_status_success) {
        set_field(handle, STREAM_6, stream);
    }
    return status;
}
