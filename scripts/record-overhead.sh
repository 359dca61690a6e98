#!/usr/bin/env bash
# Usage: record-overhead.sh POOLBENCH [ROUNDS [STEPS]]
# Runs Godot's allocation-heavy scene alone, under `poolbench record` and under heaptrack, in
# rotating order, and prints a markdown table of the medians. Needs godot3-server and heaptrack.
set -euo pipefail
# shellcheck source=offline.sh
source "$(dirname "$0")/offline.sh"
export LC_ALL=C

poolbench=$(realpath "${1:?usage: record-overhead.sh POOLBENCH [ROUNDS [STEPS]]}")
rounds=${2:-5}
export BODIES_STEPS=${3:-1000}
scene=$(realpath "$(dirname "$0")/../bench/examples/recorded/bodies.gd")
for tool in godot3-server heaptrack zstd; do
    command -v "$tool" >/dev/null || { echo "$0: install the package $tool" >&2 && exit 1; }
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
touch project.godot
cp "$scene" .
export HOME=$work DEBUGINFOD_URLS=
game=(godot3-server --path . --fixed-fps 60 -s bodies.gd)

# Each time runs until the file is complete, so it includes naming the call sites.
time_run() {
    local start=$EPOCHREALTIME
    case $1 in
    alone) "${game[@]}" ;;
    poolbench) "$poolbench" record -o run.pbt -- "${game[@]}" ;;
    heaptrack) heaptrack -o run "${game[@]}" ;;
    esac >log 2>&1 || { cat log >&2 && exit 1; }
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }' >>"$1.times"
}

ways=(alone poolbench heaptrack)
for ((round = 0; round < rounds; round++)); do
    for turn in 0 1 2; do
        time_run "${ways[(round + turn) % 3]}"
    done
done

# median EXPRESSION: over the rounds, of the times a (alone), p (poolbench) and h (heaptrack).
median() {
    paste alone.times poolbench.times heaptrack.times |
        awk "{ a = \$1; p = \$2; h = \$3; print $1 }" | sort -g |
        awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# row NAME LETTER FILE ALLOCATIONS FREES
row() {
    awk -v name="$1" -v time="$(median "$2")" -v ratio="$(median "$2 / a")" \
        -v share="$(median "($2 - a) / (h - a)")" -v bytes="$(wc -c <"$3")" -v made="$4" \
        -v freed="$5" 'BEGIN { printf "| %s | %.2f | %.2fx | %.0f%% | %d | %d | %.2f |\n",
            name, time, ratio, 100 * share, made, freed, bytes / (made + freed) }'
}

read -r -a ours < <("$poolbench" info run.pbt --csv 2>/dev/null |
    awk -F, 'NR > 1 { made += $(NF - 2); freed += $(NF - 1) } END { print made, freed }')
read -r -a theirs < <(zstd -dc run.zst |
    awk '$1 == "+" { made++ } $1 == "-" { freed++ } END { print made, freed }')

echo "| Run | Seconds | Against alone | Share of heaptrack's added time | Allocations | Frees | Bytes an event |"
echo "| --- | ---: | ---: | ---: | ---: | ---: | ---: |"
printf '| alone | %.2f | 1.00x | | | | |\n' "$(median a)"
row "poolbench record" p run.pbt "${ours[@]}"
row heaptrack h run.zst "${theirs[@]}"
