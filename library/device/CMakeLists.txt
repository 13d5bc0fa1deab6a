add_library(croc_device STATIC allocator.c bundle.c comgr.c cuda.c device.c driver.c hip.c hip_properties.c
  kernel_cache.c modules.c packed_module.c portable.c queue.c result.c staging.c workspace.c)
file(GLOB opencl_sources CONFIGURE_DEPENDS opencl/*.c)
target_sources(croc_device PRIVATE ${opencl_sources})
target_include_directories(croc_device PUBLIC .)
target_compile_definitions(croc_device PRIVATE CROC_NVIDIA_SUFFIX="${nvidia_suffix}")
target_link_libraries(croc_device PUBLIC croc_contract croc_portable_args Threads::Threads PRIVATE PkgConfig::ZSTD ${CMAKE_DL_LIBS})

add_dependencies(croc_device bundles)
set_source_files_properties(bundle.c PROPERTIES COMPILE_DEFINITIONS "CROC_BUNDLES=\"${bundle_dir}\""
  OBJECT_DEPENDS "${bundle_dir}/sources.zst;${bundle_dir}/ptx.zst" COMPILE_OPTIONS -fno-lto)

list(TRANSFORM portable_modules REPLACE "(.+)" "{.module = \"\\1\"}" OUTPUT_VARIABLE initializers)
list(JOIN initializers , initializers)
set_source_files_properties(portable.c PROPERTIES COMPILE_DEFINITIONS "CROC_PORTABLE_MODULES=${initializers}")
