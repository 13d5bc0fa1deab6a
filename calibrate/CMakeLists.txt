# Unlike the clients, it links the library's selector, whose mistakes it measures.
add_library(calibrate_samples STATIC sample.c training_set.c)
target_link_libraries(calibrate_samples PUBLIC clients_common croc_gemm croc_text croc_tool tool_files)
target_include_directories(calibrate_samples PUBLIC . ../library/kernels/tools)
add_executable(crocblas-calibrate draw.c fit.c main.c report.c survey.c)
target_link_libraries(crocblas-calibrate PRIVATE calibrate_samples stored_rows)

if(BUILD_TESTING AND gfx942 IN_LIST CROCBLAS_TARGETS)
  add_test(NAME calibrate COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/calibrate_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" gfx942 "${CROCBLAS_CATALOG_DIR}")
endif()
