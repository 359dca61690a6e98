#include "support.h"

#include <gamepool/voice.h>

#include <float.h>
#include <math.h>

enum {
    MAX_CHANNELS = 64
};

typedef struct channel {
    bool exists, playing, finished;
    void *clip;
    gp_voice heard;
} channel;

/* A mixer that fails the test when a channel is misused. */
typedef struct desk {
    gp_voice_pool *pool;
    channel channels[MAX_CHANNELS];
    size_t channel_count;
    bool out_of_channels;
    size_t starts, adjusts, ends[3];
} desk;

static bool create_channel(void *clip, void **made, void *user) {
    desk *d = user;
    assert_true(d->channel_count < MAX_CHANNELS);
    if (!d->out_of_channels) {
        d->channels[d->channel_count] = (channel){.exists = true, .clip = clip};
        *made = &d->channels[d->channel_count++];
    }
    return !d->out_of_channels;
}

static void destroy_channel(void *made, void *user) {
    channel *c = made;
    assert_true(c->exists && !c->playing);
    assert_int_equal(gp_voice_pool_stop_all(((desk *)user)->pool), GP_ERROR_BUSY);
    c->exists = false;
}

static void start(const gp_voice *voice, void *user) {
    desk *d = user;
    channel *c = voice->channel;
    assert_true(c->exists && !c->playing && c->clip == voice->clip);
    assert_ptr_equal(gp_voice_pool_resolve(d->pool, voice->handle), voice);
    assert_int_equal(gp_voice_pool_stop(d->pool, voice->handle), GP_ERROR_BUSY);
    *c = (channel){.exists = true, .playing = true, .clip = c->clip, .heard = *voice};
    d->starts++;
}

static void halt(const gp_voice *voice, gp_voice_end reason, void *user) {
    desk *d = user;
    channel *c = voice->channel;
    assert_true(c->playing);
    assert_null(gp_voice_pool_resolve(d->pool, voice->handle));
    assert_int_equal(gp_voice_pool_update(d->pool, 0), GP_ERROR_BUSY);
    c->playing = false;
    d->ends[reason]++;
}

static void adjust(const gp_voice *voice, void *user) {
    ((channel *)voice->channel)->heard = *voice;
    ((desk *)user)->adjusts++;
}

static bool is_finished(const gp_voice *voice, void *user) {
    (void)user;
    return ((channel *)voice->channel)->finished;
}

static gp_status open_desk(desk *d, gp_voice_pool_desc desc) {
    *d = (desk){0};
    desc.mixer = (gp_mixer){create_channel, destroy_channel, start, halt, adjust, is_finished, d};
    return gp_voice_pool_create(&d->pool, &desc);
}

static void close_desk(desk *d) {
    gp_voice_pool_destroy(d->pool);
    assert_int_equal(d->starts, d->ends[0] + d->ends[1] + d->ends[2]);
    for (size_t index = 0; index < d->channel_count; index++) {
        assert_false(d->channels[index].exists);
    }
}

static gp_sound *add_sound(desk *d, gp_sound_desc desc) {
    gp_sound *sound = NULL;
    assert_int_equal(gp_voice_pool_add_sound(d->pool, &desc, &sound), GP_OK);
    return sound;
}

static gp_handle play(gp_sound *sound) {
    gp_handle handle;
    assert_int_equal(gp_sound_play(sound, &handle), GP_OK);
    return handle;
}

static bool is_playing(const desk *d, gp_handle handle) {
    return gp_voice_pool_resolve(d->pool, handle) != NULL;
}

static channel *channel_of(const desk *d, gp_handle handle) {
    return gp_voice_pool_resolve(d->pool, handle)->channel;
}

static void by_default_four_are_ready_and_a_ninth_steals_the_oldest(void **state) {
    (void)state;
    desk d;
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){0}), GP_OK);
    gp_sound *shot = add_sound(&d, (gp_sound_desc){.clip = &d});
    assert_int_equal(d.channel_count, 4);
    gp_handle handles[9];
    for (size_t index = 0; index < 9; index++) {
        handles[index] = play(shot);
    }
    assert_false(is_playing(&d, handles[0]));
    assert_int_equal(gp_voice_pool_stop(d.pool, handles[0]), GP_ERROR_STALE);
    assert_int_equal(gp_voice_pool_move(d.pool, handles[0], (gp_position){0}), GP_ERROR_STALE);
    assert_true(is_playing(&d, handles[1]) && is_playing(&d, handles[8]));
    const gp_voice *heard = &channel_of(&d, handles[8])->heard;
    assert_true(heard->gain == 1 && heard->pitch == 1 && heard->pan == 0);
    gp_voice_stats stats = gp_voice_pool_stats(d.pool);
    assert_true(stats.voices.live == 8 && stats.voices.misses == 4 && stats.stolen == 1);
    assert_int_equal(d.channel_count, 8);
    close_desk(&d);
}

