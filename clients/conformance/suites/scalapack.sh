# ScaLAPACK's LU, Cholesky and QR testers and hpcc's HPL on our libblas.so.3: four Open MPI ranks, each on its own GPU
# shellcheck shell=bash source=../lib/netlib.sh
. "$here/lib/netlib.sh"

testers=/usr/lib/$(uname -m)-linux-gnu/scalapack/openmpi-tests
shim=$(realpath -m "$build/libexec/scalapack-shim.so")
hpl_input=/usr/share/doc/hpcc/examples/_hpccinf.txt

run_case() {
    local program=$testers/$2 status
    if [ "$2" = hpl ]; then
        program=hpcc
        cp "$hpl_input" hpccinf.txt
    else
        cp "$testers"/{LU,LLT,QR}.dat .
    fi
    # The ranks are all on this machine, and must not spin while they share its processors.
    LD_PRELOAD=$shim on_device "$1" 4 mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --host localhost:4 \
        -np 4 --timeout 600 --mca btl self,vader --mca mpi_yield_when_idle 1 "$program" </dev/null >output 2>&1
    status=$?
    [ "$2" != hpl ] || sed -n '/^Begin of HPL section/,/^End of HPL section/p' hpccoutf.txt >>output
    # QR.dat asks for 32 trapezoidal factorizations with more rows than columns, which the tester refuses on any BLAS.
    awk -v refused="$([[ $2 == *qr ]] && echo 32 || echo 0)" -v status="$status" -v is_simulated="$([ "$1" = gpu ] || echo 1)" '
        /tests completed and passed/ { passed += $1 }
        /tests completed and failed/ { failed += $1 }
        /tests skipped/ { skipped += $1 }
        /FAILED/ { failed++ }
        /^crocBLAS: .* ran on device .* and 0 on the host/ { ranks++; calls += $2; devices += !seen[$7]++ }
        END {
            reason = status ? "it ended with " status : failed || skipped != refused || !passed ? "some test failed or was skipped" \
                   : ranks != 4 || (is_simulated && devices != 4) ? "the ranks did not each use a device" : ""
            print reason ? reason : passed " residual checks, " calls " calls on " devices " devices"
            exit reason != ""
        }' output
}

run_suite() {
    need_packages "$testers/xdlu" scalapack-mpi-test
    need_packages /usr/bin/mpirun.openmpi openmpi-bin
    need_packages "$hpl_input" hpcc
    need_files "$shim"
    jobs=1
    run_cases x{s,d,c,z}{lu,llt,qr} hpl
}
