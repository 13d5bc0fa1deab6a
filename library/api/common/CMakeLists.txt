# What several faces share.
add_library(api_names INTERFACE)
target_include_directories(api_names INTERFACE .)

add_face_table(reference)
add_library(croc_reference STATIC reference.c)
target_include_directories(croc_reference PUBLIC .)
target_link_libraries(croc_reference PUBLIC croc_blas)
