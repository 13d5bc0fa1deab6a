# A layer of an inference server, whose count of tokens changes from call to call:
#   rocblas-bench --yaml changing-n.yaml --name_filter 4096 --shuffle --compare cublas
- { name: width-1024, function: gemm_ex, precision: bf16_r, transA: T, M: 1024, K: 1024, N: 1..512..1 }
- { name: width-4096, function: gemm_ex, precision: bf16_r, transA: T, M: 4096, K: 4096, N: 1..512..1 }
