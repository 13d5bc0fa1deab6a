add_executable(rocblas-test api_test.cpp gemm_test.cpp harness.cpp kernel_test.cpp)
target_link_libraries(rocblas-test PRIVATE clients_common GTest::gtest)
