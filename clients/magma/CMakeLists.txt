add_executable(crocblas-solver-bench bench/main.c bench/nvidia.c bench/own.c bench/problem.c)
target_link_libraries(crocblas-solver-bench PRIVATE magma clients_bench ${CMAKE_DL_LIBS})
