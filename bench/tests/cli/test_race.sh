#!/usr/bin/env bash
# Only planted differences of several times are judged; scripts/bench-games.sh measures the fine ones.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

expect 2 race ./game
expect 2 race --vs 'a | b' -- true
expect 2 race --frames 0 -- true
expect 1 race -- ./missing

# Unless SETTING=quick, a frame does four times the work. It ends by itself only if given frames.
cat >game.c <<'C'
#include <poolbench_frame.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
static int is(const char *name, const char *value) { return getenv(name) && !strcmp(getenv(name), value); }
int main(int count, char **words) {
    if (is("SETTING", "crash")) { fputs("no <level> file\n", stderr); abort(); }
    if (is("MODE", "lock") && flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB)) return 0;
    for (long frame = 0; count < 2 || frame < atol(words[1]); frame++) {
        for (int i = 0; i < (is("SETTING", "quick") ? 10000 : 40000); i++) {
            void *volatile block = malloc(40);
            free(block);
        }
        if (is("MODE", "paced")) usleep(25000); /* most of a frame, on a busy machine too */
        if (!is("MODE", "bare")) poolbench_frame();
    }
}
C
"${CC:-cc}" -O2 -I "$root/bench/preload/include" game.c -o game
csv="poolbench-out/race.csv"
copies() { find /proc/[0-9]*/exe -maxdepth 0 -lname "$PWD/game" 2>/dev/null | wc -l; }
none_left() { (($(copies) == 0)); }
several() { (($(copies) > 1)); }

# The winner, a crash, and a setting that glibc does not know.
expect 0 race --quick --frames 100 --allocator system:SETTING=quick,system:SETTING=crash \
    --allocator system:GLIBC_TUNABLES=glibc.malloc.nonsense=1 -- ./game
[[ $(head -n 1 $csv) == entrant,role,speedup,speedup_low,speedup_high,verdict,cpu_ms,frame_p50_us,frame_p99_us,peak_rss_bytes,launch,loading_ms,low_1_percent_fps,frames,allocations,rounds,stage,saved_ms,predicted_saved_ms,note* ]] ||
    fail "the columns of race.csv changed"
equal "$(tail -n 1 stdout)" "    SETTING=quick ./game"
equal "$(cell $csv system:SETTING=quick verdict) $(cell $csv system:SETTING=quick frames)" "faster 100"
equal "$(cell $csv system:SETTING=crash verdict)/$(cell $csv system:SETTING=crash speedup)" "failed/"
equal "$(cell $csv 'system again' role)" control
contains $csv "did other work than the baseline"
contains $csv "This malloc ignores GLIBC_TUNABLES"
contains poolbench-out/race.html "no &lt;level&gt; file"
contains stderr "copies of the game will run at once"
none_left || fail "a copy is still running"

# Another command, judged a frame at a time, or for each allocation if a clock ends it.
expect 0 race --rounds 3 --vs "env SETTING=quick ./game 100" -- ./game 100
equal "$(column $csv role | xargs) $(cell $csv env verdict)" "baseline command control faster"
MODE=paced expect 0 race --rounds 2 --seconds 0.3 --vs ./game -- ./game
contains poolbench-out/race.md "It paces itself"
MODE=bare expect 0 race --rounds 2 --seconds 0.2 --vs ./game -- ./game
contains poolbench-out/race.md "for each allocation"
equal "$(cell $csv system frame_p50_us)" ""

# script(1) stops whenever its child does.
expect 0 race --rounds 2 --vs "./game 300" -- script -qec "./game 300" /dev/null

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
expect 0 race --rounds 3 --vs "env SETTING=quick ./game 300" -- ./deaf ./game 300
equal "$(cell $csv system frames) $(cell $csv env verdict)" "300 faster"

# A second copy that leaves at once is no gain.
MODE=lock expect 1 race --rounds 2 --vs "./game 500" -- ./game 500
contains stderr "add --one-at-a-time ("
MODE=lock expect 0 race --rounds 2 --one-at-a-time --vs "./game 100" -- ./game 100
SETTING=crash expect 1 race --vs ./game -- ./game
contains stderr "no <level> file"

# 100 frames make 4 million calls, and each saves 2 ns.
printf '%s\n' type,size,initial,verdict,spawns_per_frame,saved_us_per_frame a,48,10,pool,1000,2 \
    b,40,5,dont_pool,3000, c,512,5,dont_pool,1, >tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 100
equal "$(cell $csv 'pools over system,' role) $(cell $csv 'pools over system,' predicted_saved_ms)" "pools 8.000"
contains $csv "POOLBENCH_POOLS=48:15"
sed -i 's/,48,/,4000,/' tuning.csv
expect 0 race --rounds 2 --allocator system:SETTING=x --pools tuning.csv -- ./game 20
contains $csv "the pools served nothing"
sed -i 's/,pool,/,dont_pool,/' tuning.csv
expect 1 race --pools tuning.csv -- ./game 20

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
