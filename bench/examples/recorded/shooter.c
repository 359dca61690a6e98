/* A headless shooter written with malloc: turrets fire at drones, and hits throw sparks.
 * It prints its mean frame time and a checksum of the play.
 *
 * Record it, tune the recording, and build it again with -DPOOLED and the generated header:
 * scripts/record-example.sh does that, and compares tune's bound on the saving with the real one.
 */
#define _POSIX_C_SOURCE 200809L

#include <poolbench_frame.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef POOLED
#include <gamepool/gamepool.h>

#include "pool_tuning.h"

static gp_stack bullet_pool;
static gp_stack spark_pool;
#define GET(pool, type) gp_stack_get(&(pool))
#define RETURN(pool, object) gp_stack_return(&(pool), object)
#else
#define GET(pool, type) malloc(sizeof(type))
#define RETURN(pool, object) free(object)
#endif

enum {
    FRAMES = 3000,
    SHOTS_PER_FRAME = 60,
    SPARKS_PER_HIT = 12,
    MAX_OBJECTS = 1 << 16,
    FIELD = 256, /* the field is this wide and high */
    CELL = 8
};

typedef struct body {
    float x, y, dx, dy;
} body;

typedef struct bullet {
    body body;
    uint32_t damage;
    float trail[14];
} bullet;

typedef struct spark {
    body body;
    uint32_t frames_left;
    float colour[4];
} spark;

typedef struct world {
    bullet *bullets[MAX_OBJECTS];
    spark *sparks[MAX_OBJECTS];
    size_t bullet_count, spark_count;
    uint8_t drones[FIELD / CELL][FIELD / CELL];
    uint64_t random;
    uint64_t score;
} world;

static uint32_t roll(world *w, uint32_t sides) {
    w->random = w->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((w->random >> 32) * sides >> 32);
}

static body launch(world *w, float x, float y) {
    float dx = (float)roll(w, 200) / 10 - 9.95F;
    return (body){x, y, dx, (float)roll(w, 200) / 10 - 9.95F};
}

static void *checked(void *object, size_t count) {
    if (object == NULL || count == MAX_OBJECTS) {
        fputs("too many objects\n", stderr);
        exit(1);
    }
    return object;
}

static void fire_bullet(world *w) {
    bullet *shot = checked(GET(bullet_pool, bullet), w->bullet_count);
    *shot = (bullet){.body = launch(w, FIELD / 2.0F, FIELD / 2.0F)};
    shot->damage = 1 + roll(w, 9);
    w->bullets[w->bullet_count++] = shot;
}

static void throw_spark(world *w, float x, float y) {
    spark *ember = checked(GET(spark_pool, spark), w->spark_count);
    *ember = (spark){.body = launch(w, x, y), .colour = {1, 0.6F, 0, 1}};
    ember->frames_left = 2 + roll(w, 8);
    w->sparks[w->spark_count++] = ember;
}

static void move(body *b) {
    b->x += b->dx;
    b->y += b->dy;
}

static void update_bullets(world *w) {
    for (size_t i = 0; i < w->bullet_count;) {
        bullet *shot = w->bullets[i];
        move(&shot->body);
        body at = shot->body;
        int inside = at.x >= 0 && at.x < FIELD && at.y >= 0 && at.y < FIELD;
        int hit = inside && w->drones[(int)at.y / CELL][(int)at.x / CELL];
        if (hit) {
            w->score += shot->damage;
            for (int n = 0; n < SPARKS_PER_HIT; n++) {
                throw_spark(w, at.x, at.y);
            }
        }
        if (hit || !inside) {
            RETURN(bullet_pool, shot);
            w->bullets[i] = w->bullets[--w->bullet_count];
        } else {
            i++;
        }
    }
}

static void update_sparks(world *w) {
    for (size_t i = 0; i < w->spark_count;) {
        spark *ember = w->sparks[i];
        move(&ember->body);
        if (--ember->frames_left == 0) {
            w->score += ember->body.x > 0;
            RETURN(spark_pool, ember);
            w->sparks[i] = w->sparks[--w->spark_count];
        } else {
            i++;
        }
    }
}

static void load(world *w) {
    for (int drone = 0; drone < 80; drone++) {
        uint32_t row = roll(w, FIELD / CELL);
        w->drones[row][roll(w, FIELD / CELL)] = 1;
    }
#ifdef POOLED
    gp_pool_desc bullets = {.object_size = sizeof(bullet)};
    gp_pool_desc sparks = {.object_size = sizeof(spark)};
    POOL_FIRE_BULLET_APPLY(&bullets);
    POOL_THROW_SPARK_APPLY(&sparks);
    if (gp_stack_init(&bullet_pool, &bullets) != GP_OK ||
        gp_stack_init(&spark_pool, &sparks) != GP_OK) {
        exit(1);
    }
#endif
}

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(void) {
    static world w;
    load(&w);
    poolbench_frame();
    double start_us = now_us();
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int shot = 0; shot < SHOTS_PER_FRAME; shot++) {
            fire_bullet(&w);
        }
        update_bullets(&w);
        update_sparks(&w);
        poolbench_frame();
    }
    printf("frame_us %.3f\nscore %llu\n", (now_us() - start_us) / FRAMES,
           (unsigned long long)w.score);
#ifdef POOLED
    printf("misses %llu\n", (unsigned long long)(gp_stack_stats(&bullet_pool).misses +
                                                 gp_stack_stats(&spark_pool).misses));
#endif
    return 0;
}
