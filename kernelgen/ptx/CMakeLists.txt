target_sources(kernelgen_core PRIVATE
  arguments.c backend.c code.c epilogue.c kernel.c load_c.c load_copy.c load_tma.c math_direct.c math_mma.c math_wgmma.c
  pipeline.c plan.c scheduler.c store_tma.c)

if(NOT BUILD_TESTING)
  return()
endif()
set(tests "${CMAKE_CURRENT_SOURCE_DIR}/tests")
add_executable(ptx-code-test tests/code_test.c)
target_link_libraries(ptx-code-test PRIVATE kernelgen_core)
set_target_properties(ptx-code-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME ptx-code COMMAND ptx-code-test)
if(CROCBLAS_PTXAS)
  set(assemble "${tests}/assemble_test.sh" $<TARGET_FILE:kernelgen> "${CROCBLAS_PTXAS}")
  add_test(NAME ptx-unusual COMMAND ${assemble} "${tests}/unusual.yaml")
  # Otherwise the build has assembled them.
  if(NOT sm_90a IN_LIST CROCBLAS_TARGETS)
    add_test(NAME ptx-catalog COMMAND ${assemble} "${CROCBLAS_LOGIC_sm_90a}")
  endif()
endif()
