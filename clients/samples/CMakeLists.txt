add_executable(crocblas-example-gemm example_gemm.c)
target_link_libraries(crocblas-example-gemm PRIVATE clients_common)

# The oldest hipcc that distributions ship, 5.2, knows these two of our targets.
set(hip_targets ${CROCBLAS_TARGETS})
list(FILTER hip_targets INCLUDE REGEX "^(gfx90a|gfx1030)$")
find_program(CROCBLAS_HIPCC hipcc PATHS /opt/rocm/bin)
if(NOT CROCBLAS_HIPCC OR NOT hip_targets)
  message(STATUS "The HIP sample is left out: it needs hipcc, and gfx90a or gfx1030 among the targets")
  return()
endif()

set(hip_example "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/crocblas-example-hip")
list(TRANSFORM hip_targets PREPEND --offload-arch= OUTPUT_VARIABLE offload_flags)
add_custom_command(OUTPUT "${hip_example}"
  COMMAND "${CROCBLAS_HIPCC}" -std=c++17 -O2 -Wall -Wextra ${offload_flags} "-I${PROJECT_BINARY_DIR}/include"
    "${CMAKE_CURRENT_SOURCE_DIR}/example_hip.hip" "-L$<TARGET_FILE_DIR:roc::rocblas>" -lrocblas
    "-Wl,-rpath,$<TARGET_FILE_DIR:roc::rocblas>" -o "${hip_example}"
  DEPENDS example_hip.hip roc::rocblas VERBATIM)
add_custom_target(crocblas-example-hip ALL DEPENDS "${hip_example}")
