target_sources(kernelgen_core PRIVATE
  addend.c backend.c epilogue.c kernel.c load_copy.c load_tma.c math_direct.c math_mma.c math_wgmma.c plan.c ring.c
  store_tma.c text.c work.c)
