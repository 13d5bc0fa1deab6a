# The text that the library and the clients both read or write.
add_library(croc_text STATIC csv.c matrix_text.c overrides.c)
target_include_directories(croc_text PUBLIC .)
target_link_libraries(croc_text PUBLIC croc_contract)

# For the faces alone. Their failures go through the device layer's one line on stderr.
add_library(croc_face_text STATIC log_file.c setting.c)
target_include_directories(croc_face_text PUBLIC .)
target_link_libraries(croc_face_text PRIVATE croc_device)

# For the tools alone.
add_library(croc_yaml STATIC yaml_limits.c)
target_include_directories(croc_yaml PUBLIC .)
target_link_libraries(croc_yaml PUBLIC PkgConfig::YAML)

add_library(croc_tool STATIC tool.c whole_file.c)
target_include_directories(croc_tool PUBLIC .)
set_source_files_properties(tool.c PROPERTIES COMPILE_DEFINITIONS "CROC_PROJECT_VERSION=\"${PROJECT_VERSION}\"")
