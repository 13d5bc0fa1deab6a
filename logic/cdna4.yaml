# CDNA 4. The bandwidth is that of an MI355X.
version: 1
targets: [gfx950]
source: modelled
machine: {bytes_per_cycle: 3300, launch_cycles: 10000}
kernels:
  - {types: [f16, bf16], tile: 256x256x64, waves: 2x4, lanes: 32}
  - {types: [f16, bf16], tile: 256x128x64, waves: 2x2, stages: 1, lanes: 32}
  - {types: [f16, bf16], tile: 128x128x64, waves: 2x2}
  - {types: [f16, bf16], tile: 128x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 32x32x128, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x16x128, waves: 4x1, stages: 1}
  - {types: [f16, bf16], tile: 16x64x128, waves: 1x4, stages: 1}
  - {types: [f16, bf16], tile: 32x32x32, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 16x16x32, waves: 1x1, stages: 1}

  - {types: [f32], tile: 128x128x16, waves: 2x2}
  - {types: [f32], tile: 128x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 32x32x64, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x16x64, waves: 4x1, stages: 1}
  - {types: [f32], tile: 16x64x64, waves: 1x4, stages: 1}
  - {types: [f32], tile: 32x32x16, waves: 1x1, stages: 1}
  - {types: [f32], tile: 16x16x16, waves: 1x1, stages: 1}

  - {types: [f64], tile: 128x128x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 128x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 32x32x32, waves: 2x2, stages: 1}
  - {types: [f64], tile: 64x16x32, waves: 4x1, stages: 1}
  - {types: [f64], tile: 16x64x32, waves: 1x4, stages: 1}
  - {types: [f64], tile: 32x32x8, waves: 1x1, stages: 1}
  - {types: [f64], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c32], tile: 128x64x8, waves: 2x2}
  - {types: [c32], tile: 64x32x16, waves: 2x2, stages: 1}
  - {types: [c32], tile: 64x16x32, waves: 4x1, stages: 1}
  - {types: [c32], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c64], tile: 64x64x8, waves: 2x2}
  - {types: [c64], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [c64], tile: 64x16x16, waves: 4x1, stages: 1}
  - {types: [c64], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [i8], tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [i8], tile: 128x128x128, waves: 2x2, stages: 1}
  - {types: [i8], tile: 64x64x128, waves: 2x2, stages: 1}
  - {types: [i8], tile: 64x32x256, waves: 4x1, stages: 1}
  - {types: [i8], tile: 32x32x64, waves: 1x1, stages: 1}

  - {types: [f8, bf8], tile: 256x256x128, waves: 2x2}
  - {types: [f8, bf8], tile: 128x128x128, waves: 2x2}
  - {types: [f8, bf8], tile: 64x64x128, waves: 2x2, stages: 1}
  - {types: [f8, bf8], tile: 64x32x256, waves: 4x1, stages: 1}
  - {types: [f8, bf8], tile: 32x32x128, waves: 1x1, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx8x8, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x8, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x8, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx8x8, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx8x6, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x6, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x6, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx8x6, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx8x4, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x4, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx8x4, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx8x4, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx6x8, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x8, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x8, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx6x8, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx6x6, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x6, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x6, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx6x6, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx6x4, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x4, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx6x4, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx6x4, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx4x8, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x8, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x8, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx4x8, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx4x6, tile: 256x256x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x6, tile: 128x128x128, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x6, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx4x6, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f8], layouts: [TN], inputs: mx4x4, tile: 256x256x256, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x4, tile: 128x128x256, waves: 2x2, lanes: 32}
  - {types: [f8], layouts: [TN], inputs: mx4x4, tile: 64x64x256, waves: 2x2, stages: 1}
  - {types: [f8], layouts: [TN], inputs: mx4x4, tile: 32x32x512, waves: 2x2, stages: 1}

  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x256x64, waves: 2x4, lanes: 32, work: groups}
  - {types: [f16, bf16], tile: 128x128x64, waves: 2x2, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 1, work: groups}
  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 2x2, work: groups}
  - {types: [f8], tile: 128x128x128, waves: 2x2, work: groups}
  - {types: [f8], layouts: [NN, TN], tile: 64x32x256, waves: 4x1, stages: 1, work: groups}
