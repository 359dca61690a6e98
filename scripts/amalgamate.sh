#!/usr/bin/env bash
# Usage: amalgamate.sh FOLDER
# Writes the whole library as FOLDER/gamepool.h and FOLDER/gamepool.c, and its C++ classes as
# FOLDER/gamepool.hpp.
set -euo pipefail
export LC_ALL=C

mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/../pools"
declare -A seen

# Where one of our own #include lines leads; nothing for a system header.
resolve() {
    local folder=$1 name=$2 place
    for place in "$folder" src include; do
        if [[ -f $place/$name ]]; then
            realpath --relative-to=. "$place/$name"
            return
        fi
    done
}

# Prints the file once, after the headers of ours that it includes, and without those lines. They
# go in front and not in place, since an #include may stand inside an #if.
emit() {
    local file=$1 name header
    [[ -z ${seen[$file]:-} ]] || return 0
    seen[$file]=1
    while read -r name; do
        header=$(resolve "$(dirname "$file")" "$name")
        [[ -z $header ]] || emit "$header"
    done < <(sed -nE 's/^#include ["<](.*)[">].*/\1/p' "$file")
    printf '\n/* ---- %s ---- */\n\n' "$file"
    grep -Ev '^#include ("|<gamepool/)|^#define _[A-Z_]+_SOURCE' "$file"
}

preamble() {
    printf '/* gamepool, made by "make amalgamate". Do not edit.\n *\n'
    sed 's/^/ * /; s/ *$//' ../LICENSE
    printf ' */\n'
}

{
    preamble
    emit include/gamepool/gamepool.h
} >"$out/gamepool.h"

{
    preamble
    printf '\n#include "gamepool.h"\n'
    emit include/gamepool/gamepool.hpp
} >"$out/gamepool.hpp"

{
    preamble
    # Feature macros count only before the first system header.
    sed -nE 's/^#define (_[A-Z_]+_SOURCE).*/#if !defined(_WIN32) \&\& !defined(\1)\n&\n#endif/p' \
        src/platform_posix.c
    printf '\n#include "gamepool.h"\n'
    # The Windows layer goes last, so that the macros of <windows.h> reach no other file.
    for source in $(find src -name '*.c' ! -name platform_windows.c | sort) src/platform_windows.c; do
        emit "$source"
    done
} >"$out/gamepool.c"
echo "amalgamate: wrote gamepool.h, gamepool.c and gamepool.hpp in $1"
