#!/usr/bin/env bash
# The bench's comparisons with cuBLAS, on mock_nvidia.c, whose times are known. Its file is the fourth argument.
source "$(dirname "$0")/../expect.sh"
mock=$4
ln -s "$mock" libcuda.so.1
ln -s "$mock" libcublas.so.13
ln -s "$mock" libhipblaslt.so.1

# A sanitizer's runtime would otherwise insist on being loaded first.
bench() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 CROCBLAS_RUNTIME=cuda LD_LIBRARY_PATH=$PWD LD_PRELOAD=$mock \
        "$bin/rocblas-bench" --compare cublas "$@"
}

printf '%s\n' transa,transb,m,n,k,batch T,N,9,7,11,1 N,T,5,6,7,3 N,N,1,4,5,1 >shapes.csv

# The foreign kernel takes 1 us, ours 19, cuBLAS's default 42, and the fastest of cuBLASLt's algorithms 24.
for beta in 0 1; do
    expect 0 '^,f32,T,N,9,7,11,1,0,,0,20.00,[^,]*,[^,]*,25.00,[^,]*,[^,]*,1.250,lt11$' \
        bench --shapes shapes.csv --time_ms 3 --beta $beta
    also '^,f32,N,T,5,6,7,3,.*,1.250,lt11$'
    also '^,f32,N,N,1,4,5,1,.*,2.150,default$'
done
also ',ratio,cublas_algorithm$'
also '^# strict method: .* 1.00 us$'
also '^# mock: (cuBLAS|crocBLAS) has 32 MiB$' 2
also '^# median of 3: 1.250 '
also '^# worst of 3: 1.250 .* on gemm_strided_batched_ex '
also '^# geometric mean of 3: 1.498 '

expect 0 '^# median of 3: 3.000 ' bench --shapes shapes.csv --time_ms 3 --method back-to-back
also ',14.00,.*,42.00,.*,default$' 3
also '^# mock: (cuBLAS|crocBLAS) has 512 MiB$' 2
expect 0 ',lt11$' bench --shapes shapes.csv --time_ms 0
MOCK_WRONG=11 expect 1 ',,,WRONG,,lt11$' bench --shapes shapes.csv --time_ms 3

expect 0 '^cuBLAS,[0-9.]+,[0-9.]+$' bench --latency -m 9 -n 7 -k 5
also '^crocBLAS,[0-9.]+,[0-9.]+$'
also '^bare launch,,[0-9.]+$'
also '^# mock: (cuBLAS|crocBLAS) has 32 MiB$' 2

# Only a shape that is new to its handle takes a millisecond. The second entry repeats shapes.
printf '%s\n' '- { transA: T, M: 20, K: 45, N: 1..12..1 }' '- { transA: T, M: 20, K: 45, N: 1..9..1 }' >loop.yaml
for beta in 0 1; do
    expect 0 '^# 12 shapes' bench --shuffle --yaml loop.yaml --beta $beta
    also '^(crocBLAS,loop|cuBLAS,loop|crocBLAS,repeated shape),[0-9]{1,3}\.' 3
    also '^crocBLAS,(loop on a new handle|new shape|new minus repeated)(,[0-9]{4,}\.[0-9]+){3}$' 3
done
MOCK_WRONG=0 expect 1 'cuBLAS is wrong on' bench --shuffle --yaml loop.yaml
MOCK_WRONG=-1 expect 1 'crocBLAS is wrong on' bench --shuffle --yaml loop.yaml

# hipBLASLt's products have cuBLASLt alone as their peer, which takes FP8 only as TN.
printf '%s\n' group,transa,transb,m,n,k a,T,N,130,3,300 b,N,T,5,6,70 c,T,N,2,2,2 >products.csv
products() {
    bench -f matmul --shapes products.csv --groups a,b --time_ms 0 "$@"
}
fp8=(--a_type f8_r --b_type f8_r --d_type bf16_r)
expect 0 '^b,bf16,N,T,5,6,70,1,0,,0,20.00,[^,]*,[^,]*,25.00,[^,]*,[^,]*,1.250,lt11$' \
    products -r bf16_r --bias_vector --activation_type gelu --groups b --time_ms 1
also '^# mock: (cuBLAS|crocBLAS) has 32 MiB$' 2
expect 0 '^b,f8,N,T,.*,,,,,refused$' products "${fp8[@]}" --scaleA 1 --scaleB 1 --fast_accum --method back-to-back
also "^cuBLAS is left out of matmul transA=N transB=T m=5 .*: the mock's refusal"
also '^# cuBLAS refused 1 of the problems'
also '^# mock: (cu|hip)BLASLt sums fast' 4
expect 0 '^# median of 2: ' products "${fp8[@]}" --layout TN --scaleA 5 --scaleB 4 --method back-to-back
expect 0 '^b,f8,T,N,.*,lt11$' products --groups b "${fp8[@]}" --layout TN --b_type bf8_r --d_type f32_r --scaleA 2 --scaleB 2 \
    --bias_vector --beta 2 --c_equal_d
expect 0 'left out of .*: it has no such epilogue' products -r s --groups b --activation_type clamp --activation_arg1 -inf
MOCK_WRONG=11 expect 1 ',,,WRONG,,lt11$' products -r s --groups b
MOCK_WRONG=-1 expect 1 '^b,.*,0,,0,,,WRONG,' products "${fp8[@]}" --groups b --layout TN
MOCK_AMD=1 expect 1 "libhipblaslt is not crocBLAS's" products

# The check allows for the bits that Hopper drops, and not for a kernel that drops more.
deep=(-f matmul -m 8 -n 4 -k 8192 --layout TN -r f8_r --d_type f32_r --time_ms 0 --method back-to-back)
for data in normal rand_int_zero_one; do
    expect 0 ',default$' bench "${deep[@]}" --initialization $data
    expect 0 ',default$' bench "${deep[@]}" --initialization $data --fast_accum
done
MOCK_BITS=6 expect 1 'the check failed on matmul' bench "${deep[@]}"
MOCK_BITS=6 expect 1 'the check failed on matmul' bench "${deep[@]}" --fast_accum
MOCK_FAST=1 expect 1 'the check failed on matmul' bench "${deep[@]}" -m 2 -n 1 -k 80000 --initialization rand_int_zero_one
finish
