#include "sample_traces.h"

#include <scenarios/builder.h>
#include <scenarios/genre.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    TYPES = 14,
    MOST_LIVE = 200
};

static void require(bool done, const sc_error *error) {
    if (!done) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
}

sc_trace random_trace(uint32_t seed) {
    static const uint32_t sizes[TYPES] = {1, 7, 8, 12, 24, 31, 32, 33, 40, 47, 48, 65, 256, 5000};
    uint32_t live[TYPES][MOST_LIVE];
    uint32_t counts[TYPES] = {0};
    sc_builder *builder = sc_builder_create("random", 1.0 / 60);
    for (uint32_t type = 0; type < TYPES; type++) {
        char name[16];
        snprintf(name, sizeof name, "b%u", sizes[type]);
        sc_builder_add_type(builder,
                            &(sc_type){.name = name, .size = sizes[type], .prewarm = type % 3 * 5});
    }
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
    for (uint32_t i = 0; i < 12000; i++) {
        uint32_t type = (uint32_t)rand_r(&seed) % TYPES;
        if (counts[type] == 0 || (counts[type] < MOST_LIVE && rand_r(&seed) % 100 < 54)) {
            live[type][counts[type]++] = sc_builder_spawn(builder, type, 0);
        } else {
            uint32_t *slot = &live[type][(uint32_t)rand_r(&seed) % counts[type]];
            sc_builder_despawn(builder, type, *slot, 0);
            *slot = live[type][--counts[type]];
        }
        if (rand_r(&seed) % 100 == 0) {
            sc_builder_advance(builder, 1 + (uint32_t)rand_r(&seed) % 2);
        }
    }
    sc_trace trace;
    sc_error error;
    require(sc_builder_finish(builder, &trace, &error), &error);
    return trace;
}

sc_trace genre_trace(const char *name, double scale, double seconds) {
    sc_trace trace;
    sc_error error;
    require(sc_genre_find(name)->simulate(&(sc_simulation){scale, seconds, 1}, &trace, &error),
            &error);
    return trace;
}
