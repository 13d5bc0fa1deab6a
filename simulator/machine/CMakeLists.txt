# The real file's folder is often one that the loader searches anyway, so an installed simulator needs no run path.
file(REAL_PATH "${CROCBLAS_LIBLLVM}" libllvm)

add_library(sim_machine STATIC
  archs.c module.c kernel.c syntax.c decode.c launch.c start.c group.c cooperative.c findings.c registers.c formats.c
  control.c scalar.c cross_lane.c matrix.c matrix_decode.c
  vector.c vector_decode.c vector_table.c vector_pipeline.c vector_integer.c vector_float.c
  memory.c memory_decode.c spaces.c lds.c atomics.c
  waits.c hazards.c hazards_rdna.c costs.c plan.c timing.c model.c)
target_include_directories(sim_machine INTERFACE .)
target_include_directories(sim_machine SYSTEM PRIVATE "${CROCBLAS_LLVM_INCLUDEDIR}")
target_link_libraries(sim_machine PRIVATE "${libllvm}" PkgConfig::MSGPACK Threads::Threads m)
# Every test of the project runs on these loops, so they are optimised in any build type. Fusing would change results.
target_compile_options(sim_machine PRIVATE -g -O3 -fno-math-errno -fno-trapping-math -ffp-contract=off)
