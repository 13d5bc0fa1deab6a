# CDNA 1: MFMA for all but f64. The bandwidth is that of an MI100.
version: 1
targets: [gfx908]
source: modelled
machine: {bytes_per_cycle: 820, launch_cycles: 6500}
kernels:
  - {types: [f16, bf16], tile: 256x256x32, waves: 2x2, lanes: 32}
  - {types: [f16, bf16], tile: 256x128x32, waves: 2x2}
  - {types: [f16, bf16], tile: 128x128x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 128x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 32x32x128, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x16x128, waves: 4x1, stages: 1}
  - {types: [f16, bf16], tile: 16x64x128, waves: 1x4, stages: 1}
  - {types: [f16, bf16], tile: 32x32x32, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 16x16x32, waves: 1x1, stages: 1}

  - {types: [f32], tile: 256x128x16, waves: 2x2, stages: 1}
  - {types: [f32], tile: 128x128x16, waves: 2x2}
  - {types: [f32], tile: 128x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 32x32x64, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x16x64, waves: 4x1, stages: 1}
  - {types: [f32], tile: 16x64x64, waves: 1x4, stages: 1}
  - {types: [f32], tile: 32x32x16, waves: 1x1, stages: 1}
  - {types: [f32], tile: 16x16x16, waves: 1x1, stages: 1}

  - {types: [f64], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 128x8x8, waves: 2x1, stages: 1, lanes: 32, depth: 2}
  - {types: [f64], tile: 8x128x8, waves: 1x2, stages: 1, lanes: 2, depth: 2}
  - {types: [f64], tile: 16x16x8, waves: 1x1, stages: 1}
  - {types: [f64], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [c32], tile: 128x64x8, waves: 2x2}
  - {types: [c32], tile: 64x32x16, waves: 2x2, stages: 1}
  - {types: [c32], tile: 64x16x32, waves: 4x1, stages: 1}
  - {types: [c32], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c64], tile: 32x32x8, waves: 2x2}
  - {types: [c64], tile: 16x16x16, waves: 2x2, stages: 1}
  - {types: [c64], tile: 64x8x8, waves: 1x1, stages: 1, lanes: 32, fragments: 1}
  - {types: [c64], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [i8], tile: 256x128x64, waves: 2x2}
  - {types: [i8], tile: 64x64x128, waves: 2x2, stages: 1}
  - {types: [i8], tile: 128x32x128, waves: 4x1, stages: 1}
  - {types: [i8], tile: 32x32x64, waves: 1x1, stages: 1}

  - {types: [f16, bf16], tile: 128x128x64, waves: 2x2, stages: 1, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 1, work: groups}
