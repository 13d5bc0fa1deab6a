# Any OpenCL device. Each row fits the 32 KiB of local memory that OpenCL 1.2 promises. See docs/opencl-gemm.md.
version: 1
targets: [opencl]
source: modelled
machine: {bytes_per_cycle: 400, launch_cycles: 10000}
kernels:
  - {types: [f16, f32], tile: 128x64x8, waves: 2x2}
  - {types: [f16, f32], tile: 32x32x16, waves: 1x2}
  - {types: [f16, f32], tile: 64x8x32, waves: 4x1}
  - {types: [f64, c32], tile: 64x64x8, waves: 2x2}
  - {types: [f64, c32], tile: 32x32x8, waves: 1x2}
  - {types: [f64, c32], tile: 64x8x16, waves: 2x1}
  - {types: [c64], tile: 32x32x8, waves: 2x2}
  - {types: [f16, f32, f64, c32, c64], tile: 16x16x8, waves: 1x2}
