#!/usr/bin/env bash
# log_test.sh BIN TARGET CATALOG PROGRAM: what each level and bit of the log prints, and where.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
program=$4
run() { "$bin/gfxsim" --arch "$target" -- env "$@" "$program"; }
product='^product 0 35 1 47$' prefix='^\[[0-9-]{10} [0-9:]{8}\]\[HIPBLASLT\]\[[0-9]+\]'

expect 1 '^product 0 0 0 0$' run WITHOUT_BIAS=1
also . 1
expect 1 "$prefix\[Error\]\[hipblasLtMatmul\] the epilogue's bias is null$" run WITHOUT_BIAS=1 HIPBLASLT_LOG_LEVEL=1
also . 2

# A level has the layers below it, and overrules the mask.
expect 0 "$prefix\[Trace\]\[hipblasLtMatmul\] Adesc=\[type=f32_r rows=2 cols=2 ld=2 .* epilogue=6 " \
    run HIPBLASLT_LOG_LEVEL=4 HIPBLASLT_LOG_MASK=48
also "$prefix\[Info\]\[hipblasLtMatmul\] algorithm=[1-9][0-9]* kernel=[a-z]" 1
also '\[Api\]|^hipblaslt-bench' 0

expect 0 "$prefix\[Hints\].* HIPBLASLT_TUNING_OVERRIDE_FILE is ignored" run HIPBLASLT_LOG_MASK=4 HIPBLASLT_TUNING_OVERRIDE_FILE=theirs
also "$product"

expect 0 "$product" run HIPBLASLT_LOG_MASK=0x30 HIPBLASLT_LOG_FILE=log-%i.txt
also . 1
expect 0 '^log-[0-9]+.txt$' ls
expect 0 '^hipblaslt-bench --api_method c -m 2 -n 2 -k 2 .*--beta 0 .*--activation_type relu --bias_vector ' cat log-*.txt
also "$prefix\[Api\]\[hipblasLtMatmulDescSetAttribute\]" 2
also '\[(Trace|Info)\]' 0

expect 0 'cannot open absent/log, which HIPBLASLT_LOG_FILE names' run HIPBLASLT_LOG_MASK=32 HIPBLASLT_LOG_FILE=absent/log
also '^hipblaslt-bench' 1
expect 0 "HIPBLASLT_LOG_LEVEL is 'all', and is ignored" run HIPBLASLT_LOG_LEVEL=all
also "$product"
finish
