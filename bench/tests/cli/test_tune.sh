#!/usr/bin/env bash
# `poolbench tune`: its inputs, options and files.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# log BULLETS_A_FRAME: 600 frames of bullets that live for 10, and one boss.
log() {
    awk -v rate="$1" 'BEGIN {
        print "frame,op,type,id,size"
        for (f = 0; f < 600; f++) {
            for (i = 0; i < rate && f >= 10; i++) print f ",despawn,bullet," f - 10 "-" i ","
            for (i = 0; i < rate; i++) print f ",spawn,bullet," f "-" i ",48"
            if (f == 300) print f ",spawn,boss,b,256"
        }
    }'
}
log 5 >calm.csv
log 10 >busy.csv
log 14 >wild.csv

# cell TYPE COLUMN: from out/tuning.csv; the reason, which has commas, comes after these columns.
cell() { paste <(column out/tuning.csv type) <(column out/tuning.csv "$2") | awk -F'\t' -v t="$1" '$1 == t { print $2 }'; }
# Sizes take no timing.
sizes() { expect 0 tune --top 0 --allocator system --out out "$@"; }

# A timed run fills in what was measured, whatever the figures are.
expect 0 tune busy.csv --quick --rounds 3 --allocator system --out out
equal "$(cell bullet peak_live) $(cell bullet initial) $(cell bullet max)" "100 120 200"
equal "$(cell bullet misses) $(cell bullet basis) $(cell bullet best_malloc)" "0 measured "
[[ $(cell bullet saved_us_per_frame) =~ ^-?[0-9]+\.[0-9]+$ ]] || fail "no saving for bullet"
equal "$(cell boss verdict) $(cell boss saved_us_per_frame)" "dont_pool "
contains out/tuning.md "| bullet | array | system malloc |"
contains stdout "made once"

# Logs tune together, a further one validates, and --separate parts them.
sizes calm.csv busy.csv --validate wild.csv
equal "$(column out/tuning.csv scenario | sort -u)" "calm and busy"
equal "$(cell bullet initial) $(cell bullet validation_peak) $(cell bullet validation_misses)" "120 140 2"
contains out/tuning.md "2 misses in wild.csv, the first at frame 8"
contains out/tuning.md "tuning-curves-1.svg"
contains out/tuning-curves-1.svg "capacity"
contains stdout "Not timed: 1 type"
sizes calm.csv busy.csv --separate
equal "$(cell bullet initial | xargs)" "60 120"
sizes calm.csv --validate calm.csv
contains stderr "proves nothing"

# Genres stay apart; seeds tune together, and the next one validates.
sizes roguelike ui_list --seconds 5 --seeds 2 --validate ui_list
equal "$(column out/tuning.csv scenario | uniq | xargs)" "roguelike ui_list"
contains stdout "Validated on seed 3"
contains out/pool_tuning.h "POOL_UI_LIST_ROW_INITIAL"
peak=$(for seed in 1 2; do
    "$poolbench" info ui_list --seconds 5 --seed "$seed" --csv | awk -F, '$1 == "glyph" { print $5 + 0 }'
done | sort -n | tail -n 1)
equal "$(cell glyph peak_live)" "$peak"

# Declarations.
sizes busy.csv --crosses-threads bullet --entity 'bo*' --headroom 1.5 --max-headroom bullet=3
equal "$(cell bullet strategy) $(cell boss strategy)" "concurrent ecs_tag"
equal "$(cell bullet initial) $(cell bullet max) $(cell boss max)" "150 300 2"
sizes busy.csv --engine '*' --cost boss=2ms
equal "$(cell bullet verdict) $(cell boss verdict) $(cell boss basis)" "inconclusive pool stated_cost"
sizes busy.csv --frames 0:0 --type bullet
equal "$(cell bullet peak_live)" 10

sizes busy.csv --memory-budget 4KiB
(($(cell bullet bytes) + $(cell boss bytes) <= 4096)) || fail "over the budget"
equal "$(cell bullet misses)" 3
contains stdout "beyond the budget"

printf 'frame,op,type,id\n0,spawn,a,1\n900,despawn,a,1\n' >quiet.csv
sizes quiet.csv
contains stdout "nothing worth pooling"

# Tiles that each level change makes again are loading. The same bursts of a type that loading did
# not make are waves, and are play.
awk 'BEGIN {
    print "frame,op,type,id,size"
    for (f = 0; f < 1600; f += 400) for (i = 0; i < 1000; i++) {
        if (f > 0) print f ",despawn,tile,t" i ","
        print f ",spawn,tile,t" i ",48"
        if (f > 0) print f ",spawn,wave,w" i ",48\n" f ",despawn,wave,w" i ","
    }
    print "1599,spawn,end,e,8"
}' >levels.csv
sizes levels.csv --loading 1
equal "$(cell tile verdict) $(cell wave verdict)" "dont_pool inconclusive"
contains out/tuning.csv "burst at frame 400 and any like it, it is made only 0 times"

# Bad usage and bad input leave the earlier files alone.
before=$(cksum out/*)
refused() {
    local status=$1 words=$2
    shift 2
    expect "$status" tune --out out "$@"
    contains stderr "$words"
}
refused 2 "no type matches 'bulet'" busy.csv --stable boss,bulet
refused 2 "with its unit" busy.csv --cost bullet=40
refused 2 "--memory-budget" busy.csv --memory-budget 1,5M
refused 2 "--headroom" busy.csv --headroom nan
refused 1 "none of its types" busy.csv --validate quiet.csv
refused 1 "missing.csv" busy.csv --validate missing.csv
refused 1 "busy.csv" busy.csv --out busy.csv/out
equal "$(cksum out/*)" "$before"

# A type that is renamed only in a converted log's rows no longer fits its markers.
expect 0 convert pathfinding --seconds 1 -o paths.csv
sed 's/,path_node,/,node,/' paths.csv >renamed.csv
refused 1 "returns every 'path_node', but the events there are of 'node'" renamed.csv

# Either file keeps a pool that the game no longer shows, with its kind and its cap.
sizes survival --seconds 5
for file in tuning.csv warm_hints.json; do
    expect 0 tune busy.csv --top 0 --allocator system --keep "out/$file" --out kept
    contains kept/pool_tuning.h "Strategy: ring"
    equal "$(grep 'define POOL_DECAL_' kept/pool_tuning.h)" "$(grep 'define POOL_DECAL_' out/pool_tuning.h)"
done

# `run --tuning` takes either file, and its real pools miss as often as predicted.
replayed_misses() {
    expect 0 run "$1" --tuning "$2" --strategy stack --allocator system --no-warming --rounds 2 --out run
    paste <(column run/results.csv strategy) <(column run/results.csv misses) | awk '$1 == "stack" { print $2 }'
}
sizes busy.csv
equal "$(replayed_misses busy.csv out/tuning.csv)" 0
equal "$(replayed_misses wild.csv out/warm_hints.json)" 2
contains stdout "(tuned)"
sizes busy.csv --headroom 0.5
equal "$(replayed_misses busy.csv out/tuning.csv) $(cell bullet misses)" "4 4"
expect 1 run quiet.csv --tuning out/tuning.csv --out run
contains stderr "none of the types"

# A pool that real threads share is sized for any way in which they interleave.
sizes pathfinding network --seconds 3 --headroom 1
expect 0 run pathfinding network --seconds 3 --tuning out/tuning.csv --strategy concurrent \
    --allocator system --rounds 2 --out run
equal "$(column run/results.csv misses | xargs)" "0 0"
