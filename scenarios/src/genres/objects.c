#include "objects.h"

#include <string.h>

#define PARTICLE_DRAG 0.92
#define PARTICLE_FADE_SPEED 0.11

typedef struct sc_particle {
    double speed;
    uint32_t slot;
} sc_particle;

typedef struct sc_queued {
    uint32_t slot;
    uint32_t due_frame;
} sc_queued;

sc_actor *sc_actors_spawn(sc_play *play, sc_actors *actors, uint32_t type, sc_vector position) {
    if (sc_play_at_cap(play, type)) {
        return NULL;
    }
    SC_PLAY_RESERVE(play, actors, actors->count + 1);
    sc_actor *actor = &actors->items[actors->count++];
    *actor = (sc_actor){.position = position, .type = type, .slot = sc_play_spawn(play, type)};
    return actor;
}

void sc_actors_despawn(sc_play *play, sc_actors *actors, uint32_t index) {
    sc_play_despawn(play, actors->items[index].type, actors->items[index].slot);
    actors->items[index] = actors->items[--actors->count];
}

void sc_actors_despawn_type(sc_play *play, sc_actors *actors, uint32_t type) {
    for (uint32_t index = actors->count; index-- > 0;) {
        if (actors->items[index].type == type) {
            sc_actors_despawn(play, actors, index);
        }
    }
}

sc_actor *sc_actors_nearest(const sc_actors *actors, sc_vector position, double range) {
    sc_actor *nearest = NULL;
    double nearest_squared = range * range;
    for (uint32_t index = 0; index < actors->count; index++) {
        const double squared = sc_vector_distance_squared(actors->items[index].position, position);
        if (squared < nearest_squared) {
            nearest = &actors->items[index];
            nearest_squared = squared;
        }
    }
    return nearest;
}

void sc_particles_burst(sc_play *play, sc_particles *particles, uint32_t type, uint32_t count,
                        double speed) {
    for (uint32_t made = 0; made < count && !sc_play_at_cap(play, type); made++) {
        SC_PLAY_RESERVE(play, particles, particles->count + 1);
        sc_particle *particle = &particles->items[particles->count++];
        particle->speed = sc_random_real(&play->random, speed / 4, speed);
        particle->slot = sc_play_spawn(play, type);
    }
}

void sc_particles_update(sc_play *play, sc_particles *particles, uint32_t type) {
    for (uint32_t index = particles->count; index-- > 0;) {
        sc_particle *particle = &particles->items[index];
        particle->speed *= PARTICLE_DRAG;
        if (particle->speed < PARTICLE_FADE_SPEED) {
            sc_play_despawn(play, type, particle->slot);
            *particle = particles->items[--particles->count];
        }
    }
}

void sc_particles_return_all(sc_play *play, sc_particles *particles, uint32_t type) {
    sc_play_mark_bulk_return(play, type, particles->count);
    for (uint32_t index = 0; index < particles->count; index++) {
        sc_play_despawn(play, type, particles->items[index].slot);
    }
    particles->count = 0;
}

static void despawn_oldest(sc_play *play, sc_queue *queue, uint32_t type) {
    sc_play_despawn(play, type, queue->items[queue->first].slot);
    queue->first++;
    queue->count--;
    /* Sliding down once the gap is as long as the queue costs one move for each despawn. */
    if (queue->first >= queue->count) {
        memmove(queue->items, queue->items + queue->first, queue->count * sizeof(sc_queued));
        queue->first = 0;
    }
}

void sc_queue_spawn(sc_play *play, sc_queue *queue, uint32_t type, uint32_t lifetime_frames) {
    if (sc_play_at_cap(play, type)) {
        despawn_oldest(play, queue, type);
    }
    const uint32_t end = queue->first + queue->count;
    SC_PLAY_RESERVE(play, queue, end + 1);
    queue->items[end] = (sc_queued){sc_play_spawn(play, type), play->frame + lifetime_frames};
    queue->count++;
}

void sc_queue_expire(sc_play *play, sc_queue *queue, uint32_t type) {
    while (queue->count > 0 && queue->items[queue->first].due_frame <= play->frame) {
        despawn_oldest(play, queue, type);
    }
}

void sc_queue_clear(sc_play *play, sc_queue *queue, uint32_t type) {
    while (queue->count > 0) {
        despawn_oldest(play, queue, type);
    }
}
