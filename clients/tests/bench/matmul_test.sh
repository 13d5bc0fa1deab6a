#!/usr/bin/env bash
# hipblaslt-bench's flags, its output, its YAML, and the replay of libhipblaslt's log.
source "$(dirname "$0")/../expect.sh"

bench() {
    "$bin/gfxsim" --arch "$target" -- "$bin/hipblaslt-bench" -m 20 -n 9 -k 40 -i 1 -j 0 "$@"
}

expect 0 '^\[0\]:transA,transB,grouped_gemm,batch_count,m,n,k,alpha,lda,stride_a,beta,.*,us,norm_error$' \
    bench --transA T --lda 50 --beta 2 -v --bias_vector --activation_type relu --rotating 0 --use_gpu_timer
also '^    T,N,0,1,20,9,40,1,50,1000,2,40,360,20,180,20,180,(f16_r,){4}f32_r,0,0,0,0,0,relu,1,f16_r,0,'
expect 0 '^hipBLASLt version: 100202$' bench --version

# Each part of a product is checked, and logged as a command that makes the same call again.
cat >products.yaml <<END
- {a_type: f8_r, b_type: bf8_r, d_type: bf16_r, transA: T, scaleA: Scalar, scaleB: Vector, bias_vector: true,
   activation_type: gelu}
- {precision: f8_fnuz_r, scaleD: true, scaleC: true, beta: -1.5, amaxD: true}
- {precision: f8_r, d_type: f32_r, M: 130, K: 130, N: 3, scaleA: 5, scaleB: 4, batch_count: 2}
- {a_type: f4_r, b_type: f6_r, scaleA: 3, scaleB: 3, transB: [N, T], K: 64}
- {a_type: bf6_r, scaleA: Block, transA: T, K: 64}
- {transA: T, swizzle_a: true, swizzle_b: true, scaleAlpha_vector: true, activation_type: swish}
- {activation_type: clamp, activation_arg1: -0.25, activation_arg2: 0.5, use_e: true, aux_type: f32_r, lde: 24}
- {activation_type: [gelu, relu], gradient: true, use_e: true, bias_vector: true, batch_count: 2}
- {gradient: true, bias_vector: true, bias_source: [a, b], bias_type: f32_r}
- {precision: f32_r, compute_input_typeA: f8_r, scaleA: 1, compute_type: c_f32_fast_bf16_r, activation_type: sigmoid}
- {precision: f32_r, compute_type: xf32_r}
- {compute_type: f16_r, alpha: 0.3}
- {precision: f64_r, beta: 1, bias_vector: true}
- {precision: i8_r, d_type: [i32_r, i8_r], bias_vector: true}
END
HIPBLASLT_LOG_MASK=32 HIPBLASLT_LOG_FILE=first.log expect 0 ',norm_error$' bench --yaml products.yaml -v
also '^\[0\]:' 18
HIPBLASLT_LOG_MASK=32 HIPBLASLT_LOG_FILE=second.log expect 0 '^\[0\]:' bench --yaml first.log
expect 0 '^18$' grep -c '^hipblaslt-bench ' second.log
expect 0 '^same$' bash -c 'uniq first.log | diff - second.log && echo same'
read -ra words <first.log
expect 0 ',f8_r,bf8_r,bf16_r,bf16_r,f32_r,1,2,0,0,0,gelu,1,' bench "${words[@]:1}" -v
expect 0 '^\[0\]:' bench -v --c_equal_d --beta 2 --use_e --scaleE --activation_type relu --batch_count 2
expect 0 '^\[0\]:' bench -v -n 0 --amaxD

# Algorithms. The library's log must show the kernel and the split-K that the bench says it has run.
expect 0 '^Winner' bench --requested_solution 3 --print_kernel_info -v
also '^Is supported 3 / Total solutions: 3$'
also '^    --Solution index: [0-9]+$' 4
index=$(awk '/Solution index/ && ++n == 2 { print $3 }' output)
name=$(awk '/kernel name/ && ++n == 2 { print $3 }' output)
HIPBLASLT_LOG_MASK=8 expect 0 "kernel=$name splitK=2$" \
    bench -k 1024 --algo_method index --solution_index "$index" --splitk 2 -v
also ',splitK,'
HIPBLASLT_LOG_MASK=8 expect 0 ',1,gemm_f16_' bench -k 600 --method back-to-back --requested_solution 2 --splits 0,3,999
sed -En 's/.*kernel=(\w+) splitK=([0-9]+)$/\1,\2/p' output | sort -u >logged
awk -F, '/^,f16/ { print $10 "," $11 }' output | sort -u >printed
expect 0 '^same$' bash -c 'diff logged printed && echo same'
expect 0 '^    --kernel name: +fused_gemm_any$' bench --algo_method all --print_kernel_info -k 8
expect 0 '^Is supported' bench --yaml - --algo_method all -i 0 <<<"hipblaslt-bench --algo_method index --solution_index 99999"
expect 1 'solution index does not serve' bench --algo_method index --solution_index 99999
expect 0 '^Skip solution: ' "$bin/gfxsim" --arch "$target" --estimate -- "$bin/hipblaslt-bench" -m 20 -n 9 -k 400 \
    --algo_method all --skip_slow_solution_ratio 1

# A file of AMD's form.
printf '%s\n' 'Half: &hpa_half_precision {a_type: f16_r, b_type: f16_r, d_type: f32_r, compute_type: c_f32_r}' \
    'Defaults: {bias_type: default, grouped_gemm: 0, workspace_size: 0, algo_method: 0, scaleA: none, gsu_vector: 0}' \
    >hipblaslt_common.yaml
printf '%s\n' 'include: hipblaslt_common.yaml' 'Tests:' '- function: {matmul: *hpa_half_precision}' \
    '  grouped_gemm: [0, 2]' >amd.yaml
expect 1 'amd.yaml:4: refusing matmul: grouped_gemm is not supported' bench --yaml amd.yaml
also ',f16_r,f16_r,f32_r,f32_r,' 1
rm hipblaslt_common.yaml
expect 1 'cannot open hipblaslt_common.yaml' bench --yaml amd.yaml

expect 0 'api_method has no effect' bench --api_method cpp
expect 1 'amaxScaleA is not supported' bench --amaxScaleA
expect 1 "initialization is 'special'" bench --initialization special
expect 1 'use_e needs the activation' bench --use_e
expect 1 'gradient needs' bench --gradient --activation_type swish
expect 1 'scaleABlockRowSize and ColSize must be 32 and 1' bench --scaleA 3 --scaleABlockRowSize 16
expect 1 'it has no algorithm' bench -r f64_r --compute_type f32_r
expect 1 'a_type is not a type that matmul can store' bench -r c
expect 1 'more than the limit' bench -m 2000000000 -k 2000000000
expect 1 'takes no --latency' bench --latency
expect 1 'that bias_vector is for -f matmul alone' bench -f gemm --bias_vector
expect 1 'that precision is for -f matmul alone' bench -f gemm -r f4_r
finish
