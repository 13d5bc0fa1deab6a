#!/usr/bin/env bash
# rocblas-bench, as its users run it.
shapes=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../bench/gemm-shapes.csv")
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

bench() {
    "$bin/gfxsim" --arch "$target" -- "$bin/rocblas-bench" "$@"
}

# AMD's flags and lines.
small=(-m 20 -n 10 -k 30 -i 1 -j 0)
expect 0 '^N,T,20,10,30,2,128,0.5,128,128, 0, 1, ' bench -f gemm -r s "${small[@]}" --transposeB t --alpha 2 --beta .5 -v 1
also '^transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,cold_iters,hot_iters,rocblas-Gflops,us,CPU-Gflops,CPU-us,norm_error_1,norm_error_2$'
also ',[0-9.]+e-0[78],[0-9.]+e-0[78]$'
expect 0 'INFO: lda < min_lda, set lda = 20$' bench -f gemm -r z "${small[@]}" --lda 3 --alphai 2 -t 1
also '^N,N,20,10,30,\(1: 2\),20,'
expect 0 '^gemm_strided_batched_ex,bf16_r,bf16_r,f32_r,f32_r,f32_r,N,N,20,10,30,1,128,77,0,.*,3, 0, 1, ' \
    bench -f gemm_strided_batched_ex "${small[@]}" --a_type bf16_r --b_type bf16_r --c_type f32_r --d_type f32_r \
    --compute_type f32_r --batch_count 3 --stride_a 77 --outofplace --log_function_name --log_datatype -v 1
expect 0 '^L,N,N,10,30,.*,2, 0, 1, ' bench -f gemmt_batched -r d "${small[@]}" --uplo L --batch_count 2 --api 1 -v 1
expect 0 '^U,N,N,7,' bench -f trsv -m 7 -v 1
expect 1 'failed on gemm_ex .*rocblas_status_invalid_value' bench -f gemm_ex "${small[@]}" --algo 1 --solution_index 99999
expect 0 '^  gemm_batched_ex3$' bench --help
expect 0 '^rocBLAS version: [0-9]' bench --version

expect 1 "there is no routine 'gemx'" bench -f gemx
expect 1 "--sizem is '-1', but must be a whole number" bench -f gemm -m -1
expect 1 "--transposeA is 'X', but must be one of N.T.C" bench -f gemm --transposeA X
expect 1 'gemm has no precision bf16_r' bench -f gemm -r bf16_r
expect 1 'needs --api 1' bench -f gemm -m 3000000000
expect 1 'limit of 2\^48' bench -f gemm --api 1 -m 4000000000000000000 -k 4000000000000000000
expect 1 'needs an NVIDIA GPU' bench --compare cublas

# Tables.
expect 0 '^,f16,T,N,40,24,600,1,0,gemm_f16_' bench -r h --transposeA T -m 40 -n 24 -k 600 --kernels all --splits 1,2
also '^group,type,transa,transb,m,n,k,batch,pinned,kernel,splits,us,tflops,error$'
also ',1,gemm_f16_TN_[^,]*,2,[0-9.]+,[0-9.e+-]+,[0-9.]+e-04$'
also ',1,gemm_f16_(NN|NT|TT)_' 0
expect 0 'e-0[78]$' bench -m 30 -n 20 -k 10 --beta 1 --batch_count 2 --splits 1 --time_ms 1 --flush_batch_count 3
expect 1 "no kernel's name contains 'nothing'" bench --kernels nothing
expect 0 '^# geometric mean of 30: ' "$bin/gfxsim" --arch "$target" --estimate -- "$bin/rocblas-bench" --shapes "$shapes" -r h
also '^square,f16,N,T,8192,8192,8192,1,0,gemm_f16_NT_'
also '^# Device.*; times are modelled$'

# Shapes as people save them.
for text in 'group,transa,transb,m,n,k,batch\na b,T,N,3,4,5,2\n' \
    '\xef\xbb\xbfGroup,TransA,TransB,M,N,K,Batch\r\n\r\na b,t,n,3,4,5,2\r\n,,,,,,\r\n' \
    'group;transa;m;n;k;batch\na b;T;3;4;5;2\n' 'note\tgroup\ttransa\tm\tn\tk\tbatch\n\ta b\tT\t3\t4\t5\t2\n' \
    '# mine\rk, batch ,"n",m,transa,group,\r5, 2 ,"4",3,T,"a b",'; do
    printf '%b' "$text" >shapes.csv
    expect 0 '^a b,f32,T,N,3,4,5,2,0,' bench --shapes shapes.csv -v 1
    also ',f32,' 1
