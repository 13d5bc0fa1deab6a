# The commands in this folder run these. They are of no use installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

add_executable(gemm-driver driver/check.c driver/exercise.c driver/main.c driver/pace.c driver/time.c)
target_link_libraries(gemm-driver PRIVATE clients_bench)
# It also runs on AMD's library, which lacks the crocblas_ functions that the shared code names but never calls here.
target_link_options(gemm-driver PRIVATE LINKER:-z,lazy,--enable-new-dtags)

add_executable(test-records rocblas_test/records.c)
target_link_libraries(test-records PRIVATE clients_common)

add_library(test-shim MODULE rocblas_test/shim.cpp)
target_link_libraries(test-shim PRIVATE rocblas_headers ${CMAKE_DL_LIBS})
set_target_properties(test-shim PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# It must not bring librocblas.so.5, or hipBLAS would bind to that.
add_executable(hipblas-check hipblas/check.c)
target_link_libraries(hipblas-check PRIVATE clients_runtime)

add_library(scalapack-shim MODULE scalapack/shim.c)
target_link_libraries(scalapack-shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(scalapack-shim PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
