# AMD's rocblas-test, hipblas-test or hipblaslt-test on our library.
# A suite sets `release`, `package`, `soname`, `program` and `data`.
# shellcheck shell=bash source=gtest.sh
. "$here/lib/gtest.sh"

# A process lists this many records in a moment, and then runs long enough to repay decoding its kernels.
records_per_part=4000
# The program has kernels of its own, for some references, and Debian builds them for only a few targets.
simulator_options=(--borrow gfx90a)
declare -A skip_reasons=([private]="it tests a private C++ helper of AMD's library" [large]='it is too large to simulate'
    [unbuilt]='the program was built without its generator of MX data')

# The program binds these private helpers as it loads, but only skipped cases and failed HIP calls reach them.
make_unreachable_helpers() {
    local unreachable='check_numerics_(vector|matrix)_template|convert_hip_to_rocblas_status'
    {
        echo '#include <stdlib.h>'
        nm -D --undefined-only "$program" | awk -v pattern="$unreachable" '$2 ~ pattern { print "void " $2 "(void) { abort(); }" }'
    } | "${CC:-cc}" -x c -shared -fPIC -o "$work/unreachable.so" - || die 'Could not build the stand-ins for private helpers.'
}

use_shim() {
    need_files "$build/libexec/test-shim.so"
    make_unreachable_helpers
    # Version 5.5 insists on a data file beside the running executable, which is the loader, whatever --data says.
    cp "${loader[0]}" "$work/rocblas-test" && ln -s "$data" "$work/rocblas_gtest.data" || exit 2
    loader=("$work/rocblas-test" "${loader[@]:1}" --preload "$build/libexec/test-shim.so $work/unreachable.so")
}

# prepare PART KIND: sets `command` to the words that start the program on the part's records of that kind, if it has any.
prepare() {
    grep -q " $2\$" "$1" || return
    grep " $2\$" "$1" | "$records" "$data" copy >"$1.$2" || exit 2
    command=("${loader[@]}" "$program" --data "$1.$2")
}

print_skips() {
    awk -v target="$1" -v reason="${skip_reasons[$2]}" '{ print "SKIP", target, $1 ": " reason }'
}

# run_part TARGET PART: all its cases.
run_part() {
    local kind command
    if prepare "$2" run; then
        gtest_run "$1" "$filter" "${command[@]}"
    fi
    for kind in "${!skip_reasons[@]}"; do
        if prepare "$2" "$kind"; then
            gtest_list "$1" "$filter" "${command[@]}" | print_skips "$1" "$kind" || exit 2
        fi
    done
    rm -f "$2".*
}

# list_part TARGET PART COUNT: prints "KIND NAME" for COUNT of its cases at most, evenly spread.
list_part() {
    local kind command
    for kind in run "${!skip_reasons[@]}"; do
        if prepare "$2" "$kind"; then
            gtest_list "$1" "$filter" "${command[@]}" | sed "s/^/$kind /" || exit 2
        fi
    done | awk -v count="$3" '{ line[NR] = $0 }
        END { for (i = 1; i <= NR; i++) if (int(i * count / NR) > int((i - 1) * count / NR)) print line[i] }'
}

# run_listed TARGET PART: the cases that list_part chose.
run_listed() {
    local kind command
    if prepare "$2" run; then
        sed -n 's/^run //p' "$2.cases" | gtest_run_named "$1" "${command[@]}"
    fi
    for kind in "${!skip_reasons[@]}"; do
        sed -n "s/^$kind //p" "$2.cases" | print_skips "$1" "$kind"
    done
    rm -f "$2".*
}

# The program drops the records of other GPUs and of types that it lacks, so a sample counts the cases that it lists.
run_target() {
    local part wanted=$sample
    for part in "${parts[@]}"; do
        if [ -z "$sample" ]; then
            start_job run_part "$1" "$part"
        elif ((wanted > 0)); then
            list_part "$1" "$part" "$wanted" >"$part.cases" || exit 2
            wanted=$((wanted - $(wc -l <"$part.cases")))
            start_job run_listed "$1" "$part"
        fi
    done
    wait
}

# set_up_program LIBRARY: fetches the program, and readies `loader` to start it on that library of ours.
set_up_program() {
    need_files "$records" "$build/lib/$1"
    debian_unpack "$release" "$package" || exit 2
    use_our_libraries "$release"
    [[ $program == */hipblas-test ]] || use_shim
    # Page faults would take most of the time, so the C library keeps freed operands, and asks for large pages.
    export MALLOC_MMAP_THRESHOLD_=$((32 << 20)) MALLOC_TRIM_THRESHOLD_=$((512 << 20)) GLIBC_TUNABLES=glibc.malloc.hugetlb=1
    export GTEST_LISTENER=PASS_LINE_IN_LOG ROCBLAS_TEST_NO_SIGACTION=1 HIPBLAS_TEST_NO_SIGACTION=1 OMP_NUM_THREADS=1
    title="AMD's ${program##*/} $(<"$cache/$release/unpacked/$package"), unmodified, on our $1 and simulated GPUs"
}

# Sets `parts` to files that list the chosen records, or fails if there are none.
choose_records() {
    local size
    "$records" "$data" list "$category" "$function" ${sample:+"$seed"} >"$work/records" || return
    # A sample's parts must not depend on --jobs, or its cases would.
    size=$((${sample:-0} ? 500 : $(wc -l <"$work/records") / jobs + 1))
    mkdir "$work/parts"
    split -a 5 -l $((size < records_per_part ? size : records_per_part)) "$work/records" "$work/parts/"
    parts=("$work"/parts/*)
}

run_suite() {
    local title parts
    set_up_program "librocblas.so.$soname"
    choose_records || exit 2
    echo "$title"
    for_each_target run_target
}
