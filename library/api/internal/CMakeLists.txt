file(GLOB generator_sources CONFIGURE_DEPENDS table/*.c)
add_executable(thunkgen ${generator_sources})
target_include_directories(thunkgen PRIVATE ../table)
target_link_libraries(thunkgen PRIVATE croc_contract croc_tool)
set_target_properties(thunkgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(templates "${include_dir}/rocblas/internal/rocblas-exported-templates.hpp")
add_custom_command(OUTPUT "${templates}" COMMAND thunkgen header "${templates}" 5 DEPENDS thunkgen VERBATIM)
add_custom_target(rocblas_templates DEPENDS "${templates}")
add_dependencies(rocblas rocblas_templates)

function(add_thunks library soname)
  add_custom_command(OUTPUT thunks${soname}.c COMMAND thunkgen thunks thunks${soname}.c ${soname}
    DEPENDS thunkgen VERBATIM)
  add_library(thunks${soname} OBJECT thunks${soname}.c)
  target_include_directories(thunks${soname} PRIVATE . ../rocblas)
  target_compile_options(thunks${soname} PRIVATE -Wno-unused-parameter -Os)
  target_link_libraries(thunks${soname} PRIVATE croc_api)
  target_link_libraries(${library} PRIVATE thunks${soname})
endfunction()

add_thunks(rocblas 5)
add_thunks(rocblas4 4)
add_thunks(rocblas0 0)
