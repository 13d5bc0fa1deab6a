# Where rocblas-gemm-tune beat the selector. The last row of f16 is from a sweep of the bench.
version: 1
targets: [sm_90a]
source: measured
exact:
  - {input: bf16, output: bf16, layout: TN, m: 50257, n: 1024, k: 768, batches: 1, lda: 768, ldb: 768, kernel: gemm_bf16_TN_128x128x64_w4x1_stages8_cluster2, splits: 1}
  - {input: bf16, output: bf16, layout: TN, m: 1024, n: 1024, k: 128, batches: 64, lda: 128, ldb: 128, kernel: gemm_bf16_TN_128x128x64_w4x1_stages8_cluster2, splits: 1}
  - {input: bf16, output: bf16, layout: NT, m: 8192, n: 8192, k: 128, batches: 1, lda: 8192, ldb: 8192, kernel: gemm_bf16_NT_128x64x64_w8x1_stages8, splits: 1}
  - {input: bf16, output: bf16, layout: TN, m: 28672, n: 16, k: 4096, batches: 1, lda: 4096, ldb: 4096, kernel: gemm_bf16_TN_256x64x128_w4x1_stages6_cluster4, splits: 1}
  - {input: bf16, output: bf16, layout: TN, m: 4096, n: 1, k: 4096, batches: 1, lda: 4096, ldb: 4096, kernel: gemm_bf16_TN_64x32x128_w4x1_stages8, splits: 1}
  - {input: bf16, output: bf16, layout: TN, m: 512, n: 512, k: 65536, batches: 1, lda: 65536, ldb: 65536, kernel: gemm_bf16_TN_256x128x64_w8x1_stages6_cluster2, splits: 8}
  - {input: f16, output: f16, layout: TN, m: 50257, n: 1024, k: 768, batches: 1, lda: 768, ldb: 768, kernel: gemm_f16_TN_128x128x64_w4x1_stages8_cluster2, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 1024, n: 1024, k: 128, batches: 64, lda: 128, ldb: 128, kernel: gemm_f16_TN_256x64x64_w8x1_stages8_cluster2, splits: 1}
  - {input: f16, output: f16, layout: NT, m: 8192, n: 8192, k: 128, batches: 1, lda: 8192, ldb: 8192, kernel: gemm_f16_NT_128x128x64_w8x1_stages6, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 28672, n: 16, k: 4096, batches: 1, lda: 4096, ldb: 4096, kernel: gemm_f16_TN_256x64x128_w4x1_stages6_cluster4, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 4096, n: 1, k: 4096, batches: 1, lda: 4096, ldb: 4096, kernel: gemm_f16_TN_64x32x128_w4x1_stages8, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 512, n: 512, k: 65536, batches: 1, lda: 65536, ldb: 65536, kernel: gemm_f16_TN_256x128x64_w8x1_stages6_cluster2, splits: 8}
  - {input: f32, output: f32, layout: TN, m: 4096, n: 32, k: 14336, batches: 1, lda: 14336, ldb: 14336, kernel: gemm_f32_TN_32x32x32_w2x2_stages6_resident3, splits: 3}
  - {input: f32, output: f32, layout: NT, m: 64, n: 64, k: 64, batches: 4096, lda: 64, ldb: 64, kernel: gemm_f32_NT_96x64x32_w3x4_stages5, splits: 1}
  - {input: f64, output: f64, layout: TN, m: 64, n: 64, k: 500000, batches: 1, lda: 500000, ldb: 500000, kernel: gemm_f64_TN_128x64x32_w4x2, splits: 99}
  - {input: f64, output: f64, layout: TN, m: 4096, n: 32, k: 14336, batches: 1, lda: 14336, ldb: 14336, kernel: gemm_f64_TN_64x32x32_w2x2_copy_resident2, splits: 2}
  - {input: f64, output: f64, layout: NN, m: 1000000, n: 32, k: 32, batches: 1, lda: 1000000, ldb: 32, kernel: gemm_f64_NN_64x32x32_w2x2_copy_resident2, splits: 1}
  - {input: f64, output: f64, layout: NN, m: 35, n: 8457, k: 2560, batches: 1, lda: 35, ldb: 2560, kernel: gemm_f64_NN_64x48x32_w4x1_stages3_resident2, splits: 1}
  - {input: f64, output: f64, layout: NN, m: 27, n: 27, k: 27, batches: 20000, lda: 27, ldb: 27, kernel: gemm_f64_NN_64x32x32_w2x2_copy_resident2, splits: 1}
  - {input: f64, output: f64, layout: NN, m: 512, n: 512, k: 512, batches: 1, lda: 512, ldb: 512, kernel: gemm_f64_NN_64x16x32_w4x1_stages5_resident2, splits: 1}
