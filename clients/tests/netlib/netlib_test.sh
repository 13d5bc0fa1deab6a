#!/usr/bin/env bash
# libblas.so.3: its exports, where calls run, tiles, failures, threads, forks, jumps and ranks.
# shellcheck source=../expect.sh
. "$(dirname "$0")/../expect.sh"
unset "${!CROCBLAS_OFFLOAD@}" CROCBLAS_HOST_BLAS CROCBLAS_RUNTIME SLURM_LOCALID
export LC_ALL=C CROCBLAS_OFFLOAD_REPORT=1 OCL_ICD_VENDORS=$scratch
ours=$bin/../lib/netlib/libblas.so.3
reference=$(echo /usr/lib/*/blas/libblas.so.3)
[ -e "$reference" ] || reference=$(cc -print-file-name=libblas.so.3)
program=("$bin/../libexec/netlib-test" "$ours" "$reference")
simulated=("$bin/gfxsim" --arch "$target")
strict=(env CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_HOST_BLAS=none)
right='results are right'

if [[ $reference == */blas/* ]]; then
    exports() { nm --dynamic --defined-only --format=just-symbols "$1"; }
    expect 0 '^crocblas_netlib$' comm -3 <(exports "$ours") <(exports "$reference" | grep -v gemmtr)
    also gemmtr 8
    also . 9
fi
expect 0 'soname: \[libblas.so.3\]' readelf --dynamic "$ours"
also 'NEEDED.*(hip|cuda|OpenCL|blas)' 0

# Small calls never look for a device. The system's BLAS is found past any number of copies of ours.
mkdir copy
cp "$ours" copy
expect 0 "$right" env LD_LIBRARY_PATH="${ours%/*}:$scratch/copy" "${program[@]}" all 9
also ' 0 calls ran on the device.* 81 on /(usr/)?lib'
also crocBLAS 1
expect 0 'crocBLAS itself' env CROCBLAS_HOST_BLAS="$scratch/copy/libblas.so.3" "${program[@]}" brief 9
expect 0 'is ignored.*missing' env CROCBLAS_HOST_BLAS="$scratch/missing" "${program[@]}" brief 9

# zgemm of 9 by 8 by 7 is 4,032 operations.
at_least() { env CROCBLAS_OFFLOAD_MIN_FLOPS="$1" "${simulated[@]}" -- "${program[@]}" brief 9 zgemm_; }
expect 0 ' 1 calls ran on device 0' at_least 4032
expect 0 ' 1 calls ran on device 0' at_least ' 4e3 '
expect 0 ' 0 calls ran on the device' at_least 4033
for bad in -1 many 1,000 nan 0x 2.5; do
    expect 0 "MIN_FLOPS is '$bad', and is ignored" at_least "$bad"
    also ' 0 calls ran on the device'
done

# Only a call that is not counted takes the shortcut to the host.
expect 0 "$right" env CROCBLAS_OFFLOAD_REPORT=0 "${program[@]}" all 9
expect 0 'parameter 6 to routine DGEMV' env CROCBLAS_OFFLOAD_REPORT=0 "${program[@]}" errors 4
also 'crocBLAS.*parameter 1 to routine cblas_dgemv'
also 'parameter 9 to routine cblas_dgemm'
also 'parameter 3 to routine cblas_dgemm'

expect 0 ' 9 calls ran on device 0' "${strict[@]}" "${simulated[@]}" -- "$bin/../libexec/netlib-level1-test"
expect 0 'parameter 4 to routine DGETRF was' "$bin/../libexec/netlib-level1-test"

# With no GPU, and then with nothing at all.
expect 0 "$right" env CROCBLAS_OFFLOAD_MIN_FLOPS=0 "$bin/gfxsim" --arch none -- "${program[@]}" all 9
if ! grep -q 'ran on device' output; then # NVIDIA's driver is not the simulator's to hide
    also 'no GPU' 1
    expect 1 'neither the device nor' "${strict[@]}" "$bin/gfxsim" --arch none -- "${program[@]}" brief 9
fi

# Tiles: all resident; in bands; in the least memory; shrunk to fit; and large enough for threads to copy.
for settings in '5 1e9 18' '4 6500 15' '4 4096 18' '64 2e4 40'; do
    read -r tile memory size <<<"$settings"
    expect 0 "$right" "${strict[@]}" CROCBLAS_OFFLOAD_TILE="$tile" CROCBLAS_OFFLOAD_MEMORY="$memory" \
        "${simulated[@]}" -- "${program[@]}" all "$size"
    also ' 81 calls ran on device 0.* 81 of them in tiles, and 0 on'
done
expect 0 ' 1 of them in tiles' "${strict[@]}" "${simulated[@]}" -- "${program[@]}" brief 260 zherk_
for tile in 4 64; do
    expect 0 ' 18 calls ran on device 0' "${strict[@]}" CROCBLAS_OFFLOAD_TILE=$tile "${simulated[@]}" -- "${program[@]}" all 15 zgemmtr_
done

# The ends of the range, whole and in tiles. Only the call that rounds upward is the host's.
for tile in 7 64; do
    on_device=(env CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_OFFLOAD_TILE="$tile")
    expect 0 "$right" "${on_device[@]}" "${simulated[@]}" -- "${program[@]}" specials 18
    also ' 81 calls ran on device 0'
    for order in 2 17 40; do
        expect 0 ' 34 calls ran on device 0' "${on_device[@]}" CROCBLAS_HOST_BLAS="$reference" "${simulated[@]}" -- \
            "$bin/../libexec/netlib-range-test" $order
    done
done

# A failure before, amid and after the first finished tiles, and in a call that goes whole.
failing() {
    env CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_OFFLOAD_TILE="$1" "${simulated[@]}" --fail "$2" -- "${program[@]}" "${@:3}"
}
for routine in zgemm_ zhemm_ zher2k_ ztrmm_ ztrsm_; do
    for fault in launch:1 launch:25 launch:40; do
        expect 0 "$right" failing 4 $fault all 17 $routine
        also "system's BLAS does all the work" 1
    done
done
for fault in alloc:{1..10} alloc:1+ alloc:6+ load:1+; do
    expect 0 "$right" failing 4 $fault brief 17 ztrsm_
done
expect 0 "$right" failing 64 launch:3 all 17

# The products that the host finishes skip the zeros that the device's do. Its own routines must too, as Netlib's do.
if [[ $reference == */blas/* ]]; then
    for check in {0..3} 5 7 {8..11} 13 {15..17}; do
        expect 0 "system's BLAS does all the work" env CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_OFFLOAD_TILE=4 \
            CROCBLAS_HOST_BLAS="$reference" "${simulated[@]}" --fail launch:110 -- "$bin/../libexec/netlib-range-test" 64 "$check"
    done
fi

expect 0 ' 324 calls ran on device 0' "${strict[@]}" CROCBLAS_OFFLOAD_TILE=4 "${simulated[@]}" -- "${program[@]}" threads 6
expect 0 ' 333 calls ran on device 0' env CROCBLAS_OFFLOAD_MIN_FLOPS=0 "${simulated[@]}" -- "${program[@]}" forks 6
also ' 9 calls ran on device 0' 1
also ' 0 calls ran on the device.* [1-9] on /' 8

# Calls that the program leaves, in tiles and whole; and calls from a library's constructor.
leaving() {
    timeout 300 "${strict[@]}" CROCBLAS_OFFLOAD_TILE="$1" "${simulated[@]}" -- "$bin/../libexec/netlib-interrupt-test" "${@:2}"
}
for tile in 8 64; do
    for scene in jumps contested local returns exit cancel xerbla; do
        expect 0 'ran on device 0' leaving $tile $scene 20
        also crocBLAS 1
    done
done
expect 0 'ran on device 0' leaving 8 many 9
expect 0 ' 4 calls ran on device 0' leaving 8 xerbla 9 "$bin/../libexec/netlib-plugin.so"

# OpenCL, where PoCL is installed. A processor is taken only when OpenCL is asked for by name.
if [[ -e /etc/OpenCL/vendors/pocl.icd ]]; then
    cp /etc/OpenCL/vendors/pocl.icd .
    export CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_OFFLOAD_TILE=8 CROCBLAS_OFFLOAD_MEMORY=1e4
    expect 0 "$right" "$bin/gfxsim" --arch none -- "${program[@]}" brief 20 zgemm_
    also 'ran on device.*(pthread|cpu)' 0
    expect 0 ' 1 calls ran on device 0.* 1 of them in tiles' "${strict[@]}" CROCBLAS_RUNTIME=opencl "${program[@]}" brief 20 zgemm_
    unset CROCBLAS_OFFLOAD_{MIN_FLOPS,TILE,MEMORY}
fi

three=("$bin/gfxsim" --arch "$target,$target,$target" -- "${program[@]}" brief 4 zgemm_)
for variable in OMPI_COMM_WORLD_LOCAL_RANK MV2_COMM_WORLD_LOCAL_RANK MVP_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID \
    PALS_LOCAL_RANKID SLURM_LOCALID; do
    expect 0 'ran on device 2' "${strict[@]}" SLURM_LOCALID=1 "$variable=5" "${three[@]}"
done
expect 0 'ran on device 0' "${strict[@]}" "${three[@]}"
finish
