#!/usr/bin/env bash
# Usage: setup.sh GROUP...
# Finds what the named groups of packages.txt lack, and installs it with apt.
# With AUTO_INSTALL=0, or without apt, it prints the packages instead.
set -euo pipefail

list="${PACKAGE_LIST:-$(dirname "$0")/packages.txt}"

present() {
    local package=$1 kind=${2%%:*} name=${2#*:}
    case $kind in
    command) command -v "$name" >/dev/null ;;
    header)
        printf '#if !(__has_include(<%s>))\n#error\n#endif\n' "${name//|/>) || __has_include(<}" |
            "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1
        ;;
    library) PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -F "$name" >/dev/null ;;
    debian) [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ;;
    *) echo "setup: $list has an unknown probe '$2'" >&2 && exit 1 ;;
    esac
}

missing=()
required=false
while read -r group package probe; do
    if [[ " $* " == *" $group "* && " ${missing[*]} " != *" $package "* ]] &&
        ! present "$package" "$probe"; then
        missing+=("$package")
        # poolbench measures the allocators and peers that it finds, and names the absent ones.
        [[ $group == allocators || $group == peers ]] || required=true
    fi
done < <(grep -Ev '^(#|$)' "$list")
((${#missing[@]})) || exit 0

give_up() {
    echo "setup: $1. Install these packages (Debian's names): ${missing[*]}" >&2
    if $required; then
        exit 1
    fi
    echo "setup: they are optional, so the build goes on without them." >&2
    exit 0
}

[[ ${AUTO_INSTALL:-1} != 0 ]] || give_up "AUTO_INSTALL=0 is set"
command -v apt-get >/dev/null || give_up "this system has no apt"
as_root=()
if (($(id -u) != 0)); then
    command -v sudo >/dev/null || give_up "installing needs root, and sudo is absent"
    as_root=(sudo)
fi

echo "setup: installing with ${as_root[*]:+sudo }apt-get (AUTO_INSTALL=0 turns this off): ${missing[*]}" >&2
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
"${apt[@]}" update >&2 || echo "setup: apt-get update failed; trying the lists at hand" >&2
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || give_up "apt-get failed"
