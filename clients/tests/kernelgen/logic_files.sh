#!/usr/bin/env bash
# Runs kernelgen as a user would, on good and mistaken logic files. Usage: logic_files.sh KERNELGEN
set -uo pipefail
kernelgen=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
passed=0 failed=0 target=sm_90a

cat >good.yaml <<'END'
version: 1
targets: [sm_90a]
source: modelled
machine: {bytes_per_cycle: 1700, launch_cycles: 4000}
kernels:
  - {types: [bf16], layouts: [TN], tile: 128x128x64, waves: 8x1, stages: 6, step_cycles: 777}
  - {types: [f64], layouts: [NN, TT], tile: 32x32x16, waves: 2x2, loader: copy}
END

check() {
    local name=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $name"
        cat messages
    fi
}

generate() {
    "$kernelgen" --target "$target" --logic "$1" --output "$2" --ptxas '' 2>messages
}

gives_clean_catalog() {
    rm -rf variant
    generate "$1" variant && diff -r clean variant
}

# same NAME SED_SCRIPT: the edited file gives the very same catalog.
same() {
    sed "$2" good.yaml >edited.yaml
    check "$1" gives_clean_catalog edited.yaml
}

fails_with() {
    generate "$1" kept
    [[ $? == 1 ]] && grep -qF -- "$2" messages && diff -r clean kept
}

# refused SED_SCRIPT LINE REASON: the edited file gets that message, and the catalog in place stays whole.
refused() {
    sed "$1" good.yaml >edited.yaml
    check "$3" fails_with edited.yaml "edited.yaml:$2: $3"
}

check "a clean file" generate good.yaml clean
cp -r clean kept
check "without ptxas, PTX is shipped" grep -q 'wgmma.mma_async' clean/sm_90a-bf16-TN.ptx
"$kernelgen" --dump clean/sm_90a.dat >dump.yaml
check "a row overrules a cycle count" grep -q 'step_cycles: 777,.* name: gemm_bf16_TN_128x128x64_w8x1_stages6,' dump.yaml
check "names list the choices" diff - <("$kernelgen" --target sm_90a --logic good.yaml --list) <<'END'
gemm_bf16_TN_128x128x64_w8x1_stages6
gemm_f64_NN_32x32x16_w2x2_copy
gemm_f64_TT_32x32x16_w2x2_copy
END
check "one kernel is printed" test "$("$kernelgen" --target sm_90a --logic good.yaml \
    --print gemm_f64_TT_32x32x16_w2x2_copy | grep '\.entry' | cut -d '(' -f 1)" = \
    ".visible .entry gemm_f64_TT_32x32x16_w2x2_copy"

same "a second run" ''
same "CRLF" 's/$/\r/'
same "a byte-order mark" '1s/^/\xef\xbb\xbf/'
same "upper case" 's/.*/\U&/'
same "blank lines and comments" 's/$/ # why\n/'
same "one word for a list" 's/\[bf16\]/bf16/'
same "a preset spelled out" 's/loader: copy/&, stages: 4/'

refused '1s/1/2/' 1 "version 2 needs a newer kernelgen"
refused '1d' 1 "'version' is missing"
refused '2s/sm_90a/gfx942/' 2 "'targets' does not list sm_90a"
refused '3s/modelled/guessed/' 3 "source must be one of measured, modelled; not 'guessed'"
refused '4s/1700/-1/' 4 "bytes_per_cycle must be a whole number from 1"
refused '6s/stages:/stage:/' 6 "a key must be one of types, layouts"
refused '6s/stages: 6/&, stages: 5/' 6 "'stages' is given twice"
refused '6s/\[bf16\]/[]/' 6 "'types' is empty"
refused '6s/128x128x64/128x128/' 6 "tile must look like 128x256x32"
refused '6s/ waves: 8x1,//' 6 "'waves' is missing"
refused '7s/f64/f128/' 7 "types must be one of f16, bf16"
refused '7s/}/, only: [sm_80]}/' 7 "only must be one of sm_90a; not 'sm_80'"
refused '7p' 8 "line 7 already makes gemm_f64_NN_32x32x16_w2x2_copy"
refused '7s/}/]/' 7 "did not find expected ',' or '}'"
refused '7s/$/\n---\nversion: 1/' 9 "a second YAML document starts here"
refused 'd' 1 "the file is empty"
refused '6s/stages: 6/stages: 8/' 6 \
    "gemm_bf16_TN_128x128x64_w8x1_stages8 cannot be built for sm_90a: 8 stages take 262272 bytes of shared memory"
