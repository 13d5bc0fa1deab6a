# NVIDIA's other GPUs through OpenCL: the rows of plain OpenCL C that did best on an H100, with its cycle counts.
version: 1
targets: [opencl-nvidia]
source: modelled
machine: {bytes_per_cycle: 1500, launch_cycles: 8910, exposed_percent: 33, repeat_percent: 15}
kernels:
  - {types: [f16, f32], tile: 128x64x16, waves: 2x2, resident: 2,
     step_cycles: 1520, latency_cycles: 1790, tile_cycles: 3830, store_cycles: 1030, load_cycles: 27,
     unaligned_cycles: 105, wide_cycles: 3290, start_cycles: 8370, traffic_percent: 138, exposed_percent: 20,
     uneven_percent: 23}
  - {types: [f32], tile: 128x64x8, waves: 2x2, resident: 3,
     step_cycles: 715, latency_cycles: 1080, tile_cycles: 5150, store_cycles: 1310, load_cycles: 60,
     unaligned_cycles: 56, wide_cycles: 4070, start_cycles: 7050, traffic_percent: 110, exposed_percent: 31,
     uneven_percent: 8}
  - {types: [f16, f32], tile: 64x64x16, waves: 2x2, resident: 4,
     step_cycles: 750, latency_cycles: 1100, tile_cycles: 4440, store_cycles: 1480, load_cycles: 115,
     unaligned_cycles: 86, wide_cycles: 1030, start_cycles: 8060, traffic_percent: 140, exposed_percent: 29,
     uneven_percent: 23}
  - {types: [f32], tile: 64x32x16, waves: 2x2, resident: 7,
     step_cycles: 420, latency_cycles: 535, tile_cycles: 4290, store_cycles: 875, load_cycles: 35, unaligned_cycles: 51,
     wide_cycles: 445, start_cycles: 7720, traffic_percent: 125, exposed_percent: 23, uneven_percent: 72}
  - {types: [f16, f32], tile: 32x32x16, waves: 1x2, resident: 15,
     step_cycles: 190, latency_cycles: 1080, tile_cycles: 3780, store_cycles: 24, load_cycles: 43, unaligned_cycles: 54,
     wide_cycles: 120, start_cycles: 7340, traffic_percent: 53, exposed_percent: 100, uneven_percent: 100}
  - {types: [f16, f32], tile: 64x8x32, waves: 4x1, resident: 6,
     step_cycles: 475, latency_cycles: 1000, tile_cycles: 1770, store_cycles: 29, load_cycles: 28,
     unaligned_cycles: 115, wide_cycles: 15, start_cycles: 9130, traffic_percent: 98, exposed_percent: 30,
     uneven_percent: 28}
  - {types: [f32], tile: 8x64x32, waves: 1x4, resident: 6,
     step_cycles: 600, latency_cycles: 885, tile_cycles: 1760, store_cycles: 46, load_cycles: 41, unaligned_cycles: 135,
     wide_cycles: 48, start_cycles: 9170, traffic_percent: 106, exposed_percent: 23, uneven_percent: 12}
  - {types: [f16, f32], tile: 16x16x8, waves: 1x1, resident: 32,
     step_cycles: 61, latency_cycles: 955, tile_cycles: 2490, store_cycles: 10, load_cycles: 16, unaligned_cycles: 23,
     wide_cycles: 15, start_cycles: 8320, traffic_percent: 139, exposed_percent: 10, uneven_percent: 89}
  - {types: [f32], tile: 8x8x8, waves: 1x1, resident: 20,
     step_cycles: 13, latency_cycles: 780, tile_cycles: 1750, store_cycles: 15, load_cycles: 2, unaligned_cycles: 2,
     wide_cycles: 430, start_cycles: 9150, traffic_percent: 5, exposed_percent: 100, uneven_percent: 20}
  - {types: [f64], tile: 64x64x8, waves: 2x2, resident: 3,
     step_cycles: 745, latency_cycles: 1010, tile_cycles: 2330, store_cycles: 25, load_cycles: 77, unaligned_cycles: 57,
     wide_cycles: 1020, start_cycles: 9160, traffic_percent: 104, exposed_percent: 28, uneven_percent: 20}
  - {types: [f64], tile: 32x32x8, waves: 1x2, resident: 12,
     step_cycles: 230, latency_cycles: 815, tile_cycles: 2570, store_cycles: 19, load_cycles: 2, unaligned_cycles: 27,
     wide_cycles: 355, start_cycles: 9000, traffic_percent: 106, exposed_percent: 23, uneven_percent: 100}
  - {types: [f64], tile: 64x8x16, waves: 2x1, resident: 10,
     step_cycles: 350, latency_cycles: 1140, tile_cycles: 2630, store_cycles: 31, load_cycles: 45, unaligned_cycles: 84,
     wide_cycles: 19, start_cycles: 8570, traffic_percent: 79, exposed_percent: 63, uneven_percent: 3}
  - {types: [f64], tile: 16x16x8, waves: 1x2, resident: 17,
     step_cycles: 99, latency_cycles: 980, tile_cycles: 2130, store_cycles: 8, load_cycles: 18, unaligned_cycles: 22,
     wide_cycles: 14, start_cycles: 8290, traffic_percent: 109, exposed_percent: 30, uneven_percent: 98}
  - {types: [f64], tile: 8x8x8, waves: 1x1, resident: 32,
     step_cycles: 50, latency_cycles: 925, tile_cycles: 2510, store_cycles: 20, unaligned_cycles: 10, wide_cycles: 7,
     start_cycles: 8750, traffic_percent: 86, exposed_percent: 30, uneven_percent: 100}
  - {types: [c32], tile: 64x64x16, waves: 2x2}
  - {types: [c64], tile: 64x32x8, waves: 2x2}
  - {types: [c32, c64], tile: 32x32x8, waves: 2x2}
  - {types: [c32, c64], tile: 32x8x16, waves: 2x1}
  - {types: [c32, c64], tile: 8x8x8, waves: 1x1}
