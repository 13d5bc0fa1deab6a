add_executable(rocblas-gemm-tune journal.c main.c row_key.c search.c)
target_link_libraries(rocblas-gemm-tune PRIVATE clients_bench croc_text stored_rows)
add_subdirectory(calibrate)
