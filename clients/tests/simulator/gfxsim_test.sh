#!/bin/bash
# gfxsim_test.sh GFXSIM TEST_ON_HIP_6 TEST_ON_HIP_5 TEST_ON_HIP_7: the command's flags, messages and exit statuses.
gfxsim=$1 program=$2 on_hip5=$3 on_hip7=$4 failures=0

# expect STATUS PATTERN ARGUMENT...
expect() {
    local output status
    output=$("$gfxsim" "${@:3}" 2>&1)
    status=$?
    if [ $status -ne "$1" ] || [[ ! $output =~ $2 ]]; then
        printf 'gfxsim %s\n  should exit with %s and print /%s/, but exits with %s:\n%s\n' "${*:3}" "$1" "$2" $status "$output"
        failures=$((failures + 1))
    fi
}

# provoke STATUS PATTERN TEST FLAG...
provoke() {
    expect "$1" "$2" --arch gfx90a,gfx1100 "${@:4}" -- "$program" --gtest_filter="Provoke.$3"
}

expect 0 'usage: gfxsim' --help
expect 0 '^gfxsim .crocBLAS. [0-9]+\.[0-9]+\.[0-9]+$' --version
expect 0 'gfx942 ' --list
expect 125 'usage: gfxsim' --arch gfx942
expect 125 'no architecture is chosen' true
expect 125 "'gfx9999' is not an architecture" --arch gfx942,gfx9999 true
expect 125 "gfx1100 has no setting 'xnack\+'" --arch gfx1100:xnack+ true
expect 125 "no setting 'cus=0'" --arch gfx90a:cus=0 true
expect 125 'at most 16 devices' --arch "$(printf 'gfx900,%.0s' {1..17})" true
expect 125 "not 'alloc:0'" --arch gfx942 --fail alloc:0 true
expect 125 "not '-3'" --arch gfx942 --max-instructions -3 true
expect 0 '^$' --arch 'GFX90A:sramecc+:xnack+:cus=110, gfx1100' true
expect 7 '^--arch$' --arch gfx942 sh -c 'echo "$0"; exit 7' --arch
expect 127 'cannot run ./absent' --arch gfx942 ./absent
expect 143 'ended by a signal' --arch gfx942 sh -c 'kill $$'
expect 1 'Which is: 100' --arch none "$program" --gtest_filter=Hip.DescribesEachDeviceInBothLayouts

provoke 123 'out-of-bounds.*PASSED.*gfxsim: 1 finding$' OneBytePastTheEnd
provoke 123 'out-of-bounds.*PASSED' FreedMemory
provoke 123 'out-of-bounds.*lane 0.gfxsim: 1 finding$' FreedMemory --stop
provoke 123 'lifetime: a memset writes.*PASSED' AllocationOnAnotherStream
provoke 123 'out-of-bounds.*PASSED' PeerWithoutAccess
provoke 123 'out-of-bounds' WorkLeftAtExit
provoke 123 'spin.*PASSED' EndlessLoop --max-instructions 1000
provoke 0 'failure into alloc 3.*PASSED' InjectedFailures --fail alloc:3,load:2 --fail launch:2+
provoke 0 'failure into cooperative 1.*PASSED' RefusedCooperativeLaunch --fail cooperative:1
provoke 1 'FAILED' UnsynchronisedRead
provoke 0 'launch device=0 grid=128,1,1 group=64,1,1 kernel=add' UnsynchronisedRead --eager --trace
provoke 0 'kernel=add.*PASSED' ModelledTime --profile
provoke 123 'capture: HIP 6 runs the cooperative launch of gather.*PASSED' CooperativeLaunchInACapture
expect 0 'has no cooperative launches.*PASSED' --arch gfx90a:cooperative-,gfx1010,gfx1010:cooperative+ \
    "$program" --gtest_filter=Provoke.NoCooperativeLaunches
expect 0 'cooperative launch device=0.*kernel=gather us=.*PASSED' --arch gfx90a --profile --trace \
    "$program" --gtest_filter='Hip.Cooperating*'
expect 0 'PASSED  . 1 test' --arch gfx90a --estimate "$program" --gtest_filter='Hip.Cooperating*'
expect 123 '2 findings' --arch gfx90a sh -c 'cd /; "$0" "$1"; "$0" "$1"; exit 0' "$program" --gtest_filter=Provoke.FreedMemory

provoke 0 'PASSED  . 1 test' DestroyedStream
program=$on_hip7 provoke 123 'lifetime: a call names the stream.*PASSED' DestroyedStream

# A HIP that has a rule for pools refuses the call, and an older one has a finding.
program=$on_hip7 provoke 0 'cannot call hipMemPoolCreate during.*PASSED  . 1 test' PoolChangedInACapture
provoke 123 'HIP 7 would refuse hipMemPoolCreate.*SetMemPool.*Destroy.*PASSED.*: 9 findings$' PoolChangedInACapture
program=$on_hip7 provoke 0 'cannot call hipMemPoolTrimTo during.*PASSED  . 1 test' PoolTunedInACapture
provoke 123 'HIP 7 would refuse hipMemPoolTrimTo.*SetAttribute.*GetAttribute.*PASSED.*: 3 findings$' PoolTunedInACapture
program=$on_hip7 provoke 0 'cannot call hipMallocAsync outside.*PASSED  . 1 test' PoolUsedBesideABlockingCapture
provoke 0 'cannot call hipMallocAsync outside.*PASSED  . 1 test' PoolUsedBesideABlockingCapture
program=$on_hip5 provoke 123 'HIP 7 would refuse hipMallocAsync.*hipFreeAsync.*PASSED.*: 2 findings$' \
    PoolUsedBesideABlockingCapture

exit $((failures > 0))
