# RDNA 3 and 3.5: WMMA, and dual-issue FMA for f32. The bandwidth is that of an RX 7900 XTX.
version: 1
targets: [gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151, gfx1152, gfx1153]
source: modelled
machine: {bytes_per_cycle: 380, launch_cycles: 10000}
kernels:
  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2, fragments: 1}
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

  - {types: [i8], tile: 128x128x32, waves: 2x2}
  - {types: [i8], tile: 64x64x64, waves: 2x2}
  - {types: [i8], tile: 64x32x128, waves: 4x1, stages: 1}
  - {types: [i8], tile: 32x32x32, waves: 1x1, stages: 1}

  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2, fragments: 1, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 1, work: groups}
