# These look inside the library. The other suites test it through its API.
function(add_library_test name)
  add_executable(library-${name}-test ${name}_test.c)
  target_link_libraries(library-${name}-test PRIVATE ${ARGN})
  set_target_properties(library-${name}-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

foreach(name plan modes)
  add_library_test(${name} croc_gemm)
  add_test(NAME library-${name} COMMAND library-${name}-test)
endforeach()

add_library_test(allocator croc_device)
add_test(NAME library-allocator COMMAND library-allocator-test)

add_library_test(threads croc_device m)
add_test(NAME library-threads COMMAND library-threads-test)

list(GET CROCBLAS_TARGETS 0 any_target)
add_library_test(table croc_gemm)
add_test(NAME library-table COMMAND library-table-test "${CROCBLAS_CATALOG_DIR}/${any_target}.dat" ${any_target})

add_library_test(cache croc_device)
add_test(NAME library-cache COMMAND library-cache-test)

add_library_test(opencl_source croc_device)
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/library/kernels/modules/*.c")
list(TRANSFORM modules REPLACE ".*/(.+)\\.c$" "\\1")
add_test(NAME library-opencl-source COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/opencl_source_test.sh" "${CROCBLAS_CLANG}"
  $<TARGET_FILE:library-opencl_source-test> portable ${modules})
add_library_test(opencl_table croc_gemm)
add_test(NAME library-opencl-table COMMAND library-opencl_table-test "${CROCBLAS_CATALOG_DIR}/opencl.dat")

add_library_test(beside rocblas)
add_library_test(fp8 clients_common)
foreach(name repack fault level3 shortage grouped)
  add_library_test(${name} clients_common croc_blas)
  target_include_directories(library-${name}-test PRIVATE "${PROJECT_SOURCE_DIR}/library/api/rocblas")
endforeach()

if(NOT CROCBLAS_AMD_TARGETS)
  return()
endif()

# One target of each FP8 encoding, where both are built.
foreach(target IN LISTS CROCBLAS_AMD_TARGETS)
  if(target STREQUAL first OR target MATCHES "^gfx(942|1201)$")
    add_test(NAME library-fp8-${target} COMMAND gfxsim --arch ${target} -- $<TARGET_FILE:library-fp8-test>)
  endif()
endforeach()
set(fp8_targets ${CROCBLAS_AMD_TARGETS})
list(FILTER fp8_targets INCLUDE REGEX "^gfx(942|950|1200|1201)$")

add_test(NAME library-workspace-hip-6 COMMAND gfxsim --arch ${first} --
  env LD_PRELOAD=libamdhip64.so.6 $<TARGET_FILE:rocblas-test> --gtest_brief=1 --gtest_filter=OwnWorkspace.*)
if(fp8_targets)
  add_test(NAME library-float8-header
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/float8_test.sh" "${CROCBLAS_CLANG}" "${PROJECT_BINARY_DIR}" ${fp8_targets})
endif()

add_script_test(library-runtime-beside beside ${first} $<TARGET_FILE:library-beside-test>)
add_test(NAME library-repack COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:library-repack-test>)
add_test(NAME library-shortage COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:library-shortage-test>)
add_test(NAME library-level3 COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:library-level3-test>)
add_test(NAME library-grouped COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:library-grouped-test>)

# Not the 16-bit outputs: each piece of k rounds them, more than the suite allows.
add_test(NAME library-limits COMMAND gfxsim --arch ${first} -- $<TARGET_FILE:rocblas-test> --gtest_brief=1
  --gtest_filter=Gemm.Random*:Gemm.Empty*:Gemm.Shared*:Gemmt.*-*16)
set_tests_properties(library-limits PROPERTIES ENVIRONMENT CROCBLAS_TEST_LIMIT=48)

function(add_fault_test fault failures)
  add_test(NAME library-fault-${fault}
    COMMAND gfxsim --arch ${first} --fail ${fault} -- $<TARGET_FILE:library-fault-test> ${failures})
endfunction()
add_fault_test(alloc:4+ 0) # the workspace, which a call can do without
foreach(fault load:1 load:2 launch:1 launch:2)
  add_fault_test(${fault} 1)
endforeach()
