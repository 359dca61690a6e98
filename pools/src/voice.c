/* The life of a voice pool and its sounds, and their statistics. Playing is in voice_play.c. */
#include "voice_internal.h"

#include "stack_internal.h"

enum {
    VOICE_POOL_LIMIT = 32,
    VOICE_SOUND_LIMIT = 8,
    VOICE_SOUND_CAPACITY = 4
};

static bool voice_policy_is_valid(gp_voice_policy policy) {
    return policy == GP_VOICE_STEAL_OLDEST || policy == GP_VOICE_REFUSE;
}

gp_status gp_voice_pool_create(gp_voice_pool **pool, const gp_voice_pool_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = NULL;
    gp_voice_pool made = {.listener.right.x = 1};
    if (desc != NULL) {
        made.desc = *desc;
        made.random = desc->seed;
    }
    if (!voice_policy_is_valid(made.desc.at_limit)) {
        return GP_ERROR_ARGUMENT;
    }
    if (made.desc.max_voices == 0) {
        made.desc.max_voices = VOICE_POOL_LIMIT;
    }
    const gp_pool_desc handles = {.object_size = sizeof(void *),
                                  .alignment = sizeof(void *),
                                  .capacity = gp_size_add(made.desc.max_voices, 1),
                                  .allocator = made.desc.allocator};
    gp_status status = gp_handle_pool_init(&made.handles, &handles);
    if (status != GP_OK) {
        return status;
    }
    *pool = gp_allocate(&made.desc.allocator, sizeof made, GP_MAX_ALIGN);
    if (*pool == NULL) {
        gp_handle_pool_destroy(&made.handles);
        return GP_ERROR_MEMORY;
    }
    **pool = made;
    return GP_OK;
}

void gp_voice_pool_destroy(gp_voice_pool *pool) {
    if (pool == NULL) {
        return;
    }
    gp_allocator allocator = pool->desc.allocator;
    gp_voice_pool_stop_all(pool);
    pool->busy = true;
    while (pool->sounds != NULL) {
        gp_sound *sound = pool->sounds;
        pool->sounds = sound->next;
        gp_stack_destroy(&sound->slots);
        gp_release(&allocator, sound, sizeof *sound, GP_MAX_ALIGN);
    }
    gp_handle_pool_destroy(&pool->handles);
    gp_release(&allocator, pool, sizeof *pool, GP_MAX_ALIGN);
}

static bool voice_construct(void *object, void *user) {
    gp_voice_slot *slot = object;
    gp_sound *sound = user;
    const gp_mixer *mixer = &sound->pool->desc.mixer;
    *slot = (gp_voice_slot){.voice.clip = sound->desc.clip, .sound = sound};
    return mixer->create_channel == NULL ||
           mixer->create_channel(sound->desc.clip, &slot->voice.channel, mixer->user);
}

static void voice_destruct(void *object, void *user) {
    const gp_mixer *mixer = &((gp_sound *)user)->pool->desc.mixer;
    if (mixer->destroy_channel != NULL) {
        mixer->destroy_channel(((gp_voice_slot *)object)->voice.channel, mixer->user);
    }
}

static bool voice_is_amount(float value) {
    return value >= 0 && gp_float_is_finite(value);
}

/* Fills in the defaults. False for settings that make no sense. */
static bool voice_resolve_sound(gp_sound_desc *desc) {
    if (desc->max_voices == 0) {
        desc->max_voices = VOICE_SOUND_LIMIT;
    }
    if (desc->capacity == 0) {
        desc->capacity = gp_size_min(VOICE_SOUND_CAPACITY, desc->max_voices);
    }
    if (desc->volume == 0) {
        desc->volume = 1;
    }
    return voice_policy_is_valid(desc->at_limit) && voice_is_amount(desc->duration_s) &&
           voice_is_amount(desc->volume) && voice_is_amount(desc->pitch_variation) &&
           desc->pitch_variation < 1 && voice_is_amount(desc->min_distance) &&
           voice_is_amount(desc->max_distance) &&
           (desc->max_distance == 0 || desc->min_distance < desc->max_distance);
}

