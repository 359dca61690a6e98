#!/usr/bin/env bash
# Usage: layers.sh [CHECKOUT]
# Fails if an #include goes against the order of the modules, or of the folders of bench/src.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

grep -rnE --include='*.[ch]' --include='*.[ch]pp' '^ *# *include *["<][^">]*/' pools scenarios reports bench |
    awk '
    BEGIN {
        module_rank["scenarios"] = 1
        module_rank["reports"] = 2
        module_rank["bench"] = 3
        # A folder that is not named here is a command.
        rank("system", 1)
        rank("adapters measure replay workload", 2)
        rank("analysis game sizing", 3)
        command_rank = 4
        rank("diagnose", 5)
        rank("cli main.c", 6)
    }
    function rank(names, value,    list, i) {
        for (i = split(names, list); i > 0; i--) folder_rank[list[i]] = value
    }
    function rank_of(folder) { return folder in folder_rank ? folder_rank[folder] : command_rank }
    function refuse(why) {
        print place[1] ":" place[2] ": " why
        refused = 1
    }
    function check_modules(from, to) {
        if (to == "gamepool") to = "pools"
        if (from == to || from == "bench" || !(to == "pools" || to in module_rank)) return
        if (from == "pools" || to == "pools" || module_rank[to] > module_rank[from])
            refuse(from " may not include " to)
    }
    function check_folders(from, to) {
        if (from == to) return
        if (rank_of(from) == command_rank && rank_of(to) == command_rank)
            refuse("the command " from " may not include the command " to)
        else if (rank_of(to) > rank_of(from))
            refuse(from " may not include " to ", which is above it")
    }
    {
        split($0, place, ":")
        split(place[1], includer, "/")
        match($0, /["<][^">]*/)
        quoted = substr($0, RSTART, 1) == "\""
        header = substr($0, RSTART + 1, RLENGTH - 1)
        in_harness = includer[1] == "bench" && includer[2] == "src"
        if (in_harness && header ~ /\.\.\//) {
            refuse("name the header by its path from bench/src")
            next
        }
        sub(/^(\.\.\/)+/, "", header)
        split(header, included, "/")
        check_modules(includer[1], included[1])
        if (in_harness && quoted) check_folders(includer[3], included[1])
    }
    END { exit refused }' >&2
