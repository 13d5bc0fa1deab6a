# RDNA 4: WMMA, and dual-issue FMA for f32. The bandwidth is that of an RX 9070 XT.
version: 1
targets: [gfx1201, gfx1200]
source: modelled
machine: {bytes_per_cycle: 215, launch_cycles: 12000}
kernels:
  - {types: [f16, bf16], tile: 256x128x32, waves: 4x2}
  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2}
  - {types: [f16, bf16], tile: 128x64x32, waves: 2x2}
  - {types: [f16, bf16], tile: 64x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 32x32x64, waves: 2x2}
  - {types: [f16, bf16], tile: 64x16x128, waves: 4x1, stages: 1}
  - {types: [f16, bf16], tile: 16x64x128, waves: 1x4, stages: 1}
  - {types: [f16, bf16], tile: 32x32x32, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, stages: 1}

  - {types: [f32], tile: 128x128x16, waves: 2x2, stages: 1}
  - {types: [f32], tile: 128x64x16, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x64x16, waves: 1x2, stages: 1}
  - {types: [f32], tile: 64x32x16, waves: 2x2, stages: 1}
  - {types: [f32], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [f32], tile: 128x8x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [f32], tile: 16x128x16, waves: 1x2, stages: 1, lanes: 4, depth: 2}
  - {types: [f32], tile: 32x32x8, waves: 1x1, stages: 1}
  - {types: [f32], tile: 16x8x8, waves: 1x1, stages: 1, depth: 4}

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

  - {types: [i8, f8, bf8], tile: 128x128x64, waves: 2x4}
  - {types: [i8, f8, bf8], tile: 64x64x64, waves: 2x2}
  - {types: [i8, f8, bf8], tile: 64x32x128, waves: 4x1, stages: 1}
  - {types: [i8, f8, bf8], tile: 32x32x32, waves: 1x1, stages: 1}

  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 1, work: groups}
  - {types: [f8], tile: 128x128x64, waves: 2x4, work: groups}
  - {types: [f8], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 1, work: groups}
