file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
list(FILTER bench_sources EXCLUDE REGEX "/main.c$")
add_library(clients_bench STATIC ${bench_sources})
target_include_directories(clients_bench PUBLIC .)
target_link_libraries(clients_bench PUBLIC clients_common croc_tool PkgConfig::FFI PRIVATE croc_text PkgConfig::YAML)
set_source_files_properties(clblast.c PROPERTIES COMPILE_DEFINITIONS "MULTIARCH=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")

add_executable(rocblas-bench main.c)
target_link_libraries(rocblas-bench PRIVATE clients_bench Threads::Threads)

if(BUILD_TESTING AND CROCBLAS_AMD_TARGETS)
  add_executable(odd-calls tests/odd_calls.c)
  target_link_libraries(odd-calls PRIVATE clients_common)
  set_target_properties(odd-calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
  list(GET CROCBLAS_AMD_TARGETS 0 target)
  foreach(script amd_files logs tables)
    string(REPLACE _ - name bench-${script})
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/${script}_test.sh"
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} "${CROCBLAS_CATALOG_DIR}")
  endforeach()
endif()

find_path(CROCBLAS_CUDA_HEADERS cublasLt.h PATHS /usr/local/cuda/include)
if(BUILD_TESTING AND CROCBLAS_CUDA_HEADERS)
  add_library(mock-nvidia MODULE tests/mock_nvidia.c)
  target_include_directories(mock-nvidia SYSTEM PRIVATE "${CROCBLAS_CUDA_HEADERS}")
  target_include_directories(mock-nvidia PRIVATE $<TARGET_PROPERTY:roc::rocblas,INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(mock-nvidia rocblas-bench)
  set_target_properties(mock-nvidia PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
  foreach(name cuInit cuDeviceGet cuDevicePrimaryCtxRetain cuCtxSetCurrent cuCtxSynchronize cuGetErrorName
      cuMemAllocManaged cuStreamDestroy_v2 cuGraphDestroy cuModuleLoadData cublasCreate_v2 cublasDestroy_v2
      cublasSetStream_v2 cublasSetPointerMode_v2 cublasGemmBatchedEx cublasLtCreate cublasLtDestroy rocblas_set_stream
      rocblas_set_atomics_mode rocblas_set_math_mode rocblas_set_pointer_mode crocblas_pin_kernel crocblas_last_kernel)
    target_link_options(mock-nvidia PRIVATE "LINKER:--defsym=${name}=mock_succeed")
  endforeach()
  add_test(NAME bench-compare COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/compare_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" none none $<TARGET_FILE:mock-nvidia>)
endif()
