#!/usr/bin/env bash
# A second run of the generator must give the built catalog's bytes, a target may take at most 8 MB, and no kernel's
# LDS layout may have a bank conflict.
# Usage: catalog_test.sh KERNELGEN CATALOG TARGET LOGIC
set -euo pipefail
kernelgen=$1 catalog=$2 target=$3 logic=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$kernelgen" --target "$target" --logic "$logic" --output "$scratch"
for file in "$scratch"/*; do
    cmp "$file" "$catalog/${file##*/}"
done
for kernel in $("$kernelgen" --target "$target" --logic "$logic" --list); do
    "$kernelgen" --target "$target" --logic "$logic" --print "$kernel" >"$scratch/text"
    grep -q 'LDS bank conflicts.*: 0$' "$scratch/text" || { echo "$kernel has LDS bank conflicts" && exit 1; }
done
bytes=$(cat "$catalog/$target".dat "$catalog/$target"-* | wc -c)
echo "$target: $bytes bytes"
((bytes <= 8000000))
