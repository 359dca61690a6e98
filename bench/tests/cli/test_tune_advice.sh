#!/usr/bin/env bash
# The advice that follows from counts. What follows from times is in test_tune*.c, with made-up ones.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
brief=(--quick --rounds 3 --allocator system)
# Quoted cells become empty, so that the columns can be counted.
plain() { sed 's/"[^"]*"//g' "$1/tuning.csv" | cut -d, -f2- >tuned.csv; }

expect 0 tune survival pathfinding roguelike tower_defense bullet_hell --top 0 "${brief[@]}" --out genres
plain genres
equal "$(cell tuned.csv decal, strategy) $(cell tuned.csv path_node, strategy) $(cell tuned.csv shot_voice, suggestion)" "ring scoped voice"
contains tuned.csv ",adaptive,"
equal "$(cell tuned.csv runner, verdict)" inconclusive # rare, but in waves, and not timed here
contains genres/pool_tuning.h "{POOL_TOWER_DEFENSE_BRUTE_NAME"
contains genres/pool_tuning.h "POOL_ROGUELIKE_WARM_HINTS_SCENE_2"
contains genres/tuning.md "Beside the rules of thumb"
contains genres/tuning.html "<svg"

cat >apply.c <<'C'
#include <gamepool/gamepool.h>
#include "genres/pool_tuning.h"
#include <string.h>
static gp_ring_desc ring, skipping;
static gp_pool_desc stack;
static gp_sound_desc sound;
int main(void) {
    static const gp_warm_hint hints[] = POOL_ROGUELIKE_WARM_HINTS_SCENE_1;
    POOL_SURVIVAL_DECAL_APPLY(&ring);
    POOL_SURVIVAL_DECAL_APPLY(&stack);
    POOL_ROGUELIKE_PROJECTILE_APPLY(&stack);
    POOL_ROGUELIKE_PROJECTILE_APPLY(&skipping);
    POOL_BULLET_HELL_SHOT_VOICE_APPLY(&sound);
    return ring.capacity != 128 || ring.when_full != GP_RING_OVERWRITE_OLDEST || stack.max_live != 128 ||
           skipping.when_full != GP_RING_DROP_NEW || sound.max_voices != 4 || sizeof hints / sizeof *hints != POOL_ROGUELIKE_WARM_HINT_COUNT_SCENE_1;
}
C
for compiler in "${CC:-cc} -x c" "${CXX:-c++} -x c++"; do
    $compiler -Wall -Wextra -Werror -I "$root/pools/include" apply.c -o apply
    ./apply || fail "POOL_X_APPLY, with $compiler"
done

compile=("${CC:-cc}" -O2 -g -pthread -I "$root/bench/preload/include" "$root/bench/tests/data/advised_game.c")
"${compile[@]}" -DDRIVER -shared -fPIC -o fake_dri.so
"${compile[@]}" ./fake_dri.so -o game
expect 0 record -o a.pbt -- ./game
expect 0 tune a.pbt "${brief[@]}" --cost fire=1us --out first
lacks stderr warning
plain first
equal "$(cell tuned.csv draw, verdict) $(cell tuned.csv draw, system)" "dont_pool yes"
equal "$(cell tuned.csv drip, verdict) $(cell tuned.csv drip, initial)" "dont_pool 0"
equal "$(cell tuned.csv gather, suggestion)" reserve
equal "$(cell tuned.csv mix, strategy) $(cell tuned.csv fire, worker_share)" "concurrent 0.0000"
contains first/tuning.md "reserve 512 B"
grep -A 3 "Still growing as play ends$" first/tuning.md | grep -q drip || fail "the leak is not named"
expect 0 tune a.pbt "${brief[@]}" --own 'fake*' --top 0 --out own
plain own
equal "$(cell tuned.csv draw, suggestion) $(cell tuned.csv draw, system)" "hoist no"

expect 0 record -o pages.pbt -- ./game pooled pages
expect 0 tune pages.pbt "${brief[@]}" --top 1 --out pages
grep -m 1 '^- ' stdout | grep -q "Change a setting" || fail "a setting is not the first step"
plain pages
equal "$(cell tuned.csv stage_texture, saved_us_per_frame)" ""

# The loop closes: what is now pooled keeps its macros, and a log does not thin a recording's rates.
expect 0 record -o b.pbt -- ./game pooled
expect 0 tune b.pbt "${brief[@]}" --top 0 --keep first/tuning.csv --out second
equal "$(grep 'define POOL_FIRE_' second/pool_tuning.h)" "$(grep 'define POOL_FIRE_' first/pool_tuning.h)"
cat >logged.c <<'C'
#include <gamepool/gamepool.h>
#include <stdio.h>
static bool write(const char *bytes, size_t size, void *file) { return fwrite(bytes, 1, size, file) == size; }
int main(void) {
    gp_diagnostics *diagnostics;
    gp_concurrent *pool;
    gp_concurrent_create(&pool, &(gp_pool_desc){.object_size = 48});
    gp_diagnostics_create(&diagnostics, NULL);
    gp_diagnostics_register(diagnostics, "fire", gp_concurrent_ref(pool));
    gp_diagnostics_start_log(diagnostics, write, stdout);
    for (int frame = 0; frame < 300; frame++) {
        for (int i = 0; i < 20; i++) gp_concurrent_return(pool, gp_concurrent_get(pool));
        gp_diagnostics_end_frame(diagnostics);
    }
    gp_diagnostics_destroy(diagnostics);
    gp_concurrent_destroy(pool);
}
C
"${CC:-cc}" -w -I "$root/pools/include" logged.c "${poolbench%/*}/libgamepool.a" -pthread -lm \
    ${POOLBENCH_SANITIZE:+"-fsanitize=$POOLBENCH_SANITIZE"} -o logged
./logged >log.csv
expect 0 tune b.pbt log.csv "${brief[@]}" --top 0 --out both
plain both
equal "$(cell tuned.csv fire, spawns_per_frame) $(cell tuned.csv fire, strategy) $(cell tuned.csv draw, spawns_per_frame)" \
    "20.00000 concurrent 300.00000"

# A pool that moves objects is never the answer for call sites.
expect 0 run a.pbt --quick --rounds 2 --allocator system --strategy array --out moved
lacks stdout "Pooling wins"
(use_plain_workers && expect 0 run pathfinding --seconds 2 --rounds 2 --allocator system --out paths)
contains paths/results.csv ",arena,"
contains paths/warming.csv ",tuned,"
contains stdout "Worst frame and peak memory"