enum {
    SOUNDS = 3,
    GLOBAL_LIMIT = 6
};

static const size_t sound_limits[SOUNDS] = {2, 4, 5};

/* The playing voices, oldest first. */
typedef struct model {
    gp_handle handles[GLOBAL_LIMIT];
    size_t sounds[GLOBAL_LIMIT];
    size_t count, stolen, refused;
} model;

static void model_end(model *m, const desk *d, size_t index) {
    assert_false(is_playing(d, m->handles[index]));
    for (m->count--; index < m->count; index++) {
        m->handles[index] = m->handles[index + 1];
        m->sounds[index] = m->sounds[index + 1];
    }
}

/* Sound 0 refuses at its own limit, and the others steal. */
static void model_play(model *m, const desk *d, gp_sound *sound, size_t kind, bool pool_refuses) {
    size_t playing = 0;
    size_t oldest_own = 0;
    for (size_t index = m->count; index-- > 0;) {
        playing += m->sounds[index] == kind;
        oldest_own = m->sounds[index] == kind ? index : oldest_own;
    }
    bool sound_full = playing == sound_limits[kind];
    bool refused = sound_full ? kind == 0 : m->count == GLOBAL_LIMIT && pool_refuses;
    gp_handle handle = {1, 1};
    assert_int_equal(gp_sound_play(sound, &handle), refused ? GP_ERROR_LIMIT : GP_OK);
    if (refused) {
        assert_true(handle.index == 0 && handle.generation == 0);
        m->refused++;
        return;
    }
    if (sound_full || m->count == GLOBAL_LIMIT) {
        model_end(m, d, sound_full ? oldest_own : 0);
        m->stolen++;
    }
    m->handles[m->count] = handle;
    m->sounds[m->count++] = kind;
}

static void random_play_follows_a_model_of_both_limits(void **state) {
    (void)state;
    for (int refuses = 0; refuses < 2; refuses++) {
        desk d;
        gp_voice_pool_desc desc = {.max_voices = GLOBAL_LIMIT,
                                   .at_limit = (gp_voice_policy)refuses};
        assert_int_equal(open_desk(&d, desc), GP_OK);
        gp_sound *sounds[SOUNDS];
        for (size_t kind = 0; kind < SOUNDS; kind++) {
            sounds[kind] =
                add_sound(&d, (gp_sound_desc){.clip = &sounds[kind],
                                              .max_voices = sound_limits[kind],
                                              .at_limit = kind == 0 ? GP_VOICE_REFUSE
                                                                    : GP_VOICE_STEAL_OLDEST});
        }
        model m = {0};
        test_random random = {3};
        for (int step = 0; step < 20000; step++) {
            size_t dice = test_random_below(&random, 100);
            size_t kind = test_random_below(&random, SOUNDS);
            if (dice < 70 || m.count == 0) {
                model_play(&m, &d, sounds[kind], kind, refuses);
            } else if (dice < 97) {
                size_t index = test_random_below(&random, m.count);
                assert_int_equal(gp_voice_pool_stop(d.pool, m.handles[index]), GP_OK);
                model_end(&m, &d, index);
            } else {
                bool all = dice == 99;
                assert_int_equal(
                    all ? gp_voice_pool_stop_all(d.pool) : gp_sound_stop_all(sounds[kind]), GP_OK);
                for (size_t index = m.count; index-- > 0;) {
                    if (all || m.sounds[index] == kind) {
                        model_end(&m, &d, index);
                    }
                }
            }
            for (size_t index = 0; index < m.count; index++) {
                assert_true(is_playing(&d, m.handles[index]));
            }
            assert_int_equal(gp_voice_pool_stats(d.pool).voices.live, m.count);
        }
        gp_voice_stats stats = gp_voice_pool_stats(d.pool);
        assert_true(stats.stolen == m.stolen && d.ends[GP_VOICE_STOLEN] == m.stolen);
        assert_true(stats.voices.refusals == m.refused && stats.voices.peak_live == GLOBAL_LIMIT);
        assert_true(m.stolen > 100 && m.refused > 100);
        close_desk(&d);
    }
}

static void finished_voices_are_reclaimed_before_any_is_stolen(void **state) {
    (void)state;
    desk d;
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){0}), GP_OK);
    gp_sound *loop = add_sound(&d, (gp_sound_desc){.max_voices = 2});
    gp_handle first = play(loop);
    gp_handle second = play(loop);
    channel_of(&d, second)->finished = true;
    gp_handle third = play(loop);
    assert_true(is_playing(&d, first) && !is_playing(&d, second));
    channel_of(&d, first)->finished = true;
    assert_int_equal(gp_voice_pool_update(d.pool, 1000), GP_OK);
    assert_true(!is_playing(&d, first) && is_playing(&d, third));
    assert_true(d.ends[GP_VOICE_FINISHED] == 2 && d.ends[GP_VOICE_STOLEN] == 0);
    close_desk(&d);
}

