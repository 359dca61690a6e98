/* Columns: one for the head that iteration touches, and one for the rest of the object. Like the
 * struct array, they pay for a map from owners to rows. */
#include "micro/loops.h"

#include <gamepool/columns.h>

#include <stdlib.h>

typedef struct mapped_columns {
    gp_columns columns;
    size_t rest_size;
    pb_ref *owners[]; /* of each row */
} mapped_columns;

static void *create(const pb_subject_setup *setup) {
    mapped_columns *pool = calloc(1, sizeof *pool + setup->most_live * sizeof(pb_ref *));
    const gp_field fields[] = {{sizeof(pb_head), 0}, {setup->object_size - sizeof(pb_head), 0}};
    const gp_columns_desc desc = {.fields = fields,
                                  .field_count = fields[1].size != 0 ? 2 : 1,
                                  .capacity = setup->capacity,
                                  .allocator = setup->allocator};
    if (pool == NULL || gp_columns_init(&pool->columns, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    pool->rest_size = fields[1].size;
    return pool;
}

static void destroy(void *pool) {
    gp_columns_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    mapped_columns *own = pool;
    ref->row = gp_columns_get(&own->columns);
    if (ref->row == GP_NO_ROW) {
        return NULL;
    }
    own->owners[ref->row] = ref;
    return gp_columns_at(&own->columns, 0, ref->row);
}

PB_LOOP_INLINE void *get_and_write_rest(void *pool, pb_ref *ref) {
    mapped_columns *own = pool;
    void *head = get(pool, ref);
    void *rest = gp_columns_at(&own->columns, 1, ref->row);
    if (rest != NULL) {
        pb_write_object(rest, ref->row, own->rest_size);
    }
    return head;
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    mapped_columns *own = pool;
    const size_t row = pb_hand_over_row(own->owners, ref, gp_columns_count(&own->columns));
    return gp_columns_return(&own->columns, row) == GP_OK;
}

PB_LOOP_INLINE void iterate(void *pool, const pb_live_set *set) {
    (void)set;
    pb_iterate_span(gp_columns_field(pool, 0), gp_columns_count(pool), sizeof(pb_head));
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    set->object_size = sizeof(pb_head); /* all that the shared loops may write in one place */
    if (loop == PB_LOOP_GET_WHOLE || loop == PB_LOOP_CHURN) {
        pb_run_loop(pool, set, loop, get_and_write_rest, put, iterate);
    } else {
        pb_run_loop(pool, set, loop, get, put, iterate);
    }
}

static const pb_head *peek(void *pool, const pb_ref *ref) {
    return gp_columns_at(pool, 0, ref->row);
}

static gp_stats stats(void *pool) {
    return gp_columns_stats(pool);
}

const pb_subject pb_columns_subject = {
    "columns", PB_SHARING_NONE, PB_RETURNS_ANY, create, destroy, run, peek, stats};
