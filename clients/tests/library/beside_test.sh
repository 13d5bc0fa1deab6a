#!/usr/bin/env bash
# The library finds a libamdhip64 that lies beside it, where no search path leads.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
mkdir rocm
cp "$bin/../lib/librocblas.so.5" rocm
ln -s "$bin/../lib/gfxsim/libamdhip64.so.7" rocm
expect 0 "^$target$" "$bin/gfxsim" --arch "$target" -- \
    env -u LD_LIBRARY_PATH LD_PRELOAD="$PWD/rocm/librocblas.so.5" "$4"
finish
