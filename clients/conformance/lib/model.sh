# Modelled times of whole GEMM calls, as gemm-driver prints them.
# shellcheck shell=bash

# model TARGET TYPE SHAPES [WORD...]: the words start the driver. It fails on any finding.
model() {
    rm -f "$work/finished"
    # shellcheck disable=SC2016 # The inner shell expands these.
    "$gfxsim" --arch "$1" --estimate ${profile:+--profile} -- \
        bash -c '"${@:2}" && touch "$1"' - "$work/finished" "${@:4}" "$driver" time "$2" "$3"
}

# model_amd TARGET TYPE SHAPES: the same for AMD's library. Its figures are kept until anything that makes them changes.
model_amd() {
    local key kept
    key=$(cat "$build/lib/gfxsim/libamdhip64.so.6" "$here"/driver/*.c "$3" - <<<"$1 $2 $amd_version" | sha256sum)
    kept=$cache/modelled/${key:0:32}
    if [ -n "${profile:-}" ] || [ ! -e "$kept" ]; then
        mkdir -p "$cache/modelled"
        # Its findings are the suite amd-kernels' business, and change no time.
        model "$@" "${with_amd[@]}" >"$work/fresh" 2>"$work/messages"
        if [ -n "${profile:-}" ] || [ ! -e "$work/finished" ]; then
            cat "$work/messages" >&2
        fi
        [ -e "$work/finished" ] || return 1
        cp "$work/fresh" "$kept.$$" && mv "$kept.$$" "$kept"
    fi
    cat "$kept"
}
