# A user's project, for an installed tree. HIP_RUNTIME is the libamdhip64 to link.
cmake_minimum_required(VERSION 3.16)
project(bias C)
find_package(hipblaslt 1.2 REQUIRED)
add_executable(bias bias.c)
target_link_libraries(bias roc::hipblaslt ${HIP_RUNTIME})
