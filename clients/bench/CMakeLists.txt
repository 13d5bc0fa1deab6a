add_executable(rocblas-bench
  amd_report.c cublas.c main.c options.c routines.c shapes_reader.c table_report.c timing.c yaml_reader.c)
target_link_libraries(rocblas-bench PRIVATE clients_common PkgConfig::YAML)
