file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_blas STATIC ${sources})
target_include_directories(croc_blas PUBLIC .)
target_link_libraries(croc_blas PUBLIC croc_gemm PRIVATE m)
