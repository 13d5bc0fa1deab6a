file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
list(FILTER bench_sources EXCLUDE REGEX "/main.c$")
add_library(clients_bench STATIC ${bench_sources})
target_include_directories(clients_bench PUBLIC .)
target_link_libraries(clients_bench PUBLIC clients_common croc_tool PkgConfig::FFI PRIVATE croc_text hipblaslt_headers PkgConfig::YAML)
set_source_files_properties(clblast.c PROPERTIES COMPILE_DEFINITIONS "MULTIARCH=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")

add_executable(rocblas-bench main.c)
target_link_libraries(rocblas-bench PRIVATE clients_bench Threads::Threads)
