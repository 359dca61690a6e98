#!/usr/bin/env bash
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

# log BULLETS: an event log with that many in each of 200 frames, each living for one.
log() {
    awk -v count="$1" 'BEGIN { print "frame,event,type,id,size"
        for (f = 0; f < 200; f++) {
            for (i = 0; f > 0 && i < count; i++) print f ",despawn,=bullet|<b>," (f - 1) * count + i ",64"
            for (i = 0; i < count; i++) print f ",spawn,=bullet|<b>," f * count + i ",64" } }'
}
log 50 >old.csv
log 52 >similar.csv
log 71 >busier.csv
expect 0 check similar.csv --baseline old.csv
expect 3 check similar.csv --baseline old.csv --tolerance 0
expect 0 check old.csv --baseline busier.csv
expect 3 check busier.csv --baseline old.csv --format markdown
contains stdout '=bullet\|'
lacks stdout '|<b>'
contains stdout "+42%"
expect 0 check old.csv --max-allocations-per-frame 50 --max-burst 50 --loading 1 --max-growth 0
expect 3 check old.csv --max-allocations-per-frame 49.9

expect 0 tune old.csv --quick --rounds 3 --allocator system --out tuned
expect 0 check old.csv --tuning tuned/tuning.csv
log 500 >tenfold.csv
expect 3 check tenfold.csv --tuning tuned/warm_hints.json

# Nothing to judge is no pass.
expect 2 check old.csv
printf 'frame,bullet\n0,1\n1,5\n2,3\n' >counts.csv
expect 1 check counts.csv --baseline counts.csv
contains stderr "nothing can be judged"
expect 1 check old.csv --max-burst 5 --loading 1000
expect 1 check old.csv --baseline "$root/scenarios/tests/data/formats/recording-v2.pbt"

recording() {
    build_game game "$2"
    expect 0 record -o "$1" -- ./game 80 "${@:3}"
}
recording old.pbt -DUSUAL
recording moved.pbt -DMOVE_LINES
recording resized.pbt -DSPARK_BYTES=128
recording busier.pbt -DBULLETS=142
recording new.pbt -DMOVE_LINES score=1
recording once.pbt -DUSUAL explode=40
recording leak.pbt -DUSUAL leak=1
recording bare.pbt -DUSUAL unmarked=1
for same in moved resized; do
    expect 0 check $same.pbt --baseline old.pbt
done
expect 3 check busier.pbt --baseline old.pbt
contains stdout fire_gun
lacks stdout emit_sparks
expect 3 check new.pbt --baseline old.pbt
contains stdout format_score
lacks stdout fire_gun
expect 1 check once.pbt --baseline old.pbt
expect 0 check once.pbt --baseline old.pbt --max-burst 100000
expect 3 check once.pbt --max-burst 1000
contains stdout explode
expect 0 check old.pbt --max-growth 0
expect 3 check leak.pbt --max-growth 1KiB --frames 10:59
contains stdout "3.12 KiB"
expect 1 check bare.pbt --max-allocations-per-frame 1000
expect 1 check bare.pbt --baseline old.pbt
