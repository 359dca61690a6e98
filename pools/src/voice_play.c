/* Starting, ending and updating voices. */
#include "voice_internal.h"

static gp_voice_slot *voice_find(const gp_voice_pool *pool, gp_handle handle) {
    gp_voice_slot **named = gp_handle_pool_resolve(&pool->handles, handle);
    return named != NULL ? *named : NULL;
}

const gp_voice *gp_voice_pool_resolve(const gp_voice_pool *pool, gp_handle handle) {
    const gp_voice_slot *slot = voice_find(pool, handle);
    return slot != NULL ? &slot->voice : NULL;
}

static void voice_end(gp_voice_pool *pool, gp_voice_slot *slot, gp_voice_end reason) {
    *(slot->older != NULL ? &slot->older->newer : &pool->oldest) = slot->newer;
    *(slot->newer != NULL ? &slot->newer->older : &pool->newest) = slot->older;
    gp_handle_pool_return(&pool->handles, slot->voice.handle);
    slot->sound->stolen += reason == GP_VOICE_STOLEN;
    if (pool->desc.mixer.stop != NULL) {
        pool->desc.mixer.stop(&slot->voice, reason, pool->desc.mixer.user);
    }
    gp_stack_return(&slot->sound->slots, slot);
}

static void voice_reclaim_finished(gp_voice_pool *pool) {
    const gp_mixer *mixer = &pool->desc.mixer;
    for (gp_voice_slot *slot = pool->oldest, *newer; slot != NULL; slot = newer) {
        newer = slot->newer;
        float duration_s = slot->sound->desc.duration_s;
        if ((duration_s > 0 && slot->played_s >= duration_s) ||
            (mixer->is_finished != NULL && mixer->is_finished(&slot->voice, mixer->user))) {
            voice_end(pool, slot, GP_VOICE_FINISHED);
        }
    }
}

/* The voice that stands in the way of one more of this sound, if any, and whose limit it is. */
static gp_voice_slot *voice_in_the_way(const gp_sound *sound, gp_voice_policy *policy) {
    const gp_voice_pool *pool = sound->pool;
    gp_voice_slot *oldest = pool->oldest;
    if (gp_stack_stats(&sound->slots).live >= sound->desc.max_voices) {
        while (oldest->sound != sound) {
            oldest = oldest->newer;
        }
        *policy = sound->desc.at_limit;
        return oldest;
    }
    *policy = pool->desc.at_limit;
    return gp_handle_pool_stats(&pool->handles).live >= pool->desc.max_voices ? oldest : NULL;
}

/* Gives a slot within both limits. Whatever can fail comes before anything is stolen. */
static gp_status voice_take_slot(gp_sound *sound, gp_voice_slot **slot) {
    gp_voice_pool *pool = sound->pool;
    gp_voice_policy policy;
    gp_voice_slot *victim = voice_in_the_way(sound, &policy);
    if (victim != NULL) {
        voice_reclaim_finished(pool);
        victim = voice_in_the_way(sound, &policy);
    }
    if (victim != NULL && policy == GP_VOICE_REFUSE) {
        sound->refusals++;
        return GP_ERROR_LIMIT;
    }
    /* One spare handle covers the victim's, should that be retired as it returns. */
    size_t playing = gp_handle_pool_stats(&pool->handles).live;
    if (gp_handle_pool_prewarm(&pool->handles, playing + 1) != GP_OK) {
        return GP_ERROR_MEMORY;
    }
    if (victim != NULL && victim->sound == sound) {
        voice_end(pool, victim, GP_VOICE_STOLEN);
        victim = NULL;
    }
    *slot = gp_stack_get(&sound->slots);
    if (*slot == NULL) {
        return GP_ERROR_MEMORY;
    }
    if (victim != NULL) {
        voice_end(pool, victim, GP_VOICE_STOLEN);
    }
    return GP_OK;
}

/* From -1 up to 1: the top bits of a 64-bit linear congruential generator. */
static float voice_random(gp_voice_pool *pool) {
    pool->random = pool->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float)(pool->random >> 40) / (float)(1 << 23) - 1;
}

static void voice_start(gp_voice_slot *slot, const gp_voice *heard, const gp_position *position) {
    gp_voice_pool *pool = slot->sound->pool;
    *(gp_voice_slot **)gp_handle_pool_get(&pool->handles, &slot->voice.handle) = slot;
    slot->voice.gain = heard->gain;
    slot->voice.pan = heard->pan;
    slot->voice.pitch = 1 + slot->sound->desc.pitch_variation * voice_random(pool);
    slot->positional = position != NULL;
    slot->position = position != NULL ? *position : (gp_position){0, 0, 0};
    slot->played_s = 0;
    slot->older = pool->newest;
    slot->newer = NULL;
    *(pool->newest != NULL ? &pool->newest->newer : &pool->oldest) = slot;
    pool->newest = slot;
    if (pool->desc.mixer.start != NULL) {
        pool->desc.mixer.start(&slot->voice, pool->desc.mixer.user);
    }
}

