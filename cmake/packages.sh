# The Debian packages that crocBLAS needs, for quickstart.sh and .ci/run.
build_packages=(build-essential cmake ninja-build pkg-config rocm-cmake libmsgpack-dev libyaml-dev libblas-dev
    libffi-dev libzstd-dev opencl-c-headers zlib1g-dev llvm-22 llvm-22-dev clang-22 lld-22)
test_packages=(clang-tools-22 libgtest-dev hipcc libamdhip64-dev libamd-comgr2 gfortran ocl-icd-opencl-dev
    pocl-opencl-icd libblas-test clblast-tests libclblast1 liblapack-dev liblapacke-dev libtmglib-dev)
lint_packages=(git clang-format-22 clang-tidy-22)

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Going on as if it had the equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}
