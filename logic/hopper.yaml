# NVIDIA H100. docs/hopper.md explains the choices, and how the cycle counts were measured.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1700, launch_cycles: 3500}
kernels:
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2, step_cycles: 1115, tile_cycles: 3750, unaligned_cycles: 180}
  - {types: [f16, bf16], tile: 512x128x64, waves: 8x1, cluster: 2, step_cycles: 1125, tile_cycles: 3900, unaligned_cycles: 130}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x192x64, waves: 8x1, stages: 3, cluster: 2, step_cycles: 1630, tile_cycles: 5000, unaligned_cycles: 70}
  - {types: [f16, bf16], tile: 256x192x64, waves: 8x1, stages: 5, cluster: 2, step_cycles: 875, tile_cycles: 3050, unaligned_cycles: 210}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2, step_cycles: 670, tile_cycles: 2200, unaligned_cycles: 170}
  - {types: [f16, bf16], tile: 64x256x64, waves: 4x2, stages: 5, step_cycles: 650, tile_cycles: 2550, unaligned_cycles: 580}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8, step_cycles: 480, tile_cycles: 1500, unaligned_cycles: 200}
  - {types: [f16, bf16], tile: 64x64x128, waves: 4x1, stages: 6, step_cycles: 685, tile_cycles: 1200, unaligned_cycles: 280}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3, step_cycles: 385, latency_cycles: 550, tile_cycles: 1800, unaligned_cycles: 330}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5, step_cycles: 835, tile_cycles: 1350, unaligned_cycles: 390}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8, step_cycles: 580, tile_cycles: 900, unaligned_cycles: 170}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2, step_cycles: 530, latency_cycles: 500, tile_cycles: 950, unaligned_cycles: 290}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy, step_cycles: 1060, tile_cycles: 2750, unaligned_cycles: 2790}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3, step_cycles: 480, latency_cycles: 740, tile_cycles: 2950, unaligned_cycles: 960}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16, step_cycles: 240, latency_cycles: 1140, tile_cycles: 450}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 40, latency_cycles: 760, tile_cycles: 1000}

  - {types: [f32], tile: 128x128x32, waves: 2x4, step_cycles: 3775, tile_cycles: 2200, unaligned_cycles: 110}
  - {types: [f32], tile: 128x64x32, waves: 4x2, step_cycles: 1950, tile_cycles: 1100, unaligned_cycles: 110}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3, step_cycles: 535, latency_cycles: 690, tile_cycles: 1300, unaligned_cycles: 70}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3, step_cycles: 535, latency_cycles: 690, tile_cycles: 1300, unaligned_cycles: 10}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2, step_cycles: 645, latency_cycles: 850, tile_cycles: 750, unaligned_cycles: 90}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2, step_cycles: 580, latency_cycles: 450, tile_cycles: 400, unaligned_cycles: 70}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy, step_cycles: 3930, tile_cycles: 1900, unaligned_cycles: 380}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2, step_cycles: 1095, latency_cycles: 1460, tile_cycles: 1000, unaligned_cycles: 170}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3, step_cycles: 375, latency_cycles: 490, tile_cycles: 950, unaligned_cycles: 200}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12, step_cycles: 210, latency_cycles: 1980, tile_cycles: 1750}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24, step_cycles: 110, latency_cycles: 1200, tile_cycles: 250}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 40, latency_cycles: 830, tile_cycles: 900}

  - {types: [f64], tile: 128x128x16, waves: 2x4, stages: 6, step_cycles: 1965, tile_cycles: 1500, unaligned_cycles: 240}
  - {types: [f64], tile: 128x64x32, waves: 4x2, step_cycles: 2020, tile_cycles: 1300, unaligned_cycles: 380}
  - {types: [f64], tile: 64x64x16, waves: 2x2, stages: 6, resident: 2, step_cycles: 565, latency_cycles: 660, tile_cycles: 1100, unaligned_cycles: 240}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2, step_cycles: 450, latency_cycles: 520, tile_cycles: 1350, unaligned_cycles: 210}
  - {types: [f64], tile: 64x32x32, waves: 2x2, resident: 2, step_cycles: 715, latency_cycles: 710, tile_cycles: 800, unaligned_cycles: 550}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2, step_cycles: 585, latency_cycles: 500, tile_cycles: 400, unaligned_cycles: 380}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2, step_cycles: 555, latency_cycles: 450, tile_cycles: 300, unaligned_cycles: 200}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6, step_cycles: 2140, tile_cycles: 1300, unaligned_cycles: 60}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2, step_cycles: 650, latency_cycles: 750, tile_cycles: 1000, unaligned_cycles: 40}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3, step_cycles: 435, latency_cycles: 500, tile_cycles: 850, unaligned_cycles: 170}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24, step_cycles: 140, latency_cycles: 1270, tile_cycles: 50}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 50, latency_cycles: 930, tile_cycles: 600}

  - {types: [c32], tile: 128x64x16, waves: 4x2, stages: 6, step_cycles: 3850, tile_cycles: 2500}
  - {types: [c32], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2, step_cycles: 555, latency_cycles: 700, tile_cycles: 1000}
  - {types: [c32], tile: 64x64x16, waves: 2x4, loader: copy, step_cycles: 2050, tile_cycles: 1250, unaligned_cycles: 90}
  - {types: [c64], tile: 128x64x16, waves: 4x2, step_cycles: 4100, tile_cycles: 1900}
  - {types: [c64], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2, step_cycles: 660, latency_cycles: 700, tile_cycles: 1000}
  - {types: [c64], tile: 64x64x16, waves: 2x4, loader: copy, step_cycles: 2300, tile_cycles: 1250, unaligned_cycles: 90}

  # wgmma reads these types along k only, so the library transposes other layouts into workspace.
  - {types: [i8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2, step_cycles: 1115, tile_cycles: 4500}
  - {types: [i8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6, step_cycles: 670, tile_cycles: 2400}
  - {types: [i8], layouts: [TN], tile: 64x32x256, waves: 4x1, stages: 8, step_cycles: 580, tile_cycles: 900}
  - {types: [xf32], layouts: [TN], tile: 256x256x32, waves: 8x1, cluster: 2, step_cycles: 1115, tile_cycles: 4500}
  - {types: [xf32], layouts: [TN], tile: 128x128x32, waves: 8x1, stages: 6, step_cycles: 670, tile_cycles: 2400}
