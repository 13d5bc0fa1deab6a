# Unpacks packages of a newer Debian release into a cache, without installing anything or needing root.
# shellcheck shell=bash

cache=${CROCBLAS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/crocblas}

# Experimental is no whole release. Only ROCm comes from it, and all other libraries from sid.
declare -A base_release=([experimental]=sid)
# The suites of sid need nothing of AMD's rocBLAS, which unpacks to 4 GB, and none needs AMD's hipBLASLt.
declare -A unwanted_packages=([sid]=librocblas4 [experimental]=libhipblaslt1)

# The mirror from which this system takes Debian's main archive.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Component: main' 'Identifier: Packages' | sed -n 1p
}

# debian_apt RELEASE TOOL ARGS...: apt-get or apt-cache, with a source list and a state of its own.
debian_apt() {
    local state=$cache/$1/apt tool=$2
    shift 2
    "$tool" -qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::Etc::Preferences="$state/preferences" -o Dir::Etc::PreferencesParts=/dev/null \
        -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}

# print_as_installed PACKAGE VERSION: its entry in a state. It is held, or apt would upgrade it with its tests.
print_as_installed() {
    printf 'Package: %s\nStatus: hold ok installed\nArchitecture: all\nVersion: %s\n\n' "$@"
}

# debian_prepare RELEASE: writes that source list and state, and fetches the release's index.
debian_prepare() {
    local state=$cache/$1/apt mirror release package version
    mirror=$(debian_mirror)
    [ -n "$mirror" ] || die "apt lists no mirror of Debian's main archive. Run 'apt-get update' on a Debian system first."
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    for release in "$1" ${base_release[$1]-}; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main"
    done >"$state/sources.list"
    printf 'Package: libroc* libhip*\nPin: release a=experimental\nPin-Priority: 990\n' >"$state/preferences"
    # The simulator stands in for these, and marking them installed keeps the rest of ROCm out of the download.
    for package in libamdhip64-5 libamdhip64-6 libamdhip64-7; do
        print_as_installed "$package" 999
    done >"$state/status"
    debian_apt "$1" apt-get update --error-on=any || die "apt could not read the index of Debian $1 from $mirror."
    # A library's tests ask for its very version.
    for package in ${unwanted_packages[$1]-}; do
        version=$(debian_apt "$1" apt-cache show --no-all-versions "$package" | sed -n 's/^Version: //p')
        print_as_installed "$package" "${version:-999}" >>"$state/status"
    done
}

# debian_unpack RELEASE PACKAGE...: unpacks the packages and all that they need into $cache/RELEASE/root.
# A second process waits for the first.
debian_unpack() (
    local release=$1 home=$cache/$1 package archive missing=()
    shift
    (umask 077 && mkdir -p "$cache") # The library's kernel cache refuses a parent that others can write.
    mkdir -p "$home/root" "$home/unpacked"
    exec 9>"$home/lock"
    flock 9
    for package; do
        [ -e "$home/unpacked/$package" ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Downloading ${missing[*]} from Debian $release into $home. This takes several GB, once." >&2
    debian_prepare "$release"
    debian_apt "$release" apt-get install --download-only --no-install-recommends --yes "${missing[@]}" >&2 ||
        die "apt could not download ${missing[*]} from Debian $release."
    for archive in "$home"/apt/archives/*.deb; do
        package=$(dpkg-deb --field "$archive" Package)
        if [ ! -e "$home/unpacked/$package" ]; then
            dpkg-deb --extract "$archive" "$home/root" || die "Could not unpack $archive. Is the disk full?"
            dpkg-deb --field "$archive" Version >"$home/unpacked/$package"
        fi
    done
)
