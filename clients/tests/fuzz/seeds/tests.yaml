---
include: rocblas_common.yaml
Definitions:
  - &sizes [{scan: [8..24..16], M: *c_scan_value, N: 4}, {M: -1, N: 2}]
Defaults: {alpha: .NaN, iters: 1, gpu_arch: ''}
Tests:
- {function: gemv_strided_batched, precision: *single_double_precisions, matrix_size: *sizes, stride_scale: 1.5}
- function: {dot: *half_precision, asum_bad_arg: *double_precision}
  <<: *blas1_nan_common_args
...
