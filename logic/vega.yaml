version: 1
targets: [gfx900, gfx902, gfx904, gfx909, gfx90c]
source: modelled
machine: {bytes_per_cycle: 300, launch_cycles: 6000}
kernels:
  - {types: [f32], tile: 128x128x8, waves: 2x2}
  - {types: [f32, f64], tile: 64x64x16, waves: 2x2}
  - {types: [f16, bf16], tile: 128x128x16, waves: 2x2}
  - {types: [f16, bf16], tile: 64x16x32, waves: 2x1}
  - {types: [i8], tile: 128x128x32, waves: 2x2}
  - {types: [c32], tile: 64x64x8, waves: 2x2}
  - {types: [c64], tile: 32x32x8, waves: 2x2}
  - {types: [f32, f64, f16, bf16], tile: 16x16x16, waves: 1x1, stages: 1}
