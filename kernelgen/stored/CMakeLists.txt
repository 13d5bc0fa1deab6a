add_library(stored_rows STATIC stored_rows.c)
target_include_directories(stored_rows PUBLIC .)
target_link_libraries(stored_rows PUBLIC croc_contract PRIVATE kernelgen_core croc_yaml)
