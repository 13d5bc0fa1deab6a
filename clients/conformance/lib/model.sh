# Modelled times of whole GEMM calls, as gemm-driver prints them.
# shellcheck shell=bash

# model TARGET TYPE SHAPES [WORD...]: the words start the driver. A finding does not change a time, so the
# simulator's messages are shown only with --profile, or if the driver fails.
model() {
    local target=$1 type=$2 shapes=$3 log
    shift 3
    log=$(mktemp -p "$work")
    # shellcheck disable=SC2016 # The inner shell expands these.
    "$gfxsim" --arch "$target" --estimate ${profile:+--profile} -- \
        bash -c '"${@:2}" && touch "$1"' - "$log.done" "$@" "$driver" time "$type" "$shapes" 2>"$log"
    if [ -n "${profile:-}" ] || [ ! -e "$log.done" ]; then
        cat "$log" >&2
    fi
    [ -e "$log.done" ]
}

# model_amd TARGET TYPE SHAPES: the same for AMD's library. Its figures are kept until anything that makes them changes.
model_amd() {
    local key kept
    key=$(cat "$build/lib/gfxsim/libamdhip64.so.6" "$here"/driver/*.c "$3" - <<<"$1 $2 $amd_version" | sha256sum)
    kept=$cache/modelled/${key:0:32}
    if [ -n "${profile:-}" ] || [ ! -e "$kept" ]; then
        mkdir -p "$cache/modelled"
        model "$@" "${with_amd[@]}" >"$work/fresh" || return 1
        cp "$work/fresh" "$kept.$$" && mv "$kept.$$" "$kept"
    fi
    cat "$kept"
}
