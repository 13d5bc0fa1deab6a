add_subdirectory(machine)

set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/kernels.hip")
set(compile "${CROCBLAS_CLANG}" -x hip --cuda-device-only -nogpuinc -nogpulib -O2 "${kernels}" --offload-arch=gfx90a)
add_custom_command(OUTPUT gfx90a.co plain.bundle compressed.bundle DEPENDS "${kernels}"
  COMMAND ${compile} --no-gpu-bundle-output -mcode-object-version=4 -o gfx90a.co
  COMMAND ${compile} --offload-arch=gfx1100 -o plain.bundle
  COMMAND ${compile} --offload-arch=gfx1100 --offload-compress -o compressed.bundle)

add_library(sim_runtime_tests OBJECT pool_test.cpp provoke_test.cpp runtime_test.cpp gfx90a.co)
target_include_directories(sim_runtime_tests PRIVATE "${PROJECT_SOURCE_DIR}/simulator/hip")
target_compile_definitions(sim_runtime_tests PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sim_runtime_tests PUBLIC GTest::gtest_main ${CMAKE_DL_LIBS})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
foreach(major 5 6 7)
  add_executable(sim_hip${major}_test)
  target_link_libraries(sim_hip${major}_test PRIVATE sim_runtime_tests sim_hip${major})
  add_test(NAME simulator.hip${major}
    COMMAND gfxsim --arch gfx90a,gfx1100 -- $<TARGET_FILE:sim_hip${major}_test> --gtest_filter=Hip*)
endforeach()
add_test(NAME simulator.gfxsim
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/gfxsim_test.sh" $<TARGET_FILE:gfxsim> $<TARGET_FILE:sim_hip6_test>
    $<TARGET_FILE:sim_hip5_test> $<TARGET_FILE:sim_hip7_test>)

if(CROCBLAS_HIPCC)
  add_custom_command(OUTPUT hipcc_test DEPENDS hipcc_test.hip
    COMMAND "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd "${CROCBLAS_HIPCC}" --offload-arch=gfx90a --offload-arch=gfx1030
      -O2 "${CMAKE_CURRENT_SOURCE_DIR}/hipcc_test.hip" -o hipcc_test)
  add_custom_target(sim_hipcc_test ALL DEPENDS hipcc_test)
  add_test(NAME simulator.hipcc COMMAND gfxsim --arch gfx90a,gfx1030,gfx1100 -- ./hipcc_test)
endif()
