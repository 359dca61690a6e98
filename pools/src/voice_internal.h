/* What the voice pool's files share. Each sound keeps its voices in a stack pool, and one handle
 * pool names those that are playing. */
#ifndef GAMEPOOL_VOICE_INTERNAL_H
#define GAMEPOOL_VOICE_INTERNAL_H

#include <gamepool/handle.h>
#include <gamepool/stack.h>
#include <gamepool/voice.h>

#include <float.h>

typedef struct gp_voice_slot {
    gp_voice voice;
    gp_sound *sound;
    struct gp_voice_slot *older, *newer; /* among all playing voices */
    gp_position position;
    bool positional;
    double played_s; /* of the clip, so faster at a higher pitch */
} gp_voice_slot;

struct gp_sound {
    gp_voice_pool *pool;
    gp_sound *next;
    gp_sound_desc desc; /* with its defaults filled in */
    gp_stack slots;
    size_t refusals, stolen, culled;
};

typedef struct gp_listener {
    gp_position position;
    gp_position right; /* of length 1 */
} gp_listener;

struct gp_voice_pool {
    gp_voice_pool_desc desc; /* with its defaults filled in */
    gp_handle_pool handles;  /* of pointers to slots */
    gp_sound *sounds;
    gp_voice_slot *oldest, *newest;
    gp_listener listener;
    uint64_t random;
    bool busy; /* in a call that may reach the mixer */
};

/* voice_space.c */

static inline bool gp_float_is_finite(float value) {
    return value >= -FLT_MAX && value <= FLT_MAX;
}

bool gp_position_is_finite(gp_position position);

/* False unless both are finite and `right` has a length. */
bool gp_listener_place(gp_listener *listener, gp_position position, gp_position right);

/* Sets the voice's gain and pan, and gives false when it is out of range. */
bool gp_listener_hear(const gp_listener *listener, const gp_sound_desc *sound, gp_position position,
                      gp_voice *voice);

#endif
