/* A small engine that allocates from heaps of its own, and reports them to `poolbench record`: an
 * arena that is emptied each frame, a zone that is emptied each level, and a gamepool pool. */
#include <gamepool/stack.h>
#include <poolbench_frame.h>
#include <poolbench_heap.h>
#include <poolbench_pool.h>

#include <stdlib.h>

enum {
    LEVELS = 2,
    FRAMES_A_LEVEL = 300,
    LOADING_FRAMES = 10,
    MONSTERS = 200,
    BULLETS_A_FRAME = 5,
    BULLETS_LIVE = 150,
    ARENA_BYTES = 1 << 20,
    ZONE_BYTES = 8 << 20
};

#define APART __attribute__((noinline))

typedef struct bullet {
    float position[3], velocity[3];
} bullet;

typedef struct region {
    char *start;
    size_t used;
} region;

static region arena, zone;
static gp_stack bullets;
static bullet *flying[BULLETS_LIVE];
static size_t bullets_fired;

static APART void *arena_alloc(size_t size, const char *type) {
    void *object = arena.start + arena.used;
    arena.used += size;
    poolbench_alloc("frame", object, size, type);
    return object;
}

static void arena_reset(void) {
    poolbench_free_all("frame");
    arena.used = 0;
}

static APART void *zone_alloc(size_t size, const char *type) {
    void *object = zone.start + zone.used;
    zone.used += size;
    poolbench_alloc("zone", object, size, type);
    return object;
}

static APART void zone_free(void *object) {
    poolbench_free("zone", object);
}

static void zone_rewind(size_t mark) {
    poolbench_free_range("zone", zone.start + mark, zone.start + zone.used);
    zone.used = mark;
}

static APART void load_level(void) {
    poolbench_loading(1);
    for (int frame = 0; frame < LOADING_FRAMES; frame++) {
        for (int i = 0; i < MONSTERS / LOADING_FRAMES; i++) {
            *(int *)zone_alloc(256, "Monster") = i;
        }
        poolbench_frame();
    }
    poolbench_loading(0);
}

static APART void find_path(void) {
    int *path = zone_alloc(1024, NULL);
    path[0] = 1;
    zone_free(path);
}

static APART void fire(void) {
    bullet **place = &flying[bullets_fired++ % BULLETS_LIVE];
    if (*place != NULL) {
        gp_stack_return(&bullets, *place);
    }
    *place = gp_stack_get(&bullets);
}

static APART void draw(void) {
    for (int i = 0; i < 40; i++) {
        *(int *)arena_alloc(64, "DrawCall") = i;
    }
}

static APART void draw_score(void) {
    *(char *)arena_alloc(32, "Label") = '\0';
}

static void play_frame(void) {
    find_path();
    for (int i = 0; i < BULLETS_A_FRAME; i++) {
        fire();
    }
    draw();
    draw_score();
    arena_reset();
    poolbench_frame();
}

int main(void) {
    if (gp_stack_init(&bullets,
                      &(gp_pool_desc){GP_OBJECT_TYPE(bullet), .capacity = BULLETS_LIVE}) != GP_OK) {
        return 1;
    }
    poolbench_report_pool(gp_stack_ref(&bullets), "Bullet");
    arena.start = malloc(ARENA_BYTES);
    zone.start = malloc(ZONE_BYTES);
    for (int level = 0; level < LEVELS; level++) {
        load_level();
        for (int frame = 0; frame < FRAMES_A_LEVEL; frame++) {
            play_frame();
        }
        zone_rewind(0);
    }
    gp_stack_destroy(&bullets);
    free(zone.start);
    free(arena.start);
    return 0;
}
