# AMD's rocsolver-test or hipsolver-test on our library. A suite sets `release`, `package`, `soname` and `program`, and
# `hipblas`, its soname's number, where hipBLAS has no suite of its own.
# shellcheck shell=bash source=gtest.sh
. "$here/lib/gtest.sh"

more_packages=()

# A process takes some seconds to register rocSOLVER's kernels.
cases_per_part=200

# Some of its kernels have races that they win only if their waves keep pace, as they nearly do on hardware.
simulator_options=(--lockstep) explanations=$here/lib/rocsolver-findings.tsv

# The checkin cases are the small ones. Those of potrf never leave rocSOLVER's own kernels, so its next size comes too.
list_small_cases() {
    gtest_list "$1" "$filter" "${command[@]}" | grep -E '^checkin_lapack/|^daily_lapack/POTRF(_64)?[.].*/[01]$' |
        grep -v DISABLED_
}

choose_cases() {
    local patterns
    [[ $function != '*' || -n $sample ]] || function='getrf*,potrf*,geqrf*'
    split_list patterns "$function"
    gtest_list "$1" "$(printf '*/%s.*:' "${patterns[@]^^}")" "${command[@]}" >"$work/routines" || exit 2
    list_small_cases "$1" | grep -Fxf "$work/routines" | sample_names "$sample"
}

run_part() {
    gtest_run_named "$1" "${command[@]}" <"$2"
}

run_target() {
    local part
    rm -f "$work"/part-*
    choose_cases "$1" >"$work/cases" || die 'No case matches --function and --filter.'
    split -a 5 -l $cases_per_part "$work/cases" "$work/part-"
    [ -z "${hipblas-}" ] || gtest_once "$1" '*' "${loader[@]}" "$build/libexec/hipblas-check" "libhipblas.so.$hipblas"
    for part in "$work"/part-*; do
        [ ! -e "$part" ] || start_job run_part "$1" "$part"
    done
    wait
}

run_suite() {
    local command
    need_files "$build/lib/librocblas.so.$soname" ${hipblas:+"$build/libexec/hipblas-check"}
    debian_unpack "$release" "$package" ${hipblas:+"libhipblas$hipblas"} "${more_packages[@]}" || exit 2
    use_our_libraries "$release"
    command=(env OMP_NUM_THREADS=1 "${loader[@]}" "$cache/$release/root/usr/libexec/rocm/$package/$program")
    echo "AMD's $program $(<"$cache/$release/unpacked/$package"), unmodified, on our librocblas.so.$soname and simulated GPUs"
    for_each_target run_target
}
