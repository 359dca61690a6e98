#!/usr/bin/env bash
# A run of all genres opens with the main comparison, and repeats it in harder conditions.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# test_run.sh and test_measure.c have sanitized workers, which take seconds to age a heap.
use_plain_workers

expect 0 run --rounds 2 --scale 0.2 --seconds 1 --allocator system --no-warming --out all
equal "$(head -n 1 stdout | xargs)" "scenario strategy get ns return ns peak memory worst frame µs frame speedup"
for genre in bullet_hell survival roguelike; do
    for strategy in malloc stack concurrent array ecs_tag; do
        head -n 22 stdout | grep -qE "^$genre +$strategy .*[0-9]×" || fail "no row for $genre on $strategy"
        contains all/results.csv "${genre}_aged,$strategy,system,"
    done
done
contains stderr "all/report.html"
lacks all/report.md "Hot/cold"
