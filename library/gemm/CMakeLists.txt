file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_gemm STATIC ${sources})
target_include_directories(croc_gemm PUBLIC .)
target_link_libraries(croc_gemm PUBLIC croc_device PRIVATE croc_text PkgConfig::MSGPACK m)
