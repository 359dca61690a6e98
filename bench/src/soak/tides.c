#include "soak/tides.h"

#include <gamepool/voice.h>
#include <scenarios/builder.h>

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES_A_SECOND = 60,
    PERIOD_FRAMES = 180 * FRAMES_A_SECOND,
    LOW_TIDE = 100,
    HIGH_TIDE = 3500,  /* takes the adaptive pool to its maximum capacity in every swell */
    SMALL_TIDE = 2000, /* leaves it below that, where only its own growth steps decide its peak */
    REPLACED_A_FRAME = 8
};

static const char *const names[PB_TIDE_COUNT] = {"random", "random, smaller swells", "oldest first",
                                                 "bulk", "two threads"};

/* Half of each period is a swell, and half a lull. */
static uint32_t level(pb_tide_order order, uint32_t frame) {
    uint32_t quarter = PERIOD_FRAMES / 4;
    uint32_t phase = frame % PERIOD_FRAMES;
    uint32_t height = phase < quarter ? phase : phase < 2 * quarter ? 2 * quarter - phase : 0;
    uint32_t high_tide = order == PB_TIDE_SMALL ? SMALL_TIDE : HIGH_TIDE;
    return LOW_TIDE + (high_tide - LOW_TIDE) * height / quarter;
}

static uint32_t kept_of(uint32_t live, pb_tide_order order, uint32_t frame) {
    if (order == PB_TIDE_BULK) {
        return frame % FRAMES_A_SECOND == 0 ? 0 : live;
    }
    return live < level(order, frame) - REPLACED_A_FRAME ? live
                                                         : level(order, frame) - REPLACED_A_FRAME;
}

bool pb_tides_simulate(pb_tide_order order, uint32_t frames, sc_trace *trace, sc_error *error) {
    sc_builder *builder = sc_builder_create(names[order], 1.0 / FRAMES_A_SECOND);
    sc_builder_outline(builder)->parallel = order == PB_TIDE_TWO_THREADS;
    char name[] = "object";
    sc_builder_add_type(builder, &(sc_type){.name = name, .size = 64});
    uint32_t queue[HIGH_TIDE] = {0};
    uint32_t oldest = 0;
    uint32_t live = 0;
    unsigned random = 1;
    for (uint32_t frame = 0; frame < frames; frame++) {
        sc_builder_advance(builder, frame > 0);
        uint32_t kept = kept_of(live, order, frame);
        if (kept == 0 && live > 0) {
            sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_BULK_RETURN, .count = live});
        }
        for (; live > kept; live--, oldest = (oldest + 1) % HIGH_TIDE) {
            uint32_t age = order <= PB_TIDE_SMALL ? (uint32_t)rand_r(&random) % live : 0;
            uint32_t *slot = &queue[(oldest + age) % HIGH_TIDE];
            sc_builder_despawn(builder, 0, *slot, order == PB_TIDE_TWO_THREADS);
            *slot = queue[oldest];
        }
        for (; live < level(order, frame); live++) {
            queue[(oldest + live) % HIGH_TIDE] = sc_builder_spawn(builder, 0, 0);
        }
    }
    return sc_builder_finish(builder, trace, error);
}

double pb_tides_play_voices(uint32_t frames) {
    gp_voice_pool *pool;
    gp_sound *sounds[16];
    gp_status status = gp_voice_pool_create(&pool, NULL);
    for (size_t i = 0; status == GP_OK && i < 16; i++) {
        gp_sound_desc desc = {.duration_s = 0.2F * (float)(i + 1)};
        status = gp_voice_pool_add_sound(pool, &desc, &sounds[i]);
    }
    double peak_bytes = 0;
    for (uint32_t frame = 0; status == GP_OK && frame < frames; frame++) {
        /* One sound a second, so that each reaches its limit in the first swell. */
        gp_sound *sound = sounds[frame / FRAMES_A_SECOND % 16];
        for (uint32_t plays = level(PB_TIDE_RANDOM, frame) / (2 * LOW_TIDE);
             status == GP_OK && plays > 0; plays--) {
            status = gp_sound_play(sound, NULL);
        }
        status = status == GP_OK ? gp_voice_pool_update(pool, 1.0F / FRAMES_A_SECOND) : status;
        peak_bytes = fmax(peak_bytes, (double)gp_voice_pool_stats(pool).voices.reserved_bytes);
    }
    gp_voice_pool_destroy(pool);
    return status == GP_OK ? peak_bytes : NAN;
}
