# Judges one process of a Google Test program on `target`. The input has the simulator's lines among the program's,
# and then "exit STATUS". A finding fails the case that it comes in, and so does the end of the process.
# After a fault the device refuses all work, so this stops there, and leaves the other cases to a new process.

BEGIN {
    while (explanations != "" && (getline <explanations) > 0)
        if (split($0, fields, "\t") == 2 && !/^#/) {
            labels[++rules] = fields[1]
            patterns[rules] = fields[2]
        }
}

function explanation(finding,    i) {
    for (i = 1; i <= rules; i++)
        if (finding ~ patterns[i])
            return labels[i]
    return ""
}

function end_case(verdict, reason) {
    if (has_finding) {
        has_blamed = 1
        verdict = "FAIL"
        reason = "the simulator has a finding"
    }
    print verdict, target, name (reason == "" ? "" : ": " reason)
    if (verdict == "FAIL")
        printf "%s", messages
    name = messages = last_message = ""
    has_finding = 0
}

function end_between(reason) {
    name = "(between cases)"
    end_case("FAIL", reason)
}

# A program may leave a line unfinished.
match($0, /\[( RUN      |       OK |  FAILED  |  SKIPPED )\] /) {
    $0 = substr($0, RSTART)
    if ($2 == "RUN") {
        if (has_finding)
            end_between()
        name = $4
        messages = ""
    } else if (name != "" && index($0, "] " name)) {
        end_case($2 == "OK" ? "PASS" : $2 == "FAILED" ? "FAIL" : "SKIP",
                 $2 == "OK" ? "" : $2 == "FAILED" ? "its check failed" : "by the program itself. " last_message)
    }
    next
}

/^\[==========\] .* ran\./ { has_finished = 1 }
/^gfxsim: [0-9]+ findings?$/ { next }

/^exit [0-9]+$/ {
    if (name != "")
        end_case("FAIL", "the process ended with status " $2)
    else if (has_finding || !has_finished || ($2 > 1 && !($2 == 123 && has_blamed)))
        end_between("the process ended with status " $2)
    next
}

# A finding in a kernel has three lines.
/^gfxsim: [a-z-]+: / && !/^gfxsim: (refused|lifetime|deadlock):/ {
    for (i = 0; i < 2 && (getline more) > 0; i++)
        $0 = $0 ";" substr(more, 4)
    is_fault = $2 == "out-of-bounds:" || $2 == "trap:" || $2 == "unknown-instruction:"
    label = explanation(target " " name " " $0)
    if (label != "" && is_fault && name != "") {
        end_case("SKIP", "the device stopped at a fault that the docs explain: " label)
        exit
    }
    if (label != "" && !is_fault) {
        has_blamed = 1
        print "NOTE", target, name ":", "findings that the docs explain:", label
        next
    }
}

NF {
    has_finding += /gfxsim: [a-z-]+: /
    last_message = $0
    if (length(messages) < 2000 || /^gfxsim: /)
        messages = messages "    " substr($0, 1, 600) "\n"
}

is_fault {
    if (name == "")
        end_between()
    else
        end_case()
    exit
}
