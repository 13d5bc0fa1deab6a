Tests:
- &first { rocblas_function: "rocblas_gemm_strided_batched_ex", atomics_mode: atomics_allowed, a_type: "f16_r",
  compute_type: "f32_r", transA: 'T', M: 64, N: 64, K: 8, alpha: 1, lda: 8, stride_a: 512, batch_count: 3, call_count: 2 }
- { <<: *first, beta: -0.5, ldc: 100, solution_index: 1, flags: 4 }
- { function: [gbmv, tpsv_batched, dot_ex], incx: -2, incy: 0, KL: 1, KU: 2, diag: U, api: 1 }
