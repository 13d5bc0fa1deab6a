file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_lapack STATIC ${sources})
target_include_directories(croc_lapack PUBLIC .)
target_link_libraries(croc_lapack PUBLIC croc_blas croc_solver_args PRIVATE m ${CMAKE_DL_LIBS})

# The linker prefers this object to the one in croc_device, whose bundles lack the solvers' kernels.
add_library(croc_solver_bundle OBJECT ../device/bundle.c)
target_link_libraries(croc_solver_bundle PRIVATE PkgConfig::ZSTD)
add_dependencies(croc_solver_bundle solver-bundles)
set_source_files_properties(../device/bundle.c PROPERTIES COMPILE_DEFINITIONS "CROC_BUNDLES=\"${bundle_dir}/solvers\""
  OBJECT_DEPENDS "${bundle_dir}/solvers/sources.zst;${bundle_dir}/solvers/ptx.zst" COMPILE_OPTIONS -fno-lto)
