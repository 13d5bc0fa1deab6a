# What the suites of libblas.so.3 share. Their programs come from the system's own packages.
# shellcheck shell=bash

# need_packages FILE PACKAGE...: installs them, unless the file is there.
need_packages() {
    [ ! -e "$1" ] || return 0
    # shellcheck source=../../../cmake/packages.sh
    . "$here/../../cmake/packages.sh"
    install_missing "${@:2}" >&2
    [ -e "$1" ] || die "$1 is missing. Install ${*:2}."
}

# on_device GPU COUNT COMMAND...: runs it on our library and so many of that GPU. Every call must run on the device,
# since there is no other BLAS to take it. `gpu` is whichever real device the library finds.
on_device() {
    local launcher=() devices
    devices=$(yes "$1" | head -n "$2" | paste -sd,)
    [ "$1" = gpu ] || launcher=("$gfxsim" --arch "$devices" --)
    LD_LIBRARY_PATH=$build/lib/netlib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CROCBLAS_OFFLOAD_MIN_FLOPS=0 \
        CROCBLAS_HOST_BLAS=none CROCBLAS_OFFLOAD_REPORT=1 "${launcher[@]}" "${@:3}"
}

# is_chosen NAME: whether --filter lets it through.
is_chosen() {
    local sign=0 pattern patterns list lists=("${filter%%-*}" '')
    [[ $filter != *-* ]] || lists[1]=${filter#*-}
    for list in "${lists[0]:-*}" "${lists[1]}"; do
        IFS=: read -ra patterns <<<"$list"
        local matches=1
        for pattern in "${patterns[@]}"; do
            # shellcheck disable=SC2053
            [[ $1 != $pattern ]] || matches=0
        done
        ((matches == sign++)) || return 1
    done
}

# run_cases NAME...: calls `run_case GPU NAME` for each GPU and chosen name, each in a folder of its own. That leaves the
# program's words in the file `output`, and prints why it failed or returns 0.
run_cases() {
    local gpus gpu name at_once
    build=$(realpath "$build") gfxsim=$(realpath "$gfxsim")
    need_files "$build/lib/netlib/libblas.so.3"
    split_list gpus "${arch:-gfx90a}"
    for gpu in "${gpus[@]}"; do
        [ "$gpu" = gpu ] || "$gfxsim" --arch "$gpu" true || exit 2
        # Processes that share a real GPU wait for their turns on it in every call.
        [ "$gpu" = gpu ] && at_once=1 || at_once=$jobs
        for name; do
            is_chosen "$name" || continue
            while (($(jobs -rp | wc -l) >= at_once)); do
                wait -n
            done
            judge_case "$gpu" "$name" &
        done
    done
    wait
}

judge_case() {
    local reason verdict
    cd "$(mktemp -d -p "$work")" || exit 2
    if reason=$(run_case "$@"); then
        verdict="PASS $* ($reason)"
    else
        verdict="FAIL $*: $reason"$'\n'$(tail -n 15 output | cut -c-160 | sed 's/^/    /')
    fi
    echo "$verdict"
}
