target_sources(kernelgen_core PRIVATE
  arch.c atoms.c backend.c cost.c epilogue.c hazards.c lanes.c lds.c main_loop.c ops.c plan.c program.c staging.c
  step.c store.c text.c waits.c work.c)

if(NOT BUILD_TESTING)
  return()
endif()
set(tests "${CMAKE_CURRENT_SOURCE_DIR}/tests")
add_test(NAME gfx-refusals COMMAND "${tests}/refusals_test.sh" $<TARGET_FILE:kernelgen>)
foreach(target gfx906 gfx942 gfx1100)
  if(target IN_LIST CROCBLAS_TARGETS)
    add_test(NAME gfx-catalog-${target} COMMAND "${tests}/catalog_test.sh"
      $<TARGET_FILE:kernelgen> "${CROCBLAS_CATALOG_DIR}" ${target} "${CROCBLAS_LOGIC_${target}}")
    add_test(NAME gfx-unusual-${target} COMMAND "${tests}/unusual_test.sh"
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CROCBLAS_CATALOG_DIR}" ${target})
  endif()
endforeach()
