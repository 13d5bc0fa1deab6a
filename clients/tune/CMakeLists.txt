add_executable(rocblas-gemm-tune journal.c main.c search.c)
target_link_libraries(rocblas-gemm-tune PRIVATE clients_bench croc_text stored_rows)

if(BUILD_TESTING AND CROCBLAS_AMD_TARGETS)
  list(GET CROCBLAS_AMD_TARGETS 0 target)
  add_library(write-faults MODULE tests/write_faults.c)
  target_link_libraries(write-faults PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(write-faults PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
  foreach(script tune writes)
    add_test(NAME ${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/${script}_test.sh"
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} "${CROCBLAS_CATALOG_DIR}")
  endforeach()
endif()
