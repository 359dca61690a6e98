#!/usr/bin/env bash
# Usage: bench-games.sh POOLBENCH OUT [GAME...]
# Profiles and races real programs, offline, and prints a markdown table. Each game's reports stay in
# OUT. RIVALS has race's options that name the other mallocs, and ROUNDS (10) is for gamepool_malloc
# against the best of them.
# The game `repeat` instead races Godot against 3% more steps, RACES (20) times.
set -euo pipefail
# shellcheck source=offline.sh
source "$(dirname "$0")/offline.sh"
export LC_ALL=C.UTF-8

poolbench=$(realpath "${1:?usage: bench-games.sh POOLBENCH OUT [GAME...]}")
out=$(realpath -m "${2:?usage: bench-games.sh POOLBENCH OUT [GAME...]}")
shift 2
(($# > 0)) || set -- godot lua crawl supertux bullet freeciv warzone doom
read -ra rivals <<<"${RIVALS:---allocator system,jemalloc,mimalloc,tcmalloc}"
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# shellcheck source=games.sh
source "$root/scripts/games.sh"
# Freeciv's player must be able to run them too.
mkdir -m a+rx tool
cp "$poolbench" "${poolbench%/*}"/lib{poolbench_*,gamepool_malloc}.so tool
poolbench=$work/tool/poolbench
heap=$work/tool/libgamepool_malloc.so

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

# ratio FILE COLUMN: the other command's figure over the baseline's.
ratio() {
    awk -v ours="$(figure "$1" ,command, "$2")" -v theirs="$(figure "$1" ,baseline, "$2")" \
        'BEGIN { if (ours != "" && theirs > 0) printf "%.2f", ours / theirs }'
}

mebibytes() { awk -v bytes="$1" 'BEGIN { if (bytes != "") printf "%.1f", bytes / 1048576 }'; }

# best_malloc FILE: the finalist with the highest speedup, or the system's if none is over 1.
best_malloc() {
    sed 's/"[^"]*"//g; s/\r$//' "$1" | awk -F, -v best=1 -v name=system '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["role"] == "allocator" && $at["stage"] ~ /^(winner|final)$/ && $at["speedup"] + 0 > best {
            best = $at["speedup"] + 0; name = $at["entrant"] }
        END { print name }'
}

# launcher FILE WORDS: a script that runs its arguments with those NAME=VALUE words. It keeps the
# libraries that race preloads, and is tried once, since the loader passes over a missing library.
launcher() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n%s exec "$@"\n' "${2/LD_PRELOAD=/LD_PRELOAD=\$LD_PRELOAD:}" >"$1"
    chmod a+rx "$1"
    if "$1" true 2>&1 | grep . >&2; then exit 1; fi
}

# The first race finds the best of the other mallocs and settings. The second runs that afresh beside
# gamepool_malloc, so that neither is flattered by having been chosen.
measure() {
    local name=$1 folder=$work/$1-reports
    prepare_game "$name"
    local program=("${as_player[@]}" "$poolbench")
    mkdir -m a+rwx "$folder"
    "${program[@]}" record -o "$name.pbt" "${limit[@]}" -- "${game[@]}" </dev/null >/dev/null || [[ -s $name.pbt ]]
    local share
    share=$("$poolbench" profile "$name.pbt" "${game_libraries[@]}" --out "$folder" |
        sed -n 's/^[A-Za-z ]*llocation takes [a-z ]*\([0-9.]*%\).*/\1/p')
    "${program[@]}" race --quick "${rivals[@]}" "${limit[@]}" --out "$folder/others" -- "${game[@]}" >"$folder/others.txt"

    local others=$folder/others/race.csv ours=$folder/gamepool/race.csv best
    best=$(best_malloc "$others")
    launcher ./on-best "$(figure "$others" "$best," launch)"
    launcher ./on-gamepool "LD_PRELOAD=${heap@Q}"
    "${program[@]}" race --rounds "${ROUNDS:-10}" "${limit[@]}" --out "$folder/gamepool" \
        --vs "./on-gamepool ${game[*]@Q}" -- ./on-best "${game[@]}" >"$folder/gamepool.txt"
    mkdir -p "$out/$name"
    cp -r "$folder/." "$out/$name"
    printf '| %s | %s | %s | %s | %s | %s | %s | %s |\n' "$name" "$share" "$best" "$(speedup "$others" "$best,")" \
        "$(speedup "$ours" ,command,)" "$(ratio "$ours" low_1_percent_fps)" \
        "$(mebibytes "$(figure "$ours" ,command, peak_rss_bytes)")" \
        "$(mebibytes "$(figure "$others" LARGE_OS_PAGES=1, peak_rss_bytes)")"
}

if [[ $1 == repeat ]]; then
    repeat
    exit
fi
echo "| Program | Allocator's share | Best other malloc | Over glibc | gamepool_malloc over it | 1% lows over it | Peak MiB | mimalloc with large pages |"
echo "| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: |"
for name in "$@"; do
    measure "$name"
done
