#!/usr/bin/env bash
# Usage: bench-loading.sh POOLBENCH [EVENTS...]
# Times `poolbench info --csv` beside awk counting the same event log by type, and prints a markdown
# table. "churn" keeps 50,000 objects live; "grow" never despawns, which takes the most memory.
set -euo pipefail
export LC_ALL=C

poolbench=$1
shift
(($#)) || set -- 1000000 10000000
rounds=${ROUNDS:-3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# write_log EVENTS LIVE
write_log() {
    awk -v events="$1" -v live="$2" 'function row(op, object) {
            type = object % 20
            printf "%d,%s,type_%d,0x7f%08x0,%d\n", (written++) / 1000, op, type, object * 3, 16 + type * 8
        }
        BEGIN {
            print "frame,op,type,id,size"
            for (made = 0; written < events; made++) {
                row("spawn", made)
                if (made >= live && written < events) row("despawn", made - live)
            }
        }' >"$scratch/log.csv"
}

# measure NAME COMMAND...: appends "NAME microseconds peak_KiB" to the samples.
measure() {
    local name=$1 start=${EPOCHREALTIME/./}
    shift
    command time -f %M -o "$scratch/peak" "$@" "$scratch/log.csv" >/dev/null
    echo "$name $((${EPOCHREALTIME/./} - start)) $(<"$scratch/peak")" >>"$scratch/samples"
}

# median NAME FIELD
median() {
    awk -v name="$1" -v field="$2" '$1 == name { print $field }' "$scratch/samples" |
        sort -n | sed -n "$(((rounds + 1) / 2))p"
}

write_log 1 1
measure idle "$poolbench" info --csv
idle_kib=$(<"$scratch/peak")

echo "Medians of $rounds; awk is $(basename "$(readlink -f "$(command -v awk)")"); memory is the peak above that for one event."
echo
echo '| log | events | poolbench s | awk s | poolbench / awk | ns an event | bytes an event |'
echo '| --- | ---: | ---: | ---: | ---: | ---: | ---: |'
for events in "$@"; do
    for shape in churn grow; do
        if [[ $shape == churn ]]; then write_log "$events" 50000; else write_log "$events" "$events"; fi
        : >"$scratch/samples"
        for ((round = 0; round < rounds; round++)); do
            measure ours "$poolbench" info --csv
            # shellcheck disable=SC2016 # awk's own field
            measure awk awk -F, '{ count[$3]++ } END { for (type in count) print type, count[type] }'
        done
        awk -v shape="$shape" -v events="$events" -v ours="$(median ours 2)" -v theirs="$(median awk 2)" \
            -v kib="$(($(median ours 3) - idle_kib))" 'BEGIN {
                printf "| %s | %d | %.3f | %.3f | %.2f | %.0f | %.1f |\n", shape, events, ours / 1e6,
                    theirs / 1e6, ours / theirs, ours * 1000 / events, kib * 1024 / events
            }'
    done
done
