add_face_table(magma)
target_link_libraries(magma_table PRIVATE reference_table)
publish_headers(magma_headers)
generate(blas/wrappers.c.in blas_wrappers.c)
generate(dense/wrappers.c.in dense_wrappers.c)
generate(runtime/wrappers.c.in runtime_wrappers.c)
set_source_files_properties(blas_wrappers.c dense_wrappers.c PROPERTIES COMPILE_OPTIONS "-Os;-Wno-unused-parameter")

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c blas/*.c dense/*.c)
add_library(magma SHARED ${sources} blas_wrappers.c dense_wrappers.c runtime_wrappers.c)
target_include_directories(magma PRIVATE runtime blas dense)
target_link_libraries(magma PUBLIC magma_headers PRIVATE croc_lapack croc_reference croc_text m)
set_source_files_properties(runtime/devices.c PROPERTIES COMPILE_DEFINITIONS CROC_VERSION="${PROJECT_VERSION}")
link_face(magma)
export_only(magma "" "magma*, lapack_const_str")
# The soname is not MAGMA's, since only programs that were compiled with these headers may use the library.
set_target_properties(magma PROPERTIES SOVERSION 0)

add_subdirectory(sparse)
