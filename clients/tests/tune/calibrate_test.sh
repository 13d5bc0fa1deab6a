#!/usr/bin/env bash
# From a survey to a table whose choice has changed.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

cat >logic.yaml <<END
version: 1
targets: [$target]
source: modelled
machine: {bytes_per_cycle: 1000, launch_cycles: 1000}
kernels:
  - {types: [f32], tile: 32x32x16, waves: 1x1}
  - {types: [f32], tile: 64x32x16, waves: 1x1}
END
generate() {
    "$bin/kernelgen" --target "$target" --logic logic.yaml --output own "$@" && cp "$catalog/$target-portable-f32.co" own
}
calibrate() {
    "$bin/crocblas-calibrate" --table "own/$target.dat" "$@"
}
survey() {
    "$bin/gfxsim" --arch "$target" "$@" -- "$bin/crocblas-calibrate" --table "own/$target.dat" --survey f32 --seconds 1
}
choice() {
    "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-info" --explain -r s -m "$1" -n 64 -k 16 | grep -A1 'has chosen'
}
generate

expect 1 'the library uses another table' survey --estimate
export CROCBLAS_CATALOG=$scratch/own
expect 1 'say nothing of a GPU' survey
expect 0 '^[1-9][0-9]* problems timed' survey --estimate
also '^2,([0-9]+,){10}f32,f32,([NT]{2}),gemm_f32_\2_32x32x16_w1x1,[1-9][0-9]*,[1-9][0-9]*$'
grep , output >short.csv
expect 1 'needs 100 at least' calibrate --fit <(head -n 20 short.csv)

# Invented times, by which the taller tile wins on short matrices and loses on the others. The format is that of
# release 0.1.0, which had no version.
echo m,n,k,batches,lda,ldb,ldc,beta,units,splits,ns,input,output,layout,kernel >times.csv
for ((m = 64; m < 64 * 200; m += 64)); do
    problem=$m,64,16,1,$m,16,$m,0,304,1
    echo "$problem,5000,f32,f32,NN,gemm_f32_NN_32x32x16_w1x1"
    echo "$problem,$((m < 3000 ? 3500 : 7000)),f32,f32,NN,gemm_f32_NN_64x32x16_w1x1"
done >>times.csv
calibrate --fit times.csv >corrections.yaml 2>output
also 'with the corrections +0.00% at the median, +0.00% on average'
generate --corrections corrections.yaml
expect 0 gemm_f32_NN_64x32 choice 1000
expect 0 gemm_f32_NN_32x32 choice 9000
expect 0 '^ +1 without 64x32x16_w1x1 +8\.[0-9]+% on average, +42\.9% at most' calibrate --rank times.csv

sed 's/$/\r/; s/,/;/g; s/.*/\U&/' times.csv >saved.csv
expect 0 '^same$' bash -c 'cmp corrections.yaml - && echo same' < <(calibrate --fit saved.csv 2>/dev/null)
expect 1 "bad.csv:3: ns is 'soon'" calibrate --rank "$(sed '3s/,3500,/,soon,/' times.csv >bad.csv && echo bad.csv)"
expect 1 'no times of the table' calibrate --rank <(sed 's/_w1x1/_w2x1/' times.csv)
expect 1 'see --help' calibrate --fit
expect 1 ':2: version 3 needs a newer' calibrate --rank <(sed 's/^2,/3,/' short.csv)
expect 0 "^f32: $((199 + $(sed 1d short.csv | cut -d, -f1-14 | uniq | wc -l))) problems" calibrate --rank <(cat times.csv short.csv)

# --output adds to a file of its own kind, and leaves any other alone.
sed 's/types: .f32./types: [f64] # kept/' corrections.yaml >both.yaml
expect 0 'with the corrections' calibrate --fit times.csv --output both.yaml
expect 0 'types: .f64.' cat both.yaml
also 'types: .f32.$|# kept$' 2
numbers() {
    sed -n '/types/,$p' | tr -cs '0-9-' '\n' | grep '[0-9]' | tail -n +2
}
cmp <(sed '/- types: .f32/,$d' both.yaml | numbers) <(numbers <corrections.yaml) || fail 'the kept network changed'
expect 0 'both.yaml:[0-9]+: ignoring this row' generate --corrections both.yaml
expect 0 gemm_f32_NN_64x32 choice 1000
expect 1 'times.csv is not a sound file of corrections' calibrate --fit times.csv --output times.csv
expect 1 'logic.yaml is not a sound survey' calibrate --survey f32 --output logic.yaml
expect 1 'cannot write absent/times.csv' calibrate --survey f32 --output absent/times.csv

sed 's/name: 64x32/name: 96x32/' corrections.yaml >stale.yaml
expect 0 "stale.yaml:[0-9]+: ignoring this row" generate --corrections stale.yaml
sed '$s/,[^,]*]/]/; $s/^ *[^,]*]/1,1]/' corrections.yaml >cut.yaml
expect 1 "'weights' must list 297 numbers" generate --corrections cut.yaml
sed 's/^version: 2/version: 3/' corrections.yaml >newer.yaml
expect 1 'needs a newer kernelgen' generate --corrections newer.yaml
finish
