# CLBlast's own tests, from Debian's clblast-tests, on libclblast.so.1 and an OpenCL device; --function 'gemm*' picks some
# shellcheck shell=bash

ours=$build/lib/libclblast.so.1
shim=$build/libexec/clblast-shim.so
layer=$build/libexec/precision-layer.so

# Debian's library has our soname, so both are loaded by their paths, ours first.
with_shim() {
    env OPENCL_LAYERS="$layer" LD_PRELOAD="$shim:$ours:$theirs" "$@"
}

# The dynamic loader must bind each routine that a program imports to the shim, and each of the shim's to our library.
# A routine is what returns a StatusCode, and OverrideParameters.
reaches_ours() {
    with_shim LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_DEBUG=bindings "$1" 2>&1 |
        awk -v program="file $1 [0] to " -v shim="$shim [0]" -v ours="$ours [0]" '
            index($0, program) && /`_ZN7clblast[0-9]+([A-Za-z0-9]+I.*ENS_10StatusCodeE|OverrideParameters)/ {
                routines++
                strays += !index($0, " to " shim)
            }
            /symbol `CLBlast/ && index($0, "file " shim) {
                functions++
                strays += !index($0, " to " ours)
            }
            END { exit strays || !routines || !functions }'
}

run_program() {
    local name=${1##*/}
    if ! reaches_ours "$1"; then
        echo "FAIL opencl $name: its routines are not bound to $ours"
        return
    fi
    {
        with_shim "$1" -verbose -cblas 1 -clblas 0 2>"$work/$name.errors"
        printf '\nexit status %d\n' $?
    } | awk -v program="$name" -f "$here/clblast/verdicts.awk" >"$work/$name"
    cat "$work/$name"
    if grep -q ^FAIL "$work/$name"; then
        head -n 5 "$work/$name.errors" | sed 's/^/    /'
    fi
}

run_suite() {
    local patterns pattern program programs=() first
    need_files "$ours" "$shim" "$layer"
    first=$(command -v clblast_test_xaxpy) || die "CLBlast's tests are missing. Install Debian's clblast-tests."
    theirs=$(env -u LD_LIBRARY_PATH ldd "$first" | awk '$1 == "libclblast.so.1" { print $3 }')
    split_list patterns "$function"
    for program in "${first%axpy}"*; do
        for pattern in "${patterns[@]}"; do
            # shellcheck disable=SC2053 # it is a pattern
            if [[ ${program##*_x} == $pattern ]]; then
                programs+=("$program")
                break
            fi
        done
    done
    [ ${#programs[@]} -gt 0 ] || die "No test of CLBlast's matches --function '$function'."
    for program in "${programs[@]}"; do
        [ "$(jobs -pr | wc -l)" -lt "$jobs" ] || wait -n
        run_program "$program" &
    done
    wait
    cat "$work"/clblast_test_x* | awk '/^PASS/ { ran += $4; refused += $7 }
        END { print ran + 0 " cases ran, and " refused + 0 " had bad arguments and were refused" }'
}
