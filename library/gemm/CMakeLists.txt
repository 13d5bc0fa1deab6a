file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_gemm STATIC ${sources})
target_include_directories(croc_gemm PUBLIC .)
target_link_libraries(croc_gemm PUBLIC croc_device PRIVATE croc_text PkgConfig::MSGPACK m)
# The selector's loops become SIMD code only with these. None lets the compiler round differently on another host.
target_compile_options(croc_gemm PUBLIC -ffp-contract=off)
set_source_files_properties(cost.c correction.c PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-trapping-math;-fno-math-errno;-ffinite-math-only;-fno-signed-zeros")
