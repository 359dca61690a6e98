#!/usr/bin/env bash
# Usage: repeatability.sh [POOLBENCH [TRIALS [PATTERN]]]
# Tests the measuring method on this machine, and prints a markdown table. In each trial the
# baseline is compared with itself: it must come within 3%, and a planted 10% slowdown must be found.
# The target is 19 trials in 20 for each row. It takes a quarter of an hour; run nothing else.
# PATTERN, a regular expression, chooses rows by their label.
set -euo pipefail

poolbench=${1:-build/poolbench}
trials=${2:-20}
pattern=${3:-.}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# Prints the control's speedup and the top of its interval, from the fewest rounds of a full run.
trial() {
    "$poolbench" run "$@" --rounds 8 --strategy malloc --allocator system --out "$out" >"$out/log" 2>&1 ||
        { cat "$out/log" >&2 && exit 1; }
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        $at["role"] == "control" { print $at["speedup"], $at["speedup_high"] }' "$out/results.csv"
}

missed=0
# row LABEL TEST ARGUMENT...: TEST is an awk condition on `ratio` and `high`.
row() {
    local label=$1 test=$2
    shift 2
    [[ $label =~ $pattern ]] || return 0
    for ((i = 1; i <= trials; i++)); do
        trial "$@"
    done >"$out/trials"
    awk -v label="$label" -v trials="$trials" '
        { ratio = $1; high = $2; passed += ('"$test"') }
        NR == 1 || ratio < least { least = ratio }
        NR == 1 || ratio > most { most = ratio }
        END {
            met = passed >= 0.95 * trials
            printf "| %s | %d of %d | %.3f to %.3f | %s |\n", label, passed, trials, least, most,
                met ? "met" : "missed"
            exit !met
        }' "$out/trials" || missed=1
}

cat >"$out/churn.ini" <<'INI'
[scenario]
version = 1

[type object]
size = 64
rate = 100000
lifetime = 0.5-1.5
INI

echo "| Trial | Passed | Control's speedup | Target |"
echo "| --- | ---: | ---: | --- |"
within='ratio >= 0.97 && ratio <= 1.03'
row "Within 3%, bullet_hell" "$within" bullet_hell
row "Within 3%, survival" "$within" survival
row "Within 3%, 100,000 live objects" "$within" "$out/churn.ini" --seconds 3 --loading 90
row "A planted 10% found, survival" 'high < 1 && ratio < 0.95' survival --plant-slowdown malloc:10
exit "$missed"
