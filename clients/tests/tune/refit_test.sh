#!/usr/bin/env bash
# The shipped corrections are what logic/refit makes of the shipped surveys.
logic=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../../../logic
source "$logic/../clients/tests/expect.sh"

cp -r "$logic" copy
rm copy/corrections/*
CROCBLAS_BUILD=$bin/.. expect 0 '^bf16: [0-9]{5} problems' copy/refit
also 'leaving out' 0
diff -rq "$logic/corrections" copy/corrections >output || fail 'the corrections are stale. Run logic/refit'
expect 2 "'gfx0' needs a logic file" copy/refit gfx0
finish
