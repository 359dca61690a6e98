#!/usr/bin/env bash
# info, convert and the options that every WORKLOAD takes.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
cp "$root"/scenarios/tests/data/inputs/*.csv .
rows='type,size,spawns,despawns,peak_live
bullet,48,5,4,4
enemy,192,2,1,2
spark,32,1,1,1'

expect 0 info events.csv --csv
equal "$(cat stdout stderr)" "$rows"
for packer in cat gzip zstd; do
    "$packer" <events.csv | expect 0 info - --csv
    equal "$(cat stdout)" "$rows"
done

# The most spawned first, and ties in the file's order.
printf 'frame,op,type,id\n0,get,z,1\n0,get,=a,1\n0,get,m,1\n0,get,m,2\n' >ties.csv
expect 0 info ties.csv --csv --default-size 24
equal "$(column stdout type | tr '\n' ' ')" "m z '=a "
contains stderr "default of 24 bytes"

expect 0 info counts.csv
contains stdout "lower bounds"
awk 'BEGIN { print "frame,op,type,id"; for (i = 0; i < 5000; i++) print "0,get,t" i ",1" }' >many.csv
expect 0 info many.csv
contains stdout "Types not shown: 4,980"
(($(wc -l <stdout) < 50)) || fail "the summary is longer than a page"

expect 0 info events.csv --csv --frames 105:106 --type enemy --type spark --type enemy
equal "$(tail -n +2 stdout)" $'enemy,192,2,0,2\nspark,32,1,1,1'
expect 0 info events.csv --frames :101 --fps 20 --loading 1
contains stdout "2 (100 to 101), 0.100 s"
contains stdout "1 of the frames, with 3 events"
expect 1 info events.csv --frames 0:50
contains stderr "the frames are 100 to 107"
expect 1 info events.csv --type bulet
contains stderr "bullet, enemy, spark"
for option in --frames=5 --frames=9:3 --frames=a:b --fps=0 --scale=x --default-size=0; do
    expect 2 info events.csv "$option"
    contains stderr "${option%=*}"
done
for option in scale seconds seed default-size; do
    expect 0 info events.csv "--$option" 2
    contains stderr "--$option does not apply"
done

expect 1 info bullet_hel
contains stderr "tower_defense"
expect 1 info missing.csv
contains stderr "cannot open missing.csv"
expect 1 info .
contains stderr "Is a directory"

for workload in "$root"/scenarios/examples/*.ini roguelike; do
    expect 0 info "$workload" --seconds 45 --seed 3
    lacks stderr "warning"
    tail -n +3 stdout >before
    expect 0 convert "$workload" --seconds 45 --seed 3 -o copy.csv
    expect 0 convert copy.csv -o copy.csv
    expect 0 info copy.csv
    equal "$(tail -n +3 stdout)" "$(cat before)"
done
equal "$(column copy.csv op | sort -u | tr '\n' ' ')" "despawn spawn "

cp copy.csv kept.csv
expect 1 convert missing.csv -o copy.csv
cmp copy.csv kept.csv || fail "a failed conversion changed the old file"
expect 2 convert events.csv
expect 2 convert events.csv -o events.json
expect 1 convert events.csv -o events.csv/inside.csv
