# Reads `test-backend-ops support`, and prints OPERATION.PARAMETERS for each case that may reach rocBLAS.
# The word "large" follows one that would take minutes to simulate.

BEGIN { most_multiply_adds = 2 ^ 30; most_weights = 2 ^ 24 }

function parameter(key) {
    if (!match("," parameters, "," key "=([[][^]]*]|[^,]*)"))
        return ""
    return substr(parameters, RSTART + length(key) + 1, RLENGTH - length(key) - 2)
}

# Of all the numbers that the parameters named in `keys` hold.
function product(keys,    names, numbers, i, j, result) {
    result = 1
    for (i = split(keys, names, " "); i > 0; i--)
        for (j = split(parameter(names[i]), numbers, /[^0-9]+/); j > 0; j--)
            result *= numbers[j] == "" ? 1 : numbers[j]
    return result
}

function is_pointwise() {
    return parameters ~ /ne_kernel=[[]1,1,.*stride0=1,stride1=1,padding0=0,padding1=0,/ ||
           parameters ~ /KD=1,KH=1,KW=1,s0=1,s1=1,s2=1,p0=0,p1=0,p2=0,/
}

# ggml has its own kernels for quantised weights with up to 128 columns, and for every convolution but a 1x1 in f16.
function may_reach_rocblas() {
    if (operation ~ /^CONV_/)
        return parameter("type_kernel") == "f16" && is_pointwise()
    if (operation ~ /^MUL_MAT/)
        return parameter("type_a") ~ /^(f32|f16|bf16)$/ || parameter("type_b") != "f32" || product("n") > 128
    return 1
}

/^  [A-Z0-9_]+[(].*[)]: / && !/NOT SUPPORTED/ {
    operation = substr($1, 1, index($1, "(") - 1)
    parameters = substr($1, length(operation) + 2, length($1) - length(operation) - 3)
    is_large = product("m n k bs nr n_used") > most_multiply_adds || product("m k bs n_mats") > most_weights
    if (may_reach_rocblas() && !seen[$1]++)
        print operation "." parameters (is_large ? " large" : "")
}
