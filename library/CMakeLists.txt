if(CROCBLAS_PTXAS)
  set(nvidia_suffix .cubin)
else()
  set(nvidia_suffix .ptx)
endif()

# A layer's include path holds its own folder and those before it, so dependencies run one way.
foreach(layer text kernels device gemm blas fused offload lapack sparse api)
  add_subdirectory(${layer})
endforeach()
