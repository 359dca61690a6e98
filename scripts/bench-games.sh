#!/usr/bin/env bash
# Usage: bench-games.sh POOLBENCH OUT [GAME...]
# Records, profiles, tunes and races real programs, offline, and prints a markdown table. Each game's
# reports stay in OUT. The game `repeat` instead races Godot against 3% more steps, RACES (20) times.
set -euo pipefail
export LC_ALL=C.UTF-8

poolbench=$(realpath "${1:?usage: bench-games.sh POOLBENCH OUT [GAME...]}")
out=$(realpath -m "${2:?usage: bench-games.sh POOLBENCH OUT [GAME...]}")
shift 2
(($# > 0)) || set -- godot supertux crawl lua bullet
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# shellcheck source=games.sh
source "$root/scripts/games.sh"

# figure FILE ROW COLUMN: of the first row that has the text ROW. Quoted cells are read as empty.
figure() {
    sed 's/"[^"]*"//g; s/\r$//' "$1" | awk -F, -v row="$2" -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
        index($0, row) && !done++ { print $at }'
}

speedup() {
    [[ -z $(figure "$1" "$2" speedup) ]] || printf '%.2f (%.2f–%.2f)' "$(figure "$1" "$2" speedup)" \
        "$(figure "$1" "$2" speedup_low)" "$(figure "$1" "$2" speedup_high)"
}

repeat() {
    local races=${RACES:-20} calm=0 found=0
    for ((race = 0; race < races; race++)); do
        "$poolbench" race --quick --vs "env BODIES_STEPS=1030 ${godot[*]}" --out . -- "${godot[@]}" >/dev/null 2>&1
        control=$(figure race.csv ,control, speedup)
        echo "control $control, planted $(speedup race.csv ,command,)" >&2
        if awk -v speedup="$control" 'BEGIN { exit !(speedup >= 0.985 && speedup <= 1.015) }'; then ((++calm)); fi
        if [[ $(figure race.csv ,command, verdict) == slower ]]; then ((++found)); fi
    done
    echo "Of $races races, the control was within 1.5% in $calm, and the planted slowdown was found in $found."
}

measure() {
    local name=$1 folder=$out/$1 pools=()
    prepare_game "$name"
    mkdir -p "$folder"
    "$poolbench" record -o "$name.pbt" "${limit[@]}" -- "${game[@]}" </dev/null >/dev/null
    share=$("$poolbench" profile "$name.pbt" "${game_libraries[@]}" --out "$folder" | sed -n 's/^Allocation takes \([^ ]*\).*/\1/p')
    "$poolbench" tune "$name.pbt" --quick "${game_libraries[@]}" --out "$folder" >"$folder/tune.txt"
    [[ -z $(figure "$folder/tuning.csv" ,pool, type) ]] || pools=(--pools "$folder/tuning.csv")
    "$poolbench" race --quick "${limit[@]}" "${pools[@]}" --out "$folder" -- "${game[@]}" >"$folder/race.txt"
    local csv=$folder/race.csv winner
    winner=$(figure "$csv" ,winner, launch)
    printf '| %s | %s | %s | %s | %s | %s | %s |\n' "$name" "$share" "${winner:-nothing}" \
        "$(speedup "$csv" ,winner,)" "$(speedup "$csv" 'pools over system,')" \
        "$(figure "$csv" 'pools over system,' predicted_saved_ms)" "$(figure "$csv" 'pools over system,' saved_ms)"
}

if [[ $1 == repeat ]]; then
    repeat
    exit
fi
echo "| Program | Allocator's share | The line to ship | Its speedup | Pools over glibc | Predicted saving, ms | Measured, ms |"
echo "| --- | ---: | --- | ---: | ---: | ---: | ---: |"
for name in "$@"; do
    measure "$name"
done
