# What make-room writes down under a prefix, and crocblas-uninstall reads. Paths are relative, so the tree can be moved.
# shellcheck shell=bash
record=./share/crocblas/installed
record_files=$record/files     # a line of `fingerprints` for all that was ever installed
record_folders=$record/folders # those that an install made
replaced=$record/replaced      # what was in the way, each under its own path

# fingerprints PATH...: a line for each one that exists, with a file's checksum or a link's target.
fingerprints() {
    local path present=()
    for path; do
        [[ ! -e $path && ! -L $path ]] || present+=("$path")
    done
    ((${#present[@]})) || return 0
    find "${present[@]}" -maxdepth 0 -type l -printf '->%l  %p\n'
    find "${present[@]}" -maxdepth 0 -type f -exec sha256sum {} +
}

# select_paths ours|foreign PATH...: a file is ours while it is as an install left it.
select_paths() {
    fingerprints "${@:2}" | awk -v wanted="$1" 'FILENAME == ARGV[1] { is_ours[$0]; next }
        ($0 in is_ours) == (wanted == "ours") { sub(/^.*  /, ""); print }' "$record_files" -
}
