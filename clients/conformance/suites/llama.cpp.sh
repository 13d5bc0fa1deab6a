# llama.cpp's own tests of its HIP back end, on hipBLAS 6.4 and our librocblas.so.4
# shellcheck shell=bash source=../lib/gtest.sh
. "$here/lib/gtest.sh"

# The operations whose source in ggml-cuda calls hipBLAS. SSM_SCAN calls only cuBLAS.
operations='MUL_MAT,MUL_MAT_ID,OUT_PROD,SOLVE_TRI,CONV_2D,CONV_3D'
# Attention of three kinds, experts, a state space, and a delta net.
models=(llama gemma3 deepseek2 qwen3moe mamba2 qwen3next)
cases_per_part=50
explanations=$here/llama_cpp/findings.tsv

# list_cases TARGET: the names of the cases, in the order that they run in. Fails if the GPU has none.
list_cases() {
    "$gfxsim" --arch "$1" -- "${llama_cpp[@]}" "$programs/test-backend-ops" support -b ROCm0 -o "$operations" \
        >"$work/support" 2>&1 </dev/null
    awk -f "$here/llama_cpp/cases.awk" "$work/support" | grep . && printf 'model.%s\n' "${models[@]}"
}

# A sample takes the operations in turn, and each one's cases in a random order.
choose_cases() {
    filter=$filter awk -f "$here/llama_cpp/filter.awk" |
        awk -v seed="$seed" 'BEGIN { srand(seed) } { print rand(), NR, $0 }' | sort -g |
        awk '{ split($3, name, "."); print ++turn[name[1]], $0 }' | sort -k1,1n -k2,2g |
        awk -v count="$sample" 'count == "" || NR <= count + 0' | sort -k3,3n | cut -d ' ' -f 4-
}

run_part() {
    gtest_run_named "$1" "$here/llama_cpp/as_gtest" "$programs" "$seed" "${llama_cpp[@]}" <"$2"
}

run_cases() {
    local part
    rm -f "$work"/part-*
    awk -v target="$1" '$2 == "large" { print "SKIP", target, $1 ": too large to simulate" }' "$work/cases"
    awk '!/^model[.]/ && NF == 1' "$work/cases" | split -a 5 -l $cases_per_part - "$work/part-operations-"
    grep '^model[.]' "$work/cases" | split -a 5 -l 1 - "$work/part-model-"
    for part in "$work"/part-*; do
        [ ! -e "$part" ] || start_job run_part "$1" "$part"
    done
    wait
}

# ggml's programs fall back to the CPU, and report success, both without the back end and without rocBLAS.
run_target() {
    # Debian builds ggml for nothing newer than these two.
    [[ $1 == gfx9* ]] && simulator_options=(--borrow gfx90a) || simulator_options=(--borrow gfx1100)
    if ! list_cases "$1" >"$work/all"; then
        echo "FAIL $1 backend.loads: ggml's HIP back end did not load, or found no GPU"
        grep -v 'failed to enumerate' "$work/support" | sed 's/^/    /'
        return
    fi
    choose_cases <"$work/all" >"$work/cases"
    [ -s "$work/cases" ] || die 'No case of llama.cpp matches --filter and --sample.'
    run_cases "$1" | sed -u '/^SKIP /s/by the program itself. //' | tee "$work/verdicts"
    grep -q '^PASS ' "$work/verdicts" || echo "FAIL $1 backend.calls: no case made a rocBLAS call and came out right"
}

run_suite() {
    local root=$cache/sid/root unpacked=$cache/sid/unpacked backends programs llama_cpp
    need_files "$build/lib/librocblas.so.4"
    debian_unpack sid libggml0-backend-hip llama.cpp-tests || exit 2
    use_our_libraries sid
    programs=$root/usr/libexec/x86_64-linux-gnu/llama.cpp-tests
    backends=$root/usr/lib/x86_64-linux-gnu/ggml/backends0
    # ggml finds its CPU back ends in the working directory. It says why one fails to load only if a variable names it.
    mkdir "$work/backends"
    ln -s "$backends"/libggml-cpu-*.so "$work/backends"
    llama_cpp=(env -C "$work/backends" -u ROCBLAS_LOG_PATH -u ROCBLAS_LOG_TRACE_PATH ROCBLAS_LAYER=1
        GGML_BACKEND_PATH="$backends/libggml-hip.so" GGML_NO_BACKTRACE=1 OMP_WAIT_POLICY=passive "${loader[@]}")
    echo "llama.cpp $(<"$unpacked/llama.cpp-tests"), ggml $(<"$unpacked/libggml0-backend-hip") and" \
        "hipBLAS $(<"$unpacked/libhipblas2"), unmodified, on our librocblas.so.4 and simulated GPUs"
    for_each_target run_target
}
