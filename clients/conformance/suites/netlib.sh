# Netlib's own testers of the Fortran BLAS and of CBLAS, on our libblas.so.3; --arch gpu takes a real GPU
# shellcheck shell=bash source=../lib/netlib.sh
. "$here/lib/netlib.sh"

testers=${CROCBLAS_NETLIB_TESTERS:-/usr/lib/$(uname -m)-linux-gnu/blas}

# A name that ends in .tiles runs the tester again, on tiles of 4 by 4 and with room for 16 of them.
run_case() {
    local program=${2%.tiles} input=/dev/null status
    case $program in
    xblat[23]?) input=$testers/${program: -1}blat${program: -2:1}.in ;;
    x?cblat[23]) input=$testers/${program:1:1}in${program: -1} ;;
    esac
    [[ $2 != *.tiles ]] || export CROCBLAS_OFFLOAD_TILE=4 CROCBLAS_OFFLOAD_MEMORY=4096
    on_device "$1" 1 "$testers/$program" <"$input" >output 2>&1
    status=$?
    [[ $program != xblat[23]? ]] || cat ./*.out >>output 2>&1
    awk -v status="$status" -v is_cblas="$([[ $program == *cblat* ]] && echo 1)" '
        FILENAME != "output" { routines += $2 == "T" && $1 ~ /^[A-Za-z]/ && length($1) > 3; next }
        /Test of subprogram/ { announced++ }
        /----- PASS -----/ { passed++ }
        /PASSED THE TESTS OF ERROR-EXITS/ { exits++ }
        /PASSED THE .*COMPUTATIONAL TESTS/ { computations++ }
        /FAIL|FATAL|SUSPECT|ABANDONED|NOT TESTED|NOT DETECTED|INSTEAD OF|\*\*\*\*\*/ && !fault { fault = $0 }
        /^crocBLAS: .* ran on device .* and 0 on the host/ { calls = $2 }
        END {
            is_complete = routines ? exits == routines && computations == routines * (1 + is_cblas) \
                                   : announced && passed == announced
            reason = status ? "it ended with " status : fault ? fault : !is_complete ? "some routine has no verdict" \
                   : !calls ? "it did not run on the device" : ""
            print reason ? reason : routines + announced " routines, " calls " calls on the device"
            exit reason != ""
        }' "$input" output
}

run_suite() {
    need_packages "$testers/xblat3d" libblas-test
    run_cases xblat{1,2,3}{s,d,c,z} x{s,d,c,z}cblat{1,2,3} xblat3{s,d,c,z}.tiles
}
