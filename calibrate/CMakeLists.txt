# Unlike the clients, it links the library's selector, whose mistakes it measures.
add_executable(crocblas-calibrate draw.c main.c sample.c survey.c)
target_link_libraries(crocblas-calibrate PRIVATE clients_common croc_gemm croc_text tool_files)
target_include_directories(crocblas-calibrate PRIVATE ../library/kernels/tools)
