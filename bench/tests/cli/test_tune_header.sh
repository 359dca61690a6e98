#!/usr/bin/env bash
# pool_tuning.h compiles as C and C++ whatever the types are called, and drives real pools.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# Warms every pool, checks it against the peak in `peaks`, and prints the names.
cat >game.c <<'END'
#include "pool_tuning.h"
#include <gamepool/gamepool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : exit(printf("line %d\n", __LINE__)))
#define OPEN(type)                                                  \
    memset(&desc, 0, sizeof desc);                                  \
    desc.object_size = type##_SIZE;                                 \
    type##_APPLY(&desc);                                            \
    CHECK(desc.capacity == type##_INITIAL && desc.growth_step > 0); \
    desc.capacity = is_hinted(type##_NAME) ? 0 : desc.capacity;     \
    CHECK(gp_stack_init(&pools[count], &desc) == GP_OK);            \
    CHECK(gp_warmer_register(warmer, type##_NAME, gp_stack_ref(&pools[count])) == GP_OK); \
    names[count++] = type##_NAME;

static const gp_warm_hint hints[] = POOL_WARM_HINTS;
static const size_t hint_count = POOL_WARM_HINT_COUNT;

static bool is_hinted(const char *name) {
    for (size_t i = 0; i < hint_count; i++) {
        if (strcmp(hints[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

int main(int argc, char **peaks) {
    static gp_stack pools[64];
    const char *names[64];
    int count = 0;
    gp_pool_desc desc;
    gp_warmer *warmer;
    CHECK(gp_warmer_create(&warmer, NULL) == GP_OK);
    POOL_TYPES(OPEN)
    CHECK(count == argc - 1 && gp_warmer_begin(warmer, hints, hint_count) == GP_OK);
    while (!gp_warmer_done(warmer)) {
        CHECK(gp_warmer_step(warmer, 20) == GP_OK);
    }
    gp_warmer_destroy(warmer);
    for (int i = 0; i < count; i++) {
        for (int live = 0; live < atoi(peaks[i + 1]); live++) {
            CHECK(gp_stack_get(&pools[i]) != NULL);
        }
        CHECK(gp_stack_stats(&pools[i]).misses == 0);
        gp_stack_destroy(&pools[i]);
        puts(names[i]);
    }
    return 0;
}
END

# play FOLDER PEAK...: builds the game with that folder's header, in both languages, and runs it.
play() {
    local folder=$1 language
    shift
    for language in "c -std=c11" "c++ -std=c++11 -trigraphs"; do
        # shellcheck disable=SC2086 # the language brings its flags
        "${CC:-cc}" -Wall -Wextra -Wpedantic -Werror -fno-exceptions -I"$folder" -I"$root/pools/include" \
            ${POOLBENCH_SANITIZE:+-fsanitize=$POOLBENCH_SANITIZE} -x $language game.c -x none \
            "$(dirname "$poolbench")/libgamepool.a" -pthread -lm -o game || fail "$language"
        ./game "$@" >stdout || fail "the game failed in $language"
    done
}

cat >names <<'END'
bullet
Bullet
bullet max
BULLET_MAX_LIVE
int
3d
__FILE__
tuning
warm
弾丸
émile
*/ #error
why??/
back\
a%sb%n
=1+1
"quoted", and more
std::map<int, char *>::operator[]
!
?
END
printf 'long%0200d\n' 1 2 >>names
awk 'BEGIN { print "frame,op,type,id" }
    { gsub(/"/, "\"\""); for (i = 0; i < 50; i++) print "0,spawn,\"" $0 "\"," i }' names >odd.csv
mapfile -t peaks < <(sed 's/.*/50/' names)
expect 0 tune odd.csv --allocator system --out odd
play odd "${peaks[@]}"
equal "$(sort stdout)" "$(sort names)"
equal "$(grep -c '_GROWTH_STEP, 0)$' odd/pool_tuning.h)" "$(wc -l <names)" # none has a cap

# No type is worth warming.
printf 'frame,op,type,id\n0,spawn,a,1\n' >one.csv
expect 0 tune one.csv --allocator system --out one
play one 1

# A genre, with caps.
expect 0 tune survival --seconds 10 --top 0 --allocator system --out survival
mapfile -t peaks < <(column survival/tuning.csv peak_live)
play survival "${peaks[@]}"
contains survival/pool_tuning.h "#define POOL_DECAL_MAX_LIVE 128"

# Today's gamepool still takes a header of each version.
mkdir frozen
for header in "$root"/bench/tests/data/formats/pool_tuning-v*.h.txt; do
    cp "$header" frozen/pool_tuning.h
    play frozen 100 1
done

# Every type's macros, whichever pool was advised, make every kind of pool in both languages.
cat >every.c <<'END'
#ifdef TUNING_FIRST
#include "pool_tuning.h"
#endif
#ifdef __cplusplus
#include <gamepool/gamepool.hpp>
#endif
#include <gamepool/gamepool.h>
#include "pool_tuning.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : exit(printf("%s: line %d\n", name, __LINE__)))

typedef struct descs {
    gp_pool_desc stack;
    gp_array_desc array;
    gp_columns_desc columns;
    gp_ecs_pool_desc entities;
    gp_adaptive_desc adaptive;
    gp_ring_desc ring;
    gp_sound_desc sound;
} descs;

static void open_c(const char *name, descs *d, size_t initial, size_t most) {
    gp_stack stack;
    gp_adaptive adaptive;
    gp_ring ring;
    gp_voice_pool *voices;
    gp_sound *sound;
    d->stack.object_size = d->adaptive.pool.object_size = d->ring.object_size = 8;
    CHECK(gp_stack_init(&stack, &d->stack) == GP_OK && gp_stack_stats(&stack).idle == initial);
    CHECK(gp_adaptive_init(&adaptive, &d->adaptive) == GP_OK);
    CHECK(gp_adaptive_stats(&adaptive).idle >= initial);
    CHECK(gp_ring_init(&ring, &d->ring) == GP_OK && gp_ring_stats(&ring).idle >= most);
    CHECK(gp_voice_pool_create(&voices, NULL) == GP_OK);
    CHECK(gp_voice_pool_add_sound(voices, &d->sound, &sound) == GP_OK);
    CHECK(d->array.capacity == initial && d->columns.capacity == initial);
    CHECK(d->entities.capacity == initial && d->entities.max_live == d->stack.max_live);
    gp_stack_destroy(&stack);
    gp_adaptive_destroy(&adaptive);
    gp_ring_destroy(&ring);
    gp_voice_pool_destroy(voices);
}

#ifdef __cplusplus
template <class Pool> void open_one(const char *name, Pool pool, size_t least_idle) {
    CHECK(pool.status() == GP_OK && pool.stats().idle >= least_idle);
}
static void open_cpp(const char *name, const gp::options &tuned, size_t initial, size_t most) {
    open_one(name, gp::pool<int>{tuned}, initial);
    open_one(name, gp::recycling_pool<int>{tuned}, initial);
    open_one(name, gp::handle_pool<int>{tuned}, initial);
    open_one(name, gp::concurrent_pool<int>{tuned}, initial);
    open_one(name, gp::adaptive_pool<int>{tuned}, initial);
    open_one(name, gp::array<int>{tuned}, initial);
    open_one(name, gp::ring<int>{tuned}, most);
    gp::world<int> world;
    open_one(name, world.make_pool(tuned, 0), initial);
}
#else
#define open_cpp(name, tuned, initial, most) (void)0
#endif

#define OPEN(type)                                       \
    memset(&d, 0, sizeof d);                             \
    type##_APPLY(&d.stack);                              \
    type##_APPLY(&d.array);                              \
    type##_APPLY(&d.columns);                            \
    type##_APPLY(&d.entities);                           \
    type##_APPLY(&d.adaptive);                           \
    type##_APPLY(&d.ring);                               \
    type##_APPLY(&d.sound);                              \
    open_c(type##_NAME, &d, type##_INITIAL, type##_MAX); \
    open_cpp(type##_NAME, GP_TUNED(type), type##_INITIAL, type##_MAX);

int main(void) {
    descs d;
#include "types.h"
    return 0;
}
END
expect 0 tune survival pathfinding roguelike bullet_hell --top 0 --quick --allocator system --out genres
for advice in "Strategy: ring" "Strategy: adaptive" "Strategy: scoped" "_VOICE_APPLY"; do
    contains genres/pool_tuning.h "$advice"
done
sed -nE 's/^#define (POOL_[A-Z_]*TYPES)\(X\).*/\1(OPEN)/p' genres/pool_tuning.h >types.h
equal "$(wc -l <types.h)" 4
for build in "${CC:-cc} -x c -std=c11" "${CC:-cc} -x c -std=c11 -DTUNING_FIRST" \
    "${CXX:-c++} -x c++ -std=c++17" "${CXX:-c++} -x c++ -std=c++17 -DTUNING_FIRST"; do
    # shellcheck disable=SC2086 # the compiler brings its flags
    $build -Wall -Wextra -Wpedantic -Werror -Igenres -I"$root/pools/include" \
        ${POOLBENCH_SANITIZE:+-fsanitize=$POOLBENCH_SANITIZE} every.c -x none \
        "$(dirname "$poolbench")/libgamepool.a" -pthread -lm -o every || fail "$build"
    ./every >stdout || fail "a tuned pool failed with $build"
done
