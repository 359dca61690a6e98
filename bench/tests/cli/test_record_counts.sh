#!/usr/bin/env bash
# Programs with known counts for each site are recorded exactly, on any allocator.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
# shellcheck source=mallocs.sh
source "$root/bench/tests/cli/mallocs.sh"

check_counts() {
    load counts.pbt
    row spawn_bullet 48 300 300
    row keep_score 24 100 0
    for size in 100 128 136 144 152; do row use_aligned_calls "$size" 100 100; done
    for size in 16 32 64 128; do row grow_path "$size" 100 100; done
    row fail_to_grow 56 100 100
    row spawn_enemy 72 100 100
    row spawn_pickup 88 100 100
    row make_node 40 200 200
    row make_packet 200 200000 199936
    row extend_packet 300 199936 199936
    # Sizes 1 to 100, in classes.
    row format_label 16 16 16
    row format_label 32 16 16
    row format_label 64 32 32
    row format_label 100 36 36
    contains notes "Frames come from poolbench_frame: 100 calls"
    lacks notes "not seen allocated"
}

check_operators() {
    load operators.pbt
    for ((size = 64; size <= 768; size += 64)); do row game::every_form "$size" 10 10; done
    for size in 8 16 32 64; do row game::Level::collect "$size" 10 10; done
    row game::index_tiles 40 50 50
    contains notes "its time is cut into slices"
    lacks notes "not seen allocated"
}

expect 0 record -o counts.pbt -- "$recorded/recorded_counts"
check_counts
(($(wc -c <counts.pbt) <= 4 * 800000)) || fail "more than 4 bytes an event"
expect 0 info counts.pbt
line=$(grep -n 'malloc(48)' "$root/bench/preload/tests/counts.c" | cut -d: -f1)
contains stdout "counts.c:$line"
grep -q '^make_packet .*crosses_threads' stdout || fail "packets cross threads"

# remarks NAME: the type's line in the table that info printed.
remarks() { grep -E "^$1 " stdout || fail "no type $1"; }
[[ $(remarks grow_path) == *growing_buffer* ]] || fail "realloc grows a buffer"
[[ $(remarks spawn_bullet) != *growing_buffer* ]] || fail "bullets are not a buffer"

expect 0 record -o operators.pbt -- "$recorded/recorded_operators" with-failures
check_operators
expect 0 info operators.pbt
[[ $(remarks game::Level::collect) == *growing_buffer* ]] || fail "a vector is a growing buffer"

# A named wrapper is walked past, and one that matches nothing is pointed out.
expect 0 record -o named.pbt --wrapper 'make_n*,no_such' -- "$recorded/recorded_counts"
load named.pbt
row add_waypoint 40 100 100
row add_timer 40 100 100
contains notes "wrapper 'no_such'"
lacks notes "wrapper 'make_n"

# Without symbols the sites are the same, as offsets that addr2line understands.
strip -o stripped "$recorded/recorded_counts"
expect 0 record -o stripped.pbt -- ./stripped
load stripped.pbt
for site in 48:spawn_bullet 72:spawn_enemy 88:spawn_pickup; do
    offset=$(sed -n "s/^stripped+\(0x[0-9a-f]*\),${site%:*},[13]00,.*/\1/p" rows.csv)
    equal "$(addr2line -f -e "$recorded/recorded_counts" "$offset" | head -n 1)" "${site#*:}"
done

# These three supply new and delete themselves.
for name in jemalloc mimalloc tcmalloc gamepool; do
    allocator=$(malloc_library $name)
    expect_preloaded "$allocator" 0 record -o maps.pbt -- cat /proc/self/maps
    contains stdout "lib$name"
    expect_preloaded "$allocator" 0 record -o operators.pbt -- "$recorded/recorded_operators"
    check_operators
    expect_preloaded "$allocator" 0 record -o counts.pbt -- "$recorded/recorded_counts"
    check_counts
done
