# Files that users write, and that the library and the clients both read.
add_library(croc_text STATIC csv.c overrides.c)
target_include_directories(croc_text PUBLIC .)
target_link_libraries(croc_text PUBLIC croc_contract)

# For the tools alone.
add_library(croc_yaml STATIC yaml_limits.c)
target_include_directories(croc_yaml PUBLIC .)
target_link_libraries(croc_yaml PUBLIC PkgConfig::YAML)

add_library(croc_tool STATIC tool.c whole_file.c)
target_include_directories(croc_tool PUBLIC .)
set_source_files_properties(tool.c PROPERTIES COMPILE_DEFINITIONS "CROC_PROJECT_VERSION=\"${PROJECT_VERSION}\"")
