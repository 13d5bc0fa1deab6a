# Vega 10 and its APUs: no dot products, so every narrow type is widened. The bandwidth is that of an RX Vega 64.
version: 1
targets: [gfx900, gfx902, gfx904, gfx909, gfx90c]
source: modelled
machine: {bytes_per_cycle: 320, launch_cycles: 6500}
kernels:
  - {types: [f16, bf16, f32], tile: 128x128x16, waves: 2x2, stages: 1}
  - {types: [f16, bf16, f32], tile: 128x64x16, waves: 2x2, stages: 1}
  - {types: [f16, bf16, f32], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [f16, bf16, f32], tile: 32x32x32, waves: 2x2, stages: 1}
  - {types: [f16, bf16, f32], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [f16, bf16, f32], tile: 128x8x16, waves: 2x1, stages: 1, lanes: 32, depth: 4}
  - {types: [f16, bf16, f32], tile: 16x128x16, waves: 1x2, stages: 1, lanes: 4, depth: 2}
  - {types: [f16, bf16, f32], tile: 32x32x16, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 8x8x16, waves: 1x1, stages: 1, depth: 4}

  - {types: [f32], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [f64], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 128x8x8, waves: 2x1, stages: 1, lanes: 32, depth: 2}
  - {types: [f64], tile: 8x128x8, waves: 1x2, stages: 1, lanes: 2, depth: 2}
  - {types: [f64], tile: 16x16x8, waves: 1x1, stages: 1}
  - {types: [f64], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [c32], tile: 64x64x8, waves: 2x2, stages: 1}
  - {types: [c32], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [c32], tile: 64x8x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [c32], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c64], tile: 32x32x8, waves: 2x2}
  - {types: [c64], tile: 16x16x16, waves: 2x2, stages: 1}
  - {types: [c64], tile: 64x8x8, waves: 1x1, stages: 1, lanes: 32, fragments: 1}
  - {types: [c64], tile: 8x8x8, waves: 1x1, stages: 1}

  - {types: [i8], tile: 128x128x16, waves: 2x2, stages: 1}
  - {types: [i8], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [i8], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2}
  - {types: [i8], tile: 16x16x16, waves: 1x1, stages: 1, depth: 4}

  - {types: [f16, bf16], tile: 128x64x16, waves: 2x2, stages: 1, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x16x16, waves: 2x1, stages: 1, lanes: 16, depth: 2, work: groups}
