/* A rocket's trail and a wall's bullet holes, on rings.
 *
 * Both go in age order and have a fixed budget. A full ring overwrites its oldest, so nothing is
 * ever refused, searched for or allocated. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    TRAIL_POINTS = 16,
    TRAIL_FRAMES = 30,
    DECALS = 128
};

typedef struct trail_point {
    float x;
    int born_frame;
} trail_point;

typedef struct decal {
    int shot; /* stands for the renderer's id of the mark */
} decal;

static void extend_trail(gp_ring *trail, float x, int frame) {
    trail_point *point = gp_ring_get(trail);
    CHECK(point != NULL);
    *point = (trail_point){x, frame};
}

static void fade_trail(gp_ring *trail, int frame) {
    const trail_point *oldest = gp_ring_at(trail, 0);
    while (oldest != NULL && frame - oldest->born_frame >= TRAIL_FRAMES) {
        CHECK(gp_ring_return_oldest(trail) == GP_OK);
        oldest = gp_ring_at(trail, 0);
    }
}

/* Walks the points from tail to head, as a renderer would, and gives the trail's length. */
static float draw_trail(const gp_ring *trail) {
    gp_span spans[2];
    gp_ring_spans(trail, spans);
    const trail_point *previous = NULL;
    float length = 0;
    for (size_t span = 0; span < 2; span++) {
        const trail_point *points = spans[span].data;
        for (size_t index = 0; index < spans[span].count; index++) {
            CHECK(previous == NULL || previous->born_frame < points[index].born_frame);
            length += previous == NULL ? 0 : points[index].x - previous->x;
            previous = &points[index];
        }
    }
    return length;
}

static void fly_rocket(void) {
    gp_ring trail;
    const gp_ring_desc desc = {.object_size = sizeof(trail_point),
                               .capacity = TRAIL_POINTS,
                               .when_full = GP_RING_OVERWRITE_OLDEST};
    CHECK(gp_ring_init(&trail, &desc) == GP_OK);
    int frame = 0;
    for (; frame < 100; frame++) {
        extend_trail(&trail, 2 * (float)frame, frame);
        fade_trail(&trail, frame);
    }
    CHECK(draw_trail(&trail) == 2 * (TRAIL_POINTS - 1));

    /* The rocket has hit, and its trail fades from the tail. */
    for (; frame < 100 + TRAIL_FRAMES; frame++) {
        fade_trail(&trail, frame);
    }
    CHECK(gp_ring_destroy(&trail) == 0);
}

static void erase_decal(void *object, void *user) {
    int *erased = user;
    CHECK(((const decal *)object)->shot == *erased); /* always the very oldest */
    ++*erased;
}

static void shoot_wall(void) {
    int erased = 0;
    gp_ring decals;
    const gp_ring_desc desc = {.object_size = sizeof(decal),
                               .capacity = DECALS,
                               .when_full = GP_RING_OVERWRITE_OLDEST,
                               .on_overwrite = erase_decal,
                               .user = &erased};
    CHECK(gp_ring_init(&decals, &desc) == GP_OK);
    for (int shot = 0; shot < 1000; shot++) {
        decal *hole = gp_ring_get(&decals);
        CHECK(hole != NULL);
        hole->shot = shot;
    }
    CHECK(gp_ring_count(&decals) == DECALS && erased == 1000 - DECALS);
    printf("1000 shots left %d holes\n", 1000 - erased);
    CHECK(gp_ring_return_all(&decals) == GP_OK);
    gp_ring_destroy(&decals);
}

int main(void) {
    fly_rocket();
    shoot_wall();
    return 0;
}
