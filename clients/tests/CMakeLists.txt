# One folder a subject. docs/testing.md says what each test covers.
set(include_dir "${PROJECT_BINARY_DIR}/include")
set(bin_dir "${PROJECT_BINARY_DIR}/bin")
set(libexec_dir "${PROJECT_BINARY_DIR}/libexec")
find_program(CROCBLAS_HIPCC hipcc PATHS /opt/rocm/bin)

# Where the simulated target does not matter, a test takes `first`, or `usual`, which is the quickest to simulate, or
# `documented`, which the docs name for a reader with no GPU.
if(CROCBLAS_AMD_TARGETS)
  list(GET CROCBLAS_AMD_TARGETS 0 first)
  list(GET CROCBLAS_AMD_TARGETS -1 usual)
  set(documented ${first})
  if(gfx942 IN_LIST CROCBLAS_AMD_TARGETS)
    set(usual gfx942)
  endif()
  if(gfx90a IN_LIST CROCBLAS_AMD_TARGETS)
    set(documented gfx90a)
  endif()
endif()
# The oldest hipcc that distributions ship, 5.2, knows these two of our targets.
set(hipcc_targets ${CROCBLAS_AMD_TARGETS})
list(FILTER hipcc_targets INCLUDE REGEX "^(gfx90a|gfx1030)$")

# Runs <script>_test.sh with the arguments that expect.sh reads, and then any others.
function(add_script_test name script target)
  add_test(NAME ${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh" "${bin_dir}" ${target} "${CROCBLAS_CATALOG_DIR}" ${ARGN})
endfunction()

foreach(subject api bench clblast fuzz hipblaslt kernelgen library magma magma_sparse netlib rocblas simulator)
  add_subdirectory(${subject})
endforeach()

foreach(name release select)
  add_executable(${name}-test tune/${name}_test.c)
  target_link_libraries(${name}-test PRIVATE calibrator)
  set_target_properties(${name}-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
set(tables ${CROCBLAS_TARGETS} ${CROCBLAS_OPENCL_TARGETS})
list(TRANSFORM tables REPLACE "^.+$" "${CROCBLAS_CATALOG_DIR}/\\0.dat;\\0")
add_test(NAME select COMMAND select-test ${tables})
add_script_test(release-files tune/release sm_90a $<TARGET_FILE:release-test>)
add_script_test(refit tune/refit sm_90a)

# The other subjects are scripts, which all need the simulator.
if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()

add_library(write-faults MODULE tune/write_faults.c)
target_link_libraries(write-faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(write-faults PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY "${libexec_dir}")
add_script_test(tune tune/tune ${first})
if(gfx942 IN_LIST CROCBLAS_AMD_TARGETS)
  add_script_test(calibrate tune/calibrate gfx942)
  add_script_test(tune-modes tune/modes gfx942)
endif()
if(gfx950 IN_LIST CROCBLAS_AMD_TARGETS)
  add_script_test(tune-mx tune/mx gfx950)
endif()
add_script_test(writes tune/writes ${first})

add_script_test(conformance-commands conformance/commands ${first})
add_script_test(llama-suite conformance/llama_suite ${first})

add_script_test(bundled-rocblas install/bundled ${first})
add_script_test(quickstart install/quickstart ${documented})
add_script_test(uninstall install/uninstall ${documented})
if(CROCBLAS_HIPCC)
  add_script_test(readme install/readme ${documented})
endif()
if(TARGET crocblas-example-hip)
  foreach(target IN LISTS hipcc_targets)
    add_test(NAME example-hip-${target} COMMAND gfxsim --arch ${target} -- "${bin_dir}/crocblas-example-hip")
  endforeach()
  list(GET hipcc_targets 0 target)
  add_script_test(install install/install ${target})
endif()

# One routine for each way of taking workspace. With no names, the script tries them all.
add_script_test(faults faults ${usual} nrm2 symv trsv gemm_ex her2k trmm trsm)
