version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1700, launch_cycles: 4000}
kernels:
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy}
  - {types: [f32], tile: 128x128x32, waves: 2x4}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy}
  - {types: [f64], tile: 128x128x16, waves: 2x4, stages: 6}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy}
