#!/usr/bin/env bash
# Times are judged only in frozen recordings; scripts/hitches.sh judges fresh ones.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
formats=$root/scenarios/tests/data/formats
flow() { tr -s ' \n' ' ' <stdout >said; }

# Made with: record -- ./game 60 leak=1 explode=20 sleep=30 touch=40 worker=50
expect 0 profile "$formats/recording-v2.pbt" --out old
flow
contains said "of the measured frame"
grep -qE 'Frame 20, [0-9.]+ ms: allocation at explode' said || fail "the burst has no site"
grep -qE 'Frame 30, 12[0-9] ms: not allocation \(of the extra .* waited 12' said || fail "the sleep"
grep -qE 'Frame 40, [0-9.]+ ms: page faults \(8,19' said || fail "the page faults"
[[ $(head -n 1 old/frames.csv) == frame,frame_us,allocator_us,allocations,frees,allocated_bytes,live_bytes,page_faults,top_site,worker_allocator_us,recorder_us,loading* ]] ||
    fail "the columns of frames.csv changed"
[[ $(head -n 1 old/sites.csv) == site,module,allocations,allocated_bytes,allocator_us,growth_bytes,play_allocations,play_allocated_bytes,play_allocator_us,play_own_thread_us,smallest_bytes,largest_bytes,system,top_caller* ]] ||
    fail "the columns of sites.csv changed"
equal "$(cell old/sites.csv stream_audio play_own_thread_us)" 0.0
equal "$(cell old/frames.csv 49, worker_allocator_us)" 0.0
[[ $(cell old/frames.csv 50, worker_allocator_us) != 0.0 ]] || fail "the worker's time is missing"

equal "$(cell old/frames.csv 20, hitch_cause) $(cell old/frames.csv 30, hitch_cause)" "allocation waiting"
equal "$(cell old/frames.csv 40, hitch_cause)" page_faults
contains old/profile.html '<p data-frame="40">page faults'

# One frame has no usual frame beside it.
expect 0 profile "$formats/recording-v2.pbt" --frames 20:20 --out one
contains stdout "cannot tell from 1 frame."
lacks stdout "no hitch"

# A game that keeps its objects in one large block gets no "not allocation".
cat >zone.c <<'C'
#include <poolbench_frame.h>
#include <stdlib.h>
#include <unistd.h>
void *volatile zone;
int main(void) {
    zone = malloc(16 << 20);
    for (int frame = 0; frame < 40; frame++) {
        usleep(frame == 30 ? 200000 : 100);
        poolbench_frame();
    }
}
C
"${CC:-cc}" -g -I "$root/bench/preload/include" zone.c -o zone
expect 0 record -o zone.pbt -- ./zone
expect 0 profile zone.pbt --out zoned
[[ $(head -n 1 stdout) == Warning:* ]] || fail "the unseen heap is not said first"
for report in stdout zoned/profile.md zoned/profile.html; do
    tr -d "\\" <"$report" | tr -s ' \n' ' ' >said
    contains said poolbench_heap.h
    lacks said "not allocation"
    lacks said "makes no allocations"
done

# What a file lacks is empty, never 0.
expect 0 profile "$formats/recording-v1.pbt" --out older
equal "$(column older/frames.csv allocator_us | sort -u)$(column older/frames.csv page_faults | sort -u)" ""
printf '%s\n' 'v 10400 3' 's 4 game' 's 4 fire' 'i 1000 1 2' 't 1 0' 'a 30 1' '+ 0' 'c a' '+ 0' '- 0' 'c 14' >heap.txt
expect 0 profile heap.txt --out heap
equal "$(cell heap/sites.csv fire allocated_bytes)/$(cell heap/sites.csv fire allocator_us)" 96/
expect 1 profile bullet_hell
expect 1 profile "$formats/recording-v2.pbt" --frame 600

build_game game
expect 0 record -o a.pbt -- ./game 100 leak=1 explode=20
# However few of its calls were timed, a frame that allocates has a time.
expect 0 profile a.pbt --frames 1:99 --out whole
equal "$(column whole/frames.csv allocator_us | grep -cx '0.0')" 0
expect 0 profile a.pbt --frames 10:59 --out part
# The leak's site also churns, and ranks first all the same.
equal "$(cell part/sites.csv fire_gun growth_bytes) $(cell part/sites.csv fill_cache growth_bytes)" "2400 800"
flow
grep -qE 'fire_gun [^ ]+ grew most' said || fail "the leak does not rank first"
equal "$(column part/frames.csv frame | sed -n '1p;$p' | xargs)" "10 59"
contains part/stacks.folded "main;update;fire_gun 5000"
contains part/timeline.json '"name":"frame 20"'

# Callers are those of play, and namesakes show their folders.
mkdir x y
for twin in x y; do
    echo "#include <stdlib.h>
    extern void *volatile kept;
    static void helper(void) { free(kept = malloc(8)); }
    void $twin(int n) { while (n--) helper(); }" >$twin/util.c
done
cat >callers.c <<'C'
#include <poolbench_frame.h>
#include <stdlib.h>
void *volatile kept;
void x(int n), y(int n);
static void node(int n) { while (n--) free(kept = malloc(32)); }
static void load(void) { node(100000); }
static void combat(void) { node(90); }
static void hud(void) { node(10); }
int main(void) {
    load();
    for (int frame = 0; frame < 20; frame++) {
        poolbench_frame();
        combat(), hud(), x(5), y(7);
    }
}
C
"${CC:-cc}" -O0 -g -I "$root/bench/preload/include" callers.c x/util.c y/util.c -o callers
expect 0 record -o callers.pbt -- ./callers
expect 0 profile callers.pbt --out callers.out
contains callers.out/profile.md "combat callers.c:7 (90%), hud callers.c:8 (10%)"
contains callers.out/profile.md "x/util.c:3"
contains callers.out/profile.md "y/util.c:3"
contains callers.out/profile.html "x/util.c:3</a>"
contains callers.out/profile.html "y/util.c:3</a>"

# A frame's own events, without the objects that were live before it.
expect 0 profile a.pbt --frame 90
flow
contains said "121 allocations of 6.89 KiB in all, and 119 frees"

# A wrapper can be named when the recording is read.
for command in "profile" "info" "check --max-burst 1" "tune --cost 1us --allocator system"; do
    # shellcheck disable=SC2086
    "$poolbench" $command a.pbt --wrapper fire_gun >stdout 2>stderr || (($? == 3))
    contains stdout "update"
    lacks stdout "fire_gun"
done
flow
contains said "of the frame's processor time"

# Slices of the clock are not frames.
expect 0 record -o bare.pbt -- ./game 200 unmarked=1
expect 0 profile bare.pbt --out bare
flow
contains said "of the CPU time"
equal "$(wc -l <bare/frames.csv)" 1
expect 1 profile bare.pbt --frame 1
expect 0 tune bare.pbt --quick --rounds 3 --allocator system
flow
contains said "of the processor time"
lacks said "a frame"
