add_library(sim_settings STATIC settings.c)
target_include_directories(sim_settings PUBLIC .)
target_link_libraries(sim_settings PUBLIC sim_machine)

add_library(sim_runtime OBJECT
  bundle.c capture.c copy.c device.c errors.c event.c fat_binary.c graph.c graph_api.c heap.c kernel.c launch.c
  memory.c module.c per_thread.c properties.c queue.c runtime.c stream.c work.c)
target_link_libraries(sim_runtime PUBLIC sim_settings PkgConfig::COMPRESSION Threads::Threads)

# The libraries have a folder of their own, so that only gfxsim puts them on a program's search path.
foreach(major 5 6 7)
  set(maps "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  if(major GREATER 5)
    list(APPEND maps "${CMAKE_CURRENT_SOURCE_DIR}/exports_6.map")
  endif()
  list(TRANSFORM maps PREPEND "LINKER:--version-script=" OUTPUT_VARIABLE map_options)
  add_library(sim_hip${major} SHARED version.c)
  target_compile_definitions(sim_hip${major} PRIVATE SIM_HIP_MAJOR=${major})
  target_link_libraries(sim_hip${major} PRIVATE sim_runtime)
  target_link_options(sim_hip${major} PRIVATE ${map_options} LINKER:-z,defs,-z,nodelete,-Bsymbolic)
  set_target_properties(sim_hip${major} PROPERTIES
    OUTPUT_NAME amdhip64 SUFFIX .so.${major} LINK_DEPENDS "${maps}" INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gfxsim")
  install(TARGETS sim_hip${major} LIBRARY DESTINATION lib/gfxsim COMPONENT simulator)
endforeach()

# Without this name, a program that opens libamdhip64.so would get the system's.
set(unversioned "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gfxsim/libamdhip64.so")
add_custom_command(TARGET sim_hip7 POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink libamdhip64.so.7 "${unversioned}")
install(FILES "${unversioned}" DESTINATION lib/gfxsim COMPONENT simulator)
