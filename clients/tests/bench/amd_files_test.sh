#!/usr/bin/env bash
# Files and command lines in the forms that AMD's clients take.
source "$(dirname "$0")/../expect.sh"

bench() {
    "$bin/gfxsim" --arch "$target,$target" -- "$bin/rocblas-bench" "$@"
}

# calls TEXT [OPTION]...: the calls that a file makes, one a line.
calls() {
    printf '%b' "$1" >input.yaml
    "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-info" --explain --yaml input.yaml "${@:2}" 2>&1 |
        grep -E '^(crocblas-info: |Passing|[a-z0-9_]+ [a-zA-Z_]+=)'
    return "${PIPESTATUS[0]}"
}

# Defaults, and no key dropped in silence.
expect 0 '^dgemm transA=T transB=N m=3 ' calls 'Defaults: {precision: f64_r, transA: T}\nTests: [{function: gemm, M: 3}]'
expect 0 '^dgemm transA=N ' calls 'Tests: [{function: gemm, transA: N}]\ndefaults: {precision: double, transA: [T, C]}'
also '^dgemm' 1
expect 0 '^sgemm .* m=3 n=5 ' calls 'Defaults: {N: [4, 5]}\nTests: [{function: gemm, M: 3}]\n---\nTests: [{function: dot}]'
also '^sdot n=128 ' 1
expect 1 "input.yaml:1: 'precision' cannot stand beside 'Tests'" calls 'precision: f64_r\nTests: [{function: gemm}]'
expect 1 "'Default' cannot stand beside" calls 'Default: {M: 1}\nTests: [{function: gemm}]'
expect 1 "input.yaml:1: there is no setting 'MM'" calls 'Defaults: {MM: 1}\nTests: [{function: gemm}]'
expect 1 'c_type is f32_r, which hgemm does not take' calls '- {function: gemm, precision: f16_r, c_type: f32_r}'
expect 0 '^sgemv_batched .* batch_count=3' calls '- {rocblas_function: rocblas_sgemv_batched, batch: 3, --transposeA: T}'
also ' trans.?=T ' 1
expect 0 'input.yaml:1: graph_test has no effect' calls '- {function: dot, N: [1, 2], graph_test: true, threads: 0}'
also 'no effect' 1

# As a failing test prints its case.
expect 0 '^N,20,30,14,4,0.5,50,' bench --yaml - <<<'{ function: "gbmv", name: "gbmv", category: "quick",
    known_bug_platforms: "", alpha: 0.5, M: 20, N: 30, K: -1, KL: 14, KU: 4, lda: 50, batch_count: 2, initialization: rand_int,
    composite_compute_type: invalid, gpu_arch: "", api: 2, flush_batch_count: 1, transA: "N", side: "*" }'
also 'rocblas-bench:' 0

# The common anchors, ranges and scans. A group's settings replace the entry's, and groups change slowest.
mkdir sizes
printf 'include: more.yaml\rDefinitions:\r  - &sizes [{scan: [8..24..16], M: *c_scan_value, N: *two}]' >sizes/all.yaml
printf '\xef\xbb\xbfDefinitions: [&two 1, &two 2]' >sizes/more.yaml
file='---\r\ninclude: ../nowhere/rocblas_common.yaml\r\ninclude: "sizes/all.yaml" # mine\r\nTests:\r\n- function: gemv\r
  transA: [N, T]\r\n  precision: *single_double_precisions_complex\r\n  matrix_size: *sizes\r\n  M: [5, 6]\r\n...\r\n'
expect 0 '^cN8,cT8,cN24,cT24,zN8,zT8,zN24,zT24$' \
    paste -sd, <(calls "$file" | sed -E 's/(.)gemv trans.?=(.) m=([0-9]+) n=2 .* lda=\3 .*/\1\2\3/')
