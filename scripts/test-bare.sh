#!/usr/bin/env bash
# Usage: test-bare.sh FOLDER RELEASE [COMMAND...]
# Runs `make bench` and `make test` on the last commit, in a bare system of a Debian release that
# has only git and make. With a command, runs that instead, in the system that the last run left.
#
# FOLDER/RELEASE keeps base/ (bootstrapped once, and never entered), downloads/ and system/ (a fresh
# copy of base/ for each run). Every mount is made in a namespace that ends with the run.
# Delete base/ to bootstrap again, as unstable needs from time to time.
set -euo pipefail

fail() {
    echo "test-bare: $1" >&2
    exit "${2:-1}"
}

if (($# < 2)) || [[ ! $2 =~ ^[a-z]+$ ]]; then
    fail "name a folder and a Debian release, such as bookworm, trixie or sid" 2
fi
(($(id -u) == 0)) || fail "making a system needs root"
checkout=$(realpath "$(dirname "$0")/..")
release=$2
folder=$(realpath -m "$1/$release")
system=$folder/system
shift 2

# A bind mount can be on the same file system, where rm's own guard does not see it.
remove() {
    local mount
    while read -r mount; do
        printf -v mount %b "$mount"
        [[ $mount/ != "$1"/* ]] || fail "$mount is mounted, so $1 is left as it is"
    done < <(findmnt --raw --noheadings --output TARGET)
    rm -rf --one-file-system "$1"
}

bootstrap() {
    local mirror proxy=${http_proxy:-}
    # shellcheck disable=SC2016 # apt expands this itself
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || fail "apt knows no Debian archive here; add one, and run apt-get update"
    eval "$(apt-config shell proxy Acquire::http::Proxy)"
    remove "$folder/unfinished"
    http_proxy=$proxy unshare --mount --pid --fork --kill-child debootstrap --variant=minbase \
        --include=git,make,ca-certificates --cache-dir="$folder/downloads" \
        "$release" "$folder/unfinished" "$mirror"
    mv "$folder/unfinished" "$folder/base"
}

copy_base() {
    remove "$system"
    cp -a --reflink=auto "$folder/base" "$system"
    cp --remove-destination /etc/hosts /etc/resolv.conf "$system/etc"
    # Only how to download: the host's other settings may run programs that the system lacks.
    apt-config dump Acquire | grep -v IndexTargets >"$system/etc/apt/apt.conf.d/90host"
    echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/throw-away"
    git init --quiet --initial-branch=main "$system/poolbench"
}

check_out() {
    git -C "$system/poolbench" fetch --quiet --depth=1 "$checkout" HEAD
    git -C "$system/poolbench" reset --quiet --hard FETCH_HEAD
}

# Programs in a chroot may not make user namespaces, so the root is changed with pivot_root.
enter() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --pid --fork --kill-child bash -ec '
        mount --bind "$1" "$1"
        cd "$1"
        mount -t proc proc proc
        mount -t sysfs -o ro sysfs sys
        mount --rbind /dev dev
        mount --bind ../downloads var/cache/apt/archives
        pivot_root . mnt
        umount --lazy /mnt
        cd /poolbench
        shift
        env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"' enter "$system" \
        ${JOBS:+"JOBS=$JOBS"} ${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

mkdir -p "$folder/downloads"
exec 9>"$folder/lock"
flock --nonblock 9 || fail "another run is using $folder"
[[ -d $folder/base ]] || bootstrap
if (($#)); then
    [[ -d $system/poolbench ]] || copy_base
    check_out
    enter "$@"
    exit
fi
copy_base
check_out
enter make bench
enter make test
echo "test-bare: make bench and make test pass in a bare Debian $release"
