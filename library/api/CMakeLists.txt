add_executable(apigen table/apigen.c table/families.c table/vocabulary.c)
set_target_properties(apigen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The build tree's include/ is complete, so that a program outside CMake needs one -I.
set(include_dir "${PROJECT_BINARY_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/../include" ../include/*.h)
foreach(header IN LISTS headers)
  configure_file(../include/${header} "${include_dir}/${header}" COPYONLY)
endforeach()
set(prototypes "${include_dir}/rocblas/internal/rocblas-functions.h")
add_custom_command(OUTPUT "${prototypes}" COMMAND apigen header "${prototypes}" DEPENDS apigen VERBATIM)
add_library(rocblas_headers INTERFACE "${prototypes}")
target_include_directories(rocblas_headers INTERFACE "${include_dir}" "${include_dir}/rocblas")

function(add_rocblas name soname)
  add_custom_command(OUTPUT wrappers${soname}.c exports${soname}.map
    COMMAND apigen wrappers wrappers${soname}.c ${soname}
    COMMAND apigen exports exports${soname}.map ${soname}
    DEPENDS apigen VERBATIM)
  add_library(${name} SHARED wrappers${soname}.c)
  target_include_directories(${name} PRIVATE rocblas)
  target_link_libraries(${name} PUBLIC rocblas_headers)
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports${soname}.map")
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME rocblas SOVERSION ${soname} LINK_DEPENDS "${exports}")
endfunction()

add_rocblas(rocblas 5)
add_library(roc::rocblas ALIAS rocblas)
