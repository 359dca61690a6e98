#!/usr/bin/env bash
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

words() { column "$@" | sort -u | xargs; }
brief=(--quick --allocator system)

# The library's own variables must not skip or redirect the run.
BENCHMARK_FILTER=nothing BENCHMARK_LIST_TESTS=true BENCHMARK_OUT=stray BENCHMARK_REPETITIONS=3 \
    expect 0 micro "${brief[@]}" --strategy stack,concurrent --case get,lifo,handoff --size 64 \
    --rounds 2 --out "my results"
[[ ! -e stray ]] || fail "BENCHMARK_OUT was obeyed"
contains stdout "Stack pool: "
contains stdout "Concurrent pool, two threads: "
csv="my results/micro.csv"
equal "$(words "$csv" strategy)" "concurrent malloc stack"
equal "$(words "$csv" case)" "get handoff lifo"
equal "$(words "$csv" rounds)" 2
equal "$(column "$csv" op_ns | awk '$1 > 0' | wc -l)" 10
equal "$(column "$csv" of_best_low | grep -c .)" 10
contains "my results/micro.md" "| strategy | get | lifo |"

json="my results/micro.json"
equal "$(grep -c '"name": "stack/system/lifo/size:64/threads:1"' "$json")" 2
equal "$(grep -c '"real_time"' "$json")" 20
contains "$json" '"num_cpus"'
lacks "$json" host_name
lacks "$json" NaN

# One round has no interval, and says so with an empty cell.
expect 0 micro "${brief[@]}" --strategy ring --case fifo,random --size 32,32 --threads 1 --out one
equal "$(column one/micro.csv strategy | xargs)" "malloc ring malloc"
equal "$(words one/micro.csv speedup_low)" ""

expect 2 micro --strategy stak
contains stderr stack_checked
expect 2 micro --case lilo
contains stderr handoff
expect 2 micro --size 24
contains stderr "--size"
expect 2 micro --threads 3
expect 2 micro --rounds 0
expect 2 micro --case handoff --threads 1
expect 2 micro --allocator jemaloc
expect 1 micro --allocator ./missing.so
touch file
expect 1 micro "${brief[@]}" --out file/below
lacks stderr measuring

use_plain_workers
expect 0 micro --quick --allocator jemalloc --strategy malloc --case pair --size 16 --threads 1
equal "$(column poolbench-out/micro.csv provider | sed 's|.*/||; s/[.-].*//' | xargs)" \
    "libc libjemalloc"
