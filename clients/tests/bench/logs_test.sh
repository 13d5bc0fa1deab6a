#!/usr/bin/env bash
# The bench and the tuner read whatever the library logs. A fourth argument of 1 tries every entry point.
source "$(dirname "$0")/../expect.sh"

simulated() {
    "$bin/gfxsim" --arch "$target" --estimate -- "$bin/$1" "${@:2}"
}
tune() {
    simulated rocblas-gemm-tune --workspace 0 --kernels 32x32 --splits 1 --yaml "$@"
}
bench() {
    simulated rocblas-bench -i 1 -j 0 --yaml "$@"
}

cat >profile.yaml <<'END'
- { rocblas_function: "rocblas_sgemv", atomics_mode: atomics_allowed, transA: 'N', M: 4, N: -1, lda: 4, incx: 1, incy: 1, call_count: 1 }
- { rocblas_function: "rocblas_sgemm", transA: 'N', transB: 'T', M: 24, N: 16, K: 8, lda: 24, ldb: 16, ldc: 24, call_count: 2 }
END
cat >bench.log <<'END'
./rocblas-bench -f gemv -r f32_r --transposeA N -m 4 -n -1 --alpha 1 --lda 4 --incx 1 --beta 0 --incy 1
./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB T -m 24 -n 16 -k 8 --alpha 1 --lda 24 --ldb 16 --beta 0 --ldc 24
./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB T -m 24 -n 16 -k 8 --alpha 1 --lda 24 --ldb 16 --beta 0 --ldc 24
END
sed 's/$/\r/' bench.log >saved.log
for log in profile.yaml bench.log saved.log; do
    expect 0 '^1 tuned, 0 done before, 0 left' tune $log
    also "^2,$target,N,T,24,16,8,1,24,16,any,f32_r,f32_r,f32_r," 1
    also "$log:1: passing over (rocblas_s)?gemv: .*-1" 1
    also '^Passing over 1 of the 2 problems' 1
    expect 0 '^N,T,24,16,8,' bench $log
    also "$log:1: passing over" 1
    also ',us$' 1
done
head -1 profile.yaml >refused.yaml
expect 1 'none of the 1 problems is left' bench refused.yaml
sed 's/N: -1/N: 1/; s/incx: 1/incx: 0/' refused.yaml >late.yaml
expect 1 'late.yaml:1: passing over sgemv .*invalid_size' bench late.yaml
echo '- { rocblas_function: "rocblas_sgemm", M: 2000000, N: 2000000, K: 1 }' | cat - profile.yaml >huge.yaml
expect 0 "huge.yaml:1: passing over .*do not fit the device's memory" tune huge.yaml
also '^1 tuned, 0 done before, 0 left'
echo 'rocblas_sscal,4,1,0,1,atomics_allowed' >trace.log
expect 1 'trace.log:1: .*ROCBLAS_LAYER=4 or 2' tune trace.log

# A mistake in a file that no program wrote still stops the run.
echo '- {function: gemv, N: -1}' >typed.yaml
expect 1 'typed.yaml:1: n is -1, but a size cannot be negative' bench typed.yaml

# Every sort of odd call, in each log and in all three together.
ROCBLAS_LAYER=7 ROCBLAS_LOG_PATH=all.log simulated ../libexec/odd-calls "${4:-29}" >output 2>&1 || fail odd-calls
grep '^- ' all.log | cat - profile.yaml >odd.yaml
grep '^\./' all.log | cat - bench.log >odd.log
cat bench.log >>all.log
(($(wc -l <odd.yaml) > 500 && $(wc -l <odd.log) > 500)) || fail 'too few calls were logged'
for log in odd.yaml odd.log all.log; do
    expect 0 "^2,$target,N,T,24,16,8,1,24,16,any,f32_r,f32_r,f32_r," tune $log
    also '^Passing over [0-9]{3,} of the' 1
    [[ $log == all.log ]] && continue
    expect 0 '^N,T,24,16,8,' bench $log
    also 'passing over .*invalid_size'
done
also 'all.log:1: passing over [0-9]+ lines that are neither' 1
finish
