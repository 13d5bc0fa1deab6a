#!/usr/bin/env bash
# Fails each allocation, load and launch of a routine in turn. Further arguments name the routines; none means all.
source "$(dirname "${BASH_SOURCE[0]}")/expect.sh"
suite=Faults.OneLeavesTheHandleUsable
routines=("${@:4}")
((${#routines[@]})) || mapfile -t routines < <("$bin/gfxsim" --arch "$target" -- "$bin/rocblas-test" --gtest_list_tests \
    --gtest_filter="$suite/*" | sed -nE 's|^  \w+/(\w+).*|\1|p')

survived=0
for routine in "${routines[@]}"; do
    before=$survived
    for kind in alloc load launch; do
        for ((n = 1; ; n++)); do
            "$bin/gfxsim" --arch "$target" --fail "$kind:$n" -- "$bin/rocblas-test" --gtest_filter="$suite/$routine" \
                >output 2>&1
            status=$?
            grep -q 'injected a failure' output || break
            if ((status == 0)); then
                survived=$((survived + 1))
            elif ! grep -q '^rocblas-test: .*allocat' output; then # the test's own operands
                fail "$routine, with $kind $n failing, ended with $status"
            fi
        done
        ((status == 0)) || fail "$routine ended with $status, though nothing was made to fail"
    done
    ((survived > before)) || fail "no failure reached $routine"
done
echo "${#routines[@]} routines survived $survived failures"
((survived > 0)) || exit 1
finish
