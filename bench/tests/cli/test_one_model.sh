#!/usr/bin/env bash
# For one recording, profile, tune and check agree on its frames, loading, sites and leaks.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

# Sites are named by their functions, since the folder's name may hold anything.
functions() { sed -E 's/^[-|" *]*//; s/ at .*//; s/\\//g' | sort -u | xargs; }

# pairs FILE FIRST SECOND: two columns, a row a line. Commas inside quotes are taken out first.
pairs() {
    awk -F'"' -v OFS= '{ for (i = 2; i <= NF; i += 2) gsub(/,/, "", $i) } 1' "$1" >plain.csv
    paste <(column plain.csv "$2") <(column plain.csv "$3")
}

# rates FRAMES: adds up "SITE<tab>COUNT" lines by function, and gives each one's count a frame.
rates() {
    awk -F'\t' -v frames="$1" '$2 > 0 { sub(/ at .*/, "", $1); sum[$1] += $2 / frames }
        END { for (site in sum) printf "%s=%.1f\n", site, sum[site] }' | sort | xargs
}

# section TITLE FILE: the lines from that heading to the next.
section() { awk -v title="$1" '/^#/ { inside = index($0, title) > 0; next } inside' "$2"; }

# agree FIRST LAST LEAKS OPTION...: play is those frames, and those functions leak, to all three.
agree() {
    local first=$1 last=$2 leaks=$3 frames=$(($2 - $1 + 1))
    shift 3
    expect 0 profile a.pbt --out profiled "$@"
    expect 0 tune a.pbt --top 0 --allocator system --cost 1us --out tuned "$@"
    expect 3 check a.pbt --max-allocations-per-frame 0 --max-growth 0 --format markdown "$@"
    mv stdout checked.md

    contains profiled/profile.md "Play is frames $first to $last."
    equal "$(column profiled/frames.csv loading | grep -c 0)" "$frames"
    contains tuned/tuning.md "$frames of play"
    contains checked.md "in $frames frames of play"

    local profiled
    profiled=$(pairs profiled/sites.csv site play_allocations | rates "$frames")
    equal "$(pairs tuned/tuning.csv site spawns_per_frame | rates 1)" "$profiled"
    equal "$(section "Most made" checked.md | sed -nE 's/\\_/_/g; s/^\| (.* at .*) \| (.*) \|$/\1\t\2/p' |
        rates 1)" "$profiled"

    equal "$(pairs profiled/sites.csv site leaks | grep '1$' | functions)" "$leaks"
    equal "$(section "Still growing" tuned/tuning.md | grep '^- ' | functions)" "$leaks"
    equal "$(section Growth checked.md | grep '| yes |' | functions)" "$leaks"
    for site in $leaks; do
        equal "$(pairs tuned/tuning.csv site verdict | grep "^$site " | cut -f2 | sort -u)" dont_pool
        equal "$(pairs tuned/tuning.csv site suggestion | grep "^$site " | cut -f2 | sort -u)" ""
    done
}

"${CC:-cc}" -O1 -g -pthread -I "$root/bench/preload/include" "$root/bench/tests/data/growing_game.c" -o game
expect 0 record -o a.pbt -- ./game

agree 4 603 "drip note_contact"
equal "$(pairs profiled/sites.csv site play_allocations | rates 600)" \
    "cache_glyph=1.7 drip=40.0 load_level=1.3 mix_audio=30.0 note_contact=0.0"
# The worker's time is no part of the frame's, to either command that has times.
equal "$(pairs profiled/sites.csv site play_own_thread_us | grep ^mix_audio | cut -f2)" 0.0
equal "$(pairs tuned/tuning.csv site worker_share | grep -E '^(drip|mix_audio) ' | sort | cut -f2 | xargs)" \
    "0.0000 1.0000"

# In the last two thirds the vector doubles only twice, which is not yet a leak.
agree 200 603 drip --loading 200
agree 250 549 drip --frames 250:549
