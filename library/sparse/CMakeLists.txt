file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_sparse STATIC ${sources})
target_include_directories(croc_sparse PUBLIC .)
target_link_libraries(croc_sparse PUBLIC croc_blas croc_solver_args PRIVATE croc_sparse_kernels m)
