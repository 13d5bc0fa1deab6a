file(GLOB common_sources CONFIGURE_DEPENDS *.c)
add_library(clients_common STATIC ${common_sources})
target_include_directories(clients_common PUBLIC .)
target_link_libraries(clients_common
  PUBLIC roc::rocblas api_table croc_contract "${CROCBLAS_REFERENCE_BLAS}" m PRIVATE PkgConfig::FFI Threads::Threads ${CMAKE_DL_LIBS})
