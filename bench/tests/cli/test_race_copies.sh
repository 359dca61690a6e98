#!/usr/bin/env bash
# A copy's exit status, chance crashes and memory, and the line to ship.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

cat >game.c <<'C'
#include <fcntl.h>
#include <poolbench_frame.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
extern int quick_heap __attribute__((weak)), overlay __attribute__((weak));
static int number(const char *name) { return getenv(name) ? atoi(getenv(name)) : 0; }
static void *play(void *unused) {
    const int weighed = getenv("POOLBENCH_PROBE_LOG") != NULL;
    if (weighed && number("SHARED")) memset(malloc(24 << 20), 1, 24 << 20);
    for (int i = 0; i < number("FORKS") && fork() != 0; i++) {}
    if (weighed && number("OWN")) memset(malloc(8 << 20), 1, 8 << 20), usleep(300000);
    for (int frame = 1; frame <= 20; frame++) {
        const clock_t end = clock() + (&quick_heap ? 0 : number("FRAME_US"));
        do for (volatile int i = 0; i < 5000; i++) {} while (clock() < end);
        if (number("FRAMES")) poolbench_frame();
    }
    while (wait(NULL) > 0) {}
    /* A run of the line to ship must be seen at work. */
    if (!getenv("POOLBENCH_SCOREBOARD") && getenv("OVERLAY"))
        while (clock() < 120000) {}
    if (number("ABORT")) abort();
    exit(number("STATUS"));
    return unused;
}
int main(int count, char **words) {
    for (int i = 1; i < count; i++) printf("[%s]", words[i]);
    if (number("OVERLAY") && !&overlay) return 8;
    if (&quick_heap) puts("quick");
    if (number("EVERY")) {
        const int runs = open("runs", O_WRONLY | O_CREAT | O_APPEND, 0600);
        if (write(runs, "x", 1) == 1 && lseek(runs, 0, SEEK_CUR) % number("EVERY") == 0) abort();
    }
    if (!number("THREAD")) play(NULL);
    pthread_create(&(pthread_t){0}, NULL, play, NULL);
    pthread_exit(NULL);
}
C
cc=${CC:-cc}
"$cc" -pthread -I "$root/bench/preload/include" game.c -fPIC -o game
csv="poolbench-out/race.csv"
race=(race --rounds 2 --loading 1 --no-settings --allocator system)
launcher() { printf '#!/bin/sh\n%s\n' "$1" >launch && chmod +x launch; }

# A status is usual after play, or if the user says so. It is the game's, and not a helper's.
FRAMES=1 STATUS=255 expect 0 "${race[@]}" --allocator system:STATUS=0 -- ./game
contains stdout 255
equal "$(cell $csv system:STATUS=0 verdict)" failed
STATUS=7 expect 1 "${race[@]}" -- ./game
contains stderr "add --status 7"
STATUS=7 expect 0 "${race[@]}" --status 7 -- ./game
launcher '(sleep 0.1; exit 1) & FRAME_US=1200 ./game'
expect 0 "${race[@]}" -- ./launch
launcher 'STATUS=7 FRAME_US=1200 ./game & sleep 0.1 &'
expect 1 "${race[@]}" -- ./launch

# A launcher does not hide a crash.
launcher './game; true'
FRAMES=1 expect 0 "${race[@]}" --allocator system:ABORT=1 -- ./launch
equal "$(cell $csv system:ABORT=1 verdict)" failed
ABORT=1 expect 0 "${race[@]}" -- ./launch
contains stdout "A program that it starts was killed"

# A crash of the game's own is repeated. Those that come with one entrant are its own.
EVERY=5 expect 0 "${race[@]}" --allocator system:A=1 --real-files -- ./game
contains $csv "perhaps by chance"
equal "$(column <(cut -d, -f1-16 $csv) rounds | xargs)" "2 2 2"
rm runs
expect 0 race --rounds 5 --allocator system:EVERY=2 --real-files -- ./game
equal "$(cell $csv system:EVERY=2 verdict)" failed

# weighs LEAST MOST COMMAND...: in MiB.
weighs() {
    expect 0 "${race[@]}" -- "${@:3}"
    local mib=$(($(cell $csv system, peak_rss_bytes) >> 20))
    ((mib >= $1 && mib <= $2)) || fail "${*:3} weighs $mib MiB"
}
weighs 48 56 env SHARED=1 FORKS=2 OWN=1 ./game
weighs 24 30 env SHARED=1 THREAD=1 ./game
sandbox=(unshare -Urpf --mount-proc)
if has_view && "${sandbox[@]}" true 2>/dev/null; then
    weighs 24 30 "${sandbox[@]}" env SHARED=1 FRAMES=1 ./game
    equal "$(cell $csv system, frames)" 20
    FRAME_US=20000 expect 1 "${race[@]}" --real-files -- "${sandbox[@]}" ./game
    contains stderr "sandbox"
fi

# The line starts the winner from any folder, with the same arguments and the user's own library.
mkdir "my libraries"
echo 'int quick_heap; void *__libc_malloc(unsigned long); void *malloc(unsigned long n) { return __libc_malloc(n); }' |
    "$cc" -shared -fPIC -x c - -o "my libraries/quick.so"
echo 'int overlay;' | "$cc" -shared -fPIC -x c - -o overlay.so
export OVERLAY=1 FRAMES=1 FRAME_US=250
words=("it's \$5" $'one\n\ttwo' $'\xff')
winner=(race --rounds 12 --loading 1 --allocator "./my libraries/quick.so")
expect 1 "${winner[@]}" -- ./game
expect_preloaded ./overlay.so 0 "${winner[@]}" -- ./game "${words[@]}"
equal "$(sh -c "$(tail -n 1 stdout)")" "$(printf '[%s]' "${words[@]}")quick"

# A line that does not work is not printed.
launcher 'LD_LIBRARY_PATH=. exec ./game'
OVERLAY=0 expect 0 "${winner[@]}" -- ./launch
contains stdout "its line did not work"
lacks stdout "Ship this"
