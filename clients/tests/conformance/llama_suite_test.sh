#!/usr/bin/env bash
# The suite llama.cpp, on stand-ins for Debian's packages: it must fail wherever ggml's programs would only say OK.
conformance=$(realpath "$(dirname "$0")/../../conformance")
source "$(dirname "$0")/../expect.sh"
export CROCBLAS_BUILD=$bin/.. CROCBLAS_CACHE=$scratch/cache

libraries=cache/sid/root/usr/lib/x86_64-linux-gnu programs=cache/sid/root/usr/libexec/x86_64-linux-gnu/llama.cpp-tests
mkdir -p cache/sid/unpacked $libraries $programs
touch cache/sid/unpacked/{libggml0-backend-hip,llama.cpp-tests,libhipblas2}
cat >$libraries/ld-linux-x86-64.so.2 <<'END'
#!/bin/bash
exec "${@:3}"
END
cat >$programs/test-backend-ops <<'END'
#!/bin/bash
for name in right own crashes wrong finds last; do
    [ -z "$NO_BACKEND" ] || break
    case="OUT_PROD(type=$name,bs=[1,1])"
    [ "$1" != support ] || { echo "  $case: SUPPORTED" && continue; }
    [[ $4 == *"$case"* ]] || continue
    [ $name = own ] || echo 'rocblas_sgemm,N,N,1,1,1' >&2
    case $name in
    crashes) exit 139 ;;
    wrong) echo "[OUT_PROD] ERR = 1 > 0   $case: FAIL" && continue ;;
    finds) echo $'gfxsim: hazard: something\n    at 0x0: s_nop 0\n    in ours' >&2 ;;
    esac
    echo "  $case: OK"
done
[ "$1" != support ] || [ -n "$NO_BACKEND" ] || echo '  MUL_MAT(type_a=f16,type_b=f32,m=1024,n=1024,k=1024,bs=[1,2]): SUPPORTED'
echo '2/2 backends passed'
END
cat >$programs/test-llama-archs <<'END'
#!/bin/bash
[ "$6" = '^mamba2$' ] || echo '| llama| Dense|rocblas_gemm_ex,T,N,1,1,1'
[ "$6" = '^gemma3$' ] && echo 'Summary: 1 test(s) failed' || echo 'Summary: all 2 test(s) passed'
END
chmod +x $libraries/* $programs/*
suite=("$conformance/run" llama.cpp --arch "$target" --verbose)

expect 1 '^6 passed, 4 failed, 3 skipped$' "${suite[@]}"
also '^FAIL .*type=crashes.*: the process ended with status 139$'
also '^FAIL .*type=finds.*: the simulator has a finding$'
also '^FAIL .*(type=wrong|model.gemma3).*: its check failed$' 2
also '^SKIP .*(type=own|model.mamba2).*own kernels' 2
also '^SKIP .*MUL_MAT.*too large'
expect 0 '^2 passed, 0 failed, 0 skipped$' "${suite[@]}" --filter '*[1,1]:model.?lama-*own*:*crashes*:*wrong*:*finds*' --sample 2
also '^PASS .* model.llama$'
expect 1 'backend.calls: no case made a rocBLAS call' "${suite[@]}" --filter '*own*'
expect 1 'backend.loads: .* did not load' env NO_BACKEND=1 "${suite[@]}"
expect 2 'No case of llama.cpp matches' "${suite[@]}" --filter absent
finish
