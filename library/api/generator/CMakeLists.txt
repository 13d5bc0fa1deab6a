add_library(api_notation STATIC entry.c)
target_include_directories(api_notation PUBLIC .)
target_link_libraries(api_notation PUBLIC api_names croc_contract)
# A row leaves out what it does not need.
target_compile_options(api_notation PRIVATE -Wno-missing-field-initializers)

add_executable(apigen main.c emitters.c template.c)
target_link_libraries(apigen PRIVATE api_notation croc_tool)
set_target_properties(apigen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Makes the target <face>_table from the face's table/ folder, and gives it to apigen.
function(add_face_table face)
  file(GLOB sources CONFIGURE_DEPENDS table/*.c)
  add_library(${face}_table STATIC ${sources})
  target_include_directories(${face}_table PUBLIC table)
  target_link_libraries(${face}_table PUBLIC api_notation)
  target_compile_options(${face}_table PRIVATE -Wno-missing-field-initializers)
  target_link_libraries(apigen PRIVATE ${face}_table)
endfunction()

# generate(TEMPLATE FILE [NAME=VALUE...])
function(generate template file)
  cmake_path(ABSOLUTE_PATH template)
  add_custom_command(OUTPUT "${file}" COMMAND apigen "${template}" "${file}" ${ARGN} DEPENDS apigen "${template}" VERBATIM)
endfunction()

# publish_headers(TARGET [NAME=VALUE...]) copies the face's include/ folder to the build tree's, with each template
# filled in, and makes an interface target of it.
function(publish_headers target)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/include" include/*)
  add_library(${target} INTERFACE)
  target_include_directories(${target} INTERFACE "${include_dir}")
  foreach(header IN LISTS headers)
    if(header MATCHES "(.+)\\.in$")
      set(file "${include_dir}/${CMAKE_MATCH_1}")
      generate(include/${header} "${file}" ${ARGN})
      target_sources(${target} PRIVATE "${file}")
    else()
      configure_file(include/${header} "${include_dir}/${header}" COPYONLY)
    endif()
  endforeach()
endfunction()

# Links a face's library. Its loaded modules and its threads outlive every call, so it stays mapped.
function(link_face target)
  target_link_options(${target} PRIVATE "LINKER:-z,nodelete" "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
endfunction()

# Lets a library export only the functions of `faces`, and the symbols that match `patterns`. Commas part both lists.
# Hidden visibility is not enough, since GCC exports each function that it clones for several instruction sets.
function(export_only target faces patterns)
  set(map "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  generate("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map.in" "${map}" "faces=${faces}" "patterns=${patterns}" ${ARGN})
  target_sources(${target} PRIVATE "${map}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${map},--hash-style=both")
  set_target_properties(${target} PROPERTIES LINK_DEPENDS "${map}")
endfunction()
