file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_lapack STATIC ${sources})
target_include_directories(croc_lapack PUBLIC .)
target_link_libraries(croc_lapack PUBLIC croc_blas croc_solver_args PRIVATE croc_lapack_kernels m ${CMAKE_DL_LIBS})
