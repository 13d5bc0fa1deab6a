# Unlike the clients, it links the library's selector, whose mistakes it measures.
add_executable(crocblas-calibrate draw.c fit.c main.c report.c sample.c survey.c training_set.c)
target_link_libraries(crocblas-calibrate PRIVATE clients_common croc_gemm croc_text tool_files)
target_include_directories(crocblas-calibrate PRIVATE ../library/kernels/tools)

if(BUILD_TESTING AND gfx942 IN_LIST CROCBLAS_TARGETS)
  add_test(NAME calibrate COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/calibrate_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" gfx942 "${CROCBLAS_CATALOG_DIR}")
endif()
