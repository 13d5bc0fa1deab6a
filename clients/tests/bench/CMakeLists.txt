find_path(CROCBLAS_CUDA_HEADERS cublasLt.h PATHS /usr/local/cuda/include)
if(CROCBLAS_CUDA_HEADERS)
  add_library(mock-nvidia MODULE mock_lt.c mock_multiply.c mock_nvidia.c)
  target_link_libraries(mock-nvidia PRIVATE hipblaslt_headers m)
  target_include_directories(mock-nvidia SYSTEM PRIVATE "${CROCBLAS_CUDA_HEADERS}")
  target_include_directories(mock-nvidia PRIVATE $<TARGET_PROPERTY:roc::rocblas,INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(mock-nvidia rocblas-bench)
  set_target_properties(mock-nvidia PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${libexec_dir}")
  foreach(name cuInit cuDeviceGet cuDevicePrimaryCtxRetain cuCtxSetCurrent cuCtxSynchronize cuGetErrorName
      cuMemAllocManaged cuStreamDestroy_v2 cuGraphDestroy cuModuleLoadData cublasCreate_v2 cublasDestroy_v2
      cublasSetStream_v2 cublasSetPointerMode_v2 cublasGemmBatchedEx cublasLtCreate cublasLtDestroy rocblas_set_stream
      rocblas_set_atomics_mode rocblas_set_math_mode rocblas_set_pointer_mode crocblas_pin_kernel crocblas_last_kernel
      hipblasLtCreate hipblasLtDestroy hipblasLtMatrixLayoutSetAttribute hipblasLtMatmulPreferenceCreate
      hipblasLtMatmulPreferenceSetAttribute)
    target_link_options(mock-nvidia PRIVATE "LINKER:--defsym=${name}=mock_succeed")
  endforeach()
  foreach(object MatmulDesc MatrixLayout MatmulPreference)
    target_link_options(mock-nvidia PRIVATE "LINKER:--defsym=cublasLt${object}Destroy=mock_free"
      "LINKER:--defsym=hipblasLt${object}Destroy=mock_free")
  endforeach()
  target_link_options(mock-nvidia PRIVATE "LINKER:--defsym=hipblasLtMatrixLayoutCreate=cublasLtMatrixLayoutCreate")
  add_script_test(bench-compare compare none $<TARGET_FILE:mock-nvidia>)
endif()

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()
add_executable(odd-calls odd_calls.c)
target_link_libraries(odd-calls PRIVATE clients_common)
set_target_properties(odd-calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${libexec_dir}")
add_script_test(bench bench ${usual})
add_script_test(bench-amd-files amd_files ${first})
add_script_test(bench-logs logs ${first})
add_script_test(bench-matmul matmul ${usual})
add_script_test(bench-tables tables ${first})
add_script_test(replay replay ${usual})
