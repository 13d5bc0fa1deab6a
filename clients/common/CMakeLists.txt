add_library(clients_common STATIC element.c gemm.c gemm_call.c gpu.c support.c trial.c workload.c)
target_include_directories(clients_common PUBLIC .)
target_link_libraries(clients_common PUBLIC roc::rocblas "${CROCBLAS_REFERENCE_BLAS}" ${CMAKE_DL_LIBS} m)
