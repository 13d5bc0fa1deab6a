# What the commands in this folder share. Each sets `here` and defines `usage` first.
# shellcheck shell=bash

export LC_ALL=C
build=${CROCBLAS_BUILD:-$here/../../build}
gfxsim=$build/bin/gfxsim
driver=$build/libexec/gemm-driver
records=$build/libexec/test-records
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT

# shellcheck source=debian.sh
. "$here/lib/debian.sh"

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# read_options 'NAME...' 'SWITCH...' ARGUMENT...: --NAME VALUE or --NAME=VALUE sets $NAME, and --SWITCH sets $SWITCH to 1.
read_options() {
    local valued=" $1 " switches=" $2 " name
    shift 2
    while [ $# -gt 0 ]; do
        name=${1#--}
        if [ "$1" = --help ] || [ "$1" = -h ]; then
            usage
            exit 0
        elif [[ ! $1 =~ ^--[a-z]+(=|$) ]]; then
            die "'$1' is not an option. See --help."
        elif [[ $switches == *" $name "* ]]; then
            printf -v "$name" 1
        elif [[ $valued != *" ${name%%=*} "* ]]; then
            die "'$1' is not an option. See --help."
        elif [[ $name == *=* ]]; then
            printf -v "${name%%=*}" %s "${name#*=}"
        else
            [ $# -gt 1 ] || die "$1 needs a value."
            printf -v "$name" %s "$2"
            shift
        fi
        shift
    done
}

# need_number NAME: the option must be a whole number.
need_number() {
    [[ ${!1} =~ ^(0|[1-9][0-9]{0,8})$ ]] || die "--$1 takes a whole number below 10^9, not '${!1}'."
}

need_files() {
    local file
    for file; do
        [ -e "$file" ] || die "$file is missing. Build the project first, or point CROCBLAS_BUILD at its build folder."
    done
}

# split_list ARRAY TEXT: the words of TEXT, in lower case, between commas or blanks.
split_list() {
    IFS=$', ;\t' read -r -a "$1" <<<"${2,,}"
}

# Fetches AMD's rocBLAS 6.4, and sets `with_amd` to the words that start one of our programs on it, in place of ours.
use_amd_rocblas() {
    debian_unpack forky librocblas4 || exit 2
    local libraries=$cache/forky/root/usr/lib/x86_64-linux-gnu
    amd_version=$(<"$cache/forky/unpacked/librocblas4")
    amd_kernels=$(echo "$libraries"/rocblas/*/library)
    mkdir -p "$work/amd"
    ln -sf "$libraries/librocblas.so.4" "$work/amd/librocblas.so.5"
    with_amd=(env ROCBLAS_TENSILE_LIBPATH="$amd_kernels" "$libraries/ld-linux-x86-64.so.2"
        --library-path "$build/lib/gfxsim:$work/amd:$libraries:$libraries/blas:$libraries/lapack:$libraries/openblas-pthread")
}

# need_amd_target TARGET: AMD's library aborts on a GPU that it has no kernels for.
need_amd_target() {
    "$gfxsim" --arch "$1" true || exit 2
    [ -e "$amd_kernels/TensileLibrary_lazy_${1%%:*}.dat" ] || die "AMD's rocBLAS $amd_version has no kernels for $1."
}
