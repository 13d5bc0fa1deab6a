add_library(croc_gemm STATIC catalog.c cost.c launch.c matrix.c problem.c remainder.c run.c select.c shape.c table.c)
target_include_directories(croc_gemm PUBLIC .)
target_link_libraries(croc_gemm PUBLIC croc_device PRIVATE croc_portable_args PkgConfig::MSGPACK)
