target_sources(kernelgen_core PRIVATE
  arguments.c backend.c code.c epilogue.c kernel.c load_c.c load_copy.c load_tma.c math_direct.c math_mma.c math_wgmma.c
  pipeline.c plan.c scheduler.c store_tma.c)
