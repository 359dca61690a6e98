#!/usr/bin/env bash
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

expect 2 allocators ./game
contains stderr "put -- before"
expect 2 allocators --rounds 1 -- true
expect 2 allocators --scale 2 -- true
expect 2 allocators --allocator jemaloc -- true
expect 2 allocators --program game
expect 1 allocators --allocator system -- ./missing

skip_if_sanitized
need hyperfine

# The game logs its setting and its arguments, and can make a short peak of memory.
cat >game.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    void *(*volatile allocate)(size_t) = malloc;
    if (getenv("PEAK")) {
        char *volatile block = allocate(8 << 20);
        memset(block, 1, 8 << 20);
        free(block);
    }
    FILE *log = fopen("game.log", "a");
    fprintf(log, "%s:", getenv("SETTING") ? getenv("SETTING") : "");
    for (int i = 1; i < argc; i++) fprintf(log, "[%s]", argv[i]);
    fputc('\n', log);
    return fclose(log);
}
C
cat >heap.c <<'C'
#include <stddef.h>
void *__libc_malloc(size_t size);
void *malloc(size_t size) { return __libc_malloc(size); }
C
cc=${CC:-cc}
"$cc" game.c -o game
"$cc" -shared -fPIC heap.c -o "my heap.so"
brief=(allocators --rounds 2 --allocator system)
launcher() { printf '#!/bin/sh\n%s\n' "$1" >launch && chmod +x launch; }

# Arguments and settings reach every run unchanged, and the order of the runs changes.
# shellcheck disable=SC2016
arguments=('a b' '' "it's" '"q"' '#x' '$HOME' '; rm x' '*' '{n}' --help $'\t\\')
expect 0 allocators --rounds 3 --out "my results" \
    --allocator "./my heap.so:SETTING=a:1,b:2,system:SETTING=it's" -- ./game "${arguments[@]}"
wanted=$(printf '[%s]' "${arguments[@]}")
equal "$(LC_ALL=C sort -u game.log)" ":$wanted"$'\n'"a:1,b:2:$wanted"$'\n'"it's:$wanted"
order=$(cut -c1 game.log | uniq | tr -d '\n')
[[ $order == *ai* && $order == *ia* ]] || fail "the allocators always ran in one order: $order"
contains "my results/allocators.csv" "my heap.so"
contains "my results/allocators.csv" ",control,"
contains "my results/allocators.md" "hyperfine 1."
contains stdout "system again"

# Neither hyperfine nor env can carry these as they are.
rm game.log
cp game "a=b"
expect 0 "${brief[@]}" -- ./a=b $'\xff'
equal "$(LC_ALL=C sort -u game.log)" $':[\xff]'

# A peak counts however short it is, and is not inherited by the next allocator's run.
launcher './game; true'
expect 0 allocators --rounds 2 --allocator "system:PEAK=1,./my heap.so" -- ./launch
mapfile -t peaks < <(column poolbench-out/allocators.csv peak_anonymous_bytes)
((peaks[0] > 0 && peaks[0] < 1 << 20 && peaks[2] < 1 << 20)) || fail "small peaks: ${peaks[*]}"
((peaks[1] > 7 << 20 && peaks[1] < 9 << 20)) || fail "a peak of 8 MiB read ${peaks[1]}"
cp poolbench-out/allocators.csv before.csv

refused() {
    local text=$1
    shift
    expect 1 "$@"
    contains stderr "$text"
    cmp -s before.csv poolbench-out/allocators.csv || fail "a failed run replaced the results"
}

refused "status 3" "${brief[@]}" -- sh -c 'echo no level "file" >&2; exit 3'
contains stderr "no level file"
# shellcheck disable=SC2016
refused "signal 9" "${brief[@]}" -- sh -c 'kill -9 $$'
# shellcheck disable=SC2016
launcher '[ -n "$POOLBENCH_PROBE_LOG" ] || { echo late trouble >&2; exit 4; }'
refused "status 4" "${brief[@]}" -- ./launch
contains stderr "late trouble"

"$cc" game.c heap.c -o own
refused "own brings its own malloc" "${brief[@]}" -- ./own
cp "my heap.so" heap.so
# shellcheck disable=SC2016
launcher 'LD_PRELOAD=./heap.so:$LD_PRELOAD exec ./game'
refused "heap.so, not from the allocator system" "${brief[@]}" -- ./launch
launcher 'unset LD_PRELOAD; exec ./game'
refused "game ran without the preloaded libraries" "${brief[@]}" -- ./launch
refused "ran without the preloaded libraries" "${brief[@]}" -- env -i ./game
launcher 'SETTING=other ./game'
refused "were changed or removed" allocators --allocator system:SETTING=mine -- ./launch
refused "no program named other" "${brief[@]}" --program other -- ./game

if "$cc" -static game.c -o static 2>/dev/null; then
    refused "statically linked" "${brief[@]}" -- ./static
    launcher './static; ./game'
    refused "statically linked" "${brief[@]}" -- ./launch
    contains stderr "--program"
    expect 0 "${brief[@]}" --program game --out helper -- ./launch
fi
if ((EUID == 0)) && cp game setuid && chown 1 setuid && chmod u+s setuid; then
    refused "setuid" "${brief[@]}" -- ./setuid
fi
refused "refused its settings" allocators --allocator jemalloc:MALLOC_CONF=narena:1 -- ./game

# Taking malloc's address in such a program makes a stub that looks like a malloc of its own.
"$cc" -fno-pie -no-pie game.c -o fixed
expect 0 allocators --rounds 2 --allocator ./heap.so -- ./fixed

expect 0 "${brief[@]}" --workload ui_list --seconds 2
equal "$(column poolbench-out/allocators.csv command | xargs)" "ui_list ui_list"
