# AMD's rocBLAS 6.4 on the simulator: a sample of its own quick tests, of Levels 1 to 3, must pass likewise
# shellcheck shell=bash source=../lib/amd.sh
. "$here/lib/amd.sh"

run_target() {
    traced "$1" env GTEST_LISTENER=PASS_LINE_IN_LOG ROCBLAS_TEST_NO_SIGACTION=1 OMP_NUM_THREADS=1 "${with_amd[@]}" \
        "$cache/forky/root/usr/libexec/rocm/librocblas4-tests/rocblas-test" --data "$work/sample.data" \
        --gtest_color=no --gtest_filter="$filter" |
        sed -E 's/^\[ RUN +\] /run /; s/^\[ +OK \] (\S+).*/pass \1/; s/^\[ +SKIPPED \] (\S+).* ms\)$/skip \1/
                s/^\[ +FAILED +\] ([^ ,]+).* ms\)$/fail \1 its check failed/'
}

run_suite() {
    local data=$cache/forky/root/usr/share/librocblas4-tests/data/rocblas_gtest.data
    need_files "$records"
    use_amd_rocblas
    debian_unpack forky librocblas4-tests || exit 2
    "$records" "$data" list "$category" "$function" "$seed" | sed -n "1,${sample:-1000}p" |
        "$records" "$data" copy >"$work/sample.data" || exit 2
    judge_on_amd_targets run_target
}
