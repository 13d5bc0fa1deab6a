#!/usr/bin/env bash
# Some test calls each C function that a library exports: through the API table, or by its name.
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export LC_ALL=C

names() {
    grep -oE '\b[c]?rocblas_\w+' | grep -v '^rocblas_internal_'
}

"$bin/rocblas-test" --list_entry_points >called || exit
find "$bin/.." -type f -executable -name '*-test' -exec nm -D --undefined-only {} + | names >>called
# A test of an older library looks a name up in quotes, or joins it from two such parts.
for source in "$tests"/*.cpp; do
    for stem in $(grep -oP '(?<=")rocblas_\w+(?=")' "$source"); do
        printf "$stem%s\n" "" $(grep -oP '(?<=")_\w+(?=")' "$source")
    done
done >>called
for library in "$bin"/../lib/librocblas.so.[0-9]; do
    nm -D --defined-only "$library" | names | sort -u >exported
    sort -u called | comm -13 - exported >output
    if [[ ! -s exported || -s output ]]; then
        fail "no test calls these functions of $(basename "$library")"
    fi
done
finish
