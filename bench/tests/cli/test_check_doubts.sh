#!/usr/bin/env bash
# `check` judges loading, and never passes what it did not see.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
ulimit -c 0
"${CC:-cc}" -O0 -g -I "$root/bench/preload/include" "$root/bench/tests/data/checked_game.c" -o game

# run NAME ARGUMENT...: the shell hides the game's status from `record`, but not from the recording.
run() { expect 0 record -o "$1.pbt" -- sh -c './game "$@"; true' sh "${@:2}"; }

# says STATUS TEXT ARGUMENT...
says() {
    expect "$1" check "${@:3}"
    contains stdout "$2"
}

run usual
run wrapped odd_size=1
says 0 "No site is new" wrapped.pbt --baseline usual.pbt
says 0 "No site is new" usual.pbt --baseline wrapped.pbt

run more level=400
says 3 "More in loading" more.pbt --baseline usual.pbt
run larger larger=4000
says 3 "| kept |" larger.pbt --baseline usual.pbt
run leaking early_leak=500
says 3 "More in loading" leaking.pbt --baseline usual.pbt
says 1 "only by a guess" leaking.pbt --max-growth 64KiB
says 3 "Growth" leaking.pbt --max-growth 64KiB --loading 1
says 0 "passed" leaking.pbt --max-growth 64KiB --loading 60

run crashed crash=1
says 1 "signal 6" crashed.pbt --baseline usual.pbt
says 1 "Not seen in the baseline" usual.pbt --baseline crashed.pbt
says 3 "signal 6" crashed.pbt --max-burst 19
run failed status=9
says 1 "exit-status 9" failed.pbt --max-burst 20
says 0 "passed" failed.pbt --max-burst 20 --exit-status 9
says 1 "status 9" failed.pbt --baseline usual.pbt
says 0 "passed" failed.pbt --baseline failed.pbt
head -c -5 usual.pbt >cut.pbt
says 1 "CANNOT TELL" cut.pbt --max-burst 20
says 1 "cannot open" missing.pbt --max-burst 20
expect 0 record -o shell.pbt -- sh -c true
says 1 "launcher" shell.pbt --baseline shell.pbt

expect 0 record -o escaped.pbt -- sh -c 'env -i ./game frames=300 slow=1; true'
says 1 "escaped recording" escaped.pbt --baseline escaped.pbt
echo '#include <stdlib.h>
void *volatile seen;
__attribute__((constructor)) static void start(void) { seen = calloc(1, 8); }
void *__libc_malloc(size_t bytes);
void *malloc(size_t bytes) { return __libc_malloc(bytes); }' >own_malloc.c
"${CC:-cc}" -I "$root/bench/preload/include" "$root/bench/tests/data/checked_game.c" own_malloc.c -o linked
expect 0 record -o linked.pbt -- ./linked
says 1 "malloc of its own" linked.pbt --max-burst 100

run brief frames=3
run lengthy frames=1000 slow=1
says 1 "may have stopped early" brief.pbt --baseline lengthy.pbt
run halved frames=500
says 0 "in 499 frames of play. The baseline has 999" halved.pbt --baseline lengthy.pbt

# A long run hides no burst. burst_log EACH_FRAME [FRAMES]
burst_log() { awk -v burst="$1" -v frames="${2:-1}" 'BEGIN { print "frame,event,type,id,size"
    for (frame = 0; frame < 3000; frame++) for (i = (frame >= 1500 && frame < 1500 + frames) ? -burst : 0; i < 10; i++) {
        type = i < 0 ? "shard" : "bullet"
        printf "%d,spawn,%s,1,16\n%d,despawn,%s,1,16\n", frame, type, frame, type } }' >"burst$1.csv"; }
for burst in 0 50 2000; do burst_log $burst; done
says 1 "A few frames add much" burst2000.csv --baseline burst0.csv
burst_log 400 5
says 1 "A few frames add much" burst400.csv --baseline burst0.csv
says 0 "passed" burst50.csv --baseline burst0.csv
says 1 "shard" burst50.csv --baseline burst0.csv --tolerance 0

run fought boss=600 frames=1000 slow=1
run fled boss=600 frames=400
says 1 "before it came to fight_boss" fled.pbt --baseline fought.pbt

# A longer menu is no regression, and hides none.
run menu menu=50
run waited menu=1000
run waited_worse menu=1000 smokier=1
says 1 "its scene lasts longer" waited.pbt --baseline menu.pbt
says 3 "+50%" waited_worse.pbt --baseline menu.pbt

# A stripped site keeps its address when its size differs, here to that of a busier site.
strip -o stripped game
for title in 0 24; do
    expect 0 record -o title$title.pbt -- ./stripped menu=2000 title=$title
done
says 0 "passed" title0.pbt --baseline title24.pbt
says 0 "passed" title24.pbt --baseline title0.pbt

expect 0 record -o stopped.pbt --seconds 0.2 -- ./game unmarked=1 frames=100000 slow=1
run unmarked unmarked=1
says 1 "stopped from outside" stopped.pbt --baseline unmarked.pbt

run mapped mapped=1 frames=60
says 1 "outside the recorded heaps" mapped.pbt --max-growth 1MiB
says 1 "outside the recorded heaps" mapped.pbt --baseline usual.pbt
says 0 "outside the recorded heaps" mapped.pbt --max-growth 1MiB --ignore-unseen-heaps
run zone zone=1
says 1 "large blocks" zone.pbt --max-allocations-per-frame 0
says 0 "large blocks" zone.pbt --baseline zone.pbt

# A driver's sites can be left out, unless it is the game's own.
echo '#include <stdlib.h>
void *volatile held;
void poolbench_test_draw(void) { held = malloc(8); free(held); }' >driver.c
echo '#include <poolbench_frame.h>
void poolbench_test_draw(void);
int main(void) { for (int i = 0; i < 50; i++) { poolbench_test_draw(); poolbench_frame(); } }' >drawing.c
"${CC:-cc}" -shared -fPIC driver.c -o libtest_dri.so
"${CC:-cc}" -I "$root/bench/preload/include" drawing.c "$PWD/libtest_dri.so" -o drawing
expect 0 record -o drawing.pbt -- ./drawing
says 3 "FAILED" drawing.pbt --max-burst 0
says 0 "left out" drawing.pbt --max-burst 0 --no-drivers
says 3 "FAILED" drawing.pbt --max-burst 0 --no-drivers --own 'libtest*'
