version: 1
targets: [opencl]
source: modelled
machine: {bytes_per_cycle: 400, launch_cycles: 10000}
kernels:
  - {types: [f32], layouts: [NN], tile: 64x32x16, waves: 2x2, resident: 4}
  - {types: [f16, c64], layouts: [TT], tile: 16x8x8, waves: 1x1, multiplier: mma}
