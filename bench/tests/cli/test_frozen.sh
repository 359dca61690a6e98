#!/usr/bin/env bash
# The commands and options that each release added. Later releases must still have them: only add lines.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

while read -r _ command options; do
    expect 0 "$command" --help
    for option in $options; do
        grep -qE -- "--$option( |$)" stdout || fail "$command has lost --$option"
    done
done <<'LIST'
1.1 profile frame frames loading wrapper own out
1.1 check baseline tolerance max-allocations-per-frame max-burst max-growth tuning frames loading fps default-size column wrapper format
1.1 race allocator pools vs frames seconds rounds quick one-at-a-time program out
1.1 run plugin column wrapper own
1.1 tune keep column wrapper own
1.1 info column wrapper own
1.1 convert column wrapper own
LIST

expect 0 tune ui_list --seconds 2 --top 0 --allocator system --out .
[[ $(head -n 1 tuning.csv) == *,format_version,game_us_per_frame,worker_share,system,tied* ]] ||
    fail "the columns of tuning.csv changed"
expect 0 run pathfinding --seconds 1 --rounds 2 --allocator system --strategy stack_checked,arena,size_classes --out .
