set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME logic-files COMMAND "${here}/logic_files.sh" $<TARGET_FILE:kernelgen>)

add_test(NAME gfx-refusals COMMAND "${here}/gfx/refusals_test.sh" $<TARGET_FILE:kernelgen>)
foreach(target gfx906 gfx942 gfx1100)
  if(target IN_LIST CROCBLAS_TARGETS)
    add_test(NAME gfx-catalog-${target} COMMAND "${here}/gfx/catalog_test.sh"
      $<TARGET_FILE:kernelgen> "${CROCBLAS_CATALOG_DIR}" ${target} "${CROCBLAS_LOGIC_${target}}")
    add_test(NAME gfx-unusual-${target} COMMAND "${here}/gfx/unusual_test.sh" "${bin_dir}" "${CROCBLAS_CATALOG_DIR}" ${target})
  endif()
endforeach()

add_executable(ptx-code-test ptx/code_test.c)
target_link_libraries(ptx-code-test PRIVATE kernelgen_core)
set_target_properties(ptx-code-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME ptx-code COMMAND ptx-code-test)
if(CROCBLAS_PTXAS)
  set(assemble "${here}/ptx/assemble_test.sh" $<TARGET_FILE:kernelgen> "${CROCBLAS_PTXAS}")
  add_test(NAME ptx-unusual COMMAND ${assemble} "${here}/ptx/unusual.yaml")
  # Otherwise the build has assembled them.
  if(NOT sm_90a IN_LIST CROCBLAS_TARGETS)
    add_test(NAME ptx-catalog COMMAND ${assemble} "${CROCBLAS_LOGIC_sm_90a}")
  endif()
endif()
