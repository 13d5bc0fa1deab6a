add_executable(magma-sparse-test matrices_test.cpp range_test.cpp solvers_test.cpp)
target_link_libraries(magma-sparse-test PRIVATE magma_sparse sparse_problems GTest::gtest_main)
target_compile_options(magma-sparse-test PRIVATE -O0)

# The first target with waves of 64 lanes, and the first with 32. Few units give each workgroup several tiles.
foreach(family gfx9 gfx1)
  set(targets ${CROCBLAS_TARGETS})
  list(FILTER targets INCLUDE REGEX "^${family}")
  if(NOT targets)
    continue()
  endif()
  list(GET targets 0 target)
  set(run gfxsim --arch ${target}:cus=2 -- $<TARGET_FILE:magma-sparse-test> --gtest_brief=1)
  add_test(NAME magma-sparse-${target} COMMAND ${run})
  set_tests_properties(magma-sparse-${target} PROPERTIES ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
  set(simulated ${target})
endforeach()
if(simulated)
  add_test(NAME magma-sparse-many-parts
    COMMAND gfxsim --arch ${simulated} -- $<TARGET_FILE:magma-sparse-test> --gtest_brief=1 --gtest_filter=*Product*)
  add_test(NAME magma-sparse-bench COMMAND gfxsim --arch ${simulated} -- $<TARGET_FILE:crocblas-spmv-bench>)
  add_test(NAME magma-sparse-krylov-bench COMMAND gfxsim --arch ${simulated} -- $<TARGET_FILE:crocblas-krylov-bench>)
endif()

# Where the locales' sources are installed, the reader is tried under one with a decimal comma.
find_program(CROCBLAS_LOCALEDEF localedef)
if(CROCBLAS_LOCALEDEF AND EXISTS /usr/share/i18n/locales/tr_TR)
  add_custom_command(OUTPUT tr_TR.ISO-8859-9/LC_NUMERIC VERBATIM
    COMMAND "${CROCBLAS_LOCALEDEF}" -i tr_TR -f ISO-8859-9 ./tr_TR.ISO-8859-9)
  target_sources(magma-sparse-test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/tr_TR.ISO-8859-9/LC_NUMERIC")
endif()
