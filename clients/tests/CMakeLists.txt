add_executable(rocblas-test harness.cpp kernel_test.cpp)
target_link_libraries(rocblas-test PRIVATE clients_common GTest::gtest)
