#!/usr/bin/env bash
# The commands of this folder, as far as they need no download.
here=$(realpath "$(dirname "$0")/../../conformance")
source "$(dirname "$0")/../expect.sh"
export CROCBLAS_BUILD=$bin/.. CROCBLAS_CACHE=$scratch/cache

expect 0 'amd-kernels' "$here/run" --help
expect 2 "no suite 'absent'" "$here/run" absent
expect 2 "whole number.*'1e3'" "$here/run" amd-kernels --sample 1e3
expect 2 "'--seeds' is not an option" "$here/run" amd-kernels --seeds 2
expect 2 'needs a value' "$here/run" amd-kernels --arch

# So small a sample cannot be held to 95%. Most must be reported, for the right reason, and none be unexplained.
for pair in barrier:lds-race wait:missing-wait; do
    "$here/mutate" --arch "$target" --kernel 'gemm_f32_N*' --kind "${pair%:*}" --sample 8 --problems 100 --verbose >output 2>&1
    also "^reported: .*: ${pair#*:}: "
    also '^all +[78] +[5-8] .* 0$'
done

expect 0 '^- +TN +8192 +4096 +16384 +1 +[0-9.]+ +[0-9.]+$' \
    "$here/speed" --only ours --arch "$target" --type f32 --shape tn,8192,4096,16384
printf '\xef\xbb\xbfM,N,K\r\n\r\n64,0,64\r\n' >shapes.csv
expect 2 'shapes.csv:3.*must be from 1' "$here/speed" --only ours --arch "$target" --type f32 --shapes shapes.csv

# A case fails on any finding that is not explained, and if its process dies; only a case that passes counts a kernel.
cat >lines <<'END'
target gfx90a
run clean
gfxsim: launch device=0 kernel=first_KLA_
pass clean
run explained
gfxsim: launch device=0 kernel=second_KLA_
gfxsim: beyond-descriptor: 4 bytes of LDS at 15728640 are used, but the workgroup has 64
    at 0x10: ds_read_b32 v0, v1
    in second_KLA_, workgroup (0, 0, 0), wave 0, lane 0
pass explained
run unexplained
gfxsim: launch device=0 kernel=third_KLA_
gfxsim: beyond-descriptor: 4 bytes of LDS at 64 are used, but the workgroup has 64
    at 0x10: ds_read_b32 v0, v1
    in third_KLA_, workgroup (0, 0, 0), wave 0, lane 0
pass unexplained
run died
exit 123
END
expect 0 '^2 distinct' awk -f "$here/lib/judge.awk" "$here/lib/explained-findings.tsv" lines
also '^PASS gfx90a (clean|explained) ' 2
also '^FAIL gfx90a (unexplained|died) ' 2

# A Google Test program whose second case crashes, and whose fourth has a finding. The others must still get verdicts.
cat >program <<'END'
#!/bin/bash
filter=${1#--gtest_filter=}
[ "$2" != --gtest_list_tests ] || echo 'suite.'
for name in first crashes wrong finds last; do
    [[ $filter == '*' || :$filter: == *:suite.$name:* ]] || continue
    [ "$2" != --gtest_list_tests ] || { echo "  $name  # GetParam() = 1" && continue; }
    echo "[ RUN      ] suite.$name"
    case $name in
    crashes) kill -SEGV $$ ;;
    wrong) echo $'the reason\n[  FAILED  ] suite.wrong, where GetParam() = { 1 }\n (0 ms)' && continue ;;
    finds) echo $'gfxsim: hazard: something\n    at 0x0: s_nop 0\n    in theirs' >&2 ;;
    esac
    echo "[       OK ] suite.$name (0 ms)"
