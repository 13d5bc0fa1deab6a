# Clean Debian roots, for deb/check and deb/first-run.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/../clients/conformance/lib/debian.sh"

# make_root RELEASE FOLDER: the least of that release, from this system's own mirror.
make_root() {
    mkdir -p "$2"
    debootstrap --variant=minbase "$1" "$2" "$(debian_mirror)" /usr/share/debootstrap/scripts/sid >/dev/null
    # A mirror may be a snapshot, so the root judges the age of its index as this system does.
    apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date >"$2/etc/apt/apt.conf.d/90mirror"
}

# in_root FOLDER COMMAND...: the mounts end with their namespace, so the root can be deleted afterwards.
in_root() {
    unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" chroot "$1" env -i PATH=/usr/sbin:/usr/bin HOME=/root \
        DEBIAN_FRONTEND=noninteractive "${@:2}"
}
