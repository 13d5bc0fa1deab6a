set(CLBLAST_VERSION 1.5.3) # of the CLBlast that the headers and the library stand for

add_face_table(clblast)
publish_headers(clblast_headers)
generate(wrappers.c.in wrappers.c)
generate(wrappers.cpp.in wrappers.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(clblast SHARED ${sources} wrappers.c wrappers.cpp)
set_source_files_properties(wrappers.c wrappers.cpp test_support.cpp PROPERTIES COMPILE_OPTIONS -Os)
target_include_directories(clblast PRIVATE . table)
target_compile_definitions(clblast PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clblast PUBLIC clblast_headers PRIVATE croc_blas)
link_face(clblast)
export_only(clblast clblast "CLBlastClearCache, CLBlastFillCache, CLBlastOverrideParameters, _ZN7clblast*")
target_link_options(clblast PRIVATE LINKER:--as-needed)
# Where the C++ compiler is hipcc, it must neither take these sources for HIP nor link HIP's runtime.
target_compile_options(clblast PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-xc++>)
set_target_properties(clblast PROPERTIES SOVERSION 1 LINKER_LANGUAGE C)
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
install(FILES "${include_dir}/clblast_c.h" "${include_dir}/clblast.h" "${include_dir}/clblast_half.h"
  TYPE INCLUDE ${component})
install(FILES "${made}/CLBlastConfig.cmake" "${made}/CLBlastConfigVersion.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/CLBlast" ${component})
install(FILES "${made}/clblast.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${component})
