function(add_exports_test soname library)
  set(headers "${PROJECT_BINARY_DIR}/library/api/rocblas/functions${soname}.h:${include_dir}/rocblas/crocblas.h")
  list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/abi/\\0.txt" OUTPUT_VARIABLE lists)
  add_test(NAME exports-${soname}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" $<TARGET_FILE:${library}> "${headers}" ${lists})
endfunction()
add_exports_test(0 rocblas0 librocblas.so.0 rocsolver-needs.so.0)
add_exports_test(4 rocblas4 librocblas.so.4 rocsolver-needs.so.4)
add_exports_test(5 rocblas librocblas.so.4 librocblas.so.5-added rocsolver-needs.so.5)
add_test(NAME apigen COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/apigen_test.sh" $<TARGET_FILE:apigen>)
add_test(NAME templates
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/templates_test.sh" $<TARGET_FILE:rocblas> "${include_dir}" "${CROCBLAS_CLANG}")

add_test(NAME headers
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/headers_test.sh" "${include_dir}" "${CMAKE_C_COMPILER}" "${CROCBLAS_CLANG}")
add_library(headers-test OBJECT EXCLUDE_FROM_ALL headers_test.c) # for the linter's database
target_link_libraries(headers-test PRIVATE rocblas_headers)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(rocblas-auxiliary-test ${test_sources})
target_compile_definitions(rocblas-auxiliary-test PRIVATE LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
target_link_libraries(rocblas-auxiliary-test PRIVATE
  rocblas_table clients_common GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(rocblas-auxiliary-test PRIVATE -O0) # it compiles far longer than it runs
add_dependencies(rocblas-auxiliary-test rocblas0 rocblas4)

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()
add_test(NAME auxiliary COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:rocblas-auxiliary-test> --gtest_brief=1)
add_test(NAME properties-hip-5 COMMAND gfxsim --arch ${first} --
  env LD_PRELOAD=libamdhip64.so.5 $<TARGET_FILE:rocblas-auxiliary-test> --gtest_filter=Properties.*)

# CMake is not told of these two languages, since the build must not need their compilers.
set(link_flags "-L${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" -lrocblas "-Wl,-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

find_program(CROCBLAS_GFORTRAN gfortran)
if(CROCBLAS_GFORTRAN)
  set(fortran_module "${include_dir}/rocblas/rocblas_module.f90")
  add_custom_command(OUTPUT module-test
    COMMAND "${CROCBLAS_GFORTRAN}" -std=f2008 -Wall -Werror "${fortran_module}"
      "${CMAKE_CURRENT_SOURCE_DIR}/module_test.f90" $<TARGET_FILE:clients_common> ${link_flags} -o module-test
    DEPENDS module_test.f90 "${fortran_module}" rocblas_headers clients_common rocblas VERBATIM)
  add_custom_target(fortran-test ALL DEPENDS module-test)
  add_test(NAME fortran COMMAND gfxsim --arch ${first} -- ./module-test)
else()
  message(STATUS "The Fortran module's test is left out: it needs gfortran")
endif()

if(CROCBLAS_HIPCC AND hipcc_targets)
  list(GET hipcc_targets 0 first)
  add_custom_command(OUTPUT types-test
    COMMAND "${CROCBLAS_HIPCC}" -std=c++17 -O1 -Wall -Wextra --offload-arch=${first} "-I${include_dir}"
      "${CMAKE_CURRENT_SOURCE_DIR}/types_test.hip" ${link_flags} -o types-test
    DEPENDS types_test.hip rocblas VERBATIM)
  add_custom_target(hip-types-test ALL DEPENDS types-test)
  add_test(NAME hip-types COMMAND gfxsim --arch ${first} -- ./types-test)
else()
  message(STATUS "The HIP types' test is left out: it needs hipcc, and gfx90a or gfx1030 among the targets")
endif()
