version: 1
targets: [gfx90a]
source: modelled
machine: {bytes_per_cycle: 960, launch_cycles: 6000}
kernels:
  - {types: [f32], tile: 128x128x16, waves: 2x2}
  - {types: [f32], tile: 64x64x16, waves: 2x2}
  - {types: [f32], tile: 64x16x32, waves: 4x1}
  - {types: [f32, f64, c32, c64], tile: 16x16x16, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 256x256x32, waves: 2x2, lanes: 32}
  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2}
  - {types: [f16, bf16], tile: 64x64x64, waves: 2x2}
  - {types: [f16, bf16], tile: 64x16x64, waves: 4x1}
  - {types: [f16, bf16], tile: 32x32x32, waves: 1x1, stages: 1}
  - {types: [f64], tile: 128x128x16, waves: 2x2}
  - {types: [f64, c32, c64], tile: 64x64x16, waves: 2x2}
  - {types: [i8], tile: 128x128x64, waves: 2x2}
  - {types: [i8], tile: 32x32x64, waves: 1x1, stages: 1}
