#!/usr/bin/env bash
# Only planted differences of several times are judged; scripts/bench-games.sh measures the fine ones.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

expect 2 race ./game
expect 2 race --vs 'a | b' -- true
expect 2 race --frames 0 -- true
expect 1 race -- ./missing

# Unless SETTING=quick, a frame takes many times as long. It ends by itself only if given frames.
cat >game.c <<'C'
#include <poolbench_frame.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
static int is(const char *name, const char *value) { return getenv(name) && !strcmp(getenv(name), value); }
static double now(clockid_t clock) { struct timespec t; clock_gettime(clock, &t); return t.tv_sec + t.tv_nsec * 1e-9; }
/* So much processor time, on any machine. */
static void work(double us) {
    const double end = now(CLOCK_THREAD_CPUTIME_ID) + us * 1e-6;
    while (now(CLOCK_THREAD_CPUTIME_ID) < end) for (volatile int i = 0; i < 20000; i++) {}
}
static void *spin(void *unused) { for (;;) {} return unused; }
int main(int count, char **words) {
    if (is("SETTING", "crash")) { fputs("no <level> file\n", stderr); abort(); }
    if (is("MODE", "lock") && flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB)) return 0;
    if (is("MODE", "worker")) pthread_create(&(pthread_t){0}, NULL, spin, NULL);
    if (is("MODE", "marked")) poolbench_loading(1);
    for (int frame = 0; getenv("LOADING_US") && frame < 10; frame++) {
        for (int i = 0; i < 2000; i++) *(char *volatile)malloc(64) = 1;
        work(atof(getenv("LOADING_US")));
        poolbench_frame();
    }
    if (is("MODE", "marked")) poolbench_loading(0);
    for (long frame = 0; count < 2 || frame < atol(words[1]); frame++) {
        const double end = now(CLOCK_MONOTONIC) + 0.001;
        if (is("SETTING", "quits") && frame == 20) _exit(0);
        for (int i = 0; i < 10; i++) {
            void *volatile block = malloc(40);
            free(block);
        }
        work(is("SETTING", "quick") ? 20 : 200);
        if (is("MODE", "pause") && !is("SETTING", "steady") && frame == 5) work(25000);
        if (is("MODE", "paced")) usleep(5000);
        while (is("MODE", "limit") && now(CLOCK_MONOTONIC) < end) {}
        if (!is("MODE", "bare")) poolbench_frame();
    }
}
C
"${CC:-cc}" -O2 -pthread -I "$root/bench/preload/include" game.c -o game
csv="poolbench-out/race.csv"
copies() { find /proc/[0-9]*/exe -maxdepth 0 -lname "$PWD/game" 2>/dev/null | wc -l; }
none_left() { (($(copies) == 0)); }
several() { (($(copies) > 1)); }

# The winner, a crash, one that gives up, and a setting that glibc does not know.
expect 0 race --quick --frames 50 --allocator system:SETTING=quick,system:SETTING=crash,system:SETTING=quits \
    --allocator system:GLIBC_TUNABLES=glibc.malloc.nonsense=1 -- ./game
[[ $(head -n 1 $csv) == entrant,role,speedup,speedup_low,speedup_high,verdict,cpu_ms,frame_p50_us,frame_p99_us,peak_rss_bytes,launch,loading_ms,low_1_percent_fps,frames,allocations,rounds,stage,saved_ms,predicted_saved_ms,note* ]] ||
    fail "the columns of race.csv changed"
equal "$(tail -n 1 stdout)" "    SETTING=quick ./game"
equal "$(cell $csv system:SETTING=quick verdict) $(cell $csv system:SETTING=quick frames)" "faster 50"
equal "$(cell $csv system:SETTING=crash verdict)/$(cell $csv system:SETTING=crash speedup)" "failed/"
equal "$(cell $csv 'system again' role)" control
equal "$(cell $csv system:SETTING=quits verdict)" "other work"
contains $csv "20 frames against 50"
contains $csv "This malloc ignores GLIBC_TUNABLES"
contains poolbench-out/race.html "no &lt;level&gt; file"
none_left || fail "a copy is still running"

# Another command, judged a frame at a time, or for each allocation if a clock ends it.
MODE=paced expect 0 race --rounds 2 --loading 0 --seconds 0.3 --vs ./game -- ./game
contains poolbench-out/race.md "It paces itself"
contains poolbench-out/race.md "Alone on all cores it is"
contains poolbench-out/race.md "the first 300 ms held"
MODE=bare expect 0 race --rounds 2 --seconds 0.1 --vs ./game -- ./game
contains poolbench-out/race.md "for each allocation"
contains poolbench-out/race.md "the first 100 ms from the start"
equal "$(cell $csv system frame_p50_us)/$(cell $csv ./game verdict)" "/cannot tell"

