# NVIDIA H100. docs/hopper.md explains the choices. At 1,755 MHz, `machine` is 3.35 TB/s and a launch of 2 us.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1900, launch_cycles: 3500}
kernels:
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x176x64, waves: 8x1, stages: 4, cluster: 2}
  - {types: [f16, bf16], tile: 384x192x64, waves: 12x1, cluster: 2}
  - {types: [f16, bf16], tile: 192x192x64, waves: 12x1}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x224x64, waves: 8x1, stages: 4, cluster: 2}
  - {types: [f16, bf16], tile: 384x128x64, waves: 12x1, stages: 5, cluster: 2}
  - {types: [f16, bf16], tile: 256x192x64, waves: 8x1, stages: 5, cluster: 2}
  - {types: [f16, bf16], tile: 192x128x64, waves: 12x1, stages: 5}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x160x64, waves: 8x1, stages: 5}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, stages: 6}
  - {types: [f16, bf16], tile: 256x192x64, waves: 4x1, stages: 6, cluster: 4}
  - {types: [f16, bf16], tile: 128x192x64, waves: 4x1, stages: 6, cluster: 2}
  - {types: [f16, bf16], tile: 192x64x64, waves: 4x1, stages: 6}
  - {types: [f16, bf16], tile: 64x192x64, waves: 4x1, stages: 6}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x112x64, waves: 8x1, stages: 7}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x96x64, waves: 8x1, stages: 7}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x224x64, waves: 4x1, stages: 6}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x160x64, waves: 4x1, stages: 7}
  - {types: [f16, bf16], tile: 256x128x64, waves: 4x1, stages: 8, cluster: 4}
  - {types: [f16, bf16], tile: 256x64x64, waves: 8x1, stages: 8, cluster: 2}
  - {types: [f16, bf16], tile: 128x128x64, waves: 4x1, stages: 8, cluster: 2}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5}
  - {types: [f16, bf16], tile: 128x64x64, waves: 8x1, stages: 8}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8, band_height: 4}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x96x64, waves: 4x1, stages: 10, cluster: 4}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x96x64, waves: 4x1, stages: 10}
  - {types: [f16, bf16], tile: 256x64x128, waves: 4x1, stages: 6, cluster: 4}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3}
  - {types: [f16, bf16], tile: 64x64x128, waves: 4x1, stages: 6}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16}
  - {types: [f16, bf16], tile: 64x8x16, waves: 1x1, loader: direct, resident: 16}
  - {types: [f16, bf16], tile: 32x16x32, waves: 1x1, loader: direct, resident: 16}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32}

  - {types: [f32], tile: 128x128x32, waves: 2x4}
  - {types: [f32], tile: 128x64x32, waves: 4x2}
  - {types: [f32], tile: 96x64x32, waves: 3x4, stages: 5}
  - {types: [f32], tile: 64x64x32, waves: 2x4, stages: 6}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2}
  - {types: [f32], tile: 32x32x32, waves: 2x2, stages: 6, resident: 3}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32}

  - {types: [f64], tile: 128x128x32, waves: 2x4, stages: 3}
  - {types: [f64], tile: 128x96x32, waves: 4x2}
  - {types: [f64], tile: 128x64x32, waves: 4x2}
  - {types: [f64], tile: 96x64x32, waves: 2x4, stages: 5}
  - {types: [f64], tile: 64x64x32, waves: 2x4, stages: 6}
  - {types: [f64], tile: 64x48x32, waves: 4x1, resident: 2, stages: 3}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2}
  - {types: [f64], tile: 32x64x32, waves: 1x4, resident: 2}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2}
  - {types: [f64], tile: 32x32x32, waves: 2x2, resident: 3}
  - {types: [f64], tile: 16x64x32, waves: 1x4, stages: 5, resident: 2}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2}
  - {types: [f64], tile: 64x32x32, waves: 2x2, loader: copy, resident: 2}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32}

  - {types: [c32], tile: 128x64x16, waves: 4x2, stages: 6}
  - {types: [c32], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2}
  - {types: [c32], tile: 64x64x16, waves: 2x4, loader: copy}
  - {types: [c64], tile: 128x64x16, waves: 4x2}
  - {types: [c64], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2}
  - {types: [c64], tile: 64x64x16, waves: 2x4, loader: copy}

  # wgmma reads these types along k only, so the library transposes other layouts into workspace.
  - {types: [i8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2}
  - {types: [i8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6}
  - {types: [i8], layouts: [TN], tile: 64x32x256, waves: 4x1, stages: 8}
  - {types: [xf32], layouts: [TN], tile: 256x256x32, waves: 8x1, cluster: 2}
  - {types: [xf32], layouts: [TN], tile: 128x128x32, waves: 8x1, stages: 6}

  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2}
  - {types: [f8], layouts: [TN], tile: 128x192x128, waves: 8x1, stages: 5}
  - {types: [f8], layouts: [TN], tile: 256x176x128, waves: 8x1, stages: 5, cluster: 2}
  - {types: [f8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6}
  - {types: [f8], layouts: [TN], tile: 128x64x256, waves: 8x1}
  - {types: [f8], layouts: [TN], tile: 64x128x256, waves: 4x2}
  - {types: [f8], layouts: [TN], tile: 64x64x256, waves: 4x1, stages: 6}
  - {types: [f8], layouts: [TN], tile: 64x32x256, waves: 4x1, resident: 2}
  - {types: [f8], layouts: [TN], tile: 64x16x256, waves: 4x1, stages: 5, resident: 2}
  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2, sums: fast}
  - {types: [f8], layouts: [TN], tile: 256x192x128, waves: 8x1, stages: 5, cluster: 2, sums: fast}
  - {types: [f8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6, sums: fast}
  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2, sums: scaled}
  - {types: [f8], layouts: [TN], tile: 128x64x128, waves: 8x1, stages: 8, sums: scaled}
  - {types: [f8], layouts: [TN], tile: 64x32x128, waves: 4x1, stages: 8, resident: 2, sums: scaled}
  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 1x8, cluster: 2, sums: scaled_squares}
  - {types: [f8], layouts: [TN], tile: 128x128x128, waves: 1x8, stages: 5, sums: scaled_squares}
  - {types: [f8], layouts: [TN], tile: 128x64x128, waves: 1x4, stages: 8, sums: scaled_squares}

  - {types: [f8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2, work: groups}
  - {types: [f8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6, work: groups}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x128x64, waves: 8x1, stages: 6, work: groups}
