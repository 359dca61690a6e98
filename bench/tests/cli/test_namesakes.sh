#!/usr/bin/env bash
# A busy function hides no regression in another of its name, and a rebuild makes no new site.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
mkdir old new
cp "$root/bench/tests/data/names/namesakes.cpp" old
twin() {
    echo "#include <cstdlib>
    extern void *volatile kept;
    static void helper(int n) { while (n--) { kept = malloc(64); free(kept); } }
    void $1 { helper($2); }"
}
twin 'busy_twin()' 500 >old/busy.cpp
twin 'quiet_twin(int n)' n >old/quiet.cpp
cp old/* new

# build FOLDER COMPILER FLAG...
build() { "${@:2}" -I "$root/bench/preload/include" "$PWD/$1"/*.cpp -o "$1/game"; }

for compiler in "${CXX:-c++} -O2 -g" "${CXX:-c++} -O0" "clang++ -O2 -g"; do
    read -ra words <<<"$compiler"
    build old "${words[@]}"
    build new "${words[@]}" -DREBUILT
    expect 0 record -o old.pbt -- old/game
    expect 0 record -o new.pbt -- new/game
    expect 0 check new.pbt --baseline old.pbt --loading 1
    expect 0 record -o new.pbt -- new/game busier
    expect 3 check new.pbt --baseline old.pbt --loading 1
    tr -d '\134' <stdout | sed 's/&lt;/</g; s/&gt;/>/g' | grep -F '| +' >rows
    equal "$(wc -l <rows)" 6
    for site in 'Gun::fire\(long' Turret::fire 'Pool<.*Turret>::grow' 'paths::\{lambda\}' \
        'jobs::\{lambda#[0-9]\}' helper; do
        grep -qE "^\| $site.*\| \+900% \|" rows || fail "$compiler: no $site in $(cat rows)"
    done
done

# A tuning file finds its sites whatever their types were called, as those of 1.1 were otherwise.
expect 0 record -o new.pbt -- new/game
printf '%s\n' scenario,type,size,site,initial,growth_step,verdict \
    'old,operator(),64,operator() at /src/namesakes.cpp:1,0,1,pool' >tuning.csv
expect 3 check new.pbt --tuning tuning.csv
contains stdout "paths::"

# Recordings of different depths are compared by the sites that both can find.
expect 0 record -o deep.pbt -- new/game
expect 0 record -o shallow.pbt --depth 1 -- new/game
expect 0 check deep.pbt --baseline shallow.pbt --loading 1 --wrapper '*fire,*grow'
expect 0 check shallow.pbt --baseline deep.pbt --loading 1 --wrapper '*fire,*grow'

# By default a deep stack reaches main, and one that is cut says so.
cat >deep.c <<'C'
#include <stdlib.h>
static void descend(int n) { if (n > 0) descend(n - 1); else free(malloc(8)); }
int main(void) { descend(100); return 0; }
C
"${CC:-cc}" -O0 -fno-builtin deep.c -o deep
expect 0 record -o deep.pbt -- ./deep
expect 0 profile deep.pbt --out whole
contains whole/stacks.folded "main;descend;"
lacks whole/stacks.folded "--depth"
expect 0 record -o deep.pbt --depth 12 -- ./deep
expect 0 profile deep.pbt --out cut
contains cut/stacks.folded "(deeper than --depth);descend;"