# A build that loads faster and plays slower is slower, whoever says what is loading.
loading_race() {
    SETTING=quick LOADING_US=2000 expect 0 race --rounds 4 "$@" --vs "env SETTING= LOADING_US=0 ./game 50" -- ./game 50
    equal "$(column $csv role | xargs) $(cell $csv env verdict)" "baseline command control slower"
}
loading_race
equal "$(cell $csv system play_frames)" 50
loading_race --loading 20
equal "$(cell $csv system play_frames)" 40
MODE=marked loading_race
contains poolbench-out/race.md "as the game marks it"
expect 1 race --loading 30 --frames 30 --vs ./game -- ./game
contains stderr "no play to race"

# A splash by another call is no play, and two windows make one frame.
echo 'void SDL_Flip(void *surface) {} void SDL_RenderPresent(void *renderer) {}' >display.c
cat >windows.c <<'C'
void SDL_Flip(void *), SDL_RenderPresent(void *);
int main(void) {
    for (int frame = 0; frame < 100; frame++) SDL_Flip(0);
    for (long present = 0; present < 80; present++) {
        for (volatile int i = 0; i < 200000; i++) {}
        SDL_RenderPresent((void *)(1 + present % 2));
    }
}
C
"${CC:-cc}" -shared -fPIC display.c -o libdisplay.so
"${CC:-cc}" windows.c -o windows ./libdisplay.so
expect 0 race --rounds 2 --loading 0 --vs ./windows -- ./windows
equal "$(cell $csv system frames)" 40

# One pause in a run, and a setting that is raced with its plain malloc only.
MODE=pause expect 0 race --rounds 6 --loading 0 --no-settings --allocator system,system:SETTING=steady -- ./game 12
equal "$(column $csv role | xargs)" "baseline allocator control"
equal "$(cell $csv system:SETTING=steady worst_verdict) $(cell $csv system:SETTING=steady stage)" "better winner"

# Waits that spin.
MODE=limit expect 0 race --rounds 2 --loading 0 --vs "./game 50" -- ./game 50
contains poolbench-out/race.md "spins on the clock"
MODE=worker expect 0 race --rounds 2 --loading 0 --vs "./game 300" -- ./game 300
contains poolbench-out/race.md "seems to spin"

# script(1) stops whenever its child does.
expect 0 race --rounds 2 --loading 0 --vs "./game 300" -- script -qec "./game 300" /dev/null

# A launcher that has taken turns may miss its game's end. The game's time still counts.
cat >deaf.c <<'C'
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile sig_atomic_t continued;
static void note(int number) { continued = number; }
int main(int count, char **words) {
    signal(SIGCONT, note);
    if (count > 1 && fork() == 0) execv(words[1], words + 1);
    siginfo_t ended;
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0) {}
    while (continued) pause();
    wait(0);
}
C
"${CC:-cc}" deaf.c -o deaf
expect 0 race --rounds 3 --loading 0 --vs "env SETTING=quick ./game 300" -- ./deaf ./game 300
equal "$(cell $csv system frames) $(cell $csv env verdict)" "300 faster"

# A second copy that leaves at once is no gain.
MODE=lock expect 1 race --real-files --rounds 2 --vs "./game 500" -- ./game 500
contains stderr "add --one-at-a-time ("
MODE=lock expect 0 race --real-files --rounds 2 --one-at-a-time --vs "./game 100" -- ./game 100
SETTING=crash expect 1 race --vs ./game -- ./game
contains stderr "no <level> file"

printf '%s\n' type,size,initial,verdict,spawns_per_frame,saved_us_per_frame a,48,10,pool,1000,2 \
    b,40,5,dont_pool,3000, c,512,5,dont_pool,1, >tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 20
equal "$(cell $csv 'pools over system,' role)" pools
contains $csv "libgamepool_malloc.so"
contains $csv "GAMEPOOL_MALLOC_WARM=48:15"
sed -i 's/,pool,/,Perhaps,/' tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 20
contains stderr "the verdict 'Perhaps' of a"
sed -i "s/,Perhaps,/,Don’t pool,/" tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 20
contains stderr "goes on without pools"
lacks $csv "pools over"
sed -i '2,$d' tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 20
contains stderr "goes on without pools"

# However poolbench ends, no copy stays behind, running or stopped.
for signal in TERM KILL; do
    "$poolbench" race --rounds 1000 --vs "./game 500" -- ./game 500 >stdout 2>stderr &
    await several
    kill "-$signal" $!
    wait $! || true
    await none_left
done

need_hyperfine
expect 0 allocators --rounds 2 --frames 50 --allocator system:SETTING=quick -- ./game
MODE=paced expect 0 allocators --rounds 2 --seconds 0.2 --allocator system -- ./game
contains poolbench-out/allocators.md "processor time a frame"
MODE=limit expect 0 allocators --rounds 2 --allocator system -- ./game 30
contains poolbench-out/allocators.md "Turn the limit off"