expect 1 "input.yaml:9: there is no setting 'MM'" calls "${file/M: [/MM: [}"
expect 0 '^gemm_ex .*a_type=bf16.*d_type=f32' calls '- {function: gemm_ex, <<: *hpa_bf16_in_single_out_precision}'
expect 0 '^zdotu ' calls '- {function: {dot: *double_precision_complex_real, asum: *single_precision}}'
also '^(ddot|sasum) ' 2
expect 0 '^strmm .* out of place' calls '- {function: trmm_outofplace, alpha: .NaN}'
expect 0 'input.yaml:1: the range 9..1 is empty' calls '- {function: dot, N: [9..1, 1..3]}'
also '^sdot' 3
expect 1 "no anchor 'quad_precision'" calls '- {function: dot, precision: *quad_precision}'

# Where the common file is, it counts. Its defaults yield to the command line.
cat >rocblas_common.yaml <<'END'
Datatypes: [{ half: f16_r }]
Mine: &single_precision { a_type: f64_r }
Arguments: [{ M: c_int64 }]
Defaults: { M: 7, K: 9, incx: 0, transA: '*', compute_type: -1, unit_check: 1, pad: 4096, scan: [[-999]] }
END
file='include: rocblas_common.yaml\nTests: [{function: [gemm, gemv], precision: *single_precision}]'
expect 0 '^dgemm transA=N transB=N m=7 n=128 k=5 ' calls "$file" -k 5
also '^dgemv .* incx=1 ' 1
also crocblas-info 0
expect 0 'passing over dot_bad_arg' calls 'include: rocblas_common.yaml\nTests: [{function: [dot_bad_arg, dot], N: [-1, 1]}]'
also '^sdot n=1 ' 1
expect 1 "refusing dot: api is 'INTERNAL'" calls 'include: rocblas_common.yaml\nTests: [{function: dot, api: [INTERNAL, C_64]}]'
also '^sdot_64 ' 1

# Limits, which aliases and includes cannot multiply.
expect 1 'input.yaml:2: cannot open absent.yaml' calls '\ninclude: absent.yaml'
expect 1 'may not include itself' calls 'include: input.yaml'
expect 1 'an include must start its line' calls '- {include: more.yaml}'
: >level0.yaml
for level in 1 2 3 4; do
    printf "include: level$((level - 1)).yaml\n%.0s" {1..9} >level$level.yaml
done
expect 1 'at most 1024 includes' calls 'include: level4.yaml'
head -c 20000000 /dev/zero | tr '\0' '#' >level0.yaml
expect 1 'larger than the limit of 32 MiB' calls 'include: level1.yaml'
yes -- '- 1' | head -c 30000000 >long.yaml
expect 1 'long.yaml:100001: a list or a mapping may have at most 100000 items' bench --yaml long.yaml
expect 1 'at most 100000 problems' calls '- {function: dot, N: 1..1000000000000}' --api 1
file='Definitions:\n- &a0 {M: 1}\n'
for level in {1..12}; do
    file+="- &a$level {<<: [$(printf "*a$((level - 1)), %.0s" {1..6})]}\n"
done
expect 1 'may come to at most' calls "${file}Tests: [*a12]"

# Flags.
small=(-f gemm -m 8 -n 8 -k 8 -i 1 -j 0)
expect 0 '^N,N,8,8,8,.*,0,0$' bench "${small[@]}" --workspace_size 0 --initialization random_int --fortran -v 1
for flags in --HMM '--HMM 1' '--HMM=true --any_stride' '--api 3 --batch 1' '--initialization zero' '--c_noalias_d'; do
    expect 0 '^N,N,8,8,8,' bench $flags "${small[@]}" -t 1
done
expect 0 '^gemm,f32_r,' bench -z "${small[@]}"
expect 0 '^Device ID 1 ' bench "${small[@]}" --parallel_devices 2 -v 1
also '^N,N,8,8,8,' 2
expect 1 'parallel_devices is 3, but the runtime has 2' bench "${small[@]}" --parallel_devices 3
expect 1 '--data is not supported' bench --data tests.bin
expect 1 "--initialization is 'denorm', but" bench "${small[@]}" --initialization denorm
expect 1 "'--hmm' is no option" bench --hmm
finish
