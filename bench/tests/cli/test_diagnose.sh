#!/usr/bin/env bash
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

expect 2 diagnose ./game
expect 1 diagnose -- ./missing

cat >game.c <<'C'
#include <poolbench_frame.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void *volatile kept[2000];
__attribute__((noinline)) static void spawn_sparks(int count) {
    for (int i = 0; i < count; i++) kept[i] = malloc(200);
    for (int i = 0; i < count; i++) free(kept[i]);
}
int main(void) {
    fclose(fopen("save", "w"));
    const int steps = getenv("QUICK") ? 0 : 200000;
    for (int frame = 0; frame < 40; frame++) {
        spawn_sparks(1000);
        for (int i = 0; getenv("WORSE") && i < 100; i++) free(kept[0] = malloc(64));
        for (volatile int i = 0; i < steps; i++) {}
        poolbench_frame();
    }
    if (getenv("STAYS") && strstr(getenv("LD_PRELOAD"), "recorder")) pause();
    if (getenv("QUICK")) usleep(100000); /* for a look at the run that proves the line to ship */
}
C
"${CC:-cc}" -O1 -g -I "$root/bench/preload/include" game.c -o game
echo "level 57" >save

out="my <results>"
expect 0 diagnose --quick --frames 30 --allocator system:QUICK=1 --out "$out" -- ./game '<b>'
! has_view || equal "$(cat save)" "level 57"
for file in stdout "$out/diagnosis.md" "$out/diagnosis.html"; do
    contains "$file" "allocations a frame"
    contains "$file" "QUICK=1 ./game"
    contains "$file" "spawn_sparks"
done
(($(wc -l <stdout) <= 50)) || fail "the answer takes more than a screen"
lacks "$out/diagnosis.html" "<b>'"
for page in profile tuning race; do
    contains "$out/diagnosis.html" "href=\"$page.html\""
    [[ -s $out/$page.html ]] || fail "$page.html is missing"
done

# The lines for CI work as they are printed.
tail -n 2 stdout >lines
as_printed() { PATH=${poolbench%/*}:$PATH sh lines >stdout 2>stderr; }
as_printed || fail "check fails the same build"
WORSE=1 as_printed || status=$?
equal "${status:-0}" 3
as_printed
mv game gone
if as_printed; then fail "check passes an earlier recording, though the game is missing"; fi
mv gone game

# A stage that fails loses no other.
rm -r "$out"
mkdir -p "$out/profile.html"
expect 1 diagnose --quick --frames 30 --seconds 50 --allocator system:QUICK=1 --out "$out" -- ./game
contains "$out/diagnosis.md" "Cannot tell: cannot write"
lacks "$out/diagnosis.md" "(profile.md)"
contains "$out/diagnosis.md" "spawn_sparks"
contains "$out/diagnosis.md" "Ship this"

# A game that fails at its start gets no figures and no line for CI.
expect 1 diagnose --allocator system --out failed -- sh -c 'exit 9'
equal "$(grep -c '^Cannot tell' stdout)" 3
lacks stdout "poolbench check"
lacks stdout 'x0A'

# Killed while it records, it leaves nothing running.
copies() { find /proc/[0-9]*/exe -maxdepth 0 -lname "$PWD/game" 2>/dev/null; }
is_recorded() { grep -qs libpoolbench_recorder "$(dirname "$(copies)")/maps"; }
none_left() { [[ -z $(copies) ]]; }
STAYS=1 "$poolbench" diagnose --allocator system -- ./game >stdout 2>stderr &
await is_recorded
kill -KILL $!
wait $! || true
await none_left
equal "$(ls -A poolbench-out)" ""
