#!/usr/bin/env bash
# A second run of the generator must give the built catalog's bytes, and a target may take at most 8 MB.
# Usage: catalog_test.sh KERNELGEN CATALOG TARGET LOGIC
set -euo pipefail
kernelgen=$1 catalog=$2 target=$3 logic=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$kernelgen" --target "$target" --logic "$logic" --output "$scratch"
for file in "$scratch"/*; do
    cmp "$file" "$catalog/${file##*/}"
done
bytes=$(cat "$catalog/$target".dat "$catalog/$target"-* | wc -c)
echo "$target: $bytes bytes"
((bytes <= 8000000))
