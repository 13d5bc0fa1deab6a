version: 1
targets: [gfx942]
source: measured
exact:
  - {input: f32, output: f32, layout: NT, m: 100, n: 100, k: 5000, batches: 1, lda: 100, ldb: 100,
     kernel: gemm_f32_NT_32x32x16_w1x1_stages1, splits: 3}
