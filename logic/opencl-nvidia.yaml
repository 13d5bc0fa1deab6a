# NVIDIA's other GPUs through OpenCL: the rows of plain OpenCL C that did best on an H100, with its `machine`.
version: 1
targets: [opencl-nvidia]
source: modelled
machine: {bytes_per_cycle: 1700, launch_cycles: 9000}
kernels:
  - {types: [f16, f32], tile: 128x64x16, waves: 2x2, resident: 2}
  - {types: [f32], tile: 128x64x8, waves: 2x2, resident: 3}
  - {types: [f16, f32], tile: 64x64x16, waves: 2x2, resident: 4}
  - {types: [f32], tile: 64x32x16, waves: 2x2, resident: 7}
  - {types: [f16, f32], tile: 32x32x16, waves: 1x2, resident: 15}
  - {types: [f16, f32], tile: 64x8x32, waves: 4x1, resident: 6}
  - {types: [f32], tile: 8x64x32, waves: 1x4, resident: 6}
  - {types: [f16, f32], tile: 16x16x8, waves: 1x1, resident: 32}
  - {types: [f32], tile: 8x8x8, waves: 1x1, resident: 20}
  - {types: [f64], tile: 64x64x8, waves: 2x2, resident: 3}
  - {types: [f64], tile: 32x32x8, waves: 1x2, resident: 12}
  - {types: [f64], tile: 64x8x16, waves: 2x1, resident: 10}
  - {types: [f64], tile: 16x16x8, waves: 1x2, resident: 17}
  - {types: [f64], tile: 8x8x8, waves: 1x1, resident: 32}
  - {types: [c32], tile: 64x64x16, waves: 2x2}
  - {types: [c64], tile: 64x32x8, waves: 2x2}
  - {types: [c32, c64], tile: 32x32x8, waves: 2x2}
  - {types: [c32, c64], tile: 32x8x16, waves: 2x1}
  - {types: [c32, c64], tile: 8x8x8, waves: 1x1}
