#!/usr/bin/env bash
# rocblas-gemm-tune, the override file and exact rows, on a catalog whose costs mislead the selector.
source "$(dirname "$0")/../expect.sh"

large=gemm_f32_NN_128x128x16_w2x2
small=gemm_f32_NN_32x32x16_w1x1
cat >logic.yaml <<END
version: 1
targets: [$target]
source: modelled
machine: {bytes_per_cycle: 1000, launch_cycles: 1000000}
kernels:
  - {types: [f32], layouts: [NN], tile: 128x128x16, waves: 2x2, step_cycles: 1, latency_cycles: 1, tile_cycles: 1}
  - {types: [f32], layouts: [NN], tile: 32x32x16, waves: 1x1}
END
build_catalog() {
    mkdir -p catalog
    ln -sf "$catalog/$target"-*-*.co catalog
    "$bin/kernelgen" --target "$target" --logic logic.yaml --output catalog "$@"
}
build_catalog || exit
export CROCBLAS_CATALOG=$PWD/catalog

tune() {
    "$bin/gfxsim" --arch "$target" --estimate -- "$bin/rocblas-gemm-tune" "$@"
}
run() {
    "$bin/gfxsim" --arch "$target" -- "$bin/rocblas-bench" --shapes shapes.csv -v 1 "$@"
}
with() {
    ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=$1 run "${@:2}"
}

printf 'm,n,k\n64,64,128\n96,64,128\n64,64,128\n' >shapes.csv
expect 0 ",64,64,128,1,0,$large," run

# A repeated problem counts for its whole work but is tuned once, and a second run has nothing to do.
expect 0 '^\[1/2\] f32 NN 64x64x128' tune --shapes shapes.csv --output tuned.csv
also "us with $small" 2
expect 0 '^0 tuned, 2 done before, 0 left' tune --shapes shapes.csv --output=tuned.csv
expect 0 ",0,$small," with tuned.csv
also ",0,$small," 3
also crocBLAS: 0
expect 0 ",0,$large," with tuned.csv --lda 200

# hipBLASLt's products, from its log. The GEMM inside may write accumulators, and have expanded inputs.
products=("-r s --bias_vector --activation_type gelu" "-r s --d_type f16_r --amaxD -m 96"
    "-r f8_r --d_type bf16_r --scaleA 5 --scaleB 4 -m 32")
multiply() {
    for flags in "${products[@]}"; do
        read -ra words <<<"$flags"
        "$bin/gfxsim" --arch "$target" -- "$bin/hipblaslt-bench" -m 64 -n 64 -k 128 -i 1 -j 0 "${words[@]}" || return
    done
}
HIPBLASLT_LOG_MASK=40 expect 0 "kernel=$large " multiply
also "kernel=$large " 3
mv output products.log
expect 0 '^3 tuned, 0 done before' tune --yaml products.log --output products.csv
expect 0 '^0 tuned, 3 done before' tune --yaml products.log --output products.csv
expect 0 "^2,$target,N,N,32,64,128,1,0,0,any,f32_r,f32_r,f32_r,$small," cat products.csv
HIPBLASLT_LOG_MASK=8 ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=products.csv expect 0 "kernel=$small " multiply
also "kernel=$small " 3
also crocBLAS: 0

# Candidates are checked where the simulator computes all.
expect 0 "us with $small" "$bin/gfxsim" --arch "$target" --profile -- "$bin/rocblas-gemm-tune" -m 64 -n 64 -k 64
also 'no candidate is checked' 0
expect 1 'say nothing of a GPU' "$bin/gfxsim" --arch "$target" -- "$bin/rocblas-gemm-tune" -m 64

# A run that stops early is taken up again, after a spreadsheet has been at its file.
expect 0 '^0 tuned, 0 done before, 2 left. Run again' tune --shapes shapes.csv --budget 0.000001 --output part.csv
printf '%s' "$(head -2 tuned.csv | tr , ';')" >part.csv
expect 0 '^1 tuned, 1 done before, 0 left' tune --shapes shapes.csv --output part.csv
expect 0 ",0,$small," with part.csv
also ",0,$small," 3
also crocBLAS: 0

# The profile that a program writes, with other routines in it.
ROCBLAS_LAYER=4 ROCBLAS_LOG_PROFILE_PATH=profile.yaml run >/dev/null
echo '- { rocblas_function: rocblas_saxpy, N: 100 }' >>profile.yaml
expect 0 '^2 tuned' tune --yaml profile.yaml
also '^Leaving out 1 of 3' 1
also "^2,$target,N,N,64,64,128,1,64,128,any,f32_r,f32_r,f32_r,$small," 1

