# Shortens a suite's lines, and counts its verdicts. Indented lines belong to the verdict before them.

/^NOTE / {
    sub(/^[^:]*: /, "")
    if (!members[$0]++)
        groups[++group_count] = $0
    next
}

/^(PASS|FAIL|SKIP) / {
    count[$1]++
    is_hidden = !verbose && ($1 != "FAIL" || count["FAIL"] > 10)
    if ($1 != "PASS") {
        # A failure counts under its test suite, and a skip under its reason.
        group = $1 == "FAIL" ? $3 : $0
        sub($1 == "FAIL" ? "[.].*" : "^[^ ]* [^ ]* [^:]*: ", "", group)
        group = ($1 == "FAIL" ? "failed on " $2 " in " : "skipped: ") group
        if (!members[group]++)
            groups[++group_count] = group
    }
}

!/^(PASS|FAIL|SKIP|) / { is_hidden = 0 }

!is_hidden {
    print
    fflush()
}

END {
    if (NR == 0)
        exit 1
    for (i = 1; i <= group_count; i++)
        printf "%7d %s\n", members[groups[i]], groups[i]
    printf "%d passed, %d failed, %d skipped\n", count["PASS"], count["FAIL"], count["SKIP"]
    exit count["FAIL"] || !count["PASS"]
}
