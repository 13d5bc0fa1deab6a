# NVIDIA's sm_90 through OpenCL. docs/opencl-gemm.md says how the cycle counts were measured.
version: 1
targets: [opencl-nvidia-h100, opencl-nvidia-h200, opencl-nvidia-gh200]
source: measured
machine: {bytes_per_cycle: 1500, launch_cycles: 8910, exposed_percent: 33, repeat_percent: 15}
kernels:
  - {types: [f16, f32], tile: 128x128x16, waves: 2x4, multiplier: mma, resident: 1,
     step_cycles: 2160, latency_cycles: 2180, tile_cycles: 7160, store_cycles: 1990, load_cycles: 870,
     unaligned_cycles: 240, wide_cycles: 5200, start_cycles: 5840, traffic_percent: 146, exposed_percent: 26,
     uneven_percent: 20}
  - {types: [f16, f32], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 3,
     step_cycles: 510, latency_cycles: 980, tile_cycles: 4410, store_cycles: 1440, load_cycles: 37,
     unaligned_cycles: 51, wide_cycles: 360, start_cycles: 8000, traffic_percent: 109, exposed_percent: 51,
     uneven_percent: 38}
  - {types: [f32], tile: 64x64x32, waves: 2x2, multiplier: mma, resident: 2,
     step_cycles: 1130, latency_cycles: 1040, tile_cycles: 4670, store_cycles: 1150, load_cycles: 105,
     unaligned_cycles: 125, wide_cycles: 585, start_cycles: 8150, traffic_percent: 89, exposed_percent: 39,
     uneven_percent: 39}
  - {types: [f16, f32], tile: 64x32x32, waves: 2x2, multiplier: mma, resident: 3,
     step_cycles: 565, latency_cycles: 1110, tile_cycles: 3160, store_cycles: 400, load_cycles: 7,
     unaligned_cycles: 100, wide_cycles: 67, start_cycles: 8420, traffic_percent: 74, exposed_percent: 57,
     uneven_percent: 45}
  - {types: [f32], tile: 32x64x32, waves: 2x2, multiplier: mma, resident: 4,
     step_cycles: 510, latency_cycles: 1100, tile_cycles: 2950, store_cycles: 17, load_cycles: 7, unaligned_cycles: 54,
     wide_cycles: 500, start_cycles: 8390, traffic_percent: 59, exposed_percent: 82, uneven_percent: 57}
  - {types: [f32], tile: 64x32x16, waves: 2x1, multiplier: mma, resident: 6,
     step_cycles: 230, latency_cycles: 1150, tile_cycles: 2920, store_cycles: 31, load_cycles: 11, unaligned_cycles: 43,
     wide_cycles: 105, start_cycles: 8270, traffic_percent: 76, exposed_percent: 96, uneven_percent: 100}
  - {types: [f16, f32], tile: 32x32x32, waves: 2x2, multiplier: mma, resident: 5,
     step_cycles: 325, latency_cycles: 665, tile_cycles: 2430, store_cycles: 14, load_cycles: 24, unaligned_cycles: 57,
     wide_cycles: 19, start_cycles: 9000, traffic_percent: 101, exposed_percent: 32, uneven_percent: 100}
  - {types: [f16, f32], tile: 64x16x32, waves: 4x1, multiplier: mma, resident: 5,
     step_cycles: 335, latency_cycles: 975, tile_cycles: 2700, store_cycles: 10, load_cycles: 3, unaligned_cycles: 135,
     wide_cycles: 15, start_cycles: 8380, traffic_percent: 83, exposed_percent: 61, uneven_percent: 13}
  - {types: [f16, f32], tile: 16x64x32, waves: 1x4, multiplier: mma, resident: 5,
     step_cycles: 295, latency_cycles: 970, tile_cycles: 2820, store_cycles: 10, load_cycles: 19, unaligned_cycles: 160,
     wide_cycles: 26, start_cycles: 8170, traffic_percent: 72, exposed_percent: 82, uneven_percent: 30}
  - {types: [f32], tile: 64x8x32, waves: 4x1, multiplier: mma, resident: 6,
     step_cycles: 330, latency_cycles: 885, tile_cycles: 2490, store_cycles: 24, load_cycles: 2, unaligned_cycles: 140,
     wide_cycles: 18, start_cycles: 8640, traffic_percent: 96, exposed_percent: 37, uneven_percent: 18}
  - {types: [f32], tile: 32x16x64, waves: 2x2, multiplier: mma, resident: 6,
     step_cycles: 535, latency_cycles: 950, tile_cycles: 2920, store_cycles: 19, load_cycles: 12, unaligned_cycles: 155,
     wide_cycles: 91, start_cycles: 8320, traffic_percent: 42, exposed_percent: 100, uneven_percent: 41}
  - {types: [f32], tile: 16x16x16, waves: 1x1, multiplier: mma, resident: 22,
     step_cycles: 64, latency_cycles: 1020, tile_cycles: 1910, store_cycles: 11, load_cycles: 4, unaligned_cycles: 44,
     wide_cycles: 8, start_cycles: 8450, traffic_percent: 89, exposed_percent: 56, uneven_percent: 100}
  - {types: [f32], tile: 128x64x8, waves: 2x2, resident: 3,
     step_cycles: 715, latency_cycles: 1080, tile_cycles: 5150, store_cycles: 1310, load_cycles: 60,
     unaligned_cycles: 56, wide_cycles: 4070, start_cycles: 7050, traffic_percent: 110, exposed_percent: 31,
     uneven_percent: 8}
  - {types: [f16, f32], tile: 32x32x16, waves: 1x2, resident: 15,
     step_cycles: 190, latency_cycles: 1080, tile_cycles: 3780, store_cycles: 24, load_cycles: 43, unaligned_cycles: 54,
     wide_cycles: 120, start_cycles: 7340, traffic_percent: 53, exposed_percent: 100, uneven_percent: 100}
  - {types: [f16, f32], tile: 16x16x8, waves: 1x1, resident: 32,
     step_cycles: 61, latency_cycles: 955, tile_cycles: 2490, store_cycles: 10, load_cycles: 16, unaligned_cycles: 23,
     wide_cycles: 15, start_cycles: 8320, traffic_percent: 139, exposed_percent: 10, uneven_percent: 89}
  - {types: [f32], tile: 8x8x8, waves: 1x1, resident: 20,
     step_cycles: 13, latency_cycles: 780, tile_cycles: 1750, store_cycles: 15, load_cycles: 2, unaligned_cycles: 2,
     wide_cycles: 430, start_cycles: 9150, traffic_percent: 5, exposed_percent: 100, uneven_percent: 20}
  - {types: [f64], tile: 128x64x8, waves: 2x2, multiplier: mma, resident: 2,
     step_cycles: 585, latency_cycles: 1070, tile_cycles: 3650, store_cycles: 125, load_cycles: 8, unaligned_cycles: 76,
     wide_cycles: 2610, start_cycles: 7830, traffic_percent: 98, exposed_percent: 71, uneven_percent: 20}
  - {types: [f64], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 3,
     step_cycles: 580, latency_cycles: 1030, tile_cycles: 4840, store_cycles: 64, load_cycles: 78, unaligned_cycles: 99,
     wide_cycles: 1020, start_cycles: 7000, traffic_percent: 92, exposed_percent: 62}
  - {types: [f64], tile: 64x64x8, waves: 2x2, multiplier: mma, resident: 3,
     step_cycles: 300, latency_cycles: 935, tile_cycles: 2450, store_cycles: 23, load_cycles: 79, unaligned_cycles: 94,
     wide_cycles: 1320, start_cycles: 8160, traffic_percent: 92, exposed_percent: 85, uneven_percent: 20}
  - {types: [f64], tile: 128x32x16, waves: 4x1, multiplier: mma, resident: 2,
     step_cycles: 590, latency_cycles: 980, tile_cycles: 3110, store_cycles: 425, load_cycles: 13, unaligned_cycles: 98,
     wide_cycles: 430, start_cycles: 8860, traffic_percent: 78, exposed_percent: 77, uneven_percent: 20}
  - {types: [f64], tile: 64x32x16, waves: 2x2, multiplier: mma, resident: 4,
     step_cycles: 335, latency_cycles: 925, tile_cycles: 3170, store_cycles: 100, load_cycles: 66,
     unaligned_cycles: 120, wide_cycles: 510, start_cycles: 8260, traffic_percent: 71, exposed_percent: 79}
  - {types: [f64], tile: 32x32x16, waves: 2x2, multiplier: mma, resident: 7,
     step_cycles: 245, latency_cycles: 870, tile_cycles: 3060, store_cycles: 22, load_cycles: 87, unaligned_cycles: 79,
     wide_cycles: 26, start_cycles: 8250, traffic_percent: 79, exposed_percent: 61, uneven_percent: 2}
  - {types: [f64], tile: 64x16x16, waves: 4x1, multiplier: mma, resident: 5,
     step_cycles: 280, latency_cycles: 910, tile_cycles: 2480, store_cycles: 20, load_cycles: 41, unaligned_cycles: 75,
     wide_cycles: 36, start_cycles: 8580, traffic_percent: 83, exposed_percent: 57, uneven_percent: 2}
  - {types: [f64], tile: 16x64x16, waves: 1x4, multiplier: mma, resident: 7,
     step_cycles: 305, latency_cycles: 925, tile_cycles: 3070, store_cycles: 14, load_cycles: 81, unaligned_cycles: 105,
     wide_cycles: 32, start_cycles: 8110, traffic_percent: 98, exposed_percent: 44}
  - {types: [f64], tile: 32x16x32, waves: 2x2, multiplier: mma, resident: 6,
     step_cycles: 425, latency_cycles: 850, tile_cycles: 2690, store_cycles: 28, load_cycles: 19, unaligned_cycles: 52,
     wide_cycles: 15, start_cycles: 8580, traffic_percent: 46, exposed_percent: 100, uneven_percent: 20}
  - {types: [f64], tile: 32x8x32, waves: 2x1, multiplier: mma, resident: 9,
     step_cycles: 325, latency_cycles: 915, tile_cycles: 2560, store_cycles: 26, load_cycles: 22, unaligned_cycles: 50,
     wide_cycles: 24, start_cycles: 8860, traffic_percent: 67, exposed_percent: 89, uneven_percent: 8}
  - {types: [f64], tile: 16x16x16, waves: 1x1, multiplier: mma, resident: 16,
     step_cycles: 95, latency_cycles: 910, tile_cycles: 1930, store_cycles: 13, load_cycles: 5, unaligned_cycles: 39,
     wide_cycles: 12, start_cycles: 9060, traffic_percent: 74, exposed_percent: 74, uneven_percent: 6}
  - {types: [f64], tile: 16x8x8, waves: 1x1, multiplier: mma, resident: 32,
     step_cycles: 43, latency_cycles: 950, tile_cycles: 2130, store_cycles: 10, unaligned_cycles: 14, wide_cycles: 9,
     start_cycles: 8590, traffic_percent: 89, exposed_percent: 44, uneven_percent: 100}
  - {types: [f64], tile: 32x32x8, waves: 1x2, resident: 12,
     step_cycles: 230, latency_cycles: 815, tile_cycles: 2570, store_cycles: 19, load_cycles: 2, unaligned_cycles: 27,
     wide_cycles: 355, start_cycles: 9000, traffic_percent: 106, exposed_percent: 23, uneven_percent: 100}

  # The first row of each complex type has its step from 4,096 cubed. The rest are estimates.
  - {types: [c32], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 2, step_cycles: 2380}
  - {types: [c64], tile: 64x64x8, waves: 2x4, multiplier: mma, resident: 1, step_cycles: 1770}
  - {types: [c32], tile: 32x32x16, waves: 2x2, multiplier: mma}
  - {types: [c64], tile: 32x32x8, waves: 2x2, multiplier: mma, step_cycles: 520}
  - {types: [c32, c64], tile: 32x8x16, waves: 2x1, multiplier: mma}
  - {types: [c32, c64], tile: 8x8x8, waves: 1x1}
