add_library(netlib_table STATIC generator/routine.c generator/table.c)
target_include_directories(netlib_table PUBLIC ../../offload generator ../table)
target_link_libraries(netlib_table PUBLIC croc_contract)
add_executable(netlibgen generator/main.c)
target_link_libraries(netlibgen PRIVATE netlib_table croc_tool)
set_target_properties(netlibgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(OUTPUT wrappers.c COMMAND netlibgen wrappers.c DEPENDS netlibgen VERBATIM)

# Programs declare these functions themselves, or take the system's cblas.h.
set_source_files_properties(wrappers.c errors.c helpers.c PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(netlib SHARED wrappers.c ${sources})
target_include_directories(netlib PRIVATE . ../table)
target_link_libraries(netlib PRIVATE croc_offload m ${CMAKE_DL_LIBS})
# Its threads and its device outlive every call, so the library stays mapped.
target_link_options(netlib PRIVATE "LINKER:-z,nodelete" "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
# A folder of its own keeps it from every program that does not ask for it.
set_target_properties(netlib PROPERTIES OUTPUT_NAME blas SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/netlib")
