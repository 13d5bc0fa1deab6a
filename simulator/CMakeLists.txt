add_subdirectory(machine)
add_subdirectory(hip)
add_subdirectory(gfxsim)