gp_status gp_voice_pool_add_sound(gp_voice_pool *pool, const gp_sound_desc *desc,
                                  gp_sound **sound) {
    if (sound != NULL) {
        *sound = NULL;
    }
    if (sound == NULL || desc == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    gp_sound_desc resolved = *desc;
    if (pool->busy || !voice_resolve_sound(&resolved)) {
        return pool->busy ? GP_ERROR_BUSY : GP_ERROR_ARGUMENT;
    }
    gp_sound *made = gp_allocate(&pool->desc.allocator, sizeof *made, GP_MAX_ALIGN);
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    *made = (gp_sound){.pool = pool, .next = pool->sounds, .desc = resolved};
    /* Channels are scarce, so a miss makes only the one that it needs. */
    const gp_pool_desc slots = {
        .object_size = sizeof(gp_voice_slot),
        .capacity = resolved.capacity,
        .max_live = resolved.max_voices,
        .growth_step = 1,
        .hooks = {.construct = voice_construct, .destruct = voice_destruct, .user = made},
        .allocator = pool->desc.allocator};
    pool->busy = true;
    gp_status status = gp_stack_init(&made->slots, &slots);
    pool->busy = false;
    if (status != GP_OK) {
        gp_release(&pool->desc.allocator, made, sizeof *made, GP_MAX_ALIGN);
        return status;
    }
    *sound = pool->sounds = made;
    return GP_OK;
}

gp_voice_stats gp_sound_stats(const gp_sound *sound) {
    gp_voice_stats stats = {gp_stack_stats(&sound->slots), sound->stolen, sound->culled};
    stats.voices.refusals = sound->refusals;
    stats.voices.reserved_bytes += sizeof *sound;
    return stats;
}

gp_voice_stats gp_voice_pool_stats(const gp_voice_pool *pool) {
    gp_stats handles = gp_handle_pool_stats(&pool->handles);
    gp_voice_stats sum = {.voices = {.live = handles.live,
                                     .peak_live = handles.peak_live,
                                     .reserved_bytes = sizeof *pool + handles.reserved_bytes}};
    for (const gp_sound *sound = pool->sounds; sound != NULL; sound = sound->next) {
        gp_voice_stats one = gp_sound_stats(sound);
        sum.voices.idle += one.voices.idle;
        sum.voices.created += one.voices.created;
        sum.voices.misses += one.voices.misses;
        sum.voices.refusals += one.voices.refusals;
        sum.voices.reserved_bytes += one.voices.reserved_bytes;
        sum.stolen += one.stolen;
        sum.culled += one.culled;
    }
    return sum;
}

static gp_stats voice_pool_ref_stats(void *pool) {
    return gp_voice_pool_stats(pool).voices;
}

static gp_status voice_pool_ref_observe(void *pool, const gp_observer *observer) {
    gp_pool_ref handles = gp_handle_pool_ref(&((gp_voice_pool *)pool)->handles);
    return handles.observe(handles.pool, observer);
}

gp_pool_ref gp_voice_pool_ref(gp_voice_pool *pool) {
    return (gp_pool_ref){
        pool,          voice_pool_ref_stats, NULL, voice_pool_ref_observe, sizeof(gp_voice_slot),
        GP_POOL_STABLE};
}

static gp_stats voice_sound_ref_stats(void *sound) {
    return gp_sound_stats(sound).voices;
}

static gp_status voice_sound_ref_prewarm(void *user, size_t capacity) {
    gp_sound *sound = user;
    if (sound->pool->busy) {
        return GP_ERROR_BUSY;
    }
    sound->pool->busy = true;
    gp_status status = gp_stack_prewarm(&sound->slots, capacity);
    sound->pool->busy = false;
    return status;
}

static gp_status voice_sound_ref_observe(void *sound, const gp_observer *observer) {
    return gp_stack_observe(&((gp_sound *)sound)->slots, observer);
}

gp_pool_ref gp_sound_ref(gp_sound *sound) {
    return (gp_pool_ref){sound,
                         voice_sound_ref_stats,
                         voice_sound_ref_prewarm,
                         voice_sound_ref_observe,
                         sizeof(gp_voice_slot),
                         GP_POOL_STABLE};
}
