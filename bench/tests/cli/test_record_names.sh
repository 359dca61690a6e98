#!/usr/bin/env bash
# A call site's function and line are right however the game is built, and whatever becomes of its
# files, or else a note says what is missing.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
cp "$root"/bench/tests/data/names/* .
cc=${CC:-cc}
cxx=${CXX:-c++}

# record COMMAND...: leaves the summary in the file summary, each entry on one line.
record() {
    (collector=$BASHPID exec "$poolbench" record -o a.pbt -- "$@" >stdout 2>stderr) ||
        fail "record $* failed"
    load a.pbt
    expect 0 info a.pbt
    tr -d '\n' <stdout | sed 's/  */ /g; s/- /\n/g' >summary
}

# sites_are_right SOURCE: as its `// site FUNCTION SIZE` comments say, and without a note.
sites_are_right() {
    record ./game
    grep -n '// site ' "$1" | sed 's/:.*site//' >wanted
    while read -r line function size; do
        grep -qE "$function,$size,500," rows.csv || fail "no row for $function"
        grep -qE "$function at .*/$1:$line\$" summary || fail "$function is not on line $line"
    done <wanted
    if grep -iE "lines (for|are)|functions (are|were)" notes; then
        fail "a note says that something is missing"
    fi
}

links() { echo 'int main(void) { return 0; }' | "$cc" -x c - -o probe "$@" 2>/dev/null; }

for flags in "-gdwarf-4" "-gsplit-dwarf" "-flto"; do
    "$cxx" -O2 -g "$flags" -ffunction-sections -c sites.cpp -o "sites$flags.o"
    for linker in bfd gold lld; do
        if links "$flags" "-fuse-ld=$linker"; then
            "$cxx" -O2 -g "$flags" "-fuse-ld=$linker" -Wl,--gc-sections "sites$flags.o" -o game
            sites_are_right sites.cpp
        fi
    done
done

rm ./*.dwo
"$cxx" sites-gsplit-dwarf.o -o game
record ./game
row fire_gun 48 500 500
contains notes "Lines are missing in 'game': the .dwo files"

for packing in zlib zstd; do
    if links "-Wl,--compress-debug-sections=$packing"; then
        "$cxx" sites-gdwarf-4.o "-Wl,--compress-debug-sections=$packing" -o game
        sites_are_right sites.cpp
    fi
done

for id in sha1 none; do
    "$cxx" sites-gdwarf-4.o "-Wl,--build-id=$id" -o game
    objcopy --only-keep-debug game game.symbols
    objcopy --strip-debug game plain
    objcopy --strip-all --add-gnu-debuglink=game.symbols game
    sites_are_right sites.cpp
    "$cc" -g twins.c "-Wl,--build-id=$id" -o game.symbols
    record ./game
    lacks rows.csv fire_
    contains notes "'game': the separate debug file is missing, or of another build"
done
record ./plain
row fire_gun 48 500 500
contains notes "no lines for 'plain': build with -g"

for linker in gold lld; do
    if links "-fuse-ld=$linker"; then
        "$cc" -O1 -g -ffunction-sections twins.c "-fuse-ld=$linker" -Wl,--icf=all -o game
        record ./game
        contains notes "Identical functions were merged with 'fire_"
        lacks summary twins.c
    fi
done
"$cc" -O1 -g -ffunction-sections -DUNUSED_CODE twins.c -Wl,--gc-sections -o game
record ./game
row fire_laser 48 500 500
contains notes "code that the linker dropped"


"$cc" host.c -o host -g -ldl
mkdir other
build() { "$cc" -O1 -g -shared -fPIC "-DNAME=$2" "-DSIZE=$3" logic.c -o "$1"; }
build first.so first_build 40
build second.so second_build_of_it 56
build other/logic.so impostor 40

# Waits until the collector has the library open. The host's shell expands it.
# shellcheck disable=SC2016
opened='for i in $(seq 600); do ls -l /proc/$collector/fd | grep -q /logic.so && break; sleep 0.05; done'
for reload in "cp second.so logic.so" "cp second.so new.so && mv new.so logic.so"; do
    cp first.so logic.so
    record ./host load ./logic.so update sh "$opened; sleep 0.3" unload sh "$reload" load ./logic.so update
    row first_build 40 500 500
    row second_build_of_it 56 500 500
    grep -q 'first_build at .*/logic.c:15$' summary || fail "the first build lost its line"
done

cp first.so logic.so
record ./host load ./logic.so cd other update
row first_build 40 500 500
record ./host load ./logic.so sh "mv logic.so moved.so && cp other/logic.so ." update
row first_build 40 500 500
cp first.so logic.so
record ./host load ./logic.so sh "mv other/logic.so ." update
lacks rows.csv impostor
contains notes "No functions are named in 'logic.so'"

"$cc" -O0 -g twins.c -o game
record "$(readelf -l game | sed -n 's/.*interpreter: \(.*\)]/\1/p')" ./game
row fire_laser 48 500 500
