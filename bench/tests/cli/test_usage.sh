#!/usr/bin/env bash
# Help, and what the command line says about mistakes.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

expect 0 --version
contains stdout "poolbench 1."
expect 0 --help
cp stdout overview
for command in list info run micro tune allocators compare report convert record; do
    contains overview "  $command "
    expect 0 "$command" --help
    contains stdout "Usage: poolbench $command"
done
expect 2
expect 2 rnu
contains stderr "unknown command 'rnu'; the valid ones are: list, info, run"

expect 0 list
for name in bullet_hell network ui_list stack ecs_tag thread_local system tcmalloc; do
    contains stdout "  $name "
done

expect 2 run --strategy stack,stak
contains stderr "unknown strategy 'stak'; the valid ones are: malloc, stack"
expect 2 run --allocator hoard
contains stderr "unknown allocator 'hoard'; the valid ones are: system, jemalloc"
expect 2 run --strategy stack,,array
contains stderr "--strategy has an empty item"
expect 2 run --all --strategy stack
expect 2 run --stratgy stack
contains stderr "unknown option '--stratgy'"
expect 2 run --out
contains stderr "--out needs a value"
expect 2 run --quick=yes
expect 2 run --plant-slowdown stack
expect 2 run --strategy array --plant-slowdown stack:10
for bad in 0 -1 nan inf 2x ""; do
    expect 2 run --scale "$bad"
    contains stderr "--scale needs a number"
done
for bad in 1 -3 2.5 99999999999999999999; do
    expect 2 run --rounds "$bad"
    contains stderr "--rounds needs a whole number"
done
expect 2 list extra
contains stderr "unexpected argument 'extra'"
expect 2 $'\e[2J'
contains stderr '\x1b[2J'
[[ ! -e poolbench-out ]] || fail "a usage error made the output folder"

status=0
"$poolbench" --help >/dev/full 2>stderr || status=$?
equal "$status" 1
contains stderr "cannot write to standard output"
