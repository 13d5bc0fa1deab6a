# Shared by the tests that run whole programs. Their arguments: the programs' folder, a target, the catalog's folder.
set -u
bin=$1
target=$2
catalog=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
failures=0

fail() {
    echo "FAILED: $1"
    sed 's/^/    /' output
    failures=$((failures + 1))
}

# expect STATUS PATTERN COMMAND...: the command must end with that status, and print a line that matches.
expect() {
    local status=$1 pattern=$2
    shift 2
    "$@" >output 2>&1
    local found=$?
    if [[ $found != "$status" ]] || ! grep -qE -- "$pattern" output; then
        fail "$* ended with $found; expected $status and '$pattern'"
    fi
}

# also PATTERN [COUNT]: the latest command printed such a line too, or exactly so many.
also() {
    local found
    found=$(grep -cE -- "$1" output)
    if [[ $found != "${2:-$((found ? found : 1))}" ]]; then
        fail "$found lines match '$1'"
    fi
}

finish() {
    exit $((failures > 0))
}
