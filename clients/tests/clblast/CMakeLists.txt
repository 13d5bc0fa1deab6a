add_test(NAME exports-clblast COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" $<TARGET_FILE:clblast>
  "${include_dir}/clblast_c.h" "${PROJECT_SOURCE_DIR}/clients/tests/api/abi/libclblast.so.1.txt"
  "${CMAKE_CURRENT_SOURCE_DIR}/cpp_exports.txt")
add_test(NAME clblast-install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${CMAKE_COMMAND}"
  "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "The tests of libclblast's routines are left out: they need the OpenCL loader")
  return()
endif()

add_library(precision-layer MODULE precision_layer.c)
set_target_properties(precision-layer PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${libexec_dir}")

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(clblast-test ${test_sources})
target_link_libraries(clblast-test PRIVATE clblast OpenCL::OpenCL GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(clblast-test PRIVATE -O0) # it compiles far longer than it runs
add_dependencies(clblast-test precision-layer)

set(layered "${CMAKE_COMMAND}" -E env OPENCL_LAYERS=$<TARGET_FILE:precision-layer>)
# PoCL takes seconds to compile each kernel, so this part uses few.
add_test(NAME clblast COMMAND ${layered} $<TARGET_FILE:clblast-test> --gtest_brief=1
  "--gtest_filter=Status.*:Queues.*:Cache.*:Contexts.*:Buffers.*:Reported.*:Half.*:Rotations/f32.*:Images/f16.*:Batches/f16.*")
add_test(NAME clblast-single-only COMMAND ${layered} CROCBLAS_TEST_SINGLE_ONLY=1 $<TARGET_FILE:clblast-test>
  --gtest_brief=1 "--gtest_filter=Status.Precision*")

# Debian's, whose library has the private functions too.
find_library(CROCBLAS_FOREIGN_CLBLAST clblast PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}" NO_DEFAULT_PATH)
if(CROCBLAS_FOREIGN_CLBLAST AND EXISTS /etc/debian_version)
  add_executable(clblast-foreign foreign/program.cpp)
  target_link_libraries(clblast-foreign PRIVATE "${CROCBLAS_FOREIGN_CLBLAST}" OpenCL::OpenCL)
  target_include_directories(clblast-foreign PRIVATE "${PROJECT_SOURCE_DIR}/library/api/clblast")
  target_compile_definitions(clblast-foreign PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_compile_options(clblast-foreign PRIVATE -O0)
  set_target_properties(clblast-foreign PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME clblast-foreign COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/foreign_test.sh" $<TARGET_FILE:clblast-foreign>
    $<TARGET_FILE:clblast> "${CROCBLAS_FOREIGN_CLBLAST}")
endif()

find_program(CROCBLAS_CLBLAST_TEST clblast_test_xaxpy)
if(CROCBLAS_CLBLAST_TEST)
  add_test(NAME clblast-suite COMMAND "${CMAKE_COMMAND}" -E env "CROCBLAS_BUILD=${PROJECT_BINARY_DIR}"
    "${PROJECT_SOURCE_DIR}/clients/conformance/run" clblast --function axpy --jobs 1)
endif()
