# CLBlast's own tests, from Debian's clblast-tests, on libclblast.so.1 and an OpenCL device; --function 'gemm*' picks some
# shellcheck shell=bash

ours=$build/lib/libclblast.so.1
layer=$build/libexec/precision-layer.so

on_ours() {
    env OPENCL_LAYERS="$layer" LD_LIBRARY_PATH="$build/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
}

# The dynamic loader must bind all that a program imports of CLBlast to our library. That takes the function which
# launches kernels from the OpenCL loader's own handle, so nothing in the process may import it.
reaches_ours() {
    on_ours LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_DEBUG=bindings "$1" 2>&1 |
        awk -v program="file $1 [0] to " -v ours=" to $ours [0]" '
            index($0, program) && /symbol `_ZN7clblast/ {
                imports++
                strays += !index($0, ours)
            }
            /undefined symbol/ || (/symbol `clEnqueueNDRangeKernel/ && !/binding file [^ ]*libOpenCL/) { strays++ }
            END { exit strays || !imports }'
}

run_program() {
    local name=${1##*/}
    if ! reaches_ours "$1"; then
        echo "FAIL opencl $name: its routines are not bound to $ours, or something else can launch kernels"
        return
    fi
    {
        on_ours "$1" -verbose -cblas 1 -clblas 0 2>"$work/$name.errors"
        printf '\nexit status %d\n' $?
    } | awk -v program="$name" -f "$here/clblast/verdicts.awk" >"$work/$name"
    cat "$work/$name"
    if grep -q ^FAIL "$work/$name"; then
        head -n 5 "$work/$name.errors" | sed 's/^/    /'
    fi
}

run_suite() {
    local patterns pattern program programs=() first
    need_files "$ours" "$layer"
    first=$(command -v clblast_test_xaxpy) || die "CLBlast's tests are missing. Install Debian's clblast-tests."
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
