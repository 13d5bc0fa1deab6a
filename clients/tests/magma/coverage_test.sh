#!/usr/bin/env bash
# magma-test imports each solver and auxiliary routine that the header declares.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

grep -oP '\bmagma\w+(?=\()' "$bin/../include/magma_routines.h" >declared || exit
nm -D --undefined-only --format=just-symbols "$bin/magma-test" >imported
if grep -vxFf imported declared >output; then
    fail "no test calls these routines"
fi
finish
