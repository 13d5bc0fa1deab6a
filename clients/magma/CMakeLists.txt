if(NOT BUILD_TESTING)
  return()
endif()

find_library(CROCBLAS_REFERENCE_TMGLIB tmglib REQUIRED)
find_library(CROCBLAS_REFERENCE_LAPACK NAMES lapack openblas REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS *_test.cpp)
set(unoptimized cases.cpp harness.cpp residuals.cpp trials.cpp ${suites})
add_executable(magma-test matrix.cpp operands.cpp ${unoptimized})
target_link_libraries(magma-test
  PRIVATE magma "${CROCBLAS_REFERENCE_TMGLIB}" "${CROCBLAS_REFERENCE_LAPACK}" clients_common GTest::gtest)
# The loops over elements are in the other two files.
set_source_files_properties(${unoptimized} PROPERTIES COMPILE_OPTIONS -O0)
