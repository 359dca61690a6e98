#!/usr/bin/env bash
# `poolbench run` from end to end, on the system allocator.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
small=(--rounds 2 --scale 0.2 --seconds 3 --allocator system)

expect 0 run roguelike network "${small[@]}" --out "new/deep folder"
csv="new/deep folder/results.csv"
contains stdout roguelike
for name in scenario strategy allocator get_ns return_ns op_ns iterate_ns frame_p50_us \
    frame_p99_us frame_max_us peak_live_bytes peak_reserved_bytes peak_rss_bytes speedup \
    speedup_low speedup_high checksum; do
    column "$csv" "$name" >/dev/null
done
for strategy in malloc stack concurrent array ecs_tag ecs_move noop; do
    contains "$csv" "roguelike,$strategy,system,"
done
contains "$csv" "network,concurrent,system,"
lacks "$csv" "network,stack,"
contains "new/deep folder/report.md" "not thread-safe"
equal "$(column "$csv" checksum | sort -u | wc -l)" 2

# The same seed gives the same work, whatever the conditions; another seed does not.
checksum=$(column "$csv" checksum | head -n 1)
expect 0 run roguelike "${small[@]}" --strategy handle --aged-heap --evict-cache 64 --out aged
equal "$(column aged/results.csv checksum | sort -u)" "$checksum"
lacks aged/results.csv ",stack,"
contains aged/report.md "Aged heap"
contains aged/report.md "Cold caches"
equal "$(column aged/results.csv aged_heap | sort -u)" yes
expect 0 run roguelike roguelike "${small[@]}" --strategy malloc --seed 5 --out other
lacks other/results.csv "$checksum"
contains other/results.csv "roguelike (2),malloc"

# The report names floor changes, and a hot/cold split.
expect 0 run roguelike --rounds 2 --seconds 30 --allocator system --strategy array,columns --no-warming --out floors
contains floors/report.md "floor change"
contains floors/report.md "**Hot/cold split:** columns."

# The order of returns in live counts is made up, so it cannot speak for the ring.
printf 'frame,bullet\n0,5\n1,9\n2,3\n' >counts.csv
printf 'frame,op,type,id\n0,spawn,a,1\n1,despawn,a,1\n' >queue.csv
expect 0 run counts.csv queue.csv --strategy ring --rounds 2 --allocator system --out ring
lacks ring/results.csv "counts,ring,"
contains ring/results.csv "queue,ring,"
contains stdout "Note in queue: The ring cannot grow"

# Where nothing is ever returned, tune finds nothing to pool, however short the run.
printf '[scenario]\nseconds = 1\n[type block]\nsize = 16KiB\nrate = 600\n' >grows.ini
expect 0 tune grows.ini --quick --rounds 3 --allocator system --out grows
contains stdout "There is nothing worth pooling"

# A workload that is all loading, or has no events, has no figures to give.
printf 'frame,op,type,id\n' >empty.csv
expect 1 run empty.csv --allocator system

touch file
expect 1 run "${small[@]}" --out file/reports
contains stderr "cannot write to the folder file/reports"
lacks stderr measuring
expect 1 run roguelike missing.csv "${small[@]}"
lacks stderr measuring

# Ending a run keeps the previous report and leaves no worker.
cp -r aged before
for signal in TERM KILL; do
    "$poolbench" run roguelike --rounds 1000 --allocator system --out aged >stdout 2>stderr &
    parent=$!
    workers=()
    for _ in $(seq 600); do
        read -ra workers <"/proc/$parent/task/$parent/children" || true
        ((${#workers[@]} < 3)) || break
        sleep 0.1
    done
    ((${#workers[@]} >= 3)) || fail "no workers started"
    kill "-$signal" "$parent"
    wait "$parent" && fail "the run survived SIG$signal"
    for worker in "${workers[@]}"; do
        for _ in $(seq 100); do
            grep -qs '^State:.[^Z]' "/proc/$worker/status" || continue 2
            sleep 0.1
        done
        fail "worker $worker outlived the run"
    done
    diff -r before aged || fail "the previous report changed"
done