done
echo '[==========] 5 tests from 1 test suite ran.'
END
chmod +x program
run_program() (
    source "$here/lib/common.sh"
    source "$here/lib/gtest.sh"
    explanations=${1-}
    gtest_run "$target" '*' ./program | awk -v verbose=1 -f "$here/lib/summary.awk"
)
expect 1 '^2 passed, 3 failed, 0 skipped$' run_program
also 'suite.crashes: the process ended with status 139$'
also 'suite.finds: the simulator has a finding$'
also '^    the reason$'
printf 'Known\thazard: .*; in %s$\n' theirs >theirs.tsv
expect 1 '^3 passed, 2 failed, 0 skipped$' run_program theirs.tsv
also ' 1 findings that the docs explain: Known$'
sed s/theirs/others/ theirs.tsv >others.tsv
expect 1 '^2 passed, 3 failed, 0 skipped$' run_program others.tsv

# A fault spoils the rest of its process, so later cases need a new one. An explained fault is a skip, never a pass.
sed -i 's/hazard: something\(.*\) ;;/out-of-bounds: something\1; is_spoilt=1 ;;\n    last) [ -z "$is_spoilt" ] || exit 1 ;;/' program
expect 1 '^2 passed, 3 failed, 0 skipped$' run_program theirs.tsv
also '^PASS .* suite.last$'
sed s/hazard/out-of-bounds/ theirs.tsv >fault.tsv
expect 1 '^2 passed, 2 failed, 1 skipped$' run_program fault.tsv
also '^SKIP .* suite.finds: .*: Known$'

# record FUNCTION CATEGORY N: in the form of 5.5, with M and K of 1,024 and N given as four bytes.
record() {
    printf '%-128s%-216s\0\4\0\0%b\0\4\0\0%124s' "$1" "$2" "$3" '' | tr ' ' '\0'
}
{
    printf 'rocBLAS\0%480sROCblas\0' ''
    record gemm quick '\0\4\0\0'
    record gemm quick '\0\0\1\0'
    record gemm nightly '\0\4\0\0'
    record check_numerics_vector quick '\1\0\0\0'
} >data
records=$bin/../libexec/test-records
expect 0 '^496 run$' "$records" data list quick '*'
also '^976 large$'
also '^1936 private$'
also . 3
expect 0 '^(496 run|976 large)$' "$records" data list quick 'axpy,gem*' 7
also . 2
expect 1 "no record of the category 'slow'" "$records" data list slow '*'
"$records" data copy <<<1456 >part
expect 0 '^496 run$' "$records" part list nightly gemm

# hipBLAS's form has the sizes first, then the batch count at byte 272 and the names at 316. M, N and K are 1,024.
hipblas_record() {
    printf '\0\4%6s\0\4%6s\0\4%254s%b%43s%-128s%-100s' '' '' '' "$1" '' gemm_batched quick | tr ' ' '\0'
}
{
    printf 'hipBLAS\0%544sHIPblas\0' ''
    hipblas_record '\4'
    hipblas_record '\5'
} >data
expect 0 '^560 run$' "$records" data list quick 'gemm*'
also '^1104 large$'

# hipblaslt_record NAME CATEGORY GROUPS: M, N and K are arrays from byte 1,552, whose first two elements are 1,024. The
# batch count, at 3,600, is 4, and the number of groups is at 3,696.
hipblaslt_record() {
    {
        printf '%-64s%-64s%-1424s' matmul "$1" "$2"
        printf '\0\4%6s\0\4%246s' '' '' '' '' '' ''
        printf '%1280s\4%95s%b%375s' '' '' "$3" ''
    } | tr ' ' '\0'
}
{
    printf 'hipBLASLt\0%4072sHIPblaslT\0' ''
    hipblaslt_record matmul_plain quick '\0'
    hipblaslt_record matmul_grouped smoke '\2'
    hipblaslt_record matmul_mx_large smoke '\0'
} >data
expect 0 '^4092 run$' "$records" data list 'quick,sm*' '*'
also '^8164 large$'
also '^12236 unbuilt$'
expect 0 '^8164 large$' "$records" data list '*' '*_grouped'
also . 1
expect 1 'not a whole data file' "$records" program list quick '*'
finish
