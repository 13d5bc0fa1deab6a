# Choices that hopper.yaml does not make, and that a user's logic file may.
version: 1
targets: [sm_90a]
source: modelled
machine: {bytes_per_cycle: 1830, launch_cycles: 3530}
kernels:
  - {types: [bf16], layouts: [TN], tile: 192x96x64, waves: 4x1, stages: 2, cluster: 3}
  - {types: [f16], layouts: [NT], tile: 64x128x64, waves: 4x2, loader: copy, stages: 2}
  - {types: [i8, xf32], layouts: [TN], tile: 64x16x128, waves: 4x1, loader: copy}
  - {types: [c32, c64], layouts: [NT], tile: 64x32x16, waves: 2x2, stages: 3, cluster: 2}
  - {types: [f16, f64], layouts: [TT], tile: 32x32x8, waves: 2x2, loader: direct}
  - {types: [f8], layouts: [TN], tile: 64x64x128, waves: 4x1, stages: 3, sums: fast}
  - {types: [f8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 3, sums: scaled}
  - {types: [bf16], layouts: [NT], tile: 64x64x64, waves: 4x1, stages: 3, work: groups}
