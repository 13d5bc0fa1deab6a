add_executable(rocblas-gemm-tune journal.c main.c search.c)
target_link_libraries(rocblas-gemm-tune PRIVATE clients_bench croc_text)

set(simulated ${CROCBLAS_TARGETS})
list(FILTER simulated INCLUDE REGEX "^gfx")
if(BUILD_TESTING AND simulated)
  list(GET simulated 0 target)
  add_test(NAME tune COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tune_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} "${CROCBLAS_CATALOG_DIR}")
endif()
