target_sources(kernelgen_core PRIVATE backend.c)
