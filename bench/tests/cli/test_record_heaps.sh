#!/usr/bin/env bash
# The objects that an engine reports from its own heaps, through every command.
# shellcheck source=record_lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/record_lib.sh"
cc=${CC:-cc}
cxx=${CXX:-c++}
includes=(-I "$root/bench/preload/include" -I "$root/pools/include")
gamepool=${poolbench%/*}/libgamepool.a
if sanitized; then
    find "$root/pools/src" -name '*.c' -print0 |
        xargs -0 "$cc" -r -nostdlib "${includes[@]}" -I "$root/pools/src" -o gamepool.o
    gamepool=gamepool.o
fi
libraries=("$gamepool" -pthread -ldl -lm)

# site PATTERN COLUMN: of the one row of sites.csv whose site matches.
site() { column <(head -n 1 out/sites.csv && grep -- "^$1" out/sites.csv) "$2"; }

# An arena, a zone and a pool have exact counts.
"$cc" -O2 -g "${includes[@]}" "$root/bench/examples/recorded/engine.c" "${libraries[@]}" -o engine
./engine
expect 0 record -o engine.pbt -- ./engine
load engine.pbt
contains rows.csv DrawCall,64,24000,24000,40
contains rows.csv Label,32,600,600,1
contains rows.csv Monster,256,400,400,200
contains rows.csv find_path,1024,600,600,1
contains rows.csv Bullet,24,3000,3000,150
lacks notes Unmatched
expect 0 info engine.pbt
contains stdout "frame, with 24,600 objects"
contains stdout "heap zone"

expect 0 profile engine.pbt --out out
contains stdout "Sites in the game's own heaps"
equal "$(site '\[frame: DrawCall\] draw at' allocations)" 24000
equal "$(site '\[zone\] find_path at' heap)" zone
equal "$(site '\[zone: Monster\] load_level at' play_allocations)" 0
equal "$(site '\[gamepool: Bullet\] fire at' allocations)" 3000
equal "$(site '\[gamepool: Bullet\]' allocator_us)" ""
equal "$(site 'memory for \[zone\] from main' allocated_bytes)" $((8 << 20))
equal "$(cell out/frames.csv 200, allocations)" 47
live=$(cell out/frames.csv 200, live_bytes)
((live >= 200 * 256 + 150 * 24 && live < 100000)) || fail "$live bytes are live"

expect 0 check engine.pbt --max-allocations-per-frame 48
expect 3 check engine.pbt --max-allocations-per-frame 46
contains stdout "frame: DrawCall"
expect 0 check engine.pbt --baseline engine.pbt

# tune promises nothing for them, from a trace either, and keeps the pool's sizes.
expect 0 convert engine.pbt -o engine.csv
for input in engine.pbt engine.csv; do
    expect 0 tune "$input" --quick --out tuned
    equal "$(cell tuned/tuning.csv engine,DrawCall verdict)" dont_pool
    equal "$(cell tuned/tuning.csv engine,Bullet verdict)" inconclusive
    contains tuned/pool_tuning.h "POOL_BULLET_INITIAL 180"
done

# Mistakes are counted and named, and the rest is right.
"$cc" -O1 -g "${includes[@]}" "$root/bench/tests/data/reporting_game.c" "${libraries[@]}" -o game
record() {
    expect 0 record -o game.pbt -- ./game "$1"
    load game.pbt
}
record mistakes
contains notes "Unmatched frees in the heap 'zone' are left out: 7. The most come from free_twice at"
contains notes "Unmatched frees in the heap 'other' are left out: 1."
row Twice 16 7 7
row Null 16 0 0
row Nameless 1 1 0
expect 0 info game.pbt
contains stdout "Heap: unnamed, with 1 object"
row Kept 64 1 0
row Replaced 24 2 1
row first 8 1 1
row second 8 1 0
row Long 8 1 1

record threads
row Job 32 20004 20004
lacks notes Unmatched

record forked
row Thing 16 100 100

record reused
row Stale 500 1 0
row Fresh 100 1 0

record rows
contains rows.csv Spark,40,50,40,11
contains rows.csv Smoke,56,50,0,50
lacks notes Unmatched

# Memory is counted once, and growth is seen in the objects or in the blocks behind them.
record nested
expect 0 profile game.pbt --out out
equal "$(cell out/frames.csv 10, live_bytes)" 1000
equal "$(site 'memory for \[zone\]' growth_bytes)" 0
for way in objects blocks; do
    record "$way"
    expect 0 check game.pbt --loading 1 --max-growth 1000000 --max-allocations-per-frame 1
    expect 3 check game.pbt --loading 1 --max-growth 999999
done

# A plug-in in C++, whose allocator has Tracy's macros too and is used before main.
cat >plugin.cpp <<'C'
#define TracyAllocN(pointer, size, name) (void)0
#define TracyFreeN(pointer, name) (void)0
#include <poolbench_heap.h>
#define ENGINE_ALLOC(p, size) do { TracyAllocN(p, size, "shared"); poolbench_alloc("shared", p, size, "Actor"); } while (0)
static struct Early {
    Early() { ENGINE_ALLOC(this, 1); }
} early __attribute__((init_priority(101)));
extern "C" void spawn(void *at) { ENGINE_ALLOC(at, 72); }
C
"$cxx" -O2 -shared -fPIC -Wall -Wextra -Wold-style-cast -Werror "${includes[@]}" plugin.cpp -o plugin.so
record plugin
row Actor 72 1 1
row Actor 1 1 0

# The frozen program, in both languages.
frozen=$root/bench/tests/data/v1_2_heaps.c
strict=(-Wall -Wextra -Wpedantic -Werror "${includes[@]}")
"$cc" -std=c11 "${strict[@]}" "$frozen" "${libraries[@]}" -o frozen_c
"$cxx" -std=c++17 -O2 "${strict[@]}" -x c++ "$frozen" -x none "${libraries[@]}" -o frozen_cpp
for program in ./frozen_c ./frozen_cpp; do
    "$program"
    expect 0 record -o frozen.pbt -- "$program"
    load frozen.pbt
    row Spark 8 10 10
    row Map 128 1 0
    row One 16 10 10
    row Range 32 10 10
    row main 48 10 10
done
"$cc" -std=c11 -U__linux__ "${strict[@]}" -fsyntax-only "$frozen"