static void pitch_varies_over_its_range_and_sets_the_length(void **state) {
    (void)state;
    float sums[3] = {0};
    for (uint64_t round = 0; round < 3; round++) {
        desk d;
        assert_int_equal(open_desk(&d, (gp_voice_pool_desc){.seed = round / 2}), GP_OK);
        gp_sound *step = add_sound(&d, (gp_sound_desc){.duration_s = 2, .pitch_variation = 0.25F});
        float low = 1;
        float high = 1;
        for (int count = 0; count < 1000; count++) {
            gp_handle handle = play(step);
            float pitch = channel_of(&d, handle)->heard.pitch;
            low = pitch < low ? pitch : low;
            high = pitch > high ? pitch : high;
            sums[round] += pitch;
            gp_voice_pool_update(d.pool, 1.99F / pitch);
            assert_true(is_playing(&d, handle));
            gp_voice_pool_update(d.pool, 0.02F);
            assert_false(is_playing(&d, handle));
        }
        assert_true(low >= 0.75F && low < 0.76F && high <= 1.25F && high > 1.24F);
        assert_true(sums[round] > 980 && sums[round] < 1020);
        close_desk(&d);
    }
    assert_true(sums[0] == sums[1] && sums[1] != sums[2]);
}

static void assert_heard(const desk *d, gp_handle handle, float gain, float pan) {
    const gp_voice *heard = &channel_of(d, handle)->heard;
    assert_true(heard->gain > gain - 1e-6F && heard->gain < gain + 1e-6F);
    assert_true(heard->pan > pan - 1e-6F && heard->pan < pan + 1e-6F);
}

static void a_position_gives_falloff_pan_and_a_cull(void **state) {
    (void)state;
    desk d;
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){0}), GP_OK);
    gp_sound *blast = add_sound(
        &d,
        (gp_sound_desc){.max_voices = 1, .volume = 0.5F, .min_distance = 10, .max_distance = 110});
    static const struct {
        gp_position at;
        float gain, pan;
    } cases[] = {{{0, 0, 0}, 0.5F, 0},    {{5, 0, 0}, 0.5F, 0.5F},    {{-60, 0, 0}, 0.25F, -1},
                 {{0, 0, 85}, 0.125F, 0}, {{36, 48, 0}, 0.25F, 0.6F}, {{1e-30F, 0, 0}, 0.5F, 0}};
    gp_handle handle = {0};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_int_equal(gp_sound_play_at(blast, cases[index].at, &handle), GP_OK);
        assert_heard(&d, handle, cases[index].gain, cases[index].pan);
    }
    gp_handle far = {1, 1};
    assert_int_equal(gp_sound_play_at(blast, (gp_position){0, 110, 0}, &far), GP_OK);
    assert_int_equal(gp_sound_play_at(blast, (gp_position){FLT_MAX, FLT_MAX, 0}, NULL), GP_OK);
    assert_true(far.generation == 0 && is_playing(&d, handle) && gp_sound_stats(blast).culled == 2);

    gp_voice_pool_update(d.pool, 1);
    assert_int_equal(d.adjusts, 0);
    assert_int_equal(
        gp_voice_pool_set_listener(d.pool, (gp_position){0, 60, 0}, (gp_position){0, -7, 0}),
        GP_OK);
    gp_voice_pool_update(d.pool, 1);
    assert_heard(&d, handle, 0.25F, 1);
    assert_int_equal(gp_voice_pool_move(d.pool, handle, (gp_position){0, 500, 0}), GP_OK);
    gp_voice_pool_update(d.pool, 1);
    assert_heard(&d, handle, 0, -1);

    /* The recycled voice keeps no position from that life. */
    handle = play(blast);
    gp_voice_pool_update(d.pool, 1);
    assert_heard(&d, handle, 0.5F, 0);
    close_desk(&d);
}

