# Where rocblas-gemm-tune beat the cost model.
version: 1
targets: [sm_90a]
source: measured
exact:
  - {input: bf16, output: bf16, layout: TN, m: 1024, n: 1024, k: 128, batches: 64, lda: 128, ldb: 128, kernel: gemm_bf16_TN_128x128x64_w4x1_stages8_cluster2, splits: 1}
  - {input: bf16, output: bf16, layout: NT, m: 8192, n: 8192, k: 128, batches: 1, lda: 8192, ldb: 8192, kernel: gemm_bf16_NT_128x192x64_w4x1_stages6_cluster2, splits: 1}
  - {input: bf16, output: bf16, layout: TN, m: 64, n: 64, k: 500000, batches: 1, lda: 500000, ldb: 500000, kernel: gemm_bf16_TN_128x64x128_w4x1_stages6_cluster2, splits: 66}
  - {input: bf16, output: bf16, layout: TN, m: 4096, n: 32, k: 14336, batches: 1, lda: 14336, ldb: 14336, kernel: gemm_bf16_TN_64x32x128_w4x1_stages8, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 50257, n: 1024, k: 768, batches: 1, lda: 768, ldb: 768, kernel: gemm_f16_TN_256x128x64_w8x1_stages6_cluster2, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 1024, n: 1024, k: 128, batches: 64, lda: 128, ldb: 128, kernel: gemm_f16_TN_128x128x64_w4x1_stages8_cluster2, splits: 1}
  - {input: f16, output: f16, layout: NT, m: 8192, n: 8192, k: 128, batches: 1, lda: 8192, ldb: 8192, kernel: gemm_f16_NT_128x192x64_w4x1_stages6_cluster2, splits: 1}
  - {input: f16, output: f16, layout: TN, m: 64, n: 64, k: 500000, batches: 1, lda: 500000, ldb: 500000, kernel: gemm_f16_TN_128x64x128_w4x1_stages6_cluster2, splits: 66}
  - {input: f16, output: f16, layout: TN, m: 4096, n: 32, k: 14336, batches: 1, lda: 14336, ldb: 14336, kernel: gemm_f16_TN_64x32x128_w4x1_stages8, splits: 1}
