# Forms of GEMM that the shapes files lack:
#   rocblas-bench --yaml other-gemms.yaml --compare cublas
- name: pointer-arrays
  function: gemm_batched_ex
  precision: [bf16_r, f64_r]
  size:
    - { M: 4096, N: 4096, K: 4096 }
    - { M: 1024, N: 1024, K: 1024, batch_count: 16, transA: T }
    - { M: 256, N: 256, K: 256, batch_count: 512 }
    - { M: 64, N: 64, K: 64, batch_count: 4096, transB: T }
- name: beta
  precision: [bf16_r, f64_r]
  beta: 1
  size:
    - { M: 4096, N: 4096, K: 4096 }
    - { M: 8192, N: 8192, K: 128, transB: T }
    - { M: 1024, N: 1024, K: 1024 }
    - { M: 512, N: 4096, K: 512 }
- { name: narrow, M: 4096, N: 4096, K: 4096, transA: T, call: [{ precision: s, math_mode: 1 }, { precision: f8_r }] }