# Files as people write them.
header=version,target,transA,transB,M,N,K,input_type,output_type,kernel
row=1,$target,N,N,64,64,128,f32_r,f32_r
printf '\xEF\xBB\xBF%s\r\n\r\n# mine\r\n%s\r\n' "KERNEL, ${header%,*}" "\"${small^^}\", ${row^^}" >saved.csv
expect 0 ",64,64,128,1,0,$small," with saved.csv
also ",96,64,128,1,0,$large," 1
also crocBLAS: 0
printf '%s\n' "$header" "$row,$small" "$row,$large" >twice.csv
expect 0 ",64,64,128,1,0,$large," with twice.csv
printf '%s\n' "$header" "$row,$small" "2${row#1}," >cancelled.csv
expect 0 ",64,64,128,1,0,$large," with cancelled.csv
also crocBLAS: 0
printf '%s\n' "$header,splits" "$row,$small,4" >split.csv
expect 0 ",64,64,128,1,0,$small,4," with split.csv
expect 0 ",64,64,128,1,0,$large,1," with split.csv --workspace 256

# A faulty row costs a warning and that row alone. The tuner adds nothing to such a file.
printf '%s\n' "$header" "$row,gemm_gone" "3,${row#1,},$small" "${row/64/x},$small" "${row/64/96},$small" >faulty.csv
expect 0 ",96,64,128,1,0,$small," with faulty.csv
also "faulty.csv:2: .*has no kernel gemm_gone" 1
also 'faulty.csv:3: version 3 needs a newer crocBLAS' 1
also "faulty.csv:4: M must be plain digits.*'x'" 1
expect 1 'faulty.csv is left as it is' tune --shapes shapes.csv --output faulty.csv
head -2 faulty.csv >gone.csv
expect 0 '^1 tuned, 0 done before' tune -m 64 -n 64 -k 128 --output gone.csv
printf 'transA,transB,M,N,batch_count,K,solution_index\nN,N,64,64,1,128,2\n' >amd.csv
expect 0 "those of AMD's tuner name other kernels" with amd.csv
also ",0,$large," 3
sed "s/$target/gfx0/" tuned.csv >other.csv
expect 0 "other.csv has no row for $target" with other.csv
expect 0 'missing.csv: No such file' with missing.csv

# A last line that was cut short is in nobody's way. One with a mistake in it is left to the user.
for torn in 2 "1,$target,N,N,96,6" "2,$target,N,N,96,64,128,1,96,128,any,f32_r,f32_r,f3" version,targ; do
    printf '%s\n%s' "$(head -2 tuned.csv)" "$torn" >torn.csv
    expect 0 '^1 tuned, 1 done before' tune --shapes shapes.csv --output torn.csv
    expect 0 ",96,64,128,1,0,$small," with torn.csv
    also crocBLAS: 0
done
printf '%s\n%s' "$header" "${row/64/x},$small" >typed.csv
expect 1 'typed.csv is left as it is' tune --shapes shapes.csv --output typed.csv

# The longest file is taken up again, and gets no row that the library would not read.
{ echo m,n,k && seq -f '64,64,%.0f' 100000; } >many.csv
{ echo "$header,lda,ldb" && seq 99999 | sed "s/.*/1,$target,N,N,64,64,&,f32_r,f32_r,,64,&/"; } >long.csv
expect 0 '^0 tuned, 99999 done before, 1 left' tune --shapes many.csv --output long.csv --budget 0.000001
expect 1 'long.csv has the 100000 rows that the library reads' tune --shapes shapes.csv --lda 99 --output long.csv

# Files of another kind are left as they are, whatever names they go by.
cp logic.yaml logic.before
cp tuned.csv tuned.before
ln -s tuned.csv soft.csv
ln tuned.csv hard.csv
ln -s new.csv dangling.csv
expect 1 'logic.yaml is not a sound file of exact rows' tune --shapes shapes.csv --logic logic.yaml
also '^\[1/' 0
expect 1 'logic.yaml is left as it is' tune --shapes shapes.csv --output logic.yaml
expect 1 'tuned.csv is not a sound file of exact rows' tune --shapes shapes.csv --logic tuned.csv
for name in tuned.csv ./tuned.csv soft.csv hard.csv; do
    expect 1 'cannot hold both' tune --shapes shapes.csv --output tuned.csv --logic $name
