#!/usr/bin/env bash
# Every tool that writes a file meets a full disk, a kill and a limit on file sizes at each step in turn.
source "$(dirname "$0")/../expect.sh"
libexec=$bin/../libexec

for tool in rocblas-gemm-tune crocblas-info crocblas-calibrate kernelgen rocblas-bench; do
    expect 0 "^($tool .crocBLAS. |rocBLAS version: [0-9.]+crocblas-)[0-9]+\.[0-9]+\.[0-9]+$" "$bin/$tool" --version
    expect 1 'cannot write the standard output: No space' bash -c '"$0" --help >/dev/full' "$bin/$tool"
    expect 1 'cannot write the standard output' bash -c '"$0" --help >&-' "$bin/$tool"
done
for command in 'rocblas-bench -f dot' 'rocblas-bench -m 8 --splits 1' 'rocblas-gemm-tune -m 8 --kernels 32x32' crocblas-info; do
    expect 1 'cannot write the standard output' bash -c "\"\$0/gfxsim\" --arch $target --estimate -- \"\$0\"/$command >/dev/full" "$bin"
done

# The tools work in the folder "work". A reader sees neither hidden drafts nor a CSV file's comments.
contents() {
    local file files=()
    for file in work/*; do
        [[ -e $file ]] && files+=("$file")
    done
    if [[ $file == *.csv ]]; then grep -v -e '^#' -e '^$' "$file"; else cksum "${files[@]}"; fi
}

start_again() {
    rm -rf work mark
    cp -a before work
}

is_old_or_new() {
    [[ $1 == "$old" || $1 == "$new" ]]
}

# The old lines come first, and the others are whole.
has_grown_whole() {
    [[ $1 == "$old" ]] || { [[ $1 == "$old"$'\n'* ]] && ! grep -qvE "$whole_line" <<<"${1#"$old"$'\n'}"; }
}

# check_run WHAT JUDGE STATUS COMMAND...: status 0 promises the whole result, and a failure must say so.
check_run() {
    local what=$1 judge=$2 status=$3 found
    shift 3
    found=$(contents)
    $judge "$found" || fail "$what left $(ls -A work) neither old nor new"
    if ((status == 0)) && [[ $found == "$old" ]]; then
        fail "$what ended with status 0, but wrote nothing"
    elif ((status != 0)) && [[ $what != *kill* ]]; then
        [[ $(<output) =~ No\ space|too\ large|cannot\ be\ written ]] || fail "$what gave no reason"
        ! compgen -G 'work/.crocblas*' >/dev/null || fail "$what left a draft"
    fi
    # What was interrupted must not be in the next run's way.
    if [[ $what == *kill* && -n $resumes ]]; then
        "$@" >output 2>&1 && found=$(contents) && $judge "$found" && [[ $found != "$old" ]] ||
            fail "the run after $what failed"
    fi
}

# sweep PROGRAM LEAST_STEPS JUDGE COMMAND...
sweep() {
    local program=$1 least=$2 judge=$3 step status
    shift 3
    start_again
    old=$(contents)
    "$@" >output 2>&1 || fail "$* failed"
    new=$(contents)
    [[ $new != "$old" ]] || fail "$* changed nothing"
    local bytes
    bytes=$(stat -c %s work/* | sort -n | tail -1)
    for fault in fail kill; do
        for ((step = 1; ; step++)); do
            start_again
            # A sanitizer's runtime would insist on coming first.
            { ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$libexec/write-faults.so \
                WRITE_FAULT="$program $fault $step" WRITE_FAULT_MARK=mark "$@"; } >output 2>&1
            status=$?
            [[ -e mark ]] || break
            check_run "$program $fault $step" "$judge" $status "$@"
        done
        ((step > least)) || fail "$program wrote in only $((step - 1)) steps"
    done
    for limit in $((bytes / 2)) $((bytes - 40)) $((bytes - 1)); do
        start_again
        prlimit --fsize=$limit "$@" 2>&1 | cat >output
        check_run "$program limit $limit" "$judge" "${PIPESTATUS[0]}" "$@"
    done
    rm -rf before
    mkdir before
}

# The tuner and the calibrator, on a catalog whose costs mislead the selector.
small=gemm_f32_NN_32x32x16_w1x1
cat >logic.yaml <<END
version: 1
targets: [$target]
source: modelled
machine: {bytes_per_cycle: 1000, launch_cycles: 1000}
kernels:
  - {types: [f32], tile: 32x32x16, waves: 1x1}
  - {types: [f32], tile: 64x32x16, waves: 1x1}
END
mkdir before catalog
ln -s "$catalog/$target-portable-f32.co" catalog
"$bin/kernelgen" --target "$target" --logic logic.yaml --output catalog || exit
export CROCBLAS_CATALOG=$PWD/catalog
simulated=("$bin/gfxsim" --arch "$target" --estimate --)
tune=("${simulated[@]}" "$bin/rocblas-gemm-tune" -m 8 -n 8 -k 8 --workspace 0)

printf '%s\n%s' version,target,transA,transB,M,N,K,input_type,output_type,kernel,lda,ldb \
    "1,$target,N,N,8,8,8,f32_r,f32_r,$small,8,8" >tuned.csv
cp tuned.csv before
resumes=yes whole_line='^version,.*,default_us$|^2,([^,]*,){15}[0-9]+\.[0-9][0-9],[0-9]+\.[0-9][0-9]$'
sweep rocblas-gemm-tune 12 has_grown_whole "${tune[@]}" -m 16 --output work/tuned.csv

printf 'version: 1\ntargets: %s\nsource: modelled\nexact:\n- {input: f32, output: f32, layout: TT, m: 1, n: 1, k: 1, kernel: k}\n' \
    "$target" >before/exact.yaml
resumes=
sweep rocblas-gemm-tune 5 is_old_or_new "${tune[@]}" --output tuned.csv --logic work/exact.yaml

calibrate=("$bin/crocblas-calibrate" --table "catalog/$target.dat")
printf '%s\n%s' m,n,k,batches,lda,ldb,ldc,beta,units,splits,ns,input,output,layout,kernel \
    "8,8,8,1,8,8,8,0,304,1,5000,f32,f32,NN,$small" >before/times.csv
whole_line='^m,n,k,.*,kernel$|^version,.*,splits,ns$|^([0-9]+,){11}f32,f32,[NT]{2},gemm_.*_w1x1$'
sweep crocblas-calibrate 4 has_grown_whole "${simulated[@]}" "${calibrate[@]}" --survey f32 --seconds 1e-9 --output work/times.csv

# A catalog's table and modules change as one. PTX needs no assembler.
hopper() {
    printf 'version: 1\ntargets: sm_90a\nsource: modelled\nmachine: {bytes_per_cycle: %s, launch_cycles: 9}\n' "$1"
    printf 'kernels: [{types: f16, layouts: [%s], tile: 64x64x64, waves: 4x1}]\n' "$2"
}
hopper 8 NN >old.yaml
hopper 9 'NN, TN' >new.yaml
generate=("$bin/kernelgen" --target sm_90a --ptxas '')
"${generate[@]}" --logic old.yaml --output before || exit
cp -a before old
resumes=yes
sweep kernelgen 25 is_old_or_new "${generate[@]}" --logic new.yaml --output work

chmod 600 old/sm_90a.dat
"${generate[@]}" --logic new.yaml --output old
expect 0 '^600 regular file$' stat -c '%a %F' old/sm_90a.dat
echo 'my notes' >old/sm_90a-f16-TN.ptx
expect 1 'sm_90a-f16-TN.ptx is no file of a catalog' "${generate[@]}" --logic new.yaml --output old
expect 0 '^my notes$' cat old/sm_90a-f16-TN.ptx

# The build's own tools.
cp old/sm_90a-f16-NN.ptx before
resumes=
sweep pack 5 is_old_or_new "$libexec/pack" old/sm_90a.dat work/sm_90a-f16-NN.ptx
cp old/sm_90a-f16-NN.ptx before
sweep seal 5 is_old_or_new "$libexec/seal" work/sm_90a-f16-NN.ptx
"$libexec/bundle" before/texts.zst old old.yaml
sweep bundle 4 is_old_or_new "$libexec/bundle" work/texts.zst new new.yaml
expect 1 'new.yaml is not a bundle' "$libexec/bundle" new.yaml old old.yaml
finish
