# NVIDIA's sm_90 through OpenCL. At an H100's 1,980 MHz, `machine` is 3.35 TB/s and a launch of 4.5 us.
version: 1
targets: [opencl-nvidia-h100, opencl-nvidia-h200, opencl-nvidia-gh200]
source: measured
machine: {bytes_per_cycle: 1700, launch_cycles: 9000}
kernels:
  - {types: [f16, f32], tile: 128x128x16, waves: 2x4, multiplier: mma, resident: 1}
  - {types: [f16, f32], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 3}
  - {types: [f32], tile: 64x64x32, waves: 2x2, multiplier: mma, resident: 2}
  - {types: [f16, f32], tile: 64x32x32, waves: 2x2, multiplier: mma, resident: 3}
  - {types: [f32], tile: 32x64x32, waves: 2x2, multiplier: mma, resident: 4}
  - {types: [f32], tile: 64x32x16, waves: 2x1, multiplier: mma, resident: 6}
  - {types: [f16, f32], tile: 32x32x32, waves: 2x2, multiplier: mma, resident: 5}
  - {types: [f16, f32], tile: 64x16x32, waves: 4x1, multiplier: mma, resident: 5}
  - {types: [f16, f32], tile: 16x64x32, waves: 1x4, multiplier: mma, resident: 5}
  - {types: [f32], tile: 64x8x32, waves: 4x1, multiplier: mma, resident: 6}
  - {types: [f32], tile: 32x16x64, waves: 2x2, multiplier: mma, resident: 6}
  - {types: [f32], tile: 16x16x16, waves: 1x1, multiplier: mma, resident: 22}
  - {types: [f32], tile: 128x64x8, waves: 2x2, resident: 3}
  - {types: [f16, f32], tile: 32x32x16, waves: 1x2, resident: 15}
  - {types: [f16, f32], tile: 16x16x8, waves: 1x1, resident: 32}
  - {types: [f32], tile: 8x8x8, waves: 1x1, resident: 20}
  - {types: [f64], tile: 128x64x8, waves: 2x2, multiplier: mma, resident: 2}
  - {types: [f64], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 3}
  - {types: [f64], tile: 64x64x8, waves: 2x2, multiplier: mma, resident: 3}
  - {types: [f64], tile: 128x32x16, waves: 4x1, multiplier: mma, resident: 2}
  - {types: [f64], tile: 64x32x16, waves: 2x2, multiplier: mma, resident: 4}
  - {types: [f64], tile: 32x32x16, waves: 2x2, multiplier: mma, resident: 7}
  - {types: [f64], tile: 64x16x16, waves: 4x1, multiplier: mma, resident: 5}
  - {types: [f64], tile: 16x64x16, waves: 1x4, multiplier: mma, resident: 7}
  - {types: [f64], tile: 32x16x32, waves: 2x2, multiplier: mma, resident: 6}
  - {types: [f64], tile: 32x8x32, waves: 2x1, multiplier: mma, resident: 9}
  - {types: [f64], tile: 16x16x16, waves: 1x1, multiplier: mma, resident: 16}
  - {types: [f64], tile: 16x8x8, waves: 1x1, multiplier: mma, resident: 32}
  - {types: [f64], tile: 32x32x8, waves: 1x2, resident: 12}

  # The first row of each complex type has its step from 4,096 cubed. The rest are estimates.
  - {types: [c32], tile: 64x64x16, waves: 2x2, multiplier: mma, resident: 2}
  - {types: [c64], tile: 64x64x8, waves: 2x4, multiplier: mma, resident: 1}
  - {types: [c32], tile: 32x32x16, waves: 2x2, multiplier: mma}
  - {types: [c64], tile: 32x32x8, waves: 2x2, multiplier: mma}
  - {types: [c32, c64], tile: 32x8x16, waves: 2x1, multiplier: mma}
  - {types: [c32, c64], tile: 8x8x8, waves: 1x1}