done
expect 1 'cannot hold both' tune --shapes shapes.csv --output new.csv --logic dangling.csv
expect 1 'cannot hold both' tune --shapes shapes.csv --logic output
expect 1 'cannot write absent/exact.yaml' tune --shapes shapes.csv --logic absent/exact.yaml
[[ ! -e new.csv ]] && cmp logic.yaml logic.before && cmp tuned.csv tuned.before || fail 'a refused run changed a file'

# A file of exact rows keeps its other rows, its comments, its targets, its permissions and its link.
mkdir kept
cat >kept/exact.yaml <<END
# mine
Version: 1
targets: [gfx0, $target]
exact:
- input: f32 # by hand
  output: f32
  layout: NN
  m: 7
  n: 8
  k: 9
  kernel: $small
- {input: f32, output: f32, layout: NN, m: 64, n: 64, k: 128, lda: 64, ldb: 128, kernel: $large}
source: modelled
END
chmod 640 kept/exact.yaml
ln -s kept/exact.yaml link.yaml
expect 0 "link.yaml:12: the new row .* replaces $large" tune --shapes shapes.csv --output tuned.csv --logic link.yaml
cp kept/exact.yaml once.yaml
expect 0 "m: 7, n: 8, k: 9, kernel: $small" cat kept/exact.yaml
also "kernel: $small" 3
also '# (mine|by hand)$' 2
also "^targets: .gfx0, $target.$"
expect 0 '^640 regular file,777 symbolic link$' paste -sd, <(stat -c '%a %F' kept/exact.yaml link.yaml)
tune --shapes shapes.csv --output tuned.csv --logic link.yaml >output 2>&1
cmp once.yaml link.yaml || fail 'the same rows changed the file again'
sed -i s/modelled/measured/ once.yaml
expect 1 'once.yaml are measured, and the new ones modelled' tune --shapes shapes.csv --logic once.yaml
sed -i "s/, $target//" once.yaml
expect 1 "'targets' does not list $target" tune --shapes shapes.csv --logic once.yaml
{ printf 'version: 1\ntargets: %s\nsource: modelled\nexact:\n' "$target" &&
    seq -f '- {input: f32, output: f32, layout: TT, m: 1, n: 1, k: %.0f, kernel: k}' 4095; } >full.yaml
expect 1 'kernelgen would refuse full.yaml' tune --shapes shapes.csv --output tuned.csv --logic full.yaml

# Streams.
expect 0 "^  - .input: f32, .*m: 96, .*$small" tune --shapes shapes.csv --output /dev/stdout --logic /dev/stdout
also "^2,$target,N,N,.*$small" 2
also '^# Device' 1
expect 0 "^2,$target,N,N,96," cat <(tune --shapes shapes.csv --output /dev/fd/3 3>&1 >/dev/null 2>&1)
expect 0 '^exact:$' cat <(tune --shapes shapes.csv --output /dev/null --logic /dev/fd/3 3>&1 >/dev/null 2>&1)
expect 1 'cannot write /dev/full: No space' tune --shapes shapes.csv --output /dev/full
expect 1 'cannot write /dev/full: No space' tune --shapes shapes.csv --logic /dev/full

# Exact rows, which an override beats, and a variable turns off.
expect 0 '2 done before' tune --shapes shapes.csv --output tuned.csv --logic exact.yaml
build_catalog --exact exact.yaml || exit
expect 0 ",0,$small," run
also ",0,$small," 3
expect 0 ",64,64,128,1,0,$large," with twice.csv
CROCBLAS_EXACT_ROWS=0 expect 0 ",0,$large," run
also ",0,$small," 0
expect 0 ",64,64,128,1,0,$small," with cancelled.csv
sed -i "s/$small/gemm_gone/" exact.yaml
expect 0 "exact.yaml:6.*makes no kernel 'gemm_gone'" build_catalog --exact exact.yaml
sed -i 's/layout: NN/layout: NX/' exact.yaml
expect 1 'exact.yaml:6.*layout' build_catalog --exact exact.yaml
for fault in 'mode: slow' 'b_input: f8'; do
    sed "s/layout: NX/layout: NN, $fault/" exact.yaml >odd.yaml
    expect 1 "odd.yaml:6.*${fault%:*}" build_catalog --exact odd.yaml
done
finish
