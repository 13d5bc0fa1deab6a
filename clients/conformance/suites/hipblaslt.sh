# AMD's hipblaslt-test 7.2 on our libhipblaslt.so.1
# shellcheck shell=bash source=../lib/rocblas_test.sh
. "$here/lib/rocblas_test.sh"

release=experimental package=libhipblaslt1-tests
program=$cache/$release/root/usr/libexec/rocm/$package/hipblaslt-test
data=$cache/$release/root/usr/share/hipblaslt/1.1.0/test/hipblaslt_gtest.data

# The cases that are compiled into the program, which lists them with any data file. They count as quick, under these
# names for --function, and take a tenth of a sample that has records too.
declare -A compiled_cases=([matrix_transform]='*MatrixTransformTest.*' [ext_op]='ExtOpTest*')
compiled_cases_per_part=200

# is_among NAME PATTERNS
is_among() {
    local patterns pattern
    split_list patterns "${2//:/,}"
    for pattern in "${patterns[@]}"; do
        # shellcheck disable=SC2053 # It is a pattern.
        [[ $1 != $pattern ]] || return 0
    done
    return 1
}

# Prints a Google Test filter for the compiled cases that --category and --function choose, if there are any.
choose_compiled_cases() {
    local name
    for name in "${!compiled_cases[@]}"; do
        if is_among quick "$category" && is_among "$name" "$function"; then
            printf '%s:' "${compiled_cases[$name]}"
        fi
    done
}

# list_compiled_cases TARGET: those of them that pass --filter and --sample.
list_compiled_cases() {
    local share=${sample:+$((${#parts[@]} ? sample / 10 : sample))}
    [ -n "$compiled" ] || return 0
    gtest_list "$1" "$compiled" "${bare_program[@]}" >"$work/chosen" || exit 2
    gtest_list "$1" "$filter" "${bare_program[@]}" | { grep -Fxf "$work/chosen" || true; } | sample_names "$share"
}

run_compiled_part() {
    gtest_run_named "$1" "${bare_program[@]}" <"$2"
}

run_all_cases() {
    local part others=-
    rm -f "$work"/compiled-*
    list_compiled_cases "$1" >"$work/cases" || exit 2
    split -a 5 -l $compiled_cases_per_part "$work/cases" "$work/compiled-"
    for part in "$work"/compiled-*; do
        [ ! -e "$part" ] || start_job run_compiled_part "$1" "$part"
    done
    [[ $filter != *-* ]] || others=:
    others+=$(printf '%s:' "${compiled_cases[@]}")
    sample=${sample:+$((sample - $(wc -l <"$work/cases")))} filter=$filter$others run_target "$1"
}

run_suite() {
    local title parts=() compiled bare_program
    set_up_program libhipblaslt.so.1
    # Its alarm allows a case ten minutes, which is for hardware. The simulator stops a kernel that never ends.
    export HIPBLASLT_TEST_TIMEOUT=0
    "$records" "$data" copy </dev/null >"$work/no-records" || exit 2
    bare_program=("${loader[@]}" "$program" --data "$work/no-records")
    compiled=$(choose_compiled_cases)
    if [ -n "$compiled" ]; then
        choose_records 2>/dev/null
    else
        choose_records || exit 2
    fi
    echo "$title"
    for_each_target run_all_cases
}
