#!/usr/bin/env bash
# `poolbench report` and `poolbench compare`, on the stored results.json and on a real run.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

sample=$root/reports/tests/data/formats/results-v1.json
mkdir old slower broken
cp "$sample" old/results.json

mkdir old/charts
touch old/charts/scenario-2-frames.svg old/charts/mine.svg
expect 0 report old
contains stdout "Fastest: array, at 25.0 µs a frame"
contains old/report.md "also moved the types that were declared stable"
cmp "$sample" old/results.json || fail "report changed results.json"
equal "$(column old/results.csv speedup | tr '\n' ' ')" "1.0000 1.0000 20.0000 1.2500 2.0000 4.0000 "
contains old/report.html "<svg"
mapfile -t charts < <(grep -o 'charts/[^)]*' old/report.md)
((${#charts[@]} >= 4)) || fail "report.md links only ${#charts[@]} charts"
for chart in "${charts[@]}"; do
    contains "old/$chart" "</svg>"
done
[[ ! -e old/charts/scenario-2-frames.svg ]] || fail "an earlier run's chart was left"
[[ -e old/charts/mine.svg ]] || fail "the user's own file was removed"

expect 0 report old/results.json --out elsewhere
cmp old/report.html elsewhere/report.html || fail "the same results gave another report"
expect 0 report old --frames
equal "$(grep -c '^game1,stack,system,' stdout)" 210

# The stack's five rounds go from 10 ms to 12 ms.
sed 's/"play_ns":\[10000000[0-9,]*\]/"play_ns":[12000000,12000000,12000000,12000000,12000000]/' \
    "$sample" >slower/results.json
expect 0 compare old old
contains stdout "## poolbench: no regression"
expect 3 compare old slower
contains stdout "| game1 | stack | 2.00× | 1.67× | **+20.0%** |"
expect 0 compare slower old --format text
contains stdout "improved: time"
expect 0 compare old slower --threshold 25
expect 2 compare old slower --threshold many
expect 2 compare old slower --format pdf
contains stderr "markdown"
expect 2 compare old

sed 's/Made-up CPU/Another CPU/' "$sample" >another.json
expect 0 compare old another.json
contains stderr "machine differs"

expect 1 report missing
contains stderr "cannot read missing"
expect 1 compare old broken
contains stderr "broken/results.json"
cp old/report.md broken/
head -c 2000 "$sample" >broken/results.json
expect 1 report broken
contains stderr "truncated"
cmp old/report.md broken/report.md || fail "a refused file cost the previous report"
sed 's/"version":1/"version":7/' "$sample" >broken/results.json
expect 1 compare old broken
contains stderr "format version 7"

# A file that cannot be replaced keeps all the others as they were.
cp old/report.md slower/
mkdir slower/report.html
expect 1 report slower
contains stderr "slower/report.html"
cmp old/report.md slower/report.md || fail "the reports were replaced in part"

# What a real run wrote comes back byte for byte, and the run compares equal to itself.
printf 'frame,op,type,id\n' >'=a<b>.csv'
for frame in $(seq 0 99); do
    printf '%s,spawn,@x|y,%s\n' "$frame" "$frame"
    ((frame < 5)) || printf '%s,despawn,@x|y,%s\n' "$frame" $((frame - 5))
done >>'=a<b>.csv'
expect 0 run '=a<b>.csv' --strategy stack --allocator system --rounds 2 --out real
equal "$(column real/results.csv scenario | sort -u)" "'=a<b>"
contains real/report.md '| \@x\|y |'
lacks real/report.html 'a<b>'
mkdir rebuilt
cp real/results.json rebuilt/
expect 0 report rebuilt
diff -r real rebuilt || fail "report did not rebuild what run wrote"
expect 0 compare real rebuilt

# Frames keep the log's numbers, also in a part of it.
{
    echo frame,op,type,id
    seq 5000 5040 | sed 's/.*/&,spawn,a,&/'
    seq -f '5041,spawn,a,burst%g' 20000
} >late.csv
expect 0 run late.csv --frames 5010: --strategy malloc --allocator system --rounds 3 --out late
equal "$(column late/results.csv worst_frame | head -n 1)" 5041
expect 0 report late --frames
contains stdout "late,malloc,system,5009,yes,"
contains stdout "late,malloc,system,5010,no,"
