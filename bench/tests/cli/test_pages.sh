#!/usr/bin/env bash
# Makes every kind of page, and has pages/test.js use them in Chromium. With KEEP_PAGES=FOLDER they
# are copied there, to be looked at.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
only_in_plain_build
need chromium
need node

# profile_of FOLDER COMMAND...
profile_of() {
    expect 0 record -o "<img src=y>$1.pbt" -- "${@:2}"
    expect 0 profile "<img src=y>$1.pbt" --out "$1"
}

# Its file names hold markup.
build_game "<script>game" "-fdebug-prefix-map=$root/bench/tests/data=</script><img><b>"
profile_of small "./<script>game" 60 explode=20 leak=1
expect 0 profile "<img src=y>small.pbt" --frame 20 --out one_frame
profile_of frameless "./<script>game" 20 unmarked=1
profile_of threaded "./<script>game" 20 worker=10
"$root/bench/tests/pages/large_game.sh" large_game
profile_of large ./large_game 1001 14
expect 0 tune "<img src=y>large.pbt" --out large

# Its play allocates nothing.
cat >idle.c <<'C'
#include <poolbench_frame.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    if (!getenv("LD_PRELOAD")) usleep(200000); /* race has to see its line to ship running */
    poolbench_loading(1);
    void *volatile level = malloc(64);
    poolbench_frame();
    poolbench_loading(0);
    for (int frame = 0; frame < 20; frame++) {
        const int steps = getenv("QUICK") ? 10000 : 1500000;
        for (volatile int i = 0; i < steps; i++) {}
        poolbench_frame();
    }
}
C
"${CC:-cc}" -O2 -I "$root/bench/preload/include" idle.c -o idle
profile_of empty ./idle
expect 0 diagnose --quick --allocator system:QUICK=a_setting_whose_name_is_too_long_for_a_column \
    --out winner -- ./idle "<b>"
contains stdout "system:QUICK=a_setting_whose_name_is_too_long_for_a_column is"
expect 0 race --rounds 2 --vs ./idle --out no_winner -- ./idle
expect 0 tune --quick --seconds 2 --top 1 --out genres bullet_hell ui_list
expect 0 report "$root/reports/reference" --out run

if grep -lE '(src|href)="?https?:' ./*/*.html; then fail "a page needs the network"; fi
[[ -z ${KEEP_PAGES:-} ]] || cp --parents ./*/*.html "$KEEP_PAGES"
node "$root/bench/tests/pages/test.js"
