/* The voice pool decides which sounds play, how loud and from where, within a limit for each sound
 * and one for all. The game's mixer plays them, through callbacks. For one thread at a time.
 *
 * A voice belongs to one sound for good, so its mixer channel is built once. Only create,
 * add_sound, a prewarm and a play that finds no idle voice allocate. */
#ifndef GAMEPOOL_VOICE_H
#define GAMEPOOL_VOICE_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_voice_pool gp_voice_pool;

/* Its pool owns it. */
typedef struct gp_sound gp_sound;

/* In the game's own units. A 2D game leaves z at zero. */
typedef struct gp_position {
    float x, y, z;
} gp_position;

/* What a play does at a limit, once finished voices have been reclaimed. */
typedef enum gp_voice_policy {
    GP_VOICE_STEAL_OLDEST = 0,
    GP_VOICE_REFUSE
} gp_voice_policy;

typedef enum gp_voice_end {
    GP_VOICE_FINISHED,
    GP_VOICE_STOPPED,
    GP_VOICE_STOLEN
} gp_voice_end;

typedef struct gp_voice {
    void *clip;       /* its sound's */
    void *channel;    /* set by the mixer's create_channel; otherwise NULL */
    gp_handle handle; /* of this play */
    float gain;       /* the sound's volume times the falloff */
    float pitch;      /* a factor of the playback speed */
    float pan;        /* from -1, left, to 1, right */
} gp_voice;

/* Any callback may be NULL. From within one, a call that would change the pool gives
 * GP_ERROR_BUSY, and the pool must not be destroyed. */
typedef struct gp_mixer {
    /* Once per voice. Give false on failure, which counts as running out of memory. */
    bool (*create_channel)(void *clip, void **channel, void *user);
    void (*destroy_channel)(void *channel, void *user);
    /* Exactly once per play each. During stop, the handle is stale already. */
    void (*start)(const gp_voice *voice, void *user);
    void (*stop)(const gp_voice *voice, gp_voice_end reason, void *user);
    /* From an update, when a positional voice's gain or pan has changed. */
    void (*adjust)(const gp_voice *voice, void *user);
    /* Asked at each update, and before a play steals or refuses. */
    bool (*is_finished)(const gp_voice *voice, void *user);
    void *user;
} gp_mixer;

/* Zero means the default. */
typedef struct gp_voice_pool_desc {
    size_t max_voices; /* playing at once, of all sounds; 32 */
    gp_voice_policy at_limit;
    uint64_t seed; /* the same seed gives the same variations of pitch */
    gp_mixer mixer;
    gp_allocator allocator;
} gp_voice_pool_desc;

/* Zero means the default. */
typedef struct gp_sound_desc {
    void *clip;               /* the game's own; passed to the mixer */
    size_t max_voices;        /* of this sound at once; 8 */
    size_t capacity;          /* voices made ready at once; 4, or max_voices if that is less */
    gp_voice_policy at_limit; /* at this sound's own limit */
    /* At a pitch of 1. 0: it plays until it is stopped or the mixer says that it has finished. A
     * voice lasts this long divided by its pitch. */
    float duration_s;
    float volume;          /* 1 */
    float pitch_variation; /* below 1: each play's pitch is drawn from 1 - this to 1 + this */
    /* A positional play has its full volume up to min_distance, falls linearly to silence at
     * max_distance, and is culled from there on. A max_distance of 0 means no falloff. */
    float min_distance;
    float max_distance;
} gp_sound_desc;

typedef struct gp_voice_stats {
    gp_stats voices; /* live ones are playing; refusals are plays refused at either limit */
    size_t stolen;   /* voices that were cut short */
    size_t culled;   /* plays that were too far away */
} gp_voice_stats;

/* A NULL description means all defaults. On failure *pool is NULL. */
GP_API gp_status gp_voice_pool_create(gp_voice_pool **pool, const gp_voice_pool_desc *desc);

/* Stops every voice and destroys every channel and sound. Ignores NULL. */
GP_API void gp_voice_pool_destroy(gp_voice_pool *pool);

/* On failure *sound is NULL. */
GP_API gp_status gp_voice_pool_add_sound(gp_voice_pool *pool, const gp_sound_desc *desc,
                                         gp_sound **sound);

/* Starts a voice at full volume, in the centre. `handle` may be NULL, and is set to null when
 * nothing plays. Gives GP_ERROR_LIMIT for a refusal. A play that fails steals nothing. */
GP_API gp_status gp_sound_play(gp_sound *sound, gp_handle *handle);

/* The same, with falloff and pan. A play that is culled gives GP_OK and a null handle. */
GP_API gp_status gp_sound_play_at(gp_sound *sound, gp_position position, gp_handle *handle);

/* The playing voice, until it ends; NULL once it has finished, been stopped or been stolen. */
GP_API const gp_voice *gp_voice_pool_resolve(const gp_voice_pool *pool, gp_handle handle);

/* These two give GP_ERROR_STALE for a voice that has ended. A move makes the voice positional,
 * and is heard at the next update. Moving out of range silences a voice without ending it. */
GP_API gp_status gp_voice_pool_stop(gp_voice_pool *pool, gp_handle handle);
GP_API gp_status gp_voice_pool_move(gp_voice_pool *pool, gp_handle handle, gp_position position);

GP_API gp_status gp_sound_stop_all(gp_sound *sound);
GP_API gp_status gp_voice_pool_stop_all(gp_voice_pool *pool);

/* `right` points to the listener's right, and may have any length but zero. At first the listener
 * is at the origin with x to the right. Playing voices follow at the next update. */
GP_API gp_status gp_voice_pool_set_listener(gp_voice_pool *pool, gp_position position,
                                            gp_position right);

/* Call once a frame. Reclaims finished voices and adjusts positional ones, in O(playing voices). */
GP_API gp_status gp_voice_pool_update(gp_voice_pool *pool, float elapsed_s);

/* For all sounds, in O(sounds), and for one. Only one sound's reference can prewarm. */
GP_API gp_voice_stats gp_voice_pool_stats(const gp_voice_pool *pool);
GP_API gp_voice_stats gp_sound_stats(const gp_sound *sound);
GP_API gp_pool_ref gp_voice_pool_ref(gp_voice_pool *pool);
GP_API gp_pool_ref gp_sound_ref(gp_sound *sound);

#ifdef __cplusplus
}
#endif

#endif
