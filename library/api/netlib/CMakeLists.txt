add_face_table(netlib)
target_link_libraries(netlib_table PRIVATE reference_table)
generate(wrappers.c.in wrappers.c)

# Programs declare these functions themselves, or take the system's cblas.h.
set_source_files_properties(wrappers.c errors.c PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(netlib SHARED wrappers.c ${sources})
target_include_directories(netlib PRIVATE .)
target_link_libraries(netlib PRIVATE croc_reference croc_offload m ${CMAKE_DL_LIBS})
link_face(netlib)
export_only(netlib "" "*_, cblas_*, CBLAS_CallFromC, RowMajorStrg, crocblas_netlib")
# A folder of its own keeps it from every program that does not ask for it.
set_target_properties(netlib PROPERTIES OUTPUT_NAME blas SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/netlib")
