#!/usr/bin/env bash
# The game behaves as it does alone, and the recording is readable however either of them ends.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
game=$recorded/recorded_lifecycle
sparks() { load "$1" && row spawn_spark 32 "$2" "$2"; }

# Input, output, exit status, descriptors and signal dispositions are the game's own.
expect 7 record -o shell.pbt -- sh -c 'cat; echo to stderr >&2; exit 7' <<<"typed in"
equal "$(cat stdout)" "typed in"
contains stderr "to stderr"
expect 0 record -o shell.pbt -- bash -c "exit 0"
contains stderr "is a shell"
expect 0 record -o state.pbt -- ls /proc/self/fd
ls /proc/self/fd >alone
equal "$(cat stdout)" "$(cat alone)"
expect 0 record -o state.pbt -- grep -E 'Sig(Ign|Blk)' /proc/self/status
grep -E 'Sig(Ign|Blk)' /proc/self/status >alone
# Signals 32 and 33 are the C library's own, and it takes them when a sanitizer starts a thread.
masks() { while read -r name mask; do echo "$name $((16#$mask & ~(3 << 31)))"; done <"$1"; }
equal "$(masks stdout)" "$(masks alone)"

# Nothing is lost to _exit, a crash or SIGKILL.
expect 5 record -o ended.pbt -- "$game" _exit
sparks ended.pbt 1000
for signal in 6 9 11; do
    expect $((128 + signal)) record -o ended.pbt -- "$game" signal $signal 2>/dev/null
    sparks ended.pbt 1000
    lacks notes "cut off"
done

# Each process is kept apart, and the one with the most frames is the game.
expect 0 record -o fork.pbt -- "$game" fork
sparks fork.pbt 1050
contains notes "has 50 more"
expect 0 record -o exec.pbt -- "$game" exec "$recorded/recorded_counts"
load exec.pbt
row spawn_bullet 48 300 300
row spawn_spark 32 0 0
expect 0 record -o exec.pbt --process '*lifecycle' -- "$game" exec "$recorded/recorded_counts"
sparks exec.pbt 1000
cat >launch.sh <<'SCRIPT'
#!/usr/bin/env bash
cd "$(dirname "$1")" && (sleep 0.2 && "$1") &
exit 3
SCRIPT
chmod +x launch.sh
expect 3 record -o launched.pbt -- ./launch.sh "$game"
sparks launched.pbt 1000

expect 0 record -o plugins.pbt -- "$game" plugins "$recorded"/librecorded_{first,second}_plugin.so
load plugins.pbt
row first_plugin_site 80 20 20
row second_plugin_site 80 20 20
contains notes "Frames come from SDL_UpdateWindowSurface: 40 calls"

# Limits.
expect 0 record -o limit.pbt --frames 25 -- "$game" endless
sparks limit.pbt 2500
expect 0 record -o limit.pbt --seconds 0.2 -- sh -c '"$@"; exit 9' sh "$game" endless
expect 0 record -o limit.pbt --frames 4 --keep-running -- "$game" long
contains stdout finished
sparks limit.pbt 400

# Ctrl-C reaches the whole group, and a signal for poolbench alone is passed on.
mkfifo keys
exec 3<>keys
set -m
start_waiting() {
    rm -f said waiting.pbt
    "$poolbench" record -o waiting.pbt -- "$game" wait <keys >said 2>stderr 3>&- &
    await grep -q waiting said
}
ends_with() {
    local status=0
    wait $! 2>/dev/null || status=$?
    equal "$status" "$1"
}
start_waiting
set +m
kill -INT -- -$!
ends_with 130
sparks waiting.pbt 1000
start_waiting
kill -TERM $!
ends_with 143
sparks waiting.pbt 1000

# When poolbench is killed, its file has names and the game plays on.
start_waiting
has_sparks() { "$poolbench" info waiting.pbt --csv | grep '^spawn_spark,32,1000,1000'; }
await has_sparks
kill -KILL $!
ends_with 137
echo >&3
await grep -q finished said
sparks waiting.pbt 1000
contains notes "cut off"

# A full disk stops the recording and fails. The game ends at a limit, and otherwise plays on.
expect 1 record -o /dev/full -- "$game" long
contains stdout finished
contains stderr "No space left"
expect 5 record -o /dev/full -- "$game" _exit
expect 1 record -o /dev/full --frames 25 -- "$game" endless
expect 1 record -o /dev/full --seconds 0.2 -- "$game" endless
(ulimit -f 2 && expect 1 record -o small.pbt -- "$recorded/recorded_counts")
contains stderr "the recording stopped"

# A command that cannot be recorded leaves an earlier recording alone.
cp fork.pbt kept.pbt
expect 1 record -o kept.pbt -- ./missing
if "${CC:-cc}" -static -x c -o static - <<<'int main(void) { return 0; }' 2>/dev/null; then
    expect 1 record -o kept.pbt -- ./static
    contains stderr "statically linked"
fi
echo 'void engine(void) {}' | "${CC:-cc}" -shared -fPIC -x c - -o engine.so
echo 'void engine(void); int main(void) { engine(); }' | "${CC:-cc}" -x c - -x none ./engine.so -o broken
rm engine.so
expect 127 record -o kept.pbt -- ./broken
cmp fork.pbt kept.pbt || fail "the earlier recording changed"
(ulimit -f 1 && expect 1 record -o kept.pbt -- "$recorded/recorded_counts")
contains stderr "still holds the earlier recording"
cmp fork.pbt kept.pbt || fail "a recording that could not be written replaced the earlier one"
mkdir disk
if unshare -rm mount -t tmpfs tmpfs disk 2>/dev/null; then
    # shellcheck disable=SC2016
    unshare -rm sh -c 'mount -t tmpfs -o size=4k tmpfs disk; echo earlier >disk/full.pbt
        "$1" record -o disk/full.pbt -- "$2"; cp disk/full.pbt .' sh "$poolbench" "$recorded/recorded_counts" 2>stderr
    contains stderr "No space left"
    equal "$(cat full.pbt)" earlier
fi
expect 1 record -o no/such/folder.pbt -- "$game" long
lacks stdout finished
expect 2 record -- "$game"
expect 2 record -o usage.pbt
expect 2 record -o usage.pbt --frames 0 -- "$game"
expect 0 record -o nobody.pbt --process other -- "$game"
contains stderr "nothing was recorded"
expect 1 info nobody.pbt
contains stderr "no allocations"

# An installed tree works wherever it is moved, here to a path with a space.
mkdir -p tree/bin tree/lib/poolbench
cp "$poolbench" tree/bin
cp "${poolbench%/*}/libpoolbench_recorder.so" tree/lib/poolbench
poolbench=$PWD/tree/bin/poolbench expect 3 record -o moved.pbt -- ./launch.sh "$game"
sparks moved.pbt 1000

# A second recording into one file is refused, and the first stays whole.
"$poolbench" record -o one.pbt -- sh -c 'touch begun; until [ -e over ]; do sleep 0.05; done' 2>first &
await test -e begun
expect 1 record -o one.pbt -- "$game"
contains stderr "another recording"
touch over
wait $!
expect 0 info one.pbt

# A static launcher's game is recorded.
if echo 'int execv(const char *, char **); int main(int count, char **words) { return execv(words[1], words + 1); }' |
    "${CC:-cc}" -static -x c - -o starter 2>/dev/null; then
    expect 3 record -o started.pbt -- ./starter ./launch.sh "$game"
    sparks started.pbt 1000
fi
