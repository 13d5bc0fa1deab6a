version: 1
targets: [gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036]
source: modelled
machine: {bytes_per_cycle: 230, launch_cycles: 6000}
kernels:
  - {types: [f32], tile: 128x128x8, waves: 2x4}
  - {types: [f32, f64], tile: 64x64x16, waves: 2x4}
  - {types: [f16, bf16], tile: 128x128x16, waves: 2x4}
  - {types: [f16, bf16], tile: 64x16x32, waves: 2x1}
  - {types: [i8], tile: 128x128x32, waves: 2x4}
  - {types: [c32], tile: 64x64x8, waves: 2x4}
  - {types: [c64], tile: 32x32x8, waves: 2x4}
  - {types: [f32, f64, f16, bf16], tile: 16x16x16, waves: 1x1, stages: 1}
