/* Building goes by types, since a site also ends when its method is inlined. Play goes by sites,
 * since loading makes strings and arrays too. */
#include "recording/built_types.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <sys/param.h>

enum {
    LEAST_OBJECTS = 100 /* of a type */
};

sc_built_types sc_built_types_create(uint32_t frame_count, size_t type_count, size_t site_count) {
    return (sc_built_types){.frame_count = frame_count,
                            .types = sc_alloc(type_count, sizeof(sc_activity)),
                            .sites = sc_alloc(site_count, sizeof(sc_activity)),
                            .type_count = type_count,
                            .site_count = site_count};
}

void sc_built_types_free(sc_built_types *built) {
    free(built->types);
    free(built->sites);
}

static void add_object(sc_activity *activity, uint32_t frame, bool is_late) {
    if (activity->objects == 0) {
        activity->first_frame = frame;
    }
    activity->last_frame = frame;
    activity->objects++;
    activity->late_objects += is_late;
}

void sc_built_types_add(sc_built_types *built, uint32_t frame, uint32_t type, uint32_t site) {
    /* The last frame holds the shutdown. */
    if (frame == 0 || frame + 1 == built->frame_count) {
        return;
    }
    const bool is_late = frame >= built->frame_count / 2;
    add_object(&built->types[type], frame, is_late);
    add_object(&built->sites[site], frame, is_late);
}

/* The late objects of the sites that have started before that frame. */
static uint64_t late_objects_from(const sc_built_types *built, uint32_t frame) {
    uint64_t objects = 0;
    for (size_t i = 0; i < built->site_count; i++) {
        objects += built->sites[i].first_frame < frame ? built->sites[i].late_objects : 0;
    }
    return objects;
}

/* Where play makes next to nothing, an early fight looks like loading, so less is taken for it. */
static bool precedes_play(const sc_built_types *built, uint32_t frame, uint64_t late_objects) {
    const uint32_t half = built->frame_count / 2;
    if (late_objects < half) {
        return frame < half / 2;
    }
    return frame < half && 2 * late_objects_from(built, frame) < late_objects;
}

uint32_t sc_built_types_end(const sc_built_types *built) {
    const uint64_t late_objects = late_objects_from(built, built->frame_count);
    uint64_t objects = 0;
    uint32_t last_frame = 0;
    for (size_t i = 0; i < built->type_count; i++) {
        const sc_activity *type = &built->types[i];
        if (type->objects >= LEAST_OBJECTS &&
            precedes_play(built, type->last_frame, late_objects)) {
            objects += type->objects;
            last_frame = MAX(last_frame, type->last_frame);
        }
    }
    const double play_rate = 2 * (double)late_objects / built->frame_count;
    return objects > 0 && (double)objects >= play_rate * last_frame ? last_frame + 1 : 0;
}
