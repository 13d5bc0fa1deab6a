#!/usr/bin/env bash
# Some test really calls each function that a librocblas exports. The suites run here under call_recorder.c. The three
# sonames have their wrappers from one table, so a call of a name in any of them counts.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export LC_ALL=C
suites='Routine.EveryEntryPoint/*:Gemm.EveryTranspose/*:Gemmt.*:Fp8.*:Precision.*:Solutions.*:Modes.*:Transfer.*:NoHandle.*'
suites+=':Workspace.*:Catalog.*:*Internal.*:Attachment.*:Legacy.*:Grouped.*'

record() {
    expect 0 PASSED "$bin/gfxsim" --arch "$target" -- env LD_AUDIT="$bin/../libexec/call-recorder.so" "$@" --gtest_brief=1
}

for library in "$bin"/../lib/librocblas.so.[0-9]; do
    nm -D --defined-only "$library" | grep ' [TW] ' >"$(basename "$library").exports" || exit
done

# The program imports some names, and looks up the table's, as it starts. Neither is a call.
record "$bin/rocblas-test" --gtest_filter=Element.KnownBits
expect 0 '^rocblas_create_handle$' cat called
also '^rocblas_.gemm' 0

record "$bin/rocblas-test" --gtest_filter="$suites"
record "$bin/rocblas-auxiliary-test"
record CROCBLAS_RUNTIME=opencl CROCBLAS_KERNEL_CACHE="$scratch/cache" "$bin/rocblas-test" --gtest_filter='OpenCl.*'
for exports in *.exports; do
    if cut -d' ' -f3 "$exports" | grep -vxFf called >output; then
        fail "no test calls these functions of ${exports%.exports}"
    fi
done
finish
