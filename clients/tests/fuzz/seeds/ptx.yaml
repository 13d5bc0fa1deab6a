version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1700, launch_cycles: 4000}
kernels:
  - {types: [bf16], layouts: [TN], tile: 128x64x64, waves: 4x1, stages: 6, cluster: 2, loader: tma, resident: 1}
  - {types: [f64], layouts: [NN], tile: 32x32x16, waves: 2x2, loader: copy}
  - {types: [f32], layouts: [TT], tile: 16x8x8, waves: 1x1, loader: direct}
