# Prints each mutant of a kernel's assembly as "LINE<tab>KIND<tab>ORIGINAL<tab>REPLACEMENT".
# An s_nop takes the place of a wait or a barrier, so that losing a wait state cannot be what gives the mutant away.

function mutant(kind, replacement) {
    print FNR "\t" kind "\t" text "\t" replacement
}

{
    text = $0
    sub(/[ \t]*;.*/, "", text)
    sub(/^[ \t]+/, "", text)
    count = split(text, words, /[ \t,&]+/)
}

# s_waitcnt vmcnt(2) lgkmcnt(0): each counter is dropped, and allowed one more.
words[1] == "s_waitcnt" {
    for (i = 2; i <= count; i++) {
        others = ""
        for (j = 2; j <= count; j++)
            others = others (j == i ? "" : " " words[j])
        mutant("wait deleted", others == "" ? "s_nop 0" : "s_waitcnt" others)
        split(words[i], parts, /[()]/)
        mutant("wait weakened", "s_waitcnt" others " " parts[1] "(" parts[2] + 1 ")")
    }
    next
}

words[1] ~ /^s_wait/ {
    mutant("wait deleted", "s_nop 0")
    if (words[1] ~ /cnt$/ && words[count] ~ /^[0-9]+$/)
        mutant("wait weakened", substr(text, 1, length(text) - length(words[count])) words[count] + 1)
}

words[1] ~ /^[sv]_nop$/ {
    mutant("nop deleted", "; nothing")
    if (words[2] > 0)
        mutant("nop weakened", "s_nop " words[2] - 1)
}

words[1] ~ /^s_barrier/ { mutant("barrier deleted", "s_nop 0") }
