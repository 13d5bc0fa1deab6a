add_test(NAME exports-magma COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" "${CMAKE_C_COMPILER}" "${include_dir}"
  $<TARGET_FILE:magma> $<TARGET_FILE:magma_sparse>)

add_executable(magma-runtime-test blas_test.cpp runtime_test.cpp)
target_link_libraries(magma-runtime-test PRIVATE magma GTest::gtest_main Threads::Threads)
target_compile_options(magma-runtime-test PRIVATE -O0) # it compiles far longer than it runs
add_library(magma-solve OBJECT EXCLUDE_FROM_ALL solve.c) # for the linter's database
target_link_libraries(magma-solve PRIVATE magma)

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()
set(test $<TARGET_FILE:magma-runtime-test> --gtest_brief=1)
add_test(NAME magma-runtime COMMAND gfxsim --arch ${first},${first}:cus=4 -- ${test} --gtest_filter=-NoRuntime.*)
add_test(NAME magma-no-gpu COMMAND gfxsim --arch none -- env CROCBLAS_RUNTIME=hip ${test} --gtest_filter=NoRuntime.*)
add_test(NAME magma-opencl COMMAND env CROCBLAS_RUNTIME=opencl ${test} --gtest_filter=NoRuntime.*)
add_script_test(magma-install install ${first} "${CMAKE_INSTALL_LIBDIR}" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
