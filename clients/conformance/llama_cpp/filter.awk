# Prints the lines whose first word matches $filter, which is in Google Test's form: WANTED[:...][-UNWANTED[:...]].

function as_regex(patterns) {
    gsub(/[][\\.^$+(){}|]/, "\\\\&", patterns)
    gsub(/[*]/, ".*", patterns)
    gsub(/[?]/, ".", patterns)
    gsub(/:/, "$|^", patterns)
    return "^" patterns "$"
}

BEGIN {
    filter = ENVIRON["filter"]
    dash = index(filter "-", "-")
    wanted = as_regex(dash == 1 ? "*" : substr(filter, 1, dash - 1))
    unwanted = as_regex(substr(filter, dash + 1))
}

$1 ~ wanted && $1 !~ unwanted