static void bad_settings_and_numbers_are_refused(void **state) {
    (void)state;
    desk d;
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){.max_voices = SIZE_MAX}), GP_ERROR_SIZE);
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){.at_limit = (gp_voice_policy)7}),
                     GP_ERROR_ARGUMENT);
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){0}), GP_OK);
    const gp_sound_desc bad[] = {{.capacity = 9},
                                 {.volume = -1},
                                 {.duration_s = NAN},
                                 {.pitch_variation = 1},
                                 {.min_distance = 5, .max_distance = 5},
                                 {.max_distance = INFINITY}};
    gp_sound *sound = NULL;
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        assert_int_equal(gp_voice_pool_add_sound(d.pool, &bad[index], &sound), GP_ERROR_ARGUMENT);
    }
    assert_int_equal(gp_sound_play(sound, NULL), GP_ERROR_ARGUMENT);
    sound = add_sound(&d, (gp_sound_desc){0});
    const gp_position nowhere = {0, NAN, 0};
    assert_int_equal(gp_sound_play_at(sound, nowhere, NULL), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_voice_pool_move(d.pool, play(sound), nowhere), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_voice_pool_set_listener(d.pool, (gp_position){0}, (gp_position){0}),
                     GP_ERROR_ARGUMENT);
    assert_int_equal(gp_voice_pool_update(d.pool, -1), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_voice_pool_stop(d.pool, (gp_handle){0}), GP_ERROR_STALE);
    close_desk(&d);
}

static void count_event(uint64_t key, void *user) {
    (void)key;
    ++*(int *)user;
}

static void references_warm_and_observe_without_a_mixer(void **state) {
    (void)state;
    gp_voice_pool *pool = NULL;
    gp_sound *sound = NULL;
    assert_int_equal(gp_voice_pool_create(&pool, NULL), GP_OK);
    assert_int_equal(gp_voice_pool_add_sound(pool, &(gp_sound_desc){0}, &sound), GP_OK);
    const gp_pool_ref refs[] = {gp_sound_ref(sound), gp_voice_pool_ref(pool)};
    assert_int_equal(refs[0].prewarm(sound, 9), GP_ERROR_LIMIT);
    assert_int_equal(refs[0].prewarm(sound, 8), GP_OK);
    for (size_t index = 0; index < 2; index++) {
        int events = 0;
        const gp_observer observer = {count_event, count_event, NULL, &events};
        assert_int_equal(refs[index].observe(refs[index].pool, &observer), GP_OK);
        gp_handle handle = play(sound);
        assert_int_equal(refs[index].stats(refs[index].pool).idle, 7);
        assert_int_equal(gp_voice_pool_stop(pool, handle), GP_OK);
        assert_int_equal(refs[index].observe(refs[index].pool, NULL), GP_OK);
        assert_int_equal(events, 2);
    }
    gp_voice_pool_destroy(pool);
}

static void play_on(test_heap *heap, void *user) {
    (void)user;
    desk d;
    if (open_desk(&d, (gp_voice_pool_desc){.max_voices = 3,
                                           .allocator = test_heap_allocator(heap)}) != GP_OK) {
        assert_null(d.pool);
        return;
    }
    for (int kind = 0; kind < 2; kind++) {
        gp_sound *sound = NULL;
        gp_voice_pool_add_sound(d.pool, &(gp_sound_desc){.capacity = 1}, &sound);
        for (int count = 0; sound != NULL && count < 4; count++) {
            size_t failures = heap->failures;
            size_t stolen = d.ends[GP_VOICE_STOLEN];
            gp_status status = gp_sound_play(sound, NULL);
            assert_int_equal(status, heap->failures == failures ? GP_OK : GP_ERROR_MEMORY);
            assert_true(status == GP_OK || d.ends[GP_VOICE_STOLEN] == stolen);
        }
    }
    assert_int_equal(gp_voice_pool_stats(d.pool).voices.reserved_bytes, heap->bytes);
    close_desk(&d);
}

static void a_play_that_fails_steals_nothing(void **state) {
    (void)state;
    test_fail_each_allocation(play_on, NULL);
    desk d;
    assert_int_equal(open_desk(&d, (gp_voice_pool_desc){.max_voices = 2}), GP_OK);
    gp_handle music = play(add_sound(&d, (gp_sound_desc){0}));
    gp_sound *shot = add_sound(&d, (gp_sound_desc){.capacity = 1});
    play(shot);
    d.out_of_channels = true;
    assert_int_equal(gp_sound_play(shot, NULL), GP_ERROR_MEMORY);
    assert_true(is_playing(&d, music));
    close_desk(&d);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_four_are_ready_and_a_ninth_steals_the_oldest),
        cmocka_unit_test(random_play_follows_a_model_of_both_limits),
        cmocka_unit_test(finished_voices_are_reclaimed_before_any_is_stolen),
        cmocka_unit_test(pitch_varies_over_its_range_and_sets_the_length),
        cmocka_unit_test(a_position_gives_falloff_pan_and_a_cull),
        cmocka_unit_test(bad_settings_and_numbers_are_refused),
        cmocka_unit_test(references_warm_and_observe_without_a_mixer),
        cmocka_unit_test(a_play_that_fails_steals_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
