add_library(croc_device STATIC allocator.c comgr.c cuda.c device.c driver.c hip.c hip_properties.c
  kernel_cache.c modules.c packed_module.c portable.c queue.c result.c staging.c threads.c workspace.c)
file(GLOB opencl_sources CONFIGURE_DEPENDS opencl/*.c)
target_sources(croc_device PRIVATE ${opencl_sources})
target_include_directories(croc_device PUBLIC .)
target_compile_definitions(croc_device PRIVATE CROC_NVIDIA_SUFFIX="${nvidia_suffix}")
target_link_libraries(croc_device PUBLIC croc_contract croc_embedded croc_portable_args Threads::Threads
  PRIVATE croc_blas_kernels PkgConfig::ZSTD m ${CMAKE_DL_LIBS})
# A library that is handed its devices, as libmagma_sparse is, then links neither the runtimes nor the BLAS's kernels.
target_compile_options(croc_device PRIVATE -ffunction-sections -fdata-sections)
