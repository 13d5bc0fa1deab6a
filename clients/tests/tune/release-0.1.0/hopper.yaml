# NVIDIA H100. docs/hopper.md explains the choices, and how the cycle counts were measured.
version: 1
targets: [sm_90a]
source: measured
machine: {bytes_per_cycle: 1830, launch_cycles: 3530, sum_cycles: 1540, exposed_percent: 33, repeat_percent: 15}
kernels:
  - {types: [f16, bf16], layouts: [NN, TN], tile: 512x176x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 1305, load_cycles: 10, unaligned_cycles: 25, tile_cycles: 7650, store_cycles: 1180,
     wide_cycles: 13280, start_cycles: 5970, tail_percent: 90, exposed_percent: 31, traffic_percent: 109,
     reread_percent: 430}
  - {types: [f16, bf16], tile: 384x192x64, waves: 12x1, cluster: 2,
     step_cycles: 1050, load_cycles: 30, unaligned_cycles: 1, tile_cycles: 3560, store_cycles: 660, wide_cycles: 13920,
     start_cycles: 6400, tail_percent: 90, exposed_percent: 44, traffic_percent: 102, reread_percent: 160}
  - {types: [f16, bf16], tile: 192x192x64, waves: 12x1,
     step_cycles: 1050, load_cycles: 30, unaligned_cycles: 1, tile_cycles: 3560, store_cycles: 660, wide_cycles: 13920,
     start_cycles: 5800, tail_percent: 90, exposed_percent: 44, traffic_percent: 102, reread_percent: 160}
  - {types: [f16, bf16], tile: 256x256x64, waves: 8x1, cluster: 2,
     step_cycles: 1005, unaligned_cycles: 1, tile_cycles: 3010, store_cycles: 680, wide_cycles: 12570,
     start_cycles: 6490, tail_percent: 65, exposed_percent: 26, traffic_percent: 116, reread_percent: 170}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x224x64, waves: 8x1, stages: 4, cluster: 2,
     step_cycles: 865, unaligned_cycles: 35, tile_cycles: 2910, wide_cycles: 9400, start_cycles: 5630, tail_percent: 90,
     exposed_percent: 35, traffic_percent: 103, reread_percent: 170}
  - {types: [f16, bf16], tile: 384x128x64, waves: 12x1, stages: 5, cluster: 2,
     step_cycles: 755, load_cycles: 215, unaligned_cycles: 180, tile_cycles: 2490, store_cycles: 10, wide_cycles: 9290,
     start_cycles: 5420, tail_percent: 90, exposed_percent: 38, traffic_percent: 111, reread_percent: 240}
  - {types: [f16, bf16], tile: 256x192x64, waves: 8x1, stages: 5, cluster: 2,
     step_cycles: 735, load_cycles: 100, unaligned_cycles: 80, tile_cycles: 2610, wide_cycles: 8660, start_cycles: 5360,
     tail_percent: 90, exposed_percent: 34, traffic_percent: 109, reread_percent: 210}
  - {types: [f16, bf16], tile: 192x128x64, waves: 12x1, stages: 5,
     step_cycles: 755, load_cycles: 215, unaligned_cycles: 180, tile_cycles: 2490, store_cycles: 10, wide_cycles: 9290,
     start_cycles: 4900, tail_percent: 90, exposed_percent: 38, traffic_percent: 111, reread_percent: 240}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 128x160x64, waves: 8x1, stages: 5,
     step_cycles: 640, load_cycles: 205, unaligned_cycles: 145, latency_cycles: 640, tile_cycles: 2000,
     wide_cycles: 6740, start_cycles: 4600, tail_percent: 57, exposed_percent: 40, traffic_percent: 99,
     reread_percent: 280}
  - {types: [f16, bf16], tile: 256x128x64, waves: 8x1, stages: 6, cluster: 2,
     step_cycles: 550, load_cycles: 250, unaligned_cycles: 155, latency_cycles: 460, tile_cycles: 1540,
     wide_cycles: 5860, start_cycles: 4870, tail_percent: 28, exposed_percent: 43, traffic_percent: 102,
     reread_percent: 280}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, stages: 6,
     step_cycles: 550, load_cycles: 250, unaligned_cycles: 155, latency_cycles: 460, tile_cycles: 1540,
     wide_cycles: 5860, start_cycles: 4300, tail_percent: 28, exposed_percent: 43, traffic_percent: 102,
     reread_percent: 280}
  - {types: [f16, bf16], tile: 256x192x64, waves: 4x1, stages: 6, cluster: 4,
     step_cycles: 440, load_cycles: 170, unaligned_cycles: 80, latency_cycles: 325, tile_cycles: 1005,
     wide_cycles: 2455, start_cycles: 4570, exposed_percent: 49, traffic_percent: 93, reread_percent: 300}
  - {types: [f16, bf16], tile: 128x192x64, waves: 4x1, stages: 6, cluster: 2,
     step_cycles: 515, load_cycles: 200, unaligned_cycles: 95, latency_cycles: 380, tile_cycles: 1180,
     wide_cycles: 2890, start_cycles: 4570, exposed_percent: 49, traffic_percent: 93, reread_percent: 300}
  - {types: [f16, bf16], tile: 192x64x64, waves: 4x1, stages: 6,
     step_cycles: 515, load_cycles: 200, unaligned_cycles: 95, latency_cycles: 380, tile_cycles: 1180,
     wide_cycles: 2890, start_cycles: 4000, exposed_percent: 49, traffic_percent: 93, reread_percent: 300}
  - {types: [f16, bf16], tile: 64x192x64, waves: 4x1, stages: 6,
     step_cycles: 515, load_cycles: 200, unaligned_cycles: 95, latency_cycles: 380, tile_cycles: 1180,
     wide_cycles: 2890, start_cycles: 4000, exposed_percent: 49, traffic_percent: 93, reread_percent: 300}
  - {types: [f16, bf16], tile: 256x128x64, waves: 4x1, stages: 8, cluster: 4,
     step_cycles: 335, load_cycles: 145, unaligned_cycles: 90, latency_cycles: 245, tile_cycles: 755, wide_cycles: 1485,
     start_cycles: 4130, exposed_percent: 55, traffic_percent: 90, reread_percent: 450}
  - {types: [f16, bf16], tile: 256x64x64, waves: 8x1, stages: 8, cluster: 2,
     step_cycles: 450, load_cycles: 395, unaligned_cycles: 225, latency_cycles: 270, tile_cycles: 740,
     wide_cycles: 2570, start_cycles: 4110, exposed_percent: 46, traffic_percent: 102, reread_percent: 330}
  - {types: [f16, bf16], tile: 128x128x64, waves: 4x1, stages: 8, cluster: 2,
     step_cycles: 380, load_cycles: 165, unaligned_cycles: 105, latency_cycles: 280, tile_cycles: 860,
     wide_cycles: 1690, start_cycles: 4130, exposed_percent: 55, traffic_percent: 90, reread_percent: 450}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x32x64, waves: 8x1, stages: 5,
     step_cycles: 695, load_cycles: 695, unaligned_cycles: 510, latency_cycles: 460, tile_cycles: 940,
     wide_cycles: 1250, start_cycles: 4320, exposed_percent: 38, traffic_percent: 108, reread_percent: 350}
  - {types: [f16, bf16], tile: 128x64x64, waves: 8x1, stages: 8,
     step_cycles: 405, load_cycles: 355, unaligned_cycles: 200, latency_cycles: 245, tile_cycles: 665,
     wide_cycles: 2315, start_cycles: 3600, exposed_percent: 46, traffic_percent: 102, reread_percent: 330}
  - {types: [f16, bf16], tile: 64x128x64, waves: 4x1, stages: 8, band_height: 4,
     step_cycles: 375, load_cycles: 220, unaligned_cycles: 415, latency_cycles: 250, tile_cycles: 1000,
     store_cycles: 20, wide_cycles: 2230, start_cycles: 3450, exposed_percent: 46, traffic_percent: 99,
     reread_percent: 600}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x96x64, waves: 4x1, stages: 10, cluster: 4,
     step_cycles: 275, load_cycles: 165, unaligned_cycles: 75, latency_cycles: 150, tile_cycles: 750, wide_cycles: 1035,
     start_cycles: 3960, exposed_percent: 84, traffic_percent: 79, reread_percent: 510}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x96x64, waves: 4x1, stages: 10,
     step_cycles: 290, load_cycles: 170, unaligned_cycles: 80, latency_cycles: 160, tile_cycles: 790, wide_cycles: 1090,
     start_cycles: 3450, exposed_percent: 84, traffic_percent: 79, reread_percent: 510}
  - {types: [f16, bf16], tile: 256x64x128, waves: 4x1, stages: 6, cluster: 4,
     step_cycles: 455, load_cycles: 345, unaligned_cycles: 210, latency_cycles: 245, tile_cycles: 530, wide_cycles: 625,
     start_cycles: 3910, exposed_percent: 70, traffic_percent: 87, reread_percent: 570}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, stages: 3, resident: 3,
     step_cycles: 234, unaligned_cycles: 422, latency_cycles: 590, tile_cycles: 540, store_cycles: 220,
     wide_cycles: 2490, start_cycles: 3440, exposed_percent: 87, traffic_percent: 90, reread_percent: 570,
     uneven_percent: 1}
  - {types: [f16, bf16], tile: 64x64x128, waves: 4x1, stages: 6,
     step_cycles: 515, load_cycles: 390, unaligned_cycles: 240, latency_cycles: 280, tile_cycles: 600, wide_cycles: 710,
     start_cycles: 3400, exposed_percent: 70, traffic_percent: 87, reread_percent: 570}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 8,
     step_cycles: 425, load_cycles: 330, unaligned_cycles: 340, latency_cycles: 120, tile_cycles: 540, store_cycles: 30,
     wide_cycles: 110, start_cycles: 3450, exposed_percent: 78, traffic_percent: 86, reread_percent: 500}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x16x128, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 585, load_cycles: 415, unaligned_cycles: 345, latency_cycles: 40, tile_cycles: 460, store_cycles: 50,
     wide_cycles: 560, start_cycles: 3250, exposed_percent: 17, traffic_percent: 108, reread_percent: 550,
     uneven_percent: 1}
  - {types: [f16, bf16], tile: 128x128x64, waves: 8x1, loader: copy,
     step_cycles: 1170, load_cycles: 245, unaligned_cycles: 3220, tile_cycles: 5700, store_cycles: 4400,
     wide_cycles: 250, start_cycles: 4490, tail_percent: 24, exposed_percent: 25, traffic_percent: 111,
     reread_percent: 210}
  - {types: [f16, bf16], tile: 64x64x64, waves: 4x1, loader: copy, stages: 3, resident: 3,
     step_cycles: 630, unaligned_cycles: 1250, latency_cycles: 570, tile_cycles: 4150, store_cycles: 3390,
     wide_cycles: 690, start_cycles: 3010, tail_percent: 37, exposed_percent: 19, traffic_percent: 120,
     reread_percent: 410, uneven_percent: 50}
  - {types: [f16, bf16], tile: 32x32x16, waves: 1x1, loader: direct, resident: 16,
     step_cycles: 161, load_cycles: 161, latency_cycles: 1500, tile_cycles: 3900, store_cycles: 1900,
     start_cycles: 2140, tail_percent: 90, exposed_percent: 100, traffic_percent: 26, reread_percent: 20,
     uneven_percent: 523}
  - {types: [f16, bf16], tile: 64x8x16, waves: 1x1, loader: direct, resident: 16,
     step_cycles: 130, load_cycles: 130, latency_cycles: 1500, tile_cycles: 2300, store_cycles: 900, start_cycles: 2140,
     tail_percent: 90, exposed_percent: 100, traffic_percent: 26, reread_percent: 20, uneven_percent: 200}
  - {types: [f16, bf16], tile: 32x16x32, waves: 1x1, loader: direct, resident: 16,
     step_cycles: 160, load_cycles: 160, latency_cycles: 1900, tile_cycles: 2500, store_cycles: 1000,
     start_cycles: 2140, tail_percent: 90, exposed_percent: 100, traffic_percent: 26, reread_percent: 20,
     uneven_percent: 200}
  - {types: [f16, bf16], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 1, latency_cycles: 1870, tile_cycles: 2200, wide_cycles: 280, start_cycles: 1440, tail_percent: 89,
     exposed_percent: 100, traffic_percent: 21, reread_percent: 10, uneven_percent: 8}
  - {types: [f16, bf16], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 38, latency_cycles: 900, tile_cycles: 1280, store_cycles: 10, wide_cycles: 290, start_cycles: 3850,
     tail_percent: 47, exposed_percent: 100, traffic_percent: 1, reread_percent: 10, uneven_percent: 149}

  - {types: [f32], tile: 128x128x32, waves: 2x4,
     step_cycles: 3890, unaligned_cycles: 65, tile_cycles: 2240, store_cycles: 250, start_cycles: 8520,
     exposed_percent: 12, traffic_percent: 127, reread_percent: 50}
  - {types: [f32], tile: 128x64x32, waves: 4x2,
     step_cycles: 2015, unaligned_cycles: 30, tile_cycles: 1150, start_cycles: 6420, tail_percent: 5,
     exposed_percent: 14, traffic_percent: 117, reread_percent: 90}
  - {types: [f32], tile: 96x64x32, waves: 3x4, stages: 5,
     step_cycles: 1550, unaligned_cycles: 25, tile_cycles: 885, start_cycles: 6420, tail_percent: 5,
     exposed_percent: 14, traffic_percent: 117, reread_percent: 90}
  - {types: [f32], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 660, load_cycles: 250, unaligned_cycles: 300, latency_cycles: 1070, tile_cycles: 780,
     start_cycles: 5460, exposed_percent: 17, traffic_percent: 111, reread_percent: 160}
  - {types: [f32], tile: 64x32x32, waves: 2x2, stages: 6, resident: 3,
     step_cycles: 535, unaligned_cycles: 55, latency_cycles: 670, tile_cycles: 890, wide_cycles: 520,
     start_cycles: 5170, exposed_percent: 19, traffic_percent: 114, reread_percent: 260, uneven_percent: 49}
  - {types: [f32], tile: 32x64x32, waves: 1x4, stages: 6, resident: 3,
     step_cycles: 545, unaligned_cycles: 70, latency_cycles: 720, tile_cycles: 880, wide_cycles: 920,
     start_cycles: 4560, exposed_percent: 12, traffic_percent: 134, reread_percent: 320, uneven_percent: 56}
  - {types: [f32], layouts: [NN, TN], tile: 64x16x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 620, unaligned_cycles: 160, latency_cycles: 300, tile_cycles: 630, store_cycles: 70,
     start_cycles: 5060, exposed_percent: 29, traffic_percent: 100, reread_percent: 290, uneven_percent: 31}
  - {types: [f32], tile: 32x32x32, waves: 2x2, stages: 6, resident: 3,
     step_cycles: 340, load_cycles: 10, unaligned_cycles: 30, latency_cycles: 450, tile_cycles: 870, start_cycles: 4000,
     tail_percent: 7, exposed_percent: 1, traffic_percent: 126, reread_percent: 170, uneven_percent: 57}
  - {types: [f32], layouts: [NN, TN], tile: 64x8x64, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 590, load_cycles: 75, unaligned_cycles: 315, latency_cycles: 300, tile_cycles: 350, store_cycles: 100,
     start_cycles: 4120, exposed_percent: 21, traffic_percent: 103, reread_percent: 320, uneven_percent: 9}
  - {types: [f32], tile: 128x128x32, waves: 2x4, loader: copy,
     step_cycles: 4115, load_cycles: 95, unaligned_cycles: 255, tile_cycles: 2230, store_cycles: 410,
     start_cycles: 8550, tail_percent: 6, exposed_percent: 8, traffic_percent: 131, reread_percent: 110}
  - {types: [f32], tile: 64x64x32, waves: 2x2, loader: copy, resident: 2,
     step_cycles: 1135, unaligned_cycles: 55, latency_cycles: 300, tile_cycles: 880, start_cycles: 5930,
     tail_percent: 7, exposed_percent: 15, traffic_percent: 121, reread_percent: 140, uneven_percent: 56}
  - {types: [f32], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 425, load_cycles: 15, unaligned_cycles: 40, latency_cycles: 560, tile_cycles: 1090,
     start_cycles: 3440, tail_percent: 7, exposed_percent: 1, traffic_percent: 126, reread_percent: 170,
     uneven_percent: 57}
  - {types: [f32], tile: 32x32x16, waves: 1x1, loader: direct, resident: 12,
     step_cycles: 201, load_cycles: 150, latency_cycles: 2280, tile_cycles: 500, start_cycles: 5000, tail_percent: 41,
     exposed_percent: 53, traffic_percent: 102, reread_percent: 30, uneven_percent: 54}
  - {types: [f32], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 1, latency_cycles: 1680, tile_cycles: 910, wide_cycles: 70, start_cycles: 2900, tail_percent: 56,
     exposed_percent: 100, traffic_percent: 57, reread_percent: 1, uneven_percent: 8}
  - {types: [f32], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 33, latency_cycles: 860, tile_cycles: 450, wide_cycles: 150, start_cycles: 4530, tail_percent: 19,
     exposed_percent: 100, traffic_percent: 47, reread_percent: 10, uneven_percent: 63}

  - {types: [f64], tile: 128x128x32, waves: 2x4, stages: 3,
     step_cycles: 3975, unaligned_cycles: 1, tile_cycles: 4200, store_cycles: 3470, start_cycles: 11930,
     exposed_percent: 12, traffic_percent: 113, reread_percent: 90}
  - {types: [f64], tile: 128x96x32, waves: 4x2,
     step_cycles: 3060, unaligned_cycles: 1, tile_cycles: 3235, store_cycles: 2670, start_cycles: 11930,
     exposed_percent: 12, traffic_percent: 113, reread_percent: 90}
  - {types: [f64], tile: 128x64x32, waves: 4x2,
     step_cycles: 2060, unaligned_cycles: 1, tile_cycles: 2080, store_cycles: 1660, start_cycles: 7710, tail_percent: 4,
     exposed_percent: 11, traffic_percent: 114, reread_percent: 310}
  - {types: [f64], tile: 96x64x32, waves: 2x4, stages: 5,
     step_cycles: 1605, unaligned_cycles: 1, tile_cycles: 1790, store_cycles: 1160, start_cycles: 6320, tail_percent: 8,
     exposed_percent: 10, traffic_percent: 116, reread_percent: 250}
  - {types: [f64], tile: 64x64x32, waves: 2x4, stages: 6,
     step_cycles: 1075, unaligned_cycles: 1, tile_cycles: 1080, store_cycles: 500, start_cycles: 6490, tail_percent: 5,
     exposed_percent: 18, traffic_percent: 107, reread_percent: 160}
  - {types: [f64], tile: 64x48x32, waves: 4x1, resident: 2, stages: 3,
     step_cycles: 905, load_cycles: 220, unaligned_cycles: 255, latency_cycles: 1105, tile_cycles: 610,
     wide_cycles: 520, start_cycles: 4910, exposed_percent: 30, traffic_percent: 102, reread_percent: 180,
     uneven_percent: 1}
  - {types: [f64], tile: 48x64x16, waves: 1x4, stages: 6, resident: 2,
     step_cycles: 485, unaligned_cycles: 25, latency_cycles: 310, tile_cycles: 1490, store_cycles: 730,
     start_cycles: 5630, tail_percent: 25, exposed_percent: 5, traffic_percent: 124, reread_percent: 60,
     uneven_percent: 47}
  - {types: [f64], tile: 32x64x32, waves: 1x4, resident: 2,
     step_cycles: 695, load_cycles: 170, unaligned_cycles: 195, latency_cycles: 850, tile_cycles: 470, wide_cycles: 400,
     start_cycles: 4910, exposed_percent: 30, traffic_percent: 102, reread_percent: 180, uneven_percent: 1}
  - {types: [f64], layouts: [NN, TN], tile: 64x16x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 620, load_cycles: 465, unaligned_cycles: 235, latency_cycles: 540, tile_cycles: 390, wide_cycles: 480,
     start_cycles: 3700, exposed_percent: 22, traffic_percent: 105, reread_percent: 200, uneven_percent: 1}
  - {types: [f64], tile: 32x32x32, waves: 2x2, resident: 3,
     step_cycles: 450, load_cycles: 100, unaligned_cycles: 135, latency_cycles: 160, tile_cycles: 955, wide_cycles: 90,
     start_cycles: 4480, tail_percent: 69, exposed_percent: 13, traffic_percent: 113, reread_percent: 100,
     uneven_percent: 17}
  - {types: [f64], tile: 16x64x32, waves: 1x4, stages: 5, resident: 2,
     step_cycles: 620, load_cycles: 465, unaligned_cycles: 235, latency_cycles: 540, tile_cycles: 390, wide_cycles: 480,
     start_cycles: 3700, exposed_percent: 22, traffic_percent: 105, reread_percent: 200, uneven_percent: 1}
  - {types: [f64], layouts: [NN, TN], tile: 64x8x32, waves: 4x1, stages: 5, resident: 2,
     step_cycles: 525, load_cycles: 415, unaligned_cycles: 345, latency_cycles: 460, tile_cycles: 320, wide_cycles: 250,
     start_cycles: 3490, tail_percent: 16, exposed_percent: 23, traffic_percent: 106, reread_percent: 140,
     uneven_percent: 1}
  - {types: [f64], tile: 128x128x16, waves: 2x4, loader: copy, stages: 6,
     step_cycles: 2380, load_cycles: 345, unaligned_cycles: 1, tile_cycles: 4180, store_cycles: 2870,
     start_cycles: 10020, tail_percent: 20, exposed_percent: 1, traffic_percent: 128, reread_percent: 30}
  - {types: [f64], tile: 64x64x16, waves: 2x2, loader: copy, stages: 6, resident: 2,
     step_cycles: 680, load_cycles: 160, unaligned_cycles: 45, latency_cycles: 810, tile_cycles: 910,
     start_cycles: 5360, tail_percent: 19, exposed_percent: 17, traffic_percent: 114, reread_percent: 130,
     uneven_percent: 18}
  - {types: [f64], tile: 64x32x32, waves: 2x2, loader: copy, resident: 2,
     step_cycles: 765, load_cycles: 185, unaligned_cycles: 215, latency_cycles: 935, tile_cycles: 515, wide_cycles: 440,
     start_cycles: 4910, exposed_percent: 30, traffic_percent: 102, reread_percent: 180, uneven_percent: 1}
  - {types: [f64], tile: 32x32x32, waves: 2x2, loader: copy, resident: 3,
     step_cycles: 500, load_cycles: 110, unaligned_cycles: 150, latency_cycles: 180, tile_cycles: 1060,
     wide_cycles: 100, start_cycles: 4480, tail_percent: 69, exposed_percent: 13, traffic_percent: 113,
     reread_percent: 100, uneven_percent: 17}
  - {types: [f64], tile: 16x16x16, waves: 1x1, loader: direct, resident: 24,
     step_cycles: 141, load_cycles: 26, unaligned_cycles: 48, latency_cycles: 1570, tile_cycles: 380, wide_cycles: 2340,
     start_cycles: 4060, tail_percent: 72, exposed_percent: 20, traffic_percent: 111, reread_percent: 1,
     uneven_percent: 28}
  - {types: [f64], tile: 16x8x8, waves: 1x1, loader: direct, resident: 32,
     step_cycles: 1, latency_cycles: 1160, tile_cycles: 1, wide_cycles: 680, start_cycles: 3450, exposed_percent: 61,
     traffic_percent: 95, reread_percent: 10, uneven_percent: 8}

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
