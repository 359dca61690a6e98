#!/usr/bin/env bash
# What a recording keeps of a game besides its allocations.
# shellcheck source=record_lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/record_lib.sh"
cc=${CC:-cc}
"$cc" -O1 -g -I "$root/bench/preload/include" "$root/bench/tests/data/telling_game.c" -pthread -ldl \
    -o game

# told STATUS ARGUMENT...: records, and leaves what `info` says in the file told, on one line.
told() {
    expect "$1" record -o game.pbt "${@:2}"
    expect 0 info game.pbt
    tr -s '\n ' ' ' <stdout >told
}

# Windows and threads.
echo 'int glfwSwapBuffers(void) { return 0; } int vkQueuePresentKHR(void) { return 0; }' |
    "$cc" -shared -fPIC -x c - -o display.so
told 0 -- ./game windows
contains told "20 by glfwSwapBuffers to window 1, on thread 0"
contains told "10 by glfwSwapBuffers to window 2, on thread 0"
contains told "4 by vkQueuePresentKHR to window 3, on thread 1"
contains told "8 by vkQueuePresentKHR to window 4, on thread 1"

# Resident memory shows what malloc does not. Nothing has measured pauses.
told 0 -- ./game resident
contains told "Peak resident"
expect 0 profile game.pbt --out out
rise=$(($(cell out/frames.csv 20, resident_bytes) - $(cell out/frames.csv 19, resident_bytes)))
((rise > 60 << 20 && rise < 70 << 20)) || fail "resident memory rose by $rise"
equal "$(column out/frames.csv gc_pause_us | sort -u)" ""

told 0 -- ./game huge
contains told "Blocks above 1 GiB: 1,"
expect 0 profile game.pbt --out out
equal "$(cell out/frames.csv 21, live_bytes)" $((5 << 28))
expect 3 check game.pbt --max-growth 1GiB

# The game's own word on loading comes before --loading, and may fall in the middle of play.
told 0 -- ./game loading
for option in "" "--loading 30"; do
    # shellcheck disable=SC2086
    expect 0 profile game.pbt --out out $option
    equal "$(column out/frames.csv loading | uniq -c | xargs)" "1 1 20 0 5 1 20 0"
    contains out/profile.md "with 2.00 allocations a frame"
done
contains out/profile.md "is ignored, since the game's own marks come first"
expect 0 check game.pbt --max-allocations-per-frame 2 --max-growth 0

# Endings, also behind a launcher that hides them or ends first.
contains told "Ended: by itself, with status 0"
told 7 -- ./game fail
contains told "Ended: by itself, with status 7"
told 0 -- sh -c './game crash; true'
contains told "Ended: by signal 11"
contains told "The game was ended by signal 11"
told 0 -- sh -c './game fail &'
contains told "Ended: by itself, with status 7"
told 0 --frames 10 -- ./game stay
contains told "Ended: by poolbench"
lacks told escaped

# A launcher's child that is given another environment.
told 0 -- sh -c './game; env -i sleep 1'
contains told "The command also ran 'sleep', which escaped recording."

# Runtimes are known by their files, or by their functions.
lacks told "heap of its own"
while read -r file function runtime; do
    echo "void $function(void) {}" | "$cc" -shared -fPIC -x c - -o "$file"
    told 0 -- ./game open "./$file"
    contains told "The game loaded $runtime, which has a heap of its own."
    expect 1 check game.pbt --baseline game.pbt
    contains stdout "$runtime"
done <<'END'
libcoreclr.so other CoreCLR
libengine.so mono_jit_init Mono
libscripts.so luaJIT_setmode LuaJIT
libjvm.so other the JVM
ntdll.so __wine_main Wine
END

# The frozen samples. The first is of bench/examples/recorded/engine.c. The second was written by
# hand, and has every other record of version 3, and one that no release knows.
formats=$root/scenarios/tests/data/formats
load "$formats/recording-v3.pbt"
contains rows.csv DrawCall,64,24000,24000,40
contains rows.csv Bullet,24,3000,3000,150
expect 0 profile "$formats/recording-v3-collected.pbt" --out out
equal "$(column out/frames.csv gc_pause_us | xargs)" "0.0 0.0 0.0 0.0 0.0 4500.0 0.0 0.0 0.0"
equal "$(cell out/frames.csv 8, resident_bytes)" $((109 << 20))
expect 0 info "$formats/recording-v3-collected.pbt"
tr -s '\n ' ' ' <stdout >told
for fact in "Heap: managed, with 30 objects" "This is a sizing run" "to window 2" "by signal 6" \
    "also ran 'helper'" "loaded Mono" "Unmatched frees in the heap 'managed' are left out: 1."; do
    contains told "$fact"
done
lacks told CoreCLR

# An earlier version, and a file that is cut off, know no ending.
expect 0 info "$formats/recording-v2.pbt"
contains stdout "Ended: not known"
expect 0 profile "$formats/recording-v2.pbt" --out out
equal "$(column out/frames.csv resident_bytes | sort -u)" ""
head -c -5 "$formats/recording-v3-collected.pbt" >cut.pbt
expect 0 info cut.pbt
contains stdout "Ended: not known, since the file is cut off"
