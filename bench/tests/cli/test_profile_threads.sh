#!/usr/bin/env bash
# The frame's time is that of the threads that it waits for, however it waits.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

"${CC:-cc}" -O2 -g -pthread -I "$root/bench/preload/include" -o game \
    "$root/bench/tests/data/threaded_game.c"

for way in semaphore condition barrier futex join; do
    expect 0 record -o "$way.pbt" -- ./game "$way"
    expect 0 profile "$way.pbt" --loading 10 --out "$way"
    awaited=$(cell "$way/sites.csv" simulate play_own_thread_us)
    in_all=$(cell "$way/sites.csv" simulate play_allocator_us)
    awk "BEGIN { exit !($awaited > $in_all / 2) }" ||
        fail "the frame's wait by $way was not seen"
    equal "$way $(cell "$way/sites.csv" mix_audio play_own_thread_us)" "$way 0.0"
done
(($(cell semaphore/frames.csv 20, page_faults) >= 256)) || fail "the awaited thread's page faults"
