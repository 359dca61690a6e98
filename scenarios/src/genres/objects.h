/* The three ways in which the genres keep their objects. Each list starts zeroed, spawns and
 * despawns in the trace as it changes, and takes its memory from the play. */
#ifndef SCENARIOS_GENRES_OBJECTS_H
#define SCENARIOS_GENRES_OBJECTS_H

#include "play.h"

/* Something with a place in the world. */
typedef struct sc_actor {
    sc_vector position;
    sc_vector velocity; /* per frame */
    int32_t health;
    uint32_t timer; /* frames */
    uint32_t type;
    uint32_t slot;
    uint32_t attached_slot; /* of an object that lives and dies with this one */
} sc_actor;

typedef struct sc_actors {
    sc_actor *items;
    uint32_t count;
    size_t capacity;
} sc_actors;

/* Gives NULL at the type's cap. The pointer lasts until the list changes. */
sc_actor *sc_actors_spawn(sc_play *play, sc_actors *actors, uint32_t type, sc_vector position);

/* The last actor takes the place of this one, so sweep from the end. */
void sc_actors_despawn(sc_play *play, sc_actors *actors, uint32_t index);
void sc_actors_despawn_type(sc_play *play, sc_actors *actors, uint32_t type);

/* Gives NULL when no actor is within `range`. */
sc_actor *sc_actors_nearest(const sc_actors *actors, sc_vector position, double range);

/* Particles of one type, which drag slows until they fade. They hit nothing, so only their speed
 * is simulated. */
typedef struct sc_particles {
    struct sc_particle *items;
    uint32_t count;
    size_t capacity;
} sc_particles;

/* Stops at the type's cap. At a `speed` of 1 they last up to 27 frames; at 8, up to 52. */
void sc_particles_burst(sc_play *play, sc_particles *particles, uint32_t type, uint32_t count,
                        double speed);
void sc_particles_update(sc_play *play, sc_particles *particles, uint32_t type);
void sc_particles_return_all(sc_play *play, sc_particles *particles, uint32_t type);

/* Objects of one type that leave in the order they came. */
typedef struct sc_queue {
    struct sc_queued *items;
    uint32_t first;
    uint32_t count;
    size_t capacity;
} sc_queue;

/* At the type's cap the oldest goes first, so a capped type must have a single queue. */
void sc_queue_spawn(sc_play *play, sc_queue *queue, uint32_t type, uint32_t lifetime_frames);

/* Despawns from the front for as long as the oldest has had its lifetime. */
void sc_queue_expire(sc_play *play, sc_queue *queue, uint32_t type);
void sc_queue_clear(sc_play *play, sc_queue *queue, uint32_t type);

#endif
