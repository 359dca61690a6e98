#include "soak/levels.h"

#include <scenarios/builder.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES_A_SECOND = 60,
    LEVEL_FRAMES = 120 * FRAMES_A_SECOND,
    LEVELS = 5,
    SIZES_A_LEVEL = 3,
    OBJECTS = 1500,
    SURVIVORS = 99,        /* the first of the objects */
    SURVIVOR_FRAMES = 100, /* between the replacement of one and of the next */
    REPLACED_A_FRAME = 4
};

static const uint32_t sizes[LEVELS * SIZES_A_LEVEL] = {
    48, 1000, 60000, 96, 3000, 40000, 208, 12000, 70000, 400, 6000, 28000, 720, 20000, 50000};

typedef struct level_object {
    uint32_t type;
    uint32_t id;
} level_object;

static level_object spawn(sc_builder *builder, uint32_t frame, uint32_t index) {
    const uint32_t type = frame / LEVEL_FRAMES % LEVELS * SIZES_A_LEVEL + index % SIZES_A_LEVEL;
    return (level_object){type, sc_builder_spawn(builder, type, 0)};
}

static void replace(sc_builder *builder, uint32_t frame, level_object *objects, uint32_t first,
                    uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        sc_builder_despawn(builder, objects[i].type, objects[i].id, 0);
    }
    for (uint32_t i = first; i < end; i++) {
        objects[i] = spawn(builder, frame, i);
    }
}

bool pb_levels_simulate(uint32_t frames, sc_trace *trace, sc_error *error) {
    sc_builder *builder = sc_builder_create("changing levels", 1.0 / FRAMES_A_SECOND);
    for (uint32_t type = 0; type < LEVELS * SIZES_A_LEVEL; type++) {
        char name[32];
        snprintf(name, sizeof name, "%u bytes", sizes[type]);
        sc_builder_add_type(builder, &(sc_type){.name = name, .size = sizes[type]});
    }
    level_object objects[OBJECTS];
    for (uint32_t i = 0; i < OBJECTS; i++) {
        objects[i] = spawn(builder, 0, i);
    }
    unsigned random = 1;
    for (uint32_t frame = 1; frame < frames; frame++) {
        sc_builder_advance(builder, 1);
        if (frame % LEVEL_FRAMES == 0) {
            replace(builder, frame, objects, SURVIVORS, OBJECTS);
        }
        if (frame % SURVIVOR_FRAMES == 0) {
            const uint32_t survivor = frame / SURVIVOR_FRAMES % SURVIVORS;
            replace(builder, frame, objects, survivor, survivor + 1);
        }
        for (uint32_t i = 0; i < REPLACED_A_FRAME; i++) {
            /* Of the level's smallest size, as most of a game's short-lived objects are. */
            const uint32_t choices = (OBJECTS - SURVIVORS) / SIZES_A_LEVEL;
            const uint32_t index = SURVIVORS + (uint32_t)rand_r(&random) % choices * SIZES_A_LEVEL;
            replace(builder, frame, objects, index, index + 1);
        }
    }
    return sc_builder_finish(builder, trace, error);
}
