# NVIDIA H100. docs/hopper.md explains the choices, and how the cycle counts were measured.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1700, launch_cycles: 3500}
kernels:
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x192x64, waves: 8x1, stages: 3, cluster: 2, step_cycles: 1645, tile_cycles: 4250, unaligned_cycles: 10}
  - {types: [f16, bf16], tile: 384x192x64, waves: 12x1, cluster: 2, step_cycles: 1265, tile_cycles: 3100, unaligned_cycles: 10}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2, step_cycles: 1120, tile_cycles: 2500, unaligned_cycles: 10}
  - {types: [f16, bf16], tile: 384x128x64, waves: 12x1, stages: 5, cluster: 2, step_cycles: 865, tile_cycles: 2450, unaligned_cycles: 10}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2, step_cycles: 650, tile_cycles: 1600, unaligned_cycles: 60}
  - {types: [f16, bf16], tile: 128x192x64, waves: 4x1, stages: 6, cluster: 2, step_cycles: 540, tile_cycles: 1400, unaligned_cycles: 50}
  - {types: [f16, bf16], tile: 256x64x64, waves: 8x1, stages: 8, cluster: 2, step_cycles: 455, tile_cycles: 1000, unaligned_cycles: 90}
  - {types: [f16, bf16], tile: 128x128x64, waves: 4x1, stages: 8, cluster: 2, step_cycles: 420, tile_cycles: 1050, unaligned_cycles: 50}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5, step_cycles: 730, tile_cycles: 1400, unaligned_cycles: 130}
  - {types: [f16, bf16], tile: 128x64x128, waves: 4x1, stages: 6, cluster: 2, step_cycles: 615, tile_cycles: 650, unaligned_cycles: 130}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8, step_cycles: 425, tile_cycles: 1350, unaligned_cycles: 200}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3, step_cycles: 395, latency_cycles: 570, tile_cycles: 1600, unaligned_cycles: 280}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8, step_cycles: 575, tile_cycles: 700, unaligned_cycles: 280}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2, step_cycles: 515, latency_cycles: 500, tile_cycles: 900, unaligned_cycles: 230}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x256, waves: 4x1, stages: 5, step_cycles: 1085, tile_cycles: 600, unaligned_cycles: 350}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy, step_cycles: 1025, tile_cycles: 2800, unaligned_cycles: 2940}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3, step_cycles: 490, latency_cycles: 740, tile_cycles: 2750, unaligned_cycles: 1130}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16, step_cycles: 245, latency_cycles: 1130, tile_cycles: 700}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24, step_cycles: 115, latency_cycles: 980, tile_cycles: 600}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 40, latency_cycles: 760, tile_cycles: 1200}

  - {types: [f32], tile: 128x128x32, waves: 2x4, step_cycles: 3755, tile_cycles: 2250, unaligned_cycles: 140}
  - {types: [f32], tile: 128x64x32, waves: 4x2, step_cycles: 1950, tile_cycles: 1150, unaligned_cycles: 110}
  - {types: [f32], tile: 64x64x32, waves: 2x4, stages: 6, step_cycles: 1035, tile_cycles: 800, unaligned_cycles: 60}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3, step_cycles: 540, latency_cycles: 670, tile_cycles: 1250, unaligned_cycles: 20}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3, step_cycles: 540, latency_cycles: 680, tile_cycles: 1250, unaligned_cycles: 60}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2, step_cycles: 640, latency_cycles: 830, tile_cycles: 750, unaligned_cycles: 100}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2, step_cycles: 550, latency_cycles: 590, tile_cycles: 500, unaligned_cycles: 70}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy, step_cycles: 3910, tile_cycles: 2000, unaligned_cycles: 290}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2, step_cycles: 1085, latency_cycles: 1390, tile_cycles: 1050, unaligned_cycles: 130}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3, step_cycles: 390, latency_cycles: 500, tile_cycles: 950, unaligned_cycles: 70}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12, step_cycles: 210, latency_cycles: 1990, tile_cycles: 1800}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24, step_cycles: 110, latency_cycles: 1190, tile_cycles: 300}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 40, latency_cycles: 830, tile_cycles: 1000}

  - {types: [f64], tile: 128x128x32, waves: 2x4, stages: 3, step_cycles: 3815, tile_cycles: 1850, unaligned_cycles: 390}
  - {types: [f64], tile: 128x64x32, waves: 4x2, step_cycles: 1945, tile_cycles: 1550, unaligned_cycles: 280}
  - {types: [f64], tile: 96x64x32, waves: 2x4, stages: 5, step_cycles: 1530, tile_cycles: 1200, unaligned_cycles: 210}
  - {types: [f64], tile: 64x64x32, waves: 2x4, stages: 6, step_cycles: 1065, tile_cycles: 900, unaligned_cycles: 150}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2, step_cycles: 440, latency_cycles: 570, tile_cycles: 1350, unaligned_cycles: 240}
  - {types: [f64], tile: 64x32x32, waves: 2x2, resident: 2, step_cycles: 680, latency_cycles: 730, tile_cycles: 800, unaligned_cycles: 300}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2, step_cycles: 570, latency_cycles: 500, tile_cycles: 500, unaligned_cycles: 160}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2, step_cycles: 530, latency_cycles: 450, tile_cycles: 350, unaligned_cycles: 230}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6, step_cycles: 2060, tile_cycles: 1600, unaligned_cycles: 100}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2, step_cycles: 615, latency_cycles: 700, tile_cycles: 1100, unaligned_cycles: 40}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3, step_cycles: 445, latency_cycles: 520, tile_cycles: 850, unaligned_cycles: 120}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24, step_cycles: 145, latency_cycles: 1270, tile_cycles: 50}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32, step_cycles: 50, latency_cycles: 910, tile_cycles: 700}

  - {types: [c32], tile: 128x64x16, waves: 4x2, stages: 6, step_cycles: 3920}
  - {types: [c32], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2, step_cycles: 550}
  - {types: [c32], tile: 64x64x16, waves: 2x4, loader: copy, step_cycles: 2060}
  - {types: [c64], tile: 128x64x16, waves: 4x2, step_cycles: 3900}
  - {types: [c64], tile: 32x32x16, waves: 2x2, stages: 6, resident: 2, step_cycles: 705}
  - {types: [c64], tile: 64x64x16, waves: 2x4, loader: copy, step_cycles: 2420}

  # wgmma reads these types along k only, so the library transposes other layouts into workspace.
  - {types: [i8], layouts: [TN], tile: 256x256x128, waves: 8x1, cluster: 2}
  - {types: [i8], layouts: [TN], tile: 128x128x128, waves: 8x1, stages: 6}
  - {types: [i8], layouts: [TN], tile: 64x32x256, waves: 4x1, stages: 8}
  - {types: [xf32], layouts: [TN], tile: 256x256x32, waves: 8x1, cluster: 2}
  - {types: [xf32], layouts: [TN], tile: 128x128x32, waves: 8x1, stages: 6}
