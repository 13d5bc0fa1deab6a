file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(rocblas-test ${test_sources})
target_link_libraries(rocblas-test PRIVATE clients_common croc_tool GTest::gtest Threads::Threads)
# The work is in the library and in clients_common, and the suites compile in half the time.
target_compile_options(rocblas-test PRIVATE -O0)

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()

function(add_simulated_test name devices filter)
  add_test(NAME ${name}
    COMMAND gfxsim --arch ${devices} -- $<TARGET_FILE:rocblas-test> --gtest_brief=1 --gtest_filter=${filter} ${ARGN})
endfunction()

list(SUBLIST CROCBLAS_AMD_TARGETS 0 3 mixture)
list(JOIN mixture , mixture)

# Each suite is in one of these lists, or else runs on the usual target in the test `api`.
set(kernel_suites "Kernel.*:Catalog.*")
set(gemm_suites "Gemm.*:Gemmt.*:Fp8.*:Precision.*:Reported.*:Solutions.*:Workspace.*:Streams.*:Capture.*")
set(cut_suites "Routine.*:Scalars.*:Increments.*:Batches.*:LongSolve.*:Resources.NoWorkspace*")
set(routine_suites "${cut_suites}:Resources.*:Arguments.*:Far.*:Extremes*:HardwareRoutine.*:HardwareHugeRoutine.*")
set(thin_suites "SanitizerRoutine.*:Routine.EveryOption/*:Routine.SizesAroundTileEdges/*:Resources.NoWorkspace*")
set(long_tests "Reported.More*GridDimension:Reported.BatchedSolve*")

add_simulated_test(api ${usual}
  -${kernel_suites}:${gemm_suites}:${routine_suites}:Devices.*:Endurance.*:Faults.*:Sanitizer*:Hardware.*:HardwareHuge.*)
add_simulated_test(long-problems ${usual} ${long_tests})
add_simulated_test(routines ${usual} ${routine_suites})
add_simulated_test(routines-in-pieces ${usual} ${cut_suites})
set_tests_properties(routines-in-pieces PROPERTIES ENVIRONMENT CROCBLAS_TEST_LIMIT=16)
# On a chip this small, trmm takes its large tiles and GEMM at sizes that the simulator can afford.
add_simulated_test(trmm-on-few-units ${usual}:cus=4 Routine.*/trmm:Extremes*/trmm:RangeEnds.*Products*)
add_simulated_test(endurance ${usual} Endurance.*)
add_simulated_test(first-call-under-capture ${usual} Capture.*)
add_simulated_test(mixed-devices ${usual},${mixture} Devices.*)

set(seed 1)
foreach(target IN LISTS CROCBLAS_AMD_TARGETS)
  # One code object serves every setting: replay is the stricter one, and the suites take one ECC setting each.
  string(REGEX REPLACE "^gfx(9|101).*" "\\0:xnack+" device ${target})
  string(REGEX REPLACE "^gfx9(06|08|0a|42|50).*" "\\0:sramecc-" without_ecc ${device})
  add_simulated_test(kernels-${target} ${device} ${kernel_suites})
  add_simulated_test(gemm-${target} ${without_ecc} ${gemm_suites}-${long_tests})
  set_tests_properties(kernels-${target} PROPERTIES LABELS kernels COST 100)
  # Each target gets other problems.
  math(EXPR seed "${seed} + 1")
  add_simulated_test(routines-${target} ${device} ${thin_suites} --seed=${seed})
endforeach()

foreach(script opencl setups tiled)
  add_script_test(${script} ${script} ${usual})
endforeach()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_library(call-recorder MODULE call_recorder.c)
  set_target_properties(call-recorder PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${libexec_dir}")
  add_script_test(coverage coverage ${usual})
endif()
# Debian 12's comgr knows no newer chip.
if(gfx90a IN_LIST CROCBLAS_AMD_TARGETS)
  add_test(NAME compile COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile_test.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" gfx90a "")
  set_tests_properties(compile PROPERTIES COST 100)
endif()
