file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_fused STATIC ${sources})
target_include_directories(croc_fused PUBLIC .)
target_link_libraries(croc_fused PUBLIC croc_blas croc_fused_args PRIVATE croc_fused_kernels)
