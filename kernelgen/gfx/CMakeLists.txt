target_sources(kernelgen_core PRIVATE
  arch.c atoms.c backend.c cost.c epilogue.c fusion.c groups.c hazards.c lanes.c lds.c main_loop.c ops.c plan.c program.c
  prologue.c quantization.c records.c repair.c scales.c staging.c step.c store.c text.c waits.c)
