#!/usr/bin/env bash
# The commands of this folder, as far as they need no download.
here=$(dirname "$(realpath "$0")")
source "$here/../tests/expect.sh"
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
finish
