#!/usr/bin/env bash
# Runs the commands of README.md as they stand there, on the simulator, in a scratch folder that looks like a checkout.
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
source "$source_dir/clients/tests/expect.sh"
readme=$source_dir/README.md
prefix=$scratch/rocm

ln -s "$(realpath "$bin/..")" build
mkdir -p clients/bench "$prefix/lib"
ln -s "$source_dir/clients/samples" clients/samples
head -n 2 "$source_dir/clients/bench/gemm-shapes.csv" >clients/bench/gemm-shapes.csv
echo "AMD's" >"$prefix/lib/librocblas.so.5"

# Nothing runs as root, or leaves the scratch folder.
sudo() {
    case $* in
    'cmake --install '*) "$@" --prefix "$prefix" ;;
    /opt/rocm/*) "$prefix/${1#/opt/rocm/}" "${@:2}" ;;
    *) echo "The test does not know where 'sudo $*' would write." && false ;;
    esac
}

# What the README tells a reader with no GPU to add.
expect 0 'offload-arch=gfx[0-9a-f]+`' cat "$readme"
also '`build/bin/gfxsim --arch gfx[0-9a-f]+` before'
compiled_for=$(grep -oP -m 1 'offload-arch=\Kgfx\w+' "$readme")
hipcc() { command hipcc --offload-arch="$compiled_for" "$@"; }
simulate="build/bin/gfxsim --arch $target --borrow $compiled_for"

check_installed_tools() {
    local tool
    for tool in "$prefix"/bin/*; do
        expect 0 '(crocBLAS\) |crocblas-)[0-9]+\.[0-9]+\.[0-9]+$' "$tool" --version
        expect 0 '[-]-version' "$tool" --help
    done
    expect 0 'gfxsim' ls "$prefix/bin"
    also '^(crocblas-(calibrate|info|uninstall)|kernelgen|rocblas-(bench|gemm-tune|test))$' 7
}

mapfile -t commands < <(sed -nE '/^ *```sh$/,/^ *```$/ { /```/d; s/^ +//; s/ +# .*//; p }' "$readme")
for command in "${commands[@]}"; do
    case $command in
    ./quickstart.sh*) # It is what runs this test. Its own test, and deb/first-run, follow it further.
        expect 0 '^usage' eval "'$source_dir'/$command --help"
        ;;
    'sudo cmake --install'*)
        expect 0 'Setting aside: .*/librocblas.so.5$' eval "$command"
        check_installed_tools
        ;;
    sudo*uninstall)
        expect 0 'put back 1 files' eval "$command"
        expect 0 "^AMD's\$" cat "$prefix/lib/librocblas.so.5"
        ;;
    hipcc*)
        eval "$command" >output 2>&1 || fail "$command"
        ;;
    ./example)
        expect 0 '^0 of 6000 elements are wrong' eval "$simulate $command"
        expect 0 "librocblas.so.* => $scratch/build/lib/" ldd "$command"
        ;;
    *--self-test)
        expect 0 '^Self-test passed' eval "$simulate $command"
        ;;
    *rocblas-gemm-tune*)
        expect 0 '^1 tuned' eval "$simulate --estimate $command"
        ;;
    export*OVERRIDE_PATH*)
        eval "$command"
        expect 0 "^2,$target,N,N,512,512,512," cat "$ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH"
        expect 0 'overrides$' $simulate build/bin/crocblas-info
        also 'crocBLAS:' 0
        ;;
    *) echo "$command" >output && fail "the README has a command that this test does not know" ;;
    esac
done
expect 0 '^9$' echo "${#commands[@]}"
finish
