version: 1
targets: [gfx942, gfx906, gfx1030, gfx1100]
source: modelled
machine: {bytes_per_cycle: 220, launch_cycles: 6000, sum_cycles: 100, exposed_percent: 12}
kernels:
  - {types: [f32], layouts: [NT], tile: 32x32x16, waves: 1x1, stages: 1, band_height: 4, step_cycles: 300}
  - {types: [f16, i8], layouts: [TN], tile: 64x32x32, waves: 2x1, only: [gfx942]}
