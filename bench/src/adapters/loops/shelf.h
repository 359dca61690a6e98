/* What the replay's loop works on: the ops that it reads, and the game's own bookkeeping. */
#ifndef BENCH_ADAPTERS_LOOPS_SHELF_H
#define BENCH_ADAPTERS_LOOPS_SHELF_H

#include "adapters/loops/calls.h"

#include <stdalign.h>

typedef enum pb_op_kind {
    PB_OP_GET,
    PB_OP_RETURN,
    PB_OP_SEND, /* a get whose object the other lane takes over, updates and returns */
    PB_OP_BULK  /* the next `slot` ops return all that this lane has of the type */
} pb_op_kind;

typedef struct pb_op {
    uint32_t slot;
    uint16_t type;
    uint16_t kind;
} pb_op;

/* One type's objects on one lane. The time spent on the arrays is measured. */
typedef struct pb_shelf {
    pb_pool pool;
    uint32_t live;
    bool in_stack; /* the type needs stable addresses, which the strategy's pools do not give */
    uint32_t *row_of_slot;
    uint32_t *slot_of_row;
    union {
        void **objects;     /* by row: the live list */
        gp_handle *handles; /* by slot */
    };
} pb_shelf;

/* An object on its way to the other lane. */
typedef struct pb_letter {
    void *object;
    uint32_t slot;
    uint32_t type;
} pb_letter;

/* A thread of the replay. */
typedef struct pb_lane {
    alignas(64) pb_shelf *shelves;
    uint32_t type_count;
    uint32_t serial;
    double frame_seconds;
    pb_letter *outbox;
    size_t outbox_count;
} pb_lane;

typedef struct pb_replay_loop {
    void (*apply)(pb_lane *lane, const pb_op *ops, size_t count);
    void (*update)(pb_lane *lane);
    void (*update_with)(pb_lane *lane, pb_user_update *update);
    uint64_t (*sum)(pb_lane *lane); /* hashes every live object's body */
    /* The object that is about to be returned, in one piece: in place, or copied to `scratch`. */
    void *(*read)(const pb_shelf *shelf, uint32_t slot, unsigned char *scratch);
} pb_replay_loop;

/* Ends the worker unless the status is GP_OK: a replay that cannot go on has no figures to give. */
#ifdef POOLBENCH_PLUGIN_H
__attribute__((cold, noreturn)) static inline void pb_loop_fail(const pb_shelf *shelf,
                                                                gp_status status) {
    fprintf(stderr, "the plug-in's pool failed with an object of %u bytes (%d)\n", shelf->pool.size,
            (int)status);
    _Exit(1);
}
#else
void pb_loop_fail(const pb_shelf *shelf, gp_status status) __attribute__((cold, noreturn));
#endif
PB_INLINE void pb_loop_check(const pb_shelf *shelf, gp_status status) {
    if (status != GP_OK) {
        pb_loop_fail(shelf, status);
    }
}

/* The map between slots and the rows of a list that is kept dense by swap-removal. */
PB_INLINE uint32_t pb_rows_add(pb_shelf *shelf, uint32_t slot) {
    uint32_t row = shelf->live++;
    shelf->row_of_slot[slot] = row;
    shelf->slot_of_row[row] = slot;
    return row;
}

/* Gives the slot's row, which now belongs to the object that was in row `live`. */
PB_INLINE uint32_t pb_rows_remove(pb_shelf *shelf, uint32_t slot) {
    uint32_t row = shelf->row_of_slot[slot];
    uint32_t moved = shelf->slot_of_row[--shelf->live];
    shelf->row_of_slot[moved] = row;
    shelf->slot_of_row[row] = moved;
    return row;
}

#endif
