/* Radial and directional particle bursts with gravity and drag, in columns.
 *
 * Each field is an array of its own, so the update is a few vector loops, and the dead leave in one
 * pass over a mask. */
#include "check.h"

#include <gamepool/gamepool.h>

#include <math.h>

#define TURN 6.2831853F
#define FRAME_S (1.0F / 64)
#define GRAVITY (-10.0F)
#define DRAG_PER_S 2.0F

enum {
    X,
    Y,
    SPEED_X,
    SPEED_Y,
    LIFE_S,
    EXPIRED,
    FIELD_COUNT
};

typedef struct burst {
    size_t count;
    float direction; /* radians */
    float spread;    /* a whole turn makes the burst radial */
    float speed;
    float life_s;
} burst;

static void emit(gp_columns *sparks, burst shape) {
    const size_t first = gp_columns_get_many(sparks, shape.count);
    CHECK(first != GP_NO_ROW);
    float *fields[EXPIRED]; /* fetched after the get, which may have moved them */
    for (size_t field = 0; field < EXPIRED; field++) {
        fields[field] = gp_columns_at(sparks, field, first);
    }
    for (size_t index = 0; index < shape.count; index++) {
        const float across = ((float)index + 0.5F) / (float)shape.count - 0.5F;
        const float angle = shape.direction + across * shape.spread;
        fields[X][index] = fields[Y][index] = 0;
        fields[SPEED_X][index] = shape.speed * cosf(angle);
        fields[SPEED_Y][index] = shape.speed * sinf(angle);
        fields[LIFE_S][index] = shape.life_s;
    }
}

static void play(gp_columns *sparks, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        const gp_particles view = {
            .position = {gp_columns_field(sparks, X), gp_columns_field(sparks, Y)},
            .velocity = {gp_columns_field(sparks, SPEED_X), gp_columns_field(sparks, SPEED_Y)},
            .life_s = gp_columns_field(sparks, LIFE_S),
            .expired = gp_columns_field(sparks, EXPIRED),
            .count = gp_columns_count(sparks),
            .acceleration = {0, GRAVITY},
            .drag_per_s = DRAG_PER_S};
        gp_particles_update(&view, FRAME_S);
        CHECK(gp_columns_return_masked(sparks, view.expired, view.count) == GP_OK);
    }
}

static float mean(const gp_columns *sparks, size_t field) {
    const float *values = gp_columns_field(sparks, field);
    float sum = 0;
    for (size_t row = 0; row < gp_columns_count(sparks); row++) {
        sum += values[row];
    }
    return sum / (float)gp_columns_count(sparks);
}

int main(void) {
    const gp_field real = {.size = sizeof(float)};
    const gp_field fields[FIELD_COUNT] = {real, real, real, real, real, {.size = 1}};
    const gp_columns_desc desc = {.fields = fields, .field_count = FIELD_COUNT, .capacity = 1024};
    gp_columns sparks;
    CHECK(gp_columns_init(&sparks, &desc) == GP_OK);

    /* An explosion stays centred, and sinks. */
    emit(&sparks, (burst){.count = 600, .spread = TURN, .speed = 8, .life_s = 1});
    play(&sparks, 32);
    CHECK(fabsf(mean(&sparks, X)) < 0.01F && mean(&sparks, Y) < -0.5F);

    /* A narrow jet to the right outlives it. */
    emit(&sparks, (burst){.count = 200, .spread = TURN / 16, .speed = 8, .life_s = 4});
    play(&sparks, 32);
    CHECK(gp_columns_count(&sparks) == 200);

    /* Drag stops it near speed / drag, and caps its fall at gravity / drag. */
    play(&sparks, 192);
    CHECK(fabsf(mean(&sparks, X) - 8 / DRAG_PER_S) < 0.2F);
    CHECK(fabsf(mean(&sparks, SPEED_Y) - GRAVITY / DRAG_PER_S) < 0.05F);
    printf("the jet reached x = %.2f, on the %s path\n", (double)mean(&sparks, X),
           gp_floats_path());

    play(&sparks, 32);
    CHECK(gp_columns_stats(&sparks).misses == 0);
    CHECK(gp_columns_destroy(&sparks) == 0);
    return 0;
}
