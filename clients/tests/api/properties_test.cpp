// The device's properties, which rocSOLVER 7 takes from the handle.
#include "fixture.h"

#include <dlfcn.h>

const void *rocblas_internal_get_device_prop(rocblas_handle handle);

namespace {

using Properties = HandleTest;

void *loaded_hip() {
    void *hip = nullptr;
    for (const char *name : {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}) {
        hip = hip ? hip : dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    }
    return hip;
}

// As a program that was compiled against that HIP gets them.
std::vector<char> properties_from(void *hip) {
    void *since_6 = dlsym(hip, "hipGetDevicePropertiesR0600");
    std::vector<char> properties(since_6 ? 1472 : 792);
    auto *get = reinterpret_cast<int (*)(void *, int)>(since_6 ? since_6 : dlsym(hip, "hipGetDeviceProperties"));
    EXPECT_EQ(get(properties.data(), 0), 0);
    return properties;
}

TEST_F(Properties, AreHipsAndOutliveTheHandle) {
    rocblas_handle handle = nullptr;
    EXPECT_OK(rocblas_create_handle(&handle));
    const char *found = static_cast<const char *>(rocblas_internal_get_device_prop(handle));
    EXPECT_OK(rocblas_destroy_handle(handle));
    void *hip = gpu_is_nvidia() ? nullptr : loaded_hip(); // a HIP with no device may be loaded too
    ASSERT_EQ(found != nullptr, hip != nullptr);
    const std::vector<char> wanted = hip ? properties_from(hip) : std::vector<char>();
    EXPECT_EQ(std::vector<char>(found, found + wanted.size()), wanted);
    EXPECT_EQ(rocblas_internal_get_device_prop(handle_with()), found);
    EXPECT_EQ(rocblas_internal_get_device_prop(nullptr), nullptr);
}

} // namespace
