# A project that uses an installed crocBLAS, just as it would AMD's rocBLAS. Configure it with
#   -DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS=--offload-arch=gfx90a
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)
find_package(rocblas 4.0 REQUIRED)
message(STATUS "rocblas ${rocblas_VERSION} in ${rocblas_INCLUDE_DIRS}")

configure_file(../example_hip.hip example.cpp COPYONLY)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE roc::rocblas)
