# The least of programs on crocblas-clblast, for deb/check.
cmake_minimum_required(VERSION 3.16)
project(clear CXX)
find_package(CLBlast REQUIRED)
add_executable(clear clear.cpp)
target_link_libraries(clear PRIVATE clblast)
