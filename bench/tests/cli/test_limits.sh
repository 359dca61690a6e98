#!/usr/bin/env bash
# What cannot be done is said, and at once.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

expect 1 info bullet_hell --scale 1000
contains stderr "would have about"

printf '[scenario]\nseconds = 1\n[type level]\nsize = 1000MiB\ncount = 15\n[type b]\nrate = 60\n' >huge.ini
expect 1 run huge.ini --all --cross
contains stderr "of memory is free"

for rate in 500 5000; do
    mkdir $rate
    printf '[scenario]\nseconds = 2\n[type bullet]\nsize = 64\nrate = %s\nlifetime = 1\n' $rate >$rate/game.ini
    expect 0 run $rate/game.ini --strategy stack --allocator system --rounds 3 --no-warming --out $rate
done
expect 1 compare 500 5000
contains stderr "nothing could be judged"

cp 500/results.json before.json
for command in "convert 5000/game.ini -o 500/log.csv" "tune 5000/game.ini --quick --allocator system --out 500" \
    "run 5000/game.ini --quick --strategy stack --allocator system --out 500"; do
    # shellcheck disable=SC2086
    (ulimit -f 2 && expect 1 $command)
    contains stderr "File too large"
done
cmp before.json 500/results.json || fail "a failed write replaced a file"
