# Turns the output of test-backend-ops or test-llama-archs, with rocBLAS's trace among it, into Google Test's.
# `list` has the expected names between colons. A program names a case only once it has ended.

BEGIN { name_count = split(list, names, ":") }

function begin_case(name) {
    printf "[ RUN      ] %s\n%s", name, messages
    reported[name]
}

function end_case(name, is_right) {
    # The programs have some cases twice.
    if (!(name in reported) || !is_right || messages != "") {
        begin_case(name)
        if (is_right && !calls)
            print "ggml's own kernels did all the work, rightly"
        print (!is_right ? "[  FAILED  ]" : calls ? "[       OK ]" : "[  SKIPPED ]"), name
    }
    messages = ""
    calls = 0
}

{ gsub(/\033[[][0-9;]*m/, "") }

# The trace or a finding may interrupt a row of the models' table.
match($0, /rocblas_[a-z0-9_]+,|gfxsim: /) && /^[|]/ { $0 = substr($0, RSTART) }

/^rocblas_[a-z0-9_]+,/ {
    calls += /^rocblas_(.?gemm|.trsm)/
    next
}

match($0, /  [A-Z0-9_]+[(][^ ]*[)]: (OK|FAIL|not supported.*)$/) {
    messages = messages (RSTART > 1 ? substr($0, 1, RSTART) "\n" : "")
    $0 = substr($0, RSTART)
    name = substr($1, 1, length($1) - 2)
    sub(/[(]/, ".", name)
    end_case(name, $2 == "OK")
    next
}

/^Summary: / { end_case(names[1], $0 ~ /all [1-9][0-9]* test[(]s[)] passed/) }
/^Summary: / || /^[0-9]+[/][0-9]+ backends passed/ { has_finished = 1 }
/failed to enumerate|load_backend: loaded|ggml_cuda_init|Device [0-9dm]|^(Testing|Backend) [0-9]|^$/ { next }

{ messages = messages $0 "\n" }

END {
    if (has_finished) {
        print messages "[==========] " name_count " tests ran."
        exit
    }
    for (i = 1; names[i] in reported; i++)
        continue
    if (i <= name_count)
        begin_case(names[i])
    else
        printf "%s", messages
}
