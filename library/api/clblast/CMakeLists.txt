set(CLBLAST_VERSION 1.5.3) # of the CLBlast that the headers and the library stand for

file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.c)
add_executable(clblastgen ${generator_sources})
target_include_directories(clblastgen PRIVATE .)
target_link_libraries(clblastgen PRIVATE croc_tool)
set_target_properties(clblastgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

function(expand_template template file)
  add_custom_command(OUTPUT "${file}" COMMAND clblastgen "${CMAKE_CURRENT_SOURCE_DIR}/${template}" "${file}"
    DEPENDS clblastgen ${template} VERBATIM)
endfunction()
expand_template(include/clblast_c.h.in "${include_dir}/clblast_c.h")
expand_template(include/clblast.h.in "${include_dir}/clblast.h")
expand_template(wrappers.c.in wrappers.c)
expand_template(wrappers.cpp.in wrappers.cpp)
configure_file(include/clblast_half.h "${include_dir}/clblast_half.h" COPYONLY)
set(clblast_headers "${include_dir}/clblast_c.h" "${include_dir}/clblast.h" "${include_dir}/clblast_half.h")

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(clblast SHARED ${sources} wrappers.c wrappers.cpp ${clblast_headers})
set_source_files_properties(wrappers.c wrappers.cpp test_support.cpp PROPERTIES COMPILE_OPTIONS -Os)
target_include_directories(clblast PUBLIC "${include_dir}" PRIVATE .)
target_compile_definitions(clblast PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clblast PRIVATE croc_blas)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(clblast PRIVATE "LINKER:--version-script=${exports},-z,nodelete,--as-needed,--hash-style=both"
  "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
# Where the C++ compiler is hipcc, it must neither take these sources for HIP nor link HIP's runtime.
target_compile_options(clblast PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-xc++>)
set_target_properties(clblast PROPERTIES SOVERSION 1 LINKER_LANGUAGE C LINK_DEPENDS "${exports}")
foreach(target IN LISTS CROCBLAS_OPENCL_TARGETS)
  add_dependencies(clblast catalog-${target})
endforeach()

include(CMakePackageConfigHelpers)
file(RELATIVE_PATH lib_to_prefix "/${CMAKE_INSTALL_LIBDIR}" "/")
string(REGEX REPLACE "/$" "" lib_to_prefix "${lib_to_prefix}")
set(made "${CMAKE_CURRENT_BINARY_DIR}")
configure_file(install/CLBlastConfig.cmake.in CLBlastConfig.cmake @ONLY)
configure_file(install/clblast.pc.in clblast.pc @ONLY)
write_basic_package_version_file("${made}/CLBlastConfigVersion.cmake"
  VERSION ${CLBLAST_VERSION} COMPATIBILITY SameMajorVersion)

# These names are CLBlast's, so they are installed only when the component is asked for.
set(component COMPONENT clblast EXCLUDE_FROM_ALL)
install(TARGETS clblast LIBRARY ${component})
install(FILES ${clblast_headers} TYPE INCLUDE ${component})
install(FILES "${made}/CLBlastConfig.cmake" "${made}/CLBlastConfigVersion.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/CLBlast" ${component})
install(FILES "${made}/clblast.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${component})
