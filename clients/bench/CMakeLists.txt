file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
list(FILTER bench_sources EXCLUDE REGEX "/main.c$")
add_library(clients_bench STATIC ${bench_sources})
target_include_directories(clients_bench PUBLIC .)
target_link_libraries(clients_bench PUBLIC clients_common croc_tool PkgConfig::FFI PRIVATE croc_text hipblaslt_headers PkgConfig::YAML)
set_source_files_properties(clblast.c PROPERTIES COMPILE_DEFINITIONS "MULTIARCH=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")

add_executable(rocblas-bench main.c)
target_link_libraries(rocblas-bench PRIVATE clients_bench Threads::Threads)

# Under this name it takes hipblaslt-bench's command lines. No package has it, since AMD's own may lie in its place.
add_custom_command(TARGET rocblas-bench POST_BUILD BYPRODUCTS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hipblaslt-bench"
  COMMAND "${CMAKE_COMMAND}" -E create_symlink rocblas-bench "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hipblaslt-bench")
install(FILES "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hipblaslt-bench" TYPE BIN COMPONENT hipblaslt-bench EXCLUDE_FROM_ALL)

add_executable(crocblas-grouped-bench grouped/faces.c)
target_link_libraries(crocblas-grouped-bench PRIVATE magma clients_common croc_tool)
