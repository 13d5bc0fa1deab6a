set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${libexec_dir}")

add_executable(netlib-test test.c)
target_link_libraries(netlib-test PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
add_dependencies(netlib-test netlib)
add_executable(netlib-level1-test level1_test.c)
target_link_libraries(netlib-level1-test PRIVATE netlib m)
add_executable(netlib-range-test range_test.c)
target_link_libraries(netlib-range-test PRIVATE netlib m)
add_executable(netlib-interrupt-test interrupt_test.c)
target_link_libraries(netlib-interrupt-test PRIVATE netlib Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(netlib-interrupt-test PROPERTIES ENABLE_EXPORTS ON)
add_library(netlib-plugin MODULE plugin.c)
set_target_properties(netlib-plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()
add_script_test(netlib netlib ${documented})

# The suite would install what it lacks, which is not for a test to do.
find_program(CROCBLAS_NETLIB_TESTER xblat3d PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas")
if(CROCBLAS_NETLIB_TESTER)
  add_test(NAME netlib-testers COMMAND "${PROJECT_SOURCE_DIR}/clients/conformance/run" netlib --arch ${documented} --jobs 1
    --filter "*-*.tiles")
  set_tests_properties(netlib-testers PROPERTIES ENVIRONMENT "CROCBLAS_BUILD=${PROJECT_BINARY_DIR}" COST 100)
endif()
