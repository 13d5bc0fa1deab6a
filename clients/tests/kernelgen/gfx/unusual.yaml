# Rows that no shipped file has, but a user's may: odd tile sides, padded copies, every option, lopsided waves.
version: 1
targets: [gfx906, gfx942, gfx1100]
source: modelled
machine: {bytes_per_cycle: 1000, launch_cycles: 6000}
kernels:
  - {types: [f16], tile: 96x96x32, waves: 2x2, fragments: 1}
  - {types: [bf16], tile: 48x32x64, waves: 1x2, stages: 1, fragments: 3, only: [gfx906, gfx942]}
  - {types: [i8], tile: 96x32x128, waves: 2x1, stages: 1, depth: 16}
  - {types: [f32], tile: 64x32x16, waves: 1x1, lanes: 32, fragments: 4, only: [gfx906, gfx942]}
  - {types: [f32], tile: 16x96x8, waves: 1x2, lanes: 4, only: [gfx1100]}
  - {types: [c64], tile: 16x48x4, waves: 1x1, stages: 1, fragments: 1, only: [gfx906, gfx942]}
  - {types: [c64], tile: 8x24x4, waves: 1x1, stages: 1, only: [gfx1100]}
  - {types: [f16, i8], tile: 64x16x32, waves: 4x1}
