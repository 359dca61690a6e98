#!/usr/bin/env bash
# Usage: hitches.sh POOLBENCH [RUNS]
# Plants a 2 ms burst of allocation, one slow free and a sleep in a game, and counts how often
# `profile` gives each its true cause.
set -euo pipefail

poolbench=$(realpath "${1:?usage: hitches.sh POOLBENCH [RUNS]}")
runs=${2:-20}
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"${CC:-cc}" -O2 -g -pthread -I "$root/bench/preload/include" \
    "$root/bench/tests/data/profiled_game.c" -o game

says() { [[ $("$poolbench" profile run.pbt --frame "$1" 2>/dev/null | tr '\n' ' ') == *": $2"* ]]; }
bursts=0 frees=0 sleeps=0
for ((run = 0; run < runs; run++)); do
    "$poolbench" record -o run.pbt -- ./game 300 explode=100 unload=150 sleep=200 2>/dev/null
    if says 100 "allocation at explode"; then ((++bursts)); fi
    if says 150 "allocation at load_level"; then ((++frees)); fi
    if says 200 "not allocation"; then ((++sleeps)); fi
done
echo "The burst was put down to its site in $bursts of $runs runs, the slow free in $frees, and the sleep to \"not allocation\" in $sleeps."
