# The GPU runtime alone, for a program that must not link the library.
set(runtime_sources gpu.c gpu_opencl.c support.c)
add_library(clients_runtime OBJECT ${runtime_sources})
target_include_directories(clients_runtime PUBLIC .)
target_link_libraries(clients_runtime PUBLIC croc_contract rocblas_headers Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB common_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(REMOVE_ITEM common_sources ${runtime_sources})
add_library(clients_common STATIC ${common_sources} $<TARGET_OBJECTS:clients_runtime>)
target_include_directories(clients_common PUBLIC .)
target_link_libraries(clients_common
  PUBLIC roc::rocblas rocblas_table croc_contract "${CROCBLAS_REFERENCE_BLAS}" m PRIVATE PkgConfig::FFI Threads::Threads ${CMAKE_DL_LIBS})
