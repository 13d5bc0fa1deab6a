target_sources(kernelgen_core PRIVATE
  activation.c arguments.c backend.c code.c epilogue.c fusion.c groups.c kernel.c load_c.c load_copy.c load_scales.c
  load_tma.c math_direct.c math_mma.c math_wgmma.c pipeline.c plan.c quantization.c repair.c scheduler.c store_tma.c)
