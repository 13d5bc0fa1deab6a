# The calls outside the GEMM shapes files that the project compares with cuBLAS:
#   rocblas-bench --yaml blas-calls.yaml --compare cublas
- name: level1
  function: [axpy, dot, nrm2, iamax]
  precision: [s, d]
  N: 134217728
  alpha: 2
- name: level2
  function: gemv
  precision: [s, d]
  transA: [N, T]
  size: { M: 16384, N: 16384 }
- { name: level2, function: symv, precision: d, uplo: [L, U], N: 16384 }
- { name: level2, function: [trmv, trsv], precision: d, uplo: [L, U], transA: [N, T], N: 16384 }
- name: level3
  size: &squares [{ M: 4096, N: 4096, K: 4096 }, { M: 8192, N: 8192, K: 8192 }]
  precision: d
  uplo: L
  call:
    - { function: syrk, transA: [N, T] }
    - { function: symm }
    - { function: trmm, outofplace: 1 }
    - { function: trsm, side: [L, R] }
- name: gemm
  size: *squares
  call:
    - { function: gemm, precision: [c, z] }
    - { function: gemm_ex, precision: i8_r, transA: T }
