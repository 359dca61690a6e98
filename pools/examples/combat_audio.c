/* Combat audio on a voice pool: rapid fire that steals its own oldest voice, a warning that is
 * never cut off by a repeat, and blasts that pan, fade with distance and are culled. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    MAX_VOICES = 8
};

#define FRAME_S (1.0F / 60)

/* Stands for the game's mixer, which would start and stop voice->clip on voice->channel. */
typedef struct mixer {
    int playing;
    int cut_short;
    gp_voice latest;
} mixer;

static void start_voice(const gp_voice *voice, void *user) {
    mixer *output = user;
    output->latest = *voice;
    output->playing++;
    CHECK(output->playing <= MAX_VOICES);
}

static void stop_voice(const gp_voice *voice, gp_voice_end reason, void *user) {
    (void)voice;
    mixer *output = user;
    output->playing--;
    output->cut_short += reason == GP_VOICE_STOLEN; /* a real mixer would fade it out quickly */
}

static gp_sound *load(gp_voice_pool *voices, gp_sound_desc desc) {
    gp_sound *sound = NULL;
    CHECK(gp_voice_pool_add_sound(voices, &desc, &sound) == GP_OK);
    return sound;
}

static void wait_frames(gp_voice_pool *voices, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        CHECK(gp_voice_pool_update(voices, FRAME_S) == GP_OK);
    }
}

int main(void) {
    mixer output = {0};
    gp_voice_pool *voices = NULL;
    const gp_voice_pool_desc desc = {
        .max_voices = MAX_VOICES,
        .mixer = {.start = start_voice, .stop = stop_voice, .user = &output}};
    CHECK(gp_voice_pool_create(&voices, &desc) == GP_OK);
    gp_sound *rifle =
        load(voices, (gp_sound_desc){.max_voices = 4, .duration_s = 0.5F, .pitch_variation = 0.1F});
    gp_sound *warning = load(
        voices, (gp_sound_desc){.max_voices = 1, .at_limit = GP_VOICE_REFUSE, .duration_s = 3});
    gp_sound *blast =
        load(voices, (gp_sound_desc){.duration_s = 1, .min_distance = 10, .max_distance = 50});

    gp_handle spoken;
    CHECK(gp_sound_play(warning, &spoken) == GP_OK);
    CHECK(gp_sound_play(warning, NULL) == GP_ERROR_LIMIT);

    /* A magazine of 30 at 20 shots a second never takes more than its four voices. */
    for (int shot = 0; shot < 30; shot++) {
        CHECK(gp_sound_play(rifle, NULL) == GP_OK);
        CHECK(output.latest.pitch >= 0.9F && output.latest.pitch <= 1.1F);
        wait_frames(voices, 3);
    }
    CHECK(output.playing == 5 && output.cut_short == 26);
    CHECK(gp_voice_pool_resolve(voices, spoken) != NULL);

    const gp_position player = {100, 0, 0};
    CHECK(gp_voice_pool_set_listener(voices, player, (gp_position){1, 0, 0}) == GP_OK);
    CHECK(gp_sound_play_at(blast, (gp_position){70, 0, 0}, NULL) == GP_OK);
    CHECK(output.latest.pan == -1 && output.latest.gain == 0.5F);
    CHECK(gp_sound_play_at(blast, (gp_position){400, 0, 0}, NULL) == GP_OK);
    CHECK(output.playing == 6 && gp_sound_stats(blast).culled == 1);

    wait_frames(voices, 70); /* all but the warning have finished by themselves */
    CHECK(output.playing == 1);
    CHECK(gp_voice_pool_stop_all(voices) == GP_OK); /* the pause menu opens */
    CHECK(output.playing == 0 && gp_voice_pool_resolve(voices, spoken) == NULL);

    printf("%d voices were stolen\n", output.cut_short);
    gp_voice_pool_destroy(voices);
    return 0;
}