static gp_status voice_play(gp_sound *sound, const gp_position *position, gp_handle *handle) {
    if (handle != NULL) {
        *handle = (gp_handle){0, 0};
    }
    if (sound == NULL || (position != NULL && !gp_position_is_finite(*position))) {
        return GP_ERROR_ARGUMENT;
    }
    gp_voice_pool *pool = sound->pool;
    if (pool->busy) {
        return GP_ERROR_BUSY;
    }
    gp_voice heard = {.gain = sound->desc.volume};
    if (position != NULL && !gp_listener_hear(&pool->listener, &sound->desc, *position, &heard)) {
        sound->culled++;
        return GP_OK;
    }
    pool->busy = true;
    gp_voice_slot *slot = NULL;
    gp_status status = voice_take_slot(sound, &slot);
    if (status == GP_OK) {
        voice_start(slot, &heard, position);
        if (handle != NULL) {
            *handle = slot->voice.handle;
        }
    }
    pool->busy = false;
    return status;
}

gp_status gp_sound_play(gp_sound *sound, gp_handle *handle) {
    return voice_play(sound, NULL, handle);
}

gp_status gp_sound_play_at(gp_sound *sound, gp_position position, gp_handle *handle) {
    return voice_play(sound, &position, handle);
}

gp_status gp_voice_pool_stop(gp_voice_pool *pool, gp_handle handle) {
    gp_voice_slot *slot = voice_find(pool, handle);
    if (pool->busy || slot == NULL) {
        return pool->busy ? GP_ERROR_BUSY : GP_ERROR_STALE;
    }
    pool->busy = true;
    voice_end(pool, slot, GP_VOICE_STOPPED);
    pool->busy = false;
    return GP_OK;
}

/* Of every sound, when `sound` is NULL. */
static gp_status voice_stop_all(gp_voice_pool *pool, const gp_sound *sound) {
    if (pool->busy) {
        return GP_ERROR_BUSY;
    }
    pool->busy = true;
    for (gp_voice_slot *slot = pool->oldest, *newer; slot != NULL; slot = newer) {
        newer = slot->newer;
        if (sound == NULL || slot->sound == sound) {
            voice_end(pool, slot, GP_VOICE_STOPPED);
        }
    }
    pool->busy = false;
    return GP_OK;
}

gp_status gp_sound_stop_all(gp_sound *sound) {
    return voice_stop_all(sound->pool, sound);
}

gp_status gp_voice_pool_stop_all(gp_voice_pool *pool) {
    return voice_stop_all(pool, NULL);
}

gp_status gp_voice_pool_move(gp_voice_pool *pool, gp_handle handle, gp_position position) {
    gp_voice_slot *slot = voice_find(pool, handle);
    if (pool->busy || slot == NULL) {
        return pool->busy ? GP_ERROR_BUSY : GP_ERROR_STALE;
    }
    if (!gp_position_is_finite(position)) {
        return GP_ERROR_ARGUMENT;
    }
    slot->position = position;
    slot->positional = true;
    return GP_OK;
}

gp_status gp_voice_pool_set_listener(gp_voice_pool *pool, gp_position position, gp_position right) {
    if (pool->busy) {
        return GP_ERROR_BUSY;
    }
    return gp_listener_place(&pool->listener, position, right) ? GP_OK : GP_ERROR_ARGUMENT;
}

static void voice_follow(const gp_voice_pool *pool, gp_voice_slot *slot) {
    gp_voice before = slot->voice;
    gp_listener_hear(&pool->listener, &slot->sound->desc, slot->position, &slot->voice);
    if (pool->desc.mixer.adjust != NULL &&
        (slot->voice.gain != before.gain || slot->voice.pan != before.pan)) {
        pool->desc.mixer.adjust(&slot->voice, pool->desc.mixer.user);
    }
}

gp_status gp_voice_pool_update(gp_voice_pool *pool, float elapsed_s) {
    if (pool->busy) {
        return GP_ERROR_BUSY;
    }
    if (!gp_float_is_finite(elapsed_s) || elapsed_s < 0) {
        return GP_ERROR_ARGUMENT;
    }
    pool->busy = true;
    for (gp_voice_slot *slot = pool->oldest; slot != NULL; slot = slot->newer) {
        slot->played_s += (double)elapsed_s * slot->voice.pitch;
    }
    voice_reclaim_finished(pool);
    for (gp_voice_slot *slot = pool->oldest; slot != NULL; slot = slot->newer) {
        if (slot->positional) {
            voice_follow(pool, slot);
        }
    }
    pool->busy = false;
    return GP_OK;
}
