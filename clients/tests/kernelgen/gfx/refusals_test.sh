#!/usr/bin/env bash
# Each row that a chip cannot hold must be refused with its line and its reason. Usage: refusals_test.sh KERNELGEN
set -uo pipefail
kernelgen=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0 failed=0

while IFS='|' read -r target row reason; do
    printf 'version: 1\ntargets: [%s]\nsource: modelled\nmachine: {bytes_per_cycle: 1, launch_cycles: 1}\nkernels:\n- {%s}\n' \
        "$target" "layouts: TN, $row" >"$scratch/logic.yaml"
    message=$("$kernelgen" --target "$target" --logic "$scratch/logic.yaml" --output "$scratch/catalog" 2>&1)
    if [[ $? == 1 && $message == *"logic.yaml:6: "*"$reason"* ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $row should give '$reason', but gave '$message'"
    fi
done <<'END'
gfx906|types: f8, tile: 64x64x64, waves: 2x2|gfx906 cannot multiply f8
gfx906|types: i32, tile: 64x64x64, waves: 2x2|gfx906 cannot multiply i32
gfx942|types: f64, tile: 64x64x16, waves: 2x2, lanes: 32|no matrix instruction of 32 lanes for f64
gfx906|types: f32, tile: 64x64x16, waves: 2x2, lanes: 3|lanes must be a power of two
gfx942|types: f32, tile: 4096x64x16, waves: 2x2|no side of a tile may exceed 1024
gfx942|types: f32, tile: 96x64x16, waves: 3x2|must be powers of two
gfx942|types: f32, tile: 64x64x24, waves: 2x2|must be powers of two
gfx942|types: f32, tile: 128x128x16, waves: 8x8|at most 1024 threads
gfx942|types: f32, tile: 64x64x16, waves: 2x2, stages: 0|at least 1
gfx942|types: f32, tile: 40x64x16, waves: 2x2|a tile side of 40 is no multiple of 2 waves
gfx942|types: f16, tile: 64x64x8, waves: 2x2|the tile's k must be at least 16
gfx942|types: f16, tile: 64x64x32, waves: 2x2, depth: 2|depth must be a power of two, and at least 4
gfx900|types: i8, tile: 64x64x2, waves: 1x1|must fill whole words
gfx942|types: f32, tile: 256x256x16, waves: 2x1|512 registers for its accumulators
gfx942|types: f32, tile: 256x256x32, waves: 2x2|131072 bytes of LDS
gfx906|types: f32, tile: 256x256x8, waves: 2x2|more vector registers than gfx906 allows
gfx906|types: f32, tile: 256x256x8, waves: 4x2|do not fit a compute unit
gfx942|types: f8, tile: 64x64x128, waves: 2x2, inputs: mx8x4|MX inputs need the type f8, and a scaled matrix instruction
gfx950|types: bf8, tile: 64x64x128, waves: 2x2, inputs: mx8x4|MX inputs need the type f8
gfx950|types: f8, tile: 64x64x64, waves: 2x2, lanes: 32, inputs: mx4x4|a tile's k of at least 128
gfx942|types: f32, tile: 64x64x16, waves: 2x2, work: groups|groups need plain inputs of f16, bf16 or FP8
gfx942|types: f16, tile: 96x64x32, waves: 2x2, work: groups|a tile whose sides are powers of two
gfx1100|types: f32, tile: 8x16x8, waves: 1x1|an even number of rows and of columns
END

echo "$passed passed, $failed failed"
((failed == 0))
