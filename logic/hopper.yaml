# NVIDIA H100. docs/hopper.md explains the choices, and how the cycle counts were measured.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1830, launch_cycles: 2500, sum_cycles: 720, exposed_percent: 33, repeat_percent: 9,
          relief_percent: 27}
kernels:
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x176x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 1345, load_cycles: 60, unaligned_cycles: 65, tile_cycles: 8010, store_cycles: 3290,
     wide_cycles: 9870, start_cycles: 5790, tail_percent: 90, exposed_percent: 12, traffic_percent: 117}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x160x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 1220, load_cycles: 85, unaligned_cycles: 120, tile_cycles: 6200, store_cycles: 3190,
     wide_cycles: 11250, start_cycles: 5470, tail_percent: 90, exposed_percent: 15, traffic_percent: 114}
  - {types: [f16, bf16], tile: 384x192x64, waves: 12x1, cluster: 2,
     step_cycles: 1120, load_cycles: 105, unaligned_cycles: 50, tile_cycles: 4500, store_cycles: 2350,
     wide_cycles: 12310, start_cycles: 5860, tail_percent: 90, exposed_percent: 16, traffic_percent: 113}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 384x160x64, waves: 12x1, stages: 4, cluster: 2,
     step_cycles: 925, load_cycles: 130, unaligned_cycles: 120, tile_cycles: 3270, store_cycles: 1390,
     wide_cycles: 10300, start_cycles: 5510, tail_percent: 90, exposed_percent: 23, traffic_percent: 110}
  - {types: [f16, bf16], tile: 384x128x64, waves: 12x1, stages: 5, cluster: 2,
     step_cycles: 755, load_cycles: 280, unaligned_cycles: 180, tile_cycles: 2600, store_cycles: 690,
     wide_cycles: 8230, start_cycles: 5380, tail_percent: 90, exposed_percent: 27, traffic_percent: 110}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2,
     step_cycles: 1010, load_cycles: 45, unaligned_cycles: 35, tile_cycles: 3350, store_cycles: 1840,
     wide_cycles: 10900, start_cycles: 5960, tail_percent: 45, exposed_percent: 14, traffic_percent: 117}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x224x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 870, unaligned_cycles: 70, tile_cycles: 3400, store_cycles: 1360,
     wide_cycles: 8660, start_cycles: 5330, tail_percent: 90, exposed_percent: 20, traffic_percent: 110}
  - {types: [f16, bf16], tile: 256x192x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 750, load_cycles: 120, unaligned_cycles: 105, tile_cycles: 2550, store_cycles: 800,
     wide_cycles: 8230, start_cycles: 5360, tail_percent: 46, exposed_percent: 21, traffic_percent: 110}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x160x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 625, load_cycles: 320, unaligned_cycles: 160, latency_cycles: 540, tile_cycles: 2200, store_cycles: 480,
     wide_cycles: 6520, start_cycles: 5040, tail_percent: 90, exposed_percent: 34, traffic_percent: 100}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2,
     step_cycles: 560, load_cycles: 250, unaligned_cycles: 135, latency_cycles: 470, tile_cycles: 1660, store_cycles: 510,
     wide_cycles: 5330, start_cycles: 4760, exposed_percent: 30, traffic_percent: 104}
  - {types: [f16, bf16], tile: 256x64x64, waves: 8x1, stages: 8, cluster: 2,
     step_cycles: 410, load_cycles: 325, unaligned_cycles: 185, latency_cycles: 240, tile_cycles: 690,
     wide_cycles: 2380, start_cycles: 4270, exposed_percent: 40, traffic_percent: 100}
  - {types: [f16, bf16], tile: 128x192x64, waves: 4x1, stages: 6, cluster: 2,
     step_cycles: 475, load_cycles: 270, unaligned_cycles: 115, latency_cycles: 350, tile_cycles: 1120, store_cycles: 100,
     wide_cycles: 3060, start_cycles: 4560, exposed_percent: 45, traffic_percent: 93}
  - {types: [f16, bf16], tile: 128x128x64, waves: 4x1, stages: 8, cluster: 2,
     step_cycles: 325, load_cycles: 140, unaligned_cycles: 90, latency_cycles: 260, tile_cycles: 710,
     wide_cycles: 1660, start_cycles: 4340, exposed_percent: 70, traffic_percent: 81}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x96x64, waves: 4x1, stages: 10, cluster: 2,
     step_cycles: 262, load_cycles: 133, unaligned_cycles: 69, latency_cycles: 190, tile_cycles: 730,
     wide_cycles: 950, start_cycles: 4070, tail_percent: 14, exposed_percent: 84, traffic_percent: 77}
  - {types: [f16, bf16], tile: 128x64x128, waves: 4x1, stages: 6, cluster: 2,
     step_cycles: 435, load_cycles: 270, unaligned_cycles: 180, latency_cycles: 280, tile_cycles: 480,
     wide_cycles: 680, start_cycles: 4040, exposed_percent: 83, traffic_percent: 78}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5,
     step_cycles: 570, load_cycles: 570, unaligned_cycles: 415, latency_cycles: 390, tile_cycles: 1090,
     wide_cycles: 900, start_cycles: 4170, exposed_percent: 38, traffic_percent: 102}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8,
     step_cycles: 320, load_cycles: 215, unaligned_cycles: 335, latency_cycles: 180, tile_cycles: 950,
     wide_cycles: 1870, start_cycles: 3830, exposed_percent: 51, traffic_percent: 96}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3,
     step_cycles: 197, unaligned_cycles: 293, latency_cycles: 460, tile_cycles: 740, store_cycles: 270,
     wide_cycles: 1620, start_cycles: 3660, exposed_percent: 100, traffic_percent: 81}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8,
     step_cycles: 365, load_cycles: 170, unaligned_cycles: 270, tile_cycles: 480,
     wide_cycles: 70, start_cycles: 3600, exposed_percent: 78, traffic_percent: 83}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 330, load_cycles: 80, unaligned_cycles: 205, latency_cycles: 40, tile_cycles: 910, store_cycles: 520,
     wide_cycles: 390, start_cycles: 3340, exposed_percent: 66, traffic_percent: 88}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy,
     step_cycles: 1040, load_cycles: 120, unaligned_cycles: 2575, tile_cycles: 5230, store_cycles: 4200,
     wide_cycles: 1460, start_cycles: 4030, tail_percent: 26, exposed_percent: 18, traffic_percent: 111}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3,
     step_cycles: 445, load_cycles: 5, unaligned_cycles: 1175, latency_cycles: 600, tile_cycles: 3000, store_cycles: 2310,
     wide_cycles: 1420, start_cycles: 3710, tail_percent: 44, exposed_percent: 61, traffic_percent: 80}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16,
     step_cycles: 150, load_cycles: 150, latency_cycles: 1210, tile_cycles: 2650, store_cycles: 920,
     start_cycles: 2330, tail_percent: 90, exposed_percent: 100, traffic_percent: 35}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 1, latency_cycles: 1380, tile_cycles: 1980, store_cycles: 10,
     wide_cycles: 570, start_cycles: 1490, tail_percent: 90, exposed_percent: 100, traffic_percent: 34}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 1, latency_cycles: 780, tile_cycles: 1330,
     start_cycles: 3420, tail_percent: 6, exposed_percent: 100, traffic_percent: 31}

  - {types: [f32], tile: 128x128x32, waves: 2x4,
     step_cycles: 3775, unaligned_cycles: 1, tile_cycles: 2520, store_cycles: 1620,
     start_cycles: 7330, exposed_percent: 6, traffic_percent: 131}
  - {types: [f32], tile: 128x64x32, waves: 4x2,
     step_cycles: 1955, unaligned_cycles: 1, tile_cycles: 1210, store_cycles: 510,
     start_cycles: 5750, tail_percent: 9, exposed_percent: 11, traffic_percent: 108}
  - {types: [f32], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 660, load_cycles: 250, unaligned_cycles: 300, latency_cycles: 1030, tile_cycles: 740, store_cycles: 110,
     start_cycles: 5190, tail_percent: 2, exposed_percent: 13, traffic_percent: 119}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3,
     step_cycles: 510, unaligned_cycles: 5, latency_cycles: 690, tile_cycles: 920,
     wide_cycles: 30, start_cycles: 4900, exposed_percent: 16, traffic_percent: 118}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3,
     step_cycles: 510, unaligned_cycles: 25, latency_cycles: 720, tile_cycles: 950,
     wide_cycles: 130, start_cycles: 4680, exposed_percent: 16, traffic_percent: 131}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 565, load_cycles: 25, unaligned_cycles: 135, latency_cycles: 300, tile_cycles: 560, store_cycles: 140,
     start_cycles: 5150, exposed_percent: 36, traffic_percent: 99}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 445, load_cycles: 70, unaligned_cycles: 135, latency_cycles: 300, tile_cycles: 370,
     start_cycles: 4260, exposed_percent: 43, traffic_percent: 96}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy,
     step_cycles: 3930, load_cycles: 80, unaligned_cycles: 230, tile_cycles: 2520, store_cycles: 1670,
     start_cycles: 7050, exposed_percent: 5, traffic_percent: 113}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2,
     step_cycles: 1070, load_cycles: 65, unaligned_cycles: 135, latency_cycles: 300, tile_cycles: 960, store_cycles: 150,
     start_cycles: 6140, tail_percent: 16, exposed_percent: 14, traffic_percent: 115}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 370, unaligned_cycles: 45, latency_cycles: 470, tile_cycles: 920, store_cycles: 60,
     start_cycles: 4010, tail_percent: 11, exposed_percent: 12, traffic_percent: 118}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12,
     step_cycles: 211, latency_cycles: 660, tile_cycles: 1,
     wide_cycles: 510, start_cycles: 7010, tail_percent: 51, exposed_percent: 44, traffic_percent: 98}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 1, latency_cycles: 1370, tile_cycles: 820,
     wide_cycles: 730, start_cycles: 2520, tail_percent: 56, exposed_percent: 100, traffic_percent: 60}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 1, latency_cycles: 860, tile_cycles: 640,
     wide_cycles: 440, start_cycles: 3310, exposed_percent: 62, traffic_percent: 79}

  - {types: [f64], tile: 128x128x32, waves: 2x4, stages: 3,
     step_cycles: 3795, unaligned_cycles: 1, tile_cycles: 4490, store_cycles: 3970,
     start_cycles: 8750, tail_percent: 4, exposed_percent: 5, traffic_percent: 115}
  - {types: [f64], tile: 128x64x32, waves: 4x2,
     step_cycles: 1970, load_cycles: 80, unaligned_cycles: 1, tile_cycles: 1900, store_cycles: 1340,
     start_cycles: 6450, exposed_percent: 7, traffic_percent: 113}
  - {types: [f64], tile: 96x64x32, waves: 2x4, stages: 5,
     step_cycles: 1525, load_cycles: 40, unaligned_cycles: 1, tile_cycles: 1590, store_cycles: 780,
     start_cycles: 5630, tail_percent: 14, exposed_percent: 7, traffic_percent: 114}
  - {types: [f64], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 1040, load_cycles: 15, unaligned_cycles: 1, tile_cycles: 1000, store_cycles: 380,
     start_cycles: 5830, tail_percent: 8, exposed_percent: 10, traffic_percent: 110}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2,
     step_cycles: 445, unaligned_cycles: 20, latency_cycles: 310, tile_cycles: 1310, store_cycles: 570,
     start_cycles: 5480, tail_percent: 39, exposed_percent: 4, traffic_percent: 116}
  - {types: [f64], tile: 64x32x32, waves: 2x2, resident: 2,
     step_cycles: 635, load_cycles: 95, unaligned_cycles: 110, latency_cycles: 780, tile_cycles: 450,
     start_cycles: 4910, exposed_percent: 18, traffic_percent: 107}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 495, load_cycles: 315, unaligned_cycles: 255, latency_cycles: 490, tile_cycles: 440,
     start_cycles: 3880, exposed_percent: 19, traffic_percent: 105}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 415, load_cycles: 300, unaligned_cycles: 250, latency_cycles: 410, tile_cycles: 280,
     start_cycles: 3320, exposed_percent: 23, traffic_percent: 104}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6,
     step_cycles: 2135, load_cycles: 290, unaligned_cycles: 130, tile_cycles: 4160, store_cycles: 3060,
     start_cycles: 7410, tail_percent: 28, exposed_percent: 1, traffic_percent: 120}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2,
     step_cycles: 610, load_cycles: 40, unaligned_cycles: 60, latency_cycles: 710, tile_cycles: 920,
     start_cycles: 4870, tail_percent: 25, exposed_percent: 11, traffic_percent: 114}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 405, unaligned_cycles: 165, latency_cycles: 180, tile_cycles: 1000,
     wide_cycles: 20, start_cycles: 4490, tail_percent: 69, exposed_percent: 12, traffic_percent: 111}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 116, unaligned_cycles: 34, latency_cycles: 1390, tile_cycles: 1,
     wide_cycles: 100, start_cycles: 4010, tail_percent: 37, exposed_percent: 16, traffic_percent: 109}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 1, latency_cycles: 1050, tile_cycles: 670,
     wide_cycles: 30, start_cycles: 2760, exposed_percent: 48, traffic_percent: 95}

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
