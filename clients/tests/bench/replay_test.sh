#!/usr/bin/env bash
# Every routine of rocblas-bench gives a right result, and what the library logs of it makes the same call again.
calls=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../bench/blas-calls.yaml")
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

bench() {
    ROCBLAS_LAYER=6 ROCBLAS_LOG_BENCH_PATH=calls.log ROCBLAS_LOG_PROFILE_PATH=profile.yaml \
        "$bin/gfxsim" --arch "$target" -- "$bin/rocblas-bench" -i 1 -j 0 "$@"
}

# The profile has no scalars outside GEMM.
without_scalars() {
    sed -E 's/ --(alpha|beta)i? [^ ]+//g' "$1"
}

# No setting has its default, so that one which is lost is noticed.
settings=(-m 7 -n 5 -k 3 --kl 2 --ku 1 --lda 9 --ldb 10 --ldc 10 --ldd 10 --incx 2 --incy 3 --batch_count 2
    --stride_a 101 --stride_b 102 --stride_c 102 --stride_d 102 --stride_x 31 --stride_y 32 --alpha 2 --beta -3
    --side R --uplo L --diag U --transposeB T --geam_ex_op 1)

replay() {
    expect 0 'hot_iters.*,us,.*norm_error_2$' bench "${settings[@]}" "$@" -v 1
    [[ $2 == [sg]et_* ]] && return
    head -1 calls.log >first.log
    cp profile.yaml first.yaml
    local words
    read -ra words <first.log
    expect 0 'hot_iters' bench "${words[@]:1}"
    diff first.log calls.log >output || fail "the bench line of $* does not replay"
    expect 0 'hot_iters' bench --yaml first.yaml
    diff <(without_scalars first.log) <(without_scalars calls.log) >output || fail "the profile of $* does not replay"
}

called() {
    grep -qE -- "$1" first.yaml || fail "the call was not '$1'"
}

routines=$(bench --help | sed '1,/^Routines:/d')
(($(wc -w <<<"$routines") > 190)) || fail "--help lists too few routines"
for routine in $routines; do
    case $routine in
    *ex3) types=(-r f8_r) ;;
    h* | dot[cu]* | ger[cu]*) types=(-r z --alphai 1 --transposeA C) ;;
    *) types=(-r d --transposeA T) ;;
    esac
    [[ $routine == syrk_ex ]] && types=(-r s)
    [[ $routine == herk_ex ]] && types=(-r c)
    replay -f "$routine" "${types[@]}"
done

# The types that need more than -r.
replay -f scal --a_type c --b_type s --api 1
called rocblas_csscal_64
replay -f rot_batched --a_type z --b_type d --c_type d
called rocblas_zdrot_batched
replay -f rot --a_type c --b_type s --c_type c
called rocblas_crot
replay -f dot -r c
called rocblas_cdotu
replay -f asum -r c
called rocblas_scasum
replay -f gemv_batched --a_type bf16_r --c_type s --compute_type s
called rocblas_tssgemv_batched
replay -f gemv_strided_batched -r h
called rocblas_hshgemv_strided_batched
replay -f axpy_ex --a_type s --b_type h --c_type h --compute_type s
called 'a_type: "f32_r".*b_type: "f16_r"'
replay -f scal_ex --a_type d --b_type z --compute_type z
replay -f dot_ex --a_type s --b_type s --c_type d --compute_type d
replay -f nrm2_ex -r c
replay -f rot_ex -r bf16_r
replay -f syrk_ex --a_type h --c_type s --compute_type s

# The file of calls is whole. Its sizes are for a real GPU.
sed -E 's/[0-9]{4,}/24/g' "$calls" >small.yaml
expect 0 ',us$' bench --yaml small.yaml
finish