refused '7s/32x32x16/256x128x16/' 7 \
    "gemm_f64_NN_256x128x16_w2x2_copy cannot be built for sm_90a: a consumer thread needs 576 registers"
head -c 300000 /dev/zero | tr '\0' '#' >large.yaml
check "a file past the limit" fails_with large.yaml "large.yaml: larger than the limit of 262144 bytes"
head -c 200000 /dev/zero | tr '\0' '[' >deep.yaml
check "deep nesting" fails_with deep.yaml "deep.yaml:1: nesting may be at most 16 deep"
seq -f '- &a%g x' 2000 >anchors.yaml
check "many anchors" fails_with anchors.yaml "anchors.yaml:1025: a file may have at most 1,024 anchors"
check "a missing file" fails_with absent.yaml "absent.yaml: No such file or directory"

target=opencl-some-gpu
cat >good.yaml <<'END'
version: 1
targets: [opencl-some-gpu]
source: modelled
machine: {bytes_per_cycle: 400, launch_cycles: 4000}
kernels:
  - {types: [f32], layouts: [TN], tile: 64x32x16, waves: 2x2, multiplier: mma, resident: 5}
END
rm -r clean kept
check "a clean OpenCL file" generate good.yaml clean
cp -r clean kept
check "its table is all" test "$(ls clean)" = $target.dat
name=gemm_f32_TN_64x32x16_w2x2_mma
check "a hint is in the row, not the name" grep -q "resident: 5,.* name: $name,.* shared_bytes: 14336}" \
    <("$kernelgen" --dump clean/$target.dat)
check "its macros are printed" grep -q '^tiled.c -DTILE_M=64 .*-DA_IS_TRANSPOSED=1 -DB_IS_TRANSPOSED=0 .*-DUSES_MMA=1' \
    <("$kernelgen" --target $target --logic good.yaml --print $name)
printf '%s\n' 'version: 1' 'targets: [opencl]' 'source: measured' \
    "exact: [{input: f32, output: f32, layout: TN, m: 77, n: 8, k: 9, kernel: $name}]" >exact.yaml
"$kernelgen" --target $target --logic good.yaml --exact exact.yaml --output tuned
check "the tuner's rows join any OpenCL table" grep -q '{m: 77,' <("$kernelgen" --dump tuned/$target.dat)
refused '2s/-some-gpu//' 2 "'targets' does not list $target"

# unbuildable TYPE TILE WAVES REASON
unbuildable() {
    refused "6s/f32/$1/; 6s/64x32x16/$2/; 6s/2x2/$3/" 6 "gemm_$1_TN_$2_w$3_mma cannot be built for $target: $4"
}
unbuildable i8 64x32x16 2x2 "OpenCL's types are f16, f32, f64, c32 and c64"
unbuildable f32 96x32x16 2x2 "the numbers of tile and waves must be powers of two"
unbuildable f32 512x512x16 8x8 "a workgroup has at most 32 waves"
unbuildable f32 64x8x16 2x2 "a wave's part of the tile must be at least 16x8"
unbuildable f64 128x128x16 1x1 "a thread's accumulators would take more than 256 registers"
unbuildable f32 64x32x4 2x2 "the tile's k must be from 8 to 256"
unbuildable c64 16x8x64 1x1 "32 threads cannot load a line of 64 elements at once"

echo "$passed passed, $failed failed"
((failed == 0))
