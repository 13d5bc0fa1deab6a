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
add_executable(hipblas-check hipblas/check.c ../common/gpu.c ../common/gpu_opencl.c ../common/support.c)
target_include_directories(hipblas-check PRIVATE ../common)
target_link_libraries(hipblas-check PRIVATE rocblas_headers Threads::Threads ${CMAKE_DL_LIBS} m)

if(BUILD_TESTING AND CROCBLAS_AMD_TARGETS)
  list(GET CROCBLAS_AMD_TARGETS 0 target)
  add_test(NAME conformance-commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/commands_test.sh"
    "${PROJECT_BINARY_DIR}/bin" ${target} "${CROCBLAS_CATALOG_DIR}")
  add_test(NAME llama-suite COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/llama_cpp/suite_test.sh"
    "${PROJECT_BINARY_DIR}/bin" ${target} "${CROCBLAS_CATALOG_DIR}")
  add_test(NAME bundled-rocblas COMMAND "${PROJECT_SOURCE_DIR}/clients/tests/bundled_test.sh"
    "${PROJECT_BINARY_DIR}/bin" ${target} "${CROCBLAS_CATALOG_DIR}")
endif()

add_library(scalapack-shim MODULE scalapack/shim.c)
target_link_libraries(scalapack-shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(scalapack-shim PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

find_program(CROCBLAS_CLBLAST_TEST clblast_test_xaxpy)
if(CROCBLAS_CLBLAST_TEST AND TARGET precision-layer)
  add_test(NAME clblast-suite COMMAND "${CMAKE_COMMAND}" -E env "CROCBLAS_BUILD=${PROJECT_BINARY_DIR}"
    "${CMAKE_CURRENT_SOURCE_DIR}/run" clblast --function axpy --jobs 1)
endif()
