if(CROCBLAS_PTXAS)
  set(nvidia_suffix .cubin)
else()
  set(nvidia_suffix .ptx)
endif()

set(bundle_dir "${CMAKE_CURRENT_BINARY_DIR}/kernels")
file(GLOB portable_modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/kernels/modules" kernels/modules/*.c)
list(TRANSFORM portable_modules REPLACE "\\.c$" "")
list(REMOVE_ITEM portable_modules extras) # only OpenCL compiles it, from the embedded source

# A layer's include path holds its own folder and those before it, so dependencies run one way.
foreach(layer text kernels device gemm blas offload lapack sparse api)
  add_subdirectory(${layer})
endforeach()
