/* A tower defence that warms each wave during its countdown.
 *
 * The pools start empty, and no wave ever waits for memory: the countdown makes exactly what the
 * wave will be short of, a little each frame. */
#include "check.h"

#include <gamepool/gamepool.h>

#include <string.h>

enum {
    KINDS = 2,
    GROUPS = 3,
    COUNTDOWN_FRAMES = 180
};

#define FRAME_S (1.0 / 60)

typedef struct creep {
    int health;
} creep;

static const char *const kind_names[KINDS] = {"runner", "brute"};

/* A wave lists its groups in marching order, so a kind may come twice. */
static const gp_warm_hint waves[][GROUPS] = {
    {{"runner", 20}, {"brute", 4}, {"runner", 20}},
    {{"runner", 50}, {"brute", 10}, {"runner", 40}},
    {{"brute", 4}, {"runner", 30}, {"brute", 4}},
};

/* Gives the shortfall that the countdown began with. */
static size_t count_down(gp_warmer *warmer, const gp_warm_hint *wave) {
    CHECK(gp_wave_begin(warmer, wave, GROUPS) == GP_OK);
    const size_t shortfall = gp_warmer_remaining(warmer);
    for (int frames_left = COUNTDOWN_FRAMES; frames_left > 0; frames_left--) {
        const size_t before = gp_warmer_remaining(warmer);
        CHECK(gp_wave_step(warmer, frames_left * FRAME_S, FRAME_S) == GP_OK);
        CHECK(before - gp_warmer_remaining(warmer) <= 1); /* no frame has a spike */
    }
    CHECK(gp_warmer_done(warmer));
    return shortfall;
}

static void spawn(gp_array *creeps, const gp_warm_hint *wave) {
    for (size_t group = 0; group < GROUPS; group++) {
        gp_array *kind = &creeps[strcmp(wave[group].name, kind_names[0]) == 0 ? 0 : 1];
        creep *members = gp_array_get_many(kind, wave[group].count);
        CHECK(members != NULL);
        for (size_t index = 0; index < wave[group].count; index++) {
            members[index].health = index == 0 ? 150 : 100; /* each group has a leader */
        }
    }
}

static bool survives_towers(void *object, void *user) {
    (void)user;
    creep *target = object;
    target->health -= 100;
    return target->health > 0;
}

int main(void) {
    gp_warmer *warmer = NULL;
    gp_array creeps[KINDS];
    CHECK(gp_warmer_create(&warmer, NULL) == GP_OK);
    for (size_t kind = 0; kind < KINDS; kind++) {
        CHECK(gp_array_init(&creeps[kind], &(gp_array_desc){.object_size = sizeof(creep)}) ==
              GP_OK);
        CHECK(gp_warmer_register(warmer, kind_names[kind], gp_array_ref(&creeps[kind])) == GP_OK);
    }

    /* The second wave of 100 finds 41 idle, since three leaders are still on the field. */
    const size_t expected[] = {44, 59, 0};
    for (size_t wave = 0; wave < sizeof waves / sizeof waves[0]; wave++) {
        const size_t shortfall = count_down(warmer, waves[wave]);
        printf("wave %d: warmed %d\n", (int)wave + 1, (int)shortfall);
        CHECK(shortfall == expected[wave]);
        spawn(creeps, waves[wave]);
        for (size_t kind = 0; kind < KINDS; kind++) {
            gp_array_sweep(&creeps[kind], survives_towers, NULL);
        }
    }

    gp_warmer_destroy(warmer);
    for (size_t kind = 0; kind < KINDS; kind++) {
        CHECK(gp_array_stats(&creeps[kind]).misses == 0);
        gp_array_return_all(&creeps[kind]);
        gp_array_destroy(&creeps[kind]);
    }
    return 0;
}
