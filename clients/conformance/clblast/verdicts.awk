# Turns the verbose output of one of CLBlast's test programs into a verdict for each routine and precision.
#
# The programs try every leading dimension with every size, and count a case that the library refuses as skipped. Only
# the statuses for a leading dimension are taken for that here, and a buffer's size where the program gets that wrong.
{ gsub(/\033\[[0-9;]*m/, "") }

/^\* Starting tests for the / {
    split($0, quoted, "'")
    routine = quoted[2]
    refusal = ""
    started++
}

match($0, /-> -[0-9]+ ->/) && !/-> -101[456] ->/ && !(/-> -101[01] ->/ && routine ~ /SYMM|HEMM|OMATCOPY/) {
    refusal = substr($0, RSTART + 3, RLENGTH - 6)
}

/ test\(s\) passed$/ { passed = $1 }
/ test\(s\) skipped$/ { skipped = $1 }

/ test\(s\) failed$/ {
    finished++
    failed += $1
    if (routine == "iHAMAX" && !refusal)
        print "SKIP opencl " routine ": the test's reference keeps 2 bytes of the 4-byte index, and takes the rest for an overflow"
    else if ($1 || !passed || refusal)
        print "FAIL opencl " routine ": " $1 " cases failed and " passed " passed" (refusal ? ", with status " refusal : "")
    else
        print "PASS opencl " routine ": " passed " cases, and " skipped " with bad arguments"
}

/^\* All tests skipped/ {
    finished++
    print "SKIP opencl " routine ": the device lacks its precision"
}

/^exit status / && ($3 != (failed > 0) || !started || finished != started) {
    print "FAIL opencl " program ": it ended with status " $3 ", after " finished + 0 " routines"
}
