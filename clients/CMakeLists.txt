# The clients use the library's public API alone, and bind the GPU runtime themselves.
# The generic libblas.so.3 is whichever BLAS the running system has chosen.
find_library(CROCBLAS_REFERENCE_BLAS NAMES cblas blas openblas REQUIRED)
pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)

add_subdirectory(common)
add_subdirectory(bench)
add_subdirectory(tune)
add_subdirectory(samples)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
add_subdirectory(conformance)
