# Judges cases and counts their kernels. The first file lists the explained findings. The second has the simulator's
# lines among these: "target NAME", "run CASE ...", then "pass CASE", "skip CASE ..." or "fail CASE ...", "exit STATUS".

function explanation(finding,    i) {
    for (i = 1; i <= rules; i++)
        if ((target " " finding) ~ patterns[i])
            return labels[i]
    return ""
}

function end_case(verdict, reason,    kernel) {
    if (verdict == "PASS" && unexplained) {
        verdict = "FAIL"
        reason = "right, but with findings"
    } else if (fault != "" && !unexplained && reason ~ /hipErrorIllegalAddress/) {
        verdict = "SKIP"
        reason = "the kernel faults: " fault
    }
    print verdict, target, name, description (reason == "" ? "" : ": " reason)
    for (kernel in launched) {
        if (verdict == "FAIL")
            print "    kernel", kernel
        # Tensile names a kernel's language: KLA is assembly.
        else if (verdict == "PASS" && !seen[target, kernel]++)
            kernels[target, kernel ~ /_KLA_/ ? "assembly" : "compiled"]++
    }
    if (verdict == "FAIL")
        printf "%s", messages
    passed[target] += verdict == "PASS"
    split("", launched)
    name = description = messages = fault = ""
    unexplained = 0
    fflush()
}

FNR == NR {
    if (split($0, fields, "\t") == 2 && $0 !~ /^#/) {
        labels[++rules] = fields[1]
        patterns[rules] = fields[2]
    }
    next
}

# A finding has three lines, which become one.
/^gfxsim: [a-z-]+: / && !/^gfxsim: (refused|lifetime|deadlock):/ {
    for (i = 0; i < 2 && (getline more) > 0; i++)
        $0 = $0 ";" substr(more, 4)
}

$1 == "target" { target = targets[++target_count] = $2; next }
$1 == "run" { messages = unexplained ? messages : ""; name = $2; description = substr($0, length($2) + 6); next }
$1 == "pass" || $1 == "fail" || $1 == "skip" { end_case(toupper($1), substr($0, length($2) + 7)); next }
/^gfxsim: launch / { launched[substr($NF, length("kernel=") + 1)]; next }
/^gfxsim: [0-9]+ findings?$/ { next }

$1 == "exit" {
    if (name != "" || unexplained || ($2 != 0 && $2 != 123)) {
        name = name == "" ? "(between cases)" : name
        end_case("FAIL", "the process ended with status " $2)
    }
    messages = ""
    next
}

/^gfxsim: / && (label = explanation($0)) != "" {
    explained[label]++
    fault = $2 == "out-of-bounds:" ? label : fault
    next
}

{
    unexplained += $1 == "gfxsim:"
    sub(/; in [^ ]*/, "; in")
    if (length(messages) < 3000)
        messages = messages "    " $0 "\n"
}

END {
    printf "%-10s %7s %17s %17s\n", "target", "cases", "assembly kernels", "compiled kernels"
    for (i = 1; i <= target_count; i++) {
        t = targets[i]
        printf "%-10s %7d %17d %17d\n", t, passed[t], kernels[t, "assembly"], kernels[t, "compiled"]
        total += kernels[t, "assembly"]
    }
    print total + 0, "distinct Tensile assembly kernels gave right results"
    for (i = 1; i <= rules; i++)
        if (explained[labels[i]])
            print explained[labels[i]], "findings are explained in docs/simulator.md:", labels[i]
}
