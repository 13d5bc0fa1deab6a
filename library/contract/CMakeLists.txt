add_library(croc_contract STATIC types.c table_format.c)
target_include_directories(croc_contract PUBLIC .)
