add_executable(gfxsim main.c)
target_compile_definitions(gfxsim PRIVATE CROC_VERSION="${PROJECT_VERSION}")
target_link_libraries(gfxsim PRIVATE sim_settings)
# It needs only the machine's table of architectures, and starts faster without LLVM.
target_link_options(gfxsim PRIVATE LINKER:--as-needed)
add_dependencies(gfxsim sim_hip5 sim_hip6 sim_hip7)
