#!/usr/bin/env bash
# Fails each allocation, load and launch of magma-test's Faults* suites in turn. The library must report the failure or
# work round it, and then give right results. Given a further argument N,
# launches and single allocations are tried N apart.
source "$(dirname "$(realpath "$0")")/../expect.sh"
stride=${4:-1}
total=0

# sweep SCENARIO KIND STEP [+]: counts the library's reports in `reported`. With +, the later ones fail too.
sweep() {
    local n=1 status
    # The test may lack its own memory, and a lasting shortage stops its second try. No check may fail before that.
    local excuse="^magma-test: cannot (allocate an operand|start)${4:+|exception.*out of device memory}"
    reported=0
    while
        "$bin/gfxsim" --arch "$target" --fail "$2:$n${4:-}" -- "$bin/magma-test" --gtest_filter="$1" >output 2>&1
        status=$?
        grep -q 'injected a failure' output
    do
        reported=$((reported + $(grep -c '^The library reported' output)))
        if ((status > 1)) || grep -q '^Failed$' output || { ((status == 1)) && ! grep -qE "$excuse" output; }; then
            fail "$1 ended with $status when $2 $n${4:-} failed"
        fi
        n=$((n + $3))
    done
    ((status == 0)) || fail "$1 ended with $status on its own"
    total=$((total + reported))
}

expect_reports() {
    sweep "$@"
    ((reported > 0)) || fail "$1 reported no failed $2"
}

for scenario in $("$bin/magma-test" --gtest_list_tests --gtest_filter='Faults*' |
    awk '/^F/ { suite = $1 } /^ / { print suite $1 }'); do
    # The library tries an allocation again, so that only a lasting shortage must be reported.
    sweep "$scenario" alloc "$stride"
    expect_reports "$scenario" alloc 1 +
    expect_reports "$scenario" load 1
    expect_reports "$scenario" launch "$stride"
done
echo "The library reported $total failures"
((total > 0)) && finish
