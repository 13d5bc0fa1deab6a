cmake_minimum_required(VERSION 3.22)

set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo, Debug or None")
set(CMAKE_INSTALL_PREFIX /opt/rocm CACHE PATH "Where to install")
project(crocblas LANGUAGES C CXX)

find_package(ROCM REQUIRED CONFIG NAMES ROCmCMakeBuildTools ROCM PATHS ENV ROCM_PATH /opt/rocm)
include(ROCMSetupVersion)
rocm_setup_version(VERSION 0.1.0 NO_GIT_TAG_VERSION)

set(CROCBLAS_API_VERSION 5.2.0) # of the rocBLAS that the headers and librocblas.so.5 stand for

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where to install libraries, relative to the prefix")
include(GNUInstallDirs)
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" OR IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
  message(FATAL_ERROR "Give CMAKE_INSTALL_LIBDIR and CMAKE_INSTALL_INCLUDEDIR relative to the prefix.")
endif()

include(cmake/Recipes.cmake)
option(BUILD_TESTING "Build the test suites" ${BUILD_CLIENTS_TESTS})
option(CROCBLAS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CROCBLAS_CATALOG_DIR "${PROJECT_BINARY_DIR}/lib/rocblas/library")

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<BOOL:${CROCBLAS_WERROR}>:-Werror>")

include(cmake/Tools.cmake)
include(cmake/Targets.cmake)
include(cmake/Uninstall.cmake)

if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

foreach(part library/contract kernelgen library ${CROCBLAS_OPTIONAL_PARTS})
  add_subdirectory(${part})
endforeach()
if(BUILD_TESTING)
  add_subdirectory(clients/tests)
endif()

include(cmake/Install.cmake)
include(cmake/Package.cmake)
