add_library(croc_blas STATIC multiply.c)
target_include_directories(croc_blas PUBLIC .)
target_link_libraries(croc_blas PUBLIC croc_gemm)
