add_executable(rocblas-gemm-tune journal.c main.c search.c)
target_link_libraries(rocblas-gemm-tune PRIVATE clients_bench croc_text)

if(BUILD_TESTING AND CROCBLAS_AMD_TARGETS)
  list(GET CROCBLAS_AMD_TARGETS 0 target)
  add_test(NAME tune COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tune_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} "${CROCBLAS_CATALOG_DIR}")
endif()
