# CDNA 3. The bandwidth is that of an MI300X.
version: 1
targets: [gfx942]
source: modelled
machine: {bytes_per_cycle: 2500, launch_cycles: 9000}
kernels:
  - {types: [f16, bf16], tile: 256x256x32, waves: 2x2, lanes: 32, layouts: [NN, NT, TT]}
  - {types: [f16, bf16], tile: 256x256x64, waves: 2x2, stages: 1, lanes: 32, layouts: [TN]}
  - {types: [f16, bf16], tile: 256x224x64, waves: 2x2, stages: 1, layouts: [NN, NT]}
  - {types: [f16, bf16], tile: 256x224x64, waves: 4x1, stages: 1, lanes: 32, layouts: [TN]}
  - {types: [f16, bf16], tile: 224x256x64, waves: 1x4, stages: 1, lanes: 32, layouts: [TT]}
  - {types: [f16, bf16], tile: 256x128x32, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2}
  - {types: [f16, bf16], tile: 128x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x64x64, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 32x32x128, waves: 2x2, stages: 1}
  - {types: [f16, bf16], tile: 64x16x128, waves: 4x1, stages: 1}
  - {types: [f16, bf16], tile: 16x64x128, waves: 1x4, stages: 1}
  - {types: [f16, bf16], tile: 32x32x32, waves: 1x1, stages: 1}
  - {types: [f16, bf16], tile: 16x16x32, waves: 1x1, stages: 1}

  - {types: [f32], tile: 128x128x16, waves: 2x2}
  - {types: [f32], tile: 128x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x64x32, waves: 2x2, stages: 1}
  - {types: [f32], tile: 32x32x64, waves: 2x2, stages: 1}
  - {types: [f32], tile: 64x16x64, waves: 4x1, stages: 1}
  - {types: [f32], tile: 16x64x64, waves: 1x4, stages: 1}
  - {types: [f32], tile: 32x32x16, waves: 1x1, stages: 1}
  - {types: [f32], tile: 16x16x16, waves: 1x1, stages: 1}

  - {types: [xf32], tile: 256x256x16, waves: 2x2, lanes: 32}
  - {types: [xf32], tile: 128x128x16, waves: 2x2}
  - {types: [xf32], tile: 64x64x32, waves: 2x2, stages: 1}
  - {types: [xf32], tile: 64x16x64, waves: 4x1, stages: 1}
  - {types: [xf32], tile: 32x32x16, waves: 1x1, stages: 1}

  - {types: [f64], tile: 128x128x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 128x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 64x64x16, waves: 2x2, stages: 1}
  - {types: [f64], tile: 32x32x32, waves: 2x2, stages: 1}
  - {types: [f64], tile: 64x16x32, waves: 4x1, stages: 1}
  - {types: [f64], tile: 16x64x32, waves: 1x4, stages: 1}
  - {types: [f64], tile: 32x32x8, waves: 1x1, stages: 1}
  - {types: [f64], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c32], tile: 128x64x8, waves: 2x2}
  - {types: [c32], tile: 64x32x16, waves: 2x2, stages: 1}
  - {types: [c32], tile: 64x16x32, waves: 4x1, stages: 1}
  - {types: [c32], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [c64], tile: 64x64x8, waves: 2x2}
  - {types: [c64], tile: 32x32x16, waves: 2x2, stages: 1}
  - {types: [c64], tile: 64x16x16, waves: 4x1, stages: 1}
  - {types: [c64], tile: 16x16x8, waves: 1x1, stages: 1}

  - {types: [i8, f8fnuz, bf8fnuz], tile: 256x256x64, waves: 2x2, lanes: 32}
  - {types: [i8, f8fnuz, bf8fnuz], tile: 128x128x128, waves: 2x2, stages: 1}
  - {types: [i8, f8fnuz, bf8fnuz], tile: 64x64x128, waves: 2x2, stages: 1}
  - {types: [i8, f8fnuz, bf8fnuz], tile: 64x32x256, waves: 4x1, stages: 1}
  - {types: [i8, f8fnuz, bf8fnuz], tile: 32x32x64, waves: 1x1, stages: 1}

  - {types: [f16, bf16], layouts: [NN, TN], tile: 256x256x32, waves: 2x2, lanes: 32, work: groups}
  - {types: [f16, bf16], tile: 128x128x32, waves: 2x2, work: groups}
  - {types: [f16, bf16], layouts: [NN, TN], tile: 64x32x128, waves: 4x1, stages: 1, work: groups}
  - {types: [f8fnuz], layouts: [TN], tile: 256x256x64, waves: 2x2, lanes: 32, work: groups}
  - {types: [f8fnuz], tile: 128x128x128, waves: 2x2, stages: 1, work: groups}
  - {types: [f8fnuz], layouts: [NN, TN], tile: 64x32x256, waves: 4x1, stages: 1, work: groups}
