add_test(NAME exports-hipblaslt COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" $<TARGET_FILE:hipblaslt>
  "${include_dir}/hipblaslt" "${PROJECT_SOURCE_DIR}/clients/tests/api/abi/libhipblaslt.so.1.txt")

file(GLOB test_sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(hipblaslt-api-test ${test_sources})
target_link_libraries(hipblaslt-api-test PRIVATE roc::hipblaslt clients_common GTest::gtest_main Threads::Threads)
target_compile_options(hipblaslt-api-test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>) # it compiles far longer than it runs

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()
function(add_hipblaslt_test name target filter)
  add_test(NAME ${name} COMMAND gfxsim --arch ${target} -- ${ARGN} $<TARGET_FILE:hipblaslt-api-test> --gtest_brief=1
    "--gtest_filter=${filter}")
endfunction()

add_hipblaslt_test(hipblaslt ${first} -Hardware*:Long*:Matmul/*:Grouped.*:Microscaling.*)
# Records get some workgroups for each compute unit, however little work they hold.
add_hipblaslt_test(hipblaslt-groups ${usual}:cus=2 Grouped.*/bf16_NN:Grouped.*/f8_TN:Grouped.EachKernel*/f8fnuz_TN)
add_hipblaslt_test(hipblaslt-in-pieces ${usual} *.Batches/*:*.EachOrder* env CROCBLAS_TEST_LIMIT=64)
foreach(target IN LISTS CROCBLAS_AMD_TARGETS)
  add_hipblaslt_test(hipblaslt-fusion-${target} ${target} Fusion.*)
  add_hipblaslt_test(hipblaslt-groups-${target} ${target}:cus=2 Grouped.Bands*/f16_TN:Grouped.LongStrides*/bf16_NN)
endforeach()
if(gfx950 IN_LIST CROCBLAS_AMD_TARGETS)
  add_hipblaslt_test(hipblaslt-mx gfx950:cus=3 Microscaling.*:Modes.*:*.EachMicroscalingFormat:Matmul/*/mx_scales-*Cut*)
  add_hipblaslt_test(hipblaslt-mx-in-pieces gfx950:cus=3 Microscaling.Panels* env CROCBLAS_TEST_LIMIT=112)
endif()
# On three compute units, a small product has a tail.
if(gfx942 IN_LIST CROCBLAS_AMD_TARGETS)
  add_hipblaslt_test(hipblaslt-ways gfx942:cus=3 Matmul/*)
endif()

add_executable(hipblaslt-program program/bias.c)
target_link_libraries(hipblaslt-program PRIVATE roc::hipblaslt sim_hip7)
set_target_properties(hipblaslt-program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_script_test(hipblaslt-log log ${first} $<TARGET_FILE:hipblaslt-program>)
add_script_test(hipblaslt-install install ${first} "${CMAKE_INSTALL_LIBDIR}" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
