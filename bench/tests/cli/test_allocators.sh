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

need_hyperfine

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

# These games keep a log of their runs, which a view would discard.
usual=${POOLBENCH_REAL_FILES:-}
export POOLBENCH_REAL_FILES=1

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
contains "my results/allocators.md" "hyperfine "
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

# Whichever call starts a program, it gets its arguments and owes an answer from the probe.
cat >calls.c <<'C'
#define _GNU_SOURCE
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define IS(call) if (!strcmp(words[1], #call))
int main(int count, char **words) {
    char *game[] = {"./game", "a", words[1], NULL};
    if (count > 2) unsetenv("LD_PRELOAD");
    IS(execl) execl(game[0], game[0], game[1], game[2], (char *)NULL);
    IS(execlp) execlp(game[0], game[0], game[1], game[2], (char *)NULL);
    IS(execle) execle(game[0], game[0], game[1], game[2], (char *)NULL, environ);
    IS(execv) execv(game[0], game);
    IS(execvp) execvp(game[0], game);
    IS(execve) execve(game[0], game, environ);
    IS(execvpe) execvpe(game[0], game, environ);
    IS(posix_spawn) posix_spawn(NULL, game[0], NULL, NULL, game, environ);
    IS(posix_spawnp) posix_spawnp(NULL, game[0], NULL, NULL, game, environ);
    return wait(NULL) < 0;
}
C
"$cc" calls.c -o calls
for call in execl execlp execle execv execvp execve execvpe posix_spawn posix_spawnp; do
    rm game.log
    refused "game ran without the preloaded libraries" "${brief[@]}" -- ./calls $call bare
    equal "$(uniq game.log)" ":[a][$call]"
done
POOLBENCH_REAL_FILES=$usual
expect 0 "${brief[@]}" --out calls-out -- ./calls execle

# A launcher may preload a library that wraps exec, as overlays do.
cat >overlay.c <<'C'
#define _GNU_SOURCE
#include <dlfcn.h>
int execve(const char *path, char *const argv[], char *const envp[]) {
    return ((__typeof__(execve) *)dlsym(RTLD_NEXT, "execve"))(path, argv, envp);
}
C
"$cc" -shared -fPIC overlay.c -o overlay.so -ldl
# shellcheck disable=SC2016
launcher 'LD_PRELOAD=$LD_PRELOAD:./overlay.so exec ./calls execve'
expect 0 "${brief[@]}" --out calls-out -- ./launch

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

# The game is followed to its end when its launcher leaves it behind, or is static.
launcher '(sleep 0.3; PEAK=1 ./game) &'
expect 0 "${brief[@]}" -- ./launch
contains stdout background
(($(column poolbench-out/allocators.csv wall_ms | head -n 1 | cut -d. -f1) >= 300)) || fail "the launcher was timed"
(($(column poolbench-out/allocators.csv peak_anonymous_bytes | head -n 1) > 7 << 20)) || fail "the launcher was weighed"
if echo 'int execl(const char *, const char *, ...); int main(void) { return execl("./game", "game", (char *)0); }' |
    "$cc" -static -x c - -o starter 2>/dev/null; then
    expect 0 "${brief[@]}" -- ./starter
fi

# A plug-in that stays on glibc is named.
echo 'void *malloc(unsigned long); void *volatile kept; void play(void) { for (int i = 0; i < 9999; i++) kept = malloc(8); }' |
    "$cc" -shared -fPIC -x c - -o plugin.so
printf '#define _GNU_SOURCE\n#include <dlfcn.h>\nint main(void) { ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND), "play"))(); }' |
    "$cc" -x c - -o host -ldl
expect 0 allocators --rounds 2 --allocator jemalloc -- ./host
contains stdout RTLD_DEEPBIND

# hyperfine 2 writes another layout, and one before 1.13 cannot do without a shell.
cat >hyperfine <<'SH'
#!/bin/sh
[ "$1" != --version ] || exec echo "hyperfine $VERSION"
while [ "$1" != --export-json ]; do shift; done
echo '{"schema_version": 2, "results": [{"measurements": [{"exit_code": 0}], "summary": {"time_wall_clock":
    {"median": 0.25}, "time_user": {"mean": 0.125}, "time_system": {"mean": 0}}}]}' >"$2"
SH
chmod +x hyperfine
VERSION=2.0.0 PATH=$PWD:$PATH expect 0 "${brief[@]}" -- ./game
equal "$(column poolbench-out/allocators.csv wall_ms | xargs) $(column poolbench-out/allocators.csv user_ms | xargs)" "250.000 250.000 125.000 125.000"
VERSION=1.12.0 PATH=$PWD:$PATH expect 1 "${brief[@]}" -- ./game
contains stderr "1.13 or later"
