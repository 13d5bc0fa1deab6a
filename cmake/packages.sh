# The packages that crocBLAS needs, for quickstart.sh and .ci/run. Debian's serve Ubuntu too; a|b is whichever it has.
# shellcheck shell=bash
build_packages=(build-essential cmake ninja-build pkg-config rocm-cmake 'libmsgpack-c-dev|libmsgpack-dev' libyaml-dev
    libblas-dev libffi-dev libxxhash-dev libzstd-dev opencl-c-headers zlib1g-dev)
test_packages=(libgtest-dev gfortran ocl-icd-opencl-dev pocl-opencl-icd libblas-test clblast-tests libclblast1
    libclblast-dev liblapack-dev liblapacke-dev libtmglib-dev xz-utils)
# AMD's ROCm has its own. Debian's brings HIP's headers and comgr.
[[ -x ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]] || test_packages+=(hipcc)
lint_packages=(git clang-format-22 clang-tidy-22)

# Elsewhere the packages are named, and left to the user. These systems' LLVM is new enough.
declare -A build_command_with=(
    [pacman]="pacman -S --needed base-devel cmake ninja rocm-cmake msgpack-c libyaml blas cblas libffi zstd opencl-headers \
xxhash zlib llvm clang lld"
    [dnf]="dnf install gcc gcc-c++ cmake ninja-build pkgconf-pkg-config rocm-cmake msgpack-devel libyaml-devel blas-devel \
libffi-devel libzstd-devel opencl-headers xxhash-devel zlib-devel llvm llvm-devel clang lld")
declare -A test_words_with=(
    [pacman]="gtest gcc-fortran ocl-icd pocl lapack lapacke rocm-hip-runtime"
    [dnf]="gtest-devel gcc-gfortran ocl-icd-devel pocl lapack-devel clang-tools-extra hipcc rocm-hip-devel")

# llvm_packages VERSION [tests]
llvm_packages() {
    echo "llvm-$1 llvm-$1-dev clang-$1 lld-$1${2:+ clang-tools-$1}"
}

apt_as_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

update_index_once() {
    [[ ${is_index_fresh:-} ]] || apt_as_root update
    is_index_fresh=yes
}

# first_offered NAME...: prints the first package that apt can install, or else the last, so that apt says what is wrong.
first_offered() {
    while (($# > 1)) && [[ ! $(apt-cache madison "$1") ]]; do
        shift
    done
    echo "$1"
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Going on as if it had the equivalents of: $*"
        return
    fi
    local package names missing=()
    for package; do
        IFS='|' read -ra names <<<"$package"
        [[ $(dpkg-query -W -f '<${db:Status-Status}>' "${names[@]}" 2>/dev/null) == *'<installed>'* ]] && continue
        update_index_once
        missing+=("$(first_offered "${names[@]}")")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}"
    apt_as_root install --no-install-recommends "${missing[@]}"
}
