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
lacks odd/pool_tuning.h "desc)->max_live"

# No type is worth warming.
printf 'frame,op,type,id\n0,spawn,a,1\n' >one.csv
expect 0 tune one.csv --allocator system --out one
play one 1

# A genre, with caps.
expect 0 tune survival --seconds 10 --top 0 --allocator system --out survival
mapfile -t peaks < <(column survival/tuning.csv peak_live)
play survival "${peaks[@]}"
contains survival/pool_tuning.h "#define POOL_DECAL_MAX_LIVE 128"

# Today's gamepool still takes a header of the first version.
mkdir frozen
cp "$root/bench/tests/data/formats/pool_tuning-v1.h.txt" frozen/pool_tuning.h
play frozen 100 1
