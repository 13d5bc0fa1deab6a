file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(rocblas-test harness.cpp ${test_sources})
target_link_libraries(rocblas-test PRIVATE clients_common GTest::gtest Threads::Threads)

set(amd_targets ${CROCBLAS_TARGETS})
list(FILTER amd_targets INCLUDE REGEX "^gfx")
if(NOT amd_targets)
  return()
endif()

function(add_simulated_test name devices filter)
  add_test(NAME ${name}
    COMMAND gfxsim --arch ${devices} -- $<TARGET_FILE:rocblas-test> --gtest_brief=1 --gtest_filter=${filter})
endfunction()

# One target stands for all where the target does not matter. gfx942 is the quickest to simulate.
list(GET amd_targets -1 usual)
if(gfx942 IN_LIST amd_targets)
  set(usual gfx942)
endif()
list(SUBLIST amd_targets 0 3 mixture)
list(JOIN mixture , mixture)

set(host_suites "Status.*:NoHandle.*:Modes.*:Transfer.*:Element.*:Checker.*:*GridDimension")
add_simulated_test(api ${usual} ${host_suites})
add_simulated_test(first-call-under-capture ${usual} Capture.*)
add_simulated_test(mixed-devices ${usual},${mixture} Devices.*)

foreach(target IN LISTS amd_targets)
  # One code object serves every setting: replay is the stricter one, and the two suites take one ECC setting each.
  string(REGEX REPLACE "^gfx(9|101).*" "\\0:xnack+" device ${target})
  string(REGEX REPLACE "^gfx9(06|08|0a|42|50).*" "\\0:sramecc-" without_ecc ${device})
  add_simulated_test(kernels-${target} ${device} Kernel.*:Catalog.*)
  add_simulated_test(gemm-${target} ${without_ecc} -${host_suites}:Devices.*:Kernel.*:Catalog.*:Hardware*:Sanitizer*)
  set_tests_properties(kernels-${target} PROPERTIES LABELS kernels COST 100)
endforeach()

foreach(script bench setups)
  add_test(NAME ${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${usual} "${CROCBLAS_CATALOG_DIR}")
endforeach()
