#!/usr/bin/env bash
# foreign_test.sh PROGRAM OURS THEIRS: a program that was built on CLBlast's own header and library runs on ours, and the
# private functions that CLBlast's tests import give the same on both.
set -euo pipefail
program=$1 ours=$2 theirs=$3
on() { LD_BIND_NOW=1 LD_PRELOAD=$1 "${@:2}"; }

[[ $(on "$ours" env LD_TRACE_LOADED_OBJECTS=1 "$program" | grep libclblast) == *"$ours"* ]]
on "$ours" "$program"
export CLBLAST_ARGUMENTS='-third 1 -other'
expected=$(on "$theirs" "$program" -first 5 --second 2)
diff <(echo "$expected") <(on "$ours" "$program" -first 5 --second 2)
