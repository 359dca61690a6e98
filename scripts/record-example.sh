#!/usr/bin/env bash
# Usage: record-example.sh POOLBENCH [ROUNDS [TUNE_OPTION...]]
# Checks the advice against the truth. Records the example game as written with malloc, tunes the
# recording, builds the game again with the generated header and gamepool, times both builds in
# turns, and prints a markdown table. POOLBENCH is in a build folder, beside libgamepool.a;
# LDFLAGS holds what linking that library needs.
set -euo pipefail
export LC_ALL=C

poolbench=$(realpath "${1:?usage: record-example.sh POOLBENCH [ROUNDS [TUNE_OPTION...]]}")
rounds=${2:-21}
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

build() {
    "${CC:-cc}" -std=c11 -O2 -g -I"$root/bench/preload/include" \
        "$root/bench/examples/recorded/shooter.c" "$@" -ldl
}
build -o with_malloc
"$poolbench" record -o shooter.pbt -- ./with_malloc >/dev/null
"$poolbench" tune shooter.pbt --out . "${@:3}" >&2
read -r -a link_flags <<<"${LDFLAGS:-}"
build -o with_pools -DPOOLED -I. -I"$root/pools/include" "${poolbench%/*}/libgamepool.a" -pthread \
    "${link_flags[@]}"

builds=(with_malloc with_pools)
for ((round = 0; round < rounds; round++)); do
    for turn in 0 1; do
        "./${builds[(round + turn) % 2]}" >>"${builds[(round + turn) % 2]}.log"
    done
done
if (($(grep -h ^score ./*.log | sort -u | wc -l) != 1)); then
    echo "$0: the two builds played different games" >&2
    exit 1
fi

values() { awk -v key="$1" '$1 == key { print $2 }' "$2.log"; }

# Prints the median of its input, then the quartiles.
quartiles() {
    sort -g | awk '{ v[NR] = $1 } END { q = int((NR + 3) / 4)
        print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[q], v[NR + 1 - q] }'
}

read -r malloc_us _ < <(values frame_us with_malloc | quartiles)
read -r pooled_us _ < <(values frame_us with_pools | quartiles)
read -r saved_us low_us high_us < <(paste <(values frame_us with_malloc) \
    <(values frame_us with_pools) | awk '{ print $1 - $2 }' | quartiles)
read -r most_us predicted_misses < <(sed 's/"[^"]*"//g; s/\r//' tuning.csv | awk -F, '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
    $at["type"] ~ /^(fire_bullet|throw_spark)$/ {
        saved += $at["saves_at_most_us"]; misses += $at["misses"] }
    END { print saved + 0, misses + 0 }')

echo "| | By tune | Measured in the game |"
echo "| --- | ---: | ---: |"
printf '| Frame with malloc, µs | | %.1f |\n' "$malloc_us"
printf '| Frame with pools, µs | | %.1f |\n' "$pooled_us"
printf '| Saving, µs a frame | at most %.1f | %.1f (quartiles %.1f to %.1f) |\n' \
    "$most_us" "$saved_us" "$low_us" "$high_us"
echo "| Misses | $predicted_misses | $(values misses with_pools | sort -n | tail -n 1) |"
