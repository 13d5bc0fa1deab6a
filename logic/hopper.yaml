# NVIDIA H100. docs/hopper.md explains the choices, and how the cycle counts were measured.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1790, launch_cycles: 2250, sum_cycles: 1300, exposed_percent: 33}
kernels:
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x176x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 1190, load_cycles: 10, unaligned_cycles: 25, tile_cycles: 5800, store_cycles: 4000, wide_cycles: 6000, start_cycles: 5300}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x160x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 1090, load_cycles: 10, unaligned_cycles: 25, tile_cycles: 5300, store_cycles: 3800, wide_cycles: 5800, start_cycles: 5200}
  - {types: [f16, bf16], tile: 384x192x64, waves: 12x1, cluster: 2,
     step_cycles: 960, load_cycles: 25, unaligned_cycles: 35, tile_cycles: 4370, store_cycles: 2590, wide_cycles: 5390, start_cycles: 4660}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 384x160x64, waves: 12x1, stages: 4, cluster: 2,
     step_cycles: 820, load_cycles: 25, unaligned_cycles: 35, tile_cycles: 3800, store_cycles: 2000, wide_cycles: 5000, start_cycles: 4500}
  - {types: [f16, bf16], tile: 384x128x64, waves: 12x1, stages: 5, cluster: 2,
     step_cycles: 720, load_cycles: 205, unaligned_cycles: 100, tile_cycles: 2870, store_cycles: 1230, wide_cycles: 4590, start_cycles: 4040}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2,
     step_cycles: 865, load_cycles: 10, unaligned_cycles: 15, tile_cycles: 3980, store_cycles: 2380, wide_cycles: 5370, start_cycles: 4270}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x224x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 770, load_cycles: 10, unaligned_cycles: 15, tile_cycles: 3500, store_cycles: 2000, wide_cycles: 5000, start_cycles: 4200}
  - {types: [f16, bf16], tile: 256x192x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 680, load_cycles: 50, unaligned_cycles: 50, tile_cycles: 3000, store_cycles: 1500, wide_cycles: 4500, start_cycles: 4100}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x176x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 640, load_cycles: 80, unaligned_cycles: 60, tile_cycles: 2700, store_cycles: 1200, wide_cycles: 4200, start_cycles: 4000}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x160x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 600, load_cycles: 120, unaligned_cycles: 80, tile_cycles: 2400, store_cycles: 1000, wide_cycles: 4000, start_cycles: 4000}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2,
     step_cycles: 550, load_cycles: 210, unaligned_cycles: 115, tile_cycles: 1780, store_cycles: 670, wide_cycles: 3330, start_cycles: 3890}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x96x64, waves: 8x1, stages: 7, cluster: 2,
     step_cycles: 490, load_cycles: 250, unaligned_cycles: 120, tile_cycles: 1300, store_cycles: 400, wide_cycles: 2500, start_cycles: 3700}
  - {types: [f16, bf16], tile: 256x64x64, waves: 8x1, stages: 8, cluster: 2,
     step_cycles: 445, load_cycles: 300, unaligned_cycles: 120, tile_cycles: 880, store_cycles: 50, wide_cycles: 1560, start_cycles: 3580}
  - {types: [f16, bf16], tile: 128x192x64, waves: 4x1, stages: 6, cluster: 2,
     step_cycles: 495, load_cycles: 200, unaligned_cycles: 85, tile_cycles: 1450, store_cycles: 410, wide_cycles: 1670, start_cycles: 3740}
  - {types: [f16, bf16], tile: 128x128x64, waves: 4x1, stages: 8, cluster: 2,
     step_cycles: 390, load_cycles: 165, unaligned_cycles: 60, tile_cycles: 1000, store_cycles: 30, wide_cycles: 960, start_cycles: 3480}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x96x64, waves: 4x1, stages: 10, cluster: 2,
     step_cycles: 360, load_cycles: 165, unaligned_cycles: 60, tile_cycles: 850, store_cycles: 30, wide_cycles: 700, start_cycles: 3450}
  - {types: [f16, bf16], tile: 128x64x128, waves: 4x1, stages: 6, cluster: 2,
     step_cycles: 590, load_cycles: 300, unaligned_cycles: 185, tile_cycles: 630, wide_cycles: 220, start_cycles: 3440}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5,
     step_cycles: 660, load_cycles: 405, unaligned_cycles: 215, tile_cycles: 1170, store_cycles: 190, wide_cycles: 430, start_cycles: 3420}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8,
     step_cycles: 385, load_cycles: 45, unaligned_cycles: 265, tile_cycles: 1080, store_cycles: 40, wide_cycles: 1190, start_cycles: 3120}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3,
     step_cycles: 315, unaligned_cycles: 295, latency_cycles: 480, tile_cycles: 1280, store_cycles: 520, wide_cycles: 1380, start_cycles: 2920}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8,
     step_cycles: 525, load_cycles: 40, unaligned_cycles: 240, tile_cycles: 630, store_cycles: 20, wide_cycles: 20, start_cycles: 3100}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 455, load_cycles: 15, unaligned_cycles: 195, latency_cycles: 440, tile_cycles: 860, store_cycles: 60, wide_cycles: 30, start_cycles: 2830}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x256, waves: 4x1, stages: 5,
     step_cycles: 975, load_cycles: 30, unaligned_cycles: 315, tile_cycles: 580, store_cycles: 70, wide_cycles: 20, start_cycles: 3120}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy,
     step_cycles: 860, load_cycles: 110, unaligned_cycles: 2365, tile_cycles: 4810, store_cycles: 3830, wide_cycles: 70, start_cycles: 3400}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3,
     step_cycles: 400, load_cycles: 5, unaligned_cycles: 630, latency_cycles: 450, tile_cycles: 3660, store_cycles: 2690, wide_cycles: 1380, start_cycles: 2390}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16,
     step_cycles: 170, load_cycles: 115, latency_cycles: 120, tile_cycles: 920, store_cycles: 110, wide_cycles: 1140, start_cycles: 4300}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 81, load_cycles: 25, latency_cycles: 1010, tile_cycles: 960, store_cycles: 10, wide_cycles: 320, start_cycles: 1970}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 30, latency_cycles: 740, tile_cycles: 1270, store_cycles: 20, wide_cycles: 50, start_cycles: 1570}

  - {types: [f32], tile: 128x128x32, waves: 2x4,
     step_cycles: 3555, load_cycles: 70, unaligned_cycles: 295, tile_cycles: 1600, store_cycles: 80, wide_cycles: 50, start_cycles: 5980}
  - {types: [f32], tile: 128x64x32, waves: 4x2,
     step_cycles: 1835, load_cycles: 85, unaligned_cycles: 145, tile_cycles: 710, store_cycles: 40, wide_cycles: 60, start_cycles: 5220}
  - {types: [f32], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 985, load_cycles: 145, unaligned_cycles: 50, tile_cycles: 530, store_cycles: 10, wide_cycles: 40, start_cycles: 4420}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3,
     step_cycles: 495, load_cycles: 10, unaligned_cycles: 15, latency_cycles: 530, tile_cycles: 680, store_cycles: 10, wide_cycles: 290, start_cycles: 4710}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3,
     step_cycles: 500, load_cycles: 5, unaligned_cycles: 35, latency_cycles: 580, tile_cycles: 680, store_cycles: 10, wide_cycles: 550, start_cycles: 4200}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 600, load_cycles: 5, unaligned_cycles: 60, latency_cycles: 700, tile_cycles: 510, store_cycles: 70, wide_cycles: 40, start_cycles: 4340}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 495, load_cycles: 5, unaligned_cycles: 70, latency_cycles: 480, tile_cycles: 360, store_cycles: 80, wide_cycles: 40, start_cycles: 3810}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy,
     step_cycles: 3640, load_cycles: 95, unaligned_cycles: 310, tile_cycles: 1530, store_cycles: 140, wide_cycles: 50, start_cycles: 6040}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2,
     step_cycles: 1030, load_cycles: 155, unaligned_cycles: 125, latency_cycles: 1290, tile_cycles: 580, store_cycles: 20, wide_cycles: 60, start_cycles: 4540}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 360, load_cycles: 85, unaligned_cycles: 75, latency_cycles: 450, tile_cycles: 700, store_cycles: 10, wide_cycles: 70, start_cycles: 3340}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12,
     step_cycles: 181, load_cycles: 180, latency_cycles: 2110, tile_cycles: 960, store_cycles: 400, wide_cycles: 40, start_cycles: 3970}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 88, load_cycles: 35, latency_cycles: 1190, tile_cycles: 150, store_cycles: 20, wide_cycles: 1000, start_cycles: 2900}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 34, latency_cycles: 820, tile_cycles: 280, store_cycles: 20, wide_cycles: 680, start_cycles: 3170}

  - {types: [f64], tile: 128x128x32, waves: 2x4, stages: 3,
     step_cycles: 3370, load_cycles: 85, unaligned_cycles: 35, tile_cycles: 2740, store_cycles: 1830, wide_cycles: 80, start_cycles: 6180}
  - {types: [f64], tile: 128x64x32, waves: 4x2,
     step_cycles: 1725, load_cycles: 155, unaligned_cycles: 20, tile_cycles: 1240, store_cycles: 390, wide_cycles: 30, start_cycles: 5160}
  - {types: [f64], tile: 96x64x32, waves: 2x4, stages: 5,
     step_cycles: 1360, load_cycles: 250, unaligned_cycles: 40, tile_cycles: 900, store_cycles: 20, wide_cycles: 20, start_cycles: 4630}
  - {types: [f64], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 935, load_cycles: 45, unaligned_cycles: 125, tile_cycles: 600, store_cycles: 10, wide_cycles: 20, start_cycles: 4840}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2,
     step_cycles: 380, unaligned_cycles: 90, latency_cycles: 510, tile_cycles: 660, store_cycles: 30, wide_cycles: 20, start_cycles: 4160}
  - {types: [f64], tile: 64x32x32, waves: 2x2, resident: 2,
     step_cycles: 590, load_cycles: 5, unaligned_cycles: 230, latency_cycles: 680, tile_cycles: 420, store_cycles: 100, wide_cycles: 70, start_cycles: 4490}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 480, load_cycles: 170, unaligned_cycles: 230, latency_cycles: 480, tile_cycles: 250, store_cycles: 10, wide_cycles: 270, start_cycles: 3430}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 455, load_cycles: 135, unaligned_cycles: 245, latency_cycles: 400, tile_cycles: 90, store_cycles: 10, wide_cycles: 200, start_cycles: 3080}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6,
     step_cycles: 1815, load_cycles: 155, unaligned_cycles: 200, tile_cycles: 2650, store_cycles: 1640, wide_cycles: 100, start_cycles: 4960}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2,
     step_cycles: 545, load_cycles: 140, unaligned_cycles: 80, latency_cycles: 650, tile_cycles: 890, store_cycles: 80, wide_cycles: 30, start_cycles: 3620}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 375, load_cycles: 80, unaligned_cycles: 125, latency_cycles: 500, tile_cycles: 520, store_cycles: 10, wide_cycles: 20, start_cycles: 3640}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 117, load_cycles: 75, latency_cycles: 1290, tile_cycles: 10, wide_cycles: 1230, start_cycles: 2670}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 44, load_cycles: 5, latency_cycles: 950, tile_cycles: 290, store_cycles: 20, wide_cycles: 40, start_cycles: 3350}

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
