# The README names gfx90a for a reader with no GPU. Any other target borrows the example's kernel.
list(GET CROCBLAS_AMD_TARGETS 0 target)
if(gfx90a IN_LIST CROCBLAS_AMD_TARGETS)
  set(target gfx90a)
endif()
set(scripts quickstart uninstall)
if(CROCBLAS_HIPCC)
  list(APPEND scripts readme)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} "${CROCBLAS_CATALOG_DIR}")
endforeach()
