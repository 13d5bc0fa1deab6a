# Runs other people's Google Test programs on our libraries and the simulator.
# shellcheck shell=bash

# A suite whose program has kernels of its own may set these. The second is a file like explained-findings.tsv.
simulator_options=() explanations=''

# use_our_libraries RELEASE: sets `loader` to the words that start a program of that Debian release on our libraries.
use_our_libraries() {
    local libraries=$cache/$1/root/usr/lib/x86_64-linux-gnu
    loader=("$libraries/ld-linux-x86-64.so.2"
        --library-path "$build/lib/gfxsim:$build/lib:$libraries:$libraries/blas:$libraries/lapack:$libraries/openblas-pthread")
}

# for_each_target FUNCTION: calls it with each target of --arch, once all are known to be simulated and built.
for_each_target() {
    local targets target
    split_list targets "${arch:-gfx90a}"
    for target in "${targets[@]}"; do
        "$gfxsim" --arch "$target" true || exit 2
        [ -e "$build/lib/rocblas/library/${target%%:*}.dat" ] || die "The build lacks ${target%%:*}. Add it to GPU_TARGETS."
    done
    for target in "${targets[@]}"; do
        "$1" "$target"
    done
}

# gtest_list TARGET FILTER PROGRAM...: prints the names of the cases that match.
gtest_list() {
    "$gfxsim" --arch "$1" -- "${@:3}" --gtest_filter="$2" --gtest_list_tests </dev/null |
        awk '/^[^ ]+[.]( +#.*)?$/ { suite = $1 } /^  [^ ]/ && suite { print suite $1 }' ||
        die "The test program could not list its cases."
}

# sample_names COUNT: that many of the names on stdin, or all if it is empty. It takes the test suites in turn, and each
# one's cases in a random order.
sample_names() {
    awk -v seed="$seed" 'BEGIN { srand(seed) } { split($0, name, /[\/.]/); print rand(), name[2], $0 }' | sort -g |
        awk '{ print ++turn[$2], NR, $3 }' | sort -k1,1n -k2,2n |
        awk -v count="$1" 'count == "" || NR <= count + 0 { print $3 }' | sort
}

# gtest_once TARGET FILTER PROGRAM...: prints the verdicts of one process.
gtest_once() {
    {
        "$gfxsim" --arch "$1" --max-instructions 1000000000 "${simulator_options[@]}" -- \
            "${@:3}" --gtest_filter="$2" --gtest_color=no 2>&1 </dev/null
        printf '\nexit %d\n' $?
    } | awk -v target="$1" -v explanations="$explanations" -f "$here/lib/gtest.awk"
}

# without_verdict LOG: the names on stdin that have no verdict in LOG.
without_verdict() {
    awk -v verdicts="$1" 'BEGIN { while ((getline <verdicts) > 0) if (sub(/:$/, "", $3) || $1 == "PASS") done[$3] } !($1 in done)'
}

# gtest_run_named TARGET PROGRAM...: prints a verdict for each name on stdin. After a crash or a fault, a new process goes on.
gtest_run_named() {
    local log names before
    log=$(mktemp -p "$work")
    mapfile -t names
    while before=${#names[@]} && ((before)); do
        # Linux limits an argument to 128 KiB.
        gtest_once "$1" "$(printf '%s\n' "${names[@]}" | awk '(bytes += length + 1) < 120000 { printf "%s:", $0 }')" "${@:2}" >"$log"
        cat "$log"
        mapfile -t names < <(printf '%s\n' "${names[@]}" | without_verdict "$log")
        if ((${#names[@]} == before)); then
            printf "FAIL $1 %s: it never started\n" "${names[@]}"
            return
        fi
    done
}

# gtest_run TARGET FILTER PROGRAM...: prints a verdict for each case that matches, likewise.
gtest_run() {
    local log
    log=$(mktemp -p "$work")
    gtest_once "$@" >"$log"
    cat "$log"
    if grep -qE '^(FAIL|SKIP) .*: the (process ended|simulator has|device stopped)' "$log"; then
        gtest_list "$@" | without_verdict "$log" | gtest_run_named "$1" "${@:3}"
    fi
}

# start_job COMMAND...: runs it in the background, --jobs at a time, and prints its output in one piece.
start_job() {
    while (($(jobs -rp | wc -l) >= jobs)); do
        wait -n
    done
    (
        output=$(mktemp -p "$work")
        ("$@") >"$output" || echo 'FAIL - (a job): it could not run' >>"$output"
        flock "$work" cat "$output"
        rm "$output"
    ) &
}
