# Processors, as under PoCL. One row a type, since each takes seconds to compile.
version: 1
targets: [opencl-cpu]
source: modelled
machine: {bytes_per_cycle: 16, launch_cycles: 30000}
kernels:
  - {types: [f16, f32], tile: 32x16x16, waves: 1x1, resident: 1, step_cycles: 4000}
  - {types: [f64], tile: 32x16x8, waves: 1x1, resident: 1, step_cycles: 4000}
  - {types: [c32, c64], tile: 16x16x8, waves: 1x1, resident: 1, step_cycles: 4000}
