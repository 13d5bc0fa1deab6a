#!/usr/bin/env bash
# crocblas-solver-bench's rows and flags. A further argument is a library that spoils libmagma's results.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
bench=("$bin/gfxsim" --arch "$target" -- "$bin/crocblas-solver-bench")
small=(-n 40 --batch_count 9 --rounds 1)

expect 0 '^function,n,batch_count,ms,tflops,residual$' "${bench[@]}" "${small[@]}"
also '^d(potrf|getrf|geqrf|syevd|gesvd),40,1,[0-9.]+,[^,]*,[0-9.e-]+$' 5
also '^dgetrf_batched,32,9,'
expect 0 '^dgetrf_batched,5,3,' "${bench[@]}" -f dgetrf_batched -f dpotrf -n 1 --batch_order 5 --batch_count 3 --alone
also '^d' 2

expect 1 'a result is wrong' "${bench[@]::4}" env LD_PRELOAD="$4" "${bench[4]}" "${small[@]}"
also '^d.*,[0-9.]+e\+[0-9]+$' 6

expect 0 'crocBLAS' "${bench[@]}" --version
expect 0 '^Usage' "${bench[@]}" --help
expect 1 "no function 'dgemm'" "${bench[@]}" -f dgemm
expect 1 "takes a number from 1 to [0-9]+, not '0'" "${bench[@]}" -n 0
expect 1 'has no room' "${bench[@]}" -n 2000000000
expect 1 'there is no GPU' "$bin/gfxsim" --arch none -- "${bench[4]}"
finish
