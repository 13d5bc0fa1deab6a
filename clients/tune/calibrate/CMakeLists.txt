# Unlike the clients, it links the library's selector, whose mistakes it measures.
add_library(calibrator STATIC candidates.c draw.c fit.c migrate.c report.c sample.c training_set.c)
target_link_libraries(calibrator PUBLIC clients_common croc_gemm croc_text croc_tool kernelgen_core tool_files)
target_include_directories(calibrator PUBLIC .)
set_source_files_properties(fit.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math;-fno-math-errno")
add_executable(crocblas-calibrate main.c survey.c)
target_link_libraries(crocblas-calibrate PRIVATE calibrator stored_rows)
