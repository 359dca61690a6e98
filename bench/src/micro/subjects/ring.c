/* The ring, with room for exactly one batch. */
#include "micro/loops.h"

#include <gamepool/ring.h>

#include <stdlib.h>

static void *create(const pb_subject_setup *setup) {
    gp_ring *ring = malloc(sizeof *ring);
    const gp_ring_desc desc = {.object_size = setup->object_size,
                               .capacity = setup->most_live,
                               .allocator = setup->allocator};
    if (ring != NULL && gp_ring_init(ring, &desc) != GP_OK) {
        free(ring);
        return NULL;
    }
    return ring;
}

static void destroy(void *ring) {
    gp_ring_destroy(ring);
    free(ring);
}

PB_LOOP_INLINE void *get(void *ring, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_ring_get(ring);
}

PB_LOOP_INLINE bool put_oldest(void *ring, pb_ref *ref) {
    (void)ref;
    return gp_ring_return_oldest(ring) == GP_OK;
}

PB_LOOP_INLINE void iterate(void *ring, const pb_live_set *set) {
    (void)set;
    gp_span spans[2];
    gp_ring_spans(ring, spans);
    for (size_t i = 0; i < 2; i++) {
        pb_iterate_span(spans[i].data, spans[i].count, spans[i].stride);
    }
}

static void run(void *ring, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(ring, set, loop, get, put_oldest, iterate);
}

static gp_stats stats(void *ring) {
    return gp_ring_stats(ring);
}

const pb_subject pb_ring_subject = {
    "ring", PB_SHARING_NONE, PB_RETURNS_TOGETHER, create, destroy, run, pb_peek_pointer, stats};
