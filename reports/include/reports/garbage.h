/* What a game's play made in a collected heap, and what collecting it cost. `profile` and `tune`
 * both hold one. The record owns its arrays and strings. A zeroed one is for a game without such a
 * heap, and may be freed. */
#ifndef REPORTS_GARBAGE_H
#define REPORTS_GARBAGE_H

#include <scenarios/coverage.h>

enum {
    RP_GENERATIONS = 3
};

typedef struct rp_pauses {
    uint64_t by_generation[RP_GENERATIONS];
    uint64_t induced; /* those of them that the game asked for */
    uint64_t total_ns, longest_ns;
} rp_pauses;

static inline uint64_t rp_pause_count(const rp_pauses *pauses) {
    return pauses->by_generation[0] + pauses->by_generation[1] + pauses->by_generation[2];
}

/* What `tune` advises for a type. */
typedef enum rp_garbage_change {
    RP_GARBAGE_LEAVE,     /* there is too little of it, or none was asked for */
    RP_GARBAGE_REMOVE,    /* in the way that its form suggests */
    RP_GARBAGE_POOL,      /* with the sizes in its row */
    RP_GARBAGE_TEMPORARY, /* the same, but hardly any outlives its frame, so the peak is a bound */
    RP_GARBAGE_UNSIZED,   /* pool it, but no run has its lifetimes */
    RP_GARBAGE_KEPT,      /* next to none died, so it is no garbage */
    RP_GARBAGE_FRAMEWORK  /* the game's code makes none of it */
} rp_garbage_change;

/* One type from all its methods, or one method with all its types. */
typedef struct rp_garbage_row {
    char *name;
    char *partner; /* the method that made the most bytes of the type, or the other way round */
    uint64_t objects, bytes;
    uint64_t framework_bytes; /* made where no method of the game's own was the site */
    /* The rest is a type's. */
    sc_object_form form;
    size_t tag; /* whatever its caller gave the site of the partner */
    rp_garbage_change change;
    uint32_t peak, pool_size;
    bool is_rising; /* it has a pool, but its number grew to the end of play */
} rp_garbage_row;

typedef struct rp_garbage {
    bool is_known;
    bool has_frames;
    double frames, seconds; /* of play */
    uint64_t objects, bytes, framework_bytes;
    uint64_t guessed_objects;        /* left out as loading, though nothing shows that they last */
    rp_garbage_row *types, *methods; /* the most bytes first */
    size_t type_count, method_count;
    bool has_pauses; /* some run was no sizing run */
    rp_pauses pauses;
} rp_garbage;

void rp_garbage_free(rp_garbage *garbage);

#endif