done
printf 'm,n,k,group,batches\n1,2,3,"a,""b""",4\n' >shapes.csv
expect 0 '^"a,""b""",f32,N,N,1,2,3,1,' bench --shapes shapes.csv
also "^shapes.csv:1: ignoring the column 'batches'"

refuse() {
    printf '%b' "$2" >input
    expect 1 "$3" bench "$1" input
}

refuse --shapes 'm,n\n1,2\n' "input:1: the first row must name the columns, and lacks 'k'"
refuse --shapes 'm,n,k,M\n' "input:1: the column 'm' appears twice"
refuse --shapes 'm,n,k\n\n1,2\n' "input:3: K is ''"
refuse --shapes 'm,n,k\n1,024,2,3\n' 'input:2: the row has 4 fields'
refuse --shapes 'm,n,k\n1.024,2,3\n' "input:2: M is '1.024'"
refuse --shapes 'm,n,k\n"1,2,3\n' 'input:2: a quote is not closed'
refuse --shapes '\xff\xfem\0,\0' 'input:1: this is not UTF-8'
refuse --shapes 'm,n,k\n' 'input has no problems'
refuse --shapes "$(printf '%5000s' m)" 'input:1: a line may have at most'
expect 1 'cannot open absent.csv' bench --shapes absent.csv

# YAML as the profile log has it, and with lists and merges.
printf '\xef\xbb\xbf- { rocblas_function: "rocblas_dgemm_64", TRANSA: t, m: 3, N: 4, K: 5, call_count: 9 }\r\n' >log.yaml
expect 0 '^gemm,f64_r,f64_r,f64_r,f64_r,f64_r,T,N,3,4,5,' bench --yaml log.yaml -z 1 -i 1
cat >lists.yaml <<'END'
Definitions:
  - &halves { a_type: f16_r, b_type: f16_r, compute_type: f32_r, K: 99 }
Tests:
  - K: 7
    <<: *halves
    function: gemm_ex
    matrix_size: [{ M: 1, N: 2 }, { M: 3, N: 4 }]
    transA: [N, T]
  - { name: other, function: gemm, M: 5, N: 5, K: 5 }
END
expect 0 '^N,N,5,5,5,' bench --yaml lists.yaml -i 1
also '^[NT],N,(1,2|3,4),7,' 4
expect 0 '^N,N,5,5,5,' bench --yaml lists.yaml -i 1 --name_filter oth
also '^transA' 1
# A list that a merge brings in counts only where nothing replaces it.
printf -- '- &a {function: gemm, M: [1, 2], N: [3, 4], K: 5}\n- {<<: *a, m: 6}\n' >replaced.yaml
expect 0 '^N,N,6,3,5,' bench --yaml replaced.yaml -i 1
also '^N,N,6,[34],5,' 2
printf -- '- {<<: [{M: 7, N: 8}, {function: gemm, M: [1, 2], K: 9}]}\n' >merged.yaml
expect 0 '^N,N,7,8,9,' bench --yaml merged.yaml -i 1
also '^N,N,' 1

refuse --yaml '- function: gemv\n  transA: [N, T]\n  TRANSA: [N, T]\n' "input:3: 'TRANSA' is given twice"
refuse --yaml '- {<<: [gemm]}\n' "input:1: '<<' takes a mapping"
refuse --yaml 'Tests: [{function: gemm}]\nTests: [{function: gemv}]\n' "input:2: 'Tests' is given twice"
refuse --yaml '- {function: gemm}\n- {function: gemm, MM: 1}\n' "input:2: there is no setting 'MM'"
refuse --yaml '- {function: gemm}\n- {M: 1}\n' 'input:2: no routine is named'
refuse --yaml '- {function: gemm, M: []}\n' "input:1: the list of 'M' is empty"
refuse --yaml '- {function: gemm\n- {' 'input:2: did not find expected'
refuse --yaml '- &a {x: *a}\n' 'input:1: .*may not contain itself'
refuse --yaml "$(printf '[%.0s' {1..99})" 'input:1: nesting may be at most'
digits='[1,2,3,4,5,6,7,8,9,10]'
refuse --yaml "{function: gemm, M: &d $digits, N: *d, K: *d, lda: *d, ldb: *d, ldc: *d}" 'input:1: a file may give at most'
finish
