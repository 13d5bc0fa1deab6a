add_subdirectory(runtime)

find_library(CROCBLAS_REFERENCE_TMGLIB tmglib REQUIRED)
find_library(CROCBLAS_REFERENCE_LAPACK NAMES lapack openblas REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS *_test.cpp)
set(unoptimized cases.cpp decompositions.cpp harness.cpp properties.cpp reference.cpp residuals.cpp trials.cpp ${suites})
add_executable(magma-test matrix.cpp operands.cpp ${unoptimized})
target_link_libraries(magma-test
  PRIVATE magma "${CROCBLAS_REFERENCE_TMGLIB}" "${CROCBLAS_REFERENCE_LAPACK}" clients_common GTest::gtest Threads::Threads
  ${CMAKE_DL_LIBS})
# The loops over elements are in the other two files.
set_source_files_properties(${unoptimized} PROPERTIES COMPILE_OPTIONS -O0)

add_library(solver_spoiler MODULE spoiler.c)
target_link_libraries(solver_spoiler PRIVATE magma ${CMAKE_DL_LIBS})
set_target_properties(solver_spoiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# A target with waves of 64 and one with waves of 32. Either may be missing.
set(wide ${CROCBLAS_TARGETS})
set(narrow ${CROCBLAS_TARGETS})
list(FILTER wide INCLUDE REGEX "^gfx9")
list(FILTER narrow INCLUDE REGEX "^gfx1")
set(simulated ${narrow} ${wide})
if(NOT simulated)
  return()
endif()
list(POP_BACK simulated usual)

function(add_magma_test name target filter)
  add_test(NAME magma-${name}
    COMMAND gfxsim --arch ${target} -- ${ARGN} $<TARGET_FILE:magma-test> --gtest_brief=1 --gtest_filter=${filter})
endfunction()

# The Long* suites are left to a run of the whole program.
set(spectral "Heevd*:Gesvd*")
set(left_out "Long*:Hardware*:Faults*")
add_magma_test(dense ${usual} -${spectral}:${left_out})
add_magma_test(spectral ${usual} ${spectral})
add_magma_test(blocked ${usual} Long.*/s)
add_magma_test(in-pieces ${usual} */d-${left_out} env CROCBLAS_TEST_LIMIT=48)
add_magma_test(not-cooperative ${usual}:cooperative- Lu.*:Qr.ChangesOfMethod/*:Range.SubnormalColumn/*:Range.TallQr*)
add_magma_test(refused "${usual};--fail;cooperative:1+" Lu.ChangesOfMethod/d:Qr.ChangesOfMethod/d)
add_magma_test(refused-in-batch "${usual}:cus=2;--fail;cooperative:2" LongBatched.LargerOrdersAndCounts/s)
add_magma_test(one-unit ${usual}:cus=1 Cholesky.ChangesOfMethod/*)
if(wide AND narrow)
  list(POP_BACK narrow other)
  add_magma_test(${other} ${other} */s:*/z-${left_out})
endif()

add_script_test(magma-bench bench ${usual} $<TARGET_FILE:solver_spoiler>)
add_script_test(magma-coverage coverage ${usual})
add_script_test(magma-faults faults ${usual} 7)
# Debian 12's comgr knows no newer chip.
if(gfx90a IN_LIST CROCBLAS_AMD_TARGETS)
  add_script_test(magma-compile compile gfx90a)
endif()
