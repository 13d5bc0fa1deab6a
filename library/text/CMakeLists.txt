# Files that users write, and that the library and the clients both read.
add_library(croc_text STATIC csv.c overrides.c)
target_include_directories(croc_text PUBLIC .)
target_link_libraries(croc_text PUBLIC croc_contract)

# For the tools alone.
add_library(croc_yaml STATIC yaml_limits.c)
target_include_directories(croc_yaml PUBLIC .)
target_link_libraries(croc_yaml PUBLIC PkgConfig::YAML)
