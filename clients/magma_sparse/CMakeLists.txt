add_library(sparse_problems STATIC problems.c)
target_include_directories(sparse_problems PUBLIC .)
target_link_libraries(sparse_problems PUBLIC clients_common)

add_executable(crocblas-spmv-bench spmv_bench.c sparse_peer.c)
target_link_libraries(crocblas-spmv-bench PRIVATE magma_sparse sparse_problems clients_bench ${CMAKE_DL_LIBS})

add_executable(crocblas-krylov-bench krylov_bench.c)
target_link_libraries(crocblas-krylov-bench PRIVATE magma_sparse sparse_problems clients_bench)
