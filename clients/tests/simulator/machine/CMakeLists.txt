# One target of each family that this LLVM knows, and RDNA's wave64.
set(variants gfx900 gfx906 gfx908 gfx90a gfx942 gfx1010 gfx1030 gfx1100 gfx1151 gfx1030w64 gfx1100w64)
if(gfx1201 IN_LIST CROCBLAS_COMPILABLE)
  list(APPEND variants gfx1201 gfx1201w64)
endif()
if(gfx950 IN_LIST CROCBLAS_COMPILABLE)
  list(APPEND variants gfx950)
endif()

set(kernel_dir "${CMAKE_CURRENT_SOURCE_DIR}/kernels")
set(kernel_flags -x c -O2 -ffreestanding -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fwrapv)
set(code_objects "")
foreach(source portable matrix grid_barrier narrow)
  foreach(variant IN LISTS variants)
    if(source STREQUAL "narrow" AND NOT variant MATCHES "^gfx(942|950|1201)$")
      continue()
    endif()
    string(REPLACE "w64" ";-mwavefrontsize64;-DWAVE64" target_flags "-mcpu=${variant}")
    add_custom_command(OUTPUT ${source}-${variant}.co DEPENDS kernels/${source}.c kernels/${source}.h
      COMMAND "${CROCBLAS_CLANG}" ${kernel_flags} --target=amdgcn-amd-amdhsa -nogpulib -fvisibility=protected ${target_flags}
        "${kernel_dir}/${source}.c" -o ${source}-${variant}.co)
    list(APPEND code_objects ${source}-${variant}.co)
  endforeach()
endforeach()
add_custom_command(OUTPUT portable-host.o DEPENDS kernels/portable.c kernels/portable.h
  COMMAND "${CROCBLAS_CLANG}" ${kernel_flags} -fPIC -c "${kernel_dir}/portable.c" -o portable-host.o)

list(JOIN variants " " variant_words)
add_executable(machine-test compiled_test.cpp cooperative_test.cpp narrow_test.cpp snippet_test.cpp
  portable-host.o ${code_objects})
# The hazard test names LLVM's internal opcodes, which change between its versions.
if(CROCBLAS_LLVM_VERSION MATCHES "^22[.]")
  target_sources(machine-test PRIVATE hazard_test.cpp)
endif()
set_target_properties(machine-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(machine-test PRIVATE -O1)
target_compile_definitions(machine-test PRIVATE
  SIM_TEST_LLVM="${CROCBLAS_LLVM_BINDIR}" SIM_TEST_VARIANTS="${variant_words}" SIM_TEST_KERNELS="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(machine-test PRIVATE sim_machine GTest::gtest_main)
add_test(NAME machine COMMAND machine-test)
