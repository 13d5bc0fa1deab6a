# RDNA 2: dot products for f16 and i8. The bandwidth is that of an RX 6900 XT.
version: 1
targets: [gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036]
source: modelled
machine: {bytes_per_cycle: 230, launch_cycles: 9000}
kernels:
  - {types: [f16], tile: 128x128x32, waves: 2x4, stages: 1}
  - {types: [f16], tile: 128x64x32, waves: 2x2, stages: 1}
  - {types: [f16], tile: 64x64x32, waves: 2x2, stages: 1}
  - {types: [f16], tile: 32x32x64, waves: 2x2, stages: 1}
  - {types: [f16], tile: 128x16x32, waves: 2x1, stages: 1, lanes: 16, depth: 4}
  - {types: [f16], tile: 128x8x32, waves: 2x1, stages: 1, lanes: 16, depth: 4}
  - {types: [f16], tile: 16x128x32, waves: 1x2, stages: 1, lanes: 4, depth: 4}
  - {types: [f16], tile: 32x32x16, waves: 1x1, stages: 1}
  - {types: [f16], tile: 8x8x16, waves: 1x1, stages: 1, depth: 8}

  - {types: [bf16, f32], tile: 128x128x16, waves: 2x4, stages: 1}
  - {types: [bf16, f32], tile: 128x64x16, waves: 2x2, stages: 1}
  - {types: [bf16, f32], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [bf16, f32], tile: 32x32x32, waves: 2x2, stages: 1}
  - {types: [bf16, f32], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [bf16, f32], tile: 128x8x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [bf16, f32], tile: 16x128x16, waves: 1x2, stages: 1, lanes: 4, depth: 2}
  - {types: [bf16, f32], tile: 32x32x8, waves: 1x1, stages: 1}
  - {types: [bf16, f32], tile: 8x8x8, waves: 1x1, stages: 1, depth: 4}

  - {types: [f64], tile: 64x64x8, waves: 2x4, stages: 1}
  - {types: [f64], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 128x8x16, waves: 4x1, stages: 1, lanes: 16, depth: 2}
  - {types: [f64], tile: 8x128x16, waves: 1x4, stages: 1, lanes: 2, depth: 2}
  - {types: [f64], tile: 16x16x8, waves: 1x1, stages: 1}
  - {types: [f64], tile: 8x8x8, waves: 1x1, stages: 1, depth: 2}

  - {types: [c32], tile: 64x64x8, waves: 2x2, stages: 1}
  - {types: [c32], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [c32], tile: 64x8x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [c32], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c64], tile: 32x32x8, waves: 2x2, stages: 1}
  - {types: [c64], tile: 16x16x8, waves: 2x2, stages: 1}
  - {types: [c64], tile: 64x8x8, waves: 2x1, stages: 1, lanes: 16}
  - {types: [c64], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [i8], tile: 128x128x64, waves: 2x4, stages: 1}
  - {types: [i8], tile: 64x64x64, waves: 2x2, stages: 1}
  - {types: [i8], tile: 128x16x64, waves: 2x1, stages: 1, lanes: 16, depth: 8}
  - {types: [i8], tile: 32x32x32, waves: 1x1, stages: 1}

  - {types: [f16], tile: 128x64x32, waves: 2x2, stages: 1, work: groups}
  - {types: [f16], layouts: [NN, TN], tile: 128x16x32, waves: 2x1, stages: 1, lanes: 16, depth: 4, work: groups}
  - {types: [bf16], tile: 128x64x16, waves: 2x2, stages: 1, work: groups}
  - {types: [bf16], layouts: [NN, TN], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2, work: groups}
