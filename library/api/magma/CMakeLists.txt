add_subdirectory(include)

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
add_library(magma SHARED ${sources})
target_include_directories(magma PUBLIC "${include_dir}" PRIVATE runtime)
target_link_libraries(magma PRIVATE croc_lapack m)
set_source_files_properties(runtime/devices.c PROPERTIES COMPILE_DEFINITIONS CROC_VERSION="${PROJECT_VERSION}")
target_link_options(magma PRIVATE "LINKER:-z,nodelete" "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
# The soname is not MAGMA's, since only programs that were compiled with these headers may use the library.
set_target_properties(magma PROPERTIES SOVERSION 0)

add_subdirectory(blas)
add_subdirectory(dense)
add_dependencies(magma_dense magma_blas) # for its header
add_subdirectory(sparse)
